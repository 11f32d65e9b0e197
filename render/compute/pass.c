#include "render/compute/pass.h"

#include "kernels/mandelbrot/float_rounding.h"

/*
 * A deep tile has this many times the device's `min_work` pixels. It can be large since its kernel
 * watches the clock, and should be since each tile ends with a few slow pixels on an idle device.
 */
#define DEEP_TILE_LOADS 4U

void mr_pass_begin(struct mr_pass *pass, struct mr_renderer *renderer,
                   const struct mr_variant *variant, const struct mr_scene *scene,
                   struct mr_sample *field)
{
    if (!mr_variant_is_listed(mr_variant_index(variant))) { /* the renderer loads listed ones */
        mr_device_prepare(renderer->device, &variant->kernel);
    }
    double known_ms = mr_renderer_recall_ms(renderer, scene, variant);
    *pass = (struct mr_pass){
        .renderer = renderer,
        .variant = variant,
        .scene = *scene,
        .slice = {.plane = scene->plane,
                  .bailout_squared = scene->plane.bailout * scene->plane.bailout,
                  .limit = scene->limit,
                  .pitch = scene->size.width,
                  .field = field,
                  .pending = renderer->pending.memory},
        .whole = known_ms > 0 && known_ms <= MR_WHOLE_MS,
    };
}

/* A user's loop may be much slower than the one that the device was measured with. */
static struct mr_launch_pacing pacing_of(const struct mr_pass *pass)
{
    struct mr_launch_pacing pacing = pass->renderer->pacing;
    pacing.iteration_ms *= pass->variant->code ? pass->variant->code->slowness : 1;
    return pacing;
}

static size_t tile_pixels(const struct mr_pass *pass)
{
    const struct mr_renderer *renderer = pass->renderer;
    if (!mr_variant_is_direct(pass->variant)) {
        return (size_t)DEEP_TILE_LOADS * renderer->device->info.min_work;
    }
    struct mr_launch_pacing pacing = pacing_of(pass);
    return pass->whole ? mr_size_pixels(pass->scene.size)
                       : mr_launch_pacing_tile_pixels(&pacing, renderer->device, pass->slice.limit,
                                                      pass->small_tiles);
}

/* Whole rows if enough of them fit, or else the next stretch of a band of rows. */
static void plan_tile(struct mr_pass *pass)
{
    struct mr_tile *tile = &pass->slice.tile;
    struct mr_size size = pass->scene.size;
    size_t pixels = tile_pixels(pass);
    if (tile->x == 0) {
        size_t rows = pixels / size.width;
        size_t rows_left = size.height - tile->y;
        rows = rows >= rows_left ? rows_left : MR_MAX(rows / MR_BLOCK_ROWS, 1U) * MR_BLOCK_ROWS;
        tile->height = (uint32_t)MR_MIN(rows, rows_left);
    }
    size_t columns = pixels / tile->height;
    size_t columns_left = size.width - tile->x;
    columns = columns >= columns_left ? columns_left
                                      : MR_MAX(columns / MR_BLOCK_COLUMNS, 1U) * MR_BLOCK_COLUMNS;
    tile->width = (uint32_t)MR_MIN(columns, columns_left);
    pass->busy_lanes = (size_t)tile->width * tile->height;
    pass->tile_ms = 0;
}

static void finish_tile(struct mr_pass *pass)
{
    struct mr_tile *tile = &pass->slice.tile;
    pass->slice.first = 0;
    pass->tile_share = 0;
    tile->x += tile->width;
    if (tile->x == pass->scene.size.width) {
        tile->x = 0;
        tile->y += tile->height;
        pass->rows_done = tile->y;
    }
    if (mr_pass_is_done(pass) && pass->slice.limit == pass->scene.limit &&
        mr_variant_is_direct(pass->variant)) {
        mr_renderer_remember(pass->renderer, &pass->scene, pass->variant, pass->kernel_ms);
    }
}

/* This function and launch_deep set `unfinished` if the tile needs another launch. */
static bool launch_direct(struct mr_pass *pass, double *elapsed_ms, bool *unfinished,
                          struct mr_error *error)
{
    struct mr_renderer *renderer = pass->renderer;
    struct mr_device *device = renderer->device;
    struct mr_slice *slice = &pass->slice;
    struct mr_launch_pacing pacing = pacing_of(pass);
    uint32_t allowed =
        pass->whole ? slice->limit : mr_launch_pacing_iterations(&pacing, device, pass->busy_lanes);
    if (pass->variant->code) {
        allowed = MR_MIN(allowed, pass->variant->code->most_steps);
    }
    slice->last = slice->first + MR_MIN(allowed, slice->limit - slice->first);

    bool continues = slice->last < slice->limit;
    if (continues) {
        size_t bytes = (size_t)slice->tile.width * slice->tile.height * sizeof *slice->state;
        if (!mr_buffer_reserve(&renderer->state, device, bytes, error) ||
            !mr_device_fill(device, slice->pending, 0, sizeof *slice->pending, error)) {
            return false;
        }
        slice->state = renderer->state.memory;
    }
    uint32_t pending = 0;
    if (!mr_variant_run(pass->variant, device, slice, elapsed_ms, error) ||
        (continues && !mr_device_copy(device, &pending, slice->pending, sizeof pending, error))) {
        return false;
    }
    if (!pass->whole) {
        mr_launch_pacing_observe(&renderer->pacing, *elapsed_ms);
    }
    *unfinished = pending > 0;
    pass->furthest = slice->first = slice->last;
    pass->tile_share = (double)slice->last / slice->limit;
    pass->busy_lanes = MR_MIN(pass->busy_lanes, (size_t)pending);
    return true;
}

/* Prepares a slice for `fp32`, so that the kernel need convert no doubles. Floats have less range,
 * so their pixels need a separate exponent at a shallower zoom than doubles do. */
static void round_to_floats(struct mr_deep_slice *slice)
{
    const struct mr_plane *plane = &slice->base.plane;
    int32_t pixel = slice->pixel_rank / MR_OCTAVE - MR_RANK(0) / MR_OCTAVE;
    int32_t exponent = pixel < MR_LEAST_FLOAT_EXPONENT ? pixel : 0;
    double scale = ldexp(1, slice->exponent - exponent);
    slice->float_plane =
        (struct mr_float_plane){(float)(plane->re * scale), (float)(plane->im * scale),
                                (float)(plane->a * scale),  (float)(plane->b * scale),
                                (float)plane->u0,           (float)plane->v0,
                                (float)plane->dv,           (float)slice->base.bailout_squared};
    slice->exponent = exponent;
    float escape_side = 0.7F * (float)plane->bailout;
    memcpy(&slice->escape_top, &escape_side, sizeof escape_side);
}

static bool launch_deep(struct mr_pass *pass, double *elapsed_ms, bool *unfinished,
                        struct mr_error *error)
{
    struct mr_renderer *renderer = pass->renderer;
    struct mr_reference *reference = &renderer->reference;
    struct mr_device *device = renderer->device;
    const struct mr_offsets *offsets = &pass->scene.offsets;
    size_t pixels = (size_t)pass->slice.tile.width * pass->slice.tile.height;
    if (!mr_buffer_reserve(&renderer->state, device, pixels * MR_PIXEL_STATE_BYTES, error) ||
        (pass->variant->floats &&
         !mr_float_rounding_ensure(&reference->tables, &reference->float_memory, device, error))) {
        return false;
    }
    struct mr_deep_slice slice = {.base = pass->slice,
                                  .tables = reference->tables,
                                  .exponent = offsets->exponent,
                                  .escape_top = mr_top(0.7 * pass->scene.plane.bailout, 0),
                                  .pixel_rank = mr_rank(offsets->a, offsets->b, offsets->exponent),
                                  .budget_ms = (float)MR_SLICE_MS,
                                  .states = renderer->state.memory,
                                  .record = renderer->pending.memory};
    slice.base.plane.re = offsets->re;
    slice.base.plane.im = offsets->im;
    slice.base.plane.a = offsets->a;
    slice.base.plane.b = offsets->b;
    if (pass->variant->floats) {
        round_to_floats(&slice);
    }
    struct mr_launch_record record;
    if (!mr_device_fill(device, slice.record, 0, sizeof record, error) ||
        !mr_variant_run_deep(pass->variant, device, &slice, elapsed_ms, error) ||
        !mr_device_copy(device, &record, slice.record, sizeof record, error)) {
        return false;
    }
    pass->busy_lanes -= record.finished;
    *unfinished = pass->busy_lanes > 0;
    pass->slice.first = 1;
    pass->furthest = record.furthest;
    pass->tile_share = 1 - (double)pass->busy_lanes / (double)pixels;
    return true;
}

bool mr_pass_step(struct mr_pass *pass, struct mr_error *error)
{
    bool direct = mr_variant_is_direct(pass->variant);
    if (direct &&
        !mr_launch_pacing_refresh(&pass->renderer->pacing, pass->renderer->device, error)) {
        return false;
    }
    if (pass->slice.first == 0) {
        plan_tile(pass);
    }
    double elapsed_ms = 0;
    double doubt_ms = pass->renderer->device->doubt_ms;
    bool unfinished = false;
    if (!(direct ? launch_direct : launch_deep)(pass, &elapsed_ms, &unfinished, error)) {
        return false;
    }
    pass->launches++;
    pass->kernel_ms += elapsed_ms;
    pass->doubt_ms += pass->renderer->device->doubt_ms - doubt_ms;
    pass->tile_ms += elapsed_ms;
    if (!unfinished) {
        finish_tile(pass);
    }
    return true;
}

bool mr_pass_is_done(const struct mr_pass *pass)
{
    return pass->rows_done == pass->scene.size.height;
}

double mr_pass_progress(const struct mr_pass *pass)
{
    const struct mr_slice *slice = &pass->slice;
    double columns = slice->tile.x + slice->tile.width * pass->tile_share;
    return (pass->rows_done + columns / pass->scene.size.width * slice->tile.height) /
           pass->scene.size.height;
}

void mr_pass_cut_short(struct mr_pass *pass)
{
    if (pass->slice.first > 0 && pass->furthest > 0) {
        pass->slice.limit = MR_MIN(pass->furthest + 1, pass->slice.limit);
    }
}

bool mr_pass_finish(struct mr_pass *pass, const struct mr_monitor *monitor, struct mr_error *error)
{
    while (!mr_pass_is_done(pass)) {
        if (!mr_monitor_check(monitor, mr_pass_progress(pass), error) ||
            !mr_pass_step(pass, error)) {
            return false;
        }
    }
    return true;
}
