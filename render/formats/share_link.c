#include "render/formats/share_link.h"

#include <ctype.h>

#include <glib.h>

#include "render/formats/xpf.h"

/* Mandelbrot.site gives the size of a pixel, and leaves the span to the browser's window. */
#define SITE_WINDOW_HEIGHT 1080
#define SITE_PIXEL_EXPONENT (-5) /* at z = 0 */
#define SITE_DEEPEST_LEVEL 1000

enum key { RE, IM, LEVEL, SITE_LIMIT, POWER, LOOK_AT, SIDES, LIMIT, RADIUS, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {"re",     "im",   "z",          "i",           "e",
                                            "lookAt", "zoom", "iterations", "escapeRadius"};

/* Where the settings of a link to this host start, or NULL. */
static const char *find_query(const char *text, const char *host)
{
    if (!host) { /* mandelbrot-js has many hosts, and is known by its keys */
        const char *at = strstr(text, "#zoom=");
        at = at && strstr(at, "lookAt=") ? at : strstr(text, "#lookAt=");
        return at ? at + 1 : NULL;
    }
    const char *at = strcasestr(text, host);
    at = at ? at + strlen(host) : "";
    at += *at == '/';
    return *at == '?' ? at + 1 : NULL;
}

static bool read_xaos(struct mr_reader *reader, char *query)
{
    int depth = 0;
    for (char *at = query; *at; at++) {
        bool in_exponent = at - query >= 2 && toupper((unsigned char)at[-1]) == 'E' &&
                           isdigit((unsigned char)at[-2]);
        if (*at == '+' && !in_exponent) {
            *at = ' ';
        }
        depth += (*at == '(') - (*at == ')');
        if (depth < 0) { /* the link stands in parentheses */
            *at = '\0';
            break;
        }
    }
    return mr_xpf_read(reader, query);
}

static void collect(char *query, unsigned line, struct mr_setting *settings)
{
    size_t length = strcspn(query, MR_SPACES ")]>\"'`");
    query[length - (length > 0 && strchr(".,", query[length - 1]))] = '\0'; /* a sentence's end */
    for (char *value; (value = strsep(&query, "&;#"));) {
        const char *key = strsep(&value, "=");
        for (size_t i = 0; value && i < KEY_COUNT; i++) {
            if (strcmp(key, keys[i]) == 0) {
                settings[i] = (struct mr_setting){keys[i], value, line};
            }
        }
    }
}

static bool read_site(struct mr_reader *reader, const struct mr_setting *settings)
{
    struct mr_location *location = reader->location;
    double level = 0;
    if (!mr_reader_require(reader, settings[POWER], 2, "another power") ||
        !mr_reader_between(reader, settings[LEVEL], 0, SITE_DEEPEST_LEVEL, &level)) {
        return false;
    }
    mpfr_set_d(location->view.span, SITE_WINDOW_HEIGHT * exp2(SITE_PIXEL_EXPONENT - level),
               MPFR_RNDN);
    location->lacks_span = !settings[LEVEL].text;
    location->lacks_limit = !settings[SITE_LIMIT].text;
    return mr_reader_center(reader, settings[RE], settings[IM]) &&
           mr_reader_iterations(reader, settings[SITE_LIMIT]) &&
           ((settings[RE].text && settings[IM].text) ||
            mr_reader_lack_center(reader, keys[settings[RE].text ? IM : RE]));
}

static bool split_pair(struct mr_reader *reader, struct mr_setting setting, struct mr_setting *pair)
{
    if (mr_reader_split(setting, ",", pair, 2) == 2 || !setting.text) {
        return true;
    }
    mr_error_set(reader->error, "it needs two numbers, with a comma between");
    return mr_reader_blame(reader, setting);
}

static bool read_look_at(struct mr_reader *reader, const struct mr_setting *settings)
{
    struct mr_location *location = reader->location;
    struct mr_setting center[2];
    struct mr_setting sides[2];
    location->lacks_span = !settings[SIDES].text;
    location->lacks_limit = !settings[LIMIT].text;
    location->view.mirror = true;
    return (settings[LOOK_AT].text || mr_reader_lack_center(reader, NULL)) &&
           split_pair(reader, settings[LOOK_AT], center) &&
           split_pair(reader, settings[SIDES], sides) &&
           mr_reader_center(reader, center[0], center[1]) &&
           (!sides[1].text || mr_view_set_span(&location->view, sides[1].text, reader->error) ||
            mr_reader_blame(reader, sides[1])) &&
           mr_reader_iterations(reader, settings[LIMIT]) &&
           mr_reader_bailout(reader, settings[RADIUS]);
}

static const struct site {
    const char *host;
    /* `read` is NULL for XaoS, whose link holds an .xpf. */
    bool (*read)(struct mr_reader *reader, const struct mr_setting *settings);
} sites[] = {{"xaos.app", NULL}, {"mandelbrot.site", read_site}, {NULL, read_look_at}};

static const struct site *find_link(const char *text)
{
    for (size_t i = 0; i < MR_COUNT(sites); i++) {
        if (find_query(text, sites[i].host)) {
            return &sites[i];
        }
    }
    return NULL;
}

enum mr_evidence mr_share_link_recognize(const char *text)
{
    return find_link(text) ? MR_EVIDENCE_SURE : MR_EVIDENCE_NONE;
}

bool mr_share_link_read(struct mr_reader *reader, char *text)
{
    const struct site *site = find_link(text);
    const char *start = find_query(text, site->host);
    if (find_link(start)) {
        return MR_FAIL(reader->error, "of a list of several links, give one");
    }
    unsigned line = mr_reader_line_of(text, start);
    g_autofree char *query =
        g_uri_unescape_segment(start, start + strcspn(start, site->read ? MR_SPACES : ""), NULL);
    if (!query) {
        return MR_FAIL(reader->error, "line %u: the link has a %% that is no escape", line);
    }
    struct mr_setting settings[KEY_COUNT] = {{0}};
    if (site->read) {
        collect(query, line, settings);
    }
    reader->location->has_view = true;
    return site->read ? site->read(reader, settings) : read_xaos(reader, query);
}
