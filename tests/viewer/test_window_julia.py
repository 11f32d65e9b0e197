"""The inset, a Julia set as the view, and the orbit under the pointer, in a real window."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from product import DEVICE, main, pixels
from window import WindowCase, until


def at_rest(part):
    return lambda shot: shot.get(part, {}).get("settled")


class Julia(WindowCase):
    def test_the_inset_shows_the_set_that_a_click_opens(self):
        self.open("--iterations", "60", "--samples", "1", size="640x480")
        self.xdo("key", "space", "Tab", "y")
        home = self.shot_when(at_rest("inset"))
        self.point(300, 110)
        shot = self.shot_when(lambda shot: at_rest("inset")(shot) and shot["inset"]["view"] != home["inset"]["view"])
        c = shot["inset"]["view"]["julia"]
        pixel = float(home["view"]["span"]) / 480
        self.assertAlmostEqual(float(c[0]), float(home["view"]["center"][0]) - 19.5 * pixel, 3)
        self.assertAlmostEqual(float(c[1]), 129.5 * pixel, 3)
        x, y, width, height = shot["buttons"]["inset"]
        self.call("render", "--julia", ",".join(c), "--iterations", 60, "--size", f"{width}x{height}",
                  "--samples", 4 if DEVICE == "cpu" else 16, "--device", DEVICE, "-o", "inset.png")
        difference = abs(pixels(shot["png"])[y:y + height, x:x + width] - pixels(self.folder / "inset.png"))
        self.assertLessEqual(difference[8:-8, 8:-8].max(), 1)

        self.xdo("click", 1)
        shot = self.shot_when(lambda shot: at_rest("inset")(shot) and "julia" not in shot["inset"]["view"])
        self.assertEqual(shot["view"]["julia"], c)
        self.point(x + width // 2, y + height // 2)
        self.xdo("mousedown", 1, "mousemove_relative", "--", -20, -10, "mouseup", 1, "key", "y", "7")
        self.point(5, 5)
        shot = self.shot_when(lambda shot: "inset" not in shot)
        self.assertAlmostEqual(float(shot["view"]["julia"][0]), -0.625 - 19.5 * 2.5 / height, 2)
        self.assertEqual(shot["kernel"], "tuned")
        self.assert_equals_render(shot)
        self.xdo("key", "BackSpace", "BackSpace")
        self.assertEqual(self.shot_when()["view"], home["view"])
        self.quit()

    def test_a_film_starts_at_the_whole_julia_set_and_a_bookmark_reopens(self):
        self.open("--julia", "0,1", "--span", "0.1", "--iterations", "50", size="200x150", PATH=str(self.folder))
        view = self.shot_when()["view"]
        self.xdo("key", "m", "shift+e", "Down", "Right", "Right")
        self.xdo("type", "17x9")
        until(lambda: self.shot("F12")["save"]["estimate_ms"], "an estimate")
        self.xdo("key", "Return")
        self.quit()
        (film,) = self.shots.glob("*-17x9-frames")
        first = self.report("location", film / "frame-000001.png")["view"]
        self.assertEqual((first["julia"], first["center"], first["span"]), (["0", "1"], ["0", "0"], "3"))
        self.assertEqual(self.report("location", "place-1")["view"], view)

    def test_a_julia_set_is_raced_while_the_inset_rests(self):
        self.open("--julia", "-0.8,0.156", "--iterations", "40", size="160x120")
        self.xdo("key", "y", "w")
        shot = self.shot_when(lambda shot: shot["raced"] and at_rest("inset")(shot))
        self.assertEqual([(row["kernel"], row["correct"]) for row in shot["timings"]],
                         [(name, True) for name in ("rolled", "pragma5", "manual5", "deferred", "tuned")])
        self.assertEqual(shot["untimed"], [])
        self.quit()

    def test_a_whole_julia_set_opens_clear_of_the_panel(self):
        self.open("--julia", "-2,0", "--iterations", "5", "--samples", "1", size="800x450")
        view = self.shot()["view"]
        left = 400 + (-1.75 - float(view["center"][0])) * 450 / float(view["span"])
        self.assertGreater(left, sum(self.shot()["buttons"]["rolled"][::2]))
        self.quit()

    def test_the_orbit_and_its_warp_are_the_pictures(self):
        self.open("--center", "-0.62,0.46", "--span", "0.1", "--iterations", "300", "--samples", "1", size="480x320")
        self.xdo("key", "space", "Tab", "w")
        self.point(101, 250)
        shot = self.shot_when(lambda shot: at_rest("orbit")(shot) and shot["orbit"]["pixel"] == [101, 250])
        self.call("render", shot["png"].with_suffix(".json"), "--size", "480x320", "--kernel", "rolled",
                  "--device", DEVICE, "--counts", "counts.npy")
        counts = numpy.load(self.folder / "counts.npy").astype(int)
        steps = numpy.where(counts > 0, counts, 300)[248:252, 96:104]
        self.assertGreater(steps.max(), steps.min())
        self.assertEqual([shot["orbit"][key] for key in ("count", "warp", "steps", "idle_steps")],
                         [counts[250, 101], [96, 248, 8, 4], 32 * steps.max(), (steps.max() - steps).sum()])
        self.quit()


main()
