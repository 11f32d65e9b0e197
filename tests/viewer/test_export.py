"""The paused window's refinement, and exports (key E)."""
import signal
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, main
from window import WindowCase, until

CHEAP = ["--iterations", "30"]
# On a CPU, an export of this outlasts the test, and a small frame is quick.
ENDLESS = ["elephant", "--samples", "1024"]


class Export(WindowCase):
    def exports(self):
        return list(self.shots.glob("*-4k.png"))

    def begin_export(self):
        self.xdo("key", "e")
        until(lambda: self.shot()["exporting"], "the export's start")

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
