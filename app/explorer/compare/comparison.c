#include "app/explorer/compare/comparison.h"

#include <math.h>
#include <string.h>

#include "kernels/portable.h"

/* How far a quiet machine's times may move between runs. docs/compare.md has the measurements. */
#define CARD_DRIFT 0.03
#define CPU_DRIFT 0.04

/* Heat slows all of a case's kernels alike, by about this much at most. */
#define MOST_SHIFT 0.2
#define FEWEST_SHIFTED_ROWS 3

/*
 * A change in `busy_threads`, the mean number of cores that a run got, is multiplied by this, since
 * other work delays some kernels more than that mean suggests.
 */
#define LOAD_WEIGHT 2

/* `bench` appends "-changed" to the name of a case whose view an option has changed. */
static bool have_one_name(const struct mr_saved_case *a, const struct mr_saved_case *b)
{
    size_t shared = MR_MIN(strlen(a->name), strlen(b->name));
    const char *rest = a->name[shared] ? a->name + shared : b->name + shared;
    return strncmp(a->name, b->name, shared) == 0 && (!*rest || strcmp(rest, "-changed") == 0);
}

static bool have_equal_work(const struct mr_saved_case *a, const struct mr_saved_case *b)
{
    return mr_view_equal(&a->view, &b->view) && a->size.width == b->size.width &&
           a->size.height == b->size.height && a->matrices == b->matrices && a->solves == b->solves;
}

enum likeness { ONLY_CHOICE = 1, SAME_KIND = 2, SAME_PLACE = 4, SAME_WORK = 8, SAME_NAME = 16 };

/* How well two cases match, as a sum of the above; 0 if they have nothing to do with each other. */
static int likeness(const struct mr_comparison *comparison, const struct mr_saved_case *old,
                    const struct mr_saved_case *new)
{
    if (old->is_cholesky || new->is_cholesky) {
        return old->is_cholesky == new->is_cholesky &&have_one_name(old, new) ? SAME_NAME : 0;
    }
    bool only_choice = (comparison->old->is_screenshot && comparison->new->cases->len == 1) ||
                       (comparison->new->is_screenshot && comparison->old->cases->len == 1);
    int sum = have_one_name(old, new) * SAME_NAME + have_equal_work(old, new) * SAME_WORK +
              mr_view_same_place(&old->view, &new->view) * SAME_PLACE + only_choice * ONLY_CHOICE;
    return sum ? sum + (old->is_unroll_chart == new->is_unroll_chart) * SAME_KIND : 0;
}

/* Gives each old case at most one new case, the best matches first. The caller frees the list. */
static const struct mr_saved_case **find_partners(const struct mr_comparison *comparison)
{
    const GPtrArray *olds = comparison->old->cases;
    const GPtrArray *news = comparison->new->cases;
    const struct mr_saved_case **partners = g_new0(const struct mr_saved_case *, olds->len);
    g_autofree bool *taken = g_new0(bool, news->len);
    for (int wanted = 2 * SAME_NAME - 1; wanted > 0; wanted--) {
        for (size_t i = 0; i < olds->len; i++) {
            for (size_t k = 0; !partners[i] && k < news->len; k++) {
                if (!taken[k] && likeness(comparison, olds->pdata[i], news->pdata[k]) == wanted) {
                    partners[i] = news->pdata[k];
                    taken[k] = true;
                }
            }
        }
    }
    return partners;
}

bool mr_comparison_has_one_device(const struct mr_comparison *comparison)
{
    return g_strcmp0(comparison->old->device, comparison->new->device) == 0 &&
           g_strcmp0(comparison->old->detail, comparison->new->detail) == 0;
}

/* The logarithm of old over new, or 0 if either is unknown. */
static double gain_of(double old, double new)
{
    return old > 0 && new > 0 ? log(old / new) : 0;
}

/* The median gain of the case's kernels, which one slowed kernel does not move. */
static double shared_gain(const struct mr_case_pair *pair)
{
    double gains[MR_COUNT(pair->old->rows)];
    size_t count = 0;
    for (size_t i = 0; i < pair->old->row_count; i++) {
        const struct mr_saved_row *old = &pair->old->rows[i];
        const struct mr_saved_row *new = mr_saved_case_find(pair->new, old->kernel);
        if (new && old->time.samples > 0 && new->time.samples > 0) {
            gains[count++] = gain_of(old->time.median_ms, new->time.median_ms);
        }
    }
    return count >= FEWEST_SHIFTED_ROWS ? mr_summarize(gains, count).median_ms : 0;
}

/*
 * Adds to the least drift only for equal work on one CPU, or on one card that was throttled, where
 * load or heat may have changed the times. Between two devices, a shared change is a real result.
 */
static void estimate_drift(const struct mr_comparison *comparison, struct mr_case_pair *pair)
{
    const struct mr_saved_run *old = comparison->old;
    const struct mr_saved_run *new = comparison->new;
    bool on_cards = old->is_on_card && new->is_on_card;
    pair->drift = on_cards ? CARD_DRIFT : CPU_DRIFT;
    if (!mr_comparison_has_one_device(comparison) || !have_equal_work(pair->old, pair->new) ||
        (on_cards && !pair->old->throttled && !pair->new->throttled)) {
        return;
    }
    pair->shift = shared_gain(pair);
    double load = gain_of(pair->old->busy_threads, pair->new->busy_threads);
    double rate = gain_of(old->fp64_per_second, new->fp64_per_second);
    double clock = gain_of(pair->old->clock_mhz, pair->new->clock_mhz);
    double seen = fmax(LOAD_WEIGHT * fabs(load), fmax(fabs(rate), fabs(clock)));
    pair->drift += fmax(fmin(fabs(pair->shift), MOST_SHIFT), seen);
}

static void judge(struct mr_row_pair *row, const struct mr_case_pair *pair, bool on_cards)
{
    const struct mr_summary *old = &row->old->time;
    const struct mr_summary *new = &row->new->time;
    if (!row->old->correct || !row->new->correct || !have_equal_work(pair->old, pair->new)) {
        row->verdict = MR_VERDICT_DIFFERENT_WORK;
        return;
    }
    row->speedup = old->samples > 0 && new->samples > 0 ? old->median_ms / new->median_ms : 0;
    double change = fabs(gain_of(old->median_ms, new->median_ms));
    double doubt = fmax(hypot(mr_summary_uncertainty(old), mr_summary_uncertainty(new)),
                        hypot(pair->old->noise_floor, pair->new->noise_floor));
    /* More samples pin down a run's median, but the next run's may lie anywhere in their spread. */
    double spread = hypot(gain_of(old->q3_ms, old->q1_ms), gain_of(new->q3_ms, new->q1_ms));
    if (change - fmax(doubt, spread) > pair->drift) {
        row->verdict = row->speedup > 1 ? MR_VERDICT_FASTER : MR_VERDICT_SLOWER;
    } else if (change + doubt <= (on_cards ? CARD_DRIFT : CPU_DRIFT)) {
        row->verdict = MR_VERDICT_SAME;
    }
}

static void add_pair(struct mr_comparison *comparison, struct mr_case_pair pair)
{
    pair.name = (comparison->old->is_screenshot ? pair.new : pair.old)->name;
    estimate_drift(comparison, &pair);
    g_array_append_val(comparison->cases, pair);
    for (size_t i = 0; i < pair.old->row_count; i++) {
        const struct mr_saved_row *old = &pair.old->rows[i];
        struct mr_row_pair row = {pair.name, old, mr_saved_case_find(pair.new, old->kernel), 0,
                                  MR_VERDICT_UNCLEAR};
        if (row.new) {
            judge(&row, &pair, comparison->old->is_on_card && comparison->new->is_on_card);
            comparison->verdict_counts[row.verdict]++;
            g_array_append_val(comparison->rows, row);
        }
    }
}

static char *list_cases(const struct mr_saved_run *run)
{
    GString *names = g_string_new("");
    for (size_t i = 0; i < run->cases->len; i++) {
        const struct mr_saved_case *saved = run->cases->pdata[i];
        bool is_window = run->is_screenshot && !saved->is_cholesky && !saved->is_unroll_chart;
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               is_window ? "the window's view" : saved->name);
    }
    return g_string_free(names, false);
}

bool mr_comparison_init(struct mr_comparison *comparison, const struct mr_saved_run *old,
                        const struct mr_saved_run *new, struct mr_error *error)
{
    *comparison =
        (struct mr_comparison){old, new, g_array_new(false, false, sizeof(struct mr_case_pair)),
                               .rows = g_array_new(false, false, sizeof(struct mr_row_pair))};
    g_autofree const struct mr_saved_case **partners = find_partners(comparison);
    for (size_t i = 0; i < old->cases->len; i++) {
        if (partners[i]) {
            add_pair(comparison,
                     (struct mr_case_pair){.old = old->cases->pdata[i], .new = partners[i]});
        }
    }
    g_autofree char *old_names = list_cases(old);
    g_autofree char *new_names = list_cases(new);
    return comparison->rows->len > 0 ||
           MR_FAIL(error, "the runs have no %s in common: %.100s has %.80s, and %.100s has %.80s",
                   comparison->cases->len ? "kernel" : "case", old->path, old_names, new->path,
                   new_names);
}

void mr_comparison_destroy(struct mr_comparison *comparison)
{
    g_clear_pointer(&comparison->cases, g_array_unref);
    g_clear_pointer(&comparison->rows, g_array_unref);
}
