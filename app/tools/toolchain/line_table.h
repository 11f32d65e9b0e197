/* A cubin's line information: its source files as they were when compiled, and its rows. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_LINE_TABLE_H
#define MR_APP_TOOLS_TOOLCHAIN_LINE_TABLE_H

#include <glib.h>

#include "app/tools/toolchain/elf.h"

/* Its strings are interned. */
struct mr_line_table_file {
    const char *listed; /* the path as nvdisasm prints it, with C's escapes left in */
    const char *path;
    uint64_t bytes; /* the size when it was compiled; 0 if the compiler did not say */
};

/* An iterator over the files. Set `cubin`, and zero the rest. */
struct mr_line_table {
    struct mr_bytes cubin;
    size_t unit, next_unit, folders, next_file;
};

/* False after the last file, or at once without -lineinfo. A file may be listed more than once. */
bool mr_line_table_next(struct mr_line_table *table, struct mr_line_table_file *file);

/* Where the code from `address` on came from. Its strings are interned. */
struct mr_line_table_row {
    uint64_t address;
    const char *file; /* as it is listed */
    uint32_t line;
    const char *inlined; /* the symbol of the inlined function that the line is in, or NULL */
    size_t caller;       /* if `inlined`: the index of an earlier row, for the call */
};

/* A GArray of rows for each function's symbol, in a table for the caller to free. */
GHashTable *mr_line_table_rows(struct mr_bytes cubin);

/* Whether the file's size has changed since the compile, so that its line numbers may be wrong. */
bool mr_line_table_is_stale(const struct mr_line_table_file *file);

/*
 * The absolute path of the file that was compiled, for the caller to free; or NULL if it is not
 * found. `unit` is its name as nvcc was given it, or empty.
 */
char *mr_line_table_find_unit(struct mr_bytes cubin, struct mr_bytes unit);

#endif
