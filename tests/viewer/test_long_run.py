"""Random input, seeded. MR_MONKEY="SEED ACTIONS" makes a longer run than the tests' own."""
import os
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, PROGRAM, main
from window import WindowCase

PLAN = os.environ.get("MR_MONKEY", "1 500")


class LongRun(WindowCase):
    def test_the_window_outlives_random_input_and_settles_on_the_right_picture(self):
        for name, suffix in ("elephant", "kfr"), ("pinwheel", "f3.toml"), ("island", "json"):
            self.call("location", name, "-o", f"{name}.{suffix}")
        (self.folder / "colours.map").write_text("255 0 0\n0 255 0\n0 0 255\n")
        (self.folder / "broken.kfr").write_text("Re: 0,5\n")
        self.shots = self.folder / "shots"
        self.launch([PROGRAM + "_monkey", "--device", DEVICE, "--size", "320x200", "--screenshots", self.shots],
                    {"MR_MONKEY": PLAN}, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.process.stdout.close)
        reports = 0
        while (line := self.process.stdout.readline()) != "done\n":
            if not line:
                self.fail(self.messages()[-6000:])
            print(line, end="")
            reports += 1
        self.assertEqual(reports, 10)

        time.sleep(0.5)
        self.point(5, 5)
        if self.shot()["paused"]:
            self.xdo("key", "space")
        shot = self.shot_when(lambda shot: shot["size"] == [160, 90] and shot["samples"] == 1)
        self.assertEqual(shot["present"], "cpu" if DEVICE == "cpu" else "interop")
        if shot["kernel"] == "bla":
            self.assert_is_much_like_render(shot)
        else:
            self.assert_equals_render(shot)
        self.quit()


main()
