/* A rolled loop has one copy of the body, so copies = work as compiled / work when rolled. */
#include "app/tools/analysis/second_compile.h"

#include <string.h>

#include "app/tools/analysis/analyse.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/inlined_calls.h"
#include "app/tools/analysis/loop_counters.h"
#include "app/tools/analysis/loop_fates.h"
#include "app/tools/source/loop_pragma.h"

/* The share of the work that must have exactly that ratio, since some is merged across copies. */
#define AGREEING_SHARE 0.75

/* Integer work comes last, and counts only if there is no other: addresses are mixed in with it. */
static const char *const kinds[] = {"DFMA DADD DMUL FFMA FADD FMUL UFFMA UFADD UFMUL",
                                    "DSETP FSETP UFSETP",
                                    "FMNMX",
                                    "MUFU",
                                    "HFMA2 HADD2 HMUL2",
                                    "HMMA IMMA DMMA HGMMA",
                                    "LD LDG LDGSTS TEX TLD",
                                    "LDS LDSM",
                                    "ST STG",
                                    "STS",
                                    "ATOM ATOMG ATOMS RED REDG",
                                    "BAR",
                                    "SHFL VOTE",
                                    "POPC IDP",
                                    "LOP3",
                                    "SHF"};
enum { KINDS = MR_COUNT(kinds), FIRST_INTEGER = KINDS - 2 };

/* A loop in one of the two compiles. */
struct side {
    const struct mr_analysis *analysis;
    const struct mr_kernel_analysis *kernel;
    const struct mr_machine_loop *loop;
};

static bool is_doubtful(const struct mr_kernel_analysis *kernel, const struct mr_machine_loop *loop)
{
    return loop->source != MR_NONE && loop->copies == MR_COPIES_UNKNOWN &&
           !kernel->source_loops[loop->source].shares_line;
}

/* The set of the written loops whose copies are in doubt in some kernel. */
static GHashTable *find_doubts(const struct mr_analysis *analysis)
{
    GHashTable *doubts = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        const struct mr_kernel_analysis *kernel = &analysis->kernels[i];
        for (size_t k = 0; k < kernel->loop_count; k++) {
            if (is_doubtful(kernel, &kernel->loops[k])) {
                const struct mr_written_loop *loop =
                    kernel->source_loops[kernel->loops[k].source].written;
                g_hash_table_add(doubts, (void *)mr_source_loop_on(loop->source, loop->line));
            }
        }
    }
    return doubts;
}

/* Adds the edits that roll a file's doubtful loops. `files` gets the file as it is written. */
static void roll_loops(GArray *edits, struct mr_sources *files, GHashTable *doubts,
                       const struct mr_source *source)
{
    const struct mr_source *file = source->original ? NULL : source;
    for (size_t i = 0; i < source->loop_count; i++) {
        const struct mr_written_loop *loop = &source->loops[i];
        if (g_hash_table_contains(doubts, loop)) {
            struct mr_error ignored;
            file = file ? file : mr_sources_add(files, source->path, source->original);
            mr_loop_pragma_set(edits, &(struct mr_loop_site){file, loop->line, loop}, "unroll 1",
                               &ignored);
        }
    }
}

/* An inner loop's work is not counted, since each compile may unroll and peel it differently. */
static bool is_in_inner_loop(const struct side *side, size_t instruction)
{
    const struct mr_kernel_analysis *kernel = side->kernel;
    const struct mr_sass *sass = &side->analysis->sass;
    size_t place = kernel->code->instructions[instruction].place;
    for (size_t i = 0; i < kernel->loop_count; i++) {
        const struct mr_machine_loop *inner = &kernel->loops[i];
        if (inner->source != MR_NONE && inner != side->loop &&
            mr_machine_loop_holds(side->loop, inner->head) &&
            !mr_machine_loop_holds(inner, side->loop->head) &&
            (mr_inlined_calls_frame(sass, place, &kernel->source_loops[inner->source]) ||
             mr_inlined_calls_are_uncertain(sass, mr_inlined_calls_place(sass, place)))) {
            return true;
        }
    }
    return false;
}

static void count_work(const struct side *side, uint64_t work[KINDS])
{
    for (size_t i = 0; i < side->loop->count; i++) {
        const struct mr_instruction *instruction =
            &side->kernel->code->instructions[side->loop->members[i]];
        bool counts =
            instruction->unit != MR_UNIT_OTHER || mr_instruction_is(instruction, "SHFL VOTE BAR");
        for (size_t kind = 0; counts && kind < KINDS; kind++) {
            if (mr_instruction_is(instruction, kinds[kind]) &&
                !is_in_inner_loop(side, side->loop->members[i])) {
                work[kind] +=
                    instruction->unit == MR_UNIT_MEMORY ? mr_instruction_words(instruction) : 1;
            }
        }
    }
}

static uint64_t multiple_of_work(const uint64_t *many, const uint64_t *one, size_t first,
                                 size_t end)
{
    for (size_t pick = first; pick < end; pick++) {
        uint64_t times = one[pick] ? many[pick] / one[pick] : 0;
        double agreeing = 0;
        double all = 0;
        for (size_t kind = first; kind < end; kind++) {
            double weight = (double)MR_MIN(one[kind] ? one[kind] : many[kind], 4U);
            all += weight;
            agreeing += many[kind] == times * one[kind] ? weight : 0;
        }
        if (times > 0 && agreeing >= AGREEING_SHARE * all) {
            return times;
        }
    }
    return MR_COPIES_UNKNOWN;
}

/* The ratio of each counter's step to a step in the rolled loop, if just one ratio fits all. */
static uint64_t multiple_of_steps(const struct side *given, const struct side *rolled)
{
    struct mr_loop_counter many[MR_MAX_COUNTERS];
    struct mr_loop_counter one[MR_MAX_COUNTERS];
    size_t count = mr_loop_counters_find(given->kernel->code, given->loop, many);
    size_t rolled_count = mr_loop_counters_find(rolled->kernel->code, rolled->loop, one);
    uint64_t found = MR_COPIES_UNKNOWN;
    for (size_t pick = 0; count > 0 && pick < rolled_count; pick++) {
        uint64_t times = many[0].step / one[pick].step;
        size_t fitting = 0;
        for (size_t i = 0; i < count; i++) {
            bool fits = false;
            for (size_t k = 0; k < rolled_count; k++) {
                fits |= many[i].step == times * one[k].step && many[i].symbolic == one[k].symbolic;
            }
            fitting += fits;
        }
        if (fitting == count && found && found != times) {
            return MR_COPIES_UNKNOWN;
        }
        found = fitting == count ? times : found;
    }
    return found;
}

static uint64_t compare(const struct side *given, const struct side *rolled)
{
    uint64_t many[KINDS] = {0};
    uint64_t one[KINDS] = {0};
    count_work(given, many);
    count_work(rolled, one);
    uint64_t work = 0;
    for (size_t kind = 0; kind < FIRST_INTEGER; kind++) {
        work += one[kind];
    }
    uint64_t times = work ? multiple_of_work(many, one, 0, FIRST_INTEGER)
                          : multiple_of_work(many, one, FIRST_INTEGER, KINDS);
    times = times ? times : multiple_of_steps(given, rolled);
    /* One copy is about as long as the rolled loop, and N copies at most about N times as long. */
    double size = (double)given->loop->count / (double)rolled->loop->count;
    bool fits = times == 1 ? size < 1.3 : size > 1 && size < 1.5 * (double)times;
    return fits ? times : MR_COPIES_UNKNOWN;
}

/* The work is comparable only if the same source loops became machine loops in both compiles. */
static bool has_same_loops(const struct side *given, const struct side *rolled)
{
    const struct mr_kernel_analysis *a = given->kernel;
    const struct mr_kernel_analysis *b = rolled->kernel;
    bool same = a->source_loop_count == b->source_loop_count;
    for (size_t i = 0; same && i < a->source_loop_count; i++) {
        const struct mr_source_loop *one = &a->source_loops[i];
        const struct mr_source_loop *other = &b->source_loops[i];
        same = one->line == other->line && (one->main == MR_NONE) == (other->main == MR_NONE) &&
               (one->call && other->call ? one->call->line == other->call->line
                                         : one->call == other->call);
    }
    return same;
}

static uint32_t settle_loop(const struct side *given, struct side rolled)
{
    uint64_t found = MR_COPIES_UNKNOWN;
    bool is_same = mr_cubin_same_code(given->kernel->kernel, rolled.kernel->kernel);
    for (size_t i = 0; has_same_loops(given, &rolled) && i < rolled.kernel->loop_count; i++) {
        rolled.loop = &rolled.kernel->loops[i];
        if (rolled.loop->source != given->loop->source) {
            continue;
        }
        /* The preprocessed text, if there is any, must show that our pragma reached the loop. */
        const struct mr_written_loop *written =
            rolled.kernel->source_loops[rolled.loop->source].written;
        if (rolled.analysis->is_preprocessed && written->asked != 1) {
            return MR_COPIES_UNKNOWN;
        }
        uint64_t times = is_same ? 1 : compare(given, &rolled);
        if (found && times && times != found) {
            return MR_COPIES_UNKNOWN;
        }
        found = times ? times : found;
    }
    return (uint32_t)found;
}

static void settle(struct mr_analysis *analysis, const struct mr_analysis *second)
{
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        struct mr_kernel_analysis *kernel = &analysis->kernels[i];
        struct side rolled = {second, &second->kernels[i], NULL};
        if (strcmp(kernel->kernel->signature, rolled.kernel->kernel->signature) != 0) {
            continue;
        }
        for (size_t k = 0; k < kernel->loop_count; k++) {
            struct mr_machine_loop *loop = &kernel->loops[k];
            if (is_doubtful(kernel, loop)) {
                loop->copies = settle_loop(&(struct side){analysis, kernel, loop}, rolled);
            }
        }
        mr_loop_fates_decide(analysis, kernel);
    }
}

void mr_second_compile_settle(struct mr_analysis *analysis, const struct mr_compiler *compiler,
                              const struct mr_compile_input *input)
{
    g_autoptr(GArray) edits = mr_edits_new();
    g_auto(mr_sources) files = {0};
    g_autoptr(GHashTable) doubts = find_doubts(analysis);
    for (const struct mr_source *source = analysis->sources.first; source; source = source->next) {
        roll_loops(edits, &files, doubts, source);
    }
    g_auto(mr_compiled) compiled = {0};
    g_auto(mr_analysis) second = {0};
    struct mr_error ignored;
    struct mr_compile_input edited = {input->path, input->text, .edits = edits};
    if (edits->len > 0 && mr_compile(&compiled, compiler, &edited, &ignored) &&
        mr_analyse(&second, &compiled, compiler->options.kernel, &ignored) &&
        second.kernel_count == analysis->kernel_count) {
        settle(analysis, &second);
    }
}
