#include "app/explorer/viewer/save/export.h"

#include <poll.h>
#include <sys/stat.h>

#include "app/explorer/viewer/save/screenshot.h"
#include "app/explorer/viewer/window/window.h"
#include "app/explorer/viewer/worker/worker.h"
#include "app/support/console.h"
#include "kernels/clock.h"
#include "render/picture/image.h"

#define MONITOR_EVERY_MS 20

static const struct mr_size export_size = {3840, 2160};

static bool proceed(void *context, double progress)
{
    struct mr_export *export = context;
    export->progress = progress;
    return !export->cancelled;
}

static bool render(struct mr_export *export, struct mr_output *png, struct mr_error *error)
{
    struct mr_device *device = mr_device_open(&export->spec, error);
    struct mr_renderer renderer;
    bool ok = device && mr_renderer_init(&renderer, device, error);
    if (ok) {
        struct mr_image image = {.view = &export->view,
                                 .size = export_size,
                                 .variant =
                                     mr_variant_for(export->variant, &export->view, export_size),
                                 .palette = &export->palette,
                                 .samples = export->samples,
                                 .png = png};
        struct mr_image_result result;
        ok = mr_image_render(&image, &renderer, &(struct mr_monitor){proceed, export}, &result,
                             error);
        mr_renderer_destroy(&renderer);
    }
    mr_device_close(device);
    return ok;
}

/* Chooses a path that no file has at this moment. */
static const char *choose_path(struct mr_export *export)
{
    struct stat status;
    unsigned number = 1;
    do {
        g_free(export->path);
        export->path = mr_screenshot_path(export->folder, number++, "-4k.png");
    } while (lstat(export->path, &status) == 0);
    return export->path;
}

static bool save(void *context, struct mr_error *error)
{
    struct mr_export *export = context;
    mr_worker_give_way(&export->spec);
    struct mr_output png = {0};
    bool ok = mr_output_open(&png, choose_path(export), error) && render(export, &png, error);
    for (bool taken = false; ok && !mr_output_commit_new(&png, &taken, error);) {
        ok = taken;
        if (taken) {
            mr_output_rename(&png, choose_path(export));
        }
    }
    mr_output_close(&png);
    export->done = true;
    mr_window_wake();
    return ok;
}

static void tell(struct mr_state *state, const char *what, const char *detail)
{
    mr_state_notify(state, "Export %s: %.600s", what, detail);
    mr_say("export %s: %.900s", what, detail);
}

static void begin(struct mr_export *export, struct mr_state *state,
                  const struct mr_device_spec *spec)
{
    export->done = export->cancelled = false;
    export->progress = 0;
    export->spec = *spec;
    export->spec.urgent = false;
    export->palette = mr_state_palette_to_save(state);
    export->samples = state->samples;
    export->variant = state->variant && state->variant->floats ? state->variant : NULL;
    mr_view_init(&export->view);
    mr_view_copy(&export->view, &state->camera.view);
    struct mr_error error;
    if (!mr_background_task_start(&export->task, save, export, &error)) {
        mr_view_destroy(&export->view);
        tell(state, "failed", error.message);
        return;
    }
    state->export.running = true;
    mr_state_notify(state, "Exporting at %u×%u. Nothing is timed until that is done",
                    export_size.width, export_size.height);
}

static void end(struct mr_export *export, struct mr_state *state)
{
    struct mr_error error;
    if (mr_background_task_await(&export->task, &error)) {
        tell(state, "saved", export->path);
    } else if (export->cancelled) {
        tell(state, "cancelled", "nothing was written");
    } else {
        tell(state, "failed", error.message);
    }
    g_clear_pointer(&export->path, g_free);
    mr_view_destroy(&export->view);
    state->export.running = false;
    state->export.ended_ms = mr_now_ms();
}

bool mr_export_update(struct mr_export *export, struct mr_state *state,
                      const struct mr_device_spec *spec)
{
    bool changed = state->wants.export;
    if (state->wants.cancel && state->picture.shows_export) {
        state->wants.cancel = false;
        export->cancelled = true;
    }
    if (state->export.running && export->done) {
        end(export, state);
        changed = true;
    }
    if (state->wants.export && state->export.running) {
        mr_state_notify(state, "An export is already under way. Esc stops it");
    } else if (state->wants.export) {
        begin(export, state, spec);
    }
    state->wants.export = false;
    state->export.progress = export->progress;
    return changed;
}

void mr_export_finish(struct mr_export *export, struct mr_state *state)
{
    if (!state->wants.interrupted) {
        mr_signals_catch_interrupts();
        mr_say("finishing the export; Ctrl+C cancels it");
    }
    struct mr_progress_bar progress;
    mr_progress_bar_begin(&progress, "exporting");
    while (!export->done && !state->wants.interrupted &&
           progress.monitor.proceed(&progress, export->progress)) {
        poll(NULL, 0, MONITOR_EVERY_MS);
    }
    mr_progress_bar_end(&progress);
    export->cancelled |= !export->done;
    end(export, state);
}
