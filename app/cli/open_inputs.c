#include "app/cli/open_inputs.h"

#include <glib.h>

#include "render/formats/location_file.h"
#include "render/place/bookmarks.h"
#include "render/support/file_name.h"

static void warn(const char *source, const struct mr_error *warning)
{
    if (warning->message[0]) {
        mr_say("warning: %s: %s", source, warning->message);
    }
}

/* A palette file brings its own shift and stretch. A built-in palette keeps the location's. */
static bool apply_palette(const char *name, struct mr_palette *palette, struct mr_error *error)
{
    struct mr_location source;
    mr_location_init(&source);
    bool ok = mr_palette_open(&source.palette, name, error);
    if (ok) {
        mr_palette_recolour(palette, &source.palette);
    } else {
        ok = mr_location_file_read(&source, name,
                                   (struct mr_location_request){.only_palette = true}, error);
        mr_palette_replace(palette, &source.palette);
    }
    if (ok) {
        warn(name, &source.warning);
        warn(name, &source.colour_warning);
    }
    mr_location_destroy(&source);
    return ok;
}

static void apply_colouring(const struct mr_options *options, bool no_fit,
                            struct mr_location *location)
{
    struct mr_palette *palette = &location->palette;
    bool fits = options->fit || (!no_fit && !location->has_colouring);
    if (fits) {
        mr_palette_start_fitting(palette);
    }
    if (fits || no_fit) {
        palette->fit = (struct mr_fit){{0}};
        palette->refits = fits;
    }
    palette->fit_is_borrowed = mr_fit_is_set(&palette->fit) && mr_options_move_view(options);
    palette->shading = options->has_shading ? options->shading : palette->shading;
    if (options->has_shift) {
        mr_palette_set_shift(palette, options->shift);
    }
    if (options->stretch > 0) {
        mr_palette_set_stretch(palette, options->stretch);
    }
}

/* Opens a location, and takes from `home` whatever parts of the view it leaves out. */
static enum mr_exit open_entry(const char *name, const char *entry, struct mr_location *location)
{
    struct mr_error error;
    if (mr_file_name_ends_in(name, ".cu")) {
        mr_say("a .cu file is no location: to run your loop, write --kernel %.200s", name);
        return MR_EXIT_USAGE;
    }
    if (!mr_location_open_entry(location, name, entry, &error)) {
        if (location->entries) {
            mr_say("%s; choose one with --entry NAME:", error.message);
            fputs(location->entries, stderr);
            return MR_EXIT_USAGE;
        }
        g_autofree char *bookmark = mr_bookmark_find(name);
        bool names_file = mr_location_file_is_path(name) || bookmark;
        return mr_complain(&error, names_file ? MR_EXIT_FAILED : MR_EXIT_USAGE);
    }
    warn(name, &location->warning);
    struct mr_location home;
    mr_location_init(&home);
    mr_location_built_in(&home, 0, &error);
    mr_location_complete(location, &home.view);
    mr_location_destroy(&home);
    return MR_EXIT_DONE;
}

static void say_no_zoom(const char *source, const char *span)
{
    mr_say("%s has no zoom, so the span stays %s; --zoom or --span sets it", source, span);
}

enum mr_exit mr_open_location_as_saved(const char *name, struct mr_location *location)
{
    enum mr_exit status = open_entry(name ? name : "home", NULL, location);
    if (status == MR_EXIT_DONE) {
        mr_view_fit_center(&location->view);
    }
    if (status == MR_EXIT_DONE && location->lacks_span) {
        say_no_zoom(name, "that of home");
    }
    return status;
}

enum mr_exit mr_open_location_for(enum mr_location_use use, const struct mr_options *options,
                                  const char *name, struct mr_location *location)
{
    const struct mr_julia *julia = &options->overrides.julia;
    bool whole_julia = julia->is_set && !name;
    name = name ? name : "home";
    if (options->fit && options->no_fit) {
        mr_say("--fit and --no-fit cannot go together");
        return MR_EXIT_USAGE;
    }
    enum mr_exit status = open_entry(name, options->entry, location);
    if (status != MR_EXIT_DONE) {
        return status;
    }
    if (whole_julia) {
        mr_view_show_julia(&location->view, julia->re, julia->im);
        g_strlcpy(location->name, MR_WHOLE_JULIA_NAME, sizeof location->name);
    }
    mr_options_apply(options, location);
    if (location->view.julia.is_set &&
        (options->deep || (options->variant && !mr_variant_is_direct(options->variant)))) {
        mr_say("%s does not apply to a Julia set, which only the direct kernels draw",
               options->deep ? "--deep" : options->variant->name);
        return MR_EXIT_USAGE;
    }
    warn("--center", &options->center_warning);
    if (!options->has_span && location->lacks_span) {
        say_no_zoom(name, "that of home");
    } else if (!options->has_span && options->center_is_posted) {
        say_no_zoom("--center", "as it is");
    }
    struct mr_error error;
    if (options->palette && !apply_palette(options->palette, &location->palette, &error)) {
        mr_say("--palette: %s", error.message);
        return MR_EXIT_FAILED;
    }
    apply_colouring(options, options->no_fit || (use == MR_USE_UNFITTED && !options->fit),
                    location);
    if (use != MR_USE_UNDRAWN && !options->palette) {
        warn(name, &location->colour_warning);
    }
    return MR_EXIT_DONE;
}

enum mr_exit mr_open_location(const struct mr_options *options, const char *name,
                              struct mr_location *location)
{
    return mr_open_location_for(MR_USE_DRAWN, options, name, location);
}

bool mr_check_julia_span(const struct mr_view *view, struct mr_size size, struct mr_error *error)
{
    double least = mr_view_least_span(view, size);
    /* The factor keeps the span in the message from being rounded down. */
    return mpfr_cmp_d(view->span, least) >= 0 ||
           MR_FAIL(error,
                   "Julia sets are drawn in double precision, which ends here at a span of %.3g; "
                   "a smaller --span would show blocks",
                   1.005 * least);
}

void mr_warn_of_precision(const struct mr_variant *variant, const struct mr_view *view,
                          struct mr_size size)
{
    if (variant && mr_variant_is_direct(variant) && mr_view_exceeds_double(view, size)) {
        mr_say("warning: double precision runs out at this span and size, so the picture will "
               "show blocks; --kernel auto has no such limit");
    }
}
