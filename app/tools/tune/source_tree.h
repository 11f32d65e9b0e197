/*
 * A bounded search for source files. It starts in a few folders, and widens to their parents only
 * when it has found nothing. It reads files, and runs none.
 */
#ifndef MR_APP_TOOLS_TUNE_SOURCE_TREE_H
#define MR_APP_TOOLS_TUNE_SOURCE_TREE_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#include "app/support/names.h"
#include "app/tools/source/source.h"
#include "app/tools/tune/seen_compiles.h"

/* All paths that it gives out are absolute and interned. Zeroed, it may be destroyed. */
struct mr_source_tree {
    GPtrArray *roots;   /* the folders that were searched last, or will be first */
    GHashTable *listed; /* folders */
    GArray *files;
    unsigned widenings;
    size_t text_bytes;
    const char *executable;
    const char *script; /* that the user named or the command runs; or NULL */
    uid_t owner; /* of the executable; files of other users than this and the caller are ignored */
};

/*
 * Starts from the folders of the executable and of the script that the command runs, the current
 * one and, unless it is NULL, the source's.
 */
void mr_source_tree_init(struct mr_source_tree *tree, const char *executable,
                         const struct mr_names *command, const char *source);
void mr_source_tree_destroy(struct mr_source_tree *tree);

/* A file that a kernel may have been compiled in. */
struct mr_source_unit {
    const char *path;
    unsigned rank; /* higher if the executable names the file, and if it lies nearer */

    /* These are set only if the program compiled the kernel as it ran. */
    const struct mr_seen_compile *compile;
    const struct mr_source *string; /* if `path` is a script */
    bool is_copy;                   /* `path` is a temporary copy of text that the program made */
};

/*
 * The files that define a kernel of that name, or include one that does, the likeliest first. The
 * result is an array of struct mr_source_unit, for g_array_unref. With a NULL name, it holds the
 * files that the executable names.
 */
GArray *mr_source_tree_units(struct mr_source_tree *tree, const char *kernel);

/*
 * The paths of the sources and scripts that define the kernel or have its name in quotes, for
 * g_ptr_array_unref.
 */
GPtrArray *mr_source_tree_naming(struct mr_source_tree *tree, const char *kernel);

/* The folder for -I in which `#include` finds that header, as near to `unit` as can be; or NULL. */
const char *mr_source_tree_header_folder(struct mr_source_tree *tree, const char *header,
                                         const char *unit);

/*
 * Adds the options that shape device code from the text of a Makefile beside `unit` or the
 * executable. Those under a condition are added only if `all` is set.
 */
void mr_source_tree_add_make_flags(const struct mr_source_tree *tree, const char *unit, bool all,
                                   struct mr_names *flags);

#endif
