#include "render/formats/kfr.h"

#include <float.h>
#include <strings.h>

#include "render/place/zoom_factor.h"
#include "render/support/number.h"

#define OFFSETS_PER_TURN 1024
#define CUSTOM_RADIUS 3 /* a BailoutRadiusPreset */
#define UNSTRETCHED_RATIO 360
#define PLAIN_HYBRID "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0"

/* The keys that we read. Those before Colors are common words, and do not prove a text a .kfr. */
/* clang-format off */
#define KEYS(X) \
    X(Re) X(Im) X(Zoom) X(Iterations) X(Rotate) X(Ratio) X(Power) X(Slopes) X(imag) X(Colors) \
    X(BailoutRadiusPreset) X(BailoutRadiusCustom) X(ImagPointsUp) X(RotateAngle) X(StretchAmount) \
    X(FractalType) X(SeedR) X(SeedI) X(UseHybridFormula) X(HybridFormula) \
    X(InteriorColor) X(ColorOffset) X(MandelrollStretch) \
    X(MandelrollFit) X(MandelrollShading) \
    X(IterDiv) X(ColorMethod) X(MultiColor) X(TextureEnabled) X(UseOpenGL)
/* clang-format on */
#define AS_INDEX(key) KEY_##key,
#define AS_TEXT(key) #key,

enum key { KEYS(AS_INDEX) KEY_COUNT };

static const char *const keys[KEY_COUNT] = {KEYS(AS_TEXT)};

static enum key find_key(const char *line)
{
    size_t length = strcspn(line, ":" MR_SPACES);
    bool is_setting = line[length + strspn(line + length, MR_BLANKS)] == ':';
    for (enum key key = 0; is_setting && key < KEY_COUNT; key++) {
        if (strlen(keys[key]) == length && strncasecmp(line, keys[key], length) == 0) {
            return key;
        }
    }
    return KEY_COUNT;
}

/* A text with only Re, Im, Zoom and Iterations is left to coordinates.c, which reads it alike. */
enum mr_evidence mr_kfr_recognize(const char *text)
{
    bool has[KEY_COUNT + 1] = {false};
    for (const char *line = mr_reader_first_line(text); *line; line = mr_reader_next_line(line)) {
        enum key key = find_key(line);
        has[key] = true;
        const char *list = key == KEY_Colors ? strchr(line, ':') + 1 : "";
        size_t length = strspn(list, "0123456789," MR_BLANKS);
        if ((key > KEY_Colors && key < KEY_COUNT) ||
            (length >= strlen("0,0,0") && memchr(list, ',', length))) {
            return MR_EVIDENCE_SURE;
        }
    }
    bool has_more = has[KEY_Rotate] || has[KEY_Ratio] || (has[KEY_Im] && has[KEY_imag]);
    return has[KEY_Re] && has[KEY_Zoom] && has_more ? MR_EVIDENCE_SURE : MR_EVIDENCE_NONE;
}

/* A line with no colon after a setting is refused, since it may be the rest of a wrapped number. */
static bool collect(struct mr_reader *reader, char *text, struct mr_setting *settings)
{
    bool begun = false;
    for (unsigned number = 1; text; number++) {
        char *line = mr_reader_trim(strsep(&text, "\n"));
        char *colon = strchr(line, ':');
        enum key key = find_key(line);
        if (begun && *line && !colon && !strchr(";#", *line)) {
            return MR_FAIL(reader->error, "line %u: '%.40s' is not like Key: value", number, line);
        }
        if (!colon || key == KEY_COUNT) {
            continue;
        }
        begun = true;
        struct mr_setting *setting = &settings[key];
        char *value = mr_reader_trim(colon + 1);
        if (setting->text && strcmp(setting->text, value) != 0) {
            return MR_FAIL(reader->error, "line %u: %s has another value on line %u", number,
                           keys[key], setting->line);
        }
        *setting = (struct mr_setting){keys[key], value, number};
    }
    return true;
}

static bool check_formula(struct mr_reader *reader, const struct mr_setting *settings)
{
    static const char *const types[] = {"the Burning Ship", "the Buffalo", "the Celtic",
                                        "the Mandelbar"};
    double type = 0;
    double hybrid = 0;
    if (!mr_reader_number(reader, settings[KEY_FractalType], &type) ||
        !mr_reader_number(reader, settings[KEY_UseHybridFormula], &hybrid)) {
        return false;
    }
    size_t named = type >= 1 && type < 1e3 ? (size_t)type - 1 : MR_COUNT(types);
    const char *steps = settings[KEY_HybridFormula].text;
    return mr_reader_require(reader, settings[KEY_FractalType], 0,
                             named < MR_COUNT(types) ? types[named] : "another formula") &&
           mr_reader_require(reader, settings[KEY_Power], 2, "another power") &&
           mr_reader_require(reader, settings[KEY_SeedR], 0, "a perturbed set") &&
           mr_reader_require(reader, settings[KEY_SeedI], 0, "a perturbed set") &&
           (hybrid == 0 || !steps || strcmp(steps, PLAIN_HYBRID) == 0 ||
            mr_reader_refuse(reader, settings[KEY_HybridFormula], "a hybrid formula"));
}

/* Kalles Fraktaler turns the picture, and then flips Im. Before 2.15 it turned the other way. */
static bool read_orientation(struct mr_reader *reader, const struct mr_setting *settings)
{
    double up = 0;
    if (!mr_reader_number(reader, settings[KEY_ImagPointsUp], &up)) {
        return false;
    }
    double sign = up == 0 ? 1 : -1;
    reader->location->view.mirror = up == 0;
    return mr_reader_angle(reader, settings[KEY_Rotate], -sign * 180 / M_PI) &&
           mr_reader_angle(reader, settings[KEY_RotateAngle], sign) &&
           mr_reader_expect(reader, settings[KEY_StretchAmount], 0, 1e-4, "stretched") &&
           mr_reader_expect(reader, settings[KEY_Ratio], UNSTRETCHED_RATIO, 0.5, "stretched");
}

static bool read_view(struct mr_reader *reader, const struct mr_setting *settings)
{
    struct mr_location *location = reader->location;
    const char *re = settings[KEY_Re].text;
    const char *im = settings[KEY_Im].text;
    location->has_view = re || im || settings[KEY_Zoom].text || !location->has_palette;
    location->lacks_span = location->has_view && !settings[KEY_Zoom].text;
    location->lacks_limit = location->has_view && !settings[KEY_Iterations].text;
    double preset = 0;
    return check_formula(reader, settings) &&
           mr_reader_center(reader, settings[KEY_Re], settings[KEY_Im]) &&
           mr_reader_zoom(reader, settings[KEY_Zoom], MR_SPAN_AT_ZOOM_1) &&
           mr_reader_iterations(reader, settings[KEY_Iterations]) &&
           read_orientation(reader, settings) &&
           mr_reader_number(reader, settings[KEY_BailoutRadiusPreset], &preset) &&
           (preset != CUSTOM_RADIUS ||
            mr_reader_bailout(reader, settings[KEY_BailoutRadiusCustom])) &&
           (!location->has_view || (re && im) || mr_reader_lack_center(reader, re ? "Im" : "Re"));
}

/* ColorMethod 0 to 4 colours by the count, as we do. The other methods use a distance estimate. */
static void note_colouring(struct mr_reader *reader, const struct mr_setting *settings)
{
    const char *method = settings[KEY_ColorMethod].text;
    if (method && !(strlen(method) == 1 && strchr("01234", *method))) {
        mr_reader_forgo_colouring(reader, settings[KEY_ColorMethod], NULL);
    }
    static const enum key switches[] = {KEY_Slopes, KEY_MultiColor, KEY_TextureEnabled,
                                        KEY_UseOpenGL};
    for (size_t i = 0; i < MR_COUNT(switches); i++) {
        mr_reader_forgo_colouring(reader, settings[switches[i]], "0");
    }
}

static bool read_fit(struct mr_palette *palette, char *text, struct mr_error *error)
{
    palette->refits = strcasecmp(text, "auto") == 0;
    for (size_t i = 0; !palette->refits && i < MR_FIT_COUNTS; i++) {
        char *count = i + 1 < MR_FIT_COUNTS ? strsep(&text, ",") : text;
        if (!count || !mr_number_read(mr_reader_trim(count), -DBL_MAX, DBL_MAX,
                                      &palette->fit.counts[i], error)) {
            palette->fit.counts[i] = NAN;
        }
    }
    return palette->refits || mr_fit_check(&palette->fit, error);
}

/* The keys that only we write. */
static bool read_own_keys(struct mr_reader *reader, const struct mr_setting *settings)
{
    struct mr_palette *palette = &reader->location->palette;
    struct mr_setting fit = settings[KEY_MandelrollFit];
    struct mr_setting shading = settings[KEY_MandelrollShading];
    bool ok =
        mr_reader_between(reader, settings[KEY_MandelrollStretch], MR_MIN_STRETCH, MR_MAX_STRETCH,
                          &palette->stretch) &&
        (!fit.text || read_fit(palette, fit.text, reader->error) || mr_reader_blame(reader, fit)) &&
        (!shading.text || mr_shading_find(shading.text, &palette->shading, reader->error) ||
         mr_reader_blame(reader, shading));
    reader->location->has_colouring = settings[KEY_MandelrollStretch].text != NULL;
    return ok;
}

static bool read_palette(struct mr_reader *reader, const struct mr_setting *settings)
{
    note_colouring(reader, settings);
    if (!settings[KEY_Colors].text || !*settings[KEY_Colors].text) {
        return true;
    }
    struct mr_palette *palette = &reader->location->palette;
    mr_palette_begin(palette);
    if (!mr_reader_colours(reader, settings[KEY_InteriorColor], true)) {
        return false;
    }
    palette->inside = palette->stops[0];
    palette->stop_count = 0;
    if (!mr_reader_colours(reader, settings[KEY_Colors], true)) {
        return false;
    }
    double offset = 0;
    bool ok = mr_reader_number(reader, settings[KEY_ColorOffset], &offset);
    mr_palette_set_shift(palette, offset / OFFSETS_PER_TURN);
    mr_reader_calm_palette(reader);
    ok = ok && read_own_keys(reader, settings);
    reader->location->has_palette = true;
    return ok;
}

bool mr_kfr_read(struct mr_reader *reader, char *text)
{
    struct mr_setting settings[KEY_COUNT] = {{0}};
    return collect(reader, text, settings) && read_palette(reader, settings) &&
           (reader->wanted.only_palette || read_view(reader, settings));
}

static void write_colours(GString *file, const char *key, const uint32_t *colours, size_t count)
{
    g_string_append_printf(file, "%s: ", key);
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(file, "%u,%u,%u,", colours[i] & 0xFF, colours[i] >> 8 & 0xFF,
                               colours[i] >> 16);
    }
    g_string_append(file, "\r\n");
}

char *mr_kfr_text(const struct mr_view *view, const struct mr_palette *palette)
{
    GString *file = g_string_new("");
    g_auto(mr_view_text) text = mr_view_text_of(view);
    g_string_append_printf(file, "Re: %s\r\nIm: %s\r\nZoom: %s\r\n", text.re, text.im,
                           mr_zoom_factor_text(view, MR_SPAN_AT_ZOOM_1).text);
    if (view->iterations > 0) {
        g_string_append_printf(file, "Iterations: %u\r\n", view->iterations);
    }
    g_string_append_printf(
        file, "RotateAngle: %.17g\r\nImagPointsUp: %d\r\nFractalType: 0\r\nPower: 2\r\n",
        view->mirror ? view->angle_degrees : 0 - view->angle_degrees, !view->mirror);
    g_string_append_printf(file, "BailoutRadiusPreset: %d\r\nBailoutRadiusCustom: %.17g\r\n",
                           CUSTOM_RADIUS, view->bailout);
    write_colours(file, "Colors", palette->stops, palette->stop_count);
    write_colours(file, "InteriorColor", &palette->inside, 1);
    const double *fit = palette->fit.counts;
    if (mr_fit_is_set(&palette->fit)) {
        g_string_append_printf(file, "MandelrollFit: %.17g,%.17g,%.17g,%.17g\r\n", fit[0], fit[1],
                               fit[2], fit[3]);
    } else if (palette->refits) {
        g_string_append(file, "MandelrollFit: auto\r\n");
    }
    if (palette->shading) {
        g_string_append_printf(file, "MandelrollShading: %s\r\n",
                               mr_shading_name(palette->shading));
    }
    g_string_append_printf(file, "ColorOffset: %ld\r\nMandelrollStretch: %.17g\r\n",
                           lround(palette->shift * OFFSETS_PER_TURN) % OFFSETS_PER_TURN,
                           palette->stretch);
    return g_string_free(file, false);
}
