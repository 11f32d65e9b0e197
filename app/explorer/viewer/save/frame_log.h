/* Records the times of every frame for --frames, and summarizes them. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_FRAME_LOG_H
#define MR_APP_EXPLORER_VIEWER_SAVE_FRAME_LOG_H

#include <jansson.h>

#include "app/explorer/viewer/state/timings.h"

enum { MR_STAGE_COUNT = 4 };

struct mr_frame_log {
    size_t count, capacity;
    double *times_ms[MR_STAGE_COUNT];
};

/* With a capacity of 0 it logs nothing. Destroy it even if this fails. */
bool mr_frame_log_init(struct mr_frame_log *log, size_t capacity, struct mr_error *error);
void mr_frame_log_destroy(struct mr_frame_log *log);

/* True when it is full. */
bool mr_frame_log_add(struct mr_frame_log *log, const struct mr_frame_time *frame);

/* A summary of each stage, which it also prints if asked. There must be at least one frame. */
json_t *mr_frame_log_report(struct mr_frame_log *log, bool prints_table);

/* A row of those summaries, for any times, which it sorts. There must be at least one. */
struct mr_spread {
    struct mr_summary summary;
    double p99_ms, longest_ms;
    json_t *row; /* a new reference */
};

struct mr_spread mr_spread_of(double *times_ms, size_t count);

#endif
