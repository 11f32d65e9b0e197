#include "app/tools/tune/tuning.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/cli/sweep_plan.h"
#include "app/tools/sweep/build_variants.h"
#include "app/tools/toolchain/project/compile_commands.h"
#include "render/support/number.h"

#define DEFAULT_RUN_LIMIT_S 600
#define TEXTURE_OPCODES "TEX TLD TLD4 TXD TXQ TMML TEXS TLDS TLD4S SULD SUST SUATOM SURED SUQUERY"

static bool blame(const char *option, struct mr_error *error)
{
    return MR_FAIL(error, "%s: %s", option, error->message);
}

bool mr_tuning_read_options(struct mr_tuning *tuning, const struct mr_options *options,
                            struct mr_error *error)
{
    const struct mr_tune_options *given = &options->tune;
    struct mr_hook_request *request = &tuning->request;
    *request =
        (struct mr_hook_request){.command = &options->operands, .limit_s = DEFAULT_RUN_LIMIT_S};
    tuning->options = *options;
    tuning->options.sweep.line = options->sweep.line ? options->sweep.line : "all";
    tuning->sweep.replay = &tuning->saved.replay;
    struct mr_build_flags flags = {0};
    double limit_mb = 0;
    bool ok = (options->operands.count > 0 ||
               MR_FAIL(error,
                       "tune needs a program: tune [OPTION...] -- PROGRAM [ARG...]; see --help")) &&
              (!given->launch ||
               mr_number_read_whole(given->launch, 1, UINT32_MAX, &tuning->launch, error) ||
               blame("--launch", error)) &&
              (!given->run_limit ||
               mr_number_read(given->run_limit, 0.01, 1e6, &request->limit_s, error) ||
               blame("--run-limit", error)) &&
              (!given->memory_limit ||
               mr_number_read(given->memory_limit, 0.001, 1e9, &limit_mb, error) ||
               blame("--memory-limit", error)) &&
              mr_sweep_plan_read(&tuning->sweep.plan, &tuning->options, error) &&
              mr_build_flags_read(&flags, &options->compile, NULL, "", 0, error) &&
              mr_compile_options_check(&flags.options, error);
    mr_build_flags_destroy(&flags);
    request->target.bytes = (uint64_t)(limit_mb * 1e6);
    return ok;
}

bool mr_tuning_check_inputs(const struct mr_tuning *tuning, struct mr_error *error)
{
    const char *build = tuning->options.compile.build;
    const char *source = tuning->options.tune.source;
    struct mr_compile_commands commands = {0};
    char *text = source && !build ? mr_compile_read_source(source, error) : NULL;
    bool ok = build ? mr_compile_commands_read(&commands, build, error) : !source || text;
    mr_compile_commands_destroy(&commands);
    free(text);
    return ok;
}

bool mr_tuning_survey(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_hooked_run *run = &tuning->first_run;
    return mr_hooked_run(&tuning->first_run, &tuning->request, error) &&
           mr_survey_read(&tuning->survey, run->journal, error) &&
           (tuning->survey.count > 0 ||
            MR_FAIL(error, "%.200s started CUDA, but launched no kernel%s%s",
                    tuning->request.command->items[0], run->warning.message[0] ? "; " : "",
                    run->warning.message));
}

bool mr_tuning_choose(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_survey_kernel *chosen = tuning->chosen =
        mr_survey_choose(&tuning->survey, tuning->options.compile.kernel, error);
    return chosen && (tuning->launch <= chosen->direct_launches || chosen->direct_launches == 0 ||
                      MR_FAIL(error, "--launch %u: %.200s has only %" PRIu64 "%s", tuning->launch,
                              chosen->names.name, chosen->direct_launches,
                              chosen->direct_launches < chosen->launches ? " outside graphs" : ""));
}

/* Where the SASS cannot be read, such a kernel fails in its replay instead. */
static bool uses_textures(const struct mr_tuning *tuning)
{
    struct mr_sass sass = {0};
    struct mr_error unreadable;
    bool found = false;
    if (mr_sass_can_read(tuning->cubin.arch, &unreadable) &&
        mr_sass_read(&sass, &tuning->cubin, tuning->kernel, &unreadable)) {
        for (size_t f = 0; f < sass.function_count; f++) {
            const struct mr_sass_function *function = &sass.functions[f];
            for (size_t i = 0; i < function->count; i++) {
                found |= mr_instruction_is(&function->instructions[i], TEXTURE_OPCODES);
            }
        }
    }
    mr_sass_destroy(&sass);
    return found;
}

static bool check_replayable(struct mr_tuning *tuning, struct mr_error *error)
{
    const char *name = tuning->chosen->names.name;
    if (tuning->survey.has_several_cards) {
        return MR_FAIL(error, "the program runs on several cards, and a replay has only one; "
                              "CUDA_VISIBLE_DEVICES can hold it to one");
    }
    if (tuning->chosen->direct_launches == 0) {
        return MR_FAIL(error,
                       "%.200s cannot be replayed: only graphs launch it, and those show no "
                       "arguments; launch it directly once",
                       name);
    }
    tuning->kernel = mr_survey_find_code(&tuning->survey, tuning->chosen, &tuning->cubin, error);
    return tuning->kernel &&
           (!uses_textures(tuning) ||
            MR_FAIL(error,
                    "%.200s cannot be replayed: it uses a texture or a surface, which cannot "
                    "leave its process",
                    name));
}

/* By its signature, which no file's path is part of; or, where the file has no instance, by name.
 */
static bool compile(struct mr_tuning *tuning, struct mr_error *error)
{
    struct mr_sweep *sweep = &tuning->sweep;
    const struct mr_cubin_kernel *kernel = tuning->kernel;
    sweep->plan.path = tuning->source.flags.source;
    sweep->compiler.options.kernel = kernel->signature;
    if (mr_build_variants_original(sweep, error)) {
        return true;
    }
    if (sweep->original.compiled.rejected) {
        return MR_FAIL(error,
                       "%s; give the build's flags with -p BUILD_DIR, or with -I, -D and --flag",
                       error->message);
    }
    struct mr_error ignored;
    sweep->compiler.options.kernel = kernel->name;
    return sweep->original.compiled.cubin &&
           ((strchr(kernel->name, '<') && mr_build_variants_original(sweep, &ignored)) ||
            MR_FAIL(error, "%.150s is not the kernel's source: %s", sweep->plan.path,
                    error->message));
}

bool mr_tuning_rebuild(struct mr_tuning *tuning, struct mr_error *error)
{
    return check_replayable(tuning, error) &&
           mr_kernel_source_find(&tuning->source, &tuning->options, &tuning->survey, &tuning->cubin,
                                 tuning->kernel, error) &&
           mr_compiler_open(&tuning->sweep.compiler, &tuning->source.flags.options, NULL, error) &&
           compile(tuning, error);
}

bool mr_tuning_capture(struct mr_tuning *tuning, struct mr_error *error)
{
    struct mr_sweep *sweep = &tuning->sweep;
    struct mr_hook_request *request = &tuning->request;
    request->symbol = tuning->kernel->symbol;
    request->module = &tuning->cubin;
    request->target.count = tuning->launch;
    request->target.shape = mr_survey_direct_shape(tuning->chosen, NULL)->shape;
    if (!mr_hooked_run(&tuning->second_run, request, error) ||
        !mr_saved_launch_read(&tuning->saved, &tuning->second_run, &tuning->cubin, tuning->kernel,
                              error)) {
        return false;
    }
    sweep->plan.shapes[0] = tuning->saved.record->shape;
    sweep->plan.launches = true;
    struct mr_device_spec card = {.kind = MR_DEVICE_CUDA, .index = tuning->saved.record->device};
    sweep->has_gpu = mr_trial_parent_probe(&card, &sweep->device, error);
    if (!sweep->has_gpu) {
        mr_error_set(&sweep->untimed, "times need the program's GPU (%s)", error->message);
    }
    return true;
}

bool mr_tuning_check_control(const struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_variant_outcome *control = &tuning->sweep.tables->rows->outcome;
    const char *note = control->note.message;
    return !control->failed ||
           MR_FAIL(error,
                   "%.100s cannot be replayed: %.*s; it may use memory that was not saved, such as "
                   "the host's or the device's heap, or pointers to functions",
                   tuning->kernel->name, (int)strcspn(note, ";"), note);
}

void mr_tuning_destroy(struct mr_tuning *tuning)
{
    mr_sweep_destroy(&tuning->sweep);
    mr_saved_launch_destroy(&tuning->saved);
    mr_kernel_source_destroy(&tuning->source);
    mr_cubin_destroy(&tuning->cubin);
    mr_survey_destroy(&tuning->survey);
    mr_hooked_run_destroy(&tuning->second_run);
    mr_hooked_run_destroy(&tuning->first_run);
}
