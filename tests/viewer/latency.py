#!/usr/bin/python3
"""A benchmark, not a test: how soon input shows while a frame that takes 10 s is being computed.

Usage: latency.py [OPTION...], with the options for the program. It watches Xvfb's own memory, so
the times include the X server's work. With --dive the picture never rests, so it times Tab. With --inset,
which is not passed on, it keeps the Julia inset following the pointer, and counts the inset's pictures.
"""
import math
import mmap
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from product import PROGRAM, environment

WIDTH, HEIGHT = 1280, 720
SLOW_VIEW = ["minibrot", "--device", "cpu", "--kernel", "rolled", "--iterations", "35000"]
OPTIONS = [word for word in sys.argv[1:] if word != "--inset"]

with tempfile.TemporaryDirectory() as folder:
    server = subprocess.Popen(f"Xvfb -displayfd 1 -screen 0 {WIDTH}x{HEIGHT}x24 -nolisten tcp -fbdir".split()
                              + [folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    env = environment(DISPLAY=":" + server.stdout.readline().strip())
    program = subprocess.Popen([PROGRAM, *(OPTIONS or SLOW_VIEW)], env=env)
    with open(f"{folder}/Xvfb_screen0", "rb") as file:
        memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    whole = numpy.frombuffer(memory, "u1")[-WIDTH * HEIGHT * 4:].reshape(HEIGHT, WIDTH, 4)[:, :, :3]
    screen, title = whole[::8, 450::8], whole[20:50, 24:150]

    def tab_ms(shown_title):
        """The time until the panel's title has appeared or gone."""
        def is_shown():
            return abs(title - shown_title).mean() < 10
        if not is_shown():  # the strip comes before the panel
            print("key --delay 0 Tab", file=hand.stdin, flush=True)
        time.sleep(1.2)
        before, start = is_shown(), time.monotonic()
        print("key --delay 0 Tab", file=hand.stdin, flush=True)
        while is_shown() == before and time.monotonic() < start + 5:
            time.sleep(0.002)
        return (time.monotonic() - start) * 1e3

    def circle(seconds, is_done=lambda: False):
        """Moves the pointer round the set's edge, once every 4 ms. Returns the milliseconds that have passed."""
        start = time.monotonic()
        while not is_done() and (now := time.monotonic()) < start + seconds:
            print("mousemove", round(1020 + 190 * math.cos(now)), round(360 + 190 * math.sin(now)),
                  file=hand.stdin, flush=True)
            time.sleep(0.004)
        return (time.monotonic() - start) * 1e3

    def inset_rate():
        """The pictures a second that reach the screen, as changes of one row of the inset."""
        rows = [b""]
        circle(2, lambda: rows.append(whole[550, 30:290].tobytes()))
        return sum(a != b for a, b in zip(rows[1:], rows[2:], strict=False)) / 2

    def following_ms(command, part):
        """The time until a part of the window has changed, after the pointer has been moving."""
        circle(0.1)
        time.sleep(0.06 if "mousemove" in command else 0)  # so that the change is no earlier move's
        before, start = part.astype(int), time.monotonic()
        print(command, file=hand.stdin, flush=True)
        while (abs(part - before).max(axis=2) > 12).mean() < 0.1 and time.monotonic() < start + 2:
            time.sleep(0.002)
        return (time.monotonic() - start) * 1e3

    def time_ms(*command):
        """The time until a fifth of the picture has changed, which is more than a new strip of rows changes."""
        time.sleep(0.7)
        before, start = screen.astype(int), time.monotonic()
        print(*command, file=hand.stdin, flush=True)
        while (abs(screen - before).max(axis=2) > 12).mean() < 0.2 and time.monotonic() < start + 5:
            time.sleep(0.002)
        return (time.monotonic() - start) * 1e3

    time.sleep(1.5)
    hand = subprocess.Popen(["xdotool", "-"], env=env, stdin=subprocess.PIPE, text=True)
    print("mousemove 800 400", file=hand.stdin, flush=True)
    if "--dive" in sys.argv:
        first_title = title.astype(int)
        results = {"Tab": [tab_ms(first_title) for _ in range(44)]}
    elif "--inset" in sys.argv:
        print("key y", file=hand.stdin, flush=True)
        circle(0.5)
        print(f"inset: {inset_rate():.1f} pictures a second")
        results = {"pointer": [following_ms("mousemove 600 100", whole[450:650:4, 30:290:4]) for _ in range(10)],
                   "key": [following_ms("key --delay 0 p", screen) for _ in range(10)]}
    else:
        print("mousedown 1", file=hand.stdin, flush=True)
        results = {"drag": [time_ms("mousemove", 700 + i % 2 * 100, 400) for i in range(20)],
                   "key": [time_ms("key", "--delay", 0, "p") for _ in range(20)]}
    for name, times in results.items():
        print(f"{name}: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")
    for process in hand, program, server:
        process.terminate()
        process.wait()
