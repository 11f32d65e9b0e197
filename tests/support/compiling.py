"""For tests that compile CUDA and read its machine code, which needs no GPU."""
import subprocess
import sys
import tempfile
from pathlib import Path

from product import PROGRAM, SKIPPED, environment, main

EMPTY = "__global__ void nothing() {}\n"
TWINS = """\
__global__ void first(float *x, int n)
{
#pragma unroll 4
    for (int i = 0; i < n; i++)
        x[i] *= 3;
}
__global__ void second(float *y, int m)
{
#pragma unroll 4
    for (int k = 0; k < m; ++k)
        y[k] = 3 * y[k];
}
__global__ void third(float *x, int n)
{
#pragma unroll 1
    for (int i = 0; i < n; i++)
        x[i] *= 3;
}
"""


def counts_are_known(compiler):
    """Whether this is the compiler whose exact numbers of instructions the tests hold. Others may differ."""
    return "nvcc 13.0." in compiler


def main_with_compiler():
    """Runs the suite, or skips it visibly where nvcc or nvdisasm is missing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "empty.cu")
        path.write_text(EMPTY)
        # No card has this architecture, so the program looks for both tools and then compiles nothing.
        result = subprocess.run([PROGRAM, "inspect", path, "--compiler", "nvcc", "--arch", "sm_79"], text=True,
                                capture_output=True, env=environment())
    if "was not found" in result.stderr:
        print("skipped:", result.stderr)
        sys.exit(SKIPPED)
    main()
