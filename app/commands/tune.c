#include "app/cli/sweep_plan.h"
#include "app/commands/commands.h"
#include "app/tools/sweep/outputs.h"
#include "app/tools/sweep/search.h"
#include "app/tools/sweep/target_loop.h"
#include "app/tools/tune/tune_report.h"

static void say_output(const struct mr_hooked_run *run)
{
    size_t length = strlen(run->output);
    if (length > 0) {
        mr_say("its last output was:");
        fprintf(stderr, "%s%s", run->output, run->output[length - 1] == '\n' ? "" : "\n");
    }
}

static enum mr_exit find_launch(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_sweep *sweep = &tuning->sweep;
    if (!mr_tuning_choose(tuning, error)) {
        return MR_EXIT_USAGE;
    }
    if (!mr_tuning_rebuild(tuning, error)) {
        if (sweep->original.compiled.rejected) {
            mr_compiled_say(&sweep->original.compiled);
        }
        return MR_EXIT_FAILED;
    }
    if (!mr_search_prepare(&tuning->sweep, error)) {
        return MR_EXIT_USAGE;
    }
    if (sweep->loop_count == 0 && sweep->plan.macro_count == 0) {
        mr_error_set(error,
                     "%.200s has no loop to unroll; --kernel picks another, and --vary a macro",
                     tuning->kernel->name);
        return MR_EXIT_FAILED;
    }
    return mr_tuning_capture(tuning, error) ? MR_EXIT_DONE : MR_EXIT_FAILED;
}

/* Once the kernels are known they are reported, whatever else fails. */
static enum mr_exit tune(struct mr_tuning *tuning, struct mr_sweep_outputs *outputs)
{
    struct mr_error error;
    if (outputs->report.prints_table) {
        mr_tune_report_print_kernels(tuning);
    }
    enum mr_exit status = find_launch(tuning, &error);
    if (status == MR_EXIT_DONE && (mr_search_run(&tuning->sweep, &error) != MR_EXIT_DONE ||
                                   !mr_tuning_check_control(tuning, &error))) {
        status = MR_EXIT_FAILED;
    }
    if (status != MR_EXIT_DONE) {
        mr_complain(&error, status);
    } else if (outputs->report.prints_table) {
        mr_tune_report_print_sweep(tuning);
    }
    if (status == MR_EXIT_USAGE) {
        mr_target_loop_list(&tuning->sweep);
    }
    if (!mr_monitor_check(&mr_console_monitor, 1, &error)) {
        return MR_EXIT_FAILED;
    }
    json_auto_t *document =
        mr_tune_report_json(tuning, status == MR_EXIT_DONE ? NULL : error.message);
    bool ok = status == MR_EXIT_DONE
                  ? mr_sweep_outputs_write(outputs, &tuning->sweep, document, &error)
                  : mr_report_write(&outputs->report, document, &error);
    return ok ? status : mr_complain(&error, MR_EXIT_FAILED);
}

/* A failure is a usage error. */
static bool read_options(struct mr_tuning *tuning, const struct mr_options *options,
                         struct mr_error *error)
{
    tuning->params = (struct mr_tuning_params){.command = &options->operands,
                                               .compile = &options->compile,
                                               .source = options->tune.source,
                                               .launch = options->tune.launch,
                                               .run_limit_s = options->tune.run_limit_s,
                                               .memory_limit_mb = options->tune.memory_limit_mb,
                                               .markdown = options->markdown};
    struct mr_build_flags flags = {0};
    bool ok = (options->operands.count > 0 ||
               MR_FAIL(error,
                       "tune needs a program: tune [OPTION...] -- PROGRAM [ARG...]; see --help")) &&
              mr_sweep_plan_read(&tuning->sweep.plan, options, error) &&
              mr_build_flags_read(&flags, &options->compile, NULL, "", 0, error) &&
              mr_compile_options_check(&flags.options, error);
    mr_build_flags_destroy(&flags);
    if (!options->sweep.line) {
        tuning->sweep.plan.all_lines = true;
        tuning->sweep.plan.typed_lines = "all";
    }
    return ok;
}

static enum mr_exit run(struct mr_tuning *tuning, struct mr_sweep_outputs *outputs,
                        const struct mr_options *options)
{
    struct mr_error error;
    if (!read_options(tuning, options, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    mr_signals_catch_interrupts();
    if (!mr_sweep_outputs_open(outputs, options->json, options->plot, options->sweep.patch,
                               &error) ||
        !mr_tuning_check_inputs(tuning, &error) || !mr_tuning_survey(tuning, &error)) {
        mr_complain(&error, MR_EXIT_FAILED);
        say_output(&tuning->first_run);
        return MR_EXIT_FAILED;
    }
    return tune(tuning, outputs);
}

enum mr_exit mr_command_tune(const struct mr_options *options)
{
    struct mr_sweep_outputs outputs = {0};
    g_autofree struct mr_tuning *tuning = g_new0(struct mr_tuning, 1);
    enum mr_exit status = run(tuning, &outputs, options);
    mr_sweep_outputs_close(&outputs);
    mr_tuning_destroy(tuning);
    return status;
}
