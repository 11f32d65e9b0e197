"""`inspect` on source files, with real compiles and no GPU."""
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import EMPTY, TWINS, main_with_compiler
from product import PROGRAM, Case, environment
from user_loops import UNROLLED

PROGRAM_WITH_MAIN = """\
#include <cstdio>
#include "scale.cuh"
namespace demo {
template <class T, int N> __global__ void sum(T *out, const T *in, char tag)
{
    T total = tag;
#pragma unroll
    for (int i = 0; i < N; i++)
        total += scaled(in + i * 32);
    *out = total;
}
}
int main() { demo::sum<float, 4><<<1, 1>>>(nullptr, nullptr, 0); std::printf("done"); }
"""
HEADER = """\
#ifndef SCALE_CUH
#define SCALE_CUH
template <class T> __device__ T scaled(const T *in)
{
    T x = 1;
#pragma unroll FACTOR
    for (int k = 0; k < in[0]; k++)
        x = x * in[k] + 1;
    return x;
}
#endif
"""
HEAVY = """\
__global__ void spills(float *x)
{
    float kept[64];
#pragma unroll
    for (int i = 0; i < 64; i++)
        kept[i] = x[i * 33];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 64; i++)
        x[i * 7] = kept[i];
}
__global__ void huge(float *x, int n)
{
    float y = x[0];
#pragma unroll 1
    for (int i = 0; i < n; i++) {
#pragma unroll
        for (int k = 0; k < 90; k++) {
#pragma unroll
            for (int j = 0; j < 100; j++)
                y = y * y + 1;
        }
    }
    x[0] = y;
}
"""
BARRIERS = """\
#include <cooperative_groups.h>
__global__ void exchange(float *x)
{
    __shared__ float shared[129];
    auto block = cooperative_groups::this_thread_block();
    float y = x[threadIdx.x];
#pragma unroll 16
    for (int i = 2048; i > 0; --i) {
        shared[threadIdx.x] = y;
        cooperative_groups::sync(block);
        float next = shared[threadIdx.x + 1];
        cooperative_groups::sync(block);
        if (i > threadIdx.x) {
#pragma unroll
            for (int k = 0; k < 16; k++)
                y = y * y + next;
        }
    }
    x[threadIdx.x] = y;
}
"""


class Files(Case):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())

    def with_options(self, arguments, *options):
        return json.loads(self.call(*arguments, "--json", "-", "--", *options).stdout)

    def test_a_loop_for_the_window_is_read_in_the_kernel_that_runs_it(self):
        self.write("mine.cu", UNROLLED)
        kernel, = self.report("inspect", "mine.cu", "--compiler", "nvrtc")["kernels"]
        self.assertEqual([(loop["line"], loop["copies"]) for loop in kernel["source_loops"]], [(6, 4)])

    def test_a_whole_program_with_a_template_and_a_header(self):
        self.write("my files/demo.cu", "\ufeff" + PROGRAM_WITH_MAIN.replace("\n", "\r\n"))
        self.write("inc/scale.cuh", HEADER.replace("FACTOR", "2"))
        arguments = "inspect", "my files/demo.cu", "-I", "inc", "-DLIST=1,2", '-DWORD="a b"'
        document = self.with_options(arguments + ("--kernel", "demo::sum<double, 1 + 2>"), "-DEXTRA")
        self.assertRegex(document["compiler"], r"nvcc \d+\.\d+.* -DLIST=1,2.* -Iinc -DEXTRA")
        kernel, = document["kernels"]
        self.assertEqual((kernel["name"], kernel["parameter_bytes"], kernel["findings"]),
                         ("demo::sum<double, 3>", [8, 8, 1], []))
        self.assertEqual([(Path(loop["file"]).name, loop["line"], loop["fate"])
                          for loop in kernel["source_loops"]],
                         [("scale.cuh", 7, "unrolled"), ("demo.cu", 8, "fully-unrolled")])
        text = self.call(*arguments, "--sass", "--ptx").stdout
        self.assertIn("demo::sum<float, 4>(float*, float const*, char)", text)
        self.assertRegex(text, r"// scale.cuh:8  x = x \* in\[k\] \+ 1;\n(.*\n)*? +fma\.rn\.f32")
        self.assertRegex(text, r"// scale.cuh:8  x = x \* in\[k\] \+ 1;\n(.*\n)*? +\w{4}  \| FFMA")

    def test_nvrtc_agrees_and_refuses_host_code(self):
        self.write("twins.cu", "\ufeff" + TWINS)
        document = self.report("inspect", "twins.cu", "--compiler", "nvrtc")
        self.assertIn("NVRTC", document["compiler"])
        self.assertEqual([k["source_loops"][0]["copies"] for k in document["kernels"]], [4, 4, 1])
        self.write("demo.cu", PROGRAM_WITH_MAIN)
        self.assertIn("needs --compiler nvcc",
                      self.call("inspect", "demo.cu", "--compiler", "nvrtc", status=1).stderr)

    def test_a_small_file_costs_one_compile_and_one_disassembly(self):
        for tool in "nvcc", "nvdisasm":
            real = shutil.which(tool) or f"{os.environ.get('CUDA_HOME', '/usr/local/cuda')}/bin/{tool}"
            self.write(f"bin/{tool}", f'#!/bin/sh\necho "{tool} $*" >>"{self.folder}/calls"\nexec "{real}" "$@"\n')
            (self.folder / "bin" / tool).chmod(0o755)
        self.write("twins.cu", TWINS)
        self.call("inspect", "twins.cu", "--arch", "sm_90", env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"})
        calls = (self.folder / "calls").read_text().splitlines()
        self.assertEqual([call.split()[0] for call in calls if ".cubin" in call], ["nvcc", "nvdisasm"], calls)

    def test_diff_knows_the_same_machine_code(self):
        self.write("twins.cu", TWINS)
        self.assertTrue(self.report("inspect", "twins.cu", "--diff", "first", "second")["same_machine_code"])
        text = self.call("inspect", "twins.cu", "--diff", "first", "third").stdout
        self.assertIn("are different machine code", text)
        self.assertRegex(text, r"copies +4 +1\n(.*\n)*  FMUL +4 +1\n")
        self.refused(["inspect", "--diff", "twins.cu", "twins.cu"], 1, "first, second, third")

    def test_spills_are_no_array_and_a_huge_loop_is_named(self):
        self.write("heavy.cu", HEAVY)
        huge, spills = self.with_options(("inspect", "heavy.cu"), "-maxrregcount=32")["kernels"]
        self.assertEqual([finding["kind"] for finding in spills["findings"]], ["spill"])
        self.assertTrue(0 < spills["spill_bytes"] <= spills["stack_bytes"])
        self.assertEqual([(f["kind"], f["line"]) for f in huge["findings"]], [("huge-loop", 16)])

    def test_two_calls_of_one_toolkit_function_do_not_hide_the_copies(self):
        self.write("barriers.cu", BARRIERS)
        kernel, = self.report("inspect", "barriers.cu", "--arch", "sm_90")["kernels"]
        self.assertEqual((kernel["loops"][0]["copies"], kernel["findings"]), (16, []))

    def test_many_kernels_get_a_line_each(self):
        self.write("many.cu", "".join(EMPTY.replace("nothing", f"k{i}") for i in range(11)))
        rows = [row for row in self.call("inspect", "many.cu").stdout.splitlines() if row[:1] == "k"]
        self.assertEqual([row.split()[0] for row in rows], ["kernel"] + [f"k{i}" for i in range(11)])

    def test_errors_name_their_cause(self):
        self.write("bad.cu", "// one\n__global__ void k()\n{ missing = 1; }\n")
        for compiler in "nvcc", "nvrtc":
            result = self.call("inspect", "bad.cu", "--compiler", compiler, status=1)
            self.assertRegex(result.stderr, r'bad\.cu\(3\): error: identifier "missing"')
            self.assertNotIn("source.cu", result.stderr)
        self.write("none.cu", "template <int N> __global__ void k() {}\n")
        self.write("empty.cu", EMPTY)
        self.write("k.txt", EMPTY)
        self.write("plain", EMPTY)
        for arguments, status, words in [
            (["none.cu"], 1, "has no kernel"),
            (["absent.cu"], 1, "absent.cu: No such file"),
            (["empty.cu", "--kernel", "other"], 1, "no kernel 'other'; the file has nothing"),
            (["empty.cu", "--arch", "sm_79"], 1, "does not know the architecture sm_79"),
            (["empty.cu", "--arch", "sm_79", "--compiler", "nvrtc"], 1, "does not know the arch"),
            (["empty.cu", "--arch", "hopper"], 2, "no architecture"),
            (["empty.cu", "--", "-arch=sm_79"], 1, "does not know the architecture sm_79"),
            (["empty.cu", "--block", "64x32"], 2, "at most 1024 threads"),
            (["empty.cu", "--shared", "lots"], 2, "--shared"),
            (["empty.cu", "--compiler", "nvrtc", "--", "-dlto"], 1, "made no machine code"),
            (["empty.cu", "-I", "none.cu"], 1, "-I takes its folder"),
            (["empty.cu", "--", "-I", "nowhere"], 1, "-I nowhere"),
            (["empty.cu", "--timeout", "0.02"], 1, "time limit of 0.02 s"),
            (["empty.cu", "--timeout", "soon"], 2, "--timeout"),
            (["empty.cu", "--compiler", "gcc"], 2, "not nvcc or nvrtc"),
            (["empty.cu", *["-I."] * 3001], 1, "at most 3000 include folders"),
            (["empty.cu", "-I", "nowhere"], 1, "-I nowhere"),
            (["empty.cu", "--", "-Xcompiler", "'-DX"], 1, "left open"),
            (["empty.cu", "--", "-Xptxas=a,;touch made;,b"], 1, "shell"),
            (["k.txt", "--json", "./k.txt"], 2, "would replace ./k.txt"),
            (["plain"], 1, "write ./plain"),
            (["pragma5", "-DX"], 2, "compiled already"),
            (["--diff", "rolled"], 2, "--diff takes two"),
            ([], 2, "one kernel"),
        ]:
            self.refused(["inspect", *arguments], status, words, env={"TMPDIR": str(self.folder)})

    def test_a_wrong_instance_is_explained(self):
        self.write("k.cu", EMPTY + "template <int N> __global__ void k() {}\n"
                                   "template <int N> __device__ void helper() {}\n")
        for compiler, kernel, words in [("nvcc", "nothing<3>", "nothing is no template"),
                                        ("nvrtc", "nothing<int>", "nothing is no template"),
                                        ("nvrtc", "k<int>", "do not fit the template k"),
                                        ("nvrtc", "other<3>", '"other" is undefined'),
                                        ("nvrtc", "helper<3>", "no kernel 'helper<3>'")]:
            self.refused(["inspect", "k.cu", "--compiler", compiler, "--kernel", kernel], 1, words)

    def test_an_option_with_no_value_takes_none_of_ours(self):
        self.write("empty.cu", EMPTY)
        self.assertIn("-D needs a value", self.call("inspect", "empty.cu", "--", "-D", status=1).stderr)

    def test_ctrl_c_stops_a_compile_and_leaves_nothing(self):
        self.write("k.cu", '#include "never.h"\n')
        os.mkfifo(self.folder / "never.h")
        with subprocess.Popen([PROGRAM, "inspect", "k.cu", "--json", "k.json", "--timeout", "20"],
                              cwd=self.folder, stderr=subprocess.PIPE, text=True,
                              env={**environment(), "TMPDIR": str(self.folder)}) as process:
            while process.poll() is None and not any(self.folder.glob("mandelroll-*/host-options")):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.communicate(timeout=60)[1], "mandelroll: cancelled\n")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["k.cu", "never.h"])

    def test_ctrl_c_ends_work_that_never_looks_for_it(self):
        """Here the work is a long listing, which nothing reads."""
        self.write("k.cu", "__global__ void k(int *x) {\n#pragma unroll\nfor (int i = 0; i < 900; i++) x[i] *= x[0]; }")
        with subprocess.Popen([PROGRAM, "inspect", "k.cu", "--sass", "--ptx"], cwd=self.folder, pipesize=4096,
                              stdout=subprocess.PIPE, env=environment()) as process:
            os.read(process.stdout.fileno(), 1)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(timeout=60), -signal.SIGINT)

    def test_a_missing_nvdisasm_says_how_to_get_it(self):
        self.write("empty.cu", EMPTY)
        self.refused(["inspect", "empty.cu"], 1, "cuda-nvdisasm",
                     env={"PATH": "", "CUDA_HOME": str(self.folder)})


main_with_compiler()
