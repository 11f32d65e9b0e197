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

/* A file's colours come with its shift and stretch; a built-in palette keeps the location's. */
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

static void apply_colouring(const struct mr_options *options, struct mr_location *location)
{
    struct mr_palette *palette = &location->palette;
    bool fits = options->fit || (!options->no_fit && !location->has_colouring);
    if (fits) {
        mr_palette_start_fitting(palette);
    }
    if (fits || options->no_fit) {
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

/* What posted coordinates leave out is as at `home`. */
static void apply_view(const struct mr_options *options, const char *name,
                       struct mr_location *location)
{
    struct mr_location home;
    struct mr_error never;
    mr_location_init(&home);
    mr_location_built_in(&home, 0, &never);
    mr_location_complete(location, &home.view);
    mr_location_destroy(&home);
    mr_options_apply(options, location);
    warn("--center", &options->center_warning);
    if (!options->has_span && (location->lacks_span || options->center_is_posted)) {
        mr_say("%s has no zoom, so the span stays %s; --zoom or --span sets it",
               location->lacks_span ? name : "--center",
               location->lacks_span ? "that of home" : "as it is");
    }
}

static enum mr_exit list_entries(const char *entries, const struct mr_error *error)
{
    mr_say("%s; choose one with --entry NAME:", error->message);
    fputs(entries, stderr);
    return MR_EXIT_USAGE;
}

enum mr_exit mr_open_location_undrawn(const struct mr_options *options, const char *name,
                                      struct mr_location *location)
{
    struct mr_error error;
    name = name ? name : "home";
    if (options->fit && options->no_fit) {
        mr_say("--fit and --no-fit cannot go together");
        return MR_EXIT_USAGE;
    }
    if (mr_file_name_ends_in(name, ".cu")) {
        mr_say("a .cu file is no location: to run your loop, write --kernel %.200s", name);
        return MR_EXIT_USAGE;
    }
    if (!mr_location_open_entry(location, name, options->entry, &error)) {
        g_autofree char *bookmark = mr_bookmark_find(name);
        bool names_file = mr_location_file_is_path(name) || bookmark;
        return location->entries ? list_entries(location->entries, &error)
                                 : mr_complain(&error, names_file ? MR_EXIT_FAILED : MR_EXIT_USAGE);
    }
    warn(name, &location->warning);
    apply_view(options, name, location);
    if (options->palette && !apply_palette(options->palette, &location->palette, &error)) {
        mr_say("--palette: %s", error.message);
        return MR_EXIT_FAILED;
    }
    apply_colouring(options, location);
    return MR_EXIT_DONE;
}

enum mr_exit mr_open_location(const struct mr_options *options, const char *name,
                              struct mr_location *location)
{
    enum mr_exit status = mr_open_location_undrawn(options, name, location);
    if (status == MR_EXIT_DONE && !options->palette) {
        warn(name, &location->colour_warning);
    }
    return status;
}

void mr_warn_of_precision(const struct mr_variant *variant, const struct mr_view *view,
                          struct mr_size size)
{
    if (variant && mr_variant_is_direct(variant) && mr_view_exceeds_double(view, size)) {
        mr_say("warning: double precision runs out at this span and size, so the picture will "
               "show blocks; --kernel auto has no such limit");
    }
}
