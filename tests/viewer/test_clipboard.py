"""Copying and pasting places in a real window."""
import json
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from dragging import drop
from product import environment, main, pixels
from user_loops import PLAIN
from window import WindowCase, display, until

KFR = "Re: -0.16\r\nIm: 0.85\r\nZoom: 5\r\nIterations: 60\r\nRotateAngle: 33\r\nColors: 0,0,255,255,255,255,\r\n"


class Exchange(WindowCase):
    def drop(self, name, text=None):
        if text is not None:
            (self.folder / name).write_text(text)
        drop(display(), self.window, self.folder / name)
        return self.shot_when()

    def paste(self, text):
        subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), check=True,
                       env=environment(DISPLAY=display()), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        until(lambda: self.clipboard() == text.encode(), "the clipboard")
        self.xdo("key", "ctrl+v")
        return self.shot_when()

    def clipboard(self):
        return subprocess.run(["xclip", "-o", "-selection", "clipboard"], env=environment(DISPLAY=display()),
                              capture_output=True, timeout=60).stdout

    def test_dropped_files_bring_places_and_colours(self):
        self.open("--iterations", "30", "--samples", "1", size="200x150")
        self.xdo("key", "space", "Tab")
        start = self.shot_when()
        place = self.drop("mon lieu é.KFR", KFR)
        self.assertEqual((place["view"]["center"], place["view"]["angle"]), (["-0.16", "0.85"], 33))
        self.assertEqual(place["colouring"]["cycle"], ["#ff0000", "#ffffff"])
        for name, text in ("ship.kfr", "Zoom: 9\nFractalType: 1\nColors: 1,2,3,"), ("two.par", "A { }\nB { }"), (".", None):
            after = self.drop(name, text)
            self.assertEqual((after["view"], after["colouring"]), (place["view"], place["colouring"]))
        for name, text in ("a.KFP", "Re: 0\nIm: 0\nZoom: 1\nColors: 3,2,1,"), ("a.map", "9 9 9\n0 200 255\n"):
            after, before = self.drop(name, text), after
            self.assertEqual(after["view"], place["view"])
            self.assertNotEqual(after["colouring"], before["colouring"])

        self.xdo("key", "k", "k", "j", "x", "x", "x", "x", "x", "z")
        tuned = self.shot_when()
        self.assertEqual((tuned["colouring"]["shift"], tuned["colouring"]["stretch"]), (1 / 32, 2))
        self.assertEqual(tuned["frame"], after["frame"])  # nothing was computed again
        self.assertGreater(abs(pixels(tuned["png"]) - pixels(after["png"])).mean(), 5)
        self.call("render", tuned["png"], "--size", "200x150", "--device", "cpu", "-o", "again.png")
        self.assertEqual(abs(pixels(tuned["png"]) - pixels(self.folder / "again.png")).max(), 0)
        self.assertEqual(abs(pixels(self.drop(start["png"])["png"]) - pixels(start["png"])).max(), 0)
        self.assertRegex(self.quit(), r"(?s)Burning Ship.*It can draw: A, B.*not an ordinary file")

    def test_only_a_dropped_cu_file_is_compiled(self):
        (self.folder / "mine.cu").write_text(PLAIN)
        self.open("--iterations", "30", "--samples", "1", size="200x150")
        place = {**self.shot_when(), "png": None, "kernel": str(self.folder / "mine.cu")}
        place["user_loop"] = {"file": place["kernel"], "status": "running"}
        self.drop("place.json", json.dumps(place))
        for text in PLAIN, (self.folder / "mine.cu").as_uri(), json.dumps(place):
            self.assertNotIn("user_loop", self.paste(text))
        self.drop("mine.cu")
        shot = self.shot_when(lambda shot: shot["kernel"] == "mine")
        for saved in shot["png"], shot["png"].with_suffix(".json"):
            self.assertIn("tuned on", self.call("render", saved, "--size", "8x8", "-o", "a.png").stderr)
        self.assertEqual(self.quit().count("is running"), 1)

    def test_the_clipboard_and_ctrl_s_carry_every_digit(self):
        self.open("--iterations", "30", "--samples", "1", size="200x150")
        self.xdo("key", "space")
        long = "-0.1" + "23456789" * 6000
        place = self.paste(KFR.replace("-0.16", long))
        self.assertEqual(place["view"]["center"][0], long)
        self.xdo("key", "ctrl+c")
        copied = json.loads(until(lambda: (text := self.clipboard()).startswith(b"{") and text, "the copy"))
        self.assertEqual((copied["view"], copied["colouring"]), (place["view"], place["colouring"]))

        self.assertEqual(self.paste("Re: 0,5")["view"], place["view"])
        posted = self.paste("c = \u22120.5 + 0.25i")["view"]
        self.assertEqual((posted["center"], posted["span"], posted["iterations"]), (["-0.5", "0.25"], "0.8", 60))
        self.xdo("key", "BackSpace")
        (self.folder / "a é.xpf").write_text("(maxiter 20)(view 0 0 3 3)")
        self.assertEqual(self.paste((self.folder / "a é.xpf").as_uri() + "\r\n")["view"]["span"], "3")
        self.xdo("key", "BackSpace")
        self.shot_when()  # waits until the palette has been fitted to the view
        self.xdo("key", "ctrl+s")
        self.assertIn("line 1: Re: '0,5'", self.quit())
        saved = [path for path in self.shots.glob("*.json") if not path.with_suffix(".png").exists()]
        self.assertEqual([json.loads(path.read_text()) for path in saved], [copied])


main()
