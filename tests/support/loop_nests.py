"""Writes kernels that nest loops through macros, lambdas, templates and the toolkit's algorithms, and judges a report.

A loop's copies are known from its pragma or its trips. If it has neither, they are counted in nvdisasm's listing:
its body has one multiply-add with a constant that no other loop has.
"""
import random
import re
from collections import Counter
from dataclasses import dataclass, field

HEADER = """\
#define PRAGMA(words) _Pragma(#words)
#define UNROLL(factor) PRAGMA(unroll factor)
#define GRID_STRIDE(i, n) \\
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define EACH(i, n, factor) UNROLL(factor) for (int i = 0; i < (n); i++)
"""
PRELUDE = """\
#include <cuda/std/__algorithm/for_each.h>
#include <cuda/std/__numeric/accumulate.h>
#include "nests.h"
struct bounds { int n[16]; };
template <int U, class Body> __device__ __forceinline__ void walk(int from, int to, int step, Body &&body)
{
#pragma unroll U
    for (int k = from; k < to; k += step) // walk
        body(k);
}
template <int U, class Body> __device__ void rows(int n, Body body)
{
    walk<U>(0, n, 1, body); // rows
}
template <int U, class Body> __device__ void pairs(int n, Body body)
{
#pragma unroll U
    for (int k = 0; k < n; k += 2) body(k); // pairs
}
template <int N, class Body> __device__ void times(Body body)
{
#pragma unroll
    for (int k = 0; k < N; k++) { // times
        body(k);
    }
}
template <int U> __device__ float horner(const float *a, int n, float x)
{
#pragma unroll U
    for (int k = 0; k < n; k++) // horner
        x = x * x + a[k];
    return x;
}
template <int U> __device__ float half_horner(const float *a, int n, float x)
{
    return horner<U>(a, n / 2, x); // half_horner
}
template <int U> __device__ float dot(const float *a, int n, float x)
{
    walk<U>(0, n, 1, [&](int k) { // dot
        x += a[k] * a[k + n];
    });
    return x;
}
template <int N, class Body> __device__ void recur(Body body)
{
    if constexpr (N > 0) {
        recur<N - 1>(body);
        body(N - 1);
    }
}
"""
THRUST = "#include <thrust/execution_policy.h>\n#include <thrust/for_each.h>\n"
OUTER = ["for", "hidden factor", "break", "whole", "macro pragma", "each", "grid stride", "walk", "walk", "walk",
         "walk by threads", "rows", "pairs", "times", "times", "named lambda", "functor",
         "for_each", "for_each of a few", "recur", "thrust"]
INNER = ["free", "horner", "half_horner", "dot", "accumulate", "one line"]
WORK = ["x = x * a[{i}] + {c};", "x = x * x + {c};", "x = fmaxf(x * a[{i}] + {c}, b[{i}]);",
        "b[{i}] = x = x * b[{i}] + {c};", "x = __expf(x) * a[{i}] + {c};"]


@dataclass
class Use:
    """One use of a loop. `lines` are those of the loop and of the calls that lead to it, as labels."""
    lines: list
    factor: int  # 0 if the compiler chooses
    is_whole: bool = False
    constant: int = 0
    outer_constants: list = field(default_factory=list)


class Kernel:
    def __init__(self, name, dice, forms):
        self.name, self.dice, self.forms = name, dice, forms
        self.uses, self.functors, self.shared, self.count = [], [], {}, 0
        body = self.nest(dice.choice([2, 2, 3]), "threadIdx.x", [], 1)
        self.text = "\n".join([*self.functors, f'extern "C" __global__ void {name}(const float *a, float *b, bounds p)', "{",
                               "float x = a[threadIdx.x];", body, "b[threadIdx.x] = x;", "}", ""])

    def nest(self, depth, outer, constants, copies):
        """The text of a loop with `depth` levels. The loops around it make `copies` copies of it."""
        dice = self.dice
        form = dice.choice(self.forms + INNER * 2 * (depth == 1))
        self.count += 1
        i, n, label, constant = f"i{self.count}", f"p.n[{self.count}]", f"{self.name}.{self.count}", 1000 + self.count
        factor = dice.choice([1, 2, 3, 4, 5, 8] if depth == 1 and copies < 9 else [1, 1, 2, 3, 4] if copies < 4 else [1, 2])
        trips = max(factor, 2)
        index = f"{outer} * 67 + {i}"
        work = dice.choice(WORK).format(i=index, c=f"{constant}.f")
        is_free = form in ("free", "grid stride")
        parts = [self.nest(depth - 1, i, [*constants, constant], copies * (4 if "for_each" in form or form == "thrust" else trips))
                 for _ in range(0 if depth == 1 else dice.choice([1, 1, 1, 2]))]
        if not parts or is_free or dice.random() < 0.7:
            parts.insert(dice.randint(0, len(parts)), work)
        body, here = "\n".join(parts), f" // {label}\n"
        block, function = f"{{{here}{body}\n}}", f"[&](int {i}) {{{here}{body}\n}}"
        element = f"[&](float v) {{\nint {i} = v;\n{body}\n}}"
        text, lines = {
            "for": (f"#pragma unroll {factor}\nfor (int {i} = 0; {i} < {n}; {i}++) {block}", []),
            "hidden factor": (f"#pragma unroll (sizeof(char) * {factor})\nfor (int {i} = 0; {i} < {n}; {i}++) {block}", []),
            "break": (f"#pragma unroll {factor}\nfor (int {i} = 0; {i} < {n}; {i}++) {{{here}{body}\nif (x > 9) break;\n}}", []),
            "free": (f"for (int {i} = 0; {i} < {n}; {i}++) {block}", []),
            "whole": (f"#pragma unroll\nfor (int {i} = 0; {i} < {trips}; {i}++) {block}", []),
            "macro pragma": (f"UNROLL({factor})\nfor (int {i} = {n}; {i} > 0; {i} -= 2) {block}", []),
            "each": (f"EACH({i}, {n}, {factor}) {block}", []),
            "grid stride": (f"GRID_STRIDE({i}, {n}) {block}", []),
            "walk": (f"walk<{factor}>(0, {n}, 1, {function});", ["walk"]),
            "walk by threads": (f"walk<{factor}>(threadIdx.x, {n}, blockDim.x, {function});", ["walk"]),
            "one line": (f"walk<{factor}>(0, {n}, 1, [&](int {i}) {{ {body} }});{here}", ["walk"]),
            "named lambda": (f"auto f{i} = [&](int {i}) {{\n{body}\n}};\nwalk<{factor}>(0, {n}, 1, f{i});{here}", ["walk"]),
            "functor": (f"walk<{factor}>(0, {n}, 1, {self.name}_{i}{{a, b, p, x, (int){outer}}});{here}", ["walk"]),
            "rows": (f"rows<{factor}>({n}, {function});", ["walk", "rows"]),
            "pairs": (f"pairs<{factor}>({n}, {function});", ["pairs"]),
            "times": (f"times<{trips}>({function});", ["times"]),
            "horner": (f"x = horner<{factor}>(a + {outer}, {n}, x);{here}", ["horner"]),
            "half_horner": (f"x = half_horner<{factor}>(a + {outer}, {n}, x);{here}", ["horner", "half_horner"]),
            "dot": (f"x = dot<{factor}>(a + {outer}, {n}, x);{here}", ["walk", "dot"]),
            "recur": (f"recur<{trips}>([&](int {i}) {{\n{body}\n}});", None),
            "for_each": (f"cuda::std::for_each(a, a + {n}, {element});", None),
            "for_each of a few": (f"cuda::std::for_each(a + {outer}, a + {outer} + {trips}, {element});", None),
            "thrust": (f"thrust::for_each(thrust::seq, a, a + {n}, {element});", None),
            "accumulate": (f"x = cuda::std::accumulate(a + {outer}, a + {outer} + {n}, x);", None),
        }[form]
        if form == "functor":
            member = "unused" if "." in outer else outer
            self.functors.append(f"struct {self.name}_{i} {{\nconst float *a; float *b; const bounds &p; float &x; int {member};\n"
                                 f"__device__ void operator()(int {i}) const\n{{\n{body}\n}}\n}};")
        if lines is not None:
            is_whole = form in ("whole", "times")
            # Calls of one function from one line are one use, so they share their list of lines.
            lines = self.shared.setdefault((form, factor), lines) if form in ("half_horner", "dot") else lines
            lines.append(label)
            self.uses.append(Use(lines, 0 if is_free else trips if is_whole else factor, is_whole, constant, constants))
        return text


def write(folder, seed, count, has_thrust):
    """Writes nests.cu and its header, and gives the kernels."""
    dice = random.Random(seed)
    forms = [form for form in OUTER if has_thrust or form != "thrust"]
    kernels = [Kernel(f"k{number}", dice, forms) for number in range(count)]
    (folder / "nests.h").write_text(HEADER)
    (folder / "nests.cu").write_text(THRUST * has_thrust + PRELUDE + "".join(kernel.text for kernel in kernels))
    return kernels


def count_in_listing(listing, use):
    """The most copies of the use's multiply-add between a label and a branch back to it, with no such stretch inside."""
    def copies(text, constant):
        return len(re.findall(rf"F(?:FMA|ADD) [^;]*, {constant}\b", text))

    spans = [(listing.index(f"\n{branch[1]}:"), branch.end()) for branch in re.finditer(r"BRA[^;]*`\((\.L_x_\d+)\)", listing)]
    spans = [(start, end) for start, end in spans if copies(listing[start:end], use.constant)]
    return max((copies(listing[start:end], use.constant) for start, end in spans
                if not any(start < first and last < end for first, last in spans)
                and not any(copies(listing[start:end], outer) for outer in use.outer_constants)), default=0)


def judge(folder, kernels, report, listing):
    """Gives the number of uses that are right and unknown, and a line for each wrong thing that the report says."""
    line_of = {line.rpartition("// ")[2]: number for number, line in enumerate((folder / "nests.cu").read_text().splitlines(), 1)}
    listings = {part.partition(",")[0]: part for part in listing.split(".section\t.text.")}
    reported = {kernel["name"]: kernel for kernel in report["kernels"]}
    tally, wrong = Counter(), []
    for kernel in kernels:
        said = reported[kernel.name]
        wrong += [f"{kernel.name}: {finding['text']}" for finding in said["findings"] if finding["kind"] in ("not-as-asked", "dead-code")]
        left = dict(enumerate(said["source_loops"]))
        for use in kernel.uses:
            line, *calls = (line_of[label] for label in use.lines)
            truth = use.factor or count_in_listing(listings[kernel.name], use)
            fate = "fully-unrolled" if use.is_whole else "rolled" if truth == 1 else "unrolled"
            found = [index for index, loop in enumerate(said["source_loops"])
                     if loop["line"] == line and (not loop["called_from"] or loop["called_from"]["line"] in calls)]
            if len(found) != 1:
                wrong.append(f"{kernel.name}: line {line} from {calls} is listed {len(found)} times")
                continue
            loop = said["source_loops"][found[0]]
            left.pop(found[0], None)
            most = max((made["copies"] or 0 for made in said["loops"] if made["source_loop"] == found[0]), default=0)
            if loop["fate"] not in (fate, "unknown") or loop["copies"] not in (truth, None) or (use.factor and most > truth):
                wrong.append(f"{kernel.name}: line {line} from {calls} has {truth} copies, but is {loop['fate']}, {loop['copies']}, {most}")
            else:
                tally["right" if loop["copies"] else "unknown"] += 1
        wrong += [f"{kernel.name}: line {loop['line']} has a use too many" for loop in left.values()]
    return tally, wrong
