"""Prints the time from saving a loop to its first frame, and how soon keys are answered meanwhile."""
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import main
from user_loops import ENDLESS, PLAIN, UNROLLED, changed
from window import WindowCase, until

SAVES = [("unroll 4", UNROLLED), ("unroll 1", PLAIN), ("unroll 32", changed("unroll 1", "unroll 32")),
         ("a system header", "#include <algorithm>\n" + PLAIN), ("endless", ENDLESS)]


class ReloadTime(WindowCase):
    def answer_ms(self):
        """The time from starting xdotool for Ctrl+S until the location's file is there."""
        before, start = len(list(self.shots.glob("*.json"))), time.monotonic()
        self.xdo("key", "--delay", 0, "ctrl+s")
        while self.alive() and len(list(self.shots.glob("*.json"))) == before:
            self.assertLess(time.monotonic() - start, 10, "the window does not answer")
            time.sleep(0.001)
        return 1e3 * (time.monotonic() - start)

    def test_saves(self):
        file = self.folder / "mine.cu"
        file.write_text(PLAIN)
        self.open("--kernel", file, size="1920x1080")
        self.shot_when(lambda shot: shot["user_loop"]["check"])
        print(f"idle: keys answered within {max(self.answer_ms() for _ in range(10)):.0f} ms")
        for name, text in SAVES:
            file.write_text(text)
            end, answers = time.monotonic() + (2.5 if text == ENDLESS else 1.5), []
            while time.monotonic() < end:
                answers.append(self.answer_ms())
            loop = until(lambda: (loop := self.shot()["user_loop"])["status"] != "building"
                         and loop["save_to_frame_ms"] and loop, "the reload")
            outcome = loop["problem"] or (f"{loop['save_to_frame_ms']:.0f} ms to the first frame, of which "
                                          f"{loop['compile_ms']:.0f} in {loop['compiler']}")
            print(f"{name}: {outcome}; keys answered within {max(answers):.0f} ms", flush=True)
        self.quit()


main()
