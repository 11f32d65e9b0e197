#include "app/tools/toolchain/sass/uncalled_code.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A kernel's own code, or one of its subroutines, which starts with the line "$NAME:". */
struct part {
    char *start, *end;
    bool is_called;
};

/* Marks the part and all that it calls. False if some of that calls through a pointer. */
/* NOLINTNEXTLINE(misc-no-recursion): each part is entered once. */
static bool mark_called(struct part *parts, size_t count, struct part *part)
{
    bool is_direct = true;
    part->is_called = true;
    for (char *at = part->start; (at = memmem(at, (size_t)(part->end - at), " CALL.REL", 9));) {
        at += 1 + strcspn(at + 1, " \n");
        const char *name = at + strspn(at, " `(");
        size_t length = strcspn(name, ")\n");
        is_direct &= name[-1] == '(';
        for (struct part *callee = parts + 1; callee < parts + count; callee++) {
            if (!callee->is_called && strncmp(callee->start, name, length) == 0 &&
                callee->start[length] == ':') {
                is_direct &= mark_called(parts, count, callee);
            }
        }
    }
    return is_direct;
}

static void erase_in_section(GArray *section)
{
    struct part *parts = (struct part *)(void *)section->data;
    bool is_direct = mark_called(parts, section->len, parts);
    for (guint i = 1; is_direct && i < section->len; i++) {
        if (!parts[i].is_called) {
            memset(parts[i].start, ' ', (size_t)(parts[i].end - parts[i].start));
        }
    }
    g_array_set_size(section, 0);
}

void mr_uncalled_code_erase(char *listing)
{
    g_autoptr(GArray) section = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (char *line = listing, *end = NULL; *line; line = end + (*end == '\n')) {
        end = line + strcspn(line, "\n");
        if (section->len > 0 && strncmp(line + strspn(line, " \t"), ".section", 8) == 0) {
            erase_in_section(section);
        }
        if (section->len == 0 || *line == '$') {
            struct part part = {.start = line};
            g_array_append_val(section, part);
        }
        g_array_index(section, struct part, section->len - 1).end = end;
    }
    if (section->len > 0) {
        erase_in_section(section);
    }
}
