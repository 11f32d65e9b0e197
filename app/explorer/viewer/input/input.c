#include "app/explorer/viewer/input/input.h"

#include "app/explorer/viewer/actions/place_actions.h"
#include "app/explorer/viewer/input/keyboard.h"
#include "app/explorer/viewer/input/zoom_box.h"
#include "app/explorer/viewer/panels/panels.h"
#include "app/explorer/viewer/places/arrival.h"
#include "app/explorer/viewer/places/julia.h"
#include "app/explorer/viewer/save/clipboard.h"
#include "kernels/clock.h"

#define DOUBLINGS_PER_NOTCH 0.5
#define LINES_PER_NOTCH 3
#define HELD_DOUBLINGS_PER_SECOND 2.0
#define CLICK_SLACK 4 /* how far a hand may slip during a click */
#define ALT_GR (KMOD_RALT | KMOD_MODE)

/* True if the pointer has come onto another target, or off one. */
static bool point_at(struct mr_input *input, struct mr_state *state, double x, double y)
{
    struct mr_draw_target before = input->pointed;
    state->panels.pointer_x = x;
    state->panels.pointer_y = y;
    input->pointed = x > 0 ? mr_panels_pointed_target(state) : (struct mr_draw_target){0};
    return input->pointed.action != before.action || input->pointed.value != before.value ||
           input->pointed.hint != before.hint;
}

static bool points_at_panel(const struct mr_input *input, const struct mr_state *state)
{
    const struct mr_draw_list *list = mr_panels_lay_out(state);
    double scale = mr_panels_scale(state);
    for (size_t i = 0; i < list->count; i++) {
        struct mr_box box = list->items[i].box;
        double x = input->x / scale - box.x;
        double y = input->y / scale - box.y;
        if (!list->items[i].text && x >= 0 && x < box.width && y >= 0 && y < box.height) {
            return true;
        }
    }
    return input->pointed.action != NULL;
}

static bool points_at_map(const struct mr_input *input, const struct mr_state *state)
{
    struct mr_box box = state->inset.box;
    return state->camera.view.julia.is_set && input->x >= box.x && input->x < box.x + box.width &&
           input->y >= box.y && input->y < box.y + box.height;
}

/* Moves the point that the inset and the orbit follow. True if either is shown. */
static bool follow(const struct mr_input *input, struct mr_state *state)
{
    if (input->marking || points_at_panel(input, state)) {
        return false;
    }
    state->pointer = (struct mr_point){input->x, input->y};
    return state->orbit.is_shown || (state->inset.is_shown && !state->camera.view.julia.is_set);
}

static bool is_near_press(const struct mr_input *input, double x, double y)
{
    return hypot(x - input->press_x, y - input->press_y) <= CLICK_SLACK * input->scale_y;
}

static void pan(struct mr_input *input, struct mr_state *state, double right, double down)
{
    state->history.is_repeat = input->has_panned;
    mr_history_note(&state->history, MR_CHANGE_MOVE);
    state->history.is_repeat = false;
    input->has_panned = true;
    mr_camera_drag(&state->camera, right, down, mr_now_ms());
}

static void zoom(const struct mr_input *input, struct mr_state *state, double doublings)
{
    mr_history_note(&state->history, MR_CHANGE_MOVE);
    mr_camera_zoom(&state->camera, input->x, input->y, doublings, mr_now_ms());
}

/* The box stays in the window, and has no size while the pointer is near where it began. */
static void stretch_box(const struct mr_input *input, struct mr_state *state)
{
    double x = fmax(fmin(input->x, state->camera.size.width), 0);
    double y = fmax(fmin(input->y, state->camera.size.height), 0);
    state->zoom_box = input->boxing && !is_near_press(input, x, y)
                          ? (struct mr_box){input->press_x, input->press_y, x - input->press_x,
                                            y - input->press_y}
                          : (struct mr_box){0};
}

/* Puts the pointer at the middle of its pixel. Returns true if the window needs drawing. */
static bool move_pointer(struct mr_input *input, struct mr_state *state, int x, int y)
{
    double new_x = (x + 0.5) * input->scale_x;
    double new_y = (y + 0.5) * input->scale_y;
    input->clicks_picture &= is_near_press(input, new_x, new_y);
    if (input->clicking && is_near_press(input, new_x, new_y)) {
        return false;
    }
    input->clicking = false;
    if (input->dragging && (new_x != input->x || new_y != input->y)) {
        pan(input, state, new_x - input->x, new_y - input->y);
    }
    if (input->marking) {
        mr_julia_move_mark(state, (struct mr_point){new_x, new_y}, true);
    }
    input->x = new_x;
    input->y = new_y;
    state->camera.pointer_x = new_x;
    state->camera.pointer_y = new_y;
    stretch_box(input, state);
    bool is_held = input->dragging || input->boxing || input->marking;
    bool changed = point_at(input, state, is_held ? 0 : new_x, new_y) || is_held;
    return follow(input, state) || changed;
}

/* A press on a panel's target is a click, unless the pointer is dragged before the release. */
static void press_left(struct mr_input *input, struct mr_state *state)
{
    input->press_x = input->x;
    input->press_y = input->y;
    input->has_panned = false;
    input->clicking = input->pointed.action != NULL;
    input->clicks_picture = !points_at_panel(input, state);
    input->boxing = input->shifted && input->clicks_picture;
    input->marking = points_at_map(input, state);
    input->dragging = !input->boxing && !input->marking;
    if (input->marking) {
        mr_julia_move_mark(state, (struct mr_point){input->x, input->y}, false);
    }
}

static void forget_press(struct mr_input *input, struct mr_state *state)
{
    input->dragging = input->boxing = input->clicking = input->clicks_picture = false;
    input->marking = false;
    state->zoom_box = (struct mr_box){0};
}

/* SDL's count of `presses` includes drags and clicks on panels, which make no double click. */
static void release_left(struct mr_input *input, struct mr_state *state, int presses)
{
    bool is_double = input->clicks_picture && input->clicked_picture && presses > 1;
    input->clicked_picture = input->clicks_picture && !is_double;
    if (is_double && input->opened_julia) { /* a double click zooms, so its first is undone */
        mr_arrival_step(state, -1);
    }
    input->opened_julia =
        input->clicked_picture && state->inset.box.width > 0 && !state->camera.view.julia.is_set;
    if (input->clicking) {
        ((mr_action_function *)input->pointed.action)(state, input->pointed.value);
    } else if (input->opened_julia) {
        mr_julia_swap(state, 0);
    } else if (is_double) {
        zoom(input, state, input->shifted ? -1 : 1);
    } else if (state->zoom_box.width != 0 || state->zoom_box.height != 0) {
        mr_zoom_box_enter(state);
    }
    forget_press(input, state);
}

/* The side buttons lead back and forward. Back first closes the "Go to" box or the grid. */
static void press_side(struct mr_state *state, int direction)
{
    if (!state->panels.open[MR_PANEL_LINE] && !state->panels.open[MR_PANEL_PLACES]) {
        mr_arrival_step(state, direction);
    } else if (direction < 0) {
        mr_place_actions_close(state, 0);
    }
}

static void handle_button(struct mr_input *input, struct mr_state *state,
                          const SDL_MouseButtonEvent *button)
{
    bool pressed = button->state == SDL_PRESSED;
    move_pointer(input, state, button->x, button->y);
    if (button->button == SDL_BUTTON_LEFT && pressed) {
        press_left(input, state);
    } else if (button->button == SDL_BUTTON_LEFT) {
        release_left(input, state, button->clicks);
    } else if (button->button == SDL_BUTTON_RIGHT) {
        input->zooming = pressed;
    } else if (pressed && (button->button == SDL_BUTTON_X1 || button->button == SDL_BUTTON_X2)) {
        press_side(state, button->button == SDL_BUTTON_X1 ? -1 : 1);
    }
}

static void follow_right_button(const struct mr_input *input, struct mr_state *state)
{
    struct mr_camera *camera = &state->camera;
    double rate = input->shifted ? -HELD_DOUBLINGS_PER_SECOND : HELD_DOUBLINGS_PER_SECOND;
    rate = input->zooming ? rate : 0;
    if (rate != camera->doublings_per_second) {
        mr_history_note(&state->history, MR_CHANGE_MOVE);
        mr_camera_hold_zoom(camera, rate, mr_now_ms());
    }
    if (input->zooming) {
        camera->anchor_x = input->x;
        camera->anchor_y = input->y;
    }
}

static bool is_sign_or_digit(SDL_Keycode key)
{
    return key > SDLK_SPACE && key < SDLK_DELETE && (key < SDLK_a || key > SDLK_z);
}

/*
 * A keycode is what the key types alone, and layouts differ in what Shift and AltGr make of it: ']'
 * is AltGr+9 on a German layout, '+' is Shift+1 on a Swiss one, and ',' is Shift+period on a
 * Russian one. So a key with such a modifier acts only when SDL's text event says which character
 * it typed.
 */
static bool handle_key(struct mr_input *input, struct mr_state *state, const SDL_KeyboardEvent *key)
{
    const SDL_Keysym *symbol = &key->keysym;
    input->shifted = symbol->mod & KMOD_SHIFT;
    input->awaits_text = input->key_acted = false;
    if (key->type == SDL_KEYUP || symbol->mod & (KMOD_LALT | KMOD_GUI)) {
        return false;
    }
    if (input->boxing && symbol->sym == SDLK_ESCAPE) {
        forget_press(input, state);
        return true;
    }
    bool control = symbol->mod & KMOD_CTRL;
    bool modified = symbol->mod & ALT_GR || (input->shifted && is_sign_or_digit(symbol->sym));
    unsigned modifiers = (control ? MR_WITH_CONTROL : 0U) | (input->shifted ? MR_WITH_SHIFT : 0U);
    bool acted = !modified &&
                 mr_keyboard_press(state, symbol->sym, symbol->scancode, modifiers, key->repeat);
    input->key_acted = acted;
    input->awaits_text = !acted && !control;
    input->key = *key;
    return acted;
}

/* If the typed character has no action, Shift is ignored and the plain key's action runs. */
static bool handle_text(struct mr_input *input, struct mr_state *state, const char *text)
{
    if (mr_actions_are_typing(state)) {
        if (!input->key_acted) { /* the key that opened the text box is not typed into it */
            mr_actions_type(state, text);
        }
        input->key_acted = input->awaits_text = false;
        return true;
    }
    if (!input->awaits_text) {
        return false;
    }
    input->awaits_text = false;
    const SDL_Keysym *symbol = &input->key.keysym;
    bool repeat = input->key.repeat;
    return (is_sign_or_digit(text[0]) && text[1] == '\0' &&
            mr_keyboard_press(state, text[0], SDL_SCANCODE_UNKNOWN, 0, repeat)) ||
           (!(symbol->mod & ALT_GR) &&
            mr_keyboard_press(state, symbol->sym, symbol->scancode, 0, repeat));
}

static bool handle_wheel(const struct mr_input *input, struct mr_state *state, double notches)
{
    if (notches == 0) {
        return false;
    }
    if (state->panels.open[MR_PANEL_PLACES]) {
        mr_gallery_scroll(&state->gallery, -notches);
        return true;
    }
    if (points_at_map(input, state)) {
        mr_inset_state_zoom_map(&state->inset, state->camera.view.julia,
                                DOUBLINGS_PER_NOTCH * notches);
        return true;
    }
    double scale = mr_panels_scale(state);
    struct mr_box code = mr_panels_code_room(state, scale);
    if (input->x / scale >= code.x && input->x / scale < code.x + code.width) {
        mr_actions_scroll(state, -(int)copysign(ceil(fabs(notches) * LINES_PER_NOTCH), notches));
    } else {
        zoom(input, state, DOUBLINGS_PER_NOTCH * notches);
    }
    return true;
}

static bool handle_window(struct mr_input *input, struct mr_state *state, Uint8 what)
{
    switch (what) {
    case SDL_WINDOWEVENT_CLOSE:
        state->wants.quit = true;
        return false;
    case SDL_WINDOWEVENT_HIDDEN:
    case SDL_WINDOWEVENT_MINIMIZED:
        state->window.hidden = true;
        return false;
    case SDL_WINDOWEVENT_SHOWN:
    case SDL_WINDOWEVENT_RESTORED:
    case SDL_WINDOWEVENT_MAXIMIZED:
        state->window.hidden = false;
        return true;
    case SDL_WINDOWEVENT_FOCUS_LOST: /* the buttons' release may go elsewhere */
        input->zooming = false;
        forget_press(input, state);
        return true;
    case SDL_WINDOWEVENT_LEAVE:
        input->clicking = false;
        return point_at(input, state, 0, 0);
    default:
        return what == SDL_WINDOWEVENT_EXPOSED || what == SDL_WINDOWEVENT_SIZE_CHANGED;
    }
}

/* Dropped text is refused, since SDL hands it over a line at a time, with the lines' ends lost. */
static bool handle_drop(struct mr_state *state, const SDL_DropEvent *drop)
{
    if (drop->type == SDL_DROPFILE && mr_user_is_file(drop->file)) {
        mr_actions_open_user_file(state, drop->file);
    } else if (drop->type == SDL_DROPFILE) {
        mr_clipboard_open_file(state, drop->file);
    } else {
        mr_state_notify(state, "Only files can be dropped. Copy the text, and press Ctrl+V");
    }
    SDL_free(drop->file);
    return true;
}

static bool dispatch(struct mr_input *input, struct mr_state *state, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT: /* from a signal, unless closing the window has already set `quit` */
        state->wants.interrupted = !state->wants.quit;
        state->wants.quit = true;
        return false;
    case SDL_WINDOWEVENT:
        return handle_window(input, state, event->window.event);
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return handle_key(input, state, &event->key);
    case SDL_TEXTINPUT:
        return handle_text(input, state, event->text.text);
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
        return handle_drop(state, &event->drop);
    case SDL_MOUSEMOTION:
        return move_pointer(input, state, event->motion.x, event->motion.y);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_button(input, state, &event->button);
        return true;
    case SDL_MOUSEWHEEL:
        return handle_wheel(input, state, (double)event->wheel.preciseY);
    default:
        return false;
    }
}

/*
 * Esc and a click stop a flight where it is, but a double click on a tile does not stop the flight
 * that it began. Any other key, or a side button, skips to the flight's end, and then acts.
 */
static bool interrupt_flight(struct mr_state *state, const SDL_Event *event)
{
    if (!mr_camera_is_flying(&state->camera)) {
        return false;
    }
    const SDL_Keysym *symbol = &event->key.keysym;
    if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button < SDL_BUTTON_X1 &&
        event->button.clicks < 2) {
        mr_camera_pan(&state->camera, 0, 0, mr_now_ms());
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat && symbol->sym != SDLK_ESCAPE &&
               (symbol->scancode < SDL_SCANCODE_LCTRL || symbol->scancode > SDL_SCANCODE_RGUI)) {
        mr_arrival_land(state);
    }
    return !mr_camera_is_flying(&state->camera);
}

bool mr_input_handle(struct mr_input *input, struct mr_state *state, const SDL_Event *event)
{
    bool changed = interrupt_flight(state, event);
    changed |= dispatch(input, state, event);
    follow_right_button(input, state);
    return changed;
}
