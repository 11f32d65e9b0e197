"""`inspect` must say of each loop in kernels/loops.cu what the comment beside that loop says."""
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import Case

FILE = Path(__file__).resolve().parent / "kernels/loops.cu"
LINES = list(enumerate(FILE.read_text().splitlines(), 1))[2:]
FATES = {number: found.groups() for number, line in LINES
         if (found := re.search(r"// is ([a-z-]+) ?(\d*)", line))}
FINDINGS = {(number, kind) for number, line in LINES for kind in re.findall(r"raises (\S+)", line)}
HOT = {number for number, line in LINES if "and hot" in line}


class Loops(Case):
    maxDiff = None

    def check(self, arch):
        kernels = {k["name"]: k for k in self.report("inspect", FILE, "--arch", arch)["kernels"]}
        self.assertGreaterEqual(len(kernels), 40)
        fates = {loop["line"]: (loop["fate"], str(loop["copies"]) if "unrolled" in loop["fate"] else "")
                 for kernel in kernels.values() for loop in kernel["source_loops"]}
        self.assertEqual({line: fates.get(line) for line in FATES}, FATES)
        self.assertEqual({(finding["line"], finding["kind"]) for kernel in kernels.values()
                          for finding in kernel["findings"] if finding["kind"] != "stack"}, FINDINGS)

        self.assertLessEqual(HOT, {loop["line"] for kernel in kernels.values()
                                   for loop in kernel["loops"] if loop["hot"]})

        def loops(name, role):
            return [loop for loop in kernels[name]["loops"] if loop["role"] == role]

        for name in "whole", "divides_with_no_loop", "prints", "dead", "traps":
            self.assertEqual(kernels[name]["loops"], [], name)
        self.assertEqual(kernels["prints"]["source_loops"], [])
        self.assertEqual([loop["copies"] for loop in loops("with_remainder", "main")], [8])
        self.assertEqual([loop["copies"] for loop in loops("inlined_twice", "main")], [2, 2])
        inner, = [loop for loop in loops("nested", "main") if loop["copies"] == 4]
        self.assertEqual(kernels["nested"]["loops"][inner["parent"]]["line"], inner["line"] - 3)
        self.assertEqual(len(loops("rolled_inside_whole", "main")), 3)
        self.assertEqual(len(loops("sine", "main")), 1)
        self.assertTrue(loops("sine", "library"))
        self.assertEqual(loops("odd_factor", "main")[0]["mix"]["fp64"], 3)
        self.assertEqual(loops("odd_factor", "main")[0]["mix"]["other"], 0, "NOPs are no work")
        self.assertEqual(loops("calls_on_the_line_of_the_test", "remainder"), [])
        remainders = [loop for name in kernels for loop in loops(name, "remainder")
                      if fates[loop["line"]][0] != "unknown" and name != "has_a_version_for_no_columns"]
        self.assertTrue(remainders)
        for loop in remainders:
            self.assertLess(loop["copies"] or 0, int(fates[loop["line"]][1]))

    def test_sm_75(self):
        self.check("sm_75")

    def test_sm_90(self):
        self.check("sm_90")

    def test_sm_120(self):
        self.check("sm_120")


main_with_compiler()
