#include "app/support/text_table.h"

#include <stdio.h>

#include "kernels/portable.h"
#include "render/picture/draw_list.h"

#define ROW_CELLS (MR_MAX_COLUMNS + 1)
#define WIDEST_COLUMN 64 /* a longer cell pushes the rest of its own row to the right */

void mr_text_table_add_row(struct mr_text_table *table)
{
    table->cells = table->cells ? table->cells : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(table->cells, (int)table->cells->len + ROW_CELLS);
}

void mr_text_table_put(struct mr_text_table *table, size_t column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    void **cell = &table->cells->pdata[table->cells->len - ROW_CELLS + column];
    g_autofree char *old = *cell;
    *cell = g_strconcat(old ? old : "", text, NULL);
}

static int width_of(const char *cell)
{
    return cell ? MR_MIN((int)mr_utf8_length(cell), WIDEST_COLUMN) : 0;
}

static void print_row(const struct mr_text_table *table, const char *const *cells,
                      const int *widths, bool markdown)
{
    int gap = table->indent; /* spaces are printed only when something follows them */
    int skipped = 0;         /* the width of the empty cells after that gap */
    for (size_t column = 0; column < MR_MAX_COLUMNS; column++) {
        const char *cell = cells[column] ? cells[column] : "";
        int slack = widths[column] - width_of(cell);
        if (widths[column] > 0 && markdown) {
            printf("| %s ", cell);
        } else if (widths[column] > 0 && *cell) {
            printf("%*s%s", gap + skipped + (table->is_words[column] ? 0 : slack), "", cell);
            gap = 2 + (table->is_words[column] ? slack : 0);
            skipped = 0;
        } else if (widths[column] > 0) {
            skipped += 2 + slack;
        }
    }
    if (cells[MR_TABLE_REMARK]) {
        printf("%*s%s", gap, "", cells[MR_TABLE_REMARK]);
    }
    puts(markdown ? "|" : "");
}

void mr_text_table_print(struct mr_text_table *table, bool markdown)
{
    const char *const *cells = (const char *const *)table->cells->pdata;
    const char *rule[ROW_CELLS] = {0};
    int widths[MR_MAX_COLUMNS];
    for (size_t column = 0; column < MR_MAX_COLUMNS; column++) {
        int width = 0;
        for (size_t i = column; i < table->cells->len; i += ROW_CELLS) {
            width = MR_MAX(width, width_of(cells[i]));
        }
        widths[column] = width > 0 ? MR_MAX(width, width_of(table->headings[column])) : 0;
        rule[column] = table->is_words[column] ? "---" : "--:";
    }
    print_row(table, table->headings, widths, markdown);
    if (markdown) {
        print_row(table, rule, widths, markdown);
    }
    for (size_t i = 0; i < table->cells->len; i += ROW_CELLS) {
        print_row(table, cells + i, widths, markdown);
    }
    g_ptr_array_unref(g_steal_pointer(&table->cells));
}
