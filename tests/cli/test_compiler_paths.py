"""Whatever its files are called, a source gives the same report. MR_ROUNDS tries more names."""
import json
import os
import random
import string
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from product import Case

SIGNS = string.printable.replace("/", "") + "éßж漢😀\u00a0\x01\x7f\udce9"
TRAPS = [",;touch MARK;,", "$(touch MARK)", "`touch MARK`", '";touch MARK;"', "\ntouch MARK\n", "\\"]
MAIN = """\
#include "../près d'ici.h"
#include "somme é.cuh"
constexpr char text[] = TEXT;
static_assert(sizeof text == LENGTH + 1, "the macro arrives whole");
__global__ void k(float *x, int n)
{
#pragma unroll 2
    for (int i = 0; i < n; i++)
        x[i * STRIDE] *= 3;
    *x = sum(x, n);
}
"""
HEADER = """\
__device__ float sum(const float *x, int n)
{
    float s = 0;
#pragma unroll 5
    for (int i = 0; i < n; i++)
        s = s * s + x[i * 33];
    return s;
}
"""


def random_names(generator, count):
    """Makes names that together hold every character of SIGNS. Each name has a piece of shell syntax."""
    signs = generator.sample(SIGNS, len(SIGNS))
    names = [signs[i::count] for i in range(count)]
    for name, trap in zip(names, generator.sample(TRAPS, count), strict=True):
        name.insert(generator.randrange(len(name) + 1), trap)
    return ["".join(name) for name in names]


def in_json(path):
    """Where a path is no UTF-8, each byte outside ASCII is a question mark."""
    data = os.fsencode(path)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return "".join(chr(byte) if byte < 128 else "?" for byte in data)


class Paths(Case):
    def reports(self, names, compiler="nvcc", line_end="\n"):
        here, own, file, include, temporary, text = names
        root = self.folder.resolve()
        start = root / f"{len(list(root.iterdir()))}" / here
        source, header = start / own / f"{file}.cu", start / include / "somme é.cuh"
        for path, content in [(source, MAIN), (header, HEADER),
                              (start / "près d'ici.h", "#define STRIDE 33\n"),
                              (start / temporary / "près d'ici.h", "#error not the source's\n")]:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.replace("\n", line_end).encode())
        text = "".join(sign for sign in text if sign.isprintable())
        flags = [f"./{own}/{file}.cu", "-I", f"./{include}", "--arch", "sm_90", "--compiler", compiler,
                 "-D", f"TEXT={json.dumps(text, ensure_ascii=False)}", f"-DLENGTH={len(text.encode())}"]
        before = sorted(root.rglob("*"))
        outer, self.folder = self.folder, start
        inspected, swept = (
            json.loads(self.call(*command, *flags, "--json", "-", errors="replace",
                                 env={"TMPDIR": str(start / temporary)}).stdout)
            for command in (["inspect"],
                            ["sweep", "--device", "cpu", "--factors", "3", "--line", f"{header}:5"]))
        self.folder = outer
        self.assertEqual(sorted(root.rglob("*")), before)
        kernel, = inspected["kernels"]
        known = {in_json(source): "source", in_json(header): "header"}
        changes = [change for row in swept["variants"] for change in row["changes"]]
        for loop in *kernel["loops"], *kernel["source_loops"], swept["loop"], *changes:
            loop["file"] = known[loop["file"]]
        for loop in kernel["loops"]:
            loop["source_loop"] = kernel["source_loops"][loop["source_loop"]]
        kernel["source_loops"].sort(key=lambda loop: loop["file"])  # they come in the order of their paths
        for row in swept["variants"]:
            del row["compile_ms"]
        return kernel, swept["loop"], swept["variants"]

    def test_names_and_line_ends_change_nothing(self):
        names = ["here", "own", "file", "include", "temporary", "text"]
        plain = self.reports(names)
        self.assertEqual({(loop["file"], loop["line"], loop["copies"]) for loop in plain[0]["source_loops"]},
                         {("source", 8, 2), ("header", 5, 5)})
        self.assertEqual([row["copies"] for row in plain[2]], [5, 3])
        for seed in range(int(os.environ.get("MR_ROUNDS", "2"))):
            names = random_names(random.Random(seed), len(names))
            compiler, line_end = [("nvcc", "\r"), ("nvrtc", "\r\n"), ("nvcc", "\n")][seed % 3]
            with self.subTest(seed=seed, names=names):
                self.assertEqual(self.reports(names, compiler, line_end), plain)

    def test_paths_and_macros_after_the_dashes(self):
        odd = self.folder / "a,;touch MARK;,c"
        for name, text in [("first.h", '#include "second.h"\n'), ("second.h", "#define SECOND 2\n"),
                           ("system/third.h", "#define THIRD 3\n"), ("$x y/fourth.h", "#define FOURTH 4\n"),
                           ("options", f'-I"{odd}/$x y"\n-DFIFTH=\\"$(touch\\ MARK)\\"\n')]:
            (odd / name).parent.mkdir(parents=True, exist_ok=True)
            (odd / name).write_text(text)
        (self.folder / "k.cu").write_text(
            "#include <third.h>\n#include <fourth.h>\n#ifdef GONE\n#error\n#endif\n"
            'static_assert(SECOND + THIRD + FOURTH + sizeof FIFTH + A + SUM(1, 2) == 27, "");\n'
            "__global__ void k() { int unused; }\n")
        result = self.call("inspect", "k.cu", "-DGONE", "--", "-include", odd / "first.h",
                           f"-isystem={odd}/system", "-isystem", "absent", "--options-file", odd / "options",
                           "-DA=1,SUM(a\\,b)=(a+b)", "-U", "GONE", "-Xcompiler", "-DPLAIN -Wall '-fmacro-prefix-map=$(touch MARK)=.'")
        self.assertIn(f"{self.folder.resolve()}/k.cu(7): warning", result.stderr)
        self.assertEqual(list(self.folder.rglob("MARK")), [])

    def test_nvrtc_misreads_no_header_with_cr_line_ends(self):
        (self.folder / "k.cu").write_bytes(b'#include "sum.cuh"\r__global__ void k(float *x, int n) { *x = sum(x, n); }')
        for text in HEADER, HEADER.replace("#pragma unroll 5", ""):
            (self.folder / "sum.cuh").write_bytes(text.replace("\n", "\r").encode())
            self.refused(["inspect", "k.cu", "--compiler", "nvrtc"], 1, "header with CR line ends")

    def test_a_header_that_cannot_be_swapped_is_not_reported_as_swept(self):
        (self.folder / "real.cuh").write_text(HEADER)
        (self.folder / "link.cuh").symlink_to("real.cuh")
        (self.folder / "k.cu").write_text('#include "link.cuh"\n__global__ void k(float *x, int n) { *x = sum(x, n); }\n')
        document = self.report("sweep", "k.cu", "--device", "cpu", "--compiler", "nvrtc", "--factors", "3")
        self.assertIn("cannot swap", document["variants"][1]["error"])


main_with_compiler()
