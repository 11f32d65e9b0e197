#include "app/explorer/viewer/state/cholesky_state.h"

/* While the chart fills, one race in this many refreshes the chosen case. */
#define FILLING_TURNS 5

#define FORUM_N 4 /* the size in the forum's question */

void mr_cholesky_state_init(struct mr_cholesky_state *cholesky)
{
    mr_cholesky_state_clear(cholesky);
    cholesky->shape = (struct mr_cholesky_case){MR_F64, FORUM_N, 0};
    cholesky->selected = MR_CHOLESKY_triangular;
}

void mr_cholesky_state_destroy(struct mr_cholesky_state *cholesky)
{
    struct mr_error never;
    if (cholesky->reader.task.busy) {
        mr_background_task_await(&cholesky->reader.task, &never);
    }
}

bool mr_cholesky_state_has_loops(const struct mr_cholesky_state *cholesky)
{
    return cholesky->shape.rhs == 0 && mr_cholesky_has_size(MR_CHOLESKY_rolled, cholesky->shape.n);
}

const struct mr_cholesky_lesson *mr_cholesky_state_lesson(const struct mr_cholesky_state *cholesky)
{
    const struct mr_cholesky_lesson *lesson =
        &cholesky->lessons[cholesky->shape.precision][cholesky->shape.n];
    return lesson->shape.n > 0 ? lesson : NULL;
}

static bool read_next(void *argument, struct mr_error *error)
{
    (void)error;
    struct mr_lesson_reader *reader = argument;
    mr_cholesky_lesson_read(&reader->next, reader->next.shape, &reader->device);
    reader->done = true;
    reader->wake();
    return true;
}

bool mr_cholesky_state_read_lesson(struct mr_cholesky_state *cholesky,
                                   const struct mr_device *device, void (*wake)(void))
{
    struct mr_lesson_reader *reader = &cholesky->reader;
    struct mr_cholesky_lesson *next = &reader->next;
    bool has_ended = reader->task.busy && reader->done;
    if (has_ended) {
        mr_background_task_await(&reader->task, &next->problem);
        cholesky->lessons[next->shape.precision][next->shape.n] = *next;
    }
    if (reader->task.busy || !mr_cholesky_state_has_loops(cholesky) ||
        mr_cholesky_state_lesson(cholesky)) {
        return has_ended;
    }
    *next = (struct mr_cholesky_lesson){.shape = cholesky->shape};
    reader->device = *device; /* copied, as the handle may be closed meanwhile */
    reader->wake = wake;
    reader->done = false;
    if (!mr_background_task_start(&reader->task, read_next, reader, &next->problem)) {
        cholesky->lessons[next->shape.precision][next->shape.n] = *next;
        return true;
    }
    return has_ended;
}

void mr_cholesky_state_clear(struct mr_cholesky_state *cholesky)
{
    memset(cholesky->races, 0, sizeof cholesky->races);
    cholesky->race_count = 0;
    cholesky->failure.message[0] = '\0';
}

const struct mr_cholesky_race *mr_cholesky_state_series(const struct mr_cholesky_state *cholesky)
{
    return cholesky->races[cholesky->shape.rhs][cholesky->shape.precision];
}

const struct mr_cholesky_race *mr_cholesky_state_current(const struct mr_cholesky_state *cholesky)
{
    return &mr_cholesky_state_series(cholesky)[cholesky->shape.n];
}

/*
 * The next n for the chart, or 0 if it is full. The sizes that every kernel is built for come
 * first, and then multiples of 4.
 */
static int first_missing(const struct mr_cholesky_race *races)
{
    for (int pass = 0; pass < 3; pass++) {
        for (int n = 1; n <= MR_CHOLESKY_MAX_N; n++) {
            bool due = mr_cholesky_has_size(MR_CHOLESKY_rolled, n) || (pass == 1 && n % 4 == 0) ||
                       pass == 2;
            if (due && races[n].count == 0) {
                return n;
            }
        }
    }
    return 0;
}

bool mr_cholesky_state_next(const struct mr_cholesky_state *cholesky, bool paused,
                            struct mr_cholesky_case *shape)
{
    *shape = cholesky->shape;
    if (cholesky->failure.message[0]) {
        return false;
    }
    if (mr_cholesky_state_current(cholesky)->count == 0) {
        return true;
    }
    int missing = first_missing(mr_cholesky_state_series(cholesky));
    if (missing && cholesky->race_count % FILLING_TURNS != 0) {
        shape->n = missing;
    } else if (!missing && cholesky->race_count % 2 != 0) {
        shape->n = (int)(cholesky->race_count / 2 % MR_CHOLESKY_MAX_N) + 1;
    }
    return !paused;
}

void mr_cholesky_state_add(struct mr_cholesky_state *cholesky, const struct mr_cholesky_race *race)
{
    cholesky->races[race->shape.rhs][race->shape.precision][race->shape.n] = *race;
    cholesky->race_count++;
}
