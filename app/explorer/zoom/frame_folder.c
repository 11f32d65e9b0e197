#include "app/explorer/zoom/frame_folder.h"

#include <fnmatch.h>
#include <glib.h>
#include <unistd.h>

#include "app/measure/report.h"
#include "render/formats/location_json.h"
#include "render/place/view_json.h"

static char *frame_path(const struct mr_frame_folder *folder, uint32_t frame)
{
    g_autofree char *name = g_strdup_printf("frame-%06u.png", frame);
    return g_build_filename(folder->path, name, NULL);
}

static bool has_any_frame(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (fnmatch("frame-??????.png", name, 0) == 0) {
            return true;
        }
    }
    return false;
}

static json_t *describe(const struct mr_film *film)
{
    json_t *document = mr_json_document();
    mr_location_json_add(document, film->target, film->palette);
    json_object_update_new(
        document, json_pack("{s:b, s:[i,i], s:i, s:i, s:s}", "auto_limit", film->auto_limit, "size",
                            (int)film->size.width, (int)film->size.height, "frames",
                            (int)(film->frames + film->held_frames), "samples", (int)film->samples,
                            "kernel", film->variant ? film->variant->name : "auto"));
    json_object_update_new(
        document,
        json_pack("{s:o*, s:o*, s:o*}", "from",
                  film->starts_at_home ? NULL : mr_view_to_json(film->start), "eased_frames",
                  film->eased_frames ? json_integer(film->eased_frames) : NULL, "held_frames",
                  film->held_frames ? json_integer(film->held_frames) : NULL));
    return document;
}

/* Another process may write the file first, which counts as success. */
static bool write_description(const char *path, const json_t *description, struct mr_error *error)
{
    struct mr_output output;
    bool taken = false;
    bool ok = mr_output_open(&output, path, error) && mr_report_dump(&output, description, error) &&
              mr_output_commit_new(&output, &taken, error);
    mr_output_close(&output);
    return ok || taken;
}

static bool check_description(const char *path, json_t *wanted, struct mr_error *error)
{
    json_error_t fault;
    json_auto_t *found = json_load_file(path, 0, &fault);
    bool ok = found || MR_FAIL(error, "cannot read %.200s: %s", path, fault.text);
    /* These keys affect no frame, so they may differ between the runs that fill a folder. */
    json_object_del(wanted, "version");
    json_object_del(wanted, "auto_limit");
    json_object_del(json_object_get(found, "colouring"), "interpolate");
    static const char *const optional[] = {"from", "eased_frames", "held_frames"};
    for (size_t i = 0; i < MR_COUNT(optional); i++) {
        if (json_object_get(found, optional[i]) && !json_object_get(wanted, optional[i])) {
            json_object_set_new(wanted, optional[i], json_null());
        }
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(wanted, key, value)
    {
        ok = ok && (json_equal(value, json_object_get(found, key)) ||
                    MR_FAIL(error,
                            "%.200s is of another film: it differs in \"%s\". Use another folder, "
                            "or empty this one",
                            path, key));
    }
    return ok;
}

struct mr_begun_film mr_frame_folder_recall(const char *path)
{
    g_autofree char *json = g_build_filename(path, "film.json", NULL);
    json_auto_t *found = json_load_file(json, 0, NULL);
    const json_t *view = json_object_get(found, "view");
    json_int_t limit = json_integer_value(json_object_get(view, "iterations"));
    const char *span = json_string_value(json_object_get(view, "span"));
    struct mr_begun_film begun = {0};
    if (span && limit >= 1 && limit <= MR_MAX_ITERATIONS) {
        const json_t *auto_limit = json_object_get(found, "auto_limit");
        begun.limit = (uint32_t)limit;
        begun.auto_limit = json_is_true(auto_limit);
        begun.has_first_defaults = !auto_limit;
        begun.is_fitted = json_object_get(json_object_get(found, "colouring"), "fit") != NULL;
        snprintf(begun.span, sizeof begun.span, "%s", span);
    }
    return begun;
}

bool mr_frame_folder_open(struct mr_frame_folder *folder, const struct mr_film *film,
                          const char *path, unsigned threads, struct mr_error *error)
{
    *folder = (struct mr_frame_folder){.film = film, .path = path, .threads = threads};
    if (!mr_output_prepare_folder(path, error)) {
        return false;
    }
    g_autofree char *json = g_build_filename(path, "film.json", NULL);
    /* Frames are looked for first, since another process writes film.json before any frame. */
    bool has_frames = has_any_frame(path);
    bool is_described = access(json, F_OK) == 0;
    if (has_frames && !is_described) {
        return MR_FAIL(error,
                       "%.200s holds frames but no film.json, so they may be of another film. Use "
                       "another folder, or empty this one",
                       path);
    }
    json_auto_t *description = describe(film);
    return (description || MR_FAIL(error, "out of memory")) &&
           (is_described || write_description(json, description, error)) &&
           check_description(json, description, error);
}

/* A frame gets its name only when it is whole, but a power cut or a copy may still cut it short. */
bool mr_frame_folder_has(const struct mr_frame_folder *folder, uint32_t frame)
{
    char last_chunk[8];
    g_autofree char *path = frame_path(folder, frame);
    FILE *file = fopen(path, "rbe");
    bool whole = file && fseek(file, -(long)sizeof last_chunk, SEEK_END) == 0 &&
                 fread(last_chunk, sizeof last_chunk, 1, file) == 1 &&
                 memcmp(last_chunk, "IEND", 4) == 0;
    if (file) {
        fclose(file);
    }
    return whole;
}

static bool begin_frame(struct mr_frame_folder *folder, const struct mr_strip *strip,
                        struct mr_error *error)
{
    const struct mr_film *film = folder->film;
    struct mr_view view;
    mr_view_init(&view);
    mr_film_view(film, strip->picture, &view);
    struct mr_palette palette = *film->palette;
    palette.fit = strip->fit;
    struct mr_image image = {.view = &view,
                             .size = film->size,
                             .palette = &palette,
                             .samples = film->samples,
                             .png = &folder->output};
    mr_frame_folder_close(folder);
    g_autofree char *path = frame_path(folder, strip->picture);
    bool ok = mr_output_open(&folder->output, path, error) &&
              mr_image_begin_png(&image, &folder->writer, folder->threads, error);
    mr_view_destroy(&view);
    return ok;
}

static bool write_strip(void *context, const struct mr_strip *strip, struct mr_error *error)
{
    struct mr_frame_folder *folder = context;
    bool is_last = strip->first_row + strip->rows == folder->film->size.height;
    return (strip->first_row > 0 || begin_frame(folder, strip, error)) &&
           mr_png_writer_add(&folder->writer, strip->pixels, strip->rows, error) &&
           (!is_last || mr_output_commit(&folder->output, error));
}

struct mr_sink mr_frame_folder_sink(struct mr_frame_folder *folder)
{
    return (struct mr_sink){write_strip, folder};
}

void mr_frame_folder_close(struct mr_frame_folder *folder)
{
    mr_png_writer_destroy(&folder->writer);
    mr_output_close(&folder->output);
}
