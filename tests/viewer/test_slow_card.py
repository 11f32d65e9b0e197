"""No launch outlasts 30 ms, from the first on, on a card with a hundredth of an H100's FP64 rate."""
import json
import os
import re
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEEP_KERNELS, KERNELS, PROGRAM, main, require_drawn_display, skip_without
from window import WindowCase

SLOW = PROGRAM + "_slow"
INSIDE = "--center", "-0.2,0.3", "--span", "1e-3"
UNPROVABLE = "--center", "-1.9,0", "--span", "1e-300", "--kernel", "tuned"


class SlowCard(WindowCase):
    def judge(self, messages, *kernels):
        """Checks the longest launch, and that each of the kernels was launched."""
        longest = {}
        for launches, held, ms, name in re.findall(r"(\d+) launches, (\d+) held, longest (\S+) ms: (.+)", messages):
            self.assertLessEqual(int(held), 1 + int(launches) // 10, f"too few of {name}'s were timed in full")
            longest[name] = max(float(ms), longest.get(name, 0))
        for kernel in kernels:
            self.assertTrue(any(kernel in name for name in longest), f"no {kernel} in {messages}")
        worst = max(longest, key=longest.get)
        print(f"{self.id().split('.')[-1]}: {longest[worst]} ms, in {worst}")
        self.assertLessEqual(longest[worst], 30, longest)

    def run_slowly(self, *arguments):
        return self.call(*arguments, "--device", "cuda", program=SLOW).stderr

    def test_the_card_is_slow_and_every_case_still_gets_samples_enough(self):
        self.judge(self.run_slowly("bench", "mandelbrot", "--case", "seahorse", "--case", "elephant",
                                   "--json", "a.json"), "ceiling", *KERNELS)
        report = json.loads((self.folder / "a.json").read_text())
        self.assertLess(report["fp64_per_second"], 17e10)
        self.assertGreaterEqual(min(row["samples"] for row in report["results"]), 3)

    def test_render(self):
        self.judge("".join(self.run_slowly("render", *view, "-o", "a.png") for view in [
            ("seahorse", "--size", "3840x2160", "--samples", 2),
            ("home", "--size", "65536x200", "--iterations", 1),
            (*INSIDE, "--kernel", "rolled", "--size", "3x2", "--iterations", 3_000_000),
            (*UNPROVABLE, "--size", "320x200", "--iterations", 100_000),
            ("brooch",), ("wreath", "--kernel", "perturb"),
            ("agate", "--size", "640x360")]), "tuned", "rolled", "perturb", "bla", "colour", "blend")

    def test_the_window_and_its_races(self):
        self.open("home", size="1280x720", program=SLOW)
        self.xdo("key", "b")
        self.shot_when(lambda shot: time.sleep(0.5) or shot["raced_all"])
        for key in "1234567":
            self.xdo("key", "--delay", 100, key, "plus", "bracketright")
        self.xdo("key", "--delay", 20, "1", *["bracketright"] * 16)
        time.sleep(1)
        self.assertEqual(self.shot()["view"]["iterations"], 4_000_000_000)
        self.xdo("key", "--delay", 20, *["bracketleft"] * 22)  # leaving the U race returns to this view, which must settle
        self.xdo("key", "0", "u")
        self.shot_when(lambda shot: time.sleep(0.5) or "unequal_work" in shot)
        self.xdo("key", "u", "space", "e")
        self.shot_when(lambda shot: time.sleep(0.5) or shot["samples"] == 16 and not shot["exporting"])
        self.judge(self.quit(), *KERNELS, *DEEP_KERNELS, "colour", "blend", "tally")

    def test_a_dive_and_a_deep_race(self):
        self.open("pinwheel", "--dive", "60", size="1280x720", program=SLOW)
        self.shot_when(lambda shot: time.sleep(0.5) or shot["view"]["span"] == "2e-48")
        self.xdo("key", "b")
        self.shot_when(lambda shot: time.sleep(0.5) or shot["raced_all"])
        self.judge(self.quit(), "tuned", *DEEP_KERNELS)

    def test_the_cholesky_panel(self):
        self.open("--iterations", "20", size="800x640", program=SLOW)
        self.xdo("key", "c")
        for keys, case in [(["Right"] * 4, "f64-n8"), (["Right"] * 8, "f64-n16"), (["Right"] * 16, "f64-n32"),
                           (["d"] + ["Left"] * 31, "f32-n1")]:
            self.xdo("key", "--delay", 5, "shift", *keys)
            self.shot_when(lambda shot: time.sleep(0.5) or case in [row["case"] for row in shot.get("cholesky", [])])
        self.judge(self.quit(), "cholesky_make", "cholesky_judge", "cholesky_tuned", "cusolver")


if not os.path.exists(SLOW):
    skip_without("a build with CUDA 12.5 or later")
require_drawn_display()
main()
