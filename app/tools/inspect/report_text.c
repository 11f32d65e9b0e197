#include "app/tools/inspect/subject.h"

#include <string.h>

#include "app/support/text_table.h"
#include "app/tools/analysis/findings/findings.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/source/source.h"

enum loop_column { PLACE, FATE, ROLE, COPIES, SIZE, MIX };

/* Starts a row with a loop's place, which is padded so that both tables of loops line up. */
static void add_place(struct mr_text_table *table, const char *file, uint32_t line, int depth)
{
    g_autofree char *place =
        file ? g_strdup_printf("%s:%u", basename(file), line) : g_strdup("no source line");
    mr_text_table_add_row(table);
    mr_text_table_put(table, PLACE, "  %*s%-*s", 2 * depth, "", MR_MAX(24 - 2 * depth, 0), place);
}

void mr_subject_print_heading(const struct mr_subject *subject)
{
    printf("%s: %s\n", subject->name, subject->compiler);
    if (*subject->note) {
        printf("%s\n", subject->note);
    }
}

static void print_source_loops(const struct mr_kernel_analysis *kernel)
{
    struct mr_text_table table = {{"Loops in the source:"}, {true, true}, .indent = 2};
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *loop = &kernel->source_loops[i];
        long asked = loop->written->asked;
        add_place(&table, loop->file, loop->line, 0);
        mr_text_table_put(&table, FATE, "%s", mr_loop_describe(loop).text);
        if (asked > 0) {
            mr_text_table_put(&table, FATE, ", under #pragma unroll %ld", asked);
        } else if (asked == MR_ASKED_FULL) {
            mr_text_table_put(&table, FATE, ", under #pragma unroll");
        }
        mr_text_table_put(&table, FATE, "%s", mr_loop_describe_call(loop).text);
    }
    mr_text_table_print(&table, false);
}

static void add_machine_loop(struct mr_text_table *table, const struct mr_kernel_analysis *kernel,
                             const struct mr_machine_loop *loop)
{
    int depth = 0;
    for (size_t outer = loop->parent; outer != MR_NONE; outer = kernel->loops[outer].parent) {
        depth++;
    }
    add_place(table, loop->file, loop->line, depth);
    mr_text_table_put(table, ROLE, "%s", mr_loop_role_name(loop->role));
    mr_text_table_put(table, COPIES,
                      loop->role == MR_ROLE_LIBRARY ? "-"
                      : loop->copies                ? "%u"
                                                    : "unknown",
                      loop->copies);
    mr_text_table_put(table, SIZE, "%zu", loop->count);
    const char *separator = "";
    for (enum mr_unit unit = 0; unit < MR_UNIT_COUNT; unit++) {
        if (loop->mix[unit] > 0) {
            mr_text_table_put(table, MIX, "%s%zu %s", separator, loop->mix[unit],
                              mr_unit_name(unit));
            separator = ", ";
        }
    }
}

/* Prints the loops in the order of their addresses, so that an inner loop follows its outer one. */
static void print_machine_loops(const struct mr_kernel_analysis *kernel)
{
    struct mr_text_table table = {
        {"Loops in the machine code:", [ROLE] = "role", "copies", "size", "instructions"},
        {[PLACE] = true, [ROLE] = true, [MIX] = true},
        .indent = 2};
    for (size_t at = 0; at < kernel->code->count; at++) {
        for (size_t i = 0; i < kernel->loop_count; i++) {
            if (kernel->loops[i].members[0] == at) {
                add_machine_loop(&table, kernel, &kernel->loops[i]);
            }
        }
    }
    mr_text_table_print(&table, false);
    const struct mr_machine_loop *hot = mr_hot_loop_find(kernel);
    uint32_t updates = hot ? mr_mandelbrot_updates(kernel->code, hot) : 0;
    if (updates > 0) {
        printf("  The hot loop, at %s:%u, makes %u update%s a trip: %.1f instructions each, %.1f "
               "of them FP64.\n",
               basename(hot->file), hot->line, updates, updates == 1 ? "" : "s",
               (double)hot->count / updates, (double)hot->mix[MR_UNIT_FP64] / updates);
    } else if (hot && hot->file && kernel->source_loop_count > 1) {
        printf("  The hot loop is likely the one at %s:%u.\n", basename(hot->file), hot->line);
    }
}

/* The name of an earlier kernel with the same machine code, or NULL. */
static const char *twin_of(const struct mr_subject *subject,
                           const struct mr_kernel_analysis *kernel)
{
    for (const struct mr_kernel_analysis *other = subject->analysis.kernels; other < kernel;
         other++) {
        if (mr_cubin_same_code(other->kernel, kernel->kernel)) {
            return other->kernel->name;
        }
    }
    return NULL;
}

void mr_subject_print_kernel(const struct mr_subject *subject,
                             const struct mr_kernel_analysis *kernel)
{
    printf("\n%s\n  %d registers, %u bytes of stack, %u bytes spilled, %zu bytes shared, %zu "
           "instructions\n",
           subject->compiled.is_built_in ? subject->name : kernel->kernel->signature,
           kernel->kernel->registers, kernel->kernel->stack_bytes, kernel->spill_bytes,
           kernel->kernel->shared_bytes, kernel->code->count);
    struct mr_occupancy occupancy;
    for (size_t i = 0; mr_subject_occupancy(&occupancy, subject, kernel, i); i++) {
        printf("  Occupancy: %s.\n", mr_occupancy_describe(&occupancy).text);
    }
    if (twin_of(subject, kernel)) {
        printf("  It is the same machine code as %s.\n", twin_of(subject, kernel));
    }
    if (kernel->source_loop_count > 0) {
        print_source_loops(kernel);
    }
    if (kernel->loop_count > 0) {
        print_machine_loops(kernel);
    } else {
        printf("  There is no loop in the machine code.\n");
    }
    for (size_t i = 0; i < kernel->finding_count; i++) {
        const struct mr_finding *finding = &kernel->findings[i];
        printf("  %s%s%s: %s\n", finding->kind, finding->file ? " in " : "",
               finding->file ? basename(finding->file) : "", finding->sentence);
    }
}

void mr_subject_print_brief(const struct mr_subject *subject)
{
    enum { KERNEL, REGISTERS, STACK, SPILL, INSTRUCTIONS, LOOPS, OCCUPANCY, FINDINGS };
    struct mr_text_table table = {
        {"kernel", "regs", "stack", "spill", "instructions", "loops", "occupancy", "findings"},
        .is_words = {[KERNEL] = true, [FINDINGS] = true}};
    for (size_t i = 0; i < subject->analysis.kernel_count; i++) {
        const struct mr_kernel_analysis *kernel = &subject->analysis.kernels[i];
        mr_text_table_add_row(&table);
        mr_text_table_put(&table, KERNEL, "%s", kernel->kernel->name);
        mr_text_table_put(&table, REGISTERS, "%d", kernel->kernel->registers);
        mr_text_table_put(&table, STACK, "%u", kernel->kernel->stack_bytes);
        mr_text_table_put(&table, SPILL, "%u", kernel->spill_bytes);
        mr_text_table_put(&table, INSTRUCTIONS, "%zu", kernel->code->count);
        mr_text_table_put(&table, LOOPS, "%zu", kernel->loop_count);
        struct mr_occupancy occupancy;
        if (mr_subject_occupancy(&occupancy, subject, kernel, 0)) {
            mr_text_table_put(&table, OCCUPANCY, "%.0f%%", 100 * occupancy.share);
        }
        for (size_t k = 0; k < kernel->finding_count; k++) {
            const char *kind = kernel->findings[k].kind;
            if (!mr_findings_include(
                    &(struct mr_kernel_analysis){.findings = kernel->findings, .finding_count = k},
                    kind)) {
                mr_text_table_put(&table, FINDINGS, "%s%s", k ? ", " : "", kind);
            }
        }
    }
    printf("\n");
    mr_text_table_print(&table, false);
}
