#include "render/place/location.h"

#include <math.h>
#include <stdlib.h>

#include "render/place/view_json.h"
#include "render/place/zoom_factor.h"
#include "render/support/built_in_list.h"

static const struct mr_size usual_shape = {16, 9};

void mr_location_init(struct mr_location *location)
{
    *location = (struct mr_location){0};
    mr_view_init(&location->view);
    struct mr_error never;
    mr_palette_built_in(&location->palette, 0, &never);
}

void mr_location_destroy(struct mr_location *location)
{
    free(location->entries);
    mr_view_destroy(&location->view);
}

void mr_location_complete(struct mr_location *location, const struct mr_view *current)
{
    if (location->lacks_span) {
        mpfr_set(location->view.span, current->span, MPFR_RNDN);
        mr_view_fit_center(&location->view);
    }
    if (location->lacks_limit) {
        location->view.iterations = current->iterations;
    }
}

static void scale_span(struct mr_view *view, unsigned long numerator, unsigned long denominator)
{
    MPFR_DECL_INIT(product, 128);
    mpfr_mul_ui(product, view->span, numerator, MPFR_RNDN);
    mpfr_div_ui(view->span, product, denominator, MPFR_RNDN);
    mr_view_fit_center(view);
}

void mr_location_take_span_as_width(struct mr_location *location)
{
    scale_span(&location->view, usual_shape.height, usual_shape.width);
    location->span_from_width = true;
}

void mr_location_fit_width(struct mr_location *location, struct mr_size picture)
{
    if (location->span_from_width && picture.width && picture.height) {
        scale_span(&location->view, (unsigned long)usual_shape.width * picture.height,
                   (unsigned long)usual_shape.height * picture.width);
        location->span_from_width = false;
    }
}

struct mr_location_summary mr_location_summarize(const struct mr_location *location)
{
    const struct mr_view *view = &location->view;
    struct mr_location_summary summary;
    if (!location->has_view) {
        snprintf(summary.text, sizeof summary.text, "%zu colours", location->palette.stop_count);
        return summary;
    }
    MPFR_DECL_INIT(zoom, 64);
    MPFR_DECL_INIT(im, 64);
    mpfr_ui_div(zoom, MR_SPAN_AT_ZOOM_1, view->span, MPFR_RNDN);
    mpfr_abs(im, view->im, MPFR_RNDN);
    char depth[48] = "no zoom given, so the span stays";
    char limit[32] = "";
    if (!location->lacks_span) {
        mpfr_snprintf(depth, sizeof depth, "zoom %.4Rg", zoom);
    }
    if (!location->lacks_limit) {
        snprintf(limit, sizeof limit, ", %u iterations", view->iterations);
    }
    char set[64] = "";
    if (view->julia.is_set) {
        snprintf(set, sizeof set, "the Julia set of %.6g %c %.6gi at ", view->julia.re,
                 view->julia.im < 0 ? '-' : '+', fabs(view->julia.im));
    }
    mpfr_snprintf(summary.text, sizeof summary.text, "%s%.12Rg %c %.12Rgi, %s%s", set, view->re,
                  mpfr_sgn(view->im) < 0 ? '-' : '+', im, depth, limit);
    return summary;
}

size_t mr_location_count(void)
{
    return mr_built_in_list_count(&mr_asset_locations);
}

static struct mr_size size_under(const json_t *entry, const char *key)
{
    const json_t *pair = json_object_get(entry, key);
    return (struct mr_size){(uint32_t)json_integer_value(json_array_get(pair, 0)),
                            (uint32_t)json_integer_value(json_array_get(pair, 1))};
}

bool mr_location_built_in(struct mr_location *location, size_t index, struct mr_error *error)
{
    json_auto_t *entry = mr_built_in_list_entry(&mr_asset_locations, index);
    bool ok = mr_view_from_json(&location->view, json_object_get(entry, "view"), error);
    if (ok) {
        snprintf(location->name, sizeof location->name, "%s",
                 json_string_value(json_object_get(entry, "name")));
        location->index = index;
        location->has_view = true;
        location->gpu_size = size_under(entry, "gpu_size");
        location->cpu_size = size_under(entry, "cpu_size");
    }
    return ok;
}
