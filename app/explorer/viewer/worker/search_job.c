/* The key N's job: finds the minibrot near the pointer, and starts the camera's dive to it. */
#include "app/explorer/viewer/worker/schedule.h"
#include "app/support/number_format.h"
#include "kernels/clock.h"
#include "render/deep/nucleus.h"
#include "render/place/dive.h"
#include "render/place/motion.h"

/* The dive takes this long, unless its speed would leave the bounds below. */
#define DIVE_SECONDS 6.0
#define LEAST_DOUBLINGS_PER_SECOND 4.0
#define MOST_DOUBLINGS_PER_SECOND 120.0

struct minibrot {
    struct mr_view view;
    uint32_t period;
};

static bool *asked(struct mr_requests *wants)
{
    return &wants->search;
}

static void start(struct mr_schedule *schedule, const struct mr_state *state)
{
    const struct mr_camera *camera = &state->camera;
    schedule->request.aim = MR_AIM_ANCHOR;
    mr_view_copy(&schedule->aim, &camera->view);
    mr_view_center_on(&schedule->aim, camera->size, camera->pointer_x, camera->pointer_y);
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    struct minibrot *found = data;
    mr_view_init(&found->view);
    mr_view_copy(&found->view, &job->aim);
    return mr_nucleus_find(&found->view, &found->period, &context->monitor, error);
}

static void destroy_data(void *data)
{
    mr_view_destroy(&((struct minibrot *)data)->view);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    (void)schedule, (void)is_timed;
    if (result->refusal.message[0]) {
        mr_state_notify(state, "No dive: %s", result->refusal.message);
        return;
    }
    const struct minibrot *found = result->data;
    struct mr_camera *camera = &state->camera;
    double speed = mr_dive_doublings(&camera->view, &found->view) / DIVE_SECONDS;
    mr_history_note(&state->history, MR_CHANGE_PLACE);
    mr_camera_dive(camera, &found->view,
                   fmin(fmax(speed, LEAST_DOUBLINGS_PER_SECOND), MOST_DOUBLINGS_PER_SECOND),
                   mr_now_ms());
    mr_state_notify(state, "A minibrot of period %s%s", mr_format_count(found->period).text,
                    camera->auto_limit || camera->view.iterations >= found->view.iterations / 4
                        ? ""
                        : ". It needs a higher limit: press A");
}

const struct mr_job_type mr_search_job = {.name = "search",
                                          .activity = "searching",
                                          .priority = MR_PRIORITY_ASKED,
                                          .runs_beside_export = true,
                                          .data_bytes = sizeof(struct minibrot),
                                          .asked = asked,
                                          .start = start,
                                          .finish = finish,
                                          .run = run,
                                          .destroy_data = destroy_data};
