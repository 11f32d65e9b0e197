"""Prints how long verdicts take to arrive after a pan, by the window's own clock."""
import shutil
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import main
from window import WindowCase

SIZES = "1280x720", "3840x2160"
PLACES = "home", "seahorse", "island", "pinwheel"


class VerdictTime(WindowCase):
    def test_pans(self):
        for size in SIZES:
            for place in PLACES:
                self.open(place, size=size)
                self.xdo("key", "Right")
                time.sleep(5)  # a screenshot would disturb the race
                shot = self.shot_when()
                wait = f"{shot['verdicts_after_ms']:.0f} ms" if shot["raced"] else "no race"
                rows = ", ".join(f"{row['kernel']} {row['verdict']} (n={row['samples']})" for row in shot["timings"])
                print(f"{place} at {size}: {wait}, timed at {'x'.join(map(str, shot['timed_size']))}: {rows}",
                      flush=True)
                self.quit()
                shutil.rmtree(self.shots)


main()
