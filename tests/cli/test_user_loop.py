"""--kernel FILE.cu in `render` and `bench`. Counts are held to the built-in kernel's."""
import json
import shutil
import sys
import unittest
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, KERNELS, ROOT, Case, main
from user_loops import FIFTH, FLOATS, PLAIN, SLOW, SYNTAX_ERROR, TEXTBOOK, WILD_POINTER, changed, with_first

SMALL = ("--device", DEVICE, "--size", "17x9", "--iterations", 300)

# Helpers, a header, intrinsics, a shortcut, and macros named like the program's own variables.
BUSY = """\
#include <cuda_runtime.h>
#include <math.h>
#include "helper é.cuh"
#define slice 4
#define orbit )
extern "C" __device__ __noinline__ unsigned iterate(double *__restrict__ x, double *__restrict__ y, double cr,
                                                    double ci, unsigned steps, double bailout2)
{
    if (__dadd_rn(square(cr + 0.2), square(ci - 0.3)) < 1e-3) return 0;
    for (unsigned done = 0; done < steps; done += slice)
        #pragma unroll 4
        for (unsigned i = 1; i <= min(steps - done, slice); i++) {
            double2 z = make_double2(__fma_rn(*x, *x, __fma_rn(-*y, *y, cr)), __fma_rn(2 * *x, *y, ci));
            *x = z.x, *y = z.y;
            if (__fma_rn(z.x, z.x, square(z.y)) > bailout2) return done + i;
        }
    return 0;
}"""
HELPER = "template <class T> static __host__ __device__ __forceinline__ T square(T a) { return a * a; }\n"

# Each complex type has a part in the step, and a kernel of the user's own lies beside it.
COMPLEX = """\
#include <cuComplex.h>
#include <cuda/std/complex>
#include <thrust/complex.h>
__device__ unsigned iterate(double *x, double *y, double cr, double ci, unsigned steps, double bailout2)
{
    const cuDoubleComplex i = make_cuDoubleComplex(0, 1);
    cuDoubleComplex minus_c = cuCdiv(cuConj(make_cuDoubleComplex(ci, cr)), i);
#pragma unroll
    for (unsigned n = 1; n <= steps; n++) {
        thrust::complex<double> square = thrust::complex<double>(*x, *y) * thrust::complex<double>(*x, *y);
        cuDoubleComplex z = cuCsub(make_cuDoubleComplex(square.real(), square.imag()), minus_c);
        *x = z.x, *y = z.y;
        if (cuda::std::norm(cuda::std::complex<double>(*x, *y)) > bailout2) return n;
    }
    return 0;
}
__global__ void count(unsigned *sum) { atomicAdd(sum, 1); }
"""


class UserLoop(Case):
    def write(self, text, name="mine.cu"):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def counts(self, kernel, *arguments):
        self.messages = self.call("render", *SMALL, *arguments, "--kernel", kernel, "--counts", "a.npy").stderr
        return numpy.load(self.folder / "a.npy")

    def bench(self, text, *arguments, status=0, name="mine.cu"):
        result = self.call("bench", "mandelbrot", *SMALL, *arguments, "--kernel", self.write(text, name),
                           "--json", "-", status=status)
        document = json.loads(result.stdout)
        self.assertEqual([row["kernel"] for row in document["results"] if row["correct"]][:len(KERNELS)], KERNELS)
        return {**document["user_loop"], **document["results"][-1]}

    def test_the_starter_gives_rolleds_counts_as_windows_saves_it(self):
        starter = (ROOT / "assets/user_loop/starter.cu").read_text()
        name = self.write(b"\xef\xbb\xbf" + starter.replace("\n", "\r\n").encode(), "my $(loop), é.CU")
        self.assertTrue((self.counts("rolled", "--size", "99x55") == self.counts(name, "--size", "99x55")).all())
        self.assertIn("my $(loop), é on", self.messages)
        self.assertNotIn("warning", self.messages)

    @unittest.skipUnless(DEVICE == "cpu" and shutil.which("clang++"), "it needs clang++, and is about the CPU")
    def test_clang_takes_every_option_that_gcc_is_given(self):
        self.call("render", *SMALL, "--kernel", self.write(PLAIN), "--counts", "b.npy", env={"CXX": "clang++"})
        self.assertTrue((numpy.load(self.folder / "b.npy") == self.counts("rolled")).all())

    def test_a_busy_file_named_like_a_built_in_kernel_races_beside_it(self):
        self.write(HELPER, "helper é.cuh")
        row = self.bench(BUSY, name="rolled.cu")
        self.assertEqual((row["kernel"], row["rounding"], row["differing_pixels"]), ("rolled.cu", "same", 0))
        self.assertTrue(row["correct"] and row["speedup"] > 0 and row["skips_iterations"], row)
        self.assertNotIn("pragma", row["remarks"])

    def test_other_rounding_is_allowed_and_counted(self):
        view = ("seahorse", "--iterations", 3000, "--size", "16x9" if DEVICE == "cpu" else "32x18")
        row = self.bench(TEXTBOOK, *view)
        self.assertEqual((row["correct"], row["rounding"]), (True, "other"))
        self.assertEqual(row["differing_pixels"], (self.counts("mine.cu", *view) != self.counts("rolled", *view)).sum())
        self.assertGreater(row["differing_pixels"], 0)

    def test_complex_types_work_and_a_pragma_that_the_cpu_ignores_is_named(self):
        row = self.bench(COMPLEX)
        self.assertTrue(row["correct"], row)
        self.assertEqual("ignores an unroll pragma" in (row["remarks"] or ""), DEVICE == "cpu")

    def test_floats_pass_only_where_they_suffice(self):
        row = self.bench(FLOATS)
        self.assertEqual((row["correct"], row["rounding"]), (True, "float"))
        row = self.bench(FLOATS, "seahorse", "--iterations", 3000, "--size", "8x4", status=1)
        self.assertEqual(row["verdict"], "different-work")
        self.assertIn("single precision", row["reason"])

    def test_different_work_gets_no_time_even_where_the_picture_hides_it(self):
        row = self.bench(FIFTH, "--center", "-0.1,0", "--span", 0.01, status=1)
        self.assertEqual((row["verdict"], row["speedup"], row["differing_pixels"]), ("different-work", None, 0))
        self.assertIn("asked for 100 updates, it made 20: a fifth", row["reason"])
        table = self.call("bench", "mandelbrot", *SMALL, "--center", "-0.1,0", "--span", 0.01, "--kernel", "mine.cu",
                          status=1).stdout
        self.assertRegex(table, "mine +different-work, though this picture does not show it")

    def test_each_mistake_has_its_reason(self):
        for text, reason in [(changed("*x, zy = *y", "0, zy = 0"), "starts from z = 0"),
                             (changed("zx + zx, zy", "fabs(zx + zx), fabs(zy)"), "formula"),
                             (changed("i < steps;", "i < steps / 4 * 4;"), "steps = 1, it left"),
                             (changed("> bailout2", "> 4"), "right at a bailout of 2 but not"),
                             (changed("i + 1", "i"), "returned 99 for a z that escapes at update 100"),
                             (with_first("steps = min(steps, 5000u);"), "it returned 0 for a z that escapes")]:
            with self.subTest(reason):
                self.counts(self.write(text))
                self.assertRegex(self.messages, f"mine is different-work: .*{reason}")

    def test_a_slow_loop_gets_shorter_launches(self):
        """`rolled` would draw this picture in one launch. The slow loop takes far longer than one launch may."""
        inside = ("--center", "-1,0", "--span", 0.01, "--iterations", 1200 if DEVICE == "cpu" else 3000,
                  "--size", "32x32" if DEVICE == "cpu" else "1024x1024")
        row = self.bench(SLOW, *inside)
        self.assertTrue(row["correct"])
        self.assertGreater(row["launches"], 2, row)
        if DEVICE == "cuda":
            self.assertLess(row["median_ms"] / row["launches"], 30)

    def test_a_wild_pointer_that_only_this_device_sees_costs_a_message(self):
        guard = "#ifdef" if DEVICE == "cuda" else "#ifndef"
        text = f"{guard} __CUDA_ARCH__\n{WILD_POINTER}\n#else\n{PLAIN}\n#endif\n"
        result = self.call("render", *SMALL, "--kernel", self.write(text), "-o", "a.png", status=1)
        self.assertRegex(result.stderr, "illegal address, with steps = 37$")

    def test_what_cannot_run_is_refused_with_its_cause(self):
        for text, cause in [(SYNTAX_ERROR, "mine.cu: line 8: .*oops"),
                            (PLAIN.replace("iterate", "loop"), "define __device__ unsigned iterate"),
                            (PLAIN.rstrip("}\n"), "close every brace")]:
            result = self.call("render", *SMALL, "--kernel", self.write(text), "-o", "a.png", status=1)
            self.assertRegex(result.stderr.splitlines()[-1], cause)
        self.assertFalse((self.folder / "a.png").exists())
        self.write("//" + "x" * 2**20, "big.cu")
        (self.folder / "folder.cu").mkdir()
        for name, words in ("none.cu", "No such file"), ("folder.cu", "ordinary file"), ("big.cu", "under 1 MB"):
            self.refused(["render", *SMALL, "--kernel", name, "-o", "a.png"], 1, words)
        self.refused(["view", "--kernel", "none.cu"], 1, "none.cu: No such file")
        self.refused(["render", "home", "none.cu", "--device", DEVICE, "-o", "a.png"], 1, "none.cu: No such file")
        self.refused(["location", "mine.cu"], 2, "--kernel mine.cu")
        self.refused(["zoom", "home", "--kernel", "mine.cu", "-o", "a.mp4"], 2, "view, render and bench")
        self.refused(["bench", "cholesky", "--kernel", "mine.cu"], 2, "bench mandelbrot")


main()
