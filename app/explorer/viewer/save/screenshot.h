/* Saves the window as a PNG and a JSON file, off the main thread, never over another file. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_SCREENSHOT_H
#define MR_APP_EXPLORER_VIEWER_SAVE_SCREENSHOT_H

#include <glib.h>
#include <jansson.h>
#include <stdatomic.h>

#include "render/formats/png_metadata.h"
#include "render/support/background_task.h"

/* Zeroed, with `folder` set, it is ready. It saves one at a time. */
struct mr_screenshot {
    const char *folder; /* NULL for the current one */
    struct mr_background_task task;
    atomic_bool done;
    uint32_t *pixels;
    struct mr_size size;
    struct mr_png_metadata metadata;
    json_t *document;
    bool has_picture;
    char *stem; /* the files' path without its extension, for the owner to free at the end */
};

/* A path named after the time of day, for the caller to free. A `number` above 1 is appended. */
char *mr_screenshot_path(const char *folder, unsigned number, const char *ending);

/* Any thread may call it. The pixels are rows from the bottom up. */
bool mr_screenshot_write_png(struct mr_output *output, uint32_t *pixels, struct mr_size size,
                             const struct mr_png_metadata *metadata, struct mr_error *error);

/*
 * Takes over the pixels, which are rows from the bottom up, the metadata and the document. The PNG
 * gets the document's timings too. With no pixels, only the document is saved.
 */
bool mr_screenshot_begin(struct mr_screenshot *screenshot, uint32_t *pixels, struct mr_size size,
                         struct mr_png_metadata metadata, json_t *document, struct mr_error *error);

/* Waits for the screenshot that is being saved. `stem` then says where it is. */
bool mr_screenshot_end(struct mr_screenshot *screenshot, struct mr_error *error);

#endif
