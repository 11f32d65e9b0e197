#include "render/compute/limit_choice.h"

#include "render/compute/auto_limit.h"
#include "render/compute/limit_search.h"
#include "render/place/dive.h"
#include "render/place/flight.h"

/*
 * A dive may need a higher limit on its way than at its end, as when it ends inside a minibrot. So
 * this tries views along the dive, from the target backwards and ever further apart. Which views it
 * tries does not depend on the number of frames.
 */
static bool raise_on_the_way(struct mr_limit_search *search, const struct mr_view *start,
                             uint32_t *limit, struct mr_error *error)
{
    const struct mr_view *target = search->view;
    double doublings = mr_dive_doublings(start, target);
    struct mr_view view;
    mr_view_init(&view);
    search->view = &view;
    bool ok = true;
    for (uint32_t back = 2; ok && !search->held_back && back < doublings;
         back += MR_MAX(back / 4, 2U)) {
        mr_dive_view(&view, start, target, 1 - back / doublings);
        ok = mr_limit_search_raise(search, limit, error);
    }
    search->view = target;
    mr_view_destroy(&view);
    /* The film uses the target's orbit, which must still fit in memory at the raised limit. */
    return ok && mr_limit_search_afford(search, limit, error);
}

/* A flight zooms out and then in, so it is treated as two dives from its widest view. */
static bool raise_on_a_flight(struct mr_limit_search *search, const struct mr_view *start,
                              uint32_t *limit, struct mr_error *error)
{
    struct mr_flight flight = mr_flight_between(start, search->view);
    struct mr_view widest;
    mr_view_init(&widest);
    mr_flight_view(&flight, 0, &widest);
    bool ok = raise_on_the_way(search, &widest, limit, error);
    search->view = start;
    ok = ok && mr_limit_search_raise(search, limit, error) &&
         raise_on_the_way(search, &widest, limit, error);
    search->view = flight.target;
    mr_view_destroy(&widest);
    return ok && mr_limit_search_afford(search, limit, error);
}

bool mr_limit_choice_make(struct mr_limit_choice *choice, struct mr_device *device,
                          struct mr_view *view, const struct mr_monitor *monitor,
                          struct mr_error *error)
{
    /* The search has its own renderer, so it leaves no orbit behind for the picture to reuse. The
     * picture is then the same as if the user had typed the limit. */
    struct mr_renderer renderer;
    if (!mr_renderer_init(&renderer, device, error)) {
        return false;
    }
    struct mr_limit_search search = {.renderer = &renderer,
                                     .view = view,
                                     .size = choice->size,
                                     .variant = choice->variant,
                                     .monitor = monitor,
                                     .most_bytes = mr_limit_search_most_bytes()};
    uint32_t limit = MR_LEAST_AUTO_LIMIT;
    bool ok = mr_limit_search_raise(&search, &limit, error);
    bool stays_blank = search.probed_in_vain;
    if (ok && choice->start) {
        ok = (choice->flies ? raise_on_a_flight : raise_on_the_way)(&search, choice->start, &limit,
                                                                    error);
    }
    mr_renderer_destroy(&renderer);
    if (!ok) {
        return false;
    }
    bool cannot_tell = stays_blank || search.held_back || limit == MR_MOST_AUTO_LIMIT;
    uint32_t least = cannot_tell ? MR_MAX(choice->least, view->iterations) : choice->least;
    view->iterations = MR_MAX(limit, least);
    choice->held_back = search.held_back && view->iterations == limit;
    return true;
}
