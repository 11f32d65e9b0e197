#include "app/cli/output_names.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "render/formats/location_file.h"
#include "render/place/bookmarks.h"
#include "render/support/file_name.h"
#include "render/support/text_file.h"

/* A name with one of these endings promises a format. Any other name is taken as it is. */
#define FORMAT_ENDINGS                                                                             \
    ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .avif .exr .ppm .svg .pdf .mp4 .mkv .mov .webm "   \
    ".tga .heic .jxl .avi .npy .npz .csv .yaml .json .kfr .kfp .toml .xpf .par .map"

struct kind {
    const char *endings, *name;
    const char *pattern; /* a regular expression for the file's first bytes */
    bool is_text;        /* then the pattern is for its whole text, once decoded */
};

static const struct kind picture = {".png", "a PNG", "\\A\\x89PNG", false};
static const struct kind array = {".npy", "a NumPy array", "\\A\\x93NUMPY", false};
static const struct kind patch = {".diff", "a diff", "\\A(--- |diff -)", false};

/*
 * Our JSON with a top-level "view" is a location or a film's record, so a report that has no view
 * may not replace it.
 */
#define OWN_JSON "(?s)\\A\\W*\"schema\": *\\d+,\\s*\"version\": *\""
#define NO_FILM "(?!.*\\n  \"frames\": \\d)"
static const struct kind report = {".json", "a report of Mandelroll's",
                                   OWN_JSON "(?!.*\\n  \"view\":)", true};
static const struct kind view_report = {".json", "a report or a location of Mandelroll's",
                                        OWN_JSON NO_FILM, true};

/* For `location` and `zoom`, the name's ending chooses what -o writes. */
static const struct kind kinds_by_ending[] = {
    {".json", "a location in JSON", "(?s)\\A" NO_FILM "\\W*\\{.*\"view\"\\s*:\\s*\\{.*\"center\"",
     true},
    {".kfr", "a .kfr location", "(?mi)^\\s*Re\\s*:\\W*\\d", true},
    {".toml", "a Fraktaler 3 location", "(?m)^\\s*(location\\.|\\[location\\]|program.*fraktaler)",
     true},
    {".mp4 .mov", "an MP4 or QuickTime film", "(?s)\\A.{4}(ftyp|moov|mdat)", false},
    {".mkv .webm", "a Matroska or WebM film", "\\A\\x1a\\x45\\xdf\\xa3", false},
};

struct output {
    const char *flag, *path;
    const struct kind *kind; /* NULL where the name's ending chooses it */
    bool updates_location;   /* the output may replace the LOCATION that is opened */
};

static bool is_of_kind(const char *path, const struct kind *kind)
{
    struct mr_error ignored;
    char head[256] = "";
    char *text = kind->is_text ? mr_text_file_read(path, MR_MAX_LOCATION_BYTES, &ignored) : NULL;
    FILE *file = text ? NULL : fopen(path, "rbe");
    size_t size = text ? strlen(text) : file ? fread(head, 1, sizeof head, file) : 0;
    GRegex *regex = g_regex_new(kind->pattern, G_REGEX_RAW, 0, NULL);
    bool matches = g_regex_match_full(regex, text ? text : head, (gssize)size, 0, 0, NULL, NULL);
    g_regex_unref(regex);
    if (file) {
        fclose(file);
    }
    free(text);
    return matches;
}

/* Each name is a path or a bookmark's name, or NULL. */
static bool is_among(const char *path, const char *const *names, size_t count)
{
    bool found = false;
    for (size_t i = 0; !found && i < count; i++) {
        g_autofree char *bookmark = names[i] ? mr_bookmark_find(names[i]) : NULL;
        found = mr_output_is_same_file(path, names[i]) || mr_output_is_same_file(path, bookmark);
    }
    return found;
}

/*
 * Headers, .npy arrays and compile_commands.json are not listed, since the check of a file's kind
 * already protects them.
 */
static bool is_input(const struct mr_options *options, const struct output *output)
{
    const char *others[] = {options->palette, options->from, options->user_file,
                            options->tune.source, options->compile.build};
    return is_among(output->path, others, MR_COUNT(others)) ||
           is_among(output->path, options->cases.items, options->cases.count) ||
           (!output->updates_location &&
            is_among(output->path, options->operands.items, options->operands.count));
}

static bool loses_nothing(const struct mr_options *options, const struct output *output,
                          struct mr_error *error)
{
    struct stat file;
    if (strcmp(output->path, "-") == 0 || stat(output->path, &file) != 0 ||
        !S_ISREG(file.st_mode)) {
        return true;
    }
    if (is_input(options, output)) {
        return MR_FAIL(error, "%s takes the file to write, and would replace %.200s, an input",
                       output->flag, output->path);
    }
    const struct kind *kind = output->kind;
    for (size_t i = 0; !kind && i < MR_COUNT(kinds_by_ending); i++) {
        if (mr_file_name_ends_in(output->path, kinds_by_ending[i].endings)) {
            kind = &kinds_by_ending[i];
        }
    }
    /* With no kind, the command itself refuses the ending. */
    return !kind || file.st_size == 0 || mr_output_is_descriptor(output->path) ||
           is_of_kind(output->path, kind) ||
           MR_FAIL(error,
                   "%s takes the file to write, and would replace %.200s, which is not %s: choose "
                   "another name, or remove that file",
                   output->flag, output->path, kind->name);
}

static bool names_its_format(const struct output *output, struct mr_error *error)
{
    if (output->kind && !output->kind->is_text && strcmp(output->path, "-") == 0) {
        return MR_FAIL(error, "%s takes a file's name; for standard output, write /dev/stdout",
                       output->flag);
    }
    if (output->kind && mr_file_name_ends_in(output->path, FORMAT_ENDINGS) &&
        !mr_file_name_ends_in(output->path, output->kind->endings)) {
        return MR_FAIL(error, "%s writes a %s file, and '%.200s' is named like another format",
                       output->flag, output->kind->endings, output->path);
    }
    return true;
}

bool mr_output_names_check(const struct mr_options *options, unsigned command,
                           struct mr_error *error)
{
    bool reports_view = command & (MR_FOR_VIEW | MR_FOR_LOCATION);
    const struct output outputs[] = {
        {"--json", options->json, reports_view ? &view_report : &report, reports_view},
        {"-o", options->output, command == MR_FOR_RENDER ? &picture : NULL, command != MR_FOR_ZOOM},
        {"--counts", options->counts, &array, false},
        {"--plot", options->plot, &picture, false},
        {"--patch", options->sweep.patch, &patch, false}};
    bool ok = true;
    for (size_t i = 0; ok && i < MR_COUNT(outputs); i++) {
        ok = !outputs[i].path ||
             (loses_nothing(options, &outputs[i], error) && names_its_format(&outputs[i], error));
    }
    return ok;
}
