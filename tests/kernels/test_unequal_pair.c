/* What the window shows of the lab: the forum's race, and the hot loops of our own kernels. */
#include "app/tools/analysis/built_in_kernel.h"
#include "app/tools/lab/unequal_pair.h"
#include "kernels/device/cuda.h"
#include "tests/support/support.h"

static struct mr_device *device;
static const struct mr_device_ops *real_ops;

/* A slice's time is made up from its iterations, so that the test does not depend on a clock. */
static bool run_with_made_up_time(struct mr_device *self, const struct mr_launch *launch,
                                  double *elapsed_ms, struct mr_error *failure)
{
    bool ok = real_ops->run(self, launch, elapsed_ms, failure);
    if (elapsed_ms && (launch->kernel == &mr_variants[MR_VARIANT_pragma5].kernel ||
                       launch->kernel == &mr_variants[MR_VARIANT_manual5].kernel)) {
        const struct mr_slice *slice = launch->argument;
        *elapsed_ms = 5e-3 * (slice->last - slice->first);
    }
    return ok;
}

TEST(the_harness_catches_the_unequal_pair)
{
    struct mr_unequal_pair pair;
    real_ops = test_intercept_runs(device, run_with_made_up_time);
    OK(mr_unequal_pair_run(&pair, device, NULL, &error));
    device->ops = real_ops;
    size_t pixels = (size_t)pair.size.width * pair.size.height;
    size_t marked = 0;
    for (size_t i = 0; i < pixels; i++) {
        marked += pair.mask[i];
    }
    assert_int_equal(pair.verdict, MR_VERDICT_DIFFERENT_WORK);
    assert_int_equal(marked, pair.differing);
    NEAR((double)marked / (double)pixels, 0.011, 0.002);
    NEAR(pair.work_ratio, 4.45, 0.05);
    assert_true(pair.mended.correct && pair.hand_ms > 0 && pair.hand_ms < pair.pragma_ms);
    mr_unequal_pair_destroy(&pair);
}

TEST(a_hot_loop_is_read_from_the_program)
{
    struct mr_built_in_facts facts;
    if (!mr_cuda_build()) {
        REFUSED(mr_built_in_kernel_facts(&facts, "pragma5", device, &error), "no CUDA kernels");
        return;
    }
    bool on_card = device->spec.kind == MR_DEVICE_CUDA;
    OK(mr_built_in_kernel_facts(&facts, "pragma5", device, &error));
    assert_int_equal(facts.runs || facts.jit, on_card);
    assert_int_equal(mr_built_in_kernels_same("rolled", "rolled", device), facts.runs);
    assert_false(mr_built_in_kernels_same("rolled", "pragma5", device));
    if (facts.runs) {
        assert_int_equal(
            facts.registers,
            mr_device_prepare(device, &mr_variants[MR_VARIANT_pragma5].kernel).registers);
    }
    if (!mr_sass_available(&error)) {
        skip();
    }
    struct mr_hot_code code;
    OK(mr_built_in_kernel_hot_code(&code, "pragma5", device, &error));
    assert_true(code.is_loop && code.copies == 5 && code.iterations == 5);
    if (strstr(mr_cuda_build(), "nvcc 13.0.")) { /* another compiler may use other instructions */
        assert_int_equal(code.mix[MR_UNIT_FP64], 35);
    }
    assert_int_equal(code.lines[code.count - 1].unit, MR_UNIT_BRANCH);
    mr_hot_code_destroy(&code);
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_harness_catches_the_unequal_pair),
        cmocka_unit_test(a_hot_loop_is_read_from_the_program),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_device_close(device);
    return failures;
}
