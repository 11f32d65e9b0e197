/*
 * Tells when a file has been saved. It polls the path, so it works with editors that save by
 * renaming, and with a link or a network folder. Use a watch from one thread only.
 */
#ifndef MR_APP_EXPLORER_USER_LOOP_FILE_WATCH_H
#define MR_APP_EXPLORER_USER_LOOP_FILE_WATCH_H

#include <stdbool.h>
#include <sys/stat.h>

enum mr_file_news {
    MR_FILE_QUIET,
    MR_FILE_CHANGING, /* the file may be half written, or being renamed */
    MR_FILE_SAVED,    /* it changed and has stood still since; reported once */
    MR_FILE_GONE,     /* it went away and has not come back; reported once */
};

/* Start it zeroed. The first look at the file then counts as a change. */
struct mr_file_watch {
    bool has_looked, is_changing;
    struct stat seen;  /* zeroed while there is no file */
    double changed_ms; /* when `seen` last changed */
    double next_ms;    /* when to look again */
};

enum mr_file_news mr_file_watch_poll(struct mr_file_watch *watch, const char *path, double now_ms);

#endif
