/* The "Go to" box and the grid of places in a screenshot's JSON. */
#include "app/explorer/viewer/save/state_json.h"
#include "app/support/json_text.h"

static json_t *grid_json(const struct mr_gallery *gallery)
{
    json_t *tiles = json_array();
    for (size_t i = 0; i < gallery->count; i++) {
        const struct mr_gallery_tile *tile = &gallery->tiles[i];
        json_array_append_new(tiles, json_pack("{s:o, s:b, s:o}", "name",
                                               mr_json_text(tile->bookmark.name), "drawn",
                                               tile->thumbnail.picture.pixels != NULL, "problem",
                                               mr_json_text(tile->thumbnail.problem)));
    }
    return json_pack("{s:o, s:I, s:I}", "tiles", tiles, "selected", (json_int_t)gallery->selected,
                     "first", (json_int_t)mr_gallery_first(gallery));
}

void mr_places_json_add(json_t *document, const struct mr_state *state)
{
    const struct mr_go_line *go = &state->go;
    if (state->panels.open[MR_PANEL_LINE]) {
        json_object_set_new(
            document, "line",
            json_pack("{s:o, s:o, s:o, s:o}", "text", mr_json_text(mr_text_line_text(&go->line)),
                      "source", mr_json_text(go->source), "preview", mr_json_text(go->said.text),
                      "problem", mr_json_text(go->problem.message)));
    }
    if (state->panels.open[MR_PANEL_PLACES]) {
        json_object_set_new(document, "grid", grid_json(&state->gallery));
    }
}
