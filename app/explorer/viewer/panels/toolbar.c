/* The row of buttons at the foot of the window. A button does what its key would do now. */
#include "app/explorer/viewer/panels/panels.h"

#define INSET 6.0
#define FURTHER_WIDTH 130.0 /* of the Julia and Orbit buttons */
#define HEIGHT (MR_BUTTON_HEIGHT + 2 * INSET)

static const struct tool {
    const char *label;
    SDL_Keycode key;
    unsigned modifiers;
    const char *hint;
} tools[] = {
    {"Race", SDLK_b, 0, "B: time the kernels again, for longer"},
    {"Dial", SDLK_r, 0, "R: chart speed against the unroll factor"},
    {"Code", SDLK_i, 0, "I: see the loops and their machine code"},
    {"Cholesky", SDLK_c, 0, "C: ask the same of a small matrix's loops"},
    {"Places", SDLK_m, MR_WITH_SHIFT, "Shift+M: visit a built-in or bookmarked place"},
    {"Screenshot", SDLK_s, 0, "S: save this window, with its timings"},
    {"Poster/film", SDLK_e, MR_WITH_SHIFT,
     "Shift+E: export the fractal without panels, as a picture of any size or as a film"},
    {"?", SDLK_h, 0, "H: list every action and its key"},
};

/* The buttons share the room that their labels leave, so the row is as wide as the main panel. */
static double width_of(const char *label)
{
    size_t count = MR_COUNT(tools);
    double spare = MR_TIMING_PANEL_WIDTH - 3 * MR_GAP;
    for (size_t i = 0; i < count; i++) {
        spare -= mr_theme_text_width(MR_FONT_SMALL, tools[i].label) + MR_GAP;
    }
    return mr_theme_text_width(MR_FONT_SMALL, label) + spare / (double)count;
}

/* The row's scale over the panels' scale. Its boxes are stretched by this, but not its labels. */
static double stretch_of(const struct mr_state *state, struct mr_box screen)
{
    return mr_toolbar_scale(state) * screen.width / state->camera.size.width;
}

bool mr_toolbar_is_alone(const struct mr_open_panels *panels)
{
    return (!panels->timing_shown || panels->compact) && !mr_open_panels_first(panels);
}

struct mr_box mr_toolbar_box(const struct mr_state *state, struct mr_box screen)
{
    double stretch = stretch_of(state, screen);
    double below = state->panels.text_scale > 1 ? MR_GAP : MR_MARGIN; /* large text needs room */
    double width = MR_TIMING_PANEL_WIDTH +
                   (mr_toolbar_is_alone(&state->panels) ? width_of("Panel") + MR_GAP : 0);
    return (struct mr_box){MR_MARGIN * stretch, screen.height - (below + HEIGHT) * stretch,
                           width * stretch, HEIGHT * stretch};
}

/* Draws the button after `last`, which becomes its box. */
static void append(struct mr_draw_list *list, struct mr_box *last, double stretch,
                   struct mr_button button)
{
    last->x += last->width + MR_GAP * stretch;
    last->width = width_of(button.label) * stretch;
    mr_button_draw(list, *last, button);
}

void mr_toolbar_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box screen)
{
    double stretch = stretch_of(state, screen);
    struct mr_box box = mr_toolbar_box(state, screen);
    const struct mr_open_panels *panels = &state->panels;
    struct mr_box near = mr_theme_grow(box, 2 * INSET);
    near.width += FURTHER_WIDTH * stretch;
    if (mr_toolbar_is_alone(panels) && !mr_panels_target(list, near, NULL, 1)) {
        return; /* with the panels hidden, the buttons show only while the pointer is near them */
    }
    if (mr_panels_right_is_free(state)) {
        mr_inset_buttons_draw(list, state, screen);
    }
    struct mr_panel frame = mr_panel_begin(list, box.x, box.y, box.width);
    mr_panel_resize(&frame, box.width, box.height);
    struct mr_box last = {box.x + MR_GAP * stretch, box.y + INSET * stretch, 0,
                          MR_BUTTON_HEIGHT * stretch};
    for (size_t i = 0; i < MR_COUNT(tools); i++) {
        const struct mr_action *action = mr_action_find(state, tools[i].key, tools[i].modifiers);
        action = action ? action : &(const struct mr_action){0}; /* dimmed while keys type text */
        bool is_on = action->run == mr_actions_toggle_panel && panels->open[action->value];
        append(list, &last, stretch,
               MR_BUTTON(tools[i].label, action->run, action->value, .hint = tools[i].hint,
                         .is_on = is_on));
    }
    if (mr_toolbar_is_alone(panels)) {
        append(list, &last, stretch,
               MR_BUTTON("Panel", mr_actions_show_timings, true, .hint = "Tab: show the timings"));
    }
}
