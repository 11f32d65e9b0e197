#include "render/location.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "render/catalogue.h"
#include "render/formats/text_file.h"
#include "render/formats/view_json.h"

void mr_location_init(struct mr_location *location)
{
    *location = (struct mr_location){0};
    mr_view_init(&location->view);
    struct mr_error never;
    mr_palette_built_in(&location->palette, 0, &never);
}

void mr_location_destroy(struct mr_location *location)
{
    mr_view_destroy(&location->view);
}

size_t mr_location_count(void)
{
    return mr_catalogue_count(&mr_asset_locations);
}

static struct mr_size size_under(const json_t *entry, const char *key)
{
    const json_t *pair = json_object_get(entry, key);
    return (struct mr_size){(uint32_t)json_integer_value(json_array_get(pair, 0)),
                            (uint32_t)json_integer_value(json_array_get(pair, 1))};
}

bool mr_location_built_in(struct mr_location *location, size_t index, struct mr_error *error)
{
    json_t *entry = mr_catalogue_entry(&mr_asset_locations, index);
    bool ok = mr_view_from_json(&location->view, json_object_get(entry, "view"), error);
    if (ok) {
        snprintf(location->name, sizeof location->name, "%s",
                 json_string_value(json_object_get(entry, "name")));
        location->index = index;
        location->gpu_size = size_under(entry, "gpu_size");
        location->cpu_size = size_under(entry, "cpu_size");
    }
    json_decref(entry);
    return ok;
}

static bool read_file(struct mr_location *location, const char *path, struct mr_error *error)
{
    char *text = mr_text_file_read(path, MR_MAX_LOCATION_BYTES, error);
    bool ok = text && mr_view_read_json(&location->view, text, error);
    free(text);
    if (!ok) {
        return MR_FAIL(error, "%.200s: %s", path, error->message);
    }
    snprintf(location->name, sizeof location->name, "file");
    location->index = 0;
    location->gpu_size = location->cpu_size = (struct mr_size){0, 0};
    return true;
}

bool mr_location_names_file(const char *name)
{
    return strpbrk(name, "/.") || access(name, F_OK) == 0;
}

bool mr_location_open(struct mr_location *location, const char *name, struct mr_error *error)
{
    size_t index = 0;
    if (mr_catalogue_find(&mr_asset_locations, "file or location", name, &index, error)) {
        return mr_location_built_in(location, index, error);
    }
    return mr_location_names_file(name) && read_file(location, name, error);
}
