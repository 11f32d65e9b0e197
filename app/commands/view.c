#include <malloc.h>

#include "app/cli/open_inputs.h"
#include "app/commands/commands.h"
#include "app/explorer/viewer/places/last_place.h"
#include "app/explorer/viewer/save/state_json.h"
#include "app/explorer/viewer/viewer.h"
#include "app/measure/report.h"
#include "app/support/signals.h"
#include "render/support/background_task.h"

static bool report_frames(struct mr_viewer *viewer, struct mr_report *report,
                          struct mr_error *error)
{
    const struct mr_state *state = &viewer->state;
    json_t *document = mr_state_json(state, viewer->back_end.device);
    if (viewer->log.count > 0) {
        if (report->prints_table) {
            mr_report_print_device(viewer->back_end.device);
            printf("%zu frame%s at %ux%u, on the %s path, ending with %s:\n", viewer->log.count,
                   viewer->log.count == 1 ? "" : "s", state->camera.size.width,
                   state->camera.size.height, state->back_end.path, mr_state_variant(state)->name);
        }
        json_object_set_new(document, "frames",
                            mr_frame_log_report(&viewer->log, report->prints_table));
    }
    if (viewer->dive_log.gaps_ms) {
        json_object_set_new(document, "dive",
                            mr_dive_log_report(&viewer->dive_log, report->prints_table));
    }
    bool ok = mr_report_write(report, document, error);
    json_decref(document);
    return ok;
}

/* A signal handler may not push an event, so a thread does. */
static bool quit_on_signal(void *context, struct mr_error *error)
{
    (void)context, (void)error;
    mr_signals_await();
    if (mr_signals_caught()) {
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    }
    return true;
}

static bool run_until_quit(struct mr_viewer *viewer, struct mr_error *error)
{
    struct mr_background_task relay = {0};
    bool ok = mr_background_task_start(&relay, quit_on_signal, NULL, error) &&
              mr_viewer_run(viewer, error);
    mr_signals_end_wait();
    return mr_background_task_await(&relay, error) && ok;
}

static enum mr_limit_mode limit_mode(const struct mr_options *options,
                                     const struct mr_location *location)
{
    if (options->has_iterations) {
        return options->auto_iterations ? MR_LIMIT_AUTOMATIC : MR_LIMIT_FIXED;
    }
    return options->operands.count == 0 || mr_options_leave_limit_open(options, location)
               ? MR_LIMIT_OPEN
               : MR_LIMIT_OF_PLACE;
}

static struct mr_viewer_params params_of(const struct mr_options *options,
                                         const struct mr_location *location)
{
    const char *place = options->operands.items[0];
    bool is_home = (!place || (strcmp(place, "home") == 0 && !options->overrides.julia.is_set)) &&
                   !options->has_center && !options->has_span && !options->has_angle;
    /* A timed run must keep the view that `bench` times, so it is not moved beside the panel. */
    bool is_timed = options->frames || options->json || options->dive != 0;
    return (struct mr_viewer_params){
        .size = options->size,
        .text_scale = options->text_scale,
        .fps = options->fps,
        .device = options->device,
        .present = options->present,
        .variant = options->user_file ? NULL : options->variant,
        .user_file = options->user_file,
        .save_folder = options->screenshots,
        .samples = options->samples,
        .limit_mode = limit_mode(options, location),
        .holds_colours = options->no_fit,
        .moves_beside_panel = is_home && !is_timed,
        .frames = options->frames,
        .dive_speed = options->dive,
    };
}

static bool view(const struct mr_options *options, struct mr_location *location,
                 struct mr_error *error)
{
    struct mr_report report;
    if ((options->user_file && !mr_user_check_file(options->user_file, error)) ||
        (options->screenshots && !mr_output_prepare_folder(options->screenshots, error)) ||
        !mr_report_open(&report, options->json, error)) {
        return false;
    }
    /*
     * glibc raises this threshold whenever a large block is freed, and its arenas then keep freed
     * pictures for good. Setting the threshold stops that, so the memory goes back to the system.
     */
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
    mr_signals_catch_interrupts(); /* before SDL, whose handler would not record the signal */
    struct mr_viewer_params params = params_of(options, location);
    struct mr_viewer *viewer = mr_allocate(1, sizeof *viewer, error);
    bool ok = viewer && mr_viewer_init(viewer, &params, location, error);
    if (ok) {
        bool is_scripted = params.frames || params.dive_speed != 0;
        if (!is_scripted) {
            mr_last_place_offer(&viewer->state);
        }
        mr_ghosts_read(&viewer->state.ghosts, options->operands.items[0]);
        ok = run_until_quit(viewer, error) && report_frames(viewer, &report, error);
        struct mr_error problem;
        if (!is_scripted && !mr_last_place_save(&viewer->state, &problem)) {
            mr_say("this place is not kept for next time: %s", problem.message);
        }
        mr_viewer_destroy(viewer);
    }
    free(viewer);
    mr_report_close(&report);
    return ok;
}

enum mr_exit mr_command_view(const struct mr_options *options)
{
    if (MR_MAX(options->size.width, options->size.height) > MR_MAX_WINDOW_SIDE) {
        mr_say("--size: a window's sides can be at most %u", MR_MAX_WINDOW_SIDE);
        return MR_EXIT_USAGE;
    }
    if (options->present != MR_PRESENT_AUTO && options->device.spec.kind == MR_DEVICE_CPU) {
        mr_say("--present chooses between CUDA's paths, so it cannot go with --device cpu");
        return MR_EXIT_USAGE;
    }
    struct mr_location location;
    mr_location_init(&location);
    struct mr_error error;
    enum mr_exit status = mr_open_location(options, options->operands.items[0], &location);
    if (status == MR_EXIT_DONE && !view(options, &location, &error)) {
        status = mr_complain(&error, MR_EXIT_FAILED);
    }
    mr_location_destroy(&location);
    return status;
}
