#include "render/pass.h"

#include <math.h>

/* Tiles are cut at multiples of a CUDA block's pixels. */
#define TILE_COLUMNS 16U
#define TILE_ROWS 8U

void mr_pass_begin(struct mr_pass *pass, struct mr_renderer *renderer,
                   const struct mr_variant *variant, const struct mr_scene *scene,
                   struct mr_sample *field)
{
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

/* Whole rows if enough of them fit, or else the next stretch of a band of rows. */
static void plan_tile(struct mr_pass *pass)
{
    struct mr_tile *tile = &pass->slice.tile;
    struct mr_size size = pass->scene.size;
    size_t pixels = pass->whole ? mr_size_pixels(size)
                                : mr_pace_tile_pixels(&pass->renderer->pace, pass->renderer->device,
                                                      pass->slice.limit);
    if (tile->x == 0) {
        size_t rows = pixels / size.width;
        size_t rows_left = size.height - tile->y;
        rows = rows >= rows_left ? rows_left : MR_MAX(rows / TILE_ROWS, 1U) * TILE_ROWS;
        tile->height = (uint32_t)MR_MIN(rows, rows_left);
    }
    size_t columns = pixels / tile->height;
    size_t columns_left = size.width - tile->x;
    columns =
        columns >= columns_left ? columns_left : MR_MAX(columns / TILE_COLUMNS, 1U) * TILE_COLUMNS;
    tile->width = (uint32_t)MR_MIN(columns, columns_left);
    pass->busy_lanes = (size_t)tile->width * tile->height;
    pass->tile_ms = 0;
}

static void finish_tile(struct mr_pass *pass)
{
    struct mr_tile *tile = &pass->slice.tile;
    pass->slice.first = 0;
    tile->x += tile->width;
    if (tile->x == pass->scene.size.width) {
        tile->x = 0;
        tile->y += tile->height;
        pass->rows_done = tile->y;
    }
    if (mr_pass_is_done(pass) && pass->slice.limit == pass->scene.limit) {
        mr_renderer_remember(pass->renderer, &pass->scene, pass->variant, pass->kernel_ms);
    }
}

bool mr_pass_step(struct mr_pass *pass, struct mr_error *error)
{
    struct mr_renderer *renderer = pass->renderer;
    struct mr_device *device = renderer->device;
    struct mr_slice *slice = &pass->slice;
    if (!mr_pace_refresh(&renderer->pace, device, error)) {
        return false;
    }
    if (slice->first == 0) {
        plan_tile(pass);
    }
    uint32_t allowed =
        pass->whole ? slice->limit : mr_pace_iterations(&renderer->pace, device, pass->busy_lanes);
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
    double elapsed_ms = 0;
    uint32_t pending = 0;
    if (!mr_variant_run(pass->variant, device, slice, &elapsed_ms, error) ||
        (continues && !mr_device_copy(device, &pending, slice->pending, sizeof pending, error))) {
        return false;
    }
    if (!pass->whole) {
        mr_pace_observe(&renderer->pace, elapsed_ms);
    }
    pass->launches++;
    pass->kernel_ms += elapsed_ms;
    pass->tile_ms += elapsed_ms;
    pass->longest_ms = fmax(pass->longest_ms, elapsed_ms);
    if (pending > 0) {
        slice->first = slice->last;
        pass->busy_lanes = MR_MIN(pass->busy_lanes, (size_t)pending);
    } else {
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
    double columns = slice->tile.x + (double)slice->tile.width * slice->first / slice->limit;
    return (pass->rows_done + columns / pass->scene.size.width * slice->tile.height) /
           pass->scene.size.height;
}

void mr_pass_cut_short(struct mr_pass *pass)
{
    if (pass->slice.first > 0) {
        pass->slice.limit = pass->slice.first + 1;
    }
}

bool mr_pass_finish(struct mr_pass *pass, const struct mr_watch *watch, struct mr_error *error)
{
    while (!mr_pass_is_done(pass)) {
        if (!mr_watch_check(watch, mr_pass_progress(pass), error) || !mr_pass_step(pass, error)) {
            return false;
        }
    }
    return true;
}
