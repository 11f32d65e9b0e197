#include "app/explorer/viewer/save/clipboard.h"

#include <SDL_clipboard.h>
#include <SDL_error.h>
#include <glib.h>
#include <sys/stat.h>

#include "app/explorer/viewer/places/arrival.h"
#include "app/support/console.h"
#include "render/formats/location_file.h"
#include "render/formats/location_writer.h"
#include "render/place/location.h"
#include "render/support/file_name.h"

#define LISTED_BYTES 300

/* Prints the error, and as many of the drawable entries' names as a line has room for. */
static void say_entries(const struct mr_error *error, const char *entries)
{
    g_autoptr(GString) names = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(entries, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        if (!g_str_has_suffix(*line, ")")) { /* brackets mark an entry of another formula */
            g_string_append_printf(names, "%s%s", names->len ? ", " : " It can draw: ", *line);
        }
    }
    mr_say("%s.%.*s%s", error->message, LISTED_BYTES - 1, names->str,
           names->len >= LISTED_BYTES ? "..." : "");
}

static void offer_or_refuse(struct mr_state *state, const struct mr_location *location,
                            struct mr_entry_source source, struct mr_error *error)
{
    if (location->entries && mr_arrival_offer(state, location->entries, source, error)) {
        say_entries(error, location->entries);
        return;
    }
    mr_state_notify(state, "Not opened: %s", error->message);
    mr_say("not opened: %s", error->message);
}

void mr_clipboard_open_file(struct mr_state *state, const char *path)
{
    if (mr_user_is_file(path)) {
        mr_state_notify(state, "Code is never run from a paste. Drop the file on the window");
        return;
    }
    /* A .kfp palette holds a location too. Only its extension says to ignore that location. */
    struct mr_location_request wanted = {.only_palette = mr_file_name_ends_in(path, ".kfp")};
    struct mr_error error;
    struct mr_location location;
    mr_location_init(&location);
    struct stat status;
    bool may_block = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (may_block ? MR_FAIL(&error, "%.200s: this is not an ordinary file", path)
                  : mr_location_file_read(&location, path, wanted, &error)) {
        mr_arrival_open(state, &location, basename(path), MR_ARRIVE_AT_ONCE);
        mr_ghosts_read(&state->ghosts, path);
    } else {
        offer_or_refuse(state, &location, (struct mr_entry_source){(char *)path, true}, &error);
    }
    mr_location_destroy(&location);
}

void mr_clipboard_open_text(struct mr_state *state, const char *text)
{
    g_autofree char *path = mr_file_name_from_text(text);
    if (path) {
        mr_clipboard_open_file(state, path);
        return;
    }
    struct mr_error error;
    struct mr_location location;
    mr_location_init(&location);
    if (mr_location_file_read_bytes(&location, text, strlen(text), (struct mr_location_request){0},
                                    &error)) {
        mr_arrival_open(state, &location, "the pasted text", MR_ARRIVE_AT_ONCE);
    } else {
        mr_error_set(&error, "the pasted text: %s", error.message);
        offer_or_refuse(state, &location, (struct mr_entry_source){(char *)text, false}, &error);
    }
    mr_location_destroy(&location);
}

void mr_clipboard_paste(struct mr_state *state)
{
    char *text = SDL_GetClipboardText();
    if (text && *text) {
        mr_clipboard_open_text(state, text);
    } else {
        mr_state_notify(state, "The clipboard has no text. A picture opens if its file is dropped");
    }
    SDL_free(text);
}

void mr_clipboard_copy(struct mr_state *state)
{
    struct mr_palette palette = mr_state_palette_to_save(state);
    g_autofree char *text =
        mr_location_writer_text(MR_LOCATION_JSON, &state->camera.view, &palette);
    if (SDL_SetClipboardText(text) == 0) {
        mr_state_notify(state, "Copied the location");
    } else {
        mr_state_notify(state, "Not copied: %s", SDL_GetError());
    }
}
