"""`tune` says how its program really ended."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import PROGRAM, Case, main, skip_without


class TuneExit(Case):
    def complaint(self, script):
        return self.call("tune", "--", "sh", "-c", script, status=1).stderr

    def test_an_exit_status_is_neither_a_crash_nor_a_missing_program(self):
        self.assertIn("sh ended with status 139,", self.complaint("exit 139"))
        self.assertIn("sh ended with status 127,", self.complaint("exit 127"))
        self.assertIn("sh crashed: Killed", self.complaint("kill -KILL $$"))

    def test_the_end_of_a_long_output_is_shown(self):
        self.assertIn("999999\n1000000\n", self.complaint("seq 1000000"))


if not Path(PROGRAM).with_name("libcupti_stand_in.so").exists():
    skip_without("a build with CUDA and CUPTI's headers")
main()
