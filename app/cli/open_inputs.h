/* Opens the location and the palette that the command line names, and prints their warnings. */
#ifndef MR_APP_CLI_OPEN_INPUTS_H
#define MR_APP_CLI_OPEN_INPUTS_H

#include "app/cli/options.h"
#include "app/support/console.h"
#include "render/colour/palette.h"
#include "render/place/location.h"

/* The name of the location that --julia opens when no other is given. */
#define MR_WHOLE_JULIA_NAME "julia"

/*
 * Opens `name`, or the whole set for NULL, and applies the view's flags and --palette. The palette
 * is fitted to the view unless the location or the flags say otherwise. A location may give the
 * picture's width in place of its span, so a caller that draws it must then pass the picture's size
 * to mr_location_fit_width. Warnings and errors are printed.
 */
enum mr_exit mr_open_location(const struct mr_options *options, const char *name,
                              struct mr_location *location);

enum mr_location_use {
    MR_USE_DRAWN,    /* like mr_open_location */
    MR_USE_UNFITTED, /* the palette is fitted only under --fit */
    MR_USE_UNDRAWN,  /* the location's colour_warning is not printed */
};

enum mr_exit mr_open_location_for(enum mr_location_use use, const struct mr_options *options,
                                  const char *name, struct mr_location *location);

/* Opens a location only for its view, with no flags applied. */
enum mr_exit mr_open_location_as_saved(const char *name, struct mr_location *location);

/* Fails if the view is of a Julia set, and too deep to be drawn. */
bool mr_check_julia_span(const struct mr_view *view, struct mr_size size, struct mr_error *error);

/* Warns if double precision cannot draw this picture. */
void mr_warn_of_precision(const struct mr_variant *variant, const struct mr_view *view,
                          struct mr_size size);

#endif
