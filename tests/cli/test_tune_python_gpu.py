"""`tune` on a card, with the real CuPy, PyCUDA and PyTorch. A case is skipped if its package is missing."""
import importlib.util
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import Case

KERNEL = """
__global__ void columns(const float *in, float *out, int n) {
    float sum = 0;
#pragma unroll 1
    for (int row = 0; row < n; row++)
        sum += in[row * 4096 + blockIdx.x * 32 + threadIdx.x];
    out[blockIdx.x * 32 + threadIdx.x] = sum;
}
"""
NUMBERS = "import numpy\nnumbers = numpy.random.default_rng(1).random((1024, 4096), numpy.float32)\n"
CUPY = NUMBERS + """import cupy
out = cupy.zeros(1 << 19, cupy.float32)
kernel = cupy.RawKernel('extern "C"' + {}, 'columns')
for _ in range(3): kernel((128,), (32,), (cupy.asarray(numbers), out, numpy.int32(1024)))
print(out[:4096].get().tolist())
"""
PYCUDA = NUMBERS + """import pycuda.autoinit, pycuda.compiler, pycuda.driver as cuda
out = numpy.zeros(4096, numpy.float32)
kernel = pycuda.compiler.SourceModule({}).get_function('columns')
for _ in range(3): kernel(cuda.In(numbers), cuda.Out(out), numpy.int32(1024), grid=(128, 1), block=(32, 1, 1))
print(out.tolist())
"""
TORCH = NUMBERS + """import torch, torch.utils.cpp_extension
module = torch.utils.cpp_extension.load_inline('sums', 'void f(torch::Tensor a, torch::Tensor b);', {} + '''
void f(torch::Tensor a, torch::Tensor b) {{ columns<<<128, 32>>>(a.data_ptr<float>(), b.data_ptr<float>(), 1024); }}
''', functions=['f'], build_directory='.')
out = torch.empty(4096, device='cuda')
for _ in range(3): module.f(torch.from_numpy(numbers).cuda(), out)
print(out.tolist())
"""


class Scripts(Case):
    def write(self, package, name, text):
        if not importlib.util.find_spec(package):
            self.skipTest(f"this needs {package}")
        (self.folder / name).write_text(text)

    def tune(self, *flags):
        caches = {"CUPY_CACHE_DIR": str(self.folder / "cache"), "PYCUDA_CACHE_DIR": str(self.folder / "cache")}
        result = self.call("tune", "--json", "-", *flags, "--", sys.executable, "main.py", env=caches)
        self.assertFalse((self.folder / "cache").exists())
        return json.loads(result.stdout), result.stderr

    def check_patch(self, package, script, runs=True):
        self.write(package, "main.py", script.format(f"'''{KERNEL}'''"))
        document, _ = self.tune("--factors", "16", "--patch", "a.diff")
        self.assertTrue(next(each["replay"]["same_code"] for each in document["kernels"] if each["replay"]))
        before = runs and self.call("main.py", program=sys.executable).stdout
        self.call("-p1", "-i", "a.diff", program="patch")
        self.assertEqual((self.folder / "main.py").read_text(),
                         script.format(f"'''{KERNEL}'''").replace("unroll 1\n", "unroll 16\n"))
        self.assertEqual(runs and self.call("main.py", program=sys.executable).stdout, before)

    def test_cupy(self):
        self.check_patch("cupy", CUPY)

    def test_pycuda(self):
        self.check_patch("pycuda", PYCUDA)

    def test_torch(self):
        self.check_patch("torch", TORCH, runs=False)  # each build takes a minute

    def test_the_change_of_a_template_is_printed(self):
        self.write("cupy", "main.py", CUPY.format(f"'''{KERNEL.replace('4096', '%d')}''' % 4096"))
        _, said = self.tune("--factors", "16", "--patch", "a.diff")
        self.assertIn("\n-#pragma unroll 1\n+#pragma unroll 16\n", said)
        self.assertFalse((self.folder / "a.diff").exists())

    def test_a_header_of_generated_text_is_patched(self):
        self.write("cupy", "main.py", CUPY.format(repr("{\n#include <k.cuh>\n}")).replace("'columns')", "'columns', ('-I.',))"))
        self.write("cupy", "k.cuh", KERNEL)
        self.tune("--factors", "16", "--patch", "a.diff")
        self.call("-p1", "-i", "a.diff", program="patch")
        self.assertIn("#pragma unroll 16\n", (self.folder / "k.cuh").read_text())

    def test_a_rewrite_is_timed_if_it_only_rounds_differently_but_not_if_it_leaves_an_old_result(self):
        fused = (" __global__ void columns(const float *in, float *out, int n) { int i = blockIdx.x * 32 + threadIdx.x; "
                 "out[i] = in[i] * in[i + n] + in[i + 2 * n]; }")
        for name, kernel in [("main.py", fused), ("apart.py", fused.replace("in[i] * in[i + n]", "__fmul_rn(in[i], in[i + n])")),
                             ("lazy.py", fused.replace("out[i] =", "if (i < 4095) out[i] ="))]:
            self.write("cupy", name, CUPY.format(repr(kernel)))
        document, _ = self.tune("--launch", "2", "--against", "apart.py", "--against", "lazy.py")
        apart, lazy = document["variants"][1:]
        self.assertEqual((apart["correct"], apart["speedup"] > 0, lazy["verdict"]), (True, True, "different-work"))
        self.assertRegex(document["conclusion"], r"apart.py does the same work.* in 1 of 524,288 numbers, first at \[4095\]: 0 ")


main_with_compiler()
