"""The memory that the window takes for a long reference orbit."""
import os
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import PROGRAM, SANITIZED, main
from window import WindowCase, until


class WindowMemory(WindowCase):
    def test_a_long_orbit_is_freed_on_leaving_its_view(self):
        def resident_bytes():
            return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        self.open("--span", "1e-30", "--iterations", "2e6", size="8x8", device="cpu")  # an orbit of some 80 MB
        self.shot_when()
        before = resident_bytes()
        self.xdo("key", "Home")
        until(lambda: SANITIZED or resident_bytes() < before - 50e6, "the orbit's release")  # ASan keeps freed memory
        self.quit()

    @unittest.skipIf(SANITIZED, "a sanitizer needs all of the address space")
    def test_a_gives_a_picture_where_a_fixed_limit_did_not_fit_in_memory(self):
        limited = self.folder / "limited"
        limited.write_text(f'#!/bin/sh\nulimit -v 2000000\nexec "{PROGRAM}" "$@"\n')
        limited.chmod(0o755)
        self.open("--span", "1e-30", "--iterations", "4e9", "--threads", "2", size="8x8", device="cpu",
                  program=limited, MALLOC_ARENA_MAX="2", LP_NUM_THREADS="2")
        self.xdo("key", "a")
        self.shot_when(lambda shot: shot["view"]["iterations"] == 1000)
        self.quit()


main()
