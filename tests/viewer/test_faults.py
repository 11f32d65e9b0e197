"""CUDA's errors, at each stage. The window goes on by the next best path; a measurement fails."""
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product as pairs
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, PROGRAM, Case, main, needs_hardware, skip_without
from window import window_environment

FAULTY = PROGRAM + "_faulty"
CODES = 2, 35, 100, 209, 219, 304, 700, 702, 999
LASTING = 700, 702
ON_CARD = DEVICE == "cuda"


class Faults(Case):
    def for_each(self, calls, check):
        window_environment()  # one display for all threads
        with ThreadPoolExecutor(min(os.cpu_count(), 9)) as pool:
            list(pool.map(lambda pair: check(pair[1], pair[0].format(pair[1])), pairs(calls, CODES)))

    def goes_on(self, fault, path, words):
        result = self.call("pinwheel", "--size", "64x40", "--frames", 40, "--fps", 0, "--json", "-",
                           program=FAULTY, env=window_environment(MR_FAULT=fault))
        report = json.loads(result.stdout)
        self.assertEqual((report["present"], report["view"]["span"], report["settled"]), (path, "2e-48", True), fault)
        self.assertEqual(report["device"]["kind"], "cpu" if path == "cpu" else "cuda", fault)
        self.assertEqual((result.stderr.count("\n"), words in result.stderr), (1, True), result.stderr)

    def fails(self, fault, *arguments):
        result = self.call(*arguments, status=1, program=FAULTY, env=window_environment(MR_FAULT=fault))
        self.assertNotIn("control", result.stdout, fault)
        self.assertRegex(result.stderr, "CUDA|driver|card", fault)

    def test_at_start_up(self):
        def check(code, fault):
            self.goes_on(fault, "cpu", "using the CPU")
            self.fails(fault, "--device", "cuda")
            self.fails(fault, "bench", "mandelbrot", "--device", "cuda")
        self.for_each(["cudaGetDeviceCount {} 1"], check)

    @needs_hardware(ON_CARD and "MR_TEST_DISPLAY" in os.environ, "an X server that the card draws")
    def test_at_register_and_map(self):
        def check(code, fault):
            self.goes_on(fault, "cpu" if code in LASTING else "copy", f"CUDA error {code}")
        self.for_each(["cudaGraphicsGLRegisterBuffer {} 1", "cudaGraphicsMapResources {} 5"], check)

    @needs_hardware(ON_CARD and "MR_TEST_DISPLAY" in os.environ, "an X server that the card draws")
    def test_at_pinning(self):
        """A refusal only makes the copy slower, so the one message is that frames are copied."""
        def check(code, fault):
            if code not in LASTING:
                self.goes_on(fault, "copy", "copying frames")
        self.for_each(["cudaGLGetDevices 219 1, cudaHostRegister {} 1"], check)

    @needs_hardware(ON_CARD and "MR_TEST_DISPLAY" in os.environ, "an X server that the card draws")
    def test_in_mid_frame(self):
        def check(code, fault):
            self.goes_on(fault, "cpu", f"CUDA error {code}")
            self.fails(fault, *(["bench", "mandelbrot"] if code % 2 else ["view", "--device", "cuda"]))
        self.for_each(["cudaEventElapsedTime {} 60"], check)


if not os.path.exists(FAULTY):
    skip_without("a build with CUDA")
main()
