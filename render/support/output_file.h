/*
 * A file that appears under its name only when it is whole. Until then it is staged: with no name,
 * so that even SIGKILL leaves nothing, or under a temporary one where the file system needs that.
 * Pipes, devices and descriptors such as /dev/fd/1 are written directly. One thread at a time.
 */
#ifndef MR_RENDER_SUPPORT_OUTPUT_FILE_H
#define MR_RENDER_SUPPORT_OUTPUT_FILE_H

#include <stdio.h>

#include "kernels/error.h"

/* Zeroed, it is closed. */
struct mr_output {
    FILE *file;
    char *path;      /* past any symbolic links */
    int unnamed;     /* a descriptor of the staged file; 0 if there is none */
    char *temporary; /* the staged file's name; or NULL */
};

bool mr_output_open(struct mr_output *output, const char *path, struct mr_error *error);

bool mr_output_is_staged(const struct mr_output *output);

/* Whether one of two open files would replace the other, or be mixed with it. */
bool mr_output_is_same(const struct mr_output *a, const struct mr_output *b);

/* Whether two paths lead to one existing file. Either may be NULL. */
bool mr_output_is_same_file(const char *a, const char *b);

/* Whether the path leads to an open descriptor, whose file would be added to and not replaced. */
bool mr_output_is_descriptor(const char *path);

/* Says why a write to `file` has just failed, from errno. Always false. */
bool mr_output_fail(const struct mr_output *output, struct mr_error *error);

/* Ends the writing. Several files that belong together are all flushed before any is committed. */
bool mr_output_flush(struct mr_output *output, struct mr_error *error);

/* Flushes, and gives the file its name, in place of any file that had it. */
bool mr_output_commit(struct mr_output *output, struct mr_error *error);

/* The same, but never replacing a file. `taken` is set if it fails since the name is in use. */
bool mr_output_commit_new(struct mr_output *output, bool *taken, struct mr_error *error);

/* Changes the name that the file will get, to another in the same folder. */
void mr_output_rename(struct mr_output *output, const char *path);

/* Renames any file, unless the new name is taken. A failure sets errno. */
bool mr_output_rename_to_new(const char *from, const char *to);

/* Removes what was not committed. */
void mr_output_close(struct mr_output *output);

/* Makes the folder if it is missing, and checks that it takes files. */
bool mr_output_prepare_folder(const char *folder, struct mr_error *error);

#endif
