/* Every kernel against the oracle, on the back end that the argument names. */
#include "kernels/mandelbrot/common/interior.h"
#include "render/colour/palette.h"
#include "render/compute/pass.h"
#include "tests/support/oracle.h"
#include "tests/support/support.h"

#define MOST_PIXELS (1 << 20)

static struct mr_device *device;
static struct mr_renderer renderer;
static struct mr_sample *field;
static struct mr_point *state;

static void run_in_slices(const struct mr_variant *variant, const struct mr_scene *scene,
                          uint32_t longest)
{
    oracle_run_in_slices(&renderer, variant, scene, field, state, longest);
}

static void check_all_kernels(struct oracle_view view)
{
    uint32_t *counts = oracle_counts(&view);
    struct mr_scene scene = oracle_scene(&view);
    for (size_t i = 0; i < test_direct_count(); i++) {
        run_in_slices(test_direct(i), &scene, 0);
        oracle_compare(device, field, counts, &view, test_direct(i)->name);
        run_in_slices(test_direct(i), &scene, view.limit / 2 + 1);
        oracle_compare(device, field, counts, &view, test_direct(i)->name);
    }
    free(counts);
}

static struct oracle_view square(double re, double im, double span, double bailout, uint32_t limit)
{
    return (struct oracle_view){re, im, span, 0, bailout, false, 15, 15, limit};
}

TEST(random_views_near_the_edge_match)
{
    static const double places[][2] = {{-0.75, 0},        {-0.743643887037151, 0.13182590420533},
                                       {0.2925, 0.0149},  {-1.7595, 0},
                                       {-0.1011, 0.9563}, {0.25, 0},
                                       {-1.401155, 0},    {-0.1226, 0.7449}};
    static const double bailouts[] = {2, 2.005, 2.5, 3.9, 4, 100, 256, 256, 1e6};
    for (size_t round = 0; round < 48; round++) {
        const double *place = places[round % MR_COUNT(places)];
        check_all_kernels((struct oracle_view){
            place[0], place[1], pow(10, test_uniform(round % 2 ? -3 : -10, 0.6)),
            round % 3 ? 0 : test_uniform(-400, 400), bailouts[round % MR_COUNT(bailouts)],
            round % 5 == 0, test_between(1, 50), test_between(1, 30), test_between(1, 1500)});
    }
}

TEST(every_small_limit_has_its_tail)
{
    for (uint32_t limit = 1; limit <= 160; limit++) {
        check_all_kernels((struct oracle_view){-0.745, 0.19, 0.1, 0, 256, false, 9, 5, limit});
    }
}

/* Runs each kernel in one slice, and again in slices that are seldom multiples of its factor. */
static void check_unrolled_kernels(struct oracle_view view)
{
    uint32_t *counts = oracle_counts(&view);
    struct mr_scene scene = oracle_scene(&view);
    size_t checked = 0;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        for (uint32_t sliced = 0; mr_variants[i].factor && sliced < 2; sliced++, checked++) {
            run_in_slices(&mr_variants[i], &scene, sliced * (view.limit / 2 + 1));
            oracle_compare(device, field, counts, &view, mr_variants[i].name);
        }
    }
    assert_int_equal(checked, 2 * 40);
    free(counts);
}

TEST(every_form_matches_at_every_factor)
{
    static const double bailouts[] = {256, 2, 256, 2.005, 3.9, 1e6};
    for (size_t round = 0; round < 12; round++) {
        check_unrolled_kernels((struct oracle_view){
            -0.743643887037151, 0.13182590420533, pow(10, test_uniform(-4, 0.6)),
            test_uniform(0, 360), bailouts[round % MR_COUNT(bailouts)], false, test_between(8, 20),
            test_between(4, 9), test_between(300, 1200)});
    }
    check_unrolled_kernels(square(-2, 0, 1e-15, 2, 301));       /* rounding brings orbits back */
    check_unrolled_kernels(square(-1.9, 0, 1e-290, 256, 1001)); /* no quick update */
    check_unrolled_kernels(square(1e6, -1e6, 1e6, 256, 299));   /* a block overflows */
}

/* Neighbours' counts differ by about 1 here, and lie on both sides of the limit. */
TEST(limits_about_each_factor_have_their_tails)
{
    for (size_t i = 0; i < MR_FACTOR_COUNT; i++) {
        for (uint32_t limit = MR_MAX(mr_factors[i] - 1, 1U); limit <= mr_factors[i] + 1; limit++) {
            double c =
                0.25 + pow(M_PI / (limit + 2), 2); /* the count there is near pi / sqrt(c - 1/4) */
            check_unrolled_kernels((struct oracle_view){c, 1e-9, (c - 0.25) * 2 / (limit + 2), 0, 4,
                                                        false, 12, 1, limit});
        }
    }
}

TEST(many_tasks_and_blocks_cover_the_picture)
{
    check_all_kernels((struct oracle_view){-0.75, 0, 2.5, 0, 256, false, 163, 97, 120});
    check_all_kernels((struct oracle_view){-0.75, 0.1, 1e-4, 0, 256, false, 16000, 1, 60});
    check_all_kernels((struct oracle_view){-0.75, 0, 2.5, 0, 256, false, 1, 16000, 60});
}

/* On a card it takes this many pixels to fill the queues of `tuned`. The oracle would be too slow
 * for them, so `rolled` stands in for it. */
TEST(tuned_matches_rolled_on_large_pictures)
{
    const bool is_large = device->spec.kind == MR_DEVICE_CUDA;
    struct oracle_view views[] = {
        {-0.75, 0, 2.5, 0, 256, false, .limit = 1000},
        {-0.75, 0, 2.5, 0, 2, false, .limit = 777},
        {0.2925, 0.0149, 5e-3, 33, 128, true, .limit = 5000},
        {-1.7595, 0, 0.045, 0, 256, false, .limit = 9000},
        {-1.7595, 0, 0.045, 90, 100, false, .limit = 3000},
        {-0.743643887037151, 0.13182590420533, 1e-9, 0, 256, false, .limit = 3000},
        {-0.743643887037151, 0.13182590420533, 1e-9, 10, 1e6, false, .limit = 1050},
        {-0.75, 0.004, 0.004, 0, 256, false, .limit = 4000}, /* counts fall from row to row */
        {-0.75, 0.004, 0.004, 0, 256, true, .limit = 4000},
        {-1.9, 0, 1e-200, 0, 256, false, .limit = 700}, /* few escape, and none is proven */
        {-2, 0, 1e-14, 0, 2, false, .limit = 300},
        {-2, 0, 1e-100, 0, 256, false, .limit = 300},
    };
    static struct mr_sample expected[MOST_PIXELS];
    static struct mr_sample got[MOST_PIXELS];
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        views[i].width = is_large ? test_between(1000, 1200) : 31;
        views[i].height = is_large ? test_between(700, 850) : 19;
        struct mr_scene scene = oracle_scene(&views[i]);
        size_t bytes = mr_size_pixels(scene.size) * sizeof *field;
        run_in_slices(&mr_variants[MR_VARIANT_rolled], &scene, 0);
        OK(mr_device_copy(device, expected, field, bytes, &error));
        for (uint32_t sliced = 0; sliced < 2; sliced++) {
            run_in_slices(&mr_variants[MR_VARIANT_tuned], &scene, sliced * (scene.limit / 2));
            OK(mr_device_copy(device, got, field, bytes, &error));
            CHECK(memcmp(got, expected, bytes) == 0, "view %zu differs, sliced %u", i, sliced);
        }
    }
}

TEST(orbits_that_rounding_brings_back_still_count)
{
    for (int exponent = -17; exponent <= -1; exponent++) {
        check_all_kernels(square(-2, 0, pow(10, exponent), 2, 300));
        check_all_kernels(square(-2, 0, pow(10, exponent), 256, 300));
    }
}

TEST(zero_tiny_and_huge_parts_match)
{
    static const double spans[] = {1e-320, 1e-305, 1e-290, 1e-241, 1e-238, 1e-150};
    for (size_t i = 0; i < MR_COUNT(spans); i++) {
        check_all_kernels(
            square(-1.9, 0, spans[i], 256, 2000)); /* chaotic: y grows until it escapes */
        check_all_kernels(square(0, 1, spans[i], 256, 200));
    }
    check_all_kernels(square(-0.5, 0.6, 0.2, 256, 500)); /* y is exactly 0 after two updates */
    check_all_kernels(square(0, 0, 1e6, 1e6, 100));
    check_all_kernels(square(1e6, -1e6, 1e6, 2, 100));
}

TEST(orbits_that_linger_near_a_cycle_are_not_called_inside)
{
    check_all_kernels(square(1e-13, 1, 1e-14, 256, 1000));
    check_all_kernels((struct oracle_view){0.25 + 1e-8, 0, 1e-9, 0, 256, false, 3, 3, 40000});
    check_all_kernels((struct oracle_view){-0.75, 1e-4, 1e-6, 0, 256, false, 3, 3, 40000});
    check_all_kernels((struct oracle_view){-1.75 + 1e-8, 1e-9, 3e-8, 0, 256, false, 5, 5, 40000});
    assert_false(mr_in_cardioid_or_bulb(-0.75, 1e-8)); /* escapes after 3.1e8 iterations */
}

TEST(a_trapped_orbit_never_escapes)
{
    size_t trapped = 0;
    for (int round = 0; round < 3000; round++) {
        double turn = test_uniform(0, 2 * M_PI); /* about the edge of the period-2 bulb */
        double radius = 0.25 + test_uniform(-0.01, 0.01);
        struct mr_orbit orbit = {-1 + radius * cos(turn), radius * sin(turn), 0, 0, 0};
        if (mr_finish(&orbit, test_between(20, 400), 4) == MR_BOUNDED &&
            mr_is_trapped(orbit, (float)pow(10, test_uniform(-6, -0.5)), 64)) {
            trapped++;
            assert_int_equal(mr_finish(&orbit, 20000, 4), MR_BOUNDED);
        }
    }
    assert_true(trapped > 100);
}

/* No kernel could reach this limit, so the pass ends only if every pixel is proven inside. */
TEST(tuned_stops_early_inside_a_minibrot)
{
    const struct oracle_view views[] = {square(-1.7548, 0, 2e-3, 256, MR_MAX_ITERATIONS),
                                        square(-0.1226, 0.7449, 0.05, 2, MR_MAX_ITERATIONS),
                                        square(-0.1, 0, 0.5, 256, MR_MAX_ITERATIONS)};
    const uint32_t inside[15 * 15] = {0};
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        struct mr_scene scene = oracle_scene(&views[i]);
        struct mr_pass pass;
        mr_pass_begin(&pass, &renderer, &mr_variants[MR_VARIANT_tuned], &scene, field);
        for (int launch = 0;
             launch < (getenv("MR_TEST_SMALL") ? 20000 : 200) && !mr_pass_is_done(&pass);
             launch++) {
            OK(mr_pass_step(&pass, &error));
        }
        assert_true(mr_pass_is_done(&pass));
        oracle_compare(device, field, inside, &views[i], "tuned");
    }
}

TEST(counts_agree_with_high_precision)
{
    struct oracle_view view = {-0.75, 0, 2.5, 0, 256, false, 32, 16, 60}; /* c is exact */
    uint32_t counts[32 * 16];
    for (int i = 0; i < 32 * 16; i++) {
        int row = i / 32;
        counts[i] =
            oracle_exact_count(-0.75 + (i % 32 - 15.5) * 2.5 / 16, (7.5 - row) * 2.5 / 16, 256, 60);
    }
    struct mr_scene scene = oracle_scene(&view);
    run_in_slices(&mr_variants[MR_VARIANT_tuned], &scene, 0);
    oracle_compare(device, field, counts, &view, "auto");
}

TEST(a_tally_counts_work_and_differences)
{
    const struct mr_sample samples[] = {{3, 9}, {0, 0}, {7, 9}, {11, 9}, /* two fields of 2x2 */
                                        {3, 9}, {0, 0}, {8, 9}, {11, 9}};
    struct mr_scene scene = {.size = {2, 2}, .limit = 10};
    struct mr_tally tally;
    OK(mr_device_copy(device, field, samples, sizeof samples, &error) &&
       mr_renderer_tally(&renderer, &scene, field, field + 4, &tally, &error));
    assert_int_equal(tally.iterations, 3 + 10 + 7 + 11);
    assert_int_equal(tally.wrong, 2); /* one differs, and one is past the limit */
}

/* Arcs of parabolas, up and down in turn. */
static double ripples(double smooth)
{
    const double heights[] = {0.5, 1, 1.6, 2.2};
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        double length = 16 << 3 * i;
        double phase = fmod(2 * smooth / length + 1, 2) - 1;
        sum += 4 * heights[i] * phase * (1 - fabs(phase)) * fmin(pow(smooth / (12 * length), 2), 1);
    }
    return sum;
}

static uint32_t entry_of(struct mr_sample sample, struct mr_float_sum pace)
{
    return mr_unfitted_position(mr_smooth_count_of(sample), pace) >> MR_POSITION_BITS;
}

/* Across the change of count, at every height, a pixel's colour is that of its smooth count. */
TEST(colours_do_not_jump_and_a_short_range_of_high_counts_has_many)
{
    for (int round = 0; round < 2000; round++) {
        uint32_t count = (uint32_t)exp(test_uniform(3, log(MR_MAX_ITERATIONS - 100.0)));
        uint32_t below = entry_of((struct mr_sample){count, 65536}, mr_float_sum_of(512));
        uint32_t above =
            entry_of((struct mr_sample){count + 1, 65536.0F * 65536}, mr_float_sum_of(512));
        assert_true((above - below + 1) % MR_CYCLE_LENGTH <= 2);
        double travelled = 0;
        for (uint32_t n = count; n < count + 16; n++) {
            uint32_t next = entry_of((struct mr_sample){n + 1, 65536}, mr_float_sum_of(512));
            travelled += fabs(remainder((double)next - below, MR_CYCLE_LENGTH));
            below = next;
        }
        assert_true(travelled > MR_CYCLE_LENGTH / 10.0 || count < 200);
    }
}

/* Colouring in floats must pick the same palette entry as doubles, or saved pictures change. */
TEST(a_colour_is_the_entry_that_doubles_give_at_any_count_and_pace)
{
    int differing = 0;
    for (int round = 0; round < 200000; round++) {
        struct mr_sample sample = {(uint32_t)exp(test_uniform(0, log(MR_MAX_ITERATIONS))),
                                   (float)exp2(test_uniform(16, 32))};
        double pace = exp2(test_uniform(1, 15));
        float fraction = 2 - mr_log2(mr_log2(sample.magnitude));
        double position = sqrt(fmax(sample.count + (double)fraction, 0)) +
                          (double)mr_ripples(sample.count, fraction);
        uint32_t entry = (uint32_t)(int32_t)(pace * position) % MR_CYCLE_LENGTH;
        uint32_t got = entry_of(sample, mr_float_sum_of(pace));
        assert_true((got - entry + 1) % MR_CYCLE_LENGTH <= 2);
        differing += got != entry;
    }
    assert_true(differing < 20);
}

/* Each palette entry holds its own index, so colours along a line must follow the potential. */
TEST(colours_are_smooth_at_any_bailout)
{
    enum { WIDTH = 4000 };
    static struct mr_colour_table palette = {.pace = {0.125F * MR_CYCLE_LENGTH, 0}};
    static uint32_t indices[WIDTH];
    for (uint32_t i = 0; i <= MR_CYCLE_LENGTH; i++) {
        palette.colours[i] = i;
    }
    struct mr_buffer table = {0};
    OK(mr_buffer_reserve(&table, device, sizeof palette, &error) &&
       mr_device_copy(device, table.memory, &palette, sizeof palette, &error));
    const double bailouts[] = {2, 10, 256, 1e6};
    for (size_t i = 0; i < MR_COUNT(bailouts) * test_direct_count(); i++) {
        struct oracle_view view = {1.3,   0,     5e-4, 0, bailouts[i / test_direct_count()],
                                   false, WIDTH, 1,    99};
        struct mr_scene scene = oracle_scene(&view);
        run_in_slices(test_direct(i % test_direct_count()), &scene, 0);
        struct mr_colouring work = {
            .samples = field, .pixels = (uint32_t *)state, .count = WIDTH, .palette = table.memory};
        OK(mr_field_colour(device, &work, NULL, &error) &&
           mr_device_copy(device, indices, state, sizeof indices, &error));
        for (int x = 0; x < WIDTH; x++) {
            double c = 1.3 + (x + 0.5 - WIDTH / 2.0) * 5e-4;
            double z = c;
            int n = 1;
            for (; z < 1e30; n++) {
                z = z * z + c;
            }
            double smooth = n + 2 - log2(log2(z * z));
            NEAR(indices[x], (sqrt(smooth) + ripples(smooth)) * MR_CYCLE_LENGTH / 8, 1.05);
        }
    }
    mr_buffer_destroy(&table, device);
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    field = mr_device_alloc(device, MOST_PIXELS * sizeof *field, &error);
    state = mr_device_alloc(device, MOST_PIXELS * sizeof *state, &error);
    OK(field && state && mr_renderer_init(&renderer, device, &error));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_views_near_the_edge_match),
        cmocka_unit_test(every_small_limit_has_its_tail),
        cmocka_unit_test(every_form_matches_at_every_factor),
        cmocka_unit_test(limits_about_each_factor_have_their_tails),
        cmocka_unit_test(many_tasks_and_blocks_cover_the_picture),
        cmocka_unit_test(tuned_matches_rolled_on_large_pictures),
        cmocka_unit_test(orbits_that_rounding_brings_back_still_count),
        cmocka_unit_test(zero_tiny_and_huge_parts_match),
        cmocka_unit_test(orbits_that_linger_near_a_cycle_are_not_called_inside),
        cmocka_unit_test(a_trapped_orbit_never_escapes),
        cmocka_unit_test(tuned_stops_early_inside_a_minibrot),
        cmocka_unit_test(counts_agree_with_high_precision),
        cmocka_unit_test(a_tally_counts_work_and_differences),
        cmocka_unit_test(a_colour_is_the_entry_that_doubles_give_at_any_count_and_pace),
        cmocka_unit_test(colours_are_smooth_at_any_bailout),
        cmocka_unit_test(colours_do_not_jump_and_a_short_range_of_high_counts_has_many),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_free(device, state);
    mr_device_free(device, field);
    mr_device_close(device);
    return failures;
}
