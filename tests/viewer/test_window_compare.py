"""A screenshot's PNG is enough to compare it."""
import sys
from datetime import datetime, timezone
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from PIL import Image
from product import KERNELS, main
from window import WindowCase


class Screenshots(WindowCase):
    def test_the_png_holds_the_timings_and_the_date_but_no_typed_text(self):
        self.open("elephant", "--iterations", "200", size="160x120")
        self.shot_when(lambda shot: len(shot["timings"]) >= len(KERNELS))
        self.xdo("key", "g", "type", "private")
        shot = self.shot("F12")
        self.assertEqual(shot["line"]["text"], "private")
        png = shot["png"].rename(self.folder / "alone.png")
        with Image.open(png) as image:
            self.assertNotIn("private", "".join(image.text.values()))
        report = self.report("compare", png, shot["png"].with_suffix(".json"))
        self.assertEqual([(row["kernel"], row["old_ms"], row["speedup"]) for row in report["results"]],
                         [(row["kernel"], row["median_ms"], 1) for row in shot["timings"]])
        age = datetime.now(timezone.utc) - datetime.fromisoformat(report["old"]["date"])
        self.assertLess(abs(age.total_seconds()), 3600)
        self.assertEqual(self.report("location", png)["view"], shot["view"])


main()
