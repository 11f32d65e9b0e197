import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from product import DEVICE, KERNELS, PROGRAM, Case, main, pixels
from window import until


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
        numpy.testing.assert_array_equal(counts, counts[::-1])  # the cut is not in the middle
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
        self.assertNotIn("warning", self.call(*deep).stderr)

    def test_a_failed_write_keeps_the_old_file(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        (self.folder / "old").write_text("precious")
        for flag in "-o", "--counts":
            self.refused(["render", "--device", DEVICE, "--size", "300x200", flag, "old"], 1,
                         "File too large", preexec_fn=limit_file_size)
        self.assertEqual((self.folder / "old").read_text(), "precious")

    def test_an_interruption_leaves_nothing(self):
        with subprocess.Popen([PROGRAM, "render", "--device", DEVICE, "--kernel", "rolled", "--iterations", "4e9",
                               "-o", "a.png"], cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
            until(lambda: os.listdir(self.folder), "the temporary file")
            process.terminate()
            self.assertIn("cancelled", process.communicate(timeout=60)[1])
        self.assertEqual((process.returncode, os.listdir(self.folder)), (1, []))


main()
