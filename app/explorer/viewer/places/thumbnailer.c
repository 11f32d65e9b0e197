#include "app/explorer/viewer/places/thumbnailer.h"

#include <glib.h>

#include "app/explorer/viewer/window/window.h"
#include "app/explorer/viewer/worker/worker.h"
#include "kernels/clock.h"
#include "render/place/zoom_factor.h"

/* Thumbnails that are further out of sight than this many tiles are freed. */
#define KEPT_NEARBY 100

static const struct quality {
    struct mr_size size;
    uint32_t cpu_samples, gpu_samples;
    double longest_ms; /* so that one slow place does not hold up the rest */
} qualities[] = {[MR_THUMBNAIL_DRAFT] = {{128, 72}, 1, 4, 10e3},
                 [MR_THUMBNAIL_FINAL] = {{384, 216}, 4, 16, 30e3}};

/* The inset's final picture waits until the pointer has rested for this long. */
#define INSET_REST_MS 120.0
#define INSET_LONGEST_MS 3000.0

/* A draft must keep up with the pointer, so its limit is capped low, and the CPU's is halved in
 * size. */
static const struct inset_quality {
    uint32_t most_iterations, cpu_divisor, cpu_samples, gpu_samples;
} inset_qualities[] = {
    [MR_THUMBNAIL_DRAFT] = {1000, 2, 1, 2}, [MR_THUMBNAIL_FINAL] = {20000, 1, 4, 16}};

static bool proceed(void *context, double progress)
{
    (void)progress;
    const struct mr_thumbnailer *thumbnailer = context;
    return !thumbnailer->cancelled && mr_now_ms() < thumbnailer->deadline_ms;
}

static void write_caption(struct mr_thumbnail *thumbnail, const struct mr_view *view)
{
    MPFR_DECL_INIT(zoom, 53);
    mpfr_d_div(zoom, MR_SPAN_AT_ZOOM_1, view->span, MPFR_RNDN);
    if (mpfr_cmp_d(zoom, 1e5) < 0) {
        mpfr_snprintf(thumbnail->caption, sizeof thumbnail->caption,
                      mpfr_cmp_d(zoom, 10) < 0 ? "%.2Rg×" : "%.0Rf×", zoom);
    } else {
        mpfr_exp_t exponent = 0;
        char digits[8];
        mpfr_get_str(digits, &exponent, 10, 1, zoom, MPFR_RNDN);
        snprintf(thumbnail->caption, sizeof thumbnail->caption, "%ce%ld×", digits[0], exponent - 1);
    }
}

/*
 * A bookmark shows its saved picture. The place is rendered instead if that picture is too large or
 * unreadable, or was saved before the place was drawn, in which case its palette has no fit.
 */
static uint32_t *paint(struct mr_thumbnailer *thumbnailer, const struct mr_location *location,
                       struct mr_error *error)
{
    struct mr_gallery_tile *tile = &thumbnailer->tile;
    g_autofree char *path = mr_bookmark_path(&tile->bookmark);
    bool has_picture = tile->kind == MR_TILE_KEPT && !location->palette.refits;
    uint32_t *pixels =
        has_picture ? mr_small_picture_read(path, qualities[MR_THUMBNAIL_FINAL].size, error) : NULL;
    if (pixels) {
        tile->thumbnail.stage = MR_THUMBNAIL_FINAL;
        return pixels;
    }
    const struct quality *quality = &qualities[tile->thumbnail.stage];
    bool on_cpu = thumbnailer->spec.kind == MR_DEVICE_CPU;
    thumbnailer->deadline_ms = mr_now_ms() + quality->longest_ms;
    mr_colour_state_arrive(&(struct mr_colour_state){0}, &thumbnailer->palette, location);
    struct mr_small_picture picture = {&location->view, &thumbnailer->palette, quality->size,
                                       on_cpu ? quality->cpu_samples : quality->gpu_samples};
    pixels = mr_small_picture_render(&picture, &thumbnailer->device, &thumbnailer->spec,
                                     &(struct mr_monitor){proceed, thumbnailer}, error);
    mr_small_picture_close(&thumbnailer->device); /* a deep place's orbit may be large */
    if (!pixels && mr_now_ms() >= thumbnailer->deadline_ms) {
        mr_error_set(error, "it takes too long to preview");
    }
    return pixels;
}

static bool make(void *context, struct mr_error *error)
{
    struct mr_thumbnailer *thumbnailer = context;
    struct mr_thumbnail *thumbnail = &thumbnailer->tile.thumbnail;
    mr_worker_give_way(&thumbnailer->spec);
    struct mr_location location;
    mr_location_init(&location);
    thumbnail->is_damaged =
        !mr_gallery_read(&thumbnailer->tile, thumbnailer->source, &location, error);
    if (!thumbnail->is_damaged) {
        write_caption(thumbnail, &location.view);
        uint32_t *pixels = paint(thumbnailer, &location, error);
        struct mr_size size = qualities[thumbnail->stage].size;
        thumbnail->picture = (struct mr_draw_picture){0, size.width, size.height, pixels};
    }
    mr_location_destroy(&location);
    thumbnailer->done = true;
    mr_window_wake();
    return thumbnail->picture.pixels != NULL;
}

/* A draft stays if nothing better could be made. */
static void give_up(struct mr_thumbnail *thumbnail, const struct mr_error *error)
{
    thumbnail->stage = MR_THUMBNAIL_FINAL;
    g_strlcpy(thumbnail->problem, error->message, sizeof thumbnail->problem);
}

/* `tile` is NULL if the result is no longer wanted. */
static void end(struct mr_thumbnailer *thumbnailer, struct mr_gallery *gallery,
                struct mr_gallery_tile *tile)
{
    struct mr_error error;
    bool ok = mr_background_task_await(&thumbnailer->task, &error);
    struct mr_thumbnail made = thumbnailer->tile.thumbnail;
    if (tile && (ok || (!thumbnailer->cancelled && !tile->thumbnail.picture.pixels))) {
        struct mr_thumbnail old = tile->thumbnail;
        tile->thumbnail = made;
        tile->thumbnail.picture.id = ++gallery->last_id;
        made = old;
    }
    if (tile && !ok && !thumbnailer->cancelled) {
        give_up(&tile->thumbnail, &error);
    }
    free(made.picture.pixels);
    free(thumbnailer->source.text);
}

static void prepare(struct mr_thumbnailer *thumbnailer, const struct mr_device_spec *spec,
                    bool is_for_inset)
{
    thumbnailer->done = thumbnailer->cancelled = false;
    thumbnailer->is_for_inset = is_for_inset;
    thumbnailer->spec = *spec;
    thumbnailer->spec.urgent = false;
}

static void begin(struct mr_thumbnailer *thumbnailer, struct mr_gallery *gallery,
                  struct mr_gallery_tile *tile, const struct mr_device_spec *spec)
{
    prepare(thumbnailer, spec, false);
    thumbnailer->palette = gallery->palette;
    thumbnailer->tile = *tile;
    thumbnailer->tile.thumbnail = (struct mr_thumbnail){.stage = tile->thumbnail.stage + 1};
    thumbnailer->source = gallery->source;
    thumbnailer->source.text = g_strdup(gallery->source.text);
    struct mr_error error;
    if (mr_background_task_start(&thumbnailer->task, make, thumbnailer, &error)) {
        gallery->rendered_ms = INFINITY;
    } else {
        free(thumbnailer->source.text);
        give_up(&tile->thumbnail, &error);
    }
}

static void drop_distant(struct mr_gallery *gallery, size_t first, size_t end_of_sight)
{
    for (size_t i = 0; i < gallery->count; i++) {
        if (i + KEPT_NEARBY < first || i >= end_of_sight + KEPT_NEARBY) {
            free(gallery->tiles[i].thumbnail.picture.pixels);
            gallery->tiles[i].thumbnail = (struct mr_thumbnail){0};
        }
    }
}

bool mr_thumbnailer_update(struct mr_thumbnailer *thumbnailer, struct mr_state *state,
                           const struct mr_device_spec *spec)
{
    if (thumbnailer->task.busy && thumbnailer->is_for_inset) {
        return false;
    }
    struct mr_gallery *gallery = &state->gallery;
    size_t first = mr_gallery_first(gallery);
    size_t end_of_sight = state->panels.open[MR_PANEL_PLACES] ? mr_gallery_end(gallery) : first;
    struct mr_gallery_tile *wanted = NULL;
    for (size_t i = first; thumbnailer->task.busy && i < end_of_sight; i++) {
        wanted = gallery->tiles[i].id == thumbnailer->tile.id ? &gallery->tiles[i] : wanted;
    }
    if (!wanted) {
        thumbnailer->cancelled = true;
    }
    bool ends = thumbnailer->task.busy && thumbnailer->done;
    if (ends) {
        end(thumbnailer, gallery, wanted);
        gallery->rendered_ms = mr_now_ms();
        drop_distant(gallery, first, end_of_sight);
    }
    struct mr_gallery_tile *next = NULL;
    for (size_t i = first; !thumbnailer->task.busy && i < end_of_sight; i++) {
        if (gallery->tiles[i].thumbnail.stage <
            (next ? next->thumbnail.stage : MR_THUMBNAIL_FINAL)) {
            next = &gallery->tiles[i];
        }
    }
    if (next) {
        begin(thumbnailer, gallery, next, spec);
    }
    return ends;
}

static bool make_inset(void *context, struct mr_error *error)
{
    struct mr_thumbnailer *thumbnailer = context;
    struct mr_thumbnail *thumbnail = &thumbnailer->tile.thumbnail;
    const struct inset_quality *quality = &inset_qualities[thumbnail->stage];
    bool on_cpu = thumbnailer->spec.kind == MR_DEVICE_CPU;
    uint32_t divisor = on_cpu ? quality->cpu_divisor : 1;
    struct mr_view *view = &thumbnailer->inset_view;
    view->iterations = MR_MIN(view->iterations, quality->most_iterations);
    struct mr_small_picture picture = {
        view,
        &thumbnailer->palette,
        {thumbnail->picture.width / divisor, thumbnail->picture.height / divisor},
        on_cpu ? quality->cpu_samples : quality->gpu_samples};
    mr_worker_give_way(&thumbnailer->spec);
    thumbnailer->deadline_ms = mr_now_ms() + INSET_LONGEST_MS;
    uint32_t *pixels = mr_small_picture_render(&picture, &thumbnailer->device, &thumbnailer->spec,
                                               &(struct mr_monitor){proceed, thumbnailer}, error);
    thumbnail->picture =
        (struct mr_draw_picture){0, picture.size.width, picture.size.height, pixels};
    thumbnailer->done = true;
    mr_window_wake();
    return pixels != NULL;
}

static void begin_inset(struct mr_thumbnailer *thumbnailer, struct mr_inset_state *inset,
                        const struct mr_device_spec *spec)
{
    struct mr_size size = mr_inset_state_size(inset);
    prepare(thumbnailer, spec, true);
    mr_view_copy(&thumbnailer->inset_view, &inset->wanted);
    thumbnailer->palette = inset->palette;
    thumbnailer->source.text = NULL;
    thumbnailer->tile.thumbnail =
        (struct mr_thumbnail){++inset->stage, .picture = {0, size.width, size.height, NULL}};
    mr_background_task_start(&thumbnailer->task, make_inset, thumbnailer, &inset->problem);
}

/* A draft stays if the final picture fails. */
static void end_inset(struct mr_thumbnailer *thumbnailer, struct mr_state *state)
{
    struct mr_inset_state *inset = &state->inset;
    const struct mr_thumbnail *made = &thumbnailer->tile.thumbnail;
    struct mr_error error;
    if (mr_background_task_await(&thumbnailer->task, &error)) {
        free(inset->picture.pixels);
        inset->picture = made->picture;
        inset->picture.id = ++state->gallery.last_id;
        mr_view_copy(&inset->pictured, &thumbnailer->inset_view);
        inset->problem.message[0] = '\0';
    } else if (thumbnailer->cancelled) {
        inset->stage = MR_MIN(inset->stage, made->stage - 1);
    } else if (made->stage == MR_THUMBNAIL_DRAFT) {
        inset->problem = error;
    }
}

bool mr_thumbnailer_update_inset(struct mr_thumbnailer *thumbnailer, struct mr_state *state,
                                 const struct mr_device_spec *spec, double *next_ms)
{
    struct mr_inset_state *inset = &state->inset;
    bool may_work = inset->box.width > 0 && !state->race_has_device && !state->window.hidden;
    bool is_making = thumbnailer->task.busy && thumbnailer->is_for_inset;
    /* An outdated draft runs on, since a moving pointer would otherwise get no picture at all. */
    if (is_making && (!may_work || (thumbnailer->tile.thumbnail.stage == MR_THUMBNAIL_FINAL &&
                                    inset->stage != MR_THUMBNAIL_FINAL))) {
        thumbnailer->cancelled = true;
    }
    bool ends = is_making && thumbnailer->done;
    if (ends) {
        end_inset(thumbnailer, state);
    }
    bool is_due = may_work && inset->stage != MR_THUMBNAIL_FINAL;
    double due_ms = inset->changed_ms + (inset->stage == MR_THUMBNAIL_DRAFT ? INSET_REST_MS : 0);
    if (is_due && !thumbnailer->task.busy && mr_now_ms() >= due_ms) {
        begin_inset(thumbnailer, inset, spec);
    }
    if (is_due && !thumbnailer->task.busy) {
        *next_ms = fmin(*next_ms, due_ms);
    }
    inset->is_busy = is_due || (thumbnailer->task.busy && thumbnailer->is_for_inset);
    return ends;
}

void mr_thumbnailer_init(struct mr_thumbnailer *thumbnailer)
{
    *thumbnailer = (struct mr_thumbnailer){0};
    mr_view_init(&thumbnailer->inset_view);
}

void mr_thumbnailer_destroy(struct mr_thumbnailer *thumbnailer)
{
    if (thumbnailer->task.busy) {
        thumbnailer->cancelled = true;
        end(thumbnailer, NULL, NULL);
    }
    mr_small_picture_close(&thumbnailer->device);
    mr_view_destroy(&thumbnailer->inset_view);
}
