#include "render/formats/location_json.h"

#include "render/place/view_json.h"
#include "render/support/number.h"

/* Whether the line opens a JSON object. The brace of a .par's entry may start a line too. */
static bool opens_object(const char *line)
{
    const char *mark = *line == '{' ? line + strcspn(line, ";=:\"}") : ";";
    return *mark != ';' && *mark != '=';
}

/* JSON without our keys is left to the reader of posted coordinates. */
enum mr_evidence mr_location_json_recognize(const char *text)
{
    const char *line = mr_reader_find_line(text, opens_object);
    return !line                                                    ? MR_EVIDENCE_NONE
           : strstr(line, "\"view\"") || strstr(line, "\"schema\"") ? MR_EVIDENCE_SURE
                                                                    : MR_EVIDENCE_FAINT;
}

/* jansson keeps no positions, so a bad number in quotes is found again in the text. */
static bool blame_number(struct mr_reader *reader, const json_t *view, const char *text)
{
    const json_t *center = json_object_get(view, "center");
    const json_t *numbers[] = {json_array_get(center, 0), json_array_get(center, 1),
                               json_object_get(view, "span")};
    for (size_t i = 0; i < MR_COUNT(numbers); i++) {
        const char *number = json_string_value(numbers[i]);
        size_t digits = 0;
        struct mr_error fault;
        char quoted[64];
        if (number && !mr_number_check(number, &digits, &fault)) {
            snprintf(quoted, sizeof quoted, "\"%s\"", number);
            const char *place = strstr(text, quoted);
            return place &&
                   MR_FAIL(reader->error, "line %u: \"%s\": %s", mr_reader_line_of(text, place),
                           i < 2 ? "center" : "span", fault.message);
        }
    }
    return false;
}

static bool read_fit(struct mr_palette *palette, const json_t *fit, struct mr_error *error)
{
    palette->refits = json_is_string(fit) && strcmp(json_string_value(fit), "auto") == 0;
    if (!fit || palette->refits) {
        return true;
    }
    for (size_t i = 0; i < MR_FIT_COUNTS; i++) {
        const json_t *count = json_array_size(fit) == MR_FIT_COUNTS ? json_array_get(fit, i) : NULL;
        palette->fit.counts[i] = json_is_number(count) ? json_number_value(count) : (double)NAN;
    }
    return mr_fit_check(&palette->fit, error) ||
           MR_FAIL(error, "\"fit\": %s, or \"auto\"", error->message);
}

static bool read_colouring(struct mr_palette *palette, json_t *colouring, struct mr_error *error)
{
    json_error_t fault;
    json_t *cycle = NULL;
    json_t *inside = NULL;
    double shift = 0;
    double stretch = 1;
    json_t *fit = NULL;
    const char *shading = "none";
    int ignored = 0; /* files of version 0.1.0 may have "interpolate" */
    if (json_unpack_ex(colouring, &fault, JSON_STRICT, "{s?F, s?F, s?o, s?o, s?o, s?s, s?b}",
                       "shift", &shift, "stretch", &stretch, "cycle", &cycle, "inside", &inside,
                       "fit", &fit, "shading", &shading, "interpolate", &ignored) != 0) {
        return MR_FAIL(error, "%s", fault.text);
    }
    if (cycle || inside) {
        mr_palette_begin(palette);
        if (!mr_palette_from_json(palette, colouring, error)) {
            return false;
        }
    }
    mr_palette_set_shift(palette, shift);
    palette->stretch = stretch;
    if (!mr_shading_find(shading, &palette->shading, error)) {
        return MR_FAIL(error, "\"shading\": %s", error->message);
    }
    if (!read_fit(palette, fit, error)) {
        return false;
    }
    return (stretch >= MR_MIN_STRETCH && stretch <= MR_MAX_STRETCH) ||
           MR_FAIL(error, "\"stretch\" must be from %g to %g", MR_MIN_STRETCH, MR_MAX_STRETCH);
}

/* An unknown palette name gives only a warning, so that the place still opens. */
static bool read_palette(struct mr_reader *reader, const json_t *document)
{
    struct mr_location *location = reader->location;
    const char *name = json_string_value(json_object_get(document, "palette"));
    json_t *colouring = json_object_get(document, "colouring");
    struct mr_error unknown;
    if (name && !json_object_get(colouring, "cycle") &&
        !mr_palette_open(&location->palette, name, &unknown)) {
        mr_reader_warn(reader, "%s", unknown.message);
    }
    location->has_palette = name || colouring;
    location->has_colouring = colouring != NULL;
    return !colouring || read_colouring(&location->palette, colouring, reader->error) ||
           MR_FAIL(reader->error, "\"colouring\": %s", reader->error->message);
}

static bool read_document(struct mr_reader *reader, const json_t *document, const char *text)
{
    const json_t *schema = json_object_get(document, "schema");
    const json_t *view = json_object_get(document, "view");
    if (schema && json_number_value(schema) != MR_JSON_SCHEMA) {
        return MR_FAIL(reader->error, "this version reads only \"schema\": %d", MR_JSON_SCHEMA);
    }
    reader->location->has_view = true;
    reader->location->lacks_limit = !json_object_get(view, "iterations");
    return (reader->wanted.only_palette ||
            mr_view_from_json(&reader->location->view, view, reader->error) ||
            blame_number(reader, view, text)) &&
           read_palette(reader, document);
}

bool mr_location_json_read(struct mr_reader *reader, char *text)
{
    if (!mr_reader_check_marks(reader, text)) {
        return false;
    }
    mr_reader_drop_title(text, opens_object);
    json_error_t syntax;
    json_auto_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);
    return document ? read_document(reader, document, text)
                    : MR_FAIL(reader->error, "not JSON: line %d: %s", syntax.line, syntax.text);
}

static json_t *colour_json(uint32_t colour)
{
    return json_sprintf("#%06x", colour);
}

void mr_location_json_add(json_t *document, const struct mr_view *view,
                          const struct mr_palette *palette)
{
    json_t *colouring =
        json_pack("{s:f, s:f}", "shift", palette->shift, "stretch", palette->stretch);
    if (palette->index == MR_CUSTOM_PALETTE) {
        json_t *cycle = json_array();
        for (size_t i = 0; i < palette->stop_count; i++) {
            json_array_append_new(cycle, colour_json(palette->stops[i]));
        }
        json_object_set_new(colouring, "inside", colour_json(palette->inside));
        json_object_set_new(colouring, "cycle", cycle);
    }
    const double *fit = palette->fit.counts;
    json_object_update_new(
        colouring,
        json_pack("{s:o*, s:s*}", "fit",
                  mr_fit_is_set(&palette->fit) ? json_pack("[ffff]", fit[0], fit[1], fit[2], fit[3])
                  : palette->refits            ? json_string("auto")
                                               : NULL,
                  "shading", palette->shading ? mr_shading_name(palette->shading) : NULL));
    json_object_update_new(document, json_pack("{s:o, s:s, s:o}", "view", mr_view_to_json(view),
                                               "palette", palette->name, "colouring", colouring));
}

char *mr_location_json_text(const struct mr_view *view, const struct mr_palette *palette)
{
    json_auto_t *document = mr_json_document();
    mr_location_json_add(document, view, palette);
    if (view->iterations == 0) {
        json_object_del(json_object_get(document, "view"), "iterations");
    }
    g_autofree char *text = json_dumps(document, JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}
