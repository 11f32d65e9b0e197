"""The text of a user's loop is bytes, and is read by the lexer."""
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import DEVICE, Case, main
from user_loops import SYNTAX_ERROR, changed

BENCH = ["bench", "mandelbrot", "--device", DEVICE, "--size", "17x9", "--iterations", 300, "--kernel", "mine.cu"]


class UserLoopText(Case):
    def test_a_shift_jis_comment_and_a_pragma_after_a_comment(self):
        text = "// 反復の回数を返す。\n" + changed("#pragma unroll 1", "/* 展開 */ #pragma unroll 4")
        (self.folder / "mine.cu").write_bytes(text.encode("shift_jis"))
        document = json.loads(self.call(*BENCH, "--json", "-").stdout)
        self.assertEqual((document["results"][-1]["kernel"], document["results"][-1]["correct"]), ("mine", True))
        self.assertNotIn("pragma", document["user_loop"]["remarks"] or "")

    def test_an_error_beside_such_a_comment_has_its_line(self):
        (self.folder / "mine.cu").write_bytes(SYNTAX_ERROR.replace("oops);", "oops); // 誤り").encode("shift_jis"))
        self.assertIn("mine.cu: line 8:", self.call(*BENCH, status=1).stderr)


main()
