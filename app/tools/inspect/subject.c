#include "app/tools/inspect/subject.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/console.h"
#include "app/support/signals.h"
#include "app/support/text.h"
#include "app/tools/analysis/analyse.h"
#include "app/tools/analysis/second_compile.h"
#include "app/tools/source/source_file.h"
#include "app/tools/toolchain/binary.h"
#include "app/tools/toolchain/built_in_cubin.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/toolchain/line_table.h"
#include "app/tools/toolchain/project/script_flags.h"
#include "app/tools/user_compile/user_compile.h"
#include "kernels/device/cuda.h"

#define MOST_KERNELS 1000

bool mr_subject_is_built_in(const char *name)
{
    return mr_built_in_cubin_is_name(name) && !mr_binary_is_one(name);
}

static void destroy(struct mr_subject *subject)
{
    mr_analysis_destroy(&subject->analysis);
    mr_compiled_destroy(&subject->compiled);
    free(subject->compiler);
}

static bool load_built_in(struct mr_subject *subject, const struct mr_compile_options *options,
                          struct mr_error *error)
{
    int card = options->arch ? mr_gpu_arch_from_name(options->arch) : mr_gpu_arch_of_first_card();
    struct mr_built_in_facts facts;
    if (!mr_built_in_cubin_load(&subject->compiled, &facts, subject->name, card, error)) {
        return access(subject->name, F_OK) == 0 &&
               MR_FAIL(error, "%s; for the file here, write ./%s", error->message, subject->name);
    }
    if (options->arch && !facts.runs) {
        return MR_FAIL(error, "this build has no machine code for %s: it was made by %s",
                       options->arch, mr_cuda_build());
    }
    memcpy(subject->arch, facts.arch, sizeof subject->arch);
    subject->card = facts.runs ? card : 0;
    subject->compiler = g_strdup_printf("%s, -lineinfo%s", mr_cuda_build(),
                                        strchr(subject->name, '/') ? "" : " --fmad=false");
    snprintf(subject->note, sizeof subject->note, "This is the program's own %s code%s.",
             facts.arch,
             options->arch ? ""
             : facts.runs  ? ", which the card runs"
             : facts.jit   ? "; the card runs code that its driver compiles from the PTX instead"
                           : "; with no card here, it is not running");
    return mr_analyse(&subject->analysis, &subject->compiled, subject->name, error);
}

/* A file with only an `iterate` function has no kernel, so it is compiled into the explorer's. */
static bool compile_user_loop(struct mr_subject *subject, const struct mr_compiler *compiler,
                              const char *path, struct mr_error *error)
{
    g_autofree char *text = mr_source_file_read(path, error);
    if (text && strstr(text, "iterate") && !strstr(text, "__global__")) {
        g_auto(mr_compiled) whole = {0};
        struct mr_error ignored;
        if (mr_user_compile_with(&whole, compiler, (struct mr_user_source){path, text}, &ignored)) {
            struct mr_compiled bare = subject->compiled;
            subject->compiled = whole;
            whole = bare;
        }
    }
    return text;
}

/* `text` is NULL unless the source is a script's string. */
static bool compile(struct mr_subject *subject, struct mr_build_flags *flags, const char *text,
                    struct mr_error *error)
{
    struct mr_compiler compiler;
    mr_build_flags_say(flags);
    if (flags->is_relocatable) {
        mr_names_add(&flags->options.extra, "-rdc=true");
    }
    if (!mr_sass_available(error) || !mr_compiler_open(&compiler, &flags->options, NULL, error) ||
        !mr_sass_can_read(mr_gpu_arch_from_name(compiler.arch), error)) {
        return false;
    }
    subject->compiler = mr_compiler_describe(&compiler);
    memcpy(subject->arch, compiler.arch, sizeof subject->arch);
    struct mr_compile_input input = {flags->source, .text = text};
    bool ok = mr_compile(&subject->compiled, &compiler, &input, error);
    if (ok || subject->compiled.rejected) {
        mr_compiled_say(&subject->compiled);
    }
    bool is_bare = ok && !text && !strstr(subject->compiled.ptx, ".entry");
    ok = ok && (!is_bare || compile_user_loop(subject, &compiler, flags->source, error)) &&
         mr_analyse(&subject->analysis, &subject->compiled, compiler.options.kernel, error);
    if (ok && !is_bare) {
        mr_second_compile_settle(&subject->analysis, &compiler, &input);
    }
    return ok;
}

static bool load_source(struct mr_subject *subject, const char *path,
                        const struct mr_compile_options *options, struct mr_error *error)
{
    struct mr_build_flags flags;
    bool ok = mr_build_flags_read(&flags, options, options->build, path, 0, error) &&
              compile(subject, &flags, NULL, error);
    mr_build_flags_destroy(&flags);
    return ok;
}

static struct mr_subject *add_subject(struct mr_subjects *subjects, const char *name)
{
    subjects->items = g_renew(struct mr_subject, subjects->items, subjects->count + 1);
    subjects->items[subjects->count] = (struct mr_subject){.name = name};
    return &subjects->items[subjects->count++];
}

static bool add_module(struct mr_subjects *subjects, const char *name,
                       const struct mr_script_module *module,
                       const struct mr_compile_options *options, struct mr_error *error)
{
    struct mr_subject *subject = add_subject(subjects, name);
    struct mr_build_flags flags;
    bool ok = mr_script_flags_read(&flags, options, module, 0, error) &&
              compile(subject, &flags, module->source->text, error);
    mr_build_flags_destroy(&flags);
    g_strlcpy(subject->note, module->note, sizeof subject->note);
    subjects->kernel_count += ok ? subject->analysis.kernel_count : 0;
    if (!ok) {
        destroy(&subjects->items[--subjects->count]);
    }
    return ok;
}

/* A module that fails gets a line, and the rest are still reported. */
static bool load_script(struct mr_subjects *subjects, const char *path,
                        const struct mr_compile_options *options, struct mr_error *error)
{
    g_auto(mr_script) script = {0};
    if (!mr_script_read(&script, path, error) || !mr_script_say_templates(&script, path, error) ||
        !mr_sass_available(error)) {
        return false;
    }
    for (size_t i = 0; i < script.count && !mr_signals_caught(); i++) {
        g_autofree char *place = g_strdup_printf("%s:%u", path, script.modules[i].line);
        const char *name = script.count > 1 ? g_intern_string(place) : path;
        if (mr_script_may_hold(&script, i, options->kernel) &&
            !add_module(subjects, name, &script.modules[i], options, error) && script.count > 1) {
            mr_say("%s: %s", place, error->message);
            mr_error_set(error, "%.200s: none of its strings gave a kernel to inspect", path);
        }
    }
    return mr_signals_caught() ? MR_FAIL(error, "cancelled") : subjects->count > 0;
}

/* Notes why a binary's loops cannot be matched to their source, if they cannot. */
static void note_sources(struct mr_subject *subject)
{
    struct mr_line_table table = {.cubin = {subject->compiled.cubin, subject->compiled.cubin_size}};
    struct mr_line_table_file file;
    bool has_lines = false;
    while (!*subject->note && mr_line_table_next(&table, &file)) {
        has_lines = true;
        bool is_missing = access(file.path, R_OK) != 0;
        if (!mr_analysis_is_system_header(file.path) &&
            (is_missing || mr_line_table_is_stale(&file))) {
            snprintf(subject->note, sizeof subject->note,
                     "%.200s %s, so its loops are not counted.", file.path,
                     is_missing ? "is not there" : "has changed since it was compiled");
        }
    }
    if (!has_lines) {
        snprintf(subject->note, sizeof subject->note,
                 "It has no line information, so loops are not counted: build it with -lineinfo.");
    }
}

static bool is_same_code(const struct mr_analysis *a, const struct mr_analysis *b)
{
    bool same = a->kernel_count == b->kernel_count;
    for (size_t i = 0; same && i < a->kernel_count; i++) {
        same = mr_cubin_same_code(a->kernels[i].kernel, b->kernels[i].kernel);
    }
    return same;
}

/*
 * Compiles a binary's source again, since that reveals macros and settles doubtful counts. The
 * result is used only if its machine code is the same as the binary's.
 */
static void prefer_rebuilt(struct mr_subject *subject, const struct mr_compile_options *options)
{
    struct mr_compile_options same = *options;
    struct mr_subject rebuilt = {.name = subject->name, .card = subject->card};
    struct mr_error why;
    same.arch = subject->arch;
    bool ok = load_source(&rebuilt, subject->compiled.aliases.source, &same, &why) &&
              (is_same_code(&subject->analysis, &rebuilt.analysis) ||
               MR_FAIL(&why, "its source and flags now give other machine code"));
    if (ok) {
        struct mr_subject read = *subject;
        *subject = rebuilt;
        rebuilt = read;
    } else if (!*subject->note) {
        snprintf(subject->note, sizeof subject->note, "-p was of no use: %.250s.", why.message);
    }
    destroy(&rebuilt);
}

/* Adds a subject if the image has a kernel that is wanted. */
static bool add_image(struct mr_subjects *subjects, const char *name,
                      const struct mr_binary_image *image, int card, const char *wanted,
                      struct mr_error *error)
{
    struct mr_subject *subject = add_subject(subjects, name);
    struct mr_compiled *compiled = &subject->compiled;
    g_auto(mr_cubin) cubin = {0};
    bool ok = mr_binary_load(compiled, image, card, error) &&
              mr_cubin_read(&cubin, compiled->cubin, compiled->cubin_size, error);
    mr_compiled_say(compiled);
    size_t matches = 0;
    const struct mr_cubin_kernel *first = NULL;
    for (size_t i = 0; ok && i < cubin.kernel_count; i++) {
        if (!wanted || mr_cubin_kernel_matches(&cubin.kernels[i], wanted)) {
            first = matches++ == 0 ? &cubin.kernels[i] : first;
        }
    }
    subjects->kernel_count += matches;
    ok = ok && (subjects->kernel_count <= MOST_KERNELS ||
                MR_FAIL(error, "it has over %d kernels: choose with --kernel, as in '%s'",
                        MOST_KERNELS, mr_cubin_kernel_label(&cubin, first)));
    subject->card = mr_gpu_arch_runs_on(cubin.arch, card) ? card : 0;
    snprintf(subject->arch, sizeof subject->arch, "sm_%d", cubin.arch);
    if (cubin.arch == image->arch) {
        memcpy(subject->arch, image->arch_name, sizeof subject->arch);
    }
    subject->compiler = g_strdup_printf(
        "%.*s%s%s%s", (int)image->unit.size, image->unit.size ? image->unit.data : "",
        image->unit.size ? ", " : "",
        image->is_ptx ? "PTX, compiled here by ptxas for " : "machine code for ", subject->arch);
    if (matches == 0) {
        destroy(&subjects->items[--subjects->count]);
    }
    return ok;
}

/* Looks in the image for the bare function name of `wanted`, which a mangled name contains. */
static bool may_hold(const struct mr_binary_image *image, const char *wanted)
{
    size_t length = 0;
    const char *name = mr_text_bare_name(wanted, &length);
    return strstr(wanted, MR_LABEL_MARK) || mr_binary_mentions(image, name, length);
}

static bool load_binary(struct mr_subjects *subjects, const char *name,
                        const struct mr_compile_options *options, struct mr_error *error)
{
    int card = options->arch ? mr_gpu_arch_from_name(options->arch) : mr_gpu_arch_of_first_card();
    g_auto(mr_binary) binary = {0};
    bool ok = mr_sass_available(error) && mr_binary_open(&binary, name, error);
    for (size_t i = 0; ok && i < binary.count; i++) {
        const struct mr_binary_image *image = &binary.images[i];
        if (mr_binary_choose(&binary, image, card) == image &&
            (!options->kernel || may_hold(image, options->kernel))) {
            ok = add_image(subjects, name, image, card, options->kernel, error) ||
                 MR_FAIL(error, "%.100s: %s", name, error->message);
        }
    }
    for (size_t i = 0; ok && i < subjects->count; i++) {
        struct mr_subject *subject = &subjects->items[i];
        ok = (!options->arch || subject->card ||
              MR_FAIL(error, "%.200s has no code that runs on %s; the nearest is for %s", name,
                      options->arch, subject->arch)) &&
             mr_analyse(&subject->analysis, &subject->compiled, options->kernel, error);
        note_sources(subject);
        if (ok && options->build && subject->compiled.aliases.source) {
            prefer_rebuilt(subject, options);
        }
    }
    if (ok && subjects->count == 0 && options->kernel) {
        return MR_FAIL(error, "%.200s has no kernel '%.150s'; without --kernel, all are listed",
                       name, options->kernel);
    }
    return ok &&
           (subjects->count > 0 || MR_FAIL(error, "%.200s has device code, but no kernel", name));
}

bool mr_subjects_load(struct mr_subjects *subjects, const char *name,
                      const struct mr_compile_options *options, struct mr_error *error)
{
    *subjects = (struct mr_subjects){0};
    if (mr_binary_is_one(name)) {
        return load_binary(subjects, name, options, error);
    }
    if (mr_script_is_one(name)) {
        return load_script(subjects, name, options, error);
    }
    struct mr_subject *subject = add_subject(subjects, name);
    bool ok = mr_subject_is_built_in(name) ? load_built_in(subject, options, error)
                                           : load_source(subject, name, options, error);
    subjects->kernel_count = subject->analysis.kernel_count;
    return ok;
}

void mr_subjects_destroy(struct mr_subjects *subjects)
{
    for (size_t i = 0; i < subjects->count; i++) {
        destroy(&subjects->items[i]);
    }
    free(subjects->items);
}

const char *mr_subject_kernel_name(const struct mr_subject *subject,
                                   const struct mr_kernel_analysis *kernel)
{
    return subject->compiled.is_built_in ? subject->name : kernel->kernel->name;
}

bool mr_subject_occupancy(struct mr_occupancy *occupancy, const struct mr_subject *subject,
                          const struct mr_kernel_analysis *kernel, size_t block)
{
    const struct mr_block_sizes *sizes = subject->sizes;
    uint32_t bound = kernel->kernel->most_threads;
    uint32_t threads = sizes->count > 0 ? sizes->threads[block % sizes->count]
                       : bound          ? bound
                                        : 256;
    return block < MR_MAX(sizes->count, 1U) &&
           mr_occupancy_find(occupancy,
                             subject->card ? subject->card : subject->analysis.cubin.arch,
                             kernel->kernel, threads, sizes->shared_bytes);
}
