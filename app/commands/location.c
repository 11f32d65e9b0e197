#include <glib.h>

#include "app/cli/limit_option.h"
#include "app/cli/open_inputs.h"
#include "app/commands/commands.h"
#include "app/measure/report.h"
#include "render/formats/location_json.h"
#include "render/formats/location_update.h"

static void print_table(const struct mr_location *location)
{
    const struct mr_view *view = &location->view;
    const struct mr_palette *palette = &location->palette;
    char limit[16] = "auto";
    if (!location->lacks_limit) {
        snprintf(limit, sizeof limit, "%u", view->iterations);
    }
    g_auto(mr_view_text) text = mr_view_text_of(view);
    if (view->julia.is_set) {
        printf("julia       %s,%s\n", text.julia_re, text.julia_im);
    }
    printf("center      %s,%s\nspan        %s\nangle       %.15g\nmirror      %s\n"
           "iterations  %s\nbailout     %.15g\npalette     %s, %zu colours, shift %.6g, "
           "stretch %.6g\n",
           text.re, text.im, text.span, view->angle_degrees, view->mirror ? "yes" : "no", limit,
           view->bailout, palette->name, palette->stop_count, palette->shift, palette->stretch);
    if (location->colour_warning.message[0]) {
        printf("note        %s\n", location->colour_warning.message);
    }
}

/* Whether this output is the file that the location came from. */
static bool is_input(const struct mr_options *options, const char *path)
{
    return mr_output_is_same_file(path, options->operands.items[0]) &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* Leaves out a limit or a fit that was not chosen for this view, so that it stays automatic. */
static char *new_text(const struct mr_location *location, enum mr_location_format format)
{
    struct mr_view view = location->view; /* a shallow copy */
    struct mr_palette palette = location->palette;
    if (location->lacks_limit) {
        view.iterations = 0;
    }
    if (palette.fit_is_borrowed) {
        palette.fit = (struct mr_fit){{0}};
        palette.refits = true;
    }
    return mr_location_writer_text(format, &view, &palette);
}

static bool save(const struct mr_options *options, const struct mr_location *location,
                 const char *path, enum mr_location_format format, struct mr_error *error)
{
    struct mr_output output = {0};
    g_autofree char *text = is_input(options, path)
                                ? mr_location_update_text(format, path, location, error)
                                : new_text(location, format);
    bool ok = text && mr_output_open(&output, path, error) &&
              (fputs(text, output.file) != EOF || mr_output_fail(&output, error)) &&
              mr_output_commit(&output, error);
    mr_output_close(&output);
    return ok;
}

/*
 * Picks a limit if the output needs one: a .f3.toml, a --json file, or an input file that had a
 * limit and is being saved over.
 */
static bool choose_limit(const struct mr_options *options, struct mr_location *location,
                         bool has_own_limit, enum mr_location_format format, struct mr_error *error)
{
    bool saves_report = options->json && strcmp(options->json, "-") != 0;
    if (!location->lacks_limit || !(saves_report || format == MR_LOCATION_F3 ||
                                    (has_own_limit && is_input(options, options->output)))) {
        return true;
    }
    struct mr_device *cpu =
        mr_device_open(&(struct mr_device_spec){MR_DEVICE_CPU, .index = 0}, error);
    bool ok = cpu && mr_limit_option_choose(&(struct mr_limit_option){.size = {1920, 1080}},
                                            options, cpu, &location->view, error);
    mr_device_close(cpu);
    location->lacks_limit = false;
    return ok;
}

static bool write_outputs(const struct mr_options *options, const struct mr_location *location,
                          enum mr_location_format format, struct mr_error *error)
{
    struct mr_report report;
    bool updates_json = is_input(options, options->json);
    if (!mr_report_open(&report, updates_json ? NULL : options->json, error)) {
        return false;
    }
    json_auto_t *document = mr_json_document();
    mr_location_json_add(document, &location->view, &location->palette);
    bool ok = (!options->output || save(options, location, options->output, format, error)) &&
              (!updates_json || save(options, location, options->json, MR_LOCATION_JSON, error)) &&
              mr_report_write(&report, document, error);
    if (ok && report.prints_table && !options->output) {
        print_table(location);
    }
    mr_report_close(&report);
    return ok;
}

enum mr_exit mr_command_location(const struct mr_options *options)
{
    struct mr_error error;
    enum mr_location_format format = MR_LOCATION_JSON;
    if (options->output && !mr_location_writer_format_of(options->output, &format, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    struct mr_location location;
    mr_location_init(&location);
    enum mr_exit status =
        mr_open_location_for(MR_USE_UNDRAWN, options, options->operands.items[0], &location);
    if (status == MR_EXIT_DONE && location.view.julia.is_set && format != MR_LOCATION_JSON) {
        mr_say("%.200s: that format cannot hold a Julia set; write .json instead", options->output);
        status = MR_EXIT_USAGE;
    }
    bool has_own_limit = !location.lacks_limit;
    location.lacks_limit = mr_options_leave_limit_open(options, &location);
    if (status == MR_EXIT_DONE &&
        !(choose_limit(options, &location, has_own_limit, format, &error) &&
          write_outputs(options, &location, format, &error))) {
        status = mr_complain(&error, MR_EXIT_FAILED);
    }
    mr_location_destroy(&location);
    return status;
}
