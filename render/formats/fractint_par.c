#include "render/formats/fractint_par.h"

#include <ctype.h>
#include <strings.h>

#include "render/formats/corners.h"
#include "render/formats/fractint_colors.h"

#define DEFAULT_LIMIT 150
#define SPAN_AT_MAG_1 2
#define MAX_ENTRIES 10000
#define NAME_COLUMN 24

static const struct mr_julia default_julia = {0.3, 0.6, true};

/* clang-format off */
enum key {
    TYPE, FORMULANAME, THREE_D, COLORS, INSIDE, OUTSIDE, DECOMP, DISTEST, POTENTIAL, BIOMORPH,
    ULTRA_MAGN, /* Ultra Fractal's entries look like Fractint's */
    /* The keys from here on have numbers as values. */
    PARAMS, INITORBIT, INVERT, CORNERS, CENTER_MAG, MAXITER,
    KEY_COUNT
};

static const char *const keys[KEY_COUNT] = {
    "type", "formulaname", "3d", "colors", "inside", "outside", "decomp", "distest", "potential",
    "biomorph", "magn", "params", "initorbit", "invert", "corners", "center-mag", "maxiter",
};
/* clang-format on */

struct cursor {
    char *at;
    unsigned line;
};

struct entry {
    const char *name;
    unsigned line;
    bool closed;
    struct mr_setting settings[KEY_COUNT];
};

static bool opens_entry(const char *line)
{
    const char *mark = line + strcspn(line, "{=;:^\n");
    return *mark == '{' && mark > line;
}

static bool has_place(const char *text)
{
    return g_regex_match_simple(
        "(center-mag|corners)[" MR_BLANKS "]*+=|type=julia(fp)?\\s++params=", text,
        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Any `Name {` with a later = is a .par, so a formula's "x = 0, y = 0" is not read as a centre. */
enum mr_evidence mr_fractint_par_recognize(const char *text)
{
    const char *entry = mr_reader_find_line(text, opens_entry);
    return has_place(text) || (entry && strchr(entry, '=')) ? MR_EVIDENCE_SURE
           : entry || strcasestr(text, "type=mandel")       ? MR_EVIDENCE_FAINT
                                                            : MR_EVIDENCE_NONE;
}

static void skip_spaces(struct cursor *cursor)
{
    for (; *cursor->at && strchr(MR_SPACES ";", *cursor->at); cursor->at++) {
        cursor->at += *cursor->at == ';' ? strcspn(cursor->at, "\n") - 1 : 0;
        cursor->line += *cursor->at == '\n';
    }
}

/* Cuts the next word out of the text, joining continued lines, and moves the cursor past it. */
static char *take_word(struct cursor *cursor, bool *closes)
{
    char *word = cursor->at;
    char *end = word;
    for (;;) {
        char c = *cursor->at;
        char *next = c ? cursor->at + 1 + strspn(cursor->at + 1, MR_BLANKS) : cursor->at;
        if (c == '\\' && *next == '\n') {
            cursor->at = next;
            skip_spaces(cursor);
        } else if (c && strchr(MR_BLANKS, c) &&
                   (*next == '=' || *next == '/' || (end > word && end[-1] == '/') ||
                    (end > word && end[-1] == '=' && next[strcspn(next, "=" MR_SPACES)] != '='))) {
            cursor->at = next; /* stray spaces within a setting */
        } else if (c && !strchr(MR_SPACES ";}", c)) {
            *end++ = *cursor->at++;
        } else {
            *closes = c == '}';
            cursor->line += c == '\n';
            cursor->at += c == ';' ? strcspn(cursor->at, "\n") : c != '\0';
            *end = '\0';
            return word;
        }
    }
}

/* Whether a word continues the last setting. Mail and forums break lines without a backslash. */
static bool continues(const struct entry *entry, const struct mr_setting *last, const char *word)
{
    if (last == &entry->settings[COLORS]) {
        return strcasecmp(word, "reset") != 0;
    }
    const char *digit = word + strspn(word, "eE+-./");
    return last >= &entry->settings[PARAMS] && (!*digit || isdigit((unsigned char)*digit));
}

static void read_body(struct cursor *cursor, struct entry *entry)
{
    struct mr_setting *last = NULL;
    char *last_end = NULL;
    for (skip_spaces(cursor); !entry->closed && *cursor->at; skip_spaces(cursor)) {
        unsigned line = cursor->line;
        char *value = take_word(cursor, &entry->closed);
        const char *key = strsep(&value, "=");
        if (!value && last && continues(entry, last, key)) {
            size_t length = strlen(key);
            memmove(last_end, key, length + 1);
            last_end += length;
            continue;
        }
        last = NULL;
        for (size_t i = 0; value && i < KEY_COUNT; i++) {
            if (strcasecmp(key, keys[i]) == 0) {
                last = &entry->settings[i];
                *last = (struct mr_setting){keys[i], value, line};
                last_end = value + strlen(value);
            }
        }
    }
}

/* Passes over loose text, comment blocks, and the formulas that some files carry along. */
static bool next_entry(struct cursor *cursor, struct entry *entry)
{
    const char *name = "";
    for (skip_spaces(cursor); *cursor->at; skip_spaces(cursor)) {
        char *start = cursor->at;
        unsigned line = cursor->line;
        cursor->at += strcspn(start, "{;\n");
        char ending = *cursor->at;
        char *end = cursor->at;
        cursor->line += ending == '\n';
        cursor->at += ending == ';' ? strcspn(cursor->at, "\n") : ending != '\0';
        *end = '\0';
        name = end > start ? mr_reader_trim(start) : name; /* a brace may have a line of its own */
        if (ending == '{') {
            *entry = (struct entry){.name = name, .line = line};
            read_body(cursor, entry);
            if (*name && strcasecmp(name, "comment") != 0 && !strchr(name, ':')) {
                return true;
            }
            name = "";
        }
    }
    return false;
}

static bool is_mandelbrot(const char *type)
{
    return !type || strcasecmp(type, "mandel") == 0 || strcasecmp(type, "mandelfp") == 0;
}

static bool is_julia(const char *type)
{
    return type && (strcasecmp(type, "julia") == 0 || strcasecmp(type, "juliafp") == 0);
}

static bool read_julia(struct mr_reader *reader, struct mr_setting params)
{
    if (!params.text) {
        reader->location->view.julia = default_julia;
        return true;
    }
    struct mr_setting c[2];
    mr_reader_split(params, "/", c, MR_COUNT(c));
    return mr_reader_julia(reader, c[0], c[1]);
}

static bool require_zeros(struct mr_reader *reader, struct mr_setting setting, size_t count,
                          const char *what)
{
    struct mr_setting parts[2];
    mr_reader_split(setting, "/", parts, MR_COUNT(parts));
    return mr_reader_require(reader, parts[0], 0, what) &&
           (count < 2 || mr_reader_require(reader, parts[1], 0, what));
}

static bool read_formula(struct mr_reader *reader, const struct mr_setting *settings)
{
    const char *type = settings[TYPE].text;
    if (!is_mandelbrot(type) && !is_julia(type)) {
        bool named = settings[FORMULANAME].text && strcasecmp(type, "formula") == 0;
        return mr_reader_refuse(reader, settings[named ? FORMULANAME : TYPE], "another formula");
    }
    if (settings[THREE_D].text && tolower((unsigned char)*settings[THREE_D].text) != 'n') {
        return mr_reader_refuse(reader, settings[THREE_D], "a landscape");
    }
    const char *start = settings[INITORBIT].text;
    const char *invert = settings[INVERT].text;
    return (is_julia(type) ? read_julia(reader, settings[PARAMS])
                           : require_zeros(reader, settings[PARAMS], 2, "a perturbed set")) &&
           (!start || strcasecmp(start, "pixel") == 0 ||
            require_zeros(reader, settings[INITORBIT], 2, "a perturbed set")) &&
           (!invert || *invert == 'n' ||
            require_zeros(reader, settings[INVERT], 1, "an inverted plane"));
}

static bool read_center_mag(struct mr_reader *reader, struct mr_setting setting)
{
    enum { RE, IM, MAG, X_FACTOR, ROTATION, SKEW, PART_COUNT };
    struct mr_setting parts[PART_COUNT];
    size_t count = mr_reader_split(setting, "/", parts, PART_COUNT);
    if (count <= MAG || count > PART_COUNT) {
        mr_error_set(reader->error, "it needs 3 to 6 numbers, and has %zu", count);
        return mr_reader_blame(reader, setting);
    }
    double x_factor = 1;
    if (!mr_reader_center(reader, parts[RE], parts[IM]) ||
        !mr_reader_zoom(reader, parts[MAG], SPAN_AT_MAG_1) ||
        !mr_reader_number(reader, parts[X_FACTOR], &x_factor) ||
        !mr_reader_angle(reader, parts[ROTATION], -1)) {
        return false;
    }
    struct mr_view *view = &reader->location->view;
    if (x_factor < 0) { /* a left-right flip is a top-bottom flip and a half turn */
        view->mirror = true;
        view->angle_degrees += view->angle_degrees > 0 ? -180 : 180;
    }
    return (x_factor == 0 || mr_reader_expect(reader, parts[X_FACTOR], copysign(1, x_factor),
                                              MR_FRACTINT_STRETCH_TOLERANCE, "stretched")) &&
           mr_reader_expect(reader, parts[SKEW], 0, MR_FRACTINT_SKEW_TOLERANCE_DEGREES, "skewed");
}

static bool read_view(struct mr_reader *reader, const struct entry *entry)
{
    const struct mr_setting *settings = entry->settings;
    struct mr_setting corners = settings[CORNERS];
    struct mr_setting center_mag = settings[CENTER_MAG];
    if (settings[ULTRA_MAGN].text) {
        return MR_FAIL(reader->error, "this is Ultra Fractal's .upr, which cannot be read; "
                                      "paste its centre's coordinates");
    }
    if (!read_formula(reader, settings)) {
        return false;
    }
    struct mr_view *view = &reader->location->view;
    reader->location->has_view = true;
    view->iterations = DEFAULT_LIMIT;
    if (!corners.text && !center_mag.text && view->julia.is_set) {
        mr_view_show_julia(view, view->julia.re, view->julia.im);
        return mr_reader_iterations(reader, settings[MAXITER]);
    }
    if (!corners.text && !center_mag.text) {
        return MR_FAIL(reader->error,
                       "line %u: '%.60s' has no centre: it is no Fractint entry with center-mag "
                       "or corners",
                       entry->line, entry->name);
    }
    bool by_center = center_mag.text && (!corners.text || center_mag.text > corners.text);
    return (by_center ? read_center_mag(reader, center_mag)
                      : mr_corners_read_fractint(reader, corners)) &&
           mr_reader_iterations(reader, settings[MAXITER]);
}

static bool read_entry(struct mr_reader *reader, const struct entry *entry)
{
    const struct mr_setting *settings = entry->settings;
    if (!entry->closed) {
        return MR_FAIL(reader->error, "line %u: '%.60s' has no closing brace", entry->line,
                       entry->name);
    }
    for (size_t i = OUTSIDE; i <= BIOMORPH; i++) {
        mr_reader_forgo_colouring(reader, settings[i], i == OUTSIDE ? "iter" : "0");
    }
    return (reader->wanted.only_palette || read_view(reader, entry)) &&
           mr_fractint_colors_read(reader, settings[COLORS], settings[INSIDE]);
}

static void list_entry(GString *list, const struct entry *entry)
{
    const char *type = entry->settings[TYPE].text;
    struct mr_error line; /* mr_error_set replaces control characters */
    if (is_mandelbrot(type) || is_julia(type)) {
        mr_error_set(&line, "%.60s", entry->name);
    } else {
        mr_error_set(&line, "%-*.60s (%.30s" MR_PAR_UNDRAWABLE, NAME_COLUMN, entry->name, type);
    }
    g_string_append_printf(list, "%s\n", line.message);
}

bool mr_fractint_par_read(struct mr_reader *reader, char *text)
{
    const char *wanted = reader->wanted.entry;
    struct cursor cursor = {text, 1};
    struct entry entry = {.name = "the text", .line = 1};
    if (!wanted && !strchr(text, '{')) { /* bare settings with no entry, as people quote them */
        read_body(&cursor, &entry);
        entry.closed = true;
        return read_entry(reader, &entry);
    }
    g_autoptr(GString) list = g_string_new("");
    size_t count = 0;
    bool found = false;
    for (struct entry next; !found && count <= MAX_ENTRIES && next_entry(&cursor, &next); count++) {
        entry = next;
        found = wanted ? strcasecmp(entry.name, wanted) == 0 : reader->wanted.number == count + 1;
        list_entry(list, &entry);
    }
    if (found || (!wanted && count == 1)) {
        return read_entry(reader, &entry);
    }
    if (count == 0 || count > MAX_ENTRIES) {
        return count
                   ? MR_FAIL(reader->error, "it has more than the limit of %d entries", MAX_ENTRIES)
                   : MR_FAIL(reader->error,
                             "there is no entry like Name { type=mandel ... } in it");
    }
    reader->location->entries = g_strdup(list->str);
    return wanted ? MR_FAIL(reader->error, "it has no entry '%.60s'", wanted)
                  : MR_FAIL(reader->error, "it has %zu entries", count);
}
