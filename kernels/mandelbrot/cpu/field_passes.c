/* Colouring, shading, surveying, blending and tallying on the CPU. */
#include "kernels/device/cpu.h"
#include "kernels/mandelbrot/common/blending.h"
#include "kernels/mandelbrot/common/shading.h"
#include "kernels/mandelbrot/common/tally.h"

/* Pixels go through each step in runs, since all but the look-ups then vectorize. */
#define RUN 256

/* A run's smooth counts from index 1, with a neighbour at each end. */
struct run {
    uint32_t counts[RUN + 2];
    float fractions[RUN + 2];
};

MR_INLINE struct mr_smooth_count at(const struct run *run, size_t index)
{
    return (struct mr_smooth_count){run->counts[index], run->fractions[index]};
}

static void load(struct run *restrict run, size_t first, const struct mr_sample *samples,
                 size_t length)
{
    for (size_t i = 0; i < length; i++) {
        struct mr_smooth_count smooth =
            mr_smooth_count_of((struct mr_sample){samples[i].count, samples[i].magnitude});
        run->counts[first + i] = smooth.count;
        run->fractions[first + i] = smooth.fraction;
    }
}

static void colour(const struct mr_colouring *work, const struct run *run, size_t length,
                   uint32_t *restrict colours)
{
    uint32_t positions[RUN];
    struct mr_fit_curve fit = work->style.fit;
    struct mr_float_sum pace = work->palette->pace;
    if (fit.low_pace > 0) {
        for (size_t i = 0; i < length; i++) {
            positions[i] = mr_fitted_position(at(run, i + 1), fit);
        }
    } else {
        for (size_t i = 0; i < length; i++) {
            positions[i] = mr_unfitted_position(at(run, i + 1), pace);
        }
    }
    for (size_t i = 0; i < length; i++) {
        colours[i] = mr_colour_at(work->palette, positions[i], work->style.interpolates);
    }
}

MR_CPU_TASK(mr_cpu_colour)
{
    const struct mr_colouring *work = argument;
    struct run run;
    size_t end = mr_part_start(work->count, index + 1, count);
    for (size_t start = mr_part_start(work->count, index, count); start < end; start += RUN) {
        size_t length = MR_MIN(end - start, (size_t)RUN);
        load(&run, 1, work->samples + start, length);
        colour(work, &run, length, work->pixels + start);
    }
}

/* `row` may be -1, or one past the last row. */
static void load_with_neighbours(struct run *run, const struct mr_colouring *work, ptrdiff_t row,
                                 size_t x, size_t length)
{
    ptrdiff_t rows = (ptrdiff_t)(work->count / work->width);
    size_t left = x > 0;
    size_t right = x + length < work->width;
    *run = (struct run){0};
    if (row < 0 ? work->has_row_above : row < rows || work->has_row_below) {
        load(run, 1 - left, work->samples + row * work->width + x - left, left + length + right);
    }
}

MR_INLINE void shade(const struct run *above, const struct run *run, const struct run *below,
                     size_t length, float height, bool relief, const uint32_t *colours,
                     uint32_t *restrict pixels)
{
    for (size_t i = 0; i < length; i++) {
        struct mr_slope slope = mr_slope_at(at(run, i + 1), at(run, i), at(run, i + 2),
                                            at(above, i + 1), at(below, i + 1), height);
        uint32_t lit = mr_light_colour(colours[i], relief ? mr_relief(slope) : mr_lines(slope));
        pixels[i] = run->counts[i + 1] ? lit : colours[i];
    }
}

MR_CPU_TASK(mr_cpu_shade)
{
    const struct mr_colouring *work = argument;
    size_t first = mr_part_start(work->count / work->width, index, count);
    size_t end = mr_part_start(work->count / work->width, index + 1, count);
    float height = (float)work->picture_height;
    for (size_t x = 0; x < work->width; x += RUN) {
        size_t length = MR_MIN(work->width - x, (size_t)RUN);
        struct run runs[3]; /* row y is at (y + 1) % 3 */
        load_with_neighbours(&runs[first % 3], work, (ptrdiff_t)first - 1, x, length);
        load_with_neighbours(&runs[(first + 1) % 3], work, (ptrdiff_t)first, x, length);
        for (size_t y = first; y < end; y++) {
            const struct run *run = &runs[(y + 1) % 3];
            struct run *below = &runs[(y + 2) % 3];
            uint32_t *pixels = work->pixels + y * work->width + x;
            uint32_t colours[RUN];
            load_with_neighbours(below, work, (ptrdiff_t)y + 1, x, length);
            colour(work, run, length, colours);
            if (work->style.shading == MR_SHADING_RELIEF) {
                shade(&runs[y % 3], run, below, length, height, true, colours, pixels);
            } else {
                shade(&runs[y % 3], run, below, length, height, false, colours, pixels);
            }
        }
    }
}

MR_CPU_TASK(mr_cpu_survey)
{
    const struct mr_surveying *work = argument;
    size_t points = (size_t)work->columns * work->rows;
    size_t end = mr_part_start(points, index + 1, count);
    for (size_t i = mr_part_start(points, index, count); i < end; i++) {
        mr_survey_point(work, (uint32_t)i);
    }
}

MR_CPU_TASK(mr_cpu_blend)
{
    const struct mr_blending work = *(const struct mr_blending *)argument;
    size_t end = mr_part_start(work.count, index + 1, count);
    for (size_t i = mr_part_start(work.count, index, count); i < end; i++) {
        mr_blend_pixel(&work, i);
    }
}

MR_CPU_TASK(mr_cpu_tally)
{
    const struct mr_tallying *work = argument;
    struct mr_tally tally = {0};
    size_t end = mr_part_start(work->count, index + 1, count);
    for (size_t i = mr_part_start(work->count, index, count); i < end; i++) {
        mr_tally_add(&tally, work, i);
    }
#define ADD(member) __atomic_fetch_add(&work->total->member, tally.member, __ATOMIC_RELAXED);
    MR_TALLY_MEMBERS(ADD)
}
