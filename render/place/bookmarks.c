#include "render/place/bookmarks.h"

#include <dirent.h>
#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/support/built_in_list.h"
#include "render/support/file_name.h"

#define ENDING ".png"
#define NEW_NAME "place-"
#define MOST_NAME_BYTES 200

char *mr_bookmarks_folder(void)
{
    /* The XDG standard says to ignore a relative XDG_DATA_HOME, which GLib's function would use. */
    const char *data = getenv("XDG_DATA_HOME");
    return data && g_path_is_absolute(data)
               ? g_build_filename(data, "mandelroll/bookmarks", NULL)
               : g_build_filename(g_get_home_dir(), ".local/share/mandelroll/bookmarks", NULL);
}

char *mr_bookmark_path(const struct mr_bookmark *bookmark)
{
    g_autofree char *folder = mr_bookmarks_folder();
    return g_strconcat(folder, "/", bookmark->name, bookmark->ending, NULL);
}

static int newest_first(const void *first, const void *second)
{
    const struct mr_bookmark *a = first;
    const struct mr_bookmark *b = second;
    double later_s = difftime(b->changed.tv_sec, a->changed.tv_sec) +
                     (double)(b->changed.tv_nsec - a->changed.tv_nsec) / 1e9;
    return later_s > 0 ? 1 : later_s < 0 ? -1 : strverscmp(b->name, a->name);
}

static void add_file(GArray *items, const char *file_name)
{
    struct mr_bookmark bookmark;
    size_t length = strlen(file_name) - strlen(ENDING);
    snprintf(bookmark.name, sizeof bookmark.name, "%.*s", (int)length, file_name);
    memcpy(bookmark.ending, file_name + length, sizeof bookmark.ending);
    g_autofree char *path = mr_bookmark_path(&bookmark);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        bookmark.changed = status.st_mtim;
        g_array_append_val(items, bookmark);
    }
}

bool mr_bookmarks_list(struct mr_bookmarks *bookmarks, struct mr_error *error)
{
    *bookmarks = (struct mr_bookmarks){0};
    g_autofree char *path = mr_bookmarks_folder();
    DIR *folder = opendir(path);
    if (!folder) {
        return errno == ENOENT || MR_FAIL(error, "cannot read %.300s: %s", path, strerror(errno));
    }
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct mr_bookmark));
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] != '.' && mr_file_name_ends_in(entry->d_name, ENDING)) {
            add_file(items, entry->d_name);
        }
    }
    closedir(folder);
    g_array_sort(items, newest_first);
    bookmarks->items = g_array_steal(items, &bookmarks->count);
    return true;
}

void mr_bookmarks_destroy(struct mr_bookmarks *bookmarks)
{
    g_free(bookmarks->items);
    *bookmarks = (struct mr_bookmarks){0};
}

char *mr_bookmark_find(const char *name)
{
    struct mr_bookmarks bookmarks;
    struct mr_error none;
    mr_bookmarks_list(&bookmarks, &none);
    char *path = NULL;
    for (size_t i = 0; !path && i < bookmarks.count; i++) {
        if (strcmp(bookmarks.items[i].name, name) == 0) {
            path = mr_bookmark_path(&bookmarks.items[i]);
        }
    }
    mr_bookmarks_destroy(&bookmarks);
    return path;
}

/*
 * Numbers the bookmark past `number` and past the highest in use, so that the names keep their
 * order. Returns its path, or NULL on failure.
 */
static char *choose_name(struct mr_bookmark *bookmark, unsigned long *number,
                         struct mr_error *error)
{
    struct mr_bookmarks bookmarks;
    bool ok = mr_bookmarks_list(&bookmarks, error);
    for (size_t i = 0; i < bookmarks.count; i++) {
        const char *name = bookmarks.items[i].name;
        unsigned long used =
            g_str_has_prefix(name, NEW_NAME) ? strtoul(name + strlen(NEW_NAME), NULL, 10) : 0;
        *number = used > *number && used < INT_MAX ? used : *number;
    }
    mr_bookmarks_destroy(&bookmarks);
    *bookmark = (struct mr_bookmark){.ending = ENDING};
    while (ok) {
        snprintf(bookmark->name, sizeof bookmark->name, NEW_NAME "%lu", ++*number);
        g_autofree char *path = mr_bookmark_path(bookmark);
        if (lstat(path, &(struct stat){0}) != 0) {
            return g_steal_pointer(&path);
        }
    }
    return NULL;
}

bool mr_bookmark_open(struct mr_output *output, struct mr_error *error)
{
    g_autofree char *folder = mr_bookmarks_folder();
    struct mr_bookmark bookmark;
    unsigned long number = 0;
    g_autofree char *path =
        mr_output_prepare_folder(folder, error) ? choose_name(&bookmark, &number, error) : NULL;
    return path && mr_output_open(output, path, error);
}

bool mr_bookmark_commit(struct mr_output *output, struct mr_bookmark *bookmark,
                        struct mr_error *error)
{
    unsigned long number = 0;
    for (bool taken = true; taken;) {
        g_autofree char *path = choose_name(bookmark, &number, error);
        if (!path) {
            return false;
        }
        mr_output_rename(output, path);
        if (mr_output_commit_new(output, &taken, error)) {
            return true;
        }
        taken &= mr_output_is_staged(output);
    }
    return false;
}

static bool check_name(const char *name, struct mr_error *error)
{
    size_t index = 0;
    if (mr_built_in_list_find(&mr_asset_locations, "location", name, &index, error)) {
        return MR_FAIL(error, "%s is the name of a built-in place", name);
    }
    for (const char *c = name; *c; c++) {
        if (*c == '/' || (unsigned char)*c < ' ') {
            return MR_FAIL(error, "a name cannot hold a slash, a tab or a line break");
        }
    }
    return !name[0]                ? MR_FAIL(error, "a name cannot be empty")
           : strchr(".-", name[0]) ? MR_FAIL(error, "a name cannot start with %c", name[0])
           : mr_file_name_ends_in(name, ".cu")
               ? MR_FAIL(error, "a name cannot end in .cu, which means a file of code")
           : strlen(name) > MOST_NAME_BYTES
               ? MR_FAIL(error, "a name can have at most %d bytes", MOST_NAME_BYTES)
               : true;
}

/* Names are used again, so a name that was listed may belong to another place by now. */
static bool is_unchanged(const struct mr_bookmark *bookmark, const char *path,
                         struct mr_error *error)
{
    struct stat status;
    return stat(path, &status) != 0 ||
           (status.st_mtim.tv_sec == bookmark->changed.tv_sec &&
            status.st_mtim.tv_nsec == bookmark->changed.tv_nsec) ||
           MR_FAIL(error, "its file has changed since it was shown");
}

bool mr_bookmark_rename(const struct mr_bookmark *bookmark, const char *name,
                        struct mr_error *error)
{
    if (strcmp(name, bookmark->name) == 0) {
        return true;
    }
    struct mr_bookmark renamed = {.ending = ENDING};
    snprintf(renamed.name, sizeof renamed.name, "%s", name);
    g_autofree char *from = mr_bookmark_path(bookmark);
    g_autofree char *to = mr_bookmark_path(&renamed);
    if (!check_name(name, error) || !is_unchanged(bookmark, from, error)) {
        return false;
    }
    g_autofree char *taken = mr_bookmark_find(name);
    if (!taken && mr_output_rename_to_new(from, to)) {
        return true;
    }
    return taken || errno == EEXIST
               ? MR_FAIL(error, "there already is a place called %s", name)
               : MR_FAIL(error, "cannot rename %.300s: %s", from, strerror(errno));
}

bool mr_bookmark_remove(const struct mr_bookmark *bookmark, struct mr_error *error)
{
    g_autofree char *path = mr_bookmark_path(bookmark);
    return is_unchanged(bookmark, path, error) &&
           (unlink(path) == 0 || errno == ENOENT ||
            MR_FAIL(error, "cannot remove %.300s: %s", path, strerror(errno)));
}
