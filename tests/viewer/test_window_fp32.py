"""`fp32` in a real window: the live check of its row, and exports after key 8 has chosen it."""
import shutil
import sys
import time
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEEP_KERNELS, DEVICE, PROGRAM, main
from window import WindowCase

CHAOTIC = "--center", "-0.7436438870371587,0.1318259042053119", "--span", "2e-11", "--iterations", "40000"


def shares(shot):
    return shot["fp32_differing_share"], shot["shifted_differing_share"]


class Fp32Window(WindowCase):
    def checked(self):
        return self.shot_when(lambda shot: set(DEEP_KERNELS) <= {row["kernel"] for row in shot["timings"]}
                              and None not in shares(shot))

    def test_where_counts_are_chaotic_it_passes_by_its_yardstick_live_and_in_the_race(self):
        self.open(*CHAOTIC, "--kernel", "fp32", size="48x32")
        live = self.checked()
        self.assertEqual((live["kernel"], {row["correct"] for row in live["timings"]}), ("fp32", {True}))
        for kernel in "fp32", "perturb":
            self.call("render", *CHAOTIC, "--size", "48x32", "--kernel", kernel, "--device", DEVICE,
                      "--counts", kernel + ".npy")
        differing = (numpy.load(self.folder / "fp32.npy") != numpy.load(self.folder / "perturb.npy")).mean()
        self.assertAlmostEqual(shares(live)[0], differing)
        self.assertTrue(0.2 < differing < shares(live)[1], shares(live))
        self.assertLess(live["differing_share"], 0.05)  # this share compares the two double kernels
        self.xdo("key", "b")
        self.assertEqual(shares(self.shot_when(lambda shot: time.sleep(0.3) or shot["raced_all"])), shares(live))
        self.quit()

    def test_a_small_error_is_caught_whichever_kernel_drew_first(self):
        for first in "bla", "fp32":
            self.open("--iterations", "50", "--kernel", first, size="100x80", program=PROGRAM + "_spoiled",
                      MR_WRONG_KERNEL="fp32")
            shot = self.shot_when(lambda shot: time.sleep(0.3) or shot["raced"])
            self.assertEqual([row["kernel"] for row in shot["timings"] if not row["correct"]], ["fp32"])
            self.assertTrue(shares(shot)[1] < shares(shot)[0] < 0.2, shares(shot))
            self.quit()
            shutil.rmtree(self.shots)

    def test_an_export_is_in_fp32_after_key_8(self):
        self.open("--iterations", "30", "--samples", "1", size="100x80")
        self.xdo("key", "8", "e")
        self.quit()
        (export,) = self.shots.glob("*-4k.png")
        for kernel, same in ("fp32", True), ("auto", False):
            self.call("render", export, "--size", "3840x2160", "--kernel", kernel, "--device", DEVICE, "-o", "a.png")
            self.assertEqual(export.read_bytes() == (self.folder / "a.png").read_bytes(), same, kernel)


main()
