/* The inset and the orbit under the pointer, in a screenshot's JSON. */
#include "app/explorer/viewer/save/state_json.h"
#include "render/place/view_json.h"

static json_t *count_if(bool is_known, uint64_t count)
{
    return is_known ? json_integer((json_int_t)count) : json_null();
}

static json_t *orbit_json(const struct mr_orbit_state *orbit)
{
    const struct mr_traced_orbit *traced = &orbit->traced;
    struct mr_tile warp = traced->warp;
    uint64_t count = 0;
    enum mr_fate fate = mr_traced_orbit_fate(traced, &count);
    struct mr_warp_steps steps;
    bool has_steps = mr_traced_orbit_warp_steps(traced, &steps);
    return json_pack(
        "{s:[ii], s:b, s:o, s:o, s:o?, s:o, s:o}", "pixel", traced->column, traced->row, "settled",
        !orbit->is_busy, "count",
        count_if(fate != MR_FATE_UNKNOWN, fate == MR_FATE_ESCAPES ? count : 0), "period",
        count_if(traced->period > 0, traced->period), "warp",
        warp.width ? json_pack("[iiii]", warp.x, warp.y, warp.width, warp.height) : NULL, "steps",
        count_if(has_steps, steps.all), "idle_steps", count_if(has_steps, steps.idle));
}

void mr_pointer_json_add(json_t *document, const struct mr_state *state)
{
    const struct mr_inset_state *inset = &state->inset;
    if (inset->box.width > 0 && inset->picture.pixels) {
        json_object_set_new(document, "inset",
                            json_pack("{s:o, s:b, s:I}", "view", mr_view_to_json(&inset->pictured),
                                      "settled", !inset->is_busy, "pictures",
                                      (json_int_t)inset->drawn_count));
    }
    if (state->orbit.is_shown && state->orbit.traced.point_count > 0 &&
        mr_view_equal(&state->orbit.traced.view, &state->camera.view)) {
        json_object_set_new(document, "orbit", orbit_json(&state->orbit));
    }
}
