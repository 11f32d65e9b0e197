#include "app/tools/analysis/loop_match.h"

#include <string.h>

#include "app/tools/analysis/body_copies.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/inlined_calls.h"
#include "app/tools/analysis/loop_fates.h"

struct matcher {
    const struct mr_analysis *analysis;
    struct mr_kernel_analysis *kernel;
};

static const struct mr_line_info *place_of(const struct matcher *matcher, size_t instruction)
{
    return mr_inlined_calls_place(&matcher->analysis->sass,
                                  matcher->kernel->code->instructions[instruction].place);
}

/* Such as `for (;;)` and `while (true)`. */
static bool has_no_test(const struct mr_written_loop *written)
{
    const struct mr_source *source = written->source;
    size_t at = written->condition + 1;
    if (mr_source_is(source, written->keyword, "for")) {
        while (at < written->body && !mr_source_is(source, at, ";")) {
            at++;
        }
        return mr_source_is(source, at + 1, ";");
    }
    return mr_source_is(source, at, "true 1") && mr_source_is(source, at + 1, ")");
}

/*
 * Where test and body share a line, a loop inside a call such as sinf() seems to branch on the
 * source loop's test. Such a loop is a small part of the line's code, or has none of its arithmetic
 * and stores.
 */
static bool is_part_of_a_call(const struct matcher *matcher, const struct mr_machine_loop *loop,
                              const struct mr_source_loop *source)
{
    const struct mr_sass_function *code = matcher->kernel->code;
    const struct mr_written_loop *written = source->written;
    if (!mr_loop_is_all_on_test(written) ||
        !mr_source_operations(written->source, written->line).opaque) {
        return false;
    }
    size_t straight = 0;
    bool computes = false;
    bool stores = false;
    for (size_t i = 0; i < code->count; i++) {
        const struct mr_line_info *place = place_of(matcher, i);
        const struct mr_line_info *frame =
            mr_inlined_calls_any_frame(&matcher->analysis->sass, place, source);
        if (frame && frame != place && place->is_callback && mr_machine_loop_holds(loop, i)) {
            return false; /* the call on the line is to a lambda */
        }
        if (frame) {
            bool looped = false;
            for (size_t k = 0; !looped && k < matcher->kernel->loop_count; k++) {
                looped = mr_machine_loop_holds(&matcher->kernel->loops[k], i);
            }
            straight += !looped;
            computes |= code->instructions[i].unit <= MR_UNIT_FP32;
            stores |= mr_instruction_is(&code->instructions[i], "ST STG STS") &&
                      mr_machine_loop_holds(loop, i);
        }
    }
    bool may_be_whole = written->asked == MR_ASKED_FULL || written->trips > 0;
    return (computes && !stores && loop->mix[MR_UNIT_FP64] + loop->mix[MR_UNIT_FP32] == 0) ||
           (may_be_whole && straight > 4 * loop->count);
}

/* If the loop has no `break`, a branch on a body line with a call or macro is from that call. */
static bool may_steer(const struct mr_line_info *frame, const struct mr_written_loop *written)
{
    return mr_line_info_is_on_test(frame, written) || written->leaves_early ||
           !mr_source_operations(written->source, frame->line).opaque;
}

/*
 * Whether the machine loop's tests all come from elsewhere: from a loop around the source loop, or
 * from a loop of the toolkit that its body calls. The tests are the conditional branches back to
 * the head, or the exits if there are none.
 */
static bool is_closed_elsewhere(const struct matcher *matcher, const struct mr_machine_loop *loop,
                                const struct mr_source_loop *source)
{
    const struct mr_sass_function *code = matcher->kernel->code;
    const struct mr_written_loop *written = source->written;
    size_t tests[2] = {0}; /* exits, and branches back */
    size_t ours[2] = {0};
    for (size_t i = 0; i < loop->count; i++) {
        const struct mr_instruction *branch = &code->instructions[loop->members[i]];
        size_t at = mr_flow_graph_decider(code, loop, loop->members[i]);
        const struct mr_line_info *place = place_of(matcher, at);
        if (!place || code->instructions[at].inherits ||
            (!branch->predicated && branch->operands[0] == '.') ||
            !mr_flow_graph_steers(code, loop, loop->members[i])) {
            continue;
        }
        const struct mr_line_info *frame =
            mr_inlined_calls_any_frame(&matcher->analysis->sass, place, source);
        tests[branch->target == loop->head]++;
        ours[branch->target == loop->head] +=
            frame &&
            (mr_sources_find(&matcher->analysis->sources, place->file) || has_no_test(written) ||
             (mr_line_info_is_on_test(frame, written) && !mr_loop_is_all_on_test(written)));
    }
    return tests[1] > 0 ? ours[1] == 0 : tests[0] > 0 && ours[0] == 0;
}

/* How well a source loop explains a machine loop. */
enum fit {
    FIT_NONE,
    FIT_BODY,       /* a line of its body steers the machine loop */
    FIT_TEST,       /* its test is in the machine loop */
    FIT_CLOSES,     /* its test closes the machine loop, but does not say for which use */
    FIT_USE_CLOSES, /* the test of this use closes the machine loop */
};

struct rating {
    enum fit fit;
    size_t work;  /* the floating-point instructions and stores that are surely from this use */
    size_t tests; /* the instructions that are surely from its test */
    size_t depth; /* of its inlined calls */
};

/*
 * A source loop does not fit if less than half of the code is from it, or if all is from one line
 * of the body, and so belongs to a call on that line.
 */
static struct rating rate(const struct matcher *matcher, const struct mr_machine_loop *loop,
                          const struct mr_source_loop *source)
{
    const struct mr_sass *sass = &matcher->analysis->sass;
    const struct mr_sass_function *code = matcher->kernel->code;
    const struct mr_written_loop *written = source->written;
    const struct mr_line_info *first = NULL;
    size_t held = 0;
    size_t others_work = 0;
    bool spreads = false;
    struct rating rating = {0};
    for (size_t i = 0; source->frame && i < loop->count; i++) {
        size_t at = loop->members[i];
        const struct mr_instruction *instruction = &code->instructions[at];
        size_t decider = mr_flow_graph_decider(code, loop, at);
        const struct mr_line_info *place = place_of(matcher, decider);
        const struct mr_line_info *frame = mr_inlined_calls_any_frame(sass, place, source);
        bool is_work =
            instruction->unit <= MR_UNIT_TENSOR || mr_instruction_is(instruction, "ST STG STS");
        if (!frame) {
            bool may_be_ours = mr_inlined_calls_are_uncertain(sass, place);
            held += may_be_ours;
            spreads |= may_be_ours;
            others_work += is_work && !may_be_ours;
            continue;
        }
        held++;
        first = first ? first : frame;
        spreads |= frame != first;
        bool tests = frame == place && mr_line_info_is_on_test(frame, written);
        bool is_sure = mr_inlined_calls_are_same(sass, frame, source->frame);
        enum fit fit = tests && strstr(instruction->opcode, "SETP") ? FIT_TEST : FIT_NONE;
        if (tests && instruction->target == loop->head && !code->instructions[decider].inherits) {
            fit = is_sure ? FIT_USE_CLOSES : FIT_CLOSES;
        } else if (mr_flow_graph_steers(code, loop, at)) {
            fit = tests ? FIT_TEST : may_steer(frame, written) ? FIT_BODY : FIT_NONE;
        }
        rating.fit = MR_MAX(rating.fit, fit);
        rating.work += is_work && is_sure;
        rating.tests += tests && is_sure;
    }
    for (const struct mr_line_info *at = source->frame; at; rating.depth++) {
        at = mr_inlined_calls_place(sass, at->caller);
    }
    bool is_callees = rating.fit == FIT_BODY
                          ? !spreads && !has_no_test(written)
                          : rating.fit > FIT_BODY && is_part_of_a_call(matcher, loop, source);
    bool is_others = rating.fit >= FIT_CLOSES
                         ? source->call && others_work > rating.work
                         : 2 * held < loop->count || is_closed_elsewhere(matcher, loop, source);
    return is_callees || is_others ? (struct rating){0} : rating;
}

/* Chooses between two uses of one loop that fit equally well. */
static bool is_likelier(struct rating a, struct rating b)
{
    return a.work != b.work     ? a.work > b.work
           : a.tests != b.tests ? a.tests > b.tests
                                : a.depth > b.depth;
}

/* Whether a machine loop around this one, or inside it, is from that source loop. */
static bool is_taken(const struct mr_kernel_analysis *kernel, size_t index, size_t source)
{
    const struct mr_machine_loop *loop = &kernel->loops[index];
    for (size_t i = 0; i < kernel->loop_count; i++) {
        const struct mr_machine_loop *other = &kernel->loops[i];
        if (other->source == source && (mr_machine_loop_holds(other, loop->head) ||
                                        mr_machine_loop_holds(loop, other->head))) {
            return true;
        }
    }
    return false;
}

/*
 * Gives the machine loop the source loop that fits best, if that fits at least so well. Above
 * FIT_BODY, a loop with one use is left out if its test calls a function, which may hold a loop.
 */
static void find_source(struct matcher *matcher, size_t index, enum fit least)
{
    const struct mr_kernel_analysis *kernel = matcher->kernel;
    struct mr_machine_loop *loop = &kernel->loops[index];
    size_t last = loop->members[loop->count - 1];
    struct rating best = {0};
    const struct mr_source_loop *found = NULL;
    for (size_t i = 0; loop->source == MR_NONE && i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *source = &kernel->source_loops[i];
        bool is_left_out =
            least > FIT_BODY && !source->call &&
            mr_source_operations(source->written->source, source->written->test_line).unknown;
        struct rating rating = is_left_out || is_taken(kernel, index, i)
                                   ? (struct rating){0}
                                   : rate(matcher, loop, source);
        bool wins_tie = found && rating.fit == best.fit &&
                        (best.fit == FIT_BODY
                             ? mr_inlined_calls_lies_inside(&matcher->analysis->sass,
                                                            place_of(matcher, last), source, found)
                             : mr_source_loops_are_one(source, found) && is_likelier(rating, best));
        if (rating.fit >= least && (rating.fit > best.fit || wins_tie)) {
            best = rating;
            found = source;
        }
    }
    if (found) {
        loop->source = (size_t)(found - kernel->source_loops);
        loop->file = found->file;
        loop->line = found->line;
    }
}

/* Whether each inner loop appears just once, which shows that this loop was not unrolled. */
static bool has_lone_inner(const struct mr_kernel_analysis *kernel, size_t index)
{
    bool are_lone = mr_flow_graph_count_inner(kernel, index, MR_NONE) > 0;
    for (size_t source = 0; are_lone && source < kernel->source_loop_count; source++) {
        are_lone = mr_flow_graph_count_inner(kernel, index, source) <= 1;
    }
    return are_lone;
}

void mr_loop_match(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel)
{
    struct matcher matcher = {analysis, kernel};
    /* Inner loops go first, since an outer loop holds their guards, and may carry their callers. */
    for (enum fit least = FIT_USE_CLOSES; least >= FIT_CLOSES; least--) {
        for (size_t i = kernel->loop_count; i-- > 0;) {
            find_source(&matcher, i, least);
        }
    }
    for (size_t i = 0; i < kernel->loop_count; i++) {
        find_source(&matcher, i, FIT_BODY);
    }
    for (size_t i = 0; i < kernel->loop_count; i++) {
        struct mr_machine_loop *loop = &kernel->loops[i];
        if (loop->source != MR_NONE) {
            loop->copies = mr_body_copies_count(&(struct mr_body_copies_request){
                analysis, kernel, &kernel->source_loops[loop->source], loop, true});
            loop->copies += loop->copies == MR_COPIES_UNKNOWN && has_lone_inner(kernel, i);
        }
    }
    mr_loop_fates_decide(analysis, kernel);
}
