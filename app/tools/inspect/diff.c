/* Two kernels side by side. Only opcodes are compared, since register numbers vary freely. */
#include "app/tools/inspect/subject.h"

#include <string.h>

#include "app/support/text_table.h"
#include "app/tools/analysis/hot_loop.h"

#define MAX_OPCODES 256

struct tally {
    char opcodes[MAX_OPCODES][16];
    size_t counts[MAX_OPCODES][2], count;
};

/* A negative value is unknown. */
static void add_row(struct mr_text_table *table, const char *name, double a, double b)
{
    mr_text_table_add_row(table);
    mr_text_table_put(table, 0, "  %s", name);
    mr_text_table_put(table, 1, a < 0 ? "unknown" : "%7.6g", a);
    mr_text_table_put(table, 2, b < 0 ? "unknown" : "%7.6g", b);
}

static void add_remark(struct mr_text_table *table, const char *text)
{
    mr_text_table_add_row(table);
    mr_text_table_put(table, MR_TABLE_REMARK, "%s", text);
}

static void count_opcodes(struct tally *tally, size_t side, const struct mr_sass_function *code,
                          const struct mr_machine_loop *loop)
{
    for (size_t i = 0; i < (loop ? loop->count : code->count); i++) {
        const struct mr_instruction *instruction = &code->instructions[loop ? loop->members[i] : i];
        size_t k = 0;
        while (k < tally->count && !mr_instruction_is(instruction, tally->opcodes[k])) {
            k++;
        }
        if (k == tally->count && k < MAX_OPCODES) {
            snprintf(tally->opcodes[tally->count++], sizeof tally->opcodes[0], "%.*s",
                     (int)strcspn(instruction->opcode, "."), instruction->opcode);
        }
        if (k < MAX_OPCODES) {
            tally->counts[k][side]++;
        }
    }
}

static void add_opcodes(struct mr_text_table *table,
                        const struct mr_kernel_analysis *const kernels[2],
                        const struct mr_machine_loop *const loops[2])
{
    struct tally tally = {.count = 0};
    count_opcodes(&tally, 0, kernels[0]->code, loops[0]);
    count_opcodes(&tally, 1, kernels[1]->code, loops[1]);
    bool differs = false;
    for (size_t i = 0; i < tally.count; i++) {
        if (tally.counts[i][0] != tally.counts[i][1]) {
            add_row(table, tally.opcodes[i], (double)tally.counts[i][0],
                    (double)tally.counts[i][1]);
            differs = true;
        }
    }
    if (!differs) {
        add_remark(table, "  none: any difference is in operands or order");
    }
}

static void add_hot_loops(struct mr_text_table *table,
                          const struct mr_kernel_analysis *const kernels[2],
                          const struct mr_machine_loop *const loops[2])
{
    double copies[2];
    double each[2];
    for (size_t i = 0; i < 2; i++) {
        uint32_t updates = mr_mandelbrot_updates(kernels[i]->code, loops[i]);
        uint32_t iterations = updates ? updates : loops[i]->copies;
        copies[i] = loops[i]->copies ? (double)loops[i]->copies : -1;
        each[i] = iterations ? (double)loops[i]->count / iterations : -1;
    }
    add_remark(table, "The hot loop:");
    add_row(table, "copies", copies[0], copies[1]);
    add_row(table, "instructions", (double)loops[0]->count, (double)loops[1]->count);
    add_row(table, "instructions an iteration", each[0], each[1]);
    add_remark(table, "Opcodes that differ in the hot loop:");
    add_opcodes(table, kernels, loops);
}

void mr_subject_print_diff(const struct mr_subject *a, const struct mr_subject *b)
{
    const struct mr_kernel_analysis *left = a->analysis.kernels;
    const struct mr_kernel_analysis *right = b->analysis.kernels;
    const struct mr_kernel_analysis *kernels[] = {left, right};
    const struct mr_machine_loop *loops[] = {mr_hot_loop_find(left), mr_hot_loop_find(right)};
    bool same = mr_cubin_same_code(left->kernel, right->kernel);
    printf("\n%s (A) and %s (B) are %s machine code.\n", mr_subject_kernel_name(a, left),
           mr_subject_kernel_name(b, right), same ? "the same" : "different");
    struct mr_text_table table = {{"", "A", "B"}, .is_words = {true}};
    add_row(&table, "registers", left->kernel->registers, right->kernel->registers);
    add_row(&table, "stack bytes", left->kernel->stack_bytes, right->kernel->stack_bytes);
    add_row(&table, "spill bytes", left->spill_bytes, right->spill_bytes);
    struct mr_occupancy held[2];
    if (mr_subject_occupancy(&held[0], a, left, 0) && mr_subject_occupancy(&held[1], b, right, 0)) {
        add_row(&table, "resident warps", held[0].warps, held[1].warps);
    }
    add_row(&table, "instructions", (double)left->code->count, (double)right->code->count);
    add_row(&table, "loops", (double)left->loop_count, (double)right->loop_count);
    if (!same && loops[0] && loops[1]) {
        add_hot_loops(&table, kernels, loops);
    }
    if (!same) {
        add_remark(&table, "Opcodes that differ in the whole kernel:");
        add_opcodes(&table, kernels, (const struct mr_machine_loop *[]){NULL, NULL});
    }
    mr_text_table_print(&table, false);
}
