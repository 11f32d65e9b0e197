/* The inset, and the two buttons that show the inset and the orbit. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/explorer/viewer/places/julia.h"
#include "render/place/motion.h"

#define BORDER 6.0
#define CAPTION_HEIGHT 46.0
#define LEAST_WIDTH 200.0 /* of the picture, whose shape is 4:3 */
#define MOST_WIDTH 280.0

/* They extend the main row of buttons. In a narrow window, only the help panel has them. */
void mr_inset_buttons_draw(struct mr_draw_list *list, const struct mr_state *state,
                           struct mr_box screen)
{
    struct mr_box box = mr_toolbar_box(state, screen);
    double stretch = box.height / (MR_BUTTON_HEIGHT + 2 * BORDER);
    double width = mr_button_width("Julia") * stretch;
    box.x += box.width + 2 * MR_GAP;
    box.width = 2 * width + 5 * MR_GAP * stretch;
    if (state->export.running || box.x + box.width > screen.width) {
        return;
    }
    struct mr_panel frame = mr_panel_begin(list, box.x, box.y, box.width);
    mr_panel_resize(&frame, box.width, box.height);
    struct mr_box button = {box.x + 2 * MR_GAP * stretch, box.y + BORDER * stretch, width,
                            MR_BUTTON_HEIGHT * stretch};
    mr_button_draw(list, button,
                   MR_BUTTON("Julia", mr_actions_toggle, MR_FLAG(inset.is_shown),
                             .hint = state->camera.view.julia.is_set
                                         ? "Y: show where this Julia set's c lies, and move it"
                                         : "Y: show the Julia set of the point under the pointer",
                             .is_on = state->inset.is_shown));
    button.x += button.width + MR_GAP * stretch;
    mr_button_draw(list, button,
                   MR_BUTTON("Orbit", mr_actions_toggle, MR_FLAG(orbit.is_shown),
                             .hint = "W: show what the loop does at the pointer, and in its warp",
                             .is_on = state->orbit.is_shown));
}

struct layout {
    struct mr_box frame, picture, caption;
    bool is_wide; /* it stands under the main panel, with its caption beside its picture */
};

/* Under the main panel it hides none of the set. With no room there, it takes the right corner. */
static struct layout layout_of(const struct mr_state *state, struct mr_box screen)
{
    const struct mr_open_panels *panels = &state->panels;
    double bottom = mr_toolbar_box(state, screen).y - 2 * MR_GAP;
    double top = bottom - 0.75 * MOST_WIDTH - 2 * BORDER;
    if (!mr_toolbar_is_alone(panels) && !mr_open_panels_first(panels) &&
        top - 2 * MR_GAP >= MR_MARGIN + mr_timing_panel_least_height(state)) {
        double taken = BORDER + MOST_WIDTH + 2 * BORDER;
        return (struct layout){{MR_MARGIN, top, MR_TIMING_PANEL_WIDTH, bottom - top},
                               {MR_MARGIN + BORDER, top + BORDER, MOST_WIDTH, 0.75 * MOST_WIDTH},
                               {MR_MARGIN + taken, top + 2 * BORDER,
                                MR_TIMING_PANEL_WIDTH - taken - 2 * BORDER,
                                bottom - top - 4 * BORDER},
                               true};
    }
    double width = 4 * round(CLAMP(screen.width / 4, LEAST_WIDTH, MOST_WIDTH) / 4);
    double x = screen.width - MR_MARGIN - BORDER - width;
    bottom = state->export.running ? mr_export_progress_box(state, screen).y - 2 * MR_GAP : bottom;
    top = bottom - CAPTION_HEIGHT - 0.75 * width;
    return (struct layout){
        {x - BORDER, top - BORDER, width + 2 * BORDER, bottom - top + BORDER},
        {x, top, width, 0.75 * width},
        {x + MR_GAP, bottom - CAPTION_HEIGHT + MR_GAP, width - MR_GAP, 2 * MR_LINE},
        false};
}

static bool is_in_sight(const struct mr_state *state)
{
    return state->inset.is_shown && mr_panels_right_is_free(state);
}

double mr_inset_panel_taken_height(const struct mr_state *state, struct mr_box screen)
{
    struct layout layout = layout_of(state, screen);
    return is_in_sight(state) && layout.is_wide ? layout.frame.height + 2 * MR_GAP : 0;
}

struct mr_box mr_inset_panel_pixels(const struct mr_state *state)
{
    if (!is_in_sight(state)) {
        return (struct mr_box){0};
    }
    double scale = mr_panels_scale(state);
    struct mr_size size = state->camera.size;
    struct mr_box box =
        layout_of(state, (struct mr_box){0, 0, size.width / scale, size.height / scale}).picture;
    return (struct mr_box){round(box.x * scale), round(box.y * scale), round(box.width * scale),
                           round(box.height * scale)};
}

void mr_inset_mark_draw(struct mr_draw_list *list, struct mr_point at)
{
    static const struct {
        double width;
        uint32_t colour;
    } discs[] = {{13, 0x000000B0U}, {10, MR_INK}, {6, 0xFF3D71FFU}};
    for (size_t i = 0; i < MR_COUNT(discs); i++) {
        mr_draw_line(list, (struct mr_box){at.x, at.y, 0, 0}, discs[i].width, discs[i].colour);
    }
}

static void draw_map_mark(struct mr_draw_list *list, const struct mr_state *state,
                          struct mr_box box)
{
    struct mr_julia c = state->camera.view.julia;
    struct mr_point at = mr_view_pixel_of(
        &state->inset.pictured, (struct mr_size){(uint32_t)box.width, (uint32_t)box.height},
        (struct mr_point){c.re, c.im});
    if (at.x >= 0 && at.x <= box.width && at.y >= 0 && at.y <= box.height) {
        mr_inset_mark_draw(list, (struct mr_point){box.x + at.x, box.y + at.y});
    }
}

/* What the user can do with the inset, or what is amiss with it. */
static const char *advice(const struct mr_state *state, bool is_wide)
{
    const struct mr_camera *camera = &state->camera;
    if (state->inset.problem.message[0]) {
        return state->inset.problem.message;
    }
    if (camera->view.julia.is_set) {
        return is_wide ? "Drag the mark to change c. The wheel zooms this map." : "Drag the mark";
    }
    return state->race_has_device                         ? "Waiting for the race"
           : mr_view_is_deep(&camera->view, camera->size) ? "c is rounded to a double"
           : is_wide ? "It follows the pointer. Click to make it the whole view."
                     : "Click to open this set";
}

static void draw_caption(struct mr_draw_list *list, const struct mr_state *state,
                         const struct layout *layout, struct mr_julia c)
{
    bool is_map = state->camera.view.julia.is_set;
    struct mr_panel panel = mr_panel_in(list, layout->caption);
    if (layout->is_wide) {
        mr_panel_paragraph(&panel, MR_FONT_BOLD, MR_INK, is_map ? "Mandelbrot set" : "Julia set");
        mr_panel_gap(&panel, MR_GAP);
        mr_panel_note(&panel, MR_INK, "c = %+.12g", c.re);
        struct mr_row row = mr_panel_line(&panel, MR_FONT_SMALL, NULL);
        mr_row_append(&row, MR_FONT_SMALL, MR_INK, "    %+.12gi", c.im);
        mr_panel_gap(&panel, 2 * MR_GAP);
        mr_panel_note(&panel, MR_INK_SOFT, "%s", advice(state, true));
        panel.y = panel.bottom - MR_BUTTON_HEIGHT;
    } else {
        struct mr_row row = mr_panel_row(&panel, MR_LINE, NULL);
        mr_coordinates_draw_c(&row, MR_LEFT_END, c);
    }
    struct mr_row row = mr_panel_row(&panel, mr_panel_room(&panel), NULL);
    if (is_map) {
        mr_button_at_end(&row,
                         MR_BUTTON("Open", mr_julia_swap, 0, .name = "open map",
                                   .hint = "Shift+Y: go to the Mandelbrot set, as shown here"));
    }
    if (!layout->is_wide) {
        mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK_SOFT, "%s", advice(state, false));
    }
}

void mr_inset_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                         struct mr_box screen)
{
    const struct mr_inset_state *inset = &state->inset;
    bool is_map = state->camera.view.julia.is_set;
    struct layout layout = layout_of(state, screen);
    struct mr_panel frame =
        mr_panel_begin(list, layout.frame.x, layout.frame.y, layout.frame.width);
    mr_panel_resize(&frame, layout.frame.width, layout.frame.height);
    bool has_picture = inset->picture.pixels && inset->pictured.julia.is_set != is_map;
    if (has_picture) {
        mr_draw_picture(list, layout.picture, 6, &inset->picture);
    }
    if (has_picture && is_map) {
        draw_map_mark(list, state, layout.picture);
    }
    mr_panels_target(list, layout.picture, is_map ? NULL : mr_julia_swap, 0);
    mr_draw_name_target(list, "inset");
    draw_caption(list, state, &layout,
                 is_map        ? state->camera.view.julia
                 : has_picture ? inset->pictured.julia
                               : inset->wanted.julia);
}
