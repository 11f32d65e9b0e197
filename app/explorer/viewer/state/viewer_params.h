/* How the window starts, and the settings that hold for its whole life. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_VIEWER_PARAMS_H
#define MR_APP_EXPLORER_VIEWER_STATE_VIEWER_PARAMS_H

#include "app/support/device_choice.h"
#include "kernels/mandelbrot/variants.h"
#include "render/place/view.h"

/* How CUDA's pictures reach the screen. Only AUTO falls back after a failure. */
enum mr_present { MR_PRESENT_AUTO, MR_PRESENT_INTEROP, MR_PRESENT_COPY };

enum mr_limit_mode {
    MR_LIMIT_OF_PLACE, /* the location's own, until the user moves */
    /* Nobody chose a limit for this view. It becomes automatic, unless the view's starting limit is
     * higher than the automatic search can surely afford; then that limit stays. */
    MR_LIMIT_OPEN,
    MR_LIMIT_AUTOMATIC,
    MR_LIMIT_FIXED,
};

/* Zero or NULL asks for the default. The strings must outlive the window. */
struct mr_viewer_params {
    struct mr_size size;
    double text_scale;
    double fps; /* negative for the display's rate */
    struct mr_device_choice device;
    enum mr_present present;
    const struct mr_variant *variant;
    const char *user_file;   /* a user's loop, which then draws the picture */
    const char *save_folder; /* for screenshots, exports and the starter loop */
    uint32_t samples;
    enum mr_limit_mode limit_mode;
    bool holds_colours;      /* the palette is not fitted again as the view moves */
    bool moves_beside_panel; /* the first view is centred in the space that the main panel leaves */
    uint32_t frames;         /* the window closes when it has timed this many */
    double dive_speed;       /* in doublings a second, from the whole set to the location */
};

#endif
