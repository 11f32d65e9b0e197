/* Finds the action of a key, on any layout. */
#ifndef MR_APP_EXPLORER_VIEWER_INPUT_KEYBOARD_H
#define MR_APP_EXPLORER_VIEWER_INPUT_KEYBOARD_H

#include <SDL_keycode.h>

#include "app/explorer/viewer/state/state.h"

/*
 * Runs the key's action, or returns false if it has none. If a key has no action of its own, and is
 * in the digit row or types no ASCII character, it acts as the key in the same place on a US
 * keyboard. The modifiers are MR_WITH_CONTROL and MR_WITH_SHIFT.
 */
bool mr_keyboard_press(struct mr_state *state, SDL_Keycode key, SDL_Scancode place,
                       unsigned modifiers, bool repeat);

#endif
