#include "app/measure/unroll_curves.h"

#include <math.h>

#include "app/support/number_format.h"

#define CLOSE 0.03 /* a factor within this share of the best speed is as good */

void mr_unroll_curves_init(struct mr_unroll_curves *curves, const struct mr_trial_result *trial,
                           struct mr_size size)
{
    *curves = (struct mr_unroll_curves){.control = trial->measurements[MR_VARIANT_rolled],
                                        .noise_floor = trial->noise_floor,
                                        .size = size};
    for (enum mr_form form = 0; form < MR_FORM_COUNT; form++) {
        for (size_t i = 0; i < MR_FACTOR_COUNT; i++) {
            const struct mr_variant *variant = mr_variant_with_factor(form, mr_factors[i]);
            if (variant) {
                curves->points[form][i] = trial->measurements[mr_variant_index(variant)];
            }
        }
    }
}

const struct mr_measurement *mr_unroll_curves_point(const struct mr_unroll_curves *curves,
                                                    const struct mr_variant *variant)
{
    size_t i = 0;
    while (i + 1 < MR_FACTOR_COUNT && mr_factors[i] != variant->factor) {
        i++;
    }
    return &curves->points[variant->form][i];
}

/* The notable factors of one curve. Each is 0 if there is none, or too few samples to tell. */
struct reading {
    uint32_t best;
    uint32_t as_good;    /* the smallest that is not measurably slower than the best */
    uint32_t turns_down; /* the first past the best from which all are measurably slower */
    bool is_close;       /* `as_good` is close to the best, and not merely too noisy to rank */
    double speedup;      /* of the best */
};

static struct reading read_curve(const struct mr_unroll_curves *curves, enum mr_form form)
{
    const struct mr_measurement *points = curves->points[form];
    size_t best = 0;
    for (size_t i = 1; i < MR_FACTOR_COUNT; i++) {
        best = points[i].speedup > points[best].speedup ? i : best;
    }
    struct reading reading = {points[best].speedup > 0 ? mr_factors[best] : 0,
                              .speedup = points[best].speedup};
    if (mr_summary_is_rough(&points[best].time) || curves->noise_floor < 0) {
        return reading;
    }
    for (size_t i = MR_FACTOR_COUNT; i-- > 0;) {
        if (points[i].speedup <= 0) {
            continue;
        }
        enum mr_verdict verdict =
            mr_verdict_of(&points[i].time, &points[best].time, curves->noise_floor);
        if (verdict != MR_VERDICT_SLOWER) {
            reading.is_close =
                verdict == MR_VERDICT_SAME || log(reading.speedup / points[i].speedup) < CLOSE;
            reading.as_good = mr_factors[i];
        } else if (reading.as_good == 0) {
            reading.turns_down = mr_factors[i];
        }
    }
    return reading;
}

const struct mr_variant *mr_unroll_curves_fastest(const struct mr_unroll_curves *curves)
{
    const struct mr_variant *fastest = NULL;
    double most = 0;
    for (enum mr_form form = 0; form < MR_FORM_COUNT; form++) {
        struct reading reading = read_curve(curves, form);
        fastest = reading.speedup > most ? mr_variant_with_factor(form, reading.best) : fastest;
        most = fmax(most, reading.speedup);
    }
    return fastest;
}

struct mr_unroll_sentence mr_unroll_curves_sentence(const struct mr_unroll_curves *curves,
                                                    enum mr_form form)
{
    struct reading reading = read_curve(curves, form);
    struct mr_unroll_sentence sentence = {""};
    char smallest[48] = "";
    char down[48] = "no fall is measurable";
    if (reading.as_good != reading.best) {
        snprintf(smallest, sizeof smallest,
                 reading.is_close ? "%u is as good; " : "noise hides any gain over %u; ",
                 reading.as_good);
    } else if (reading.best > 1) {
        snprintf(smallest, sizeof smallest, "all below are slower; ");
    }
    if (reading.turns_down) {
        snprintf(down, sizeof down, "it turns down at %u", reading.turns_down);
    }
    if (reading.as_good) {
        snprintf(sentence.text, sizeof sentence.text, "%sN is best at %u (%s); %s%s.",
                 mr_form_names[form], reading.best, mr_format_ratio(reading.speedup).text, smallest,
                 down);
    } else if (reading.best) {
        snprintf(sentence.text, sizeof sentence.text,
                 "%sN seems best at %u (about %s), on too few clean samples to be sure.",
                 mr_form_names[form], reading.best, mr_format_ratio(reading.speedup).text);
    }
    return sentence;
}

static json_t *factor_json(uint32_t factor)
{
    return factor ? json_integer(factor) : json_null();
}

json_t *mr_unroll_curves_json(const struct mr_unroll_curves *curves)
{
    json_t *array = json_array();
    for (enum mr_form form = 0; form < MR_FORM_COUNT; form++) {
        struct reading reading = read_curve(curves, form);
        json_array_append_new(array,
                              json_pack("{s:s, s:o, s:o, s:o, s:s}", "form", mr_form_names[form],
                                        "best_factor", factor_json(reading.best), "as_good_factor",
                                        factor_json(reading.as_good), "turns_down_factor",
                                        factor_json(reading.turns_down), "sentence",
                                        mr_unroll_curves_sentence(curves, form).text));
    }
    return array;
}

void mr_unroll_curves_label_row(json_t *row, const struct mr_variant *variant)
{
    json_object_update_new(row, json_pack("{s:s?, s:o}", "form",
                                          variant->factor ? mr_form_names[variant->form] : NULL,
                                          "factor", factor_json(variant->factor)));
}
