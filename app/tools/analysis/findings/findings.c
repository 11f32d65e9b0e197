#include "app/tools/analysis/findings/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "app/tools/analysis/unused_results.h"

#define HUGE_LOOP_BYTES (128U << 10)

struct finder {
    const struct mr_analysis *analysis;
    struct mr_kernel_analysis *kernel;
    GArray *findings;
};

__attribute__((format(printf, 5, 6))) static void add(struct finder *finder, const char *kind,
                                                      const char *file, uint32_t line,
                                                      const char *format, ...)
{
    struct mr_finding finding = {kind, file, line, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.sentence, sizeof finding.sentence, format, arguments);
    va_end(arguments);
    g_array_append_val(finder->findings, finding);
}

static bool is_in_dead_loop(const struct finder *finder, const struct mr_source_loop *inner)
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

static void check_dead_code(struct finder *finder, const struct mr_source_loop *loop)
{
    const struct mr_token *name =
        loop->unrolling == MR_LOOP_GONE && !is_in_dead_loop(finder, loop)
            ? mr_unused_results_find(&finder->analysis->sources, loop->written)
            : NULL;
    if (name) {
        add(finder, "dead-code", loop->file, loop->line,
            "The loop at line %u was removed, because nothing uses '%.*s': store the "
            "result to global memory if the loop is to run.",
            loop->line, (int)name->length, name->text);
    }
}

static void check_pragma(struct finder *finder, const struct mr_source_loop *loop)
{
    long asked = loop->shares_line ? MR_ASKED_UNREADABLE : loop->written->asked;
    bool remains = loop->main != MR_NONE;
    if (asked == MR_ASKED_FULL && remains) {
        add(finder, "not-as-asked", loop->file, loop->line,
            "The pragma at line %u asks for full unrolling, but the loop is %s: that needs "
            "a small trip count that is known when compiling, so make it so, or give the "
            "pragma a factor.",
            loop->line, mr_loop_describe(loop).text);
    }
    /* A fully unrolled loop is judged by its trips, as its copies may include outer loops'. */
    uint64_t copies = remains ? loop->copies : loop->written->trips;
    bool honoured = remains ? copies == (uint64_t)asked : copies < 2 * (uint64_t)asked;
    if (asked > 0 && copies != MR_COPIES_UNKNOWN && loop->unrolling != MR_LOOP_GONE && !honoured) {
        add(finder, "not-as-asked", loop->file, loop->line,
            "The pragma at line %u asks for a factor of %ld, but the loop is %s: try another "
            "factor, or simplify the loop's body and exits.",
            loop->line, asked, mr_loop_describe(loop).text);
    }
}

static void check_size(struct finder *finder, size_t index)
{
    const struct mr_kernel_analysis *kernel = finder->kernel;
    const struct mr_machine_loop *loop = &kernel->loops[index];
    bool huge = loop->bytes > HUGE_LOOP_BYTES;
    for (size_t i = index; huge && i < kernel->loop_count; i++) { /* blame the innermost */
        huge = kernel->loops[i].parent != index || kernel->loops[i].bytes <= HUGE_LOOP_BYTES;
    }
    if (huge) {
        add(finder, "huge-loop", loop->file, loop->line,
            "The loop at line %u has a body of %zu KiB, more than the instruction "
            "cache holds: unroll it, or the loops inside it, less.",
            loop->line, loop->bytes >> 10);
    }
}

static const struct mr_line_info *users_place(const struct finder *finder, size_t instruction)
{
    size_t at = mr_analysis_users_place(finder->analysis,
                                        finder->kernel->code->instructions[instruction].place);
    return at == MR_NONE ? NULL : &finder->analysis->sass.places[at];
}

static bool mentions(struct mr_bytes ptx, const char *words)
{
    return ptx.data && memmem(ptx.data, ptx.size, words, strlen(words));
}

/*
 * printf's arguments and the slow path of sinf go through local memory too, with no array. In a
 * kernel that uses either (`has_library`), a line with a call or a macro is therefore not blamed.
 */
static bool indexes_an_array(const struct finder *finder, const struct mr_line_info *place,
                             bool has_library)
{
    const struct mr_source *source = mr_sources_find(&finder->analysis->sources, place->file);
    bool indexes = false;
    for (size_t at = mr_source_line_start(source, place->line);
         at < source->token_count && source->tokens[at].line == place->line; at++) {
        indexes |= mr_source_is(source, at, "[");
        if (has_library && source->tokens[at].kind == MR_TOKEN_NAME &&
            mr_source_is(source, at + 1, "(") && !mr_source_is(source, at, "if for while")) {
            return false;
        }
    }
    return indexes;
}

static void check_local_memory(struct finder *finder)
{
    const struct mr_kernel_analysis *kernel = finder->kernel;
    struct mr_bytes ptx = kernel->kernel->ptx;
    const struct mr_line_info *found = NULL;
    bool found_indexed = false;
    if (!mentions(ptx, "__local_depot")) {
        return;
    }
    bool has_library =
        mentions(ptx, "vprintf") || mentions(ptx, "__cudart_") || mentions(ptx, "__internal_");
    /* Blame an access at a computed address before one at a fixed offset from R1, the stack. */
    for (size_t i = 0; i < kernel->code->count && !found_indexed; i++) {
        const struct mr_instruction *instruction = &kernel->code->instructions[i];
        const struct mr_line_info *place =
            mr_instruction_is(instruction, "LDL STL") && !instruction->spill
                ? users_place(finder, i)
                : NULL;
        if (place && indexes_an_array(finder, place, has_library)) {
            found_indexed =
                !strstr(instruction->operands, "[R1]") && !strstr(instruction->operands, "[R1+");
            found = found_indexed || !found ? place : found;
        }
    }
    if (found) {
        add(finder, "local-memory", found->file, found->line,
            "An array that line %u uses is in local memory (%u bytes of stack a thread): it can "
            "stay in registers only if every index is a constant, so unroll the loops over it "
            "fully.",
            found->line, kernel->kernel->stack_bytes);
    }
}

static void check_spills(struct finder *finder)
{
    const struct mr_kernel_analysis *kernel = finder->kernel;
    const struct mr_line_info *place = NULL;
    for (size_t i = 0; !place && i < kernel->code->count; i++) {
        place = kernel->code->instructions[i].spill ? users_place(finder, i) : NULL;
    }
    char where[40] = "";
    if (place) {
        snprintf(where, sizeof where, ", first at line %u", place->line);
    }
    if (kernel->spill_bytes > 0) {
        add(finder, "spill", place ? place->file : NULL, place ? place->line : 0,
            "%u bytes spill from %d registers to local memory%s: unroll less, keep fewer values "
            "alive at once, or loosen any __launch_bounds__ or -maxrregcount.",
            kernel->spill_bytes, kernel->kernel->registers, where);
    }
}

static void check_kernel(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel)
{
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof *kernel->findings);
    struct finder finder = {analysis, kernel, findings};
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        check_dead_code(&finder, &kernel->source_loops[i]);
        check_pragma(&finder, &kernel->source_loops[i]);
    }
    for (size_t i = 0; i < kernel->loop_count; i++) {
        check_size(&finder, i);
    }
    check_local_memory(&finder);
    check_spills(&finder);
    kernel->findings = g_array_steal(findings, &kernel->finding_count);
}

void mr_findings_make(struct mr_analysis *analysis)
{
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        check_kernel(analysis, &analysis->kernels[i]);
    }
}

bool mr_findings_include(const struct mr_kernel_analysis *kernel, const char *kind)
{
    for (size_t i = 0; i < kernel->finding_count; i++) {
        if (strcmp(kernel->findings[i].kind, kind) == 0) {
            return true;
        }
    }
    return false;
}
