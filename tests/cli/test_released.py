"""What was written for version 0.1.0, or by it, keeps working. That version made tests/released:
the bookmark, the screenshot, shaded.png and typed_film at commit 4fc18ff."""
import ctypes
import json
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from PIL import Image
from product import PROGRAM, ROOT, SANITIZED, Case, main, pixels
from window import window_environment

RELEASED = ROOT / "tests/released"
VIEW = {"center": ["-0.743643887037158704752191506114774", "0.131825904205311970493132056385139"],
        "span": "3e-07", "angle": 30, "mirror": True, "iterations": 900, "bailout": 100}
KINDS = {str: "string", bool: "boolean", int: "number", float: "number", type(None): "null"}


def sections(name):
    """Paragraphs, each as its first line and the words that follow."""
    paragraphs = (RELEASED / name).read_text().split("\n\n")[1:]
    return {title: words.split() for title, words in (paragraph.split("\n", 1) for paragraph in paragraphs)}


def keys(value, path=""):
    """Each leaf's path, such as "results[].case", and its kind."""
    if isinstance(value, dict):
        return set().union(*(keys(item, f"{path}.{key}".lstrip(".")) for key, item in value.items()))
    if isinstance(value, list):
        return set().union(*(keys(item, path + "[]") for item in value))
    return {(path, KINDS[type(value)])}


class Released(Case):
    def test_its_locations_open_whole(self):
        for name in "place.png", "place.json", "place.kfr", "place.f3.toml", "film/film.json":
            view = self.report("location", RELEASED / name)["view"]
            self.assertEqual({key: view[key] for key in VIEW}, VIEW, name)
        for name in "place.png", "place.json", "place.kfr":  # Fraktaler's files hold no colours
            self.call("render", RELEASED / name, "--size", "24x16", "--samples", 2, "--device", "cpu", "-o", "a.png")
            self.assertLessEqual(abs(pixels(self.folder / "a.png") - pixels(RELEASED / "place.png")).max(), 1, name)

    def test_its_half_made_film_is_finished_even_by_another_version(self):
        film = ["zoom", RELEASED / "place.json", "--size", "16x10", "--seconds", 1, "--fps", 4, "--device", "cpu"]
        self.call(*film, "-o", "whole/")
        for version in "0.1.0", "0.0.9":
            half = shutil.copytree(RELEASED / "film", self.folder / version)
            (half / "film.json").write_text((half / "film.json").read_text().replace("0.1.0", version))
            self.assertIn("already has 2 of these 4", self.call(*film, "-o", half).stderr)
            for frame in (f"frame-{number:06}.png" for number in range(1, 5)):
                self.assertLessEqual(abs(pixels(half / frame) - pixels(self.folder / "whole" / frame)).max(), 1)

    def test_its_half_made_film_of_a_typed_place_is_finished_with_the_defaults_that_it_had(self):
        half = shutil.copytree(RELEASED / "typed_film", self.folder / "half")
        (half / "frame-000004.png").unlink()
        film = ["zoom", "--center", "x = -0.7453, y = 0.1127, width = 0.002", "--size", "16x10", "--seconds", 1,
                "--fps", 4, "--device", "cpu", "-o", half]
        self.assertIn("another film", self.call(*film, "--fit", status=1).stderr)
        self.assertIn("already has 1 of these 4", self.call(*film).stderr)
        self.assertLessEqual(abs(pixels(half / "frame-000004.png") - pixels(RELEASED / "typed_film/frame-000004.png")).max(), 1)
        # A film with a stretched palette of many colours had this key.
        described = half / "film.json"
        described.write_text(described.read_text().replace('"shift"', '"interpolate": true, "shift"'))
        self.assertIn("already has 4 of these 4", self.call(*film).stderr)

    def test_its_bookmark_screenshot_and_shaded_picture_open_whole(self):
        kept = self.folder / "mandelroll/bookmarks"
        kept.mkdir(parents=True)
        shutil.copy(RELEASED / "bookmark.png", kept / "place-1.png")
        env = {"XDG_DATA_HOME": str(self.folder)}
        for name, picture in (("place-1", "bookmark.png"), (RELEASED / "shaded.png", "shaded.png"),
                              (RELEASED / "screenshot.png", "screenshot.png"), (RELEASED / "screenshot.json", "screenshot.png")):
            with Image.open(RELEASED / picture) as image:
                saved, size = json.loads(image.text["Mandelroll"]), "%dx%d" % image.size
            opened = json.loads(self.call("location", name, "--json", "-", env=env).stdout)
            for key in "view", "palette", "colouring":
                self.assertEqual(opened[key], saved[key], name)
            self.call("render", name, "--size", size, "--device", "cpu", "-o", "a.png", env=env)
            self.assertLessEqual(abs(pixels(self.folder / "a.png") - pixels(RELEASED / picture)).max(), 1, name)

    def test_its_flags_remain_and_take_values_as_they_did(self):
        for command, flags in sections("flags.txt").items():
            text = self.call(command, "--help").stdout
            for flag in flags:
                self.assertRegex(text, rf"(?m)^  (-\w, )?{flag.rstrip('=').replace(',', ', ')} "
                                       + (r"\S" if flag.endswith("=") else " "), command)

    def test_its_names_remain(self):
        info = self.report("info")
        for kind, names in sections("names.txt").items():
            self.assertEqual(set(names) - set(info[kind]), set(), kind)

    def test_its_json_keys_remain(self):
        shutil.copy(RELEASED / "sum.cu", self.folder)
        for command, released in sections("json_keys.txt").items():
            with self.subTest(command):
                compiles = command.split()[0] in ("inspect", "lab", "sweep")
                if compiles and (SANITIZED or not (shutil.which("nvcc") and shutil.which("nvdisasm"))):
                    self.skipTest("this needs a plain build, nvcc and nvdisasm")
                env = {"CUDA_VISIBLE_DEVICES": "-1", **(window_environment() if command.startswith("view") else {})}
                found = keys(json.loads(self.call(*command.split(), "--json", "-", env=env).stdout))
                for path, kind in (word.split(":") for word in released):
                    kinds = {each for other, each in found if other == path}
                    self.assertTrue(kinds, f"{path} is gone")
                    if kind != "null":
                        self.assertLessEqual(kinds, {kind, "null"}, path)

    def test_its_library_keeps_its_name_functions_and_codes(self):
        library = Path(PROGRAM).parent / "libmandelroll_cholesky.so.0"
        exported = subprocess.check_output(["nm", "-D", "--defined-only", "--format=just-symbols", library], text=True)
        self.assertLessEqual({f"mr_cholesky_{name}" for name in ("error_string", "f32", "f32_cuda", "f64", "f64_cuda")},
                             set(exported.split()))
        if SANITIZED:
            self.skipTest("Python cannot load a sanitized library")
        functions = ctypes.CDLL(str(library))
        for factor, real in (functions.mr_cholesky_f64, ctypes.c_double), (functions.mr_cholesky_f32, ctypes.c_float):
            matrix, info, one = (real * 4)(4, 99, 2, 10), ctypes.c_int(7), ctypes.c_size_t(1)
            codes = [factor(*arguments, ctypes.byref(info)) for arguments in
                     [(2, one, matrix), (33, one, matrix), (2, ctypes.c_size_t(-1), matrix), (2, one, None)]]
            self.assertEqual((codes, list(matrix), info.value), ([0, 1, 2, 3], [2, 99, 1, 3], 0))


main()
