#include "app/tools/lab/experiment.h"

#include <string.h>

#include "app/tools/analysis/findings/findings.h"
#include "app/tools/analysis/hot_loop.h"

enum { AS_ASKED, UNROLL_1, STORED, MENDED, FORMS };
static const char *const forms[FORMS] = {"as_asked", "unroll_1", "stored", "mended"};

/* The loop's trip counts. Even the highest is far too quick to trip a display's watchdog. */
static const int lengths[] = {1000, 10000, 100000, 1000000};
enum { LAST = MR_COUNT(lengths) - 1 };

/* Counts the hot loop's reads of the table, which is in constant bank 3. */
static size_t reads_in_loop(const struct mr_kernel_analysis *kernel)
{
    const struct mr_machine_loop *loop = mr_hot_loop_find(kernel);
    size_t reads = 0;
    for (size_t i = 0; loop && i < loop->count; i++) {
        reads += strstr(kernel->code->instructions[loop->members[i]].operands, "c[0x3]") != NULL;
    }
    return reads;
}

static void conclude_from_code(struct mr_lab *lab, const struct mr_experiment_build *build)
{
    for (size_t i = 0; i < FORMS; i++) {
        const struct mr_kernel_analysis *kernel = mr_experiment_kernel(build, forms[i]);
        size_t reads = reads_in_loop(kernel);
        if (mr_findings_include(kernel, "dead-code")) {
            mr_experiment_conclude(
                lab,
                "`%s` is dead code: nothing uses what it reads, so the kernel is %zu "
                "instructions.",
                forms[i], kernel->code->count);
        } else if (reads == 0) {
            mr_experiment_conclude(
                lab,
                "`%s` uses its result, but no loop reads the table: the read was "
                "hoisted.",
                forms[i]);
        } else {
            mr_experiment_conclude(lab, "`%s` keeps its loop, with %zu reads of the table a trip.",
                                   forms[i], reads);
        }
    }
}

static void conclude_from_times(struct mr_lab *lab, const struct mr_cubin_trial *trials)
{
    double growth[FORMS];
    for (size_t i = 0; i < FORMS; i++) {
        const struct mr_measurement *measurements = trials[i].result.measurements;
        growth[i] = measurements[LAST].time.median_ms / measurements[0].time.median_ms;
    }
    mr_experiment_conclude(
        lab, "With %dx the reads, `as_asked` takes %.2fx as long, and `mended` %.0fx.",
        lengths[LAST] / lengths[0], growth[AS_ASKED], growth[MENDED]);
    /* The difference between two lengths cancels the launch and the first cache miss. */
    const struct mr_measurement *mended = trials[MENDED].result.measurements;
    double read_ns = (mended[LAST].time.median_ms - mended[LAST - 1].time.median_ms) * 1e6 /
                     (lengths[LAST] - lengths[LAST - 1]);
    mr_experiment_conclude(
        lab,
        "A read of constant memory that hits its cache takes %.1f ns: %.0f cycles at "
        "%.0f MHz.",
        read_ns, read_ns * lab->card->info.clock_mhz / 1e3, lab->card->info.clock_mhz);
}

static bool measure(struct mr_lab *lab, const struct mr_experiment_build *build, size_t form,
                    struct mr_cubin_trial *trial, struct mr_error *error)
{
    unsigned threads = form == MENDED ? 32 : 512; /* more warps would queue, and hide the latency */
    *trial = (struct mr_cubin_trial){.count = MR_COUNT(lengths),
                                     .blocks = 1,
                                     .threads = threads,
                                     .in_bytes = threads * sizeof(int),
                                     .out_bytes = threads * sizeof(int)};
    for (size_t i = 0; i < MR_COUNT(lengths); i++) {
        trial->candidates[i] =
            (struct mr_cubin_candidate){&build->compiled, forms[form], lengths[i], true};
    }
    const struct mr_kernel_analysis *kernel = mr_experiment_kernel(build, forms[form]);
    bool ok = mr_cubin_trial_run(trial, lab->card, lab->monitor, error);
    for (size_t i = 0; ok && i < (lab->card ? MR_COUNT(lengths) : 1); i++) {
        mr_experiment_add_row(lab,
                              json_pack("{s:s, s:s, s:I, s:o?}", "kernel", forms[form], "loop",
                                        mr_loop_describe(kernel->source_loops).text, "instructions",
                                        (json_int_t)kernel->code->count, "reads",
                                        lab->card ? json_integer(lengths[i]) : NULL),
                              &trial->result.measurements[i], false);
    }
    return ok;
}

static bool run(struct mr_lab *lab, struct mr_error *error)
{
    struct mr_experiment_build build = {0};
    struct mr_cubin_trial trials[FORMS];
    bool ok = mr_experiment_compile(lab, "UNUSED", &build, 1, error);
    for (size_t i = 0; ok && i < FORMS; i++) {
        ok = measure(lab, &build, i, &trials[i], error);
    }
    if (ok) {
        conclude_from_code(lab, &build);
    }
    if (ok && lab->card) {
        conclude_from_times(lab, trials);
    }
    mr_experiment_builds_destroy(&build, 1);
    return ok;
}

const struct mr_experiment mr_dead_code = {
    "dead-code", "Why does my loop take the same time however long it is?",
    "512 threads read a `__constant__` int, to find its latency. `unroll_1` adds "
    "`#pragma unroll 1`, `stored` stores the value, and in `mended` one warp takes each address "
    "from the last read.",
    run};
