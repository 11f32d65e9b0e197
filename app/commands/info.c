#include <glib.h>

#include "app/commands/commands.h"
#include "app/explorer/viewer/window/window.h"
#include "app/measure/fp64_ratio.h"
#include "app/measure/report.h"
#include "app/support/json_text.h"
#include "app/support/safe_streams.h"
#include "kernels/device/cuda.h"
#include "kernels/device/fp64_ceiling.h"
#include "render/place/bookmarks.h"
#include "render/support/built_in_list.h"

static void add_unavailable(json_t *document, bool prints, const char *name, const char *reason)
{
    json_array_append_new(json_object_get(document, "unavailable"),
                          json_pack("{s:s, s:s}", "name", name, "reason", reason));
    if (prints) {
        printf("%-10s unavailable: %s\n", name, reason);
    }
}

static void add_device(json_t *document, bool prints, const char *name,
                       const struct mr_device_spec *spec)
{
    struct mr_error error;
    struct mr_device *device = mr_device_open(spec, &error);
    double ratio = 0;
    if (!device || !mr_ceiling_ratio(device, &ratio, &error)) {
        mr_device_close(device);
        add_unavailable(document, prints, name, error.message);
        return;
    }
    json_t *row = mr_report_device(device);
    json_object_set_new(row, "fp32_per_fp64", json_real(ratio));
    json_array_append_new(json_object_get(document, "devices"), row);
    if (prints) {
        printf("%-10s ", name);
        mr_report_print_device(device);
        printf("%-10s %s\n", "", mr_fp64_ratio_sentence(ratio).text);
    }
    mr_device_close(device);
}

static json_t *names_in(const struct mr_asset *catalogue)
{
    json_t *names = json_array();
    for (size_t i = 0; i < mr_built_in_list_count(catalogue); i++) {
        json_auto_t *entry = mr_built_in_list_entry(catalogue, i);
        json_array_append(names, json_object_get(entry, "name"));
    }
    return names;
}

static void add_names(json_t *document, bool prints, const char *key, json_t *names)
{
    for (size_t i = 0; prints && i < json_array_size(names); i++) {
        g_autofree char *name =
            mr_safe_streams_one_line(json_string_value(json_array_get(names, i)));
        printf("%-*s %s%s", i ? 0 : 10, i ? "" : key, name,
               i + 1 < json_array_size(names) ? "," : "\n");
    }
    json_object_set_new(document, key, names);
}

static void add_bookmarks(json_t *document, bool prints)
{
    struct mr_bookmarks bookmarks;
    struct mr_error error;
    if (!mr_bookmarks_list(&bookmarks, &error) && prints) {
        printf("%-10s unavailable: %s\n", "bookmarks", error.message);
    }
    json_t *names = json_array();
    for (size_t i = 0; i < bookmarks.count; i++) {
        json_array_append_new(names, mr_json_text(bookmarks.items[i].name));
    }
    add_names(document, prints, "bookmarks", names);
    mr_bookmarks_destroy(&bookmarks);
    g_autofree char *folder = mr_bookmarks_folder();
    json_object_set_new(document, "bookmark_folder", mr_json_text(folder));
    if (prints && json_array_size(names) > 0) {
        printf("%-10s in %s\n", "", folder);
    }
}

static void describe(json_t *document, bool prints)
{
    const char *build = mr_cuda_build();
    json_object_update_new(
        document, json_pack("{s:s?, s:[], s:[]}", "cuda_build", build, "devices", "unavailable"));
    if (prints) {
        printf("mandelroll " MR_VERSION ", built %s%s\n\n", build ? "with " : "without CUDA",
               build ? build : "");
    }
    struct mr_error error;
    int cards = mr_cuda_count(&error);
    if (cards == 0) {
        add_unavailable(document, prints, "cuda", error.message);
    }
    for (int i = 0; i < cards; i++) {
        char name[24];
        snprintf(name, sizeof name, "cuda:%d", i);
        add_device(document, prints, name,
                   &(struct mr_device_spec){.kind = MR_DEVICE_CUDA, .index = i});
    }
    add_device(document, prints, "cpu", &(struct mr_device_spec){.kind = MR_DEVICE_CPU});
    const char *display = mr_window_probe(&error);
    json_object_set_new(document, "display", display ? json_string(display) : json_null());
    if (!display) {
        add_unavailable(document, prints, "display", error.message);
    } else if (prints) {
        printf("%-10s %s\n", "display", display);
    }
    if (prints) {
        printf("\n");
    }
    json_t *kernels = json_array();
    for (size_t i = 0; i < mr_variant_count(); i++) {
        json_array_append_new(kernels, json_string(mr_variants[i].name));
    }
    add_names(document, prints, "kernels", kernels);
    add_names(document, prints, "locations", names_in(&mr_asset_locations));
    add_bookmarks(document, prints);
    add_names(document, prints, "palettes", names_in(&mr_asset_palettes));
}

enum mr_exit mr_command_info(const struct mr_options *options)
{
    struct mr_error error;
    struct mr_report report;
    if (!mr_report_open(&report, options->json, &error)) {
        return mr_complain(&error, MR_EXIT_FAILED);
    }
    json_auto_t *document = mr_json_document();
    describe(document, report.prints_table);
    bool ok = mr_report_write(&report, document, &error);
    mr_report_close(&report);
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
}
