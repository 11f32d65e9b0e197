#include "app/explorer/viewer/save/screenshot.h"

#include <sys/stat.h>

#include "app/explorer/compare/timings_file.h"
#include "app/explorer/viewer/window/window.h"
#include "app/measure/report.h"

char *mr_screenshot_path(const char *folder, unsigned number, const char *ending)
{
    char stamp[32];
    struct tm local;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    g_autofree char *name = g_strdup_printf("mandelroll-%s%s%.0u%s", stamp, number > 1 ? "_" : "",
                                            number > 1 ? number : 0, ending);
    return g_build_filename(folder ? folder : "", name, NULL);
}

static void turn_upright(uint32_t *pixels, struct mr_size size)
{
    for (size_t y = 0; y < size.height / 2; y++) {
        uint32_t *upper = pixels + y * size.width;
        uint32_t *lower = pixels + (size.height - 1 - y) * size.width;
        for (size_t x = 0; x < size.width; x++) {
            uint32_t pixel = upper[x];
            upper[x] = lower[x];
            lower[x] = pixel;
        }
    }
}

bool mr_screenshot_write_png(struct mr_output *output, uint32_t *pixels, struct mr_size size,
                             const struct mr_png_metadata *metadata, struct mr_error *error)
{
    turn_upright(pixels, size);
    struct mr_png_writer writer;
    bool ok = mr_png_writer_init(&writer, output, size, metadata->texts, metadata->count, error);
    ok = ok && mr_png_writer_add(&writer, pixels, size.height, error);
    mr_png_writer_destroy(&writer);
    turn_upright(pixels, size); /* restored, in case the caller tries again */
    return ok;
}

/* Sets `taken` if either name is in use. The PNG appears last, so it never lacks its JSON. */
static bool write_pair(const struct mr_screenshot *screenshot, bool *taken, struct mr_error *error)
{
    g_autofree char *png_path = g_strconcat(screenshot->stem, ".png", NULL);
    g_autofree char *json_path = g_strconcat(screenshot->stem, ".json", NULL);
    struct stat status;
    *taken = lstat(png_path, &status) == 0 || lstat(json_path, &status) == 0;
    struct mr_output png = {0};
    struct mr_output json = {0};
    bool ok = !*taken &&
              (!screenshot->has_picture ||
               (mr_output_open(&png, png_path, error) &&
                mr_screenshot_write_png(&png, screenshot->pixels, screenshot->size,
                                        &screenshot->metadata, error) &&
                mr_output_flush(&png, error))) &&
              mr_output_open(&json, json_path, error) &&
              mr_report_dump(&json, screenshot->document, error) &&
              mr_output_commit_new(&json, taken, error);
    if (ok && screenshot->has_picture && !mr_output_commit_new(&png, taken, error)) {
        ok = false;
        remove(json_path);
    }
    mr_output_close(&json);
    mr_output_close(&png);
    return ok;
}

static bool save(void *argument, struct mr_error *error)
{
    struct mr_screenshot *screenshot = argument;
    if (screenshot->has_picture) {
        mr_timings_file_embed(&screenshot->metadata, screenshot->document);
    }
    bool saved = false;
    bool taken = true;
    for (unsigned number = 1; taken; number++) {
        g_free(screenshot->stem);
        screenshot->stem = mr_screenshot_path(screenshot->folder, number, "");
        saved = write_pair(screenshot, &taken, error);
    }
    screenshot->done = true;
    mr_window_wake();
    return saved;
}

static void release(struct mr_screenshot *screenshot)
{
    free(screenshot->pixels);
    mr_png_metadata_destroy(&screenshot->metadata);
    json_decref(screenshot->document);
}

bool mr_screenshot_begin(struct mr_screenshot *screenshot, uint32_t *pixels, struct mr_size size,
                         struct mr_png_metadata metadata, json_t *document, struct mr_error *error)
{
    screenshot->pixels = pixels;
    screenshot->has_picture = pixels != NULL;
    screenshot->size = size;
    screenshot->metadata = metadata;
    screenshot->document = document;
    screenshot->done = false;
    bool started = mr_background_task_start(&screenshot->task, save, screenshot, error);
    if (!started) {
        release(screenshot);
    }
    return started;
}

bool mr_screenshot_end(struct mr_screenshot *screenshot, struct mr_error *error)
{
    bool saved = mr_background_task_await(&screenshot->task, error);
    release(screenshot);
    return saved;
}
