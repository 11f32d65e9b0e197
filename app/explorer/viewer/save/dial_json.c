/* The dial, which is the chart of unroll factors, in a screenshot's JSON. */
#include "app/explorer/viewer/save/state_json.h"

static json_t *count_json(bool known, size_t count)
{
    return known ? json_integer((json_int_t)count) : json_null();
}

static void add_row(json_t *rows, const struct mr_state *state, const struct mr_variant *variant,
                    const struct mr_measurement *measurement)
{
    if (measurement->time.samples == 0 && measurement->verdict != MR_VERDICT_DIFFERENT_WORK) {
        return;
    }
    int registers = state->back_end.registers[mr_variant_index(variant)];
    const struct mr_code_listing *listing =
        mr_code_listings_find(&state->code.listings, variant->name);
    bool read = listing && listing->code.count > 0;
    json_t *row = json_pack("{s:s, s:o, s:o, s:o}", "kernel", variant->name, "registers",
                            count_json(registers >= 0, (size_t)registers), "copies",
                            count_json(read, read ? listing->code.iterations : 0), "loop_bytes",
                            count_json(read, read ? listing->code.bytes : 0));
    mr_unroll_curves_label_row(row, variant);
    mr_report_add_measurement(row, measurement);
    json_array_append_new(rows, row);
}

json_t *mr_dial_json(const struct mr_state *state)
{
    const struct mr_dial_state *dial = mr_state_dial(state);
    const struct mr_unroll_curves *curves = &dial->curves;
    json_t *rows = json_array();
    add_row(rows, state, &mr_variants[MR_VARIANT_rolled], &curves->control);
    for (enum mr_form form = 0; form < MR_FORM_COUNT; form++) {
        for (size_t i = 0; i < MR_FACTOR_COUNT; i++) {
            add_row(rows, state, mr_variant_with_factor(form, mr_factors[i]),
                    &curves->points[form][i]);
        }
    }
    bool complete = dial->is_done && !dial->failure.message[0];
    return json_pack("{s:b, s:[II], s:o, s:o, s:o, s:o}", "complete", complete, "size",
                     (json_int_t)curves->size.width, (json_int_t)curves->size.height, "elapsed_ms",
                     mr_report_real_if(complete, dial->elapsed_ms), "noise_floor",
                     mr_report_real_if(complete && curves->noise_floor >= 0, curves->noise_floor),
                     "curves", mr_unroll_curves_json(curves), "results", rows);
}
