"""The paused window's refinement, and exports (E, and the export panel)."""
import signal
import subprocess
import sys
import time
from pathlib import Path

from PIL import ImageGrab

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, main, pixels
from window import WindowCase, display, until

CHEAP = ["--iterations", "30"]
# On a CPU, an export of this outlasts the test, and a small frame is quick.
ENDLESS = ["elephant", "--samples", "1024"]


class Export(WindowCase):
    def exports(self):
        return list(self.shots.glob("*-4k.png"))

    def begin_export(self):
        self.xdo("key", "e")
        until(lambda: self.shot()["exporting"], "the export's start")

    def save_typed(self, size, *, film):
        """Saves from the panel, by keys, and returns the panel's state just before."""
        self.shot_when()
        self.xdo("key", "shift+e", *(["Down", "Right", "Right"] if film else ["Left"]))
        self.xdo("type", size)
        panel = until(lambda: (shot := self.shot("F12")["save"])["estimate_ms"] and shot, "an estimate")
        self.xdo("key", "Return")
        return panel

    def wakings(self):
        return sum(int(line.split()[1]) for status in Path(f"/proc/{self.process.pid}/task").glob("*/status")
                   for line in status.read_text().splitlines() if "ctxt_switches" in line)

    def test_a_paused_picture_refines_to_renders_and_then_sleeps(self):
        self.open(*CHEAP, size="333x201")
        self.xdo("key", "Tab")
        self.assertEqual(self.shot_when()["samples"], 1)
        self.xdo("key", "space")
        self.assert_equals_render(self.shot_when(lambda shot: shot["samples"] == 16))
        self.xdo("key", "p")
        self.assert_equals_render(self.shot_when(lambda shot: (shot["samples"], shot["palette"]) == (16, "ember")))
        self.xdo("key", "Right")
        self.assert_equals_render(self.shot_when(lambda shot: shot["samples"] == 16))
        if DEVICE == "cpu":  # a driver has threads of its own
            until(lambda: self.wakings() == (time.sleep(0.5) or self.wakings()), "half a second with no thread awake")
        self.xdo("key", "space")
        self.assert_equals_render(self.shot_when(lambda shot: shot["samples"] == 1))
        self.quit()

    def test_an_export_is_renders_picture_and_outlives_the_window(self):
        self.open(*CHEAP, "--samples", "2", "--angle", "30", "--palette", "ink", size="200x150")
        self.xdo("key", "e", "Left", "p")
        messages = self.quit()
        (export,) = self.exports()
        self.assertIn(f"export saved: {export}", messages)
        self.call("render", export, "--size", "3840x2160", "--samples", 2, "--device", DEVICE, "-o", "again.png")
        self.assertTrue(export.read_bytes() == (self.folder / "again.png").read_bytes())
        self.assertEqual(self.report("location", export)["view"]["angle"], 30)

    def test_a_picture_of_a_typed_size_is_renders_even_when_deep(self):
        place = ["--center", "0,1", "--span", "1e-30", "--iterations", "300"]
        self.open(*place, "--samples", "2", size="200x150")
        self.assertEqual(self.save_typed("301x77", film=False)["size"], [301, 77])
        messages = self.quit()
        (export,) = self.shots.glob("*-301x77.png")
        self.assertIn(f"export saved: {export}", messages)
        self.call("render", export, "--size", "301x77", "--samples", 2, "--device", DEVICE, "-o", "again.png")
        self.assertEqual(abs(pixels(export) - pixels(self.folder / "again.png")).max(), 0)

    def test_a_film_is_zooms_video(self):
        self.open("seahorse", "--iterations", "200", size="200x150")
        place = self.shot_when()["png"]
        self.save_typed("64x36", film=True)
        self.quit()
        (film,) = self.shots.glob("*-64x36.mp4")
        self.call("zoom", place, "--size", "64x36", "--device", DEVICE, "-o", "again.mp4")
        decoded = [subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "framemd5", "-"])
                   for path in (film, self.folder / "again.mp4")]
        self.assertEqual(*decoded)

    def test_without_ffmpeg_a_film_is_zooms_folder(self):
        self.open("--center", "0,1", "--span", "1e-16", size="200x150", PATH=str(self.folder))
        place = self.shot_when()["png"]
        self.save_typed("17x9", film=True)
        messages = self.quit()
        (film,) = self.shots.glob("*-17x9-frames")
        self.assertIn(f"export saved: {film}", messages)
        self.call("zoom", place, "--size", "17x9", "--iterations", "auto", "--device", DEVICE, "-o", "again/")
        frames = [{path.name: path.read_bytes() for path in folder.iterdir()}
                  for folder in (film, self.folder / "again")]
        self.assertGreater(len(frames[0]), 100)
        self.assertTrue(frames[0] == frames[1])

    def test_quitting_keeps_the_window_up_until_the_export_is_cancelled(self):
        self.open(*ENDLESS, size="320x240", device="cpu")
        self.begin_export()
        self.xdo("key", "q")
        x, y, width, height = until(lambda: "Stay" in (buttons := self.shot()["buttons"]) and buttons,
                                    "the wait")["cancel export"]
        self.point(x + width // 2, y + height // 2)
        self.xdo("click", 1)
        self.assertIn("export cancelled", self.messages())
        self.assertEqual((self.process.returncode, self.exports()), (0, []))

    def test_nothing_is_timed_during_an_export_and_esc_stops_it(self):
        self.open(*ENDLESS, size="64x48", device="cpu")
        self.begin_export()
        self.xdo("key", "Right", "b")
        for _ in range(3):
            shot = self.shot_when()
            self.assertEqual([shot[key] for key in ("exporting", "timings", "frame", "raced")], [True, [], None, False])
        until(lambda: self.xdo("key", "Escape") or time.sleep(0.5) or not self.shot()["exporting"], "the stop")
        self.xdo("key", "b")
        self.shot_when(lambda shot: time.sleep(0.3) or shot["raced_all"])
        self.assertIn("export cancelled", self.quit())
        self.assertEqual((self.exports(), list(self.shots.glob(".*"))), ([], []))

    def test_progress_is_redrawn_with_no_input(self):
        self.open("elephant", "--samples", "16", "--threads", "1", size="320x240", device="cpu")
        self.xdo("key", "space")
        self.shot_when(lambda shot: shot["samples"] == 16)
        self.xdo("key", "e")
        seen = set()  # notices that come and go account for at most five pictures
        until(lambda: time.sleep(0.2) or seen.add(ImageGrab.grab(xdisplay=display()).tobytes()) or len(seen) > 7,
              "moving progress")
        self.process.send_signal(signal.SIGINT)
        self.assertIn("export cancelled", self.messages())

    def test_ctrl_c_cancels_an_export(self):
        self.open(*ENDLESS, size="64x48", device="cpu")
        self.begin_export()
        self.process.send_signal(signal.SIGINT)
        self.assertIn("export cancelled", self.messages())
        self.assertEqual((self.exports(), list(self.shots.glob(".*"))), ([], []))

    def test_an_export_that_cannot_be_written_says_why(self):
        self.open(*CHEAP, size="64x48")
        self.shot()
        self.shots.rename(self.folder / "elsewhere")
        self.xdo("key", "e")
        self.assertRegex(self.quit(), "export failed: cannot write .*: No such file")


main()
