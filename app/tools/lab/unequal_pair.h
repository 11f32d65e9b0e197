/*
 * Repeats a comparison from NVIDIA's forum that did unequal work: `pragma5` to 1000 iterations
 * against `manual5` to 200, on the `forum` view with a bailout of 2. It uses the program's own
 * kernels, so it needs no compiler and runs on any device, on the calling thread.
 */
#ifndef MR_APP_TOOLS_LAB_UNEQUAL_PAIR_H
#define MR_APP_TOOLS_LAB_UNEQUAL_PAIR_H

#include "app/measure/trial.h"
#include "kernels/device/device.h"
#include "render/place/view.h"

#define MR_PAIR_LONG 1000
#define MR_PAIR_SHORT 200

struct mr_unequal_pair {
    struct mr_size size;          /* the size that `bench` uses on this device */
    double pragma_ms, hand_ms;    /* pragma5 to 1000, and manual5 to 200 */
    enum mr_verdict verdict;      /* on manual5 to 200, against pragma5 to 1000 */
    struct mr_measurement mended; /* manual5 against pragma5, both to 1000 */
    double work_ratio;            /* pragma5's iterations over manual5's */
    size_t differing;             /* the pixels whose counts differ */
    unsigned char *mask;          /* 1 for each such pixel, else 0; in rows from the top */
};

/* Takes about a second, and prints nothing. Destroy the result even after a failure. */
bool mr_unequal_pair_run(struct mr_unequal_pair *pair, struct mr_device *device,
                         const struct mr_monitor *monitor, struct mr_error *error);
void mr_unequal_pair_destroy(struct mr_unequal_pair *pair);

#endif
