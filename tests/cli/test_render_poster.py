"""Antialiased and large pictures, the PNG files that hold them, and the memory that they take."""
import os
import resource
import struct
import subprocess
import sys
import unittest
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from product import DEVICE, PROGRAM, SANITIZED, Case, main, pixels


def light(levels):
    encoded = levels / 255
    return numpy.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


class Poster(Case):
    def render(self, *arguments, device=DEVICE):
        self.call("render", *arguments, "--device", device, "-o", "a.png")
        return self.folder / "a.png"

    def strict_rows(self, path):
        """Returns the pixels, and checks every checksum and length, which Pillow does not."""
        data, chunks = path.read_bytes()[8:], []
        while data:
            length, kind = struct.unpack(">I4s", data[:8])
            self.assertEqual(zlib.crc32(data[4:8 + length]).to_bytes(4, "big"), data[8 + length:12 + length])
            chunks.append((kind, data[8:8 + length]))
            data = data[12 + length:]
        self.assertEqual((chunks[0][0], chunks[-1][0]), (b"IHDR", b"IEND"))
        width, height = struct.unpack(">II", chunks[0][1][:8])
        stream = zlib.decompressobj()
        rows = stream.decompress(b"".join(body for kind, body in chunks if kind == b"IDAT"))
        self.assertEqual((stream.eof, stream.unused_data), (True, b""))
        return numpy.frombuffer(rows, "u1").reshape(height, 1 + 3 * width)[:, 1:].reshape(height, width, 3)

    def test_samples_come_near_a_larger_picture_scaled_down_in_linear_light(self):
        place = ["elephant", "--iterations", 300, "--angle", 20]
        large = pixels(self.render(*place, "--size", "640x480")).reshape(30, 16, 40, 16, 3)
        wanted = light(large).mean(axis=(1, 3))
        errors = [abs(light(pixels(self.render(*place, "--size", "40x30", "--samples", n))) - wanted).mean()
                  for n in (1, 16, 256)]
        self.assertLess(errors[1], errors[0] / 3)
        self.assertLess(errors[2], errors[1] / 2)
        self.assertLess(errors[2], abs(light(large.mean(axis=(1, 3))) - wanted).mean() / 3)

    def test_the_file_is_valid_and_the_same_on_any_device_and_number_of_threads(self):
        for size in "1x1", "3x20000", "50000x3", "1501x1403":
            place = ["--size", size, "--iterations", 12, "--samples", 2]
            alone = self.render(*place, "--threads", 1, device="cpu").read_bytes()
            path = self.render(*place)
            self.assertTrue(path.read_bytes() == alone, size)
            self.assertTrue((self.strict_rows(path) == pixels(path)).all(), size)

    def test_the_longest_sides_need_little_memory_and_match_a_small_picture(self):
        short = 36 if SANITIZED else 600
        for width, height in (65536, short), (short, 65536):
            place = ["--center", "-0.1,0.9", "--iterations", 20, "--angle", 10, "--device", DEVICE]
            process = subprocess.Popen([PROGRAM, "render", *map(str, place), "--size", f"{width}x{height}", "--span",
                                        str(height / 4096), "-o", "a.png", "--counts", "a.npy"], cwd=self.folder)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            self.assertEqual(process.returncode, 0)
            if DEVICE == "cpu" and not SANITIZED:
                self.assertLess(usage.ru_maxrss, 300_000)
            across, down = min(width, 3000), min(height, 3000)  # one strip, with pixels of the same size
            self.call("render", *place, "--size", f"{across}x{down}", "--span", down / 4096, "--counts", "b.npy")
            top, left = (height - down) // 2, (width - across) // 2
            middle = numpy.load(self.folder / "a.npy", mmap_mode="r")[top:top + down, left:left + across]
            numpy.testing.assert_array_equal(middle, numpy.load(self.folder / "b.npy"))
            self.assertGreater(len(numpy.unique(middle)), 5)

    @unittest.skipIf(SANITIZED or DEVICE != "cpu", "a sanitizer and CUDA need more address space")
    def test_a_film_is_made_in_little_memory_and_a_larger_machine_takes_its_limit(self):
        def little_memory():
            resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))
        self.call("location", "--center", "0.2500000001,0", "--span", "2e-16", "-o", "valley.json")
        film = ["zoom", "valley.json", "--from", "valley.json", "--span", "1e-16", "--size", "8x8", "--device", "cpu",
                "--threads", 1, "--seconds", 1, "--fps", 2, "-o", "film/"]
        self.assertIn("25 MiB", self.call(*film, "--shard", "1/2", preexec_fn=little_memory).stderr)
        self.assertNotIn("chose", self.call(*film, "--shard", "2/2").stderr)
        first, second = (self.report("location", f"film/frame-00000{n}.png")["view"]["iterations"] for n in (1, 2))
        self.assertEqual(first, second)

    def test_a_full_disk_is_named(self):
        self.refused(["render", "--device", DEVICE, "--size", "2000x2200", "--iterations", 9, "-o", "/dev/full"], 1,
                     "No space left on device")

    def test_samples_are_checked(self):
        for samples in 0, 1025, "2.5", "many":
            self.refused(["render", "--samples", samples, "-o", "a.png"], 2, "--samples")


main()
