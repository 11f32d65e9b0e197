"""A benchmark: `bench mandelbrot` beside busy neighbours, against its times alone. MR_PROGRAM names the program."""
import json
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from neighbour import neighbour
from product import PROGRAM


def rows():
    run = subprocess.run([PROGRAM, "bench", "mandelbrot", "--device", "cuda", "--json", "-"], capture_output=True, check=True)
    return json.loads(run.stdout)["results"]


def errors(pairs):
    shares = [row["median_ms"] / alone["median_ms"] - 1 for row, alone in pairs]
    return f"{len(shares)} rows" + (f", {min(shares):+.1%} to {max(shares):+.1%}" if shares else "")


baseline = rows()
for busy_ms, period_ms in (5, 0), (3, 15), (0.2, 1):
    with neighbour(busy_ms, period_ms):
        both = list(zip(rows(), baseline, strict=True))
    print(f"busy for {busy_ms} ms in {max(period_ms, busy_ms)}:",
          f"clean {errors(pair for pair in both if not pair[0]['interrupted'])};",
          f"estimated {errors(pair for pair in both if pair[0]['interrupted'])}")
