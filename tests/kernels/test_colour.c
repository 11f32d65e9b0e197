/* The fitted palette and the shadings, on fields that are made up to have a known answer. */
#include "render/colour/palette.h"
#include "tests/support/support.h"

enum { WIDTH = 301, HEIGHT = 67, PIXELS = WIDTH * HEIGHT };

static struct mr_device *device, *cpu;
static struct mr_palette palette;
static struct mr_sample field[PIXELS];
static uint32_t pixels[PIXELS], others[PIXELS];

/* The inverse of count + 2 - log2(log2(magnitude)), as at a bailout of 256. */
static struct mr_sample sample_of(double smooth)
{
    double count = ceil(smooth) + 2;
    return (struct mr_sample){(uint32_t)count, (float)exp2(exp2(count + 2 - smooth))};
}

/* Colours those rows of a field of `height`, which repeats the test's own as often as it takes. */
static void colour_rows(struct mr_device *on, uint32_t height, uint32_t first, uint32_t rows,
                        uint32_t *into)
{
    struct mr_buffer samples = {0};
    struct mr_buffer colours = {0};
    struct mr_buffer table = {0};
    size_t count = (size_t)rows * WIDTH;
    OK(mr_buffer_reserve(&samples, on, sizeof field * (height / HEIGHT), &error) &&
       mr_buffer_reserve(&colours, on, count * sizeof *into, &error) &&
       mr_palette_upload(&palette, &table, on, &error));
    for (size_t i = 0; i < height / HEIGHT; i++) {
        OK(mr_device_copy(on, (char *)samples.memory + i * sizeof field, field, sizeof field,
                          &error));
    }
    struct mr_colouring work = {(struct mr_sample *)samples.memory + (size_t)first * WIDTH,
                                colours.memory,
                                count,
                                table.memory,
                                mr_palette_style(&palette),
                                WIDTH,
                                HEIGHT,
                                first > 0,
                                first + rows < height};
    OK(mr_field_colour(on, &work, NULL, &error) &&
       mr_device_copy(on, into, colours.memory, count * sizeof *into, &error));
    mr_buffer_destroy(&samples, on);
    mr_buffer_destroy(&colours, on);
    mr_buffer_destroy(&table, on);
}

static void colour(void)
{
    colour_rows(device, HEIGHT, 0, HEIGHT, pixels);
}

static int distance(uint32_t a, uint32_t b)
{
    int most = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        most = MR_MAX(most, abs((int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF)));
    }
    return most;
}

static void use_grey(enum mr_shading shading)
{
    mr_palette_begin(&palette);
    OK(mr_palette_add_stop(&palette, 0x808080, &error));
    palette.shading = shading;
}

static int level_at(int x, int y)
{
    return (int)(pixels[y * WIDTH + x] & 0xFF);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(a_fit_is_the_percentiles_that_sorting_gives)
{
    static double counts[3000], sorted[3000];
    for (int round = 0; round < 300; round++) {
        size_t count = test_between(12, round % 2 ? 40 : MR_COUNT(counts));
        uint32_t most = 1U << test_between(0, 20); /* few values make many ties */
        for (size_t i = 0; i < count; i++) {
            counts[i] = sorted[i] = test_between(1, most);
        }
        qsort(sorted, count, sizeof *sorted, compare);
        struct mr_fit fit = mr_fit_of_counts(counts, count);
        static const size_t percents[] = {1, 50, 75, 99};
        for (size_t i = 0; i < MR_COUNT(percents); i++) {
            NEAR(fit.counts[i], sorted[count * percents[i] / 100], 0);
        }
    }
}

TEST(a_field_is_measured_evenly_and_without_its_inside)
{
    struct mr_buffer samples = {0};
    struct mr_buffer scratch = {0};
    struct mr_fit fit;
    for (size_t i = 0; i < PIXELS; i++) {
        field[i] = i / WIDTH < 20 ? (struct mr_sample){0} : sample_of(3e9 + (double)(i % WIDTH));
    }
    OK(mr_buffer_reserve(&samples, device, sizeof field, &error) &&
       mr_device_copy(device, samples.memory, field, sizeof field, &error) &&
       mr_fit_measure(&fit, device, samples.memory, WIDTH, HEIGHT, &scratch, &error));
    const double wanted[] = {3, 150, 225, 298};
    for (size_t i = 0; i < MR_COUNT(wanted); i++) {
        NEAR(fit.counts[i] - 3e9, wanted[i], 3);
    }
    OK(mr_fit_measure(&fit, device, samples.memory, WIDTH, 20, &scratch, &error));
    assert_false(mr_fit_is_set(&fit));
    mr_buffer_destroy(&samples, device);
    mr_buffer_destroy(&scratch, device);
}

TEST(a_fitted_picture_is_the_same_at_any_count_and_over_any_range)
{
    OK(mr_palette_built_in(&palette, 0, &error));
    for (int round = 0; round < 20; round++) {
        double low = round ? exp(test_uniform(14, 22)) : 1e6;
        double range = round ? exp(test_uniform(1, 13)) : 1000;
        palette.fit = (struct mr_fit){{low, low + range / 5, low + range / 2, low + range}};
        for (size_t i = 0; i < PIXELS; i++) {
            field[i] = sample_of(low + range * (2.0 * (double)i / PIXELS - 0.5));
        }
        colour();
        if (round == 0) {
            memcpy(others, pixels, sizeof pixels);
        }
        int travelled = 0;
        for (size_t i = 1; i < PIXELS; i++) {
            CHECK(distance(pixels[i], others[i]) <= 1 && distance(pixels[i], pixels[i - 1]) <= 1,
                  "at %zu of %g to %g more", i, low, range);
            travelled +=
                i > PIXELS / 4 && i < PIXELS * 3 / 4 ? distance(pixels[i], pixels[i - 1]) : 0;
        }
        assert_in_range(travelled, 500, 1500); /* about once through the palette */
    }
}

TEST(a_palette_of_many_colours_does_not_band)
{
    mr_palette_begin(&palette);
    for (int i = 0; i < MR_MAX_STOPS; i++) {
        OK(mr_palette_add_stop(&palette, i % 2 ? 0xE0E0E0 : 0x404040, &error));
    }
    for (size_t i = 0; i < PIXELS; i++) {
        field[i] = sample_of(20 + (double)i / PIXELS);
    }
    for (int fitted = 0; fitted < 2; fitted++) {
        mr_palette_set_stretch(&palette, fitted ? 1 : 8);
        palette.fit = fitted ? (struct mr_fit){{20, 20.5, 20.75, 21}} : (struct mr_fit){{0}};
        colour();
        int travelled = 0;
        for (size_t i = 1; i < PIXELS; i++) {
            CHECK(distance(pixels[i], pixels[i - 1]) <= 1, "a step at %zu", i);
            travelled += distance(pixels[i], pixels[i - 1]);
        }
        assert_true(travelled > 200);
    }
}

TEST(relief_lights_a_hill_from_the_upper_left_and_leaves_a_plain_alone)
{
    use_grey(MR_SHADING_RELIEF);
    for (int i = 0; i < PIXELS; i++) {
        int row = i / WIDTH;
        field[i] = sample_of(3.9e9 + fmax(30 - hypot(i % WIDTH - 100, row - 33), 0));
    }
    field[33 * WIDTH + 200] = (struct mr_sample){0};
    colour();
    assert_true(level_at(90, 23) > 160 && level_at(110, 43) < 80);
    assert_true(level_at(85, 33) > 140 && level_at(100, 18) > 140);
    assert_int_equal(pixels[33 * WIDTH + 200], 0xFF000000);
    const int plain[][2] = {{0, 0}, {WIDTH - 1, HEIGHT - 1}, {199, 33}, {200, 34}};
    for (size_t i = 0; i < MR_COUNT(plain); i++) {
        assert_in_range(level_at(plain[i][0], plain[i][1]), 128, 131);
    }
}

TEST(lines_ink_a_thread_and_little_else)
{
    use_grey(MR_SHADING_LINES);
    for (int i = 0; i < PIXELS; i++) { /* the potential grows with the distance */
        field[i] = sample_of(5000 - log2(fmax(abs(i % WIDTH - 256), 1e-4)));
    }
    colour();
    for (int i = 0; i < PIXELS; i++) {
        int level = (int)(pixels[i] & 0xFF);
        CHECK(i % WIDTH == 256 ? level < 50 : level > 120 && level <= 128, "%d at %d", level, i);
    }
}

static void make_rough_field(void)
{
    double base = exp(test_uniform(3, 22));
    for (size_t i = 0; i < PIXELS; i++) {
        field[i] =
            test_between(0, 9) ? sample_of(base + exp(test_uniform(-6, 6))) : (struct mr_sample){0};
    }
    palette.fit = (struct mr_fit){{base, base + 1, base + 20, base + 350}};
}

TEST(every_style_is_the_same_on_every_device_and_in_any_bands_of_rows)
{
    for (uint32_t round = 0; round < 4 * MR_SHADING_COUNT; round++) {
        OK(mr_palette_built_in(&palette, 0, &error));
        while (round / 6 && palette.stop_count < 300) {
            OK(mr_palette_add_stop(&palette, test_between(0, 0xFFFFFF), &error));
        }
        make_rough_field();
        palette.fit = round % 2 ? palette.fit : (struct mr_fit){{0}};
        palette.shading = round % MR_SHADING_COUNT;
        colour();
        for (uint32_t row = 0, rows = 0; row < HEIGHT; row += rows) {
            rows = test_between(1, HEIGHT - row);
            colour_rows(cpu, HEIGHT, row, rows, others + (size_t)row * WIDTH);
        }
        CHECK(memcmp(pixels, others, sizeof pixels) == 0, "round %u", round);
    }
}

TEST(shading_has_no_seam_between_launches)
{
    enum { REPEATS = MR_FIELD_PIECE / PIXELS + 3 };
    uint32_t *all = malloc(REPEATS * sizeof pixels);
    assert_non_null(all);
    use_grey(MR_SHADING_RELIEF);
    make_rough_field();
    colour_rows(device, REPEATS * HEIGHT, 0, REPEATS * HEIGHT, all);
    assert_memory_equal(all + PIXELS, all + (size_t)2 * PIXELS, (REPEATS - 3) * sizeof pixels);
    free(all);
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    cpu = mr_device_open(&(struct mr_device_spec){.kind = MR_DEVICE_CPU}, &error);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_is_the_percentiles_that_sorting_gives),
        cmocka_unit_test(a_field_is_measured_evenly_and_without_its_inside),
        cmocka_unit_test(a_fitted_picture_is_the_same_at_any_count_and_over_any_range),
        cmocka_unit_test(a_palette_of_many_colours_does_not_band),
        cmocka_unit_test(relief_lights_a_hill_from_the_upper_left_and_leaves_a_plain_alone),
        cmocka_unit_test(lines_ink_a_thread_and_little_else),
        cmocka_unit_test(every_style_is_the_same_on_every_device_and_in_any_bands_of_rows),
        cmocka_unit_test(shading_has_no_seam_between_launches),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_device_close(cpu);
    mr_device_close(device);
    return failures;
}
