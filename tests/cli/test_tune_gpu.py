"""`tune` on a card. With MR_SWEEPS=20, a program with nothing to gain is tried that many times."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import PROGRAM, ROOT, Case, environment

SOURCE = ROOT / "tests/tune/launches.cu"
NVCC = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
BUILD = tempfile.TemporaryDirectory()

# These runs check no times, so they run side by side.
RUNS = {name: ["--", "./launches", name] for name in
        "runtime struct table constant shared pool clusters texture graph managed mapped nothing idle".split()}
RUNS |= {"template": ["--launch", "2", "--", "./launches", "template"],
         "driver": ["--", sys.executable, str(SOURCE.with_name("driver_api.py")), "launches.cubin"],
         "large": ["--memory-limit", "0.1", "--", "./launches", "runtime"],
         "against": ["--against", "same.cu", "--against", "other.cu", "--", "./launches", "runtime"],
         "other": ["-D", "SCALE=0.25f", "--", "./launches", "runtime"]}


def compile_in(folder, *flags):
    subprocess.run([NVCC, "-arch=native", "-lineinfo", "launches.cu", *flags], cwd=folder, check=True)


def setUpModule():
    unittest.addModuleCleanup(BUILD.cleanup)
    shutil.copy(SOURCE, BUILD.name)
    for name, old, new in ("same.cu", "s = s * SCALE +", "s = __fadd_rn(0, s) * SCALE +"), ("other.cu", "i < n", "i < n - 1"):
        Path(BUILD.name, name).write_text(SOURCE.read_text().replace(old, new))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda flags: compile_in(BUILD.name, *flags), [["-o", "launches"], ["-cubin"]]))


def tune(*arguments):
    return subprocess.run([PROGRAM, "tune", "--json", "-", *arguments], cwd=BUILD.name, text=True,
                          capture_output=True, env=environment(), timeout=200)


class Replays(Case):
    @classmethod
    def setUpClass(cls):
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            cls.results = dict(pool.map(lambda name: (name, tune("--factors", "1", *RUNS[name])), RUNS))

    def replayed(self, name, kernel):
        """`tune` succeeds only if the rebuilt kernel gives what the program's launch did."""
        result = self.results[name]
        self.assertEqual(result.returncode, 0, result.stderr)
        document = json.loads(result.stdout)
        self.assertEqual(document["kernel"], kernel)
        self.assertTrue(document["kernels"][0]["replay"]["same_code"], result.stderr)
        self.assertEqual([row["correct"] for row in document["variants"]], [True, True], document)
        self.assertFalse({"no-output", "only-zeros", "only-nan"} & {each["kind"] for each in document["warnings"]})
        return document

    def is_refused(self, name, words):
        result = self.results[name]
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(words, result.stderr)
        self.assertEqual(json.loads(result.stdout or "{}").get("variants", []), [])

    def test_the_runtime_api_and_a_launch_of_the_costliest_shape(self):
        document = self.replayed("runtime", "plain")
        self.assertEqual([(each["name"], each["launches"]) for each in document["kernels"]],
                         [("plain", 4), ("by_struct", 1)])
        self.assertEqual(document["launches"][0]["grid"], [256, 1, 1])
        self.assertIn(document["kernels"][0]["replay"]["launch"], [2, 3, 4])

    def test_the_driver_api(self):
        self.replayed("driver", "plain")

    def test_a_template_in_an_anonymous_namespace_with_a_variable(self):
        self.assertEqual(self.replayed("template", "hidden<float, 3>")["kernels"][0]["replay"]["launch"], 2)

    def test_a_struct_of_pointers_and_a_reset(self):
        self.replayed("struct", "by_struct")

    def test_pointers_inside_buffers(self):
        self.replayed("table", "by_table")

    def test_constant_data_and_a_pointer_to_a_variable(self):
        self.replayed("constant", "by_constant")

    def test_dynamic_shared_memory_above_48_kb(self):
        self.assertEqual(self.replayed("shared", "by_shared")["launches"][0]["shared_bytes"], 60000)

    def test_a_cooperative_launch_with_memory_from_a_pool(self):
        self.replayed("pool", "plain")

    def test_clusters(self):
        self.replayed("clusters", "in_clusters")

    def test_managed_memory_is_resident(self):
        self.assertIn("migration", [each["kind"] for each in self.replayed("managed", "plain")["warnings"]])

    def test_a_launch_that_changes_nothing_gets_no_advice(self):
        self.assertIn("changes no memory", json.loads(self.results["idle"].stdout)["conclusion"])

    def test_a_rewrite_is_timed_only_if_it_does_the_same_work(self):
        document = json.loads(self.results["against"].stdout)
        same, other = document["variants"][-2:]
        self.assertEqual((same["factor"], same["correct"], same["speedup"] > 0), ("same.cu", True, True))
        self.assertEqual((other["factor"], other["verdict"], other["speedup"]), ("other.cu", "different-work", None))
        self.assertIn("the buffer of argument 2 differs", document["conclusion"])

    def test_refusals(self):
        for name, words in [("texture", "uses a texture"), ("graph", "only graphs launch it"),
                            ("mapped", "a pointer in its data leads to mapped host memory"),
                            ("large", "too much device memory"), ("nothing", "launched no kernel"),
                            ("other", "does not give the program's results")]:
            with self.subTest(name):
                self.is_refused(name, words)

    def test_several_cards_are_refused(self):
        if sum(device["kind"] == "cuda" for device in self.report("info")["devices"]) < 2:
            self.skipTest("this needs two cards")
        self.assertIn("several cards", tune("--", "./launches", "cards").stderr)


class Advice(Case):
    def test_nothing_to_gain_gets_no_advice(self):
        for _ in range(int(os.environ.get("MR_SWEEPS", "2"))):
            document = json.loads(tune("--", "./launches", "chase").stdout)
            self.assertEqual(document["best"]["changes"], [], document["conclusion"])

    def patched(self, mode):
        """Tunes, patches and rebuilds the program. Returns the report, the source and the answer where it aliases."""
        shutil.copy(SOURCE, self.folder)
        shutil.copy(Path(BUILD.name, "launches"), self.folder)
        document = json.loads(self.call("tune", "--source", "launches.cu", "--json", "-", "--patch", "a.diff", "--",
                                        "./launches", mode).stdout)
        self.assertEqual({each["name"]: each["replay"]["launch"] for each in document["kernels"]},
                         {"held_back": 2, "sum_up": 1})
        self.call("-p1", "-i", "a.diff", program="patch")
        text = (self.folder / "launches.cu").read_text()
        self.assertNotIn("#pragma unroll 1\n", text)
        compile_in(self.folder, "-o", "launches")
        return document, text, self.call("aliased", program=self.folder / "launches").stdout

    def test_one_patch_changes_each_kernel_and_restrict_only_if_no_launch_aliases(self):
        right = self.call("aliased", program=Path(BUILD.name, "launches")).stdout
        document, _, answer = self.patched("aliased")
        self.assertFalse(any(each["best"]["restrict"] for each in document["tuned"]))
        self.assertIn("a launch did pass one buffer as arguments 1 and 2",
                      " ".join(each["conclusion"] for each in document["tuned"]))
        self.assertEqual(answer, right)
        _, text, answer = self.patched("several")
        self.assertIn("sum_up(const float *__restrict__ in, float *__restrict__ out, int n)", text)
        self.assertNotEqual(answer, right, "the mark must change the answer where the program aliases")

    def test_a_gain_from_a_flag_is_called_one(self):
        result = tune("--factors", "1", "--kernel", "sum_up", "--flag=--restrict", "--", "./launches", "several")
        self.assertIn("Compiling with --restrict is a gain", json.loads(result.stdout)["conclusion"])

    def test_two_winners_are_joined_and_their_patch_speeds_the_program_up(self):
        shutil.copy(SOURCE, self.folder)
        compile_in(self.folder, "-o", "launches")
        before = json.loads(self.call("tune", "--factors", "2,16", "--patch", "a.diff", "--json", "-",
                                      "--plot", "a.png", "--", "./launches", "gain").stdout)
        self.assertEqual([change["factor"] for change in before["best"]["changes"]], ["16", "16"], before)
        self.assertEqual(before["best"]["speedup"], before["confirmation"][1]["speedup"])
        self.assertEqual((self.folder / "launches.cu").read_text(), SOURCE.read_text())
        self.call("-p1", "-i", "a.diff", program="patch")
        compile_in(self.folder, "-o", "launches")
        after = json.loads(self.call("tune", "--json", "-", "--kernel", "none", "--", "./launches", "gain",
                                     status=2).stdout)
        gain = before["kernels"][0]["total_ms"] / after["kernels"][0]["total_ms"]
        self.assertAlmostEqual(gain / before["best"]["speedup"], 1, delta=0.15)


main_with_compiler()
