/* The body of both functions in deep_move.h. */
#include "kernels/mandelbrot/deep/perturbation.h"
#include "tests/support/deep_move.h"

static mr_real_wide round_offset(struct mr_wide *offset, bool wide)
{
    int32_t exponent = wide ? offset->exponent : 0;
    mr_real x = (mr_real)ldexp(offset->x, offset->exponent - exponent);
    mr_real y = (mr_real)ldexp(offset->y, offset->exponent - exponent);
    *offset = (struct mr_wide){(double)x, (double)y, exponent};
    return mr_wide_of(x, y, exponent);
}

static void make_move(const struct mr_deep_tables *tables, struct test_move *move)
{
    bool wide = MR_MIN(move->z.exponent, move->c.exponent) < MR_LEAST_POWER + 30;
    mr_real_wide c = round_offset(&move->c, wide);
    struct mr_deep_slice slice = {
        .base.limit = move->most_steps, .tables = *tables, .exponent = c.exponent};
    struct mr_pixel pixel = {.state.m = move->m, .cr = c.x, .ci = c.y, .c_rank = mr_wide_rank(c)};
    mr_pixel_put(&pixel, round_offset(&move->z, wide));
    struct mr_move next = mr_pixel_next_move(&pixel, &slice, wide, true);
    move->skipped = next.kind == MR_MOVE_BLA_STEP;
    move->repeated = next.kind == MR_MOVE_PERIODS;
    if (move->skipped) {
        mr_pixel_bla_step(&pixel, &slice, next.steps, wide);
    } else if (move->repeated) {
        mr_pixel_repeat_period(&pixel, &slice, next.steps, wide);
    }
    move->end_z =
        (struct mr_wide){(double)pixel.state.x, (double)pixel.state.y, pixel.state.exponent};
    move->end_m = pixel.state.m;
    move->steps = pixel.state.n;
}
