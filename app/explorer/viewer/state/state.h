/*
 * Everything that keys change and panels show, grouped by the module that writes it. It is plain
 * data, so actions and panels work with no window. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_STATE_H

#include "app/explorer/viewer/state/camera.h"
#include "app/explorer/viewer/state/cholesky_state.h"
#include "app/explorer/viewer/state/code_listings.h"
#include "app/explorer/viewer/state/colour_state.h"
#include "app/explorer/viewer/state/dial_state.h"
#include "app/explorer/viewer/state/gallery.h"
#include "app/explorer/viewer/state/ghosts.h"
#include "app/explorer/viewer/state/go_line.h"
#include "app/explorer/viewer/state/history.h"
#include "app/explorer/viewer/state/inset_state.h"
#include "app/explorer/viewer/state/open_panels.h"
#include "app/explorer/viewer/state/orbit_state.h"
#include "app/explorer/viewer/state/pair_state.h"
#include "app/explorer/viewer/state/save_state.h"
#include "app/explorer/viewer/state/timings.h"
#include "app/explorer/viewer/state/user_state.h"
#include "render/colour/palette.h"
#include "render/picture/draw_list.h"

/* Set by actions and events, and cleared by whoever carries them out. */
struct mr_requests {
    bool race, search, cancel, advice; /* for the schedule */
    bool save, export, cancel_export, bookmark;
    unsigned screenshots;
    bool quit, interrupted; /* `interrupted` means by a signal */
};

/* Kept by the input and the loop. */
struct mr_window_state {
    bool hidden, fullscreen;
    double density; /* drawable pixels to a point, as the desktop sets it for text */
};

/* Kept by the loop and the schedule. */
struct mr_picture_state {
    bool settled; /* the screen shows this view in full, drawn by the chosen kernel */
    const struct mr_variant *variant; /* whose pixels are on the screen; NULL if there are none */
    uint32_t samples_shown;           /* for each pixel on the screen */
    const char *activity; /* the work under way; NULL if it is over too soon to be worth showing */
    bool shows_export;    /* that work is an export */
    double progress;
};

/* Kept by display/back_end.c. */
struct mr_back_end_state {
    struct mr_device_info device;
    const char *path;         /* how pictures reach the screen */
    struct mr_error fallback; /* why a slower path or device is in use; may be empty */
    int registers[MR_MAX_VARIANTS];
    const char *twins[MR_MAX_VARIANTS]; /* an earlier kernel with the same machine code, or NULL */
};

/* The lines of code that do not fit in the code panel, and the lines that PgDn scrolls by. */
struct mr_code_fit {
    size_t hidden, page;
};

struct mr_code_state {
    struct mr_code_listings listings;
    bool shows_sass;
    size_t scroll; /* lines scrolled past */
    struct mr_code_fit fit;
};

struct mr_notice {
    char text[640]; /* empty if there is none */
    double until_ms;
};

struct mr_state {
    /* The user's choices, which actions change. */
    struct mr_camera camera;
    const struct mr_variant *variant; /* NULL is auto */
    struct mr_palette palette;
    struct mr_colour_state colours;
    struct mr_view measured_view; /* the view that `colours.wanted` was measured on */
    struct mr_history history;
    struct mr_box zoom_box; /* see input/zoom_box.h */
    /* `home`, and a whole Julia set, as last moved beside a panel; invalid at first */
    struct mr_view placed_homes[2];
    struct mr_size followed_size; /* of the window, when `panels.covered_pixels` was noted */
    size_t location_index;
    uint32_t samples; /* for each pixel of a paused picture, and of an export */
    bool paused;
    struct mr_open_panels panels;
    struct mr_requests wants;

    /* What follows the pointer. Kernels are timed only while both rest. */
    struct mr_point pointer; /* in drawable pixels: where it was last on the picture */
    struct mr_inset_state inset;
    struct mr_orbit_state orbit;
    double followed_ms;   /* when either was last busy */
    bool race_has_device; /* the long race is due or under way, so both wait */

    /* What other parts report. */
    struct mr_window_state window;
    struct mr_picture_state picture;
    struct mr_export_state export;
    struct mr_back_end_state back_end;
    struct mr_notice notice;

    /* What each panel shows, which its job fills in. */
    struct mr_timings timings;
    struct mr_ghosts ghosts;
    struct mr_cholesky_state cholesky;
    struct mr_code_state code;
    struct mr_pair_state pair;
    struct mr_user_state user;
    struct mr_go_line go;
    struct mr_gallery gallery;
    struct mr_save_state save;
    struct mr_dial_state dial;
};

void mr_state_init(struct mr_state *state, const struct mr_view *view, struct mr_size size);
void mr_state_destroy(struct mr_state *state);

/* The kernel that is picked, or that auto picks for the camera's view. */
static inline const struct mr_variant *mr_state_variant(const struct mr_state *state)
{
    return mr_variant_for(state->variant, &state->camera.view, state->camera.size);
}

/* The kernel whose pixels are on the screen, or the picked kernel if there are none yet. */
static inline const struct mr_variant *mr_state_shown_variant(const struct mr_state *state)
{
    return state->picture.variant ? state->picture.variant : mr_state_variant(state);
}

static inline bool mr_state_follows_pointer(const struct mr_state *state)
{
    return state->inset.is_busy || state->orbit.is_busy;
}

/*
 * Whether an export, a thumbnail, the inset, the pointer's orbit or the build of a user's loop was
 * at work after `since_ms`.
 */
static inline bool mr_state_was_shared(const struct mr_state *state, double since_ms)
{
    return state->export.running || state->save.is_estimating ||
           since_ms < state->export.ended_ms || since_ms < state->gallery.rendered_ms ||
           mr_state_follows_pointer(state) || since_ms < state->followed_ms ||
           state->user.status == MR_USER_BUILDING || since_ms < state->user.built_ms;
}

/*
 * The palette to save with the camera's view. A fit that follows the view may lag behind it, so the
 * result has this view's own fit, or no fit if this view has not been measured yet.
 */
struct mr_palette mr_state_palette_to_save(const struct mr_state *state);

/* Whether the figures in this kernel's row are still being updated. */
bool mr_state_row_is_live(const struct mr_state *state, size_t variant);

/* The dropped screenshot's times, or NULL if there are none for the camera's place. */
static inline const struct mr_ghosts *mr_state_ghosts(const struct mr_state *state)
{
    return mr_ghosts_belong_to(&state->ghosts, &state->camera.view) ? &state->ghosts : NULL;
}

/* The curves of the current view, which are empty until it has been measured. */
static inline const struct mr_dial_state *mr_state_dial(const struct mr_state *state)
{
    static const struct mr_dial_state empty;
    return state->dial.scene_id == state->timings.scene_id ? &state->dial : &empty;
}

/* The dial's marked point: the picked kernel if it is on a curve, else the fastest, or NULL. */
static inline const struct mr_variant *mr_state_dial_point(const struct mr_state *state)
{
    const struct mr_dial_state *dial = mr_state_dial(state);
    return state->variant && state->variant->factor ? state->variant
           : dial->is_done                          ? mr_unroll_curves_fastest(&dial->curves)
                                                    : NULL;
}

/* Opens or closes a panel, and resets any state that belongs to that panel. */
void mr_state_show_panel(struct mr_state *state, enum mr_panel_id panel, bool open);

/* One of the two kernels in the code panel. */
struct mr_code_choice {
    struct mr_kernel_name name;
    const char *label;
    size_t index;        /* in mr_variants, or an mr_cholesky_variant */
    const char *absence; /* why there is no listing of this kernel, or NULL */
};

/*
 * The current kernel, or the selected Cholesky kernel while that panel is open. With `control`, the
 * kernel to compare it with: the control, or another kernel if the control is the current one.
 */
struct mr_code_choice mr_state_code_choice(const struct mr_state *state, bool control);

/* Moves a view of a whole set, and widens it if need be, to clear the left-hand panel. */
void mr_state_move_beside_panel(struct mr_state *state, struct mr_view *home);

/*
 * Notes the width that the left-hand panel hides. If resizing the window increases it, a home view
 * that the user has not moved is shifted clear. A wider panel or larger text moves nothing, since
 * that would discard a race.
 */
void mr_state_follow_panel(struct mr_state *state, double covered_pixels);

/* On a Julia set, says that this kernel or action does not apply, and returns true. */
bool mr_state_refuses(struct mr_state *state, const char *name);

/* Shows a message for long enough to read it. */
void mr_state_notify(struct mr_state *state, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
