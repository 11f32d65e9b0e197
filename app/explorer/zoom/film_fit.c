#include "app/explorer/zoom/film_fit.h"

#define KEYS_PER_DOUBLING 2
#define LEAST_STEPS 4

static double count_steps(const struct mr_film *film)
{
    return fmax(ceil(KEYS_PER_DOUBLING * mr_film_doublings(film)), LEAST_STEPS);
}

double mr_film_fit_points(const struct mr_film *film)
{
    double views = mr_palette_is_fitted(film->palette) ? fmin(count_steps(film), film->frames) : 0;
    return views * MR_FIT_COLUMNS * MR_FIT_ROWS;
}

static bool measure(struct mr_film_fit *film_fit, double share, struct mr_fit *fit,
                    struct mr_error *error)
{
    const struct mr_palette *palette = film_fit->film->palette;
    *fit = palette->fit;
    if (share >= 1 && !mr_palette_needs_measuring(palette)) {
        return true;
    }
    bool ok = film_fit->measure(film_fit->context, share, fit, error);
    if (ok && share >= 1) {
        *fit = mr_palette_choose_fit(palette, fit);
    }
    return ok;
}

static bool key(struct mr_film_fit *film_fit, double number, double steps, struct mr_fit *fit,
                struct mr_error *error)
{
    uint32_t wanted = (uint32_t)fmin(fmax(number, 0), steps);
    struct mr_fit_key *kept = &film_fit->recent[wanted % MR_COUNT(film_fit->recent)];
    if (kept->number == wanted && mr_fit_is_set(&kept->fit)) {
        *fit = kept->fit;
        return true;
    }
    if (!measure(film_fit, wanted / steps, fit, error)) {
        return false;
    }
    *kept = (struct mr_fit_key){wanted, *fit};
    return true;
}

bool mr_film_fit_of_frame(struct mr_film_fit *film_fit, uint32_t frame, struct mr_fit *fit,
                          struct mr_error *error)
{
    const struct mr_film *film = film_fit->film;
    *fit = film->palette->fit;
    if (!mr_palette_is_fitted(film->palette)) {
        return true;
    }
    double share = mr_film_share(film, frame);
    double steps = count_steps(film);
    /* Frames that are further apart than the keys are measured directly. */
    if (steps >= film->frames || share >= 1) {
        return measure(film_fit, share, fit, error);
    }
    double nearest = round(share * steps);
    double past = share * steps - nearest;
    struct mr_fit before;
    struct mr_fit after;
    if (!key(film_fit, nearest - 1, steps, &before, error) ||
        !key(film_fit, nearest, steps, fit, error) ||
        !key(film_fit, nearest + 1, steps, &after, error)) {
        return false;
    }
    /* A quadratic B-spline, with straight pieces that meet the first and the last key. */
    if (nearest == 0 || nearest == steps) {
        mr_fit_approach(fit, nearest == 0 ? &after : &before, fabs(past));
        return true;
    }
    double of_before = (0.5 - past) * (0.5 - past) / 2;
    double of_after = (0.5 + past) * (0.5 + past) / 2;
    mr_fit_approach(fit, &before, of_before / (1 - of_after));
    mr_fit_approach(fit, &after, of_after);
    return true;
}
