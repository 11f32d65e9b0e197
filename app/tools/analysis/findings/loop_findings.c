#include "app/tools/analysis/findings/loop_findings.h"

#include "app/tools/analysis/unused_results.h"

#define HUGE_LOOP_BYTES (128U << 10)

static bool is_in_dead_loop(const struct mr_finder *finder, const struct mr_source_loop *inner)
{
    for (const struct mr_source_loop *outer = finder->kernel->source_loops; outer < inner;
         outer++) {
        if (outer->file == inner->file && outer->written->end >= inner->written->end &&
            outer->unrolling == MR_LOOP_GONE &&
            mr_unused_results_find(&finder->analysis->sources, outer->written)) {
            return true;
        }
    }
    return false;
}

static void check_dead_code(struct mr_finder *finder, const struct mr_source_loop *loop)
{
    const struct mr_token *name =
        loop->unrolling == MR_LOOP_GONE && !is_in_dead_loop(finder, loop)
            ? mr_unused_results_find(&finder->analysis->sources, loop->written)
            : NULL;
    if (name) {
        mr_finder_add(finder, "dead-code", loop->file, loop->line,
                      "The loop at line %u was removed, because nothing uses '%.*s': store the "
                      "result to global memory if the loop is to run.",
                      loop->line, (int)name->length, name->text);
    }
}

/* Why a loop is still a loop, as the end of a sentence, for the caller to free. */
static char *explain_trips(const struct mr_finder *finder, const struct mr_source_loop *loop)
{
    const struct mr_ptx_function *function = NULL;
    const struct mr_machine_loop *in_ptx =
        mr_finder_ptx_loop(finder, &finder->kernel->loops[loop->main], &function);
    if (!in_ptx) {
        return g_strdup("");
    }
    g_auto(mr_origins) trips = mr_origins_new(function);
    g_hash_table_add(trips.loops, (void *)in_ptx);
    mr_origins_add_trips(&trips, &trips);
    enum mr_origin origin = mr_origins_worst(&trips, NULL);
    if (origin == MR_ORIGIN_WARP_SIZE) {
        return g_strdup(". Its trip count depends on warpSize, which is not a constant to the "
                        "compiler: write 32 instead");
    }
    if (mr_origin_words(origin)) {
        return g_strdup_printf(". Its trip count depends on %s, and so is known only at run time: "
                               "make it a constant, or give the pragma a factor",
                               mr_origin_words(origin));
    }
    g_autoptr(GPtrArray) loops = mr_finder_machine_loops(finder, &trips);
    for (guint i = 0; origin == MR_ORIGIN_NONE && i < loops->len; i++) {
        const struct mr_machine_loop *outer = loops->pdata[i];
        if (outer->source != MR_NONE && outer->line != loop->line) {
            return g_strdup_printf(
                ". Its trip count depends on the loop at line %u, which is still a loop",
                outer->line);
        }
    }
    return g_strdup(origin == MR_ORIGIN_NONE
                        ? ". Its trip count depends only on constants, so the compiler found the "
                          "loop too large to write out, or could not work the count out"
                        : "");
}

static void check_pragma(struct mr_finder *finder, const struct mr_source_loop *loop)
{
    long asked = loop->shares_line ? MR_ASKED_UNREADABLE : loop->written->asked;
    bool remains = loop->main != MR_NONE;
    if (asked == MR_ASKED_FULL && remains) {
        g_autofree char *why = explain_trips(finder, loop);
        mr_finder_add(finder, "not-as-asked", loop->file, loop->line,
                      "The pragma at line %u asks for full unrolling, but the loop is %s%s.",
                      loop->line, mr_loop_describe(loop).text, why);
    }
    /* A fully unrolled loop is judged by its trips, as its copies may include outer loops'. */
    uint64_t copies = remains ? loop->copies : loop->written->trips;
    bool honoured = remains ? copies == (uint64_t)asked : copies < 2 * (uint64_t)asked;
    if (asked > 0 && copies != MR_COPIES_UNKNOWN && loop->unrolling != MR_LOOP_GONE && !honoured) {
        mr_finder_add(finder, "not-as-asked", loop->file, loop->line,
                      "The pragma at line %u asks for a factor of %ld, but the loop is %s.",
                      loop->line, asked, mr_loop_describe(loop).text);
    }
}

/* Whether the loop, or a loop that was written out inside it, has several copies of its body. */
static bool has_copies(const struct mr_finder *finder, const struct mr_machine_loop *loop)
{
    const struct mr_kernel_analysis *kernel = finder->kernel;
    const struct mr_line_info *places = finder->analysis->sass.places;
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *inner = &kernel->source_loops[i];
        size_t inside = 0;
        for (size_t k = 0; inner->unrolling == MR_LOOP_FULLY_UNROLLED && k < loop->count; k++) {
            size_t at = kernel->code->instructions[loop->members[k]].place;
            while (at != MR_NONE &&
                   (places[at].file != inner->file || places[at].line < inner->line ||
                    places[at].line > inner->written->last_line)) {
                at = places[at].caller;
            }
            inside += at != MR_NONE;
        }
        if (inside > loop->count / 2 && inner->line != loop->line) {
            return true;
        }
    }
    return loop->copies > 1;
}

static void check_size(struct mr_finder *finder, size_t index)
{
    const struct mr_kernel_analysis *kernel = finder->kernel;
    const struct mr_machine_loop *loop = &kernel->loops[index];
    bool huge = loop->bytes > HUGE_LOOP_BYTES;
    for (size_t i = index; huge && i < kernel->loop_count; i++) { /* blame the innermost */
        huge = kernel->loops[i].parent != index || kernel->loops[i].bytes <= HUGE_LOOP_BYTES;
    }
    if (huge) {
        mr_finder_add(finder, "huge-loop", loop->file, loop->line,
                      "The loop at line %u has a body of %zu KiB, more than the instruction "
                      "cache holds%s.",
                      loop->line, loop->bytes >> 10,
                      has_copies(finder, loop) ? ": unroll it, or the loops inside it, less" : "");
    }
}

void mr_loop_findings_check(struct mr_finder *finder)
{
    for (size_t i = 0; i < finder->kernel->source_loop_count; i++) {
        check_dead_code(finder, &finder->kernel->source_loops[i]);
        check_pragma(finder, &finder->kernel->source_loops[i]);
    }
    for (size_t i = 0; i < finder->kernel->loop_count; i++) {
        check_size(finder, i);
    }
}
