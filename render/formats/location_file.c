#include "render/formats/location_file.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/formats/coordinates.h"
#include "render/formats/fractalshark.h"
#include "render/formats/fractint_map.h"
#include "render/formats/fractint_par.h"
#include "render/formats/kfr.h"
#include "render/formats/location_json.h"
#include "render/formats/location_toml.h"
#include "render/formats/png_metadata.h"
#include "render/formats/png_reader.h"
#include "render/formats/share_link.h"
#include "render/formats/xpf.h"
#include "render/place/bookmarks.h"
#include "render/support/built_in_list.h"
#include "render/support/plain_text.h"
#include "render/support/text_file.h"

#define PNG_FIRST_BYTE 0x89

struct format {
    enum mr_evidence (*recognize)(const char *text);
    bool (*read)(struct mr_reader *reader, char *text);
    bool is_posted; /* --center accepts this format too */
};

/* A .fdn would pass for posted coordinates, but its depth and formula would be missed. */
static enum mr_evidence recognize_fractadyne(const char *text)
{
    return strcasestr(text, "app=Fractadyne") || strstr(text, "upp_log2=") ? MR_EVIDENCE_SURE
                                                                           : MR_EVIDENCE_NONE;
}

static bool refuse_fractadyne(struct mr_reader *reader, char *text)
{
    (void)text;
    return MR_FAIL(reader->error, "this is Fractadyne's .fdn, which cannot be read; paste only "
                                  "its center_re, center_im and zoom");
}

static bool is_location_heading(const char *line)
{
    return strncmp(line, "Location:", strlen("Location:")) == 0;
}

/* An .imt's hexadecimal numbers would pass for decimal numbers. */
static enum mr_evidence recognize_imagina(const char *text)
{
    const char *heading = mr_reader_find_line(text, is_location_heading);
    const char *size = heading ? strstr(heading, "Size:") : NULL;
    return size && (size[-1] == '\t' || strstr(text, "Formula:")) && !strcasestr(text, "zoom")
               ? MR_EVIDENCE_SURE
               : MR_EVIDENCE_NONE;
}

static bool refuse_imagina(struct mr_reader *reader, char *text)
{
    (void)text;
    return MR_FAIL(reader->error, "this is Imagina's .imt, whose hexadecimal numbers cannot be "
                                  "read; give the place as a .kfr");
}

/* The formats of locations and palettes. If two have equal evidence, the earlier reads the text. */
static const struct format formats[] = {
    {mr_location_json_recognize, mr_location_json_read, false},
    {mr_xpf_recognize, mr_xpf_read, true},
    {mr_kfr_recognize, mr_kfr_read, false},
    {mr_location_toml_recognize, mr_location_toml_read, false},
    {mr_share_link_recognize, mr_share_link_read, true},
    {mr_fractalshark_recognize, mr_fractalshark_read, true},
    {mr_fractint_par_recognize, mr_fractint_par_read, false},
    {mr_fractint_map_recognize, mr_fractint_map_read, false},
    {recognize_fractadyne, refuse_fractadyne, false},
    {recognize_imagina, refuse_imagina, true},
    {mr_coordinates_recognize, mr_coordinates_read, true},
};

/* Normalizes the text in place, and finds its likeliest format; NULL if there is none. */
static const struct format *find_format(char *text, enum mr_evidence *strongest)
{
    mr_plain_text_normalize(text);
    const struct format *best = NULL;
    *strongest = MR_EVIDENCE_NONE;
    for (size_t i = 0; i < MR_COUNT(formats) && *strongest < MR_EVIDENCE_SURE; i++) {
        enum mr_evidence evidence = formats[i].recognize(text);
        if (evidence > *strongest) {
            best = &formats[i];
            *strongest = evidence;
        }
    }
    return best;
}

static bool read_as(const struct format *format, struct mr_reader *reader, char *text)
{
    if (!reader->wanted.entry) {
        return format->read(reader, text);
    }
    g_autofree char *entry = g_strdup(reader->wanted.entry);
    mr_plain_text_normalize(entry); /* as the text was */
    struct mr_reader plain = *reader;
    plain.wanted.entry = entry;
    return format->read == mr_fractint_par_read
               ? format->read(&plain, text)
               : MR_FAIL(reader->error, "only a .par has entries to choose from");
}

/* Kalles Fraktaler and Fraktaler 3 use the key Comment. So do many programs that store no place,
 * and so a text with only faint evidence of a format is passed over. */
static bool read_png(struct mr_reader *reader, FILE *file)
{
    static const char *const keys[] = {MR_PNG_OWN_KEY, MR_PNG_SHARED_KEY, "Metadata"};
    char *texts[MR_COUNT(keys)];
    bool whole = mr_png_reader_find_texts(file, keys, texts, MR_COUNT(keys), MR_MAX_LOCATION_BYTES,
                                          reader->error);
    const struct format *format = NULL;
    bool ok = false;
    for (size_t i = 0; i < MR_COUNT(keys); i++) {
        enum mr_evidence evidence = MR_EVIDENCE_NONE;
        const struct format *found = !format && texts[i] ? find_format(texts[i], &evidence) : NULL;
        if (found && evidence >= MR_EVIDENCE_LIKELY) {
            format = found;
            ok = read_as(format, reader, texts[i]) ||
                 MR_FAIL(reader->error, "in its %s text: %s", keys[i], reader->error->message);
        }
        free(texts[i]);
    }
    if (!format && whole) {
        return MR_FAIL(reader->error,
                       "this PNG has no location inside; editors and web sites often remove it");
    }
    return ok;
}

/* The file need not be seekable. */
static bool read_any_format(struct mr_reader *reader, FILE *file)
{
    if (ungetc(getc(file), file) == PNG_FIRST_BYTE) {
        return read_png(reader, file);
    }
    g_autofree char *text = mr_text_file_read_stream(file, MR_MAX_LOCATION_BYTES, reader->error);
    if (!text) {
        return false;
    }
    enum mr_evidence evidence = MR_EVIDENCE_NONE;
    const struct format *format = find_format(text, &evidence);
    bool ok =
        format ? read_as(format, reader, text)
        : text[strspn(text, MR_SPACES)]
            ? MR_FAIL(reader->error,
                      "this is no location or palette: it has no coordinates "
                      "like -0.75, 0.1, and is not JSON, PNG, .kfr, TOML, .xpf, .par, .map or .gpl")
            : MR_FAIL(reader->error, "it is empty");
    if (!ok && evidence == MR_EVIDENCE_FAINT && !reader->location->entries) {
        mr_error_set(reader->error, "%s; nor has it coordinates like -0.75, 0.1",
                     reader->error->message);
    }
    return ok;
}

bool mr_location_file_is_path(const char *name)
{
    return strpbrk(name, "/.") || access(name, F_OK) == 0;
}

/* Closes the file, which is NULL if it has just failed to open. */
static bool read_stream(struct mr_location *location, FILE *file, struct mr_location_request wanted,
                        struct mr_error *error)
{
    if (!file) {
        return MR_FAIL(error, "%s", strerror(errno));
    }
    mr_location_destroy(location);
    mr_location_init(location);
    snprintf(location->name, sizeof location->name, "file");
    bool ok = read_any_format(&(struct mr_reader){location, wanted, error}, file);
    fclose(file);
    location->has_view &= !wanted.only_palette;
    return ok && (location->has_palette || !wanted.only_palette ||
                  MR_FAIL(error, "it has no colours that can be read"));
}

bool mr_location_file_read_unnamed(struct mr_location *location, const char *path,
                                   struct mr_location_request wanted, struct mr_error *error)
{
    return read_stream(location, fopen(path, "rb"), wanted, error);
}

bool mr_location_file_read(struct mr_location *location, const char *path,
                           struct mr_location_request wanted, struct mr_error *error)
{
    return mr_location_file_read_unnamed(location, path, wanted, error) ||
           MR_FAIL(error, "%.200s: %s", path, error->message);
}

bool mr_location_file_read_bytes(struct mr_location *location, const void *bytes, size_t size,
                                 struct mr_location_request wanted, struct mr_error *error)
{
    return read_stream(location, fmemopen((void *)bytes, size, "rb"), wanted, error);
}

bool mr_location_file_read_coordinates(struct mr_location *location, const char *text,
                                       struct mr_error *error)
{
    g_autofree char *plain = mr_text_file_decode(text, strlen(text), error);
    if (!plain) {
        return false;
    }
    enum mr_evidence evidence = MR_EVIDENCE_NONE;
    const struct format *format = find_format(plain, &evidence);
    struct mr_reader reader = {location, {0}, error};
    return evidence == MR_EVIDENCE_SURE && format->is_posted ? format->read(&reader, plain)
                                                             : mr_coordinates_read(&reader, plain);
}

bool mr_location_open_entry(struct mr_location *location, const char *name, const char *entry,
                            struct mr_error *error)
{
    size_t index = 0;
    if (mr_built_in_list_find(&mr_asset_locations, "file or location", name, &index, error)) {
        return entry ? MR_FAIL(error, "%s is built in, and has no entries", name)
                     : mr_location_built_in(location, index, error);
    }
    /* A folder of the same name, such as one for the bookmark's film, does not hide a bookmark. */
    struct stat status;
    g_autofree char *bookmark =
        stat(name, &status) != 0 || S_ISDIR(status.st_mode) ? mr_bookmark_find(name) : NULL;
    return (bookmark || mr_location_file_is_path(name)) &&
           mr_location_file_read(location, bookmark ? bookmark : name,
                                 (struct mr_location_request){.entry = entry}, error) &&
           (location->has_view ||
            MR_FAIL(error, "%.200s: this is a palette, and not a location", name));
}

bool mr_location_open(struct mr_location *location, const char *name, struct mr_error *error)
{
    return mr_location_open_entry(location, name, NULL, error);
}
