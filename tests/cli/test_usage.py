"""Wrong flags and unusable files get one line that names the cause."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import KERNELS, Case, main

NO_CARD = {"CUDA_VISIBLE_DEVICES": "-1"}


class Usage(Case):
    def test_bad_values_are_named(self):
        bad = {
            "--size": ["0x0", "10", "10x", "-5x5", "65537x1", "1.5x2", "2x2x2"],
            "--center": ["-0,75,0", "nan,0", "1", "1,", "1e7,0", "a\nb,0"],
            "--span": ["nan", "0", "-1", "1e9x", "1e-100001", "inf", "0,5"],
            "--zoom": ["0", "-2", "1,5", "10^", "2 x 108", "1e100001"],
            "--iterations": ["0", "1e9x", "4000000001", "-1", "2.5", "0x10"],
            "--bailout": ["1.9", "1e7", "nan"],
            "--angle": ["north", "1e999"],
            "--kernel": ["fast"],
            "--palette": ["%s%n"],
            "--device": ["gpu", "cuda:", "cuda:-1"],
            "--threads": ["0", "1025"],
        }
        for flag, values in bad.items():
            for value in values + [""]:
                self.refused(["render", "-o", "a.png", flag, value], 2, flag)

    def test_wrong_usage(self):
        for arguments, words in [
            ("render", "-o OUT.png"), ("render -o", "needs a value"), ("render -o --mirror", "needs a value"),
            ("--nope", "--nope"), ("rendr", "rendr"), ("rendr home", "no command"), ("info x", "too many"),
            ("render -o a.png --frames 3", "another command"), ("--mirror=yes", "no value"),
            ("--mirror render", "come first"), ("bench", "mandelbrot"), ("bench mandelbrot --case x", "forum"),
            ("bench cholesky --case f64-n33", "f64-n32"), ("bench cholesky home", "no location"),
            ("bench mandelbrot --solve", "bench cholesky"),
            ("bench mandelbrot --all", "--all"), ("--frames 0", "--frames"), ("--fps -1", "--fps"), ("--present x", "interop or copy"),
            ("--iterations 5.000", "ambiguous"), ("--frames 1,000", "ambiguous"),
            ("--present copy --device cpu", "--present"), ("--size 20000x5", "16384"),
        ]:
            self.refused(arguments.split(), 2, words)

    def test_an_output_replaces_an_input_only_to_update_it(self):
        for name in "a.kfr", "a.json":
            self.call("location", "seahorse", "-o", name)
        (self.folder / "a.map").write_text("1 2 3\n")
        for arguments in ["render a.kfr -o ./a.kfr", "render a.json --counts a.json", "location a.kfr --json a.kfr",
                          "render --palette a.map -o a.map", "bench mandelbrot --case a.json --json a.json"]:
            self.refused(arguments.split(), 2, "would replace")
        self.call("location", "a.kfr", "--iterations", 77, "-o", "a.kfr")
        for source in "a.kfr", "a.png":
            self.call("render", source, "--size", "9x9", "--device", "cpu", "-o", "a.png")
        self.refused("render --palette a.png -o a.png".split(), 2, "would replace")
        self.assertEqual(self.report("location", "a.png")["view"]["iterations"], 77)

    def test_an_output_is_not_named_like_another_format(self):
        for arguments, words in [("render -o a.jpg", "-o writes a .png"), ("render -o a.JPEG", "a.JPEG"),
                                 ("render --counts a.png", "--counts writes a .npy"),
                                 ("sweep k.cu --plot a.svg", "--plot writes a .png"),
                                 ("render -o a.xpf", "a.xpf"), ("render -o -", "/dev/stdout"),
                                 ("info --json a.csv", "--json writes a .json")]:
            self.refused(arguments.split(), 2, words)
        for name in "a.PNG", "a", "a.jpg.part-of-it", "zoom-1.5":
            self.call("render", "--size", "9x9", "--device", "cpu", "-o", name)
            self.assertEqual((self.folder / name).read_bytes()[1:4], b"PNG")

    def test_files_that_cannot_be_used(self):
        (self.folder / "broken.json").write_text('{\n"view": ,}')
        (self.folder / "huge.json").write_text(" " * 5_000_000)
        for arguments, words in [
            ("render -o none/a.png", "No such file"), ("render -o .", "Is a directory"),
            ("render -o a.png --counts none/b", "none/b"), ("render -o a --counts ./a", "same file"),
            ("render --device cpu --size 9x9 -o /dev/full", "No space"), ("info --json none/a", "none/a"),
            ("bench mandelbrot --json none/a", "none/a"), ("--screenshots broken.json/x", "Not a directory"),
            ("render gone.json -o a.png", "No such file"), ("render broken.json -o a.png", "line 2"),
            ("render huge.json -o a.png", "limit"),
        ]:
            self.refused(arguments.split(), 1, words)

    def test_only_auto_falls_back(self):
        for command in "render -o a.png", "bench mandelbrot":
            self.refused([*command.split(), "--device", "cuda"], 1, "cannot use CUDA", env=NO_CARD)
        result = self.call("render", "-o", "a.png", "--size", "8x8", env=NO_CARD)
        self.assertIn("using the CPU: ", result.stderr)

    def test_no_display_is_an_error_and_no_invisible_window(self):
        self.refused([], 1, "no display")
        self.refused([], 1, "cannot open the display", env={"DISPLAY": "nonsense", "ASAN_OPTIONS": "detect_leaks=0"})

    def test_help_version_and_info(self):
        for command, flag in ("view", "--frames"), ("render", "--counts"), ("bench", "--case"), ("info", "--json"):
            self.assertIn(flag, self.call(command, "--help").stdout)
            self.assertIn(f"  {command} ", self.call("--help").stdout)
        info = self.report("info")
        self.assertEqual(self.call("--version").stdout, f"mandelroll {info['version']}\n")
        self.assertEqual(info["kernels"][:5], KERNELS)
        self.assertEqual(info["devices"][-1]["kind"], "cpu")
        self.assertIn("display", [entry["name"] for entry in info["unavailable"]])


main()
