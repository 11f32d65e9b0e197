"""`inspect` gives no wrong count, and few unknown ones, for seeded nests of loops.

MR_NESTS="SEED KERNELS" runs another sample, with Thrust among the ways to write a loop, and prints the tallies.
"""
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import loop_nests
from compiling import main_with_compiler
from product import Case

SEED, KERNELS = map(int, os.environ.get("MR_NESTS", "1 24").split())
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
    def test_as_source_and_as_binary(self):
        kernels = loop_nests.write(self.folder, SEED, KERNELS, has_thrust="MR_NESTS" in os.environ)
        subprocess.run(["nvcc", "-arch=sm_90", "-lineinfo", "-cubin", "-w", "nests.cu"], cwd=self.folder, check=True)
        listing = subprocess.check_output(["nvdisasm", "-c", "nests.cubin"], cwd=self.folder, text=True)
        for file in "nests.cubin", "nests.cu":
            report = self.report("inspect", file, "--arch", "sm_90")
            tally, wrong = loop_nests.judge(self.folder, kernels, report, listing)
            print(f"{file}: {tally['right']} right, {tally['unknown']} unknown, {len(wrong)} wrong")
            self.assertEqual(wrong, [], file)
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
