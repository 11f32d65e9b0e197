/*
 * Perturbation on the CPU; deep/perturbation.h explains the moves. BLA steps and tested steps are
 * scalar. A pixel that reaches a quiet segment waits in a slot, and the pixels in all the slots
 * then cross their segments together, in vectors.
 */
#ifndef MR_KERNELS_MANDELBROT_CPU_PERTURBATION_H
#define MR_KERNELS_MANDELBROT_CPU_PERTURBATION_H

#include "kernels/clock.h"
#include "kernels/mandelbrot/cpu/crossing.h"
#include "kernels/mandelbrot/cpu/task_pixels.h"

#define MR_MOVES_BETWEEN_CLOCKS 1024U

struct mr_slots {
    const struct mr_deep_slice *slice;
    struct mr_task_pixels share;
    double deadline_ms;
    uint32_t moves;
    bool late;
    size_t live;
    struct mr_pixel pixels[MR_CROSSING_PIXELS];
    struct mr_pixel_index places[MR_CROSSING_PIXELS];
    struct mr_launch_record record;
};

/* The clock is read only after some moves, so even a task that starts late makes progress. */
MR_INLINE bool mr_slots_in_time(struct mr_slots *slots)
{
    if (++slots->moves % MR_MOVES_BETWEEN_CLOCKS == 0) {
        slots->late = mr_now_ms() > slots->deadline_ms;
    }
    return !slots->late;
}

/* Fills the next slot. False when this task has no pixel left to start. */
MR_INLINE bool mr_slots_load(struct mr_slots *slots, bool skips)
{
    struct mr_pixel_index place;
    uint32_t column = 0;
    uint32_t row = 0;
    while (mr_task_pixels_next_index(&slots->share, &place, &column, &row)) {
        float status = mr_pixel_status(slots->slice, place.in_field);
        if (status < 0 && slots->late) {
            slots->slice->base.field[place.in_field] = (struct mr_sample){0, status};
        } else if (status < 0) {
            slots->pixels[slots->live] =
                mr_pixel_begin(slots->slice, column, row, status, place.in_tile, skips);
            slots->places[slots->live++] = place;
            return true;
        }
    }
    return false;
}

/* Stores a slot's pixel, and moves the last slot's pixel into its place. */
MR_INLINE void mr_slots_store(struct mr_slots *slots, size_t slot)
{
    const struct mr_deep_slice *slice = slots->slice;
    const struct mr_pixel *pixel = &slots->pixels[slot];
    struct mr_pixel_index place = slots->places[slot];
    bool goes_on = mr_pixel_goes_on(pixel, slice);
    mr_pixel_store(pixel, slice, goes_on, place.in_field, place.in_tile);
    if (goes_on) {
        slots->record.furthest = MR_MAX(slots->record.furthest, pixel->state.n);
    } else {
        slots->record.finished++;
    }
    slots->live--;
    slots->pixels[slot] = slots->pixels[slots->live];
    slots->places[slot] = slots->places[slots->live];
}

/*
 * Moves a pixel on to its next quiet segment. False if the pixel finishes, or time runs out.
 * `lands` says that the pixel has just crossed a segment, and still needs mr_pixel_land.
 */
MR_INLINE bool mr_slots_advance(struct mr_slots *slots, struct mr_pixel *pixel, bool lands,
                                bool wide, bool skips)
{
    const struct mr_deep_slice *slice = slots->slice;
    for (;; lands = true) {
        if (lands) {
            mr_pixel_land(pixel, slice, wide, skips);
        }
        if (!mr_pixel_goes_on(pixel, slice) || !mr_slots_in_time(slots)) {
            return false;
        }
        struct mr_move move = mr_pixel_next_move(pixel, slice, wide, skips);
        if (move.kind == MR_MOVE_CROSS) {
            return true;
        }
        if (skips && move.kind == MR_MOVE_BLA_STEP) {
            mr_pixel_bla_step(pixel, slice, move.steps, wide);
        } else if (skips && move.kind == MR_MOVE_PERIODS) {
            mr_pixel_repeat_period(pixel, slice, move.steps, wide);
        } else {
            mr_pixel_run(pixel, slice, move.steps, wide);
        }
    }
}

MR_INLINE void mr_slots_cross(struct mr_slots *slots, bool wide)
{
    mr_cross_together(slots->pixels, slots->live, slots->slice, wide);
    for (size_t slot = 0; slot < slots->live; slot++) {
        mr_pixel_end_segment(&slots->pixels[slot]);
    }
}

MR_INLINE void mr_slots_run(const struct mr_cpu_deep_slice *work, size_t index, size_t count,
                            bool wide, bool skips)
{
    /* With a local copy, the compiler knows that no store changes the slice. */
    const struct mr_deep_slice slice = work->slice;
    struct mr_slots slots = {.slice = &slice,
                             .share =
                                 mr_task_pixels_of(&work->slice.base, work->team, index, count),
                             .deadline_ms = work->start_ms + (double)slice.budget_ms};
    do {
        for (size_t slot = 0; slot < MR_CROSSING_PIXELS;) {
            bool has_crossed = slot < slots.live;
            if (!has_crossed && !mr_slots_load(&slots, skips)) {
                break;
            }
            if (mr_slots_advance(&slots, &slots.pixels[slot], has_crossed, wide, skips)) {
                slot++;
            } else {
                mr_slots_store(&slots, slot);
            }
        }
        if (slots.live > 0) {
            mr_slots_cross(&slots, wide);
        }
    } while (slots.live > 0);

    __atomic_fetch_add(&slice.record->finished, slots.record.finished, __ATOMIC_RELAXED);
    MR_ATOMIC_RAISE(&slice.record->furthest, slots.record.furthest);
}

#define MR_PERTURBATION_TASK(name, skips)                                                          \
    MR_CPU_TASK(mr_cpu_##name)                                                                     \
    {                                                                                              \
        const struct mr_cpu_deep_slice *work = argument;                                           \
        if (work->slice.exponent != 0) {                                                           \
            mr_slots_run(work, index, count, true, skips);                                         \
        } else {                                                                                   \
            mr_slots_run(work, index, count, false, skips);                                        \
        }                                                                                          \
    }

#endif
