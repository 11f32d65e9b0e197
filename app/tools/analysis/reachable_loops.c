#include "app/tools/analysis/reachable_loops.h"

#include <string.h>

#include "app/tools/analysis/inlined_calls.h"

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

static struct mr_source_loop *loop_at(const struct walk *walk, size_t index)
{
    return &g_array_index(walk->loops, struct mr_source_loop, index);
}

/*
 * Adds a use of the loop for each inlined call that left code in it, or else one use. The compiler
 * drops the calls from some places, so a place with no caller counts only if there is no other.
 */
static void add_uses(struct walk *walk, const struct mr_written_loop *written)
{
    const struct mr_sass *sass = &walk->analysis->sass;
    const struct mr_sass_function *code = walk->kernel->code;
    struct mr_source_loop use = {written->source->path, written->line, .main = MR_NONE,
                                 .written = written};
    const struct mr_line_info *bare = NULL;
    size_t first = walk->loops->len;
    for (size_t i = 0; i < code->place_count; i++) {
        use.frame = &sass->places[code->first_place + i];
        bool is_new = mr_inlined_calls_is_in(use.frame, written);
        bare = is_new && use.frame->caller == MR_NONE ? use.frame : bare;
        for (size_t k = first; is_new && k < walk->loops->len; k++) {
            is_new = !mr_inlined_calls_are_same(sass, loop_at(walk, k)->frame, use.frame);
        }
        if (is_new && use.frame != bare) {
            g_array_append_val(walk->loops, use);
        }
    }
    if (walk->loops->len == first) {
        use.frame = bare;
        g_array_append_val(walk->loops, use);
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
            add_uses(walk, written);
        }
    }
}

/* The uses of one loop are ordered by the lines of their calls, from the innermost outwards. */
static int by_position(const void *a, const void *b, void *sass)
{
    const struct mr_source_loop *left = a;
    const struct mr_source_loop *right = b;
    if (!mr_source_loops_are_one(left, right)) {
        int order = strcmp(left->file, right->file);
        return order ? order : left->written->keyword > right->written->keyword ? 1 : -1;
    }
    const struct mr_line_info *one = left->frame;
    const struct mr_line_info *other = right->frame;
    do {
        one = mr_inlined_calls_place(sass, one->caller);
        other = mr_inlined_calls_place(sass, other->caller);
    } while (one && other && one->line == other->line);
    return !one || !other            ? g_strcmp0(left->frame->inlined, right->frame->inlined)
           : one->line > other->line ? 1
                                     : -1;
}

/* The nearest call in the user's files on a line that no other use of the loop comes through. */
static const struct mr_line_info *find_call(const struct mr_analysis *analysis,
                                            const struct mr_kernel_analysis *kernel,
                                            const struct mr_source_loop *use)
{
    const struct mr_sass *sass = &analysis->sass;
    size_t nearest = MR_NONE;
    size_t depth = 0;
    for (size_t at = use->frame ? use->frame->caller : MR_NONE; at != MR_NONE;
         at = sass->places[at].caller) {
        const struct mr_line_info *call = &sass->places[at];
        bool has_others = false;
        bool is_shared = false;
        depth++;
        for (size_t i = 0; i < kernel->source_loop_count; i++) {
            const struct mr_source_loop *other = &kernel->source_loops[i];
            if (other != use && mr_source_loops_are_one(use, other)) {
                const struct mr_line_info *theirs = other->frame;
                for (size_t k = 0; theirs && k < depth; k++) {
                    theirs = mr_inlined_calls_place(sass, theirs->caller);
                }
                has_others = true;
                is_shared |= theirs && theirs->line == call->line && theirs->file == call->file;
            }
        }
        if (has_others && mr_sources_find(&analysis->sources, call->file)) {
            nearest = nearest == MR_NONE ? at : nearest;
            if (!is_shared) {
                return call;
            }
        }
    }
    return mr_inlined_calls_place(sass, nearest);
}

/* Gives each use its own copy of the loop, with bounds that use its template arguments. */
static void instantiate(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel)
{
    kernel->written = g_new(struct mr_written_loop, kernel->source_loop_count);
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        struct mr_source_loop *use = &kernel->source_loops[i];
        struct mr_written_loop *written = &kernel->written[i];
        *written = *use->written;
        use->written = written;
        use->call = find_call(analysis, kernel, use);
        written->instance = mr_inlined_calls_instance(
            analysis, kernel, use->frame, &written->source->tokens[written->function->name]);
        if (written->instance) {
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
    for (size_t i = 0; i < kernel->code->place_count; i++) {
        const struct mr_line_info *place = &analysis->sass.places[kernel->code->first_place + i];
        const struct mr_source *source = mr_sources_find(&analysis->sources, place->file);
        reach(&walk, (struct reached){source, mr_source_function_at(source, place->line)});
    }
    for (guint i = 0; i < functions->len; i++) {
        visit(&walk, g_array_index(functions, struct reached, i));
    }
    g_array_sort_with_data(loops, by_position, (void *)&analysis->sass);
    kernel->source_loops = g_array_steal(loops, &kernel->source_loop_count);
    instantiate(analysis, kernel);
}
