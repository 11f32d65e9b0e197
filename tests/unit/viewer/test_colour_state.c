/* How the window's fit follows its pictures, on a clock of the test's own. */
#include "app/explorer/viewer/state/colour_state.h"
#include "tests/support/support.h"

#define FRAME_MS (1000.0 / 60)

static struct mr_palette palette;
static struct mr_colour_state colours;
static double now_ms;

static int begin(void **unused __attribute__((unused)))
{
    colours = (struct mr_colour_state){0};
    OK(mr_palette_built_in(&palette, 0, &error));
    mr_palette_start_fitting(&palette);
    return 0;
}

/* A frame, with a new picture unless `low` is 0. Returns the palette's low count. */
static double frame(double low)
{
    now_ms += FRAME_MS;
    if (low > 0) {
        mr_colour_state_want(&colours, &(struct mr_fit){{low, low + 20, low + 50, low + 200}},
                             now_ms);
    }
    mr_colour_state_ease(&colours, &palette, now_ms);
    return palette.fit.counts[MR_FIT_LOW];
}

TEST(it_takes_the_first_picture_and_a_far_one_at_once_and_eases_to_a_near_one)
{
    NEAR(frame(1000), 1000, 0);
    NEAR(frame(90000), 90000, 0);
    now_ms += 60000; /* a rest is no head start */
    double low = frame(90100);
    int frames = 0;
    for (; colours.is_easing; frames++) {
        double next = frame(0);
        CHECK(next > low && next < low + 12 && frames < 30, "from %g to %g", low, next);
        low = next;
    }
    assert_true(frames > 15 && low == 90100);
}

TEST(in_a_dive_it_never_steps_back_though_the_pictures_do)
{
    double low = frame(1000);
    for (int i = 1; i < 600; i++) {
        double next = frame(1000 + i + test_uniform(-3, 3));
        CHECK(i < 30 || (next > low && next < low + 2), "from %g to %g", low, next);
        low = next;
    }
}

TEST(a_saved_colouring_is_kept_until_a_place_without_one_unless_the_user_holds_it)
{
    static struct mr_location saved, plain;
    saved = plain = (struct mr_location){.palette = palette, .has_view = true};
    saved.has_palette = saved.has_colouring = true;
    saved.palette.refits = false;
    saved.palette.stretch = 32;
    frame(1000);
    mr_colour_state_arrive(&colours, &palette, &saved);
    frame(2000);
    assert_true(mr_palette_equal(&palette, &saved.palette));
    mr_colour_state_arrive(&colours, &palette, &plain);
    assert_true(frame(3000) == 3000 && palette.stretch == 1);
    palette.refits = false;
    colours.is_held = true;
    mr_colour_state_arrive(&colours, &palette, &plain);
    NEAR(frame(4000), 3000, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(
            it_takes_the_first_picture_and_a_far_one_at_once_and_eases_to_a_near_one, begin),
        cmocka_unit_test_setup(in_a_dive_it_never_steps_back_though_the_pictures_do, begin),
        cmocka_unit_test_setup(
            a_saved_colouring_is_kept_until_a_place_without_one_unless_the_user_holds_it, begin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
