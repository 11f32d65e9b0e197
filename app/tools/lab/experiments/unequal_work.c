#include "app/tools/lab/experiment.h"

#include "app/support/number_format.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/lab/unequal_pair.h"

#define PIXELS (1024U * 1024U)
#define THREADS 256U

enum { LONG, SHORT };
enum { PRAGMA, HAND, ROLLED, FREE, FREE_HAND, HAND_SHORT, HAND_SHORT_TIMED, PRAGMA_SHORT, ROWS };

static const struct {
    const char *symbol;
    size_t build;
    uint32_t written; /* updates in the source loop's body */
} forms[ROWS] = {
    [PRAGMA] = {"pragma5", LONG, 1},
    [HAND] = {"by_hand", LONG, 5},
    [ROLLED] = {"rolled", LONG, 1},
    [FREE] = {"no_pragma", LONG, 1},
    [FREE_HAND] = {"by_hand_no_pragma", LONG, 5},
    [HAND_SHORT] = {"by_hand", SHORT, 5},
    [HAND_SHORT_TIMED] = {"by_hand", SHORT, 5},
    [PRAGMA_SHORT] = {"pragma5", SHORT, 1},
};

static const struct mr_machine_loop *hot_loop_of(const struct mr_experiment_build *builds,
                                                 size_t row)
{
    return mr_hot_loop_find(mr_experiment_kernel(&builds[forms[row].build], forms[row].symbol));
}

/* 0 if the count is unknown, or there is no loop. */
static uint32_t updates_of(const struct mr_experiment_build *builds, size_t row)
{
    const struct mr_machine_loop *loop = hot_loop_of(builds, row);
    return loop ? loop->copies * forms[row].written : 0;
}

static void add_rows(struct mr_lab *lab, const struct mr_experiment_build *builds,
                     const struct mr_cubin_trial *trial)
{
    for (size_t i = 0; i < ROWS; i++) {
        if (i == HAND_SHORT_TIMED) {
            continue;
        }
        const struct mr_experiment_build *build = &builds[forms[i].build];
        struct mr_measurement measurement = trial->result.measurements[i];
        if (i == HAND_SHORT) {
            measurement.time = trial->result.measurements[HAND_SHORT_TIMED].time;
        }
        uint32_t updates = updates_of(builds, i);
        mr_experiment_add_row(
            lab,
            json_pack("{s:s, s:i, s:o?, s:i, s:o?}", "kernel", forms[i].symbol, "limit",
                      build->value, "updates_a_trip", updates ? json_integer(updates) : NULL,
                      "registers", mr_experiment_kernel(build, forms[i].symbol)->kernel->registers,
                      "pixels_changed",
                      lab->card ? json_integer((json_int_t)trial->differing[i]) : NULL),
            &measurement, i != PRAGMA && i != PRAGMA_SHORT);
    }
}

static void conclude_from_times(struct mr_lab *lab, const struct mr_cubin_trial *trial)
{
    const struct mr_measurement *measurements = trial->result.measurements;
    double hand_short_ms = measurements[HAND_SHORT_TIMED].time.median_ms;
    mr_experiment_conclude(
        lab,
        "By hand to 200 looks %.2fx as fast as the pragma to 1000. The harness calls "
        "that pair `%s`: %s pixels change.",
        measurements[PRAGMA].time.median_ms / hand_short_ms,
        mr_verdict_name(measurements[HAND_SHORT].verdict),
        mr_format_count(trial->differing[HAND_SHORT]).text);
    if (!measurements[HAND].correct || !measurements[ROLLED].correct) {
        mr_experiment_conclude(
            lab, "Even with equal limits the counts differ, so no speed-up is given.");
        return;
    }
    mr_experiment_conclude(
        lab,
        "With equal limits, by hand is %.2fx as fast as the pragma at 1000 (`%s`) and "
        "%.2fx at 200; the rolled loop is %.2fx (`%s`).",
        measurements[HAND].speedup, mr_verdict_name(measurements[HAND].verdict),
        measurements[PRAGMA_SHORT].time.median_ms / hand_short_ms, measurements[ROLLED].speedup,
        mr_verdict_name(measurements[ROLLED].verdict));
}

/*
 * Counts the instructions that unrolling saves. In `bench`'s kernels it saves none, which explains
 * why the pragma speeds up this loop and not those.
 */
static void conclude_from_code(struct mr_lab *lab, const struct mr_experiment_build *builds)
{
    const struct mr_machine_loop *rolled = hot_loop_of(builds, ROLLED);
    const struct mr_machine_loop *unrolled = hot_loop_of(builds, PRAGMA);
    double updates = updates_of(builds, PRAGMA);
    if (updates_of(builds, ROLLED) == 1 && updates > 0) {
        mr_experiment_conclude(
            lab,
            "An update takes %zu instructions in the rolled loop (%zu FP64), and "
            "%.1f under the pragma (%.1f FP64). `inspect --diff rolled pragma5` "
            "counts the same for the kernels of `bench`.",
            rolled->count, rolled->mix[MR_UNIT_FP64], (double)unrolled->count / updates,
            (double)unrolled->mix[MR_UNIT_FP64] / updates);
    }
}

static bool conclude(struct mr_lab *lab, const struct mr_experiment_build *builds,
                     const struct mr_cubin_trial *trial, struct mr_error *error)
{
    struct mr_unequal_pair pair;
    bool ok = mr_unequal_pair_run(&pair, lab->device, lab->monitor, error);
    if (ok && lab->card) {
        conclude_from_times(lab, trial);
    } else if (ok) {
        mr_experiment_conclude(
            lab,
            "With the program's own kernels on %s, the harness calls the pragma to 1000 "
            "against by hand to 200 `%s`: %s of %ux%u pixels change.",
            lab->device->info.name, mr_verdict_name(pair.verdict),
            mr_format_count(pair.differing).text, pair.size.width, pair.size.height);
    }
    if (ok) {
        mr_experiment_conclude(lab, "On this view a limit of 1000 is %.2fx the iterations of 200.",
                               pair.work_ratio);
    }
    mr_unequal_pair_destroy(&pair);
    uint32_t free_updates = updates_of(builds, FREE);
    uint32_t free_hand_updates = updates_of(builds, FREE_HAND);
    if (free_updates > 0 && free_hand_updates > 0) {
        mr_experiment_conclude(
            lab,
            "With no pragma, the updates a trip are %u in the plain loop and %u in the "
            "hand-written one%s.",
            free_updates, free_hand_updates,
            free_updates > 1 || free_hand_updates > 5
                ? ", so a fair control needs `#pragma unroll 1`"
                : "");
    }
    conclude_from_code(lab, builds);
    return ok;
}

static bool run(struct mr_lab *lab, struct mr_error *error)
{
    struct mr_experiment_build builds[] = {
        [LONG] = {.value = MR_PAIR_LONG}, [SHORT] = {.value = MR_PAIR_SHORT}};
    struct mr_cubin_trial trial = {.count = ROWS,
                                   .blocks = PIXELS / THREADS,
                                   .threads = THREADS,
                                   .in_bytes = sizeof(int),
                                   .out_bytes = (size_t)PIXELS * sizeof(int)};
    for (size_t i = 0; i < ROWS; i++) {
        trial.candidates[i] =
            (struct mr_cubin_candidate){&builds[forms[i].build].compiled, forms[i].symbol, 0,
                                        i == HAND_SHORT_TIMED || i == PRAGMA_SHORT};
    }
    bool ok = mr_experiment_compile(lab, "LIMIT", builds, MR_COUNT(builds), error) &&
              mr_cubin_trial_run(&trial, lab->card, lab->monitor, error);
    if (ok) {
        add_rows(lab, builds, &trial);
        ok = conclude(lab, builds, &trial, error);
    }
    mr_experiment_builds_destroy(builds, MR_COUNT(builds));
    return ok;
}

const struct mr_experiment mr_unequal_work = {
    "unequal-work", "Why is `#pragma unroll 5` slower than my own unrolling?",
    "The textbook Mandelbrot loop, with a constant limit and a bailout of 2, on the `forum` view "
    "at 1024x1024. These are not the kernels of `bench`. The asker's pragma loop ran to 1000, and "
    "the "
    "hand-written one was `i < 200; i += 5`. The first row is the control.",
    run};
