"""Where outputs go, what they may replace, what reaches the terminal, and what a signal leaves behind."""
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from ending import staged_sizes
from product import PROGRAM, Case, environment, main, pixels
from window import until, window_environment

RENDER = "render --size 64x36 --device cpu"
FILM = "zoom seahorse --size 32x18 --seconds 0.1 --iterations 9 --device cpu -o"
ENDLESS = "render --kernel rolled --iterations 4e9 --device cpu --threads 1 -o old.png --counts new.npy".split()


class Outputs(Case):
    def shell(self, line, status=0):
        """Runs a line of bash, in which the command `m` is the program."""
        return self.call("-c", f'm() {{ "$0" "$@"; }}; {line}', PROGRAM, program="bash", status=status)

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def test_a_descriptor_is_written_where_it_stands(self):
        document = self.call("location", "home", "--json", "-").stdout
        (self.folder / "link").symlink_to("/dev/fd/7")
        for name, number in ("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("/proc/self/fd/7", 7), ("link", 7):
            for mode, kept in (">>", "earlier\n"), (">", ""):
                with self.subTest(name=name, mode=mode):
                    (self.folder / "log").write_text("earlier\n")
                    table = self.call("location", "home").stdout if number == 1 else ""
                    self.shell(f"{{ echo a >&{number}; m location home --json {name}; echo z >&{number}; }} {number}{mode}log")
                    self.assertEqual((self.folder / "log").read_text(), f"{kept}a\n{document}{table}z\n")

    def test_another_process_s_descriptor_is_appended_to(self):
        self.shell("exec 7>>log; echo earlier >&7; m location home --json /proc/$$/fd/7; true")
        self.assertRegex((self.folder / "log").read_text(), r'^earlier\n\{\s*"schema"')

    def test_a_descriptor_that_was_not_given_for_writing_is_refused(self):
        (self.folder / "input").write_text("precious")
        for flags in "-o /dev/stdin <input", "-o /dev/fd/9", "-o a.png --counts /dev/fd/3 3>&-", "-o /dev/stdout >&-":
            self.assertIn("Bad file descriptor", self.shell(f"m {RENDER} {flags}", 1).stderr)
        self.assertEqual(self.files(), {"input": b"precious"})

    def test_two_outputs_never_share_a_file(self):
        (self.folder / "link").symlink_to("a")
        for flags in "-o a --counts link", "-o /dev/stdout --counts /dev/fd/1", "-o b --counts /dev/stdout >b":
            self.assertIn("same file", self.shell(f"m {RENDER} {flags}", 1).stderr)
        self.shell(f"m {RENDER} -o /dev/null --counts /dev/null")

    def test_links_are_followed_and_kept(self):
        (self.folder / "far").mkdir()
        (self.folder / "latest.png").symlink_to("far/next.png")
        (self.folder / "far/next.png").symlink_to("first.png")
        for side in 3, 5:  # at first the links dangle
            self.shell(f"m {RENDER} --size {side}x{side} -o latest.png")
            self.assertEqual(pixels(self.folder / "far/first.png").shape, (side, side, 3))
        self.assertTrue((self.folder / "latest.png").is_symlink() and (self.folder / "far/next.png").is_symlink())
        for name, target, words in ("lost", "nowhere/a.png", "No such file"), ("loop", "loop", "Too many levels"):
            (self.folder / name).symlink_to(target)
            self.refused([*RENDER.split(), "-o", name], 1, words)

    def test_a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(self):
        self.shell(f"umask 027; touch old.png; chmod 604 old.png; m {RENDER} -o old.png --counts new.npy")
        self.assertEqual({path.name: path.stat().st_mode & 0o777 for path in self.folder.iterdir()},
                         {"old.png": 0o604, "new.npy": 0o640})

    def test_closed_standard_streams_leave_files_clean(self):
        warns = f"m {RENDER} --span 1e-30 --kernel tuned --iterations 9 -o a.png --counts a.npy"
        self.assertIn("warning", self.shell(warns).stderr)
        clean = self.files()
        for closed in "2>&-", ">&- 2>&-", "<&- >&- 2>&-":
            self.shell(f"rm a.*; {warns} {closed}")
            self.assertEqual(self.files(), clean, closed)
        self.assertIn("cannot write standard output", self.shell("m location home --json a.json >&-", 1).stderr)
        self.assertEqual(json.loads(self.files()["a.json"])["schema"], 1)


class Replacing(Case):
    WRITERS = {"png": RENDER + " -o", "npy": RENDER + " --counts", "json": "location home --json", "kfr": "location home -o",
               "f3.toml": "location home -o", "mp4": FILM, "webm": FILM}

    def test_only_a_file_of_the_same_kind_is_replaced(self):
        writers = {ending: line.split() for ending, line in self.WRITERS.items() if line != FILM or shutil.which("ffmpeg")}
        for ending, writer in writers.items():
            (self.folder / f"own.{ending}").touch()
            for _ in range(2):
                self.call(*writer, f"own.{ending}")
        samples = {ending: (self.folder / f"own.{ending}").read_bytes() for ending in writers}
        samples.update(cubin=b"\x7fELF\2\1\1", database=b'[{"file": "k.cu"}]', package=b'{"version": "1.0"}',
                       cargo=b'[package]\nname = "a"\n', notes=b"Re: your picture\n", source=b"__global__ void k() {}\n")
        others = [("png", "sweep k.cu --plot".split()), ("diff", "sweep k.cu --patch".split()), ("json", "location home -o".split())]
        for ending, writer in [*writers.items(), *others]:
            (self.folder / f"link.{ending}").unlink(missing_ok=True)
            (self.folder / f"link.{ending}").symlink_to("old")
            for kind, content in samples.items():
                if kind != ending:
                    with self.subTest(writer=writer, kind=kind):
                        (self.folder / "old").write_bytes(content)
                        self.refused([*writer, f"link.{ending}"], 2, f"would replace link.{ending}, which is not")
                        self.assertEqual((self.folder / "old").read_bytes(), content)

    def test_an_input_is_kept_under_any_name(self):
        self.call(*RENDER.split(), "-o", "a.png")
        self.call("location", "home", "-o", "a.json")
        bookmarks = self.folder / "mandelroll/bookmarks"
        bookmarks.mkdir(parents=True)
        os.link(self.folder / "a.png", bookmarks / "kept.png")
        (self.folder / "link.json").symlink_to("a.json")
        for line in ["render --palette a.png -o mandelroll/bookmarks/kept.png", "bench mandelbrot kept --unroll --plot a.png",
                     "bench mandelbrot a.json --json link.json", "tune --json a.json -- program link.json",
                     "inspect k.cu -p link.json --json a.json", "location home --palette link.json -o a.json"]:
            self.refused(line.split(), 2, ", an input", env={"XDG_DATA_HOME": str(self.folder)})

    def test_a_location_that_someone_typed_can_be_updated(self):
        for name, text in [("a.json", '{"view": {"center": ["-0.75", "0.1"], "span": "1"}}'),
                           ("a.kfr", "Re: -0.75\r\nIm: 0.1\r\nZoom: 4\r\nIterations: 9\r\n"),
                           ("a.f3.toml", '[location]\nreal = "-0.75"\nimag = "0.1"\nzoom = "4"\n')]:
            for encoding in "utf-8-sig", "utf-16":
                (self.folder / name).write_bytes(text.encode(encoding))
                self.call("location", name, "--iterations", 77, "-o", name)
                self.assertEqual(self.report("location", name)["view"]["iterations"], 77)


class Terminal(Case):
    ODD = "\x1b]0;é\x07\x9b2J\r\x7f"
    SHOWN = r"\u001b]0;é\u0007\u009b2J\u000d\u007f"

    def printed(self, *arguments):
        result = subprocess.run([PROGRAM, *arguments], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                env=environment(XDG_DATA_HOME=str(self.folder)), check=False)
        text = result.stdout.decode()
        self.assertNotRegex(text, "[\0-\x08\x0b-\x1f\x7f-\x9f]")
        return text

    def keep(self, name):
        (self.folder / "mandelroll/bookmarks").mkdir(parents=True, exist_ok=True)
        (self.folder / f"mandelroll/bookmarks/{name}.png").touch()

    def test_names_are_shown_with_escapes(self):
        name = self.ODD + "\n"
        self.keep(name)
        for arguments in ["info"], [*RENDER.split(), "-o", name + ".png"]:
            self.assertIn(self.SHOWN + r"\u000a", self.printed(*arguments))
        self.assertIn("2J", self.printed("location", name + ".kfr"))
        self.assertIn(r"\x9bcaf\xe9.kfr", self.printed("location", b"\x9bcaf\xe9.kfr"))

    def test_text_from_a_file_is_shown_with_escapes(self):
        entry = " {\n reset=2004 type=mandel center-mag=-0.75/0.1/10 maxiter=99\n}\n"
        (self.folder / "a.par").write_text(f"a\x1b[2J{entry}b{entry}")
        self.assertIn("[2J", self.printed("location", "a.par"))

    def test_json_keeps_its_values_however_its_characters_are_cut_into_writes(self):
        names = {f"{n}{self.ODD}{'€' * 70}" for n in range(300)}
        for name in names:
            self.keep(name)
        self.assertEqual(set(json.loads(self.printed("info", "--json", "-"))["bookmarks"]), names)


class Signals(Case):
    def start(self, *arguments, env=None, **options):
        process = subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, stderr=subprocess.PIPE, text=True,
                                   env=environment(**env or {}), start_new_session=True, **options)
        self.addCleanup(lambda: (process.kill(), process.wait(), process.stderr.close()))
        return process

    def dies_of(self, process, number):
        messages = process.communicate(timeout=60)[1]
        self.assertEqual(process.returncode, -number, messages)
        return messages

    def test_the_program_cleans_up_and_dies_of_the_signal(self):
        (self.folder / "old.png").write_bytes(old := b"\x89PNG precious")
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
            process = self.start(*ENDLESS)
            until(lambda: len(staged_sizes(process, self.folder)) > 1, "the staged files")
            process.send_signal(number)
            self.assertEqual("cancelled" in self.dies_of(process, number), number != signal.SIGKILL)
            self.assertEqual([(path.name, path.read_bytes()) for path in self.folder.iterdir()], [("old.png", old)])

    def test_nohup_is_respected(self):
        process = self.start(*ENDLESS, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        until(lambda: staged_sizes(process, self.folder), "the staged files")
        process.send_signal(signal.SIGHUP)
        process.terminate()
        self.dies_of(process, signal.SIGTERM)

    def test_a_reader_that_has_gone_ends_it_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        for arguments in [*RENDER.split(), "-o", "a.png", "--counts", "/dev/stdout"], ["location", "home"]:
            self.assertEqual(self.dies_of(self.start(*arguments, stdout=writer), signal.SIGPIPE), "")
        os.close(writer)
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_limit_on_file_sizes_is_named(self):
        for arguments in [*RENDER.split(), "-o", "a.png"], ["location", "home", "-o", "a.json"]:
            process = self.start(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
            self.assertIn("File too large", self.dies_of(process, signal.SIGXFSZ))
        self.assertEqual(os.listdir(self.folder), [])

    def test_the_window_reports_and_then_dies_of_the_signal(self):
        for number in signal.SIGINT, signal.SIGHUP:
            process = self.start("--size", "64x36", "--device", "cpu", "--json", f"{number}.json", env=window_environment())
            status = Path(f"/proc/{process.pid}/status")
            until(lambda: int(status.read_text().split("SigCgt:")[1].split()[0], 16) & 1, "a handler of SIGHUP")
            process.send_signal(number)
            self.dies_of(process, number)
            self.assertEqual(json.loads((self.folder / f"{number}.json").read_text())["size"], [64, 36])

    def test_a_compile_leaves_no_scratch_folder(self):
        (self.folder / "k.cu").write_text('#include "never.h"\n')
        os.mkfifo(self.folder / "never.h")
        scratch = self.folder / "scratch"
        scratch.mkdir()
        for number in signal.SIGHUP, signal.SIGKILL:
            process = self.start("inspect", "k.cu", env={"TMPDIR": str(scratch)})
            until(lambda: process.poll() is not None or list(scratch.glob("*/*")), "the compile")
            if process.poll() is not None:
                self.assertIn("was not found", process.stderr.read())
                self.skipTest("this needs nvcc and nvdisasm")
            os.killpg(process.pid, number)
            self.dies_of(process, number)
            until(lambda: not os.listdir(scratch), "the folder's removal")


main()
