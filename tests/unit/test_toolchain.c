#include <link.h>
#include <sys/stat.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/tools/analysis/analyse.h"
#include "app/tools/analysis/analysis.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/macro_expansion.h"
#include "app/tools/analysis/occupancy.h"
#include "app/tools/analysis/unused_results.h"
#include "app/tools/source/loop_pragma.h"
#include "app/tools/source/source.h"
#include "app/tools/toolchain/embedded_sources.h"
#include "app/tools/toolchain/nvrtc.h"
#include "app/tools/toolchain/project/build_flags.h"
#include "app/tools/toolchain/toolkit.h"
#include "render/support/background_task.h"
#include "tests/support/support.h"

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

TEST(loops_are_found_in_awkward_text)
{
    const char *text = "/* for (;;) */ const int N = 6;\n"
                       "__global__ void __launch_bounds__(32) k(int *x) {\n"
                       "  const char *s = \"while (1) {\";\n"
                       "  #pragma unroll 4 // four\n"
                       "\n"
                       "  for (int i = 0; i <= N; i += 2)\n"
                       "    if (x[i]) x[i]++;\n"
                       "    else do x[i]--;\n"
                       "      while (x[i]);\n"
                       "  do { x[0]++; } while (0);\n"
                       "  _Pragma(\"unroll\") for (int i = 0; i < 9; i++) { i += x[0]; }\n"
                       "}\n";
    struct mr_sources sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "a.cu", text);
    OK(source);
    const struct mr_written_loop *loops = source->loops;
    assert_int_equal(source->loop_count, 3);
    assert_true(loops[0].line == 6 && loops[0].last_line == 9 && loops[0].asked == 4);
    assert_true(loops[0].step == 2 && loops[0].trips == 4);
    assert_true(loops[1].line == 8 && loops[1].test_line == 9 && !loops[1].asked);
    assert_true(loops[2].asked == MR_ASKED_FULL && loops[2].trips == 0);
    mr_sources_destroy(&sources);
}

/* A scan that is not linear would run into the suite's time limit here. */
TEST(many_functions_keep_their_own_loops_and_constants)
{
    enum { COUNT = 20000 };
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < COUNT; i++) {
        g_string_append_printf(text,
                               "const int C%d = %d;\nvoid f%d(int *x) { const int n = %d;\n"
                               "for (int i = 0; i < n + C%d; i++) do ++*x; while (*x); }\n",
                               i, i, i, i + 1, i);
    }
    g_auto(mr_sources) sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "a.cu", text->str);
    assert_int_equal(source->loop_count, 2 * COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        const struct mr_written_loop *loop = mr_source_loop_on(source, 3 * i + 3);
        assert_int_equal(loop->trips, 2 * i + 1);
        assert_ptr_equal(mr_source_function_at(source, 3 * i + 2), loop->function);
        assert_null(mr_source_function_at(source, 3 * i + 1));
    }
}

TEST(constants_give_trips_and_factors_only_beyond_doubt)
{
    const struct {
        const char *before, *loop;
        uint64_t trips;
        long asked;
    } cases[] = {
        {"#define N (6)\n", "\n#pragma unroll N\nfor (int i = -N; i <= N; i++)", 13, 6},
        {"constexpr int A = 3;\nconst int N = 2 * (A + 1);",
         "_Pragma(\"unroll (N)\") for (int i = 0; i < N - 1; i += A)", 3, 8},
        {"#ifndef N\n#define N 6\n#endif\n", "\n#pragma unroll N\nfor (int i = 0; i < N; i++)", 0,
         MR_ASKED_UNREADABLE},
        {"#define N 2 + 4\n", "for (int i = 0; i < N; i++)", 0, 0},
        {"const int n = 4;", "for (int i = 0; i < n; i++)", 0, 0},
        {"void other() { const int N = 4; }\n", "for (int i = 0; i < N; i++)", 0, 0},
        {"const int N = 4;", "for (int i = 0; i < N / 0; i++)", 0, 0},
        {"", "for (int i = warpSize / 2; i > 0; i >>= 1)", 5, 0},
        {"", "for (int i = 1; i <= 81; i *= 3)", 5, 0},
        {"", "for (int i = 9; i >= 0; i /= 2)", 0, 0},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        char *text = g_strdup_printf("%s\nvoid k(int *x, int n) { %s x[i] = 0; }", cases[i].before,
                                     cases[i].loop);
        struct mr_sources sources = {0};
        const struct mr_source *source = mr_sources_add(&sources, "a.cu", text);
        OK(source);
        CHECK(source->loops->trips == cases[i].trips && source->loops->asked == cases[i].asked,
              "%s", text);
        mr_sources_destroy(&sources);
        free(text);
    }
}

TEST(a_first_threads_loop_is_known_by_its_guard)
{
    const struct {
        const char *before, *after;
        bool is_first;
    } cases[] = {
        {"if (threadIdx.x == 0)", "", true},
        {"int t = threadIdx.x; int lane = t % 32; if (n > 0 && lane == 0) {", "}", true},
        {"if (threadIdx.x != 0) return;", "", true},
        {"if (threadIdx.x == 0) x[0] = 0;", "", false},
        {"if (threadIdx.x == 0) { x[0] = 0; } else", "", false},
        {"if (threadIdx.x == 0) return;", "", false},
        {"if (threadIdx.x == 0 || n)", "", false},
        {"if (x[threadIdx.x] == 0)", "", false},
        {"if (n == 0)", "", false},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        char *text = g_strdup_printf("void k(int *x, int n) { %s while (*x) x++; %s }",
                                     cases[i].before, cases[i].after);
        struct mr_sources sources = {0};
        const struct mr_source *source = mr_sources_add(&sources, "a.cu", text);
        OK(source);
        CHECK(mr_source_is_for_first_thread(source->loops) == cases[i].is_first, "%s", text);
        mr_sources_destroy(&sources);
        free(text);
    }
}

TEST(only_a_macro_that_hides_a_pragma_is_spelt_out)
{
    const char *written =
        "void k() {\r\n  TWICE for (i = 0; i < N; i++) {}\r\n  EACH(j) {}\r\n  PLAIN(k) {}\r\n}";
    struct mr_compiled compiled = {
        .aliases.source = "a.cu",
        .preprocessed =
            "# 1 \"" MR_ALIAS_OF_SOURCE "\"\nvoid k() {\n#pragma unroll 2\n"
            "# 2 \"" MR_ALIAS_OF_SOURCE "\"\nfor (i = 0; i < 8; i++) {}\n#pragma unroll 1\n"
            "# 3 \"" MR_ALIAS_OF_SOURCE "\"\nfor (;j;) {}\nfor (;k;) {}\n}\n"};
    const char *wanted[] = {"\r\n  _Pragma(\"P\") for (i = 0; i < N; i++) {}\r\n  EACH(j)",
                            "{}\r\n  _Pragma(\"P\") for (;j;) {} \r\n  PLAIN(k)",
                            "EACH(j) {}\r\n  #pragma P\r\n#line 4\n  PLAIN(k) {}"};
    char *expanded = mr_macro_expansion_of(&compiled, "a.cu");
    assert_non_null(expanded);
    struct mr_sources sources = {0};
    struct mr_source *source = mr_sources_add(&sources, "a.cu", expanded);
    OK(source && source->loop_count == MR_COUNT(wanted));
    mr_source_set_original(source, written);
    const struct mr_source *file = mr_sources_add(&sources, "a.cu", written);
    for (size_t i = 0; i < MR_COUNT(wanted); i++) {
        g_autoptr(GArray) edits = mr_edits_new();
        struct mr_loop_site site = {file, source->loops[i].line, &source->loops[i]};
        OK(mr_loop_pragma_set(edits, &site, "P", &error));
        char *text = mr_edits_apply(edits, file, MR_EDITS_TO_COMPILE, &error);
        OK(text);
        CHECK(strstr(text, wanted[i]), "%s", text);
        free(text);
    }
    mr_sources_destroy(&sources);
    free(expanded);
}

/* The toolkit's calculator is the oracle, given each multiprocessor's threads and shared memory. */
TEST(occupancy_agrees_with_the_toolkit)
{
#if __has_include(<cuda_occupancy.h>)
    const int cards[][3] = {{70, 2048, 96},   {75, 1024, 64},   {80, 2048, 164},  {86, 1536, 100},
                            {87, 1536, 164},  {89, 1536, 100},  {90, 2048, 228},  {100, 2048, 228},
                            {103, 2048, 228}, {110, 1536, 228}, {120, 1536, 100}, {121, 1536, 100}};
    size_t compared = 0;
    for (size_t round = 0; round < 24000; round++) {
        const int *card = cards[round % MR_COUNT(cards)];
        size_t all = (size_t)card[2] * 1024;
        size_t reserved = card[0] >= 80 ? 1024 : 0;
        struct mr_cubin_kernel kernel = {.registers = (int)test_between(4, round % 5 ? 72 : 255),
                                         .shared_bytes =
                                             test_between(0, 1) ? test_between(0, 9000) : 0,
                                         .barriers = test_between(1, 4)};
        uint32_t threads = test_between(1, round % 7 ? 256 : 1024);
        size_t dynamic = test_between(0, 3) ? 0 : test_between(0, (uint32_t)all);
        cudaOccDeviceProp device = {card[0] / 10,   card[0] % 10, 1024,  card[1], 65536,
                                    65536,          32,           49152, all,     1,
                                    all - reserved, reserved};
        cudaOccFuncAttributes function = {.maxThreadsPerBlock = 1024,
                                          .numRegs = kernel.registers,
                                          .sharedSizeBytes = kernel.shared_bytes,
                                          .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                          .maxDynamicSharedSizeBytes =
                                              all - reserved - kernel.shared_bytes,
                                          .numBlockBarriers = (int)kernel.barriers};
        cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
        cudaOccResult wanted;
        struct mr_occupancy found;
        assert_true(mr_occupancy_find(&found, card[0], &kernel, threads, dynamic));
        if (cudaOccMaxActiveBlocksPerMultiprocessor(&wanted, &device, &function, &state,
                                                    (int)threads, dynamic) != CUDA_OCC_SUCCESS) {
            continue; /* the card is newer than the toolkit */
        }
        CHECK((int)found.blocks == wanted.activeBlocksPerMultiprocessor &&
                  (wanted.limitingFactors >> found.limit & 1),
              "sm_%d, %d registers, %u threads: %u blocks, not %d", card[0], kernel.registers,
              threads, found.blocks, wanted.activeBlocksPerMultiprocessor);
        for (int more = 0; found.next_registers && more < 2; more++) {
            function.numRegs = found.next_registers + more;
            cudaOccMaxActiveBlocksPerMultiprocessor(&wanted, &device, &function, &state,
                                                    (int)threads, dynamic);
            assert_int_equal(wanted.activeBlocksPerMultiprocessor,
                             more ? found.blocks : found.next_blocks);
        }
        compared++;
    }
    assert_true(compared >= 14000);
#else
    skip();
#endif
}

/* The sizes of the loops of a listing's one function, as decimal digits, outer ones first. */
static size_t loop_sizes(const char *code)
{
    struct mr_sass sass;
    mr_sass_parse(&sass, g_strdup_printf(".section .text.k\n%s", code));
    struct mr_kernel_analysis kernel = {.code = sass.functions};
    mr_flow_graph_find_loops(&kernel);
    size_t sizes = 0;
    for (size_t i = 0; i < kernel.loop_count; i++) {
        sizes = 10 * sizes + kernel.loops[i].count;
        free(kernel.loops[i].members);
    }
    free(kernel.loops);
    mr_sass_destroy(&sass);
    return sizes;
}

TEST(a_loop_holds_every_case_of_a_switch_and_padding_is_no_loop)
{
    assert_int_equal(loop_sizes(".L_0:\n/*00*/ BRX R2 -0x10 (*\"BRANCH_TARGETS .L_1,.L_2\"*);\n"
                                ".L_1:\n/*10*/ BRA `(.L_3);\n"
                                ".L_2:\n/*20*/ FADD R0, R0, 1;\n"
                                ".L_3:\n/*30*/ @P0 BRA `(.L_0);\n/*40*/ EXIT;\n"
                                ".L_4:\n/*50*/ BRA `(.L_4);\n/*60*/ NOP;\n"),
                     4);
    assert_int_equal(loop_sizes("/*00*/ MOV R0, RZ;\n.L_0:\n/*10*/ BRA `(.L_0);\n/*20*/ NOP;\n"),
                     1);
}

TEST(nops_take_room_but_are_no_instructions)
{
    struct mr_sass sass;
    mr_sass_parse(&sass, strdup(".section .text.k\n/*00*/ MOV R0, RZ;\n.L_0:\n/*10*/ NOP;\n"
                                "/*20*/ DADD R2, R2, R2;\n/*30*/ NOP;\n/*40*/ NOP ;\n"
                                "/*50*/ @P0 BRA `(.L_0);\n/*60*/ EXIT;\n"));
    const struct mr_instruction *code = sass.functions->instructions;
    assert_int_equal(sass.functions->count, 4);
    assert_true(code[1].address == 0x20 && code[1].bytes == 48 && code[2].target == 1);
    mr_sass_destroy(&sass);
}

TEST(only_results_that_nobody_can_see_are_unused)
{
    const struct {
        const char *before, *body, *after;
        bool unused;
    } cases[] = {
        {"float s = 0;", "s += x[i];", "", true},
        {"float s = 0;", "s += x[i];", "float t = s * 2; x[0] = 1;", true},
        {"float a[9];", "a[i] = x[i];", "for (int i = 0; i < 2; i++) x[i] = 0;", true},
        {"float s = 0;", "s += x[i];", "float t = s * 2; x[0] = t;", false},
        {"float s = 0;", "s += x[i];", "if (s > 0) { x[0] = 1; }", false},
        {"float s = 0;", "s += x[i];", "keep(s);", false},
        {"int s = 0;", "s += i;", "for (int k = 0; k < s; k++) x[k] = 0;", false},
        {"int s = 0;", "s += i;", "switch (s) { case 1: x[0] = 0; }", false},
        {"int s = 0;", "s += i;", "*x = Pair{s, 1}.first;", false},
        {"float *p = x;", "p[i] = 0;", "", false},
        {"float a, *p = x;", "p[i] = 0;", "", false},
        {"auto p = x;", "p[i] = 0;", "", false},
        {"Pointer p = x;", "p[i] = 0;", "", false},
        {"float &r = x[0];", "r += 1;", "", false},
        {"__shared__ float s[9];", "s[i] = 0;", "", false},
        {"", "x[i] = 0;", "", false},
        {"", "__syncthreads();", "", false},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        char *text =
            g_strdup_printf("void k(float *x) { %s for (int i = 0; i < 9; i++) { %s } %s }",
                            cases[i].before, cases[i].body, cases[i].after);
        struct mr_sources sources = {0};
        const struct mr_source *source = mr_sources_add(&sources, "a.cu", text);
        OK(source);
        CHECK((mr_unused_results_find(&sources, source->loops) != NULL) == cases[i].unused, "%s",
              text);
        mr_sources_destroy(&sources);
        free(text);
    }
}

/* Under the sanitizers, this is what finds reads out of bounds. */
TEST(mangled_sources_are_read_without_harm)
{
    size_t loops = 0;
    for (int round = 0; round < 400; round++) {
        char *text =
            strdup(mr_embedded_sources_find("assets/experiments/nested-loops.cu")->asset->data);
        assert_non_null(text);
        uint32_t length = test_between(1, (uint32_t)strlen(text));
        for (int i = 0; i < 12; i++) {
            text[test_between(0, length - 1)] = "(){}[];\"'#/*\\\n"[test_between(0, 13)];
        }
        text[length] = '\0';
        struct mr_sources sources = {0};
        const struct mr_source *source = mr_sources_add(&sources, "a.cu", text);
        OK(source);
        for (size_t i = 0; i < source->loop_count; i++, loops++) {
            assert_true(source->loops[i].end <= source->token_count);
            mr_unused_results_find(&sources, &source->loops[i]);
            mr_source_operations(source, source->loops[i].last_line);
        }
        mr_sources_destroy(&sources);
        free(text);
    }
    assert_true(loops > 250);
}

#define HEADER(factor)                                                                             \
    "__device__ void fill(float *x, int n) {\n#pragma unroll " factor "\n"                         \
    "for (int i = 0; i < n; i++)\n x[i] += 1;\n}\n"

static uint32_t copies_in_header(const struct mr_compiler *compiler,
                                 const struct mr_compile_input *input, const char *header)
{
    struct mr_compiled compiled;
    struct mr_analysis analysis;
    OK(mr_compile(&compiled, compiler, input, &error));
    OK(mr_analyse(&analysis, &compiled, "k", &error));
    const struct mr_source_loop *loop = mr_analysis_loop_at(analysis.kernels, header, 3);
    uint32_t copies = loop ? loop->copies : 0;
    mr_analysis_destroy(&analysis);
    mr_compiled_destroy(&compiled);
    return copies;
}

TEST(a_header_can_be_replaced_in_a_copy)
{
    struct mr_compiler compiler;
    if (!mr_compiler_open(&compiler, &(struct mr_compile_options){.arch = "sm_90"}, NULL, &error) ||
        !mr_sass_available(&error)) {
        skip();
    }
    const char *text = "#include \"fill.h\"\n__global__ void k(float *x, int n) { fill(x, n); }\n";
    char *folder = mr_scratch_create(&error);
    OK(folder && mr_scratch_write(folder, "a.cu", text, strlen(text), &error) &&
       mr_scratch_write(folder, "fill.h", HEADER("1"), strlen(HEADER("1")), &error));
    char *path = g_strdup_printf("%s/a.cu", folder);
    char *header = g_strdup_printf("%s/fill.h", folder);
    g_auto(mr_sources) files = {0};
    const struct mr_source *file = mr_sources_add(&files, header, HEADER("1"));
    g_autoptr(GArray) edits = mr_edits_new();
    mr_edits_add(edits, file, file->text, strlen(file->text), "%s", HEADER("6"));
    struct mr_compile_input input = {path, .edits = edits};
    assert_int_equal(copies_in_header(&compiler, &input, header), 6);
    assert_int_equal(copies_in_header(&compiler, &(struct mr_compile_input){.path = path}, header),
                     1);
    mr_scratch_destroy(folder);
    free(header);
    free(path);
}

static bool compile_a_kernel(void *compiler, struct mr_error *failure)
{
    struct mr_compiled compiled;
    struct mr_compile_input input = {"k.cu", .text = "__global__ void k(float *x) { *x = 1; }"};
    bool ok = mr_compile(&compiled, compiler, &input, failure);
    mr_compiled_destroy(&compiled);
    return ok;
}

/* Called with the dynamic loader's lock held, as any thread of the window may have it. */
static int compile_with_a_lock_held(struct dl_phdr_info *library, size_t size, void *compiler)
{
    (void)library, (void)size;
    struct mr_background_task task = {0};
    return mr_background_task_start(&task, compile_a_kernel, compiler, &error) &&
                   mr_background_task_await(&task, &error)
               ? 1
               : -1;
}

TEST(a_compile_does_not_inherit_another_threads_lock)
{
    struct mr_compiler compiler;
    struct mr_compile_options options = {.compiler = "nvrtc", .arch = "sm_90"};
    if (!mr_compiler_open(&compiler, &options, NULL, &error)) {
        skip();
    }
    compiler.limit_s = 20;
    OK(dl_iterate_phdr(compile_with_a_lock_held, &compiler) == 1);
}

static void write_below(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *above = g_path_get_dirname(path);
    assert_true(g_mkdir_with_parents(above, 0700) == 0 &&
                g_file_set_contents(path, text, -1, NULL) && chmod(path, 0700) == 0);
}

TEST(the_architecture_is_one_that_the_given_card_runs)
{
    static const struct {
        const char *command;
        int card;
        const char *arch; /* NULL leaves the card's own */
    } cases[] = {
        {"nvcc -gencode arch=compute_80,code=[sm_80,sm_86] -arch=sm_90", 89, "sm_86"},
        {"nvcc -gencode arch=compute_80,code=[sm_80,sm_86] -arch=sm_90", 90, "sm_90"},
        {"nvcc -gencode arch=compute_90a,code=sm_90a -gencode arch=compute_90,code=sm_90", 90,
         "sm_90a"},
        {"nvcc -gencode arch=compute_100f,code=sm_100 -arch=sm_100a", 103, "sm_100f"},
        {"nvcc -arch=sm_100a", 103, NULL},
        {"nvcc -arch=sm_75", 86, NULL},
        {"clang++ --cuda-gpu-arch=sm_86 --offload-arch=sm_75", 75, "sm_75"},
    };
    char *folder = mr_scratch_create(&error);
    write_below(folder, "k.cu", "");
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        g_autofree char *json = g_strdup_printf(
            "[{\"directory\": \".\", \"file\": \"k.cu\", \"command\": \"%s\"}]", cases[i].command);
        write_below(folder, "compile_commands.json", json);
        struct mr_build_flags flags;
        OK(mr_build_flags_read(&flags, &(struct mr_compile_options){0}, folder, "k.cu",
                               cases[i].card, &error));
        CHECK(g_strcmp0(flags.options.arch, cases[i].arch) == 0, "case %zu", i);
        mr_build_flags_destroy(&flags);
    }
    mr_scratch_destroy(folder);
}

TEST(the_chosen_toolkits_cupti_comes_before_a_newer_one)
{
    char *folder = mr_scratch_create(&error);
    write_below(folder, "new/bin/nvcc", "");
    write_below(folder, "new/lib64/libcupti.so.13", "");
    write_below(folder, "old/bin/nvcc", "");
    write_below(folder, "old/extras/CUPTI/lib64/libcupti.so.12", "");
    g_autofree char *first = g_build_filename(folder, "new/bin", NULL);
    g_autofree char *chosen = g_build_filename(folder, "old/bin/nvcc", NULL);
    g_autofree char *before = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", first, true);
    g_autoptr(GPtrArray) paths = mr_toolkit_libraries("libcupti", chosen);
    g_setenv("PATH", before, true);
    assert_true(g_str_has_suffix(paths->pdata[0], "/old/bin/../extras/CUPTI/lib64/libcupti.so.12"));
    mr_scratch_destroy(folder);
}

int main(int argc, char **argv)
{
    (void)argc;
    mr_process_take_role(argv, &mr_nvrtc_compile_role);
    mr_process_take_role(argv, &mr_nvrtc_find_role);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_are_found_in_awkward_text),
        cmocka_unit_test(many_functions_keep_their_own_loops_and_constants),
        cmocka_unit_test(constants_give_trips_and_factors_only_beyond_doubt),
        cmocka_unit_test(a_first_threads_loop_is_known_by_its_guard),
        cmocka_unit_test(only_a_macro_that_hides_a_pragma_is_spelt_out),
        cmocka_unit_test(occupancy_agrees_with_the_toolkit),
        cmocka_unit_test(a_loop_holds_every_case_of_a_switch_and_padding_is_no_loop),
        cmocka_unit_test(nops_take_room_but_are_no_instructions),
        cmocka_unit_test(only_results_that_nobody_can_see_are_unused),
        cmocka_unit_test(mangled_sources_are_read_without_harm),
        cmocka_unit_test(the_architecture_is_one_that_the_given_card_runs),
        cmocka_unit_test(the_chosen_toolkits_cupti_comes_before_a_newer_one),
        cmocka_unit_test(a_header_can_be_replaced_in_a_copy),
        cmocka_unit_test(a_compile_does_not_inherit_another_threads_lock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
