#include <stdlib.h>
#include <sys/stat.h>

#include "app/cli/fp32_hint.h"
#include "app/cli/head_start.h"
#include "app/cli/limit_option.h"
#include "app/cli/open_inputs.h"
#include "app/commands/commands.h"
#include "app/explorer/zoom/ffmpeg_video.h"
#include "app/explorer/zoom/film_renderer.h"
#include "app/explorer/zoom/frame_folder.h"
#include "app/explorer/zoom/held_frames.h"
#include "app/support/number_format.h"
#include "kernels/clock.h"

/* A name that does not exist yet is taken for a folder if it has no ending such as .mp4. */
static bool names_folder(const char *path)
{
    struct stat status;
    return path[strlen(path) - 1] == '/' ||
           (stat(path, &status) == 0 ? S_ISDIR(status.st_mode) : !strchr(basename(path), '.'));
}

/* Fills in the film's length, pace and quality from the options. A failure is a usage error. */
static bool plan(struct mr_film *film, const struct mr_options *options, struct mr_error *error)
{
    struct mr_film_pace pace = {options->seconds, options->fps, options->hold_seconds,
                                options->ease};
    if (!mr_film_set_pace(film, pace, error)) {
        return false;
    }
    film->samples = MR_MAX(options->samples, 1U);
    film->variant = options->variant;
    if (names_folder(options->output)) {
        return true;
    }
    return options->shards
               ? MR_FAIL(error, "--shard needs -o DIR/, since a video file cannot be shared out")
               : mr_video_check(film, options->output, error);
}

/* Lists this shard's frames that the folder lacks, and returns how many. `folder` may be NULL. */
static size_t list_frames(uint32_t *frames, const struct mr_film *film,
                          const struct mr_options *options, const struct mr_frame_folder *folder)
{
    size_t count = 0;
    size_t kept = 0;
    for (uint32_t frame = MR_MAX(options->shard, 1U); frame <= film->frames + film->held_frames;
         frame += MR_MAX(options->shards, 1U)) {
        if (folder && mr_frame_folder_has(folder, frame)) {
            kept++;
        } else {
            frames[count++] = frame;
        }
    }
    if (kept > 0) {
        mr_say("%s already has %zu of these %zu frames", options->output, kept, kept + count);
    } else if (count == 0) {
        mr_say("the film is too short for this shard to have a frame");
    }
    return count;
}

static void report(const struct mr_film_renderer *film_renderer, size_t written, const char *path,
                   const struct mr_device *device, double elapsed_ms)
{
    const struct mr_film *film = film_renderer->film;
    double count = (double)film_renderer->frame_count;
    uint32_t frames = film->frames + film->held_frames;
    mr_say("wrote %s in %s: %zu of %u frames, %ux%u, for %g s at %g a second", path,
           mr_format_time(elapsed_ms).text, written, frames, film->size.width, film->size.height,
           frames / film->fps, film->fps);
    mr_say("produced %s frames a second on %s, encoding aside, with %s a frame in the kernel",
           mr_format_number(count / film_renderer->producing_ms * 1e3).text, device->info.name,
           mr_format_time(film_renderer->kernel_ms / count).text);
    if (film_renderer->orbit_ms > 0) {
        mr_say("the reference orbit took %s before that",
               mr_format_time(film_renderer->orbit_ms).text);
    }
}

static void warn_of_blank_frames(const struct mr_film_renderer *film_renderer)
{
    const struct mr_film *film = film_renderer->film;
    char where[64];
    snprintf(where, sizeof where, "%zu of the frames, from number %u on,",
             film_renderer->blank_count, film_renderer->first_blank);
    mr_limit_option_warn_of_blank(film->target->iterations, film->auto_limit, where);
}

/* Times fp32 on the middle frame of each third of the film. */
static void hint_at_fp32(const struct mr_film_renderer *film_renderer, struct mr_renderer *renderer)
{
    const struct mr_film *film = film_renderer->film;
    struct mr_view views[3];
    size_t count = film_renderer->frame_count;
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        mr_view_init(&views[i]);
        mr_film_view(film, film_renderer->frames[(2 * i + 1) * count / (2 * MR_COUNT(views))],
                     &views[i]);
        if (mpfr_less_p(views[i].span, film->target->span)) { /* deeper than the target */
            mr_view_copy(&views[i], film->target);
        }
    }
    mr_fp32_hint_say(
        &(struct mr_fp32_hint){views, MR_COUNT(views), film->size, count, film->samples}, renderer);
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        mr_view_destroy(&views[i]);
    }
}

/* `video` is NULL if the frames go to a folder. */
static bool render_frames(struct mr_film_renderer *film_renderer, size_t written,
                          const struct mr_options *options, struct mr_renderer *renderer,
                          struct mr_video *video, struct mr_error *error)
{
    if (!options->variant) {
        hint_at_fp32(film_renderer, renderer);
    }
    char label[64];
    snprintf(label, sizeof label, "rendering %zu frames", film_renderer->frame_count);
    struct mr_progress_bar progress;
    mr_progress_bar_begin(&progress, label);
    bool ok =
        mr_film_renderer_run(film_renderer, renderer, &progress.monitor, error) &&
        (!video || (mr_video_finish(video, error) && mr_output_commit(&video->output, error)));
    mr_progress_bar_end(&progress);
    if (ok) {
        report(film_renderer, written, options->output, renderer->device,
               mr_now_ms() - progress.start_ms);
    } else if (!video) {
        mr_error_set(error, "%s; finished frames are kept, and the same command resumes",
                     error->message);
    }
    if (ok && film_renderer->blank_count > 0) {
        warn_of_blank_frames(film_renderer);
    }
    return ok;
}

/* Opens the device if it is not open yet, while another thread computes the target's orbit. */
static bool start_and_render(struct mr_film_renderer *film_renderer, size_t written,
                             const struct mr_options *options, struct mr_device **device,
                             struct mr_video *video, struct mr_error *error)
{
    const struct mr_film *film = film_renderer->film;
    struct mr_head_start head_start;
    struct mr_renderer renderer = {0};
    mr_head_start_begin(&head_start, options, film->target, film->size, true);
    *device = *device ? *device : mr_device_choice_open(&options->device, error);
    mr_warn_of_precision(options->variant,
                         film->flight && mpfr_less_p(film->start->span, film->target->span)
                             ? film->start
                             : film->target,
                         film->size);
    bool ok = *device && mr_renderer_init(&renderer, *device, error) &&
              mr_head_start_finish(&head_start, &renderer, error) &&
              render_frames(film_renderer, written, options, &renderer, video, error);
    mr_renderer_destroy(&renderer);
    mr_head_start_destroy(&head_start);
    return ok;
}

/* The device is opened only once the output is known to need it. */
static bool make(const struct mr_film *film, const struct mr_options *options,
                 struct mr_device **device, struct mr_error *error)
{
    struct mr_frame_folder folder = {0};
    struct mr_video video = {0};
    bool to_folder = names_folder(options->output);
    uint32_t *frames = mr_allocate(film->frames + film->held_frames, sizeof *frames, error);
    bool ok = frames && (to_folder ? mr_frame_folder_open(&folder, film, options->output,
                                                          options->device.spec.threads, error)
                                   : mr_video_open(&video, film, options->output,
                                                   &mr_console_monitor, error));
    if (ok) {
        size_t count = list_frames(frames, film, options, to_folder ? &folder : NULL);
        struct mr_film_renderer film_renderer = {
            .film = film, .frames = frames, .frame_count = count};
        struct mr_held_frames held = {.film = film,
                                      .monitor = &mr_console_monitor,
                                      .sink = to_folder ? mr_frame_folder_sink(&folder)
                                                        : mr_video_sink(&video)};
        ok = count == 0 || (mr_held_frames_take(&held, frames, &film_renderer.frame_count,
                                                &film_renderer.sink, error) &&
                            start_and_render(&film_renderer, count, options, device,
                                             to_folder ? NULL : &video, error));
        mr_held_frames_destroy(&held);
    }
    mr_video_close(&video);
    mr_frame_folder_close(&folder);
    free(frames);
    return ok;
}

/*
 * Reuses the automatic limit that a folder was begun with, if any. The choice can depend on a
 * machine's memory, and all shards must agree.
 */
static bool recall_limit(const char *path, struct mr_view *target)
{
    struct mr_begun_film begun = mr_frame_folder_recall(path);
    target->iterations = begun.auto_limit ? begun.limit : target->iterations;
    return begun.auto_limit;
}

/* Chooses the limit before opening the output, since a folder's film.json records the limit. */
static bool choose_and_make(const struct mr_film *film, const struct mr_options *options,
                            struct mr_view *start, struct mr_view *target, struct mr_error *error)
{
    mr_signals_catch_interrupts();
    struct mr_device *device = NULL;
    bool ok = true;
    if (film->auto_limit && !recall_limit(options->output, target)) {
        struct mr_limit_option wanted = {start, film->size, film->least_limit};
        device = mr_device_choice_open(&options->device, error);
        ok = device && mr_limit_option_choose(&wanted, options, device, target, error);
        recall_limit(options->output, target); /* another shard may have begun meanwhile */
    }
    mr_film_match_start(start, target);
    ok = ok && make(film, options, &device, error);
    mr_device_close(device);
    return ok;
}

/* The view's flags and --entry apply to the target, and not to the start. */
static enum mr_exit open_start(const char *name, struct mr_julia julia, struct mr_location *start)
{
    enum mr_exit status = mr_open_location_as_saved(name, start);
    if (!name && julia.is_set) {
        mr_view_show_julia(&start->view, julia.re, julia.im);
    }
    if (status == MR_EXIT_DONE && !mr_julia_equal(start->view.julia, julia)) {
        mr_say("--from: a film stays in one set, so both of its ends must be in the Mandelbrot set "
               "or in the same Julia set");
        return MR_EXIT_USAGE;
    }
    if (start->entries) {
        mr_say("for --from, save it first: mandelroll location FILE --entry NAME -o start.json");
    }
    return status;
}

/* With `limit_is_fixed`, the target has the limit of a film that is being resumed. */
static enum mr_exit zoom(const struct mr_options *options, struct mr_location *from,
                         struct mr_location *target, bool limit_is_fixed)
{
    struct mr_size size = options->size.width ? options->size : MR_USUAL_FILM_SIZE;
    mr_location_fit_width(from, size);
    mr_location_fit_width(target, size);
    struct mr_view *start = &from->view;
    bool auto_limit = !limit_is_fixed && mr_options_leave_limit_open(options, target);
    uint32_t least_limit = auto_limit ? 0 : target->view.iterations;
    if (options->from && !options->has_iterations && !limit_is_fixed) {
        auto_limit |= from->lacks_limit;
        least_limit = MR_MAX(least_limit, start->iterations);
        target->view.iterations = MR_MAX(target->view.iterations, start->iterations);
    }
    struct mr_flight flight = mr_flight_between(start, &target->view);
    struct mr_film film = {
        .start = start,
        .target = &target->view,
        .starts_at_home = !options->from,
        .auto_limit = auto_limit,
        .least_limit = least_limit,
        .flight = options->from && !mr_dive_reaches(start, &target->view) ? &flight : NULL,
        .size = size,
        .palette = &target->palette};
    struct mr_error error;
    bool is_usable = mr_check_julia_span(start, size, &error) &&
                     mr_check_julia_span(&target->view, size, &error) &&
                     plan(&film, options, &error);
    return !is_usable ? mr_complain(&error, MR_EXIT_USAGE)
           : !choose_and_make(&film, options, start, &target->view, &error)
               ? mr_complain(&error, MR_EXIT_FAILED)
               : MR_EXIT_DONE;
}

/* Opens the target. A film that version 0.1.0 began is finished with that version's defaults. */
static enum mr_exit open_target(const struct mr_options *options, const struct mr_begun_film *begun,
                                struct mr_location *target)
{
    bool unfitted = begun->has_first_defaults && !begun->is_fitted;
    enum mr_exit status = mr_open_location_for(unfitted ? MR_USE_UNFITTED : MR_USE_DRAWN, options,
                                               options->operands.items[0], target);
    if (!begun->has_first_defaults) {
        return status;
    }
    if (!options->has_iterations) {
        target->view.iterations = begun->limit;
    }
    struct mr_error other_film;
    if (target->span_from_width && mr_view_set_span(&target->view, begun->span, &other_film)) {
        target->span_from_width = false;
    }
    target->palette.fit_is_borrowed = false;
    return status;
}

enum mr_exit mr_command_zoom(const struct mr_options *options)
{
    if (!options->output || (options->operands.count == 0 && !mr_options_change_view(options))) {
        mr_say("zoom needs a LOCATION to dive to, and -o OUT.mp4 or -o DIR/");
        return MR_EXIT_USAGE;
    }
    struct mr_location target;
    struct mr_location start;
    mr_location_init(&target);
    mr_location_init(&start);
    struct mr_begun_film begun = mr_frame_folder_recall(options->output);
    bool limit_is_fixed = begun.has_first_defaults && !options->has_iterations;
    enum mr_exit status = open_target(options, &begun, &target);
    status = status == MR_EXIT_DONE ? open_start(options->from, target.view.julia, &start) : status;
    status = status == MR_EXIT_DONE ? zoom(options, &start, &target, limit_is_fixed) : status;
    mr_location_destroy(&start);
    mr_location_destroy(&target);
    return status;
}
