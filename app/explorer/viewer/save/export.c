#include "app/explorer/viewer/save/export.h"

#include <poll.h>

#include "app/explorer/viewer/save/screenshot.h"
#include "app/support/console.h"
#include "kernels/clock.h"
#include "render/support/output_file.h"

#define MONITOR_EVERY_MS 20

void mr_export_init(struct mr_export *export, const char *folder)
{
    g_autofree char *current = g_get_current_dir();
    *export = (struct mr_export){.folder = folder && g_path_is_absolute(folder)
                                               ? g_strdup(folder)
                                               : g_build_filename(current, folder, NULL)};
}

void mr_export_destroy(struct mr_export *export)
{
    mr_export_estimate_destroy(&export->estimate);
    g_free(export->folder);
}

static bool save(void *context, struct mr_error *error)
{
    struct mr_export *export = context;
    bool ok = mr_export_job_prepare(&export->job, error) &&
              mr_export_job_write(&export->job, export->folder, error);
    mr_export_job_end(&export->job);
    return ok;
}

static void tell(struct mr_state *state, const char *what, const char *detail)
{
    mr_state_notify(state, "Export %s: %.600s", what, detail);
    mr_say("export %s: %.900s", what, detail);
}

/* Finds a missing or read-only folder before any time is spent. */
static bool check_folder(const char *folder, struct mr_error *error)
{
    g_autofree char *path = mr_screenshot_path(folder, 1, ".png");
    struct mr_output output;
    bool ok = mr_output_open(&output, path, error);
    mr_output_close(&output);
    return ok;
}

/* Takes over the plan. */
static void begin(struct mr_export *export, struct mr_state *state,
                  const struct mr_export_plan *plan, const struct mr_device_spec *spec)
{
    mr_export_job_init(&export->job, plan, spec);
    struct mr_error error;
    if (check_folder(export->folder, &error) &&
        mr_background_task_start(&export->task, save, export, &error)) {
        state->export.running = true;
        state->export.format = plan->format;
        state->export.size = plan->size;
    } else {
        mr_export_job_destroy(&export->job);
        tell(state, "failed", error.message);
    }
}

static void end(struct mr_export *export, struct mr_state *state)
{
    struct mr_export_job *job = &export->job;
    struct mr_error error;
    bool is_saved = mr_background_task_await(&export->task, &error);
    bool has_frames = job->plan.format == MR_EXPORT_FRAMES && job->path &&
                      g_file_test(job->path, G_FILE_TEST_IS_DIR);
    g_autofree char *kept =
        has_frames ? g_strconcat("finished frames are in ", job->path, NULL) : NULL;
    if (is_saved) {
        tell(state, "saved", job->path);
    } else if (job->cancelled) {
        tell(state, "cancelled", kept ? kept : "nothing was written");
    } else {
        g_autofree char *reason = g_strjoin("; ", error.message, kept, NULL);
        tell(state, "failed", reason);
        if (state->export.holds_quit) { /* the user may be away, and must not miss the failure */
            state->export.holds_quit = false;
            state->notice.until_ms = INFINITY;
        }
    }
    mr_export_job_destroy(job);
    state->wants.quit |= state->export.holds_quit;
    state->export.running = state->export.holds_quit = false;
    state->export.ended_ms = mr_now_ms();
}

/* Works out what the panel's choices mean, and begins that export if the user has asked. */
static void follow_panel(struct mr_export *export, struct mr_state *state,
                         const struct mr_device_spec *spec)
{
    struct mr_save_state *choice = &state->save;
    g_autofree char *ffmpeg = choice->is_film ? g_find_program_in_path("ffmpeg") : NULL;
    choice->has_ffmpeg = ffmpeg != NULL;
    choice->problem.message[0] = '\0';
    struct mr_export_plan plan;
    bool can_save = mr_export_plan_init_chosen(&plan, state, &choice->problem);
    choice->size = plan.size;
    choice->frames = plan.frames;
    choice->seconds = plan.fps > 0 ? plan.frames / plan.fps : 0;
    if (choice->is_asked && can_save && !state->export.running) {
        mr_state_show_panel(state, MR_PANEL_SAVE, false);
        begin(export, state, &plan, spec);
    } else {
        mr_export_plan_destroy(&plan);
    }
}

bool mr_export_update(struct mr_export *export, struct mr_state *state,
                      const struct mr_device_spec *spec)
{
    struct mr_export_state *shown = &state->export;
    bool changed = state->wants.export || state->save.is_asked;
    if (state->wants.cancel && (state->picture.shows_export || shown->holds_quit)) {
        state->wants.cancel = false;
        state->wants.cancel_export = true;
    }
    if (shown->running && state->wants.cancel_export) {
        export->job.cancelled = true;
    }
    if (shown->running && export->job.done) {
        end(export, state);
        changed = true;
    }
    if (shown->running && (state->wants.export || state->save.is_asked)) {
        mr_state_notify(state, "An export is already under way");
    } else if (state->wants.export) {
        struct mr_export_plan plan;
        mr_export_plan_init(&plan, state, MR_4K);
        begin(export, state, &plan, spec);
    }
    state->save.folder = export->folder;
    if (state->panels.open[MR_PANEL_SAVE]) {
        follow_panel(export, state, spec);
    }
    state->wants.export = state->wants.cancel_export = state->save.is_asked = false;
    shown->step = export->job.step;
    shown->progress = export->job.progress;
    return mr_export_estimate_update(&export->estimate, state, spec) || changed;
}

bool mr_export_lets_quit(struct mr_state *state)
{
    if (state->wants.quit && state->export.running && !state->wants.interrupted) {
        if (!state->export.holds_quit) {
            mr_say("finishing the export; Ctrl+C cancels it");
        }
        state->wants.quit = false;
        state->export.holds_quit = true;
        mr_state_show_panel(state, MR_PANEL_SAVE, false);
    }
    return state->wants.quit;
}

void mr_export_finish(struct mr_export *export, struct mr_state *state)
{
    if (!state->wants.interrupted) {
        mr_say("finishing the export; Ctrl+C cancels it");
    }
    struct mr_export_job *job = &export->job;
    struct mr_progress_bar progress;
    mr_progress_bar_begin(&progress, "exporting");
    while (!job->done && !state->wants.interrupted &&
           progress.monitor.proceed(&progress, job->progress)) {
        poll(NULL, 0, MONITOR_EVERY_MS);
    }
    mr_progress_bar_end(&progress);
    job->cancelled |= !job->done;
    end(export, state);
}
