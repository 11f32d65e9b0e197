#include "app/tools/lab/experiment.h"

#include "app/tools/analysis/findings/findings.h"

#define BATCH_BYTES (64U << 20) /* each for input and output; together they exceed any L2 cache */
#define THREADS 128U

enum { GUARDED, TRIANGULAR, FACTOR, ROLLED, FORMS };
static const char *const forms[FORMS] = {"guarded", "triangular", "factor", "rolled"};

struct tally {
    struct mr_comma_list same, different, in_registers, spilling, factor_local, triangular_local;
    int worst_size; /* the n at which the `factor` form is slowest against the control */
    double worst_ratio;
};

static void note(struct tally *tally, const struct mr_experiment_build *build,
                 const struct mr_measurement *factor)
{
    const struct mr_kernel_analysis *guarded = mr_experiment_kernel(build, forms[GUARDED]);
    const struct mr_kernel_analysis *triangular = mr_experiment_kernel(build, forms[TRIANGULAR]);
    int n = build->value;
    mr_comma_list_add(mr_cubin_same_code(guarded->kernel, triangular->kernel) ? &tally->same
                                                                              : &tally->different,
                      "%d", n);
    mr_comma_list_add(mr_findings_include(triangular, "local-memory") ? &tally->triangular_local
                      : triangular->spill_bytes > 0                   ? &tally->spilling
                                                                      : &tally->in_registers,
                      "%d", n);
    if (mr_findings_include(mr_experiment_kernel(build, forms[FACTOR]), "local-memory")) {
        mr_comma_list_add(&tally->factor_local, "%d", n);
    }
    if (factor->speedup > 0 && 1 / factor->speedup > tally->worst_ratio) {
        tally->worst_ratio = 1 / factor->speedup;
        tally->worst_size = n;
    }
}

static bool measure(struct mr_lab *lab, const struct mr_experiment_build *build,
                    struct tally *tally, struct mr_error *error)
{
    size_t block_bytes = sizeof(double) * THREADS * (size_t)build->value * (size_t)build->value;
    size_t blocks = BATCH_BYTES / block_bytes;
    struct mr_cubin_trial trial = {.count = FORMS,
                                   .blocks = (unsigned)blocks,
                                   .threads = THREADS,
                                   .prepare = "prepare",
                                   .in_bytes = blocks * block_bytes,
                                   .out_bytes = blocks * block_bytes};
    for (size_t i = 0; i < FORMS; i++) {
        trial.candidates[i] =
            (struct mr_cubin_candidate){.compiled = &build->compiled, .symbol = forms[i]};
    }
    if (!mr_cubin_trial_run(&trial, lab->card, lab->monitor, error)) {
        return false;
    }
    for (size_t i = 0; i < FORMS; i++) {
        const struct mr_kernel_analysis *kernel = mr_experiment_kernel(build, forms[i]);
        mr_experiment_add_row(lab,
                              json_pack("{s:i, s:s, s:I, s:i, s:I, s:I, s:I}", "n", build->value,
                                        "form", forms[i], "loops", (json_int_t)kernel->loop_count,
                                        "registers", kernel->kernel->registers, "stack_bytes",
                                        (json_int_t)kernel->kernel->stack_bytes, "spill_bytes",
                                        (json_int_t)kernel->spill_bytes, "instructions",
                                        (json_int_t)kernel->code->count),
                              &trial.result.measurements[i], i != GUARDED);
    }
    note(tally, build, &trial.result.measurements[FACTOR]);
    return true;
}

static void conclude(struct mr_lab *lab, const struct tally *tally)
{
    const struct {
        const char *start;
        const struct mr_comma_list *sizes;
    } claims[] = {
        {"The triangular and guarded forms are the same machine code", &tally->same},
        {"The triangular and guarded forms are different machine code", &tally->different},
        {"The triangular form keeps its matrix in registers", &tally->in_registers},
        {"The triangular form leaves its matrix in local memory, as the asker saw,",
         &tally->triangular_local},
        {"It runs out of registers and spills", &tally->spilling},
        {"With a factor on its pragmas, the matrix is in local memory", &tally->factor_local},
    };
    for (size_t i = 0; i < MR_COUNT(claims); i++) {
        if (*claims[i].sizes->text) {
            mr_experiment_conclude(lab, "%s at n = %s.", claims[i].start, claims[i].sizes->text);
        }
    }
    if (tally->worst_size > 0) {
        mr_experiment_conclude(
            lab,
            "At its worst, n = %d, the form with a factor takes %.2fx as long as the "
            "guarded one.",
            tally->worst_size, tally->worst_ratio);
    }
}

static bool run(struct mr_lab *lab, struct mr_error *error)
{
    struct mr_experiment_build builds[] = {{.value = 3},  {.value = 4},  {.value = 6}, {.value = 8},
                                           {.value = 12}, {.value = 14}, {.value = 16}};
    struct tally tally = {.worst_size = 0};
    bool ok = mr_experiment_compile(lab, "SIZE", builds, MR_COUNT(builds), error);
    for (size_t i = 0; ok && i < MR_COUNT(builds); i++) {
        ok = measure(lab, &builds[i], &tally, error);
    }
    conclude(lab, &tally);
    mr_experiment_builds_destroy(builds, MR_COUNT(builds));
    return ok;
}

const struct mr_experiment mr_nested_loops = {
    "nested-loops", "Why won't nvcc unroll my small Cholesky?",
    "A thread factors one n x n matrix of doubles, of 64 MiB in all. `triangular` has `j <= i` "
    "under bare pragmas; `guarded`, the control, has `j < n` and an `if`; `factor` is triangular "
    "under `#pragma unroll n`, and `rolled` under `#pragma unroll 1`.",
    run};
