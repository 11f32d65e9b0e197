#include "app/explorer/bench/bench.h"
#include "app/cli/open_inputs.h"
#include "app/commands/commands.h"
#include "render/compute/renderer.h"

#define MAX_PIXELS (1U << 28)

/* For a view that is not one of the benchmark's own cases. */
static const struct mr_size gpu_size = {3840, 2160};
static const struct mr_size deep_gpu_size = {1920, 1080};
static const struct mr_size cpu_size = {320, 180};

static bool check_mandelbrot_usage(const struct mr_options *options, struct mr_error *error)
{
    return (!options->all_cases ||
            MR_FAIL(error,
                    "--all is for bench cholesky; bench mandelbrot runs all its cases anyway")) &&
           (!options->solve || MR_FAIL(error, "--solve is for bench cholesky")) &&
           (!options->unroll || !options->user_file ||
            MR_FAIL(
                error,
                "--unroll charts the built-in forms; sweep does that for a file of your own")) &&
           (mr_size_pixels(options->size) <= MAX_PIXELS ||
            MR_FAIL(error, "--size: bench takes at most %u pixels", MAX_PIXELS)) &&
           (!options->plot || options->unroll ||
            MR_FAIL(error, "--plot draws the curves of --unroll; give both")) &&
           (!options->unroll || !options->deep ||
            MR_FAIL(error, "--unroll times loops in plain doubles, so it cannot go with --deep")) &&
           (!options->operands.items[1] || options->cases.count == 0 ||
            MR_FAIL(error, "give a LOCATION or --case, not both"));
}

static struct mr_location *add_case(struct mr_mandelbrot_bench *bench)
{
    mr_location_init(&bench->cases[bench->case_count]);
    return &bench->cases[bench->case_count++];
}

static enum mr_exit choose_views(const struct mr_options *options,
                                 struct mr_mandelbrot_bench *bench)
{
    const char *name = options->operands.items[1];
    if (options->cases.count > 0) {
        enum mr_exit status = MR_EXIT_DONE;
        for (size_t i = 0; status == MR_EXIT_DONE && i < options->cases.count; i++) {
            status = mr_open_location(options, options->cases.items[i], add_case(bench));
        }
        return status;
    }
    if (name || mr_options_change_view(options)) {
        return mr_open_location(options, name, add_case(bench));
    }
    for (size_t i = 0; i < mr_location_count(); i++) {
        struct mr_error error;
        struct mr_location *location = add_case(bench);
        if (!mr_location_built_in(location, i, &error)) {
            return mr_complain(&error, MR_EXIT_FAILED);
        }
        if (location->gpu_size.width == 0 ||
            mr_view_is_deep(&location->view, location->gpu_size) != options->deep) {
            mr_location_destroy(&bench->cases[--bench->case_count]);
        }
    }
    return MR_EXIT_DONE;
}

/* Gives a case its sizes and its name in the report. */
static enum mr_exit complete_case(const struct mr_options *options, struct mr_location *location)
{
    bool deep = mr_view_is_deep(&location->view, gpu_size);
    if (options->size.width) {
        location->gpu_size = location->cpu_size = options->size;
    } else if (location->gpu_size.width == 0 || (deep && options->has_span)) {
        location->gpu_size = deep ? deep_gpu_size : gpu_size;
        location->cpu_size = cpu_size;
    }
    if (options->unroll && mr_view_is_deep(&location->view, location->gpu_size)) {
        mr_say("%s is too deep for --unroll, whose loops work in plain doubles", location->name);
        return MR_EXIT_USAGE;
    }
    struct mr_error error;
    if (!mr_check_julia_span(&location->view, location->gpu_size, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    /* A changed view is renamed, so that its times are not taken for the original's. */
    if (mr_options_change_view(options) && strcmp(location->name, MR_WHOLE_JULIA_NAME) != 0) {
        g_strlcat(location->name, "-changed", sizeof location->name);
    }
    return MR_EXIT_DONE;
}

static enum mr_exit bench_mandelbrot(const struct mr_options *options)
{
    struct mr_error error;
    if (!check_mandelbrot_usage(options, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    struct mr_location cases[MR_MAX_CASES];
    struct mr_output plot = {0};
    struct mr_mandelbrot_bench bench = {.cases = cases,
                                        .with_deep = options->deep,
                                        .unrolled = options->unroll,
                                        .user_file = options->user_file,
                                        .plot = options->plot ? &plot : NULL};
    enum mr_exit status = choose_views(options, &bench);
    for (size_t i = 0; status == MR_EXIT_DONE && i < bench.case_count; i++) {
        status = complete_case(options, &cases[i]);
    }
    struct mr_report report = {0};
    bool ok = status == MR_EXIT_DONE && mr_report_open(&report, options->json, &error) &&
              (!options->plot || mr_output_open(&plot, options->plot, &error)) &&
              (!plot.file || !report.output.file || !mr_output_is_same(&plot, &report.output) ||
               MR_FAIL(&error, "--json and --plot name the same file"));
    struct mr_device *device = ok ? mr_device_choice_open(&options->device, &error) : NULL;
    ok = device && mr_mandelbrot_bench_run(&bench, device, &report, &error);
    mr_device_close(device);
    mr_output_close(&plot);
    mr_report_close(&report);
    for (size_t i = 0; i < bench.case_count; i++) {
        mr_location_destroy(&cases[i]);
    }
    return ok || status != MR_EXIT_DONE ? status : mr_complain(&error, MR_EXIT_FAILED);
}

static bool choose_matrices(const struct mr_options *options, struct mr_cholesky_case *cases,
                            size_t *count, struct mr_error *error)
{
    if (options->unroll || options->plot || options->user_file) {
        return MR_FAIL(error, "--unroll, --plot and --kernel are for bench mandelbrot");
    }
    if (options->operands.count > 1 || mr_options_change_view(options) || options->size.width ||
        options->deep) {
        return MR_FAIL(error,
                       "bench cholesky takes no location, view or size; pick with --case or --all");
    }
    if (options->all_cases && options->cases.count > 0) {
        return MR_FAIL(error, "give --case or --all, not both");
    }
    int rhs = options->solve ? 1 : 0;
    for (; *count < options->cases.count; ++*count) {
        if (!mr_cholesky_case_find(options->cases.items[*count], &cases[*count], error)) {
            return MR_FAIL(error, "--case: %s", error->message);
        }
        cases[*count].rhs = rhs;
    }
    for (enum mr_precision precision = 0;
         options->cases.count == 0 && precision < MR_PRECISION_COUNT; precision++) {
        for (int n = options->all_cases ? 1 : 4; n <= MR_CHOLESKY_MAX_N;
             n += options->all_cases ? 1 : n) {
            cases[(*count)++] = (struct mr_cholesky_case){precision, n, rhs};
        }
    }
    return true;
}

static enum mr_exit bench_cholesky(const struct mr_options *options)
{
    struct mr_error error;
    struct mr_cholesky_case cases[MR_MAX_CASES];
    size_t count = 0;
    if (!choose_matrices(options, cases, &count, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    struct mr_report report;
    bool ok = mr_report_open(&report, options->json, &error);
    struct mr_device *device = ok ? mr_device_choice_open(&options->device, &error) : NULL;
    ok = device && mr_cholesky_bench_run(cases, count, device, &report, &error);
    mr_device_close(device);
    mr_report_close(&report);
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
}

enum mr_exit mr_command_bench(const struct mr_options *options)
{
    const char *family = options->operands.items[0];
    mr_signals_catch_interrupts();
    if (g_strcmp0(family, "mandelbrot") == 0) {
        return bench_mandelbrot(options);
    }
    if (g_strcmp0(family, "cholesky") == 0) {
        return bench_cholesky(options);
    }
    mr_say("bench needs to be told what to time: mandelbrot or cholesky");
    return MR_EXIT_USAGE;
}
