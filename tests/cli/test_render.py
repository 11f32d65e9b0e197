"""`render`: its counts, its colours, the automatic limit, and what a failure leaves behind."""
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from ending import staged_sizes
from product import DEVICE, KERNELS, PROGRAM, Case, main, pixels
from window import until

TINY = ["--size", "48x28", "--device", DEVICE]
SPIRAL = ["--center", "-0.743643887037158704752191506114774,0.131825904205311970493132056385139", "--span", "1e-20"]


class Render(Case):
    def counts(self, *arguments, device=DEVICE):
        self.call("render", *arguments, "--device", device, "--counts", "counts.npy")
        counts = numpy.load(self.folder / "counts.npy")
        self.assertEqual(counts.dtype.str, "<u4")
        return counts

    def test_counts_follow_the_definition(self):
        for angle, mirror in (0, False), (30, False), (30, True):
            y, x = numpy.mgrid[:45, :67]
            v = (45 / 2 - y - 0.5) * (-1 if mirror else 1)
            c = -0.5 + 0.3j + 2 / 45 * numpy.exp(1j * numpy.radians(angle)) * (x + 0.5 - 67 / 2 + 1j * v)
            z, wanted = numpy.zeros_like(c), numpy.zeros(c.shape)
            for n in range(1, 31):
                z = numpy.where(wanted == 0, z * z + c, 0)
                wanted[abs(z) > 2] = n
            counts = self.counts("--center", "-0.5,0.3", "--span=2", "--size", "67x45", "--angle", angle,
                                 "--iterations", 30, "--bailout", 2, *["--mirror"] * mirror)
            numpy.testing.assert_array_equal(counts, wanted)

    def test_every_kernel_gives_the_cpus_counts_and_colours(self):
        size = "97x55" if DEVICE == "cpu" else "960x540"
        for location in "home", "seahorse", "elephant", "minibrot":
            wanted = self.counts(location, "--size", size, "--kernel", "rolled", "-o", "a.png", device="cpu")
            for kernel in KERNELS if DEVICE == "cpu" or location == "minibrot" else ["auto"]:
                counts = self.counts(location, "--size", size, "--kernel", kernel, "-o", "b.png")
                numpy.testing.assert_array_equal(counts, wanted)
                numpy.testing.assert_array_equal(pixels(self.folder / "b.png"), pixels(self.folder / "a.png"))

    def test_strips_leave_no_seams(self):
        counts = self.counts("--size", "2051x1100", "--iterations", 12, "-o", "big.png")
        picture = pixels(self.folder / "big.png")
        numpy.testing.assert_array_equal(counts, counts[::-1])  # the strips do not meet in the middle row
        numpy.testing.assert_array_equal(picture, picture[::-1])
        self.assertGreater(len(numpy.unique(counts)), 5)

    def test_channels_are_in_order(self):
        self.call("render", "--device", DEVICE, "--size", "1x1", "--center", "0,0", "--palette", "sorbet",
                  "-o", "dot.png")
        self.assertEqual(pixels(self.folder / "dot.png").tolist(), [[[0x1D, 0x12, 0x33]]])

    def test_a_file_is_a_location_however_it_was_saved(self):
        text = json.dumps({"schema": 1, "note": "é", "view": {"center": ["0.2925", "0.0149"], "span": "5e-3",
                                                              "iterations": 5000}}, indent=1, ensure_ascii=False)
        wanted = self.counts("elephant", "--size", "20x9")
        for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
            (self.folder / "my place é.JSON").write_bytes(text.replace("\n", "\r\n").encode(encoding))
            numpy.testing.assert_array_equal(self.counts("my place é.JSON", "--size", "20x9"), wanted)

    def test_lost_precision_is_a_warning_for_direct_kernels(self):
        deep = "render", "--device", DEVICE, "--span", "1e-400", "--size", "4x4", "-o", "a.png"
        self.assertIn("double precision runs out", self.call(*deep, "--kernel", "tuned").stderr)
        self.assertNotIn("precision", self.call(*deep).stderr)

    def test_a_blank_picture_is_a_warning_unless_it_is_known_to_be_inside(self):
        def warns(*arguments):
            return "warning: nothing in the picture escaped" in self.call("render", *arguments, *TINY, "-o", "a.png").stderr
        self.assertTrue(warns(*SPIRAL, "--iterations", 1000))
        self.assertTrue(warns("seahorse", "--iterations", 100, "--samples", 2))
        self.assertFalse(warns("seahorse"))
        for center, span in ("-0.1,0.2", "0.1"), ("-1,0", "1e-50"), ("-0.1226,0.7449", "1e-3"), ("-1.7549,0", "1e-30"):
            self.assertFalse(warns("--center", center, "--span", span), center)

    def test_an_automatic_limit_is_said_and_saved_and_draws_as_that_number(self):
        for place in SPIRAL, ["elephant"]:
            said = self.call("render", *place, *TINY, "--iterations", "auto", "-o", "a.png").stderr
            limit = self.report("location", "a.png")["view"]["iterations"]
            self.assertIn(f"chose --iterations {limit}\n", said)
            self.assertNotIn("warning", said)
            counts = self.counts(*place, *TINY, "--iterations", limit, "-o", "b.png")
            self.assertEqual((self.folder / "a.png").read_bytes(), (self.folder / "b.png").read_bytes())
            more = self.counts(*place, *TINY, "--iterations", 16 * limit)
            self.assertLess(((counts == 0) & (more > 0)).mean(), 0.01)
        self.refused(["location", "--iterations", "auto"], 2, "--iterations")

    def limit(self, *arguments):
        self.call("render", *arguments, *TINY, "-o", "a.png")
        return self.report("location", "a.png")["view"]["iterations"]

    def test_a_limit_is_automatic_unless_it_was_chosen_for_this_view(self):
        (self.folder / "posted.txt").write_text(f"{SPIRAL[1]} zoom 4e20\n")
        self.call("location", "--center", SPIRAL[1], "--iterations", 77, "-o", "shallow.json")
        wanted = self.counts(*SPIRAL, *TINY, "--iterations", "auto")
        self.assertGreater((wanted > 0).mean(), 0.95)
        for place in SPIRAL, ["posted.txt"], ["shallow.json", *SPIRAL[2:]], ["elephant", *SPIRAL]:
            numpy.testing.assert_array_equal(self.counts(*place, *TINY), wanted, place)
        for place in (["shallow.json"], ["shallow.json", "--angle", 30, "--mirror"], [*SPIRAL, "--iterations", 77],
                      ["--center", f"{SPIRAL[1]} zoom 4e20 iterations 77"]):
            self.assertEqual(self.limit(*place), 77, place)
        self.assertEqual(self.limit("--center", "-0.1226,0.7449", "--span", "1e-3"), 1000)  # inside

    def test_a_moved_location_keeps_its_limit_where_the_search_sees_nothing(self):
        """At 1/4 + e, an orbit escapes after pi / sqrt(e) iterations: here 18 million, which no probe tries."""
        self.call("location", "--center", "0.25000000000003,0", "--span", "2e-18", "--iterations", 19e6, "-o", "a.json")
        self.assertGreater(self.counts("a.json", "--span", "1e-18", "--size", "1x1")[0, 0], 18e6)

    def test_a_width_is_the_pictures_width_unless_a_flag_gives_the_span(self):
        def span(name):
            return float(self.report("location", name)["view"]["span"])
        posted = "x = -0.5, y = 0.25, width = 3"
        (self.folder / "posted.txt").write_text(posted)
        size = ["--size", "48x16", "--device", DEVICE]
        for flags, wanted in ((["--center", posted, *size], 1), ([*size, "--center", posted], 1), (["posted.txt", *size], 1),
                              (["posted.txt", *size, "--span", 2], 2), (["--center", posted, "--zoom", 2, *size], 2),
                              (["--span", 2, "--center", posted, *size], 2)):
            self.call("render", *flags, "-o", "a.png")
            self.assertAlmostEqual(span("a.png"), wanted, 14, flags)
        self.call("zoom", "--center", "x = 0, y = 1, width = 0.3", "--from", "posted.txt", *size, "--seconds", 1,
                  "--fps", 2, "-o", "film/")
        self.assertAlmostEqual(span("film/frame-000001.png"), 1, 14)
        self.assertAlmostEqual(span("film/frame-000002.png"), 0.1, 14)

    def test_a_film_has_one_automatic_limit_in_every_shard_that_serves_its_whole_way(self):
        def files(name):
            return {path.name: path.read_bytes() for path in (self.folder / name).iterdir()}
        film = "zoom", *SPIRAL, *TINY, "--seconds", 1, "--fps", 6
        self.assertRegex(self.call(*film, "--iterations", 1000, "-o", "blank/").stderr,
                         r"nothing in \d of the frames.*--iterations auto")
        self.assertIn("another film", self.call(*film, "-o", "blank/", status=1).stderr)
        self.assertNotIn("warning", self.call(*film, "-o", "whole/").stderr)
        for shard in "2/2", "1/2":
            self.call(*film, "--shard", shard, "-o", "shared/")
        (self.folder / "shared/frame-000005.png").unlink()
        self.call(*film, "--iterations", "auto", "-o", "shared/")
        self.assertEqual(files("shared"), files("whole"))
        # This target is inside, and needs no limit, but the valley on the way to it does.
        self.call("zoom", "--center", "-0.74,0.1", "--span", "1e-5", *TINY, "--seconds", 1, "--fps", 1, "-o", "valley/")
        self.assertGreater(self.report("location", "valley/frame-000001.png")["view"]["iterations"], 1000)

    def test_a_failed_write_keeps_the_old_file(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        for flag, old in ("-o", b"\x89PNG precious"), ("--counts", b"\x93NUMPY precious"):
            (self.folder / "old").write_bytes(old)
            self.refused(["render", "--device", DEVICE, "--size", "300x200", flag, "old"], 1,
                         "File too large", preexec_fn=limit_file_size)
            self.assertEqual((self.folder / "old").read_bytes(), old)

    def test_an_interruption_leaves_nothing(self):
        with subprocess.Popen([PROGRAM, "render", "--device", DEVICE, "--kernel", "rolled", "--iterations", "4e9",
                               "-o", "a.png"], cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
            until(lambda: staged_sizes(process, self.folder), "the staged file")
            process.terminate()
            self.assertIn("cancelled", process.communicate(timeout=60)[1])
        self.assertEqual((process.returncode, os.listdir(self.folder)), (-signal.SIGTERM, []))

    def test_each_instruction_set_can_be_forced_and_gives_the_same_counts(self):
        flags = Path("/proc/cpuinfo").read_text().split()
        sets = [("portable", "portable code", "processor"), ("avx2", "AVX2", "avx2"), ("AVX512", "AVX-512", "avx512vl")]
        counts = set()
        for name, label, flag in sets:
            env = {"MANDELROLL_SIMD": name}
            arguments = ["render", "elephant", "--size", "61x35", "--device", "cpu", "--counts", "a.npy"]
            if flag not in flags:
                self.refused(arguments, 1, f"has no {label}", env=env)
                continue
            self.assertIn(label, self.call("info", env=env).stdout)
            self.call(*arguments, env=env)
            counts.add((self.folder / "a.npy").read_bytes())
        self.assertEqual(len(counts), 1)
        self.refused(arguments, 1, "portable, avx2 or avx512", env={"MANDELROLL_SIMD": "sse9"})


main()
