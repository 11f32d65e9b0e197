#include "app/cli/options.h"

#include <glib.h>

void mr_options_init(struct mr_options *options)
{
    *options = (struct mr_options){
        .device = {.automatic = true, .any_card = true, .spec.kind = MR_DEVICE_CUDA}, .fps = -1};
    options->operands.items = g_new0(const char *, 1);
    mr_view_init(&options->overrides);
}

void mr_options_destroy(struct mr_options *options)
{
    const struct mr_names lists[] = {options->operands,        options->cases,
                                     options->sweep.arguments, options->sweep.symbols,
                                     options->sweep.macros,    options->sweep.against};
    for (size_t i = 0; i < MR_COUNT(lists); i++) {
        g_free((void *)lists[i].items);
    }
    mr_compile_options_destroy(&options->compile);
    mr_view_destroy(&options->overrides);
}

void mr_options_take_posted(struct mr_options *options, const struct mr_location *posted)
{
    struct mr_view *given = &options->overrides;
    const struct mr_view *view = &posted->view;
    mr_view_copy_center(given, view);
    given->mirror |= view->mirror;
    given->julia = given->julia.is_set ? given->julia : view->julia;
    if (!options->has_span && !posted->lacks_span) {
        options->has_span = true;
        options->span_from_width = posted->span_from_width;
        mpfr_set(given->span, view->span, MPFR_RNDN);
    }
    if (!options->has_iterations && !posted->lacks_limit) {
        options->has_iterations = true;
        given->iterations = view->iterations;
    }
    if (!options->has_angle && view->angle_degrees != 0) {
        options->has_angle = true;
        given->angle_degrees = view->angle_degrees;
    }
    if (!options->has_bailout && view->bailout != given->bailout) {
        options->has_bailout = true;
        given->bailout = view->bailout;
    }
}

bool mr_options_change_view(const struct mr_options *options)
{
    return mr_options_move_view(options) || options->has_angle || options->overrides.mirror ||
           options->has_iterations || options->has_bailout;
}

bool mr_options_move_view(const struct mr_options *options)
{
    return options->has_center || options->has_span || options->overrides.julia.is_set;
}

bool mr_options_leave_limit_open(const struct mr_options *options,
                                 const struct mr_location *location)
{
    return options->has_iterations ? options->auto_iterations
                                   : location->lacks_limit || mr_options_move_view(options);
}

void mr_options_apply(const struct mr_options *options, struct mr_location *location)
{
    struct mr_view *view = &location->view;
    const struct mr_view *given = &options->overrides;
    if (options->has_center) {
        mr_view_copy_center(view, given);
    }
    if (options->has_span) {
        mpfr_set(view->span, given->span, MPFR_RNDN);
        location->span_from_width = options->span_from_width;
    }
    mr_view_fit_center(view);
    view->angle_degrees = options->has_angle ? given->angle_degrees : view->angle_degrees;
    view->mirror |= given->mirror;
    view->julia = given->julia.is_set ? given->julia : view->julia;
    view->iterations = options->has_iterations ? given->iterations : view->iterations;
    location->lacks_limit &= !options->has_iterations;
    view->bailout = options->has_bailout ? given->bailout : view->bailout;
}
