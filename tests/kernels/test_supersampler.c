/* Antialiasing, and cutting a picture into strips. */
#include "render/picture/strip_renderer.h"
#include "tests/support/support.h"

static struct mr_device *device;

static double light_of(uint32_t level)
{
    double encoded = level / 255.0;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static double level_of(double light)
{
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

/* Blends `samples` arrays of colours, and compares each channel with the mean worked out here. */
static void check_blend(size_t count, uint32_t samples, uint32_t (*colour)(size_t pixel))
{
    struct mr_buffer light = {0};
    uint32_t *host = mr_allocate(count, sizeof *host, &error);
    double *sums = mr_allocate(3 * count, sizeof *sums, &error);
    struct mr_blending work = {.pixels = mr_device_alloc(device, count * sizeof *host, &error),
                               .sums = mr_device_alloc(device, 3 * count * sizeof *host, &error),
                               .count = count};
    OK(host && sums && work.pixels && work.sums && mr_blend_upload_light(&light, device, &error) &&
       mr_device_fill(device, work.sums, 0x55, 3 * count * sizeof *host, &error));
    work.light = light.memory;
    for (work.samples = 1; work.samples <= samples; work.samples++) {
        for (size_t i = 0; i < count; i++) {
            host[i] = colour(i);
            for (size_t channel = 0; channel < 3; channel++) {
                sums[3 * i + channel] += light_of(host[i] >> 8 * channel & 0xFF);
            }
        }
        work.shows_mean = work.samples == samples || work.samples == 2;
        OK(mr_device_copy(device, work.pixels, host, count * sizeof *host, &error) &&
           mr_blend(device, &work, &error));
    }
    OK(mr_device_copy(device, host, work.pixels, count * sizeof *host, &error));
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(host[i] >> 24, 0xFF);
        for (size_t channel = 0; channel < 3; channel++) {
            NEAR(host[i] >> 8 * channel & 0xFF, level_of(sums[3 * i + channel] / samples), 0.505);
        }
    }
    mr_device_free(device, work.sums);
    mr_device_free(device, work.pixels);
    mr_buffer_destroy(&light, device);
    free(sums);
    free(host);
}

static uint32_t any_colour(size_t pixel)
{
    (void)pixel;
    return test_between(0, 0xFFFFFF);
}

static uint32_t own_grey(size_t pixel)
{
    return (uint32_t)pixel * 0x010101U;
}

TEST(the_mean_is_taken_in_linear_light)
{
    check_blend(1, 2, any_colour);
    check_blend(40003, 5, any_colour);
}

TEST(a_flat_colour_survives_the_most_samples)
{
    check_blend(256, MR_MAX_SAMPLES, own_grey);
}

enum { WIDTH = 61, HEIGHT = 43 };

struct print {
    uint32_t pixels[WIDTH * HEIGHT];
    uint32_t rows, strips;
    char *counts;
    size_t count_bytes;
};

static bool collect(void *context, const struct mr_strip *strip, struct mr_error *failure)
{
    struct print *print = context;
    memcpy(print->pixels + (size_t)strip->first_row * WIDTH, strip->pixels,
           (size_t)strip->rows * WIDTH * sizeof *strip->pixels);
    bool in_order = strip->first_row == print->rows;
    print->rows += strip->rows;
    print->strips++;
    return in_order || MR_FAIL(failure, "a strip came out of order");
}

static struct mr_renderer renderer;
static struct mr_palette palette;
static struct mr_scene scene;
static const struct mr_variant *variant;

static void stage(const char *re, const char *im, const char *span)
{
    struct mr_view view;
    test_view(&view, re, im, span);
    view.angle_degrees = 33;
    view.mirror = true;
    view.iterations = 700;
    struct mr_size size = {WIDTH, HEIGHT};
    variant = mr_variant_for(NULL, &view, size);
    OK(mr_renderer_stage(&renderer, &view, size, variant, NULL, &scene, &error));
    mr_view_destroy(&view);
}

static void make_print(struct print *print, uint32_t samples, size_t strip_pixels)
{
    *print = (struct print){0};
    struct mr_output counts = {.file = open_memstream(&print->counts, &print->count_bytes)};
    struct mr_strip_renderer strip_renderer = {.sink = {collect, print},
                                               .counts = &counts,
                                               .samples = samples,
                                               .strip_pixels = strip_pixels,
                                               .supersampler.renderer = &renderer};
    OK(mr_supersampler_set_palette(&strip_renderer.supersampler, &palette, &error) &&
       mr_strip_renderer_render(&strip_renderer, &scene, variant, 0, NULL, &error) &&
       mr_strip_renderer_finish(&strip_renderer, &error));
    mr_strip_renderer_destroy(&strip_renderer);
    mr_output_close(&counts);
    assert_int_equal(print->rows, HEIGHT);
}

TEST(strips_change_nothing_and_samples_change_no_count)
{
    static const char *const places[][3] = {{"-0.7436", "0.1318", "3e-3"}, {"0", "1", "1e-90"}};
    for (uint32_t i = 0; i < MR_COUNT(places) * MR_SHADING_COUNT; i++) {
        stage(places[i % 2][0], places[i % 2][1], places[i % 2][2]);
        palette.shading = (i / 2 + 1) % MR_SHADING_COUNT; /* the last shading is none */
        struct print plain;
        struct print whole;
        struct print cut;
        make_print(&plain, 1, 0);
        make_print(&whole, 6, 0);
        make_print(&cut, 6, 1);
        assert_int_equal(whole.strips, 1);
        assert_int_equal(cut.strips, 6);
        assert_memory_equal(cut.pixels, whole.pixels, sizeof whole.pixels);
        assert_memory_not_equal(plain.pixels, whole.pixels, sizeof whole.pixels);
        assert_int_equal(cut.count_bytes, 128 + sizeof cut.pixels);
        assert_memory_equal(cut.counts, plain.counts, cut.count_bytes);
        free(plain.counts);
        free(whole.counts);
        free(cut.counts);
    }
}

TEST(an_supersampler_under_way_shows_the_picture_of_that_many_samples)
{
    stage("-0.7436", "0.1318", "3e-3");
    struct mr_supersampler supersampler = {.renderer = &renderer};
    OK(mr_supersampler_set_palette(&supersampler, &palette, &error) &&
       mr_supersampler_begin(&supersampler, &scene, variant, 16, &error));
    for (uint32_t samples = 1; samples <= 16; samples *= 4) {
        struct print print;
        uint32_t pixels[WIDTH * HEIGHT];
        OK(mr_supersampler_advance(&supersampler, samples, NULL, &error) &&
           mr_supersampler_read(&supersampler, pixels, &error));
        make_print(&print, samples, 0);
        assert_memory_equal(pixels, print.pixels, sizeof pixels);
        free(print.counts);
    }
    mr_supersampler_destroy(&supersampler);
}

/* Samples that repeat must give colours that repeat, across the cut between two launches. */
TEST(a_field_too_large_for_one_launch_is_read_whole)
{
    enum { PERIOD = 4099, REPEATS = MR_FIELD_PIECE / PERIOD + 2 };
    static struct mr_sample samples[PERIOD];
    static uint32_t first[PERIOD];
    static uint32_t later[PERIOD];
    for (uint32_t i = 0; i < PERIOD; i++) {
        samples[i] = (struct mr_sample){i + 1, 1e5F};
    }
    struct mr_supersampler supersampler = {.renderer = &renderer};
    struct mr_scene large = {.size = {PERIOD, REPEATS}, .limit = PERIOD};
    OK(mr_supersampler_set_palette(&supersampler, &palette, &error) &&
       mr_supersampler_begin(&supersampler, &large, mr_variants, 2, &error));
    struct mr_sample *field = supersampler.field.memory;
    uint32_t *pixels = supersampler.pixels.memory;
    for (size_t row = 0; row < REPEATS; row++) {
        OK(mr_device_copy(device, field + row * PERIOD, samples, sizeof samples, &error));
    }
    struct mr_tally tally;
    OK(mr_renderer_tally(&renderer, &large, field, field, &tally, &error));
    assert_int_equal(tally.iterations, (uint64_t)REPEATS * PERIOD * (PERIOD + 1) / 2);
    assert_int_equal(tally.wrong, 0);

    size_t count = mr_size_pixels(large.size);
    struct mr_colouring colouring = {
        .samples = field, .pixels = pixels, .count = count, .palette = supersampler.palette.memory};
    struct mr_blending one = {pixels, supersampler.sums.memory, count, supersampler.light.memory, 1,
                              false};
    struct mr_blending two = {pixels, one.sums, count, one.light, 2, true};
    OK(mr_field_colour(device, &colouring, NULL, &error) && mr_blend(device, &one, &error) &&
       mr_device_fill(device, pixels, 0, count * sizeof *pixels, &error) &&
       mr_blend(device, &two, &error) &&
       mr_device_copy(device, first, pixels, sizeof first, &error));
    assert_int_not_equal(first[0], first[PERIOD / 2]);
    for (size_t row = 1; row < REPEATS; row++) {
        OK(mr_device_copy(device, later, pixels + row * PERIOD, sizeof later, &error));
        CHECK(memcmp(first, later, sizeof first) == 0, "row %zu differs", row);
    }
    mr_supersampler_destroy(&supersampler);
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    OK(mr_renderer_init(&renderer, device, &error) && mr_palette_built_in(&palette, 0, &error));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_is_taken_in_linear_light),
        cmocka_unit_test(a_flat_colour_survives_the_most_samples),
        cmocka_unit_test(a_field_too_large_for_one_launch_is_read_whole),
        cmocka_unit_test(strips_change_nothing_and_samples_change_no_count),
        cmocka_unit_test(an_supersampler_under_way_shows_the_picture_of_that_many_samples),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_close(device);
    return failures;
}
