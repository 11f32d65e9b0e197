/* Temporary folders, and whole files in them. */
#ifndef MR_APP_SUPPORT_SCRATCH_FOLDER_H
#define MR_APP_SUPPORT_SCRATCH_FOLDER_H

#include <glib.h>

#include "kernels/error.h"

/*
 * Makes a private folder, and gives its absolute path for the caller to destroy; or NULL.
 * The folder is removed even if this process is killed.
 */
char *mr_scratch_create(struct mr_error *error);

/* Removes the folder, without following links, and frees its path. Or use g_autoptr(mr_scratch). */
void mr_scratch_destroy(char *folder);
typedef char mr_scratch;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mr_scratch, mr_scratch_destroy)

bool mr_scratch_write(const char *folder, const char *name, const void *data, size_t size,
                      struct mr_error *error);

/* The bytes and a zero after them, for the caller to free; or NULL. `size` may be NULL. */
char *mr_scratch_read(const char *folder, const char *name, size_t *size, struct mr_error *error);

/*
 * Recreates below `root` each folder on the absolute `path`, filled with links to the entries of
 * the real folder. One file can then be replaced there, and its neighbours are still found.
 */
bool mr_scratch_mirror(const char *root, const char *path, struct mr_error *error);

#endif
