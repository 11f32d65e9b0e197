/* An experiment's page as text or Markdown. A column with nothing in it is left out. */
#include "app/lab/experiments/experiment.h"

#include <string.h>

#include "app/measure/figures.h"

#define MAX_COLUMNS 16
#define WIDTH 100

struct column {
    const char *key;
    int width;
    bool is_text;
};

struct cell {
    char text[64];
};

/* For a NULL row, the heading. */
static struct cell cell_of(const json_t *row, const char *key)
{
    struct cell cell;
    const json_t *value = json_object_get(row, key);
    snprintf(cell.text, sizeof cell.text, "%s",
             !row                     ? key
             : json_is_string(value)  ? json_string_value(value)
             : json_is_integer(value) ? mr_figure_count((uint64_t)json_integer_value(value)).text
             : json_is_real(value)    ? mr_figure_number(json_real_value(value)).text
                                      : "-");
    for (char *at = cell.text; !row && (at = strchr(at, '_'));) {
        *at = ' ';
    }
    return cell;
}

static size_t find_columns(const json_t *rows, struct column columns[MAX_COLUMNS])
{
    size_t count = 0;
    json_t *first = json_array_get(rows, 0);
    for (void *member = json_object_iter(first); member && count < MAX_COLUMNS;
         member = json_object_iter_next(first, member)) {
        const char *key = json_object_iter_key(member);
        struct column column = {key, MR_MAX((int)strlen(key), 3), false};
        bool filled = false;
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const json_t *row = json_array_get(rows, i);
            const json_t *value = json_object_get(row, key);
            column.width = MR_MAX(column.width, (int)strlen(cell_of(row, key).text));
            column.is_text |= json_is_string(value);
            filled |= !json_is_null(value);
        }
        columns[count] = column;
        count += filled;
    }
    return count;
}

static void print_row(const json_t *row, const struct column *columns, size_t count, bool markdown)
{
    for (size_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count && !markdown;
        int width = !columns[i].is_text ? columns[i].width : is_last ? 0 : -columns[i].width;
        printf("%s%*s",
               !markdown ? "  "
               : i       ? " | "
                         : "| ",
               width, cell_of(row, columns[i].key).text);
    }
    printf("%s\n", markdown ? " |" : "");
}

static void print_table(const json_t *rows, bool markdown)
{
    struct column columns[MAX_COLUMNS];
    size_t count = find_columns(rows, columns);
    print_row(NULL, columns, count, markdown);
    for (size_t i = 0; markdown && i < count; i++) {
        printf("| %s %s", columns[i].is_text ? "---" : "--:", i + 1 == count ? "|\n" : "");
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        print_row(json_array_get(rows, i), columns, count, markdown);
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

void mr_page_print(const json_t *page, bool markdown)
{
    printf("\n%s%s: %s\n\n", markdown ? "## " : "",
           json_string_value(json_object_get(page, "name")),
           json_string_value(json_object_get(page, "question")));
    print_paragraph("", json_string_value(json_object_get(page, "setup")), markdown);
    printf("\n");
    print_table(json_object_get(page, "rows"), markdown);
    printf("\n");
    const json_t *conclusion = json_object_get(page, "conclusion");
    for (size_t i = 0; i < json_array_size(conclusion); i++) {
        print_paragraph("- ", json_string_value(json_array_get(conclusion, i)), markdown);
    }
    fflush(stdout);
}
