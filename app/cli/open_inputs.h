/* Opens what the options name (a location, a palette, a device), and prints their warnings. */
#ifndef MR_APP_CLI_OPEN_INPUTS_H
#define MR_APP_CLI_OPEN_INPUTS_H

#include "app/cli/options.h"
#include "app/support/console.h"
#include "render/colour/palette.h"
#include "render/place/location.h"

/*
 * Opens `name`, or `home` for NULL, and applies the view's flags and --palette, so that the
 * location's view and palette are the ones to draw. The palette is fitted unless the location or
 * the flags say otherwise. A width is left for mr_location_fit_width. Says its warnings, and why
 * if it fails.
 */
enum mr_exit mr_open_location(const struct mr_options *options, const char *name,
                              struct mr_location *location);

/* The same for a command that draws nothing: the location's colour_warning is left unsaid. */
enum mr_exit mr_open_location_undrawn(const struct mr_options *options, const char *name,
                                      struct mr_location *location);

/* Warns if double precision cannot draw this picture. */
void mr_warn_of_precision(const struct mr_variant *variant, const struct mr_view *view,
                          struct mr_size size);

#endif
