/* A palette is a closed spline through its stops, in Oklab, where even steps look even. */
#include "render/palette.h"

#include <stdlib.h>

#include "render/catalogue.h"

#define MAX_STOPS 64

struct triple {
    double v[3];
};

/* Linear sRGB to the cone responses of Oklab (Ottosson, 2020), and back. */
static const double rgb_to_lms[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                        {0.2119034982, 0.6806995451, 0.1073969566},
                                        {0.0883024619, 0.2817188376, 0.6299787005}};
static const double lms_to_rgb[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                        {-1.2684380046, 2.6097574011, -0.3413193965},
                                        {-0.0041960863, -0.7034186147, 1.7076147010}};

static struct triple transform(const double matrix[3][3], struct triple in)
{
    struct triple out = {{0}};
    for (int i = 0; i < 3; i++) {
        out.v[i] = matrix[i][0] * in.v[0] + matrix[i][1] * in.v[1] + matrix[i][2] * in.v[2];
    }
    return out;
}

/* Oklab is a linear map of these cube roots, so a spline through them is the same spline. */
static struct triple read_colour(const char *hex)
{
    unsigned long packed = strtoul(hex + 1, NULL, 16);
    struct triple colour;
    for (int i = 0; i < 3; i++) {
        double encoded = (double)(packed >> (16 - 8 * i) & 0xFF) / 255;
        colour.v[i] = encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
    }
    colour = transform(rgb_to_lms, colour);
    return (struct triple){{cbrt(colour.v[0]), cbrt(colour.v[1]), cbrt(colour.v[2])}};
}

static uint32_t pack(struct triple roots)
{
    for (int i = 0; i < 3; i++) {
        roots.v[i] = roots.v[i] * roots.v[i] * roots.v[i];
    }
    struct triple colour = transform(lms_to_rgb, roots);
    uint8_t bytes[4] = {0, 0, 0, 255};
    for (int i = 0; i < 3; i++) {
        double linear = fmin(fmax(colour.v[i], 0), 1);
        double encoded =
            linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        bytes[i] = (uint8_t)lround(255 * encoded);
    }
    uint32_t packed = 0;
    memcpy(&packed, bytes, sizeof packed);
    return packed;
}

/* Catmull-Rom; `position` counts stops. */
static struct triple interpolate(const struct triple *stops, size_t count, double position)
{
    size_t before = (size_t)position + count - 1;
    double t = position - floor(position);
    const double weights[4] = {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2,
                               ((4 - 3 * t) * t + 1) * t / 2, (t - 1) * t * t / 2};
    struct triple sum = {{0}};
    for (size_t k = 0; k < 4; k++) {
        for (int i = 0; i < 3; i++) {
            sum.v[i] += weights[k] * stops[(before + k) % count].v[i];
        }
    }
    return sum;
}

size_t mr_palette_count(void)
{
    return mr_catalogue_count(&mr_asset_palettes);
}

bool mr_palette_built_in(struct mr_palette *palette, size_t index, struct mr_error *error)
{
    json_t *entry = mr_catalogue_entry(&mr_asset_palettes, index);
    const char *name = NULL;
    const char *inside = NULL;
    json_t *cycle = NULL;
    json_unpack(entry, "{s:s, s:s, s:o}", "name", &name, "inside", &inside, "cycle", &cycle);
    size_t count = json_array_size(cycle);
    bool ok = (count > 0 && count <= MAX_STOPS) || MR_FAIL(error, "there is no palette %zu", index);
    if (ok) {
        struct triple stops[MAX_STOPS];
        for (size_t i = 0; i < count; i++) {
            stops[i] = read_colour(json_string_value(json_array_get(cycle, i)));
        }
        for (size_t i = 0; i < MR_CYCLE_LENGTH; i++) {
            palette->colours[i] =
                pack(interpolate(stops, count, (double)(i * count) / MR_CYCLE_LENGTH));
        }
        palette->colours[MR_CYCLE_LENGTH] = pack(read_colour(inside));
        palette->index = index;
        snprintf(palette->name, sizeof palette->name, "%s", name);
    }
    json_decref(entry);
    return ok;
}

bool mr_palette_open(struct mr_palette *palette, const char *name, struct mr_error *error)
{
    size_t index = 0;
    return mr_catalogue_find(&mr_asset_palettes, "palette", name, &index, error) &&
           mr_palette_built_in(palette, index, error);
}

bool mr_palette_upload(const struct mr_palette *palette, struct mr_buffer *buffer,
                       struct mr_device *device, struct mr_error *error)
{
    return mr_buffer_reserve(buffer, device, sizeof palette->colours, error) &&
           mr_device_copy(device, buffer->memory, palette->colours, sizeof palette->colours, error);
}
