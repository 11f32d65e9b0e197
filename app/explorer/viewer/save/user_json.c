/* The user's loop in a screenshot's JSON. The program never reads this part back. */
#include "app/explorer/viewer/save/state_json.h"
#include "app/measure/report.h"
#include "app/support/json_text.h"

static json_t *versions_json(const struct mr_state *state)
{
    struct mr_scene scene = mr_scene_of(&state->camera.view, state->camera.size);
    json_t *versions = json_array();
    for (size_t i = 0; i < state->user.record_count; i++) {
        const struct mr_user_record *record = &state->user.records[i];
        json_array_append_new(
            versions,
            json_pack("{s:i, s:b, s:o, s:b, s:o?, s:o}", "version", (int)record->number, "correct",
                      !record->is_wrong, "median_ms",
                      mr_report_real_if(record->time.median_ms > 0, record->time.median_ms),
                      "on_this_view", mr_scene_equal(&record->scene, &scene), "timed_size",
                      record->time.samples ? json_pack("[II]", (json_int_t)record->timed_size.width,
                                                       (json_int_t)record->timed_size.height)
                                           : NULL,
                      "speedup",
                      mr_report_real_if(record->rolled_ms > 0,
                                        record->rolled_ms / record->time.median_ms)));
    }
    return versions;
}

void mr_user_json_add(json_t *document, const struct mr_state *state)
{
    static const char *const statuses[] = {"", "building", "running", "refused", "gone"};
    const struct mr_user_state *user = &state->user;
    if (!user->path) {
        return;
    }
    bool has_problem = user->status == MR_USER_REFUSED || user->status == MR_USER_GONE;
    json_t *loop = user->version ? mr_user_version_json(user->version) : json_object();
    json_object_update_new(
        loop, json_pack("{s:o, s:s, s:o, s:o?, s:o, s:o, s:o?}", "file", mr_json_text(user->path),
                        "status", statuses[user->status], "problem",
                        mr_json_text(has_problem ? user->problem.message : NULL), "line",
                        has_problem && user->line ? json_integer(user->line) : NULL, "versions",
                        versions_json(state), "save_to_frame_ms",
                        mr_report_real_if(user->first_frame_ms > 0, user->first_frame_ms), "check",
                        mr_user_state_is_checked(user, state->timings.scene_id)
                            ? mr_user_outcome_json(user->version, user->check.outcome)
                            : NULL));
    json_object_set_new(document, "user_loop", loop);
}
