"""The paths from CUDA to the screen, and the fall back from each to the next when a call fails."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import PROGRAM, main, require_drawn_display
from window import WindowCase

FAULTY = PROGRAM + "_faulty"


class Paths(WindowCase):
    def check(self, path, *arguments, **options):
        self.open("seahorse", *arguments, **options)
        self.xdo("key", "Tab")
        shot = self.shot_when(lambda shot: shot["present"] == path)
        self.assertEqual(shot["view"]["span"], "1e-09")
        self.assert_equals_render(shot, device="cpu")
        return self.quit()

    def test_both_paths_give_the_same_pixels(self):
        for path in "interop", "copy":
            self.check(path, "--present", path)

    def test_copied_frames_follow_the_size_whether_or_not_the_buffer_is_pinned(self):
        # The largest size takes several bands. The last plan pins the first buffer and refuses a larger one.
        for fault in "none", "cudaHostRegister 801 1", "cudaHostRegister 2 2":
            self.open("seahorse", "--present", "copy", "--samples", "1", program=FAULTY, MR_FAULT=fault)
            self.xdo("key", "Tab")
            for size in [2051, 1103], [333, 77]:
                self.xdo("windowsize", self.window, *size)
                self.point(0, 0)
                self.assert_equals_render(self.shot_when(lambda shot: shot["size"] == size))
            self.assertNotIn("CUDA", self.quit())

    def test_a_card_that_is_lost_with_the_buffer_pinned_means_the_cpu(self):
        """Nothing is unpinned unless it was pinned, so this also shows that the quick way is taken."""
        self.open("seahorse", device="auto", program=FAULTY, MR_FAULT="cudaGLGetDevices 219 1, cudaHostUnregister 700 1")
        self.xdo("key", "Tab", "windowsize", self.window, 700, 450)
        self.assert_equals_render(self.shot_when(lambda shot: (shot["present"], shot["size"]) == ("cpu", [700, 450])), "cpu")
        self.assertEqual(self.quit().count("moving to the CPU"), 1)

    def test_a_failure_of_interop_means_the_copy_path(self):
        for fault in "cudaGLGetDevices 219 1", "cudaGraphicsGLRegisterBuffer 304 1", "cudaGraphicsMapResources 999 9":
            self.assertEqual(self.check("copy", program=FAULTY, MR_FAULT=fault).count("copying frames"), 1)

    def test_a_lost_card_means_the_cpu_unless_cuda_was_asked_for(self):
        for fault in "cudaEventElapsedTime 700 1", "cudaEventElapsedTime 702 60":
            messages = self.check("cpu", device="auto", program=FAULTY, MR_FAULT=fault)
            self.assertEqual(messages.count("moving to the CPU"), 1)
        self.refused(["--device", "cuda"], 1, "CUDA error 702", program=FAULTY,
                     env={"MR_FAULT": fault, "DISPLAY": os.environ["MR_TEST_DISPLAY"]})


require_drawn_display()
main()
