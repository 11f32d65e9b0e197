#include "app/explorer/viewer/worker/schedule.h"

#define AT_REST_MS 200.0
#define STILL_MS 80.0 /* longer than the gaps in a drag, or between a wheel's clicks */
#define SLOW_MS 300.0 /* a frame that takes longer shows its progress, and Esc stops it */

void mr_schedule_init(struct mr_schedule *schedule)
{
    *schedule = (struct mr_schedule){.replace_ms = MR_NEVER};
    mr_view_init(&schedule->view);
    mr_view_init(&schedule->aim);
    mr_view_init(&schedule->raced_view);
}

void mr_schedule_destroy(struct mr_schedule *schedule)
{
    mr_view_destroy(&schedule->view);
    mr_view_destroy(&schedule->aim);
    mr_view_destroy(&schedule->raced_view);
}

static bool is_scene(const struct mr_schedule *schedule, const struct mr_view *view,
                     struct mr_size size)
{
    return mr_view_equal(view, &schedule->view) && size.width == schedule->size.width &&
           size.height == schedule->size.height;
}

static void keep_race(struct mr_schedule *schedule, const struct mr_timings *timings)
{
    if (timings->raced && !schedule->is_borrowed) {
        mr_view_copy(&schedule->raced_view, &schedule->view);
        schedule->raced_size = schedule->size;
        schedule->raced_timings = *timings;
    }
}

void mr_schedule_follow(struct mr_schedule *schedule, struct mr_state *state, bool forced,
                        double now_ms)
{
    const struct mr_camera *camera = &state->camera;
    bool moved = camera->advanced_ms != schedule->moved_ms;
    schedule->moved_ms = camera->advanced_ms;
    const struct mr_view *wanted = mr_camera_wanted_view(&state->camera, schedule->pictured_ms);
    if (!forced && is_scene(schedule, wanted, camera->size)) {
        return;
    }
    const struct mr_job_type *running = mr_job_types[schedule->request.kind];
    if (running->priority == MR_PRIORITY_ASKED) {
        mr_state_notify(state, "The %s was called off: the view changed", running->name);
    }
    keep_race(schedule, &state->timings);
    schedule->raced_timings.raced &= !forced; /* the device or the user's loop has changed */
    schedule->is_borrowed = state->panels.open[MR_PANEL_PAIR];
    mr_view_copy(&schedule->view, wanted);
    schedule->size = camera->size;
    schedule->begun_ms = now_ms;
    schedule->at_rest_ms = forced ? now_ms : now_ms + AT_REST_MS;
    schedule->owes_frame = true;
    schedule->owes_motion = moved;
    schedule->replace_ms = MR_NEVER;
    state->picture.settled = false;
    mr_timings_set_scene(&state->timings, ++schedule->scene_id,
                         mr_race_control(&camera->view, camera->size));
    if (schedule->raced_timings.raced &&
        is_scene(schedule, &schedule->raced_view, schedule->raced_size)) {
        mr_timings_restore_race(&state->timings, &schedule->raced_timings);
    }
}

static void post(struct mr_schedule *schedule, const struct mr_state *state,
                 struct mr_mailbox *mailbox, enum mr_job_kind kind, double now_ms)
{
    const struct mr_job_type *type = mr_job_types[kind];
    schedule->request = (struct mr_job_request){.kind = kind,
                                                .id = schedule->request.id + 1,
                                                .scene_id = schedule->scene_id,
                                                .size = schedule->size,
                                                .posted_ms = now_ms,
                                                .auto_limit = state->camera.auto_limit,
                                                .samples = state->samples};
    schedule->is_optional = !type->runs_beside_export;
    if (type->start) {
        type->start(schedule, state);
    }
    mr_mailbox_post_job(mailbox, &schedule->request, &schedule->view, &schedule->aim,
                        &schedule->palette);
}

/* The first job that a key has asked for, or MR_JOB_NONE. Other work holds some back. */
static enum mr_job_kind first_asked(struct mr_requests *wants, bool is_shared)
{
    for (enum mr_job_kind kind = 0; kind < MR_JOB_COUNT; kind++) {
        const struct mr_job_type *type = mr_job_types[kind];
        if (type->asked && *type->asked(wants) && (!is_shared || type->runs_beside_export)) {
            return kind;
        }
    }
    return MR_JOB_NONE;
}

static void forget_asked(struct mr_requests *wants)
{
    for (enum mr_job_kind kind; (kind = first_asked(wants, false)) != MR_JOB_NONE;) {
        *mr_job_types[kind]->asked(wants) = false;
    }
}

/* Esc: ends a job that was asked for, or else pauses. */
static void stop(struct mr_schedule *schedule, struct mr_state *state)
{
    const struct mr_job_type *type = mr_job_types[schedule->request.kind];
    if (type->priority != MR_PRIORITY_ASKED) {
        type = mr_job_types[first_asked(&state->wants, false)];
    }
    if (type->priority == MR_PRIORITY_ASKED) {
        mr_state_notify(state, "The %s was cancelled", type->name);
        schedule->owes_frame |= !state->picture.settled;
    } else {
        mr_state_notify(state, "Stopped. Space resumes");
        state->paused = schedule->is_stopped = true;
        schedule->replace_ms = MR_NEVER;
    }
    state->wants.cancel = false;
    forget_asked(&state->wants);
}

/* Starts an idle job that is due. If none is, returns when the next will be. */
static double start_idle_job(struct mr_schedule *schedule, const struct mr_state *state,
                             struct mr_mailbox *mailbox, double now_ms)
{
    double next_ms = MR_NEVER;
    for (enum mr_job_kind kind = 0; kind < MR_JOB_COUNT; kind++) {
        const struct mr_job_type *type = mr_job_types[kind];
        if (type->due_ms && (!state->export.running || type->runs_beside_export)) {
            next_ms = fmin(next_ms, type->due_ms(schedule, state));
        }
        if (now_ms >= next_ms) {
            post(schedule, state, mailbox, kind, now_ms);
            return MR_NEVER;
        }
    }
    return next_ms;
}

static double choose_job(struct mr_schedule *schedule, struct mr_state *state,
                         struct mr_mailbox *mailbox, double now_ms)
{
    const struct mr_job_request *request = &schedule->request;
    const struct mr_job_type *running = mr_job_types[request->kind];
    enum mr_job_kind asked =
        first_asked(&state->wants, state->export.running || mr_state_follows_pointer(state));
    if (running->priority == MR_PRIORITY_ASKED && request->scene_id == schedule->scene_id) {
        forget_asked(&state->wants);
    } else if (asked != MR_JOB_NONE && !mr_camera_is_moving(&state->camera)) {
        schedule->owes_frame |= !state->picture.settled;
        post(schedule, state, mailbox, asked, now_ms);
        forget_asked(&state->wants);
    } else if (schedule->owes_frame && !state->window.hidden) {
        post(schedule, state, mailbox, MR_JOB_FRAME, now_ms);
    } else if (request->kind == MR_JOB_NONE && !state->window.hidden &&
               !mr_camera_is_diving(&state->camera) && !mr_state_follows_pointer(state)) {
        return start_idle_job(schedule, state, mailbox, now_ms);
    } else if (running->should_cancel && running->should_cancel(schedule, state)) {
        schedule->owes_frame |= request->kind == MR_JOB_FRAME && !schedule->is_optional;
        post(schedule, state, mailbox, MR_JOB_NONE, now_ms);
        return now_ms;
    }
    return MR_NEVER;
}

/* Tells the panel what is under way. Returns when the job will have run long enough to be shown. */
static double show_activity(const struct mr_schedule *schedule, struct mr_state *state,
                            const struct mr_mailbox *mailbox, double now_ms)
{
    const struct mr_job_request *request = &schedule->request;
    const struct mr_job_type *type = mr_job_types[request->kind];
    bool named = type->priority == MR_PRIORITY_ASKED || now_ms - request->posted_ms >= SLOW_MS;
    const char *activity = named ? type->activity : NULL;
    if (request->kind == MR_JOB_FRAME) {
        bool lagging = named || now_ms - schedule->pictured_ms >= SLOW_MS;
        activity = mailbox->on_orbit && lagging ? "orbit"
                   : named && state->paused     ? "finishing"
                                                : activity;
    }
    struct mr_picture_state *picture = &state->picture;
    picture->shows_export = !activity && state->export.running;
    picture->activity = picture->shows_export ? "exporting" : activity;
    picture->progress = picture->shows_export ? state->export.progress : mailbox->progress;
    return type->activity && !named ? request->posted_ms + SLOW_MS : MR_NEVER;
}

/* Once the view rests, double redraws fp32's picture, and may lower a limit that fp32 raised. */
static void come_to_rest(struct mr_schedule *schedule, struct mr_state *state, double now_ms)
{
    schedule->owes_motion &= now_ms <= schedule->at_rest_ms;
    if (now_ms >= schedule->replace_ms) {
        schedule->replace_ms = MR_NEVER;
        schedule->owes_frame = true;
    }
    if (schedule->has_stood_in && schedule->owes_frame && !schedule->owes_motion) {
        schedule->has_stood_in = state->camera.limit_raised = false;
    }
}

double mr_schedule_dispatch(struct mr_schedule *schedule, struct mr_state *state,
                            struct mr_mailbox *mailbox, double now_ms)
{
    if (state->wants.cancel) {
        stop(schedule, state);
        post(schedule, state, mailbox, MR_JOB_NONE, now_ms);
    }
    const struct mr_job_type *running = mr_job_types[schedule->request.kind];
    if (state->export.running && schedule->is_optional) {
        if (running->asked) { /* ask for it again, to run after the export */
            *running->asked(&state->wants) = true;
        }
        post(schedule, state, mailbox, MR_JOB_NONE, now_ms);
    }
    schedule->owes_frame |= schedule->variant != mr_state_variant(state) || state->wants.advice;
    state->wants.advice = false;
    come_to_rest(schedule, state, now_ms);
    state->timings.is_racing = mr_short_race_job.due_ms(schedule, state) != MR_NEVER;
    double next_ms = choose_job(schedule, state, mailbox, now_ms);
    next_ms = fmin(next_ms, schedule->replace_ms);
    return fmin(next_ms, show_activity(schedule, state, mailbox, now_ms));
}

void mr_schedule_finish(struct mr_schedule *schedule, struct mr_state *state,
                        const struct mr_job_result *result)
{
    const struct mr_job_request *request = &result->request;
    const struct mr_job_type *type = mr_job_types[request->kind];
    schedule->has_stood_in |= request->stands_in;
    if (request->id == schedule->request.id) {
        if (request->stands_in && request->scene_id == schedule->scene_id &&
            !result->refusal.message[0]) {
            schedule->replace_ms = request->posted_ms + STILL_MS;
        }
        schedule->request.kind = MR_JOB_NONE;
        state->picture.activity = NULL;
        schedule->is_optional = state->picture.shows_export = false;
    }
    if (type->outlasts_view || request->scene_id == schedule->scene_id) {
        type->finish(schedule, state, result, !mr_state_was_shared(state, request->posted_ms));
    }
}
