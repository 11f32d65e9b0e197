"""Runs the manual's Python lines, as they stand there, on the built library."""
import importlib.util
import os
import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, PROGRAM, ROOT, SANITIZED, Case, main, needs_hardware

PAGE = ROOT / "docs/cholesky.md"

# Goes after an example, and judges it by NumPy's own solver.
CHECK = """
import numpy
a, b, x, info = (numpy.array(array.tolist()) for array in (a, b, x, info))
assert info.shape == (len(a),) and not info.any()
numpy.testing.assert_allclose(x, numpy.linalg.solve(a, b[..., None])[..., 0], rtol=0, atol={})
"""


@unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
@unittest.skipIf(DEVICE == "cuda" and not PAGE.exists(), "the tests came to this host without the manual")
class Manual(Case):
    def run_example(self, package, tolerance):
        if not importlib.util.find_spec(package):
            self.skipTest(f"this needs {package}")
        opening, *examples = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text())
        example, = (text for text in examples if f"import {package}" in text)
        folders = filter(None, [str(Path(PROGRAM).resolve().parent), os.environ.get("LD_LIBRARY_PATH")])
        self.call("-c", opening + example + CHECK.format(tolerance), program=sys.executable,
                  env={"LD_LIBRARY_PATH": ":".join(folders)})

    def test_numpy(self):
        self.run_example("numpy", 1e-13)

    @needs_hardware(DEVICE == "cuda", "a card")
    def test_pytorch(self):
        self.run_example("torch", 1e-5)

    @needs_hardware(DEVICE == "cuda", "a card")
    def test_cupy(self):
        self.run_example("cupy", 1e-13)


main()
