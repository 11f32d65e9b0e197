#include "app/explorer/viewer/input/keyboard.h"

#include "app/explorer/viewer/actions/actions.h"

static SDL_Keycode us_key(SDL_Scancode place)
{
    static const char keys[] = "abcdefghijklmnopqrstuvwxyz1234567890\r\033\b\t -=[]\\#;'`,./";
    bool listed = place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_SLASH;
    return listed ? keys[place - SDL_SCANCODE_A] : SDLK_UNKNOWN;
}

static bool press(struct mr_state *state, SDL_Keycode key, unsigned modifiers, bool repeat)
{
    const struct mr_action *action = mr_action_find(state, key, modifiers);
    bool on_keypad = key >= SDLK_KP_1 && key <= SDLK_KP_9;
    const struct mr_variant *variant =
        action || modifiers & MR_WITH_CONTROL || mr_actions_are_typing(state)
            ? NULL
            : mr_variant_with_key(on_keypad ? key - SDLK_KP_1 + '1' : key);
    if (action && (!repeat || action->repeats)) {
        state->history.is_repeat = repeat;
        action->run(state, action->value);
        state->history.is_repeat = false;
    }
    if (variant && !repeat) {
        mr_actions_pick_kernel(state, variant);
    }
    return action || variant;
}

bool mr_keyboard_press(struct mr_state *state, SDL_Keycode key, SDL_Scancode place,
                       unsigned modifiers, bool repeat)
{
    bool foreign = key == SDLK_UNKNOWN || key > SDLK_DELETE;
    bool digit_row =
        place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0; /* punctuation, on French layouts */
    return press(state, key, modifiers, repeat) ||
           ((foreign || digit_row) && press(state, us_key(place), modifiers, repeat));
}
