#include "app/tools/analysis/loop_match.h"

#include <string.h>

#include "app/tools/analysis/body_copies.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/unused_results.h"

struct matcher {
    const struct mr_analysis *analysis;
    struct mr_kernel_analysis *kernel;
};

static const struct mr_line_info *frame_of(const struct matcher *matcher, size_t instruction,
                                           const struct mr_written_loop *written)
{
    return mr_line_info_in_loop(&matcher->analysis->sass,
                                matcher->kernel->code->instructions[instruction].place, written);
}

static bool is_on_test(const struct mr_line_info *frame, const struct mr_written_loop *written)
{
    return frame->line >= written->test_line && frame->line <= written->test_last_line;
}

static bool is_all_on_test(const struct mr_written_loop *written)
{
    return written->line >= written->test_line && written->last_line <= written->test_last_line;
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
                              const struct mr_written_loop *written)
{
    const struct mr_sass_function *code = matcher->kernel->code;
    if (!is_all_on_test(written) || !mr_source_operations(written->source, written->line).opaque) {
        return false;
    }
    size_t straight = 0;
    bool computes = false;
    bool stores = false;
    for (size_t i = 0; i < code->count; i++) {
        if (frame_of(matcher, i, written)) {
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
    return is_on_test(frame, written) || written->leaves_early ||
           !mr_source_operations(written->source, frame->line).opaque;
}

/*
 * How well a source loop explains a machine loop, from 0 to 3. It is highest if the source loop's
 * test closes the machine loop. It is 0 if less than half of the code is from the source loop, or
 * if all the code is from one line of the body, and so belongs to a call on that line.
 */
static int rate(const struct matcher *matcher, const struct mr_machine_loop *loop,
                const struct mr_written_loop *written, size_t *caller)
{
    const struct mr_sass_function *code = matcher->kernel->code;
    const struct mr_line_info *first = NULL;
    size_t held = 0;
    bool spreads = false;
    int rating = 0;
    for (size_t i = 0; i < loop->count; i++) {
        size_t at = loop->members[i];
        const struct mr_line_info *frame = frame_of(matcher, at, written);
        if (!frame) {
            continue;
        }
        held++;
        first = first ? first : frame;
        spreads |= frame != first;
        const struct mr_instruction *instruction = &code->instructions[at];
        bool tests = frame == &matcher->analysis->sass.places[instruction->place] &&
                     is_on_test(frame, written);
        bool closes = instruction->target == loop->head && !instruction->inherits;
        int steering = tests && strstr(instruction->opcode, "SETP") ? 2 : 0;
        if (mr_flow_graph_steers(code, loop, at)) {
            steering = !tests ? may_steer(frame, written) : closes ? 3 : 2;
        }
        if (steering > 0 && steering >= rating) {
            rating = steering;
            *caller = frame->caller;
        }
    }
    bool is_callees = rating == 1 ? !spreads && !has_no_test(written)
                                  : rating > 1 && is_part_of_a_call(matcher, loop, written);
    return 2 * held < loop->count || is_callees ? 0 : rating;
}

static bool is_taken(const struct matcher *matcher, size_t loop, size_t source)
{
    const struct mr_machine_loop *loops = matcher->kernel->loops;
    for (size_t outer = loops[loop].parent; outer != MR_NONE; outer = loops[outer].parent) {
        if (loops[outer].source == source) {
            return true;
        }
    }
    return false;
}

/* Whether `inner` runs within `outer`, as seen from one instruction that both hold. */
static bool lies_inside(const struct matcher *matcher, size_t instruction,
                        const struct mr_written_loop *inner, const struct mr_written_loop *outer)
{
    const struct mr_line_info *in = frame_of(matcher, instruction, inner);
    const struct mr_line_info *out = frame_of(matcher, instruction, outer);
    return in && out && (in > out || (in == out && inner->keyword > outer->keyword));
}

static void find_source(struct matcher *matcher, size_t index)
{
    const struct mr_kernel_analysis *kernel = matcher->kernel;
    struct mr_machine_loop *loop = &kernel->loops[index];
    size_t last = loop->members[loop->count - 1];
    int best = 0;
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *source = &kernel->source_loops[i];
        size_t caller = MR_NONE;
        int rating =
            is_taken(matcher, index, i) ? 0 : rate(matcher, loop, source->written, &caller);
        if (rating > best || (rating == 1 && best == 1 &&
                              lies_inside(matcher, last, source->written,
                                          kernel->source_loops[loop->source].written))) {
            best = rating;
            loop->source = i;
            loop->file = source->file;
            loop->line = source->line;
            loop->caller = caller;
        }
    }
    size_t place =
        mr_analysis_users_place(matcher->analysis, kernel->code->instructions[last].place);
    if (best == 0 && place != MR_NONE) {
        loop->file = matcher->analysis->sass.places[place].file;
        loop->line = matcher->analysis->sass.places[place].line;
    }
}

/* The machine loops directly in loop `index` that come from `source`, or for MR_NONE from any. */
static size_t count_inner(const struct mr_kernel_analysis *kernel, size_t index, size_t source)
{
    size_t count = 0;
    for (size_t i = index; i < kernel->loop_count; i++) {
        const struct mr_machine_loop *inner = &kernel->loops[i];
        count += inner->parent == index && inner->source != MR_NONE &&
                 (source == MR_NONE || inner->source == source);
    }
    return count;
}

/* Whether each inner loop appears just once, which shows that this loop was not unrolled. */
static bool has_lone_inner(const struct mr_kernel_analysis *kernel, size_t index)
{
    bool are_lone = count_inner(kernel, index, MR_NONE) > 0;
    for (size_t source = 0; are_lone && source < kernel->source_loop_count; source++) {
        are_lone = count_inner(kernel, index, source) <= 1;
    }
    return are_lone;
}

/*
 * A remainder loop runs the trips that a larger loop from the same source leaves over. The compiler
 * also makes versions for special cases, such as an inner loop with no trips. Such a version has
 * more copies in less code, or lacks the inner loop, and does not count as the larger loop.
 */
static bool is_remainder(const struct matcher *matcher, size_t index)
{
    const struct mr_machine_loop *loops = matcher->kernel->loops;
    const struct mr_machine_loop *loop = &loops[index];
    if (loop->parent != MR_NONE && loops[loop->parent].role == MR_ROLE_REMAINDER) {
        return true;
    }
    for (size_t i = 0; i < matcher->kernel->loop_count; i++) {
        const struct mr_machine_loop *other = &loops[i];
        bool counted = other->copies != MR_COPIES_UNKNOWN && loop->copies != MR_COPIES_UNKNOWN;
        if (other->source == loop->source && other->caller == loop->caller &&
            other->parent == loop->parent &&
            (count_inner(matcher->kernel, i, MR_NONE) > 0 ||
             count_inner(matcher->kernel, index, MR_NONE) == 0) &&
            (counted ? other->copies > loop->copies && other->count > loop->count
                     : 2 * other->count > 3 * loop->count)) {
            return true;
        }
    }
    return false;
}

static void give_role(struct matcher *matcher, size_t index)
{
    struct mr_kernel_analysis *kernel = matcher->kernel;
    struct mr_machine_loop *loop = &kernel->loops[index];
    if (loop->source == MR_NONE) {
        loop->role = loop->file ? MR_ROLE_LIBRARY : MR_ROLE_UNKNOWN;
        return;
    }
    loop->role = is_remainder(matcher, index) ? MR_ROLE_REMAINDER : MR_ROLE_MAIN;
    struct mr_source_loop *source = &kernel->source_loops[loop->source];
    const struct mr_machine_loop *main =
        source->main == MR_NONE ? NULL : &kernel->loops[source->main];
    bool nests = count_inner(kernel, index, MR_NONE) > 0;
    bool main_nests = main && count_inner(kernel, source->main, MR_NONE) > 0;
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
static bool has_run_time_bound(const struct mr_inlined_loop *site)
{
    const struct mr_written_loop *written = site->written;
    const struct mr_token *tokens = written->source->tokens;
    size_t list = written->function->parameters;
    for (size_t at = list; written->bound && at < tokens[list].partner; at++) {
        if (mr_tokens_equal(&tokens[at], &tokens[written->bound]) &&
            mr_source_is(written->source, at + 1, ", )")) {
            return site->caller == MR_NONE;
        }
    }
    return false;
}

/* False if the `if` or `else` block around the loop was compiled out, leaving no code. */
static bool is_reached(const struct matcher *matcher, const struct mr_written_loop *written)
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
           mr_analysis_has_code(matcher->analysis, matcher->kernel, source, brace->line,
                                source->tokens[brace->partner].line);
}

/* Whether the loop only moves values between registers, which takes no code once unrolled. */
static bool only_renames(const struct matcher *matcher, const struct mr_inlined_loop *site)
{
    return mr_source_only_moves(site->written) && !has_run_time_bound(site) &&
           is_reached(matcher, site->written) &&
           !mr_unused_results_find(&matcher->analysis->sources, site->written);
}

/* How many times the unrolling of outer loops repeats the request's loop; 0 if unknown. */
static uint64_t copies_around(const struct matcher *matcher,
                              const struct mr_body_copies_request *request, size_t instruction)
{
    const struct mr_kernel_analysis *kernel = matcher->kernel;
    const struct mr_written_loop *within =
        request->within ? kernel->source_loops[request->within->source].written : NULL;
    uint64_t copies = within ? request->within->copies : 1;
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *outer = &kernel->source_loops[i];
        if (lies_inside(matcher, instruction, request->site.written, outer->written) &&
            (!within || lies_inside(matcher, instruction, outer->written, within))) {
            copies *= outer->main == MR_NONE ? outer->written->trips : 0;
        }
    }
    return copies;
}

/* Decides whether a source loop that became no machine loop is fully unrolled or gone. */
static void match_straight_code(struct matcher *matcher, struct mr_source_loop *source)
{
    const struct mr_kernel_analysis *kernel = matcher->kernel;
    const struct mr_written_loop *written = source->written;
    struct mr_body_copies_request request = {matcher->analysis, kernel, .site = {written, MR_NONE}};
    bool body_on_test_line = written->source->tokens[written->end].line <= written->test_last_line;
    size_t in_body = 0;
    size_t sample = 0;
    for (size_t i = 0; i < kernel->code->count; i++) {
        const struct mr_line_info *frame = frame_of(matcher, i, written);
        const struct mr_instruction *instruction = &kernel->code->instructions[i];
        if (!frame || mr_instruction_is(instruction, "EXIT") ||
            (is_on_test(frame, written) && !body_on_test_line)) {
            continue;
        }
        const struct mr_machine_loop *around = main_loop_around(kernel, i);
        bool encloses = around && lies_inside(matcher, i, written,
                                              kernel->source_loops[around->source].written);
        if (in_body++ == 0 || (encloses && !request.within)) {
            sample = i;
            request.site.caller = frame->caller;
            request.within = encloses ? around : NULL;
        }
    }
    /* A loop that was folded to a formula, or whose body was hoisted, leaves a little code. */
    if ((in_body == 0 || written->trips > 8 * in_body) && !only_renames(matcher, &request.site)) {
        source->unrolling = MR_LOOP_GONE;
        return;
    }
    source->unrolling = MR_LOOP_FULLY_UNROLLED;
    if (written->trips > 0 && !written->leaves_early) {
        source->copies = (uint32_t)written->trips;
        return;
    }
    uint32_t copies = mr_body_copies_count(&request);
    uint64_t around = in_body ? copies_around(matcher, &request, sample) : MR_COPIES_UNKNOWN;
    if (around != MR_COPIES_UNKNOWN && copies % around == 0 && copies > around) {
        source->copies = (uint32_t)(copies / around);
    } else if ((copies == 1 || in_body < 8) && has_run_time_bound(&request.site)) {
        source->unrolling = MR_LOOP_GONE; /* its body was hoisted */
    }
}

/* Line numbers cannot tell which of two loops that start on one line is left. */
static void mark_shared_lines(struct mr_kernel_analysis *kernel)
{
    for (size_t i = 0; i < kernel->loop_count; i++) {
        struct mr_machine_loop *loop = &kernel->loops[i];
        for (size_t k = 0; loop->source != MR_NONE && k < kernel->source_loop_count; k++) {
            struct mr_source_loop *own = &kernel->source_loops[loop->source];
            struct mr_source_loop *other = &kernel->source_loops[k];
            if (other != own && other->file == own->file && other->line == own->line) {
                loop->copies = own->copies = other->copies = MR_COPIES_UNKNOWN;
                own->unrolling = other->unrolling = MR_LOOP_UNKNOWN;
                own->shares_line = other->shares_line = true;
            }
        }
    }
}

void mr_loop_match(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel)
{
    struct matcher matcher = {analysis, kernel};
    for (size_t i = 0; i < kernel->loop_count; i++) {
        find_source(&matcher, i);
    }
    for (size_t i = 0; i < kernel->loop_count; i++) {
        struct mr_machine_loop *loop = &kernel->loops[i];
        if (loop->source != MR_NONE) {
            struct mr_inlined_loop site = {kernel->source_loops[loop->source].written,
                                           loop->caller};
            loop->copies = mr_body_copies_count(
                &(struct mr_body_copies_request){analysis, kernel, site, loop, true});
            loop->copies += loop->copies == MR_COPIES_UNKNOWN && has_lone_inner(kernel, i);
        }
    }
    mr_loop_match_conclude(analysis, kernel);
}

void mr_loop_match_conclude(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel)
{
    struct matcher matcher = {analysis, kernel};
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        kernel->source_loops[i].main = MR_NONE;
        kernel->source_loops[i].copies = MR_COPIES_UNKNOWN;
    }
    for (size_t i = 0; i < kernel->loop_count; i++) {
        give_role(&matcher, i);
    }
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        if (kernel->source_loops[i].main == MR_NONE) {
            match_straight_code(&matcher, &kernel->source_loops[i]);
        }
    }
    mark_shared_lines(kernel);
}
