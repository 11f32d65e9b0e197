#include "render/formats/fractalshark.h"

#include <glib.h>

#include "render/place/zoom_factor.h"

enum key { RE, IM, ZOOM, LIMIT, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {"Center X", "Center Y", "zoomFactor",
                                            "SetNumIterations"};

enum mr_evidence mr_fractalshark_recognize(const char *text)
{
    return strstr(text, keys[RE]) && (strstr(text, keys[LIMIT]) || strstr(text, "CompressedIters"))
               ? MR_EVIDENCE_SURE
               : MR_EVIDENCE_NONE;
}

/* The caller frees the value with g_free. A value in quotes may run over several lines. */
static struct mr_setting find_setting(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    if (!at) {
        return (struct mr_setting){0};
    }
    at += strlen(key);
    at += *at == '<' ? strcspn(at, "(\n") : 0;
    at += strspn(at, MR_BLANKS ":=(");
    bool quoted = *at == '"';
    g_autofree char *value = g_strndup(at + quoted, strcspn(at + quoted, quoted ? "\"" : ");\n"));
    g_auto(GStrv) pieces = g_strsplit_set(value, MR_SPACES, 0);
    return (struct mr_setting){key, g_strjoinv("", pieces), mr_reader_line_of(text, at)};
}

bool mr_fractalshark_read(struct mr_reader *reader, char *text)
{
    if (strstr(strstr(text, keys[RE]) + 1, keys[RE])) {
        return MR_FAIL(reader->error, "of a list of several places, give one");
    }
    struct mr_setting settings[KEY_COUNT];
    for (size_t i = 0; i < KEY_COUNT; i++) {
        settings[i] = find_setting(text, keys[i]);
    }
    reader->location->has_view = true;
    reader->location->lacks_span = !settings[ZOOM].text;
    reader->location->lacks_limit = !settings[LIMIT].text;
    bool ok = (settings[IM].text || mr_reader_lack_center(reader, keys[IM])) &&
              mr_reader_center(reader, settings[RE], settings[IM]) &&
              mr_reader_zoom(reader, settings[ZOOM], MR_SPAN_AT_ZOOM_1) &&
              mr_reader_iterations(reader, settings[LIMIT]);
    for (size_t i = 0; i < KEY_COUNT; i++) {
        g_free(settings[i].text);
    }
    return ok;
}
