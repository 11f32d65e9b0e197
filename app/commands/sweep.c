#include <stdlib.h>

#include "app/cli/sweep_plan.h"
#include "app/commands/commands.h"
#include "app/tools/sweep/arguments/signature.h"
#include "app/tools/sweep/build_variants.h"
#include "app/tools/sweep/outputs.h"
#include "app/tools/sweep/search.h"
#include "app/tools/sweep/target_loop.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/toolchain/project/script_flags.h"

/* With no usable card the sweep goes on untimed, unless --device asks for CUDA. */
static bool find_gpu(struct mr_sweep *sweep, const struct mr_device_choice *choice,
                     struct mr_error *error)
{
    if (choice->spec.kind == MR_DEVICE_CPU) {
        mr_error_set(&sweep->untimed, "times need a GPU, and --device is cpu");
        return true;
    }
    sweep->has_gpu = mr_trial_parent_probe(&choice->spec, &sweep->device, error);
    if (!sweep->has_gpu) {
        mr_error_set(&sweep->untimed, "times need a GPU (%s)", error->message);
    }
    return sweep->has_gpu || choice->automatic ||
           MR_FAIL(error, "cannot use CUDA: %s", error->message);
}

static void note_missing_flags(struct mr_sweep *sweep)
{
    const struct mr_launch_shape *given = sweep->plan.shapes;
    const struct mr_cubin_kernel *kernel = sweep->original.kernel;
    struct mr_error *text = &sweep->untimed;
    if (sweep->plan.launches) {
        return;
    }
    mr_error_set(text, "%s%sa launch needs %s", text->message, text->message[0] ? ", and " : "",
                 given->grid.x    ? "--block"
                 : given->block.x ? "--grid"
                                  : "--grid and --block");
    if (sweep->plan.arguments.count == 0 && kernel->parameter_count > 0) {
        mr_error_set(text, "%s, with an --arg for each parameter", text->message);
        mr_signature_explain(kernel, text);
    }
}

/* Compiles the file as written, so that most mistakes show before any variant is built. */
static enum mr_exit prepare(struct mr_sweep *sweep, const struct mr_compile_options *options,
                            const struct mr_compile_options *typed)
{
    struct mr_error error;
    if (!mr_compiler_open(&sweep->compiler, options, sweep->has_gpu ? &sweep->device : NULL,
                          &error) ||
        !mr_build_variants_original(sweep, &error)) {
        if (sweep->original.compiled.rejected) {
            mr_compiled_say(&sweep->original.compiled);
        }
        return mr_complain(&error, MR_EXIT_FAILED);
    }
    if (!mr_search_prepare(sweep, typed, &error)) {
        mr_say("%s", error.message);
        mr_target_loop_list(sweep);
        return MR_EXIT_USAGE;
    }
    note_missing_flags(sweep);
    return MR_EXIT_DONE;
}

static bool report(const struct mr_sweep *sweep, struct mr_sweep_outputs *outputs, bool markdown,
                   struct mr_error *error)
{
    if (outputs->report.prints_table) {
        mr_sweep_report_print(sweep, markdown);
    }
    json_t *document = mr_sweep_report_json(sweep);
    bool ok = mr_sweep_outputs_write(outputs, &sweep, 1, document, error);
    json_decref(document);
    return ok;
}

/* The flags of the source, and which string is swept if the source is a script. */
static bool read_source(struct mr_sweep *sweep, struct mr_build_flags *flags,
                        struct mr_script *script, const struct mr_compile_options *typed,
                        struct mr_error *error)
{
    const struct mr_plan *plan = &sweep->plan;
    int card = sweep->has_gpu ? mr_gpu_arch(&sweep->device) : 0;
    if (!mr_script_is_one(plan->path)) {
        return mr_build_flags_read(flags, typed, typed->build, plan->path, card, error);
    }
    const char *file = plan->lines->file;
    uint32_t line =
        plan->line_count > 0 && (!file || mr_script_is_one(file)) ? plan->lines->line : 0;
    const struct mr_script_module *module =
        mr_script_read(script, plan->path, error) &&
                mr_script_say_templates(script, plan->path, error)
            ? mr_script_choose(script, typed->kernel, line, error)
            : NULL;
    if (module && *module->note) {
        mr_say("%s", module->note);
    }
    sweep->string = module ? module->source : NULL;
    return module && mr_script_flags_read(flags, typed, module, card, error);
}

static enum mr_exit run(struct mr_sweep *sweep, struct mr_sweep_outputs *outputs,
                        struct mr_build_flags *flags, struct mr_script *script,
                        const struct mr_options *options)
{
    struct mr_error error;
    if (!mr_sweep_plan_read(&sweep->plan, options, &error) ||
        !mr_compile_options_check(&options->compile, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    if (!find_gpu(sweep, &options->device, &error)) {
        return mr_complain(&error, MR_EXIT_FAILED);
    }
    if (!read_source(sweep, flags, script, &options->compile, &error) ||
        !mr_compile_options_check(&flags->options, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    sweep->plan.path = flags->source;
    mr_build_flags_say(flags);
    mr_signals_catch_interrupts_briefly();
    if (!mr_sweep_outputs_open(outputs, options->json, options->plot, options->sweep.patch,
                               &error)) {
        return mr_complain(&error, MR_EXIT_FAILED);
    }
    enum mr_exit status = prepare(sweep, &flags->options, &options->compile);
    if (status != MR_EXIT_DONE) {
        return status;
    }
    status = mr_search_run(sweep, &error);
    status = status == MR_EXIT_DONE && !report(sweep, outputs, options->markdown, &error)
                 ? MR_EXIT_FAILED
                 : status;
    return status == MR_EXIT_DONE ? status : mr_complain(&error, status);
}

enum mr_exit mr_command_sweep(const struct mr_options *options)
{
    struct mr_error error;
    struct mr_sweep_outputs outputs = {0};
    struct mr_build_flags flags = {0};
    g_auto(mr_script) script = {0};
    struct mr_sweep *sweep = mr_allocate(1, sizeof *sweep, &error);
    if (!sweep) {
        return mr_complain(&error, MR_EXIT_FAILED);
    }
    enum mr_exit status = run(sweep, &outputs, &flags, &script, options);
    mr_sweep_outputs_close(&outputs);
    mr_sweep_destroy(sweep);
    mr_build_flags_destroy(&flags);
    free(sweep);
    return status;
}
