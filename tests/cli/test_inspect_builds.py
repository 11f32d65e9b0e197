"""`inspect` on what a build leaves: binaries of every kind, and compile_commands.json."""
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import Case

NVCC = shutil.which("nvcc") or shutil.which("nvcc", path=os.environ.get("CUDA_HOME", "/usr/local/cuda") + "/bin")
HEADER = """\
#define WORDS(text) _Pragma(#text)
#define UNROLL(factor) WORDS(unroll factor)
"""
SCALE = """\
#include "unroll.h"
__global__ void __launch_bounds__(128) scale(float *x, int n)
{
    __shared__ float table[10000];
    table[threadIdx.x] = x[n];
    __syncthreads();
    UNROLL(FACTOR)
    for (int i = 0; i < n; i++)
        x[i] *= table[i];
}
"""
MAIN = """\
__global__ void fill(int *x) { *x = 1; }
int main() {}
"""
DOUBTFUL = """\
static __device__ int stride() { return 32; }
__global__ void twice(float *x, int n, float y)
{
#pragma unroll 2
    for (int i = threadIdx.x; i < n; i += stride())
        y += tanhf(x[i]);
    *x = y;
}
__global__ void once(float *x, int n, float y)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x * 2)
        y += tanhf(x[i]) + tanhf(x[i + blockDim.x]);
    *x = y;
}
"""
# Names that are long and start alike, that end another's, and that cannot be written as C++.
NAMES = f"""\
template <typename T, int N> __global__ void each() {{}}
struct {"Long" * 70} {{}};
__global__ void k() {{}}
namespace inner {{ __global__ void k() {{}} }}
template <typename T> __global__ void one() {{}}
void launch() {{ each<{"Long" * 70}, 1><<<1, 1>>>(); each<{"Long" * 70}, 2><<<1, 1>>>(); }}
namespace {{ struct Step {{}}; void run() {{ one<Step><<<1, 1>>>(); }} }}
struct Step {{}} *other = (run(), nullptr);
"""
FLAGS = ["-Iinc", "-DFACTOR=3", "--generate-code=arch=compute_80,code=[sm_80]", "-gencode",
         "arch=compute_90,code=[compute_90,sm_90]", "-lineinfo", "-Xcompiler=-fPIC", "-Xfatbin", "-compress-all"]


def loops(kernel):
    return [(loop["line"], loop["fate"], loop["copies"]) for loop in kernel["source_loops"]]


@unittest.skipUnless(NVCC, "it needs nvcc to build with")
class Builds(Case):
    @classmethod
    def setUpClass(cls):
        cls.project = Path(tempfile.mkdtemp()).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.project)
        (cls.project / "inc").mkdir()
        (cls.project / "inc/unroll.h").write_text(HEADER)
        (cls.project / "scale.cu").write_text(SCALE)
        (cls.project / "main.cu").write_text(MAIN)
        for command in ([NVCC, *FLAGS, "--keep", "-c", "scale.cu", "-o", "scale.o"],
                        [NVCC, "-arch=sm_90", "-dc", "main.cu", "-o", "main.o"],
                        [NVCC, "-arch=sm_90", "main.o", "scale.o", "-o", "program"],
                        ["cc", "-shared", "scale.o", "-o", "libscale.so"],
                        ["ar", "rc", "both.a", "main.cu", "main.o", "scale.o"]):
            subprocess.run(command, cwd=cls.project, check=True)
        cls.cubin, = cls.project.glob("scale.*90*.cubin")

    def kernels(self, *arguments):
        return {k["name"]: k for k in self.report("inspect", *arguments, "--arch", "sm_90")["kernels"]}

    def write_commands(self, **entry):
        entries = [{"directory": str(self.project), "file": "gone.cu", "command": "nvcc -c gone.cu"},
                   {"directory": str(self.project), "file": "scale.cu", **entry}]
        (self.folder / "compile_commands.json").write_text("\ufeff" + json.dumps(entries))

    def test_every_kind_of_file_holds_the_same_code(self):
        plain = self.kernels(self.cubin)["scale"]
        self.assertEqual(loops(plain), [(8, "unrolled", 3)])
        for name, others in [("scale.o", set()), ("libscale.so", set()), ("scale.fatbin", set()),
                             ("scale.compute_90.ptx", set()), ("both.a", {"fill"}), ("program", {"fill"})]:
            kernels = self.kernels(self.project / name)
            self.assertEqual(kernels.keys() - {"scale"}, others, name)
            self.assertEqual((kernels["scale"]["code_hash"], loops(kernels["scale"])),
                             (plain["code_hash"], loops(plain)), name)

    def test_code_that_is_packed_by_lz4(self):
        packed = subprocess.run([Path(NVCC).resolve().with_name("fatbinary"), "--create=k.fatbin", "--compress-all",
                                 "--compress-mode=speed", f"--image3=kind=elf,sm=90,file={self.cubin}"],
                                cwd=self.folder, capture_output=True)
        if packed.returncode:
            self.skipTest("this toolkit packs in one way only")
        self.assertLess((self.folder / "k.fatbin").stat().st_size, self.cubin.stat().st_size)
        self.assertEqual(loops(self.kernels("k.fatbin")["scale"]), [(8, "unrolled", 3)])

    def test_code_that_is_concatenated(self):
        """CUDA 13.5's `fatbinary --concat` made the file, of cubins for sm_80 and sm_90 and PTX for sm_90 and sm_100."""
        for arch, kind in [("sm_80", "machine code"), ("sm_90", "machine code"), ("sm_100", "PTX")]:
            if arch != "sm_100" or "compute_100" in subprocess.check_output([NVCC, "--list-gpu-arch"], text=True):
                report = self.report("inspect", Path(__file__).with_name("kernels") / "concat.fatbin", "--arch", arch)
                self.assertEqual([(k["name"], k["arch"]) for k in report["kernels"]], [("first", arch)])
                self.assertIn(f"a.cu, {kind}", report["compiler"])

    def test_a_file_that_is_cut_short_anywhere_is_called_so(self):
        chance = random.Random(2)
        for path in [self.cubin, *(self.project / name for name in ("scale.o", "scale.fatbin", "libscale.so", "program"))]:
            whole = path.read_bytes()
            for size in 5, 12, 70, len(whole) - 1, *chance.sample(range(4, len(whole)), 4):
                (self.folder / path.name).write_bytes(whole[:size])
                self.refused(["inspect", path.name], 1, "cut short")

    def test_an_object_may_have_more_sections_than_its_header_can_count(self):
        (self.folder / "many.s").write_text("".join(f".section .s{number}\n" for number in range(66000)) +
                                            f'.section .nv_fatbin\n.incbin "{self.project}/scale.fatbin"\n')
        subprocess.run(["cc", "-c", "many.s"], cwd=self.folder, check=True)
        self.assertEqual(list(self.kernels("many.o")), ["scale"])

    def test_code_for_the_linker_is_not_called_missing(self):
        subprocess.run([NVCC, "-gencode=arch=compute_90,code=lto_90", "-dc", self.project / "main.cu", "-o", "lto.o"],
                       cwd=self.folder, check=True)
        self.refused(["inspect", "lto.o"], 1, "-dlto")

    def test_every_suggested_name_picks_its_kernel(self):
        (self.folder / "k.cu").write_text(NAMES)
        subprocess.run([NVCC, "-arch=sm_90", "-cubin", "k.cu"], cwd=self.folder, check=True)
        message = self.call("sweep", "k.cu", "--device", "cpu", status=2).stderr
        picked = [self.report("inspect", file, "--kernel", name)["kernels"]
                  for name in re.findall("'(.+?)'", message) for file in ["k.cubin", "k.cu"][:1 + ("<" in name)]]
        self.assertEqual({len(kernels) for kernels in picked}, {1})
        self.assertEqual(len({kernels[0]["name"] for kernels in picked}), 5, message)

    def test_a_name_is_suggested_among_over_1000_kernels(self):
        names = [f"{'long' * 60}{number}" for number in range(1001)]
        (self.folder / "k.ptx").write_text(".version 8.0\n.target sm_90\n.address_size 64\n" +
                                           "".join(f".visible .entry {name}()\n{{\nret;\n}}\n" for name in names))
        subprocess.run([NVCC, "-arch=sm_90", "-cubin", "k.ptx"], cwd=self.folder, check=True)
        suggested = re.search("as in '(.+)'", self.call("inspect", "k.cubin", status=1).stderr).group(1)
        self.assertEqual(list(self.kernels("k.cubin", "--kernel", suggested)), names[:1])

    def test_the_architecture_and_the_kernel_are_chosen(self):
        shutil.copy(self.project / "program", self.folder)
        document = self.report("inspect", "program", "--kernel", "scale", "--arch", "sm_90")
        self.assertEqual([k["name"] for k in document["kernels"]], ["scale"])
        self.assertEqual(self.report("inspect", self.project / "scale.o", "--arch", "sm_86")["arch"], "sm_80")
        self.refused(["inspect", self.project / "scale.o", "--arch", "sm_75"], 1, "no code that runs on sm_75")
        self.refused(["inspect", "program", "--kernel", "other"], 1, "no kernel 'other'")
        self.refused(["inspect", "program", "--kernel", "scale<3>"], 1, "no kernel 'scale<3>'")
        self.refused(["inspect", "program", "-DX"], 2, "compiled already")
        self.assertIn("-lineinfo", self.report("inspect", "program", "--kernel", "fill")["note"])

    def test_occupancy_is_shown_with_its_limit(self):
        kernel = self.kernels(self.cubin, "--block", "128,16x16", "--shared", "60000")["scale"]
        self.assertEqual(kernel["shared_bytes"], 40000)
        self.assertEqual([(row["threads"], row["blocks"], row["limit"]) for row in kernel["occupancy"]],
                         [(128, 2, "shared-memory"), (256, 0, "launch-bounds")])
        self.assertIn("Occupancy: 31% (5 blocks of 128 threads), limited by shared memory.",
                      self.call("inspect", self.cubin).stdout)

    def test_a_source_that_has_changed_is_not_believed(self):
        self.addCleanup((self.project / "scale.cu").write_text, SCALE)
        (self.project / "scale.cu").write_text("\n" + SCALE)
        document = self.report("inspect", self.cubin)
        self.assertIn("scale.cu has changed", document["note"])
        kernel, = document["kernels"]
        self.assertEqual((loops(kernel), {loop["role"] for loop in kernel["loops"]}), ([], {"unknown"}))

    def test_flags_come_from_the_build(self):
        (self.folder / "the includes.rsp").write_text('-Iinc -I"no such folder"\n')
        words = ["ccache", NVCC, "-forward-unknown-to-host-compiler", *FLAGS[1:], "--options-file",
                 str(self.folder / "the includes.rsp"), "-MD", "-MT", "a.o", "-MF", "a.d", "-x", "cu", "-c",
                 "scale.cu", "-o", "a.o"]
        self.write_commands(command=shlex.join(words))
        result = self.call("inspect", "scale.cu", "-p", ".", "-DFACTOR=5", "--json", "-")
        kernel, = json.loads(result.stdout)["kernels"]
        self.assertEqual((loops(kernel), kernel["source_loops"][0]["pragma"]), ([(8, "unrolled", 5)], "5"))
        self.assertEqual(result.stderr, "mandelroll: set aside: -DFACTOR=3 -Xfatbin -compress-all -MD -MT a.o "
                                        "-MF a.d -x cu -c scale.cu -o a.o\n")
        self.assertFalse((self.project / "a.d").exists())
        self.refused(["inspect", self.project / "main.cu", "-p", "."], 1, "no CUDA entry for")
        self.refused(["inspect", "scale.cu", "-p", self.project], 1, "CMAKE_EXPORT_COMPILE_COMMANDS")

    def test_other_builds_give_the_code_of_plain_flags(self):
        def code(compiler, source, *flags):
            return self.kernels(source, "--compiler", compiler, *flags)["scale"]["code_hash"]

        wanted = {compiler: code(compiler, self.project / "scale.cu", "-I", self.project / "inc", "-DFACTOR=3")
                  for compiler in ("nvcc", "nvrtc")}
        (self.folder / "clang.rsp").write_text("-isystem 'inc' -DPAIR=1,2=3")
        many = [f"-D{sign}{i}" for i in range(300) for sign in "MN"] + ["-Iinc"] * 300
        pytorch = ["-isystem", "inc", "--expt-relaxed-constexpr", "--compiler-options", "'-fPIC'", "-std=c++17",
                   "-Xcudafe", "--diag_suppress=177,--diag_suppress=550", "--diag-suppress", "177", "--fmad", "true"]
        cmake = ["-forward-unknown-to-host-compiler", "-O3", "-g", "-Wall", "-ccbin", "g++", "--default-stream",
                 "per-thread", "-Xcompiler=-fPIC,-Iinc,'-ffile-prefix-map=/a (1)=$b'", "-Xptxas", "-v -O3"]
        clang = [f"@{self.folder}/clang.rsp", "-I/opt/nvcc", "-std=gnu++2b", "-x", "cuda", "-fPIC", "-Werror"]
        for program, flags in ("nvcc", many), ("nvcc", pytorch), ("nvcc", cmake), ("clang++", clang):
            self.write_commands(command=shlex.join([program, *flags, "-DFACTOR=3", "-c", "scale.cu"]))
            for compiler in "nvcc", "nvrtc":
                with self.subTest(flags=flags[:3], compiler=compiler):
                    self.assertEqual(code(compiler, "scale.cu", "-p", "."), wanted[compiler])

    def test_a_binary_is_rebuilt_only_if_that_gives_its_code(self):
        for factor, pragma, words in ("3", "3", ""), ("2", None, "other machine code"):
            self.write_commands(arguments=["nvcc", "-I", "inc", "-D", f"FACTOR={factor}", "-c", "scale.cu"])
            document = self.report("inspect", self.project / "scale.o", "-p", ".", "--arch", "sm_90")
            loop, = document["kernels"][0]["source_loops"]
            self.assertEqual((loop["copies"], loop["pragma"]), (3, pragma))
            self.assertIn(words, document.get("note", ""))

    def test_a_second_compile_settles_what_one_leaves_in_doubt(self):
        (self.folder / "k.cu").write_text(DOUBTFUL)
        subprocess.run([NVCC, "-arch=sm_90", "-lineinfo", "-cubin", "k.cu"], cwd=self.folder, check=True)
        for file, wanted in ("k.cubin", {"twice": None, "once": None}), ("k.cu", {"twice": 2, "once": 1}):
            self.assertEqual({name: loops(kernel)[0][2] for name, kernel in self.kernels(file).items()}, wanted)

    def test_a_pasted_command_line_is_sorted(self):
        result = self.call("inspect", self.project / "main.cu", "--json", "-", "--", "-O3", "--generate-code",
                           "arch=compute_86,code=sm_86", "-dc", "-o", "out", "-lcublas")
        self.assertEqual((json.loads(result.stdout)["arch"], result.stderr),
                         ("sm_86", "mandelroll: set aside: -o out -lcublas\n"))

    def test_bad_files_are_refused_in_words(self):
        packed = (self.project / "scale.fatbin").read_bytes()
        for name, data, words in [("host", Path("/bin/true").read_bytes(), "no cubin and no PTX"),
                                  ("short.a", (self.project / "both.a").read_bytes()[:-99], "cut short"),
                                  ("zeros.fatbin", packed[:200] + bytes(len(packed) - 200), "damaged"),
                                  ("empty.ptx", b"", "is empty"), ("words.ptx", b"words", "no .target")]:
            (self.folder / name).write_bytes(data)
            self.refused(["inspect", name], 1, words)
        chance = random.Random(1)
        for _ in range(20):
            damaged = bytearray(packed)
            damaged[chance.randrange(4, 90)] = chance.randrange(256)
            (self.folder / "k.fatbin").write_bytes(damaged)
            self.refused(["inspect", "k.fatbin", "--kernel", "scale<0>", "--arch", "sm_80"], 1, "")


main_with_compiler()
