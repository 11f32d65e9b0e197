#include "app/viewer/schedule.h"

#define AT_REST_MS 200.0
#define SLOW_MS 300.0 /* a frame that takes longer shows its progress, and Esc stops it */

void mr_schedule_init(struct mr_schedule *schedule)
{
    *schedule = (struct mr_schedule){0};
    mr_view_init(&schedule->view);
}

void mr_schedule_destroy(struct mr_schedule *schedule)
{
    mr_view_destroy(&schedule->view);
}

void mr_schedule_follow(struct mr_schedule *schedule, struct mr_state *state, bool forced,
                        double now_ms)
{
    const struct mr_camera *camera = &state->camera;
    if (!forced && mr_view_equal(&camera->view, &schedule->view) &&
        camera->size.width == schedule->size.width &&
        camera->size.height == schedule->size.height) {
        return;
    }
    if (schedule->order.kind == MR_JOB_RACE) {
        mr_state_notify(state, "The race was called off: the view changed");
    }
    mr_view_copy(&schedule->view, &camera->view);
    schedule->size = camera->size;
    schedule->changed_ms = forced ? now_ms - AT_REST_MS : now_ms;
    schedule->owes_frame = true;
    state->settled = false;
    mr_timings_set_scene(&state->timings, ++schedule->scene_id);
}

static void post(struct mr_schedule *schedule, struct mr_mailbox *mailbox, enum mr_job_kind kind,
                 const struct mr_variant *variant, double now_ms)
{
    schedule->order = (struct mr_order){
        kind,   schedule->order.id + 1, schedule->scene_id, schedule->size, variant,
        now_ms, schedule->order.shape};
    schedule->order_is_optional = false;
    mr_mailbox_post_job(mailbox, &schedule->order, &schedule->view);
}

static void post_frame(struct mr_schedule *schedule, const struct mr_state *state,
                       struct mr_mailbox *mailbox, double now_ms)
{
    schedule->variant = mr_variant_resolve(state->variant);
    post(schedule, mailbox, MR_JOB_FRAME, schedule->variant, now_ms);
    schedule->order_is_optional = !schedule->owes_frame && state->settled;
    schedule->owes_frame = false;
    schedule->may_survey = true;
    /* On the beat if that is still near, so that late wake-ups don't add up to a slower pace. */
    bool on_beat = now_ms >= schedule->next_frame_ms &&
                   now_ms - schedule->next_frame_ms < schedule->frame_period_ms;
    schedule->next_frame_ms =
        (on_beat ? schedule->next_frame_ms : now_ms) + schedule->frame_period_ms;
}

static void cancel(struct mr_schedule *schedule, struct mr_state *state, struct mr_mailbox *mailbox,
                   double now_ms)
{
    if (schedule->order.kind == MR_JOB_RACE || state->wants_race) {
        mr_state_notify(state, "The race was cancelled");
        schedule->owes_frame |= !state->settled;
    } else {
        mr_state_notify(state, "Stopped. Space resumes");
        state->paused = true;
    }
    state->wants_cancel = state->wants_race = false;
    post(schedule, mailbox, MR_JOB_NONE, NULL, now_ms);
}

/* The jobs that nobody asked for. They wait for the worker to be free. */
static double fill_time(struct mr_schedule *schedule, const struct mr_state *state,
                        struct mr_mailbox *mailbox, double now_ms)
{
    if (state->pair_shown && !state->pair.mask) {
        post(schedule, mailbox, MR_JOB_PAIR, NULL, now_ms);
        return (double)INFINITY;
    }
    if (state->board.shown) {
        if (mr_board_next(&state->board, state->paused, &schedule->order.shape)) {
            post(schedule, mailbox, MR_JOB_CHOLESKY, NULL, now_ms);
        }
        return (double)INFINITY;
    }
    const struct mr_variant *wanting = state->settled ? mr_timings_wanting(&state->timings) : NULL;
    double survey_ms = wanting && (state->paused || schedule->may_survey)
                           ? schedule->changed_ms + AT_REST_MS
                           : (double)INFINITY;
    double frame_ms = state->paused ? (double)INFINITY : schedule->next_frame_ms;
    if (now_ms >= survey_ms) {
        post(schedule, mailbox, MR_JOB_SURVEY, wanting, now_ms);
        schedule->may_survey = false;
    } else if (now_ms >= frame_ms) {
        post_frame(schedule, state, mailbox, now_ms);
    } else {
        return fmin(survey_ms, frame_ms);
    }
    return INFINITY;
}

/* Whether the job under way has lost its purpose. */
static bool is_unwanted(const struct mr_schedule *schedule, const struct mr_state *state)
{
    const struct mr_order *order = &schedule->order;
    const struct mr_board *board = &state->board;
    if (order->kind == MR_JOB_PAIR) {
        return state->hidden || !state->pair_shown;
    }
    if (order->kind == MR_JOB_CHOLESKY) {
        bool chosen =
            order->shape.n == board->shape.n && order->shape.precision == board->shape.precision;
        return state->hidden || !board->shown || (!chosen && mr_board_current(board)->count == 0);
    }
    return order->kind == MR_JOB_FRAME &&
           (state->hidden || (schedule->order_is_optional && (state->paused || board->shown)));
}

double mr_schedule_dispatch(struct mr_schedule *schedule, struct mr_state *state,
                            struct mr_mailbox *mailbox, double now_ms)
{
    const struct mr_order *order = &schedule->order;
    if (state->wants_cancel) {
        cancel(schedule, state, mailbox, now_ms);
    }
    schedule->owes_frame |= schedule->variant != mr_variant_resolve(state->variant);
    bool racing = order->kind == MR_JOB_RACE && order->scene_id == schedule->scene_id;
    double next_ms = INFINITY;
    if (racing) {
        state->wants_race = false;
    } else if (state->wants_race && !mr_camera_is_moving(&state->camera)) {
        state->wants_race = false;
        schedule->owes_frame |= !state->settled;
        post(schedule, mailbox, MR_JOB_RACE, NULL, now_ms);
    } else if (schedule->owes_frame && !state->hidden) {
        post_frame(schedule, state, mailbox, now_ms);
    } else if (order->kind == MR_JOB_NONE && !state->hidden) {
        next_ms = fill_time(schedule, state, mailbox, now_ms);
    } else if (is_unwanted(schedule, state)) {
        schedule->owes_frame |= order->kind == MR_JOB_FRAME && !schedule->order_is_optional;
        post(schedule, mailbox, MR_JOB_NONE, NULL, now_ms);
        next_ms = now_ms;
    }

    bool slow = now_ms - order->posted_ms >= SLOW_MS;
    state->progress = mailbox->progress;
    state->activity = order->kind == MR_JOB_RACE            ? MR_ACTIVITY_RACE
                      : order->kind == MR_JOB_FRAME && slow ? MR_ACTIVITY_FRAME
                                                            : MR_ACTIVITY_NONE;
    return order->kind == MR_JOB_FRAME && !slow ? order->posted_ms + SLOW_MS : next_ms;
}

void mr_schedule_file(struct mr_schedule *schedule, struct mr_state *state,
                      const struct mr_outcome *outcome)
{
    const struct mr_order *order = &outcome->order;
    struct mr_timings *timings = &state->timings;
    if (order->id == schedule->order.id) {
        schedule->order.kind = MR_JOB_NONE;
        state->activity = MR_ACTIVITY_NONE;
    }
    if (order->kind == MR_JOB_CHOLESKY && outcome->refusal.message[0]) {
        mr_error_set(&state->board.failure, "%s could not be timed: %s. Choose a case to go on.",
                     mr_cholesky_case_name(order->shape).text, outcome->refusal.message);
        schedule->owes_frame = true; /* which finds out whether the device is lost */
    } else if (order->kind == MR_JOB_CHOLESKY) {
        mr_board_file(&state->board, &outcome->cholesky);
    }
    if (order->kind == MR_JOB_PAIR && outcome->refusal.message[0]) {
        state->pair_shown = false;
        mr_state_notify(state, "The pair could not be raced: %s", outcome->refusal.message);
    }
    if (order->kind == MR_JOB_CHOLESKY || order->kind == MR_JOB_PAIR ||
        order->scene_id != schedule->scene_id) {
        return;
    }
    if (outcome->refusal.message[0]) {
        mr_state_notify(state, "The race could not be run: %s", outcome->refusal.message);
    } else if (order->kind == MR_JOB_RACE) {
        timings->raced = true;
        timings->race = outcome->race;
        timings->iterations = outcome->iterations;
    } else if (outcome->too_slow) {
        timings->rows[mr_variant_index(order->variant)].too_slow = true;
    } else {
        timings->rows[mr_variant_index(order->variant)].wrong |= outcome->wrong;
        timings->iterations = outcome->iterations;
        mr_timings_add_time(timings, mr_variant_index(order->variant), outcome->kernel_ms);
    }
}
