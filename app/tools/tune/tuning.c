#include "app/tools/tune/tuning.h"

#include <inttypes.h>

#include "app/support/text.h"
#include "app/tools/source/script.h"
#include "app/tools/source/source_file.h"
#include "app/tools/sweep/search.h"
#include "app/tools/toolchain/project/compile_commands.h"
#include "app/tools/tune/aliasing.h"
#include "app/tools/tune/cleared_outputs.h"
#include "app/tools/tune/rebuild.h"

#define DEFAULT_RUN_LIMIT_S 600
#define LEAST_SHARE 0.05 /* of the time of the user's own kernels */
#define MOST_SEARCHES 40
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
    return ok && mr_hooked_run_check(error);
}

bool mr_tuning_survey(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_hooked_run *run = &tuning->first_run;
    struct mr_hook_request request = request_of(&tuning->params);
    if (!mr_hooked_run(&tuning->first_run, &request, error)) {
        return false;
    }
    mr_survey_read(&tuning->survey, run->journal);
    tuning->compiles = mr_seen_compiles_read(run->journal);
    return tuning->survey.count > 0 ||
           MR_FAIL(error, "%.200s started CUDA, but launched no kernel%s%s",
                   request.command->items[0], run->warning.message[0] ? "; " : "",
                   run->warning.message);
}

/* Also false if the SASS cannot be read; a kernel with textures then fails later, in its replay. */
static bool uses_textures(const struct mr_tuning_kernel *kernel)
{
    struct mr_sass sass = {0};
    struct mr_error unreadable;
    bool found = false;
    if (mr_sass_can_read(kernel->cubin.arch, &unreadable) &&
        mr_sass_read(&sass, &kernel->cubin, kernel->code, &unreadable)) {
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

static bool check_replayable(const struct mr_tuning *tuning, const struct mr_tuning_kernel *kernel,
                             struct mr_error *error)
{
    const char *name = kernel->surveyed->names.name;
    if (tuning->survey.has_several_cards) {
        return MR_FAIL(error, "the program runs on several cards, and a replay has only one; "
                              "CUDA_VISIBLE_DEVICES can hold it to one");
    }
    if (kernel->surveyed->direct_launches == 0) {
        return MR_FAIL(error,
                       "%.200s cannot be replayed: only graphs launch it, and those show no "
                       "arguments; launch it directly once",
                       name);
    }
    if (mr_survey_has_namesake(&tuning->survey, kernel->surveyed)) {
        return MR_FAIL(error,
                       "the program has different kernels that are all called %.200s, and their "
                       "launches cannot be told apart; give each its own name",
                       name);
    }
    return !uses_textures(kernel) ||
           MR_FAIL(error,
                   "%.200s cannot be replayed: it uses a texture or a surface, which cannot "
                   "leave its process",
                   name);
}

static void find_source(struct mr_tuning *tuning, struct mr_tuning_kernel *kernel, bool insists)
{
    /* A script is no file to compile, and only starts the search. */
    const char *path = tuning->params.source;
    struct mr_kernel_source_params params = {path && !mr_script_is_one(path) ? path : NULL,
                                             tuning->params.compile->build,
                                             &tuning->survey,
                                             tuning->compiles,
                                             &tuning->tree,
                                             &kernel->cubin,
                                             kernel->code,
                                             insists};
    mr_kernel_source_destroy(&kernel->source);
    kernel->is_own =
        kernel->code && mr_kernel_source_find(&kernel->source, &params, &kernel->refusal);
    kernel->status = kernel->is_own ? MR_EXIT_DONE : MR_EXIT_FAILED;
}

static struct mr_tuning_kernel *take_up(struct mr_tuning *tuning,
                                        const struct mr_survey_kernel *surveyed)
{
    struct mr_tuning_kernel *kernel = g_new0(struct mr_tuning_kernel, 1);
    tuning->kernels = g_renew(struct mr_tuning_kernel *, tuning->kernels, tuning->count + 1);
    tuning->kernels[tuning->count++] = kernel;
    kernel->surveyed = surveyed;
    kernel->sweep.plan = tuning->plan;
    kernel->sweep.replay = &kernel->saved.replay;
    kernel->code = mr_survey_find_code(&tuning->survey, surveyed, &kernel->cubin, &kernel->refusal);
    find_source(tuning, kernel, false);
    return kernel;
}

static void drop_last(struct mr_tuning *tuning)
{
    struct mr_tuning_kernel *kernel = tuning->kernels[--tuning->count];
    mr_sweep_destroy(&kernel->sweep);
    mr_saved_launch_destroy(&kernel->saved);
    mr_build_flags_destroy(&kernel->flags);
    mr_kernel_source_destroy(&kernel->source);
    mr_cubin_destroy(&kernel->cubin);
    g_free(kernel);
}

/* Whether every file of --against has the kernel's name. */
static bool has_rivals(const struct mr_plan *plan, const struct mr_survey_kernel *kernel)
{
    size_t length = 0;
    const char *start = mr_text_bare_name(kernel->names.name, &length);
    g_autofree char *name = g_regex_escape_string(start, (int)length);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*\\(", name);
    bool has_all = true;
    for (size_t i = 0; has_all && i < plan->against.count; i++) {
        struct mr_error unreadable;
        g_autofree char *text = mr_source_file_read(plan->against.items[i], &unreadable);
        has_all = text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
    }
    return has_all;
}

/* These options speak of one kernel, which is then the costliest of the user's own. */
static bool wants_one(const struct mr_tuning *tuning)
{
    const struct mr_plan *plan = &tuning->plan;
    return plan->kernel || tuning->params.launch > 0 || plan->line_count > 0 ||
           plan->macro_count > 0 || plan->against.count > 0;
}

/* Takes up the user's costly kernels, and those of libraries that cost more than one of them. */
static void choose_own(struct mr_tuning *tuning)
{
    double own_ms = 0;
    for (size_t i = 0; i < tuning->survey.count && tuning->count < MOST_SEARCHES; i++) {
        const struct mr_survey_kernel *kernel = &tuning->survey.kernels[i];
        if (own_ms > 0 && (wants_one(tuning) || kernel->total_ms < LEAST_SHARE * own_ms)) {
            break;
        }
        if (has_rivals(&tuning->plan, kernel) && take_up(tuning, kernel)->is_own) {
            own_ms += kernel->total_ms;
        }
    }
    while (tuning->count > 1 &&
           (own_ms == 0 ||
            tuning->kernels[tuning->count - 1]->surveyed->total_ms < LEAST_SHARE * own_ms)) {
        drop_last(tuning);
    }
}

static bool choose(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_survey_kernel *named =
        mr_survey_choose(&tuning->survey, tuning->plan.kernel, error);
    if (!named) {
        return false;
    }
    if (tuning->plan.kernel) {
        take_up(tuning, named);
    } else {
        choose_own(tuning);
    }
    if (tuning->count == 1 && !tuning->kernels[0]->is_own) {
        find_source(tuning, tuning->kernels[0], true);
    }
    return tuning->count > 0 ||
           MR_FAIL(error,
                   "--against: the program launched no kernel that %.200s has; its costliest is "
                   "'%.200s'",
                   tuning->plan.against.count > 1 ? "each file" : tuning->plan.against.items[0],
                   named->names.name);
}

static enum mr_exit rebuild(struct mr_tuning *tuning, struct mr_tuning_kernel *kernel,
                            struct mr_error *error)
{
    const struct mr_survey_kernel *surveyed = kernel->surveyed;
    const struct mr_compile_options *typed = tuning->params.compile;
    if (surveyed->direct_launches > 0 && tuning->params.launch > surveyed->direct_launches) {
        mr_error_set(error, "--launch %u: %.200s has only %" PRIu64 "%s", tuning->params.launch,
                     surveyed->names.name, surveyed->direct_launches,
                     surveyed->direct_launches < surveyed->launches ? " outside graphs" : "");
        return MR_EXIT_USAGE;
    }
    struct mr_rebuild job = {&kernel->sweep, typed,        &kernel->source, &tuning->tree,
                             &kernel->cubin, kernel->code, &kernel->flags};
    if (!check_replayable(tuning, kernel, error) || !mr_rebuild_original(&job, error)) {
        return MR_EXIT_FAILED;
    }
    return mr_search_prepare(&kernel->sweep, typed, error) ? MR_EXIT_DONE : MR_EXIT_USAGE;
}

bool mr_tuning_rebuild(struct mr_tuning *tuning, struct mr_error *error)
{
    const struct mr_record *start = mr_record_next(tuning->survey.journal, NULL, MR_RECORD_START);
    mr_source_tree_init(&tuning->tree, mr_record_payload(start), tuning->params.command,
                        tuning->params.source);
    if (!choose(tuning, error)) {
        return false;
    }
    size_t ready = 0;
    for (size_t i = 0; i < tuning->count; i++) {
        struct mr_tuning_kernel *kernel = tuning->kernels[i];
        if (kernel->is_own && ready == MR_MAX_TARGETS) {
            mr_error_set(&kernel->refusal,
                         "one run tunes at most %d kernels; --kernel picks this one",
                         MR_MAX_TARGETS);
            kernel->status = MR_EXIT_FAILED;
        } else if (kernel->is_own) {
            kernel->status = rebuild(tuning, kernel, &kernel->refusal);
            ready += kernel->status == MR_EXIT_DONE;
        }
    }
    return true;
}

static struct mr_hook_target target_of(const struct mr_tuning *tuning,
                                       const struct mr_tuning_kernel *kernel)
{
    struct mr_hook_target target = {kernel->code, &kernel->cubin, .launch = tuning->params.launch};
    if (target.launch == 0) {
        target.shape = mr_survey_direct_shape(kernel->surveyed, NULL)->shape;
        target.launch = mr_survey_typical_launch(&tuning->survey, kernel->surveyed, &target.shape);
    }
    return target;
}

static void give_launch(struct mr_tuning_kernel *kernel)
{
    struct mr_sweep *sweep = &kernel->sweep;
    struct mr_error error;
    sweep->plan.shapes[0] = kernel->saved.record->shape;
    sweep->plan.launches = true;
    struct mr_device_spec card = {.kind = MR_DEVICE_CUDA, .index = kernel->saved.record->device};
    sweep->has_gpu = mr_trial_parent_probe(&card, &sweep->device, &error);
    if (!sweep->has_gpu) {
        mr_error_set(&sweep->untimed, "times need the program's GPU (%s)", error.message);
    }
}

void mr_tuning_capture(struct mr_tuning *tuning)
{
    struct mr_tuning_kernel *kernels[MR_MAX_TARGETS];
    struct mr_hook_request request = request_of(&tuning->params);
    request.most_bytes = (uint64_t)(tuning->params.memory_limit_mb * 1e6);
    for (size_t i = 0; i < tuning->count; i++) {
        if (tuning->kernels[i]->status == MR_EXIT_DONE) {
            kernels[request.target_count] = tuning->kernels[i];
            request.targets[request.target_count++] = target_of(tuning, tuning->kernels[i]);
        }
    }
    struct mr_error error;
    unsigned count = request.target_count;
    bool ran = count > 0 && mr_hooked_run(&tuning->second_run, &request, &error);
    for (unsigned i = 0; i < count; i++) {
        struct mr_tuning_kernel *kernel = kernels[i];
        if (ran && mr_saved_launch_read(&kernel->saved, &tuning->second_run, i + 1, &kernel->cubin,
                                        kernel->code, &error)) {
            give_launch(kernel);
            struct mr_restrict *change = &kernel->sweep.restriction;
            mr_aliasing_check(change, &kernel->saved, tuning->second_run.journal, &tuning->survey,
                              kernel->surveyed, &change->doubt);
        } else {
            kernel->status = MR_EXIT_FAILED;
            kernel->refusal = error;
        }
    }
}

static bool check_control(const struct mr_tuning_kernel *kernel, struct mr_error *error)
{
    const struct mr_variant_outcome *control = &kernel->sweep.tables->rows->outcome;
    const char *note = control->note.message;
    return !control->failed ||
           MR_FAIL(error,
                   "%.100s cannot be replayed: %.*s; it may use memory that was not saved, such as "
                   "the host's or the device's heap, or pointers to functions",
                   kernel->code->name, (int)strcspn(note, ";"), note);
}

double mr_tuning_mean_ms(const struct mr_tuning_kernel *kernel)
{
    const struct mr_survey_shape *shape =
        mr_survey_direct_shape(kernel->surveyed, &kernel->saved.record->shape);
    return shape ? shape->total_ms / (double)shape->launches : 0;
}

bool mr_tuning_sweep(struct mr_tuning_kernel *kernel)
{
    if (kernel->status != MR_EXIT_DONE) {
        return false;
    }
    mr_cleared_outputs_find(&kernel->saved, &kernel->sweep, mr_tuning_mean_ms(kernel),
                            &mr_console_monitor);
    if (mr_search_run(&kernel->sweep, &kernel->refusal) != MR_EXIT_DONE ||
        !check_control(kernel, &kernel->refusal)) {
        kernel->status = MR_EXIT_FAILED;
    }
    return kernel->status == MR_EXIT_DONE;
}

size_t mr_tuning_sweeps(const struct mr_tuning *tuning,
                        const struct mr_sweep *sweeps[MR_MAX_TARGETS])
{
    size_t count = 0;
    for (size_t i = 0; i < tuning->count; i++) {
        if (tuning->kernels[i]->status == MR_EXIT_DONE) {
            sweeps[count++] = &tuning->kernels[i]->sweep;
        }
    }
    return count;
}

void mr_tuning_destroy(struct mr_tuning *tuning)
{
    while (tuning->count > 0) {
        drop_last(tuning);
    }
    g_free((void *)tuning->kernels);
    mr_source_tree_destroy(&tuning->tree);
    g_clear_pointer(&tuning->compiles, g_array_unref);
    mr_survey_destroy(&tuning->survey);
    mr_hooked_run_destroy(&tuning->second_run);
    mr_hooked_run_destroy(&tuning->first_run);
}
