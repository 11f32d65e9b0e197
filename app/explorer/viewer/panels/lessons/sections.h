/* The sections of the code panel and of the Cholesky panel. Lengths are in points. */
#ifndef MR_APP_EXPLORER_VIEWER_PANELS_LESSONS_SECTIONS_H
#define MR_APP_EXPLORER_VIEWER_PANELS_LESSONS_SECTIONS_H

#include "app/explorer/viewer/panels/panels.h"

/* The code panel's source and SASS views. Each `_fit` says how far one can scroll in `room`. */
void mr_written_loops_draw(struct mr_panel *panel, const struct mr_state *state,
                           struct mr_box room);
struct mr_code_fit mr_written_loops_fit(const struct mr_state *state, struct mr_box room);
void mr_sass_listings_draw(struct mr_panel *panel, const struct mr_state *state,
                           struct mr_box room);
struct mr_code_fit mr_sass_listings_fit(const struct mr_state *state, struct mr_box room);

/* NULL until the listing of the chosen kernel, or of its control, has been read. */
static inline const struct mr_code_listing *mr_sections_listing(const struct mr_state *state,
                                                                bool control)
{
    return mr_code_listings_find(&state->code.listings,
                                 mr_state_code_choice(state, control).name.text);
}

static inline uint32_t mr_sections_colour(const struct mr_state *state, bool control)
{
    return (state->panels.open[MR_PANEL_CHOLESKY] ? mr_theme_series : mr_theme_kernel)(
        mr_state_code_choice(state, control).index);
}

/* The sections of the Cholesky panel. */
void mr_cholesky_table_draw(struct mr_panel *panel, const struct mr_cholesky_state *cholesky);
void mr_cholesky_loops_draw(struct mr_panel *panel, const struct mr_state *state);
void mr_cholesky_chart_draw(struct mr_panel *panel, const struct mr_cholesky_state *cholesky,
                            double height);

#endif
