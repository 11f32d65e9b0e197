#include "app/sweep/sweep_report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/lab/text.h"
#include "app/measure/figures.h"
#include "render/draw_list.h"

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
    COLUMNS
};

struct line {
    char cells[COLUMNS][72];
};

static const struct line heading = {{"factor", "copies", "regs", "spill B", "occupancy", "code B",
                                     "compile s", "median ms", "quartiles", "speed", "verdict",
                                     "same code as"}};

__attribute__((format(printf, 3, 4))) static void put(struct line *line, enum column column,
                                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->cells[column], sizeof line->cells[column], format, arguments);
    va_end(arguments);
}

static void put_code(struct line *line, const struct mr_sweep_row *row)
{
    const struct mr_sweep_code *code = row->code;
    enum mr_loop_fate fate = code->loop ? code->loop->fate : MR_LOOP_UNKNOWN;
    if (mr_row_copies(row) != MR_COPIES_UNKNOWN) {
        put(line, COPIES, "%s%u", fate == MR_LOOP_FULLY_UNROLLED ? "all " : "", mr_row_copies(row));
    } else {
        put(line, COPIES, "%s", fate == MR_LOOP_FULLY_UNROLLED ? "all" : mr_loop_fate_name(fate));
    }
    put(line, REGISTERS, "%d", code->kernel->registers);
    if (code->details) {
        put(line, SPILLS, "%u", code->details->spill_bytes);
    }
    put(line, CODE, "%zu", code->kernel->code_bytes);
    put(line, COMPILE, "%.2f", code->compiled.elapsed_ms / 1e3);
}

static struct line line_of(const struct mr_sweep_table *table, size_t index)
{
    const struct mr_sweep_row *row = &table->rows[index];
    const struct mr_outcome *outcome = &row->outcome;
    const struct mr_summary *time = &outcome->standing.time;
    struct line line = {0};
    put(&line, FACTOR, "%s", row->factor->name);
    if (row->code->kernel) {
        put_code(&line, row);
    }
    if (outcome->occupancy > 0) {
        put(&line, OCCUPANCY, "%.0f%%", 100 * outcome->occupancy);
    }
    if (mr_row_is_timed(row)) {
        put(&line, MEDIAN, "%s", mr_figure_number(time->median_ms).text);
        put(&line, QUARTILES, "%s-%s", mr_figure_number(time->q1_ms).text,
            mr_figure_number(time->q3_ms).text);
    }
    if (outcome->standing.speedup > 0) {
        put(&line, SPEED, "%s", mr_figure_ratio(outcome->standing.speedup).text);
    }
    if (outcome->failed || table->summary.timed) {
        put(&line, VERDICT, "%s",
            outcome->failed                   ? "failed"
            : !outcome->checked               ? "unchecked"
            : index == table->summary.control ? "control"
                                              : mr_verdict_name(outcome->standing.verdict));
    }
    put(&line, SAME_CODE, "%s", row->twin == index ? "" : table->rows[row->twin].factor->name);
    return line;
}

static bool is_words(int column)
{
    return column == FACTOR || column >= VERDICT;
}

/* A column of no width is left out. */
static void print_line(const struct line *line, const int *widths, bool markdown)
{
    int owed = 0; /* spaces are printed only when something follows them */
    for (int column = 0; column < COLUMNS; column++) {
        const char *cell = line->cells[column];
        int slack = widths[column] - (int)mr_utf8_length(cell);
        if (widths[column] > 0 && markdown) {
            printf("| %s ", cell);
        } else if (*cell && widths[column] > 0) {
            printf("%*s%s", owed + (is_words(column) ? 0 : slack), "", cell);
            owed = 2 + (is_words(column) ? slack : 0);
        } else if (widths[column] > 0) {
            owed += 2 + slack;
        }
    }
    puts(markdown ? "|" : "");
}

static void print_rows(const struct mr_sweep_table *table, bool markdown)
{
    struct line lines[MR_MAX_ENTRANTS];
    struct line rule = {0};
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < table->count; i++) {
        lines[i] = line_of(table, i);
        for (int column = 0; column < COLUMNS; column++) {
            size_t width = mr_utf8_length(lines[i].cells[column]);
            width = width > 0 ? MR_MAX(width, strlen(heading.cells[column])) : 0;
            widths[column] = MR_MAX(widths[column], (int)width);
            put(&rule, (enum column)column, "%s", is_words(column) ? "---" : "--:");
        }
    }
    print_line(&heading, widths, markdown);
    if (markdown) {
        print_line(&rule, widths, markdown);
    }
    for (size_t i = 0; i < table->count; i++) {
        print_line(&lines[i], widths, markdown);
    }
}

/* Rows with the same note share a line. */
static void print_notes(const struct mr_sweep_table *table, const char *bullet)
{
    bool said[MR_MAX_ENTRANTS] = {0};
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

static void print_table(const struct mr_sweep_table *table, bool markdown)
{
    const struct mr_shape *shape = table->shape;
    const struct mr_heat_summary *summary = &table->summary;
    const char *bullet = markdown ? "- " : "  ";
    if (shape->block.x) {
        printf("\nBlocks of %s", mr_extent_name(shape->block).text);
        if (shape->grid.x) {
            printf(" in a grid of %s", mr_extent_name(shape->grid).text);
        }
        if (shape->shared_bytes > 0) {
            printf(", with %zu bytes of dynamic shared memory", shape->shared_bytes);
        }
        if (summary->timed && summary->noise_floor >= 0) {
            printf("; noise floor %.2f%%", 100 * summary->noise_floor);
        }
        puts(":");
    }
    puts("");
    print_rows(table, markdown);
    if (markdown) {
        puts("");
    }
    print_notes(table, bullet);
    if (summary->in_cache) {
        printf("%sThe buffers fit in the L2 cache and stay there; --cold empties it.\n", bullet);
    }
    for (size_t i = 0; markdown && i < summary->warning_count; i++) {
        printf("- Warning: %s\n", summary->warnings[i].text.message);
    }
}

void mr_sweep_print(const struct mr_sweep *sweep, bool markdown)
{
    const char *bullet = markdown ? "- " : "";
    const char *quote = markdown ? "`" : "";
    const char *kernel = sweep->plan.options->compile.kernel;
    bool varies = mr_mentions_block(kernel) && sweep->plan.shape_count > 1;
    printf("%sThe loop at %s:%u in %s%s%s, written with %s%s%s\n%s", markdown ? "### " : "",
           mr_text_file_name(sweep->loop_file), sweep->loop_line, quote,
           varies ? kernel : sweep->codes[0][0].kernel->name, quote,
           sweep->old_pragma[0] ? quote : "no pragma", sweep->old_pragma,
           sweep->old_pragma[0] ? quote : "", markdown ? "\n" : "");
    if (sweep->has_gpu) {
        const struct mr_device_info *info = &sweep->device.info;
        printf("%s%s (%s, %.0f MHz), driver for %s\n", bullet, info->name, info->detail,
               info->clock_mhz, info->driver);
    }
    char *compiler = mr_compiler_describe(&sweep->compiler);
    printf("%s%s%s%s\n", bullet, quote, compiler ? compiler : sweep->compiler.name, quote);
    free(compiler);
    if (sweep->plan.tolerance > 0) {
        printf("%sFloats may differ by a share of %g\n", bullet, sweep->plan.tolerance);
    }
    for (size_t t = 0; t < sweep->plan.shape_count; t++) {
        print_table(&sweep->tables[t], markdown);
    }
    printf("\n%s\n", mr_advise(sweep).sentence);
}
