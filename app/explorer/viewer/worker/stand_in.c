#include "app/explorer/viewer/worker/stand_in.h"

#include <math.h>

#include "kernels/device/fp64_ceiling.h"

/* 60 pictures a second suffice on any display, since the last picture is moved with the view. */
#define LEAST_PERIOD_MS (1000.0 / 60)

/*
 * Shares of a frame's period; colouring and drawing need the rest. Double is compared with fp32
 * when it takes more than LATE_SHARE, and is kept when it takes less than TIMELY_SHARE. The gap
 * saves a borderline view from a comparison on every frame.
 */
#define LATE_SHARE 0.75
#define TIMELY_SHARE 0.6

#define CLEARLY_FASTER 2.0

/* A comparison holds for LEAST_AGE_MS, or until MOST_AGE_MS if the cost stays within MOST_DRIFT. */
#define LEAST_AGE_MS 500.0
#define MOST_AGE_MS 4000.0
#define MOST_DRIFT 2.0

static double share_of(double period_ms, double share)
{
    return share * fmax(period_ms, LEAST_PERIOD_MS);
}

static bool is_stale(const struct mr_stand_in *stand_in, double picture_ms, double now_ms)
{
    double age_ms = now_ms - stand_in->compared_ms;
    double drift = picture_ms / stand_in->chosen_picture_ms;
    /* If fp32 has sped up, compare again only if it is now so fast that double might keep up. */
    bool has_shrunk =
        drift < 1 / MOST_DRIFT &&
        (!stand_in->is_chosen || CLEARLY_FASTER * picture_ms < TIMELY_SHARE * LEAST_PERIOD_MS);
    return stand_in->compared_ms == 0 || age_ms > MOST_AGE_MS ||
           (age_ms > LEAST_AGE_MS && (drift > MOST_DRIFT || has_shrunk));
}

enum mr_stand_in_step mr_stand_in_next(const struct mr_stand_in *stand_in, double period_ms,
                                       struct mr_picture_times times, double now_ms)
{
    if (stand_in->is_chosen) {
        return is_stale(stand_in, times.float_ms, now_ms) ? MR_STAND_IN_COMPARE
                                                          : MR_STAND_IN_FLOATS;
    }
    if (times.double_ms <= share_of(period_ms, LATE_SHARE)) {
        return MR_STAND_IN_DOUBLE;
    }
    if (stand_in->fp64_ratio == 0) {
        return MR_STAND_IN_MEASURE_RATIO;
    }
    bool compares = mr_ceiling_fp64_is_slow(stand_in->fp64_ratio) &&
                    (stand_in->double_kept_pace || is_stale(stand_in, times.double_ms, now_ms));
    return compares ? MR_STAND_IN_COMPARE : MR_STAND_IN_DOUBLE;
}

double mr_stand_in_bound_ms(double period_ms, double float_ms)
{
    return fmax(share_of(period_ms, TIMELY_SHARE), CLEARLY_FASTER * float_ms);
}

void mr_stand_in_decide(struct mr_stand_in *stand_in, double period_ms,
                        struct mr_picture_times times, double now_ms)
{
    stand_in->is_chosen = times.double_ms > mr_stand_in_bound_ms(period_ms, times.float_ms);
    stand_in->double_kept_pace = times.double_ms <= share_of(period_ms, TIMELY_SHARE);
    stand_in->compared_ms = now_ms;
    stand_in->chosen_picture_ms = stand_in->is_chosen ? times.float_ms : times.double_ms;
}

void mr_stand_in_observe(struct mr_stand_in *stand_in, double double_ms)
{
    if (double_ms <= TIMELY_SHARE * LEAST_PERIOD_MS) {
        stand_in->is_chosen = false;
        stand_in->double_kept_pace = true;
    }
}
