#include "app/tools/inspect/subject.h"

#include <string.h>

#include "app/support/text.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/analysis/mandelbrot_updates.h"
#include "app/tools/analysis/source.h"

static void print_place(const char *file, uint32_t line, int indent)
{
    char text[128] = "no source line";
    if (file) {
        snprintf(text, sizeof text, "%.100s:%u", mr_text_file_name(file), line);
    }
    printf("    %*s%-*s ", indent, "", MR_MAX(26 - indent, 0), text);
}

void mr_subject_print_heading(const struct mr_subject *subject)
{
    printf("%s: %s\n", subject->name, subject->compiler);
    if (*subject->note) {
        printf("%s\n", subject->note);
    }
}

static void print_source_loop(const struct mr_source_loop *loop)
{
    long asked = loop->written->asked;
    print_place(loop->file, loop->line, 0);
    printf("%s", mr_loop_describe(loop).text);
    if (asked > 0) {
        printf(", under #pragma unroll %ld", asked);
    } else if (asked == MR_ASKED_FULL) {
        printf(", under #pragma unroll");
    }
    printf("\n");
}

static void print_machine_loop(const struct mr_kernel_analysis *kernel,
                               const struct mr_machine_loop *loop)
{
    int depth = 0;
    for (size_t outer = loop->parent; outer != MR_NONE; outer = kernel->loops[outer].parent) {
        depth++;
    }
    char copies[16];
    snprintf(copies, sizeof copies, loop->copies ? "%u" : "unknown", loop->copies);
    print_place(loop->file, loop->line, 2 * depth);
    printf("%-9s %7s %6zu ", mr_loop_role_name(loop->role),
           loop->role == MR_ROLE_LIBRARY ? "-" : copies, loop->count);
    const char *separator = " ";
    for (enum mr_unit unit = 0; unit < MR_UNIT_COUNT; unit++) {
        if (loop->mix[unit] > 0) {
            printf("%s%zu %s", separator, loop->mix[unit], mr_unit_name(unit));
            separator = ", ";
        }
    }
    printf("\n");
}

/* In the order of their addresses, which puts each after the loop around it. */
static void print_machine_loops(const struct mr_kernel_analysis *kernel)
{
    printf("  Loops in the machine code:     %-9s %7s %6s  %s\n", "role", "copies", "size",
           "instructions");
    for (size_t at = 0; at < kernel->code->count; at++) {
        for (size_t i = 0; i < kernel->loop_count; i++) {
            if (kernel->loops[i].members[0] == at) {
                print_machine_loop(kernel, &kernel->loops[i]);
            }
        }
    }
    const struct mr_machine_loop *hot = mr_hot_loop_find(kernel);
    uint32_t updates = hot ? mr_mandelbrot_updates(kernel->code, hot) : 0;
    if (updates > 0) {
        printf("  The hot loop, at %s:%u, makes %u update%s a trip: %.1f instructions each, %.1f "
               "of them FP64.\n",
               mr_text_file_name(hot->file), hot->line, updates, updates == 1 ? "" : "s",
               (double)hot->count / updates, (double)hot->mix[MR_UNIT_FP64] / updates);
    } else if (hot && hot->file && kernel->source_loop_count > 1) {
        printf("  The hot loop is likely the one at %s:%u.\n", mr_text_file_name(hot->file),
               hot->line);
    }
}

/* The first kernel before this one with the same code, or NULL. */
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
        printf("  Loops in the source:\n");
    }
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        print_source_loop(&kernel->source_loops[i]);
    }
    if (kernel->loop_count > 0) {
        print_machine_loops(kernel);
    } else {
        printf("  There is no loop in the machine code.\n");
    }
    for (size_t i = 0; i < kernel->finding_count; i++) {
        const struct mr_finding *finding = &kernel->findings[i];
        printf("  %s%s%s: %s\n", finding->kind, finding->file ? " in " : "",
               finding->file ? mr_text_file_name(finding->file) : "", finding->sentence);
    }
}

void mr_subject_print_brief(const struct mr_subject *subject)
{
    const struct mr_analysis *analysis = &subject->analysis;
    int width = 6;
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        width = MR_MAX(width, MR_MIN((int)strlen(analysis->kernels[i].kernel->name), 60));
    }
    printf("\n%-*s %5s %6s %6s %12s %6s %9s  %s\n", width, "kernel", "regs", "stack", "spill",
           "instructions", "loops", "occupancy", "findings");
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        const struct mr_kernel_analysis *kernel = &analysis->kernels[i];
        printf("%-*s %5d %6u %6u %12zu %6zu", width, kernel->kernel->name,
               kernel->kernel->registers, kernel->kernel->stack_bytes, kernel->spill_bytes,
               kernel->code->count, kernel->loop_count);
        struct mr_occupancy occupancy;
        if (mr_subject_occupancy(&occupancy, subject, kernel, 0)) {
            printf(" %8.0f%%", 100 * occupancy.share);
        } else {
            printf(" %9s", "-");
        }
        for (size_t k = 0; k < kernel->finding_count; k++) {
            printf("%s%s", k ? ", " : "  ", kernel->findings[k].kind);
        }
        printf("\n");
    }
}
