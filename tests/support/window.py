"""Drives a real window with xdotool, and reads it through its own screenshots."""
import atexit
import functools
import json
import os
import subprocess
import tempfile
import time

from product import DEVICE, PROGRAM, SANITIZED, Case, environment, pixels, require_drawn_display


@functools.cache
def display():
    if "MR_TEST_DISPLAY" in os.environ:
        return os.environ["MR_TEST_DISPLAY"]
    server = subprocess.Popen("Xvfb -displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset".split(),
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    atexit.register(lambda: (server.terminate(), server.communicate()))
    return ":" + server.stdout.readline().strip()


def window_environment(**more):
    # Mesa and Xlib keep memory until the process ends, and are unloaded before it is reported.
    # Nor can ThreadSanitizer see how Mesa's own threads wait for each other.
    options = {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "ignore_noninstrumented_modules=1"}
    return {"DISPLAY": display(), **(options if SANITIZED else {}), **more}


def until(condition, what):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"never came: {what}")
        time.sleep(0.03)
    return result


class WindowCase(Case):
    @classmethod
    def setUpClass(cls):
        if DEVICE == "cuda":
            require_drawn_display()

    def launch(self, command, env, **options):
        self.log = log = tempfile.TemporaryFile("w+")  # a full pipe would block the window
        self.process = process = subprocess.Popen(
            command, env=environment(**window_environment(**env)), stderr=log, **options)
        self.addCleanup(lambda: (process.kill(), process.wait(), log.close()))

    def open(self, *arguments, size="641x403", device=DEVICE, program=PROGRAM, **env):
        self.shots = self.folder / "my shots é"
        self.launch([program, "--device", device, "--size", size, "--screenshots", self.shots, *arguments], env)
        self.window = until(lambda: self.alive() and self.xdo(
            "search", "--onlyvisible", "--name", "^Mandelroll$", check=False), "the window")
        self.point(5, 5)
        # SDL replaces its window as it picks a visual, so the first one found may not be the last.
        presses = []
        def count():
            return len(list(self.shots.glob("*.png")))
        def answers():
            presses.append(self.xdo("key", "s"))
            deadline = time.monotonic() + 0.3
            until(lambda: count() or time.monotonic() > deadline, "the time to press again")
            self.point(5, 5)
            return count()
        until(answers, "the first screenshot")
        # After a slow start more screenshots are on their way. Wait, so that none is taken for a later one.
        until(lambda: count() == len(presses) or count() == (time.sleep(0.15 * len(presses)) or count()),
              "the last of the first screenshots")

    def messages(self):
        """All that the program printed, once it has ended."""
        self.process.wait(timeout=60)
        self.log.seek(0)
        return self.log.read()

    def alive(self):
        if self.process.poll() is not None:
            self.fail(f"the program ended: {self.messages()}")
        return True

    def xdo(self, *arguments, check=True):
        return subprocess.run(["xdotool", *map(str, arguments)], env=environment(DISPLAY=display()),
                              capture_output=True, text=True, check=check).stdout.strip()

    def point(self, x, y):
        self.alive()
        self.window = self.xdo("search", "--onlyvisible", "--name", "^Mandelroll$", check=False)
        self.xdo("mousemove", "--window", self.window, x, y, check=False)

    def shot(self, key="s"):
        """The JSON of a new screenshot, with the PNG's path under "png". Rows with no result are moved from
        "timings" to "untimed"."""
        before = set(self.shots.glob("*[0-9].png"))  # and not E's -4k.png
        self.xdo("key", key)
        png = until(lambda: self.alive() and set(self.shots.glob("*[0-9].png")) - before, "a screenshot").pop()
        shot = json.loads(png.with_suffix(".json").read_text())
        return {**shot, "png": png, "timings": [row for row in shot["timings"] if row["correct"] is not None],
                "untimed": [row for row in shot["timings"] if row["correct"] is None]}

    def click(self, name):
        """Clicks a button or a row, wherever a screenshot says that it is."""
        self.click_box(until(lambda: self.shot()["buttons"].get(name), f"the button {name}"))

    def click_box(self, box):
        x, y, width, height = box
        self.point(x + width // 2, y + height // 2)
        self.xdo("click", 1)

    def shot_when(self, condition=lambda shot: True):
        def attempt():
            shot = self.shot()
            return shot["settled"] and condition(shot) and shot
        return until(attempt, "a settled screenshot that meets the condition")

    def quit(self):
        self.xdo("key", "q")
        text = self.messages()
        self.assertEqual(self.process.returncode, 0, text)
        return text

    def assert_equals_render(self, shot, device=DEVICE):
        self.call("render", shot["png"].with_suffix(".json"), "--size", "%dx%d" % tuple(shot["size"]),
                  "--samples", shot["samples"], "--device", device, "-o", "fresh.png")
        self.assertEqual(abs(pixels(shot["png"]) - pixels(self.folder / "fresh.png")).max(), 0)

    def assert_is_much_like_render(self, shot):
        """The window's reference orbit may be another than render's, which moves chaotic pixels."""
        self.call("render", shot["png"].with_suffix(".json"), "--size", "%dx%d" % tuple(shot["size"]),
                  "--samples", shot["samples"], "--device", DEVICE, "-o", "fresh.png")
        differences = abs(pixels(shot["png"]) - pixels(self.folder / "fresh.png")).max(axis=2)
        self.assertLess((differences > 2).mean(), 0.01)
