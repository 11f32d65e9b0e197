/*
 * Tells when a file has been saved. It polls the path, and so follows an editor that saves by
 * renaming, a link, and a network folder alike. One thread.
 */
#ifndef MR_APP_EXPLORER_USER_LOOP_FILE_WATCH_H
#define MR_APP_EXPLORER_USER_LOOP_FILE_WATCH_H

#include <stdbool.h>
#include <sys/stat.h>

enum mr_file_news {
    MR_FILE_QUIET,
    MR_FILE_CHANGING, /* it may be half written, or between two names */
    MR_FILE_SAVED,    /* and has stood still since; told once */
    MR_FILE_GONE,     /* likewise */
};

/* Zeroed, it takes the file as it first finds it for a change. */
struct mr_file_watch {
    bool has_looked, is_changing;
    struct stat seen;  /* zeroed while there is no file */
    double changed_ms; /* when that was first seen */
    double next_ms;    /* when to look again */
};

enum mr_file_news mr_file_watch_poll(struct mr_file_watch *watch, const char *path, double now_ms);

#endif
