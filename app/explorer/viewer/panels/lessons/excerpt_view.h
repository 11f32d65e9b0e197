/* Draws lines of source text, with pragmas in amber and differences on a tint. */
#ifndef MR_APP_EXPLORER_VIEWER_PANELS_LESSONS_EXCERPT_VIEW_H
#define MR_APP_EXPLORER_VIEWER_PANELS_LESSONS_EXCERPT_VIEW_H

#include "app/tools/source/excerpt.h"
#include "app/ui/panel.h"

#define MR_EXCERPT_ROW 16.0 /* in points */

/* Draws one line, wrapped to the panel's width, as far as the panel has room. */
void mr_excerpt_view_draw(struct mr_panel *panel, const struct mr_excerpt_line *line,
                          uint32_t tint);

/* Draws the line in a single, thinner row with little indentation, cut short if need be. */
void mr_excerpt_view_draw_short(struct mr_panel *panel, const struct mr_excerpt_line *line,
                                uint32_t tint);

/* The lines that must be scrolled past before the rest fit in the box. */
size_t mr_excerpt_view_hidden(const struct mr_excerpt *excerpt, double width, double height);

#endif
