"""The machine code behind keys I and C, in a real window. There is some only in a build with CUDA."""
import re
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, PROGRAM, main, pixels
from window import WindowCase


class CodePanel(WindowCase):
    def showing_code(self, kernel):
        return self.shot_when(lambda shot: time.sleep(0.2) or shot.get("machine_code", {}).get("kernel") == kernel)

    def test_the_code_panel_follows_the_kernel(self):
        self.open("--iterations", "20", size="760x640")
        self.xdo("key", "space", "i", "2")
        arch = self.showing_code("pragma5")["machine_code"]["arch"]
        self.assertEqual(arch is not None, bool(self.report("info")["cuda_build"]))
        self.xdo("key", "c", "Down", "Down")
        self.showing_code("cholesky/guarded/f64-n4")
        self.quit()

    def test_the_code_panel_counts_copies_and_scrolls(self):
        # The program finds nvdisasm in places that PATH does not name, so it is the one to ask.
        inspected = subprocess.run([PROGRAM, "inspect", "pragma5"], capture_output=True, text=True, check=False)
        if inspected.returncode and re.search("was not found|no CUDA", inspected.stderr):
            self.skipTest(inspected.stderr)
        self.open("--iterations", "20", size="760x640")
        self.xdo("key", "space", "i", "2")
        self.assertEqual(self.showing_code("pragma5")["machine_code"]["shows"], "source")
        self.xdo("key", "Return")
        before = self.showing_code("pragma5")
        self.assertEqual(before["machine_code"]["shows"], "sass")
        self.assertEqual((before["machine_code"]["copies"], before["machine_code"]["runs"]), (5, DEVICE == "cuda"))
        self.point(200, 300)
        self.xdo("click", 5)
        after = self.showing_code("pragma5")
        self.assertEqual(after["view"], before["view"])
        self.assertTrue((pixels(after["png"])[200:400, 40:300] != pixels(before["png"])[200:400, 40:300]).any())
        self.xdo("key", "7")
        self.assertIsNone(self.showing_code("bla")["machine_code"]["copies"])
        self.quit()

    def test_the_cholesky_panel_counts_what_inspect_does(self):
        inspected = subprocess.run([PROGRAM, "inspect", "pragma5"], capture_output=True, text=True, check=False)
        if inspected.returncode and re.search("was not found|no CUDA", inspected.stderr):
            self.skipTest(inspected.stderr)
        self.open("--iterations", "20", size="760x640")
        self.xdo("key", "space", "c", *["Right"] * 4)
        rows = self.shot_when(lambda shot: time.sleep(0.2) or shot.get("cholesky_loops"))["cholesky_loops"]
        self.quit()
        self.assertEqual([row["kernel"] for row in rows], ["triangular", "guarded", "factor"])
        for row in rows:
            kernel, = self.report("inspect", f"cholesky/{row['kernel']}/f64-n8")["kernels"]
            self.assertEqual((row["loops"], row["local_bytes"]), (len(kernel["loops"]), kernel["stack_bytes"]))


main()
