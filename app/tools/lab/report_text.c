/* An experiment's page as text or Markdown. */
#include "app/tools/lab/experiment.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/number_format.h"
#include "app/support/text_table.h"

#define WIDTH 100

static void fill_column(struct mr_text_table *table, size_t column, const json_t *rows,
                        const char *key)
{
    mr_text_table_put(&table->heading, column, "%s", key);
    for (char *at = table->heading.cells[column]; (at = strchr(at, '_'));) {
        *at = ' ';
    }
    for (size_t i = 0; i < table->count; i++) {
        const json_t *value = json_object_get(json_array_get(rows, i), key);
        table->is_words[column] |= json_is_string(value);
        mr_text_table_put(&table->rows[i], column, "%s",
                          json_is_string(value) ? json_string_value(value)
                          : json_is_integer(value)
                              ? mr_format_count((uint64_t)json_integer_value(value)).text
                          : json_is_real(value) ? mr_format_number(json_real_value(value)).text
                                                : "");
    }
}

static bool print_table(const json_t *rows, bool markdown, struct mr_error *error)
{
    struct mr_text_table table = {.count = json_array_size(rows)};
    table.rows = mr_allocate(table.count, sizeof *table.rows, error);
    if (!table.rows) {
        return false;
    }
    json_t *first = json_array_get(rows, 0);
    void *member = json_object_iter(first);
    for (size_t column = 0; member && column < MR_MAX_COLUMNS; column++) {
        fill_column(&table, column, rows, json_object_iter_key(member));
        member = json_object_iter_next(first, member);
    }
    mr_text_table_print(&table, markdown);
    free(table.rows);
    return true;
}

/* Markdown is left unwrapped, since forums keep line breaks. */
static void print_paragraph(const char *bullet, const char *text, bool markdown)
{
    printf("%s", bullet);
    size_t room = WIDTH - strlen(bullet);
    while (!markdown && strlen(text) > room && memrchr(text, ' ', room + 1)) {
        const char *end = memrchr(text, ' ', room + 1);
        printf("%.*s\n%*s", (int)(end - text), text, (int)strlen(bullet), "");
        text = end + 1;
    }
    printf("%s\n", text);
}

bool mr_experiment_print(const json_t *page, bool markdown, struct mr_error *error)
{
    printf("\n%s%s: %s\n\n", markdown ? "## " : "",
           json_string_value(json_object_get(page, "name")),
           json_string_value(json_object_get(page, "question")));
    print_paragraph("", json_string_value(json_object_get(page, "setup")), markdown);
    printf("\n");
    bool ok = print_table(json_object_get(page, "rows"), markdown, error);
    printf("\n");
    const json_t *conclusion = json_object_get(page, "conclusion");
    for (size_t i = 0; i < json_array_size(conclusion); i++) {
        print_paragraph("- ", json_string_value(json_array_get(conclusion, i)), markdown);
    }
    fflush(stdout);
    return ok;
}
