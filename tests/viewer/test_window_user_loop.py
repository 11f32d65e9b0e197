"""Editing a loop while the window runs it."""
import os
import sys
import time
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, main, pixels
from user_loops import ENDLESS, FIFTH, PLAIN, SYNTAX_ERROR, UNROLLED, WILD_POINTER
from window import WindowCase, window_environment

MARK = (0x39, 0xFF, 0x88)
STARTED = time.monotonic()


class UserWindow(WindowCase):
    known = None

    def note(self, text):
        """A card that hangs may take the test with it, so the log says how far it came."""
        if DEVICE == "cuda":
            print(f"\n  {time.monotonic() - STARTED:.1f} s: {text}", end=" ", file=sys.stderr, flush=True)

    def start(self, *arguments, size="200x150"):
        self.open("--iterations", "100", "--samples", "1", "--fps", "20", *arguments, size=size)

    def start_with_file(self, size="200x150"):
        self.file = self.folder / "my loop.cu"
        self.file.write_text(PLAIN)
        self.start("--kernel", self.file, size=size)
        return self.running(1)

    def outcome(self):
        """Waits for any outcome of the latest save, so that a wrong outcome fails at once with its own message."""
        def news(loop):
            return loop["problem"], len(loop["versions"])
        def has_come(shot):
            loop = shot.get("user_loop")
            return (loop and loop["status"] != "building" and news(loop) != self.known
                    and (loop["status"] != "running" or loop["check"]))
        shot = self.shot_when(has_come)
        self.known = news(shot["user_loop"])
        self.note(shot["user_loop"]["problem"] or "running")
        return shot

    def running(self, number, torn=False):
        """Waits until that version has been compared with rolled. A `torn` save may first be read half written."""
        shot = self.outcome()
        if torn and shot["user_loop"]["problem"]:
            shot = self.outcome()
        loop = shot["user_loop"]
        self.assertEqual(loop["status"], "running", loop)
        self.assertEqual(loop["versions"][0]["version"], number)
        return shot

    def problem(self, words, status="refused"):
        loop = self.outcome()["user_loop"]
        self.assertEqual(loop["status"], status, loop)
        self.assertIn(words, loop["problem"])
        return loop

    def assert_draws(self, number):
        """Moves to a new view first, so that an old picture cannot pass."""
        before = self.shot()["view"]
        self.xdo("key", "Tab", "Right")
        shot = self.shot_when(lambda shot: shot["view"] != before and shot["user_loop"]["check"])
        self.assertEqual((shot["kernel"], shot["user_loop"]["versions"][0]["version"]), (self.file.stem, number))
        self.assertEqual(shot["device"]["kind"], DEVICE)
        self.assertEqual(shot["user_loop"]["check"]["differing_pixels"], 0)
        self.note(f"version {number} draws")
        self.assert_equals_render(shot)

    def test_saves_of_every_kind_reload_and_the_last_good_version_outlives_the_rest(self):
        self.assertEqual(self.start_with_file()["user_loop"]["check"]["differing_pixels"], 0)
        self.shot_when(lambda shot: time.sleep(0.3) or shot["user_loop"]["versions"][0]["speedup"])
        with self.file.open("w") as file:  # in two writes
            file.write(UNROLLED[:200])
            file.flush()
            time.sleep(0.1)
            file.write(UNROLLED[200:])
        versions = self.running(2, torn=True)["user_loop"]["versions"]
        self.assertEqual([(row["version"], row["median_ms"] > 0, row["on_this_view"]) for row in versions],
                         [(2, True, True), (1, True, True)])

        self.file.write_text(SYNTAX_ERROR)
        self.assertEqual(self.problem("oops")["line"], 8)
        self.file.unlink()
        self.problem("gone", "gone")
        self.assert_draws(2)

        (self.folder / "draft").write_text(PLAIN)
        os.rename(self.folder / "draft", self.file)
        self.running(3)
        (self.folder / "draft").write_text(UNROLLED)
        os.rename(self.file, self.folder / "backup~")
        os.rename(self.folder / "draft", self.file)
        self.running(4, torn=True)

        self.file.write_text(WILD_POINTER)
        self.problem("illegal address, with steps = 37")
        self.assert_draws(4)
        self.file.write_text(ENDLESS)
        self.problem("an endless loop: with steps = 1,")
        self.assert_draws(4)
        self.quit()

    def test_a_fifth_of_the_steps_is_different_work_with_its_pixels_marked(self):
        self.start_with_file(size="640x400")
        self.file.write_text(FIFTH)
        shot = self.running(2)
        self.assertIn("a fifth of the work", shot["user_loop"]["check"]["reason"])
        row, = [row for row in shot["timings"] if row["kernel"] == "my loop"]
        self.assertEqual((row["verdict"], row["speedup"]), ("different-work", None))
        self.call("render", shot["png"], "--size", "640x400", "--device", DEVICE, "--counts", "right.npy")
        right = numpy.load(self.folder / "right.npy")[:350, 310:]  # beside the panel, and above the buttons
        marked = (pixels(shot["png"])[:350, 310:] == MARK).all(axis=2)
        self.assertTrue(marked[right > 20].any())
        if shot["user_loop"]["check"]["compared_pixels"] == 640 * 400:  # a busy machine compares fewer pixels
            self.assertTrue(marked[right > 20].all() and not marked[right == 0].any())
        self.assertEqual([row["kernel"] for row in shot["timings"] if not row["correct"]], ["my loop"])

        (self.folder / "other.cu").write_text(PLAIN)  # another file has a history of its own
        (self.folder / "link").symlink_to("other.cu")
        os.rename(self.folder / "link", self.file)
        self.assertEqual(len(self.running(1)["user_loop"]["versions"]), 1)

    def test_9_writes_a_starter_and_leaves_an_older_file_alone(self):
        self.start()
        (self.shots / "mine.cu").write_text("#error not mine to compile")
        self.xdo("key", "9")
        self.file = self.shots / "mine2.cu"
        shot = self.running(1)
        self.assertEqual((shot["kernel"], shot["user_loop"]["file"]), ("mine2", str(self.file.resolve())))
        self.xdo("key", "1")
        self.shot_when(lambda shot: shot["kernel"] == "rolled")
        self.xdo("key", "9")
        self.assert_draws(1)
        self.assertEqual((self.shots / "mine.cu").read_text(), "#error not mine to compile")
        self.assertIn(f"wrote {self.file.resolve()}", self.quit())

    def test_frames_are_the_users_or_there_are_none(self):
        def view(text, status):
            (self.folder / "mine.cu").write_text(text)
            return self.call("--kernel", "mine.cu", "--device", DEVICE, "--size", "64x48", "--frames", 2,
                             env=window_environment(), status=status)
        self.assertIn("ending with mine", view(PLAIN, 0).stdout)
        self.assertIn("no frames to time", view(SYNTAX_ERROR, 1).stderr)


main()
