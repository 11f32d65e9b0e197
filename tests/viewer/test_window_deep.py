"""Deep zooms in a real window: the deep kernels, dives and the automatic limit."""
import json
import sys
import time
from decimal import Decimal
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, main, pixels
from window import WindowCase, window_environment


def span(shot):
    return Decimal(shot["view"]["span"])


class DeepWindow(WindowCase):
    def test_the_deep_kernels_are_timed_compared_and_raced(self):
        self.open("--center", "0,1", "--span", "1e-300", "--iterations", "900", size="200x120")
        shot = self.shot_when(lambda shot: len(shot["timings"]) == 3)
        self.assertEqual((shot["kernel"], shot["control"], shot["auto_limit"]), ("bla", "perturb", False))
        self.assertEqual([row["kernel"] for row in shot["timings"]], ["perturb", "bla", "fp32"])
        self.assertLess(shot["differing_share"], 0.01)
        self.xdo("key", "1")
        shot = self.shot_when(lambda shot: shot["frame"] and shot["frame"]["kernel"] == "rolled")
        self.assertNotIn("rolled", [row["kernel"] for row in shot["timings"] if row["speedup"]])
        self.xdo("key", "6", "b")
        shot = self.shot_when(lambda shot: time.sleep(0.3) or shot["raced_all"])
        self.assertEqual([row["kernel"] for row in shot["timings"] if row["verdict"]], ["perturb", "bla", "fp32"])
        self.quit()

    def test_n_dives_to_a_minibrot_and_the_limit_follows_until_it_is_set(self):
        self.open("--center", "0,1", "--span", "1e-14", size="200x120")
        self.xdo("key", "Tab")
        self.assertTrue(self.shot_when()["auto_limit"])
        self.point(110, 50)
        self.xdo("key", "n")
        shot = self.shot_when(lambda shot: span(shot) < Decimal("1e-24"))
        self.assertGreater(shot["view"]["iterations"], 1000)
        self.assertLess(pixels(shot["png"])[60, 100].max(), 16)  # inside
        self.xdo("key", "period", "period", "comma", "bracketright")
        turned = self.shot_when(lambda shot: shot["view"]["angle"] == 15 and not shot["auto_limit"])
        self.assertEqual(turned["view"]["center"], shot["view"]["center"])
        self.assert_is_much_like_render(turned)
        self.xdo("key", *["bracketleft"] * 12)
        self.shot_when(lambda shot: shot["view"]["iterations"] < 40)
        self.xdo("key", "a")
        self.shot_when(lambda shot: shot["auto_limit"] and shot["view"]["iterations"] > 200)
        self.quit()

    def test_the_limit_rises_for_a_blank_picture_only_if_that_shows_something(self):
        self.open("seahorse", "--span", "1e-13", "--iterations", "auto", size="96x64")
        shot = self.shot_when()
        self.assertTrue(shot["auto_limit"] and shot["view"]["iterations"] > 2000)
        self.xdo("key", "Home", *["plus"] * 12)  # into the parabolic point at -0.75
        shot = self.shot_when(lambda shot: span(shot) < Decimal("1e-3"))
        self.assertEqual((shot["auto_limit"], shot["view"]["iterations"]), (True, 1000))
        self.quit()

    def test_a_dive_ends_on_its_target_with_no_blank_picture(self):
        report = json.loads(self.call(
            "--center", "0,1", "--span", "1e-320", "--dive", 400, "--frames", 1, "--size", "96x64",
            "--device", DEVICE, "--json", "-", env=window_environment()).stdout)
        self.assertEqual((report["view"]["center"], span(report)), (["0", "1"], Decimal("1e-320")))
        self.assertTrue(report["settled"] and report["view"]["iterations"] > 1000)
        self.assertGreater(report["dive"]["pictures"], 20)
        self.assertEqual(report["dive"]["blank"], 0)


main()
