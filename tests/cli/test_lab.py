"""`lab`. Its slowest experiment has a suite of its own, test_lab_unroll_limit.py."""
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import counts_are_known, main_with_compiler
from product import DEVICE, ROOT, Case

NAMES = ["unequal-work", "nested-loops", "trip-count", "dead-code", "unroll-limit"]
TIMED = DEVICE == "cuda"


class Lab(Case):
    def run_one(self, name):
        document = self.report("lab", name, "--device", DEVICE)
        self.compiler, (page,) = document["compiler"], document["experiments"]
        self.assertEqual({row["median_ms"] is not None for row in page["rows"]}, {TIMED})
        return page["rows"], " ".join(page["conclusion"])

    def test_it_lists_and_prints_its_sources(self):
        self.assertEqual([page["name"] for page in self.report("lab")["experiments"]], NAMES)
        for name in NAMES:
            self.assertEqual(self.call("lab", name, "--source").stdout,
                             (ROOT / f"assets/experiments/{name}.cu").read_text())
        self.refused(["lab", "other"], 2, "unequal-work, nested-loops")

    def test_unequal_work(self):
        rows, conclusion = self.run_one("unequal-work")
        updates = {row["kernel"]: row["updates_a_trip"] for row in rows}
        self.assertEqual([updates[name] for name in ("rolled", "pragma5", "by_hand")], [1, 5, 5])
        self.assertIn("`different-work`", conclusion)
        counts = re.search(r"(\d+) instructions in the rolled loop \((\d+) FP64\), and ([\d.]+) under the pragma \(([\d.]+) FP64\)",
                           conclusion)
        rolled, rolled_fp64, unrolled, unrolled_fp64 = map(float, counts.groups())
        self.assertTrue(0 < unrolled_fp64 <= rolled_fp64 < rolled and unrolled_fp64 < unrolled < rolled, conclusion)
        if counts_are_known(self.compiler):
            self.assertEqual((rolled_fp64, unrolled_fp64), (8, 7.2))
        if TIMED:
            self.assertEqual({(row["limit"], row["pixels_changed"] > 0) for row in rows},
                             {(1000, False), (200, True)})

    def test_nested_loops(self):
        rows, conclusion = self.run_one("nested-loops")
        forms = {(row["form"], row["n"]): row for row in rows}
        self.assertEqual((forms["guarded", 8]["loops"], forms["guarded", 8]["stack_bytes"]), (0, 0))
        self.assertEqual((forms["rolled", 8]["loops"], forms["rolled", 8]["stack_bytes"]), (3, 512))
        spilling = [str(n) for (form, n), row in forms.items()
                    if form == "triangular" and row["spill_bytes"]]
        self.assertIn(f"spills at n = {', '.join(spilling)}.", conclusion)
        self.assertNotIn("different-work", [row["verdict"] for row in rows])

    def test_trip_count(self):
        rows, conclusion = self.run_one("trip-count")
        for pragma, loop in ("unroll 1", "rolled"), ("unroll 8", "unrolled 8 times"):
            self.assertEqual([row["loop"] for row in rows if row["pragma"] == pragma], [loop] * 4)
        full = [f"`{row['bound']}`" for row in rows
                if row["pragma"] == "unroll" and row["loop"].startswith("fully")]
        self.assertIn(f"fully unrolls: {', '.join(full)}.", conclusion)
        self.assertNotIn("`i < n`", full)

    def test_dead_code_in_markdown_by_nvrtc(self):
        text = self.call("lab", "dead-code", "--markdown", "--compiler", "nvrtc", "--device", DEVICE).stdout
        self.assertRegex(text, r"^Compiled by NVRTC .*\n\n## dead-code: ")
        self.assertRegex(text, r"\n\| kernel +\| loop .*\|\n\| --- \| --- .*\n\| as_asked +\| gone ")
        for words in "`as_asked` is dead code", "`unroll_1` is dead code", "hoisted", "`mended` keeps":
            self.assertIn(words, text)
        self.assertEqual("cycles" in text, TIMED)


main_with_compiler()
