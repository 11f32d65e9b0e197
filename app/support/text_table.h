/* A table on standard output, as text or Markdown. A column with nothing in it is left out. */
#ifndef MR_APP_SUPPORT_TEXT_TABLE_H
#define MR_APP_SUPPORT_TEXT_TABLE_H

#include <glib.h>
#include <stdbool.h>

#define MR_MAX_COLUMNS 16

/* The column for a remark, which follows the row's last cell and does not widen the table. */
#define MR_TABLE_REMARK MR_MAX_COLUMNS

/* Set the headings, the alignment and the indent, and zero the rest. */
struct mr_text_table {
    const char *headings[MR_MAX_COLUMNS + 1];
    bool is_words[MR_MAX_COLUMNS]; /* words stand to the left, and numbers to the right */
    int indent;
    GPtrArray *cells; /* row after row; NULL where a cell is empty */
};

void mr_text_table_add_row(struct mr_text_table *table);

/* Appends text to a cell of the last row. */
void mr_text_table_put(struct mr_text_table *table, size_t column, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints the table, which must have a row, and frees its cells. */
void mr_text_table_print(struct mr_text_table *table, bool markdown);

#endif
