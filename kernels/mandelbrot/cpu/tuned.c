/* `deferred`, dropping the pixels that are proven to be inside. */
#include "kernels/mandelbrot/common/interior.h"
#include "kernels/mandelbrot/cpu/vector_batch.h"

/* A proof is scalar and costs as much as many vector iterations, so none is tried before about this
 * iteration. */
#define FIRST_PROOF 360

/* Nor is one tried unless the orbit has come this near to an earlier point. */
#define PROMISING_GAP 3e-5

static void mark(struct mr_batch *batch)
{
    batch->searching = true;
    for (size_t slot = 0; slot < batch->live; slot++) {
        batch->mark_x[slot] = batch->x[slot];
        batch->gap[slot] = 1;
    }
}

static void note_gaps(struct mr_batch *batch)
{
    size_t live = batch->live;
    for (size_t slot = 0; slot < live; slot++) {
        double gap = fabs(batch->x[slot] - batch->mark_x[slot]);
        batch->gap[slot] = MR_MIN(gap, batch->gap[slot]);
    }
}

static void drop_proven(struct mr_batch *batch, uint32_t window)
{
    for (size_t slot = batch->live; slot-- > 0;) {
        struct mr_orbit orbit = mr_batch_orbit(batch, slot);
        if (batch->gap[slot] < PROMISING_GAP &&
            mr_proves_cycle(&orbit, (float)batch->gap[slot], window, window,
                            batch->share.slice->bailout_squared)) {
            mr_task_pixels_store(&batch->share, batch->place[slot], &orbit, MR_INSIDE);
            mr_batch_remove(batch, slot);
        }
    }
}

MR_CPU_TASK(mr_cpu_tuned)
{
    struct mr_batch batch;
    mr_batch_begin(&batch, mr_task_pixels_begin(argument, index, count));
    const struct mr_slice *slice = batch.share.slice;
    mr_batch_fill(&batch, true);
    /* Brent's search for a cycle, in windows that double. The last window ends with the slice. */
    uint32_t marked_at = 0;
    while (mr_batch_advance(&batch)) {
        if (batch.searching) {
            note_gaps(&batch);
            bool slice_ends = batch.n == slice->last && slice->last < slice->limit;
            if (batch.n - marked_at < marked_at && !slice_ends) {
                continue;
            }
            drop_proven(&batch, batch.n - marked_at);
        }
        if (batch.n >= FIRST_PROOF / 2) {
            mark(&batch);
            marked_at = batch.n;
        }
    }
    mr_batch_end(&batch);
}
