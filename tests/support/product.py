"""Runs the program as a user would. MR_PROGRAM names it, and MR_TEST_DEVICE is cpu or cuda."""
import atexit
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("MR_PROGRAM", str(ROOT / "build/mandelroll"))
DEVICE = os.environ.get("MR_TEST_DEVICE", "cpu")
SANITIZED = bool(os.environ.get("MR_SANITIZED"))
KERNELS = ["rolled", "pragma5", "manual5", "deferred", "tuned"]
DEEP_KERNELS = ["perturb", "bla", "fp32"]
KERNEL_KEYS = "12345678"  # the keys of KERNELS + DEEP_KERNELS, in that order
FACTORS = [1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128]
UNROLLED = [(form, n) for form in ("pragma", "manual", "deferred") for n in FACTORS] + [("deferred", 256)]
SKIPPED = 77
NO_HARDWARE = "this machine lacks "

# Nothing that a test starts may see or change the user's own bookmarks, caches or settings.
XDG_FOLDER = tempfile.TemporaryDirectory()
atexit.register(XDG_FOLDER.cleanup)
os.environ.update({f"XDG_{kind}_HOME": f"{XDG_FOLDER.name}/{kind}" for kind in ("DATA", "CACHE", "CONFIG", "STATE")})


def environment(**changes):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    return {**{k: v for k, v in os.environ.items() if k not in hidden}, **changes}


def pixels(path):
    with Image.open(path) as image:
        return numpy.array(image.convert("RGB")).astype(int)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *arguments, status=0, env=None, program=PROGRAM, **options):
        result = subprocess.run([program, *map(str, arguments)], cwd=self.folder, text=True,
                                capture_output=True, env=environment(**env or {}), timeout=200,
                                **options)
        if status is not None:
            self.assertEqual(result.returncode, status, f"{arguments}: {result.stderr}")
        return result

    def report(self, *arguments):
        document = json.loads(self.call(*arguments, "--json", "-").stdout)
        self.assertEqual(document["schema"], 1)
        return document

    def refused(self, arguments, status, words, **options):
        """Checks that the command fails with one line that has the words, prints nothing else, and leaves no file."""
        before = sorted(self.folder.iterdir())
        result = self.call(*arguments, status=status, **options)
        self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1), result.stderr)
        self.assertIn(words, result.stderr)
        self.assertEqual(sorted(self.folder.iterdir()), before)


def needs_hardware(is_present, what):
    """A decorator that skips a case on a machine without `what`. CI excuses no other skip."""
    return unittest.skipUnless(is_present, NO_HARDWARE + what)


class Outcomes(unittest.TextTestResult):
    """Prints each case's outcome as cmocka does, for tests/all_ran.py."""

    def addSuccess(self, test):
        super().addSuccess(test)
        print("[       OK ]", test.id().split(".")[-1], flush=True)

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        label = "[ HARDWARE ]" if reason.startswith(NO_HARDWARE) else "[  SKIPPED ]"
        print(label, f"{test.id().split('.')[-1]}: {reason}", flush=True)


class Runner(unittest.TextTestRunner):
    resultclass = Outcomes


def skip_without(what):
    """Ends the suite as skipped, or as failed if MR_REQUIRE_GPU is set and the suite is to run on a card."""
    print("this needs", what)
    sys.exit(1 if DEVICE == "cuda" and os.environ.get("MR_REQUIRE_GPU") else SKIPPED)


def require_drawn_display():
    if "MR_TEST_DISPLAY" not in os.environ:
        skip_without("an X server that the card draws, in MR_TEST_DISPLAY")


def main():
    info = subprocess.run([PROGRAM, "info", "--json", "-"], capture_output=True, check=True,
                          env=environment())
    if DEVICE not in [device["kind"] for device in json.loads(info.stdout)["devices"]]:
        skip_without("a GPU: " + json.loads(info.stdout)["unavailable"][0]["reason"])
    unittest.main(module="__main__", testRunner=Runner)
