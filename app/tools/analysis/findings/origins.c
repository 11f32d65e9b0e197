/*
 * NVVM writes most registers once. A register with several writers is either a loop's counter, or
 * takes its value from the way that a branch went.
 */
#include "app/tools/analysis/findings/origins.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "kernels/portable.h"

#define ARITHMETIC                                                                                 \
    "mov cvt cvta add addc sub subc mul mul24 mad mad24 madc fma div rem neg abs min max and or "  \
    "xor not lop3 shl shr shf bfe bfi bfind brev clz popc prmt setp set selp slct rcp sqrt"
#define READS_DATA "ld ldu ldmatrix atom tex tld4 suld shfl vote match redux activemask"

#define MOST_TESTS 256

struct mr_origins mr_origins_new(const struct mr_ptx_function *function)
{
    return (struct mr_origins){function, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                               g_hash_table_new(NULL, NULL),
                               g_hash_table_new(g_str_hash, g_str_equal)};
}

void mr_origins_destroy(struct mr_origins *origins)
{
    GHashTable *sets[] = {origins->inputs, origins->loops, origins->variables, origins->names};
    for (size_t i = 0; i < MR_COUNT(sets); i++) {
        g_hash_table_unref(sets[i]);
    }
}

static void add_input(struct mr_origins *origins, const struct mr_ptx_statement *statement,
                      enum mr_origin origin)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    g_hash_table_insert(origins->inputs, (void *)statement, GINT_TO_POINTER(origin));
}

long mr_origins_variable_offset(const struct mr_ptx_statement *statement)
{
    bool takes = mr_ptx_statement_is(statement, "add") && statement->word_count == 3 &&
                 mr_text_starts(statement->words[1], "%SP");
    return takes ? strtol(statement->words[2], NULL, 10) : -1;
}

static enum mr_origin origin_of_name(const char *name)
{
    size_t length = strcspn(name, ".");
    return mr_text_among(name, length, "WARP_SZ")                       ? MR_ORIGIN_WARP_SIZE
           : mr_text_among(name, length, "%tid %ctaid %laneid %warpid") ? MR_ORIGIN_THREAD
           : mr_text_among(name, length, "%ntid %nctaid")               ? MR_ORIGIN_LAUNCH
           : *name == '%'                                               ? MR_ORIGIN_UNKNOWN
                                                                        : MR_ORIGIN_NONE;
}

static enum mr_origin origin_of_result(const struct mr_ptx_function *function,
                                       const struct mr_ptx_statement *statement)
{
    const char *address = statement->address ? statement->address : "";
    if (mr_text_starts(statement->opcode, "ld.param")) {
        return mr_text_starts(address, "retval") ? MR_ORIGIN_UNKNOWN
               : function->is_kernel             ? MR_ORIGIN_PARAMETER
                                                 : MR_ORIGIN_ARGUMENT;
    }
    /* Code that is not optimised keeps even its counters on the stack. */
    return mr_text_starts(address, "%SP")               ? MR_ORIGIN_UNKNOWN
           : mr_ptx_statement_is(statement, READS_DATA) ? MR_ORIGIN_DATA
           : mr_ptx_statement_is(statement, ARITHMETIC) ? MR_ORIGIN_NONE
                                                        : MR_ORIGIN_UNKNOWN;
}

static bool holds(const struct mr_ptx_function *function, size_t loop, size_t statement)
{
    return statement != MR_NONE &&
           mr_ptx_function_nests(function, loop, function->statements[statement].loop);
}

/* Whether a trip of the statement's loop can pass it by. */
static bool can_be_skipped(const struct mr_ptx_function *function,
                           const struct mr_ptx_statement *statement)
{
    size_t head = function->loops[statement->loop].head;
    bool *seen = g_new0(bool, function->count);
    size_t *waiting = g_new(size_t, function->count + 1);
    size_t count = 0;
    for (waiting[count++] = head; count > 0;) {
        size_t at = waiting[--count];
        size_t next[] = {mr_ptx_function_next(function, at), function->statements[at].target};
        for (size_t i = 0; i < 2 && &function->statements[at] != statement; i++) {
            if (holds(function, statement->loop, next[i]) && !seen[next[i]]) {
                seen[next[i]] = true;
                waiting[count++] = next[i];
            }
        }
    }
    bool is_skipped = seen[head] || statement->guard;
    g_free(seen);
    g_free(waiting);
    return is_skipped;
}

/* The statements that can leave the loop. The caller frees the array. */
static GPtrArray *exits_of(const struct mr_ptx_function *function, size_t loop)
{
    GPtrArray *exits = g_ptr_array_new();
    for (size_t i = 0; i < function->loops[loop].count; i++) {
        size_t at = function->loops[loop].members[i];
        struct mr_ptx_statement *branch = &function->statements[at];
        if (branch->guard && branch->target != MR_NONE &&
            !(holds(function, loop, branch->target) &&
              holds(function, loop, mr_ptx_function_next(function, at)))) {
            g_ptr_array_add(exits, branch);
        }
    }
    return exits;
}

static size_t writers_in(const struct mr_ptx_function *function, size_t loop,
                         const GPtrArray *writers)
{
    size_t count = 0;
    for (guint i = 0; i < writers->len; i++) {
        const struct mr_ptx_statement *writer = writers->pdata[i];
        count += mr_ptx_function_nests(function, loop, writer->loop);
    }
    return count;
}

static bool are_alike(const struct mr_ptx_statement *a, const struct mr_ptx_statement *b)
{
    bool alike = strcmp(a->opcode, b->opcode) == 0 && a->word_count == b->word_count;
    for (size_t i = 0; alike && i < a->word_count; i++) {
        alike = strcmp(a->words[i], b->words[i]) == 0;
    }
    return alike;
}

struct trace {
    struct mr_origins *origins;
    const struct mr_ptx_statement *reader;
    GPtrArray *waiting; /* names */
};

/* After its loop, a counter also depends on which exit was taken, and when. */
static void add_counted_loop(struct trace *trace, size_t loop)
{
    const struct mr_ptx_function *function = trace->origins->function;
    g_hash_table_add(trace->origins->loops, &function->loops[loop]);
    g_autoptr(GPtrArray) exits = mr_ptx_function_nests(function, loop, trace->reader->loop)
                                     ? NULL
                                     : exits_of(function, loop);
    for (guint i = 0; exits && i < exits->len; i++) {
        g_ptr_array_add(trace->waiting,
                        (char *)((struct mr_ptx_statement *)exits->pdata[i])->guard);
    }
}

/* Follows the branches that choose between a value and a later one by skipping the later one. */
static bool follow_choice(struct trace *trace, const struct mr_ptx_statement *first,
                          const struct mr_ptx_statement *later)
{
    const struct mr_ptx_statement *statements = trace->origins->function->statements;
    const struct mr_ptx_statement *branch = first;
    while (branch < later && branch->target == MR_NONE) {
        branch++;
    }
    for (const struct mr_ptx_statement *other = branch + 1; other < later; other++) {
        if (other->target != MR_NONE && !(other->guard && other->loop != branch->loop)) {
            return false;
        }
    }
    bool skips = branch < later && branch->guard && &statements[branch->target] > later &&
                 first->loop == later->loop;
    if (skips) {
        g_ptr_array_add(trace->waiting, (char *)branch->guard);
    }
    return skips;
}

/* A counter has one first value, and in each of its loops one step, which every trip makes. */
static void follow_counter(struct trace *trace, const GPtrArray *writers)
{
    const struct mr_ptx_function *function = trace->origins->function;
    const struct mr_ptx_statement *first = NULL;
    for (guint i = 0; i < writers->len; i++) {
        const struct mr_ptx_statement *writer = writers->pdata[i];
        size_t loop = writer->loop;
        bool is_step = loop != MR_NONE && writers_in(function, loop, writers) == 1;
        first = first || is_step ? first : writer;
        if (is_step ? can_be_skipped(function, writer)
                    : !are_alike(first, writer) && !follow_choice(trace, first, writer)) {
            add_input(trace->origins, writers->pdata[0], MR_ORIGIN_UNKNOWN);
        }
        for (; is_step && loop != MR_NONE && writers_in(function, loop, writers) < writers->len;
             loop = function->loops[loop].parent) {
            add_counted_loop(trace, loop);
        }
    }
}

static void follow_writer(struct trace *trace, const struct mr_ptx_statement *writer)
{
    struct mr_origins *origins = trace->origins;
    enum mr_origin origin = origin_of_result(origins->function, writer);
    if (mr_origins_variable_offset(writer) >= 0) {
        g_hash_table_add(origins->variables, (void *)writer);
        return;
    }
    for (size_t i = writer->written; origin == MR_ORIGIN_NONE && i < writer->word_count; i++) {
        if (!g_hash_table_contains(origins->function->writers, writer->words[i])) {
            origin = origin_of_name(writer->words[i]);
        }
        g_ptr_array_add(trace->waiting, (char *)writer->words[i]);
    }
    if (origin != MR_ORIGIN_NONE) {
        add_input(origins, writer, origin);
    }
}

void mr_origins_add(struct mr_origins *origins, const struct mr_ptx_statement *reader,
                    const char *name)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    struct trace trace = {origins, reader, waiting};
    for (g_ptr_array_add(waiting, (char *)name); waiting->len > 0;) {
        char *next = g_ptr_array_steal_index(waiting, waiting->len - 1);
        const GPtrArray *writers = g_hash_table_add(origins->names, next)
                                       ? g_hash_table_lookup(origins->function->writers, next)
                                       : NULL;
        if (writers && writers->len > 1) {
            follow_counter(&trace, writers);
        }
        for (guint i = 0; writers && i < writers->len; i++) {
            follow_writer(&trace, writers->pdata[i]);
        }
    }
}

/* Adds the predicates each of which can make the branch leave. `a && b` in a loop's test has two.
 */
static void add_tests(GPtrArray *tests, const struct mr_ptx_function *function,
                      const struct mr_ptx_statement *exit)
{
    bool leaves_if_true = holds(function, exit->loop, exit->target) == exit->is_negated;
    guint at = tests->len;
    g_ptr_array_add(tests, (char *)exit->guard);
    for (; at < tests->len && tests->len < MOST_TESTS; at++) {
        const GPtrArray *writers = g_hash_table_lookup(function->writers, tests->pdata[at]);
        const struct mr_ptx_statement *join =
            writers && writers->len == 1 ? writers->pdata[0] : NULL;
        if (join && join->word_count == 3 &&
            mr_ptx_statement_is(join, leaves_if_true ? "or" : "and")) {
            g_ptr_array_add(tests, (char *)join->words[1]);
            g_ptr_array_add(tests, (char *)join->words[2]);
        }
    }
}

/* A `break` does not count against a constant bound, so the most constant test is taken. */
static void add_trips(struct mr_origins *origins, const struct mr_machine_loop *loop)
{
    const struct mr_ptx_function *function = origins->function;
    const struct mr_ptx_statement *head = &function->statements[loop->head];
    g_autoptr(GPtrArray) exits = exits_of(function, (size_t)(loop - function->loops));
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (guint i = 0; i < exits->len; i++) {
        add_tests(tests, function, exits->pdata[i]);
    }
    const char *best = NULL;
    enum mr_origin least = MR_ORIGIN_DATA;
    for (guint i = 0; i < tests->len; i++) {
        g_auto(mr_origins) test = mr_origins_new(function);
        mr_origins_add(&test, head, tests->pdata[i]);
        enum mr_origin origin = mr_origins_worst(&test, NULL);
        bool varies = origin == MR_ORIGIN_DATA || g_hash_table_contains(test.loops, loop);
        if (varies && origin <= least) {
            best = tests->pdata[i];
            least = origin;
        }
    }
    g_hash_table_add(origins->loops, (void *)loop);
    if (best) {
        mr_origins_add(origins, head, best);
    } else {
        add_input(origins, head, MR_ORIGIN_UNKNOWN);
    }
}

void mr_origins_add_trips(struct mr_origins *trips, const struct mr_origins *origins)
{
    const struct mr_ptx_function *function = trips->function;
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < function->loop_count; i++) {
            const struct mr_machine_loop *loop = &function->loops[i];
            if ((g_hash_table_contains(origins->loops, loop) ||
                 g_hash_table_contains(trips->loops, loop)) &&
                g_hash_table_add(added, (void *)loop)) {
                add_trips(trips, loop);
                grew = true;
            }
        }
    }
}

enum mr_origin mr_origins_worst(const struct mr_origins *origins, const struct mr_origins *except)
{
    int worst = MR_ORIGIN_NONE;
    GHashTableIter inputs;
    void *statement = NULL;
    void *origin = NULL;
    for (g_hash_table_iter_init(&inputs, origins->inputs);
         g_hash_table_iter_next(&inputs, &statement, &origin);) {
        /* What a counter's own loop reads is no bound of that loop, but decides where it stops. */
        size_t loop = ((const struct mr_ptx_statement *)statement)->loop;
        bool ends_a_search = GPOINTER_TO_INT(origin) == MR_ORIGIN_DATA && loop != MR_NONE &&
                             g_hash_table_contains(origins->loops, &origins->function->loops[loop]);
        if (!except || ends_a_search || !g_hash_table_contains(except->inputs, statement)) {
            worst = MR_MAX(worst, GPOINTER_TO_INT(origin));
        }
    }
    return (enum mr_origin)worst;
}

static gboolean starts_with(void *name, void *unused, void *start)
{
    (void)unused;
    return mr_text_starts(name, start);
}

bool mr_origins_mention(const struct mr_origins *origins, const char *start)
{
    return g_hash_table_find(origins->names, starts_with, (char *)start);
}

const char *mr_origin_words(enum mr_origin origin)
{
    static const char *const words[] = {[MR_ORIGIN_ARGUMENT] =
                                            "an argument of a function that is not inlined",
                                        [MR_ORIGIN_LAUNCH] = "the size of the block or the grid",
                                        [MR_ORIGIN_PARAMETER] = "a parameter of the kernel",
                                        [MR_ORIGIN_THREAD] = "the index of the thread or its block",
                                        [MR_ORIGIN_DATA] = "data"};
    return words[origin];
}
