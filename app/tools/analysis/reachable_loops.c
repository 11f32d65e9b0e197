#include "app/tools/analysis/reachable_loops.h"

#include <string.h>

struct reached {
    const struct mr_source *source;
    const struct mr_written_function *function;
};

struct walk {
    const struct mr_analysis *analysis;
    struct mr_kernel_analysis *kernel;
    GArray *functions;  /* of struct reached */
    GHashTable *listed; /* the same functions, as a set */
    GArray *loops;      /* of struct mr_source_loop */
};

/* Lists the function to be visited, unless it is NULL or is listed already. */
static void reach(struct walk *walk, struct reached found)
{
    if (found.function && g_hash_table_add(walk->listed, (void *)found.function)) {
        g_array_append_val(walk->functions, found);
    }
}

/* What lies under an #if counts only if that branch left some code. */
static bool is_compiled(const struct walk *walk, const struct mr_source *source, size_t token)
{
    const struct mr_token *at = &source->tokens[token];
    return at->branch_first == 0 || mr_analysis_has_code(walk->analysis, walk->kernel, source,
                                                         at->branch_first, at->branch_last);
}

static void reach_callee(struct walk *walk, const struct mr_source *caller, size_t name)
{
    struct reached found = {0};
    size_t count = 0;
    for (const struct mr_source *source = walk->analysis->sources.first; source;
         source = source->next) {
        const struct mr_source_name *known = mr_source_name(source, &caller->tokens[name]);
        found = known->function ? (struct reached){source, known->function} : found;
        count += known->function_count;
    }
    if (count == 1 && is_compiled(walk, caller, name)) {
        reach(walk, found);
    }
}

static void visit(struct walk *walk, struct reached at)
{
    const struct mr_source *source = at.source;
    for (size_t i = at.function->body; i < source->tokens[at.function->body].partner; i++) {
        if (source->tokens[i].kind == MR_TOKEN_NAME && mr_source_is(source, i + 1, "( <") &&
            !mr_source_is(source, i - 1, ". -> ::")) {
            reach_callee(walk, source, i);
        }
    }
    for (size_t i = 0; i < at.function->loop_count; i++) {
        const struct mr_written_loop *written = &source->loops[at.function->first_loop + i];
        if (is_compiled(walk, source, written->keyword)) {
            struct mr_source_loop loop = {source->path, written->line, .main = MR_NONE,
                                          .written = written};
            g_array_append_val(walk->loops, loop);
        }
    }
}

static int by_position(const void *a, const void *b)
{
    const struct mr_written_loop *left = ((const struct mr_source_loop *)a)->written;
    const struct mr_written_loop *right = ((const struct mr_source_loop *)b)->written;
    int order = strcmp(left->source->path, right->source->path);
    return order ? order : (left->keyword > right->keyword) - (left->keyword < right->keyword);
}

/* Gives the kernel its own copy of each loop, with bounds that use its template arguments. */
static void instantiate(struct mr_kernel_analysis *kernel)
{
    const char *name = kernel->kernel->name;
    const char *arguments = name ? strchr(name, '<') : NULL;
    struct mr_token own = {.text = arguments};
    for (; arguments && own.text > name && own.text[-1] != ':'; own.text--) {
        own.length++;
    }
    kernel->written = g_new(struct mr_written_loop, kernel->source_loop_count);
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        struct mr_written_loop *written = &kernel->written[i];
        *written = *kernel->source_loops[i].written;
        kernel->source_loops[i].written = written;
        if (arguments && mr_tokens_equal(&own, &written->source->tokens[written->function->name])) {
            written->instance = arguments;
            mr_source_read_bounds(written);
        }
    }
}

void mr_reachable_loops_find(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(struct reached));
    g_autoptr(GArray) loops = g_array_new(FALSE, FALSE, sizeof *kernel->source_loops);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    struct walk walk = {analysis, kernel, functions, listed, loops};
    const struct mr_line_info *places = analysis->sass.places;
    for (size_t i = 0; i < kernel->code->count; i++) {
        for (size_t at = kernel->code->instructions[i].place; at != MR_NONE;
             at = places[at].caller) {
            const struct mr_source *source = mr_sources_find(&analysis->sources, places[at].file);
            reach(&walk, (struct reached){source, mr_source_function_at(source, places[at].line)});
        }
    }
    for (guint i = 0; i < functions->len; i++) {
        visit(&walk, g_array_index(functions, struct reached, i));
    }
    g_array_sort(loops, by_position);
    kernel->source_loops = g_array_steal(loops, &kernel->source_loop_count);
    instantiate(kernel);
}
