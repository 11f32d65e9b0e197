#include "app/explorer/compare/timings_file.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "render/formats/png_reader.h"
#include "render/formats/reader.h"
#include "render/support/plain_text.h"
#include "render/support/text_file.h"

#define PNG_KEY "Mandelroll timings"
#define PNG_FIRST_BYTE 0x89
#define MOST_BYTES (16 << 20)

void mr_timings_file_embed(struct mr_png_metadata *metadata, const json_t *screenshot)
{
    static const char *const keys[] = {
        "schema", "version", "date",        "device",  "view",   "size",     "timed_size",
        "raced",  "control", "noise_floor", "timings", "unroll", "cholesky", "cholesky_case"};
    json_auto_t *timings = json_object();
    for (size_t i = 0; i < MR_COUNT(keys); i++) {
        json_object_set(timings, keys[i], json_object_get(screenshot, keys[i]));
    }
    char *text = json_dumps(timings, JSON_COMPACT | JSON_ENSURE_ASCII);
    if (text) {
        metadata->texts[metadata->count++] = (struct mr_png_text){PNG_KEY, text};
    }
}

static bool opens_object(const char *line)
{
    return *line == '{';
}

static json_t *parse(char *text, struct mr_error *error)
{
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    if (document) {
        return document;
    }
    /*
     * The text may have been pasted from a web page. Normalizing can also change the names in valid
     * JSON, so it is tried only after a failure.
     */
    mr_plain_text_normalize(text);
    mr_reader_drop_title(text, opens_object);
    if (!text[strspn(text, MR_SPACES)]) {
        mr_error_set(error, "it is empty");
        return NULL;
    }
    json_error_t syntax;
    document = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);
    if (!document) {
        mr_error_set(error, "not JSON: line %d: %s%s", syntax.line, syntax.text,
                     strstr(text, "\"schema\"")
                         ? ""
                         : "; give a screenshot, or the file from `bench --json FILE`");
    }
    return document;
}

static json_t *read_json_beside(const char *png_path, char *location_text)
{
    const char *dot = strrchr(png_path, '.');
    g_autofree char *path = g_strdup_printf("%.*s.json", dot ? (int)(dot - png_path) : 0, png_path);
    struct mr_error ignored;
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                ? mr_text_file_read(path, MOST_BYTES, &ignored)
                                : NULL;
    json_auto_t *document = text ? parse(text, &ignored) : NULL;
    json_auto_t *location = parse(location_text, &ignored);
    return json_object_get(document, "timings") &&
                   json_equal(json_object_get(document, "view"), json_object_get(location, "view"))
               ? json_incref(document)
               : NULL;
}

static json_t *read_png(FILE *file, const char *path, struct mr_error *error)
{
    static const char *const keys[] = {PNG_KEY, MR_PNG_OWN_KEY};
    char *texts[MR_COUNT(keys)];
    bool whole = mr_png_reader_find_texts(file, keys, texts, MR_COUNT(keys), MOST_BYTES, error);
    json_t *document = NULL;
    if (texts[0]) {
        document = parse(texts[0], error);
    } else if (whole && texts[1]) {
        document = read_json_beside(path, texts[1]);
        mr_error_set(error, "this PNG holds a location but no timings; if it is an older "
                            "screenshot, give the .json that was saved with it");
    } else if (whole) {
        mr_error_set(error, "this PNG has no timings inside; editors and web sites often remove "
                            "them from a screenshot");
    }
    free(texts[0]);
    free(texts[1]);
    return document;
}

json_t *mr_timings_file_read(const char *path, struct mr_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        mr_error_set(error, "%s", strerror(errno));
        return NULL;
    }
    json_t *document = NULL;
    if (ungetc(getc(file), file) == PNG_FIRST_BYTE) {
        document = read_png(file, path, error);
    } else {
        g_autofree char *text = mr_text_file_read_stream(file, MOST_BYTES, error);
        document = text ? parse(text, error) : NULL;
    }
    fclose(file);
    return document;
}
