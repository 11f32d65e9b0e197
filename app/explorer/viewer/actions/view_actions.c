/* The keys that move the view and set its iteration limit. */
#include "app/explorer/viewer/actions/actions.h"
#include "app/explorer/viewer/places/arrival.h"
#include "app/explorer/viewer/places/julia.h"
#include "app/support/number_format.h"
#include "kernels/clock.h"
#include "render/compute/auto_limit.h"
#include "render/formats/location_file.h"
#include "render/place/location.h"

static void pan_across(struct mr_state *state, int sign)
{
    mr_history_note(&state->history, MR_CHANGE_MOVE);
    mr_camera_pan(&state->camera, sign * round(state->camera.size.height / 10.0), 0, mr_now_ms());
}

static void pan_down(struct mr_state *state, int sign)
{
    mr_history_note(&state->history, MR_CHANGE_MOVE);
    mr_camera_pan(&state->camera, 0, sign * round(state->camera.size.height / 10.0), mr_now_ms());
}

static void zoom(struct mr_state *state, int doublings)
{
    struct mr_size size = state->camera.size;
    mr_history_note(&state->history, MR_CHANGE_MOVE);
    mr_camera_zoom(&state->camera, size.width / 2.0, size.height / 2.0, doublings, mr_now_ms());
}

static void scale_limit(struct mr_state *state, int doublings)
{
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    uint32_t *limit = &state->camera.view.iterations;
    *limit = (uint32_t)fmin(fmax(ldexp(*limit, doublings), 1), MR_MAX_ITERATIONS);
    state->camera.auto_limit = false;
    state->camera.limit_is_fixed = true;
    mr_state_notify(state, "Limit: %s%s", mr_format_count(*limit).text,
                    *limit == MR_MAX_ITERATIONS ? ", the most there can be" : "");
}

static void free_limit(struct mr_state *state, int value)
{
    (void)value;
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    state->camera.auto_limit = state->wants.advice = true;
    state->camera.limit_is_fixed = state->camera.limit_raised = false;
    /* The limit adapts only after a picture, and a huge limit's orbit may never end, so cap it. */
    state->camera.view.iterations = MR_MIN(state->camera.view.iterations, MR_MOST_AUTO_LIMIT);
    mr_state_notify(state, "Limit: automatic");
}

/* A positive sign turns the picture clockwise. */
static void turn(struct mr_state *state, int sign)
{
    mr_history_note(&state->history, MR_CHANGE_MOVE);
    mr_camera_turn(&state->camera, 15 * (state->camera.view.mirror ? -sign : sign), mr_now_ms());
}

static void search(struct mr_state *state, int value)
{
    (void)value;
    state->wants.search = !mr_state_refuses(state, "A dive to a minibrot");
}

/* Goes to the next built-in location, or to `home` if `step` is 0. */
static void visit(struct mr_state *state, int step)
{
    state->location_index = step ? (state->location_index + 1) % mr_location_count() : 0;
    struct mr_error error;
    struct mr_location location;
    mr_location_init(&location);
    bool ok = mr_location_built_in(&location, state->location_index, &error);
    if (ok) {
        if (state->location_index == 0) {
            mr_state_move_beside_panel(state, &location.view);
        }
        mr_arrival_open(state, &location, location.name, MR_ARRIVE_AT_ONCE);
    }
    mr_state_notify(state, "Location: %s", ok ? location.name : error.message);
    mr_location_destroy(&location);
}

const struct mr_action mr_view_actions[] = {
    {"Drag", "pan; with Shift, zoom to a box", .run = NULL},
    {"Double click", "zoom in there; with Shift, out", .run = NULL},
    {"Wheel", "zoom about the pointer", .run = NULL},
    {"Right button", "keep zooming in; with Shift, out", .run = NULL},
    {"← → ↑ ↓", "pan", pan_across, -1, {SDLK_LEFT}, .repeats = true},
    {.run = pan_across, 1, {SDLK_RIGHT}, .repeats = true},
    {.run = pan_down, -1, {SDLK_UP}, .repeats = true},
    {.run = pan_down, 1, {SDLK_DOWN}, .repeats = true},
    {"+  -", "zoom in, out", zoom, 1, {SDLK_PLUS, SDLK_EQUALS, SDLK_KP_PLUS}, .repeats = true},
    {.run = zoom, -1, {SDLK_MINUS, SDLK_KP_MINUS}, .repeats = true},
    {"[  ]", "halve, double the limit", scale_limit, -1, .keys = {SDLK_LEFTBRACKET}},
    {.run = scale_limit, 1, .keys = {SDLK_RIGHTBRACKET}},
    {"A", "let the limit follow the detail", free_limit, .keys = {SDLK_a}},
    {",  .", "turn left, right", turn, -1, {SDLK_COMMA}, .repeats = true},
    {.run = turn, 1, {SDLK_PERIOD}, .repeats = true},
    {"N", "dive to the minibrot at the pointer", search, .keys = {SDLK_n}},
    {"Y  Shift+Y", "the pointer's Julia set; open it", mr_actions_toggle_follower,
     MR_FLAG(inset.is_shown), .keys = {SDLK_y}},
    {.run = mr_julia_swap, .keys = {SDLK_y}, .shift = true},
    {"L", "next built-in location", visit, 1, .keys = {SDLK_l}},
    {"Home", "back to the whole set", visit, 0, .keys = {SDLK_HOME}},
    {"Backspace",
     "back: undo a move or a colour",
     mr_arrival_step,
     -1,
     {SDLK_BACKSPACE},
     .repeats = true},
    {"Shift+Bksp",
     "forward again",
     mr_arrival_step,
     1,
     {SDLK_BACKSPACE},
     .shift = true,
     .repeats = true},
    {"Side buttons", "back, forward", .run = NULL},
    {0},
};
