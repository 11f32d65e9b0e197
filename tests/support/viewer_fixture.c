#include "tests/support/viewer_fixture.h"

struct mr_state state;
struct mr_input input;
struct mr_schedule schedule;
struct mr_mailbox mailbox;

void test_viewer_begin(const char *re, const char *im, const char *span, struct mr_size size)
{
    struct mr_view view;
    test_view(&view, re, im, span);
    mr_state_init(&state, &view, size);
    mr_view_destroy(&view);
    input = (struct mr_input){.scale_x = 1, .scale_y = 1};
    mr_schedule_init(&schedule);
    mr_mailbox_init(&mailbox, NULL);
}

int test_viewer_end(void **unused __attribute__((unused)))
{
    mr_mailbox_destroy(&mailbox);
    mr_schedule_destroy(&schedule);
    mr_state_destroy(&state);
    return 0;
}

bool send_event(SDL_Event event)
{
    return mr_input_handle(&input, &state, &event);
}

void press_key(SDL_Keycode key, Uint16 modifiers)
{
    send_event((SDL_Event){.key = {SDL_KEYDOWN, .keysym = {.sym = key, .mod = modifiers}}});
    send_event((SDL_Event){.key = {SDL_KEYUP, .keysym = {.sym = key, .mod = modifiers}}});
}

enum mr_job_kind next_job(double now_ms)
{
    mr_schedule_follow(&schedule, &state, false, now_ms);
    mr_schedule_dispatch(&schedule, &state, &mailbox, now_ms);
    return schedule.request.kind;
}

const struct mr_draw_item *shows(const char *words)
{
    const struct mr_draw_list *list = mr_panels_lay_out(&state);
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].text && strstr(list->items[i].text, words)) {
            return &list->items[i];
        }
    }
    return NULL;
}

const struct mr_draw_target *button_named(const char *name)
{
    const struct mr_draw_list *list = mr_panels_lay_out(&state);
    for (size_t i = list->target_count; i-- > 0;) {
        if (strcmp(list->targets[i].name, name) == 0) {
            return &list->targets[i];
        }
    }
    return NULL;
}
