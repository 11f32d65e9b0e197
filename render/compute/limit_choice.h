/* Chooses the automatic iteration limit of a picture, or the one limit of all a film's frames. */
#ifndef MR_RENDER_COMPUTE_LIMIT_CHOICE_H
#define MR_RENDER_COMPUTE_LIMIT_CHOICE_H

#include "render/compute/renderer.h"

struct mr_limit_choice {
    const struct mr_view *start; /* a film's first view, or NULL for a picture */
    bool flies;                  /* the film is a flight, and not a dive */
    struct mr_size size;
    const struct mr_variant *variant; /* NULL is auto */
    uint32_t least;                   /* the result is at least this */
    bool held_back;                   /* set if the orbit's memory kept the result down */
};

/*
 * Sets the view's limit. If the search cannot tell what the view needs, the view keeps its own
 * limit when that is higher.
 */
bool mr_limit_choice_make(struct mr_limit_choice *choice, struct mr_device *device,
                          struct mr_view *view, const struct mr_monitor *monitor,
                          struct mr_error *error);

#endif
