/* What the window showed during --dive: how soon each picture came, and how old its field was. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_DIVE_LOG_H
#define MR_APP_EXPLORER_VIEWER_SAVE_DIVE_LOG_H

#include <glib.h>
#include <jansson.h>

#include "kernels/mandelbrot/variants.h"

/* Zeroed, it logs nothing. */
struct mr_dive_log {
    GArray *gaps_ms, *ages_ms; /* of doubles; NULL until mr_dive_log_init */
    size_t blanks, floats;
    double first_ms, last_ms;
};

void mr_dive_log_init(struct mr_dive_log *log);
void mr_dive_log_destroy(struct mr_dive_log *log);

/* `field_ms` is when the window asked for its newest full-resolution field. */
void mr_dive_log_add(struct mr_dive_log *log, double now_ms, double field_ms,
                     const struct mr_variant *shown);

/* Returns the summary, or JSON's null if there was no dive. Prints the summary too, if asked. */
json_t *mr_dive_log_report(struct mr_dive_log *log, bool prints_table);

#endif
