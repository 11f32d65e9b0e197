/* The kernels in a Python script's strings, and patches of them. The oracle is Python itself. */
#include <unistd.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/tools/source/loop_pragma.h"
#include "app/tools/source/patch.h"
#include "app/tools/source/script.h"
#include "app/tools/source/script_match.h"
#include "tests/support/support.h"

#define KERNELS 150

static const char *pick(GRand *chance, const char *const *choices, int count)
{
    return choices[g_rand_int_range(chance, 0, count)];
}
#define PICK(...)                                                                                  \
    pick(chance, (const char *[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))

static bool save(const char *text)
{
    unlink("k.py");
    return mr_scratch_write(".", "k.py", text, strlen(text), &error);
}

static uint32_t last_line(const GString *text)
{
    uint32_t line = 1;
    for (size_t i = 0; i < text->len; i++) {
        line += text->str[i] == '\n';
    }
    return line;
}

static void spell(GString *script, GRand *chance, char c, const char *prefix, const char *quotes)
{
    bool is_raw = strpbrk(prefix, "rR");
    if (strpbrk(prefix, "fF") && strchr("{}", c)) {
        g_string_append_printf(script, "%c%c", c, c);
    } else if (is_raw || (c == '\n' && quotes[1] && g_rand_boolean(chance))) {
        g_string_append_c(script, c);
    } else if (strchr("\n\\'\"", c)) {
        g_string_append_printf(script, "\\%c", c == '\n' ? 'n' : c);
    } else if (g_rand_int_range(chance, 0, 20) == 0) {
        const char *start = PICK("\\x", "\\u00", "\\U000000", "\\");
        g_string_append_printf(script, start[1] ? "%s%02x" : "%s%03o", start, c);
    } else {
        g_string_append_printf(script, "%s%c", c == ' ' ? PICK("", "", "", "\\\n") : "", c);
    }
}

/* Writes the code as literals of random kinds, cut at spaces. Returns the line of its `for`. */
static uint32_t write_literals(GString *script, GRand *chance, const char *code)
{
    uint32_t line = 0;
    for (const char *at = code; *at;) {
        const char *end = at + g_rand_int_range(chance, 1, (int)strlen(at) + 1);
        end += strcspn(end, " ");
        g_autofree char *piece = g_strndup(at, (size_t)(end - at));
        const char *quotes = PICK("'", "\"", "'''", "\"\"\"");
        bool can_be_raw = !strchr(piece, *quotes) && (quotes[1] || !strchr(piece, '\n'));
        const char *prefix = can_be_raw ? PICK("r", "R", "rf", "Fr", "") : PICK("", "u", "f", "U");
        g_string_append_printf(script, "%s%s", prefix, quotes);
        for (; at < end; at++) {
            line = g_str_has_prefix(at, "for (") ? last_line(script) : line;
            spell(script, chance, *at, prefix, quotes);
        }
        g_string_append_printf(script, "%s%s", quotes,
                               *at ? PICK(" ", " + ", "\n  ", " # it's\n\n + ") : "");
    }
    return line;
}

static void run(const char *const *arguments, struct mr_process *process)
{
    OK(mr_process_run(process, arguments, 60, &error));
    CHECK(process->status == 0, "%s%s", process->out, process->err);
}

/* Python's values of the script's strings must be the modules, and their loops have the factor. */
static void compare_with_python(const struct mr_script *script, long factor)
{
    g_auto(mr_process) python = {0};
    run((const char *[]){"python3", "k.py", NULL}, &python);
    g_auto(GStrv) values = g_strsplit(python.out, "@", 0);
    assert_int_equal(g_strv_length(values), KERNELS + 1);
    for (size_t i = 0; i < KERNELS; i++) {
        g_auto(mr_sources) sources = {0};
        const struct mr_source *real = mr_sources_add(&sources, "", values[i]);
        const struct mr_source *read = script->modules[i].source;
        CHECK(real->token_count == read->token_count && real->define_count == read->define_count,
              "%s\n%s", real->text, read->text);
        for (size_t k = 0; k < real->token_count; k++) {
            CHECK(mr_tokens_equal(&real->tokens[k], &read->tokens[k]), "%s\n%s", real->text,
                  read->text);
        }
        CHECK(real->loops->asked == (factor < 0 ? read->loops->asked : factor), "%s", real->text);
    }
}

static void check_script(guint32 seed, const char *start, const char *line_end, const char *pragma,
                         long factor)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(start);
    g_string_append(text, "def SourceModule(code): print(code, end='@')\n");
    uint32_t lines[KERNELS];
    for (int i = 0; i < KERNELS; i++) {
        g_autofree char *code = g_strdup_printf(
            "#define TWICE(x) \\\n (2 * x)\n__global__ void k%d(char *x) { /* a\n b */ *x ='\\n';%s"
            "for (int i = 0; i < 9; i++) // it's\n x[i] = \"\\\"\"[i]; }",
            i,
            PICK(" ", "\n  ", "\n#pragma unroll\n", "\n  #pragma unroll 2 // two\n  ",
                 " _Pragma(\"unroll\") "));
        g_string_append(text, "SourceModule(");
        lines[i] = write_literals(text, chance, code);
        g_string_append(text, ")\n");
    }
    g_string_replace(text, "\n", line_end, 0);
    OK(save(text->str));

    g_auto(mr_script) script = {0};
    OK(mr_script_read(&script, "k.py", &error));
    assert_int_equal(script.count, KERNELS);
    compare_with_python(&script, -1);
    for (size_t i = KERNELS; i-- > 0;) { /* from the end, so that no line moves before its patch */
        const struct mr_source *source = script.modules[i].source;
        assert_int_equal(source->loops->line, lines[i]);
        g_autoptr(GArray) edits = mr_edits_new();
        OK(mr_loop_pragma_set(edits, &(struct mr_loop_site){source, .line = lines[i]}, pragma,
                              &error));
        g_autofree char *edited = mr_edits_apply(edits, source, MR_EDITS_TO_SAVE, &error);
        OK(edited && save(edited));
        if (i > 0) {
            g_free(script.modules[i - 1].source->saved);
            script.modules[i - 1].source->saved = g_steal_pointer(&edited);
        }
    }
    compare_with_python(&script, factor);
}

TEST(random_literals_are_read_and_edited_as_python_reads_them)
{
    g_autoptr(mr_scratch) folder = mr_scratch_create(&error);
    OK(folder && chdir(folder) == 0);
    check_script(1, "", "\n", "unroll 4", 4);
    check_script(2, "\xEF\xBB\xBF", "\r\n", "unroll 7", 7);
    check_script(3, "", "\r", "", MR_ASKED_NOTHING);
}

static bool write_patch(const char *text, const char *pragma)
{
    g_auto(mr_script) script = {0};
    OK(save(text) && mr_script_read(&script, "k.py", &error));
    const struct mr_source *source = script.modules->source;
    g_autoptr(GArray) edits = mr_edits_new();
    OK(mr_loop_pragma_set(edits, &(struct mr_loop_site){source, .line = source->loops->line},
                          pragma, &error));
    bool is_here = false;
    g_autofree char *folder = mr_patch_folder(edits, &is_here);
    FILE *stream = fopen("k.diff", "w");
    OK(stream && is_here);
    bool ok = mr_patch_write(edits, folder, stream, &error);
    fclose(stream);
    return ok;
}

TEST(one_patch_changes_two_compiled_strings_and_makes_a_shared_change_once)
{
#define KERNEL(name, pragma) "\n__global__ void " name "(int *a) {\n" pragma "for (;*a;) a++;\n}\n"
#define SCRIPT(first, second)                                                                      \
    "a = '''" KERNEL("a", first) "'''\nb = '''" KERNEL("b", second) "'''\n"
    const char *compiled[] = {"extern \"C\" {" KERNEL("a", "") "}", KERNEL("b", ""),
                              KERNEL("b", "")};
    g_autoptr(mr_scratch) folder = mr_scratch_create(&error);
    OK(folder && chdir(folder) == 0 && save(SCRIPT("", "")));
    g_auto(mr_sources) sources = {0};
    g_autoptr(GArray) edits = mr_edits_new();
    const struct mr_source *source = NULL;
    for (size_t i = 0; i < MR_COUNT(compiled); i++) {
        bool has_text = false;
        source = mr_script_match(&sources, "k.py", compiled[i], false, &has_text);
        OK(source && has_text &&
           mr_loop_pragma_set(edits, &(struct mr_loop_site){source, .line = source->loops->line},
                              i == 0 ? "unroll 2" : "unroll 4", &error));
    }
    g_autofree char *edited = mr_edits_apply(edits, source, MR_EDITS_TO_SAVE, &error);
    assert_string_equal(edited, SCRIPT("#pragma unroll 2\n", "#pragma unroll 4\n"));
}

TEST(a_patch_changes_the_script_as_a_person_would)
{
    static const char *const cases[][2] = {
        {"k = RawKernel(r'''\r\n__global__ void k() {\r\n    for (;;);\r\n}''', 'k')\r\n",
         "k = RawKernel(r'''\r\n__global__ void k() {\r\n    #pragma unroll 8\r\n    for "
         "(;;);\r\n}''', 'k')\r\n"},
        {"s = ('__global__ void k() {\\n'\n     '#pragma unroll 2\\n'\n     'for (;;); }')\n",
         "s = ('__global__ void k() {\\n'\n     '#pragma unroll 8\\n'\n     'for (;;); }')\n"},
        {"load_inline('a', '', '''__global__ void k() {\n for (;;); }\ntorch::Tensor f() {}''')",
         "load_inline('a', '', '''__global__ void k() {\n #pragma unroll 8\n for (;;); "
         "}\ntorch::Tensor f() {}''')"},
    };
    g_autoptr(mr_scratch) folder = mr_scratch_create(&error);
    OK(folder && chdir(folder) == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(mr_process) patch = {0};
        OK(write_patch(cases[i][0], "unroll 8"));
        run((const char *[]){"patch", "--binary", "-p1", "-i", "k.diff", NULL}, &patch);
        g_autofree char *patched = mr_scratch_read(folder, "k.py", NULL, &error);
        assert_string_equal(patched, cases[i][1]);
    }
    assert_false(write_patch(
        "a = '__global__ void k() {'\nb = ' for (;;);'\nSourceModule(a + b + b + '}')", "unroll"));
    assert_non_null(strstr(error.message, "does not stand in one place"));
}

TEST(strings_are_followed_to_their_compiler_or_called_templates)
{
#define K "'__global__ void k() { K; }'"
    static const struct {
        const char *script, *modules; /* each one's capital letters */
        guint templates;
    } cases[] = {
        {"h = 'H;'\nSourceModule(h + " K ")\nprint('X' + h)", "HK", 0},
        {"s = 'H;'\ns += " K "\nm = cp.RawModule(code=s)\ncp.RawKernel(s, 'k')", "HK", 0},
        {"def f():\n    return SourceModule(h + s)\nh = 'H;'\ns: str = " K, "HK", 0},
        {"def f():\n  h = 'A;'\n  SourceModule(h + " K ")\ndef g(h):\n  SourceModule(h + " K ")",
         "AK", 1},
        {"class C:\n  s = " K "\n  def f(self):\n    SourceModule('H;' + self.s)", "HK", 0},
        {"SourceModule(textwrap.dedent('\\n'.join(['H;', " K "])).strip())", "HK", 0},
        {"kernels = {'a': " K ", 'b': 'H;' " K "}\nbuild(kernels['a'])", "K HK", 0},
        {"print 'old', ur'\\d'\nSourceModule(b" K ".decode())", "K", 0},
        {"'''__global__ void doc() { D; }'''\n# '__global__ void c() {}'\ns = " K
         "\nt = 'a __global__ word'",
         "K", 0},
        {"s = " K "\nSourceModule(s % 1)\nSourceModule(s)\nlog('X' + s)", "K", 0},
        {"SourceModule(" K " % n)\ns = " K ".format(n)\nt = Template(" K ")", "", 3},
        {"SourceModule(f'__global__ void k() {{ {n}; }}')\nSourceModule(other.s + " K ")", "", 2},
        {"s = " K "\ns = s.replace('K', n)\nSourceModule(s)", "", 1},
        {"s = " K "\nif n:\n    s += 'H;'\nSourceModule(s)", "", 1},
        {"if n:\n h = 'A;'\nelse:\n h = 'B;'\nSourceModule(h + " K ")", "", 1},
        {"if n:\n s = 'A;' " K "\nelse:\n s = " K "\nSourceModule(s)", "AK K", 0},
        {"if n:\n h = 'A;'\n h = 'B;'\n SourceModule(h + " K ")", "BK", 0},
        {"def f(): return '__global__ void k() { %(n)s; }'\ng('__global__ void ${n}() {}')", "", 2},
    };
    g_autoptr(mr_scratch) folder = mr_scratch_create(&error);
    OK(folder && chdir(folder) == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(mr_script) script = {0};
        OK(save(cases[i].script) && mr_script_read(&script, "k.py", &error));
        g_autoptr(GString) letters = g_string_new("");
        for (size_t k = 0; k < script.count; k++) {
            g_string_append(letters, k ? " " : "");
            for (const char *at = script.modules[k].source->text; *at; at++) {
                g_string_append_len(letters, at, g_ascii_isupper(*at));
            }
        }
        CHECK(strcmp(letters->str, cases[i].modules) == 0 &&
                  script.templates->len == cases[i].templates,
              "'%s' and %u templates in\n%s", letters->str, script.templates->len, cases[i].script);
    }
}

TEST(any_jumble_of_python_is_read_to_its_end)
{
    g_autoptr(mr_scratch) folder = mr_scratch_create(&error);
    g_autoptr(GRand) chance = g_rand_new_with_seed(4);
    OK(folder && chdir(folder) == 0);
    size_t modules = 0;
    for (int round = 0; round < 1500; round++) {
        g_autoptr(GString) text = g_string_new("");
        for (int left = g_rand_int_range(chance, 0, 40); left > 0; left--) {
            g_string_append(text,
                            PICK("(", ")", "[", "]", "{", "}", ",", "\n", "\n ", " + ", "s",
                                 "s = ", "s += ", "%", ".", ":", "def ", "'", "'''", "f", "r", "\\",
                                 "\\N{", "\\x", "\\U9", "#", ".join(", "'a'", "load_inline(0, 0, ",
                                 "RawModule(", "options=", K, K, "'<<<'", "'void f() { a<'",
                                 "'''\ntorch::'''", "'>'", "'}'", "'/*'"));
        }
        g_auto(mr_script) script = {0};
        OK(save(text->str));
        bool is_read = mr_script_read(&script, "k.py", &error);
        OK(is_read || strstr(error.message, "no string with a __global__"));
        modules += script.count;
    }
    assert_true(modules > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_literals_are_read_and_edited_as_python_reads_them),
        cmocka_unit_test(one_patch_changes_two_compiled_strings_and_makes_a_shared_change_once),
        cmocka_unit_test(a_patch_changes_the_script_as_a_person_would),
        cmocka_unit_test(strings_are_followed_to_their_compiler_or_called_templates),
        cmocka_unit_test(any_jumble_of_python_is_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
