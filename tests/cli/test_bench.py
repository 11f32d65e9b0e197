"""`bench`: its reports for the Mandelbrot and the Cholesky kernels."""
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEEP_KERNELS, DEVICE, KERNELS, Case, main


class Bench(Case):
    def test_the_report_is_whole_and_adds_up(self):
        table = self.call("bench", "mandelbrot", "--device", DEVICE, "--case", "forum", "--case", "home",
                          "--size", "16x12", "--json", "out.json").stdout
        report = json.loads((self.folder / "out.json").read_text())
        self.assertEqual(report["device"]["kind"], DEVICE)
        self.assertIn(report["device"]["name"], table)
        self.assertEqual([(row["case"], row["kernel"]) for row in report["results"]],
                         [(case, kernel) for case in ("forum", "home") for kernel in KERNELS])
        for index, row in enumerate(report["results"]):
            control, case = report["results"][index // 5 * 5], report["cases"][index // 5]
            self.assertTrue(row["correct"])
            self.assertIn(row["verdict"], ("faster", "slower", "same", "unclear"))
            self.assertTrue(0 < row["q1_ms"] <= row["median_ms"] <= row["q3_ms"])
            self.assertAlmostEqual(row["speedup"], control["median_ms"] / row["median_ms"])
            self.assertAlmostEqual(row["iterations_per_second"] * row["median_ms"] / 1e3 / case["iterations"], 1)
            self.assertEqual(row["floor_share"] is None, row["kernel"] == "tuned")
            self.assertEqual(row["registers"] is None, DEVICE == "cpu")

    def test_cholesky_reports_every_kernel_that_has_the_size(self):
        report = self.report("bench", "cholesky", "--device", DEVICE, "--case", "f64-n3", "--case", "f32-n5")
        always = ["tuned", *["cusolver"] * (DEVICE == "cuda"), "copy"]
        self.assertEqual([(row["case"], row["kernel"]) for row in report["results"]],
                         [("f64-n3", name) for name in ["rolled", "triangular", "factor", "guarded", *always]]
                         + [("f32-n5", name) for name in always])
        copies = {row["case"]: row["median_ms"] for row in report["results"] if row["kernel"] == "copy"}
        for row in report["results"]:
            self.assertTrue(row["correct"] and (row["kernel"] == "copy" or 0 < row["residual"] < 30), row)
            self.assertAlmostEqual(row["copy_share"], copies[row["case"]] / row["median_ms"])
        self.assertEqual(report["cases"][0]["no_cusolver"], None if DEVICE == "cuda" else "it needs a GPU")

    def test_the_solve_is_timed_beside_a_copy_of_matrices_and_vectors(self):
        report = self.report("bench", "cholesky", "--solve", "--device", DEVICE, "--case", "f32-n6")
        case, = report["cases"]
        self.assertEqual((case["rhs"], case["bytes"]), (1, case["matrices"] * (36 + 6) * 4))
        self.assertEqual([row["kernel"] for row in report["results"]],
                         ["tuned", *["cusolver"] * (DEVICE == "cuda"), "copy"])
        for row in report["results"][:-1]:
            self.assertTrue(row["correct"] and 0 < row["residual"] < 30 and row["copy_share"] > 0, row)

    def test_a_deep_case_reports_orbit_table_and_pixels_apart(self):
        report = self.report("bench", "mandelbrot", "--device", DEVICE, "island", "--size", "8x4")
        case = report["cases"][0]
        self.assertEqual([(row["kernel"], row["correct"]) for row in report["results"]],
                         [(kernel, True) for kernel in DEEP_KERNELS])
        self.assertEqual((case["control"], case["orbit_points"]), ("perturb", 1092))  # one period
        self.assertTrue(case["orbit_ms"] > 0 and case["table_ms"] > 0 and case["differing_share"] < 0.1)
        report = self.report("bench", "mandelbrot", "--device", DEVICE, "home", "--deep", "--size", "8x4")
        self.assertEqual([row["kernel"] for row in report["results"]], KERNELS + DEEP_KERNELS)

    def test_a_changed_case_loses_its_name(self):
        report = self.report("bench", "mandelbrot", "--device", DEVICE, "--center", "0,0", "--span", "0.1",
                             "--iterations", 200, "--size", "8x4")
        self.assertEqual([(case["case"], case["iterations"]) for case in report["cases"]],
                         [("home-changed", 8 * 4 * 200)])


main()
