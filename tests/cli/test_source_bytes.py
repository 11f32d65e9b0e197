"""Source files are bytes. The oracle is the same kernel saved as plain ASCII."""
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from sweeping import SweepCase

KERNEL = """// COMMENT.
__global__ void k(const float *a, float *out, int n)
{
    float s = 0;
#pragma unroll 2 // COMMENT.
    for (int i = 0; i < n; i++) s = s * s + a[i * 33]; /* COMMENT */
    *out = s;
}
"""
SAVED = {
    "Shift-JIS": KERNEL.replace("COMMENT", "ループを展開する表").encode("shift_jis"),
    "Latin-1": KERNEL.replace("COMMENT", "Größe, déroulé").encode("latin-1"),
    "byte order mark and CR": KERNEL.replace("\n", "\r").encode("utf-8-sig"),
    "UTF-16": KERNEL.replace("\n", "\r\n").encode("utf-16"),
}


class SourceBytes(SweepCase):
    def results(self, saved, compiler):
        (self.folder / "k.cu").write_bytes(saved)
        flags = ["k.cu", "--arch", "sm_90", "--compiler", compiler, "--json", "-"]
        kernel, = json.loads(self.call("inspect", *flags).stdout)["kernels"]
        sweep = json.loads(self.call("sweep", *flags, "--device", "cpu", "--factors", "3").stdout)
        return kernel["source_loops"], sweep["loop"], [row["copies"] for row in sweep["variants"]]

    def test_the_encoding_changes_no_result(self):
        for compiler, names in ("nvrtc", SAVED), ("nvcc", ["Shift-JIS"]):
            wanted = self.results(KERNEL.encode(), compiler)
            self.assertEqual(wanted[2], [2, 3])
            for name in names:
                with self.subTest(name, compiler=compiler):
                    self.assertEqual(self.results(SAVED[name], compiler), wanted)

    def test_a_file_with_a_zero_byte_is_refused(self):
        (self.folder / "k.cu").write_bytes(KERNEL.encode() + b"\0")
        self.refused(["sweep", "k.cu", "--device", "cpu", "--arch", "sm_90"], 1, "not a text file")


main_with_compiler()
