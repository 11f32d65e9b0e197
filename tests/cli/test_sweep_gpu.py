"""`sweep` on a card. With MR_SWEEPS=20, the verdicts are tried that many times."""
import os
import sys
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import pixels
from sweeping import EXAMPLES, PLANT, SweepCase, by_factor, example_command

LAUNCH = "--line 6 --grid 1024 --block 256 --arg f32[1024*256]=0 --arg i32=4000 --factors 1 --compiler nvrtc "

LOOP = """
__global__ void k(float *out, int n)
{
    float s = 0;
    for (int i = 0; i < n; i++) s += sinf(i + threadIdx.x);
    END;
}
"""

# This kernel fails an assertion unless every kind of argument has arrived.
ARGUMENTS = """
#include <cassert>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
struct View { char tag; const double *data; int length; };
struct Pair { short key; float2 value; };
namespace tables { __constant__ int weights[3]; }
static __device__ int calls;
namespace { __device__ int hidden; }
__global__ void k(View view, const Pair *pairs, float4 v, __half h, const __nv_bfloat16 *b, int *out)
{
    extern __shared__ char room[];
    assert(view.tag == 7 && view.data[5] == 2.5 && pairs[1].key == 3 && pairs[1].value.y == 5);
    assert(v.w == 4 && float(h) == 0.5f && float(b[2]) == 12 && tables::weights[2] == 30);
    assert(gridDim.z == 4 && blockDim.y == 2 && blockDim.z == 3);
    assert(atomicMax(&hidden, 1) == 6);
    room[60000 - 1] = 1;
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < view.length; i++) sum += room[60000 - 1] * view.data[i];
    assert(atomicAdd(&calls, 1) < 100 + 2 * 3 * 4 * 8 * 2 * 3);
    *out = sum;
}
"""


class Sweeps(SweepCase):
    def planted(self, trips="n", end="*mine = s", flags=""):
        text = PLANT.replace("TRIPS", trips).replace("END", end)
        return by_factor(self.sweep(text, LAUNCH + flags))

    def warnings(self, end, flags):
        document = self.sweep(LOOP.replace("END", end), "--factors 1 --block 256 " + flags)
        return {warning["kind"]: warning["message"] for warning in document["warnings"]}

    def test_verdicts_find_three_percent_and_invent_nothing(self):
        sweeps = int(os.environ.get("MR_SWEEPS", "2"))
        flags = "--no-merge"
        equal = [self.planted(flags=flags)["1"] for _ in range(sweeps)]
        more = [self.planted("(PLANTED ? 4120 : 4000)", flags=flags)["1"] for _ in range(sweeps)]
        for rows in (equal, more):
            print([(row["verdict"], round(row["speedup"], 3)) for row in rows])
        self.assertEqual({row["same_code_as"] for row in equal}, {"as-written"})
        self.assertLessEqual(sum(row["verdict"] in ("faster", "slower") for row in equal), sweeps // 20)
        self.assertLessEqual(sum(row["verdict"] != "slower" for row in more), sweeps // 20)

    def test_a_wrong_result_is_different_work_unless_tolerated(self):
        end = "*mine = s + (PLANTED && mine == out + 77 ? 1e-6f : 0)"
        row = self.planted(end=end)["1"]
        self.assertEqual((row["verdict"], row["median_ms"]), ("different-work", None))
        self.assertIn("first at [77]", row["difference"])
        self.assertTrue(self.planted(end=end, flags="--tolerance 1e-5")["1"]["correct"])

    def test_an_illegal_address_costs_one_row(self):
        rows = self.planted(end="mine[PLANTED ? 0 : 1L << 40] = s")
        self.assertIn("illegal memory access", rows["as-written"]["error"])
        self.assertGreater(rows["1"]["median_ms"], 0)

    def test_a_long_kernel_costs_one_row(self):
        end = "for (auto t = clock64(); PLANTED && mine == out && clock64() - t < 4e9;) {} *mine = s"
        rows = self.planted(end=end, flags="--time-limit 0.5")
        self.assertIn("past the limit of 0.5 s", rows["1"]["error"])
        self.assertGreater(rows["as-written"]["median_ms"], 0)

    def test_too_many_registers_cost_one_row(self):
        text = """__global__ void k(const float *in, float *out, int n) {
            float a[96] = {};
            for (int j = 0; j < n; j++)
                for (int i = 0; i < 96; i++) a[i] = a[i] * in[j] + in[i];
            for (int i = 0; i < 96; i++) out[threadIdx.x * 96 + i] = a[i]; }"""
        rows = by_factor(self.sweep(text, "--line 4 --factors 1,full --grid 1 --block 1024 "
                                          "--arg f32[96]=random --arg f32[96*1024]=0 --arg i32=9"))
        self.assertIn("registers", rows["full"]["error"])
        self.assertGreater(rows["1"]["median_ms"], 0)

    def test_every_kind_of_argument_arrives(self):
        numpy.save(self.folder / "halves.npy", numpy.arange(8).reshape(2, 4) / 2)
        document = self.sweep(ARGUMENTS, """--factors 1 --grid 2x3x4 --block 8x2x3 --shared 60000
            --arg {i8=7,f64[]=halves.npy,i32=8} --arg {i16,f32x2}[2]=ramp --arg f32x4=1,2,3,4
            --arg f16=0.5 --arg bf16[3]=ramp:10 --arg i32[1]=0 --cold
            --symbol tables::weights=i32[]=10,20,30 --symbol calls=i32=100 --symbol hidden=i32=6""")
        self.assertEqual([row["correct"] for row in document["variants"]], [True, True])

    def test_atomics_get_a_tolerance_that_works(self):
        flags = "--grid 512 --arg f32[1]=0 --arg i32=100"
        message = self.warnings("atomicAdd(out, s * s + blockIdx.x)", flags)["unsteady"]
        flags += message[message.index(" --tolerance"):]
        self.assertEqual(self.warnings("atomicAdd(out, s * s + blockIdx.x)", flags), {})

    def test_a_hollow_kernel_is_warned_of(self):
        self.assertEqual(set(self.warnings("*out = s", "--grid 1 --arg f32[1]=0 --arg i32=0")),
                         {"no-output", "too-short"})

    def test_the_examples_sweep_without_warnings_and_plot(self):
        for path in EXAMPLES:
            document = self.report(*example_command(path), "--plot", path.stem + ".png")
            self.assertEqual(document["warnings"], [], path)
            self.assertTrue(all(row["correct"] and row["occupancy"] for row in document["variants"]))
            self.assertGreater(pixels(self.folder / (path.stem + ".png")).std(), 10)


main_with_compiler()
