#include "app/explorer/viewer/state/timings.h"

#include <string.h>

/*
 * A row needs this many samples to show that the card is shared, since the window's own drawing
 * interrupts a few.
 */
#define TELLING_TIMES 7

void mr_timings_set_scene(struct mr_timings *timings, uint64_t scene_id, size_t control)
{
    timings->scene_id = scene_id;
    timings->control = control;
    timings->differing = -1;
    timings->verdicts_after_ms = 0;
    timings->sought_size = (struct mr_size){0};
    timings->floats.is_known = false;
    memset(timings->iterations, 0, sizeof timings->iterations);
    timings->raced = timings->raced_all = timings->race_is_shrunk = false;
    memset(timings->rows, 0, sizeof timings->rows);
}

void mr_timings_add_time(struct mr_timings *timings, size_t variant, struct mr_timed time)
{
    struct mr_timing_row *row = &timings->rows[variant];
    row->recent[row->count++ % MR_RECENT_TIMES] = time;
}

void mr_timings_refute(struct mr_timings *timings, const struct mr_variant *variant)
{
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (mr_variants[i].family == variant->family) {
            timings->rows[i] = (struct mr_timing_row){.wrong = &mr_variants[i] == variant};
        }
    }
}

void mr_timings_add_race(struct mr_timings *timings, const struct mr_race *race)
{
    timings->raced = true;
    timings->race = race->trial;
    timings->race_size = race->size;
    timings->race_is_shrunk = race->is_shrunk;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (race->ran[i]) {
            timings->rows[i].wrong = !race->trial.measurements[i].correct;
        }
    }
    timings->differing = race->differing >= 0 ? race->differing : timings->differing;
    if (race->float_differing >= 0) {
        timings->floats =
            (struct mr_float_shares){true, race->float_differing, race->shift_differing};
    }
    for (size_t i = mr_variants[timings->control].family; i < MR_FAMILY_COUNT; i++) {
        timings->iterations[i] = race->iterations;
    }
}

void mr_timings_restore_race(struct mr_timings *timings, const struct mr_timings *earlier)
{
    timings->raced = true;
    timings->raced_all = earlier->raced_all;
    timings->race = earlier->race;
    timings->race_size = earlier->race_size;
    timings->race_is_shrunk = earlier->race_is_shrunk;
    timings->differing = earlier->differing;
    timings->floats = earlier->floats;
    memcpy(timings->iterations, earlier->iterations, sizeof timings->iterations);
    memcpy(timings->rows, earlier->rows, sizeof timings->rows);
}

void mr_timings_add_frame(struct mr_timings *timings, const struct mr_frame_time *frame)
{
    timings->frames[timings->frame_count++ % MR_GRAPH_FRAMES] = *frame;
    timings->latest = *frame;
}

static struct mr_summary summarize(struct mr_timing_row row)
{
    return mr_summarize_clean(row.recent,
                              row.wrong ? 0 : MR_MIN(row.count, (size_t)MR_RECENT_TIMES));
}

size_t mr_timings_baseline(const struct mr_timings *timings)
{
    const struct mr_variant *chosen = timings->chosen_control;
    return chosen && mr_variant_reaches(mr_variant_index(chosen), timings->control) &&
                   !timings->rows[mr_variant_index(chosen)].wrong
               ? mr_variant_index(chosen)
               : timings->control;
}

bool mr_timings_row_is_raced(const struct mr_timings *timings, size_t variant)
{
    return timings->raced && timings->race.measurements[variant].correct &&
           !timings->rows[variant].wrong;
}

bool mr_timings_row_is_judged(const struct mr_timings *timings, size_t variant)
{
    return mr_timings_row_is_raced(timings, variant) &&
           mr_timings_row_is_raced(timings, mr_timings_baseline(timings));
}

/* Frames are of the window's size, so their times are not shown beside a smaller picture's. */
static struct mr_measurement own_measurement(const struct mr_timings *timings, size_t variant)
{
    if (mr_timings_row_is_raced(timings, variant)) {
        return timings->race.measurements[variant];
    }
    const struct mr_timing_row *row = &timings->rows[variant];
    return (struct mr_measurement){.correct = !row->wrong,
                                   .time = timings->race_is_shrunk ? (struct mr_summary){0}
                                                                   : summarize(*row)};
}

struct mr_measurement mr_timings_measurement(const struct mr_timings *timings, size_t variant)
{
    size_t baseline = mr_timings_baseline(timings);
    struct mr_measurement measurement = own_measurement(timings, variant);
    measurement.speedup = 0;
    measurement.verdict = measurement.correct ? MR_VERDICT_UNCLEAR : MR_VERDICT_DIFFERENT_WORK;
    if (mr_timings_row_is_judged(timings, variant)) {
        struct mr_summary control = own_measurement(timings, baseline).time;
        measurement.speedup = control.median_ms / measurement.time.median_ms;
        measurement.verdict =
            variant == baseline && !control.interrupted
                ? MR_VERDICT_SAME
                : mr_verdict_of(&measurement.time, &control, timings->race.noise_floor);
    }
    return measurement;
}

enum mr_row_status mr_timings_row_status(const struct mr_timings *timings, size_t variant)
{
    struct mr_measurement own = own_measurement(timings, variant);
    return !own.correct                                     ? MR_ROW_WRONG
           : !mr_variant_reaches(variant, timings->control) ? MR_ROW_TOO_DEEP
           : mr_timings_row_is_raced(timings, variant)      ? MR_ROW_RACED
           : own.time.samples > 0                           ? MR_ROW_DRAWN
           : timings->rows[variant].too_slow                ? MR_ROW_TOO_SLOW
                                                            : MR_ROW_WAITING;
}

bool mr_timings_row_is_listed(const struct mr_timings *timings, const struct mr_variant *picked,
                              size_t variant)
{
    const struct mr_variant *row = &mr_variants[variant];
    const struct mr_variant *baseline = &mr_variants[mr_timings_baseline(timings)];
    bool with_deep = timings->shows_deep || !mr_variant_is_direct(baseline) ||
                     (picked && !mr_variant_is_direct(picked));
    return row == picked || row == timings->chosen_control ||
           (variant < mr_variant_count() && (with_deep || mr_variant_is_direct(row)));
}

bool mr_timings_speedup_is_rough(const struct mr_timings *timings, size_t variant)
{
    struct mr_summary own = own_measurement(timings, variant).time;
    struct mr_summary control = own_measurement(timings, mr_timings_baseline(timings)).time;
    return variant != mr_timings_baseline(timings) &&
           mr_ratio_is_rough(&own, &control, timings->race.noise_floor);
}

bool mr_timings_card_is_shared(const struct mr_timings *timings)
{
    bool shared = false;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        shared |=
            timings->rows[i].count >= TELLING_TIMES && summarize(timings->rows[i]).interrupted;
    }
    return shared;
}

bool mr_timings_row_wants_race(const struct mr_timings *timings, const struct mr_variant *picked,
                               size_t variant)
{
    const struct mr_timing_row *row = &timings->rows[variant];
    return mr_timings_row_is_listed(timings, picked, variant) &&
           mr_variant_reaches(variant, timings->control) &&
           !mr_timings_row_is_raced(timings, variant) && !row->wrong && !row->too_slow;
}
