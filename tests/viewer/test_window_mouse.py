"""The mouse's gestures in a real window, and going back to the place of the last run."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, main
from window import WindowCase, window_environment


def span(shot):
    return float(shot["view"]["span"])


class Mouse(WindowCase):
    def start(self):
        self.open("--iterations", "50", "--samples", "1", size="320x200", XDG_STATE_HOME=str(self.folder))
        self.xdo("key", "space", "Tab")
        return self.shot_when()

    def test_gestures_zoom_and_side_buttons_lead_back_even_after_a_restart(self):
        home = self.start()
        self.point(200, 80)
        self.xdo("click", "--repeat", 2, "--delay", 1, 1)
        clicked = self.shot_when(lambda shot: span(shot) != span(home))
        self.assertAlmostEqual(span(clicked), span(home) / 2)
        self.xdo("keydown", "shift", "mousedown", 1, "mousemove_relative", "--", -20, 50, "mouseup", 1, "keyup", "shift")
        boxed = self.shot_when(lambda shot: span(shot) != span(clicked))
        self.assertAlmostEqual(span(boxed), span(clicked) / 4)
        self.xdo("click", 8)
        self.assertEqual(self.shot_when()["view"], clicked["view"])
        self.xdo("click", 9)
        self.assertEqual(self.shot_when()["view"], boxed["view"])
        self.quit()

        kept = self.folder / "mandelroll/last-place.json"
        text = kept.read_text()
        self.call("seahorse", "--device", DEVICE, "--size", "64x48", "--iterations", "50", "--dive", "100",
                  "--frames", "1", env=window_environment(XDG_STATE_HOME=str(self.folder)))
        self.assertEqual(kept.read_text(), text)

        self.shots.rename(self.folder / "earlier shots")
        self.assertEqual(self.start()["view"], home["view"])
        self.xdo("key", "BackSpace")
        self.assertEqual(self.shot_when()["view"], boxed["view"])
        self.xdo("key", "shift+BackSpace")
        self.assertEqual(self.shot_when()["view"], home["view"])
        self.quit()


main()
