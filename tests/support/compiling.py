"""For tests that compile CUDA and read its machine code, which needs no GPU."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from product import PROGRAM, SANITIZED, SKIPPED, environment, main

EMPTY = "__global__ void nothing() {}\n"


def main_with_compiler():
    """Skips, visibly, where nvcc or nvdisasm is missing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "empty.cu")
        path.write_text(EMPTY)
        result = subprocess.run([PROGRAM, "inspect", path, "--compiler", "nvcc"], text=True,
                                capture_output=True, env=environment())
    if "was not found" in result.stderr:
        print("skipped:", result.stderr)
        sys.exit(SKIPPED)
    if SANITIZED:
        # ASan's allocator can be forked with its lock held. On one core, compiles take no threads.
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, {cores[os.getpid() % len(cores)]})
    main()
