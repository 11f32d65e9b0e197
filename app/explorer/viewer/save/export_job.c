#include "app/explorer/viewer/save/export_job.h"

#include <errno.h>
#include <sys/stat.h>

#include "app/explorer/viewer/save/screenshot.h"
#include "app/explorer/viewer/window/window.h"
#include "app/explorer/viewer/worker/worker.h"
#include "app/explorer/zoom/ffmpeg_video.h"
#include "app/explorer/zoom/film_renderer.h"
#include "app/explorer/zoom/frame_folder.h"
#include "render/compute/limit_choice.h"

void mr_export_job_init(struct mr_export_job *job, const struct mr_export_plan *plan,
                        const struct mr_device_spec *spec)
{
    *job = (struct mr_export_job){.plan = *plan, .spec = *spec, .step = "starting"};
    job->spec.urgent = false;
}

void mr_export_job_destroy(struct mr_export_job *job)
{
    mr_export_plan_destroy(&job->plan);
    g_clear_pointer(&job->path, g_free);
}

static bool is_wanted(void *context, double progress)
{
    (void)progress;
    const struct mr_export_job *job = context;
    return !job->cancelled;
}

static bool proceed(void *context, double progress)
{
    struct mr_export_job *job = context;
    job->progress = progress;
    return !job->cancelled;
}

static void begin_step(struct mr_export_job *job, const char *step)
{
    job->progress = 0;
    job->step = step;
}

bool mr_export_job_prepare(struct mr_export_job *job, struct mr_error *error)
{
    struct mr_export_plan *plan = &job->plan;
    struct mr_monitor monitor = {proceed, job};
    mr_worker_give_way(&job->spec);
    struct mr_device *device = mr_device_open(&job->spec, error);
    bool ok = device != NULL;
    if (ok && plan->auto_limit) {
        struct mr_limit_choice choice = {
            .start = &plan->start, .size = plan->size, .variant = plan->variant};
        begin_step(job, "choosing the limit");
        ok = mr_limit_choice_make(&choice, device, &plan->view, &monitor, error);
    }
    mr_film_match_start(&plan->start, &plan->view);
    ok = ok && mr_renderer_init(&job->renderer, device, error);
    if (!ok) {
        job->renderer = (struct mr_renderer){0};
        mr_device_close(device);
    } else if (!mr_variant_is_direct(mr_variant_for(plan->variant, &plan->view, plan->size))) {
        begin_step(job, "reference orbit");
        ok = mr_renderer_pin(&job->renderer, &plan->view, plan->size, &monitor, error);
    }
    return ok;
}

void mr_export_job_end(struct mr_export_job *job)
{
    struct mr_device *device = job->renderer.device;
    mr_renderer_destroy(&job->renderer);
    mr_device_close(device);
    job->done = true;
    mr_window_wake();
}

/* Chooses a path that no file has at this moment. */
static const char *choose_path(struct mr_export_job *job, const char *folder)
{
    struct mr_size size = job->plan.size;
    static const char *const endings[] = {
        [MR_EXPORT_PICTURE] = ".png", [MR_EXPORT_VIDEO] = ".mp4", [MR_EXPORT_FRAMES] = "-frames"};
    const char *ending = endings[job->plan.format];
    g_autofree char *tail = size.width == MR_4K.width && size.height == MR_4K.height
                                ? g_strconcat("-4k", ending, NULL)
                                : g_strdup_printf("-%ux%u%s", size.width, size.height, ending);
    struct stat status;
    unsigned number = 1;
    do {
        g_free(job->path);
        job->path = mr_screenshot_path(folder, number++, tail);
    } while (lstat(job->path, &status) == 0);
    return job->path;
}

/* If another file has taken the output's name meanwhile, the output gets a new name. */
static bool commit(struct mr_export_job *job, const char *folder, struct mr_output *output,
                   struct mr_error *error)
{
    for (bool taken = false; !mr_output_commit_new(output, &taken, error);) {
        if (!taken) {
            return false;
        }
        mr_output_rename(output, choose_path(job, folder));
    }
    return true;
}

static bool write_picture(struct mr_export_job *job, const char *folder, struct mr_error *error)
{
    const struct mr_export_plan *plan = &job->plan;
    struct mr_output png = {0};
    struct mr_image image = {.view = &plan->view,
                             .size = plan->size,
                             .variant = mr_variant_for(plan->variant, &plan->view, plan->size),
                             .palette = &plan->palette,
                             .samples = plan->samples,
                             .png = &png};
    struct mr_image_result result;
    bool ok = mr_output_open(&png, choose_path(job, folder), error) &&
              mr_image_render(&image, &job->renderer, &(struct mr_monitor){proceed, job}, &result,
                              error) &&
              commit(job, folder, &png, error);
    mr_output_close(&png);
    return ok;
}

static bool render_film(struct mr_export_job *job, const struct mr_film *film, struct mr_sink sink,
                        struct mr_error *error)
{
    g_autofree uint32_t *frames = g_new(uint32_t, film->frames);
    for (uint32_t i = 0; i < film->frames; i++) {
        frames[i] = i + 1;
    }
    struct mr_film_renderer film_renderer = {
        .film = film, .frames = frames, .frame_count = film->frames, .sink = sink};
    return mr_film_renderer_run(&film_renderer, &job->renderer, &(struct mr_monitor){proceed, job},
                                error);
}

static bool write_video(struct mr_export_job *job, const char *folder, struct mr_error *error)
{
    struct mr_film film = mr_export_plan_film(&job->plan);
    struct mr_monitor monitor = {is_wanted, job};
    struct mr_video video;
    bool ok = mr_video_open(&video, &film, choose_path(job, folder), &monitor, error) &&
              render_film(job, &film, mr_video_sink(&video), error) &&
              mr_video_finish(&video, error) && commit(job, folder, &video.output, error);
    mr_video_close(&video);
    return ok;
}

static bool write_frames(struct mr_export_job *job, const char *folder, struct mr_error *error)
{
    while (mkdir(choose_path(job, folder), 0777) != 0) {
        if (errno != EEXIST) {
            return MR_FAIL(error, "cannot make %.300s: %s", job->path, strerror(errno));
        }
    }
    struct mr_film film = mr_export_plan_film(&job->plan);
    struct mr_frame_folder frames;
    bool ok = mr_frame_folder_open(&frames, &film, job->path, job->spec.threads, error) &&
              render_film(job, &film, mr_frame_folder_sink(&frames), error);
    mr_frame_folder_close(&frames);
    return ok;
}

bool mr_export_job_write(struct mr_export_job *job, const char *folder, struct mr_error *error)
{
    begin_step(job, NULL);
    return job->plan.format == MR_EXPORT_PICTURE ? write_picture(job, folder, error)
           : job->plan.format == MR_EXPORT_VIDEO ? write_video(job, folder, error)
                                                 : write_frames(job, folder, error);
}
