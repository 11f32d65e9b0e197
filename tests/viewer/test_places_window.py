"""G, M and the grid of places, in a real window; and bookmarks on the command line."""
import json
import os
import shutil
import subprocess
import sys
import unittest
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from product import DEVICE, PROGRAM, environment, main, pixels
from window import WindowCase, display, until

# A bare GPU host has no xclip, and xdotool cannot be relied on for letters that the keyboard lacks.
CAN_PASTE = DEVICE == "cpu" or shutil.which("xclip")
NAME = "Île d'été Ж" if CAN_PASTE else "Ile d'ete"
PAR = ("Twin { type=mandel center-mag=-0.5/0.5/4 maxiter=50 }\nOther { type=lambda }\n"
       "Twin { type=mandel center-mag=0.25/0/8 maxiter=60 }\n")


class Places(WindowCase):
    def setUp(self):
        super().setUp()
        self.data = {"XDG_DATA_HOME": str(self.folder / "data é")}
        self.kept = self.folder / "data é/mandelroll/bookmarks"

    def start(self, *arguments, size="400x300", **more):
        self.open("--samples", "1", *arguments, size=size, **self.data, **more)
        self.xdo("key", "space", "Tab")

    def keep(self, name, *place):
        self.kept.mkdir(parents=True, exist_ok=True)
        self.call("render", *place, "--size", "64x36", "--device", DEVICE, "-o", self.kept / name)

    def names(self):
        return sorted(path.name for path in self.kept.iterdir())

    def paste(self, text):
        if not CAN_PASTE:
            self.xdo("type", text)
            return
        subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), check=True,
                       env=environment(DISPLAY=display()), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        until(lambda: subprocess.run(["xclip", "-o", "-selection", "clipboard"], env=environment(DISPLAY=display()),
                                     capture_output=True, timeout=60).stdout == text.encode(), "the clipboard")
        self.xdo("key", "ctrl+v")

    def line(self):
        return self.shot("F12")["line"]

    def grid_when(self, condition):
        return until(lambda: condition((shot := self.shot())["grid"]) and shot, "the grid")

    def test_g_previews_and_flies_and_backspace_returns(self):
        self.start()
        home = self.shot_when()
        self.xdo("key", "g")
        self.xdo("type", "qs, 1")
        self.assertEqual(self.line()["text"], "qs, 1")  # q and s were typed as text, and did not quit or save
        self.xdo("key", "Return")
        self.assertTrue(self.line()["problem"])
        self.xdo("key", "ctrl+u")
        self.xdo("type", "--", "-0.16 + 1.04i zoom 100")
        self.assertEqual(self.line()["preview"], "-0.16 + 1.04i, zoom 100")
        self.xdo("key", "Return", "Shift_L")
        there = self.shot_when()
        self.assertEqual((there["view"]["center"], there["view"]["span"]), (["-0.16", "1.04"], "0.04"))
        self.assertNotIn("line", there)
        self.xdo("key", "BackSpace")
        back = self.shot_when()
        self.assertEqual((back["view"]["center"], back["view"]["span"], back["auto_limit"]),
                         (home["view"]["center"], "2.5", True))

    def test_m_keeps_a_picture_that_is_renamed_reopened_and_removed(self):
        self.start("elephant", "--iterations", "200", "--palette", "ember")
        place = self.shot_when()
        self.xdo("key", "m")
        until((self.kept / "place-1.png").exists, "the bookmark")
        self.assertEqual(abs(pixels(self.kept / "place-1.png") - pixels(place["png"])).max(), 0)
        self.xdo("key", "Home", "p", "shift+m", "F2")
        self.xdo("type", "seahorse")
        self.xdo("key", "Return")
        self.assertIn("built-in", self.line()["problem"])
        self.xdo("key", "ctrl+a")
        self.paste(NAME)
        self.xdo("key", "Return")
        until(lambda: self.names() == [f"{NAME}.png"], "the new name")
        self.xdo("key", "Escape", "g")
        self.paste(NAME[6:9])
        self.assertEqual(self.line()["source"], NAME)
        self.xdo("key", "Return")
        again = self.shot_when()
        self.assertEqual([again[key] for key in ("view", "palette", "colouring")],
                         [place[key] for key in ("view", "palette", "colouring")])
        self.xdo("key", "BackSpace")
        self.assertEqual(self.shot_when()["palette"], "aurora")

        (self.folder / NAME).mkdir()
        self.assertEqual(json.loads(self.call("location", NAME, "--json", "-", env=self.data).stdout)["view"], place["view"])
        self.assertRegex(self.call("info", env=self.data).stdout, f"bookmarks +{NAME}\n")
        self.xdo("key", "shift+m", "Delete", "Escape", "Delete")
        self.assertEqual((self.shot()["grid"]["tiles"][0]["name"], self.names()), (NAME, [f"{NAME}.png"]))
        self.xdo("key", "Delete")
        self.assertEqual((self.shot()["grid"]["tiles"][0]["name"], self.names()), ("home", []))

    def test_a_reopened_shallow_bookmark_shows_detail_deep_down(self):
        self.start("--center", "-0.743643887037151,0.131825904205330", "--span", "1.6", size="240x160")
        shallow = self.shot_when()
        picture = pixels(shallow["png"])
        self.xdo("key", "m")
        self.quit()
        for by_g in False, True:
            shutil.rmtree(self.shots)
            self.start(*[] if by_g else ["place-1"], size="240x160")
            if by_g:
                self.xdo("key", "g")
                self.xdo("type", "place-1")
                self.xdo("key", "Return", "Shift_L")
            opened = self.shot_when()
            self.assertEqual(abs(pixels(opened["png"])[:80] - picture[:80]).max(), 0)
            self.assertEqual((opened["view"], opened["auto_limit"], opened["auto_fit"]), (shallow["view"], False, False))
            self.xdo("key", *["plus"] * 34)
            deep = self.shot_when(lambda shot: float(shot["view"]["span"]) < 1e-10)
            self.call("render", "--center", ",".join(deep["view"]["center"]), "--span", deep["view"]["span"], "--size",
                      "240x160", "--iterations", 100000, "--device", DEVICE, "--counts", "a.npy")
            counts = numpy.load(self.folder / "a.npy")
            self.assertLess((counts > deep["view"]["iterations"]).mean(), 0.01)
            numpy.testing.assert_allclose(deep["colouring"]["fit"][:3], numpy.percentile(counts[counts > 0], [1, 50, 75]), rtol=0.05)
            self.assertGreater((pixels(deep["png"]) @ [0.299, 0.587, 0.114]).std(), 40)
            self.quit()

    def test_a_width_is_the_windows_width(self):
        self.start("--center", "x = 0, y = 1, width = 0.4", "--iterations", "30", size="400x100")
        self.assertAlmostEqual(float(self.shot_when()["view"]["span"]), 0.1, 14)
        self.xdo("key", "g")
        self.xdo("type", "x = 0, y = 0, width = 8")
        self.xdo("key", "Return", "Shift_L")
        self.assertAlmostEqual(float(self.shot_when()["view"]["span"]), 2, 14)

    @unittest.skipUnless(CAN_PASTE, "needs xclip")
    def test_each_character_is_drawn_as_itself(self):
        """The built-in font has no Hebrew, which DejaVu Sans has. U+0378 is in no font."""
        self.start("--iterations", "20")
        self.shot_when()
        self.xdo("key", "g")
        pictures = set()
        for character in "eéЖאב\u0378":
            self.xdo("key", "ctrl+u")
            self.paste(f"?{character}")
            pictures.add(pixels(self.shot("F12")["png"]).tobytes())
        self.assertEqual(len(pictures), 6)

    def test_the_grid_answers_the_mouse_and_shows_a_damaged_bookmark(self):
        self.keep("good.PNG", "forum", "--palette", "ink")
        (self.kept / "bad.png").write_bytes((self.kept / "good.PNG").read_bytes()[:60])
        os.utime(self.kept / "bad.png", (1, 1))
        self.refused(["render", "bad", "-o", "a.png"], 1, "cut short", env=self.data)
        self.start("--iterations", "30", size="400x360")  # two rows of two
        self.xdo("key", "shift+m")
        shot = self.grid_when(lambda grid: all(tile["drawn"] or tile["problem"] for tile in grid["tiles"][:3]))
        good, bad, home = shot["grid"]["tiles"][:3]
        self.assertEqual([(tile["name"], tile["drawn"]) for tile in (good, bad, home)],
                         [("good", True), ("bad", False), ("home", True)])
        self.assertIn("cut short", bad["problem"])
        wanted = pixels(self.kept / "good.PNG").mean(axis=(0, 1))
        self.assertLess(abs(pixels(shot["png"])[70:160, 25:190].mean(axis=(0, 1)) - wanted).max(), 25)
        self.point(300, 100)
        self.xdo("click", 1)
        self.assertEqual(self.shot()["grid"]["selected"], 1)
        self.xdo("click", 5)
        self.assertEqual(self.shot()["grid"]["first"], 2)
        self.xdo("click", 4)
        self.point(100, 100)
        self.xdo("click", 1)
        there = self.shot_when()
        self.assertEqual((there["view"]["center"][0], there["palette"]), ("0.39514148", "ink"))
        self.assertIn("bad was not opened", self.quit())

    @unittest.skipUnless(find_spec("Xlib"), "a drop needs python3-xlib")
    def test_a_dropped_par_offers_its_entries(self):
        from dragging import drop
        self.start("--iterations", "30")
        (self.folder / "old.par").write_text(PAR)
        drop(display(), self.window, self.folder / "old.par")
        grid = self.grid_when(lambda grid: all(tile["drawn"] for tile in grid["tiles"]))["grid"]
        self.assertEqual([tile["name"] for tile in grid["tiles"]], ["Twin", "Twin"])
        self.xdo("key", "Delete", "Delete", "Right", "Return")
        view = self.shot_when()["view"]
        self.assertEqual((view["center"], view["iterations"]), (["0.25", "0"], 60))

    def test_a_read_only_data_folder_says_so_and_loses_nothing(self):
        self.keep("old.png", "home")
        self.kept.chmod(0o555)
        self.addCleanup(self.kept.chmod, 0o755)
        program = self.folder / "unprivileged"
        as_a_user = "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" if os.geteuid() == 0 else ""
        program.write_text(f'#!/bin/sh\nexec {as_a_user} "{PROGRAM}" "$@"\n')
        program.chmod(0o755)
        self.start("--iterations", "30", program=program)
        self.xdo("key", "m", "shift+m", "Delete", "Delete", "F2", "x", "Return")
        self.assertIn("Permission denied", self.line()["problem"])
        self.xdo("key", "Escape", "Escape")
        messages = self.quit()
        for words in "not kept", "old was not removed", "not renamed":
            self.assertRegex(messages, f"{words}: .*Permission denied")
        self.assertEqual(self.names(), ["old.png"])

    def test_a_place_is_kept_though_the_window_is_left_at_once(self):
        self.start("--iterations", "30")
        self.xdo("key", "l", "m", "l", "m")
        self.quit()
        spans = [json.loads(self.call("location", name, "--json", "-", env=self.data).stdout)["view"]["span"]
                 for name in ("place-1", "place-2")]
        self.assertEqual(spans, ["0.16026042350339384", "1e-09"])


main()
