#include "app/tools/sweep/sweep_report.h"

#include <string.h>

#include "app/measure/report.h"
#include "app/support/number_format.h"
#include "app/support/text_table.h"

enum column {
    FACTOR,
    COPIES,
    REGISTERS,
    SPILLS,
    OCCUPANCY,
    CODE,
    COMPILE,
    MEDIAN,
    QUARTILES,
    SPEED,
    VERDICT,
    SAME_CODE,
};

static void put_copies(struct mr_text_table *text, const struct mr_sweep_row *row)
{
    enum mr_loop_unrolling unrolling = row->loop ? row->loop->unrolling : MR_LOOP_UNKNOWN;
    if (mr_sweep_row_copies(row) != MR_COPIES_UNKNOWN) {
        mr_text_table_put(text, COPIES, "%s%u", unrolling == MR_LOOP_FULLY_UNROLLED ? "all " : "",
                          mr_sweep_row_copies(row));
    } else {
        mr_text_table_put(text, COPIES, "%s",
                          unrolling == MR_LOOP_FULLY_UNROLLED ? "all"
                                                              : mr_loop_unrolling_name(unrolling));
    }
}

static void put_code(struct mr_text_table *text, const struct mr_sweep_code *code)
{
    mr_text_table_put(text, REGISTERS, "%d", code->kernel->registers);
    if (code->details) {
        mr_text_table_put(text, SPILLS, "%u", code->details->spill_bytes);
    }
    mr_text_table_put(text, CODE, "%zu", code->kernel->code_bytes);
    mr_text_table_put(text, COMPILE, "%.2f", code->compiled.elapsed_ms / 1e3);
}

static void add_row(struct mr_text_table *text, const struct mr_sweep_table *table, size_t index,
                    bool has_control)
{
    const struct mr_sweep_row *row = &table->rows[index];
    const struct mr_variant_outcome *outcome = &row->outcome;
    const struct mr_summary *time = &outcome->measurement.time;
    mr_text_table_add_row(text);
    mr_text_table_put(text, FACTOR, "%s", row->factor->name);
    if (row->code->kernel) {
        put_code(text, row->code);
    }
    if (row->code->kernel && table->loop && !mr_sweep_row_is_rival(row)) {
        put_copies(text, row);
    }
    if (outcome->occupancy > 0) {
        mr_text_table_put(text, OCCUPANCY, "%.0f%%", 100 * outcome->occupancy);
    }
    if (mr_sweep_row_is_timed(row)) {
        mr_text_table_put(text, MEDIAN, "%s", mr_format_number(time->median_ms).text);
        mr_text_table_put(text, QUARTILES, "%s-%s", mr_format_number(time->q1_ms).text,
                          mr_format_number(time->q3_ms).text);
    }
    if (outcome->measurement.speedup > 0) {
        mr_text_table_put(text, SPEED, "%s", mr_format_ratio(outcome->measurement.speedup).text);
    }
    if (outcome->failed || table->summary.timed) {
        mr_text_table_put(text, VERDICT, "%s",
                          outcome->failed ? "failed"
                          : !outcome->checked
                              ? "unchecked"
                              : mr_report_verdict(&outcome->measurement,
                                                  has_control && index == table->summary.control));
    }
    mr_text_table_put(text, SAME_CODE, "%s",
                      row->twin == index ? "" : table->rows[row->twin].factor->name);
}

static void print_rows(const struct mr_sweep_table *table, bool has_control, bool markdown)
{
    struct mr_text_table text = {
        {"factor", "copies", "regs", "spill B", "occupancy", "code B", "compile s", "median ms",
         "quartiles", "speed", "verdict", "same code as"},
        .is_words = {[FACTOR] = true, [VERDICT] = true, [SAME_CODE] = true}};
    for (size_t i = 0; i < table->count; i++) {
        add_row(&text, table, i, has_control);
    }
    mr_text_table_print(&text, markdown);
}

/* Rows with the same note share a line. */
static void print_notes(const struct mr_sweep_table *table, const char *bullet)
{
    bool said[MR_MAX_CANDIDATES] = {0};
    for (size_t i = 0; i < table->count; i++) {
        const char *note = table->rows[i].outcome.note.message;
        if (said[i] || !*note) {
            continue;
        }
        for (size_t other = i; other < table->count; other++) {
            if (strcmp(note, table->rows[other].outcome.note.message) == 0) {
                printf("%s%s", other == i ? bullet : ", ", table->rows[other].factor->name);
                said[other] = true;
            }
        }
        printf(": %s\n", note);
    }
}

static void print_launch(const struct mr_sweep_table *table)
{
    const struct mr_launch_shape *shape = table->shape;
    printf("\nBlocks of %s", mr_extent_name(shape->block).text);
    if (shape->grid.x) {
        printf(" in a grid of %s", mr_extent_name(shape->grid).text);
    }
    if (shape->shared_bytes > 0) {
        printf(", with %zu bytes of dynamic shared memory", shape->shared_bytes);
    }
    if (table->summary.timed && table->summary.noise_floor >= 0) {
        printf("; noise floor %.2f%%", 100 * table->summary.noise_floor);
    }
    puts(":");
}

static void print_pragma(const struct mr_sweep_loop *loop, const char *quote)
{
    printf(", written with %s%s%s", loop->old_pragma[0] ? quote : "no pragma", loop->old_pragma,
           loop->old_pragma[0] ? quote : "");
}

/* Each row has one change more than the row before it. */
static void print_winners(const struct mr_sweep *sweep, const struct mr_sweep_table *table)
{
    printf("The winners together");
    for (size_t i = 1; i < table->count; i++) {
        const uint8_t *factors = table->rows[i].code->recipe.factors;
        size_t loop = 0;
        while (factors[loop] == table->rows[i - 1].code->recipe.factors[loop]) {
            loop++;
        }
        printf("%s%s at %s:%u", i == 1 ? " (" : ", then ", sweep->plan.factors[factors[loop]].name,
               basename(sweep->loops[loop].site.file->path), sweep->loops[loop].site.line);
    }
    putchar(')');
}

static void print_title(const struct mr_sweep *sweep, const struct mr_sweep_table *table,
                        const char *quote)
{
    const struct mr_plan *plan = &sweep->plan;
    putchar('\n');
    if (table->stage == MR_STAGE_CONFIRMATION) {
        printf("The best variant again, on fresh samples");
    } else if (table->stage == MR_STAGE_TOGETHER) {
        print_winners(sweep, table);
    } else if (table->stage == MR_STAGE_RESTRICT) {
        printf("With %s__restrict__%s on the pointer parameters", quote, quote);
    } else if (table->loop) {
        printf("The loop at %s:%u", basename(table->loop->site.file->path), table->loop->site.line);
        print_pragma(table->loop, quote);
    } else {
        printf("The kernel");
    }
    for (size_t i = 0; table->setting > 0 && i < plan->macro_count; i++) {
        printf("%s %s=%s", i == 0 ? ", for" : "", plan->macros[i].name,
               mr_plan_value(plan, table->setting, i));
    }
    if (table->stage != MR_STAGE_ALONE && plan->shape_count > 1) {
        printf(", with blocks of %s", mr_extent_name(table->shape->block).text);
    }
}

static void print_table(const struct mr_sweep *sweep, const struct mr_sweep_table *table,
                        bool markdown)
{
    const struct mr_sweep_trial_summary *summary = &table->summary;
    const char *bullet = markdown ? "- " : "  ";
    bool leads = mr_sweep_table_leads(sweep, table);
    if (leads && table->shape->block.x) {
        print_launch(table);
    }
    if ((mr_sweep_is_wide(sweep) && !mr_sweep_varies_nothing(sweep)) ||
        table->stage != MR_STAGE_ALONE) {
        print_title(sweep, table, markdown ? "`" : "");
        if (!leads && mr_sweep_table_is_one_code(table) && table->stage == MR_STAGE_ALONE &&
            table->setting == table[-1].setting) {
            puts(": every factor gives the same machine code.");
            return;
        }
        puts(":");
    }
    puts("");
    print_rows(table, table->setting == sweep->original.recipe.setting, markdown);
    if (markdown) {
        puts("");
    }
    print_notes(table, bullet);
    if (leads && summary->in_cache) {
        printf("%sThe buffers fit in the L2 cache and stay there; --cold empties it.\n", bullet);
    }
    for (size_t i = 0; leads && markdown && i < summary->warning_count; i++) {
        printf("- Warning: %s\n", summary->warnings[i].text.message);
    }
}

static void print_heading(const struct mr_sweep *sweep, bool markdown)
{
    const char *quote = markdown ? "`" : "";
    const char *kernel = sweep->plan.kernel;
    bool varies = mr_expression_mentions_block(kernel) && sweep->plan.shape_count > 1;
    kernel = varies ? kernel : sweep->original.kernel->name;
    printf("%s", markdown ? "### " : "");
    if (mr_sweep_varies_nothing(sweep)) {
        printf("%s%s%s", quote, kernel, quote);
    } else if (mr_sweep_is_wide(sweep)) {
        printf("%zu loop%s in %s%s%s", sweep->loop_count, sweep->loop_count == 1 ? "" : "s", quote,
               kernel, quote);
    } else {
        printf("The loop at %s:%u in %s%s%s", basename(sweep->loops->site.file->path),
               sweep->loops->site.line, quote, kernel, quote);
        print_pragma(sweep->loops, quote);
    }
    puts(markdown ? "\n" : "");
}

void mr_sweep_report_print(const struct mr_sweep *sweep, bool markdown)
{
    const char *bullet = markdown ? "- " : "";
    const char *quote = markdown ? "`" : "";
    print_heading(sweep, markdown);
    if (sweep->has_gpu) {
        const struct mr_device_info *info = &sweep->device.info;
        printf("%s%s (%s, %.0f MHz), driver for %s\n", bullet, info->name, info->detail,
               info->clock_mhz, info->driver);
    }
    g_autofree char *compiler = mr_compiler_describe(&sweep->compiler);
    printf("%s%s%s%s\n", bullet, quote, compiler, quote);
    if (sweep->plan.tolerance > 0) {
        printf("%sFloats may differ by a share of %g\n", bullet, sweep->plan.tolerance);
    }
    for (size_t t = 0; t < sweep->table_count; t++) {
        print_table(sweep, &sweep->tables[t], markdown);
    }
    printf("\n%s\n", mr_advice_of(sweep).sentence);
}
