/*
 * Decides whether fp32 stands in for the double kernel while the view moves. It only does
 * arithmetic on the times that it is given, all of them scaled to a whole picture. Worker thread
 * only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_STAND_IN_H
#define MR_APP_EXPLORER_VIEWER_WORKER_STAND_IN_H

#include <stdbool.h>

/* Zeroed, it is ready. */
struct mr_stand_in {
    double fp64_ratio; /* the device's, for the caller to set; 0 until then */
    bool is_chosen;
    bool double_kept_pace;
    double compared_ms;       /* when the two were last compared; 0 if never */
    double chosen_picture_ms; /* what the kernel that was chosen took then */
};

enum mr_stand_in_step {
    MR_STAND_IN_DOUBLE,
    MR_STAND_IN_FLOATS,
    MR_STAND_IN_MEASURE_RATIO, /* set `fp64_ratio`, and ask again */
    MR_STAND_IN_COMPARE,       /* time fp32, then double, and call mr_stand_in_decide */
};

/* What a picture has cost of late in each kernel; infinite if that is unknown. */
struct mr_picture_times {
    double double_ms, float_ms;
};

/* `period_ms` is the time between frames that the window wants. */
enum mr_stand_in_step mr_stand_in_next(const struct mr_stand_in *stand_in, double period_ms,
                                       struct mr_picture_times times, double now_ms);

/* If double takes longer than this, fp32 is chosen, so double need not be timed to its end. */
double mr_stand_in_bound_ms(double period_ms, double float_ms);

void mr_stand_in_decide(struct mr_stand_in *stand_in, double period_ms,
                        struct mr_picture_times times, double now_ms);

/* Takes the time of a whole picture in double, at rest. */
void mr_stand_in_observe(struct mr_stand_in *stand_in, double double_ms);

#endif
