/*
 * The places that the user has kept: the PNGs in $XDG_DATA_HOME/mandelroll/bookmarks, each known by
 * its file's name. There is no index, and no file is ever replaced, so any number of threads and
 * programs may use the folder at once.
 */
#ifndef MR_RENDER_PLACE_BOOKMARKS_H
#define MR_RENDER_PLACE_BOOKMARKS_H

#include <limits.h>
#include <time.h>

#include "render/support/output_file.h"

struct mr_bookmark {
    char name[NAME_MAX + 1];
    char ending[sizeof ".png"]; /* in the file's own letter case */
    struct timespec changed;
};

/* The newest comes first. Zeroed, it is empty. */
struct mr_bookmarks {
    struct mr_bookmark *items;
    size_t count;
};

/* A folder that does not exist yet holds none. Destroy them even after a failure. */
bool mr_bookmarks_list(struct mr_bookmarks *bookmarks, struct mr_error *error);
void mr_bookmarks_destroy(struct mr_bookmarks *bookmarks);

/* The caller frees these paths. */
char *mr_bookmarks_folder(void);
char *mr_bookmark_path(const struct mr_bookmark *bookmark);

/* The path of the bookmark with exactly this name, or NULL. */
char *mr_bookmark_find(const char *name);

/* Opens a new bookmark's file. Committing it gives it a name that is free, like "place-3". */
bool mr_bookmark_open(struct mr_output *output, struct mr_error *error);
bool mr_bookmark_commit(struct mr_output *output, struct mr_bookmark *bookmark,
                        struct mr_error *error);

/*
 * Both take a bookmark from a list, and refuse if its file has changed since. Renaming also refuses
 * a name that is taken, or that could not be given as a location on the command line.
 */
bool mr_bookmark_rename(const struct mr_bookmark *bookmark, const char *name,
                        struct mr_error *error);
bool mr_bookmark_remove(const struct mr_bookmark *bookmark, struct mr_error *error);

#endif
