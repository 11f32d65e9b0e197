#include "app/explorer/viewer/panels/timing/answer.h"

#include "app/explorer/viewer/state/timing_status.h"
#include "app/support/number_format.h"

static struct mr_summary time_of(const struct mr_timings *timings, size_t variant)
{
    return mr_timings_measurement(timings, variant).time;
}

static bool has_raced(const struct mr_timings *timings, size_t variant)
{
    return mr_timings_row_status(timings, variant) == MR_ROW_RACED &&
           time_of(timings, variant).samples > 0;
}

static enum mr_verdict verdict_of(const struct mr_timings *timings, size_t variant, size_t other)
{
    if (mr_timings_row_status(timings, variant) == MR_ROW_WRONG) {
        return MR_VERDICT_DIFFERENT_WORK;
    }
    struct mr_summary times[2] = {time_of(timings, variant), time_of(timings, other)};
    return has_raced(timings, variant)
               ? mr_verdict_of(&times[0], &times[1], timings->race.noise_floor)
               : MR_VERDICT_UNCLEAR;
}

static void add_ratio(GString *text, const struct mr_timings *timings, size_t variant)
{
    struct mr_summary own = time_of(timings, variant);
    struct mr_summary control = time_of(timings, timings->control);
    bool is_rough = mr_ratio_is_rough(&own, &control, timings->race.noise_floor);
    g_string_append_printf(text, " (%s)",
                           mr_format_speedup(control.median_ms / own.median_ms, is_rough).text);
}

static void add_effect(GString *text, const struct mr_timings *timings, size_t variant)
{
    static const char *const effects[] = {[MR_VERDICT_UNCLEAR] = "has no clear effect",
                                          [MR_VERDICT_SAME] = "changes nothing",
                                          [MR_VERDICT_FASTER] = "helps",
                                          [MR_VERDICT_SLOWER] = "hurts",
                                          [MR_VERDICT_DIFFERENT_WORK] = "does different work"};
    enum mr_verdict verdict = verdict_of(timings, variant, timings->control);
    g_string_append(text, effects[verdict]);
    if (verdict == MR_VERDICT_FASTER || verdict == MR_VERDICT_SLOWER) {
        add_ratio(text, timings, variant);
    }
}

static void add_effects(GString *text, const struct mr_timings *timings)
{
    enum mr_verdict pragma = verdict_of(timings, MR_VARIANT_pragma5, MR_VARIANT_rolled);
    if (pragma == verdict_of(timings, MR_VARIANT_manual5, MR_VARIANT_rolled) &&
        (pragma == MR_VERDICT_SAME || pragma == MR_VERDICT_UNCLEAR)) {
        g_string_append_printf(text, "neither the pragma nor unrolling by hand %s",
                               pragma == MR_VERDICT_SAME ? "changes anything"
                                                         : "has a clear effect");
        return;
    }
    g_string_append(text, "the pragma ");
    add_effect(text, timings, MR_VARIANT_pragma5);
    g_string_append(text, ", unrolling by hand ");
    add_effect(text, timings, MR_VARIANT_manual5);
}

static bool competes(const struct mr_state *state, size_t variant)
{
    return mr_timings_row_is_listed(&state->timings, state->variant, variant) &&
           has_raced(&state->timings, variant);
}

/* A kernel "is" fastest if it clearly beats all the others, and otherwise only "looks" so. */
static void add_fastest(GString *text, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    size_t best = timings->control;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (competes(state, i) && verdict_of(timings, i, timings->control) == MR_VERDICT_FASTER &&
            time_of(timings, i).median_ms < time_of(timings, best).median_ms) {
            best = i;
        }
    }
    if (best == timings->control) {
        g_string_append_printf(text, "nothing clearly beats %s", mr_variants[best].name);
        return;
    }
    bool has_rival = false;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        has_rival |=
            i != best && competes(state, i) && verdict_of(timings, i, best) != MR_VERDICT_SLOWER;
    }
    g_string_append_printf(text, "%s %s fastest", mr_variants[best].name,
                           has_rival ? "looks" : "is");
    add_ratio(text, timings, best);
}

/* Why there is no answer, or NULL if there is one. */
static const char *obstacle(const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    enum mr_row_status control = mr_timings_row_status(timings, timings->control);
    enum mr_timing_status status = mr_timing_status_of(state);
    if (control == MR_ROW_WRONG) {
        return "The plain loop failed its check, so there is nothing to compare with.";
    }
    if (has_raced(timings, timings->control)) {
        return time_of(timings, timings->control).interrupted
                   ? "Other work is sharing the card, so these times cannot say."
                   : NULL;
    }
    return status == MR_TIMING_MEASURING ? "Measuring…"
           : control == MR_ROW_TOO_SLOW  ? "This view is slow to draw. Click Race to find out."
           : status == MR_TIMING_PAUSED  ? "The timing is paused."
                                         : "The answer comes once the picture is at rest.";
}

struct mr_answer mr_answer_of(const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    const char *why_not = obstacle(state);
    g_autoptr(GString) text = g_string_new(why_not);
    if (!why_not) {
        if (timings->control != MR_VARIANT_rolled) {
            g_string_printf(text, "This view is too deep for the unrolled loops; against %s, ",
                            mr_variants[timings->control].name);
        } else {
            bool is_plain = mr_timings_baseline(timings) == MR_VARIANT_rolled;
            g_string_append(text, is_plain ? "" : "Against rolled, ");
            add_effects(text, timings);
            g_string_append(text, ", and ");
        }
        add_fastest(text, state);
        g_string_append_c(text, '.');
    }
    struct mr_answer answer = {.is_known = !why_not};
    g_strlcpy(answer.text, text->str, sizeof answer.text);
    answer.text[0] = g_ascii_toupper(answer.text[0]);
    return answer;
}
