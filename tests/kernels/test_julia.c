/* Julia sets: every direct kernel against the oracle, on the back end that the argument names. */
#include "render/compute/pass.h"
#include "tests/support/oracle.h"
#include "tests/support/support.h"

#define MOST_PIXELS 4096

static struct mr_device *device;
static struct mr_renderer renderer;
static struct mr_sample *field;
static struct mr_point *state;

/* Real c, c in the cardioid and the bulb, on the set's edge, and beyond any bailout. */
static const struct mr_point constants[] = {
    {0, 0},       {-1, 0},    {-2, 0},       {0.25, 0},         {0, 1},     {-0.5, 0},
    {-0.2, 0.3},  {-1, 0.1},  {-0.8, 0.156}, {-0.1226, 0.7449}, {-0.75, 0}, {-1.7549, 1e-300},
    {-2.0001, 0}, {0.251, 0}, {3, -4},       {-300, 1},         {1e3, 7e4}, {-1e6, 1e6}};

static struct mr_point constant(size_t round)
{
    return round < MR_COUNT(constants)
               ? constants[round]
               : (struct mr_point){test_uniform(-2, 0.6), test_uniform(-1.2, 1.2)};
}

static void check_kernel(const struct mr_variant *variant, const struct oracle_view *view,
                         struct mr_point c, const uint32_t *counts)
{
    struct mr_scene scene = oracle_scene(view);
    scene.plane.julia = (struct mr_julia){c.x, c.y, true};
    g_autofree char *name = g_strdup_printf("%s, c = %.17g,%.17g,", variant->name, c.x, c.y);
    for (uint32_t sliced = 0; sliced < 2; sliced++) {
        oracle_run_in_slices(&renderer, variant, &scene, field, state,
                             sliced * (view->limit / 2 + 1));
        oracle_compare(device, field, counts, view, name);
    }
}

static void check_kernels(struct oracle_view view, struct mr_point c, bool with_factors)
{
    uint32_t *counts = oracle_julia_counts(&view, c);
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        const struct mr_variant *variant = &mr_variants[i];
        if (variant->name && mr_variant_is_direct(variant) &&
            (with_factors || mr_variant_is_listed(i))) {
            check_kernel(variant, &view, c, counts);
        }
    }
    free(counts);
}

/* An odd height puts a row on the real axis, where a real c keeps orbits. */
static struct oracle_view whole_set(struct mr_point c, double bailout, uint32_t limit)
{
    return (struct oracle_view){0,  0,    1 + 2 * sqrt(1 + hypot(c.x, c.y)), 0, bailout, false, 37,
                                21, limit};
}

TEST(the_direct_kernels_match_the_plain_loop)
{
    static const double bailouts[] = {2, 2.005, 3.9, 4, 1e6};
    for (size_t round = 0; round < 2 * MR_COUNT(constants); round++) {
        struct mr_point c = constant(round);
        check_kernels(whole_set(c, 256, test_between(800, 1500)), c, false);
        struct oracle_view turned =
            whole_set(c, bailouts[round % MR_COUNT(bailouts)], test_between(1, 900));
        turned.angle_degrees = test_uniform(0, 360);
        check_kernels(turned, c, false);
    }
}

TEST(every_form_matches_at_every_factor)
{
    static const struct mr_point few[] = {{-1, 0}, {-0.8, 0.156}, {-2, 0}};
    for (size_t i = 0; i < MR_COUNT(few); i++) {
        check_kernels((struct oracle_view){0, 0, 2, 0, i == 2 ? 2 : 256, false, 13, 9, 601}, few[i],
                      true);
    }
}

/* With c = -(k^2 + k + 1), z takes turns at k and -(k + 1), on both sides of the bailout. */
TEST(an_orbit_that_escapes_and_comes_back_still_counts)
{
    for (int k = 2; k < 40; k += 7) {
        struct mr_point c = {-(k * k + k + 1), k > 2 ? 0x1p-700 : 0};
        struct oracle_view view = {k, 0, 1e-300, 0, k + 0.5, false, 33, 3, 64};
        uint32_t *counts = oracle_julia_counts(&view, c);
        assert_int_equal(counts[0], 1);
        free(counts);
        check_kernels(view, c, k == 2);
    }
}

/* Around a root of -c, the first update lands near 0 however large c is. */
TEST(a_small_z_does_not_mean_a_small_c)
{
    for (int root = 1; root < 20; root += 2) {
        struct mr_point c = {1 - root * root, -2 * root};
        check_kernels((struct oracle_view){root, 1, 2.0 / root, 0, 256, false, 40, 20, 300}, c,
                      false);
    }
}

/* A pixel is stable if its exact count stays when it moves by far more than rounding moves it. */
TEST(stable_pixels_match_high_precision)
{
    size_t escaping = 0;
    size_t inside = 0;
    for (size_t round = 0; round < MR_COUNT(constants) + 6; round++) {
        struct mr_point c = constant(round);
        struct oracle_view view = whole_set(c, 256, 200);
        view.width = 16;
        view.height = 12;
        struct mr_scene scene = oracle_scene(&view);
        scene.plane.julia = (struct mr_julia){c.x, c.y, true};
        struct mr_sample samples[16 * 12];
        oracle_run_in_slices(&renderer, &mr_variants[MR_VARIANT_tuned], &scene, field, state, 0);
        OK(mr_device_copy(device, samples, field, sizeof samples, &error));
        for (size_t i = 0; i < MR_COUNT(samples); i++) {
            size_t row = i / view.width;
            struct mr_point z = {((double)(i % view.width) - 7.5) * view.span / 12,
                                 (5.5 - (double)row) * view.span / 12};
            struct mr_point moved = {z.x + 1e-10, z.y - 1e-10};
            uint32_t count = oracle_exact_julia_count(z, c, view.bailout, view.limit);
            if (count == oracle_exact_julia_count(moved, c, view.bailout, view.limit)) {
                CHECK(samples[i].count == count, "c = %g,%g: pixel %zu has %u, not %u", c.x, c.y, i,
                      samples[i].count, count);
                escaping += count > 0;
                inside += count == 0;
            }
        }
    }
    assert_true(escaping > 4000 && inside > 100);
}

/* Without its proofs `tuned` would not finish this. */
TEST(tuned_stops_early_inside_a_julia_set)
{
    static const struct mr_point filled[] = {{0, 0}, {-1, 0}, {-0.1226, 0.7449}};
    for (size_t i = 0; i < MR_COUNT(filled); i++) {
        struct oracle_view view = {0, 0, 0.05, 0, 256, false, 16, 8, MR_MAX_ITERATIONS};
        struct mr_scene scene = oracle_scene(&view);
        scene.plane.julia = (struct mr_julia){filled[i].x, filled[i].y, true};
        struct mr_pass pass;
        mr_pass_begin(&pass, &renderer, &mr_variants[MR_VARIANT_tuned], &scene, field);
        int most_launches = getenv("MR_TEST_SMALL") ? 20000 : 3; /* a sanitizer shortens them */
        for (int launch = 0; launch < most_launches && !mr_pass_is_done(&pass); launch++) {
            OK(mr_pass_step(&pass, &error));
        }
        assert_true(mr_pass_is_done(&pass));
        oracle_compare(device, field, (uint32_t[16 * 8]){0}, &view, "tuned");
    }
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    field = mr_device_alloc(device, MOST_PIXELS * sizeof *field, &error);
    state = mr_device_alloc(device, MOST_PIXELS * sizeof *state, &error);
    OK(field && state && mr_renderer_init(&renderer, device, &error));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_direct_kernels_match_the_plain_loop),
        cmocka_unit_test(every_form_matches_at_every_factor),
        cmocka_unit_test(an_orbit_that_escapes_and_comes_back_still_counts),
        cmocka_unit_test(a_small_z_does_not_mean_a_small_c),
        cmocka_unit_test(stable_pixels_match_high_precision),
        cmocka_unit_test(tuned_stops_early_inside_a_julia_set),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_free(device, state);
    mr_device_free(device, field);
    mr_device_close(device);
    return failures;
}
