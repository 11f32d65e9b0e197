/*
 * A film as numbered PNGs, beside a film.json that says which film it is. Many processes may fill
 * one folder, at once or in turn.
 */
#ifndef MR_APP_EXPLORER_ZOOM_FRAME_FOLDER_H
#define MR_APP_EXPLORER_ZOOM_FRAME_FOLDER_H

#include "app/explorer/zoom/film.h"
#include "render/picture/image.h"

/* Zeroed, it is closed. */
struct mr_frame_folder {
    const struct mr_film *film;
    const char *path;
    unsigned threads;        /* for compressing; 0 means every core */
    struct mr_output output; /* the frame under way */
    struct mr_png_writer writer;
};

/* The automatic choices that were made when a folder was begun. All zeros for a new folder. */
struct mr_begun_film {
    uint32_t limit;
    bool auto_limit;
    /*
     * Version 0.1.0 began the folder. That version had no automatic limit or fit by default, and if
     * pasted coordinates gave a `width`, it used that number as the picture's height.
     */
    bool has_first_defaults;
    bool is_fitted;
    char span[48];
};

/* Reads the folder's film.json. A fault in that file is left for mr_frame_folder_open to report. */
struct mr_begun_film mr_frame_folder_recall(const char *path);

/* Makes the folder if it is missing. Refuses one that holds another film. */
bool mr_frame_folder_open(struct mr_frame_folder *folder, const struct mr_film *film,
                          const char *path, unsigned threads, struct mr_error *error);

/* Whether that frame is there, and whole. */
bool mr_frame_folder_has(const struct mr_frame_folder *folder, uint32_t frame);

struct mr_sink mr_frame_folder_sink(struct mr_frame_folder *folder);

/* Removes a frame that is not finished. */
void mr_frame_folder_close(struct mr_frame_folder *folder);

#endif
