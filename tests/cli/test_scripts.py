"""`inspect` and `sweep` on Python scripts. The oracle is the same kernel in a .cu file."""
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from sweeping import SweepCase, by_factor

KERNEL = """\
extern "C" __global__ void k(const float *x, float *y, int n) {
    float s = 0;
    #pragma unroll 3
    for (int i = 0; i < n; i++)
        s = s * s + x[i * STRIDE];
    *y = s;
}
"""
DEFINED = KERNEL.replace("STRIDE", "33")
SPY = "open('ran', 'w')\n"
SEVERAL = r'''from pycuda.compiler import SourceModule
one = SourceModule("#define N 5\n/* a\nb */\n__global__ void first(float *x, int n) {\n#pragma unroll 2\n"
                   "for (int i = 0; i < n; i++) "
                   "    x[i] *= N;\n"
                   "}")
code = """\
__global__ void second(float *x, int n) {
#define STEP(i) \
    x[i] += M
#pragma unroll 6
    for (int i = 0; i < n; i++) STEP(i);
}"""
two = SourceModule("#define M 2\n" + code)
three = SourceModule("__global__ void third(%s *x) {}" % kind)
four = SourceModule("""__global__ void fourth() {
    nonsense; }""")
'''
TORCH = '''from torch.utils.cpp_extension import load_inline
source = """
#include <torch/extension.h>
#include <ATen/cuda/CUDAContext.h>
#define CHECK(x) TORCH_CHECK(x.is_cuda(), #x)
#define DEVICE __device__ inline
constexpr int WIDTH = 4;
DEVICE float least(float x) { return fminf(x, FLT_MAX); }
namespace ops {
template <typename T, int N> __global__ void sum(T *x) {
#pragma unroll 1
    for (int64_t i = 0; i < N; i++) x[i] += least(x[i + 1]);
}
template <typename T> __global__ void clear(T *x) { *x = 0; }
torch::Tensor run(torch::Tensor x) {
    CHECK(x);
    const int rows = 7;
    AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "sum", [&] {
        sum<scalar_t, rows * WIDTH><<<1, 1>>>(x.data_ptr<scalar_t>());
        clear<<<1, 1>>>(x.data_ptr<scalar_t>());
    });
    return x;
}
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &ops::run); }
"""
load_inline("ops", "", cuda_sources=[source], extra_cuda_cflags=["--use_fast_math", "-ccbin", "./spy"])
'''


def loops(document):
    return {k["name"]: [(loop["line"], loop["copies"]) for loop in k["source_loops"]] for k in document["kernels"]}


class Scripts(SweepCase):
    def test_each_library_gets_its_own_compiler_and_options(self):
        self.write(KERNEL)
        for call, flags in [
                (f"cp.RawKernel(r'''\n{KERNEL}''', 'k', ('-DSTRIDE=33',))", ["--compiler", "nvrtc", "--", "-ftz=true"]),
                (f"cp.RawModule(code='''\n{DEFINED}''', backend='nvcc')", ["--", "-ftz=true"]),
                (f"SourceModule('''\n{KERNEL}''', options=['-D', 'STRIDE=33'])", [])]:
            self.write("\ufeff" + (SPY + call).replace("\n", "\r\n"), "k.py")
            script = self.report("inspect", "k.py")
            plain = json.loads(self.call("inspect", "k.cu", "-DSTRIDE=33", "--json", "-", *flags).stdout)
            self.assertEqual(loops(script), {"k": [(6, 3)]})
            self.assertEqual(script["compiler"].split()[0], plain["compiler"].split()[0])
            self.assertEqual(script["kernels"][0]["code_hash"], plain["kernels"][0]["code_hash"])
            self.assertEqual(script["kernels"][0]["loops"][0]["file"], str((self.folder / "k.py").resolve()))
        self.assertFalse((self.folder / "ran").exists())

    def test_several_modules_keep_the_lines_of_the_script(self):
        self.write(SEVERAL, "k.py")
        for compiler in "nvcc", "nvrtc":
            self.assertEqual(loops(self.report("inspect", "k.py", "--compiler", compiler)),
                             {"first": [(3, 2)], "second": [(11, 6)]})
        result = self.call("inspect", "k.py", "--compiler", "nvrtc", "--sass")
        self.assertRegex(result.stdout, r"// k.py:11 +for \(int i")
        self.assertRegex(result.stderr, r"(?s)k.py:14: this string is only a template.*k.py\(16\): error.*k.py:15: NVRTC")
        self.assertNotIn("error", self.call("inspect", "k.py", "--compiler", "nvrtc", "--kernel", "first").stderr)

    def test_load_inline_needs_no_pytorch_and_its_options_run_nothing(self):
        self.write(TORCH, "k.py")
        self.write("#!/bin/sh\ntouch ran\n", "spy")
        (self.folder / "spy").chmod(0o755)
        document = self.report("inspect", "k.py")
        self.assertEqual(loops(document), {"ops::clear<float>": [], "ops::sum<float, 28>": [(12, 1)]})
        self.assertIn("--use_fast_math", document["compiler"])
        self.assertFalse((self.folder / "ran").exists())

    def test_a_librarys_headers_are_found_without_importing_it(self):
        self.write("RawModule(code='''#include <cupy/own.cuh>\ntemplate <int N> __global__ void k(own *x) { *x = N; }''',"
                   "name_expressions=['k<2>'])", "k.py")
        (self.folder / "site/cupy/_core/include").mkdir(parents=True)
        self.write("typedef float own;\n", "site/cupy/_core/include/cupy/own.cuh")
        self.write(SPY, "site/cupy/__init__.py")
        self.assertIn("k<2>(float*)", self.call("inspect", "k.py", env={"PYTHONPATH": str(self.folder / "site")}).stdout)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_template_or_no_kernel_gets_one_line(self):
        for text, words in [(f"\nSourceModule('''{KERNEL}''' % sizes)", "k.py:2: this string is only a template"),
                            ("SourceModule(open('k.cu').read())", "no string with a __global__")]:
            self.write(text, "k.py")
            self.refused(["inspect", "k.py"], 1, words)
            self.refused(["sweep", "k.py", "--device", "cpu"], 2, words)

    def test_a_loop_that_cannot_keep_its_line_is_named(self):
        self.write("body = '__global__ void k(int *x) { f(x); }'\n"
                   "head = '__device__ void f(int *x) { while (*x) x++; }'\nRawKernel(head + body, 'k')", "k.py")
        self.assertIn("loop at line 2", self.report("inspect", "k.py")["note"])

    def test_sweep_picks_a_string_by_kernel_or_line(self):
        self.write(SEVERAL, "k.py")
        self.assertIn("from lines 2, 6, 15", self.call("sweep", "k.py", "--device", "cpu", status=2).stderr)
        for flags, line in (["--kernel", "first"], 3), (["--line", "11", "--vary", "M=3"], 11):
            document = self.report("sweep", "k.py", "--device", "cpu", "--compiler", "nvrtc", "--factors", "1,5", *flags)
            self.assertEqual([by_factor(document)[factor]["copies"] for factor in ("1", "5")], [1, 5])
            self.assertEqual(document["loops"][0]["line"], line)


main_with_compiler()
