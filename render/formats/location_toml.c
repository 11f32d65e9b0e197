#include "render/formats/location_toml.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "render/place/zoom_factor.h"
#include "render/support/toml.h"

#define F3_DEFAULT_LIMIT 1024

/* toml++ limits the nesting of brackets, but recurses once for each dot in a key like a.b.c. */
#define MAX_POINTS 4096

enum key {
    RF_RE,
    RF_IM,
    RF_ZOOM,
    RF_LIMIT,
    RF_ROTATE,
    RF_TYPE,
    RF_POWER,
    RF_PALETTE,
    RF_OFFSET,
    RF_COLOURING,
    F3_SHADER,
    FORMULA,
    PROGRAM,
    F3_RE,
    F3_IM,
    F3_ZOOM,
    F3_LIMIT,
    F3_RADIUS,
    F3_REFLECT,
    F3_ROTATE,
    F3_STRETCH,
    F3_EXPONENTIAL,
    F3_FLIP,
    KEY_COUNT
};

static const char *const keys[KEY_COUNT] = {
    [RF_RE] = "real",
    [RF_IM] = "imag",
    [RF_ZOOM] = "zoom",
    [RF_LIMIT] = "iterations",
    [RF_ROTATE] = "rotate",
    [RF_TYPE] = "fractal_type",
    [RF_POWER] = "fractal_power",
    [RF_PALETTE] = "palette",
    [RF_OFFSET] = "palette_offset",
    [RF_COLOURING] = "coloring_type",
    [F3_SHADER] = "colour.shader",
    [FORMULA] = "formula",
    [PROGRAM] = "program",
    [F3_RE] = "location.real",
    [F3_IM] = "location.imag",
    [F3_ZOOM] = "location.zoom",
    [F3_LIMIT] = "bailout.iterations",
    [F3_RADIUS] = "bailout.escape_radius",
    [F3_REFLECT] = "transform.reflect",
    [F3_ROTATE] = "transform.rotate",
    [F3_STRETCH] = "transform.stretch_amount",
    [F3_EXPONENTIAL] = "transform.exponential_map",
    [F3_FLIP] = "transform.vertical_flip",
};

struct collection {
    struct mr_reader *reader;
    struct mr_setting settings[KEY_COUNT]; /* owns the texts */
    bool failed;
};

static bool looks_like_toml(const char *line)
{
    const char *name = line + strspn(line, "[" MR_BLANKS);
    const char *end = name;
    while (isalnum((unsigned char)*end) || (*end && strchr("_-.\"'" MR_BLANKS, *end))) {
        end++;
    }
    return end > name && *end == (*line == '[' ? ']' : '=');
}

/* Whether the line sets this key to something that starts with one of these characters. */
static bool sets(const char *line, const char *key, const char *starts)
{
    if (strncmp(line, key, strlen(key)) != 0) {
        return false;
    }
    const char *sign = line + strlen(key) + strspn(line + strlen(key), MR_BLANKS);
    const char *value = *sign == '=' ? sign + 1 + strspn(sign + 1, MR_BLANKS) : "";
    return *value && strchr(starts, *value);
}

static bool lists_numbers(const char *bracket)
{
    return isdigit((unsigned char)bracket[1 + strspn(bracket + 1, MR_SPACES)]);
}

enum mr_evidence mr_location_toml_recognize(const char *text)
{
    static const char *const own[] = {"location.real", "location.imag", "bailout.iterations",
                                      "transform.r",   "transform.s",   "transform.e",
                                      "[[formula]]",   "[bailout]",     "[transform]"};
    bool has_re = false;
    bool has_im = false;
    bool has_table = false;
    bool found = false;
    for (const char *line = mr_reader_first_line(text); *line; line = mr_reader_next_line(line)) {
        for (size_t i = 0; i < MR_COUNT(own); i++) {
            found |= *line == *own[i] && strncmp(line, own[i], strlen(own[i])) == 0;
        }
        has_table |= strncmp(line, "[location]", strlen("[location]")) == 0;
        has_re |= sets(line, "real", "\"'");
        has_im |= sets(line, "imag", "\"'");
        found |= (sets(line, "palette", "[") && lists_numbers(strchr(line, '['))) ||
                 sets(line, "fractal_type", "\"'") || sets(line, "fractal_power", "0123456789");
    }
    return found || (has_re && (has_im || has_table)) || strstr(text, "\"fraktaler-3\"")
               ? MR_EVIDENCE_SURE
           : mr_reader_find_line(text, looks_like_toml) ? MR_EVIDENCE_FAINT
                                                        : MR_EVIDENCE_NONE;
}

/* Refuses a hybrid formula if any of its steps is not z^2 + c. */
static bool check_formula_step(struct mr_reader *reader, struct mr_setting setting)
{
    if (strcmp(setting.key, "power") == 0) {
        return mr_reader_require(reader, setting, 2, "another power");
    }
    bool plain =
        strcmp(setting.key, "opcodes") == 0
            ? g_regex_match_simple("^(\\s*sqr\\s+add\\s*)?\\z", setting.text, G_REGEX_RAW, 0)
            : strcmp(setting.text, "false") == 0;
    return plain || mr_reader_refuse(reader, setting, "another formula, or a hybrid");
}

static bool keep(struct collection *collection, const struct mr_toml_value *value)
{
    struct mr_reader *reader = collection->reader;
    if (strcmp(value->table, "formula") == 0 && !reader->wanted.only_palette) {
        return check_formula_step(
            reader, (struct mr_setting){value->key, (char *)value->text, value->line});
    }
    char key[64];
    snprintf(key, sizeof key, "%s%s%s", value->table, *value->table ? "." : "", value->key);
    size_t i = 0;
    while (i < KEY_COUNT && strcmp(key, keys[i]) != 0) {
        i++;
    }
    if (i == KEY_COUNT) { /* an unknown key in [location] is refused: it may hold the centre */
        return strcmp(value->table, "location") != 0 || strcmp(value->key, "name") == 0 ||
               MR_FAIL(reader->error,
                       "line %u: Fraktaler 3 has no key %s: its centre is real and imag",
                       value->line, key);
    }
    struct mr_setting *setting = &collection->settings[i];
    if (setting->text) {
        return MR_FAIL(reader->error,
                       "line %u: %s is also on line %u; of a list of several places, give one",
                       value->line, key, setting->line);
    }
    *setting = (struct mr_setting){keys[i], g_strdup(value->text), value->line};
    const char *trimmed = mr_reader_trim(setting->text);
    memmove(setting->text, trimmed, strlen(trimmed) + 1);
    if (value->is_float && (i == RF_RE || i == RF_IM || i == F3_RE || i == F3_IM)) {
        mr_error_set(reader->error, "put the number in quotes, or TOML drops its digits");
        return mr_reader_blame(reader, *setting);
    }
    if (value->is_float && (i == RF_LIMIT || i == F3_LIMIT) && strtod(value->text, NULL) < 1000) {
        mr_error_set(reader->error, "a point makes it ambiguous: write the limit in digits alone");
        return mr_reader_blame(reader, *setting);
    }
    return true;
}

static void collect(void *context, const struct mr_toml_value *value)
{
    struct collection *collection = context;
    collection->failed = collection->failed || !keep(collection, value);
}

static bool read_flag(struct mr_reader *reader, struct mr_setting setting, bool *flag)
{
    *flag = setting.text && strcmp(setting.text, "true") == 0;
    if (!setting.text || *flag || strcmp(setting.text, "false") == 0) {
        return true;
    }
    mr_error_set(reader->error, "'%.60s' is not true or false", setting.text);
    return mr_reader_blame(reader, setting);
}

static bool expect_false(struct mr_reader *reader, struct mr_setting setting)
{
    bool flag = false;
    bool ok = read_flag(reader, setting, &flag);
    if (flag) {
        mr_reader_warn(reader, "the picture is drawn without line %u's %s", setting.line,
                       setting.key);
    }
    return ok;
}

static bool read_fraktaler(struct mr_reader *reader, const struct mr_setting *settings)
{
    struct mr_view *view = &reader->location->view;
    view->iterations = F3_DEFAULT_LIMIT;
    return mr_reader_center(reader, settings[F3_RE], settings[F3_IM]) &&
           mr_reader_zoom(reader, settings[F3_ZOOM], MR_SPAN_AT_ZOOM_1) &&
           mr_reader_iterations(reader, settings[F3_LIMIT]) &&
           mr_reader_bailout(reader, settings[F3_RADIUS]) &&
           read_flag(reader, settings[F3_REFLECT], &view->mirror) &&
           mr_reader_angle(reader, settings[F3_ROTATE], view->mirror ? -1 : 1) &&
           mr_reader_expect(reader, settings[F3_STRETCH], 0, 0.01, "stretched") &&
           expect_false(reader, settings[F3_EXPONENTIAL]) &&
           expect_false(reader, settings[F3_FLIP]);
}

static bool read_rust_fractal(struct mr_reader *reader, const struct mr_setting *settings)
{
    const char *type = settings[RF_TYPE].text;
    if (type && strcasecmp(type, "mandelbrot") != 0) {
        return mr_reader_refuse(reader, settings[RF_TYPE], "another formula");
    }
    reader->location->lacks_span = !settings[RF_ZOOM].text;
    reader->location->lacks_limit = !settings[RF_LIMIT].text;
    reader->location->view.mirror = true;
    return mr_reader_require(reader, settings[RF_POWER], 2, "another power") &&
           mr_reader_center(reader, settings[RF_RE], settings[RF_IM]) &&
           mr_reader_zoom(reader, settings[RF_ZOOM], MR_SPAN_AT_ZOOM_1) &&
           mr_reader_iterations(reader, settings[RF_LIMIT]) &&
           mr_reader_angle(reader, settings[RF_ROTATE], 1) &&
           ((settings[RF_RE].text && settings[RF_IM].text) ||
            mr_reader_lack_center(reader, keys[settings[RF_RE].text ? RF_IM : RF_RE]));
}

static bool read_palette(struct mr_reader *reader, const struct mr_setting *settings)
{
    const char *method = settings[RF_COLOURING].text;
    mr_reader_forgo_colouring(reader, settings[F3_SHADER], NULL);
    if (method && strncasecmp(method, "smooth", strlen("smooth")) != 0) {
        mr_reader_forgo_colouring(reader, settings[RF_COLOURING], NULL);
    }
    if (!settings[RF_PALETTE].text || !isdigit((unsigned char)*settings[RF_PALETTE].text)) {
        mr_reader_forgo_colouring(reader, settings[RF_PALETTE], NULL);
        return true;
    }
    struct mr_palette *palette = &reader->location->palette;
    double turns = 0;
    mr_palette_begin(palette);
    if (!mr_reader_colours(reader, settings[RF_PALETTE], false) ||
        !mr_reader_number(reader, settings[RF_OFFSET], &turns)) {
        return false;
    }
    size_t last = palette->stop_count - 1; /* a cycle may be written with its first colour again */
    palette->stop_count -= last > 0 && palette->stops[last] == palette->stops[0];
    mr_palette_set_shift(palette, turns);
    mr_reader_calm_palette(reader);
    reader->location->has_palette = true;
    return true;
}

static bool read_either(struct mr_reader *reader, const struct mr_setting *settings)
{
    const char *formula = settings[FORMULA].text;
    if (formula && !strchr("[{", *formula) && strcasecmp(formula, "mandelbrot") != 0) {
        return mr_reader_refuse(reader, settings[FORMULA], "another formula");
    }
    reader->location->has_view = true;
    if (settings[RF_RE].text || settings[RF_IM].text) {
        return read_rust_fractal(reader, settings);
    }
    /* Fraktaler 3 names itself in its files, and omits every default value, even the centre. */
    if (settings[F3_RE].text || settings[F3_IM].text ||
        (settings[PROGRAM].text && strcmp(settings[PROGRAM].text, "fraktaler-3") == 0)) {
        return read_fraktaler(reader, settings);
    }
    reader->location->has_view = false;
    return reader->location->has_palette ||
           MR_FAIL(reader->error, "this TOML has no location: its centre is in neither Fraktaler "
                                  "3's location.real nor rust-fractal's real");
}

bool mr_location_toml_read(struct mr_reader *reader, char *text)
{
    struct collection collection = {.reader = reader};
    mr_reader_drop_title(text, looks_like_toml);
    bool ok = mr_reader_check_marks(reader, text) &&
              (mr_reader_count_marks(text, ".") <= MAX_POINTS ||
               MR_FAIL(reader->error, "it has more than the limit of %d points", MAX_POINTS)) &&
              mr_toml_visit(text, collect, &collection, reader->error) && !collection.failed &&
              read_palette(reader, collection.settings) &&
              (reader->wanted.only_palette || read_either(reader, collection.settings));
    for (size_t i = 0; i < KEY_COUNT; i++) {
        free(collection.settings[i].text);
    }
    return ok;
}

/* Fraktaler 3 ignores an integer where it wants a float, so each float is written with a point. */
char *mr_location_toml_text(const struct mr_view *view, const struct mr_palette *palette)
{
    (void)palette;
    GString *file = g_string_new("");
    g_auto(mr_view_text) text = mr_view_text_of(view);
    g_string_append_printf(
        file,
        "program = \"fraktaler-3\"\nlocation.real = \"%s\"\nlocation.imag = \"%s\"\n"
        "location.zoom = \"%s\"\n",
        text.re, text.im, mr_zoom_factor_text(view, MR_SPAN_AT_ZOOM_1).text);
    /* Fraktaler 3's other limits default to 1024, which would end the iteration early. */
    static const char *const limits[] = {"iterations", "maximum_reference_iterations",
                                         "maximum_perturb_iterations", "maximum_bla_steps"};
    for (size_t i = 0; i < MR_COUNT(limits); i++) {
        g_string_append_printf(file, "bailout.%s = %u\n", limits[i], view->iterations);
    }
    g_string_append_printf(file,
                           "bailout.escape_radius = %#.17g\ntransform.reflect = %s\n"
                           "transform.rotate = %#.17g\n",
                           view->bailout, view->mirror ? "true" : "false",
                           view->mirror ? 0 - view->angle_degrees : view->angle_degrees);
    return g_string_free(file, false);
}
