"""Beside another process on the card, a time is either undisturbed or gets no verdict."""
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from neighbour import neighbour
from product import main
from sweeping import SweepCase

LONG = """
__global__ void k(float *out, int n)
{
    float s = threadIdx.x;
    for (int i = 0; i < n; i++) s = fmaf(s, 0.5f, 1);
    out[blockIdx.x * blockDim.x + threadIdx.x] = s;
}
"""


class SharedCard(SweepCase):
    def bench(self, **options):
        """On this case, `rolled` runs for longer than the time slice that the card gives one process."""
        text = self.call("bench", "mandelbrot", "--case", "seahorse", "--device", "cuda", "--json", "a.json", **options).stdout
        return text, json.loads((self.folder / "a.json").read_text())["results"]

    def test_alone_nothing_is_said(self):
        for env in {}, {"CUDA_DEVICE_MAX_CONNECTIONS": "1"}:  # with one queue, the check for a neighbour waits behind a launch
            text, rows = self.bench(env=env)
            self.assertNotIn("shared", text)
            self.assertEqual([row["interrupted"] for row in rows], [False] * len(rows))

    def test_a_neighbour_that_is_always_busy_leaves_no_verdict(self):
        with neighbour(5, 0):
            text, rows = self.bench()
        self.assertIn("The card is shared", text)
        self.assertTrue(rows[0]["interrupted"])
        self.assertEqual({row["verdict"] for row in rows}, {"unclear"})

    def test_a_neighbour_that_is_seldom_busy_leaves_clean_samples(self):
        with neighbour(3, 100):
            text, rows = self.bench()
        self.assertNotIn("shared", text)
        self.assertEqual(rows[-1]["verdict"], "faster")

    def test_sweep_gives_no_advice(self):
        with neighbour(5, 0):
            document = self.sweep(LONG, "--grid 4096 --block 256 --arg f32[4096*256]=0 --arg i32=200000 --factors 1,16")
        self.assertIn("shared", [warning["kind"] for warning in document["warnings"]])
        self.assertIn("the card is shared", json.dumps(document))
        self.assertEqual({row["verdict"] for row in document["variants"]}, {"unclear"})


main()
