"""Location files on the command line: opening, converting and updating them."""
import json
import resource
import struct
import subprocess
import sys
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from PIL import Image
from product import PROGRAM, SANITIZED, Case, main, pixels

TEXTS = {
    "kfr": "Re: 0.25\nIm: -0.5\nZoom: 8\nIterations: 99\nRotateAngle: 30\nTextureFile: é\n",
    "f3.toml": '# é\nlocation.real = """\n0.2\\\n5"""\nlocation.imag = "-0.5"\nlocation.zoom = "8"\n'
               "bailout.iterations = 99\n[transform]\nreflect = true\nrotate = -30.0\n",
    "toml": 'real = "0.25"\nimag = "-0.5"\nzoom = "8"\niterations = 99\nrotate = 30\n',
    "xpf": "; é\n(initstate)\n(maxiter 99)\n(angle -30)\n(view 0.25 -0.5 0.5 0.5)\n",
    "par": "Thé { ; é\nreset type=mandel center-mag=0.2\\\n5/-0.5/4/-1/150\nmaxiter=99\n}\n",
}
VIEW = {"center": ["0.25", "-0.5"], "span": "0.5", "angle": 30, "mirror": True, "iterations": 99, "bailout": 256}
DEEP = ["--center", f"-1.{'7' * 5010}3,0.{'14' * 2500}", "--span", "1.2345678901234567e-5000", "--angle", "-12.3"]
MIB = 1 << 20


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(before=b"", after=b""):
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 90, 90, 8, 0, 0, 0, 0)) + before
            + chunk(b"IDAT", zlib.compress(bytes(91 * 90), 0)) + after + chunk(b"IEND", b""))


def ration():
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))
    resource.setrlimit(resource.RLIMIT_DATA, (100_000_000, 100_000_000))


class Places(Case):
    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def picture(self, *arguments):
        self.call("render", *arguments, "--device", "cpu", "--size", "40x30", "-o", "out.png")
        return pixels(self.folder / "out.png")

    def test_a_file_reads_the_same_however_it_was_saved_and_named(self):
        for ending, text in TEXTS.items():
            crlf = text.replace("\n", "\r\n")
            for content in (text.rstrip().encode(), crlf.encode("utf-8-sig"), crlf.encode("utf-16"), crlf.encode("cp1252"),
                            ("\n" + text.replace("\n", " \t\n\n ") if ending != "f3.toml" else "\n " + text).encode()):
                self.assertEqual(self.report("location", self.write(f"mon lieu é.{ending.upper()}", content))["view"], VIEW)
            self.assertEqual(self.report("location", self.write("wrong.json", text))["view"], VIEW)

    def test_a_short_text_keeps_its_signs_in_any_encoding(self):
        place = "Re = \u20130.75, Im = 0.125, Zoom = 2 \u00d7 10^3\n"
        for title, encoding in ("\u2014 \u00b5 \u2013", "utf-8"), ("se\u00f1or \u00e0", "cp1252"), ("\u6d77\u99ac\u306e\u8c37", "utf-16"):
            view = self.report("location", self.write("a.txt", f"{title}\n{place}".encode(encoding)))["view"]
            self.assertEqual((view["center"], float(view["span"])), (["-0.75", "0.125"], 0.002))

    def test_other_programs_pngs_open(self):
        kfr, f3, xpf = (TEXTS[ending].encode() for ending in ("kfr", "f3.toml", "xpf"))
        signed = chunk(b"tEXt", b"Comment\0Created with an editor")
        for content in (png(chunk(b"tEXt", b"Comment\0" + kfr)),
                        png(after=chunk(b"zTXt", b"comment\0\0" + zlib.compress(f3))),
                        png(signed, chunk(b"iTXt", b"Metadata\0\1\0en\0\0" + zlib.compress(xpf))),
                        png(chunk(b"iTXt", b"Metadata\0\0\0\0\0" + xpf))[:200]):
            self.assertEqual(self.report("location", self.write("a.jpg", content))["view"], VIEW)
            piped = subprocess.run([PROGRAM, "location", "/dev/stdin", "--json", "-"], input=content, capture_output=True)
            self.assertEqual(json.loads(piped.stdout)["view"], VIEW)
        for content, words in [(png(signed), "no location inside"), (png()[:300], "cut short"),
                               (png(chunk(b"tEXt", b"Comment\0" + kfr)).replace(b"0.25", b"0.26"), "damaged"),
                               (png(chunk(b"tEXt", b"Comment\0Power: 3")), "Power is 3")]:
            self.refused(["location", self.write("a.png", content)], 1, words)

    def test_our_png_reopens_as_the_same_picture(self):
        self.write("a.map", "255 0 0\n0 0 255\n255 255 255\n")
        document = self.report("location", "elephant", "--angle", 20, "--iterations", 300, "--palette", "a.map")
        plain = self.picture(self.write("plain.json", json.dumps(document)))
        for change in {"shift": 0.25}, {"stretch": 3}:
            document["colouring"].update(change)
            changed = self.picture(self.write("a.json", json.dumps(document)))
            self.assertGreater(abs(changed - plain).mean(), 10)
            plain = changed
        (self.folder / "out.png").rename(self.folder / "first.png")
        numpy.testing.assert_array_equal(self.picture("first.png"), changed)
        with Image.open(self.folder / "first.png") as image:
            shared = self.report("location", self.write("shared.kfr", image.text["Comment"]))
        self.assertEqual(shared["view"], document["view"])
        self.assertEqual(shared["colouring"]["cycle"], ["#ff0000", "#0000ff", "#ffffff"])

    def test_every_digit_survives_every_route(self):
        wanted = self.report("location", *DEEP)["view"]
        self.assertEqual(",".join(wanted["center"]), DEEP[1])
        self.call("render", *DEEP, "--iterations", 1, "--device", "cpu", "--size", "2x2", "-o", "a.png")
        for source, target in ("a.png", "a.KFR"), ("a.KFR", "a.f3.toml"), ("a.f3.toml", "a.json"):
            self.assertEqual(self.call("location", source, "-o", target).stdout, "")
        self.assertEqual(self.report("location", "a.json")["view"], {**wanted, "iterations": 1})
        self.assertIn(DEEP[1], self.call("location", "a.json").stdout)

    def test_a_kfr_brings_colours_that_a_palette_replaces(self):
        self.write("a.kfr", "Re: 3\nIm: 0\nZoom: 9\nColors: 30,20,10,\n")
        self.write("b.kfp", "Re: 0\nIm: 0\nZoom: 1\nPower: 3\nColors: 0,0,200,\n")
        self.assertTrue((self.picture("a.kfr") == (10, 20, 30)).all())
        self.assertTrue((self.picture("a.kfr", "--palette", "b.kfp") == (200, 0, 0)).all())
        self.assertEqual(self.report("location", "a.kfr", "--palette", "ink")["palette"], "ink")

    def test_entries_warnings_and_wrong_files(self):
        self.write("a.par", "One { maxiter=11 center-mag=0/0/1/2 }\nTwo { type=lambda }")
        self.assertRegex(self.call("location", "a.par", status=2).stderr, r"--entry NAME:\nOne\nTwo +\(lambda")
        self.assertIn("warning: a.par: the picture is not stretched", self.call("location", "a.par", "--entry", "One").stderr)
        self.write("a.map", "1 2 3")
        self.write("a.xpf", TEXTS["xpf"])
        for arguments, status, words in [
            ("location -o a.txt", 2, ".f3.toml"), ("location -o none/a.kfr", 1, "No such file"),
            ("location a.map", 1, "a palette"), ("location --palette a.xpf", 1, "no colours"),
            ("location --palette gone.map", 1, "No such file"), ("location .", 1, "Is a directory"),
            ("location home --entry One", 2, "no entries"), ("render a.par --entry Two -o a.png", 1, "lambda"),
        ]:
            self.refused(arguments.split(), status, words)

    def test_posted_coordinates_read_the_same_in_a_file_and_a_flag(self):
        text = "Re(c) = \u22120.123 456 7, Im(c) = 0.75, magnification 2 \u00d7 10\u2076, 300 iterations"
        wanted = self.report("location", "--center", "-0.1234567,0.75", "--span", "2e-6", "--iterations", 300)["view"]
        for arguments in ([self.write("a.txt", text)], ["--center", text],
                          ["--center", "-0.1234567 + 0.75i", "--zoom", "2*10^6", "--iterations", 300]):
            self.assertEqual(self.report("location", *arguments)["view"], wanted)
            self.assertEqual(self.call("location", *arguments).stderr, "")
        for arguments in ["--zoom", 8, "--center", text], ["--center", text, "--span", 0.5]:
            self.assertEqual(self.report("location", *arguments)["view"], {**wanted, "span": "0.5"})

    def test_span_and_angle_take_numbers_as_they_are_posted(self):
        for span in "2.5e\u22127", "2.5 \u00d7 10\u207b\u2077", "+2.5*10^-7", ".000 000 25":
            view = self.report("location", "--span", span, "--angle", "\u221230.5\u00b0")["view"]
            self.assertEqual((float(view["span"]), view["angle"]), (2.5e-7, -30.5))

    def test_with_no_zoom_the_span_stays_and_that_is_said(self):
        self.write("a.txt", "(0.25, 0.5)")
        for arguments, span in (["a.txt"], 2.5), (["elephant", "--center", "0.25 + 0.5i"], 5e-3):
            self.assertEqual(float(self.report("location", *arguments)["view"]["span"]), span)
            self.assertIn("has no zoom, so the span stays", self.call("location", *arguments).stderr)
            self.assertEqual(self.call("location", *arguments, "--zoom", 9).stderr, "")

    def updated(self, name, content, *flags):
        """Updates the file and returns its bytes. It must then open as the old file did with the same flags."""
        wanted = self.report("location", self.write(name, content), *flags)["view"]
        self.call("location", name, *flags, "-o", name)
        self.assertEqual(self.report("location", name)["view"], wanted)
        return (self.folder / name).read_bytes()

    def test_updating_a_kfr_changes_only_what_was_asked(self):
        text = "A find\nRe: 0.2500\nIm: -0.5\nZoom: 8\n; why\nIterations: 99\nRotate: 0.5\nTextureFile: é\nSlopes: 1"
        text = text.replace("Rotate", "Colors: " + "1,2,3," * 40 + "\nRotate")
        for ends, encoding in ("\n", "utf-8"), ("\r\n", "cp1252"), ("\r\n", "utf-8-sig"):
            old = text.replace("\n", ends).encode(encoding)
            self.assertEqual(self.updated("a.kfr", old), old)
            self.assertEqual(self.updated("a.kfr", old, "--iterations", 5000), old.replace(b"99", b"5000"))
            self.assertEqual(self.updated("a.kfr", old, "--bailout", 8),
                             old + "\nBailoutRadiusPreset: 3\nBailoutRadiusCustom: 8\n".replace("\n", ends).encode())
        new = self.updated("a.kfr", text.encode("utf-16"), "--angle", 0, "--center", "0.5,1", "--iterations", 99, "--shading", "lines")
        self.assertIn(text[text.index("; why"):], new.decode())
        self.assertEqual(self.report("location", "a.kfr")["colouring"]["shading"], "lines")
        self.assertNotIn(b"Shading", self.updated("a.kfr", new, "--shading", "none"))

    def test_a_file_gets_no_limit_that_nobody_chose(self):
        place = ["--center", "-0.743643887037151 + 0.131825904205330i", "--zoom", "6e10"]
        wanted = self.picture(*place)
        self.assertIn("iterations  auto", self.call("location", *place).stdout)
        for name in "a.json", "a.kfr":
            self.call("location", *place, "-o", name)
            self.call("location", name, "--angle", 0, "-o", name)
            numpy.testing.assert_array_equal(self.picture(name), wanted)
            self.call("location", name, "--iterations", 1000, "--no-fit", "-o", name)
            self.assertIn("iterations  1000", self.call("location", name).stdout)
            self.assertNotIn("fit", self.report("location", name)["colouring"])

    def test_a_file_that_needs_a_number_gets_the_automatic_limit(self):
        place = ["--center", "-0.743643887037151 + 0.131825904205330i", "--zoom", "6e10"]
        self.call("location", "home", "-o", "shallow.kfr", "--iterations", 1000)
        for line in "-o a.f3.toml", "--json a.json", "shallow.kfr -o shallow.kfr":
            self.call("location", *place, *line.split())
            self.call("render", line.split()[-1], "--device", "cpu", "--size", "40x30", "--counts", "a.npy")
            self.assertGreater((numpy.load(self.folder / "a.npy") > 0).mean(), 0.95, line)

    def test_a_report_replaces_no_place_and_nothing_replaces_a_films_record(self):
        self.call("location", "seahorse", "-o", "place.json")
        self.refused(["info", "--json", "place.json"], 2, "would replace place.json")
        self.call("zoom", "elephant", "--device", "cpu", "--size", "8x8", "--seconds", 1, "--fps", 2, "-o", "film/")
        for line in "info --json", "location home --json", "location home -o":
            self.refused([*line.split(), "film/film.json"], 2, "would replace film/film.json")

    def test_updating_a_toml_keeps_its_comments_and_other_keys(self):
        text = ('# é\nlocation.real = """\n0.2\\\n5""" # x\nimage = {name = "é", width = 9}\n[bailout] # b\n'
                "iterations = 99 # few\nmaximum_perturb_iterations = 99\nmaximum_bla_steps = 7\n[transform]")
        for ends in "\n", "\r\n":
            old = text.replace("\n", ends)
            new = self.updated("a.f3.toml", old, "--iterations", 5000).decode()
            added = "# b" + ends + "maximum_reference_iterations = 5000"
            self.assertEqual(new, old.replace("99", "5000").replace("# b", added))
            new = self.updated("a.f3.toml", old, "--center", "0.5,1", "--zoom", 8, "--iterations", 99, "--angle", 30).decode()
            self.assertIn('location.real = "0.5"' + old[old.index(" # x"):], new)

    def test_updating_json_keeps_its_other_keys(self):
        old = {**self.report("location", "elephant"), "times": [{"ms": 0.1}], "note": "é"}
        for flag in "-o", "--json":
            self.call("location", self.write("a.json", json.dumps(old)), "--iterations", 77, flag, "a.json")
            self.assertEqual(json.loads((self.folder / "a.json").read_text()),
                             {**old, "view": {**old["view"], "iterations": 77}})

    def test_an_update_that_would_lose_something_is_refused(self):
        ours = json.dumps(self.report("location"))
        for name, text in [("a.json", "My title\n" + ours), ("a.json", '{"x": 0.25, "y": 0.5}'), ("a.kfr", ours),
                           ("a.f3.toml", TEXTS["toml"]), ("a.f3.toml", "My title\n" + TEXTS["f3.toml"])]:
            result = subprocess.run([PROGRAM, "location", self.write(name, text), "--iterations", "7", "-o", name],
                                    cwd=self.folder, capture_output=True, text=True)
            self.assertIn("another name", result.stderr)
            self.assertEqual((self.folder / name).read_text(), text)

    def test_a_centre_that_is_not_understood_is_refused_by_name(self):
        for center, words in [("-0,75", "comma"), ("0,285", "comma"), ("-1,4011", "comma"), ("1/4, 0", "'1/4'"),
                              ("0.25 + 1/2i", "1/2"), ("25%, 0.5", "'25%")]:
            self.refused(["location", "--center", center], 2, words)
        for center in "0,1", "-2,0", "-1,1", "3,0", "0.5,75", "0, 75":
            self.assertEqual(self.call("location", "--center", center).stderr, "")

    def test_colouring_that_is_lost_is_said_where_it_matters(self):
        self.write("a.par", "A { center-mag=0/0/1 outside=atan colors=000z00 }")
        small = ["--device", "cpu", "--size", "4x4", "-o", "a.png"]
        self.assertIn("without outside", self.call("render", "a.par", *small).stderr)
        self.assertIn("without outside", self.call("render", "--palette", "a.par", *small).stderr)
        self.assertIn("without outside", self.call("location", "a.par").stdout)
        self.assertEqual(self.report("location", "a.png")["colouring"]["cycle"], ["#ff0000"])

    def test_files_past_the_limits_are_refused_cheaply(self):
        bomb = chunk(b"zTXt", b"Comment\0\0" + zlib.compress(bytes(20 * MIB)))
        for content, words in [
            (b" " * (4 * MIB + 1), "limit of 4 MiB"), (png(bomb * 50), "limit of 4 MiB"),
            (png(chunk(b"abCd", b"") * 250000), "250000 chunks"), ("Re: 0." + "1" * 4000000, "limit is 200000"),
            ('{"a": [' + "{}," * MIB, "limit of 20000"), ('{"a": ' + "[" * 19000, "depth"),
            ("a = " + "[" * 19000, "depth"), ("a." * MIB + "a = 1", "limit of 4096"),
            ("a." * 4096 + "a = 1", "no location"), ("[[a]]\n" * 9999, "no location"),
            ("(a" * MIB, "parentheses"), ("0 0 0\n" * 500000, "at most 1024"), ("Colors: " + "0," * MIB, "at most 1024"),
            ("a{}" * MIB, "limit of 10000 entries"), ("{\n" * MIB, "limit of 20000"),
            ("x=1 " * MIB, "limit of 2000 numbers"), ("x=0." + "123 " * (MIB - 1), "limit is 200000"),
            ("\n" * (4 * MIB - 9) + "x=1", "no Im"), ("a\n" * MIB, "no location"),
        ]:
            self.refused(["location", self.write("big", content)], 1, words, preexec_fn=None if SANITIZED else ration)


main()
