#include "app/explorer/viewer/user_reload.h"

#include <glib.h>
#include <string.h>

#include "app/explorer/user_loop/starter.h"
#include "app/explorer/user_loop/user_kernel.h"
#include "app/explorer/viewer/actions/actions.h"
#include "app/explorer/viewer/window/window.h"
#include "app/support/console.h"
#include "kernels/clock.h"

static bool is_wanted(void *context, double progress)
{
    (void)progress;
    return !((struct mr_user_reload *)context)->is_cancelled;
}

static bool build(void *context, struct mr_error *error)
{
    struct mr_user_reload *reload = context;
    struct mr_user_version *built =
        mr_user_version_build(&reload->request, &(struct mr_monitor){is_wanted, reload}, error);
    reload->built = built;
    reload->is_done = true;
    mr_window_wake();
    return built;
}

static void quote_line(struct mr_user_state *user, const char *text)
{
    for (unsigned line = 1; line < user->line && *text; text++) {
        line += *text == '\n';
    }
    text += strspn(text, " \t");
    snprintf(user->line_text, sizeof user->line_text, "%.*s", (int)strcspn(text, "\r\n"), text);
    g_strdelimit(user->line_text, "\t", ' ');
}

static void refuse(struct mr_state *state, enum mr_user_status status, const struct mr_error *why)
{
    struct mr_user_state *user = &state->user;
    user->status = status;
    user->problem = *why;
    user->line = 0;
    mr_say("%s: %s", basename(user->path), why->message);
    state->panels.open[MR_PANEL_USER] = true;
    if (mr_open_panels_first(&state->panels) != MR_PANEL_USER) {
        mr_state_notify(state, "%.100s: %s", basename(user->path), why->message);
    }
}

static void begin(struct mr_user_reload *reload, struct mr_state *state,
                  const struct mr_device *device)
{
    struct mr_error error;
    g_free(reload->path);
    reload->path = g_strdup(state->user.path);
    reload->request = (struct mr_user_request){
        reload->path, *device, {mr_scene_of(&state->camera.view, state->camera.size)}, 1};
    reload->saved_ms = reload->watch.changed_ms;
    reload->is_due = false;
    reload->is_done = false;
    reload->is_cancelled = false;
    state->user.status = MR_USER_BUILDING;
    if (!mr_background_task_start(&reload->task, build, reload, &error)) {
        refuse(state, MR_USER_REFUSED, &error);
    }
}

/* Adds the new version to the history. A different file starts a new history. */
static void add_record(struct mr_user_state *user, const struct mr_user_version *version)
{
    const struct mr_user_version *old = user->version;
    if (old && strcmp(old->path, version->path) != 0) {
        user->records[0] = (struct mr_user_record){0};
        user->record_count = 0;
    }
    mr_user_changes_init(&user->changes, old && user->record_count > 0 ? old->text : NULL,
                         version->text, version->loop);
    unsigned number = user->records[0].number + 1;
    bool is_same_code = old && user->record_count > 0 && old->image_size == version->image_size &&
                        memcmp(old->image, version->image, version->image_size) == 0;
    memmove(user->records + 1, user->records, sizeof user->records - sizeof *user->records);
    user->records[0] = (struct mr_user_record){
        .number = number, .code_number = is_same_code ? user->records[1].code_number : number};
    user->record_count = MR_MIN(user->record_count + 1, MR_COUNT(user->records));
    user->swaps++;
}

/* Runs the new version. The new scene that this forces discards the job, times and checks. */
static void swap_in(struct mr_user_reload *reload, struct mr_state *state,
                    struct mr_schedule *schedule)
{
    struct mr_user_state *user = &state->user;
    struct mr_user_version *version = reload->built;
    struct mr_error error;
    const struct mr_variant *variant = mr_user_kernel_offer(version, user->path, &error);
    if (!variant) {
        refuse(state, MR_USER_REFUSED, &error);
        return;
    }
    mr_schedule_follow(schedule, state, true, mr_now_ms());
    add_record(user, version);
    mr_user_version_release(user->version);
    user->version = state->code.listings.user = mr_user_version_hold(version);
    user->variant = state->variant = variant;
    user->status = MR_USER_RUNNING;
    user->first_frame_ms = 0;
    reload->swapped_saved_ms = reload->saved_ms;
    reload->swapped_scene_id = schedule->scene_id;
    state->back_end.registers[mr_variant_index(variant)] = version->registers;

    unsigned number = user->records[0].number;
    const char *fault = version->findings.fault.message;
    mr_say("%s: version %u is running%s%s", basename(user->path), number,
           *fault ? ", and is different-work: " : "", fault);
    state->panels.open[MR_PANEL_USER] |= *fault != '\0';
    if (mr_open_panels_first(&state->panels) != MR_PANEL_USER) {
        mr_state_notify(state, "%s: version %u is running", variant->name, number);
    }
}

static void finish(struct mr_user_reload *reload, struct mr_state *state,
                   struct mr_schedule *schedule)
{
    struct mr_error error;
    bool ok = mr_background_task_await(&reload->task, &error);
    struct mr_user_version *version = reload->built;
    state->user.built_ms = mr_now_ms();
    if (!reload->is_cancelled) {
        if (ok) {
            mr_user_say_log(version);
        }
        if (ok && version->passed) {
            swap_in(reload, state, schedule);
        } else {
            refuse(state, MR_USER_REFUSED, ok ? &version->problem : &error);
            state->user.line = ok ? version->line : 0;
            quote_line(&state->user, ok ? version->text : "");
        }
    }
    mr_user_version_release(version);
}

static void forget_version(struct mr_state *state)
{
    struct mr_user_state *user = &state->user;
    mr_user_kernel_withdraw();
    mr_user_version_release(user->version);
    free(user->check.mask);
    user->check = (struct mr_user_check){0};
    state->variant = state->variant == user->variant ? NULL : state->variant;
    if (state->timings.chosen_control == user->variant) {
        state->timings.chosen_control = NULL;
    }
    user->version = state->code.listings.user = NULL;
    user->variant = NULL;
    user->record_count = 0;
}

/* Marks the user's row wrong if its check failed, and records the row's time in the history. */
static void keep_figures(const struct mr_user_reload *reload, struct mr_state *state,
                         const struct mr_schedule *schedule, bool *dirty)
{
    struct mr_user_state *user = &state->user;
    struct mr_timings *timings = &state->timings;
    size_t index = mr_variant_index(user->variant);
    bool is_checked = mr_user_state_is_checked(user, timings->scene_id);
    timings->rows[index].wrong |=
        user->version->findings.fault.message[0] || (is_checked && !user->check.outcome.correct);
    struct mr_measurement measurement = mr_timings_measurement(timings, index);
    if (!measurement.correct || (is_checked && measurement.time.samples > 0)) {
        struct mr_user_record *record = &user->records[0];
        record->is_wrong = !measurement.correct;
        record->time = measurement.time;
        record->timed_size = mr_timings_size(timings, schedule->size);
        const struct mr_summary *rolled = &timings->race.measurements[MR_VARIANT_rolled].time;
        record->rolled_ms = mr_timings_row_is_raced(timings, index) ? rolled->median_ms : 0;
        record->rolled_doubt = fmax(mr_summary_uncertainty(rolled), timings->race.noise_floor);
        record->scene = mr_scene_of(&schedule->view, schedule->size);
    }
    if (user->first_frame_ms == 0 && timings->latest.variant == index &&
        timings->latest.scene_id >= reload->swapped_scene_id) {
        user->first_frame_ms = mr_now_ms() - reload->swapped_saved_ms;
        *dirty = true;
    }
}

static void write_starter(struct mr_state *state, const char *folder)
{
    struct mr_error error;
    state->user.wants_starter = false;
    g_autofree char *path = mr_starter_write(folder, &error);
    if (path) {
        mr_actions_open_user_file(state, path);
        mr_state_notify(state, "Wrote %.500s. Edit it, and save", path);
        mr_say("wrote %.900s: edit it, and save", path);
    } else {
        mr_state_notify(state, "No starter was written: %s", error.message);
    }
}

bool mr_user_reload_update(struct mr_user_reload *reload, struct mr_state *state,
                           struct mr_schedule *schedule, struct mr_back_end *back_end, bool *dirty,
                           struct mr_error *error)
{
    struct mr_user_state *user = &state->user;
    if (user->wants_starter) {
        write_starter(state, back_end->params->save_folder);
    }
    if (!user->path) {
        return true;
    }
    if (reload->device != back_end->device->spec.kind) {
        reload->device = back_end->device->spec.kind;
        forget_version(state);
        user->is_new_path = true;
        user->status = MR_USER_BUILDING;
    }
    if (user->is_new_path) {
        user->is_new_path = false;
        reload->watch = (struct mr_file_watch){0};
    }
    enum mr_user_status before = user->status;
    enum mr_file_news news = mr_file_watch_poll(&reload->watch, user->path, mr_now_ms());
    if (news != MR_FILE_QUIET) {
        reload->is_cancelled = true;
        reload->is_due = news == MR_FILE_SAVED;
    }
    if (news == MR_FILE_GONE) {
        refuse(state, MR_USER_GONE,
               &(struct mr_error){"the file is gone; saving it brings it back"});
    }
    if (reload->task.busy && reload->is_done) {
        finish(reload, state, schedule);
        back_end->worker.mailbox.was_shared = true;
    }
    if (reload->is_due && !reload->task.busy) {
        begin(reload, state, back_end->device);
    }
    if (user->version) {
        keep_figures(reload, state, schedule, dirty);
    }
    *dirty |= user->status != before;
    return user->version || user->status == MR_USER_BUILDING || !back_end->params->frames ||
           MR_FAIL(error, "%.100s did not run, so there are no frames to time",
                   basename(user->path));
}

double mr_user_reload_next_ms(const struct mr_user_reload *reload, const struct mr_state *state)
{
    return state->user.path ? reload->watch.next_ms : MR_NEVER;
}

void mr_user_reload_destroy(struct mr_user_reload *reload, struct mr_state *state)
{
    struct mr_error ignored;
    reload->is_cancelled = true;
    if (reload->task.busy && mr_background_task_await(&reload->task, &ignored)) {
        mr_user_version_release(reload->built);
    }
    g_free(reload->path);
    forget_version(state);
}
