"""`fp32`, and the kernels that run on every frame, have no FP64 instruction, since a GeForce runs those slowly."""
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import Case, main

# Arithmetic in doubles, and the conversions, rounding and estimates that take or give one.
FP64 = re.compile(r"D(ADD|MUL|FMA|SETP?|MNMX|MMA)\b|\S*\.F64|MUFU\.\w+64")


class NoFp64(Case):
    def fp64_opcodes(self, kernel):
        result = self.call("inspect", kernel, "--sass", status=None)
        if "was not found" in result.stderr or "no CUDA kernels" in result.stderr:
            self.skipTest(result.stderr)
        self.assertEqual(result.returncode, 0, result.stderr)
        listing = result.stdout
        opcodes = re.findall(r"(?m)^[ |│]+[0-9a-f]{4,} [ |│]*(?:@\S+ )?([A-Z][\w.]*)", listing)
        self.assertEqual(len(opcodes), int(re.search(r"(\d+) instructions", listing)[1]), kernel)
        return {opcode for opcode in opcodes if FP64.match(opcode)}

    def test_fp32_and_the_passes_over_a_field_have_none(self):
        for kernel in ("fp32", "fp32_wide", "colour", "shade", "survey", "blend", "tally"):
            self.assertEqual(self.fp64_opcodes(kernel), set(), kernel)

    def test_arithmetic_and_conversions_would_be_seen(self):
        self.assertIn("F2F.F32.F64", self.fp64_opcodes("round"))
        self.assertLessEqual({"DFMA", "I2F.F64.U32"}, self.fp64_opcodes("rolled"))


main()
