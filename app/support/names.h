/* A growing list of strings, such as arguments. It owns its array, but not the strings. */
#ifndef MR_APP_SUPPORT_NAMES_H
#define MR_APP_SUPPORT_NAMES_H

#include <stddef.h>

/* Starts zeroed. A NULL follows the last string that was added. */
struct mr_names {
    const char **items;
    size_t count;
};

void mr_names_add(struct mr_names *names, const char *name);
struct mr_names mr_names_copy(const struct mr_names *names);

#endif
