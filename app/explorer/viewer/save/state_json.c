#include "app/explorer/viewer/save/state_json.h"

#include "app/explorer/bench/cholesky_report.h"
#include "render/formats/location_json.h"

/* A row for each kernel that can draw this view, and for any other that has a result on it. */
static json_t *timing_rows(const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    json_t *rows = json_array();
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        struct mr_measurement measurement = mr_timings_measurement(timings, i);
        bool has_result = !measurement.correct || measurement.time.samples > 0;
        bool applies = i < mr_variant_count() && mr_variant_reaches(i, timings->control) &&
                       (mr_variant_is_direct(&mr_variants[i]) || !state->camera.view.julia.is_set);
        if (!has_result && !applies) {
            continue;
        }
        json_t *row = json_pack(
            "{s:s, s:o, s:b, s:o?}", "kernel", mr_variants[i].name, "iterations_per_second",
            mr_report_real_if(has_result && measurement.correct,
                              timings->iterations[mr_variants[i].family] /
                                  measurement.time.median_ms * 1e3),
            "skips_iterations", mr_variants[i].skips, "registers",
            state->back_end.registers[i] >= 0 ? json_integer(state->back_end.registers[i]) : NULL);
        mr_report_add_measurement(row, &measurement);
        json_object_set_new(row, "live", json_boolean(mr_state_row_is_live(state, i)));
        if (measurement.correct && !mr_timings_row_is_judged(timings, i)) {
            json_object_set_new(row, "verdict", json_null());
        }
        if (!has_result) {
            json_object_set_new(row, "correct", json_null());
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *latest_frame(const struct mr_timings *timings)
{
    const struct mr_frame_time *frame = &timings->latest;
    if (frame->scene_id != timings->scene_id) {
        return json_null();
    }
    return json_pack("{s:s, s:f, s:f, s:f}", "kernel", mr_variants[frame->variant].name,
                     "kernel_ms", frame->kernel_ms, "colour_ms", frame->colour_ms, "present_ms",
                     frame->present_ms);
}

static void add_precision(json_t *document, const struct mr_timings *timings)
{
    const struct mr_float_shares *floats = &timings->floats;
    json_object_update_new(
        document,
        json_pack("{s:o, s:o, s:o}", "fp32_per_fp64",
                  mr_report_real_if(timings->fp64_ratio > 0, timings->fp64_ratio),
                  "fp32_differing_share", mr_report_real_if(floats->is_known, floats->differing),
                  "shifted_differing_share", mr_report_real_if(floats->is_known, floats->shifted)));
}

static void add_race(json_t *document, const struct mr_timings *timings, struct mr_size window)
{
    struct mr_size size = mr_timings_size(timings, window);
    double noise_floor = timings->raced ? timings->race.noise_floor : -1;
    json_object_update_new(
        document,
        json_pack("{s:[II], s:o, s:b, s:o}", "timed_size", (json_int_t)size.width,
                  (json_int_t)size.height, "noise_floor",
                  mr_report_real_if(noise_floor >= 0, noise_floor), "raced_all", timings->raced_all,
                  "verdicts_after_ms",
                  mr_report_real_if(timings->verdicts_after_ms > 0, timings->verdicts_after_ms)));
}

/* Null until the chosen case's machine code has been read, or if the case has no lesson. */
static json_t *cholesky_loops(const struct mr_cholesky_state *cholesky)
{
    const struct mr_cholesky_lesson *lesson = mr_cholesky_state_lesson(cholesky);
    return lesson && mr_cholesky_state_has_loops(cholesky) ? mr_cholesky_report_lesson(lesson)
                                                           : json_null();
}

static void add_cholesky(json_t *document, const struct mr_cholesky_state *cholesky)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    json_t *rows = json_array();
    json_t *chart = json_array();
    mr_cholesky_report_rows(rows, race);
    json_object_set_new(document, "cholesky_loops", cholesky_loops(cholesky));
    for (int n = 1; n <= MR_CHOLESKY_MAX_N; n++) {
        mr_cholesky_report_rows(chart, &mr_cholesky_state_series(cholesky)[n]);
    }
    json_object_update_new(document,
                           json_pack("{s:o, s:o?, s:o}", "cholesky", rows, "cholesky_case",
                                     race->count ? mr_cholesky_report_case(race) : NULL,
                                     "cholesky_chart", chart));
}

static json_t *listing_json(const struct mr_code_listing *listing)
{
    const struct mr_hot_code *code = &listing->code;
    bool read = code->count > 0;
    return json_pack("{s:s, s:s?, s:o?, s:o?, s:b}", "kernel", listing->name.text, "arch",
                     listing->has_facts ? listing->facts.arch : NULL, "copies",
                     read && code->iterations ? json_integer(code->iterations) : NULL,
                     "instructions", read ? json_integer((json_int_t)code->count) : NULL, "runs",
                     listing->facts.runs);
}

json_t *mr_state_json(const struct mr_state *state, const struct mr_device *device)
{
    const struct mr_camera *camera = &state->camera;
    const struct mr_variant *shown = mr_state_shown_variant(state);
    bool settled = state->picture.settled && !mr_camera_is_moving(camera) &&
                   !state->colours.is_easing && shown == mr_state_variant(state);
    json_t *document = mr_json_document();
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%FT%T%:z");
    json_object_set_new(document, "date", json_string(date));
    mr_location_json_add(document, &camera->view, &state->palette);
    json_object_update_new(
        document, json_pack("{s:[II], s:s, s:b, s:o, s:s, s:b, s:b, s:b, s:o, s:o}", "size",
                            (json_int_t)camera->size.width, (json_int_t)camera->size.height,
                            "kernel", shown->name, "auto", state->variant == NULL, "device",
                            mr_report_device(device), "present", state->back_end.path, "settled",
                            settled, "paused", state->paused, "raced", state->timings.raced,
                            "timings", timing_rows(state), "frame", latest_frame(&state->timings)));
    json_object_update_new(
        document,
        json_pack("{s:b, s:s, s:o}", "auto_limit", camera->auto_limit, "control",
                  mr_variants[mr_timings_baseline(&state->timings)].name, "differing_share",
                  mr_report_real_if(state->timings.differing >= 0, state->timings.differing)));
    add_precision(document, &state->timings);
    add_race(document, &state->timings, camera->size);
    json_object_set_new(document, "auto_fit", json_boolean(state->palette.refits));
    json_object_set_new(document, "density", json_real(state->window.density));
    json_object_set_new(document, "samples", json_integer(state->picture.samples_shown));
    json_object_set_new(document, "exporting", json_boolean(state->export.running));
    const struct mr_code_listing *listing =
        mr_code_listings_find(&state->code.listings, mr_state_code_choice(state, false).name.text);
    if (state->panels.open[MR_PANEL_CODE] && listing) {
        json_t *code = listing_json(listing);
        json_object_set_new(code, "beside",
                            json_string(mr_state_code_choice(state, true).name.text));
        json_object_set_new(code, "shows", json_string(state->code.shows_sass ? "sass" : "source"));
        json_object_set_new(document, "machine_code", code);
    }
    if (state->panels.open[MR_PANEL_PAIR] && state->pair.result.mask) {
        json_object_set_new(
            document, "unequal_work",
            json_pack("{s:f, s:f, s:s, s:I}", "pragma_ms", state->pair.result.pragma_ms, "hand_ms",
                      state->pair.result.hand_ms, "verdict",
                      mr_verdict_name(state->pair.result.verdict), "differing_pixels",
                      (json_int_t)state->pair.result.differing));
        mr_report_add_clock(json_object_get(document, "unequal_work"),
                            state->pair.result.mended.clock);
    }
    mr_places_json_add(document, state);
    mr_pointer_json_add(document, state);
    const struct mr_save_state *save = &state->save;
    if (state->panels.open[MR_PANEL_SAVE]) {
        json_object_set_new(
            document, "save",
            json_pack("{s:b, s:[i,i], s:o, s:s}", "film", save->is_film, "size",
                      (int)save->size.width, (int)save->size.height, "estimate_ms",
                      save->estimate_ms > 0 ? json_real(save->estimate_ms) : json_null(), "problem",
                      save->problem.message));
    }
    if (state->panels.open[MR_PANEL_DIAL]) {
        json_object_set_new(document, "unroll", mr_dial_json(state));
    }
    if (state->panels.open[MR_PANEL_CHOLESKY]) {
        add_cholesky(document, &state->cholesky);
    }
    mr_user_json_add(document, state);
    return document;
}
