/* A palette is a closed spline through its stops, in Oklab, where even steps look even. */
#include "render/colour/palette.h"

#include <stdlib.h>
#include <strings.h>

#include "kernels/mandelbrot/blend.h"
#include "render/support/built_in_list.h"

#define TURNS_PER_ROOT 0.125

/* With this many stops or fewer, the table is smooth without interpolating between its entries. */
#define MOST_SMOOTH_STOPS 16

/* A fitted palette is stretched if its steps in red, green and blue add up to more than this. */
#define CALM_CHANGE 2400.0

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
static struct triple unpack(uint32_t packed)
{
    struct triple colour;
    for (int i = 0; i < 3; i++) {
        colour.v[i] = mr_light_of_srgb((double)(packed >> (16 - 8 * i) & 0xFF) / 255);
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

bool mr_palette_needs_measuring(const struct mr_palette *palette)
{
    return mr_fit_is_set(&palette->fit) ? palette->fit_is_borrowed : palette->refits;
}

struct mr_fit mr_palette_choose_fit(const struct mr_palette *palette, const struct mr_fit *measured)
{
    const struct mr_fit *own = &palette->fit;
    bool overlaps = own->counts[MR_FIT_LOW] <= measured->counts[MR_FIT_HIGH] &&
                    measured->counts[MR_FIT_LOW] <= own->counts[MR_FIT_HIGH];
    return mr_fit_is_set(own) && overlaps ? *own : *measured;
}

size_t mr_palette_count(void)
{
    return mr_built_in_list_count(&mr_asset_palettes);
}

bool mr_palette_built_in(struct mr_palette *palette, size_t index, struct mr_error *error)
{
    json_auto_t *entry = mr_built_in_list_entry(&mr_asset_palettes, index);
    if (!entry) {
        return MR_FAIL(error, "there is no palette %zu", index);
    }
    mr_palette_begin(palette);
    palette->index = index;
    snprintf(palette->name, sizeof palette->name, "%s",
             json_string_value(json_object_get(entry, "name")));
    return mr_palette_from_json(palette, entry, error);
}

bool mr_palette_open(struct mr_palette *palette, const char *name, struct mr_error *error)
{
    size_t index = 0;
    return mr_built_in_list_find(&mr_asset_palettes, "palette", name, &index, error) &&
           mr_palette_built_in(palette, index, error);
}

void mr_palette_begin(struct mr_palette *palette)
{
    *palette = (struct mr_palette){.name = "custom", .index = MR_CUSTOM_PALETTE, .stretch = 1};
}

bool mr_palette_add_stop(struct mr_palette *palette, uint32_t colour, struct mr_error *error)
{
    if (palette->stop_count == MR_MAX_STOPS) {
        return MR_FAIL(error, "a palette can have at most %d colours", MR_MAX_STOPS);
    }
    palette->stops[palette->stop_count++] = colour;
    return true;
}

static bool read_colour(const json_t *string, uint32_t *colour, struct mr_error *error)
{
    const char *text = json_string_value(string);
    if (!text || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7]) {
        return MR_FAIL(error, "a colour must be like \"#ffd479\"");
    }
    *colour = (uint32_t)strtoul(text + 1, NULL, 16);
    return true;
}

bool mr_palette_from_json(struct mr_palette *palette, const json_t *object, struct mr_error *error)
{
    const json_t *cycle = json_object_get(object, "cycle");
    const json_t *inside = json_object_get(object, "inside");
    for (size_t i = 0; i < json_array_size(cycle); i++) {
        uint32_t colour = 0;
        if (!read_colour(json_array_get(cycle, i), &colour, error) ||
            !mr_palette_add_stop(palette, colour, error)) {
            return false;
        }
    }
    return (palette->stop_count > 0 || MR_FAIL(error, "\"cycle\" must be a list of colours")) &&
           (!inside || read_colour(inside, &palette->inside, error));
}

void mr_palette_set_shift(struct mr_palette *palette, double turns)
{
    palette->shift = fmod(turns - floor(turns), 1); /* the difference may round up to 1 */
}

void mr_palette_set_stretch(struct mr_palette *palette, double stretch)
{
    palette->stretch = fmin(fmax(stretch, MR_MIN_STRETCH), MR_MAX_STRETCH);
}

void mr_palette_start_fitting(struct mr_palette *palette)
{
    palette->stretch = mr_palette_is_fitted(palette) ? palette->stretch : 1;
    palette->refits = true;
    palette->fit_is_borrowed = false;
}

void mr_palette_recolour(struct mr_palette *palette, const struct mr_palette *other)
{
    memcpy(palette->name, other->name, sizeof palette->name);
    palette->index = other->index;
    palette->inside = other->inside;
    palette->stop_count = other->stop_count;
    memcpy(palette->stops, other->stops, sizeof palette->stops);
}

void mr_palette_replace(struct mr_palette *palette, const struct mr_palette *other)
{
    mr_palette_recolour(palette, other);
    palette->shift = other->shift;
    palette->stretch =
        mr_palette_is_fitted(other) || !mr_palette_is_fitted(palette) ? other->stretch : 1;
}

bool mr_palette_same_table(const struct mr_palette *a, const struct mr_palette *b)
{
    return a->index == b->index && a->shift == b->shift && a->stretch == b->stretch &&
           a->inside == b->inside && a->stop_count == b->stop_count &&
           memcmp(a->stops, b->stops, a->stop_count * sizeof *a->stops) == 0;
}

bool mr_palette_equal(const struct mr_palette *a, const struct mr_palette *b)
{
    return mr_fit_equal(&a->fit, &b->fit) && a->shading == b->shading &&
           mr_palette_same_table(a, b);
}

const char *mr_shading_name(enum mr_shading shading)
{
    static const char *const names[MR_SHADING_COUNT] = {"none", "relief", "lines"};
    return names[shading];
}

bool mr_shading_find(const char *name, enum mr_shading *shading, struct mr_error *error)
{
    for (enum mr_shading each = 0; each < MR_SHADING_COUNT; each++) {
        if (strcasecmp(name, mr_shading_name(each)) == 0) {
            *shading = each;
            return true;
        }
    }
    return MR_FAIL(error, "'%.60s' is not none, relief or lines", name);
}

/* The sum of the steps in colour round the cycle, over CALM_CHANGE; at least 1. */
static double busyness(const struct mr_palette *palette)
{
    int change = 0;
    for (size_t i = 0; i < palette->stop_count; i++) {
        uint32_t from = palette->stops[i ? i - 1 : palette->stop_count - 1];
        for (int shift = 0; shift < 24; shift += 8) {
            change += abs((int)(palette->stops[i] >> shift & 0xFF) - (int)(from >> shift & 0xFF));
        }
    }
    return fmax(change / CALM_CHANGE, 1);
}

struct mr_colour_style mr_palette_style(const struct mr_palette *palette)
{
    return (struct mr_colour_style){
        mr_fit_to_curve(&palette->fit, palette->stretch * busyness(palette)), palette->shading,
        palette->stop_count > MOST_SMOOTH_STOPS};
}

void mr_palette_table(const struct mr_palette *palette, struct mr_colour_table *table)
{
    struct triple stops[MR_MAX_STOPS];
    size_t count = palette->stop_count;
    for (size_t i = 0; i < count; i++) {
        stops[i] = unpack(palette->stops[i]);
    }
    *table = (struct mr_colour_table){
        .pace = mr_float_sum_of(TURNS_PER_ROOT * MR_CYCLE_LENGTH / palette->stretch)};
    size_t first = (size_t)lround(palette->shift * MR_CYCLE_LENGTH);
    for (size_t i = 0; count > 0 && i < MR_CYCLE_LENGTH; i++) {
        double position = (double)((first + i) % MR_CYCLE_LENGTH * count) / MR_CYCLE_LENGTH;
        table->colours[i] = pack(interpolate(stops, count, position));
    }
    table->colours[MR_CYCLE_LENGTH] = pack(unpack(palette->inside));
}

bool mr_palette_upload(const struct mr_palette *palette, struct mr_buffer *buffer,
                       struct mr_device *device, struct mr_error *error)
{
    struct mr_colour_table table;
    mr_palette_table(palette, &table);
    return mr_buffer_reserve(buffer, device, sizeof table, error) &&
           mr_device_copy(device, buffer->memory, &table, sizeof table, error);
}
