#include "app/tools/sweep/advice.h"

#include <math.h>
#include <string.h>

#include "app/support/number_format.h"
#include "app/tools/sweep/rivals.h"

/* A smaller speed-up may vanish with another compiler, card or input. */
#define LEAST_GAIN 1.03

#define NO_VERDICT "There is no verdict, since the card is shared: try again when it is idle"

/* The rows from which to choose. */
struct candidates {
    const struct mr_sweep *sweep;
    const struct mr_sweep_table *only; /* NULL for all tables of the block size */
    uint32_t block;
    double least_gain;
};

struct pick {
    const struct mr_sweep_table *table;
    const struct mr_sweep_row *row;
};

static double median_of(const struct mr_sweep_row *row)
{
    return row->outcome.measurement.time.median_ms;
}

/*
 * Lower is simpler. A row with no number, such as `full`, ranks just after the factor N if it gave
 * N copies.
 */
static double rank_of(const struct mr_sweep_row *row)
{
    if (row->factor->kind == MR_FACTOR_NUMBER) {
        return row->factor->number;
    }
    return mr_sweep_row_copies(row) == MR_COPIES_UNKNOWN ? HUGE_VAL
                                                         : mr_sweep_row_copies(row) + 0.5;
}

/* Fewer changes are simpler, and then a smaller factor or, across tables, a shorter time. */
static bool is_simpler(const struct mr_sweep *sweep, struct pick a, struct pick b)
{
    size_t a_changes = mr_sweep_changes(sweep, &a.row->code->recipe);
    size_t b_changes = mr_sweep_changes(sweep, &b.row->code->recipe);
    return a_changes != b_changes ? a_changes < b_changes
           : a.table == b.table   ? rank_of(a.row) < rank_of(b.row)
                                  : median_of(a.row) < median_of(b.row);
}

static enum mr_verdict compare(struct pick pick, const struct mr_sweep_row *other)
{
    return mr_verdict_of(&pick.row->outcome.measurement.time, &other->outcome.measurement.time,
                         pick.table->summary.noise_floor);
}

static bool is_in_doubt(const struct mr_sweep *sweep, const struct mr_sweep_row *row)
{
    return row->code->recipe.restricts && sweep->restriction.doubt.message[0];
}

/* Whether the row beats the code as written. If that code fails, every correct row does. */
static bool is_better(const struct candidates *candidates, struct pick pick)
{
    const struct mr_measurement *measurement = &pick.row->outcome.measurement;
    const struct mr_sweep_row *first = pick.table->rows;
    if (!measurement->correct || mr_sweep_row_is_rival(pick.row) ||
        pick.table->stage == MR_STAGE_CONFIRMATION) {
        return false;
    }
    if (is_in_doubt(candidates->sweep, pick.row)) {
        return false;
    }
    if (candidates->only) {
        return pick.table == candidates->only && mr_sweep_row_is_timed(first) &&
               compare(pick, first) == MR_VERDICT_FASTER;
    }
    return pick.table->block == candidates->block &&
           (pick.table->summary.control != 0 || (measurement->verdict == MR_VERDICT_FASTER &&
                                                 measurement->speedup >= candidates->least_gain));
}

/* Moves on to the next row that is better; false if there is none. */
static bool next_better(const struct candidates *candidates, struct pick *pick)
{
    const struct mr_sweep *sweep = candidates->sweep;
    do {
        if (pick->row && pick->row + 1 < pick->table->rows + pick->table->count) {
            pick->row++;
            continue;
        }
        pick->table = pick->table ? pick->table + 1 : sweep->tables;
        if (pick->table == sweep->tables + sweep->table_count) {
            return false;
        }
        pick->row = pick->table->rows;
    } while (!is_better(candidates, *pick));
    return true;
}

/* Among the better rows, the simplest that is not slower than the fastest; or NULLs. */
static struct pick choose(const struct candidates *candidates)
{
    struct pick fastest = {0};
    for (struct pick pick = {0}; next_better(candidates, &pick);) {
        fastest = !fastest.row || median_of(pick.row) < median_of(fastest.row) ? pick : fastest;
    }
    struct pick chosen = fastest;
    for (struct pick pick = {0}; fastest.row && next_better(candidates, &pick);) {
        if (is_simpler(candidates->sweep, pick, chosen) &&
            compare(pick, fastest.row) != MR_VERDICT_SLOWER) {
            chosen = pick;
        }
    }
    return chosen;
}

const struct mr_sweep_row *mr_advice_winner(const struct mr_sweep *sweep,
                                            const struct mr_sweep_table *table)
{
    return choose(&(struct candidates){.sweep = sweep, .only = table}).row;
}

static bool is_all_one_code(const struct mr_sweep *sweep)
{
    bool same = sweep->plan.macro_count == 0;
    for (size_t t = 0; t < sweep->table_count; t++) {
        same &= mr_sweep_table_is_one_code(&sweep->tables[t]);
    }
    return same;
}

static void say_recipe(const struct mr_sweep *sweep, const struct mr_recipe *recipe, GString *text)
{
    bool first = !recipe->restricts;
    if (recipe->restricts) {
        g_string_append_printf(text, "Mark the pointer parameters `__restrict__` at %s:%u",
                               basename(sweep->restriction.file->path),
                               sweep->restriction.kernel->line);
    }
    for (size_t i = 0; i < sweep->loop_count; i++) {
        const struct mr_factor *factor = &sweep->plan.factors[recipe->factors[i]];
        if (factor->kind == MR_FACTOR_AS_WRITTEN) {
            continue;
        }
        if (factor->kind == MR_FACTOR_NONE) {
            g_string_append_printf(text, "%s the pragma", first ? "Remove" : ", and remove");
        } else {
            g_string_append_printf(text, "%s `#pragma %s`", first ? "Write" : ", and write",
                                   factor->pragma);
        }
        g_string_append_printf(text, " before the loop at %s:%u",
                               basename(sweep->loops[i].site.file->path),
                               sweep->loops[i].site.line);
        first = false;
    }
    for (size_t i = 0; recipe->setting > 0 && i < sweep->plan.macro_count; i++, first = false) {
        const char *name = sweep->plan.macros[i].name;
        const char *value = mr_plan_value(&sweep->plan, recipe->setting, i);
        if (sweep->macro_files[i]) {
            g_string_append_printf(text, "%s %s as %s in %s", first ? "Define" : ", and define",
                                   name, value, basename(sweep->macro_files[i]->path));
        } else {
            g_string_append_printf(text, "%s with -D%s=%s", first ? "Compile" : ", and compile",
                                   name, value);
        }
    }
}

/* The fastest of many variants was partly lucky, so the figures come from its second trial. */
static void say_change(const struct mr_sweep *sweep, struct mr_advice *advice, GString *text)
{
    const struct mr_sweep_table *again = advice->confirmation;
    const struct mr_sweep_row *row = again ? &again->rows[1] : advice->row;
    const struct mr_measurement *measurement = &row->outcome.measurement;
    if (again && measurement->card_is_shared) {
        g_string_append(text, NO_VERDICT);
        advice->row = NULL;
        return;
    }
    if (again && (measurement->verdict != MR_VERDICT_FASTER || measurement->speedup < LEAST_GAIN)) {
        g_string_append_printf(text, "Nothing is worth a change: the best variant, at %s, ",
                               mr_format_ratio(advice->row->outcome.measurement.speedup).text);
        if (measurement->speedup <= 0) {
            g_string_append(text, "did not give the same result when it was run again");
        } else if (measurement->verdict == MR_VERDICT_UNCLEAR) {
            g_string_append_printf(text, "came to %s on fresh samples, which is within the noise",
                                   mr_format_ratio(measurement->speedup).text);
        } else {
            g_string_append_printf(
                text, "came to %s on fresh samples, and a change must gain %.0f%%",
                mr_format_ratio(measurement->speedup).text, 100 * (LEAST_GAIN - 1));
        }
        advice->row = NULL;
        return;
    }
    say_recipe(sweep, &row->code->recipe, text);
    g_string_append_printf(text, ": it takes %s", mr_format_time(median_of(row)).text);
    if (advice->table->summary.control != 0) {
        g_string_append(text, ", and what is written does not run");
        return;
    }
    advice->speedup = measurement->speedup;
    g_string_append_printf(text, " instead of %s, %s as fast",
                           mr_format_time(median_of(row) * measurement->speedup).text,
                           mr_format_ratio(measurement->speedup).text);
}

static void say_no_change(const struct mr_sweep *sweep, const struct mr_sweep_table *lead,
                          GString *text)
{
    double small_gain = 0;
    bool unclear = false;
    bool left_out = false;
    bool shared = false;
    for (size_t t = 0; t < sweep->table_count; t++) {
        const struct mr_sweep_table *table = &sweep->tables[t];
        for (size_t i = 0; table->block == lead->block && i < table->count; i++) {
            const struct mr_measurement *measurement = &table->rows[i].outcome.measurement;
            if (mr_sweep_row_is_rival(&table->rows[i]) || is_in_doubt(sweep, &table->rows[i])) {
                continue;
            }
            unclear |= measurement->verdict == MR_VERDICT_UNCLEAR && measurement->speedup > 1.02;
            shared |= measurement->card_is_shared;
            left_out |= measurement->verdict == MR_VERDICT_DIFFERENT_WORK;
            if (measurement->verdict == MR_VERDICT_FASTER) {
                small_gain = fmax(small_gain, measurement->speedup);
            }
        }
    }
    if (shared) {
        g_string_append(text, NO_VERDICT);
        return;
    }
    if (mr_sweep_varies_nothing(sweep)) {
        g_string_append_printf(
            text, "The kernel takes %s%s", mr_format_time(median_of(lead->rows)).text,
            mr_plan_only_races(&sweep->plan) ? " as written" : ", and has no loop to unroll");
        return;
    }
    g_string_append_printf(
        text, "%s %sbeats what is written (%s)",
        sweep->rival_count > 0 || sweep->restriction.doubt.message[0] ? "No factor" : "Nothing",
        left_out ? "that gives the same result " : "", mr_format_time(median_of(lead->rows)).text);
    if (small_gain > 0) {
        g_string_append_printf(text,
                               " by more than %.1f%%, which is too small to be worth a change",
                               100 * (small_gain - 1));
    } else if (is_all_one_code(sweep) || unclear) {
        g_string_append(text, unclear ? " by more than the noise of this run"
                                      : ": every variant is the same machine code");
    }
}

/* One run cannot prove __restrict__ for all input, and where it leaves doubt, only the gain is
 * told. */
static void say_promise(const struct mr_sweep *sweep, const struct mr_advice *advice, GString *text)
{
    if (advice->row && advice->row->code->recipe.restricts) {
        g_string_append(text,
                        " `__restrict__` promises that a buffer which the kernel writes is reached "
                        "through one parameter alone, as it was in every launch of this run.");
    }
    const struct mr_sweep_row *best = NULL;
    double speedup = LEAST_GAIN * (advice->row ? advice->speedup : 1);
    for (size_t t = 0;
         advice->table && !mr_sweep_table_has_no_output(sweep->tables) && t < sweep->table_count;
         t++) {
        for (size_t i = 0; i < sweep->tables[t].count; i++) {
            const struct mr_sweep_row *row = &sweep->tables[t].rows[i];
            const struct mr_measurement *measurement = &row->outcome.measurement;
            if (is_in_doubt(sweep, row) && measurement->verdict == MR_VERDICT_FASTER &&
                measurement->speedup >= speedup) {
                best = row;
                speedup = measurement->speedup;
            }
        }
    }
    if (best) {
        g_string_append_printf(
            text,
            " With `__restrict__` on its pointer parameters%s, it is %s as fast as written. That "
            "is right only if a buffer which the kernel writes is reached through one parameter "
            "alone, and %s, so it is left out of the patch.",
            mr_sweep_changes(sweep, &best->code->recipe) > 1 ? " too" : "",
            mr_format_ratio(speedup).text, sweep->restriction.doubt.message);
    }
}

/* Picks the fastest block size. Returns whether any size gave results that vary between runs. */
static bool find_best(const struct mr_sweep *sweep, struct mr_advice *advice)
{
    bool unsteady = false;
    double least_ms = HUGE_VAL;
    for (size_t t = 0; t < sweep->table_count; t++) {
        const struct mr_sweep_table *table = &sweep->tables[t];
        advice->confirmation = table->stage == MR_STAGE_CONFIRMATION ? table : NULL;
        if (!mr_sweep_table_leads(sweep, table) || !table->summary.timed) {
            continue;
        }
        struct pick best = choose(&(struct candidates){sweep, NULL, table->block, LEAST_GAIN});
        if (!table->rows[table->summary.control].outcome.checked) {
            unsteady = true;
        } else if (median_of(best.row ? best.row : table->rows) < least_ms) {
            least_ms = median_of(best.row ? best.row : table->rows);
            advice->table = best.row ? best.table : table;
            advice->row = best.row;
        }
    }
    return unsteady;
}

struct mr_advice mr_advice_of(const struct mr_sweep *sweep)
{
    struct mr_advice advice = {0};
    bool unsteady = find_best(sweep, &advice);
    g_autoptr(GString) text = g_string_new("");
    if (advice.table && sweep->replay && mr_sweep_table_has_no_output(sweep->tables)) {
        g_string_append(text, "Nothing is recommended, since a launch that changes no memory "
                              "cannot show that a variant is right; --launch picks another");
        advice.row = NULL;
    } else if (advice.row) {
        say_change(sweep, &advice, text);
    } else if (advice.table) {
        say_no_change(sweep, advice.table, text);
    } else if (sweep->untimed.message[0]) {
        g_string_append_printf(
            text, "%s was timed: %s",
            is_all_one_code(sweep) ? "Every variant is the same machine code, and none" : "Nothing",
            sweep->untimed.message);
    } else {
        g_string_append(
            text, unsteady
                      ? "Nothing is recommended, since results that change from run to run cannot "
                        "be compared"
                      : "No variant ran, so there is nothing to recommend");
    }
    if (advice.table && sweep->plan.shape_count > 1) {
        g_string_append_printf(text, ", with blocks of %s, the size that took the least time",
                               mr_extent_name(advice.table->shape->block).text);
    }
    g_string_append_c(text, '.');
    say_promise(sweep, &advice, text);
    mr_rivals_say(sweep, advice.table ? advice.table->block : 0, text);
    g_strlcpy(advice.sentence, text->str, sizeof advice.sentence);
    return advice;
}

/* The advised factor for a loop, as an index into the plan's factors. */
static uint8_t factor_of(const struct mr_advice *advice, size_t loop)
{
    return advice->row ? advice->row->code->recipe.factors[loop] : 0;
}

const struct mr_sweep *mr_advice_conflict(const struct mr_sweep *const *sweeps, size_t index)
{
    const struct mr_sweep *sweep = sweeps[index];
    struct mr_advice own = mr_advice_of(sweep);
    for (const struct mr_sweep *const *earlier = sweeps; *earlier != sweep; earlier++) {
        struct mr_advice other = mr_advice_of(*earlier);
        for (size_t i = 0; i < sweep->loop_count; i++) {
            const struct mr_loop_site *a = &sweep->loops[i].site;
            for (size_t k = 0; k < (*earlier)->loop_count; k++) {
                const struct mr_loop_site *b = &(*earlier)->loops[k].site;
                if (a->line == b->line && strcmp(a->file->path, b->file->path) == 0 &&
                    factor_of(&own, i) != factor_of(&other, k)) {
                    return *earlier;
                }
            }
        }
    }
    return NULL;
}
