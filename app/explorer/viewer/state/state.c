#include "app/explorer/viewer/state/state.h"

#include <stdarg.h>
#include <string.h>

#include "kernels/clock.h"

#define DEFAULT_SAMPLES 16

/*
 * The set's left and right ends, with a margin; the right end of most Julia sets, which are
 * symmetric; and the narrowest window in which the set is moved
 * clear of a panel.
 */
#define SET_LEFT (-2.08)
#define SET_RIGHT 0.55
#define JULIA_RIGHT 1.8
#define LEAST_ROOMY_WIDTH 800

void mr_state_init(struct mr_state *state, const struct mr_view *view, struct mr_size size)
{
    *state = (struct mr_state){.panels.timing_shown = true,
                               .window.density = 1,
                               .pointer = {size.width / 2.0, size.height / 2.0},
                               .samples = DEFAULT_SAMPLES,
                               .save.sizes = {MR_SAVE_SCREEN, MR_SAVE_1080P},
                               .picture.samples_shown = 1,
                               .back_end.path = ""};
    struct mr_error never;
    mr_palette_built_in(&state->palette, 0, &never);
    mr_cholesky_state_init(&state->cholesky);
    mr_pair_state_init(&state->pair);
    mr_inset_state_init(&state->inset);
    mr_traced_orbit_init(&state->orbit.traced);
    mr_location_init(&state->go.location);
    mr_view_init(&state->measured_view);
    mr_view_init(&state->ghosts.view);
    for (size_t i = 0; i < MR_COUNT(state->placed_homes); i++) {
        mr_view_init(&state->placed_homes[i]);
        state->placed_homes[i].bailout = 0;
    }
    mr_camera_init(&state->camera, view, size);
    mr_history_init(&state->history, &state->camera, &state->palette, &state->colours,
                    &state->pair);
}

void mr_state_destroy(struct mr_state *state)
{
    mr_code_listings_destroy(&state->code.listings);
    mr_cholesky_state_destroy(&state->cholesky);
    mr_pair_state_destroy(&state->pair);
    mr_inset_state_destroy(&state->inset);
    mr_traced_orbit_destroy(&state->orbit.traced);
    mr_gallery_destroy(&state->gallery);
    mr_text_line_clear(&state->go.line);
    mr_location_destroy(&state->go.location);
    g_free(state->go.path);
    g_free(state->user.path);
    mr_view_destroy(&state->measured_view);
    mr_view_destroy(&state->ghosts.view);
    mr_view_destroy(&state->placed_homes[0]);
    mr_view_destroy(&state->placed_homes[1]);
    mr_camera_destroy(&state->camera);
    mr_history_destroy(&state->history);
}

struct mr_palette mr_state_palette_to_save(const struct mr_state *state)
{
    struct mr_palette palette = state->palette;
    if (palette.refits) {
        bool is_measured = mr_view_equal(&state->measured_view, &state->camera.view);
        palette.fit = is_measured ? state->colours.wanted : (struct mr_fit){{0}};
    }
    return palette;
}

bool mr_state_row_is_live(const struct mr_state *state, size_t variant)
{
    const struct mr_timings *timings = &state->timings;
    bool is_drawn = !state->paused && mr_state_variant(state) == &mr_variants[variant];
    return is_drawn && !state->export.running && !mr_state_follows_pointer(state) &&
           !mr_open_panels_stop_frames(&state->panels) &&
           !mr_timings_row_is_raced(timings, variant) && !timings->race_is_shrunk &&
           !timings->rows[variant].wrong;
}

void mr_state_show_panel(struct mr_state *state, enum mr_panel_id panel, bool open)
{
    if (state->panels.open[panel] == open) {
        return;
    }
    state->panels.open[panel] = open;
    state->panels.open[MR_PANEL_PLACES] &= !open || mr_panel_types[panel].covers;
    state->panels.open[MR_PANEL_SAVE] &= !open || panel == MR_PANEL_SAVE;
    if (panel == MR_PANEL_PAIR) {
        (open ? mr_pair_state_open : mr_pair_state_close)(&state->pair, &state->camera);
    } else if (panel == MR_PANEL_SAVE && open) {
        bool types = state->save.sizes[state->save.is_film] == MR_SAVE_TYPED;
        state->panels.typing = types ? MR_PANEL_SAVE : MR_PANEL_NONE;
        state->panels.open[MR_PANEL_LINE] = false;
    } else if (panel == MR_PANEL_CHOLESKY) {
        state->cholesky.failure.message[0] = '\0';
        state->code.scroll = 0;
    } else if (panel == MR_PANEL_CODE) {
        state->code.shows_sass = false;
        state->code.scroll = 0;
    }
}

/* While the dial is open, the code panel shows the kernel of the dial's marked point. */
static const struct mr_variant *examined_variant(const struct mr_state *state)
{
    const struct mr_variant *point =
        state->panels.open[MR_PANEL_DIAL] ? mr_state_dial_point(state) : NULL;
    return point ? point : mr_state_variant(state);
}

static const struct mr_variant *compared_variant(const struct mr_state *state)
{
    const struct mr_variant *chosen = examined_variant(state);
    const struct mr_variant *control = &mr_variants[mr_timings_baseline(&state->timings)];
    const struct mr_variant *own = &mr_variants[chosen->control];
    return control != chosen ? control
           : own != chosen
               ? own
               : &mr_variants[mr_variant_is_direct(chosen) ? MR_VARIANT_pragma5 : MR_VARIANT_bla];
}

struct mr_code_choice mr_state_code_choice(const struct mr_state *state, bool control)
{
    const struct mr_cholesky_state *cholesky = &state->cholesky;
    if (!state->panels.open[MR_PANEL_CHOLESKY]) {
        const struct mr_variant *variant =
            control ? compared_variant(state) : examined_variant(state);
        struct mr_code_choice choice = {.label = variant->name, .index = mr_variant_index(variant)};
        snprintf(choice.name.text, sizeof choice.name.text, "%s%s%.0u", variant->name,
                 variant->code ? MR_VERSION_MARK : "", variant->code ? state->user.swaps : 0);
        return choice;
    }
    enum mr_cholesky_variant other =
        cholesky->selected == MR_CHOLESKY_rolled ? MR_CHOLESKY_guarded : MR_CHOLESKY_rolled;
    enum mr_cholesky_variant variant = control ? other : cholesky->selected;
    struct mr_code_choice choice = {.label = mr_cholesky_name(variant), .index = variant};
    choice.absence = variant > MR_CHOLESKY_tuned ? "This is NVIDIA's code, not ours."
                     : variant < mr_cholesky_first_variant(cholesky->shape) ? "It does not solve."
                     : !mr_cholesky_has_size(variant, cholesky->shape.n)
                         ? "It is not built for this n."
                         : NULL;
    snprintf(choice.name.text, sizeof choice.name.text, "%s",
             mr_cholesky_kernel_name(variant, cholesky->shape).text);
    return choice;
}

static void move_beside_panel(const struct mr_state *state, struct mr_view *home)
{
    struct mr_size size = state->camera.size;
    double covered = state->panels.covered_pixels;
    double span = mpfr_get_d(home->span, MPFR_RNDN);
    double left = home->julia.is_set ? -JULIA_RIGHT : SET_LEFT;
    double right = home->julia.is_set ? JULIA_RIGHT : SET_RIGHT;
    double tip = size.width / 2.0 + (left - mpfr_get_d(home->re, MPFR_RNDN)) * size.height / span;
    if (size.width < LEAST_ROOMY_WIDTH || tip >= covered || covered == 0 ||
        covered > 0.7 * size.width) {
        return;
    }
    span = fmax(span, ceil(8 * (right - left) * size.height / (size.width - covered)) / 8);
    mpfr_set_d(home->span, span, MPFR_RNDN);
    double re = (left + right - covered * span / size.height) / 2;
    mpfr_set_d(home->re, round(64 * re) / 64, MPFR_RNDN); /* rounded, so that it prints briefly */
}

void mr_state_move_beside_panel(struct mr_state *state, struct mr_view *home)
{
    move_beside_panel(state, home);
    mr_view_copy(&state->placed_homes[home->julia.is_set], home);
}

void mr_state_follow_panel(struct mr_state *state, double covered_pixels)
{
    struct mr_view *view = &state->camera.view;
    struct mr_view *placed = &state->placed_homes[view->julia.is_set];
    bool is_resized = mr_size_pixels(state->camera.size) != mr_size_pixels(state->followed_size);
    bool grows = is_resized && covered_pixels > state->panels.covered_pixels;
    state->followed_size = state->camera.size;
    state->panels.covered_pixels = covered_pixels;
    placed->iterations = view->iterations; /* a new limit is not a move */
    if (grows && !mr_camera_is_moving(&state->camera) && mr_view_equal(view, placed)) {
        mr_state_move_beside_panel(state, view);
    }
}

bool mr_state_refuses(struct mr_state *state, const char *name)
{
    if (state->camera.view.julia.is_set) {
        mr_state_notify(state, "%s does not apply to a Julia set", name);
    }
    return state->camera.view.julia.is_set;
}

void mr_state_notify(struct mr_state *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->notice.text, sizeof state->notice.text, format, arguments);
    va_end(arguments);
    state->notice.until_ms = mr_now_ms() + 1200 + 45 * (double)strlen(state->notice.text);
}
