"""The chart of unroll factors (key R), and clicks in panels, in a real window."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, UNROLLED, main, pixels
from window import WindowCase


def is_complete(shot):
    return shot.get("unroll", {}).get("complete")


class Dial(WindowCase):
    def test_the_chart_fills_and_its_points_draw_the_picture(self):
        self.open("--iterations", "30", "--samples", "1", size="48x32")
        self.xdo("key", "space", "r")
        dial = self.shot_when(is_complete)["unroll"]
        self.assertEqual([(row["form"], row["factor"]) for row in dial["results"][1:]], UNROLLED)
        self.assertTrue(all(row["correct"] and row["speedup"] > 0 for row in dial["results"]))
        fastest = max(dial["results"][1:], key=lambda row: row["speedup"])["kernel"]
        self.xdo("key", "Right")
        shot = self.shot_when(lambda shot: shot["frame"] and shot["frame"]["kernel"] == fastest)
        self.assertEqual(shot["unroll"]["elapsed_ms"], dial["elapsed_ms"])
        self.xdo("key", "r", "o", "b")
        shot = self.shot_when(lambda shot: shot["raced_all"])
        row, = [row for row in shot["timings"] if row["kernel"] == fastest]
        self.assertEqual((shot["control"], row["speedup"], row["verdict"]), (fastest, 1, "same"))
        self.xdo("key", "Tab")
        self.assert_equals_render(self.shot_when())
        self.quit()

    def test_a_click_runs_a_row_and_home_stands_beside_the_panel(self):
        self.open("--iterations", "10", "--samples", "1", "--fps", "5", size="900x400")
        self.xdo("key", "space")
        self.click("manual5")
        shot = self.shot_when(lambda shot: shot["kernel"] == "manual5")
        self.assertLess(float(shot["view"]["center"][0]), -1.2)
        self.assertEqual(shot["device"]["kind"], DEVICE)
        x, y, _, _ = shot["buttons"]["Race"]
        self.point(x + 5, y + 5)  # neither the lit button nor its hover text is in a screenshot
        self.assertEqual(abs(pixels(self.shot()["png"]) - pixels(shot["png"]))[y - 6:].max(), 0)
        self.quit()


main()
