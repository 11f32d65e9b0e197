#include "kernels/mandelbrot/field_passes.h"

#include "kernels/device/cpu.h"

#define TASK_SAMPLES 32768
#define TASK_ROWS ((size_t)16) /* for shading; a task also reads a row above and below */

MR_DECLARE_CUDA_KERNEL(mr_cuda_colour);
MR_DECLARE_CPU_TASK(mr_cpu_colour);
static const struct mr_kernel colour_kernel = {&mr_cuda_colour, MR_CPU_TASKS(mr_cpu_colour)};

MR_DECLARE_CUDA_KERNEL(mr_cuda_shade);
MR_DECLARE_CPU_TASK(mr_cpu_shade);
static const struct mr_kernel shade_kernel = {&mr_cuda_shade, MR_CPU_TASKS(mr_cpu_shade)};

MR_DECLARE_CUDA_KERNEL(mr_cuda_survey);
MR_DECLARE_CPU_TASK(mr_cpu_survey);
static const struct mr_kernel survey_kernel = {&mr_cuda_survey, MR_CPU_TASKS(mr_cpu_survey)};

MR_DECLARE_CUDA_KERNEL(mr_cuda_tally);
MR_DECLARE_CPU_TASK(mr_cpu_tally);
static const struct mr_kernel tally_kernel = {&mr_cuda_tally, MR_CPU_TASKS(mr_cpu_tally)};

void mr_field_prepare(struct mr_device *device)
{
    mr_device_prepare(device, &colour_kernel);
    mr_device_prepare(device, &shade_kernel);
    mr_device_prepare(device, &survey_kernel);
}

bool mr_field_colour(struct mr_device *device, const struct mr_colouring *colouring,
                     double *elapsed_ms, struct mr_error *error)
{
    double total_ms = 0;
    bool shades = colouring->style.shading != MR_SHADING_NONE;
    size_t most = shades ? MR_FIELD_PIECE / colouring->width * colouring->width : MR_FIELD_PIECE;
    for (size_t start = 0; start < colouring->count; start += most) {
        struct mr_colouring piece = *colouring;
        piece.samples += start;
        piece.pixels += start;
        piece.count = MR_MIN(piece.count - start, most);
        piece.has_row_above |= start > 0;
        piece.has_row_below |= start + most < colouring->count;
        size_t tasks = MR_DIVIDE_UP(piece.count, shades ? TASK_ROWS * piece.width : TASK_SAMPLES);
        struct mr_launch launch = {shades ? &shade_kernel : &colour_kernel, &piece, tasks};
        double piece_ms = 0;
        if (!mr_device_run(device, &launch, elapsed_ms ? &piece_ms : NULL, error)) {
            return false;
        }
        total_ms += piece_ms;
    }
    if (elapsed_ms) {
        *elapsed_ms = total_ms;
    }
    return true;
}

bool mr_field_survey(struct mr_device *device, const struct mr_surveying *surveying,
                     struct mr_smooth_count *grid, struct mr_error *error)
{
    size_t bytes = (size_t)surveying->columns * surveying->rows * sizeof *grid;
    return mr_device_run(device, &(struct mr_launch){&survey_kernel, surveying, 1}, NULL, error) &&
           mr_device_copy(device, grid, surveying->grid, bytes, error);
}

bool mr_field_tally(struct mr_device *device, const struct mr_tallying *tallying,
                    struct mr_tally *tally, struct mr_error *error)
{
    bool ok = mr_device_fill(device, tallying->total, 0, sizeof *tally, error);
    for (size_t start = 0; ok && start < tallying->count; start += MR_FIELD_PIECE) {
        struct mr_tallying piece = *tallying;
        piece.samples += start;
        piece.reference += start;
        piece.count = MR_MIN(piece.count - start, MR_FIELD_PIECE);
        struct mr_launch launch = {&tally_kernel, &piece, MR_DIVIDE_UP(piece.count, TASK_SAMPLES)};
        ok = mr_device_run(device, &launch, NULL, error);
    }
    return ok && mr_device_copy(device, tally, tallying->total, sizeof *tally, error);
}
