/* The one sentence that a sweep ends with. */
#ifndef MR_APP_SWEEP_ADVICE_H
#define MR_APP_SWEEP_ADVICE_H

#include "app/sweep/sweep.h"

struct mr_advice {
    const struct mr_sweep_table *table; /* the block size that it speaks of; NULL with no times */
    const struct mr_sweep_row *row;     /* what to write; NULL if nothing is known to be better */
    char sentence[768];
};

struct mr_advice mr_advise(const struct mr_sweep *sweep);

#endif
