"""Julia sets on the command line. Counts are held to NumPy's."""
import json
import sys
from pathlib import Path

import numpy
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEEP_KERNELS, DEVICE, KERNELS, Case, main, pixels
from user_loops import PLAIN, with_first

SMALL = ("--device", DEVICE, "--size", "48x32")
DRAGON = ("--julia", "-0.8,0.156")


def whole_set(c, limit):
    x, y = numpy.meshgrid(numpy.arange(48) - 23.5, 15.5 - numpy.arange(32))
    z = (x + 1j * y) * 3 / 32
    counts = numpy.zeros(z.shape, int)
    for n in range(1, limit + 1):
        z = numpy.where(counts, 0, z * z + c)
        counts[(counts == 0) & (abs(z) > 256)] = n
    return counts


class Julia(Case):
    def counts(self, *arguments):
        self.call("render", *SMALL, *arguments, "--counts", "a.npy")
        return numpy.load(self.folder / "a.npy")

    def test_the_flag_draws_the_whole_set(self):
        for text, c in ("0,1", 1j), ("-2,1", -2 + 1j), ("-1,0", -1), ("-0.8 + 0.156i", -0.8 + 0.156j):
            numpy.testing.assert_array_equal(self.counts("--julia", text, "--iterations", 60), whole_set(c, 60))
        self.refused(["location", "--julia", "0.25"], 2, "RE,IM")

    def test_a_place_keeps_its_centre_and_span(self):
        self.assertNotIn("julia", self.report("location", "elephant")["view"])
        view = self.report("location", "elephant", *DRAGON)["view"]
        self.assertEqual((view["julia"], view["center"][0], view["span"]), (["-0.8", "0.156"], "0.2925", "0.005"))

    def test_a_picture_reopens_and_has_no_kfr(self):
        self.call("render", *SMALL, "--julia", "0.1,0.6500000000000001", "--samples", 4, "--shading", "relief",
                  "-o", "a.png")
        with Image.open(self.folder / "a.png") as image:
            self.assertEqual(list(image.text), ["Mandelroll"])
        self.call("render", "a.png", *SMALL, "--samples", 4, "-o", "b.png")
        numpy.testing.assert_array_equal(pixels(self.folder / "a.png"), pixels(self.folder / "b.png"))
        self.assertRegex(self.call("location", "a.png").stdout, r"julia +0.1,0.6500000000000001\n")

    def test_only_json_holds_one(self):
        for name in "a.kfr", "a.f3.toml":
            self.refused(["location", "julia-dragon", "-o", name], 2, "cannot hold a Julia set")
        self.call("location", "julia-dragon", "-o", "a.json")
        self.call("location", "a.json", "--julia", "0,1", "-o", "a.json")
        self.assertEqual(self.report("location", "a.json")["view"]["julia"], ["0", "1"])

    def test_the_deep_kernels_do_not_apply(self):
        for kernel in DEEP_KERNELS:
            self.refused(["render", *DRAGON, "--kernel", kernel, "-o", "a.png"], 2, f"{kernel} does not apply")
        self.refused(["bench", "mandelbrot", "julia-dragon", "--deep"], 2, "does not apply")

    def test_a_span_below_the_floor_is_refused_and_the_floor_is_not(self):
        for command in ["render", "-o", "a.png"], ["zoom", "-o", "film/"], ["bench", "mandelbrot"]:
            self.refused([*command, *DRAGON, "--span", "1e-9"], 2, "ends here at a span of 1.53e-05")
        self.counts(*DRAGON, "--span", "1.53e-05")

    def test_a_film_starts_at_the_whole_set_and_resumes_only_itself(self):
        film = ("zoom", *SMALL, "--span", "0.5", "--iterations", 99, "--no-fit", "--seconds", 0.1, "-o", "film/")
        self.call(*film, *DRAGON)
        self.call("render", *SMALL, *DRAGON, "--iterations", 99, "--no-fit", "-o", "a.png")
        numpy.testing.assert_array_equal(pixels(self.folder / "film/frame-000001.png"), pixels(self.folder / "a.png"))
        self.assertIn("already has 3 of", self.call(*film, *DRAGON).stderr)
        for other in ["--julia", "0,1"], ["--center", "0,0"]:
            self.refused([*film, *other], 1, "another film")
        self.refused(["zoom", "julia-dragon", "--from", "home", "-o", "b/"], 2, "stays in one set")
        self.refused(["zoom", "home", "--from", "julia-dragon", "-o", "b/"], 2, "stays in one set")

    def test_bench_races_one_and_compare_tells_two_apart(self):
        for name, c in ("a.json", "-1,0"), ("b.json", "0,1"):
            self.call("bench", "mandelbrot", *SMALL, "--julia", c, "--iterations", 50, "--json", name)
        report = json.loads((self.folder / "a.json").read_text())
        self.assertEqual([(row["case"], row["kernel"], row["correct"]) for row in report["results"]],
                         [("julia", kernel, True) for kernel in KERNELS])
        comparison = self.report("compare", "a.json", "b.json")
        self.assertEqual({row["verdict"] for row in comparison["results"]}, {"different-work"})
        self.assertIn("another Julia set", " ".join(comparison["differences"]))

    def test_a_users_loop_draws_one_unless_it_judges_by_c(self):
        (self.folder / "mine.cu").write_text(PLAIN)
        numpy.testing.assert_array_equal(self.counts("--julia", "-1,0", "--iterations", 60, "--kernel", "mine.cu"),
                                         whole_set(-1, 60))
        (self.folder / "mine.cu").write_text(with_first("if ((cr + 1) * (cr + 1) + ci * ci < 0.06) return 0;"))
        result = self.call("render", *SMALL, "--julia", "-1,0", "--kernel", "mine.cu", "-o", "a.png")
        self.assertIn("draws Julia sets wrongly", result.stderr)


main()
