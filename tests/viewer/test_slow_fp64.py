"""On a device whose FP64 kernels are slowed, fp32 stands in while the view moves, and only then."""
import json
import os
import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, PROGRAM, environment, main, needs_hardware, skip_without
from window import WindowCase, until, window_environment

SLOW = PROGRAM + "_slow"
ON_CARD = DEVICE == "cuda"
# 26 gives an H100 the FP64 rate of an RTX 4090. The CPU needs more, since its fp32 is slower than `tuned`.
SLOWED = {"MR_SLOW_FP64": "26" if ON_CARD else "100"}
ONE_DEVICE = ("--device", DEVICE) + (() if ON_CARD else ("--threads", "1"))
SIZE = "1280x720" if ON_CARD else "64x48"


def use_one_core():
    """The slowed CPU measures only the calling thread's time, so that thread must do all the work."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


class SlowFp64(WindowCase):
    def dive(self, *arguments, program=SLOW, **env):
        return json.loads(self.call(*arguments, "--frames", 1, *ONE_DEVICE, "--json", "-", program=program,
                                    env=window_environment(**env)).stdout)

    def turn_until_fp32(self):
        """Key repeats keep the view moving for as long as the screenshot takes."""
        def attempt():
            before = set(self.shots.glob("*.png"))
            self.xdo("key", "--delay", 40, *["period", "comma"] * 4, "period", "s", "comma")
            png = until(lambda: self.alive() and set(self.shots.glob("*.png")) - before, "a screenshot").pop()
            shot = json.loads(png.with_suffix(".json").read_text())
            return shot["kernel"] == "fp32" and shot
        return until(attempt, "a frame of fp32")

    def test_fp32_stands_in_on_the_move_and_double_replaces_it_even_while_paused(self):
        for place, kernel in [(("seahorse", "--iterations", "6000"), "tuned"), (("wreath",), "bla")]:
            self.open(*place, *ONE_DEVICE[2:], "--samples", "1", size="1920x1080" if ON_CARD else SIZE, program=SLOW, **SLOWED)
            self.xdo("key", "Tab", "space")
            self.assertGreater(self.shot_when(lambda shot: shot["fp32_per_fp64"])["fp32_per_fp64"], 16)
            moving = self.turn_until_fp32()
            self.assertEqual((moving["auto"], moving["settled"], {row["samples"] for row in moving["timings"]}),
                             (True, False, {0}))
            shot = self.shot_when()
            self.assertEqual((shot["kernel"], shot["frame"]["kernel"], shot["paused"]), (kernel, kernel, True))
            (self.assert_equals_render if kernel == "tuned" else self.assert_is_much_like_render)(shot)
            self.quit()

    def test_a_dive_uses_fp32_only_for_auto_and_only_where_fp64_is_slow(self):
        dive = "wreath", "--dive", 400, "--size", SIZE
        report = self.dive(*dive, **SLOWED)
        self.assertGreater(report["dive"]["fp32_pictures"], 0)
        self.assertEqual((report["kernel"], report["settled"]), ("bla", True))
        self.assertEqual(self.dive(*dive, "--kernel", "bla", **SLOWED)["dive"]["fp32_pictures"], 0)
        if self.ratio(PROGRAM) < 8:
            large = "3840x2160" if ON_CARD else "160x120"  # too much for double to keep the pace
            self.assertEqual(self.dive(*dive, "--size", large, program=PROGRAM)["dive"]["fp32_pictures"], 0)

    def ratio(self, program, **env):
        devices = json.loads(self.call("info", "--json", "-", program=program, env=env,
                                       preexec_fn=use_one_core).stdout)["devices"]
        return next(device["fp32_per_fp64"] for device in devices if device["kind"] == DEVICE)

    def test_info_measures_the_ratio_and_says_what_it_means(self):
        plain = self.ratio(PROGRAM)
        self.assertTrue(13 < self.ratio(SLOW, MR_SLOW_FP64="26") / plain < 104, plain)
        self.assertRegex(self.call("info", program=SLOW, env=SLOWED, preexec_fn=use_one_core).stdout,
                         r"1/\d+ of FP32.*keys 1 to 7 wait")

    def first_line(self, *arguments):
        with subprocess.Popen([SLOW, *arguments, *ONE_DEVICE], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE, env=environment(**SLOWED)) as process:
            line = process.stderr.readline()
            process.send_signal(signal.SIGINT)
            self.assertNotIn("--kernel fp32", process.stderr.read())
        return line

    def test_a_long_job_is_told_of_fp32_at_its_start_and_a_short_one_is_not(self):
        size = "--size", "3840x2160" if ON_CARD else "640x360"
        for job in [("render", "seahorse", "--samples", "256", "-o", "a.png"),
                    ("zoom", "wreath", "--seconds", "60", "--samples", "4", "-o", "frames/")]:
            self.assertRegex(self.first_line(*job, *size), r"--kernel fp32 iterated (over )?\d+ times as fast")
        self.assertRegex(self.first_line("render", "seahorse", "--size", "16x12", "-o", "a.png"), "wrote.* tuned on")
        self.assertRegex(self.first_line("render", "seahorse", *size, "--kernel", "fp32", "-o", "a.png"), "wrote.* fp32 on")

    @needs_hardware(ON_CARD, "a card")
    def test_a_deep_dive_at_1080p_has_no_blank_picture(self):
        """It also prints the dive's times, for docs/geforce.md."""
        report = self.dive("agate", "--span", "1e-300", "--iterations", 120000, "--size", "1920x1080",
                           "--dive", 50, SDL_VIDEODRIVER="offscreen", **SLOWED)
        dive = report["dive"]
        print(dive)
        self.assertEqual((report["kernel"], Decimal(report["view"]["span"]), dive["blank"]), ("bla", Decimal("1e-300"), 0))
        self.assertGreater(dive["fp32_pictures"], 0)


if not os.path.exists(SLOW):
    skip_without("a build with CUDA 12.5 or later")
main()
