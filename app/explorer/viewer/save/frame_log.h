/* Records the times of every frame for --frames, and summarizes them. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_FRAME_LOG_H
#define MR_APP_EXPLORER_VIEWER_SAVE_FRAME_LOG_H

#include <glib.h>
#include <jansson.h>

#include "app/explorer/viewer/state/timings.h"

enum { MR_STAGE_COUNT = 4 };

struct mr_frame_log {
    size_t count, capacity;
    GArray *times_ms[MR_STAGE_COUNT];
};

/* With a capacity of 0 it logs nothing. */
void mr_frame_log_init(struct mr_frame_log *log, size_t capacity);
void mr_frame_log_destroy(struct mr_frame_log *log);

/* Returns true if this frame fills the log. */
bool mr_frame_log_add(struct mr_frame_log *log, const struct mr_frame_time *frame);

/* Returns a summary of each stage, and prints it if asked. There must be at least one frame. */
json_t *mr_frame_log_report(struct mr_frame_log *log, bool prints_table);

struct mr_spread {
    struct mr_summary summary;
    double p99_ms, longest_ms;
    json_t *row; /* a new reference */
};

/* Summarizes an array of doubles, which it sorts. The array must not be empty. */
struct mr_spread mr_spread_of(GArray *times_ms);

#endif
