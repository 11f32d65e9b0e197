#include "app/tools/analysis/loop_fates.h"

#include "app/tools/analysis/body_copies.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/inlined_calls.h"
#include "app/tools/analysis/unused_results.h"

struct judge {
    const struct mr_analysis *analysis;
    struct mr_kernel_analysis *kernel;
};

static const struct mr_line_info *place_of(const struct judge *judge, size_t instruction)
{
    return mr_inlined_calls_place(&judge->analysis->sass,
                                  judge->kernel->code->instructions[instruction].place);
}

/* A loop from no source loop is put at the user's line that leads to it, if there is one. */
static void place_library_loop(const struct judge *judge, struct mr_machine_loop *loop)
{
    const struct mr_analysis *analysis = judge->analysis;
    size_t last = mr_flow_graph_decider(judge->kernel->code, loop, loop->members[loop->count - 1]);
    const struct mr_line_info *place = mr_inlined_calls_place(
        &analysis->sass,
        mr_analysis_users_place(analysis, judge->kernel->code->instructions[last].place));
    const struct mr_line_info *own = place_of(judge, last);
    loop->role = MR_ROLE_UNKNOWN;
    if (place) {
        const struct mr_source *source = mr_sources_find(&analysis->sources, place->file);
        struct mr_error ignored;
        size_t start = 0;
        bool is_macro = !mr_source_loop_on(source, place->line) &&
                        mr_source_find_loop_start(source, place->line, &start, &ignored);
        loop->role = is_macro ? MR_ROLE_UNKNOWN : MR_ROLE_LIBRARY;
        loop->file = place->file;
        loop->line = place->line;
    } else if (own && judge->kernel->source_loop_count > 0 &&
               mr_analysis_is_system_header(own->file)) {
        loop->role = MR_ROLE_LIBRARY; /* as in a kernel of Thrust's, which calls the user's code */
        loop->file = own->file;
        loop->line = own->line;
    }
}

static size_t work_in(const struct mr_machine_loop *loop)
{
    return loop->mix[MR_UNIT_FP64] + loop->mix[MR_UNIT_FP32] + loop->mix[MR_UNIT_TENSOR] +
           loop->mix[MR_UNIT_MEMORY];
}

/* A remainder that tests for the end after every copy can be longer than its main loop. */
static bool is_larger(const struct mr_machine_loop *a, const struct mr_machine_loop *b, long asked)
{
    if (a->copies == MR_COPIES_UNKNOWN || b->copies == MR_COPIES_UNKNOWN) {
        return asked > 1 && (a->copies == asked || b->copies == asked)
                   ? a->copies == asked
                   : 2 * a->count > 3 * b->count;
    }
    return a->copies > b->copies &&
           (a->count > b->count || work_in(a) > work_in(b) || a->copies == asked);
}

/*
 * A remainder loop runs the trips that a larger loop from the same source leaves over. The compiler
 * also makes versions for special cases, such as an inner loop with no trips. Such a version has
 * more copies in less code, or lacks the inner loop, and does not count as the larger loop.
 */
static bool is_remainder(const struct judge *judge, size_t index)
{
    const struct mr_machine_loop *loops = judge->kernel->loops;
    const struct mr_machine_loop *loop = &loops[index];
    if (loop->parent != MR_NONE && loops[loop->parent].role == MR_ROLE_REMAINDER) {
        return true;
    }
    for (size_t i = 0; i < judge->kernel->loop_count; i++) {
        const struct mr_machine_loop *other = &loops[i];
        if (other->source == loop->source && other->parent == loop->parent &&
            (mr_flow_graph_count_inner(judge->kernel, i, MR_NONE) > 0 ||
             mr_flow_graph_count_inner(judge->kernel, index, MR_NONE) == 0) &&
            is_larger(other, loop, judge->kernel->source_loops[loop->source].written->asked)) {
            return true;
        }
    }
    return false;
}

static void give_role(struct judge *judge, size_t index)
{
    struct mr_kernel_analysis *kernel = judge->kernel;
    struct mr_machine_loop *loop = &kernel->loops[index];
    if (loop->source == MR_NONE) {
        place_library_loop(judge, loop);
        return;
    }
    loop->role = is_remainder(judge, index) ? MR_ROLE_REMAINDER : MR_ROLE_MAIN;
    struct mr_source_loop *source = &kernel->source_loops[loop->source];
    const struct mr_machine_loop *main =
        source->main == MR_NONE ? NULL : &kernel->loops[source->main];
    bool nests = mr_flow_graph_count_inner(kernel, index, MR_NONE) > 0;
    bool main_nests = main && mr_flow_graph_count_inner(kernel, source->main, MR_NONE) > 0;
    if (!main || loop->role < main->role ||
        (loop->role == main->role && (nests == main_nests ? loop->count > main->count : nests))) {
        source->main = index;
        source->copies = loop->copies;
        source->unrolling = loop->copies == MR_COPIES_UNKNOWN ? MR_LOOP_UNKNOWN
                            : loop->copies == 1               ? MR_LOOP_ROLLED
                                                              : MR_LOOP_UNROLLED;
    }
}

/* The innermost main loop that holds the instruction. */
static const struct mr_machine_loop *main_loop_around(const struct mr_kernel_analysis *kernel,
                                                      size_t instruction)
{
    for (size_t i = kernel->loop_count; i-- > 0;) {
        const struct mr_machine_loop *loop = &kernel->loops[i];
        if (loop->role == MR_ROLE_MAIN && mr_machine_loop_holds(loop, instruction)) {
            return loop;
        }
    }
    return NULL;
}

/* Whether the loop's bound is a parameter of a function that was not inlined. */
static bool has_run_time_bound(const struct mr_source_loop *loop)
{
    const struct mr_written_loop *written = loop->written;
    const struct mr_token *tokens = written->source->tokens;
    size_t list = written->function->parameters;
    for (size_t at = list; written->bound && at < tokens[list].partner; at++) {
        if (mr_tokens_equal(&tokens[at], &tokens[written->bound]) &&
            mr_source_is(written->source, at + 1, ", )")) {
            return !loop->frame || loop->frame->caller == MR_NONE;
        }
    }
    return false;
}

/* False if the `if` or `else` block around the loop was compiled out, leaving no code. */
static bool is_reached(const struct judge *judge, const struct mr_written_loop *written)
{
    const struct mr_source *source = written->source;
    size_t open = written->keyword;
    while (open > written->function->body &&
           !(mr_source_is(source, open, "{") && source->tokens[open].partner > written->end &&
             mr_source_is(source,
                          source->tokens[open - 1].partner - mr_source_is(source, open - 1, ")"),
                          "if else constexpr"))) {
        open--;
    }
    const struct mr_token *brace = &source->tokens[open];
    return open == written->function->body ||
           mr_analysis_has_code(judge->analysis, judge->kernel, source, brace->line,
                                source->tokens[brace->partner].line);
}

/* Whether the loop only moves values between registers, which takes no code once unrolled. */
static bool only_renames(const struct judge *judge, const struct mr_source_loop *loop)
{
    return mr_source_only_moves(loop->written) && !has_run_time_bound(loop) &&
           is_reached(judge, loop->written) &&
           !mr_unused_results_find(&judge->analysis->sources, loop->written);
}

/* How many times the unrolling of outer loops repeats the request's loop; 0 if unknown. */
static uint64_t copies_around(const struct judge *judge,
                              const struct mr_body_copies_request *request, size_t instruction)
{
    const struct mr_kernel_analysis *kernel = judge->kernel;
    const struct mr_source_loop *within =
        request->within ? &kernel->source_loops[request->within->source] : NULL;
    uint64_t copies = request->within ? request->within->copies : 1;
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *outer = &kernel->source_loops[i];
        if (mr_inlined_calls_lies_inside(&judge->analysis->sass, place_of(judge, instruction),
                                         request->loop, outer) &&
            (!request->within ||
             mr_inlined_calls_lies_inside(&judge->analysis->sass, place_of(judge, instruction),
                                          outer, within))) {
            copies *= outer->main == MR_NONE ? outer->written->trips : 0;
        }
    }
    const struct mr_line_info *frame = mr_inlined_calls_any_frame(
        &judge->analysis->sass, place_of(judge, instruction), request->loop);
    return mr_inlined_calls_may_hide_loop(judge->analysis, frame, within) ? 0 : copies;
}

/* Whether the instruction is from the body of the loop, in this use or another. */
static bool is_from_body(const struct judge *judge, size_t instruction,
                         const struct mr_written_loop *written)
{
    bool body_on_test_line = written->source->tokens[written->end].line <= written->test_last_line;
    const struct mr_line_info *frame = place_of(judge, instruction);
    while (frame && !mr_inlined_calls_is_in(frame, written)) {
        frame = mr_inlined_calls_place(&judge->analysis->sass, frame->caller);
    }
    return frame && (body_on_test_line || !mr_line_info_is_on_test(frame, written)) &&
           !mr_instruction_is(&judge->kernel->code->instructions[instruction], "EXIT");
}

/* Whether a machine loop that was matched to nothing ends on the line of the loop's test. */
static bool may_be_left(const struct mr_kernel_analysis *kernel,
                        const struct mr_source_loop *source)
{
    for (size_t i = 0;
         source->frame && !mr_loop_is_all_on_test(source->written) && i < kernel->loop_count; i++) {
        const struct mr_machine_loop *loop = &kernel->loops[i];
        if (loop->source == MR_NONE && loop->file == source->file &&
            loop->line == source->written->test_line) {
            return true;
        }
    }
    return false;
}

/* Decides whether a source loop that became no machine loop is fully unrolled or gone. */
static void match_straight_code(struct judge *judge, struct mr_source_loop *source)
{
    const struct mr_kernel_analysis *kernel = judge->kernel;
    const struct mr_written_loop *written = source->written;
    struct mr_body_copies_request request = {judge->analysis, kernel, .loop = source};
    size_t in_body = 0; /* of all uses, since their code may be credited to any one of them */
    size_t sample = MR_NONE;
    size_t inner_loops = 0;
    bool is_one_call = true; /* a use stands for several calls if they differ only further out */
    for (size_t i = 0; i < kernel->code->count; i++) {
        if (!is_from_body(judge, i, written)) {
            continue;
        }
        in_body++;
        const struct mr_machine_loop *around = main_loop_around(kernel, i);
        bool encloses =
            around && mr_inlined_calls_lies_inside(&judge->analysis->sass, place_of(judge, i),
                                                   source, &kernel->source_loops[around->source]);
        inner_loops += around && !encloses && i == around->members[around->count - 1];
        const struct mr_line_info *frame = mr_inlined_calls_frame(
            &judge->analysis->sass, kernel->code->instructions[i].place, source);
        is_one_call &= !frame || frame->caller == source->frame->caller;
        if (frame && (sample == MR_NONE || (encloses && !request.within))) {
            sample = i;
            request.within = encloses ? around : NULL;
        }
    }
    /* A loop that was folded to a formula, or whose body was hoisted, leaves a little code. */
    if ((in_body == 0 || written->trips > 8 * in_body) && !only_renames(judge, source)) {
        source->unrolling = MR_LOOP_GONE;
        return;
    }
    source->unrolling = MR_LOOP_FULLY_UNROLLED;
    if (written->trips > 0 && (!written->leaves_early || inner_loops > 0)) {
        source->copies = (uint32_t)written->trips;
        return;
    }
    uint32_t copies = mr_body_copies_count(&request);
    /* The compiler may add a version for the case that an inner loop makes no trips. */
    bool is_one_version = inner_loops == 0 || inner_loops == copies;
    uint64_t around = sample != MR_NONE && is_one_call && is_one_version
                          ? copies_around(judge, &request, sample)
                          : MR_COPIES_UNKNOWN;
    if (around != MR_COPIES_UNKNOWN && copies % around == 0 && copies > around) {
        source->copies =
            (uint32_t)MR_MIN(copies / around, written->trips ? written->trips : UINT32_MAX);
    } else if ((copies == 1 || in_body < 8) && has_run_time_bound(source)) {
        source->unrolling = MR_LOOP_GONE; /* its body was hoisted */
    }
}

/* Whether the use's calls are uncertain, and its machine loops may be from calls that differ. */
static bool may_be_several(const struct judge *judge, size_t index)
{
    const struct mr_kernel_analysis *kernel = judge->kernel;
    const struct mr_source_loop *source = &kernel->source_loops[index];
    bool differs = false;
    for (size_t i = 0; i < kernel->loop_count; i++) {
        differs |= kernel->loops[i].source == index && kernel->loops[i].copies != source->copies;
    }
    return differs && mr_inlined_calls_are_uncertain(&judge->analysis->sass, source->frame);
}

/* Line numbers cannot tell which of two loops that start on one line is left. */
static void mark_shared_lines(struct mr_kernel_analysis *kernel)
{
    for (size_t i = 0; i < kernel->loop_count; i++) {
        struct mr_machine_loop *loop = &kernel->loops[i];
        for (size_t k = 0; loop->source != MR_NONE && k < kernel->source_loop_count; k++) {
            struct mr_source_loop *own = &kernel->source_loops[loop->source];
            struct mr_source_loop *other = &kernel->source_loops[k];
            if (!mr_source_loops_are_one(other, own) && other->file == own->file &&
                other->line == own->line) {
                loop->copies = own->copies = other->copies = MR_COPIES_UNKNOWN;
                own->unrolling = other->unrolling = MR_LOOP_UNKNOWN;
                own->shares_line = other->shares_line = true;
            }
        }
    }
}

void mr_loop_fates_decide(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel)
{
    struct judge judge = {analysis, kernel};
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        kernel->source_loops[i].main = MR_NONE;
        kernel->source_loops[i].copies = MR_COPIES_UNKNOWN;
    }
    for (size_t i = 0; i < kernel->loop_count; i++) {
        give_role(&judge, i);
    }
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        struct mr_source_loop *source = &kernel->source_loops[i];
        if (source->main == MR_NONE && may_be_left(kernel, source)) {
            source->unrolling = MR_LOOP_UNKNOWN;
            source->shares_line = true;
        } else if (source->main == MR_NONE) {
            match_straight_code(&judge, source);
        } else if (may_be_several(&judge, i)) {
            source->unrolling = MR_LOOP_UNKNOWN;
            source->copies = MR_COPIES_UNKNOWN;
        }
    }
    mark_shared_lines(kernel);
}
