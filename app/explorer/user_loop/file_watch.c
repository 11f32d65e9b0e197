#include "app/explorer/user_loop/file_watch.h"

#define POLL_MS 40.0
#define EMPTY_MS 500.0 /* editors empty a file, or move it away, before they write it */

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

enum mr_file_news mr_file_watch_poll(struct mr_file_watch *watch, const char *path, double now_ms)
{
    if (now_ms >= watch->next_ms) {
        struct stat status;
        bool exists = stat(path, &status) == 0;
        status = exists ? status : (struct stat){0};
        watch->next_ms = now_ms + POLL_MS;
        if (!watch->has_looked || !is_same(&status, &watch->seen)) {
            *watch = (struct mr_file_watch){true, true, status, now_ms, watch->next_ms};
        } else if (watch->is_changing &&
                   (status.st_size > 0 || now_ms - watch->changed_ms >= EMPTY_MS)) {
            watch->is_changing = false;
            return exists ? MR_FILE_SAVED : MR_FILE_GONE;
        }
    }
    return watch->is_changing ? MR_FILE_CHANGING : MR_FILE_QUIET;
}
