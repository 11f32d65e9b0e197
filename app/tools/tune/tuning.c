#include "app/tools/tune/tuning.h"

#include <inttypes.h>

#include "app/tools/source/source_file.h"
#include "app/tools/sweep/build_variants.h"
#include "app/tools/toolchain/project/compile_commands.h"

#define DEFAULT_RUN_LIMIT_S 600
#define TEXTURE_OPCODES "TEX TLD TLD4 TXD TXQ TMML TEXS TLDS TLD4S SULD SUST SUATOM SURED SUQUERY"

/* A request for a run that only lists the launches. */
static struct mr_hook_request request_of(const struct mr_tuning_params *params)
{
    return (struct mr_hook_request){.command = params->command,
                                    .limit_s = params->run_limit_s > 0 ? params->run_limit_s
                                                                       : DEFAULT_RUN_LIMIT_S};
}

bool mr_tuning_check_inputs(const struct mr_tuning *tuning, struct mr_error *error)
{
    const char *build = tuning->params.compile->build;
    const char *source = tuning->params.source;
    struct mr_compile_commands commands = {0};
    g_autofree char *text = source && !build ? mr_source_file_read(source, error) : NULL;
    bool ok = build ? mr_compile_commands_read(&commands, build, error) : !source || text;
    mr_compile_commands_destroy(&commands);
    return ok;
}

bool mr_tuning_survey(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_hooked_run *run = &tuning->first_run;
    struct mr_hook_request request = request_of(&tuning->params);
    if (!mr_hooked_run(&tuning->first_run, &request, error)) {
        return false;
    }
    mr_survey_read(&tuning->survey, run->journal);
    return tuning->survey.count > 0 ||
           MR_FAIL(error, "%.200s started CUDA, but launched no kernel%s%s",
                   request.command->items[0], run->warning.message[0] ? "; " : "",
                   run->warning.message);
}

bool mr_tuning_choose(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_survey_kernel *chosen = tuning->chosen =
        mr_survey_choose(&tuning->survey, tuning->params.compile->kernel, error);
    return chosen &&
           (tuning->params.launch <= chosen->direct_launches || chosen->direct_launches == 0 ||
            MR_FAIL(error, "--launch %u: %.200s has only %" PRIu64 "%s", tuning->params.launch,
                    chosen->names.name, chosen->direct_launches,
                    chosen->direct_launches < chosen->launches ? " outside graphs" : ""));
}

/* Also false if the SASS cannot be read; a kernel with textures then fails later, in its replay. */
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

/*
 * Asks for the kernel by its signature, since a mangled symbol can depend on the file's path. If
 * the file has no such instance of a template, asking by name instantiates it.
 */
static bool compile(struct mr_tuning *tuning, struct mr_error *error)
{
    struct mr_sweep *sweep = &tuning->sweep;
    const struct mr_cubin_kernel *kernel = tuning->kernel;
    sweep->replay = &tuning->saved.replay;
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
           mr_kernel_source_find(&tuning->source, tuning->params.source, tuning->params.compile,
                                 &tuning->survey, &tuning->cubin, tuning->kernel, error) &&
           mr_compiler_open(&tuning->sweep.compiler, &tuning->source.flags.options, NULL, error) &&
           compile(tuning, error);
}

bool mr_tuning_capture(struct mr_tuning *tuning, struct mr_error *error)
{
    struct mr_sweep *sweep = &tuning->sweep;
    struct mr_hook_request request = request_of(&tuning->params);
    request.target.bytes = (uint64_t)(tuning->params.memory_limit_mb * 1e6);
    request.symbol = tuning->kernel->symbol;
    request.module = &tuning->cubin;
    request.target.count = tuning->params.launch;
    request.target.shape = mr_survey_direct_shape(tuning->chosen, NULL)->shape;
    if (!mr_hooked_run(&tuning->second_run, &request, error) ||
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
