"""--fit, --shading, --shift and --stretch, in pictures, files and films."""
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from PIL import Image
from product import DEEP_KERNELS, DEVICE, KERNELS, Case, main, pixels

PLACE = ["elephant", "--iterations", 400]


def colouring(path):
    with Image.open(path) as image:
        return next(json.loads(text) for text in image.text.values() if text.startswith("{"))["colouring"]


class Colouring(Case):
    def render(self, *arguments, size="96x54", device=DEVICE, to="a.png"):
        self.call("render", *arguments, "--size", size, "--device", device, "-o", to)
        return pixels(self.folder / to)

    def test_a_fit_halves_the_noise_and_keeps_the_contrast(self):
        size = "320x180" if DEVICE == "cuda" else "48x27"
        ratios = []
        for place in "seahorse", "elephant", "island", "wreath", "brooch":
            luma = [[self.render(place, "--samples", samples, *flags, size=size) @ [0.299, 0.587, 0.114]
                     for samples in (1, 16)] for flags in (["--no-fit"], [])]
            plain, fitted = (abs(one - many).mean() for one, many in luma)
            print(f"{place} at {size}: noise {plain:.1f}, fitted {fitted:.1f}, deviation {luma[1][1].std():.0f}")
            self.assertLess(fitted, plain, place)
            self.assertGreater(luma[1][1].std(), 30, place)
            ratios.append(fitted / plain)
        self.assertLess(numpy.exp(numpy.log(ratios).mean()), 0.5)

    def test_the_fit_is_the_pictures_percentiles_whatever_its_size_kernel_and_device(self):
        self.render(*PLACE, "--fit", "--counts", "a.npy", size="320x180")
        fit, counts = colouring(self.folder / "a.png")["fit"], numpy.load(self.folder / "a.npy")
        numpy.testing.assert_allclose(fit, numpy.percentile(counts[counts > 0], [1, 50, 75, 99]) - 2.5, rtol=0.07)
        for kernel in KERNELS + DEEP_KERNELS:
            picture = self.render(*PLACE, "--fit", "--shading", "relief", "--kernel", kernel, size="32x18")
            self.assertEqual(colouring(self.folder / "a.png")["fit"], fit, kernel)
            on_cpu = self.render(*PLACE, "--fit", "--shading", "relief", size="32x18", device="cpu")
            self.assertLessEqual((abs(picture - on_cpu) > 1).mean(), 0 if kernel in KERNELS else 0.1, kernel)

    def test_a_saved_picture_comes_again_from_any_format_and_at_any_size(self):
        many = ",".join(str(level) for level in numpy.random.default_rng(1).integers(0, 256, 300))
        (self.folder / "many.kfp").write_text(f"Colors: {many}\n")
        for flags in (["--fit", "--shading", "relief", "--shift", -0.25, "--stretch", 0.7],
                      ["--fit", "--shading", "LINES", "--palette", "many.kfp"],
                      ["--no-fit", "--palette", "many.kfp", "--stretch", 90], ["--shift", 0.5]):
            saved = self.render(*PLACE, *flags, to="saved.png")
            self.assertGreater(abs(saved - self.render(*PLACE)).mean(), 10)
            self.call("location", "saved.png", "-o", "saved.kfr")
            self.call("location", *PLACE, *flags, "-o", "wanted.json")
            for name in "saved.png", "saved.kfr", "wanted.json":
                self.assertEqual(abs(self.render(name) - saved).max(), 0, (flags, name))
            self.render("saved.png", "--span", 1, size="9x30")
            self.assertEqual(colouring(self.folder / "a.png"), colouring(self.folder / "saved.png"))
        self.render(*PLACE, "--fit", "--shading", "relief", to="saved.png")
        larger = self.render("saved.png", size="288x162")[1::3, 1::3]
        self.assertLessEqual(numpy.median(abs(larger - pixels(self.folder / "saved.png"))), 1)
        self.assertEqual(abs(self.render("saved.png", "--no-fit", "--shading", "none")
                             - self.render(*PLACE, "--no-fit")).max(), 0)

    def test_a_fit_is_the_default_but_a_saved_file_keeps_its_colours_while_they_suit(self):
        (self.folder / "other.kfr").write_text("Re: 0.2925\nIm: 0.0149\nZoom: 800\nColors: 0,0,0,255,128,0,\n")
        for place in PLACE, ["other.kfr"]:
            self.assertEqual(abs(self.render(*place) - self.render(*place, "--fit")).max(), 0, place)
        plain = self.render(*PLACE, "--no-fit", to="plain.png")
        self.assertEqual(abs(self.render("plain.png") - plain).max(), 0)
        self.render("home", to="home.png")
        far = ["--center", "-0.743643887037151,0.131825904205330", "--span", 1e-10]
        self.assertEqual(abs(self.render("home.png", *far) - self.render(*far)).max(), 0)
        last = self.film("home.png", *far, "--iterations", 3000, "--seconds", 0.1, to="film/")[-1]
        self.assertEqual(abs(pixels(last) - self.render(*far, "--iterations", 3000, size="32x18")).max(), 0)

    def test_views_with_nothing_to_fit_are_drawn(self):
        flags = ["--fit", "--shading", "relief"]
        self.assertLess(self.render("--center", "0,0", "--span", 0.1, *flags).max(), 20)
        flat = self.render("--center", "1,1", "--span", "1e-12", *flags)
        self.assertTrue(flat.max() > 100 and flat.std(axis=(0, 1)).max() < 1)
        for size in "1x1", "1x9000", "60000x1":
            self.render("--iterations", 20, "--span", 0.001 if size[1] != "x" else 3, *flags, size=size)

    def test_bad_settings_are_refused(self):
        for flags, words in ((["--shading", "slope"], "none, relief or lines"), (["--stretch", 0], "--stretch"),
                             (["--shift", "x"], "--shift"), (["--fit", "--no-fit"], "cannot go together")):
            self.refused(["render", *flags, "-o", "a.png"], 2, words)
        place = self.report("location", "home")
        for key, value in ("fit", [1, 2, 3]), ("fit", [4, 3, 2, 1]), ("fit", [1, 2, 3, 1e300]), ("fit", True), ("shading", "x"):
            (self.folder / "a.json").write_text(json.dumps({**place, "colouring": {key: value}}))
            self.refused(["location", "a.json"], 1, f'"{key}"')
        (self.folder / "a.kfr").write_text("Re: 0\nIm: 0\nZoom: 1\nColors: 1,2,3,\nMandelrollFit: 1,2\n")
        self.refused(["location", "a.kfr"], 1, "line 5")

    def film(self, *arguments, to):
        self.call("zoom", *arguments, "--size", "32x18", "--device", DEVICE, "-o", to)
        return sorted((self.folder / to).glob("*.png"))

    def test_a_films_fit_moves_smoothly_to_renders_and_shards_share_it(self):
        place = ["--center", "0,1", "--span", "1e-14", "--iterations", 100, "--fit", "--shading", "lines"]
        whole = self.film(*place, "--seconds", 12, to="whole/")
        for shard in 2, 1:
            shards = self.film(*place, "--seconds", 12, "--shard", f"{shard}/7", to="shards/")
        self.assertEqual([path.read_bytes() for path in shards], [whole[int(path.stem[-6:]) - 1].read_bytes() for path in shards])
        fits = numpy.array([colouring(path)["fit"] for path in whole])
        self.assertGreater(fits[-1, 0], fits[0, 0] + 30)
        self.assertLess((abs(numpy.diff(fits, 2, axis=0)).max(axis=1) / numpy.ptp(fits, axis=1)[1:-1]).max(), 0.05)
        self.assertEqual(abs(self.render(*place, size="32x18") - pixels(whole[-1])).max(), 0)
        self.assertEqual(abs(self.render(whole[100], size="32x18") - pixels(whole[100])).max(), 0)
        self.refused(["zoom", *place[:6], "--seconds", 12, "--size", "32x18", "-o", "whole/"], 1, "another film")

    def test_a_film_to_a_fitted_picture_follows_the_way_and_ends_on_it(self):
        self.render(*PLACE, "--fit", size="32x32", to="saved.png")
        frames = self.film("saved.png", "--seconds", 1, to="film/")
        self.assertEqual(colouring(frames[-1]), colouring(self.folder / "saved.png"))
        self.assertLess(colouring(frames[0])["fit"][1], 5)
        self.assertEqual(abs(pixels(frames[0]) - self.render("--iterations", 400, "--fit", size="32x18")).max(), 0)


main()
