"""`tune` with no GPU: a stand-in for the driver and CUPTI lets it run as far as the replay."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import PROGRAM, ROOT, Case, skip_without

STAND_IN = Path(PROGRAM).with_name("libcupti_stand_in.so")
NVCC = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
SOURCE = """#ifndef STEP
#define STEP 1
#endif
extern "C" __global__ void k(float *a, int n) { for (int i = 0; i < n; i++) *a += a[i * STEP]; }
extern "C" __global__ void flat(float *a, int n) { *a = n; }
extern "C" __global__ void fetch(float *a, int n) { *a = tex1Dfetch<float>(n, 0); }
extern "C" __global__ void pair(float *a, const float* b) { a[0] = b[0]; a[1] = b[1]; }
extern "C" __global__ void six(float *a, int n) { *a = n * 6; }
extern "C" __global__ void seven(float *a, int n) { *a = n * 7; }
extern "C" __global__ void eight(float *a, int n) { *a = n * 8; }
extern "C" __global__ void nine(float *a, int n) { *a = n * 9; }
"""


class Tune(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.build = Path(folder.name)
        (cls.build / "k.cu").write_text(SOURCE)
        for flags in ["-lineinfo", "-o", "lines.cubin"], ["-DSTEP=3", "-o", "bare.cubin"]:
            subprocess.run([NVCC, "-cubin", "-arch=sm_90", "k.cu", *flags], cwd=cls.build, check=True)
        for name in "libcuda.so.1", "libcupti.so.13":
            (cls.build / name).symlink_to(STAND_IN)

    def tune(self, code, *flags, status=0, cubin="lines.cubin", python=sys.executable,
             factors=("--factors", "as-written"), **options):
        """Also checks that nothing is left in the temporary folder."""
        scratch = self.folder / "tmp"
        scratch.mkdir(exist_ok=True)
        result = self.call("tune", *factors, "--compiler", "nvrtc", *flags, "--", "env",
                           f"LD_LIBRARY_PATH={self.build}", python, "-S",
                           ROOT / "tests/tune/stand_in_program.py", self.build / cubin, code, status=status,
                           env={"TMPDIR": str(scratch), "CUDA_VISIBLE_DEVICES": "-1"}, **options)
        self.assertEqual(list(scratch.iterdir()), [])
        return result

    def document(self, code, *flags, **options):
        return json.loads(self.tune("start(); " + code, "--json", "-", *flags, **options).stdout)

    def fails(self, code, words, *flags, status=1, **options):
        result = self.tune(code, *flags, status=status, **options)
        self.assertIn(words, result.stderr)
        return result

    def test_kernels_are_listed_and_a_launch_of_the_costliest_shape_is_saved(self):
        code = ("a = allocate(); release(allocate(size=8000)); allocate(size=80); allocate(memory_type=1)\n"
                "launch('flat', 1, 500); launch('k', 7, 300, a)\n"
                "for _ in range(4): launch('k', 9, 100, a)\n"
                "launch('k', 7, 50, a); launch('k', 5, 750, a, in_graph=1)")
        document = self.document(code)
        first, second = document["kernels"]
        self.assertEqual([(each["name"], each["launches"], round(each["share"], 9)) for each in (first, second)],
                         [("k", 7, 0.75), ("flat", 1, 0.25)])
        self.assertEqual([(each["grid"][0], each["launches"], round(each["total_ms"], 9), each["in_graph"])
                          for each in first["shapes"]], [(5, 1, 0.75, True), (9, 4, 0.4, False), (7, 2, 0.35, False)])
        self.assertEqual((first["replay"]["launch"], first["replay"]["saved_bytes"]), (2, 880))
        self.assertEqual([document["launches"][0][key] for key in ("grid", "block", "shared_bytes")],
                         [[9, 1, 1], [32, 2, 1], 64])
        self.assertEqual((document["file"], document["loop"]["line"]), (str(self.build / "k.cu"), 4))
        text = self.tune("start(); " + code, "--launch", "6").stdout
        self.assertRegex(text, r"(?s)\nk +1.50 +75.0% +7 .*Launch 6 of k was saved.*in a grid of 7")
        self.fails("start(); " + code, "k has only 6 outside graphs", "--launch", "7", status=2)
        self.fails("start(); " + code, "no kernel 'j'", "--kernel", "j", status=2)
        self.assertEqual(self.document(code, "--kernel", "flat")["kernel"], "flat")

    def test_a_launch_of_typical_duration_is_saved(self):
        for times, number in ([1, 1, 1, 900, 1000], 4), ([150, 100, 100, 100], 1), ([900] + [100] * 20, 2):
            code = f"launch('k', 3, 1)\nfor time in {times}: launch('k', 9, time)"
            self.assertEqual(self.document(code)["kernels"][0]["replay"]["launch"], 1 + number)

    def test_each_costly_kernel_of_the_user_is_saved_in_one_second_run(self):
        code = ("open('runs', 'a').write('x'); a = allocate(); launch('library', 1, 90000); launch('fetch', 1, 500)\n"
                "launch('flat', 2, 100, a); allocate(size=800); launch('k', 3, 400, a); launch('six', 1, 40, a)")
        document = self.document(code)
        self.assertEqual((self.folder / "runs").read_text(), "xx")
        self.assertEqual([(each["kernel"], each["launches"][0]["grid"][0]) for each in document["tuned"]],
                         [("k", 3), ("flat", 2)])
        self.assertEqual(document, document["tuned"][0] | {"tuned": document["tuned"]})
        self.assertEqual([(each["name"], bool(each["passed_over"]), each["replay"] and each["replay"]["saved_bytes"])
                          for each in document["kernels"]],
                         [("library", True, None), ("fetch", True, None), ("k", False, 1600), ("flat", False, 800),
                          ("six", False, None)])
        result = self.tune("start(); " + code, "--memory-limit", "0.001")
        self.assertIn("will run twice", result.stderr)
        self.assertRegex(result.stdout, r"Summary\n\n- library .*a library's.*\n- fetch .*texture.*\n"
                                        r"- k .*too much device memory.*\n- flat \(0.1%\): ")
        document = self.document("list(map(launch, 'k flat six seven eight nine'.split()))")
        self.assertEqual(len(document["tuned"]), 5)
        self.assertIn("at most 5", document["kernels"][5]["passed_over"])

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def test_the_source_its_headers_and_the_options_of_its_makefile_are_found(self):
        self.write({"a_copy.cu": SOURCE.replace("*a +=", "*a -="),
                    "app/src/main.cu": '#include "sub/kernels.cuh"\n',
                    "app/Makefile": "FLAGS=-DBASE=2 # -DSTEP=9\nifdef X\nFLAGS += -DWRONG\nendif\n$(shell touch ran)\n",
                    "lib/sub/kernels.cuh": "#include <step.h>\n" + SOURCE,
                    "zoo/step.h": "#error too far\n",
                    "app/include/step.h": "#ifndef WRONG\n#define STEP (BASE + 1)\n#endif\n"})
        (self.folder / "app/bin").mkdir()
        python = shutil.copy(sys.executable, self.folder / "app/bin")
        for compiler in "nvcc", "nvrtc":
            document = self.document("launch()", "--compiler", compiler, cubin="bare.cubin", python=python)
            self.assertEqual((document["file"], document["kernels"][0]["replay"]["same_code"]),
                             (str(self.folder / "app/src/main.cu"), True))
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_sources_that_nothing_tells_apart_are_named(self):
        self.write({"one.cu": SOURCE, "two.cu": "#define STEP 2\n" + SOURCE})
        self.fails("start(); launch()", f"--source: {self.folder}/one.cu, {self.folder}/two.cu", cubin="bare.cubin")
        self.write({"z.cu": "#define STEP 3\n" + SOURCE})
        self.assertEqual(self.document("launch()", cubin="bare.cubin")["file"], str(self.folder / "z.cu"))

    def test_a_call_into_another_file_is_the_reason_for_refusing(self):
        self.write({"k.cu": '__device__ float far(float);\nextern "C" __global__ void k(float *a, int) { *a = far(*a); }'})
        self.fails("start(); launch()", "k.cu calls far in another source file", "--compiler", "nvcc", cubin="bare.cubin")

    def test_a_flag_is_raced_against_the_code_without_it(self):
        document = self.document("launch()", "--compiler", "nvcc", "--flag=-DSTEP=5")
        self.assertEqual(([row["factor"] for row in document["variants"]], document["warnings"]),
                         (["as-written", "no --flag"], []))

    def test_a_copy_that_the_flag_makes_alike_is_not_taken_for_the_source(self):
        self.write({"a.cu": SOURCE.replace("i * STEP", "i * 5"), "mine.cu": SOURCE.replace("STEP 1", "STEP 3")})
        document = self.document("launch()", "--flag=-DSTEP=5", cubin="bare.cubin")
        self.assertEqual((Path(document["file"]).name, document["variants"][-1]["factor"]), ("mine.cu", "no --flag"))

    def test_of_equal_copies_that_with_the_shortest_path_is_the_source(self):
        self.write(dict.fromkeys(["k.cu", "backup/k.cu", "k copy.cu"], "#define STEP 3\n" + SOURCE))
        self.assertEqual(self.document("launch()", cubin="bare.cubin")["file"], str(self.folder / "k.cu"))

    def test_against_takes_the_kernel_that_the_files_have(self):
        self.write({"a.cu": 'extern "C" __global__ void flat(float *a, int n) { a[1] = n; }',
                    "b.py": "import cupy\ncupy.RawKernel('extern \"C\" __global__ void flat(float *a, int n) { *a = n; }', 'flat')",
                    "c.cu": "__global__ void flat(float *a) { *a = 1; }", "d.cu": "__global__ void other() {}"})
        code = "launch('k', 1, 900); launch('flat')"
        document = self.document(code, "--against", "./a.cu", "--against", "b.py", factors=())
        self.assertEqual([(row["factor"], row["same_code_as"]) for row in document["variants"]],
                         [("as-written", None), ("a.cu", None), ("b.py", "as-written")])
        self.fails("start(); " + code, "c.cu: its parameters differ", "--against", "c.cu")
        self.fails("start(); " + code, "no kernel that d.cu has", "--against", "d.cu", status=2)
        self.refused(["tune", "--against", "absent.cu", "--", "touch", "x"], 2, "absent.cu")

    def test_restrict_is_in_doubt_unless_every_launch_kept_its_buffers_apart(self):
        for code, doubt in [("pair(b, a)", None), ("pair(a, a)", "one buffer as arguments 1 and 2"),
                            ("pair(a, a + 80)", "into one allocation"), ("pair(a, 4096)", "unknown extent"),
                            ("launch('pair', in_graph=1)", "graphs")]:
            with self.subTest(code):
                document = self.document("a, b = allocate(), allocate(); pair(a, b); " + code, factors=())
                self.assertEqual([(row["restrict"], row["same_code_as"]) for row in document["variants"]][-1], (True, None))
                self.assertRegex(str(document["kernels"][0]["replay"]["restrict_doubt"]), str(doubt))
        document = self.document("b = allocate(); pair(allocate(b), b)", factors=())
        self.assertIn("holds pointers", document["kernels"][0]["replay"]["restrict_doubt"])

    def test_calls_are_seen_however_the_program_is_linked(self):
        source = "int cuMemAlloc_v2(void *, long); int get(void *address) { return cuMemAlloc_v2(address, 80); }"
        for flag in "-Wl,-z,lazy", "-Wl,-z,now", "-fno-plt":
            self.call("-shared", "-fPIC", flag, "-x", "c", "-", "-o", "get.so", f"-L{self.build}", "-l:libcuda.so.1",
                      program="cc", input=source)
            document = self.document("memory = (c_uint64 * 10)(); "
                                     "ctypes.CDLL('./get.so').get(byref(c_uint64(ctypes.addressof(memory)))); launch()")
            self.assertEqual(document["kernels"][0]["replay"]["saved_bytes"], 80, flag)

    def test_a_library_with_as_much_thread_local_memory_as_jemalloc_loads(self):
        self.call("-shared", "-fPIC", "-ftls-model=initial-exec", "-x", "c", "-", "-o", "tls.so", program="cc",
                  input="__thread char cache[5000]; char *get(void) { return cache; }")
        result = self.call("tune", "--", "env", "LD_PRELOAD=./tls.so", "sh", "-c", "exit 3", status=1)
        self.assertIn("ended with status 3", result.stderr)

    def test_managed_memory_is_saved(self):
        document = self.document("launch(pointer=allocate(is_managed=1) + 40)")
        self.assertEqual(document["kernels"][0]["replay"]["saved_bytes"], 800)

    def test_the_source_and_its_flags(self):
        result = self.fails("start(); launch()", "add --source FILE.cu, or -p BUILD_DIR", cubin="bare.cubin")
        self.assertRegex(result.stdout, r"\nk +0.100 +100.0%")
        flags = "--compiler", "nvcc"
        document = self.document("launch()", "--source", self.build / "k.cu", *flags, cubin="bare.cubin")
        self.assertEqual([warning["kind"] for warning in document["warnings"]], ["other-code"])
        entries = [{"directory": str(self.build), "file": file, "command": f"nvcc -DSTEP=3 -c {file} -o {made}"}
                   for file, made in [(str(ROOT / "tests/tune/launches.cu"), "none.o"), ("k.cu", "bare.cubin")]]
        (self.folder / "compile_commands.json").write_text(json.dumps(entries))
        (self.folder / "bin").mkdir()
        beneath = {"python": shutil.copy(sys.executable, self.folder / "bin"), "cubin": "bare.cubin"}
        for document in (self.document("launch()", "-p", ".", *flags, cubin="bare.cubin"),
                         self.document("launch()", *flags, **beneath)):
            self.assertEqual((document["kernels"][0]["replay"]["same_code"], document["warnings"]), (True, []))
        if os.geteuid() == 0:  # only root can give a file away
            os.chown(self.folder / "compile_commands.json", 12345, -1)
            self.fails("start(); launch()", "no source of k", **beneath)

    def test_the_architecture_keeps_its_suffix(self):
        """CUDA 12 marks sm_90a only in the ELF header. The test imitates that by editing a cubin's header."""
        known = subprocess.run([NVCC, "--list-gpu-code"], capture_output=True, text=True, check=True).stdout
        for arch in "sm_90a", *(["sm_100f"] if "sm_103" in known else []):
            cubin = self.folder / f"{arch}.cubin"
            subprocess.run([NVCC, "-cubin", "-lineinfo", f"-arch={arch}", self.build / "k.cu", "-o", cubin], check=True)
            self.assertIn(f"-arch={arch} ", self.document("launch()", cubin=cubin)["compiler"])
        old = bytearray((self.folder / "sm_90a.cubin").read_bytes().replace(b"-arch sm_90a", b" " * 12))
        old[7:9], old[48:52] = b"\x33\x07", (0x5a0d5a).to_bytes(4, "little")
        (self.folder / "old.cubin").write_bytes(old)
        self.assertIn("-arch=sm_90a ", self.document("launch()", cubin=self.folder / "old.cubin")["compiler"])
        for flag, arch in ("-arch=sm_90a", "sm_90a"), ("-arch=sm_75", "sm_90"), ("-arch=sm_100a", "sm_90"):
            entry = {"directory": str(self.build), "file": "k.cu", "arguments": ["nvcc", flag]}
            (self.folder / "compile_commands.json").write_text(json.dumps([entry]))
            self.assertIn(f"-arch={arch} ", self.document("launch()", "-p", ".")["compiler"])

    def test_a_program_may_have_many_arguments(self):
        result = self.call("tune", "--", "sh", "-c", "echo got $#", "sh", *range(1000), status=1)
        self.assertIn("got 1000\n", result.stderr)

    def test_what_cannot_be_replayed_is_named(self):
        for code, words, *flags in [
                ("launch(pointer=allocate(memory_type=1) + 40)", "argument 1 points to mapped host memory"),
                ("launch(pointer=allocate(0, allocate(allocate(memory_type=1))))", "leads to mapped host memory"),
                ("launch(pointer=allocate(card=1))", "memory on another card"),
                ("launch(); launch(card=1)", "several cards"),
                ("launch(in_graph=1)", "only graphs launch it"),
                ("launch('fetch')", "uses a texture"),
                ("launch('library')", "may be a library's"),
                ("allocate(size=3000000); launch()", "3 MB, against a limit of 2 MB", "--memory-limit", "2"),
                ("launch(blocks=1 + Path('ran').exists()); Path('ran').touch()", "did not make that launch")]:
            with self.subTest(code):
                self.fails("start(); " + code, words, *flags)

    def test_programs_that_go_wrong(self):
        self.assertIn("last words", self.fails("start(); print('last words', flush=True); libc.abort()",
                                               "crashed: Aborted").stderr)
        self.fails("start(); libc.pause()", "was stopped after 0.5 s", "--run-limit", "0.5")
        self.fails("sys.exit(3)", "ended with status 3, and never started CUDA")
        self.fails("start()", "launched no kernel")
        self.fails("start(); launch(); libc._exit(0)", "without its exit handlers")
        self.fails("set_next(refusal=39); start(); launch()", "a profiler is attached")
        self.refused(["tune", "--", "true"], 1, "a profiler is attached", env={"CUDA_INJECTION64_PATH": "/a.so"})
        self.refused(["tune", "--", "./absent; touch x"], 1, "cannot run ./absent; touch x")
        self.refused(["tune"], 2, "needs a program")
        self.refused(["tune", "--launch", "0", "--", "true"], 2, "--launch")
        self.refused(["tune", "--source", "absent.cu", "--", "touch", "x"], 1, "absent.cu")

    def test_a_hang_at_exit_costs_only_a_warning(self):
        self.fails("libc.on_exit(libc.pause, None); start(); launch('fetch')", "hung as it exited",
                   "--run-limit", "10")

    def test_both_runs_read_a_file_on_standard_input_and_only_the_user_can_see_the_memory(self):
        (self.folder / "input").write_text("12\n")
        code = ("import os; launch(blocks=int(input()))\n"
                "assert os.stat(os.environ['MANDELROLL_TUNE_FOLDER']).st_mode & 0o77 == 0")
        with open(self.folder / "input") as file:
            document = self.document(code, "--compiler", "nvcc", stdin=file)
        self.assertEqual((document["launches"][0]["grid"], document["warnings"]), ([12, 1, 1], []))


if not STAND_IN.exists():
    skip_without("a build with CUDA and CUPTI's headers")
main_with_compiler()
