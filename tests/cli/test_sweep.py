"""`sweep` with real compiles and no GPU."""
import shlex
import sys
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import main_with_compiler
from sweeping import EXAMPLES, PLANT, SweepCase, by_factor, example_command

HEAD = "__global__ void k(const float *a, float *out, int n)\n{\n    float s = 0; int i = 0;\n"
STEP = "s = s * s + a[i * 33];"
LOOP = f"for (; i < n; i++) {STEP}\n"
TAIL = "    *out = s;\n}\n"
PLAIN = HEAD + LOOP + TAIL
QUICK = "--device cpu --arch sm_90 --compiler nvrtc "


class Rewriting(SweepCase):
    def copies(self, text, flags="", compiler="nvrtc"):
        """Checks that a factor of 3 makes three copies of the body. Returns the copies in the code as written."""
        document = self.sweep(text, f"{QUICK} --compiler {compiler} --factors 3 {flags}")
        rows = by_factor(document)
        self.assertEqual((rows["3"]["copies"], rows["3"]["same_code_as"]), (3, None), rows)
        self.assertEqual((self.folder / "k.cu").read_bytes(), text.encode())
        return rows["as-written"]["copies"]

    def test_a_line_picks_a_kernel_whose_symbol_changes_between_compiles(self):
        other = "__global__ void j(float *out) { *out = 1; }\n"
        self.copies("namespace { " + PLAIN + other + "}\n", "--line 4")
        text = f"template <int B> {PLAIN}template __global__ void k<SIZE>(const float *, float *, int);\n{other}"
        document = self.sweep(text, QUICK + "--line 4 --factors 3 --block 32,64 -D SIZE={block}")
        self.assertEqual([row["copies"] for row in document["variants"] if row["factor"] == "3"], [3, 3])

    def test_while_and_do(self):
        self.copies(HEAD + f"while (i < n) {{ {STEP} i++; }}\n" + TAIL)
        self.copies(HEAD + f"do {{\n{STEP}\n}} while (++i < n);\n" + TAIL)

    def test_an_unbraced_if_body(self):
        for compiler in ("nvcc", "nvrtc"):
            self.copies(HEAD + f"if (n > 7) {LOOP} else s = 5;\n" + TAIL, compiler=compiler)

    def test_a_pragma_across_comments_with_crlf_and_a_byte_order_mark(self):
        text = HEAD + "#pragma unroll 2 // two\n\n/* for (;;)\n */ // while\n" + LOOP + TAIL
        for compiler in ("nvcc", "nvrtc"):
            self.assertEqual(self.copies("\ufeff" + text.replace("\n", "\r\n"), "", compiler), 2)

    def test_a_template_that_reaches_a_loop_in_a_header(self):
        self.write("typedef float real;\n", "lib/real.h")
        header = ('#pragma once\n#include "real.h"\n'
                  "template <class T> __device__ T sum(const T *a, int n) {\n"
                  "real s = 0; int i = 0;\n#pragma unroll 5\n" + LOOP + "return s; }\n")
        self.write(header, "lib/sum.cuh")
        text = ('#include "sum.cuh"\ntemplate <class T> __global__ void k(T *a, int n) {\n'
                "for (int j = 0; j < n; j++) a[-1 - j] = 0;\n*a = sum(a, n); }\n")
        flags = "-I lib --line sum.cuh:6"
        self.assertEqual(self.copies(text, flags + " --kernel 'k<float>'", "nvcc"), 5)
        self.assertEqual(self.copies(text + "template __global__ void k(float *, int);", flags), 5)
        self.assertEqual((self.folder / "lib/sum.cuh").read_text(), header)
        listing = self.call("sweep", "k.cu", *QUICK.split(), "-I", "lib", status=2).stderr
        self.assertRegex(listing, r"--line sum.cuh:6 +unrolled 5")
        self.assertIn("--line 3 ", listing)

    def test_line_numbers_hold_and_equal_code_is_named(self):
        text = HEAD + "#pragma unroll 2\n" + LOOP + 'static_assert(__LINE__ == 6, "");\n' + TAIL
        document = self.sweep(text, QUICK + "--factors 2,none,full")
        self.assertEqual([row["same_code_as"] for row in document["variants"]],
                         [None, "as-written", None, "none"])
        self.assertEqual(document["loop"]["pragma"], "#pragma unroll 2")

    def test_a_pragma_that_may_be_left_out_is_said_to_be(self):
        document = self.sweep(HEAD + "#ifdef A\n#pragma unroll 2\n#endif\n" + LOOP + TAIL,
                              QUICK + "--factors as-written")
        self.assertEqual(document["loop"]["pragma"], "#pragma unroll 2 (under an #if)")

    def test_the_line_picks_the_kernel_and_the_block_reaches_the_compiler(self):
        text = PLAIN.replace("i < n", "i < TRIPS") + PLAIN.replace(" k(", " other(")
        document = self.sweep(text, QUICK + "--line 4 --factors full --block 6,9 -D TRIPS={block.x}")
        self.assertEqual([(row["block"][0], row["copies"]) for row in document["variants"][1::2]],
                         [(6, 6), (9, 9)])


class Macros(SweepCase):
    """The oracle is the same kernel with the macro's text typed in its place."""

    def rows(self, text, flags):
        document = self.sweep(text, f"{QUICK} --factors none,3 {flags}")
        rows = [(row["registers"], row["code_bytes"], row["same_code_as"], row["error"]) for row in document["variants"]]
        return document["loop"]["pragma"], rows

    def test_a_macro_counts_as_what_it_expands_to(self):
        two = '_Pragma("unroll 2")'
        header = "for (; i < n; i++)"
        self.write(f'#define WORDS(text) _Pragma(#text)\n#define TIMES(n) WORDS(unroll n)\n#define each(k) {two} {header}\n'
                   f"#ifdef SYNC\n#define UNROLL __syncthreads();\n#else\n#define UNROLL {two}\n#endif\n"
                   f"#define BOTH __syncthreads(); {two}\n#define NOTHING\n", "macros.h")
        for used, typed, flags in [(f"UNROLL\n{header}", f"__syncthreads();\n{header}", "-D SYNC"),
                                   (f"TIMES(2) NOTHING\n{header}", f"{two}\n{header}", ""),
                                   (f"BOTH\n{header}", f"__syncthreads(); {two}\n{header}", ""),
                                   (f"\nif (n > 7) HINT {header}", f"\nif (n > 7) {two} {header}", f"-D 'HINT={two}'"),
                                   ("\neach(i)", f"\n{two} {header}", "")]:
            def rows(start, compiler):
                return self.rows(f'#include "macros.h"\n{HEAD}{start} {{ {STEP} }}\n{TAIL}',
                                 f"--line 6 --compiler {compiler} {flags}")
            wanted = rows(typed, "nvrtc")
            for compiler in "nvrtc", "nvcc":
                with self.subTest(used=used, compiler=compiler):
                    self.assertEqual(rows(used, compiler), wanted)

    def test_a_pragma_is_found_across_macros_that_leave_nothing(self):
        start = "#define NOTHING\n#define OUTER for (int j = 0; j < 9; j++)\n" + HEAD
        for before, pragma in [("#pragma unroll 2\nNOTHING\n", "#pragma unroll 2"), ("#pragma unroll 2\nOUTER\n", None),
                               ("#if 1\n#pragma unroll 2\n#else\nOTHER\n#endif\n", "#pragma unroll 2 (under an #if)")]:
            line = (start + before).count("\n") + 1
            for compiler in "nvrtc", "nvcc":
                found, rows = self.rows(start + before + LOOP + TAIL, f"--line {line} --compiler {compiler}")
                self.assertEqual((found, rows[1][2]), (pragma, None if pragma else "as-written"), (before, compiler))

    def test_a_macro_that_holds_no_loop_is_not_taken_for_one(self):
        text = "#define WHEN(test) if (test)\n" + HEAD + f"WHEN(n) {{ {STEP} }}\n" + TAIL
        for compiler in "nvrtc", "nvcc":
            self.refused(["sweep", self.write(text), *QUICK.split(), "--compiler", compiler, "--line", 5], 2,
                         "no loop starts on line 5")

    def test_what_the_gpu_tests_plant_is_only_in_the_variants(self):
        for trips, twin in ("n", "as-written"), ("(PLANTED ? 4120 : 4000)", None):
            text = PLANT.replace("TRIPS", trips).replace("END", "*mine = s")
            self.assertEqual(by_factor(self.sweep(text, QUICK + "--line 6 --factors 1"))["1"]["same_code_as"], twin)


class Axes(SweepCase):
    TWO = HEAD + "#pragma unroll 2\n" + LOOP + "for (int j = 0; j < 4; j++) s = s * s + a[j];\n" + TAIL

    def test_each_loop_is_tried_alone(self):
        for lines in "all", "6,k.cu:5":
            rows = self.sweep(self.TWO, QUICK + "--factors 1 --line " + lines)["variants"]
            self.assertEqual({(row["line"], row["factor"]): row["copies"] for row in rows},
                             {(5, "as-written"): 2, (5, "1"): 1, (6, "as-written"): 4, (6, "1"): 1})

    def test_a_macro_is_varied_wherever_it_gets_its_value(self):
        text = PLAIN.replace("i < n", "i < TRIPS")
        for start, flags, copies in [("#define TRIPS 3 // trips\n", "", [3, 6]), ("", "-D TRIPS=3", [3, 6]),
                                     ("", "", [6])]:
            document = self.sweep(start + text, f"{QUICK} {flags} --factors as-written --vary TRIPS=(2*3)")
            self.assertEqual([row["copies"] for row in document["variants"]], copies)
            self.assertEqual(document["variants"][-1]["macros"], {"TRIPS": "(2*3)"})

    def test_a_macro_that_a_header_overrides_fails_its_rows(self):
        self.write("#define TRIPS 3\n", "t.h")
        text = '#include "t.h"\n' + PLAIN.replace("i < n", "i < TRIPS")
        for compiler in "nvcc", "nvrtc":
            rows = self.sweep(text, f"{QUICK} --compiler {compiler} --factors as-written --vary TRIPS=5")["variants"]
            self.assertIn("under #ifndef TRIPS", rows[1]["error"])

    def test_a_pragma_inside_a_macro_gives_way(self):
        text = '#define EACH _Pragma("unroll 2") for (; i < n; i++)\n' + HEAD + f"EACH {STEP}\n" + TAIL
        rows = self.sweep(text, QUICK + "--compiler nvcc --factors 3")["variants"]
        self.assertEqual([row["copies"] for row in rows], [2, 3])


class Rivals(SweepCase):
    def test_a_rewrite_stands_beside_the_original_at_each_block_size(self):
        text = '#include "step.h"\n__global__ void k(float *a, int n) {\nfor (int i = 0; i < n; i += STEP) *a += a[i];\n}'
        self.write("#define STEP 1\n", "step.h")
        rival = self.write(text.replace("\nfor", "\n#pragma unroll 1\nfor").replace("int n", "const int n"), "new/k.cu")
        for flags, names in [("--block 32,64", ["as-written", "k.cu"] * 2), ("--factors 1", ["as-written", "1", "k.cu"])]:
            document = self.sweep(text, f"--compiler nvrtc --against {rival} {flags}")
            rows = document["variants"]
            self.assertEqual([row["factor"] for row in rows], names)
            self.assertLess(rows[-1]["hot_loop_instructions"], rows[0]["hot_loop_instructions"])
        self.assertEqual(rows[-1]["same_code_as"], "1")
        self.assertIn(f"It has {rows[-1]['registers']} registers and a hot loop of", document["conclusion"])
        self.refused(["sweep", "k.cu", "--compiler", "nvrtc", "--against", "absent.cu"], 2, "absent.cu")


class Reports(SweepCase):
    def test_without_a_gpu_it_says_what_is_missing(self):
        document = self.sweep(PLAIN, QUICK)
        self.assertEqual(list(by_factor(document)),
                         ["as-written", "1", "none", "full", "2", "4", "8", "16", "32"])
        self.assertEqual([row["copies"] for row in document["variants"] if row["factor"].isdigit()],
                         [1, 2, 4, 8, 16, 32])
        for row in document["variants"]:
            self.assertIsNone(row["median_ms"])
            self.assertGreater(row["registers"], 0)
        for words in ("GPU", "--grid and --block", "k(float const*, float*, int)"):
            self.assertIn(words, document["conclusion"])

    def test_names_and_quoted_lines_cannot_steer_the_terminal(self):
        name = self.write(PLAIN.replace(STEP, STEP + " // \x1b[2J"), "\x1b[1m.cu")
        broken = self.write(HEAD + "oops; // \x1b[2J\n" + TAIL)
        for arguments in ["sweep", name, "--device", "cpu", "--factors", "2"], ["inspect", name, "--sass"], ["inspect", broken]:
            result = self.call(*arguments, "--arch", "sm_90", "--compiler", "nvrtc", status=None)
            self.assertNotIn("\x1b", result.stdout + result.stderr)
            self.assertIn("\\u001b[", result.stdout + result.stderr)

    def test_text_and_markdown(self):
        command = ["sweep", self.write(PLAIN), *QUICK.split(), "--factors", "2"]
        result = self.call(*command, "--plot", "p.png")
        self.assertRegex(result.stdout, r"\nfactor +copies +regs.*\nas-written .*\n2 +2 ")
        self.assertIn("no times to plot", result.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["k.cu"])
        self.assertIn("\n| 2 | 2 | ", self.call(*command, "--markdown").stdout)

    def test_the_examples_fit_their_command_lines(self):
        self.assertEqual(len(EXAMPLES), 5)
        for path in EXAMPLES:
            document = self.report(*example_command(path), "--device", "cpu",
                                   "--factors", "as-written")
            self.assertGreaterEqual(document["variants"][0]["copies"], 1, path)


class Mistakes(SweepCase):
    def refuses(self, flags, words, status=2):
        self.refused(["sweep", "k.cu", *shlex.split(QUICK + flags)], status, words)

    def test_options(self):
        self.write(PLAIN)
        for flags, words in [("--factors 0", "'0' is not none, full"),
                             ("--line x", "not N or FILE:N"),
                             ("--line 4,x", "not N or FILE:N"),
                             ("--vary 4", "not NAME=A,B"),
                             ("--vary T=1,,2", "1 to 63 characters"),
                             ("--vary T=1 --vary T=2", "comes twice"),
                             ("--patch k.cu", "would replace k.cu"),
                             ("--block 16,16", "16x16 is 2-D"),
                             ("--block 64x64", "at most 1024 threads"),
                             ("--grid 1x70000", "65535"),
                             ("--grid 9/{block}", "--block, which is missing"),
                             ("--shared 4k", "'k' is left over"),
                             ("--tolerance -1", "--tolerance"),
                             ("--arg f32[3]", "needs a value")]:
            self.refuses(flags, words)
        self.refused(["sweep"], 2, "needs a CUDA file")
        self.refused(["sweep", "absent.cu", "--device", "cpu"], 1, "absent.cu")
        self.refuses("--plot a --json a", "the same file", 1)
        self.refuses("--json ./k.cu", "would replace ./k.cu")
        self.refuses("--plot " + self.write("int a;", "k.cuh"), "would replace k.cuh")

    def test_arguments_that_do_not_fit_show_the_signature(self):
        self.write(PLAIN)
        buffers = "--grid 1 --block 1 --arg f32[9]=0 --arg f32[1]=0 "
        self.refuses(buffers, "3 needed; the kernel is k(float const*, float*, int)")
        self.refuses(buffers + "--arg i64=1", "argument 3 has 8 bytes, and needs 4")

    def test_every_block_size_is_checked_and_debug_code_is_warned_of(self):
        self.write("struct Pad { char c[SIZE]; };\n" + PLAIN.replace("int n)", "int n, Pad pad)"))
        flags = QUICK + ("--factors as-written --block 2,4 -D SIZE={block} "
                         "--arg null --arg null --arg i32=1 --arg i16=0 -- -G")
        result = self.call("sweep", "k.cu", *flags.split(), status=2)
        self.assertIn("with blocks of 4, argument 4 has 2 bytes, and needs 4", result.stderr)
        self.assertIn("-G turns the optimizer off", result.stderr)

    def test_symbols_are_looked_up_in_order_by_their_names_in_the_source(self):
        self.write("namespace a { static __device__ int b[2]; }\nnamespace { __device__ int c; }\n" +
                   PLAIN.replace("*out = s", "*out = s + a::b[n]++ + c++"))
        self.refuses("--compiler nvcc --symbol a::b=i32[2]=0 --symbol c=i32=0 --symbol b=i32=0",
                     "no __constant__ or __device__ data 'b'; the file has ")
        self.refuses("--symbol c=i32=0 --symbol c=i32=1", "names c twice")

    def test_arrays_that_do_not_fit(self):
        self.write(PLAIN)
        numpy.save(self.folder / "wide.npy", numpy.zeros(4))
        numpy.save(self.folder / "turned.npy", numpy.zeros((2, 3), "f4").T)
        (self.folder / "cut.npy").write_bytes((self.folder / "wide.npy").read_bytes()[:-1])
        self.write("1,2,3,4,5,6", "text.npy")
        for spec, words in [("f32[]=wide.npy", "its dtype is <f8, and f32 needs <f4"),
                            ("f64[5]=wide.npy", "holds 4 elements, not 5"),
                            ("f64x3[]=wide.npy", "no whole elements"),
                            ("f32[]=turned.npy", "Fortran order"),
                            ("f64[]=cut.npy", "31 bytes of data"),
                            ("f32[]=text.npy", "numpy.save")]:
            self.refuses("--arg " + spec, words)

    def test_records_must_have_the_fields_of_the_type(self):
        self.write(PLAIN)

        def save(name, *fields):
            numpy.save(self.folder / name, numpy.zeros(3, numpy.dtype(list(fields), align=True)))
            return f"--arg '{{i8,f32x3,f64}}[]={name}' "

        tag, place, mass = ("shape", "i1"), ("place", "f4", (3,)), ("mass", "f8")
        nested = ("place", [(axis, "f4") for axis in "xyz"])
        self.sweep(PLAIN, QUICK + "--factors as-written " + save("a.npy", tag, place, mass) +
                   save("b.npy", tag, nested, mass) + "--arg i32=1")
        for fields in [(tag, ("place", "i4", (3,)), mass), (place, tag, mass), (tag, place, ("mass", ">f8"))]:
            self.refuses(save("c.npy", *fields), "not laid out as this type")

    def test_sources(self):
        overloads = PLAIN + PLAIN.replace("int n", "long n")
        for text, flags, status, words in [
                (PLAIN, "--line 2", 2, "no loop starts on line 2"),
                (HEAD + TAIL, "", 2, "reaches no loop"),
                (overloads + PLAIN.replace(" k(", " j("), "", 2,
                 "--kernel: 'j', 'k(float const*, float*, int)', 'k(float const*, float*, long)'"),
                (overloads, "--kernel k(floatconst*,float*,long) --line 4", 2, "does not reach"),
                (PLAIN + PLAIN.replace(" k(", " j("), "--kernel j --line 4", 2, "does not reach"),
                (PLAIN + PLAIN.replace(" k(", " j("), "--line 2", 2, "reach a loop on line 2"),
                ("".join(f"__global__ void kernel_{i}() {{}}\n" for i in range(60)), "", 2,
                 "more, which `inspect` lists"),
                (HEAD + "oops;\n" + TAIL, "", 1, "k.cu(4)")]:
            result = self.call("sweep", self.write(text), *(QUICK + flags).split(), status=status)
            self.assertIn(words, result.stderr)


main_with_compiler()
