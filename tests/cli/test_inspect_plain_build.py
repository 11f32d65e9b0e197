"""`inspect` on the built-in kernels, which only a build with CUDA has."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import counts_are_known, main_with_compiler
from product import Case


class OurKernels(Case):
    def setUp(self):
        super().setUp()
        if "no CUDA kernels" in self.call("inspect", "nothing", status=1).stderr:
            self.skipTest("this build has no CUDA kernels")

    def test_the_first_three_do_1_5_and_5_updates_a_trip(self):
        fp64_an_update = set()
        for name, copies, updates in ("rolled", 1, 1), ("pragma5", 5, 5), ("manual5", 1, 5):
            kernel, = self.report("inspect", name)["kernels"]
            hot, = [loop for loop in kernel["loops"] if loop["hot"]]
            self.assertEqual((hot["copies"], hot["updates"], kernel["findings"]), (copies, updates, []), name)
            fp64_an_update.add(hot["mix"]["fp64"] / updates)
        self.assertEqual(len(fp64_an_update), 1, fp64_an_update)
        if counts_are_known(self.report("info")["cuda_build"]):
            self.assertEqual(fp64_an_update, {7})

    def test_cholesky_is_found_by_form_and_case(self):
        document = self.report("inspect", "--diff", "cholesky/guarded/f64-n8", "cholesky/rolled/f64-n8")
        guarded, rolled = document["kernels"]
        self.assertFalse(document["same_machine_code"])
        self.assertEqual((guarded["loops"], guarded["findings"]), ([], []))
        self.assertEqual([finding["kind"] for finding in rolled["findings"]], ["local-memory"])
        self.refused(["inspect", "cholesky/guarded/f64-n5"], 1, "cholesky/guarded/f64-n8")


main_with_compiler()
