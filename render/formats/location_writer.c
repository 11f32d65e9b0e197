#include "render/formats/location_writer.h"

#include "render/formats/kfr.h"
#include "render/formats/location_json.h"
#include "render/formats/location_toml.h"
#include "render/support/file_name.h"

static const struct {
    const char *ending;
    char *(*text)(const struct mr_view *view, const struct mr_palette *palette);
} writers[] = {
    [MR_LOCATION_JSON] = {".json", mr_location_json_text},
    [MR_LOCATION_KFR] = {".kfr", mr_kfr_text},
    [MR_LOCATION_F3] = {".f3.toml", mr_location_toml_text},
};

bool mr_location_writer_format_of(const char *path, enum mr_location_format *format,
                                  struct mr_error *error)
{
    for (size_t i = 0; i < MR_COUNT(writers); i++) {
        if (mr_file_name_ends_in(path, writers[i].ending)) {
            *format = (enum mr_location_format)i;
            return true;
        }
    }
    return MR_FAIL(error, "'%.200s' must end in .json, .kfr or .f3.toml", path);
}

char *mr_location_writer_text(enum mr_location_format format, const struct mr_view *view,
                              const struct mr_palette *palette)
{
    return writers[format].text(view, palette);
}
