/* A card is described but never opened, so only the CPU can have found these faults. */
#include <stdio.h>

#include "app/explorer/user_loop/user_child.h"
#include "app/explorer/user_loop/user_version.h"
#include "app/support/scratch_folder.h"
#include "app/tools/toolchain/compiler.h"
#include "app/tools/toolchain/nvrtc.h"
#include "tests/support/support.h"

#define NO_SUCH_CARD 99
#define REACHED_THE_CARD "a second process cannot try it"

#define LOOP                                                                                       \
    "#include <assert.h>\n"                                                                        \
    "__device__ unsigned iterate(double *x, double *y, double cr, double ci, unsigned steps,\n"    \
    "                            double bailout2) {\n"                                             \
    "    %s\n"                                                                                     \
    "    for (unsigned n = 1; n <= steps; n++) {\n"                                                \
    "        double t = *x * *x - *y * *y + cr;\n"                                                 \
    "        *y = 2 * *x * *y + ci, *x = t;\n"                                                     \
    "        if (*x * *x + *y * *y > bailout2) return n;\n"                                        \
    "    }\n"                                                                                      \
    "    return 0;\n"                                                                              \
    "}\n"

static void expect(const char *first_line, const char *words)
{
    struct mr_compiler compiler;
    if (!mr_compiler_open(&compiler, &(struct mr_compile_options){.arch = "sm_90"}, NULL, &error)) {
        skip();
    }
    char *folder = mr_scratch_create(&error);
    char *text = g_strdup_printf(LOOP, first_line);
    OK(folder && mr_scratch_write(folder, "mine.cu", text, strlen(text), &error));
    char *path = g_strdup_printf("%s/mine.cu", folder);
    struct mr_user_request request = {
        path, .device = {.spec = {MR_DEVICE_CUDA, .index = NO_SUCH_CARD}, .info.detail = "sm_90"}};
    struct mr_user_version *version = mr_user_version_build(&request, NULL, &error);
    OK(version);
    CHECK(!version->passed && strstr(version->problem.message, words), "%s: wanted '%s', got '%s'",
          first_line, words, version->problem.message);
    mr_user_version_release(version);
    mr_scratch_destroy(folder);
    free(path);
    free(text);
}

TEST(a_fault_never_reaches_the_card)
{
    expect("if (steps == 37) *(volatile double *)(size_t)(8 * steps) = cr;",
           "illegal address, with steps = 37 (on the CPU");
    expect("for (volatile unsigned n = 0; n != steps; n = n + 2) {}",
           "an endless loop: with steps = 1,");
    expect("assert(steps != 5);", "failed an assertion, with steps = 5 (on the CPU");
    expect("if (steps == 6) __trap();", "trapped, with steps = 6 (on the CPU");
}

TEST(what_a_card_allows_goes_on_to_it)
{
    expect("", REACHED_THE_CARD);
    expect("asm volatile(\"membar.gl;\");", REACHED_THE_CARD);
    expect("volatile unsigned ratio = 1000 / (steps - 3); (void)ratio;", REACHED_THE_CARD);
}

TEST(a_loop_that_asks_about_the_card_is_stopped_only_for_an_address)
{
    expect("assert(warpSize == 32);", REACHED_THE_CARD);
    expect("\n#if __CUDA_ARCH__ < 800\n__trap();\n#endif\n", REACHED_THE_CARD);
    expect("if (__ballot_sync(~0U, 1) != ~0U) __trap();", REACHED_THE_CARD);
    expect("if (steps == 37) *(volatile double *)(size_t)(8 * warpSize) = cr;",
           "illegal address, with steps = 37 (on the CPU");
}

TEST(the_cards_compiler_reports_a_mistake)
{
    expect("oops;", "identifier \"oops\" is undefined");
}

int main(int argc, char **argv)
{
    (void)argc;
    mr_process_take_role(argv, &mr_nvrtc_compile_role);
    mr_process_take_role(argv, &mr_nvrtc_find_role);
    mr_process_take_role(argv, &mr_user_child_role);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_never_reaches_the_card),
        cmocka_unit_test(what_a_card_allows_goes_on_to_it),
        cmocka_unit_test(a_loop_that_asks_about_the_card_is_stopped_only_for_an_address),
        cmocka_unit_test(the_cards_compiler_reports_a_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
