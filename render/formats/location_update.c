#include "render/formats/location_update.h"

#include <stdlib.h>

#include "render/formats/location_file.h"
#include "render/formats/location_json.h"
#include "render/support/text_file.h"
#include "render/support/toml.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The parts of a location. The keys of a part depend on each other, and are rewritten together. */
enum part { CENTER = 1, SPAN = 2, LIMIT = 4, TURN = 8, BAILOUT = 16, COLOURS = 32 };

static const struct key {
    enum mr_location_format format;
    enum part part;
    const char *name;
} keys[] = {
    /* clang-format off */
    {MR_LOCATION_KFR, CENTER, "Re"},                   {MR_LOCATION_KFR, CENTER, "Im"},
    {MR_LOCATION_KFR, SPAN, "Zoom"},                   {MR_LOCATION_KFR, LIMIT, "Iterations"},
    {MR_LOCATION_KFR, TURN, "RotateAngle"},            {MR_LOCATION_KFR, TURN, "ImagPointsUp"},
    {MR_LOCATION_KFR, BAILOUT, "BailoutRadiusPreset"}, {MR_LOCATION_KFR, BAILOUT, "BailoutRadiusCustom"},
    {MR_LOCATION_KFR, COLOURS, "Colors"},              {MR_LOCATION_KFR, COLOURS, "InteriorColor"},
    {MR_LOCATION_KFR, COLOURS, "ColorOffset"},         {MR_LOCATION_KFR, COLOURS, "MandelrollStretch"},
    {MR_LOCATION_KFR, COLOURS, "MandelrollFit"},       {MR_LOCATION_KFR, COLOURS, "MandelrollShading"},
    {MR_LOCATION_F3, CENTER, "location.real"},         {MR_LOCATION_F3, CENTER, "location.imag"},
    {MR_LOCATION_F3, SPAN, "location.zoom"},           {MR_LOCATION_F3, LIMIT, "bailout.iterations"},
    {MR_LOCATION_F3, LIMIT, "bailout.maximum_reference_iterations"},
    {MR_LOCATION_F3, LIMIT, "bailout.maximum_perturb_iterations"},
    {MR_LOCATION_F3, LIMIT, "bailout.maximum_bla_steps"},
    {MR_LOCATION_F3, BAILOUT, "bailout.escape_radius"},
    {MR_LOCATION_F3, TURN, "transform.reflect"},       {MR_LOCATION_F3, TURN, "transform.rotate"},
    /* clang-format on */
};

struct update {
    GString *text;
    const char *line_end;
    const struct mr_location *old, *wanted;
    unsigned parts; /* the parts that differ between the two */
};

/* A range of bytes in a text. */
struct extent {
    size_t start, end;
};

static unsigned parts_that_differ(const struct mr_location *file, const struct mr_location *wanted)
{
    const struct mr_view *a = &file->view;
    const struct mr_view *b = &wanted->view;
    g_auto(mr_view_text) old = mr_view_text_of(a);
    g_auto(mr_view_text) new = mr_view_text_of(b);
    bool moved = strcmp(old.re, new.re) != 0 || strcmp(old.im, new.im) != 0;
    bool limit_differs = file->lacks_limit ? !wanted->lacks_limit : a->iterations != b->iterations;
    bool same_colours = mr_palette_equal(&file->palette, &wanted->palette) &&
                        file->palette.refits == wanted->palette.refits;
    return (moved ? CENTER : 0) | (file->lacks_span || !mpfr_equal_p(a->span, b->span) ? SPAN : 0) |
           (limit_differs ? LIMIT : 0) |
           (a->angle_degrees != b->angle_degrees || a->mirror != b->mirror ? TURN : 0) |
           (a->bailout != b->bailout ? BAILOUT : 0) | (same_colours ? 0 : COLOURS);
}

static void replace(GString *text, struct extent extent, const char *with)
{
    g_string_erase(text, (gssize)extent.start, (gssize)(extent.end - extent.start));
    g_string_insert(text, (gssize)extent.start, with);
}

/* The value of the first line from `from` on that is like "key: value" or "key = value". */
static bool find_value(const char *text, size_t from, const char *key, struct extent *value)
{
    size_t length = strlen(key);
    for (const char *at = text + from; *at; at += strcspn(at, "\r\n")) {
        at += strspn(at, "\r\n" MR_BLANKS BYTE_ORDER_MARK);
        const char *sign = g_ascii_strncasecmp(at, key, length) == 0
                               ? at + length + strspn(at + length, MR_BLANKS)
                               : "";
        if (*sign == ':' || *sign == '=') {
            value->start = (size_t)(sign + 1 - text) + strspn(sign + 1, MR_BLANKS);
            value->end = value->start + strcspn(text + value->start, "\r\n");
            return true;
        }
    }
    return false;
}

/* With no value, the key's lines are removed. */
static void set_in_kfr(struct update *update, const char *key, const char *value)
{
    GString *text = update->text;
    bool found = false;
    for (struct extent at = {0}; find_value(text->str, at.start, key, &at); found = true) {
        if (!value) {
            at.end += strspn(text->str + at.end, "\r\n");
            while (at.start > 0 && !strchr("\r\n", text->str[at.start - 1])) {
                at.start--;
            }
        }
        replace(text, at, value ? value : "");
    }
    if (!found && value) {
        bool is_ended = text->len > 0 && strchr("\r\n", text->str[text->len - 1]);
        g_string_append_printf(text, "%s%s: %s%s", is_ended ? "" : update->line_end, key, value,
                               update->line_end);
    }
}

struct toml_search {
    const char *text, *table, *key;
    struct extent value; /* empty if the key is absent */
    size_t table_start;  /* the line after the table's header; 0 if it has none */
};

static size_t offset_of(const char *text, unsigned line, unsigned column)
{
    const char *at = text;
    for (; line > 1 && *at; at++) {
        line -= *at == '\n';
    }
    for (; column > 1 && *at; column--) {
        at = g_utf8_next_char(at);
    }
    return (size_t)(at - text);
}

static void note_toml_value(void *context, const struct mr_toml_value *value)
{
    struct toml_search *search = context;
    const char *text = search->text;
    if (strcmp(value->table, search->table) == 0 && strcmp(value->key, search->key) == 0) {
        search->value = (struct extent){offset_of(text, value->line, value->column),
                                        offset_of(text, value->end_line, value->end_column)};
    } else if (!*value->table && strcmp(value->key, search->table) == 0 &&
               text[offset_of(text, value->line, value->column)] == '[') {
        search->table_start = offset_of(text, value->line + 1, 1);
    }
}

static void set_in_toml(struct update *update, const char *dotted, const char *value)
{
    GString *text = update->text;
    g_auto(GStrv) names = g_strsplit(dotted, ".", 2);
    struct toml_search search = {.text = text->str, .table = names[0], .key = names[1]};
    struct mr_error reported_on_reading_back;
    mr_toml_visit(text->str, note_toml_value, &search, &reported_on_reading_back);
    if (search.value.end == 0) {
        size_t start = search.table_start;
        g_autofree char *line = g_strdup_printf(
            "%s%s = %s%s", start && text->str[start - 1] != '\n' ? update->line_end : "",
            start ? search.key : dotted, value, update->line_end);
        g_string_insert(text, (gssize)start, line);
    } else if (!g_str_has_prefix(search.key, "maximum_") ||
               strtod(text->str + search.value.start, NULL) == update->old->view.iterations) {
        replace(text, search.value, value); /* a maximum that differed from the limit is kept */
    }
}

/* Copies the values of the changed parts from the text that a new file would have. */
static void update_lines(struct update *update, enum mr_location_format format)
{
    g_autofree char *fresh =
        mr_location_writer_text(format, &update->wanted->view, &update->wanted->palette);
    for (size_t i = 0; i < MR_COUNT(keys); i++) {
        if (keys[i].format == format && (update->parts & keys[i].part)) {
            struct extent at;
            g_autofree char *value = find_value(fresh, 0, keys[i].name, &at)
                                         ? g_strndup(fresh + at.start, at.end - at.start)
                                         : NULL;
            (format == MR_LOCATION_KFR ? set_in_kfr : set_in_toml)(update, keys[i].name, value);
        }
    }
}

static bool update_json(struct update *update)
{
    json_auto_t *document = json_loads(update->text->str, JSON_REJECT_DUPLICATES, NULL);
    json_auto_t *fresh = json_object();
    mr_location_json_add(fresh, &update->wanted->view, &update->wanted->palette);
    if (!(update->parts & COLOURS)) {
        json_object_del(fresh, "palette");
        json_object_del(fresh, "colouring");
    }
    if (update->old->lacks_limit && !(update->parts & LIMIT)) {
        json_object_del(json_object_get(fresh, "view"), "iterations");
    }
    if (!json_object_get(document, "view") || json_object_update(document, fresh) != 0) {
        return false;
    }
    g_autofree char *text = json_dumps(document, JSON_INDENT(2));
    g_string_printf(update->text, "%s\n", text);
    return true;
}

/* JSON and TOML are converted to UTF-8. A .kfr keeps its encoding, unless that is UTF-16. */
static GString *read_text(enum mr_location_format format, const char *path, struct mr_error *error)
{
    g_autofree char *decoded = mr_text_file_read(path, MR_MAX_LOCATION_BYTES, error);
    if (!decoded) {
        return NULL;
    }
    g_autofree char *bytes = NULL;
    gsize size = 0;
    bool keeps_bytes = format == MR_LOCATION_KFR &&
                       g_file_get_contents(path, &bytes, &size, NULL) && strlen(bytes) == size;
    return g_string_new(keeps_bytes ? bytes : decoded);
}

/* Colours are not compared, since only JSON holds all of a palette. */
static bool reads_back(const struct update *update, struct mr_error *error)
{
    g_auto(mr_location) again;
    mr_location_init(&again);
    return mr_location_file_read_bytes(&again, update->text->str, update->text->len,
                                       (struct mr_location_request){0}, error) &&
           (parts_that_differ(&again, update->wanted) & ~(unsigned)COLOURS) == 0;
}

char *mr_location_update_text(enum mr_location_format format, const char *path,
                              const struct mr_location *wanted, struct mr_error *error)
{
    g_auto(mr_location) old;
    mr_location_init(&old);
    struct update update = {.old = &old, .wanted = wanted};
    bool ok = mr_location_file_read_unnamed(&old, path, (struct mr_location_request){0}, error) &&
              (update.text = read_text(format, path, error));
    if (ok) {
        /* A file with no saved colouring gets a fitted palette when it is opened. So fit `old` too,
         * or that would count as a change in `wanted`. */
        if (!old.has_colouring) {
            mr_palette_start_fitting(&old.palette);
        }
        update.line_end = strstr(update.text->str, "\r\n") ? "\r\n" : "\n";
        update.parts = parts_that_differ(&old, wanted);
        if (format == MR_LOCATION_JSON) {
            ok = update_json(&update);
        } else {
            update_lines(&update, format);
        }
        ok = ok && reads_back(&update, error);
    }
    if (!ok) {
        mr_error_set(error,
                     "%.200s is not laid out as its ending says, so updating it would lose what "
                     "else it has; write to another name",
                     path);
    }
    return update.text ? g_string_free(update.text, !ok) : NULL;
}
