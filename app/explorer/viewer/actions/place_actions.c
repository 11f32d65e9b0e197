/* The keys that bookmark places and go to them, and those of the "Go to" box and the grid. */
#include "app/explorer/viewer/actions/place_actions.h"

#include <SDL_clipboard.h>

#include "app/explorer/viewer/places/arrival.h"
#include "app/explorer/viewer/places/destination.h"
#include "app/support/console.h"
#include "render/formats/reader.h"

static void open_line(struct mr_state *state, int renames)
{
    mr_text_line_clear(&state->go.line);
    state->go.renames = renames;
    mr_destination_find(&state->go);
    mr_state_show_panel(state, MR_PANEL_LINE, true);
    state->panels.typing = MR_PANEL_LINE;
}

static void type(struct mr_state *state, const char *text)
{
    if (mr_text_line_insert(&state->go.line, text, &state->go.problem)) {
        mr_destination_find(&state->go);
    }
}

static void paste(struct mr_state *state, int value)
{
    (void)value;
    char *text = SDL_GetClipboardText();
    type(state, text ? text : "");
    SDL_free(text);
}

static void erase(struct mr_state *state, int step)
{
    mr_text_line_erase(&state->go.line, step);
    mr_destination_find(&state->go);
}

static void move_cursor(struct mr_state *state, int step)
{
    mr_text_line_move(&state->go.line, step);
}

static void step_match(struct mr_state *state, int step)
{
    struct mr_go_line *go = &state->go;
    if (go->match_count > 0) {
        mr_destination_choose(go, (go->chosen + go->match_count + (size_t)step) % go->match_count);
    }
}

static void complete(struct mr_state *state, int value)
{
    (void)value;
    if (state->go.match_count > 0) {
        state->go.line.is_selected = true;
        type(state, state->go.matches[state->go.chosen].name);
    }
}

static void finish_renaming(struct mr_state *state)
{
    struct mr_go_line *go = &state->go;
    struct mr_gallery *gallery = &state->gallery;
    g_autofree char *typed = g_strdup(mr_text_line_text(&go->line));
    const char *name = mr_reader_trim(typed);
    if (!mr_bookmark_rename(&go->renamed, name, &go->problem)) {
        mr_say("not renamed: %s", go->problem.message);
        mr_gallery_list_places(gallery, &state->palette);
        return;
    }
    mr_state_show_panel(state, MR_PANEL_LINE, false);
    mr_gallery_list_places(gallery, &state->palette);
    for (size_t i = 0; i < gallery->count; i++) {
        if (strcmp(gallery->tiles[i].bookmark.name, name) == 0) {
            mr_gallery_select(gallery, i);
        }
    }
}

void mr_place_actions_go(struct mr_state *state, int value)
{
    struct mr_go_line *go = &state->go;
    if (value != MR_SELECTED && (size_t)value < go->match_count) {
        mr_destination_choose(go, (size_t)value);
    }
    if (go->renames) {
        finish_renaming(state);
    } else if (go->is_understood && go->location.entries) {
        struct mr_entry_source source = {go->path ? go->path : go->line.text->str,
                                         go->path != NULL};
        mr_arrival_offer(state, go->location.entries, source, &go->problem);
    } else if (go->is_understood) {
        mr_ghosts_read(&state->ghosts, go->path);
        mr_arrival_open(state, &go->location, go->source, MR_ARRIVE_BY_FLIGHT);
    }
}

static void open_gallery(struct mr_state *state, int value)
{
    (void)value;
    bool opens = !state->panels.open[MR_PANEL_PLACES] || state->gallery.source.text;
    if (opens) {
        mr_gallery_list_places(&state->gallery, &state->palette);
        mr_gallery_select(&state->gallery, 0);
    }
    mr_state_show_panel(state, MR_PANEL_PLACES, opens);
}

static void step_tile(struct mr_state *state, int step)
{
    double wanted = (double)state->gallery.selected + step;
    mr_gallery_select(&state->gallery, (size_t)fmax(wanted, 0));
}

static void step_row(struct mr_state *state, int rows)
{
    const struct mr_gallery *gallery = &state->gallery;
    int columns = (int)MR_MAX(gallery->columns, (size_t)1);
    int row = (int)gallery->selected / columns;
    step_tile(state,
              columns * MR_MAX(MR_MIN(rows, ((int)gallery->count - 1) / columns - row), -row));
}

static void step_page(struct mr_state *state, int sign)
{
    step_row(state, sign * (int)state->gallery.rows);
}

/* False if there is no such tile, as when the grid has changed under the pointer. */
static bool select_tile(struct mr_gallery *gallery, int value)
{
    size_t index = value == MR_SELECTED ? gallery->selected : (size_t)value;
    if (index != gallery->selected && index < gallery->count) {
        mr_gallery_select(gallery, index);
    }
    return index < gallery->count;
}

static void complain(struct mr_state *state, const char *what, const struct mr_error *error)
{
    const char *name = state->gallery.tiles[state->gallery.selected].bookmark.name;
    mr_state_notify(state, "%.100s was not %s: %s", name, what, error->message);
    mr_say("%s was not %s: %s", name, what, error->message);
}

void mr_place_actions_open(struct mr_state *state, int value)
{
    struct mr_gallery *gallery = &state->gallery;
    if (value == MR_SELECTED && gallery->asks_to_remove) {
        mr_place_actions_remove(state, value);
    } else if (select_tile(gallery, value)) {
        const struct mr_gallery_tile *tile = &gallery->tiles[gallery->selected];
        struct mr_error error;
        struct mr_location location;
        mr_location_init(&location);
        if (mr_gallery_read(tile, gallery->source, &location, &error)) {
            mr_arrival_open(state, &location, tile->bookmark.name, MR_ARRIVE_BY_FLIGHT);
        } else {
            complain(state, "opened", &error);
        }
        mr_location_destroy(&location);
    }
}

static const struct mr_bookmark *select_bookmark(struct mr_state *state, int value)
{
    const struct mr_bookmark *bookmark =
        select_tile(&state->gallery, value) ? mr_gallery_selected_bookmark(&state->gallery) : NULL;
    if (!bookmark) {
        mr_state_notify(state, "Only places that were kept with M can be renamed or removed");
    }
    return bookmark;
}

void mr_place_actions_rename(struct mr_state *state, int value)
{
    const struct mr_bookmark *bookmark = select_bookmark(state, value);
    if (bookmark) {
        state->gallery.asks_to_remove = false;
        state->go.renamed = *bookmark;
        open_line(state, true);
        type(state, bookmark->name);
        state->go.line.is_selected = true;
    }
}

void mr_place_actions_remove(struct mr_state *state, int value)
{
    struct mr_gallery *gallery = &state->gallery;
    const struct mr_bookmark *bookmark = select_bookmark(state, value);
    gallery->asks_to_remove = bookmark && !gallery->asks_to_remove;
    if (!bookmark || gallery->asks_to_remove) {
        return;
    }
    struct mr_error error;
    if (mr_bookmark_remove(bookmark, &error)) {
        mr_state_notify(state, "Removed %s", bookmark->name);
    } else {
        complain(state, "removed", &error);
    }
    mr_gallery_list_places(gallery, &state->palette);
}

void mr_place_actions_close(struct mr_state *state, int value)
{
    (void)value;
    if (state->panels.open[MR_PANEL_LINE]) {
        mr_state_show_panel(state, MR_PANEL_LINE, false);
    } else if (!state->gallery.asks_to_remove) {
        mr_state_show_panel(state, MR_PANEL_PLACES, false);
    }
    state->gallery.asks_to_remove = false;
}

#define LINE .where = MR_PANEL_LINE
#define EDIT .repeats = true, LINE
#define GRID .where = MR_PANEL_PLACES
#define STEP .repeats = true, GRID

const struct mr_action mr_place_actions[] = {
    {"G", "go to a name, file or coordinates", open_line, .keys = {SDLK_g}},
    {"M", "keep this place", mr_actions_request, MR_FLAG(wants.bookmark), .keys = {SDLK_m}},
    {"Shift+M", "the kept and built-in places", open_gallery, .keys = {SDLK_m}, .shift = true},
    {.run = mr_actions_screenshot, .keys = {SDLK_F12}}, /* since S is only a letter in a text box */

    {.type = type, LINE},
    {"Enter", "accept", mr_place_actions_go, MR_SELECTED, {SDLK_RETURN, SDLK_KP_ENTER}, LINE},
    {"Ctrl+V", "paste", paste, .keys = {SDLK_v}, .control = true, LINE},
    {"Esc", "close", mr_place_actions_close, .keys = {SDLK_ESCAPE}, LINE},
    {.run = paste, .keys = {SDLK_INSERT}, .shift = true, LINE},
    {.run = mr_actions_screenshot, .keys = {SDLK_F12}, LINE},
    {.run = complete, .keys = {SDLK_TAB}, LINE},
    {.run = step_match, -1, {SDLK_UP}, EDIT},
    {.run = step_match, 1, {SDLK_DOWN}, EDIT},
    {.run = move_cursor, -MR_TEXT_CHARACTER, {SDLK_LEFT}, EDIT},
    {.run = move_cursor, MR_TEXT_CHARACTER, {SDLK_RIGHT}, EDIT},
    {.run = move_cursor, -MR_TEXT_WORD, {SDLK_LEFT}, .control = true, EDIT},
    {.run = move_cursor, MR_TEXT_WORD, {SDLK_RIGHT}, .control = true, EDIT},
    {.run = move_cursor, -MR_TEXT_ALL, {SDLK_HOME}, EDIT},
    {.run = move_cursor, MR_TEXT_ALL, {SDLK_END}, EDIT},
    {.run = erase, -MR_TEXT_CHARACTER, {SDLK_BACKSPACE}, EDIT},
    {.run = erase, MR_TEXT_CHARACTER, {SDLK_DELETE}, EDIT},
    {.run = erase, -MR_TEXT_WORD, {SDLK_BACKSPACE, SDLK_w}, .control = true, EDIT},
    {.run = erase, -MR_TEXT_ALL, {SDLK_u}, .control = true, EDIT},
    {.run = mr_actions_request, MR_FLAG(go.line.is_selected), {SDLK_a}, .control = true, LINE},

    {"Enter", "go", mr_place_actions_open, MR_SELECTED, {SDLK_RETURN, SDLK_KP_ENTER}, GRID},
    {"F2", "rename", mr_place_actions_rename, MR_SELECTED, {SDLK_F2, SDLK_r}, GRID},
    {"Delete", "remove", mr_place_actions_remove, MR_SELECTED, {SDLK_DELETE}, GRID},
    {"Esc", "close", mr_place_actions_close, .keys = {SDLK_ESCAPE, SDLK_BACKSPACE}, GRID},
    {.run = step_tile, -1, {SDLK_LEFT}, STEP},
    {.run = step_tile, 1, {SDLK_RIGHT}, STEP},
    {.run = step_row, -1, {SDLK_UP}, STEP},
    {.run = step_row, 1, {SDLK_DOWN}, STEP},
    {.run = step_page, -1, {SDLK_PAGEUP}, STEP},
    {.run = step_page, 1, {SDLK_PAGEDOWN}, STEP},
    {.run = step_tile, -INT_MAX, {SDLK_HOME}, GRID},
    {.run = step_tile, INT_MAX, {SDLK_END}, GRID},
    {0},
};
