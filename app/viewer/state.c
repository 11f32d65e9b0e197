#include "app/viewer/state.h"

#include <stdarg.h>
#include <string.h>

#include "kernels/clock.h"

void mr_state_init(struct mr_state *state, const struct mr_view *view, struct mr_size size)
{
    *state = (struct mr_state){.panels_shown = true, .path = ""};
    mr_board_init(&state->board);
    mr_camera_init(&state->camera, view, size);
}

void mr_state_destroy(struct mr_state *state)
{
    mr_camera_destroy(&state->camera);
}

void mr_state_notify(struct mr_state *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->notice, sizeof state->notice, format, arguments);
    va_end(arguments);
    state->notice_until_ms = mr_now_ms() + 1200 + 45 * (double)strlen(state->notice);
}
