/* Opens the device that the user chose, or the best one that works. */
#ifndef MR_APP_SUPPORT_DEVICE_CHOICE_H
#define MR_APP_SUPPORT_DEVICE_CHOICE_H

#include "kernels/device/device.h"

struct mr_device_choice {
    bool automatic; /* CUDA if it works, or else the CPU */
    bool any_card;  /* the choice was `auto` or `cuda`, with no card's number */
    struct mr_device_spec spec;
};

/*
 * Returns NULL on failure. If `auto` falls back to the CPU, this prints the reason and leaves it in
 * `error`. After any other success, `error` is empty.
 */
struct mr_device *mr_device_choice_open(const struct mr_device_choice *choice,
                                        struct mr_error *error);

#endif
