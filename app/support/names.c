#include "app/support/names.h"

#include <glib.h>

void mr_names_add(struct mr_names *names, const char *name)
{
    names->items = g_renew(const char *, names->items, names->count + 2);
    names->items[names->count++] = name;
    names->items[names->count] = NULL;
}

struct mr_names mr_names_copy(const struct mr_names *names)
{
    struct mr_names copy = {0};
    for (size_t i = 0; i < names->count; i++) {
        mr_names_add(&copy, names->items[i]);
    }
    return copy;
}
