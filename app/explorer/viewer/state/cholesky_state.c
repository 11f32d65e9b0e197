#include "app/explorer/viewer/state/cholesky_state.h"

/* While the chart fills, one race in this many refreshes the chosen case. */
#define FILLING_TURNS 5

void mr_cholesky_state_init(struct mr_cholesky_state *cholesky)
{
    mr_cholesky_state_clear(cholesky);
    cholesky->shape = (struct mr_cholesky_case){MR_F64, 8, 0};
    cholesky->selected = MR_CHOLESKY_tuned;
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
