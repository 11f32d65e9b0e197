/* What a sweep makes of its command line, and of the user's source. */
#include "app/cli/sweep_plan.h"
#include "app/tools/source/loop_pragma.h"
#include "app/tools/sweep/arguments/buffer_compare.h"
#include "app/tools/sweep/arguments/signature.h"
#include "tests/support/support.h"

static struct mr_arguments arguments;

static bool parse(const char *spec)
{
    memset(&arguments, 0, sizeof arguments);
    return mr_arguments_add(&arguments, spec, &error);
}

static void *make(const char *spec, uint64_t seed)
{
    OK(parse(spec));
    void *memory = calloc(1, mr_buffer_fill_bytes(&arguments.inputs[0].fill));
    OK(mr_buffer_fill_make(&arguments.inputs[0].fill, seed, memory, &error));
    return memory;
}

static void passes(const char *spec, const void *bytes, size_t size)
{
    OK(parse(spec));
    CHECK(arguments.items[0].size == size && memcmp(arguments.bytes, bytes, size) == 0, "%s", spec);
}

#define PASSES(spec, type, ...) passes(spec, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

TEST(values_have_the_bytes_that_cuda_expects)
{
    PASSES("i8=-128", int8_t, -128);
    PASSES("i32=1e6", int32_t, 1000000);
    PASSES("int=1000/256+2*3", int32_t, 10);
    PASSES("i32=(376+2*4)*(376 + 8)/(2*(1+2))", int32_t, 24576);
    PASSES("i32x2=10-(4-1)*2,2*-(3-(1))-1", int32_t, 4, -5);
    PASSES("{i32x2=1,(2+3),i32=(7/2)*2}", int32_t, 1, 5, 8, 0);
    PASSES("f32=-0", float, -0.0F);
    REFUSED(parse("i32=(1+2"), "a ) is missing");
    REFUSED(parse("i32=1/(2-2)"), "divides by zero");
    REFUSED(parse("i32=1+2)"), ")");
    REFUSED(parse("i32=((((((((((((((((((((((((((((((((1"), "at most 31 deep");
    PASSES("u64=18446744073709551615", uint64_t, UINT64_MAX);
    PASSES("i64=-9007199254740993", int64_t, -9007199254740993);
    PASSES("bool=true", uint8_t, 1);
    PASSES("f32=1/4", float, 0.25F);
    PASSES("f64=0.1", double, 0.1);
    PASSES("float3=1,2,3", float, 1, 2, 3);
    PASSES("f16x4=1,-2,65504,5.97e-8", uint16_t, 0x3C00, 0xC000, 0x7BFF, 1);
    PASSES("f16x2=2049,2051", uint16_t, 0x6800, 0x6802); /* ties go to even */
    PASSES("bf16x2=1,3.14159", uint16_t, 0x3F80, 0x4049);
    PASSES("null", uint64_t, 0);
    PASSES("{u8,u32x2,u8}=1,2,3,4", uint32_t, 1, 0, 2, 3, 4, 0);
    PASSES("{u8=1, u32x2=2,3, null, u8=4}", uint32_t, 1, 0, 2, 3, 0, 0, 4, 0);
    OK(parse("{i32=7,{f32,u8}[10]=0,i32=1}"));
    assert_int_equal(arguments.items[0].size, 24);
    assert_int_equal(arguments.inputs[0].pointer_offset, 8);
    assert_int_equal(mr_buffer_fill_bytes(&arguments.inputs[0].fill), 80);
}

TEST(every_16_bit_float_survives_a_round_trip)
{
    const char *const specs[] = {"f16[1]=0", "bf16[1]=0"};
    for (size_t i = 0; i < MR_COUNT(specs); i++) {
        OK(parse(specs[i]));
        const struct mr_scalar *scalar = arguments.inputs[0].fill.element.fields[0].scalar;
        size_t nans = 0;
        for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
            uint16_t back = 0;
            long double value = mr_scalar_load(scalar, &(uint16_t){(uint16_t)bits});
            mr_scalar_store(scalar, &back, value);
            nans += isnan(value) != 0;
            CHECK(isnan(value) || back == bits, "%s %x came back as %x", specs[i], bits, back);
        }
        assert_int_equal(nans, i == 0 ? 2046 : 254);
    }
}

TEST(buffers_are_filled_as_asked)
{
    int16_t *ramp = make("i16[4]=ramp:5:-3", 0);
    assert_memory_equal(ramp, ((int16_t[]){5, 2, -1, -4}), 8);
    float *list = make("f32[]=1,2,3", 0);
    assert_int_equal(arguments.inputs[0].fill.count, 3);
    NEAR((double)list[2], 3, 0);
    int32_t *random = make("i32[1000]=random:-2:3", 1);
    int32_t *again = make("i32[1000]=random:-2:3", 1);
    int32_t *other = make("i32[1000]=random:-2:3", 2);
    assert_memory_equal(random, again, 4000);
    assert_memory_not_equal(random, other, 4000);
    size_t seen[5] = {0};
    for (size_t i = 0; i < 1000; i++) {
        CHECK(random[i] >= -2 && random[i] < 3, "%d is out of range", random[i]);
        seen[random[i] + 2]++;
    }
    assert_true(seen[0] > 150 && seen[4] > 150);
    uint32_t *cycle = make("u32[1000]=cycle", 3);
    size_t steps = 1;
    for (uint32_t at = cycle[0]; at != 0; at = cycle[at]) {
        steps++;
    }
    assert_int_equal(steps, 1000);
    void *all[] = {ramp, list, random, again, other, cycle};
    for (size_t i = 0; i < MR_COUNT(all); i++) {
        free(all[i]);
    }
}

TEST(an_array_is_read_in_either_byte_order)
{
    char spec[] = "u16[]=/tmp/mandelroll-XXXXXX.npy";
    FILE *file = fdopen(mkstemps(spec + 6, 4), "wb");
    const char header[] = "{'descr': '>u2', 'fortran_order': False, 'shape': (1, 2), }\n";
    fprintf(file, "\x93NUMPY\1%c%c%c%s\1\2\3\4", 0, (int)strlen(header), 0, header);
    fclose(file);
    uint16_t *values = make(spec, 0);
    remove(spec + 6);
    assert_memory_equal(values, ((uint16_t[]){0x102, 0x304}), 4);
    free(values);
}

TEST(bad_arguments_name_their_fault)
{
    static const char *const cases[][2] = {
        {"f33=1", "'f33' is not a type"},
        {"1000", "not a type"},
        {"i32", "needs a value"},
        {"f32[10]", "needs a value"},
        {"f32[10", "end with ]"},
        {"f32[0]=0", "0 is not a whole number"},
        {"f32[1e30]=0", "not a whole number"},
        {"f32[4/0]=0", "divides by zero"},
        {"f32[]=random", "needs a length"},
        {"f32[4]=rand", "not a number, ramp"},
        {"i32=1.5", "i32 cannot hold 1.5"},
        {"i32=5k", "'k' is not part"},
        {"u8=256", "cannot hold 256"},
        {"u32=-1", "cannot hold -1"},
        {"f16=70000", "cannot hold"},
        {"u8[300]=ramp", "cannot hold 299"},
        {"f32x4=1,2", "needs 1 or 4"},
        {"f32[4]=random:2:1", "LOW below HIGH"},
        {"{f32,i32", "in braces"},
        {"{}", "not a type"},
        {"f32[]=absent.npy", "absent.npy: No such file"},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        REFUSED(parse(cases[i][0]), cases[i][1]);
    }
    REFUSED(mr_arguments_add_symbol(&arguments, "f32[3]=0", &error), "NAME=SPEC");
}

static bool fits(const char *first, const char *second, const char *third)
{
    char signature[] = "void f<(E)1, 2>(float const*, Pair<int*, char>, unsigned int)";
    struct mr_cubin_kernel kernel = {
        .signature = signature, .parameter_bytes = (uint32_t[]){8, 16, 4}, .parameter_count = 3};
    OK(parse(first) && mr_arguments_add(&arguments, second, &error) &&
       (!third || mr_arguments_add(&arguments, third, &error)));
    return mr_signature_check(&kernel, &arguments, &error);
}

TEST(arguments_must_fit_the_signature)
{
    OK(fits("f32[1]=0", "{null,i8=1}", "u32=1"));
    REFUSED(fits("f32[1]=0", "{null,i8=1}", NULL),
            "2 --arg given, and 3 needed; the kernel is void");
    REFUSED(fits("f64=0", "{null,i8=1}", "u32=1"), "float const* needs a buffer");
    REFUSED(fits("null", "{null,i8=1}", "f32=1"), "unsigned int needs an integer");
    REFUSED(fits("null", "i64=1", "u32=1"), "argument 2 has 8 bytes, and needs 16");
}

TEST(comparisons_let_neither_nan_nor_integers_slip)
{
    OK(parse("f32[3]=0"));
    const struct mr_buffer_fill *fill = &arguments.inputs[0].fill;
    const float expected[] = {0, 1000, NAN};
    assert_int_equal(mr_buffer_compare(fill, (float[]){0, 1000, NAN}, expected, 0).count, 0);
    assert_int_equal(mr_buffer_compare(fill, (float[]){-0.0F, 1001, NAN}, expected, 0).count, 2);
    assert_int_equal(mr_buffer_compare(fill, (float[]){-0.0F, 1001, -NAN}, expected, 1e-3).count,
                     0);
    assert_int_equal(mr_buffer_compare(fill, (float[]){0, 1002, NAN}, expected, 1e-3).first_element,
                     1);
    assert_int_equal(mr_buffer_compare(fill, (float[]){NAN, INFINITY, 1}, expected, 1).count, 3);
    OK(parse("{i32,u8}[1]=0"));
    assert_int_equal(mr_buffer_compare(fill, (int[]){1000, 0x100}, (int[]){1001, 0}, 0.5).count, 1);
}

TEST(the_block_size_reaches_every_option)
{
    struct mr_options options = {.operands = {(const char *[]){"a.cu"}, 1},
                                 .sweep = {.grid = "1000/{block}x30/{block.y}",
                                           .block = "128,16x8",
                                           .shared = "{block}*4",
                                           .factors = "5, 1,5,full",
                                           .line = "c:/a.h:7",
                                           .arguments = {(const char *[]){"f32[3*{block}]=0"}, 1}}};
    struct mr_plan plan;
    OK(mr_sweep_plan_read(&plan, &options, &error));
    assert_string_equal(mr_extent_name(plan.shapes[0].grid).text, "8x30");
    assert_string_equal(mr_extent_name(plan.shapes[1].grid).text, "63x4");
    assert_int_equal(plan.shapes[1].shared_bytes, 64);
    assert_int_equal(plan.factor_count, 4);
    assert_string_equal(plan.factors[1].pragma, "unroll 5");
    assert_string_equal(plan.lines[0].file, "c:/a.h");
    struct mr_arguments *made = mr_plan_arguments(&plan, plan.shapes[1].block, &error);
    assert_int_equal(made->inputs[0].fill.count, 48);
    free(made);
}

#define OPENING "void f() {\n"

static char *rewrite_body(const char *body, uint32_t line)
{
    char source[256];
    snprintf(source, sizeof source, OPENING "%s}", body);
    struct mr_sources sources = {0};
    struct mr_loop_site site = {mr_sources_add(&sources, "", source), line + 1, NULL};
    g_autoptr(GArray) edits = mr_edits_new();
    char *text = mr_loop_pragma_set(edits, &site, "P", &error)
                     ? mr_edits_apply(edits, site.file, MR_EDITS_TO_COMPILE, &error)
                     : NULL;
    mr_sources_destroy(&sources);
    return text;
}

static void rewrites(const char *source, uint32_t line, const char *wanted)
{
    char *text = rewrite_body(source, line);
    CHECK(text, "%s: %s", source, error.message);
    text[strlen(text) - 1] = '\0';
    assert_string_equal(text + strlen(OPENING), wanted);
    free(text);
}

#define P "_Pragma(\"P\") "
#define DIRECTIVE(next_line) "#pragma P\n#line " #next_line "\n"

TEST(the_pragma_replaces_only_that_of_its_loop)
{
    rewrites("if (a) for (;;) for (;;);", 1, "if (a) " P "for (;;) for (;;);");
    rewrites("/* for */ f(\"for\", '\"', 1'0); do {} while (a);", 1,
             "/* for */ f(\"for\", '\"', 1'0); " P "do {} while (a);");
    rewrites("# pragma unroll 4 // why\r\n\r\n/* a\r\n*/ while (a);", 4,
             "#pragma P // why\r\n\r\n/* a\r\n*/ while (a);");
    rewrites("#pragma unroll \\\n 4\nfor (;;);", 3, "\n\n" DIRECTIVE(4) "for (;;);");
    rewrites("#if A\n#pragma unroll\n#else\n#pragma nounroll\n#endif\nfor (;;);", 6,
             "#if A\n\n#else\n\n#endif\n" DIRECTIVE(7) "for (;;);");
    rewrites("_Pragma(\"unroll 2\") for (;;);", 1, P "for (;;);");
    rewrites("_Pragma ( \"nounroll\" ) for (;;);", 1, P "for (;;);");
    rewrites("MY_UNROLL(4)\nfor (;;);", 2, "MY_UNROLL(4)\n" DIRECTIVE(3) "for (;;);");
    rewrites("_Pragma(\"unroll\") _Pragma(\"a \\\")\") for (;;);", 1,
             "_Pragma(\"a \\\")\") " P "for (;;);");
    rewrites("#pragma unroll\nfor (;;)\nfor (;;);", 3,
             "#pragma unroll\nfor (;;)\n" DIRECTIVE(4) "for (;;);");
    rewrites("// #pragma unroll\nfor (;;);", 2, "// #pragma unroll\n" DIRECTIVE(3) "for (;;);");
    rewrites("R\"(\" /*)\";\nEACH(i, n) {}", 2, "R\"(\" /*)\";\n" DIRECTIVE(3) "EACH(i, n) {}");
    rewrites("do {\nwhile (a);\n} while (b);", 2, "do {\n" DIRECTIVE(3) "while (a);\n} while (b);");
    rewrites("CALL({\nfor (;;);\n});", 2, "CALL({\n" P "for (;;);\n});");
    REFUSED(rewrite_body("do {\n} while (a);", 2), "no loop starts on line 3");
    REFUSED(rewrite_body("do a();\nwhile (a);", 2), "no loop");
    REFUSED(rewrite_body("/* a\nfor (;;); */", 2), "no loop");
    REFUSED(rewrite_body("if (a) b();", 1), "no loop");
    REFUSED(rewrite_body("CHECK(forward);", 1), "no loop");
}

TEST(edits_are_made_in_the_order_of_the_file_unless_they_overlap)
{
    struct mr_sources sources = {0};
    const struct mr_source *file = mr_sources_add(&sources, "a.cu", "a\nbcd");
    g_autoptr(GArray) edits = mr_edits_new();
    mr_edits_add(edits, file, file->text + 2, 2, "X");
    mr_edits_add(edits, file, file->text + 2, 0, "1");
    mr_edits_add(edits, file, file->text + 2, 0, "2");
    g_autofree char *text = mr_edits_apply(edits, file, MR_EDITS_TO_COMPILE, &error);
    assert_string_equal(text, "a\n12Xd");
    mr_edits_add(edits, file, file->text + 3, 1, "Y");
    REFUSED(mr_edits_apply(edits, file, MR_EDITS_TO_COMPILE, &error), "overlap at a.cu:2");
    mr_sources_destroy(&sources);
}

TEST(a_symbol_gets_the_drivers_name_if_it_fits)
{
    static struct mr_arguments given;
    char name[] = "a::b";
    struct mr_cubin_variable variable = {"_ZN1a1bE", name, 8};
    struct mr_cubin cubin = {.variables = &variable, .variable_count = 1};
    const char *symbols[MR_MAX_BUFFERS] = {0};
    OK(mr_arguments_add(&given, "f32[1]=0", &error) &&
       mr_arguments_add_symbol(&given, "a::b=i32[2]=0", &error) &&
       mr_signature_find_symbols(&cubin, &given, symbols, &error));
    assert_string_equal(symbols[1], "_ZN1a1bE");
    variable.bytes = 7;
    REFUSED(mr_signature_find_symbols(&cubin, &given, symbols, &error), "8 bytes, and it holds 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_the_bytes_that_cuda_expects),
        cmocka_unit_test(every_16_bit_float_survives_a_round_trip),
        cmocka_unit_test(buffers_are_filled_as_asked),
        cmocka_unit_test(an_array_is_read_in_either_byte_order),
        cmocka_unit_test(bad_arguments_name_their_fault),
        cmocka_unit_test(arguments_must_fit_the_signature),
        cmocka_unit_test(comparisons_let_neither_nan_nor_integers_slip),
        cmocka_unit_test(the_block_size_reaches_every_option),
        cmocka_unit_test(edits_are_made_in_the_order_of_the_file_unless_they_overlap),
        cmocka_unit_test(the_pragma_replaces_only_that_of_its_loop),
        cmocka_unit_test(a_symbol_gets_the_drivers_name_if_it_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
