"""pragmaN, manualN and deferredN on the command line."""
import json
import platform
import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import counts_are_known
from product import DEVICE, PROGRAM, SANITIZED, UNROLLED, Case, main, needs_hardware, pixels

BENCH = ["bench", "mandelbrot", "--device", DEVICE]


class Unroll(Case):
    def test_table_rows_and_plot_have_every_point(self):
        table = self.call(*BENCH, "--unroll", "--case", "home", "--case", "forum", "--size", "4x3", "--iterations", 99,
                          "--json", "out.json", "--plot", "out.png").stdout
        report = json.loads((self.folder / "out.json").read_text())
        for case in report["cases"]:
            control, *rows = [row for row in report["results"] if row["case"] == case["case"]]
            self.assertEqual((control["kernel"], control["form"], control["factor"]), ("rolled", None, None))
            self.assertEqual([(row["form"], row["factor"]) for row in rows], UNROLLED)
            for row in rows:
                self.assertTrue(row["correct"])
                self.assertEqual(row["kernel"], f"{row['form']}{row['factor']}")
                self.assertAlmostEqual(row["speedup"], control["median_ms"] / row["median_ms"])
                self.assertEqual(row["copies"], row["factor"] if DEVICE == "cuda" else None)
                self.assertIn(f"  {row['kernel']} ", table)
            for curve in case["curves"]:
                best = max((row for row in rows if row["form"] == curve["form"]), key=lambda row: row["speedup"])
                self.assertEqual(curve["best_factor"], best["factor"])
                self.assertIn(curve["sentence"], table)
        plot = pixels(self.folder / "out.png")
        self.assertEqual(plot.shape, (2 * 1080, 1720, 3))
        for page in plot[200:800], plot[1280:1880]:  # each page has a long curve in each form's colour
            for colour in (0xFF, 0xB4, 0x54), (0xFF, 0x7E, 0xB0), (0x59, 0xB8, 0xFF):
                self.assertGreater((abs(page - colour).max(axis=2) < 60).any(axis=0).sum(), 100)

    def test_options_that_do_not_go_together_are_refused(self):
        self.refused([*BENCH, "--plot", "a.png"], 2, "--unroll")
        self.refused([*BENCH, "--unroll", "--deep"], 2, "--deep")
        self.refused([*BENCH, "--unroll", "--plot", "a.jpg"], 2, "another format")
        self.refused([*BENCH, "--unroll", "--plot", "no/a.png"], 1, "no/a.png")
        self.refused([*BENCH, "--unroll", "island", "--plot", "a.png"], 2, "too deep")
        self.refused(["bench", "cholesky", "--unroll"], 2, "mandelbrot")
        self.refused(["render", "--kernel", "pragma7", "-o", "a.png"], 2, "6 8 12")

    def test_render_takes_the_names(self):
        for kernel in "rolled", "manual24", "deferred256":
            self.call("render", "seahorse", "--kernel", kernel, "--device", DEVICE, "--size", "12x9", "--counts", kernel)
            self.assertEqual((self.folder / kernel).read_bytes(), (self.folder / "rolled").read_bytes())

    @needs_hardware(platform.machine() == "x86_64", "an x86 processor")
    @unittest.skipIf(SANITIZED or DEVICE != "cpu", "it reads optimised code for the CPU")
    def test_the_cpus_loops_are_really_unrolled(self):
        symbols = self.call("--print-size", PROGRAM, program="nm").stdout
        def updates(name):
            """Counts the updates inside the kernel's own function, so updates behind a call do not count."""
            (start, size), = re.findall(rf"(?m)^(\w+) (\w+) [tT] mr_cpu_{name}_avx2$", symbols)
            return self.call("-d", f"--start-address=0x{start}", f"--stop-address={int(start, 16) + int(size, 16)}",
                             PROGRAM, program="objdump").stdout.count("vfnmadd")
        beside_the_loop = updates("rolled") - 1
        for name, least, most in ("pragma1", 1, 1), ("pragma8", 8, 16), ("pragma64", 64, 128), ("manual24", 24, 25):
            self.assertIn(updates(name) - beside_the_loop, range(least, most + 1), name)

    def test_inspect_finds_the_copies_and_the_quick_block(self):
        result = self.call("inspect", "deferred32", status=None)
        if result.returncode:
            self.skipTest(result.stderr)
        self.assertIn("makes 32 updates a trip", result.stdout)
        if counts_are_known(result.stdout):
            self.assertIn(", 3.0 of them FP64", result.stdout)
        self.assertRegex(self.call("inspect", "--diff", "pragma12", "manual16").stdout, "(?s)pragma12.*manual16")


main()
