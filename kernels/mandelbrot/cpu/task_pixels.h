/* Which of a tile's pixels a CPU task takes, and how it loads and stores them. */
#ifndef MR_KERNELS_MANDELBROT_CPU_TASK_PIXELS_H
#define MR_KERNELS_MANDELBROT_CPU_TASK_PIXELS_H

#include "kernels/device/cpu.h"
#include "kernels/mandelbrot/common/pixel.h"
#include "kernels/mandelbrot/deep/deep_slice.h"

/*
 * Slow pixels lie together, and no thread should get them all. So a "team" of tasks, one for each
 * thread, shares a stretch of the tile, taking short runs of its pixels in turn.
 */
#define MR_RUN_PIXELS 16U
#define MR_TASK_PIXELS 2048U /* the most pixels in one task */

struct mr_cpu_slice {
    struct mr_slice slice;
    uint32_t team;
};

struct mr_cpu_deep_slice {
    struct mr_deep_slice slice;
    uint32_t team;
    double start_ms;
};

static inline size_t mr_task_pixels_task_count(struct mr_tile tile, uint32_t team)
{
    return MR_DIVIDE_UP((size_t)tile.width * tile.height, (size_t)team * MR_TASK_PIXELS) * team;
}

/* A pixel's index in the tile, and in the field. */
struct mr_pixel_index {
    uint32_t in_tile, in_field;
};

struct mr_task_pixels {
    const struct mr_slice *slice;
    uint32_t next, end, skip; /* indices in the tile */
    uint32_t column, row;     /* of `next` */
    uint32_t pending;
};

MR_INLINE void mr_task_pixels_seek(struct mr_task_pixels *share, uint32_t next)
{
    share->next = next;
    share->column = next % share->slice->tile.width;
    share->row = next / share->slice->tile.width;
}

MR_INLINE struct mr_task_pixels mr_task_pixels_of(const struct mr_slice *slice, uint32_t team,
                                                  size_t index, size_t count)
{
    size_t pixels = (size_t)slice->tile.width * slice->tile.height;
    size_t runs = MR_DIVIDE_UP(pixels, MR_RUN_PIXELS);
    size_t first_run = mr_part_start(runs, index / team, count / team);
    size_t end_run = mr_part_start(runs, index / team + 1, count / team);
    struct mr_task_pixels share = {.slice = slice,
                                   .end = (uint32_t)MR_MIN(end_run * MR_RUN_PIXELS, pixels),
                                   .skip = (team - 1) * MR_RUN_PIXELS};
    mr_task_pixels_seek(&share, (uint32_t)(first_run + index % team) * MR_RUN_PIXELS);
    return share;
}

MR_INLINE struct mr_task_pixels mr_task_pixels_begin(const void *argument, size_t index,
                                                     size_t count)
{
    const struct mr_cpu_slice *work =
        (const struct mr_cpu_slice *)argument; /* C++ reads this too */
    return mr_task_pixels_of(&work->slice, work->team, index, count);
}

/* The next pixel, with its column and row in the field; false when there is none. */
MR_INLINE bool mr_task_pixels_next_index(struct mr_task_pixels *share, struct mr_pixel_index *place,
                                         uint32_t *column, uint32_t *row)
{
    const struct mr_slice *slice = share->slice;
    if (share->next >= share->end) {
        return false;
    }
    *column = slice->tile.x + share->column;
    *row = slice->tile.y + share->row;
    *place = (struct mr_pixel_index){share->next, *row * slice->pitch + *column};
    if (++share->next % MR_RUN_PIXELS == 0) {
        mr_task_pixels_seek(share, share->next + share->skip);
    } else if (++share->column == slice->tile.width) {
        share->column = 0;
        share->row++;
    }
    return true;
}

/* The next pixel that has work to do; false when there is none. */
MR_INLINE bool mr_task_pixels_next(struct mr_task_pixels *share, struct mr_orbit *orbit,
                                   struct mr_pixel_index *place)
{
    const struct mr_slice *slice = share->slice;
    uint32_t column = 0;
    uint32_t row = 0;
    while (mr_task_pixels_next_index(share, place, &column, &row)) {
        *orbit = mr_orbit_start(&slice->plane, column, row);
        if (mr_orbit_resume(orbit, slice, slice->field + place->in_field, place->in_tile)) {
            return true;
        }
    }
    return false;
}

MR_INLINE void mr_task_pixels_store(struct mr_task_pixels *share, struct mr_pixel_index place,
                                    const struct mr_orbit *orbit, enum mr_result result)
{
    const struct mr_slice *slice = share->slice;
    struct mr_sample sample = {0, 0};
    if (result == MR_ESCAPED) {
        sample = mr_escaped_sample(*orbit);
    } else if (mr_orbit_goes_on(result, slice)) {
        sample = mr_orbit_suspend(orbit, slice, place.in_tile);
        share->pending++;
    }
    slice->field[place.in_field] = sample;
}

MR_INLINE void mr_task_pixels_end(const struct mr_task_pixels *share)
{
    if (share->pending > 0) {
        __atomic_fetch_add(share->slice->pending, share->pending, __ATOMIC_RELAXED);
    }
}

/* The body of a task that calls `loop` for each pixel. `loop` has the form of mr_finish. */
#define MR_SCALAR_TASK_BODY(loop)                                                                  \
    struct mr_task_pixels share = mr_task_pixels_begin(argument, index, count);                    \
    struct mr_orbit orbit;                                                                         \
    struct mr_pixel_index place;                                                                   \
    while (mr_task_pixels_next(&share, &orbit, &place)) {                                          \
        enum mr_result result = loop(&orbit, share.slice->last, share.slice->bailout_squared);     \
        mr_task_pixels_store(&share, place, &orbit, result);                                       \
    }                                                                                              \
    mr_task_pixels_end(&share)

/* Defines the task mr_cpu_NAME from a loop that has the form of mr_finish. */
#define MR_SCALAR_TASK(name, loop)                                                                 \
    MR_CPU_TASK(mr_cpu_##name)                                                                     \
    {                                                                                              \
        MR_SCALAR_TASK_BODY(loop);                                                                 \
    }

#endif
