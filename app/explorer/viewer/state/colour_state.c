#include "app/explorer/viewer/state/colour_state.h"

#define LAG_MS 160.0 /* of the fit behind a moving view */

/* This long after the last new picture, the palette has exactly that picture's fit. */
#define ARRIVE_MS 450.0

void mr_colour_state_arrive(struct mr_colour_state *colours, struct mr_palette *palette,
                            const struct mr_location *location)
{
    if (location->has_view && location->has_colouring) {
        *palette = location->palette;
        return;
    }
    if (location->has_palette) {
        mr_palette_replace(palette, &location->palette);
    }
    if (location->has_view && !colours->is_held) {
        mr_palette_start_fitting(palette);
    }
}

void mr_colour_state_want(struct mr_colour_state *colours, const struct mr_fit *fit, double now_ms)
{
    if (mr_fit_is_set(fit)) {
        colours->wanted = *fit;
        colours->due_ms = now_ms + ARRIVE_MS;
    }
}

/* Whether two fits are so far apart that easing between them would only flash colours. */
static bool are_apart(const struct mr_fit *a, const struct mr_fit *b)
{
    const double *low = a->counts[MR_FIT_LOW] < b->counts[MR_FIT_LOW] ? a->counts : b->counts;
    const double *high = low == a->counts ? b->counts : a->counts;
    double ranges = low[MR_FIT_HIGH] - low[MR_FIT_LOW] + high[MR_FIT_HIGH] - high[MR_FIT_LOW];
    return high[MR_FIT_LOW] - low[MR_FIT_LOW] > ranges;
}

void mr_colour_state_ease(struct mr_colour_state *colours, struct mr_palette *palette,
                          double now_ms)
{
    struct mr_fit *fit = &palette->fit;
    if (!palette->refits || !mr_fit_is_set(&colours->wanted)) {
        colours->is_easing = false;
        return;
    }
    if (!colours->is_easing) {
        colours->stepped_ms = now_ms;
        colours->due_ms = now_ms + ARRIVE_MS;
    }
    double passed_ms = now_ms - colours->stepped_ms;
    if (!mr_fit_is_set(fit) || now_ms >= colours->due_ms || are_apart(fit, &colours->wanted)) {
        *fit = colours->wanted;
    } else if (passed_ms > 0) {
        mr_fit_approach(
            fit, &colours->wanted,
            fmax(-expm1(-passed_ms / LAG_MS), passed_ms / (colours->due_ms - colours->stepped_ms)));
    }
    colours->stepped_ms = now_ms;
    colours->is_easing = !mr_fit_equal(fit, &colours->wanted);
}
