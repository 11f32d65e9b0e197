"""Films, with the real ffmpeg and GNU parallel. Only an ffmpeg that misbehaves is a stand-in."""
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from ending import staged_sizes
from PIL import Image
from product import DEVICE, PROGRAM, Case, main, pixels
from window import until

SIZE = ["--size", "64x36", "--device", DEVICE]
FILM = ["zoom", "elephant", "--iterations", "300", "--seconds", "1", "--fps", "12", *SIZE]
OLD_FILMS = {"a.mp4": b"\0\0\0 ftyp precious", "a.mkv": b"\x1a\x45\xdf\xa3 precious"}
LONG = [*FILM, "--seconds", "50000"]
# Down the spiral at i, to far below double precision.
DEEP = ["--center", "0,1", "--span", "1e-60", "--iterations", "2000", "--angle", "30", "--samples", "2", *SIZE]


def limit_file_size(size):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    return limit


class Zoom(Case):
    def files(self, name):
        return {path.name: path.read_bytes() for path in (self.folder / name).iterdir()}

    def frames(self, name):
        return sorted((self.folder / name).glob("frame-*.png"))

    def stand_in(self, script):
        (self.folder / "bin").mkdir(exist_ok=True)
        (self.folder / "bin/ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / "bin/ffmpeg").chmod(0o755)
        return {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def interrupt(self, arguments, has_begun, env=None):
        """Ctrl+C, which a terminal sends to the whole process group."""
        with subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, stderr=subprocess.PIPE, text=True,
                              start_new_session=True, env={**os.environ, **(env or {})}) as process:
            try:
                until(lambda: has_begun(process), "the first frames")
                os.killpg(process.pid, signal.SIGINT)
                messages = process.communicate(timeout=60)[1]
            finally:
                process.kill()
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertIn("cancelled", messages)
        return messages

    def test_a_video_holds_the_frames(self):
        self.call(*FILM, "-o", "frames/")
        wanted = numpy.array([pixels(path) for path in self.frames("frames")])
        for name in "-a: $(film) é.mp4", "a.MKV", "a.webm":
            self.assertRegex(self.call(*FILM, f"--output={name}").stderr, r"produced [\d.]+ frames a second")
            probe = self.call("-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{name}",
                              program="ffprobe")
            (stream,) = json.loads(probe.stdout)["streams"]
            self.assertEqual([stream[key] for key in ("width", "height", "nb_read_frames", "r_frame_rate", "pix_fmt")],
                             [64, 36, "12", "12/1", "yuv420p"])
            self.assertEqual([stream.get(f"color_{key}") for key in ("space", "primaries", "transfer", "range")],
                             ["bt709", "bt709", "iec61966-2-1", "tv"])
            self.call("-y", "-i", f"file:{name}", "-f", "rawvideo", "-pix_fmt", "rgb24", "raw", program="ffmpeg")
            decoded = numpy.fromfile(self.folder / "raw", "u1").reshape(wanted.shape)
            self.assertLess(numpy.median(abs(decoded - wanted), axis=(1, 2, 3)).max(), 8)
            self.assertLess(abs((decoded - wanted).mean(axis=(0, 1, 2))).max(), 3)

    def test_an_ffmpeg_without_libx264_keeps_the_detail(self):
        """Such an ffmpeg falls back to MPEG-4, whose default bit rate is 200 kbit/s."""
        env = self.stand_in('for word; do shift; [ "$word" = -y ] && set -- "$@" -c:v mpeg4; set -- "$@" "$word"; done\n'
                            f'exec {shutil.which("ffmpeg")} "$@"')
        film = [*FILM, "--size", "256x144", "--fps", 30, "--iterations", 60]
        self.call(*film, "-o", "frames/")
        self.call(*film, "-o", "a.mp4", env=env)
        compared = self.call("-i", "a.mp4", "-framerate", 30, "-i", "frames/frame-%06d.png", "-lavfi",
                             "[1]scale=out_color_matrix=bt709,format=yuv420p[frames];[0][frames]psnr",
                             "-f", "null", "-", program="ffmpeg").stderr
        self.assertIn("Video: mpeg4", compared)
        self.assertGreater(float(compared.split(" min:")[1].split()[0]), 38)

    def test_a_video_is_appended_to_a_descriptor(self):
        (self.folder / "out.mkv").symlink_to("/dev/stdout")
        (self.folder / "log").write_text("earlier")
        self.call("-c", '"$@" >> log', "sh", PROGRAM, *FILM, "-o", "out.mkv", program="sh")
        self.assertEqual((self.folder / "log").read_bytes()[:11], b"earlier\x1a\x45\xdf\xa3")

    def test_the_film_goes_from_home_to_the_place_and_each_frame_reopens(self):
        self.call(*FILM, "--palette", "ember", "-o", "new/frames/")
        frames = self.frames("new/frames")
        self.assertEqual([path.name for path in frames], [f"frame-{n:06}.png" for n in range(1, 13)])
        for frame, place in (0, ["home", "--palette", "ember"]), (11, ["elephant", "--palette", "ember"]), (4, [frames[4]]):
            self.call("render", *place, "--iterations", 300, *SIZE, "-o", "still.png")
            numpy.testing.assert_array_equal(pixels(frames[frame]), pixels(self.folder / "still.png"))

    def test_shards_under_gnu_parallel_make_the_same_deep_film(self):
        film = ["zoom", *DEEP, "--seconds", 1, "--fps", 10]
        self.call(*film, "-o", "whole/")
        self.call("--will-cite", "--halt", "now,fail=1", "-j3", "--quote", PROGRAM, *film, "-o", "shared/",
                  "--shard", "{}/3", ":::", 1, 2, 3, program="parallel", env={"PARALLEL_HOME": str(self.folder)})
        self.assertEqual(self.files("shared"), self.files("whole"))
        self.call(*film, "-o", "one/", "--shard", "2/4")
        self.assertEqual([path.name[-6:-4] for path in self.frames("one")], ["02", "06", "10"])
        for path in self.frames("whole"):
            self.assertGreater(len(numpy.unique(pixels(path).reshape(-1, 3), axis=0)), 20, path)

    def views(self, name):
        def view(path):
            with Image.open(path) as image:
                return json.loads(image.text["Mandelroll"])["view"]
        return [view(path) for path in self.frames(name)]

    def test_a_film_flies_between_two_deep_places_and_its_shards_agree(self):
        self.call("location", "--center", "0,-1", "--span", "1e-40", "--iterations", 2500, "-o", "start.json")
        film = ["zoom", *DEEP[:4], *SIZE, "--from", "start.json", "--seconds", 1, "--fps", 12, "--ease", "--hold", 0.25]
        self.assertIn("15 of 15 frames", self.call(*film, "-o", "whole/").stderr)
        for shard in "1/14", "2/2", "1/2":  # shard 1/14 has only frame 1 and one frame of the final hold
            self.call(*film, "-o", "shared/", "--shard", shard)
        self.assertEqual(self.files("shared"), self.files("whole"))
        frames, views = self.frames("whole"), self.views("whole")
        self.assertEqual([(view["center"], view["span"]) for view in (views[0], views[11])],
                         [(["0", "-1"], "1e-40"), (["0", "1"], "1e-60")])
        self.assertEqual({view["iterations"] for view in views}, {2500})
        self.assertGreater(max(float(view["span"]) for view in views), 1e-10)
        self.assertEqual({path.read_bytes() for path in frames[11:]}, {frames[11].read_bytes()})
        for frame in frames[0], frames[3], frames[8]:
            self.call("render", frame, *SIZE, "--samples", 1, "-o", "still.png")
            self.assertLess((abs(pixels(frame) - pixels(self.folder / "still.png")).max(axis=2) > 2).mean(), 0.01)
            self.assertGreater(len(numpy.unique(pixels(frame).reshape(-1, 3), axis=0)), 20, frame)
        for other, key in (film[:-2] + ["--seconds", 1.25], "_frames"), (film + ["--from", "home", "--iterations", 2500], "from"):
            self.refused([*other, "-o", "whole/"], 1, f'{key}"')

    def test_ease_starts_and_ends_slowly_and_a_video_holds_its_last_frame(self):
        self.call(*FILM, "--ease", "-o", "eased/")
        steps = -numpy.diff(numpy.log([float(view["span"]) for view in self.views("eased")]))
        numpy.testing.assert_allclose(steps, steps[::-1], rtol=1e-9)
        self.assertTrue(0 < steps[0] < steps[5] / 10 and (numpy.diff(steps[:6]) > 0).all(), steps)
        self.refused([*FILM, "-o", "eased/"], 1, 'differs in "eased_frames"')
        self.call(*FILM, "-o", "plain/")
        self.call(*FILM, "--from", "home", "-o", "same/")
        self.assertEqual(*([path.read_bytes() for path in self.frames(name)] for name in ("same", "plain")))
        self.call(*FILM, "--hold", 0.5, "-o", "a.mp4")
        self.call("-i", "a.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "raw", program="ffmpeg")
        decoded = numpy.fromfile(self.folder / "raw", "u1").reshape(18, 36, 64, 3)
        self.assertLess(numpy.median(abs(decoded[11:] - pixels(self.frames("plain")[-1])), axis=(1, 2, 3)).max(), 8)

    def test_an_automatic_limit_serves_the_start_too(self):
        self.call("zoom", "home", "--from", "seahorse", "--iterations", "auto", "--seconds", 0.1, *SIZE, "-o", "out/")
        self.assertGreater(self.views("out")[0]["iterations"], 2000)

    def test_a_folder_resumes(self):
        self.call(*FILM, "-o", "frames")  # a new name with no ending is a folder too
        whole, frames = self.files("frames"), self.frames("frames")
        frames[3].unlink()
        frames[7].write_bytes(whole[frames[7].name][:-9])
        kept = frames[0].stat()
        self.assertIn("already has 10 of these 12", self.call(*FILM, "-o", "frames").stderr)
        self.assertEqual((self.files("frames"), frames[0].stat().st_ino), (whole, kept.st_ino))
        self.assertNotIn("wrote", self.call(*FILM, "-o", "frames/").stderr)

    def test_a_folder_of_another_film_is_left_alone(self):
        self.call(*FILM, "-o", "frames/")
        before = self.files("frames")
        for change, key in (("--span", 1), "view"), (("--fps", 9), "frames"), (("--palette", "ink"), "palette"), \
                           (("--size", "8x8"), "size"), (("--samples", 2), "samples"):
            self.refused([*FILM, *change, "-o", "frames/"], 1, f'another film: it differs in "{key}"')
        self.assertEqual(self.files("frames"), before)
        (self.folder / "frames/film.json").unlink()
        self.refused([*FILM, "-o", "frames/"], 1, "no film.json")

    def test_ctrl_c_keeps_whole_frames_only(self):
        self.assertIn("resumes", self.interrupt([*LONG, "-o", "frames/"], lambda _: len(self.frames("frames")) > 2))
        self.assertEqual(len(self.files("frames")), len(self.frames("frames")) + 1)
        self.assertEqual({pixels(path).shape for path in self.frames("frames")}, {(36, 64, 3)})

    def test_ctrl_c_keeps_the_old_video(self):
        (self.folder / "a.mp4").write_bytes(OLD_FILMS["a.mp4"])
        self.interrupt([*LONG, "-o", "a.mp4"], lambda process: any(staged_sizes(process, self.folder)))
        self.assertEqual(self.files("."), {"a.mp4": OLD_FILMS["a.mp4"]})

    def test_ctrl_c_ends_an_ffmpeg_that_hangs(self):
        for film in FILM, [*FILM, "--size", "1280x720", "--iterations", "9"]:
            env = self.stand_in("head -c 9 >/dev/null; touch bin/begun; exec sleep 600")
            self.interrupt([*film, "-o", "a.mp4"], lambda _: (self.folder / "bin/begun").exists(), env)
            (self.folder / "bin/begun").unlink()
            self.assertEqual(os.listdir(self.folder), ["bin"])

    def test_a_missing_or_failing_ffmpeg_keeps_the_old_video(self):
        (self.folder / "a.mp4").write_bytes(OLD_FILMS["a.mp4"])
        self.refused([*FILM, "-o", "a.mp4"], 1, "cannot run ffmpeg: No such file", env={"PATH": "/nowhere"})
        for film, script, words in [
                (LONG, "echo no >&2; echo encoder >&2; exit 3", "(status 3): no encoder"),
                (FILM, 'for last; do :; done; cat >"${last#file:}"; kill -9 $$', "(status 137)"),
                (LONG, "exit 0", "stopped reading"),
                (FILM, "cat >/dev/null", "wrote nothing")]:
            self.refused([*film, "-o", "a.mp4"], 1, words, env=self.stand_in(script))
        self.assertEqual((self.folder / "a.mp4").read_bytes(), OLD_FILMS["a.mp4"])
        self.call(*FILM, "-o", "frames/", env={"PATH": "/nowhere"})

    def test_a_full_disk_keeps_what_was_there(self):
        for name, old in OLD_FILMS.items():
            (self.folder / name).write_bytes(old)
            self.refused([*FILM, "-o", name], 1, "File too large", preexec_fn=limit_file_size(1500))
            self.assertEqual((self.folder / name).read_bytes(), old)
        (self.folder / "full.mp4").symlink_to("/dev/full")
        self.refused([*FILM, "-o", "full.mp4"], 1, "No space left on device")
        self.call(*FILM, "--shard", "1/2", "-o", "frames/")
        before = self.files("frames")
        self.refused([*FILM, "--shard", "2/2", "-o", "frames/"], 1, "File too large", preexec_fn=limit_file_size(900))
        self.assertEqual(self.files("frames"), before)

    def test_wrong_usage(self):
        for arguments, words in [(["zoom", "-o", "a.mp4"], "needs a LOCATION"), (FILM, "-o OUT.mp4"),
                                 ([*FILM, "-o", "a.png"], "must end in .mp4"),
                                 ([*FILM, "-o", "a.mp4", "--size", "63x36"], "must be even"),
                                 ([*FILM, "-o", "a.mp4", "--shard", "1/2"], "--shard needs -o DIR/"),
                                 ([*FILM, "-o", "a/", "--shard", "0/2"], "I from 1 to N"),
                                 ([*FILM, "-o", "a/", "--shard", "3/2"], "I from 1 to N"),
                                 ([*FILM, "-o", "a/", "--fps", "0"], "--fps"),
                                 ([*FILM, "-o", "a/", "--hold", "-1"], "--hold"),
                                 ([*FILM, "-o", "a/", "--hold", "1e6"], "a film has 1 to 999999"),
                                 ([*FILM, "-o", "a/", "--from", "nowhere"], "no file or location 'nowhere'"),
                                 ([*FILM, "-o", "a/", "--seconds", "0.01"], "makes 0 frames"),
                                 ([*FILM, "-o", "a/", "--seconds", "1e6"], "a film has 1 to 999999")]:
            self.refused(arguments, 2, words)


main()
