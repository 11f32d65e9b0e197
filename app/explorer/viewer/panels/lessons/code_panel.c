/* The code panel (key I): the chosen kernel and its control, as source or as SASS. */
#include "app/explorer/viewer/panels/lessons/sections.h"

static void draw_title(struct mr_panel *panel, const struct mr_state *state)
{
    bool shows_sass = state->code.shows_sass;
    struct mr_row title =
        mr_panels_title(panel, MR_PANEL_CODE, shows_sass ? "Machine code" : "The loops as written");
    mr_button_at_end(&title, MR_BUTTON("SASS", mr_actions_show_sass, true, .is_on = shows_sass,
                                       .hint = "Enter: the machine code of each hot loop"));
    title.box.width += MR_GAP;
    mr_button_at_end(&title, MR_BUTTON("Source", mr_actions_show_sass, false, .is_on = !shows_sass,
                                       .hint = "Enter: the loops as they are written"));
}

static void draw_notes(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_code_listing *chosen = mr_sections_listing(state, false);
    const struct mr_code_listing *control = mr_sections_listing(state, true);
    bool has_facts = chosen && chosen->has_facts;
    if (!state->back_end.device.driver[0]) {
        mr_panel_note(panel, MR_INK_SOFT, "CUDA code%s%s. The CPU runs its own form of it.",
                      has_facts ? " for " : "", has_facts ? chosen->facts.arch : "");
    } else if (has_facts && !chosen->facts.runs) {
        mr_panel_note(panel, MR_INK_WARNING, "CUDA code for %s. The card runs JIT code instead.",
                      chosen->facts.arch);
    } else {
        mr_panel_note(panel, MR_INK_SOFT, "CUDA code%s%s, as it runs on the %s.",
                      has_facts ? " for " : "", has_facts ? chosen->facts.arch : "",
                      state->back_end.device.name);
    }
    if (has_facts && control && control != chosen && control->has_facts &&
        control->facts.hash == chosen->facts.hash) {
        mr_panel_note(panel, MR_INK_WARNING, "These two are the same machine code.");
    }
}

/* The kernels can be picked here too, since this panel may hide the timing panel. */
static void draw_buttons(struct mr_panel *panel, const struct mr_state *state)
{
    struct mr_row row = mr_panel_row(panel, MR_BUTTON_HEIGHT, NULL);
    bool is_cholesky = state->panels.open[MR_PANEL_CHOLESKY];
    size_t chosen = mr_state_code_choice(state, false).index;
    size_t first = is_cholesky ? mr_cholesky_first_variant(state->cholesky.shape) : 0;
    size_t last = is_cholesky ? (size_t)MR_CHOLESKY_tuned : (size_t)MR_VARIANT_tuned;
    for (size_t i = first; i <= last; i++) {
        const char *label =
            is_cholesky ? mr_cholesky_name((enum mr_cholesky_variant)i) : mr_variants[i].name;
        g_autofree char *name = g_strconcat("code of ", label, NULL);
        g_autofree char *hint =
            is_cholesky ? g_strdup("Up, Down: choose a kernel")
                        : g_strdup_printf("%c: %s", mr_variants[i].key, mr_variants[i].idea);
        mr_button_append(
            &row,
            MR_BUTTON(label, is_cholesky ? mr_actions_select_cholesky_row : mr_actions_run_kernel,
                      (int)i, .hint = hint, .name = name, .is_on = i == chosen));
    }
}

struct mr_code_fit mr_code_panel_fit(const struct mr_state *state, struct mr_box room)
{
    return room.width == 0          ? (struct mr_code_fit){0}
           : state->code.shows_sass ? mr_sass_listings_fit(state, room)
                                    : mr_written_loops_fit(state, room);
}

void mr_code_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_title(&panel, state);
    draw_notes(&panel, state);
    mr_panel_gap(&panel, 1.5 * MR_GAP);
    draw_buttons(&panel, state);
    mr_panel_rule(&panel);
    (state->code.shows_sass ? mr_sass_listings_draw : mr_written_loops_draw)(&panel, state, room);
    mr_panel_end(&panel);
}
