"""`tune` on scripts that compile their kernels as they run. The compilers are real, and the driver a stand-in."""
import json
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import PROGRAM, ROOT, Case, skip_without

STAND_IN = Path(PROGRAM).with_name("libcupti_stand_in.so")
NVCC = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
NVRTC = next(Path(NVCC).resolve().parents[1].glob("lib*/**/libnvrtc.so"), "libnvrtc.so")
KERNEL = """
__global__ void k(float *a, int n) {
    for (int i = 0; i < n; i++) *a += a[i * STEP];
}
"""
PLAIN = '\nextern "C" ' + KERNEL[1:]


class Scripts(Case):
    def tune(self, script, *flags, status=0, files=None, end="\n", command=("main.py",)):
        files = {"main.py": "from stand_in_program import *\n" + script} | (files or {})
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text.replace("\n", end).encode())
        for name in "libcuda.so.1", "libcupti.so.13":
            (self.folder / name).unlink(missing_ok=True)
            (self.folder / name).symlink_to(STAND_IN)
        result = self.call("tune", "--json", "-", "--factors", "1", *flags, "--", "env", f"LD_LIBRARY_PATH={self.folder}",
                           f"PYTHONPATH={ROOT}/tests/tune", sys.executable, "-SB", *command, status=status,
                           env={"CUDA_VISIBLE_DEVICES": "-1", "NVCC": NVCC, "NVRTC": str(NVRTC)})
        return json.loads(result.stdout)

    def check(self, document, file, line):
        self.assertEqual((Path(document["file"]).name, document["loop"]["line"]), (file, line))
        self.assertEqual((document["kernels"][0]["replay"]["same_code"], document["warnings"]), (True, []))
        self.assertEqual([(row["error"], row["same_code_as"]) for row in document["variants"]], [(None, None)] * 2)

    def test_a_string_has_the_lines_of_its_script_and_the_options_of_the_run(self):
        for end in "\n", "\r\n":
            script = f"by_nvrtc('')\nstart(by_nvrtc('''{PLAIN}'''.strip(), '-DSTEP=%d' % 3)); launch()"
            self.check(self.tune(script, files={"copy.py": script}, end=end), "main.py", 5)
        script = f"start(by_nvcc('#define STEP %d' % 3 + '''{KERNEL}''')); launch()"
        self.check(self.tune(script), "main.py", 4)

    def test_a_look_alike_that_the_script_does_not_use_is_never_the_source(self):
        module = f"TEXT = '''{PLAIN}'''"
        files = {"v1/kernels.py": module, "v2/kernels.py": module, "v2/__init__.py": "from .kernels import TEXT",
                 "old.py": module, "k.orig.cu": PLAIN, "src/k.cu": PLAIN}
        for text, command, file in [("__import__('v2').TEXT", ["main.py"], "generated-1.cu"),
                                    ("0; from v2 import (\n TEXT)\ntext = TEXT", ["-m", "main"], "/v2/kernels.py"),
                                    ("open('src/k.cu').read()", ["main.py"], "/src/k.cu")]:
            document = self.tune(f"text = {text}\nstart(by_nvrtc(text, '-DSTEP=2')); launch()", files=files, command=command)
            self.assertTrue(document["file"].endswith(file), document["file"])

    def test_two_kernels_of_one_name_are_refused(self):
        document = self.tune(f"for step in '23': start(by_nvrtc('''{PLAIN}''', '-DSTEP=' + step)); launch()", status=1)
        self.assertIn("give each its own name", document["missing"])

    def test_a_file_that_the_script_reads_or_includes(self):
        self.check(self.tune("start(by_nvcc(open('k.cuh').read(), '-DSTEP=2')); launch()", files={"k.cuh": KERNEL}),
                   "k.cuh", 3)
        document = self.tune("start(by_nvrtc('#include <k.cuh>', '-DSTEP=2', '-I.')); launch()", files={"k.cuh": PLAIN})
        self.assertEqual((Path(document["loop"]["file"]).name, document["loop"]["line"]), ("k.cuh", 3))

    def test_text_that_the_script_completes_is_tuned_as_it_was_compiled(self):
        script = f"start(by_nvrtc('''{PLAIN}'''.replace('STEP', '3'))); launch()"
        self.check(self.tune(script), "generated-1.cu", 3)

    def test_text_that_stands_twice_is_patched_neither_there_nor_in_a_look_alike(self):
        twice = f"spare = '''{PLAIN}'''\nTEXT = '''{PLAIN}'''"
        files = {"old.py": f"TEXT = '''{PLAIN}'''", "new.py": twice}
        for start in twice, f"import old\n{twice}", "import old\nfrom new import TEXT", f"old = '''{KERNEL}'''\n{twice}":
            self.check(self.tune(f"{start}\nstart(by_nvrtc(TEXT, '-DSTEP=2')); launch()", files=files), "generated-1.cu", 3)

    def test_a_repeated_piece_beside_the_kernel_does_no_harm(self):
        script = f"a = '#define STEP 2'; c = '#define STEP 2'\nstart(by_nvrtc(c + '''{PLAIN}''')); launch()"
        self.check(self.tune(script), "main.py", 5)

    def test_an_extension_that_pytorch_built_in_an_earlier_run(self):
        text = PLAIN + "torch::Tensor f(torch::Tensor a) { k<<<1, 1>>>(a.data_ptr<float>(), 3); return a; }\n"
        ninja = ("cuda_cflags = -DTORCH_EXTENSION_NAME=e -isystem /absent --compiler-options '-fPIC' -std=c++17\n"
                 "cuda_post_cflags = -DSTEP=3\n"
                 f"build cuda.cuda.o: cuda_compile {self.folder}/my$ build/cuda.cu\n")
        (self.folder / "my build").mkdir()
        shutil.copy(STAND_IN, self.folder / "my build/e.so")
        subprocess.run([NVCC, "-cubin", "-arch=sm_90", "-DSTEP=3", "-x", "cu", "-", "-o", self.folder / "e.cubin"],
                       input=PLAIN, text=True, check=True)
        script = (f"text = '''{text}'''\nctypes.CDLL(os.path.abspath('my build/e.so'))\n"
                  "start(open('e.cubin', 'rb').read()); launch()")
        files = {"my build/build.ninja": ninja, "my build/cuda.cu": "#include <torch/types.h>\n" + text}
        self.check(self.tune(script, files=files), "main.py", 4)

    def test_a_librarys_kernel_is_passed_over_and_the_caches_are_left_alone(self):
        library = PLAIN.replace(" k(", " fill(")
        script = ("import sys; sys.path.append('env/site-packages'); import library\n"
                  "assert os.environ['CUPY_CACHE_DIR'].startswith(os.environ['MANDELROLL_TUNE_FOLDER'])\n"
                  "assert os.environ['PYCUDA_DISABLE_CACHE'] == '1'\n"
                  f"start(by_nvrtc(library.TEXT + '''{PLAIN}''', '-DSTEP=1')); launch(library.NAME, 1, 900); launch()")
        document = self.tune(script, files={"env/site-packages/library.py": f"NAME, TEXT = 'fill', '''{library}'''"})
        self.assertEqual([(each["name"], bool(each["passed_over"])) for each in document["kernels"]],
                         [("fill", True), ("k", False)])


if not STAND_IN.exists():
    skip_without("a build with CUDA and CUPTI's headers")
main_with_compiler()
