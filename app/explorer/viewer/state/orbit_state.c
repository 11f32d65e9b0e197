#include "app/explorer/viewer/state/orbit_state.h"

#include "kernels/clock.h"

#define TURN_MS 4.0
#define MOST_MS 1000.0
#define REST_MS 120.0 /* it stays busy for this long, so that no race starts between two pixels */

void mr_orbit_state_follow(struct mr_orbit_state *orbit, const struct mr_camera *camera,
                           struct mr_point pointer)
{
    struct mr_size size = camera->size;
    double start_ms = mr_now_ms();
    if (mr_traced_orbit_aim(&orbit->traced, &camera->view, size,
                            (uint32_t)CLAMP(pointer.x, 0, size.width - 1),
                            (uint32_t)CLAMP(pointer.y, 0, size.height - 1))) {
        orbit->aimed_ms = start_ms;
        orbit->spent_ms = 0;
    }
    bool works = !mr_traced_orbit_is_done(&orbit->traced) && orbit->spent_ms < MOST_MS;
    if (works) {
        mr_traced_orbit_advance(&orbit->traced, TURN_MS);
        orbit->spent_ms += mr_now_ms() - start_ms;
    }
    orbit->is_busy = works || start_ms < orbit->aimed_ms + REST_MS;
}
