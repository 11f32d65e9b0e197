#include "app/cli/sweep_plan.h"
#include "app/commands/commands.h"
#include "app/tools/sweep/outputs.h"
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

static enum mr_exit finish_with_none(const struct mr_tuning *tuning,
                                     struct mr_sweep_outputs *outputs, const char *missing,
                                     const char *name, enum mr_exit status)
{
    struct mr_error error;
    json_auto_t *document = mr_tune_report_json(tuning, missing, name);
    return mr_report_write(&outputs->report, document, &error)
               ? status
               : mr_complain(&error, MR_EXIT_FAILED);
}

/* Gives the reason of each of the user's kernels, or else that of the costliest kernel. */
static enum mr_exit refuse(const struct mr_tuning *tuning, struct mr_sweep_outputs *outputs)
{
    const struct mr_tuning_kernel *first = NULL;
    for (size_t i = 0; i < tuning->count; i++) {
        const struct mr_tuning_kernel *kernel = tuning->kernels[i];
        if (!kernel->is_own && tuning->count > 1) {
            continue;
        }
        if (!first && kernel->sweep.original.compiled.rejected) {
            mr_compiled_say(&kernel->sweep.original.compiled);
        }
        mr_complain(&kernel->refusal, kernel->status);
        if (kernel->status == MR_EXIT_USAGE) {
            mr_target_loop_list(&kernel->sweep);
        }
        first = first ? first : kernel;
    }
    first = first ? first : tuning->kernels[0];
    return finish_with_none(tuning, outputs, first->refusal.message, first->surveyed->names.name,
                            first->status);
}

/* Once the kernels are known they are reported, whatever else fails. */
static enum mr_exit tune(struct mr_tuning *tuning, struct mr_sweep_outputs *outputs)
{
    struct mr_error error;
    bool prints = outputs->report.prints_table;
    if (prints) {
        mr_tune_report_print_kernels(tuning);
    }
    if (!mr_tuning_rebuild(tuning, &error)) {
        return finish_with_none(tuning, outputs, error.message, NULL,
                                mr_complain(&error, MR_EXIT_USAGE));
    }
    mr_tuning_capture(tuning);
    for (size_t i = 0; i < tuning->count; i++) {
        if (mr_tuning_sweep(tuning->kernels[i]) && prints) {
            mr_tune_report_print_sweep(tuning, tuning->kernels[i]);
        }
        if (!mr_monitor_check(&mr_console_monitor, 1, &error)) {
            return mr_complain(&error, MR_EXIT_FAILED);
        }
    }
    const struct mr_sweep *sweeps[MR_MAX_TARGETS];
    size_t count = mr_tuning_sweeps(tuning, sweeps);
    if (count == 0) {
        return refuse(tuning, outputs);
    }
    json_auto_t *document = mr_tune_report_json(tuning, NULL, NULL);
    bool ok = mr_sweep_outputs_write(outputs, sweeps, count, document, &error);
    if (prints) {
        mr_tune_report_print_summary(tuning);
    }
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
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
              mr_sweep_plan_read(&tuning->plan, options, error) &&
              mr_build_flags_read(&flags, &options->compile, NULL, "", 0, error) &&
              mr_compile_options_check(&flags.options, error);
    mr_build_flags_destroy(&flags);
    if (!options->sweep.line && !mr_plan_only_races(&tuning->plan)) {
        tuning->plan.all_lines = true;
        tuning->plan.typed_lines = "all";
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
        !mr_tuning_check_inputs(tuning, &error)) {
        return mr_complain(&error, MR_EXIT_FAILED);
    }
    g_autofree char *program = g_find_program_in_path(options->operands.items[0]);
    if (program) {
        mr_say("%s will run twice, to its end: to time its kernels, and to save their launches",
               options->operands.items[0]);
    }
    if (!mr_tuning_survey(tuning, &error)) {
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
