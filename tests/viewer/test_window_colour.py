"""Fitting the palette (key F) and shading (key V), in a real window."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, ROOT, main, pixels
from window import WindowCase, until


class Colour(WindowCase):
    def test_f_freezes_the_fit_that_follows_the_view_and_not_the_kernel(self):
        self.open("elephant", "--iterations", "300", "--samples", "1", size="200x150")
        self.xdo("key", "space", "Tab")
        start = self.shot_when()
        self.assertTrue(start["auto_fit"] and 10 < start["colouring"]["fit"][0] < 30)
        self.xdo("key", "7")
        self.assertEqual(self.shot_when(lambda shot: shot["frame"]["kernel"] == "bla")["colouring"], start["colouring"])
        self.xdo("key", "0", "f", "minus", "minus")
        frozen = self.shot_when()
        self.assertEqual((frozen["auto_fit"], frozen["colouring"]), (False, start["colouring"]))
        self.assert_equals_render(frozen)
        self.xdo("key", "f")
        followed = self.shot_when()
        self.assertLess(followed["colouring"]["fit"][0], start["colouring"]["fit"][0] - 2)
        self.assert_equals_render(followed)
        self.xdo("key", "shift+f", "Home")
        self.assertEqual(self.shot_when()["colouring"], {"shift": 0, "stretch": 1})
        self.quit()

    def test_a_place_that_is_saved_before_it_is_drawn_has_no_other_places_fit(self):
        self.open("elephant", "--iterations", "300", "--samples", "1", size="120x90", XDG_DATA_HOME=str(self.folder))
        self.xdo("key", "space", "Tab")
        start = self.shot_when()
        before = set(self.shots.glob("*.json"))
        self.xdo("key", "ctrl+s")
        settled, = until(lambda: set(self.shots.glob("*.json")) - before, "the location")
        self.assertEqual(self.report("location", settled)["colouring"], start["colouring"])
        self.xdo("key", "--delay", 0, "Home", "ctrl+s", "m")
        hasty, = until(lambda: set(self.shots.glob("*.json")) - before - {settled}, "the next location")
        self.quit()
        for path in hasty, self.folder / "mandelroll/bookmarks/place-1.png":
            fit = self.report("location", path)["colouring"]["fit"]
            self.assertTrue(fit == "auto" or fit[1] < 5 < start["colouring"]["fit"][0], (path, fit))

    def test_v_shades_as_render_does_and_computes_nothing(self):
        self.open("elephant", "--iterations", "300", "--samples", "1", "--shift", "0.25", size="301x150")
        self.xdo("key", "space", "Tab")
        start = before = self.shot_when()
        for shading in "relief", "lines", None:
            self.xdo("key", "v")
            shot = self.shot_when()
            self.assertEqual((shot["colouring"].get("shading"), shot["frame"]), (shading, start["frame"]))
            self.assertGreater(abs(pixels(shot["png"]) - pixels(before["png"])).mean(), 2)
            self.assert_equals_render(before := shot)
        self.xdo("key", "k", "x", "x", "x", "x")
        self.call("render", start["png"], "--shift", 0.25 + 1 / 32, "--stretch", 2, "--size", "301x150",
                  "--device", DEVICE, "-o", "a.png")
        self.assertEqual(abs(pixels(self.shot_when()["png"]) - pixels(self.folder / "a.png")).max(), 0)
        self.quit()

    def test_a_saved_colouring_is_kept_until_the_view_moves(self):
        place = ROOT / "tests/released/place.json"
        self.open(place, "--shading", "relief", "--samples", "2", size="120x90")
        self.xdo("key", "space", "Tab")
        kept = self.shot_when(lambda shot: shot["samples"] == 2)
        self.assertEqual(kept["colouring"], {**self.report("location", place)["colouring"], "shading": "relief"})
        self.assert_equals_render(kept)
        self.xdo("key", "minus")
        moved = self.shot_when(lambda shot: shot["view"]["span"] != kept["view"]["span"])
        self.assertEqual((moved["palette"], moved["colouring"]["shading"], len(moved["colouring"]["fit"])), ("ember", "relief", 4))
        self.quit()


main()
