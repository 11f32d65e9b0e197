"""Each finding of `inspect` names its true cause at its line, and goes when its advice is followed."""
import json
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import Case

LINES = (Path(__file__).resolve().parent / "kernels/findings.cu").read_text().splitlines()
MARKS = {(number, found[1]): found[2] for number, line in enumerate(LINES, 1)
         if (found := re.search(r"// ([a-z-]+): (.*?)( \| |$)", line))}
RELAXED = "--expt-relaxed-constexpr"  # for the sqrt of an integer
HUGE = """\
__global__ void huge(float *y, int n)
{
    float v = y[0];
#pragma unroll 1
    for (int i = 0; i < n; i++)
#pragma unroll FACTOR
        for (int k = 0; k < 300; k++)
            v = 1 / v + sqrtf(v) + erff(v);
    y[0] = v;
}
"""
ARRAY = """\
__global__ void k(float *y)
{
    float kept[64];
#pragma unroll
    for (int i = 0; i < 64; i++)
        kept[i] = y[i * 33];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 64; i++)
        y[i * 7] = kept[INDEX];
}
"""
SORT = """\
#include <cuda/std/array>
#include <cuda/std/__algorithm/make_heap.h>
__global__ void library(const float *x, float *y)
{
    float w[40];
    for (int i = 0; i < 40; i++)
        w[i] = x[threadIdx.x + i];
    cuda::std::make_heap(w, w + 40);
    y[threadIdx.x] = w[4];
}
__global__ void subscript(const int *x, int *y)
{
    cuda::std::array<int, 40> w = {};
    for (int i = 0; i < x[0]; i++)
        w[x[i]]++;
    y[threadIdx.x] = w[4];
}
"""
VIRTUAL = """\
struct Shape {
    __device__ virtual float area(float x, int n)
    {
        for (int i = 0; i < n; i++)
            x = x * 0.9;
        return x;
    }
};
__device__ __noinline__ float damp(float x) { return x * 0.7; }
__device__ __noinline__ float damp_twice(float x) { return damp(damp(x)); }
__global__ void makes(Shape **shape, float *y) { *shape = new Shape; *y = damp_twice(*y); }
__global__ void calls(Shape **shape, float *y, int n) { *y = (*shape)->area(*y, n); }
"""


def advises(finding):
    """Advice follows a colon."""
    return ": " in finding["text"]


def cure(line):
    found = re.search(r"(.*?)//.*?(?<= )\| (.*) => (.*)", line)
    return found[1].replace(found[2], found[3], 1) if found else line


class Findings(Case):
    maxDiff = None

    def kernels(self, text, *flags, arch="sm_90", built=False):
        (self.folder / "k.cu").write_text(text)
        if built:
            self.call(f"-arch={arch}", *flags, "-cubin", "k.cu", program="nvcc")
            return self.report("inspect", "k.cubin")["kernels"]
        self.call("inspect", "k.cu", "--arch", arch, "--json", "report.json", *["--", *flags] * bool(flags))
        return json.loads((self.folder / "report.json").read_text())["kernels"]

    def findings(self, *arguments, **options):
        return [finding for kernel in self.kernels(*arguments, **options) for finding in kernel["findings"]]

    def check_marks(self, *flags, **options):
        kernels = self.kernels("\n".join(LINES), RELAXED, *flags, **options)
        said = [((f["line"], f["kind"]), f["text"]) for kernel in kernels for f in kernel["findings"]]
        self.assertEqual([(at, text) for at, text in said if not re.search(MARKS.get(at, "^$"), text)], [])
        # The compiler for newer cards copes with some of these kernels, which then have no finding.
        if "arch" in options:
            self.assertGreater(len(said), len(MARKS) * 3 / 4)
        else:
            self.assertEqual(sorted(at for at, _ in said), sorted(MARKS))
        self.assertEqual([k["name"] for k in kernels if k["stack_bytes"] and not k["findings"]], [])
        return kernels

    def test_causes_are_named_and_advice_works(self):
        advised = {kernel["name"] for kernel in self.check_marks() if any(map(advises, kernel["findings"]))}
        self.assertGreaterEqual(len(advised), 18)
        cured = [k for k in self.kernels("\n".join(map(cure, LINES)), RELAXED, "-lineinfo", built=True) if k["name"] in advised]
        self.assertEqual({k["name"]: (k["findings"], k["stack_bytes"]) for k in cured}, dict.fromkeys(advised, ([], 0)))
        for name in "literal", "named_constants", "calls":
            listing = self.call("inspect", "k.cubin", "--kernel", name, "--sass").stdout
            self.assertRegex(listing, r"\bFMUL\b")
            self.assertNotRegex(listing, r"\b(DFMA|DMUL|DADD|DSETP|F64)\b")

    def test_a_binary_for_a_newer_card(self):
        self.check_marks("-lineinfo", arch="sm_120", built=True)

    def test_a_huge_loop_is_unrolled_less(self):
        cured = HUGE.replace("huge", "cured").replace("FACTOR", "2")
        finding, = self.findings(HUGE.replace("FACTOR", "") + cured, "-lineinfo", built=True)
        self.assertEqual((finding["kind"], finding["line"], advises(finding)), ("huge-loop", 5, True))

    def test_a_library_is_blamed_for_its_own_loops_only(self):
        library, subscript = self.findings(SORT)
        self.assertEqual((library["line"], subscript["line"]), (8, 15))
        self.assertIn("a library function", library["text"])
        self.assertIn("depends on data", subscript["text"])

    def test_a_debug_build_is_blamed_for_everything(self):
        for flag, built, words in [("-G", False, "-G, .*: use -lineinfo"), ("-G", True, "-G, .*: use -lineinfo"),
                                   ("--Ofast-compile=max", False, "--Ofast-compile max"), ("-Xcicc=-O0", False, "-Xcicc -O0")]:
            finding, = self.findings(ARRAY, "-DINDEX=i", flag, built=built)
            self.assertRegex(f"{finding['kind']} {finding['text']}", f"debug-build .* {words}")
        self.assertEqual(self.findings(ARRAY, "-DINDEX=i", "-lineinfo", built=True), [])
        self.assertEqual(self.findings(ARRAY, "-DINDEX=i", "-G", "-dopt=on", built=True), [])

    def test_a_virtual_function_counts_only_where_it_may_be_called(self):
        self.assertEqual({k["name"]: ([f["line"] for f in k["findings"] if f["kind"] != "stack"],
                                      [loop["line"] for loop in k["source_loops"]])
                          for k in self.kernels(VIRTUAL, "-lineinfo", built=True)},
                         {"makes": ([9], []), "calls": ([5], [4])})

    def test_a_limit_on_registers_is_named(self):
        finding, = self.findings(ARRAY, "-DINDEX=i", "-maxrregcount=32")
        self.assertIn("-maxrregcount allows no more", finding["text"])
        self.assertEqual(self.findings(ARRAY, "-DINDEX=i", "-maxrregcount=128"), [])

    def test_a_stack_needs_line_information_to_be_explained(self):
        finding, = self.findings(ARRAY, "-DINDEX=threadIdx.x", built=True)
        self.assertIn("build it with -lineinfo", finding["text"])
        finding, = self.findings(ARRAY, "-DINDEX=threadIdx.x", "-lineinfo", built=True)
        self.assertEqual((finding["kind"], finding["line"]), ("local-memory", 10))


main_with_compiler()
