"""`lab unroll-limit`, which compiles loops of thousands of copies and so is slow."""
import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import DEVICE, SANITIZED, Case


@unittest.skipIf(SANITIZED, "a minute of the compiler's time, which the other build spends")
class UnrollLimit(Case):
    def test_it_finds_the_last_limit_that_is_fully_unrolled(self):
        page, = self.report("lab", "unroll-limit", "--device", DEVICE)["experiments"]
        self.assertEqual({row["median_ms"] is not None for row in page["rows"]}, {DEVICE == "cuda"})
        conclusion = " ".join(page["conclusion"])
        last, first = map(int, re.search(r"after LIMIT = (\d+): at (\d+)", conclusion).groups())
        self.assertEqual(first, last + 1)
        for row in page["rows"]:
            self.assertEqual(row["loop"] == "fully-unrolled", row["limit"] <= last, row)
            self.assertEqual(row["copies"] == row["limit"], row["limit"] <= last, row)


main_with_compiler()
