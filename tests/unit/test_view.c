#include <complex.h>

#include "kernels/mandelbrot/common/step.h"
#include "render/place/motion.h"
#include "render/place/view_json.h"
#include "render/support/number.h"
#include "tests/support/support.h"

static const struct mr_size size = {1280, 720};

TEST(numbers_are_read_strictly)
{
    const char *bad[] = {"",   "nan", "inf", "1e9x", "0x10",  " 1",
                         "1 ", "1e",  ".",   "-",    "1.2.3", "1,5"};
    double value = 0;
    for (size_t i = 0; i < MR_COUNT(bad); i++) {
        REFUSED(mr_number_read(bad[i], -1e9, 1e9, &value, &error), "not a number");
    }
    OK(mr_number_read("-.5E+1", -9, 9, &value, &error));
    NEAR(value, -5, 0);
    uint32_t whole = 0;
    OK(mr_number_read_whole("4e9", 1, MR_MAX_ITERATIONS, &whole, &error));
    assert_int_equal(whole, 4000000000U);
    REFUSED(mr_number_read_whole("4000000001", 1, MR_MAX_ITERATIONS, &whole, &error), "between");
    REFUSED(mr_number_read_whole("1.5", 1, 9, &whole, &error), "whole");
}

TEST(a_refused_value_leaves_the_view_alone)
{
    struct mr_view view;
    struct mr_view before;
    test_view(&view, "1", "2", "3");
    test_view(&before, "1", "2", "3");
    REFUSED(mr_view_set_center(&view, "5", "1e7", &error), "between");
    REFUSED(mr_view_set_center(&view, "5", "1e-99999999999", &error), "too near 0");
    REFUSED(mr_view_set_span(&view, "9e-100001", &error), "between");
    REFUSED(mr_view_set_span(&view, "-1", &error), "between");
    json_t *object = json_pack("{s:[ss], s:i}", "center", "7", "7", "span", 1);
    REFUSED(mr_view_from_json(&view, object, &error), "in quotes");
    json_decref(object);
    assert_true(mr_view_equal(&view, &before));
    mr_view_destroy(&view);
    mr_view_destroy(&before);
}

TEST(every_digit_survives)
{
    for (int round = 0; round < 200; round++) {
        char re[700] = "-1.";
        size_t end = 3 + test_between(0, 600);
        for (size_t i = 3; i <= end; i++) {
            re[i] = (char)('0' + test_between(i == end, 9));
        }
        struct mr_view view;
        test_view(&view, re, "1.5e-4000", "2.5e-5000");
        g_auto(mr_view_text) text = mr_view_text_of(&view);
        assert_string_equal(text.re, re);
        assert_string_equal(text.im, "1.5e-4000");
        assert_string_equal(text.span, "2.5e-5000");
        mr_view_destroy(&view);
    }
}

static void random_view(struct mr_view *view, int round)
{
    const char *spans[] = {"2.5", "1e-9", "3e-400"};
    test_view(view, "-0.743643887037151", "0.131825904205330", spans[round % 3]);
    view->angle_degrees = round % 2 ? test_uniform(-360, 360) : 0;
    view->mirror = round % 5 == 0;
}

TEST(a_moved_view_reopens_from_its_json)
{
    for (int round = 0; round < 200; round++) {
        struct mr_view view;
        struct mr_view again;
        random_view(&view, round);
        mr_view_init(&again);
        mr_view_pan(&view, size, test_uniform(-900, 900), test_uniform(-900, 900));
        mr_view_zoom(&view, size, test_uniform(0, 1280), test_uniform(0, 720),
                     test_uniform(0.5, 9));
        json_t *object = mr_view_to_json(&view);
        OK(mr_view_from_json(&again, object, &error));
        json_t *twice = mr_view_to_json(&again);
        struct mr_plane a = mr_view_plane(&view, size);
        struct mr_plane b = mr_view_plane(&again, size);
        assert_true(json_equal(object, twice) && a.re == b.re && a.im == b.im && a.a == b.a);
        json_decref(twice);
        json_decref(object);
        mr_view_destroy(&again);
        mr_view_destroy(&view);
    }
}

TEST(zooming_keeps_the_point_and_panning_moves_it_at_any_depth)
{
    for (int round = 0; round < 200; round++) {
        struct mr_view before;
        struct mr_view after;
        random_view(&before, round);
        mr_view_init(&after);
        mr_view_copy(&after, &before);
        double x = test_uniform(0, 1280);
        double y = test_uniform(0, 720);
        double factor = test_uniform(0.3, 5);
        mr_view_zoom(&after, size, x, y, factor);
        mr_view_pan(&after, size, 30, -20);
        struct mr_placement p;
        assert_true(mr_view_placement(&before, size, &after, size, &p));
        NEAR(p.xx, factor, 1e-9);
        NEAR(p.xx * x + p.xy * y + p.x0, x - 30, 1e-6);
        NEAR(p.yx * x + p.yy * y + p.y0, y + 20, 1e-6);
        mr_view_destroy(&before);
        mr_view_destroy(&after);
    }
}

TEST(a_pan_goes_where_the_kernels_put_that_pixel)
{
    for (int round = 0; round < 60; round += 3) {
        struct mr_view view;
        random_view(&view, round);
        struct mr_plane plane = mr_view_plane(&view, size);
        double u = plane.u0 + 100;
        double v = plane.v0 + plane.dv * 50;
        mr_view_pan(&view, size, 100.5 - 640, 50.5 - 360);
        NEAR(mpfr_get_d(view.re, MPFR_RNDN), plane.re + u * plane.a - v * plane.b, 1e-11);
        NEAR(mpfr_get_d(view.im, MPFR_RNDN), plane.im + u * plane.b + v * plane.a, 1e-11);
        mr_view_destroy(&view);
    }
}

TEST(the_precision_wall_is_reported_and_can_be_left)
{
    struct mr_view view;
    test_view(&view, "-0.75", "0.1", "1e-11");
    assert_false(mr_view_exceeds_double(&view, size));
    mr_view_zoom(&view, size, 0, 0, 1e3);
    assert_true(mr_view_exceeds_double(&view, size));
    OK(mr_view_set_span(&view, "2e-100000", &error));
    mr_view_zoom(&view, size, 0, 0, 1e3);
    assert_true(mr_view_exceeds_double(&view, size));
    for (int step = 0; step < 340; step++) {
        mr_view_zoom(&view, size, 640, 360, 1e-300);
    }
    NEAR(mpfr_get_d(view.span, MPFR_RNDN), 32, 0);
    mr_view_destroy(&view);
}

/* Of a middle row's pixels, how many have their neighbour's z after `updates` updates. */
static size_t merged_pixels(const struct mr_view *view, uint32_t updates)
{
    struct mr_plane plane = mr_view_plane(view, size);
    struct mr_orbit last = {0};
    size_t merged = 0;
    for (uint32_t column = 0; column < size.width; column++) {
        struct mr_orbit orbit = mr_orbit_start(&plane, column, size.height / 2);
        mr_finish(&orbit, updates, INFINITY);
        merged += fabs(orbit.x - last.x) + fabs(orbit.y - last.y) < 1e-17;
        last = orbit;
    }
    return merged;
}

/* Squaring merges pixels near 0, and near any point whose orbit goes there, long before 1e-16. */
TEST(a_julia_sets_floor_comes_before_pixels_merge)
{
    struct mr_view view;
    mr_view_init(&view);
    NEAR(mr_view_least_span(&view, size), 0, 0);
    for (uint32_t round = 0; round < 40; round++) {
        double complex c = test_uniform(-2, 1);
        c += test_uniform(1.2, 1.5) * (double complex)I;
        double complex z = 0;
        for (uint32_t back = 0; back < round % 5; back++) {
            z = csqrt(z - c);
        }
        mr_view_show_julia(&view, creal(c), cimag(c));
        mpfr_set_d(view.re, creal(z), MPFR_RNDN);
        mpfr_set_d(view.im, cimag(z), MPFR_RNDN);
        double least = mr_view_least_span(&view, size);
        NEAR(mr_view_least_span(&view, (struct mr_size){7680, 4320}), least, 0);
        mpfr_set_d(view.span, least, MPFR_RNDN);
        assert_int_equal(merged_pixels(&view, 1 + round % 5), 0);
        mpfr_set_d(view.span, least / 256, MPFR_RNDN);
        assert_true(merged_pixels(&view, 1 + round % 5) > 100);
    }
    /* Orbits inside a set merge too, but there is nothing to see. At z = 1 they spread at once. */
    mr_view_show_julia(&view, 0, 0);
    assert_true(mr_view_least_span(&view, size) < 1e-10);
    mpfr_set_d(view.re, 1, MPFR_RNDN);
    assert_true(mr_view_least_span(&view, size) < 1e-10);
    mr_view_destroy(&view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_strictly),
        cmocka_unit_test(a_refused_value_leaves_the_view_alone),
        cmocka_unit_test(every_digit_survives),
        cmocka_unit_test(a_moved_view_reopens_from_its_json),
        cmocka_unit_test(zooming_keeps_the_point_and_panning_moves_it_at_any_depth),
        cmocka_unit_test(a_pan_goes_where_the_kernels_put_that_pixel),
        cmocka_unit_test(the_precision_wall_is_reported_and_can_be_left),
        cmocka_unit_test(a_julia_sets_floor_comes_before_pixels_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
