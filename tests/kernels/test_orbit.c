/* Where the reference orbit ends and how its precision tapers, against direct iteration in MPFR. */
#include "render/compute/pass.h"
#include "render/deep/interior_radius.h"
#include "render/deep/nucleus.h"
#include "render/place/motion.h"
#include "tests/support/oracle.h"
#include "tests/support/support.h"

#define SPOTS 8

static struct mr_renderer renderer;
static const struct mr_reference_orbit *const orbit = &renderer.reference.orbit;
static const struct mr_size size = {32, 20};

/* The second has an orbit that passes nearer to 0 than a double can tell. */
static const char *const minibrot_spans[] = {"1e-30", "1e-170"};

static struct mr_scene stage(const struct mr_view *view)
{
    struct mr_scene scene;
    OK(mr_renderer_stage(&renderer, view, size, &mr_variants[MR_VARIANT_bla], NULL, &scene,
                         &error));
    return scene;
}

/* A pixel may be wrong only where a millionth of its width would change its count. */
static void check_picture(const struct mr_view *view)
{
    struct mr_sample samples[32 * 20];
    struct mr_sample *field = mr_device_alloc(renderer.device, sizeof samples, &error);
    struct mr_scene scene = stage(view);
    size_t right = 0;
    uint32_t spots[SPOTS];
    uint32_t counts[SPOTS];
    for (size_t k = 0; k < SPOTS; k++) {
        spots[k] = test_between(0, MR_COUNT(samples) - 1);
        uint32_t y = spots[k] / size.width;
        counts[k] = oracle_precise_count(view, size, spots[k] % size.width, y);
    }
    for (size_t i = 0; i < 2; i++) {
        struct mr_pass pass;
        OK(field && mr_renderer_poison(&renderer, &scene, field, &error));
        mr_pass_begin(&pass, &renderer, &mr_variants[i ? MR_VARIANT_bla : MR_VARIANT_perturb],
                      &scene, field);
        OK(mr_pass_finish(&pass, NULL, &error) &&
           mr_device_copy(renderer.device, samples, field, sizeof samples, &error));
        for (size_t k = 0; k < SPOTS; k++) {
            uint32_t x = spots[k] % size.width;
            uint32_t y = spots[k] / size.width;
            uint32_t count = counts[k];
            uint32_t got = samples[spots[k]].count;
            right += got == count;
            CHECK(got == count || count != oracle_precise_count(view, size, x + 1e-6, y),
                  "at span 2^%ld pixel %u,%u is %u, not %u", mpfr_get_exp(view->span), x, y, got,
                  count);
        }
    }
    assert_true(right >= 2 * SPOTS - 2);
    mr_device_free(renderer.device, field);
}

/* Centres the view a number of spans away from a minibrot's nucleus. Returns the period. */
static uint32_t stand_off(struct mr_view *view, const char *span, double spans)
{
    uint32_t period = 0;
    test_view(view, "0", "1", span);
    view->iterations = 20000;
    OK(mr_nucleus_find(view, &period, NULL, &error));
    view->iterations = 12 * period;
    mr_view_pan(view, size, 0.6 * spans * size.height, 0.8 * spans * size.height);
    renderer.reference.begun = false;
    return period;
}

TEST(an_orbit_ends_at_a_nucleus_just_inside_the_distance_and_not_just_outside)
{
    for (size_t i = 0; i < 2 * MR_COUNT(minibrot_spans); i++) {
        struct mr_view view;
        bool inside = i % 2;
        uint32_t period =
            stand_off(&view, minibrot_spans[i / 2], MR_NUCLEUS_SPANS * (inside ? 0.99 : 1.01));
        check_picture(&view);
        assert_true(inside ? orbit->end == period && orbit->ending == MR_ORBIT_PERIODIC
                           : orbit->end > period);
        mr_view_destroy(&view);
    }
}

TEST(an_ended_orbit_serves_pans_onto_its_nucleus_and_away)
{
    static const double pans[] = {-3, 4, 4, -8}; /* in spans; the first leads to the nucleus */
    for (size_t i = 0; i < MR_COUNT(minibrot_spans); i++) {
        struct mr_view view;
        uint32_t period = stand_off(&view, minibrot_spans[i], 3);
        stage(&view);
        double orbit_ms = renderer.reference.orbit_ms;
        for (size_t k = 0; k < MR_COUNT(pans); k++) {
            mr_view_pan(&view, size, 0.6 * pans[k] * size.height, 0.8 * pans[k] * size.height);
            check_picture(&view);
            assert_true(orbit->end == period && renderer.reference.orbit_ms == orbit_ms);
        }
        mr_view_pan(&view, size, -400, 0);
        check_picture(&view);
        assert_true(orbit->end > period);
        mr_view_destroy(&view);
    }
}

/* Once the nucleus is far outside the view, the orbit must go on past the period. Pixels that were
 * still rebased there would lose one bit of precision each time the span halves. */
TEST(a_dive_past_the_nucleus_takes_the_orbit_up_where_it_ended)
{
    for (size_t i = 0; i < MR_COUNT(minibrot_spans); i++) {
        struct mr_view view;
        uint32_t period = stand_off(&view, minibrot_spans[i], 3);
        stage(&view);
        int32_t bits = orbit->bits;
        for (int doublings = 3; doublings < 24; doublings += 3) {
            mpfr_div_2ui(view.span, view.span, 3, MPFR_RNDN);
            check_picture(&view);
            assert_int_equal(orbit->end == period, ldexp(3, doublings) < MR_NUCLEUS_KEPT_SPANS);
            assert_int_equal(orbit->bits, bits);
        }
        mr_view_destroy(&view);
    }
}

TEST(a_film_s_orbit_ends_for_its_last_frame_and_serves_them_all)
{
    for (size_t i = 0; i < 2; i++) {
        struct mr_view view;
        uint32_t period = stand_off(&view, minibrot_spans[1], i ? 1e15 : 2);
        OK(mr_renderer_pin(&renderer, &view, size, NULL, &error));
        uint32_t end = orbit->end;
        assert_int_equal(end == period, i == 0);
        for (unsigned doublings = 1; mpfr_get_exp(view.span) < -30; doublings *= 4) {
            check_picture(&view);
            assert_int_equal(renderer.reference.tables.end, end);
            mpfr_mul_2ui(view.span, view.span, doublings, MPFR_RNDN);
        }
        mr_view_destroy(&view);
    }
}

TEST(a_centre_that_escapes_ends_its_orbit_there)
{
    static const char *const views[][3] = {{"3e-401", "1", "1e-400"},
                                           {"-2", "1e-121", "1e-120"},
                                           {"0.26", "0", "1e-40"},
                                           {"-3.9", "3.9", "1e-40"},
                                           {"0", "-1000000", "1e-40"}};
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        struct mr_view view;
        test_view(&view, views[i][0], views[i][1], views[i][2]);
        view.iterations = 3000;
        check_picture(&view);
        assert_int_equal(orbit->ending, MR_ORBIT_ESCAPED);
        uint32_t count = oracle_precise_count(&view, size, 15.5, 9.5);
        assert_in_range(count - orbit->end, 0, 3); /* from |Z| = 4 to the bailout */
        mr_view_destroy(&view);
    }
}

/* Each point of the orbit may be wrong only by what moving c by 2^-64 of a pixel would cause. */
static void check_points(const struct mr_view *view)
{
    stage(view);
    mpfr_t x;
    mpfr_t y;
    mpfr_t next;
    mpfr_inits2(2 * (mpfr_prec_t)orbit->bits, x, y, next, (mpfr_ptr)NULL);
    mpfr_set(x, view->re, MPFR_RNDN);
    mpfr_set(y, view->im, MPFR_RNDN);
    double spread_log2 = (double)mpfr_get_exp(view->span) - log2(size.height) - 64;
    for (uint32_t n = 1; n <= orbit->end; n++) {
        struct mr_wide twice = mr_reference_orbit_at(orbit, n);
        mpfr_mul_2si(next, x, 1 - twice.exponent, MPFR_RNDN);
        double across = mpfr_get_d(next, MPFR_RNDN) - twice.x;
        mpfr_mul_2si(next, y, 1 - twice.exponent, MPFR_RNDN);
        double miss = hypot(across, mpfr_get_d(next, MPFR_RNDN) - twice.y);
        CHECK(miss < 0x1p-50 + exp2(spread_log2 - twice.exponent), "point %u: %g", n, miss);
        spread_log2 += twice.exponent + log2(hypot(twice.x, twice.y));
        mpfr_fmms(next, x, x, y, y, MPFR_RNDN);
        mpfr_mul_2ui(x, x, 1, MPFR_RNDN);
        mpfr_fma(y, x, y, view->im, MPFR_RNDN);
        mpfr_add(x, next, view->re, MPFR_RNDN);
    }
    mpfr_clears(x, y, next, (mpfr_ptr)NULL);
}

TEST(a_tapered_orbit_stays_on_the_true_one)
{
    struct mr_view view;
    stand_off(&view, "1e-500", 100); /* the precision has to rise again after each period */
    check_points(&view);
    OK(mr_view_set_center(&view, "3e-1001", "1", &error));
    check_points(&view);
    assert_true(orbit->point.length * 8 < orbit->point.most_length);
    mr_view_destroy(&view);
}

TEST(the_proven_disc_lies_inside_its_minibrot_and_fills_much_of_it)
{
    for (size_t i = 0; i < MR_COUNT(minibrot_spans); i++) {
        struct mr_view view;
        stand_off(&view, minibrot_spans[i], 0);
        stage(&view);
        int32_t rank = MR_NO_RANK;
        OK(mr_interior_radius_find(orbit, &rank, NULL, &error));
        assert_true(rank != MR_NO_RANK);
        uint32_t inside = oracle_precise_count(&view, size, 15.5, 9.5);
        for (int wider = 0; wider < 2; wider++) {
            /* A circle of 10 pixels is then just outside the disc, or 8 times as wide as that. */
            mpfr_set_ui_2exp(view.span, 1, rank / MR_OCTAVE - 1023 + 2 + 3 * wider, MPFR_RNDN);
            int escaped = 0;
            for (int k = 0; k < 6; k++) {
                escaped += oracle_precise_count(&view, size, 15.5 + 10 * cos(k),
                                                9.5 + 10 * sin(k)) != inside;
            }
            assert_int_equal(escaped > 0, wider);
        }
        mr_view_destroy(&view);
    }
}

static bool is_same(struct mr_wide a, struct mr_wide b)
{
    return a.x == b.x && a.y == b.y && a.exponent == b.exponent;
}

/* The twin has no AVX-512, and is extended by single points, so that each gets every test. */
static enum mr_orbit_end check_twins(const struct mr_view *view)
{
    struct mr_reference_orbit twins[2];
    for (size_t i = 0; i < 2; i++) {
        struct mr_reference_orbit *twin = &twins[i];
        mr_reference_orbit_init(twin);
        mr_reference_orbit_restart(twin, view, 80 - (int32_t)mpfr_get_exp(view->span));
        while (!mr_reference_orbit_is_whole(twin, view->iterations)) {
            OK(mr_reference_orbit_reserve(twin, view->iterations, &error) &&
               mr_reference_orbit_extend(twin, i ? 1 : 9999, view->iterations, NULL, &error));
            twin->point.ifma &= i == 0;
        }
    }
    const struct mr_reference_orbit *a = &twins[0];
    const struct mr_reference_orbit *b = &twins[1];
    enum mr_orbit_end ending = a->ending;
    assert_true(ending == b->ending && a->end == b->end && a->point.length == b->point.length);
    assert_true(is_same(a->derivative, b->derivative) && is_same(a->c_derivative, b->c_derivative));
    assert_true(a->least_rank == b->least_rank && a->earlier_least_rank == b->earlier_least_rank);
    for (uint32_t n = 1; n <= a->end; n++) {
        CHECK(is_same(mr_reference_orbit_at(a, n), mr_reference_orbit_at(b, n)), "point %u", n);
    }
    mr_reference_orbit_destroy(&twins[0]);
    mr_reference_orbit_destroy(&twins[1]);
    return ending;
}

TEST(an_orbit_is_the_same_however_it_is_paused)
{
    static const struct {
        const char *re, *im, *span;
        enum mr_orbit_end ending;
    } cases[] = {{"-1.9", "0", "1e-400", MR_ORBIT_LEFT},
                 {"-1.4012", "0", "1e-100", MR_ORBIT_LEFT},
                 {"-0.5", "0", "1e-20", MR_ORBIT_ATTRACTED}, /* dZ/dc is 0 at its second point */
                 {"-0.12", "0.66", "1e-50", MR_ORBIT_ATTRACTED},
                 {"-0.75", "0.001", "1e-30", MR_ORBIT_ESCAPED},
                 {"0.25", "0", "1e-30", MR_ORBIT_OPEN}};
    struct mr_view view;
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        test_view(&view, cases[i].re, cases[i].im, cases[i].span);
        view.iterations = 100000;
        assert_int_equal(check_twins(&view), cases[i].ending);
        mr_view_destroy(&view);
    }
    for (size_t i = 0; i < 2 * MR_COUNT(minibrot_spans); i++) {
        stand_off(&view, minibrot_spans[i / 2], i % 2 ? 3 : 100);
        assert_true(check_twins(&view) == MR_ORBIT_PERIODIC || i % 2 == 0);
        mr_view_destroy(&view);
    }
}

static bool cancel_every_third(void *context, double progress)
{
    assert_true(progress > 0 && progress <= 1);
    return ++*(int *)context % 3 != 0;
}

/* The orbit is long enough for a level of the table to take several launches. */
TEST(the_table_is_the_same_on_any_device_and_after_a_cancel)
{
    struct mr_view view;
    test_view(&view, "-0.75", "0.000005", "1e-20");
    view.iterations = 700000;
    struct mr_device *cpu = mr_device_open(&(struct mr_device_spec){.threads = 3}, &error);
    struct mr_reference on_cpu;
    mr_reference_init(&on_cpu);
    mr_reference_restart(&on_cpu, &view, size);
    int calls = 0;
    struct mr_monitor monitor = {cancel_every_third, &calls};
    while (!mr_reference_complete(&on_cpu, cpu, &view, &monitor, &error)) {
        assert_true(calls < 10000);
    }
    renderer.reference.begun = false;
    stage(&view);
    uint32_t end = on_cpu.tables.end;
    assert_true(end > 600000 && renderer.reference.tables.end == end);
    size_t count = mr_bla_table_size(end);
    struct mr_bla_stretch *stretches = malloc(count * sizeof *stretches);
    struct mr_bla_step *steps = malloc(count * sizeof *steps);
    const struct mr_deep_tables *tables = &renderer.reference.tables;
    OK(stretches && steps &&
       mr_device_copy(renderer.device, stretches, tables->stretches, count * sizeof *stretches,
                      &error) &&
       mr_device_copy(renderer.device, steps, tables->steps, count * sizeof *steps, &error));
    for (uint32_t level = 0; mr_bla_exists(0, level, end); level++) {
        uint32_t reached = 0;
        for (uint32_t m = 0; mr_bla_exists(m, level, end); m += MR_BLOCK << level) {
            uint32_t i = mr_bla_index(m, level);
            assert_memory_equal(&stretches[i], &on_cpu.tables.stretches[i], sizeof *stretches);
            assert_memory_equal(&steps[i], &on_cpu.tables.steps[i], sizeof *steps);
            assert_int_equal(stretches[i].start, reached);
            struct mr_radius below = stretches[mr_bla_index(reached, level - (level > 0))].radius;
            assert_true(stretches[i].radius.z <= below.z && stretches[i].radius.c <= below.c);
            reached = stretches[i].end;
        }
        assert_int_equal(reached, end);
    }
    free(stretches);
    free(steps);
    mr_reference_destroy(&on_cpu, cpu);
    mr_device_close(cpu);
    mr_view_destroy(&view);
}

int main(int argc, char **argv)
{
    struct mr_device *device = test_open_device(argc, argv);
    if (!mr_renderer_init(&renderer, device, &error)) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_orbit_ends_at_a_nucleus_just_inside_the_distance_and_not_just_outside),
        cmocka_unit_test(an_ended_orbit_serves_pans_onto_its_nucleus_and_away),
        cmocka_unit_test(a_dive_past_the_nucleus_takes_the_orbit_up_where_it_ended),
        cmocka_unit_test(a_film_s_orbit_ends_for_its_last_frame_and_serves_them_all),
        cmocka_unit_test(a_centre_that_escapes_ends_its_orbit_there),
        cmocka_unit_test(a_tapered_orbit_stays_on_the_true_one),
        cmocka_unit_test(the_proven_disc_lies_inside_its_minibrot_and_fills_much_of_it),
        cmocka_unit_test(an_orbit_is_the_same_however_it_is_paused),
        cmocka_unit_test(the_table_is_the_same_on_any_device_and_after_a_cancel),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_close(device);
    mpfr_free_cache();
    return failures;
}
