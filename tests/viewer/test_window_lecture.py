"""A whole lecture in a real window, with no key pressed after the window has opened."""
import json
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, KERNELS, main, pixels
from window import WindowCase, until


def verdicts(shot):
    return {row["kernel"]: row["verdict"] for row in shot["timings"] if row["verdict"]}


class Lecture(WindowCase):
    camera = None  # the Screenshot button's box

    def screenshots(self):
        return {png for png in self.shots.glob("*.png") if "1920x1080" not in png.name}

    def shot(self, key=None):
        """Clicks Screenshot, where the last screenshot had that button."""
        if not self.camera:
            self.camera = json.loads(max(self.shots.glob("*.json")).read_text())["buttons"]["Screenshot"]
        before = self.screenshots()
        self.click_box(self.camera)
        png = until(lambda: self.alive() and self.screenshots() - before, "a screenshot").pop()
        shot = {**json.loads(png.with_suffix(".json").read_text()), "png": png}
        self.camera = shot["buttons"]["Screenshot"]
        return shot

    def see(self, condition):
        """Screenshots interrupt races, so this leaves time between them."""
        return self.shot_when(lambda shot: condition(shot) or time.sleep(1))

    def test_the_lecture_by_mouse_alone(self):
        # At this size the text is at its smallest, so the buttons stay in place as panels open.
        self.open("--iterations", "20", "--samples", "1", "--fps", "5", size="800x330")
        first = self.see(lambda shot: set(verdicts(shot)) == set(KERNELS))
        self.assertEqual((first["device"]["kind"], first["raced_all"]), (DEVICE, False))
        for kernel in KERNELS:
            self.click(kernel)
            self.see(lambda shot: shot["kernel"] == kernel and not shot["auto"])
        self.click("auto")
        self.click("Race")
        raced = self.see(lambda shot: shot["raced_all"] and shot["auto"])
        self.assertTrue(all(row["correct"] for row in raced["timings"]))

        self.click("Dial")
        self.see(lambda shot: shot.get("unroll", {}).get("complete"))
        self.click("close dial")
        self.click("Code")
        self.assertEqual(self.see(lambda shot: "machine_code" in shot)["machine_code"]["beside"], "rolled")
        self.click("close code")
        self.click("Cholesky")
        self.assertTrue(all(row["correct"] for row in self.see(lambda shot: shot.get("cholesky"))["cholesky"]))
        self.click("close cholesky")

        last = self.see(lambda shot: "cholesky" not in shot)
        self.assertEqual((last["view"], last["raced_all"], verdicts(last)), (first["view"], True, verdicts(raced)))
        self.assertEqual(pixels(last["png"]).shape, (330, 800, 3))

        self.click("Poster/film")
        self.click("1080p")
        self.click("export")
        export, = until(lambda: self.alive() and list(self.shots.glob("*-1920x1080.png")), "the export")
        self.assertEqual(pixels(export).shape, (1080, 1920, 3))
        self.click("?")
        self.click("key Q")
        self.assertIn(export.name, self.messages())
        self.assertEqual(self.process.returncode, 0)


main()
