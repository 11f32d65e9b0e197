"""The window's main keys, mouse, races and screenshots, in a real window."""
import json
import re
import shutil
import sys
import time
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from PIL import ImageGrab
from product import DEEP_KERNELS, DEVICE, KERNEL_KEYS, KERNELS, PROGRAM, main, pixels
from window import WindowCase, display, until, window_environment


SPOILED = PROGRAM + "_spoiled"


def point_under(shot, x, y):
    (width, height), view = shot["size"], shot["view"]
    pixel = float(view["span"]) / height
    return complex(*map(float, view["center"])) + pixel * complex(x + 0.5 - width / 2, height / 2 - y - 0.5)


def span(shot):
    return float(shot["view"]["span"])


class Window(WindowCase):
    def test_the_first_screen_compares_the_kernels_and_a_race_judges_them(self):
        self.open("--iterations", "50", size="500x400")
        shot = self.shot_when(lambda shot: time.sleep(0.3) or shot["raced"])
        self.assertEqual((shot["kernel"], shot["auto"], shot["device"]["kind"]), ("tuned", True, DEVICE))
        self.assertEqual(shot["present"], "cpu" if DEVICE == "cpu" else "interop")
        self.assertEqual([row["kernel"] for row in shot["timings"] if row["verdict"]], KERNELS)
        self.assertEqual([(row["kernel"], row["median_ms"], row["verdict"]) for row in shot["untimed"]],
                         [(kernel, None, None) for kernel in DEEP_KERNELS])
        self.assertFalse(shot["raced_all"])
        self.assertLess(numpy.median(pixels(shot["png"])[15:200, 15:200].max(axis=2)), 45)  # the panel
        for key, kernel in zip(KERNEL_KEYS, KERNELS + DEEP_KERNELS, strict=True):
            self.xdo("key", key)
            self.shot_when(lambda shot: shot["kernel"] == shot["frame"]["kernel"] == kernel and not shot["auto"])
        self.xdo("key", "0", "b")
        shot = self.shot_when(lambda shot: time.sleep(0.3) or shot["raced_all"])
        self.assertTrue(shot["auto"] and all(row["correct"] and row["verdict"] for row in shot["timings"]))
        self.xdo("key", "bracketright")
        self.assertFalse(self.shot_when(lambda shot: shot["view"]["iterations"] == 100)["raced_all"])
        self.quit()

    def test_a_slow_picture_is_raced_smaller_and_u_gives_the_race_back(self):
        self.open("--center", "-0.2,0.3", "--span", "1e-3", "--iterations", "500", "--samples", "1",
                  "--threads", "1", size="640x400", device="cpu")
        self.xdo("key", "space")
        shot = self.shot_when(lambda shot: time.sleep(0.3) or shot["raced"])
        self.assertIn(shot["timed_size"], ([160, 100], [80, 50], [40, 25]))
        self.assertEqual({row["live"] for row in shot["timings"]}, {False})
        self.xdo("key", "u")
        until(lambda: self.shot()["view"]["bailout"] == 2, "the forum's view")
        self.xdo("key", "u")
        back = self.shot_when(lambda back: back["view"] == shot["view"])
        self.assertEqual((back["timings"], back["timed_size"]), (shot["timings"], shot["timed_size"]))
        self.quit()

    def test_the_mouse_zooms_about_the_pointer_and_drags(self):
        self.open("--iterations", "100")
        self.xdo("key", "space", "Tab")
        start = self.shot_when()
        self.point(400, 90)
        self.xdo("click", "--repeat", 4, "--delay", 20, 4)
        zoomed = self.shot_when(lambda shot: span(shot) < 0.626)
        self.assertAlmostEqual(span(zoomed), 2.5 / 4)
        self.assertAlmostEqual(point_under(zoomed, 400, 90), point_under(start, 400, 90))

        time.sleep(0.6)  # after this pause the drag is a move of its own, which Backspace undoes
        self.xdo("mousedown", 1, "mousemove_relative", "--", -50, 20, "mousemove_relative", "--", -70, 45, "mouseup", 1)
        dragged = self.shot_when()
        self.assertAlmostEqual(point_under(dragged, 280, 155), point_under(start, 400, 90))
        self.assert_equals_render(dragged)
        self.xdo("key", "BackSpace")
        self.assertEqual(self.shot_when()["view"], zoomed["view"])

        self.xdo("mousedown", 3, "sleep", 0.5, "mouseup", 3)
        held = self.shot_when()
        self.assertLess(span(held), span(zoomed))
        self.assertAlmostEqual(point_under(held, 280, 155), point_under(zoomed, 280, 155))
        self.xdo("keydown", "shift", "mousedown", 3, "sleep", 0.5, "mouseup", 3, "keyup", "shift")
        self.assertGreater(span(self.shot_when()), span(held))
        self.quit()

    def test_keys_move_recolour_and_show_help(self):
        self.open(size="400x300")
        self.xdo("key", "space", "Tab", "Right", "Up", "Up")
        moved = self.shot_when()
        self.assertAlmostEqual(complex(*map(float, moved["view"]["center"])), -0.5 + 0.5j)
        self.xdo("key", "equal", "KP_Add", "minus")
        self.assertAlmostEqual(span(self.shot_when()), 1.25)
        self.xdo("key", "l", "bracketleft", "p")
        shot = self.shot_when()
        self.assertEqual((shot["view"]["center"][0], shot["view"]["iterations"], shot["palette"], shot["paused"]),
                         ("0.39514148", 500, "ember", True))
        self.assert_equals_render(shot)
        self.xdo("key", "h")
        self.assertTrue((pixels(self.shot_when()["png"]) != pixels(shot["png"])).any())
        self.xdo("key", "Escape", "Home")
        shot = self.shot_when()
        self.assertEqual((shot["view"]["center"], span(shot)), (["-0.75", "0"], 2.5))
        self.assert_equals_render(shot)
        self.quit()

    def test_any_size_gives_renders_picture(self):
        self.open("elephant", "--iterations", "200", "--angle", "20", "--mirror")
        for size in [1, 1], [333, 77], [803, 501]:
            self.xdo("windowsize", self.window, *size)
            self.point(0, 0)
            self.shot_when(lambda shot: shot["size"] == size)
            self.xdo("key", "Tab")
            self.assert_equals_render(self.shot_when())
            self.xdo("key", "Tab", "Tab")  # the first Tab shows only the strip
        self.quit()

    def test_a_resize_between_quick_frames_is_not_lost(self):
        self.open("--fps", "0", "--iterations", "20", size="200x150")
        for width in range(300, 700, 80):
            self.xdo("windowsize", self.window, width, 300)
            left, top = map(int, re.search(r"X=(\d+)\sY=(\d+)", self.xdo("getwindowgeometry", "--shell", self.window)).groups())
            until(lambda: ImageGrab.grab(xdisplay=display()).getpixel((left + width - 2, top + 2))[2] > 20,
                  "the picture in the new corner, with no further input")
        self.quit()

    def test_an_endless_frame_still_shows_follows_input_and_stops(self):
        self.open("--kernel", "rolled", "--iterations", "4e9")
        self.xdo("key", "Tab")
        until(lambda: pixels(self.shot()["png"]).std(axis=(0, 1)).max() > 20, "a preview")
        self.xdo("key", "minus", "sleep", 1.2, "key", "Escape")
        shot = until(lambda: (shot := self.shot())["paused"] and shot or self.xdo("key", "Escape"), "the stop")
        self.assertAlmostEqual(span(shot), 5)
        self.assertEqual((shot["settled"], shot["timings"]), (False, []))
        self.xdo("key", "Home")
        self.assert_equals_render(self.shot_when())
        self.quit()

    def test_the_cholesky_panel_measures_the_chosen_case(self):
        self.open("--iterations", "20", size="800x640")
        self.xdo("key", "c", "d")
        shot = self.shot_when(lambda shot: time.sleep(0.5) or shot.get("cholesky"))
        names = ["rolled", "triangular", "factor", "guarded", "tuned", *["cusolver"] * (DEVICE == "cuda"), "copy"]
        self.assertEqual([(row["case"], row["kernel"], row["correct"]) for row in shot["cholesky"]],
                         [("f32-n4", name, True) for name in names])
        self.assertLess(pixels(shot["png"])[300, 780].max(), 30)
        self.shot_when(lambda shot: time.sleep(0.5) or "f32-n2" in [row["case"] for row in shot["cholesky_chart"]])
        self.xdo("key", "x")
        shot = self.shot_when(lambda shot: time.sleep(0.5) or (shot["cholesky_case"] or {}).get("rhs"))
        self.assertEqual([(row["case"], row["kernel"], row["correct"]) for row in shot["cholesky"]],
                         [("f32-n4", name, True) for name in names[4:]])
        self.xdo("key", "Escape")
        self.assertNotIn("cholesky", self.shot_when())
        self.quit()

    def test_a_kernel_that_gets_a_pixel_wrong_is_caught_unasked(self):
        for wrong in "manual5", "tuned":  # tuned draws first, before there is anything to compare it with
            self.open("--iterations", "20", size="100x80", program=SPOILED, MR_WRONG_KERNEL=wrong)
            shot = self.shot_when(lambda shot: time.sleep(0.3) or shot["raced"])
            self.assertEqual([(row["kernel"], row["verdict"], row["median_ms"]) for row in shot["timings"]
                              if not row["correct"]], [(wrong, "different-work", None)])
            self.quit()
            shutil.rmtree(self.shots)

    def test_a_throttled_clock_is_named_with_the_verdicts(self):
        self.open("--iterations", "20", size="100x80", program=SPOILED, MR_THROTTLED="1")
        self.xdo("key", "b")
        table = self.call("bench", "mandelbrot", "home", "--size", "32x18", "--device", DEVICE, "--json", "a.json",
                          program=SPOILED, env={"MR_THROTTLED": "1"}).stdout
        self.assertIn("throttled by heat, to 1110 MHz", table)
        raced = self.shot_when(lambda shot: time.sleep(0.3) or shot["raced_all"])["timings"]
        for rows in raced, json.loads((self.folder / "a.json").read_text())["results"]:
            self.assertEqual({(row["throttled"], row["lowest_clock_mhz"]) for row in rows}, {("heat", 1110)})
        self.assertEqual({row["live"] for row in raced}, {False})
        self.quit()

    def test_a_window_too_large_for_opengl_is_clamped(self):
        self.open("--iterations", "5", "--samples", "1", size="200x150")
        self.xdo("key", "space", "Tab")
        for size, long in ([20000, 5], 0), ([5, 20000], 1):
            self.xdo("windowmove", self.window, 0, 0, "windowsize", self.window, *size)
            self.point(0, 0)
            shot = self.shot_when(lambda shot: shot["size"][1 - long] == 5)
            self.assertIn(shot["size"][long], (4096, 8192, 16384))
            self.assert_equals_render(shot)
        self.quit()

    def test_the_unequal_race_is_caught_and_marked(self):
        self.open("elephant", "--iterations", "20", "--samples", "1", size="1000x300")
        own = self.shot_when()
        self.xdo("key", "space", "u")
        shot = self.shot_when(lambda shot: time.sleep(0.5) or "unequal_work" in shot)
        self.assertEqual((shot["unequal_work"]["verdict"], shot["view"]["bailout"]), ("different-work", 2))
        self.xdo("key", "Tab")
        self.assertEqual(self.shot_when()["view"], own["view"])
        self.call("render", shot["png"].with_suffix(".json"), "--size", "1000x300", "--samples", 1,
                  "--device", DEVICE, "-o", "unmarked.png")
        marked = (pixels(shot["png"]) != pixels(self.folder / "unmarked.png"))[5:-5, 355:645].any(axis=2)
        self.assertTrue(0.005 < marked.mean() < 0.1, marked.mean())
        self.quit()

    def test_screenshots_never_overwrite(self):
        self.open("--iterations", "20")
        self.shot_when()
        now = time.time()
        taken = [self.shots / time.strftime("mandelroll-%Y%m%d-%H%M%S.json", time.localtime(now + second))
                 for second in range(1, 30)]
        for path in taken:
            path.write_text("precious")
        before = len(list(self.shots.glob("*.png")))
        self.xdo("sleep", 1, "key", "s", "s", "s")
        self.assertIn("my shots é/mandelroll-", self.quit())
        self.assertEqual(len(list(self.shots.glob("*.png"))), before + 3)
        self.assertEqual({path.read_text() for path in taken}, {"precious"})

    def test_a_run_of_frames_times_every_kernel_at_full_size(self):
        report = json.loads(self.call("--device", "cpu", "--threads", 1, "--size", "160x120", "--iterations", 300,
                                      "--frames", 60, "--json", "-", env=window_environment()).stdout)
        self.assertEqual(report["timed_size"], [160, 120])
        self.assertEqual([row["kernel"] for row in report["timings"] if row["speedup"]], KERNELS + DEEP_KERNELS)
        self.assertNotIn(None, (report["differing_share"], report["fp32_differing_share"]))

    def test_frames_are_counted_and_their_stages_add_up(self):
        result = self.call("--device", DEVICE, "--size", "200x150", "--frames", 7, "--fps", 0, "--json", "out.json",
                           env=window_environment())
        self.assertIn("7 frames at 200x150", result.stdout)
        frames = json.loads((self.folder / "out.json").read_text())["frames"]
        self.assertEqual(frames["frame"]["samples"], 7)
        self.assertGreater(frames["frame"]["first_ms"],
                           sum(frames[stage]["first_ms"] for stage in ("kernel", "colour", "present")))


main()
