#include "app/tools/tune/rebuild.h"

#include <stdlib.h>

#include "app/support/console.h"
#include "app/tools/sweep/build_variants.h"
#include "app/tools/sweep/rivals.h"

#define MOST_UNITS 6
#define MOST_FOLDERS 32
#define NO_KERNEL SIZE_MAX

/* As gcc, clang and NVRTC word it. */
#define MISSING_HEADER                                                                             \
    "(?|fatal error: (.+): No such file|error: '(.+)' file not found|(?:cannot|could not) open "   \
    "source file \"(.+?)\")"

/* The options of a Makefile are tried in this order. */
enum make_flags { UNCONDITIONAL, NONE, ALL };

/* One way to compile the kernel, and what came of it. */
struct attempt {
    struct mr_source_unit unit;
    enum make_flags make_flags;
    bool drops_flags; /* the user's --flag is left out */
    bool is_proven;   /* it gives the program's machine code, at least without the user's --flag */
    const char *folders[MOST_FOLDERS];
    size_t folder_count;
    size_t distance; /* from the program's machine code: 0 if it is the same, or NO_KERNEL */
    uint64_t hash;
};

struct job {
    const struct mr_rebuild *rebuild;
    struct attempt last; /* what the sweep's original holds */
    struct mr_error error;
};

/*
 * Compiles for the architecture of the code that ran, which may be newer than the build's if the
 * driver compiled PTX. A suffix such as the `a` of sm_90a comes from that code, or else from the
 * flags.
 */
static const char *arch_of(const struct mr_cubin *cubin, const char *of_flags)
{
    const char *suffix = mr_cubin_arch_suffix(cubin);
    const char *other = of_flags ? strpbrk(of_flags, "af") : NULL;
    g_autofree char *arch =
        g_strdup_printf("sm_%d%s", cubin->arch, *suffix || !other ? suffix : other);
    return g_intern_string(arch);
}

/* A Makefile is read only if neither a build nor the user's -D says what the macros are. */
static struct mr_names make_flags_of(const struct mr_rebuild *rebuild,
                                     const struct attempt *attempt)
{
    struct mr_names flags = {0};
    if (attempt->make_flags != NONE && !rebuild->source->build && !attempt->unit.compile &&
        rebuild->typed->defines.count == 0) {
        mr_source_tree_add_make_flags(rebuild->tree, attempt->unit.path, attempt->make_flags == ALL,
                                      &flags);
    }
    return flags;
}

static bool set_flags(const struct mr_rebuild *rebuild, const struct attempt *attempt,
                      struct mr_error *error)
{
    struct mr_build_flags *flags = rebuild->flags;
    struct mr_compile_options options = *rebuild->typed;
    options.extra = make_flags_of(rebuild, attempt);
    for (size_t i = 0; !attempt->drops_flags && i < rebuild->typed->extra.count; i++) {
        mr_names_add(&options.extra, rebuild->typed->extra.items[i]);
    }
    mr_build_flags_destroy(flags);
    const struct mr_seen_compile *seen = attempt->unit.compile;
    if (seen) {
        options.compiler = options.compiler ? options.compiler : seen->command.words[0];
        options.nvrtc = seen->nvrtc;
    }
    int card = rebuild->cubin->arch;
    bool ok = seen ? mr_build_flags_read_command(flags, &options, &seen->command, card, error)
                   : mr_build_flags_read(flags, &options, rebuild->source->build,
                                         attempt->unit.path, card, error);
    g_free((void *)options.extra.items);
    for (size_t i = 0; i < rebuild->source->folders.count; i++) {
        mr_names_add(&flags->options.includes, rebuild->source->folders.items[i]);
    }
    for (size_t i = 0; i < attempt->folder_count; i++) {
        mr_names_add(&flags->options.includes, attempt->folders[i]);
    }
    flags->options.arch =
        options.arch ? options.arch : arch_of(rebuild->cubin, flags->options.arch);
    rebuild->sweep->plan.path = seen ? attempt->unit.path : flags->source;
    rebuild->sweep->string = attempt->unit.string;
    rebuild->sweep->is_generated = attempt->unit.is_copy;
    return ok && mr_compiler_open(&rebuild->sweep->compiler, &flags->options, NULL, error);
}

/* The first group of the pattern in the compiler's log, for the caller to free; or NULL. */
static char *from_log(const struct mr_sweep *sweep, const char *pattern)
{
    const char *log = sweep->original.compiled.log;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return log && g_regex_match(regex, log, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool explain_rejection(const struct mr_rebuild *rebuild, struct mr_error *error)
{
    g_autofree char *symbol = from_log(rebuild->sweep, "Unresolved extern function '(.+)'");
    if (!symbol) {
        return MR_FAIL(error,
                       "%s; give the build's flags with -p BUILD_DIR, or with -I, -D and --flag",
                       error->message);
    }
    struct mr_cubin_kernel callee = {0};
    mr_cubin_name_kernel(&callee, symbol);
    mr_error_set(error,
                 "%.100s cannot be rebuilt: %.100s calls %.100s in another source file, and a "
                 "variant is compiled from one file, without -rdc",
                 rebuild->kernel->name, basename(rebuild->sweep->plan.path), callee.name);
    free(callee.symbol);
    free(callee.name);
    free(callee.signature);
    return false;
}

/*
 * Asks for the kernel by its signature, since a mangled symbol can depend on the file's path. If
 * the file has no such instance of a template, asking by name instantiates it.
 */
static const struct mr_cubin_kernel *compile(const struct mr_rebuild *rebuild,
                                             struct mr_error *error)
{
    struct mr_sweep *sweep = rebuild->sweep;
    const struct mr_sweep_code *code = &sweep->original;
    const struct mr_cubin_kernel *kernel = rebuild->kernel;
    struct mr_error ignored;
    sweep->compiler.options.kernel = kernel->signature;
    bool ok = mr_build_variants_original(sweep, error);
    if (!ok && code->compiled.rejected) {
        explain_rejection(rebuild, error);
    } else if (!ok && code->compiled.cubin) {
        sweep->compiler.options.kernel = kernel->name;
        ok = (strchr(kernel->name, '<') && mr_build_variants_original(sweep, &ignored)) ||
             MR_FAIL(error, "%.150s is not the source of %.100s: %s", sweep->plan.path,
                     kernel->name, error->message);
    }
    const char *name =
        code->compiled.symbol ? code->compiled.symbol : sweep->compiler.options.kernel;
    return ok ? mr_cubin_find(&code->analysis.cubin, name, error) : NULL;
}

/* False unless the compiler missed a header, and the search finds it in a new folder. */
static bool add_missing_folder(const struct mr_rebuild *rebuild, struct attempt *attempt)
{
    g_autofree char *header = from_log(rebuild->sweep, MISSING_HEADER);
    const char *folder =
        header ? mr_source_tree_header_folder(rebuild->tree, header, attempt->unit.path) : NULL;
    for (size_t i = 0; i < attempt->folder_count; i++) {
        folder = attempt->folders[i] == folder ? NULL : folder;
    }
    if (!folder || attempt->folder_count == MOST_FOLDERS) {
        return false;
    }
    attempt->folders[attempt->folder_count++] = folder;
    return true;
}

static void run(struct job *job, struct attempt *attempt)
{
    const struct mr_rebuild *rebuild = job->rebuild;
    const struct mr_cubin_kernel *own = rebuild->kernel;
    const struct mr_cubin_kernel *built = NULL;
    while (mr_monitor_check(&mr_console_monitor, 0, &job->error) &&
           set_flags(rebuild, attempt, &job->error) && !(built = compile(rebuild, &job->error)) &&
           add_missing_folder(rebuild, attempt)) {
    }
    if (built && !mr_cubin_same_parameters(built, own)) {
        mr_error_set(&job->error,
                     "the parameters of %.100s in %.150s have other sizes than the program's: the "
                     "source or its macros are not those that the program was built from",
                     own->name, attempt->unit.path);
        built = NULL;
    }
    attempt->hash = built ? built->hash : 0;
    attempt->distance = !built ? NO_KERNEL
                        : mr_cubin_same_code(built, own)
                            ? 0
                            : 1 + MR_MAX(built->code_bytes, own->code_bytes) -
                                  MR_MIN(built->code_bytes, own->code_bytes);
    job->last = *attempt;
}

/* Compiles the attempt again, unless it was the last. */
static bool return_to(struct job *job, struct attempt *attempt)
{
    if (job->last.unit.path != attempt->unit.path ||
        job->last.unit.compile != attempt->unit.compile ||
        job->last.make_flags != attempt->make_flags ||
        job->last.drops_flags != attempt->drops_flags) {
        run(job, attempt);
    }
    return attempt->distance != NO_KERNEL;
}

/* The program was built without a --flag that the user is only trying out. */
static bool prove(struct job *job, const struct attempt *attempt)
{
    struct attempt plain = *attempt;
    plain.drops_flags = true;
    if (attempt->distance > 0 && attempt->distance != NO_KERNEL &&
        job->rebuild->typed->extra.count > 0) {
        run(job, &plain);
    }
    return plain.distance == 0;
}

static struct attempt try_unit(struct job *job, struct mr_source_unit unit)
{
    struct attempt attempt = {unit, .distance = NO_KERNEL};
    struct attempt best = attempt;
    size_t counts[ALL + 1];
    for (enum make_flags kind = UNCONDITIONAL; !best.is_proven && kind <= ALL; kind++) {
        attempt.make_flags = kind;
        struct mr_names flags = make_flags_of(job->rebuild, &attempt);
        g_free((void *)flags.items);
        counts[kind] = flags.count;
        if (kind == UNCONDITIONAL || counts[kind] != counts[UNCONDITIONAL]) {
            run(job, &attempt);
            attempt.is_proven = prove(job, &attempt);
            best = kind == UNCONDITIONAL || attempt.is_proven || attempt.distance < best.distance
                       ? attempt
                       : best;
        }
    }
    return best;
}

/* Files that are equally likely, and give different code that is not the program's, need the user.
 */
static bool check_is_clear(const struct mr_rebuild *rebuild, const struct attempt *attempts,
                           size_t count, const struct attempt *best, struct mr_error *error)
{
    bool is_clear = true;
    g_autoptr(GString) paths = g_string_new("");
    for (size_t i = 0; !best->is_proven && i < count; i++) {
        if (attempts[i].distance != NO_KERNEL && attempts[i].unit.rank == best->unit.rank) {
            is_clear &= attempts[i].hash == best->hash;
            g_string_append_printf(paths, "%s %s", paths->len > 0 ? "," : "",
                                   attempts[i].unit.path);
        }
    }
    return is_clear || MR_FAIL(error,
                               "several files have %.100s, and none gives the program's machine "
                               "code; choose with --source:%s",
                               rebuild->kernel->name, paths->str);
}

/* The control has the user's --flag, so its gain shows only beside the kernel without it. */
static bool add_rival_without_flags(struct job *job, struct attempt *best)
{
    const struct mr_names *extra = &job->rebuild->typed->extra;
    struct mr_sweep *sweep = job->rebuild->sweep;
    struct attempt plain = *best;
    plain.drops_flags = true;
    return_to(job, &plain); /* as a rule, prove() has just compiled it */
    if (job->last.distance != NO_KERNEL && job->last.hash != best->hash) {
        g_autofree char *flags = g_strjoinv(" ", (char **)extra->items);
        struct mr_sweep_rival *rival =
            mr_rivals_add(sweep, "no --flag", sweep->plan.path, &sweep->compiler.options);
        rival->string = sweep->string;
        rival->lacks = g_intern_string(flags);
    }
    return return_to(job, best);
}

bool mr_rebuild_original(const struct mr_rebuild *rebuild, struct mr_error *error)
{
    const GArray *units = rebuild->source->units;
    struct job job = {.rebuild = rebuild};
    struct attempt attempts[MOST_UNITS];
    struct attempt *best = attempts;
    size_t count = 0;
    do {
        struct attempt *attempt = &attempts[count];
        *attempt = try_unit(&job, g_array_index(units, struct mr_source_unit, count++));
        if (attempt->is_proven || (attempt->distance != NO_KERNEL && best->distance == NO_KERNEL)) {
            best = attempt;
        }
    } while (!best->is_proven && count < MR_MIN(units->len, (guint)MOST_UNITS));
    if (!check_is_clear(rebuild, attempts, count, best, error)) {
        return false;
    }
    bool has_new_flags =
        rebuild->typed->extra.count > 0 && best->distance > 0 && best->distance != NO_KERNEL;
    return (has_new_flags ? add_rival_without_flags(&job, best) : return_to(&job, best)) ||
           MR_FAIL(error, "%s", job.error.message);
}
