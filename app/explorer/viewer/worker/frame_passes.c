#include "app/explorer/viewer/worker/frame_passes.h"

#include "kernels/clock.h"
#include "kernels/device/fp64_ceiling.h"
#include "render/compute/pass.h"

#define QUICK_MS 30.0   /* a frame that is expected within this time gets no preview */
#define MISJUDGED_MS 60 /* such a frame gets a preview after all once it has taken this long */
#define PREVIEW_MS 15.0 /* the time that the first preview should take */
#define COARSEST 32U
#define GRACE_MS 100.0 /* a job's first picture may hold up a newer job for this long */
#define STUCK_MS 300.0 /* if a tile of the first preview takes this long, its limit is cut */
#define PARTIAL_EVERY_MS 120.0

struct run {
    struct mr_frame_passes *passes;
    /* `asked` is the window's job. `job` is what runs: the same job, or a copy that uses fp32. */
    const struct mr_job *asked, *job;
    double start_ms;
    double most_ms; /* for a PASS_COMPARED */
    bool is_whole;  /* compare_kernels has already computed the whole field */
    bool has_shown; /* the window has some picture of this scene */
    struct mr_shared_field *shared;
    struct mr_pass pass;
};

enum pass_kind { PASS_PREVIEW, PASS_HOPEFUL, PASS_COMPARED, PASS_PROGRESSIVE, PASS_REPEAT };

void mr_frame_passes_init(struct mr_frame_passes *passes, struct mr_renderer *renderer,
                          struct mr_mailbox *mailbox)
{
    *passes = (struct mr_frame_passes){.renderer = renderer,
                                       .mailbox = mailbox,
                                       .check = {.renderer = renderer, .pool = &passes->pool}};
    mr_orbit_job_init(&passes->orbit_job, renderer, mailbox);
    mr_shared_field_pool_init(&passes->pool);
}

void mr_frame_passes_destroy(struct mr_frame_passes *passes)
{
    mr_shared_field_pool_destroy(&passes->pool, passes->renderer->device);
}

/* Without GRACE_MS, a stream of input would cancel every job before its first picture. */
static bool is_outdated(const struct run *run)
{
    return run->passes->mailbox->has_job &&
           (run->has_shown || mr_now_ms() - run->start_ms > GRACE_MS);
}

/* A coarser picture gets its own view, with the same centre, which covers the full-size view. */
static bool begin_pass(struct run *run, uint32_t divisor, struct mr_error *error)
{
    struct mr_frame_passes *passes = run->passes;
    const struct mr_job_request *request = &run->job->request;
    struct mr_size size = {MR_DIVIDE_UP(request->size.width, divisor),
                           MR_DIVIDE_UP(request->size.height, divisor)};
    mr_shared_field_release(run->shared);
    struct mr_shared_field *shared =
        mr_shared_field_pool_take(&passes->pool, passes->renderer->device, size, error);
    run->shared = shared;
    if (!shared) {
        return false;
    }
    shared->scene_id = request->scene_id;
    shared->variant = request->variant;
    shared->stands_in = request->stands_in;
    shared->asked_ms = request->posted_ms;
    mr_view_copy(&shared->view, &run->job->view);
    mpfr_mul_d(shared->view.span, shared->view.span,
               (double)size.height * divisor / request->size.height, MPFR_RNDN);
    struct mr_scene scene = mr_renderer_scene(passes->renderer, &shared->view, size);
    bool to_check = mr_live_check_reference(&passes->check, request->variant, request->scene_id);
    mr_pass_begin(&run->pass, passes->renderer, request->variant, &scene, shared->field.memory);
    return !to_check || mr_renderer_poison(passes->renderer, &scene, shared->field.memory, error);
}

static bool should_give_up(const struct run *run, enum pass_kind kind)
{
    double spent_ms = run->pass.kernel_ms;
    if (kind == PASS_COMPARED) { /* runs on despite newer jobs, or it would never finish */
        return spent_ms > run->most_ms;
    }
    return is_outdated(run) || (kind == PASS_HOPEFUL && spent_ms > MISJUDGED_MS);
}

/* Runs until the pass is done, or is given up. */
static bool run_pass(struct run *run, enum pass_kind kind, uint32_t divisor, struct mr_error *error)
{
    struct mr_mailbox *mailbox = run->passes->mailbox;
    struct mr_pass *pass = &run->pass;
    if (!begin_pass(run, divisor, error)) {
        return false;
    }
    pass->small_tiles = kind == PASS_PROGRESSIVE;
    double posted_ms = mr_now_ms();
    uint32_t posted_rows = 0;
    while (!mr_pass_is_done(pass) && !should_give_up(run, kind)) {
        if (kind == PASS_PROGRESSIVE && pass->rows_done > posted_rows &&
            mr_now_ms() - posted_ms > PARTIAL_EVERY_MS) {
            posted_ms = mr_now_ms();
            posted_rows = pass->rows_done;
            mr_mailbox_post_layer(mailbox, MR_LAYER_PARTIAL, run->shared, posted_rows);
        }
        if (kind == PASS_PREVIEW && !run->has_shown && pass->tile_ms > STUCK_MS) {
            mr_pass_cut_short(pass);
        }
        if (!mr_pass_step(pass, error)) {
            return false;
        }
        mailbox->progress = divisor == 1 ? mr_pass_progress(pass) : 0;
    }
    double *pixel_ms = &run->passes->pixel_ms[mr_variant_index(pass->variant)];
    double at_least_ms = pass->kernel_ms / (double)mr_size_pixels(pass->scene.size);
    *pixel_ms = mr_pass_is_done(pass) ? at_least_ms : fmax(*pixel_ms, at_least_ms);
    return true;
}

/* Infinite while nothing is known. */
static double expected_ms(const struct run *run, uint32_t divisor)
{
    const struct mr_job_request *request = &run->job->request;
    double pixel_ms = run->passes->pixel_ms[mr_variant_index(request->variant)];
    return pixel_ms > 0 ? pixel_ms * (double)mr_size_pixels(request->size) / (divisor * divisor)
                        : (double)INFINITY;
}

static uint32_t preview_divisor(const struct run *run, uint32_t least)
{
    uint32_t divisor = least;
    while (divisor < COARSEST && expected_ms(run, divisor) > PREVIEW_MS) {
        divisor++;
    }
    return divisor;
}

/* Advises on the limit. fp32 may have drawn the field, but the advice is for the asked kernel. */
static bool advise(struct run *run, struct mr_error *error)
{
    struct mr_renderer *renderer = run->passes->renderer;
    const struct mr_sample *field = run->shared->field.memory;
    struct mr_tally tally;
    if (!run->asked->request.auto_limit || run->pass.slice.limit != run->pass.scene.limit) {
        return true;
    }
    if (!mr_renderer_tally(renderer, &run->pass.scene, field, field, &tally, error)) {
        return false;
    }
    mr_orbit_job_advise(&run->passes->orbit_job, run->asked, &tally, run->shared->size);
    return true;
}

/* A scene's first picture: in one pass if that is quick, or else previews and then row by row. */
static bool run_first_frame(struct run *run, bool *done, struct mr_error *error)
{
    /* fp32's time is often set by its slowest pixels, which would slow a preview just as much. */
    double quick_ms = run->job->request.stands_in ? 1.5 * QUICK_MS : QUICK_MS;
    bool seems_quick = expected_ms(run, 1) <= quick_ms;
    if (seems_quick) {
        if (!run_pass(run, PASS_HOPEFUL, 1, error)) {
            return false;
        }
        *done = mr_pass_is_done(&run->pass);
        if (*done || is_outdated(run)) {
            return true;
        }
    }
    uint32_t divisor = preview_divisor(run, seems_quick ? COARSEST / 2 : 2);
    for (;;) {
        if (!run_pass(run, PASS_PREVIEW, divisor, error)) {
            return false;
        }
        if (!mr_pass_is_done(&run->pass)) {
            return true;
        }
        mr_mailbox_post_layer(run->passes->mailbox, MR_LAYER_PREVIEW, run->shared,
                              run->pass.rows_done);
        run->has_shown = true;
        bool ready = true;
        bool ok = advise(run, error) &&
                  mr_orbit_job_prepare(&run->passes->orbit_job, run->job, &ready, error);
        if (!ok || !ready) {
            return ok;
        }
        if (divisor < 6 || expected_ms(run, 1) <= 3 * QUICK_MS) {
            break;
        }
        divisor = MR_MAX(divisor / 3, 3U);
    }
    bool ok = run_pass(run, PASS_PROGRESSIVE, 1, error);
    *done = ok && mr_pass_is_done(&run->pass);
    return ok;
}

/* Checks the whole field, and advises on the limit. Clears `done` if a newer job interrupts. */
static bool check(struct run *run, struct mr_job_result *result, bool *done, struct mr_error *error)
{
    struct mr_frame_passes *passes = run->passes;
    const struct mr_job_request *request = &run->job->request;
    const struct mr_variant *variant = request->variant;
    const struct mr_shared_field *reference =
        mr_live_check_reference(&passes->check, variant, request->scene_id);
    bool is_slow = reference && reference->variant->floats != variant->floats;
    if (is_slow) { /* show the picture before the slow check */
        mr_mailbox_post_layer(passes->mailbox, MR_LAYER_WHOLE, run->shared, request->size.height);
    }
    struct mr_monitor monitor = {mr_mailbox_proceed, passes->mailbox};
    if (!mr_live_check_run(&passes->check, run->shared, &run->pass.scene, &monitor, result,
                           error)) {
        *done = false;
        return is_slow && passes->mailbox->has_job;
    }
    if (variant == mr_variant_for(NULL, &run->job->view, request->size)) {
        mr_stand_in_observe(&passes->stand_in, run->pass.kernel_ms);
    }
    /* Advise before posting, so that a picture whose limit will change never counts as final. */
    if (request->auto_limit) {
        mr_orbit_job_advise(&passes->orbit_job, run->job, &passes->check.tallies[variant->family],
                            request->size);
    }
    return true;
}

/* Once a scene has a whole picture, even from fp32, it gets no more previews. */
static bool run_field(struct run *run, struct mr_error *error)
{
    struct mr_frame_passes *passes = run->passes;
    const struct mr_job_request *request = &run->job->request;
    bool done = run->is_whole;
    run->has_shown = passes->shown_id == request->scene_id;
    if (!done && run->has_shown) {
        if (!run_pass(run, PASS_REPEAT, 1, error)) {
            return false;
        }
        done = mr_pass_is_done(&run->pass);
    } else if (!done && !run_first_frame(run, &done, error)) {
        return false;
    }
    struct mr_job_result result = {.request = *request,
                                   .kernel_ms = run->pass.kernel_ms,
                                   .doubt_ms = run->pass.doubt_ms,
                                   .differing = -1};
    if (done) {
        passes->shown_id = request->scene_id;
    }
    if (done && !(request->stands_in ? advise(run, error) : check(run, &result, &done, error))) {
        return false;
    }
    if (done) {
        mr_mailbox_post_result(passes->mailbox, &result, run->shared);
    }
    return true;
}

/*
 * Times fp32, on a coarser picture if need be, and then double on the same picture. Double is
 * stopped early once it is clearly slower. Leaves the chosen kernel's job in `run`, and sets
 * `is_whole` if its pass was at full size.
 */
static bool compare_kernels(struct run *run, struct mr_error *error)
{
    struct mr_stand_in *stand_in = &run->passes->stand_in;
    double period_ms = run->asked->request.period_ms;
    struct run other = {.passes = run->passes, .asked = run->asked, .job = run->asked};
    uint32_t divisor = isinf(expected_ms(run, 1)) ? 1 : preview_divisor(run, 1);
    double scale = divisor * divisor;
    run->most_ms = MISJUDGED_MS;
    bool ok = run_pass(run, PASS_COMPARED, divisor, error);
    if (ok && mr_pass_is_done(&run->pass)) {
        if (stand_in->is_chosen && divisor == 1) { /* show it before double is timed */
            mr_mailbox_post_layer(run->passes->mailbox, MR_LAYER_WHOLE, run->shared,
                                  run->pass.rows_done);
        }
        other.most_ms = mr_stand_in_bound_ms(period_ms, scale * run->pass.kernel_ms) / scale;
        ok = run_pass(&other, PASS_COMPARED, divisor, error);
        struct mr_picture_times times = {scale * other.pass.kernel_ms, scale * run->pass.kernel_ms};
        mr_stand_in_decide(stand_in, period_ms, times, mr_now_ms());
    } else if (divisor == COARSEST) { /* otherwise the next frame tries a coarser picture */
        struct mr_picture_times times = {expected_ms(&other, 1), INFINITY};
        mr_stand_in_decide(stand_in, period_ms, times, mr_now_ms());
    }
    mr_shared_field_release(stand_in->is_chosen ? other.shared : run->shared);
    if (!stand_in->is_chosen) {
        *run = other;
    }
    run->is_whole = divisor == 1 && run->shared && mr_pass_is_done(&run->pass);
    run->start_ms = mr_now_ms();
    return ok;
}

/* Chooses the window's job or its fp32 copy `floats`, and makes any orbit that it needs. */
static bool choose_kernel(struct run *run, const struct mr_job *floats, bool *ready,
                          struct mr_error *error)
{
    struct mr_frame_passes *passes = run->passes;
    struct mr_stand_in *stand_in = &passes->stand_in;
    const struct mr_job_request *request = &run->asked->request;
    struct mr_picture_times times = {
        expected_ms(run, 1), expected_ms(&(struct run){.passes = passes, .job = floats}, 1)};
    enum mr_stand_in_step step = MR_STAND_IN_DOUBLE;
    if (request->period_ms > 0 && mr_floats_may_replace(request->variant, &run->asked->view)) {
        step = mr_stand_in_next(stand_in, request->period_ms, times, run->start_ms);
    }
    if (step == MR_STAND_IN_MEASURE_RATIO) {
        if (!mr_ceiling_ratio(passes->renderer->device, &stand_in->fp64_ratio, error)) {
            return false;
        }
        step = mr_stand_in_next(stand_in, request->period_ms, times, run->start_ms);
    }
    run->job = step == MR_STAND_IN_DOUBLE ? run->asked : floats;
    if (!mr_orbit_job_prepare(&passes->orbit_job, run->job, ready, error)) {
        return false;
    }
    run->start_ms = mr_now_ms();
    return step != MR_STAND_IN_COMPARE || !*ready || compare_kernels(run, error);
}

bool mr_frame_passes_run(struct mr_frame_passes *passes, const struct mr_job *job,
                         struct mr_error *error)
{
    struct mr_job floats = *job; /* shares the views' MPFR numbers, which are only read */
    floats.request.variant = &mr_variants[MR_VARIANT_fp32];
    floats.request.stands_in = true;
    /* An orbit that only fp32 needs must not lower the automatic limit. */
    floats.request.auto_limit &= !mr_variant_is_direct(job->request.variant);
    struct run run = {.passes = passes, .asked = job, .job = job, .start_ms = mr_now_ms()};
    bool ready = false;
    bool ok = choose_kernel(&run, &floats, &ready, error) && (!ready || run_field(&run, error));
    mr_shared_field_release(run.shared);
    return ok;
}
