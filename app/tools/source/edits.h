/*
 * A list of changes to source files. A variant of a kernel is one such list, from which come both
 * the texts that are compiled and the patch. To add a kind of change, write a function that adds
 * its edits, as loop_pragma.h does.
 */
#ifndef MR_APP_TOOLS_SOURCE_EDITS_H
#define MR_APP_TOOLS_SOURCE_EDITS_H

#include "app/tools/source/source.h"

struct mr_edit {
    const struct mr_source *file;
    size_t start, end; /* the bytes that are replaced */
    char *text;
};

/* An empty array of struct mr_edit, for g_array_unref. The edited files must outlive it. */
GArray *mr_edits_new(void);

/*
 * Replaces `length` bytes at `start`, which points into the file's text. Insertions at one place
 * keep their order. A replacement that adds lines must end with a newline.
 */
void mr_edits_add(GArray *edits, const struct mr_source *file, const char *start, size_t length,
                  const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The files that have edits, each path once, for g_ptr_array_unref. */
GPtrArray *mr_edits_files(const GArray *edits);

enum mr_edits_use {
    /* Where an edit adds or removes lines, #line or empty lines keep the numbers of the rest. */
    MR_EDITS_TO_COMPILE,
    /*
     * With the byte order mark and the line ends of the file, which must have its `saved` bytes.
     * For a script's string, the result is the whole script. The edits of other copies of the
     * file, or of its other strings, are made too; a change that two copies share is made once.
     */
    MR_EDITS_TO_SAVE,
};

/* The file with its edits made, for the caller to free; NULL if two of them overlap. */
char *mr_edits_apply(const GArray *edits, const struct mr_source *file, enum mr_edits_use use,
                     struct mr_error *error);

#endif
