#include <stdlib.h>
#include <string.h>

#include "app/explorer/bench/bench.h"
#include "app/explorer/bench/mandelbrot_plot.h"
#include "app/explorer/bench/mandelbrot_report.h"
#include "app/explorer/user_loop/user_command.h"
#include "app/support/console.h"
#include "kernels/clock.h"
#include "kernels/device/fp64_ceiling.h"

/*
 * A shallow case gets this long, plus any time left over from the cases before it. A deep case gets
 * twice this long.
 */
#define CASE_BUDGET_MS 4000.0

struct run {
    const struct mr_mandelbrot_bench *bench;
    struct mr_renderer renderer;
    struct mr_user_command user;
    struct mr_race_report report;
    struct mr_draw_list *pages; /* of the plot, one for each case; or NULL */
};

static struct mr_size size_of(const struct run *run, const struct mr_location *location)
{
    return run->renderer.device->spec.kind == MR_DEVICE_CUDA ? location->gpu_size
                                                             : location->cpu_size;
}

/* Adds to the latest case's report how the user's picture compares with rolled's. */
static void report_user_loop(struct run *run, const struct mr_race *race, struct mr_size size)
{
    const struct mr_user_command *user = &run->user;
    struct mr_race_report *report = &run->report;
    const char *name = user->variant->name;
    size_t index = mr_variant_index(user->variant);
    json_object_set_new(report->document, "user_loop", mr_user_version_json(user->version));
    if (!race->ran[index]) {
        mr_say("%s works in doubles, and this view is too deep for them", name);
        return;
    }
    struct mr_user_outcome outcome = {race->trial.measurements[index].correct,
                                      race->wrong_pixels[index], mr_size_pixels(size)};
    json_t *rows = json_object_get(report->document, "results");
    for (size_t i = json_array_size(rows); i-- > 0;) {
        json_t *row = json_array_get(rows, i);
        if (strcmp(json_string_value(json_object_get(row, "kernel")), name) == 0) {
            json_object_update_new(row, mr_user_outcome_json(user->version, outcome));
            break;
        }
    }
    if (report->prints_table) {
        struct mr_error remarks = mr_user_version_remarks(user->version);
        printf("  %s: %s%s%s\n", name, mr_user_outcome_reason(user->version, outcome).message,
               remarks.message[0] ? ". " : "", remarks.message);
    }
}

static bool race_all(struct run *run, struct mr_error *error)
{
    const struct mr_mandelbrot_bench *bench = run->bench;
    double deadline_ms = mr_now_ms();
    bool ok = true;
    for (size_t i = 0; ok && i < bench->case_count; i++) {
        struct mr_location *location = &bench->cases[i];
        struct mr_size size = size_of(run, location);
        mr_location_fit_width(location, size);
        bool deep = mr_view_is_deep(&location->view, size);
        deadline_ms = deep ? mr_now_ms() + 2 * CASE_BUDGET_MS
                           : fmax(deadline_ms, mr_now_ms()) + CASE_BUDGET_MS;
        run->renderer.reference.begun = false; /* each case computes and times its own orbit */
        struct mr_race race;
        struct mr_progress_bar progress;
        mr_progress_bar_begin(&progress, location->name);
        struct mr_race_plan plan = {deadline_ms - mr_now_ms(), .with_deep = bench->with_deep,
                                    .unrolled = bench->unrolled};
        ok = mr_race_run_plan(&race, &run->renderer, &location->view, size, &plan,
                              &progress.monitor, error);
        mr_progress_bar_end(&progress);
        if (ok) {
            mr_race_report_add(&run->report, location, size, &race);
        }
        if (ok && run->user.variant) {
            report_user_loop(run, &race, size);
        }
        if (ok && run->pages) {
            struct mr_unroll_curves curves;
            mr_unroll_curves_init(&curves, &race.trial, size);
            mr_race_plot_draw(&run->pages[i], run->renderer.device, location, &curves);
        }
    }
    return ok;
}

static bool open_user_loop(struct run *run, struct mr_error *error)
{
    const struct mr_mandelbrot_bench *bench = run->bench;
    struct mr_user_request request = {
        .path = bench->user_file, .scene_count = MR_MIN(bench->case_count, MR_USER_MOST_SCENES)};
    for (size_t i = 0; i < request.scene_count; i++) {
        request.scenes[i] = mr_scene_of(&bench->cases[i].view, size_of(run, &bench->cases[i]));
    }
    return !request.path || mr_user_command_open(&run->user, &request, &run->renderer, error);
}

bool mr_mandelbrot_bench_run(const struct mr_mandelbrot_bench *bench, struct mr_device *device,
                             struct mr_report *output, struct mr_error *error)
{
    struct run run = {.bench = bench};
    double ceiling = 0;
    if (!mr_ceiling_fp64(device, &ceiling, error) ||
        !mr_renderer_init(&run.renderer, device, error)) {
        return false;
    }
    run.pages = bench->plot ? mr_allocate(bench->case_count, sizeof *run.pages, error) : NULL;
    bool ok = (run.pages || !bench->plot) && open_user_loop(&run, error);
    if (ok) {
        mr_race_report_begin(&run.report, device, ceiling, output->prints_table);
        if (bench->unrolled && device->spec.kind == MR_DEVICE_CUDA &&
            !mr_loop_sizes_read(run.report.loops, device, error)) {
            mr_say("warning: no copies or loop bytes: %s", error->message);
        }
        ok = race_all(&run, error);
    }
    if (ok) {
        mr_race_report_end(&run.report);
        ok = mr_report_write(output, run.report.document, error) &&
             (!run.pages || mr_race_plot_write(run.pages, bench->case_count, bench->plot, error)) &&
             (run.report.all_correct || MR_FAIL(error, "a kernel gave wrong counts"));
    }
    free(run.pages);
    json_decref(run.report.document);
    mr_user_command_close(&run.user, device);
    mr_renderer_destroy(&run.renderer);
    return ok;
}
