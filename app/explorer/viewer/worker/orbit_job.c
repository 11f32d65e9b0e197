#include "app/explorer/viewer/worker/orbit_job.h"

#include "kernels/clock.h"
#include "render/compute/limit_search.h"

/* An orbit may hold up a newer job for this long. */
#define GRACE_MS 80.0

/* So may a probe for a higher limit, if less than this share of the pixels has escaped. */
#define BLACK_SHARE 0.003

struct orbit_watch {
    struct mr_mailbox *mailbox;
    double grace_ends_ms;
    bool cancelled;
};

static bool proceed(void *context, double progress)
{
    struct orbit_watch *watch = context;
    watch->mailbox->progress = progress;
    watch->mailbox->on_orbit = true;
    /* An orbit can be resumed but its BLA table cannot, so a new frame lets the table finish. */
    bool spared = progress == 1 && watch->mailbox->next_is_frame;
    watch->cancelled = watch->mailbox->has_job && !spared && mr_now_ms() > watch->grace_ends_ms;
    return !watch->cancelled;
}

void mr_orbit_job_init(struct mr_orbit_job *orbit_job, struct mr_renderer *renderer,
                       struct mr_mailbox *mailbox)
{
    *orbit_job = (struct mr_orbit_job){
        .renderer = renderer, .mailbox = mailbox, .most_bytes = mr_limit_search_most_bytes()};
}

static struct mr_limit_search search_for(const struct mr_orbit_job *orbit_job,
                                         const struct mr_job *job, const struct mr_monitor *monitor)
{
    return (struct mr_limit_search){.renderer = orbit_job->renderer,
                                    .view = &job->view,
                                    .size = job->request.size,
                                    .variant = job->request.variant,
                                    .monitor = monitor,
                                    .most_bytes = orbit_job->most_bytes};
}

/* A deep dive makes its one orbit at the start, so that it does not stall on the way. */
static bool is_diving_deep(const struct mr_job *job)
{
    return job->request.aim == MR_AIM_TARGET && mr_view_is_deep(&job->aim, job->request.size);
}

static void free_spare_orbit(struct mr_renderer *renderer, const struct mr_job *job, uint32_t limit)
{
    bool needed = !mr_variant_is_direct(job->request.variant);
    if (!is_diving_deep(job)) {
        mr_limit_search_free_spare_orbit(renderer, needed ? limit : 0);
    }
}

/* Fails if an automatic limit is too high for this place, and then lowers `limit` to fit. */
static bool make_orbit(const struct mr_orbit_job *orbit_job, const struct mr_job *job,
                       struct orbit_watch *watch, uint32_t *limit, struct mr_error *error)
{
    struct mr_renderer *renderer = orbit_job->renderer;
    struct mr_reference *reference = &renderer->reference;
    const struct mr_job_request *request = &job->request;
    struct mr_monitor monitor = {proceed, watch};
    bool needed = !mr_variant_is_direct(request->variant);
    bool lacking = needed && !mr_reference_serves(reference, &job->view, request->size);
    bool diving = is_diving_deep(job);
    if (diving ? !mr_reference_serves(reference, &job->aim, request->size)
               : lacking && request->aim != MR_AIM_NONE) {
        mr_reference_restart(reference, &job->aim, request->size);
    }
    if (diving && !mr_reference_complete(reference, renderer->device, &job->aim, &monitor, error)) {
        return false;
    }
    if (request->auto_limit && needed) {
        struct mr_limit_search search = search_for(orbit_job, job, &monitor);
        if (!mr_limit_search_afford(&search, limit, error)) {
            return false;
        }
        if (search.held_back) {
            return MR_FAIL(error, "its orbit is too long for an automatic limit");
        }
    }
    struct mr_scene scene;
    return mr_renderer_stage(renderer, &job->view, request->size, request->variant, &monitor,
                             &scene, error);
}

bool mr_orbit_job_prepare(struct mr_orbit_job *orbit_job, const struct mr_job *job, bool *ready,
                          struct mr_error *error)
{
    struct mr_renderer *renderer = orbit_job->renderer;
    struct mr_mailbox *mailbox = orbit_job->mailbox;
    uint32_t limit = job->view.iterations;
    if (orbit_job->scene_id != job->request.scene_id) {
        orbit_job->scene_id = job->request.scene_id;
        orbit_job->probed_in_vain = false;
        free_spare_orbit(renderer, job, limit);
    }
    struct orbit_watch watch = {mailbox, mr_now_ms() + GRACE_MS, false};
    struct mr_job_result result = {.request = job->request};
    *ready = make_orbit(orbit_job, job, &watch, &limit, &result.refusal);
    mailbox->on_orbit = false;
    if (*ready || watch.cancelled) {
        return true;
    }
    if (limit < job->view.iterations) {
        mr_mailbox_post_advice(mailbox,
                               (struct mr_limit_advice){job->view.iterations, limit, true});
        return true;
    }
    /* The orbit may just be too large, so give up the device only if it fails this test. */
    if (!mr_device_fill(renderer->device, renderer->pending.memory, 0, 1, error)) {
        return false;
    }
    mr_mailbox_post_result(mailbox, &result, NULL);
    return true;
}

void mr_orbit_job_advise(struct mr_orbit_job *orbit_job, const struct mr_job *job,
                         const struct mr_tally *tally, struct mr_size size)
{
    bool is_black = (double)tally->escaped < BLACK_SHARE * (double)mr_size_pixels(size);
    struct orbit_watch watch = {orbit_job->mailbox, mr_now_ms() + (is_black ? GRACE_MS : 0), false};
    struct mr_monitor monitor = {proceed, &watch};
    struct mr_limit_search search = search_for(orbit_job, job, &monitor);
    search.probed_in_vain = orbit_job->probed_in_vain;
    uint32_t limit = job->view.iterations;
    uint32_t better = limit;
    struct mr_error no_advice; /* ignored, since the next pass would report a failed device */
    mr_limit_search_step(&search, tally, mr_size_pixels(size), &better, &no_advice);
    orbit_job->mailbox->on_orbit = false;
    if (search.probed_in_vain && !orbit_job->probed_in_vain) {
        orbit_job->probed_in_vain = true;
        free_spare_orbit(orbit_job->renderer, job, limit);
    }
    if (better != limit) {
        mr_mailbox_post_advice(orbit_job->mailbox, (struct mr_limit_advice){limit, better, false});
    }
}
