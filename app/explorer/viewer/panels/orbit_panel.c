/* The orbit under the pointer: its path over the picture, and a panel with its count and warp. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"
#include "render/place/motion.h"

#define WIDTH 284.0
#define PLOT_SIDE 84.0
#define PLOT_RADIUS 2.2
#define CYCLE_COLOUR MR_INK_MARK
#define SHADOW 0x05070CFFU

/* A line costs the area of its bounding box, so a long one is drawn in pieces. */
#define PIECE_LENGTH 40.0
#define MOST_PIECES 600
#define MOST_LINES 64

/* Points in the plane, and where they go in a box on the screen. */
struct path {
    struct mr_point at[MR_TRACED_POINTS];
    size_t count;
    struct mr_box box;
};

static bool holds(struct mr_box box, struct mr_point at)
{
    return at.x >= box.x && at.x <= box.x + box.width && at.y >= box.y &&
           at.y <= box.y + box.height;
}

/* Narrows the range of t for which start + t * step lies between 0 and `side`. */
static void clip(double start, double step, double side, double *from, double *to)
{
    step = step != 0 ? step : 1e-9;
    *from = fmax(*from, fmin(-start / step, (side - start) / step));
    *to = fmin(*to, fmax(-start / step, (side - start) / step));
}

static void draw_lines(struct mr_draw_list *list, const struct path *path, double thickness,
                       uint32_t colour)
{
    size_t end = list->count + MOST_PIECES;
    for (size_t i = 1; i < MR_MIN(path->count, (size_t)MOST_LINES) && list->count < end; i++) {
        struct mr_point start = path->at[i - 1];
        struct mr_point step = {path->at[i].x - start.x, path->at[i].y - start.y};
        double from = 0;
        double to = 1;
        clip(start.x - path->box.x, step.x, path->box.width, &from, &to);
        clip(start.y - path->box.y, step.y, path->box.height, &from, &to);
        int pieces = (int)ceil(fmax(to - from, 0) * hypot(step.x, step.y) / PIECE_LENGTH);
        for (int piece = 0; piece < pieces; piece++) {
            double share = (to - from) / pieces;
            double t = from + piece * share;
            mr_draw_line(list,
                         (struct mr_box){start.x + t * step.x, start.y + t * step.y, share * step.x,
                                         share * step.y},
                         thickness, colour);
        }
    }
}

static void draw_dots(struct mr_draw_list *list, const struct path *path, double width,
                      uint32_t colour)
{
    for (size_t i = 0; i < path->count; i++) {
        if (holds(path->box, path->at[i])) {
            mr_draw_line(list, (struct mr_box){path->at[i].x, path->at[i].y, 0, 0}, width, colour);
        }
    }
}

/* The orbit's first points or its cycle, in a `box` that shows this view at this size. */
static struct path path_of(const struct mr_traced_orbit *traced, bool of_cycle,
                           const struct mr_view *view, struct mr_size size, struct mr_box box)
{
    struct path path = {.box = box};
    size_t count =
        of_cycle ? MR_MIN(traced->period, (uint64_t)MR_TRACED_POINTS) : traced->point_count;
    for (bool has_left = false; path.count < count && !has_left; path.count++) {
        struct mr_point z = (of_cycle ? traced->cycle : traced->points)[path.count];
        struct mr_point pixel = mr_view_pixel_of(view, size, z);
        path.at[path.count] = (struct mr_point){box.x + pixel.x * box.width / size.width,
                                                box.y + pixel.y * box.height / size.height};
        has_left = path.count > 0 && hypot(z.x, z.y) > PLOT_RADIUS; /* later lines are clutter */
    }
    return path;
}

static void draw_warp_outline(struct mr_draw_list *list, struct mr_tile warp, double scale)
{
    for (int is_shadow = 1; is_shadow >= 0; is_shadow--) {
        double line = (is_shadow ? 3 : 1.5) / scale;
        struct mr_box box = {warp.x / scale, warp.y / scale, warp.width / scale,
                             warp.height / scale};
        struct mr_box outer = mr_theme_grow(box, line);
        uint32_t colour = is_shadow ? SHADOW : MR_INK_WARNING;
        mr_draw_box(list, (struct mr_box){outer.x, outer.y, outer.width, line}, 0, colour);
        mr_draw_box(list, (struct mr_box){outer.x, box.y + box.height, outer.width, line}, 0,
                    colour);
        mr_draw_box(list, (struct mr_box){outer.x, outer.y, line, outer.height}, 0, colour);
        mr_draw_box(list, (struct mr_box){box.x + box.width, outer.y, line, outer.height}, 0,
                    colour);
    }
}

void mr_orbit_path_draw(struct mr_draw_list *list, const struct mr_state *state,
                        struct mr_box screen)
{
    const struct mr_traced_orbit *traced = &state->orbit.traced;
    if (traced->warp.width == 0 || !mr_view_same_place(&traced->view, &state->camera.view)) {
        return; /* on a deep view, doubles could not place the points */
    }
    struct path path = path_of(traced, false, &traced->view, traced->size, screen);
    struct path cycle = path_of(traced, true, &traced->view, traced->size, screen);
    draw_lines(list, &path, 2.6, SHADOW);
    draw_dots(list, &path, 6, SHADOW);
    draw_lines(list, &path, 1.1, MR_INK_SOFT);
    draw_dots(list, &path, 4, MR_INK);
    draw_dots(list, &cycle, 10, SHADOW);
    draw_dots(list, &cycle, 7, CYCLE_COLOUR);
    draw_warp_outline(list, traced->warp, traced->size.width / screen.width);
}

/* The whole orbit, however far the window has zoomed, in the disc that |z| <= 2. */
static void draw_plot(struct mr_draw_list *list, const struct mr_traced_orbit *traced,
                      struct mr_box box)
{
    struct mr_view plane;
    mr_view_init(&plane);
    mpfr_set_d(plane.span, 2 * PLOT_RADIUS, MPFR_RNDN);
    struct path path = path_of(traced, false, &plane, (struct mr_size){1, 1}, box);
    struct path cycle = path_of(traced, true, &plane, (struct mr_size){1, 1}, box);
    mr_view_destroy(&plane);
    mr_draw_box(list, mr_theme_grow(box, (2 / PLOT_RADIUS - 1) * box.width / 2), box.width,
                MR_TRACK);
    draw_lines(list, &path, 1, mr_theme_fade(MR_INK_SOFT, 0x70));
    draw_dots(list, &path, 2.5, MR_INK);
    draw_dots(list, &cycle, 4, CYCLE_COLOUR);
    mr_draw_hint(list, box,
                 "The orbit's first points, and any cycle in green. The disc is |z| ≤ 2.");
}

/* The warp's pixels, enlarged. Each is filled for the share of the warp's steps that it worked. */
static void draw_lanes(struct mr_draw_list *list, const struct mr_traced_orbit *traced,
                       struct mr_box box, struct mr_warp_steps steps)
{
    struct mr_tile warp = traced->warp;
    double side = floor(box.width / MR_WARP_COLUMNS);
    for (uint32_t i = 0; i < warp.width * warp.height; i++) {
        uint32_t column = i % warp.width;
        uint32_t row = i / warp.width;
        bool is_own = warp.x + column == traced->column && warp.y + row == traced->row;
        struct mr_box cell = {box.x + column * side, box.y + row * side, side - 2, side - 2};
        mr_draw_box(list, cell, 2, MR_TRACK);
        double worked = cell.height * traced->lanes[i].orbit.n / fmax((double)steps.longest, 1);
        cell.y += cell.height - worked;
        cell.height = worked;
        mr_draw_box(list, cell, 2, is_own ? MR_INK : MR_INK_WARNING);
    }
    mr_draw_hint(list, box,
                 "A GPU runs these 8×4 pixels in step, as one warp, until the last is done. Each "
                 "is filled for the share of that time that it works. The pointer's is white.");
}

static void write_fate(struct mr_panel *panel, const struct mr_orbit_state *orbit)
{
    const struct mr_traced_orbit *traced = &orbit->traced;
    uint64_t steps = 0;
    enum mr_fate fate = mr_traced_orbit_fate(traced, &steps);
    struct mr_row title = mr_panel_row(panel, MR_LINE, NULL);
    struct mr_row note = mr_panel_row(panel, MR_LINE, NULL);
    struct mr_formatted count = mr_format_count(steps);
    if (fate == MR_FATE_ESCAPES) {
        mr_row_append(&title, MR_FONT_BOLD, MR_INK, "Escapes at step %s", count.text);
        mr_row_append(&note, MR_FONT_SMALL, MR_INK_SOFT, "The limit is %s",
                      mr_format_count(traced->view.iterations).text);
    } else if (traced->period > 0) {
        mr_row_append(&title, MR_FONT_BOLD, CYCLE_COLOUR, "Cycles with period %s",
                      mr_format_count(traced->period).text);
        mr_row_append(&note, MR_FONT_SMALL, MR_INK_SOFT, "It never escapes");
    } else if (fate == MR_FATE_UNKNOWN) {
        mr_row_append(&title, MR_FONT_BOLD, MR_INK, "Not escaped by %s", count.text);
        mr_row_append(&note, MR_FONT_SMALL, MR_INK_SOFT,
                      orbit->is_busy ? "Still following it…" : "It was followed no further");
    } else {
        mr_row_append(&title, MR_FONT_BOLD, MR_INK, "Reaches the limit");
        if (traced->escape_step > steps) {
            mr_row_append(&note, MR_FONT_SMALL, MR_INK_SOFT, "It escapes later, near %s",
                          mr_format_count(traced->escape_step).text);
        } else {
            mr_row_append(&note, MR_FONT_SMALL, MR_INK_SOFT, "No cycle was found");
        }
    }
}

void mr_orbit_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                         struct mr_box screen)
{
    const struct mr_traced_orbit *traced = &state->orbit.traced;
    /* Beside the main panel it hides the least of the set. */
    double covered = mr_panels_covered_pixels(state) / list->scale;
    double x =
        fmin(covered > 0 ? covered + 2 * MR_GAP : screen.width, screen.width - MR_MARGIN - WIDTH);
    struct mr_panel panel = mr_panel_begin(list, x, MR_MARGIN, WIDTH);
    if (state->race_has_device || traced->point_count == 0) {
        mr_panel_note(&panel, MR_INK_SOFT, "The orbit waits for the race");
        mr_panel_end(&panel);
        return;
    }
    write_fate(&panel, &state->orbit);
    struct mr_box row = mr_panel_row(&panel, PLOT_SIDE + 2 * MR_GAP, NULL).box;
    draw_plot(list, traced, (struct mr_box){row.x, row.y + MR_GAP, PLOT_SIDE, PLOT_SIDE});
    struct mr_box beside = {row.x + PLOT_SIDE + 2 * MR_GAP, row.y + 1.5 * MR_GAP,
                            row.width - PLOT_SIDE - 2 * MR_GAP, PLOT_SIDE};
    struct mr_warp_steps steps;
    if (mr_traced_orbit_warp_steps(traced, &steps)) {
        draw_lanes(list, traced, beside, steps);
        mr_panel_note(&panel, MR_INK_SOFT,
                      "Under rolled, its GPU warp idles for %s of %s steps (%.0f%%)",
                      mr_format_count(steps.idle).text, mr_format_count(steps.all).text,
                      100 * (double)steps.idle / (double)steps.all);
    } else {
        struct mr_panel text = mr_panel_in(list, beside);
        mr_panel_note(&text, MR_INK_SOFT, "%s",
                      traced->warp.width == 0
                          ? "No warp is shown: this view is too deep for rolled."
                          : "Some pixel of its warp has not finished.");
    }
    mr_panel_end(&panel);
}
