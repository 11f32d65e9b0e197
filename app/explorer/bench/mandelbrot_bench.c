#include <stdlib.h>
#include <string.h>

#include "app/cli/open_inputs.h"
#include "app/explorer/bench/bench.h"
#include "app/explorer/bench/mandelbrot_plot.h"
#include "app/explorer/bench/mandelbrot_report.h"
#include "app/explorer/bench/user_bench.h"
#include "kernels/clock.h"
#include "kernels/device/fp64_ceiling.h"

/* A case gets this long, and what the cases before it have left over. */
#define CASE_BUDGET_MS 4000.0

#define MAX_PIXELS (1U << 28)

/* For a view that is no benchmark case. */
static const struct mr_size gpu_size = {3840, 2160};
static const struct mr_size deep_gpu_size = {1920, 1080};
static const struct mr_size cpu_size = {320, 180};

struct cases {
    struct mr_location items[MR_MAX_CASES];
    size_t count;
    struct mr_draw_list *pages; /* of the plot, one for each; or NULL */
    struct mr_user_command user;
};

static struct mr_location *add_case(struct cases *cases)
{
    mr_location_init(&cases->items[cases->count]);
    return &cases->items[cases->count++];
}

static enum mr_exit choose_named(const struct mr_options *options, struct cases *cases)
{
    for (size_t i = 0; i < options->cases.count; i++) {
        enum mr_exit status = mr_open_location(options, options->cases.items[i], add_case(cases));
        if (status != MR_EXIT_DONE) {
            return status;
        }
    }
    return MR_EXIT_DONE;
}

static enum mr_exit choose(const struct mr_options *options, struct cases *cases)
{
    const char *name = options->operands.items[1];
    if (name && options->cases.count > 0) {
        mr_say("give a LOCATION or --case, not both");
        return MR_EXIT_USAGE;
    }
    if (options->cases.count > 0) {
        return choose_named(options, cases);
    }
    if (name || mr_options_change_view(options)) {
        return mr_open_location(options, name, add_case(cases));
    }
    for (size_t i = 0; i < mr_location_count(); i++) {
        struct mr_error error;
        struct mr_location *location = add_case(cases);
        if (!mr_location_built_in(location, i, &error)) {
            return mr_complain(&error, MR_EXIT_FAILED);
        }
        if (location->gpu_size.width == 0 ||
            mr_view_is_deep(&location->view, location->gpu_size) != options->deep) {
            mr_location_destroy(&cases->items[--cases->count]);
        }
    }
    return MR_EXIT_DONE;
}

static struct mr_size size_of(const struct mr_options *options, const struct mr_location *location,
                              bool on_gpu)
{
    if (options->size.width) {
        return options->size;
    }
    bool deep = mr_view_is_deep(&location->view, gpu_size);
    if (location->gpu_size.width && !(deep && options->has_span)) {
        return on_gpu ? location->gpu_size : location->cpu_size;
    }
    return !on_gpu ? cpu_size : deep ? deep_gpu_size : gpu_size;
}

static bool race_all(const struct mr_options *options, struct cases *cases,
                     struct mr_renderer *renderer, struct mr_race_report *report,
                     struct mr_error *error)
{
    double deadline_ms = mr_now_ms();
    bool ok = true;
    for (size_t i = 0; ok && i < cases->count; i++) {
        struct mr_location *location = &cases->items[i];
        if (mr_options_change_view(options)) { /* its times must not pass for the case's own */
            size_t length = strlen(location->name);
            snprintf(location->name + length, sizeof location->name - length, "-changed");
        }
        struct mr_size size =
            size_of(options, location, renderer->device->spec.kind == MR_DEVICE_CUDA);
        mr_location_fit_width(location, size);
        bool deep = mr_view_is_deep(&location->view, size);
        deadline_ms = deep ? mr_now_ms() + 2 * CASE_BUDGET_MS
                           : fmax(deadline_ms, mr_now_ms()) + CASE_BUDGET_MS;
        renderer->reference.begun = false; /* each case pays for an orbit of its own */
        struct mr_race race;
        struct mr_progress_bar progress;
        mr_progress_bar_begin(&progress, location->name);
        struct mr_race_plan plan = {deadline_ms - mr_now_ms(), .with_deep = options->deep,
                                    .unrolled = options->unroll};
        ok = mr_race_run_plan(&race, renderer, &location->view, size, &plan, &progress.monitor,
                              error);
        mr_progress_bar_end(&progress);
        if (ok) {
            mr_race_report_add(report, location, size, &race);
            mr_user_bench_add(report, &cases->user, &race, size);
        }
        if (ok && cases->pages) {
            struct mr_unroll_curves curves;
            mr_unroll_curves_init(&curves, &race.trial, size);
            mr_race_plot_draw(&cases->pages[i], renderer->device, location, &curves);
        }
    }
    return ok;
}

static bool open_user_loop(const struct mr_options *options, struct cases *cases,
                           struct mr_renderer *renderer, struct mr_error *error)
{
    struct mr_user_request request = {.path = options->user_file,
                                      .scene_count = MR_MIN(cases->count, MR_USER_MOST_SCENES)};
    bool on_gpu = renderer->device->spec.kind == MR_DEVICE_CUDA;
    for (size_t i = 0; i < request.scene_count; i++) {
        request.scenes[i] =
            mr_scene_of(&cases->items[i].view, size_of(options, &cases->items[i], on_gpu));
    }
    return !request.path || mr_user_command_open(&cases->user, &request, renderer, error);
}

static bool bench(const struct mr_options *options, struct cases *cases, struct mr_report *output,
                  struct mr_output *plot, struct mr_error *error)
{
    struct mr_device *device = mr_device_choice_open(&options->device, error);
    struct mr_renderer renderer;
    double ceiling = 0;
    if (!device || !mr_ceiling_fp64(device, &ceiling, error) ||
        !mr_renderer_init(&renderer, device, error)) {
        mr_device_close(device);
        return false;
    }
    struct mr_race_report report = {0};
    bool ok = open_user_loop(options, cases, &renderer, error);
    if (ok) {
        mr_race_report_begin(&report, device, ceiling, output->prints_table);
        if (options->unroll && device->spec.kind == MR_DEVICE_CUDA &&
            !mr_loop_sizes_read(report.loops, device, error)) {
            mr_say("warning: no copies or loop bytes: %s", error->message);
        }
        ok = race_all(options, cases, &renderer, &report, error);
    }
    if (ok) {
        mr_race_report_end(&report);
        ok = mr_report_write(output, report.document, error) &&
             (!cases->pages || mr_race_plot_write(cases->pages, cases->count, plot, error)) &&
             (report.all_correct || MR_FAIL(error, "a kernel gave wrong counts"));
    }
    json_decref(report.document);
    mr_user_command_close(&cases->user, device);
    mr_renderer_destroy(&renderer);
    mr_device_close(device);
    return ok;
}

static bool open_plot(struct mr_output *plot, const char *path, const struct mr_report *output,
                      struct cases *cases, struct mr_error *error)
{
    cases->pages = mr_allocate(cases->count, sizeof *cases->pages, error);
    return cases->pages && mr_output_open(plot, path, error) &&
           (!output->output.file || !mr_output_is_same(plot, &output->output) ||
            MR_FAIL(error, "--json and --plot name the same file"));
}

/* NULL if the options go together. */
static const char *conflict(const struct mr_options *options)
{
    return options->sweep.plot && !options->unroll
               ? "--plot draws the curves of --unroll; give both"
           : options->unroll && options->deep
               ? "--unroll times loops in plain doubles, so it cannot go with --deep"
               : NULL;
}

enum mr_exit mr_bench_mandelbrot(const struct mr_options *options)
{
    if (mr_size_pixels(options->size) > MAX_PIXELS) {
        mr_say("--size: bench takes at most %u pixels", MAX_PIXELS);
        return MR_EXIT_USAGE;
    }
    if (conflict(options)) {
        mr_say("%s", conflict(options));
        return MR_EXIT_USAGE;
    }
    struct cases cases = {.count = 0};
    enum mr_exit status = choose(options, &cases);
    for (size_t i = 0; status == MR_EXIT_DONE && options->unroll && i < cases.count; i++) {
        if (mr_view_is_deep(&cases.items[i].view, size_of(options, &cases.items[i], true))) {
            mr_say("%s is too deep for --unroll, whose loops work in plain doubles",
                   cases.items[i].name);
            status = MR_EXIT_USAGE;
        }
    }
    if (status == MR_EXIT_DONE) {
        struct mr_error error;
        struct mr_report output;
        struct mr_output plot = {0};
        if (!mr_report_open(&output, options->json, &error) ||
            (options->sweep.plot &&
             !open_plot(&plot, options->sweep.plot, &output, &cases, &error)) ||
            !bench(options, &cases, &output, &plot, &error)) {
            status = mr_complain(&error, MR_EXIT_FAILED);
        }
        mr_output_close(&plot);
        mr_report_close(&output);
        free(cases.pages);
    }
    for (size_t i = 0; i < cases.count; i++) {
        mr_location_destroy(&cases.items[i]);
    }
    return status;
}
