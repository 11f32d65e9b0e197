/* Compares the user's picture with rolled's when the view rests, and marks where they differ. */
#include "app/explorer/bench/mandelbrot_check.h"
#include "app/explorer/bench/timed_size.h"
#include "app/explorer/viewer/worker/schedule.h"
#include "kernels/clock.h"
#include "render/compute/pass.h"

#define PICTURE_MS 200.0 /* a slower picture is compared at a coarser size */
#define LIMIT_MS 10000.0

static double due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    const struct mr_user_state *user = &state->user;
    bool due = user->version && user->status != MR_USER_BUILDING &&
               user->check.scene_id != schedule->scene_id && state->picture.settled;
    return due ? schedule->at_rest_ms : MR_NEVER;
}

static void start(struct mr_schedule *schedule, const struct mr_state *state)
{
    schedule->request.variant = state->user.variant;
}

struct comparison {
    struct mr_job_context *context;
    double end_ms;
    struct mr_monitor monitor;
    struct mr_scene scene;
    struct mr_buffer control, field;
};

static bool proceed(void *context, double progress)
{
    const struct comparison *comparison = context;
    const struct mr_monitor *worker = &comparison->context->monitor;
    return worker->proceed(worker->context, progress) && mr_now_ms() < comparison->end_ms;
}

static bool draw(struct comparison *comparison, const struct mr_variant *variant,
                 struct mr_buffer *field, struct mr_error *error)
{
    struct mr_renderer *renderer = &comparison->context->renderer;
    size_t bytes = mr_size_pixels(comparison->scene.size) * sizeof(struct mr_sample);
    if (!mr_buffer_reserve(field, renderer->device, bytes, error)) {
        return false;
    }
    struct mr_pass pass;
    mr_pass_begin(&pass, renderer, variant, &comparison->scene, field->memory);
    return mr_pass_finish(&pass, &comparison->monitor, error);
}

static bool mark(const struct comparison *comparison, struct mr_user_check *check,
                 struct mr_error *error)
{
    struct mr_device *device = comparison->context->renderer.device;
    size_t pixels = mr_size_pixels(check->size);
    size_t bytes = pixels * sizeof(struct mr_sample);
    struct mr_sample *both = mr_allocate(2, bytes, error);
    check->mask = mr_allocate(pixels, 1, error);
    bool ok = both && check->mask &&
              mr_device_copy(device, both, comparison->control.memory, bytes, error) &&
              mr_device_copy(device, both + pixels, comparison->field.memory, bytes, error);
    check->outcome.differing = 0;
    for (size_t i = 0; ok && i < pixels; i++) {
        check->mask[i] = both[i].count != both[pixels + i].count;
        check->outcome.differing += check->mask[i];
    }
    free(both);
    return ok;
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    struct mr_user_check *check = data;
    const struct mr_job_request *request = &job->request;
    struct comparison comparison = {context, mr_now_ms() + LIMIT_MS,
                                    .monitor = {proceed, &comparison}};
    struct mr_check_result result = {0};
    check->size = request->size;
    bool ok = mr_timed_size_shrink(&check->size, &context->renderer, &job->view, request->variant,
                                   PICTURE_MS, &comparison.monitor, error);
    comparison.scene = mr_scene_of(&job->view, check->size);
    ok = ok && draw(&comparison, &mr_variants[MR_VARIANT_rolled], &comparison.control, error) &&
         draw(&comparison, request->variant, &comparison.field, error) &&
         mr_check_run(&(struct mr_check_subject){&context->renderer, &job->view, &comparison.scene,
                                                 comparison.control.memory},
                      request->variant, comparison.field.memory, &result, &comparison.monitor,
                      error);
    check->outcome =
        (struct mr_user_outcome){result.correct, result.tally.wrong, mr_size_pixels(check->size)};
    /* Draw the field again for the mask, since the check may have overwritten it. */
    ok = ok && (result.correct || (draw(&comparison, request->variant, &comparison.field, error) &&
                                   mark(&comparison, check, error)));
    mr_buffer_destroy(&comparison.control, context->renderer.device);
    mr_buffer_destroy(&comparison.field, context->renderer.device);
    return ok || (mr_now_ms() >= comparison.end_ms &&
                  MR_FAIL(error, "rolled is too slow on this view; B waits for it"));
}

static void destroy_data(void *data)
{
    free(((struct mr_user_check *)data)->mask);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    (void)is_timed;
    struct mr_user_check *found = result->data;
    destroy_data(&state->user.check);
    state->user.check = found ? *found : (struct mr_user_check){.refusal = result->refusal};
    state->user.check.scene_id = schedule->scene_id;
    if (found) {
        found->mask = NULL;
    }
}

const struct mr_job_type mr_user_check_job = {.data_bytes = sizeof(struct mr_user_check),
                                              .due_ms = due_ms,
                                              .start = start,
                                              .finish = finish,
                                              .run = run,
                                              .destroy_data = destroy_data};
