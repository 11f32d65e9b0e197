/* The window's state and what drives it, for tests that open no window. */
#ifndef MR_TESTS_SUPPORT_VIEWER_FIXTURE_H
#define MR_TESTS_SUPPORT_VIEWER_FIXTURE_H

#include "app/explorer/viewer/input/input.h"
#include "app/explorer/viewer/panels/panels.h"
#include "app/explorer/viewer/worker/schedule.h"
#include "tests/support/support.h"

extern struct mr_state state;
extern struct mr_input input;
extern struct mr_schedule schedule;
extern struct mr_mailbox mailbox;

/* A case between the suite's `set_up`, which calls test_viewer_begin, and test_viewer_end. */
#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, test_viewer_end)

/* Starts afresh, at this view in a window of this size. */
void test_viewer_begin(const char *re, const char *im, const char *span, struct mr_size size);
int test_viewer_end(void **unused);

/* Returns whether the event calls for a new drawing. */
bool send_event(SDL_Event event);

/* Presses the key and lets it go. */
void press_key(SDL_Keycode key, Uint16 modifiers);

/* Lets the schedule look at the state, and returns the kind of its latest request. */
enum mr_job_kind next_job(double now_ms);

/* The first text in the panels that contains these words, or NULL. */
const struct mr_draw_item *shows(const char *words);

/* The topmost thing of this name that can be clicked, or NULL. */
const struct mr_draw_target *button_named(const char *name);

#endif
