#include "app/explorer/viewer/places/last_place.h"

#include <glib.h>

#include "app/explorer/viewer/places/arrival.h"
#include "render/formats/location_file.h"
#include "render/formats/location_json.h"
#include "render/support/output_file.h"

#define FILE_NAME "mandelroll/last-place.json"

static char *file_path(void)
{
    /* The XDG standard says to ignore a relative path, which GLib's function would use. */
    const char *folder = getenv("XDG_STATE_HOME");
    return folder && g_path_is_absolute(folder)
               ? g_build_filename(folder, FILE_NAME, NULL)
               : g_build_filename(g_get_home_dir(), ".local/state", FILE_NAME, NULL);
}

void mr_last_place_offer(struct mr_state *state)
{
    g_autofree char *path = file_path();
    struct mr_error ignored;
    struct mr_location location;
    mr_location_init(&location);
    if (mr_location_file_read(&location, path, (struct mr_location_request){0}, &ignored) &&
        location.has_view && mr_history_begin_with(&state->history, &location) &&
        !state->notice.text[0]) {
        mr_state_notify(state, "Backspace returns to where you quit last time");
    }
    mr_location_destroy(&location);
}

bool mr_last_place_save(struct mr_state *state, struct mr_error *error)
{
    if (!state->history.has_moved) {
        return true;
    }
    mr_arrival_land(state);
    mr_state_show_panel(state, MR_PANEL_PAIR, false);
    g_autofree char *path = file_path();
    g_autofree char *folder = g_path_get_dirname(path);
    struct mr_palette palette = mr_state_palette_to_save(state);
    g_autofree char *text = mr_location_json_text(&state->camera.view, &palette);
    struct mr_output output = {0};
    bool ok = mr_output_prepare_folder(folder, error) && mr_output_open(&output, path, error) &&
              (fputs(text, output.file) != EOF || mr_output_fail(&output, error)) &&
              mr_output_commit(&output, error);
    mr_output_close(&output);
    return ok;
}
