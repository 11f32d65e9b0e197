/* The "Go to" box (key G): its text, and where that leads. The box also renames bookmarks. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_GO_LINE_H
#define MR_APP_EXPLORER_VIEWER_STATE_GO_LINE_H

#include "app/explorer/viewer/state/text_line.h"
#include "render/place/bookmarks.h"
#include "render/place/location.h"

#define MR_MOST_MATCHES 6

struct mr_name_match {
    char name[NAME_MAX + 1];
    bool is_kept;
};

struct mr_go_line {
    struct mr_text_line line;
    bool renames;
    struct mr_bookmark renamed;
    struct mr_error problem; /* why Enter would do nothing; may be empty */

    /* Kept by places/destination.c. */
    struct mr_name_match matches[MR_MOST_MATCHES]; /* the best first */
    size_t match_count, chosen;
    bool is_understood;
    struct mr_location location;     /* if it has `entries`, Enter shows them in the grid */
    char *path;                      /* the file that it was read from, or NULL; owned */
    char source[NAME_MAX + 1];       /* its name, for the user */
    struct mr_location_summary said; /* what Enter will do */
};

#endif
