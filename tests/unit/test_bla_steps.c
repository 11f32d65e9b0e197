/* Single BLA steps, and the loop over periods, at the edges of their radii. The oracle iterates the
 * pixel and the reference directly in MPFR. */
#include "kernels/mandelbrot/float_rounding.h"
#include "render/deep/mpfr_point.h"
#include "render/place/motion.h"
#include "tests/support/deep_move.h"
#include "tests/support/deep_views.h"
#include "tests/support/support.h"

/* The tolerances are estimates: at the very edge of a radius, the error may be 2^this times more.
 */
#define SLACK_BITS 7

static const struct number_type {
    void (*move)(const struct mr_deep_tables *, struct test_move *);
    int bits;
} types[] = {{test_move_in_doubles, MR_TOLERANCE_BITS},
             {test_move_in_floats, MR_FLOAT_TOLERANCE_BITS}};

static const struct mr_size size = {32, 20};
static struct mr_renderer renderer;
static const struct mr_deep_tables *const tables = &renderer.reference.tables;

struct point {
    mpfr_t x, y;
};

static struct point *true_orbit;
static double bailout;

static void add_offset(struct point *sum, const struct point *point, struct mr_wide offset)
{
    mpfr_set_d(sum->x, offset.x, MPFR_RNDN);
    mpfr_set_d(sum->y, offset.y, MPFR_RNDN);
    mpfr_mul_2si(sum->x, sum->x, offset.exponent, MPFR_RNDN);
    mpfr_mul_2si(sum->y, sum->y, offset.exponent, MPFR_RNDN);
    mpfr_add(sum->x, sum->x, point->x, MPFR_RNDN);
    mpfr_add(sum->y, sum->y, point->y, MPFR_RNDN);
}

/* `next` must not be `z`. */
static void iterate(struct point *next, const struct point *z, const struct point *c)
{
    mpfr_fmms(next->x, z->x, z->x, z->y, z->y, MPFR_RNDN);
    mpfr_add(next->x, next->x, c->x, MPFR_RNDN);
    mpfr_mul_2ui(next->y, z->x, 1, MPFR_RNDN);
    mpfr_fma(next->y, next->y, z->y, c->y, MPFR_RNDN);
}

static struct point *new_points(size_t count)
{
    struct point *points = malloc(count * sizeof *points);
    assert_non_null(points);
    for (size_t i = 0; i < count; i++) {
        mpfr_inits2(2 * renderer.reference.orbit.bits + 100, points[i].x, points[i].y,
                    (mpfr_ptr)NULL);
        mpfr_set_zero(points[i].x, 1);
        mpfr_set_zero(points[i].y, 1);
    }
    return points;
}

static void free_points(struct point *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        mpfr_clears(points[i].x, points[i].y, (mpfr_ptr)NULL);
    }
    free(points);
}

static void begin_orbit(const struct mr_view *view)
{
    struct mr_reference *reference = &renderer.reference;
    mr_reference_restart(reference, view, size);
    OK(mr_reference_complete(reference, renderer.device, view, NULL, &error) &&
       mr_float_rounding_ensure(&reference->tables, &reference->float_memory, renderer.device,
                                &error));
    bailout = view->bailout;
    true_orbit = new_points(tables->end + 1);
    mpfr_set(true_orbit[1].x, reference->orbit.re, MPFR_RNDN);
    mpfr_set(true_orbit[1].y, reference->orbit.im, MPFR_RNDN);
    for (uint32_t m = 2; m <= tables->end; m++) {
        iterate(&true_orbit[m], &true_orbit[m - 1], &true_orbit[1]);
    }
}

/* log2 |a - b|. `a` is overwritten. */
static double distance_log2(struct point *a, const struct point *b)
{
    mpfr_sub(a->x, a->x, b->x, MPFR_RNDN);
    mpfr_sub(a->y, a->y, b->y, MPFR_RNDN);
    return mr_wide_log2(mr_wide_from_mpfr(a->x, a->y));
}

/* log2 of the move's error over the true z. The pixel must not escape before the move's end. */
static double error_log2(const struct test_move *move)
{
    struct point *points = new_points(4);
    struct point *c = &points[2];
    struct point *got = &points[3];
    add_offset(&points[0], &true_orbit[move->m], move->z);
    add_offset(c, &true_orbit[1], move->c);
    for (uint32_t i = 0; i < move->steps; i++) {
        struct point *z = &points[i % 2];
        CHECK(i == 0 || hypot(mpfr_get_d(z->x, MPFR_RNDN), mpfr_get_d(z->y, MPFR_RNDN)) <= bailout,
              "the step from %u hides an escape after %u", move->m, i);
        iterate(&points[(i + 1) % 2], z, c);
    }
    struct point *truth = &points[move->steps % 2];
    add_offset(got, &true_orbit[move->end_m], move->end_z);
    double miss = distance_log2(got, truth);
    miss -= distance_log2(truth, &true_orbit[move->m + move->steps]);
    free_points(points, 4);
    return miss;
}

/* An offset of this rank, in a random direction. Half lie on a diagonal, where they are longest. */
static struct mr_wide offset_of_rank(int32_t rank)
{
    double larger =
        (1 + (rank & (MR_OCTAVE - 1)) / (double)MR_OCTAVE) * (test_between(0, 1) ? 1 : -1);
    double other = larger * fmax(-1, fmin(1, test_uniform(-2, 2)));
    return test_between(0, 1) ? (struct mr_wide){larger, other, mr_rank_exponent(rank)}
                              : (struct mr_wide){other, larger, mr_rank_exponent(rank)};
}

static struct mr_bla_stretch stretch_at(const struct number_type *type, uint32_t m, uint32_t level)
{
    return (type == types ? tables->stretches : tables->floats.stretches)[mr_bla_index(m, level)];
}

/* Tries a random step with z at its edge, or with c. Returns 0 if no pixel could take the step. */
static int check_step(const struct number_type *type, bool at_edge_of_c, double *worst_log2)
{
    uint32_t level = test_between(0, mr_log2_floor(tables->end / MR_BLOCK));
    uint32_t block = test_between(0, (tables->end / MR_BLOCK >> level) - 1);
    struct mr_bla_stretch stretch = stretch_at(type, block * (MR_BLOCK << level), level);
    /* A step that only repeats the one below it may have a slightly smaller radius. */
    while (level > 0 && stretch_at(type, stretch.start, level - 1).end == stretch.end) {
        stretch = stretch_at(type, stretch.start, --level);
    }
    int32_t z_edge = MR_MIN(stretch.radius.z, MR_RANK(MR_RADIUS_EXPONENT));
    int32_t least = MR_RANK(-renderer.reference.orbit.bits + 60);
    if (z_edge < least || stretch.radius.c < least) {
        return 0;
    }
    /* The other offset is kept far too small to cancel the first. */
    int32_t tiny =
        MR_MAX(2 * MR_MIN(z_edge, stretch.radius.c) - MR_RANK(20), least - 50 * MR_OCTAVE);
    struct test_move move = {.z = offset_of_rank(at_edge_of_c ? tiny : z_edge - 1),
                             .c = offset_of_rank(at_edge_of_c ? stretch.radius.c - 1 : tiny),
                             .m = stretch.start,
                             .most_steps = stretch.end - stretch.start};
    type->move(tables, &move);
    if (!move.skipped) {
        return 0;
    }
    assert_int_equal(move.end_m, stretch.end);
    double miss = error_log2(&move);
    CHECK(miss < SLACK_BITS - type->bits, "%u to %u at the edge of %c is off by 2^%.1f, not 2^-%d",
          stretch.start, stretch.end, at_edge_of_c ? 'c' : 'z', miss, type->bits);
    *worst_log2 = fmax(*worst_log2, miss);

    *(at_edge_of_c ? &move.c : &move.z) = offset_of_rank(at_edge_of_c ? stretch.radius.c : z_edge);
    type->move(tables, &move);
    assert_true(!move.skipped || move.steps < move.most_steps);
    return 1;
}

static void check_steps(struct mr_view *view)
{
    begin_orbit(view);
    for (size_t i = 0; i < 2 * MR_COUNT(types); i++) {
        double worst_log2 = -HUGE_VAL;
        int taken = 0;
        for (int tries = 0; tries < 60; tries++) {
            taken += check_step(&types[i / 2], i % 2, &worst_log2);
        }
        print_message("%u points, %d steps at the edge of %c: 2^%.1f\n", tables->end, taken,
                      i % 2 ? 'c' : 'z', worst_log2);
        assert_true(taken >= 10);
    }
    free_points(true_orbit, tables->end + 1);
    mr_view_destroy(view);
}

TEST(steps_are_accurate_along_slow_and_fast_orbits)
{
    static const char *const views[][3] = {
        {"-0.743643887037158704752191506114774", "0.131825904205311970493132056385139", "1e-30"},
        {"0.250003", "0", "1e-40"}, /* thousands of steps each add a little to the square's term */
        {"-0.75", "0.002", "1e-40"},
        {"3e-401", "1", "1e-400"},
        {"-1.99999", "0", "1e-200"}}; /* it passes close to a bailout of 2 */
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        struct mr_view view;
        test_view(&view, views[i][0], views[i][1], views[i][2]);
        view.iterations = i == 4 ? 500 : 2500;
        view.bailout = i == 4 ? 2 : 256;
        check_steps(&view);
    }
}

/* The view's centre is outside a minibrot, and so near that its orbit follows several periods. */
static uint32_t stand_beside_minibrot(struct mr_view *view, const char *span)
{
    uint32_t period = test_find_minibrot(view, "0", "1", span, 1);
    view->iterations = 6 * period;
    mr_view_pan(view, size, test_uniform(1, 3), test_uniform(3, 5));
    mpfr_div_2ui(view->span, view->span, 100, MPFR_RNDN);
    return period;
}

TEST(steps_are_accurate_through_the_dips_of_a_minibrot)
{
    static const char *const spans[] = {"1e-30", "1e-170"};
    for (size_t i = 0; i < MR_COUNT(spans); i++) {
        struct mr_view view;
        stand_beside_minibrot(&view, spans[i]);
        check_steps(&view);
    }
}

/* z shrinks by quarter octaves, from too large for the loop to where the table takes over again. */
TEST(the_loop_over_periods_is_accurate_over_its_whole_range)
{
    static const char *const spans[] = {"1e-26", "1e-40", "1e-170"};
    for (size_t i = 0; i < MR_COUNT(spans) * MR_COUNT(types); i++) {
        const struct number_type *type = &types[i % MR_COUNT(types)];
        struct mr_view view;
        uint32_t period = stand_beside_minibrot(&view, spans[i / MR_COUNT(types)]);
        begin_orbit(&view);
        int32_t centre = mr_wide_rank(mr_reference_orbit_at(&renderer.reference.orbit, period));
        uint32_t taken = 0;
        uint32_t most_periods = 0;
        for (int32_t rank = centre + 210 * MR_OCTAVE; rank > centre - 50 * MR_OCTAVE;) {
            struct test_move move = {.z = offset_of_rank(rank),
                                     .c = offset_of_rank(2 * centre - MR_RANK(12)),
                                     .most_steps = 3 * period};
            type->move(tables, &move);
            if (move.repeated) {
                double miss = error_log2(&move);
                CHECK(miss < SLACK_BITS - type->bits, "%u steps from 2^%d are off by 2^%.1f",
                      move.steps, mr_rank_exponent(rank), miss);
                assert_int_equal(move.steps % period, 0);
                most_periods = MR_MAX(most_periods, move.steps / period);
                taken++;
            }
            rank -= taken > 8 ? 2 * MR_OCTAVE : MR_OCTAVE / 4;
        }
        assert_true(taken > 10 && most_periods == 3);
        free_points(true_orbit, tables->end + 1);
        mr_view_destroy(&view);
    }
}

int main(void)
{
    struct mr_device *device = mr_device_open(&(struct mr_device_spec){0}, &error);
    if (!device || !mr_renderer_init(&renderer, device, &error)) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_accurate_along_slow_and_fast_orbits),
        cmocka_unit_test(steps_are_accurate_through_the_dips_of_a_minibrot),
        cmocka_unit_test(the_loop_over_periods_is_accurate_over_its_whole_range),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_close(device);
    mpfr_free_cache();
    return failures;
}
