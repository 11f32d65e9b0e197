/*
 * Three kinds of evidence bear on the number of copies, N:
 *   - each source line's work appears a multiple of N times;
 *   - a line with k operators cannot make more than k instructions a copy, so N has a minimum;
 *   - a counter of the loop moves N steps in a trip.
 */
#include "app/tools/analysis/body_copies.h"

#include <stdlib.h>
#include <string.h>

#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/inlined_calls.h"
#include "app/tools/analysis/loop_counters.h"

/* The share of the work that must divide evenly: some is merged or hoisted across copies. */
#define EVEN_SHARE 0.8

/* Accesses that lie closer than this may be to the fields of one struct. */
#define STRUCT_BYTES 128

/* Returned if the counters and the instruction counts disagree. N is then unknown. */
#define CONFLICT UINT64_MAX

enum work { ARITHMETIC, COMPARISON, LOAD, STORE, COLLECTIVE, SPECIAL, EXIT, BITS, WORK_COUNT };

static const char *const opcodes[WORK_COUNT] = {
    [ARITHMETIC] = "DFMA DADD DMUL FFMA FADD FMUL UFFMA UFADD UFMUL",
    [COMPARISON] = "DSETP FSETP UFSETP",
    [LOAD] = "LD LDG LDS LDL LDC LDSM LDGSTS TEX TLD",
    [STORE] = "ST STG STS STL ATOM ATOMG ATOMS RED REDG",
    [COLLECTIVE] = "BAR SHFL",
    [SPECIAL] = "MUFU FMNMX HMMA IMMA DMMA HGMMA HFMA2 HADD2 HMUL2 POPC IDP",
    [EXIT] = "",
    [BITS] = "LOP3 SHF IMAD",
};

/* The instructions of one kind that came from one place. */
struct group {
    size_t place;
    enum work work;
    char opcode[8];
    uint64_t instructions, products;
    uint64_t adopted;    /* instructions from other lines, which prove nothing about this line */
    uint64_t units;      /* like `instructions`, but a merged load or store counts once a word */
    uint64_t fused;      /* multiply-adds, whose product may come from another line */
    uint64_t repeats;    /* how often inner loops repeat the place in one copy; 0 if unknown */
    const char *address; /* of its first load or store, from the bracket on */
    bool may_be_fields;  /* another access lies close to that one */
};

struct evidence {
    struct group *groups;
    size_t count;
    uint64_t even;            /* the largest number that divides the work; 0 if there is no work */
    uint64_t least;           /* copies that the arithmetic proves */
    uint64_t least_by_memory; /* a weaker bound, since one access to a struct can be several */
    uint64_t proven;          /* the larger of the two, leaving out accesses to a possible struct */
    uint64_t counted;         /* the source's steps that the counters make in a trip; or 0 */
    uint64_t moved;           /* like `counted`, but not divided by the source's step */
    uint64_t fixed;           /* the common divisor of the moves by a constant, which N divides */
    bool has_own_work;        /* some group's repeats are known, so the other groups are ignored */
};

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static enum work work_of(const struct mr_body_copies_request *request, size_t at)
{
    const struct mr_instruction *instruction = &request->kernel->code->instructions[at];
    if (request->is_own_loop && mr_flow_graph_steers(request->kernel->code, request->within, at)) {
        return instruction->predicated || instruction->operands[0] != '.' ? EXIT : WORK_COUNT;
    }
    enum work work = ARITHMETIC;
    while (work < WORK_COUNT && !mr_instruction_is(instruction, opcodes[work])) {
        work++;
    }
    bool is_move = strstr(instruction->opcode, ".MOV") || strstr(instruction->text, "-RZ, RZ");
    bool reads_parameter = work == LOAD && strstr(instruction->operands, "c[0x0]");
    return instruction->spill || is_move || reads_parameter ? WORK_COUNT : work;
}

static bool is_still_a_loop(const struct mr_kernel_analysis *kernel, size_t source)
{
    for (size_t i = 0; i < kernel->loop_count; i++) {
        if (kernel->loops[i].source == source) {
            return true;
        }
    }
    return false;
}

static uint64_t repeats_of(const struct mr_body_copies_request *request, size_t place)
{
    const struct mr_sass *sass = &request->analysis->sass;
    const struct mr_line_info *frame = mr_inlined_calls_frame(sass, place, request->loop);
    uint64_t repeats =
        !mr_inlined_calls_may_hide_loop(request->analysis, &sass->places[place], request->loop);
    for (size_t i = 0; repeats > 0 && i < request->kernel->source_loop_count; i++) {
        const struct mr_source_loop *other = &request->kernel->source_loops[i];
        const struct mr_written_loop *written = other->written;
        const struct mr_line_info *inner = mr_inlined_calls_frame(sass, place, other);
        /* A callee's place is numbered after its caller's. */
        if (inner && (inner > frame ||
                      (inner == frame && written->keyword > request->loop->written->keyword))) {
            repeats *=
                is_still_a_loop(request->kernel, i) || written->leaves_early ? 0 : written->trips;
        }
    }
    return repeats;
}

/* A toolkit header's line is one group, since its code is credited unevenly to its callers. */
static bool is_same_work(const struct mr_analysis *analysis, size_t place, size_t other)
{
    const struct mr_line_info *a = &analysis->sass.places[place];
    const struct mr_line_info *b = &analysis->sass.places[other];
    return a == b || (a->line == b->line && strcmp(a->file, b->file) == 0 &&
                      !mr_sources_find(&analysis->sources, a->file));
}

/*
 * Whether the instruction may be from another line than it is listed under. A store that the
 * compiler merged from an `if` and its `else` has no line, and is listed under its neighbour's.
 */
static bool is_stray(const struct mr_body_copies_request *request, size_t at)
{
    const struct mr_instruction *instruction = &request->kernel->code->instructions[at];
    const struct mr_line_info *place =
        mr_inlined_calls_place(&request->analysis->sass, instruction->place);
    const struct mr_source *source = place && mr_instruction_is(instruction, "LD LDG ST STG STS")
                                         ? mr_sources_find(&request->analysis->sources, place->file)
                                         : NULL;
    if (instruction->inherits || !source) {
        return instruction->inherits;
    }
    struct mr_line_operations line = mr_source_operations(source, place->line);
    return line.accesses == 0 && !line.unknown;
}

/* A stray instruction may join another line's group of its kind. */
static size_t find_group(const struct evidence *evidence, const struct group *key, bool strays,
                         const struct mr_analysis *analysis)
{
    size_t found = evidence->count;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct group *group = &evidence->groups[i];
        if (group->work == key->work && strcmp(group->opcode, key->opcode) == 0) {
            if (is_same_work(analysis, group->place, key->place)) {
                return i;
            }
            found = strays ? MR_MIN(found, i) : found;
        }
    }
    return found;
}

/* The length of the registers in an address such as "[R2.64+0x10]". It sets `offset`. */
static size_t split_address(const char *address, long *offset)
{
    size_t length = strcspn(address, "]");
    const char *plus = memrchr(address, '+', length);
    char *end = NULL;
    *offset = plus ? (int32_t)strtol(plus + 1, &end, 16) : 0;
    return end == address + length ? (size_t)(plus - address) : length;
}

static void note_address(struct group *group, const struct mr_instruction *access)
{
    const char *address = strrchr(access->operands, '[');
    if (address && group->address) {
        long offsets[2];
        size_t length = split_address(address, &offsets[0]);
        group->may_be_fields |= length == split_address(group->address, &offsets[1]) &&
                                memcmp(address, group->address, length) == 0 &&
                                offsets[0] != offsets[1] &&
                                labs(offsets[0] - offsets[1]) < STRUCT_BYTES;
    } else if (address) {
        group->address = address;
    }
}

static void add_instruction(struct evidence *evidence, const struct mr_body_copies_request *request,
                            size_t at)
{
    const struct mr_instruction *instruction = &request->kernel->code->instructions[at];
    const struct mr_sass *sass = &request->analysis->sass;
    bool is_ours =
        mr_inlined_calls_frame(sass, instruction->place, request->loop) ||
        (request->is_own_loop &&
         mr_inlined_calls_are_uncertain(sass, mr_inlined_calls_place(sass, instruction->place)));
    enum work work = is_ours ? work_of(request, at) : WORK_COUNT;
    if (work == WORK_COUNT) {
        return;
    }
    /* A sum's first copy may be a multiply where the rest are multiply-adds. */
    struct group key = {.place = instruction->place, .work = work};
    if (work != ARITHMETIC && work != EXIT) {
        memcpy(key.opcode, instruction->opcode,
               MR_MIN(strcspn(instruction->opcode, "."), sizeof key.opcode - 1));
    }
    size_t i = find_group(evidence, &key, is_stray(request, at), request->analysis);
    struct group *group = &evidence->groups[i];
    if (i == evidence->count) {
        key.repeats = repeats_of(request, key.place);
        evidence->groups[evidence->count++] = key;
    }
    /* The compiler merges the accesses of several copies only if their addresses are adjacent. */
    bool may_be_merged =
        (work == LOAD || work == STORE) &&
        (request->loop->written->step > 0 || !request->is_own_loop || group->repeats != 1);
    if (work == LOAD || work == STORE) {
        note_address(group, instruction);
    }
    group->products += mr_instruction_is(instruction, "DMUL FMUL UFMUL");
    group->fused += mr_instruction_is(instruction, "DFMA FFMA UFFMA");
    group->instructions++;
    group->adopted += group->place != key.place;
    group->units += may_be_merged ? mr_instruction_words(instruction) : 1;
}

/* Divides the work of inner loops by their trips. If it does not divide, `repeats` becomes 0. */
static void divide_by_repeats(struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->count; i++) {
        struct group *group = &evidence->groups[i];
        group->repeats = group->repeats && group->units % group->repeats == 0 ? group->repeats : 0;
        group->units /= MR_MAX(group->repeats, 1U);
        evidence->has_own_work |= group->repeats > 0 && group->work < EXIT;
    }
}

static bool is_considered(const struct evidence *evidence, const struct group *group,
                          enum work kinds)
{
    return group->work < kinds && (group->repeats > 0 || !evidence->has_own_work);
}

/* The largest number that divides most groups whose `work` is below `kinds`; 0 if none is. */
static uint64_t even_divisor(const struct evidence *evidence, enum work kinds)
{
    uint64_t most = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct group *group = &evidence->groups[i];
        most = is_considered(evidence, group, kinds) ? MR_MAX(most, group->units) : most;
    }
    for (uint64_t divisor = most; divisor > 1; divisor--) {
        double even = 0;
        double all = 0;
        for (size_t i = 0; i < evidence->count; i++) {
            const struct group *group = &evidence->groups[i];
            /* One large group must not outvote several small ones. */
            double weight =
                is_considered(evidence, group, kinds) ? (double)MR_MIN(group->instructions, 4U) : 0;
            all += weight;
            even += group->units % divisor == 0 ? weight : 0;
        }
        if (even >= EVEN_SHARE * all) {
            return divisor;
        }
    }
    return MR_MIN(most, 1U);
}

/* Whether the work of at least one line is a multiple of `copies`. */
static bool has_multiple(const struct evidence *evidence, uint64_t copies)
{
    for (size_t i = 0; i < evidence->count; i++) {
        const struct group *group = &evidence->groups[i];
        if (is_considered(evidence, group, EXIT) && group->units % copies == 0 &&
            group->instructions > 1) {
            return true;
        }
    }
    return false;
}

/*
 * How often a copy calls the function that the place is in. The line table gives successive calls
 * of a one-line function a single place, so that place may stand for them all.
 */
static uint64_t calls_a_copy(const struct mr_body_copies_request *request, size_t at)
{
    const struct mr_sources *sources = &request->analysis->sources;
    const struct mr_sass *sass = &request->analysis->sass;
    const struct mr_written_loop *loop = request->loop->written;
    const struct mr_line_info *frame = mr_inlined_calls_frame(sass, at, request->loop);
    uint64_t calls = 1;
    for (const struct mr_line_info *place = &sass->places[at]; place != frame;
         place = &sass->places[place->caller]) {
        const struct mr_line_info *call = &sass->places[place->caller];
        const struct mr_source *inner = mr_sources_find(sources, place->file);
        const struct mr_source *outer = mr_sources_find(sources, call->file);
        const struct mr_written_function *callee = mr_source_function_at(inner, place->line);
        const struct mr_written_function *caller = mr_source_function_at(outer, call->line);
        if (callee && caller && !place->is_callback) {
            size_t end = call == frame ? loop->end : outer->tokens[caller->body].partner;
            uint64_t named = 0;
            for (size_t i = call == frame ? loop->keyword : caller->body; i < end; i++) {
                named += mr_tokens_equal(&outer->tokens[i], &inner->tokens[callee->name]);
            }
            calls *= MR_MAX(named, 1U);
        }
    }
    return calls;
}

static void raise_to(uint64_t *least, uint64_t instructions, uint64_t most_a_copy)
{
    *least = most_a_copy > 0 ? MR_MAX(*least, MR_DIVIDE_UP(instructions, most_a_copy)) : *least;
}

static void bound_below(struct evidence *evidence, const struct mr_body_copies_request *request,
                        const struct group *group)
{
    if (group->repeats == 0) {
        return;
    }
    const struct mr_analysis *analysis = request->analysis;
    size_t at = mr_analysis_users_place(analysis, group->place);
    const struct mr_line_info *place = &analysis->sass.places[at];
    struct mr_line_operations line =
        mr_source_operations(mr_sources_find(&analysis->sources, place->file), place->line);
    uint64_t times = calls_a_copy(request, at) * group->repeats;
    uint64_t own = group->instructions - group->adopted;
    bool is_plain = !line.opaque && at == group->place;
    if (group->work == ARITHMETIC && is_plain) {
        raise_to(&evidence->least, own, times * line.arithmetic);
        if (group->adopted == 0 && line.products > 0) {
            raise_to(&evidence->least, group->products, times * line.products);
            raise_to(&evidence->least, group->fused,
                     times * MR_MAX(line.products, line.arithmetic - line.products));
        }
    } else if ((group->work == COMPARISON || group->work == COLLECTIVE) && is_plain) {
        raise_to(&evidence->least, own,
                 times * (group->work == COMPARISON ? line.comparisons : line.collectives));
    } else if (strcmp(group->opcode, "FMNMX") == 0 && !line.unknown) {
        raise_to(&evidence->least, own, times * line.extremes);
    } else if (strcmp(group->opcode, "MUFU") == 0 && !line.unknown) {
        raise_to(&evidence->least_by_memory, own, times * line.specials);
    } else if (group->work == LOAD && !line.unknown) {
        raise_to(&evidence->least_by_memory, own, times * line.accesses);
    } else if (group->work == STORE && (at == group->place || !line.unknown)) {
        raise_to(&evidence->least_by_memory, own, times * (line.accesses > 0));
    } else if (group->work == EXIT && is_plain) {
        raise_to(&evidence->least_by_memory, own, times * line.comparisons);
    }
}

/* The largest proper divisor of a number that is at least 2. */
static uint64_t next_divisor(uint64_t number)
{
    uint64_t factor = 2;
    while (number % factor != 0) {
        factor++;
    }
    return number / factor;
}

static uint64_t decide_by_work(const struct evidence *evidence)
{
    uint64_t even = evidence->even;
    if (even == 0 || evidence->least > even) {
        return MR_COPIES_UNKNOWN;
    }
    return even == 1 || evidence->proven > next_divisor(even) ? even : MR_COPIES_UNKNOWN;
}

static uint64_t decide_by_counters(struct evidence *evidence,
                                   const struct mr_body_copies_request *request)
{
    struct mr_loop_counter counters[MR_MAX_COUNTERS];
    size_t count = mr_loop_counters_find(request->kernel->code, request->within, counters);
    uint64_t step = request->loop->written->step;
    uint64_t stepped = 0; /* the common divisor of constant moves, in the source's steps */
    uint64_t strided = 0; /* that of the moves by multiples of a run-time stride */
    uint64_t most = 0;    /* that of all moves, which N must divide */
    for (size_t i = 0; i < count; i++) {
        most = common_divisor(most, counters[i].step);
        if (counters[i].symbolic) {
            strided = common_divisor(strided, counters[i].step);
        } else {
            evidence->fixed = common_divisor(evidence->fixed, counters[i].step);
            /* A move that is no multiple of the step belongs to the compiler's own trip counter. */
            bool own = step > 0 && counters[i].step % step == 0;
            stepped = common_divisor(stepped, counters[i].step / (own ? step : 1));
        }
    }
    uint64_t counted = step > 0 || strided == 0 ? stepped : common_divisor(stepped, strided);
    evidence->counted = counted;
    evidence->moved = step > 1 ? most : counted;
    if (most > 1 && most == evidence->least) {
        return most;
    }
    uint64_t agreed = common_divisor(counted, evidence->even);
    if (counted == 0 || (step == 0 && evidence->even == 0 && counted > 1)) {
        return MR_COPIES_UNKNOWN;
    }
    /* Merged work is no multiple of N, but its lower bound can still confirm the counters. */
    if (step > 0 && agreed < counted && evidence->least > agreed && evidence->least <= counted &&
        evidence->least > next_divisor(counted)) {
        return counted;
    }
    if (agreed < evidence->least) {
        return MR_COPIES_UNKNOWN;
    }
    if (step > 0) {
        /* If the only counter is a pointer, which moves in bytes, the work alone must decide. */
        bool is_pointer = counted >= 4 * agreed && agreed == decide_by_work(evidence) &&
                          !has_multiple(evidence, counted);
        return agreed == counted || is_pointer ? agreed : CONFLICT;
    }
    /* The source's step is unknown here, so a move of one stride may stand for several copies. */
    if (agreed == 1) {
        return evidence->least_by_memory <= 1 || evidence->even == 1 ? 1 : CONFLICT;
    }
    /* The multiple of a stride may be in the source, as in `i += 8 * blockDim.x`. */
    uint64_t least = evidence->proven;
    bool is_asked = request->loop->written->asked == (long)agreed;
    return least > next_divisor(agreed) || (strided == agreed && (least > 1 || is_asked))
               ? agreed
               : MR_COPIES_UNKNOWN;
}

/* Whether another number would explain the evidence as well. */
static bool is_doubtful(const struct evidence *evidence, uint64_t found)
{
    /* The work of inner loops may be merged or peeled, so it cannot outweigh the counters. */
    if (evidence->fixed % found != 0 || (found < evidence->counted && !evidence->has_own_work)) {
        return true;
    }
    /* A few stray instructions can keep the work from dividing, above all integer work. */
    if (found != evidence->counted) {
        return evidence->least_by_memory > found ||
               (evidence->counted > found && even_divisor(evidence, EXIT) == 0);
    }
    /* A counter that moves by 4 made one step of `i += 4`, or counted four trips. */
    uint64_t even = even_divisor(evidence, EXIT);
    bool pinned =
        evidence->least == found || (even > 0 && evidence->least_by_memory == found && found > 1);
    even = even > 0 ? even : even_divisor(evidence, WORK_COUNT);
    return !pinned && evidence->moved > found && even > 0 && even % evidence->moved == 0;
}

/* Whether the counters move by just the pragma's factor, and there is code for that many copies. */
static bool is_as_asked(const struct evidence *evidence, const struct mr_written_loop *written)
{
    if (written->asked == 1) {
        return true; /* every compiler honours that */
    }
    uint64_t asked = written->asked > 1 ? (uint64_t)written->asked : 0;
    bool has_room = false;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct group *group = &evidence->groups[i];
        has_room |= group->work < EXIT && group->units >= asked;
    }
    /* The compiler's own trip counter moves by N, whatever the source's step is. */
    bool counts_trips = asked == evidence->fixed &&
                        (written->step == 0 || (asked > 0 && has_multiple(evidence, asked)));
    return asked > 0 && has_room && (asked == evidence->counted || counts_trips);
}

uint32_t mr_body_copies_count(const struct mr_body_copies_request *request)
{
    const struct mr_machine_loop *within = request->within;
    size_t count = within ? within->count : request->kernel->code->count;
    struct evidence evidence = {.groups = g_new(struct group, count)};
    for (size_t i = 0; i < 2 * count; i++) { /* first the instructions whose lines are certain */
        size_t at = i < count ? i : i - count;
        at = within ? within->members[at] : at;
        if (is_stray(request, at) == (i >= count)) {
            add_instruction(&evidence, request, at);
        }
    }
    divide_by_repeats(&evidence);
    for (size_t i = 0; i < evidence.count; i++) {
        struct evidence own = {0};
        bound_below(&own, request, &evidence.groups[i]);
        uint64_t by_memory = evidence.groups[i].may_be_fields ? 0 : own.least_by_memory;
        evidence.least = MR_MAX(evidence.least, own.least);
        evidence.least_by_memory = MR_MAX(evidence.least_by_memory, own.least_by_memory);
        evidence.proven = MR_MAX(evidence.proven, MR_MAX(own.least, by_memory));
    }
    evidence.even = even_divisor(&evidence, EXIT);
    uint64_t found = request->is_own_loop ? decide_by_counters(&evidence, request) : 0;
    if (found == MR_COPIES_UNKNOWN && evidence.even == 0 && request->is_own_loop) {
        /* Integer work is the last resort, since addresses and counters are mixed in with it. */
        evidence.even = even_divisor(&evidence, WORK_COUNT);
        found = evidence.even > 1 ? decide_by_counters(&evidence, request) : 0;
    }
    found = found == MR_COPIES_UNKNOWN ? decide_by_work(&evidence) : found;
    const struct mr_written_loop *written = request->loop->written;
    uint64_t asked =
        request->is_own_loop && is_as_asked(&evidence, written) ? (uint64_t)written->asked : 0;
    if (found == CONFLICT || found == MR_COPIES_UNKNOWN || is_doubtful(&evidence, found)) {
        found = asked;
    } else if (asked && found != asked) {
        found = MR_COPIES_UNKNOWN;
    }
    g_free(evidence.groups);
    return (uint32_t)found;
}
