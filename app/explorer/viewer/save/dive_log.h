/* What the window showed during --dive: how soon each picture came, and how old its field was. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_DIVE_LOG_H
#define MR_APP_EXPLORER_VIEWER_SAVE_DIVE_LOG_H

#include <jansson.h>

#include "kernels/mandelbrot/variants.h"

/* Zeroed, it logs nothing. */
struct mr_dive_log {
    size_t count, capacity, blanks, floats;
    double *gaps_ms, *ages_ms;
    double first_ms, last_ms;
};

/* Destroy it even if this fails. */
bool mr_dive_log_init(struct mr_dive_log *log, double seconds, struct mr_error *error);
void mr_dive_log_destroy(struct mr_dive_log *log);

/* `field_ms` is when the view of the newest full-resolution field was the camera's. */
void mr_dive_log_add(struct mr_dive_log *log, double now_ms, double field_ms,
                     const struct mr_variant *shown);

/* Also prints it, if asked. JSON's null if there was no dive. */
json_t *mr_dive_log_report(struct mr_dive_log *log, bool prints_table);

#endif
