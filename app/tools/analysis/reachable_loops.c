#include "app/tools/analysis/reachable_loops.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/source/source.h"

struct reached {
    const struct mr_source *source;
    const struct mr_written_function *function;
};

struct walk {
    const struct mr_analysis *analysis;
    struct mr_kernel_analysis *kernel;
    struct reached *functions;
    size_t count;
    struct mr_error *error;
};

/* Whether any instruction of the kernel came from those lines, or was inlined there. */
static bool has_code(const struct mr_analysis *analysis, const struct mr_kernel_analysis *kernel,
                     const struct mr_source *source, uint32_t first_line, uint32_t last_line)
{
    const struct mr_line_info *places = analysis->sass.places;
    for (size_t i = 0; i < kernel->code->count; i++) {
        for (size_t at = kernel->code->instructions[i].place; at != MR_NONE;
             at = places[at].caller) {
            if (places[at].file == source->path && places[at].line >= first_line &&
                places[at].line <= last_line) {
                return true;
            }
        }
    }
    return false;
}

static bool reach(struct walk *walk, struct reached found)
{
    for (size_t i = 0; i < walk->count; i++) {
        if (walk->functions[i].function == found.function) {
            return true;
        }
    }
    struct reached *slot = MR_APPEND(walk->functions, walk->count, walk->error);
    if (slot) {
        *slot = found;
    }
    return slot;
}

static bool reach_place(struct walk *walk, const struct mr_line_info *place)
{
    const struct mr_source *source = mr_sources_find(walk->analysis->sources, place->file);
    const struct mr_written_function *function = mr_source_function_at(source, place->line);
    return !function || reach(walk, (struct reached){source, function});
}

/* What lies under an #if counts only if that branch left some code. */
static bool is_compiled(const struct walk *walk, const struct mr_source *source, size_t token)
{
    const struct mr_token *at = &source->tokens[token];
    return at->branch_first == 0 ||
           has_code(walk->analysis, walk->kernel, source, at->branch_first, at->branch_last);
}

static bool reach_callee(struct walk *walk, const struct mr_source *caller, size_t name)
{
    struct reached found = {0};
    size_t count = 0;
    for (const struct mr_source *source = walk->analysis->sources->first; source;
         source = source->next) {
        for (size_t i = 0; i < source->function_count; i++) {
            if (mr_tokens_equal(&source->tokens[source->functions[i].name],
                                &caller->tokens[name])) {
                found = (struct reached){source, &source->functions[i]};
                count++;
            }
        }
    }
    return count != 1 || !is_compiled(walk, caller, name) || reach(walk, found);
}

static bool visit(struct walk *walk, struct reached at)
{
    const struct mr_source *source = at.source;
    struct mr_kernel_analysis *kernel = walk->kernel;
    bool ok = true;
    for (size_t i = at.function->body; ok && i < source->tokens[at.function->body].partner; i++) {
        if (source->tokens[i].kind == MR_TOKEN_NAME && mr_source_is(source, i + 1, "( <") &&
            !mr_source_is(source, i - 1, ". -> ::")) {
            ok = reach_callee(walk, source, i);
        }
    }
    for (size_t i = 0; ok && i < source->loop_count; i++) {
        const struct mr_written_loop *written = &source->loops[i];
        if (written->function == at.function && is_compiled(walk, source, written->keyword)) {
            struct mr_source_loop *loop =
                MR_APPEND(kernel->source_loops, kernel->source_loop_count, walk->error);
            ok = loop;
            if (ok) {
                *loop = (struct mr_source_loop){source->path, written->line, written->last_line,
                                                .main = MR_NONE, .written = written};
            }
        }
    }
    return ok;
}

static int by_position(const void *a, const void *b)
{
    const struct mr_written_loop *left = ((const struct mr_source_loop *)a)->written;
    const struct mr_written_loop *right = ((const struct mr_source_loop *)b)->written;
    int order = strcmp(left->source->path, right->source->path);
    return order ? order : (left->keyword > right->keyword) - (left->keyword < right->keyword);
}

static bool instantiate(struct mr_kernel_analysis *kernel, struct mr_error *error)
{
    const char *name = kernel->kernel->name;
    const char *arguments = name ? strchr(name, '<') : NULL;
    struct mr_token own = {.text = arguments};
    for (; arguments && own.text > name && own.text[-1] != ':'; own.text--) {
        own.length++;
    }
    kernel->written = mr_allocate(kernel->source_loop_count + 1, sizeof *kernel->written, error);
    for (size_t i = 0; kernel->written && kernel->source_loops && i < kernel->source_loop_count;
         i++) {
        struct mr_written_loop *written = &kernel->written[i];
        *written = *kernel->source_loops[i].written;
        kernel->source_loops[i].written = written;
        if (arguments && mr_tokens_equal(&own, &written->source->tokens[written->function->name])) {
            written->instance = arguments;
            mr_source_read_bounds(written);
        }
    }
    return kernel->written;
}

bool mr_reachable_loops_find(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel,
                             struct mr_error *error)
{
    struct walk walk = {.analysis = analysis, .kernel = kernel, .error = error};
    const struct mr_line_info *places = analysis->sass.places;
    bool ok = true;
    for (size_t i = 0; i < kernel->code->count; i++) {
        for (size_t at = kernel->code->instructions[i].place; ok && at != MR_NONE;
             at = places[at].caller) {
            ok = reach_place(&walk, &places[at]);
        }
    }
    for (size_t i = 0; ok && i < walk.count; i++) {
        ok = visit(&walk, walk.functions[i]);
    }
    if (kernel->source_loops) {
        qsort(kernel->source_loops, kernel->source_loop_count, sizeof *kernel->source_loops,
              by_position);
    }
    free(walk.functions);
    return ok && instantiate(kernel, error);
}
