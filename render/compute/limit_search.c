#include "render/compute/limit_search.h"

#include "render/compute/auto_limit.h"
#include "render/compute/known_inside.h"
#include "render/compute/pass.h"
#include "render/support/memory_limit.h"

/* A grid's sides are even, to keep it off the axes, where points may escape at any count. */
#define PROBE_SIDE 16U
#define LEAST_COARSE_SIDE 32U
#define MOST_COARSE_SIDE 128U

/* This many of a probe's pixels must escape in the second half of its limit to raise the limit. */
#define ENOUGH_ESCAPES 2

/* Unless the centre or its orbit suggests going further, probes stop at HORIZON iterations or at
 * HORIZON_LIMITS times the present limit, whichever is more. */
#define HORIZON 1024000U
#define HORIZON_LIMITS 4

/* The centre alone, in doubles, is followed this far. */
#define CENTRE_HORIZON 16384000U

/* Pixels near an orbit that has ended begin to escape within this many times its length. */
#define LENGTHS_TO_ESCAPE 32

/* An orbit is freed if it has this many times the points needed, and FEW_POINTS more. */
#define SPARE_RATIO 4
#define FEW_POINTS 65536

/* The most that an orbit point takes, with its share of the BLA table and the device's copies. */
#define MOST_POINT_BYTES 160

size_t mr_limit_search_most_bytes(void)
{
    return MR_MIN(mr_memory_bytes() / 8, (size_t)2 << 30);
}

void mr_limit_search_free_spare_orbit(struct mr_renderer *renderer, uint32_t points)
{
    struct mr_reference *reference = &renderer->reference;
    if (reference->orbit.end > (uint64_t)SPARE_RATIO * points + FEW_POINTS) {
        mr_reference_destroy(reference, renderer->device);
        mr_reference_init(reference);
    }
}

static bool stage(const struct mr_limit_search *search, const struct mr_variant *variant,
                  uint32_t limit, struct mr_scene *scene, struct mr_error *error)
{
    struct mr_view view = *search->view; /* shares the numbers, which are only read */
    view.iterations = limit;
    return mr_renderer_stage(search->renderer, &view, search->size, variant, search->monitor, scene,
                             error);
}

static uint32_t most_points(size_t most_bytes, size_t point_bytes)
{
    size_t fitting = most_bytes / point_bytes;
    uint32_t points = MR_MOST_AUTO_LIMIT;
    while (points > fitting && points > MR_LEAST_AUTO_LIMIT) {
        points /= 2;
    }
    return points;
}

bool mr_limit_search_surely_affords(uint32_t limit)
{
    return limit <= most_points(mr_limit_search_most_bytes(), MOST_POINT_BYTES);
}

/* An orbit that ends before memory is full allows any limit. Only computing it shows if it does. */
static bool afford(struct mr_limit_search *search, const struct mr_variant *variant,
                   uint32_t *limit, struct mr_error *error)
{
    struct mr_reference *reference = &search->renderer->reference;
    if (mr_variant_is_direct(variant)) {
        return true;
    }
    if (!mr_reference_serves(reference, search->view, search->size)) {
        mr_reference_restart(reference, search->view, search->size);
    }
    uint32_t points =
        most_points(search->most_bytes, mr_reference_orbit_point_bytes(&reference->orbit));
    struct mr_scene scene;
    if (*limit <= points) {
        return true;
    }
    if (!stage(search, variant, points, &scene, error)) {
        return false;
    }
    if (reference->orbit.end >= points) {
        *limit = points;
        search->held_back = true;
    }
    return true;
}

bool mr_limit_search_afford(struct mr_limit_search *search, uint32_t *limit, struct mr_error *error)
{
    return afford(search, mr_variant_for(search->variant, search->view, search->size), limit,
                  error);
}

/* The fastest kernel with exact counts, so that the limit does not depend on the one that draws. */
static const struct mr_variant *probing_variant(const struct mr_limit_search *search)
{
    return mr_variant_for(NULL, search->view, search->size);
}

/* Tallies a square grid that is stretched over the picture, whatever its shape. */
static bool probe(const struct mr_limit_search *search, const struct mr_variant *variant,
                  uint32_t side, uint32_t limit, struct mr_tally *tally, struct mr_error *error)
{
    struct mr_renderer *renderer = search->renderer;
    struct mr_scene scene;
    if (!stage(search, variant, limit, &scene, error)) {
        return false;
    }
    double stride = (double)scene.size.width / side;
    scene.plane.a *= stride;
    scene.plane.b *= stride;
    scene.offsets.a *= stride;
    scene.offsets.b *= stride;
    scene.plane.dv *= (double)scene.size.height / scene.size.width;
    scene.plane.u0 = 0.5 - side / 2.0;
    scene.plane.v0 = scene.plane.u0 * scene.plane.dv;
    scene.size = (struct mr_size){side, side};

    struct mr_sample *field =
        mr_device_alloc(renderer->device, mr_size_pixels(scene.size) * sizeof *field, error);
    if (!field) {
        return false;
    }
    struct mr_pass pass;
    mr_pass_begin(&pass, renderer, variant, &scene, field);
    bool ok = mr_pass_finish(&pass, search->monitor, error) &&
              mr_renderer_tally(renderer, &scene, field, field, tally, error);
    mr_device_free(renderer->device, field);
    return ok;
}

/*
 * Whether the reference orbit is a reason to probe beyond `tried`. If its derivative has outgrown
 * its length, it will in time spread the picture's pixels apart. The orbit of a parabolic point, or
 * of a point just inside the set, does not end either, but its derivative stays small.
 */
static bool orbit_is_promising(const struct mr_limit_search *search, uint32_t tried)
{
    const struct mr_reference_orbit *orbit = &search->renderer->reference.orbit;
    if (mr_variant_is_direct(probing_variant(search))) {
        return false;
    }
    return orbit->ending == MR_ORBIT_OPEN ? orbit->derivative.exponent > ilogb(orbit->end)
                                          : (uint64_t)LENGTHS_TO_ESCAPE * orbit->end > tried;
}

/* Doubles `tried` until more of the probe escapes, or there is no reason to go on. */
static bool probe_up_to(struct mr_limit_search *search, uint64_t horizon, uint32_t *tried,
                        bool *found, struct mr_error *error)
{
    const struct mr_variant *variant = probing_variant(search);
    while (!*found && *tried < MR_MOST_AUTO_LIMIT &&
           (*tried < horizon || orbit_is_promising(search, *tried))) {
        uint32_t next = MR_MIN(2 * *tried, MR_MOST_AUTO_LIMIT);
        struct mr_tally tally;
        if (!afford(search, variant, &next, error)) {
            return false;
        }
        if (next <= *tried) {
            break;
        }
        if (!probe(search, variant, PROBE_SIDE, next, &tally, error)) {
            return false;
        }
        *found = tally.past_half >= ENOUGH_ESCAPES;
        *tried = next;
    }
    return true;
}

/*
 * Looks for a limit above `tried` at which more pixels escape. In the narrow gaps between bulbs,
 * orbits creep for long before they escape. Iterating the centre in doubles shows for how long.
 */
static bool look_ahead(struct mr_limit_search *search, uint32_t *tried, bool *found,
                       struct mr_error *error)
{
    uint64_t horizon = MR_MAX(HORIZON, (uint64_t)HORIZON_LIMITS * *tried);
    struct mr_tally centre;
    return mr_known_inside_by_formula(search->view, search->size) ||
           (probe_up_to(search, horizon, tried, found, error) &&
            (*found ||
             (probe(search, &mr_variants[MR_VARIANT_tuned], 1, CENTRE_HORIZON, &centre, error) &&
              probe_up_to(search, 2 * centre.escaped * centre.iterations, tried, found, error))));
}

bool mr_limit_search_step(struct mr_limit_search *search, const struct mr_tally *tally,
                          size_t pixels, uint32_t *limit, struct mr_error *error)
{
    uint32_t better = mr_auto_limit_suggest(*limit, tally, pixels);
    if (better <= *limit && mr_auto_limit_is_blank(tally, pixels)) {
        uint32_t tried = *limit;
        bool found = false;
        if (!search->probed_in_vain && !look_ahead(search, &tried, &found, error)) {
            return false;
        }
        search->probed_in_vain = !found;
        /* If nothing escapes, go straight to the least limit: each halving would cost a probe. */
        bool is_empty = tally->escaped == 0 && better < *limit;
        better = found ? tried : is_empty ? MR_LEAST_AUTO_LIMIT : better;
    }
    if (better > *limit && !mr_limit_search_afford(search, &better, error)) {
        return false;
    }
    *limit = better;
    return true;
}

bool mr_limit_search_raise(struct mr_limit_search *search, uint32_t *limit, struct mr_error *error)
{
    uint32_t side = (uint32_t)sqrt((double)mr_size_pixels(search->size)) & ~1U;
    side = MR_MIN(MR_MAX(side, LEAST_COARSE_SIDE), MOST_COARSE_SIDE);
    search->probed_in_vain = false;
    for (uint32_t better = *limit;; *limit = better) {
        struct mr_tally tally;
        if (!probe(search, probing_variant(search), side, *limit, &tally, error) ||
            !mr_limit_search_step(search, &tally, (size_t)side * side, &better, error)) {
            return false;
        }
        if (better <= *limit) {
            return true;
        }
    }
}
