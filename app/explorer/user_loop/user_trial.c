#include "app/explorer/user_loop/user_trial.h"

#include <sys/time.h>

#include "app/explorer/user_loop/user_code.h"
#include "app/explorer/user_loop/user_contract.h"
#include "render/compute/pass.h"

#define MOST_STEPS 131073U /* past what a 16-bit counter holds */
#define MOST_SLOWNESS 1000 /* beyond this, even the smallest launch would be too long */
#define USUAL_SLOWNESS 1.5 /* the planning of launches leaves room for this much */
#define CALL_STEPS 32      /* a pixel's planned overhead, counted in iterations */
#define PROBE_MS 0.5
#define LEAST_ROUNDS 3
#define MOST_ROUNDS 12
#define ROUNDS_MS 200.0
#define PROBE_WIDTH 64U
#define SCENE_MS 40.0

/*
 * Two points inside the set. The first has a chaotic orbit, which no shortcut can skip. Every known
 * shortcut skips the second.
 */
static const struct mr_point chaotic = {-1.9, 0}, calm = {-0.2, 0.3};

static struct mr_user_version *tried;
static struct mr_user_code code;

/*
 * Runs one launch under a timer that ends the process. On the CPU the timer counts processor time,
 * so other work on the machine cannot make it expire.
 */
static bool run_watched(struct mr_device *device, const struct mr_slice *slice, double *elapsed_ms,
                        struct mr_error *error)
{
    long limit_ms = lround(1e3 * MR_USER_LAUNCH_LIMIT_S + 5 * tried->findings.slowness);
    struct itimerval limit = {.it_value = {limit_ms / 1000, limit_ms % 1000 * 1000}};
    bool on_cpu = device->spec.kind == MR_DEVICE_CPU;
    tried->steps = slice->last - slice->first;
    setitimer(on_cpu ? ITIMER_PROF : ITIMER_REAL, &limit, NULL);
    bool ok = mr_user_code_run(&code, device, slice, elapsed_ms, error);
    setitimer(on_cpu ? ITIMER_PROF : ITIMER_REAL, &(struct itimerval){0}, NULL);
    return ok;
}

struct probe {
    struct mr_device *device;
    struct mr_tile tile;
    struct mr_sample *field;
};

/* Keeps the least time in `best_ms`, since other work on the machine can only add time. */
static bool time_point(const struct probe *probe, const struct mr_variant *variant,
                       struct mr_point c, uint32_t steps, double *best_ms, struct mr_error *error)
{
    struct mr_slice slice = {.plane = {.re = c.x, .im = c.y, .dv = -1, .bailout = 256},
                             .bailout_squared = 256 * 256,
                             .tile = probe->tile,
                             .last = steps,
                             .limit = steps,
                             .pitch = probe->tile.width,
                             .field = probe->field};
    double elapsed_ms = 0;
    bool ok = mr_variant_run(variant, probe->device, &slice, &elapsed_ms, error);
    *best_ms = fmin(*best_ms, elapsed_ms);
    return ok;
}

struct cost {
    double longest_ms, over_rolled;
    bool skips;
};

/* The window uses the device meanwhile, so an unusual result is measured for more rounds. */
static bool find_cost(const struct probe *probe, const struct mr_variant *variant, uint32_t steps,
                      struct cost *cost, struct mr_error *error)
{
    double chaotic_ms = INFINITY;
    double calm_ms = INFINITY;
    double rolled_ms = INFINITY;
    for (int round = 1;; round++) {
        if (!time_point(probe, variant, chaotic, steps, &chaotic_ms, error) ||
            !time_point(probe, variant, calm, steps, &calm_ms, error) ||
            !time_point(probe, &mr_variants[MR_VARIANT_rolled], chaotic, steps + CALL_STEPS,
                        &rolled_ms, error)) {
            return false;
        }
        double longest_ms = fmax(chaotic_ms, calm_ms);
        *cost =
            (struct cost){longest_ms, longest_ms / fmax(rolled_ms, 1e-4), calm_ms < chaotic_ms / 3};
        bool is_unusual = cost->skips || cost->over_rolled > USUAL_SLOWNESS;
        bool has_time = round < MOST_ROUNDS && round * longest_ms < ROUNDS_MS;
        if (round >= LEAST_ROUNDS && !(is_unusual && has_time)) {
            return true;
        }
    }
}

/*
 * Measures the loop against `rolled`. It starts with one step, which is short however slow the loop
 * is, and which shows any fixed cost of a call.
 */
static bool measure(const struct probe *probe, const struct mr_variant *variant,
                    struct mr_user_findings *findings, struct mr_error *error)
{
    double most = 0;
    struct cost cost = {0};
    for (uint32_t steps = 1; steps <= 4096 && cost.longest_ms < PROBE_MS; steps *= 8) {
        if (!find_cost(probe, variant, steps, &cost, error)) {
            return false;
        }
        most = fmax(most, cost.over_rolled);
    }
    findings->skips = cost.skips;
    findings->slowness = most > USUAL_SLOWNESS ? most : 1;
    findings->most_steps = (uint32_t)(MOST_STEPS / fmax(most / 16, 1));
    return most <= MOST_SLOWNESS ||
           MR_FAIL(error, "it is %.0f times as slow as rolled, and the limit is %d", most,
                   MOST_SLOWNESS);
}

static bool try_points(struct mr_device *device, const struct mr_variant *variant,
                       struct mr_user_findings *findings, struct mr_error *error)
{
    uint32_t rows =
        MR_DIVIDE_UP(MR_MAX(device->info.lanes, device->info.min_work / 16), PROBE_WIDTH);
    struct probe probe = {
        device,
        {0, 0, PROBE_WIDTH, rows},
        mr_device_alloc(device, (size_t)PROBE_WIDTH * rows * sizeof *probe.field, error)};
    double ignored_ms = 0;
    bool ok = probe.field && measure(&probe, variant, findings, error) &&
              mr_user_contract_check(device, variant, findings, error);
    probe.tile = (struct mr_tile){0, 0, 2, 1};
    ok = ok && time_point(&probe, variant, chaotic, findings->most_steps, &ignored_ms, error) &&
         time_point(&probe, variant, calm, findings->most_steps, &ignored_ms, error);
    mr_device_free(device, probe.field);
    return ok;
}

/* The same view with at most this many pixels. */
static struct mr_scene coarser(struct mr_scene scene, double pixels)
{
    double divisor = fmax(ceil(sqrt((double)mr_size_pixels(scene.size) / pixels)), 1);
    scene.size = (struct mr_size){(uint32_t)ceil(scene.size.width / divisor),
                                  (uint32_t)ceil(scene.size.height / divisor)};
    scene.plane.a *= divisor;
    scene.plane.b *= divisor;
    scene.plane.u0 /= divisor;
    scene.plane.v0 /= divisor;
    return scene;
}

/* Draws the scene in slices as the window would, for at most SCENE_MS. */
static bool try_scene(struct mr_renderer *renderer, const struct mr_variant *variant,
                      struct mr_scene scene, struct mr_error *error)
{
    struct mr_sample *field =
        mr_device_alloc(renderer->device, mr_size_pixels(scene.size) * sizeof *field, error);
    struct mr_pass pass;
    mr_pass_begin(&pass, renderer, variant, &scene, field);
    bool ok = field;
    while (ok && !mr_pass_is_done(&pass) && pass.kernel_ms < SCENE_MS) {
        ok = mr_pass_step(&pass, error);
    }
    mr_device_free(renderer->device, field);
    return ok;
}

/* Draws the whole set, since the user may go anywhere next, and then the requested scenes. */
static bool try_scenes(struct mr_device *device, const struct mr_variant *variant,
                       const struct mr_user_version *version, struct mr_error *error)
{
    struct mr_scene whole = {
        .plane = {.a = 1.0 / 16, .u0 = -48, .v0 = 32, .dv = -1, .bailout = 256},
        .size = {97, 65},
        .limit = 300};
    struct mr_renderer renderer;
    if (!mr_renderer_init(&renderer, device, error)) {
        return false;
    }
    bool ok = try_scene(&renderer, variant, whole, error);
    for (size_t i = 0; ok && i < version->scene_count; i++) {
        ok = try_scene(&renderer, variant, coarser(version->scenes[i], 2048), error) &&
             try_scene(&renderer, variant, coarser(version->scenes[i], MR_FIELD_PIECE), error);
    }
    mr_renderer_destroy(&renderer);
    return ok;
}

bool mr_user_trial_run(struct mr_user_version *version, struct mr_device *device,
                       struct mr_error *error)
{
    static const struct mr_cuda_kernel not_built_in = {0};
    static struct mr_variant_code facts = {.run = run_watched};
    struct mr_variant row = {.name = "", .kernel = {.cuda = &not_built_in}, .code = &facts};
    const struct mr_variant *variant = &mr_variants[mr_variant_count()];
    tried = version;
    if (!mr_user_code_load(&code, version, device, error) || !mr_variant_add(&row, error) ||
        !try_points(device, variant, &version->findings, error)) {
        return false;
    }
    facts.slowness = version->findings.slowness;
    facts.most_steps = version->findings.most_steps;
    return try_scenes(device, variant, version, error);
}
