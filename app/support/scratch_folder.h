/* Temporary folders, and whole files in them. */
#ifndef MR_APP_SUPPORT_SCRATCH_FOLDER_H
#define MR_APP_SUPPORT_SCRATCH_FOLDER_H

#include <glib.h>

#include "kernels/error.h"

/*
 * Makes a private folder, and gives its absolute path for the caller to remove and free; or NULL.
 * The folder is removed even if this process is killed.
 */
char *mr_scratch_create(struct mr_error *error);

/* Takes the pointer that mr_scratch_create gave, or NULL. It follows no link in the folder. */
void mr_scratch_remove(const char *folder);

/* Removes the folder and frees its path. g_autoptr(mr_scratch) does so at the end of a scope. */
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
