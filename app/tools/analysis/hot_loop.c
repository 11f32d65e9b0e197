#include "app/tools/analysis/hot_loop.h"

#include <stdio.h>

#include "app/support/text.h"

/* The weight of a loop that is known to make fewer trips than this is divided by this number. */
#define LIKELY_TRIPS 8

/* Each Mandelbrot update has one fma(-y, y, cr), and no other instruction negates a square. */
static bool starts_an_update(const struct mr_instruction *instruction)
{
    char a[24];
    char b[24];
    if (!mr_instruction_is(instruction, "DFMA") ||
        sscanf(instruction->operands, "%*[^,], %23[^,], %23[^,]", a, b) != 2) {
        return false;
    }
    a[strcspn(a, ".")] = b[strcspn(b, ".")] = '\0';
    return (*a == '-' && strcmp(a + 1, b) == 0) || (*b == '-' && strcmp(a, b + 1) == 0);
}

uint32_t mr_mandelbrot_updates(const struct mr_sass_function *code,
                               const struct mr_machine_loop *loop)
{
    uint32_t updates = 0;
    for (size_t i = 0; mr_text_starts(code->symbol, "mr_mandelbrot_") && i < loop->count; i++) {
        updates += starts_an_update(&code->instructions[loop->members[i]]);
    }
    return updates;
}

/* Whether only thread 0 runs the loop, or a loop around it. */
static bool is_for_first_thread(const struct mr_kernel_analysis *kernel, size_t index)
{
    for (; index != MR_NONE; index = kernel->loops[index].parent) {
        size_t source = kernel->loops[index].source;
        if (source != MR_NONE &&
            mr_source_is_for_first_thread(kernel->source_loops[source].written)) {
            return true;
        }
    }
    return false;
}

static double weigh(const struct mr_kernel_analysis *kernel, size_t index)
{
    const struct mr_machine_loop *loop = &kernel->loops[index];
    double size = (double)loop->count;
    /* In a built-in kernel, the loop with most updates wins; in a tie, that with least FP64. */
    uint32_t updates = mr_mandelbrot_updates(kernel->code, loop);
    if (updates > 1 ||
        (updates == 1 && loop->file && mr_text_path_ends(loop->file, "deferred_loop.cuh"))) {
        return 1e6 * updates - (double)loop->mix[MR_UNIT_FP64] - size / 1e6;
    }
    double work = (double)(2 * loop->mix[MR_UNIT_FP64] + loop->mix[MR_UNIT_FP32] +
                           8 * loop->mix[MR_UNIT_TENSOR]);
    for (size_t i = 0; i < loop->count; i++) {
        work += mr_instruction_is(&kernel->code->instructions[loop->members[i]], "LDG STG TEX TLD")
                    ? 0.5
                    : 0;
    }
    /* Unrolling makes a loop longer, but no hotter. */
    work = work / MR_MAX(loop->copies, 1U) + size / 1e6;
    for (size_t outer = loop->parent; outer != MR_NONE; outer = kernel->loops[outer].parent) {
        work *= 2;
    }
    uint64_t trips =
        loop->source == MR_NONE ? 0 : kernel->source_loops[loop->source].written->trips;
    work /= trips > 0 && trips < LIKELY_TRIPS ? LIKELY_TRIPS : 1;
    return is_for_first_thread(kernel, index) ? work / 1e9 : work;
}

const struct mr_machine_loop *mr_hot_loop_find(const struct mr_kernel_analysis *kernel)
{
    const struct mr_machine_loop *hottest = NULL;
    double most = -1;
    for (size_t i = 0; i < kernel->loop_count; i++) {
        const struct mr_machine_loop *loop = &kernel->loops[i];
        bool eligible = loop->role == MR_ROLE_MAIN ||
                        (loop->role == MR_ROLE_UNKNOWN && kernel->source_loop_count == 0);
        for (size_t k = i; eligible && k < kernel->loop_count; k++) {
            eligible = kernel->loops[k].parent != i || kernel->loops[k].role != loop->role ||
                       is_for_first_thread(kernel, k) > is_for_first_thread(kernel, i);
        }
        double weight = eligible ? weigh(kernel, i) : -1;
        if (weight > most) {
            hottest = loop;
            most = weight;
        }
    }
    return hottest;
}
