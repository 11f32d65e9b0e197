/* A sweep's checks, faults and advice, with C functions on the CPU in place of kernels. */
#include <signal.h>
#include <unistd.h>

#include "app/cli/sweep_plan.h"
#include "app/tools/sweep/sweep_report.h"
#include "tests/support/support.h"

#define LENGTH 8
#define EMPTY_MS 0.01

enum habit {
    SOUND,
    WRONG,
    SCRIBBLES,
    FAULTS,
    DIES,
    NEVER_ENDS,
    UNLOADABLE,
    DRIFTS,
    IDLE,
    ZEROS,
    NANS
};

/* Adds `in` times the symbol `scale` to `out`, so a run on a stale `out` gives another result. */
struct model {
    enum habit habit;
    double time_ms;
    float scale;
    unsigned runs;
    void **arguments;
};

static bool load(struct mr_device *device, const struct mr_loader_program *program,
                 const struct mr_launch_shape *shape, void **arguments, struct mr_loaded *loaded,
                 struct mr_error *failure)
{
    static struct model empty = {.habit = IDLE, .time_ms = EMPTY_MS};
    struct model *model = loaded->module = program->image ? (void *)program->image : &empty;
    (void)device, (void)shape;
    model->arguments = arguments;
    return model->habit != UNLOADABLE || MR_FAIL(failure, "too many registers");
}

static bool run(struct mr_device *device, const struct mr_loaded *loaded, double *elapsed_ms,
                struct mr_error *failure)
{
    struct model *model = loaded->module;
    enum habit habit = model->habit;
    (void)device;
    *elapsed_ms = model->time_ms;
    model->runs++;
    if (habit == IDLE) {
        return true;
    }
    float *in = *(float **)model->arguments[0];
    float *out = *(float **)model->arguments[1];
    for (size_t i = 0; i < LENGTH; i++) {
        out[i] = habit == ZEROS ? 0 : habit == NANS ? NAN : out[i] + model->scale * in[i];
    }
    out[5] += habit == WRONG ? 100 : habit == DRIFTS ? 1e-4F * (float)(model->runs % 2) : 0;
    in[0] += habit == SCRIBBLES ? 1 : 0;
    if (habit == DIES && model->runs == 3) {
        raise(SIGKILL);
    }
    if (habit == NEVER_ENDS) {
        pause(); /* until the parent kills this process */
    }
    return habit != FAULTS || MR_FAIL(failure, "an illegal address");
}

static void *find_symbol(const struct mr_loaded *loaded, const char *symbol,
                         struct mr_error *failure)
{
    (void)symbol, (void)failure;
    return &((struct model *)loaded->module)->scale;
}

static bool cache_bytes(struct mr_device *device, size_t *bytes, struct mr_error *failure)
{
    (void)device, (void)failure;
    *bytes = 1024;
    return true;
}

/* The test's own arrays lie at these addresses, so opening the device only wipes them. */
static struct mr_device *open_at(const struct mr_device_spec *spec,
                                 const struct mr_address_range *ranges, size_t count,
                                 struct mr_error *failure)
{
    for (size_t i = 0; i < count; i++) {
        void *memory = NULL;
        memcpy((void *)&memory, &ranges[i].start, sizeof memory);
        memset(memory, 0xFF, ranges[i].end - ranges[i].start);
    }
    return mr_device_open(spec, failure);
}

static const struct mr_loader loader = {load, NULL, run, find_symbol, cache_bytes, open_at, NULL};
static struct mr_sweep_trial_result result;

static bool sweep_trial_of(struct model *models, size_t count, double tolerance)
{
    static struct mr_arguments arguments;
    memset(&arguments, 0, sizeof arguments);
    OK(mr_arguments_add(&arguments, "f32[8]=ramp", &error) &&
       mr_arguments_add(&arguments, "f32[8]=1", &error) &&
       mr_arguments_add_symbol(&arguments, "scale=f32=2", &error));
    struct mr_sweep_trial sweep_trial = {.device = {.kind = MR_DEVICE_CPU, .threads = 1},
                                         .loader = &loader,
                                         .count = count,
                                         .arguments = &arguments,
                                         .tolerance = tolerance,
                                         .time_limit_ms = 1000};
    for (size_t i = 0; i < count; i++) {
        sweep_trial.programs[i].image = &models[i];
        sweep_trial.symbols[i][2] = "scale";
    }
    return mr_trial_parent_run(&sweep_trial, NULL, &result, &error);
}

#define MODEL(how, ms) ((struct model){.habit = (how), .time_ms = (ms)})
#define SWEEP_TRIAL(tolerance, ...)                                                                \
    OK(sweep_trial_of((struct model[]){__VA_ARGS__},                                               \
                      sizeof((struct model[]){__VA_ARGS__}) / sizeof(struct model), tolerance))
#define SAYS(text, words) CHECK(strstr(text, words), "'%s' lacks '%s'", text, words)

static enum mr_verdict verdict(size_t candidate)
{
    return result.outcomes[candidate].measurement.verdict;
}

TEST(every_buffer_is_restored_and_compared)
{
    SWEEP_TRIAL(0, MODEL(SOUND, 1), MODEL(WRONG, 0.1), MODEL(SCRIBBLES, 0.1), MODEL(SOUND, 0.5));
    assert_int_equal(verdict(1), MR_VERDICT_DIFFERENT_WORK);
    assert_int_equal(result.outcomes[1].measurement.time.samples, 0);
    SAYS(result.outcomes[1].note.message,
         "argument 2 differs in 1 of 8 numbers, first at [5]: 111 against 11");
    SAYS(result.outcomes[2].note.message, "argument 1 differs");
    assert_int_equal(verdict(3), MR_VERDICT_FASTER);
    assert_int_equal(result.summary.warning_count, 0);
    assert_true(result.summary.in_cache);
}

TEST(a_fault_costs_one_row)
{
    SWEEP_TRIAL(0, MODEL(FAULTS, 1), MODEL(SOUND, 1), MODEL(DIES, 1), MODEL(NEVER_ENDS, 1),
                MODEL(UNLOADABLE, 1), MODEL(SOUND, 2));
    SAYS(result.outcomes[0].note.message, "illegal address");
    SAYS(result.outcomes[2].note.message, "ended: Killed");
    SAYS(result.outcomes[3].note.message, "past the limit of 1 s");
    SAYS(result.outcomes[4].note.message, "registers");
    assert_int_equal(result.summary.control, 1);
    assert_int_equal(verdict(5), MR_VERDICT_SLOWER);
    SWEEP_TRIAL(0, MODEL(FAULTS, 1));
    assert_true(result.outcomes[0].failed && !result.summary.timed);
}

TEST(an_unsteady_control_gets_a_tolerance_that_works)
{
    SWEEP_TRIAL(0, MODEL(DRIFTS, 1), MODEL(DRIFTS, 0.5));
    SAYS(result.summary.warnings[0].text.message, "try --tolerance 0.0001");
    assert_false(result.outcomes[1].checked);
    NEAR(result.outcomes[1].measurement.speedup, 0, 0);
    SWEEP_TRIAL(1e-4, MODEL(DRIFTS, 1), MODEL(DRIFTS, 0.5), MODEL(WRONG, 1));
    assert_int_equal(verdict(1), MR_VERDICT_FASTER);
    assert_int_equal(verdict(2), MR_VERDICT_DIFFERENT_WORK);
}

TEST(hollow_kernels_are_warned_of)
{
    SWEEP_TRIAL(0, MODEL(IDLE, EMPTY_MS));
    assert_string_equal(result.summary.warnings[0].kind, "no-output");
    assert_string_equal(result.summary.warnings[1].kind, "too-short");
    SWEEP_TRIAL(0, MODEL(ZEROS, 1));
    assert_string_equal(result.summary.warnings[0].kind, "only-zeros");
    SWEEP_TRIAL(0, MODEL(NANS, 1));
    assert_string_equal(result.summary.warnings[0].kind, "only-nan");
}

/* Replays a saved launch, in which the program's kernel left `last` in the last element. */
static bool replay_of(struct model *models, size_t count, float last)
{
    static float in[LENGTH];
    static float out[LENGTH];
    float *pointers[] = {in, out};
    const float ramp[LENGTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    const float after[LENGTH] = {0, 4, 8, 12, 16, 20, 24, last};
    const float scale = 3;
    const char *type = "f32";
    struct mr_element_type f32;
    OK(mr_element_type_read(&f32, &type, &error));
    struct mr_replay_region regions[] = {
        {"in", NULL, (uintptr_t)in, sizeof in, ramp, ramp, &f32, NULL},
        {"out", NULL, (uintptr_t)out, sizeof out, ramp, after, &f32, NULL},
        {"scale", "scale", 0, sizeof scale, &scale, &scale, &f32, NULL},
        {"elsewhere", "elsewhere", 0, sizeof ramp, ramp, ramp, &f32, NULL}};
    char name[] = "scale";
    struct mr_cubin cubin = {.variables = &(struct mr_cubin_variable){"s", name, 4},
                             .variable_count = 1};
    struct mr_sweep_trial sweep_trial = {
        .device = {.kind = MR_DEVICE_CPU, .threads = 1},
        .loader = &loader,
        .count = count,
        .replay = &(struct mr_launch_replay){regions, MR_COUNT(regions),
                                             (void *[]){(void *)&pointers[0], (void *)&pointers[1]},
                                             NULL, 2},
        .time_limit_ms = 1e5,
        .needs_control = true,
        .screens = true};
    for (size_t i = 0; i < count; i++) {
        sweep_trial.programs[i].image = &models[i];
        sweep_trial.cubins[i] = &cubin;
    }
    return mr_trial_parent_run(&sweep_trial, NULL, &result, &error);
}

TEST(a_replay_must_give_the_programs_results)
{
    struct model models[] = {MODEL(SOUND, 1), MODEL(SOUND, 0.5), MODEL(SOUND, 40),
                             MODEL(WRONG, 40)};
    OK(replay_of(models, 4, 28));
    assert_int_equal(verdict(1), MR_VERDICT_FASTER);
    assert_int_equal(verdict(2), MR_VERDICT_SLOWER);
    assert_int_equal(verdict(3), MR_VERDICT_DIFFERENT_WORK);
    assert_int_equal(result.outcomes[2].measurement.time.samples, MR_FEWEST_SAMPLES);
    assert_true(result.outcomes[1].measurement.time.samples > MR_FEWEST_SAMPLES);
    REFUSED(replay_of(models, 2, 29), "out differs in 1 of 8 numbers, first at [7]: 28 against 29");
    models[0].habit = FAULTS;
    OK(replay_of(models, 2, 28));
    assert_true(result.outcomes[0].failed && !result.summary.timed);
}

TEST(a_replay_that_rounds_differently_each_time_finds_its_own_tolerance)
{
    struct model models[] = {MODEL(DRIFTS, 1), MODEL(SOUND, 0.5), MODEL(WRONG, 0.1)};
    OK(replay_of(models, 3, 28));
    assert_int_equal(verdict(1), MR_VERDICT_FASTER);
    assert_int_equal(verdict(2), MR_VERDICT_DIFFERENT_WORK);
    assert_true(fabs(result.summary.tolerance - 1e-4) < 1e-12);
    assert_string_equal(result.summary.warnings->kind, "rounding");
}

/* Presents the last trial's result as a sweep of the code as written and three factors. */
static const struct mr_sweep *sweep_of(const char *factors)
{
    static const struct mr_source file = {.path = "/a/b.cu"};
    static struct mr_sweep sweep = {.loops = {{{&file, 9, NULL}, ""}}, .loop_count = 1};
    static struct mr_sweep_table table;
    static struct mr_sweep_code codes[4];
    static const char *path = "b.cu";
    static struct mr_options options = {.operands = {&path, 1}};
    static char name[] = "k";
    static const struct mr_cubin_kernel kernel = {.name = name};
    options.sweep.factors = factors;
    OK(mr_sweep_plan_read(&sweep.plan, &options, &error));
    sweep.original.kernel = &kernel;
    table =
        (struct mr_sweep_table){.shape = sweep.plan.shapes, .count = 4, .summary = result.summary};
    for (uint8_t i = 0; i < 4; i++) {
        codes[i].recipe.factors[0] = i;
        table.rows[i] =
            (struct mr_sweep_row){&sweep.plan.factors[i], &codes[i], i, result.outcomes[i], NULL};
    }
    sweep.tables = &table;
    sweep.table_count = 1;
    return &sweep;
}

static void advises(const char *factors, const char *words)
{
    struct mr_advice advice = mr_advice_of(sweep_of(factors));
    SAYS(advice.sentence, words);
}

TEST(the_advice_is_the_smallest_factor_among_the_fastest)
{
    SWEEP_TRIAL(0, MODEL(SOUND, 2), MODEL(SOUND, 0.995), MODEL(SOUND, 1), MODEL(SOUND, 1.5));
    advises("16,8,2", "Write `#pragma unroll 8` before the loop at b.cu:9: it takes 1.00 ms "
                      "instead of 2.00 ms, 2.00× as fast.");
    advises("none,full,2", "Remove the pragma");
    SWEEP_TRIAL(0, MODEL(SOUND, 1), MODEL(SOUND, 0.995), MODEL(WRONG, 0.1), MODEL(SOUND, 2));
    advises("2,4,8", "Nothing that gives the same result beats what is written");
    SWEEP_TRIAL(0, MODEL(UNLOADABLE, 1), MODEL(SOUND, 2), MODEL(SOUND, 1), MODEL(FAULTS, 0.1));
    advises("2,4,8", "unroll 4` before the loop at b.cu:9: it takes 1.00 ms, and what is written");
    SWEEP_TRIAL(0, MODEL(DRIFTS, 1), MODEL(SOUND, 0.1), MODEL(SOUND, 1), MODEL(SOUND, 1));
    advises("2,4,8", "Nothing is recommended");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_buffer_is_restored_and_compared),
        cmocka_unit_test(a_fault_costs_one_row),
        cmocka_unit_test(an_unsteady_control_gets_a_tolerance_that_works),
        cmocka_unit_test(hollow_kernels_are_warned_of),
        cmocka_unit_test(a_replay_must_give_the_programs_results),
        cmocka_unit_test(a_replay_that_rounds_differently_each_time_finds_its_own_tolerance),
        cmocka_unit_test(the_advice_is_the_smallest_factor_among_the_fastest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
