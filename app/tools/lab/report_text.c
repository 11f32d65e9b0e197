/* An experiment's page as text or Markdown. */
#include "app/tools/lab/experiment.h"

#include <string.h>

#include "app/support/number_format.h"
#include "app/support/text_table.h"

#define WIDTH 100

static void add_row(struct mr_text_table *table, json_t *row)
{
    size_t column = 0;
    const char *key = NULL;
    json_t *value = NULL;
    mr_text_table_add_row(table);
    json_object_foreach(row, key, value)
    {
        g_autofree char *heading = g_strdelimit(g_strdup(key), "_", ' ');
        table->headings[column] = g_intern_string(heading);
        table->is_words[column] |= json_is_string(value);
        mr_text_table_put(table, column++, "%s",
                          json_is_string(value) ? json_string_value(value)
                          : json_is_integer(value)
                              ? mr_format_count((uint64_t)json_integer_value(value)).text
                          : json_is_real(value) ? mr_format_number(json_real_value(value)).text
                                                : "");
    }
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

void mr_experiment_print(const json_t *page, bool markdown)
{
    printf("\n%s%s: %s\n\n", markdown ? "## " : "",
           json_string_value(json_object_get(page, "name")),
           json_string_value(json_object_get(page, "question")));
    print_paragraph("", json_string_value(json_object_get(page, "setup")), markdown);
    printf("\n");
    const json_t *rows = json_object_get(page, "rows");
    struct mr_text_table table = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        add_row(&table, json_array_get(rows, i));
    }
    mr_text_table_print(&table, markdown);
    printf("\n");
    const json_t *conclusion = json_object_get(page, "conclusion");
    for (size_t i = 0; i < json_array_size(conclusion); i++) {
        print_paragraph("- ", json_string_value(json_array_get(conclusion, i)), markdown);
    }
    fflush(stdout);
}
