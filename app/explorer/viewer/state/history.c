#include "app/explorer/viewer/state/history.h"

#include <string.h>

#include "kernels/clock.h"
#include "kernels/portable.h"

#define SLOTS (MR_HISTORY_STEPS + 1)
#define NEW_MOVE_MS 500.0 /* a pause this long makes the next move a step of its own */

void mr_history_init(struct mr_history *history, struct mr_camera *camera,
                     struct mr_palette *palette, struct mr_colour_state *colours,
                     const struct mr_pair_state *pair)
{
    memset(history, 0, sizeof *history);
    history->camera = camera;
    history->palette = palette;
    history->colours = colours;
    history->pair = pair;
    for (size_t i = 0; i < SLOTS; i++) {
        mr_view_init(&history->entries[i].view);
    }
}

void mr_history_destroy(struct mr_history *history)
{
    for (size_t i = 0; i < SLOTS; i++) {
        mr_view_destroy(&history->entries[i].view);
    }
}

/* While the unfair benchmark has the camera, this stores the view that the user will get back. */
static struct mr_history_entry *store_present(struct mr_history *history)
{
    struct mr_history_entry *entry = &history->entries[history->present];
    const struct mr_pair_state *pair = history->pair;
    bool is_lent = mr_pair_state_has_camera(pair, history->camera);
    mr_view_copy(&entry->view, is_lent ? &pair->user_view : &history->camera->view);
    entry->auto_limit = is_lent ? pair->user_auto_limit : history->camera->auto_limit;
    entry->limit_is_fixed = history->camera->limit_is_fixed;
    entry->colours_are_held = history->colours->is_held;
    entry->palette = *history->palette;
    return entry;
}

static struct mr_history_entry *add_step(struct mr_history *history)
{
    struct mr_history_entry *entry = store_present(history);
    history->present = (history->present + 1) % SLOTS;
    history->earlier = MR_MIN(history->earlier + 1, (size_t)MR_HISTORY_STEPS);
    history->later = 0;
    return entry;
}

void mr_history_note(struct mr_history *history, enum mr_change change)
{
    double now_ms = mr_now_ms();
    bool is_same_kind = change == history->change;
    bool continues_move =
        change == MR_CHANGE_MOVE && (mr_camera_is_moving(history->camera) ||
                                     (is_same_kind && now_ms - history->changed_ms < NEW_MOVE_MS));
    if (!continues_move && !(is_same_kind && history->is_repeat)) {
        add_step(history);
    }
    history->change = change;
    history->changed_ms = now_ms;
    history->has_moved |= change != MR_CHANGE_SETTING;
}

bool mr_history_begin_with(struct mr_history *history, const struct mr_location *location)
{
    if (mr_view_equal(&location->view, &history->camera->view)) {
        return false;
    }
    struct mr_history_entry *entry = add_step(history);
    mr_view_copy(&entry->view, &location->view);
    entry->auto_limit = false;
    mr_colour_state_arrive(history->colours, &entry->palette, location);
    return true;
}

/* The entry's palette. An automatic fit is not restored, since the user did not choose it. */
static struct mr_palette palette_of(const struct mr_history_entry *entry,
                                    const struct mr_palette *shown)
{
    struct mr_palette palette = entry->palette;
    if (palette.refits && shown->refits) {
        palette.fit = shown->fit;
    }
    return palette;
}

bool mr_history_step(struct mr_history *history, int direction)
{
    struct mr_camera *camera = history->camera;
    size_t *ahead = direction < 0 ? &history->earlier : &history->later;
    size_t *behind = direction < 0 ? &history->later : &history->earlier;
    store_present(history);
    /* Changes that came to nothing are passed over. */
    for (size_t steps = 1; steps <= *ahead; steps++) {
        size_t slot = (history->present + (direction < 0 ? SLOTS - steps : steps)) % SLOTS;
        const struct mr_history_entry *entry = &history->entries[slot];
        struct mr_palette palette = palette_of(entry, history->palette);
        bool moves = mr_camera_is_moving(camera) || !mr_view_equal(&entry->view, &camera->view);
        if (moves || entry->auto_limit != camera->auto_limit ||
            entry->colours_are_held != history->colours->is_held ||
            palette.refits != history->palette->refits ||
            !mr_palette_equal(&palette, history->palette)) {
            mr_camera_jump(camera, &entry->view);
            camera->auto_limit = entry->auto_limit;
            camera->limit_is_fixed = entry->limit_is_fixed;
            history->colours->is_held = entry->colours_are_held;
            *history->palette = palette;
            history->present = slot;
            history->change = MR_CHANGE_NONE;
            history->has_moved |= moves;
            *ahead -= steps;
            *behind += steps;
            return true;
        }
    }
    return false;
}
