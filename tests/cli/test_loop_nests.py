"""`inspect` gives no wrong count, and few unknown ones, for seeded nests of loops.

MR_NESTS="SEED KERNELS ARCH" runs another sample, with Thrust among the ways to write a loop.
"""
import os
import shutil
import subprocess
import sys
import unittest
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import loop_nests
from compiling import main_with_compiler
from product import Case

SEED, KERNELS, ARCH = os.environ.get("MR_NESTS", "1 24 sm_90").split()
KERNELS_IN_A_FILE = 60
SWEEP = "--device cpu --arch sm_90 --compiler nvrtc --factors 1,4"
MACROS = """\
#define TEXT(...) #__VA_ARGS__
#define UNROLL(n) _Pragma(TEXT(unroll n))
#define ROWS(name, n) /* a thread's rows */ \\
    UNROLL(2) for (int name##_row = threadIdx.x; name##_row < (n); name##_row += 64) // of a block
"""
USES_MACROS = """\
#include "loops.h"
__global__ void k(float *a, int n, int m)
{
    ROWS(my, min(n, 999)) {
#pragma unroll 4
        for (int i = 0; i < m; i++)
            a[my_row] += a[i] * 3;
    }
}
"""
NESTS_IN_ITSELF = """\
template <int U, class Body> __device__ void repeat(int n, Body body)
{
#pragma unroll U
    for (int i = 0; i < n; i++)
        body(i);
}
__global__ void k(float *a, int n, int m)
{
    repeat<2>(n, [&](int row) {
        float x = a[row];
        repeat<3>(m, [&](int) { x = x * x + 1; });
        a[row] = x;
    });
}
"""


@unittest.skipUnless(shutil.which("nvcc") and shutil.which("nvdisasm"), "nvcc and nvdisasm are not on PATH")
class Nests(Case):
    maxDiff = None

    def test_as_source_and_as_binary(self):
        tallies, wrong = {"nests.cubin": Counter(), "nests.cu": Counter()}, []
        for first in range(0, int(KERNELS), KERNELS_IN_A_FILE):
            count = min(int(KERNELS) - first, KERNELS_IN_A_FILE)
            kernels = loop_nests.write(self.folder, int(SEED) + 1000 * first, count, has_thrust="MR_NESTS" in os.environ)
            subprocess.run(["nvcc", f"-arch={ARCH}", "-lineinfo", "-cubin", "-w", "nests.cu"], cwd=self.folder, check=True)
            listing = subprocess.check_output(["nvdisasm", "-c", "nests.cubin"], cwd=self.folder, text=True)
            for file, tally in tallies.items():
                counted, faults = loop_nests.judge(self.folder, kernels, self.report("inspect", file, "--arch", ARCH), listing)
                tally.update(counted)
                wrong += [f"{file} from kernel {first} on, {fault}" for fault in faults]
        print(tallies)
        self.assertEqual(wrong, [])
        for file, tally in tallies.items():
            self.assertLess(tally["unknown"], 0.05 * tally.total(), file)

    def counts(self, *arguments):
        kernel, = self.report("inspect", *arguments, "--arch", "sm_90")["kernels"]
        self.assertEqual(kernel["findings"], [])
        return [(loop["line"], loop["copies"], loop["pragma"]) for loop in kernel["source_loops"]], kernel["loops"]

    def test_a_macro_from_an_include_folder(self):
        (self.folder / "far").mkdir()
        (self.folder / "far/loops.h").write_text(MACROS, newline="\r\n")
        (self.folder / "k.cu").write_text(USES_MACROS)
        self.assertEqual(self.counts("k.cu", "--compiler", "nvrtc", "-I", "far")[0], [(4, 2, "2"), (6, 4, "4")])

        subprocess.run(["nvcc", "-arch=sm_90", "-lineinfo", "-cubin", "-Ifar", "k.cu"], cwd=self.folder, check=True)
        counts, loops = self.counts("k.cubin")
        self.assertEqual(counts, [(6, 4, "4")], "the header is not found")
        self.assertEqual({(loop["line"], loop["role"]) for loop in loops if loop["line"] != 6 and loop["copies"]}, set())
        self.assertIn((4, "unknown"), {(loop["line"], loop["role"]) for loop in loops})
        (self.folder / "far").rename(self.folder / "include")
        self.assertEqual(self.counts("k.cubin")[0], [(4, 2, "2"), (6, 4, "4")])

    def test_the_text_names_each_use_and_sweep_counts_the_inner_one(self):
        (self.folder / "k.cu").write_text(NESTS_IN_ITSELF)
        text = self.call("inspect", "k.cu", "--arch", "sm_90").stdout
        self.assertRegex(text, r"k.cu:4 +unrolled 2 times, under #pragma unroll 2, as called from line 9\n"
                               r" +k.cu:4 +unrolled 3 times, under #pragma unroll 3, as called from line 11\n")
        variants = self.report("sweep", "k.cu", *SWEEP.split())["variants"]
        self.assertEqual({row["factor"]: row["copies"] for row in variants}, {"as-written": 3, "1": 1, "4": 4})


main_with_compiler()
