#include "app/explorer/viewer/state/inset_state.h"

#include <stdlib.h>

#include "kernels/clock.h"
#include "render/place/motion.h"

#define WHOLE_RE (-0.625)
#define WHOLE_SPAN 2.5
#define MAP_SHAPE ((struct mr_size){4, 3})
#define LEAST_MAP_SPAN 1e-9 /* so that the map is never deep */

static void map_whole_set(struct mr_inset_state *inset)
{
    mr_view_destroy(&inset->map);
    mr_view_init(&inset->map);
    mpfr_set_d(inset->map.re, WHOLE_RE, MPFR_RNDN);
    mpfr_set_d(inset->map.span, WHOLE_SPAN, MPFR_RNDN);
}

void mr_inset_state_init(struct mr_inset_state *inset)
{
    *inset = (struct mr_inset_state){0};
    mr_view_init(&inset->map);
    mr_view_init(&inset->wanted);
    mr_view_init(&inset->pictured);
    map_whole_set(inset);
}

void mr_inset_state_destroy(struct mr_inset_state *inset)
{
    mr_view_destroy(&inset->map);
    mr_view_destroy(&inset->wanted);
    mr_view_destroy(&inset->pictured);
    free(inset->picture.pixels);
}

static double round_to(double value, int decimals)
{
    char text[64];
    snprintf(text, sizeof text, "%.*f", decimals, value);
    return strtod(text, NULL) + 0.0; /* adding 0 turns -0 into 0 */
}

struct mr_julia mr_inset_state_c_at(const struct mr_view *view, struct mr_size size,
                                    struct mr_point pixel)
{
    struct mr_point c = mr_view_point_at(view, size, pixel);
    double decimals = ceil(log10(size.height / mpfr_get_d(view->span, MPFR_RNDN))) + 1;
    int kept = (int)CLAMP(decimals, 1, 20);
    return (struct mr_julia){round_to(c.x, kept), round_to(c.y, kept), true};
}

void mr_inset_state_map_around(struct mr_inset_state *inset, const struct mr_view *view,
                               struct mr_julia c)
{
    struct mr_view *map = &inset->map;
    double span = fmax(mpfr_get_d(view->span, MPFR_RNDN) / 2, LEAST_MAP_SPAN);
    map_whole_set(inset);
    if (span < WHOLE_SPAN / 4) {
        g_autofree char *re = g_strdup_printf("%.15g", c.re);
        g_autofree char *im = g_strdup_printf("%.15g", c.im);
        mpfr_set_d(map->span, span, MPFR_RNDN);
        mr_view_set_center(map, re, im, &(struct mr_error){""});
        map->angle_degrees = view->angle_degrees;
        map->mirror = view->mirror;
    }
}

bool mr_inset_state_map_is_whole(const struct mr_inset_state *inset)
{
    return mpfr_cmp_d(inset->map.span, WHOLE_SPAN) >= 0;
}

static struct mr_point mark_of(const struct mr_inset_state *inset, struct mr_julia c)
{
    return mr_view_pixel_of(&inset->map, MAP_SHAPE, (struct mr_point){c.re, c.im});
}

static bool map_holds(const struct mr_inset_state *inset, struct mr_julia c)
{
    struct mr_point mark = mark_of(inset, c);
    return mark.x >= 0 && mark.x <= MAP_SHAPE.width && mark.y >= 0 && mark.y <= MAP_SHAPE.height;
}

void mr_inset_state_zoom_map(struct mr_inset_state *inset, struct mr_julia c, double doublings)
{
    struct mr_point mark = mark_of(inset, c);
    double factor = fmin(exp2(doublings), mpfr_get_d(inset->map.span, MPFR_RNDN) / LEAST_MAP_SPAN);
    mr_view_zoom(&inset->map, MAP_SHAPE, mark.x, mark.y, factor);
    if (mr_inset_state_map_is_whole(inset)) {
        map_whole_set(inset);
    }
}

void mr_inset_state_follow(struct mr_inset_state *inset, struct mr_box box,
                           const struct mr_camera *camera, struct mr_point pointer,
                           const struct mr_palette *palette)
{
    bool is_resized = box.width != inset->box.width;
    inset->box = box;
    if (camera->view.julia.is_set && !map_holds(inset, camera->view.julia)) {
        map_whole_set(inset);
    }
    if (box.width == 0) {
        return;
    }
    struct mr_view wanted;
    mr_view_init(&wanted);
    if (camera->view.julia.is_set) {
        mr_view_copy(&wanted, &inset->map);
        wanted.iterations = mr_inset_state_map_is_whole(inset) ? 1000 : MR_MAX_ITERATIONS;
    } else {
        struct mr_julia c = mr_inset_state_c_at(&camera->view, camera->size, pointer);
        wanted.iterations = camera->view.iterations;
        wanted.bailout = camera->view.bailout;
        mr_view_show_julia(&wanted, c.re, c.im);
    }
    struct mr_palette colours = *palette;
    colours.refits = mr_palette_is_fitted(palette); /* the inset gets a fit of its own */
    colours.fit = (struct mr_fit){{0}};
    if (is_resized || !mr_view_equal(&wanted, &inset->wanted) ||
        !mr_palette_equal(&colours, &inset->palette) || colours.refits != inset->palette.refits) {
        mr_view_copy(&inset->wanted, &wanted);
        inset->palette = colours;
        inset->changed_ms = mr_now_ms();
        inset->stage = MR_THUMBNAIL_NONE;
    }
    mr_view_destroy(&wanted);
}
