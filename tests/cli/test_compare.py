"""`compare`, on released files, on real runs, and on copies whose figures are set here."""
import copy
import json
import math
import random
import shutil
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from PIL import Image, PngImagePlugin
from product import DEVICE, KERNELS, ROOT, Case, main

RELEASED = ROOT / "tests/released"
CARD = {"kind": "cuda", "name": "NVIDIA H100", "detail": "sm_90, 132 SMs", "driver": "CUDA 13.0",
        "compiler": "nvcc 13.0.88", "clock_mhz": 1980.0, "index": 0}


def released(name):
    return json.loads((RELEASED / name).read_text())


def rows_of(run):
    return run.get("results") or run["timings"]


def quiet(name="timings/mandelbrot-4fc18ff.json", device=CARD):
    """A released run with little noise, on a card unless `device` is None."""
    run = released(name)
    run["device"] = dict(device or run["device"])
    for case in run.get("cases", []):
        case["noise_floor"] = 0.001
    for row in rows_of(run):
        row.update(samples=30, q1_ms=row["median_ms"] * 0.998, q3_ms=row["median_ms"] * 1.002)
    return run


def scaled(run, factor, *kernels, **changes):
    """A copy in which these kernels, or all, take `factor` times as long, and have these changes."""
    run = copy.deepcopy(run)
    for row in rows_of(run):
        if row["kernel"] in kernels or not kernels:
            row.update({key: row[key] * factor for key in ("median_ms", "q1_ms", "q3_ms")}, **changes)
    return run


def verdicts(report):
    return {row["kernel"]: row["verdict"] for row in report["results"]}


class Compare(Case):
    def write(self, old, new):
        for name, run in ("old.json", old), ("new.json", new):
            (self.folder / name).write_text(json.dumps(run, indent=2))
        return "compare", "old.json", "new.json"

    def compare(self, old, new):
        return self.report(*self.write(old, new))

    def assert_all(self, report, verdict, words=""):
        self.assertEqual(set(verdicts(report).values()), {verdict})
        self.assertIn(words, "\n".join(report["differences"]))

    def test_a_kernel_that_is_a_tenth_slower_is_found_and_fails_the_check(self):
        for device in CARD, None:
            old = quiet(device=device)
            new = scaled(old, 1.1, "manual5")
            self.assertEqual(verdicts(self.compare(new, old))["manual5"], "faster")
            self.call(*self.write(new, old), "--check")
            report = self.compare(old, new)
            self.assertEqual(verdicts(report), {**dict.fromkeys(KERNELS, "same"), "manual5": "slower"})
            self.assertEqual(report["differences"], [])
            row, before = report["results"][2], old["results"][2]["median_ms"]
            self.assertEqual((row["case"], row["old_ms"], row["new_ms"]), ("elephant", before, before * 1.1))
            self.assertAlmostEqual(row["speedup"], 1 / 1.1)
            text = self.call(*self.write(old, new), "--check", status=1).stdout
            self.assertRegex(text, r"elephant +manual5 +[\d.]+ +[\d.]+ +0\.91x +slower\n")
            self.assertIn("slower in 1 row and the same in 4. The largest loss is manual5 in elephant", text)

    def test_drift_between_simulated_runs_is_no_verdict_and_hides_no_slowed_kernel(self):
        generator = random.Random(1)

        def simulate():
            run = quiet()
            for row in run["results"]:
                centre = row["median_ms"] * (1 + generator.uniform(-0.012, 0.012))
                samples = [centre * math.exp(generator.gauss(0, 0.003)) for _ in range(row["samples"])]
                row["q1_ms"], row["median_ms"], row["q3_ms"] = statistics.quantiles(samples)
            return run
        for _ in range(20):
            found = verdicts(self.compare(simulate(), scaled(simulate(), 1.1, "tuned")))
            self.assertEqual(found.pop("tuned"), "slower")
            self.assertLessEqual(set(found.values()), {"same", "unclear"})

    def test_the_noise_of_either_run_makes_a_change_unclear(self):
        old = quiet()
        wide, floored = copy.deepcopy(old), copy.deepcopy(old)
        for row in wide["results"]:
            row.update(samples=300, q3_ms=row["median_ms"] * 1.2)
        floored["cases"][0]["noise_floor"] = 0.2
        for noisy in wide, floored, scaled(old, 1, samples=2), scaled(old, 1, interrupted=True):
            self.assert_all(self.compare(noisy, scaled(old, 1.15)), "unclear")
            self.assert_all(self.compare(old, scaled(noisy, 1.15)), "unclear")
        self.assert_all(self.compare(old, scaled(old, 9, interrupted=True)), "unclear", "new run shared its card")

    def test_a_change_of_every_kernel_counts_unless_the_machine_may_explain_it(self):
        card, cpu = quiet(), scaled(quiet(device=None), 1, busy_threads=2.0)
        self.assert_all(self.compare(card, scaled(card, 1.1)), "slower")
        self.assert_all(self.compare(card, scaled(card, 1.1, throttled="heat")), "unclear", "throttled by heat")
        self.assert_all(self.compare(cpu, scaled(cpu, 1.1)), "unclear", "moved together")
        self.assert_all(self.compare(cpu, scaled(cpu, 2)), "slower")
        self.assert_all(self.compare(cpu, scaled(cpu, 2, busy_threads=1.0)), "unclear", "2.00 cores, then 1.00")

    def test_what_differs_is_named(self):
        new = scaled(quiet(device={**CARD, "name": "NVIDIA H200", "driver": "CUDA 13.1", "compiler": "nvcc 12.4"}), 0.5)
        new["version"] = "0.3.0"
        del new["results"][4]
        report = self.compare(quiet(), new)
        self.assert_all(report, "faster")
        self.assertEqual(report["differences"], [
            "card: NVIDIA H100 (sm_90, 132 SMs), then NVIDIA H200 (sm_90, 132 SMs)",
            "driver: CUDA 13.0, then CUDA 13.1", "compiler: nvcc 13.0.88, then nvcc 12.4",
            "version: 0.1.0, then 0.3.0", "kernels only in the old run: tuned"])

    def test_other_work_gets_no_speedup(self):
        def changed(run, part, **changes):
            run = copy.deepcopy(run)
            case = run.get("cases", [run])[0]
            (case[part] if part else case).update(changes)
            return run
        bench, shot, batch = quiet(), quiet("screenshot.json"), quiet("timings/cholesky-4fc18ff.json")
        for old, new, words in [
                (bench, changed(bench, None, size=[18, 32]), "size: 32x18, then 18x32"),
                (bench, changed(bench, "view", iterations=5001), "limit: 5,000, then 5,001"),
                (bench, changed(bench, "view", center=["0.2925", "0.0149" + "0" * 40 + "1"]), "view: another centre"),
                (bench, changed(bench, "view", angle=1, bailout=2), "view: another angle, bailout"),
                (bench, scaled(bench, 1, correct=False), "rolled gave a wrong result in the new run"),
                (shot, changed(shot, None, timed_size=[24, 16]), "size: 48x32, then 24x16"),
                (shot, changed(shot, "view", span="1"), "view: another span"),
                (shot, bench, "timed by: the window, then bench"),
                (batch, changed(batch, None, matrices=7), "batch size"),
                (batch, changed(batch, None, rhs=1), "factoring, then solving")]:
            report = self.compare(old, new)
            self.assert_all(report, "different-work", words)
            self.assertEqual({row["speedup"] for row in report["results"]}, {None})
            self.call(*self.write(old, new), "--check", status=1)
        self.assert_all(self.compare(bench, changed(bench, "view", span="0.00500", center=["2925e-4", ".0149"])), "same")
        self.assert_all(self.compare(shot, changed(shot, None, size=[96, 64], timed_size=[48, 32])), "same")

    def test_cases_of_one_name_keep_their_own_rows(self):
        def both(*order):
            run, direct = quiet(), quiet()
            deep = {"cases": [{**direct["cases"][0], "size": [8, 8], "control": "perturb"}],
                    "results": [{**direct["results"][0], "kernel": "perturb", "median_ms": 5.0}]}
            for key in "cases", "results":
                run[key] = [item for i in order for item in (direct, deep)[i][key]]
            return run
        report = self.compare(both(0, 1), both(1, 0))
        self.assertEqual(verdicts(report), dict.fromkeys([*KERNELS, "perturb"], "same"))

    def test_a_screenshots_panels_pair_with_bench(self):
        batch, shot = quiet("timings/cholesky-4fc18ff.json"), quiet("screenshot.json")
        shot.update(cholesky=batch["results"], cholesky_case=batch["cases"][0],
                    unroll={"size": [8, 8], "curves": [], "results": shot["timings"][:3]})
        self.assert_all(self.compare(shot, batch), "same", "cases only in the old run: view, unroll")
        self.assertEqual({row["case"] for row in self.compare(shot, shot)["results"]}, {"view", "unroll", "f64-n4"})

    def test_the_files_of_earlier_releases_compare_with_this_builds(self):
        for name, *arguments in (("mandelbrot", "elephant", "--size", "32x18"), ("cholesky", "--case", "f64-n4")):
            self.call("bench", name, *arguments, "--device", DEVICE, "--json", "new.json")
            new = json.loads((self.folder / "new.json").read_text())
            self.assertEqual(new["results"][0]["busy_threads"] is None, DEVICE == "cuda")
            for release in "153f782", "4fc18ff":
                old = f"timings/{name}-{release}.json"
                times = {row["kernel"]: row["median_ms"] for row in new["results"]}
                rows = self.report("compare", RELEASED / old, "new.json")["results"]
                self.assertEqual([(row["kernel"], row["old_ms"], row["new_ms"]) for row in rows],
                                 [(row["kernel"], row["median_ms"], times[row["kernel"]]) for row in released(old)["results"]])
                if name == "mandelbrot":
                    self.assertNotIn("different-work", [row["verdict"] for row in rows])
        # That release's PNG has no timings, so they come from the JSON beside it.
        rows = self.report("compare", RELEASED / "timings/screenshot-153f782.json", RELEASED / "screenshot.png")["results"]
        self.assertEqual([row["new_ms"] for row in rows], [row["median_ms"] for row in released("screenshot.json")["timings"][:7]])
        self.assertEqual(rows[0]["speedup"], rows[0]["old_ms"] / rows[0]["new_ms"])

    def test_json_as_editors_and_shells_save_it_gives_the_same_result(self):
        expected = self.compare(quiet(), quiet())["results"]
        text = json.dumps(quiet(), indent=1, sort_keys=True)
        for saved in text.encode("utf-16"), text.replace("\n", "\r\n").encode("utf-8-sig"), f"Monday\n\n{text}".encode():
            (self.folder / "new.json").write_bytes(saved)
            self.assertEqual(self.report("compare", "old.json", "new.json")["results"], expected)

    def test_anything_else_is_refused_with_its_cause(self):
        old = quiet()
        for new, words in [
                ([], "not a report of Mandelroll's"), (released("place.json"), "a location, with no timings"),
                (self.report("info"), "the report of another command"), ({**old, "schema": 2}, '"schema": 1'),
                ({**old, "results": []}, "before any kernel had been timed"), ({**old, "cases": []}, 'none of the "cases"'),
                ({**old, "results": old["results"] * 2}, "two rows for rolled"), ({**old, "device": 3}, '"device"'),
                (scaled(old, -1), 'rolled in elephant: "median_ms"'), (scaled(old, 1, samples="30"), '"samples"'),
                (scaled(old, 1, correct="no"), '"correct"'), (quiet("timings/cholesky-4fc18ff.json"), "no case in common")]:
            self.refused(self.write(old, new), 1, words)
        (self.folder / "cut.json").write_text(json.dumps(old)[:500])
        (self.folder / "empty.json").touch()
        shutil.copy(RELEASED / "screenshot.png", self.folder / "alone.png")
        shutil.copy(RELEASED / "place.png", self.folder / "other.png")
        shutil.copy(RELEASED / "screenshot.json", self.folder / "other.json")
        Image.new("RGB", (2, 2)).save(self.folder / "bare.png")
        texts = PngImagePlugin.PngInfo()
        texts.add_text("Mandelroll timings", "{")
        Image.new("RGB", (2, 2)).save(self.folder / "damaged.png", pnginfo=texts)
        for name, words in [("cut.json", "not JSON: line 1"), ("empty.json", "it is empty"), ("gone.json", "No such file"),
                            ("alone.png", "give the .json"), ("other.png", "a location but no timings"),
                            ("bare.png", "no timings inside"), ("damaged.png", "not JSON")]:
            self.refused(["compare", name, "old.json"], 1, words)
        self.refused(["compare", "old.json"], 2, "two files")

    def test_the_report_replaces_no_input(self):
        command = self.write(quiet(), quiet())
        for name in "screenshot.png", "screenshot.json":
            shutil.copy(RELEASED / name, self.folder)
        (self.folder / "link.json").symlink_to("new.json")
        for name in "old.json", "link.json":
            self.refused([*command, "--json", name], 2, "an input")
        self.refused(["compare", "screenshot.png", "screenshot.png", "--json", "screenshot.json"], 2, "would replace")
        for _ in range(2):
            self.call(*command, "--json", "report.json")
        self.assertEqual(json.loads((self.folder / "report.json").read_text()), self.report(*command))


main()
