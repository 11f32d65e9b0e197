/* The export panel's choices, and the export that is under way. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_SAVE_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_SAVE_STATE_H

#include "render/place/view.h"

enum mr_export_format { MR_EXPORT_PICTURE, MR_EXPORT_VIDEO, MR_EXPORT_FRAMES };

enum mr_save_size { MR_SAVE_SCREEN, MR_SAVE_1080P, MR_SAVE_4K, MR_SAVE_TYPED, MR_SAVE_SIZE_COUNT };

struct mr_save_state {
    /* The user's choices. */
    bool is_film;
    enum mr_save_size sizes[2]; /* of a picture, and of a film */
    char typed[32];
    bool is_asked; /* the user wants it saved now */

    /* Kept by save/export.c while the panel is open. */
    const char *folder;
    struct mr_size screen;
    bool has_ffmpeg;
    struct mr_size size;     /* that was chosen */
    uint32_t frames;         /* of the film */
    double seconds;          /* of the film */
    struct mr_error problem; /* why this cannot be saved; may be empty */

    /* Kept by save/export_estimate.c. */
    bool is_estimating;
    double estimate_ms;          /* 0 if there is none yet */
    struct mr_error no_estimate; /* why the trial failed; may be empty */
};

/* Kept by save/export.c. */
struct mr_export_state {
    bool running;
    bool holds_quit; /* the user has quit, and the window closes when the export ends */
    enum mr_export_format format;
    struct mr_size size;
    const char *step; /* the name of the preparatory step under way; NULL while rendering */
    double progress;
    double ended_ms; /* when an export, or the trial for an estimate, last left the device */
};

#endif
