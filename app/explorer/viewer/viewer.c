#include "app/explorer/viewer/viewer.h"

#include "app/explorer/viewer/panels/panels.h"
#include "app/explorer/viewer/places/arrival.h"
#include "app/explorer/viewer/places/julia.h"
#include "kernels/clock.h"

/* A dive waits if the newest picture lags behind it by more than this many doublings of zoom. */
#define MOST_LAG 5

/* For --dive: moves the camera to the whole set, and starts a dive back to the location. */
static bool begin_dive(struct mr_viewer *viewer, double doublings_per_second,
                       struct mr_error *error)
{
    struct mr_camera *camera = &viewer->state.camera;
    struct mr_location home;
    mr_location_init(&home);
    bool ok = mr_location_built_in(&home, 0, error);
    if (ok) {
        struct mr_view *start = &camera->view;
        struct mr_view *target = &viewer->schedule.aim;
        mr_view_copy(target, start);
        mr_view_copy_center(start, &home.view);
        mpfr_set(start->span, home.view.span, MPFR_RNDN);
        if (target->julia.is_set) {
            mr_view_show_julia(start, target->julia.re, target->julia.im);
        }
        /* This dive arrives at a place, so the place's limit and colouring hold there. */
        viewer->state.colours.landing = viewer->state.palette;
        viewer->state.colours.awaits_landing = !viewer->state.palette.refits;
        bool was_fixed = camera->limit_is_fixed;
        camera->limit_is_fixed = !camera->auto_limit;
        mr_camera_dive(camera, target, doublings_per_second, mr_now_ms());
        camera->limit_is_fixed = was_fixed;
        viewer->schedule.pictured_octave = INT32_MAX;
        mr_dive_log_init(&viewer->dive_log);
    }
    mr_location_destroy(&home);
    return ok;
}

/* Copies the window's size and the panels' layout into the state. */
static void follow_window(struct mr_viewer *viewer)
{
    struct mr_state *state = &viewer->state;
    state->camera.size = viewer->window.size;
    state->window.density = viewer->window.scale_y * viewer->window.text_scale;
    state->code.fit = mr_code_panel_fit(state, mr_panels_code_room(state, mr_panels_scale(state)));
    mr_state_follow_panel(state, mr_panels_covered_pixels(state));
}

bool mr_viewer_init(struct mr_viewer *viewer, const struct mr_viewer_params *params,
                    struct mr_location *location, struct mr_error *error)
{
    struct mr_state *state = &viewer->state;
    if (!mr_window_open(&viewer->window, params->size, params->fps < 0, error)) {
        return false;
    }
    mr_location_fit_width(location, viewer->window.size);
    mr_state_init(state, &location->view, viewer->window.size);
    state->variant = params->variant;
    state->timings.times_in_full = params->frames > 0;
    if (params->user_file) {
        mr_actions_open_user_file(state, params->user_file);
    }
    state->palette = location->palette;
    if (state->palette.fit_is_borrowed) {
        mr_palette_start_fitting(&state->palette);
    }
    state->colours.is_held = params->holds_colours;
    state->camera.auto_limit = params->limit_mode == MR_LIMIT_AUTOMATIC;
    state->camera.limit_is_fixed = params->limit_mode == MR_LIMIT_FIXED;
    if (params->limit_mode == MR_LIMIT_OPEN) {
        mr_camera_release_limit(&state->camera);
    }
    state->samples = params->samples ? params->samples : state->samples;
    state->location_index = location->index;
    state->panels.text_scale = params->text_scale;
    follow_window(viewer);
    if (params->moves_beside_panel) {
        mr_state_move_beside_panel(state, &state->camera.view);
    }
    if (!mr_back_end_init(&viewer->back_end, params, state, error)) {
        goto no_back_end;
    }
    if (!mr_screen_init(&viewer->screen, &viewer->window, &viewer->back_end, state, error)) {
        goto no_screen;
    }
    mr_schedule_init(&viewer->schedule);
    viewer->input = (struct mr_input){.scale_x = viewer->window.scale_x,
                                      .scale_y = viewer->window.scale_y,
                                      .x = viewer->window.size.width / 2.0,
                                      .y = viewer->window.size.height / 2.0};
    viewer->dirty = true;
    if (params->dive_speed == 0 || begin_dive(viewer, params->dive_speed, error)) {
        mr_frame_log_init(&viewer->log, params->frames);
        mr_thumbnailer_init(&viewer->thumbnailer);
        mr_export_init(&viewer->export, params->save_folder);
        return true;
    }
    mr_schedule_destroy(&viewer->schedule);
no_screen:
    mr_screen_destroy(&viewer->screen);
    mr_back_end_destroy(&viewer->back_end);
no_back_end:
    mr_state_destroy(state);
    mr_window_close(&viewer->window);
    return false;
}

void mr_viewer_destroy(struct mr_viewer *viewer)
{
    mr_export_destroy(&viewer->export);
    mr_thumbnailer_destroy(&viewer->thumbnailer);
    mr_dive_log_destroy(&viewer->dive_log);
    mr_schedule_destroy(&viewer->schedule);
    mr_screen_destroy(&viewer->screen);
    mr_back_end_destroy(&viewer->back_end);
    mr_user_reload_destroy(&viewer->user_reload, &viewer->state);
    mr_state_destroy(&viewer->state);
    mr_window_close(&viewer->window);
    mr_frame_log_destroy(&viewer->log);
}

/* Shows an antialiased picture, unless the palette has changed since it was asked for. */
static bool take_antialiased(struct mr_viewer *viewer, const struct mr_antialiased *antialiased,
                             struct mr_error *error)
{
    struct mr_back_end *back_end = &viewer->back_end;
    bool is_current = antialiased->pixels &&
                      antialiased->request.id == viewer->schedule.request.id &&
                      mr_palette_equal(&viewer->schedule.palette, &back_end->palette);
    bool ok = !is_current || mr_layers_antialias(&back_end->layers, antialiased, error);
    viewer->state.picture.samples_shown = back_end->layers.samples;
    free(antialiased->pixels);
    return ok;
}

/* Brings the textures up to date. The time taken counts towards the next frame that is drawn. */
static bool colour(struct mr_viewer *viewer, bool finishes, struct mr_error *error)
{
    double start_ms = mr_now_ms();
    bool ok =
        mr_back_end_colour(&viewer->back_end, &viewer->state, &viewer->spent.colour_ms, error);
    if (finishes) {
        glFinish();
    }
    viewer->spent.all_ms += mr_now_ms() - start_ms;
    if (viewer->state.colours.is_easing) { /* easing would spoil timings and antialiasing */
        viewer->schedule.at_rest_ms =
            fmax(viewer->schedule.at_rest_ms, viewer->state.colours.due_ms);
    }
    viewer->has_frame &= !viewer->back_end.restarted;
    return ok;
}

static bool take_update(struct mr_viewer *viewer, struct mr_error *error)
{
    struct mr_back_end *back_end = &viewer->back_end;
    struct mr_worker_update update;
    if (!mr_mailbox_take_update(&back_end->worker.mailbox, &update)) {
        return true;
    }
    viewer->dirty = true;
    for (size_t i = 0; i < MR_LAYER_PARTIAL; i++) {
        if (update.fields[i]) {
            viewer->schedule.pictured_ms = mr_now_ms();
            viewer->schedule.pictured_octave = mpfr_get_exp(update.fields[i]->view.span);
        }
    }
    mr_layers_accept(&back_end->layers, &update);
    if (!take_antialiased(viewer, &update.antialiased, &update.failure) || update.failed) {
        *error = update.failure;
        mr_job_result_destroy(&update.result);
        viewer->has_frame = false;
        return mr_back_end_recover(back_end, &viewer->state, error);
    }
    viewer->state.picture.settled =
        mr_layers_are_settled(&back_end->layers, viewer->schedule.scene_id);
    mr_camera_adapt_limit(&viewer->state.camera, update.advice.from, update.advice.to,
                          update.advice.is_binding);
    viewer->state.picture.settled &=
        viewer->state.camera.view.iterations == viewer->schedule.view.iterations;
    bool is_timed = !mr_state_was_shared(&viewer->state, update.result.request.posted_ms);
    if (update.finished) {
        mr_schedule_finish(&viewer->schedule, &viewer->state, &update.result);
        mr_job_result_destroy(&update.result);
    }
    if (update.finished && update.result.request.kind == MR_JOB_FRAME &&
        !update.result.refusal.message[0]) {
        viewer->has_frame = is_timed && !viewer->state.window.hidden;
        viewer->frame = update.result;
        viewer->pacing.frame_wait_ms = mr_now_ms() - update.result.request.posted_ms;
        viewer->spent = (struct mr_texture_time){0};
        /* A dive colours now, so that the driver's varying time cannot delay the next tick. */
        if (viewer->has_frame && mr_camera_is_diving(&viewer->state.camera)) {
            return colour(viewer, true, error);
        }
    }
    return true;
}

static void follow_pointer(struct mr_state *state)
{
    bool was_busy = mr_state_follows_pointer(state);
    mr_inset_state_follow(&state->inset, mr_inset_panel_pixels(state), &state->camera,
                          state->pointer, &state->palette);
    state->orbit.is_busy = false;
    if (state->orbit.is_shown && mr_panels_right_is_free(state) && !state->race_has_device) {
        mr_orbit_state_follow(&state->orbit, &state->camera, state->pointer);
    }
    state->followed_ms = was_busy ? mr_now_ms() : state->followed_ms;
}

/* Catches up with the window, the camera's motion and the scene. */
static void tick(struct mr_viewer *viewer, double now_ms)
{
    struct mr_window *window = &viewer->window;
    struct mr_state *state = &viewer->state;
    mr_window_refresh(window, state->window.fullscreen);
    viewer->input.scale_x = window->scale_x;
    viewer->input.scale_y = window->scale_y;
    follow_window(viewer);
    state->camera.dive_waits =
        labs(viewer->schedule.pictured_octave - mpfr_get_exp(state->camera.view.span)) > MOST_LAG;
    mr_camera_advance(&state->camera, now_ms);
    mr_arrival_update(state);
    mr_julia_keep_to_doubles(state);
    follow_pointer(state);
    mr_schedule_follow(&viewer->schedule, state, viewer->back_end.restarted, now_ms);
    viewer->dirty = true;
    viewer->back_end.restarted = viewer->has_input = false;

    viewer->schedule.frame_period_ms = mr_frame_pacing_tick(
        &viewer->pacing, viewer->back_end.params->fps, window->refresh_hz, window->vsync, now_ms);
}

static bool draw(struct mr_viewer *viewer, struct mr_error *error)
{
    struct mr_state *state = &viewer->state;
    const struct mr_job_request *request = &viewer->frame.request;
    if (!colour(viewer, false, error)) {
        return false;
    }
    double start_ms = mr_now_ms() - viewer->spent.all_ms;
    double colour_ms = viewer->spent.colour_ms;
    double finished_ms = 0;
    viewer->spent = (struct mr_texture_time){0};
    bool has_frame = viewer->has_frame;
    struct mr_frame_time *latest = &state->timings.latest;
    if (has_frame) {
        *latest = (struct mr_frame_time){.kernel_ms = viewer->frame.kernel_ms,
                                         .colour_ms = colour_ms,
                                         .present_ms = latest->present_ms,
                                         .variant = mr_variant_index(request->variant),
                                         .scene_id = request->scene_id};
    }
    if (!mr_screen_present(&viewer->screen, &finished_ms, error)) {
        return false;
    }
    viewer->dirty = has_frame && state->paused; /* to show this frame's own times */
    viewer->has_frame = false;
    state->inset.drawn_count += state->inset.drawn_id != state->inset.picture.id;
    state->inset.drawn_id = state->inset.picture.id;
    mr_frame_pacing_drew(&viewer->pacing, finished_ms);
    bool diving = mr_camera_is_diving(&state->camera);
    if (has_frame) {
        latest->present_ms = finished_ms - start_ms - colour_ms;
        latest->total_ms = finished_ms - request->posted_ms;
        mr_timings_add_frame(&state->timings, latest);
        bool on_the_way = state->colours.is_easing ||
                          (viewer->dive_log.gaps_ms && (diving || !state->picture.settled));
        state->wants.quit |= !on_the_way && mr_frame_log_add(&viewer->log, latest);
    }
    if (diving && state->camera.dived > 0) {
        const struct mr_shared_field *whole = viewer->back_end.layers.slots[MR_LAYER_WHOLE].shared;
        mr_dive_log_add(&viewer->dive_log, finished_ms, whole ? whole->asked_ms : 0,
                        state->picture.variant);
    }
    return true;
}

/*
 * Ends an old notice, and redraws progress. Returns when either is next due. Call it after drawing,
 * since progress is due a fixed time after the last drawing.
 */
static double expire(struct mr_viewer *viewer, double now_ms)
{
    struct mr_state *state = &viewer->state;
    if (state->notice.text[0] && now_ms >= state->notice.until_ms) {
        state->notice.text[0] = '\0';
        viewer->dirty = true;
    }
    double progress_ms =
        (state->export.running || (state->picture.activity && state->panels.timing_shown)) &&
                !state->window.hidden
            ? mr_frame_pacing_progress_ms(&viewer->pacing)
            : MR_NEVER;
    viewer->dirty |= now_ms >= progress_ms;
    return fmin(state->notice.text[0] ? state->notice.until_ms : MR_NEVER,
                now_ms < progress_ms ? progress_ms : MR_NEVER);
}

static bool wants_tick(const struct mr_viewer *viewer)
{
    return viewer->back_end.restarted ||
           (!viewer->state.window.hidden &&
            (viewer->dirty || viewer->has_input || viewer->state.colours.is_easing ||
             viewer->state.orbit.is_busy || mr_camera_is_moving(&viewer->state.camera)));
}

static void read_code(struct mr_viewer *viewer)
{
    struct mr_state *state = &viewer->state;
    viewer->dirty |= mr_code_listings_collect(&state->code.listings);
    if (state->panels.open[MR_PANEL_CHOLESKY]) {
        viewer->dirty |= mr_cholesky_state_read_lesson(&state->cholesky, viewer->back_end.device,
                                                       mr_window_wake);
    }
    const struct mr_variant *point =
        state->panels.open[MR_PANEL_DIAL] ? mr_state_dial_point(state) : NULL;
    if (point) {
        struct mr_kernel_name name;
        snprintf(name.text, sizeof name.text, "%s", point->name);
        mr_code_listings_want(&state->code.listings, name, viewer->back_end.device, mr_window_wake);
    }
    for (int control = 0; state->panels.open[MR_PANEL_CODE] && control < 2; control++) {
        struct mr_code_choice choice = mr_state_code_choice(state, control);
        if (!choice.absence) {
            mr_code_listings_want(&state->code.listings, choice.name, viewer->back_end.device,
                                  mr_window_wake);
        }
    }
}

static void update_export(struct mr_viewer *viewer)
{
    double exported_ms = viewer->state.export.ended_ms;
    if (viewer->state.panels.open[MR_PANEL_SAVE]) {
        viewer->state.save.screen = mr_window_screen_size(&viewer->window);
    }
    viewer->dirty |=
        mr_export_update(&viewer->export, &viewer->state, &viewer->back_end.device->spec);
    if (viewer->state.export.ended_ms > exported_ms) {
        viewer->back_end.worker.mailbox.was_shared = true;
    }
}

static void update_gallery(struct mr_viewer *viewer)
{
    mr_gallery_panel_fit(&viewer->state);
    if (mr_thumbnailer_update(&viewer->thumbnailer, &viewer->state,
                              &viewer->back_end.device->spec)) {
        viewer->back_end.worker.mailbox.was_shared = true;
        viewer->dirty = true;
    }
}

/* Returns the time at which to call it again. */
static double update_inset(struct mr_viewer *viewer)
{
    struct mr_state *state = &viewer->state;
    bool races = state->wants.race || viewer->schedule.request.kind == MR_JOB_RACE;
    bool was_busy = state->inset.is_busy;
    double next_ms = MR_NEVER;
    viewer->dirty |= races != state->race_has_device;
    state->race_has_device = races;
    state->orbit.is_busy &= !state->window.hidden;
    viewer->dirty |= mr_thumbnailer_update_inset(&viewer->thumbnailer, state,
                                                 &viewer->back_end.device->spec, &next_ms);
    if (was_busy && !state->inset.is_busy) {
        state->followed_ms = mr_now_ms();
        viewer->back_end.worker.mailbox.was_shared = viewer->dirty = true;
    }
    return next_ms;
}

/* Returns the time at which to call it again. */
static double save_bookmarks(struct mr_viewer *viewer)
{
    struct mr_bookmark_saver *saver = &viewer->bookmark_saver;
    bool is_drawn = !viewer->dirty && !viewer->has_input && !viewer->state.colours.is_easing;
    viewer->dirty |= mr_bookmark_saver_update(saver, &viewer->state, &viewer->back_end, is_drawn);
    return saver->waits ? saver->due_ms : MR_NEVER;
}

/* One turn of the main loop. Sets `next_ms` to the time of the next turn. */
static bool turn(struct mr_viewer *viewer, double *next_ms, struct mr_error *error)
{
    struct mr_state *state = &viewer->state;
    struct mr_schedule *schedule = &viewer->schedule;
    if (!take_update(viewer, error) ||
        !mr_user_reload_update(&viewer->user_reload, state, schedule, &viewer->back_end,
                               &viewer->dirty, error)) {
        return false;
    }
    read_code(viewer);
    update_export(viewer);
    update_gallery(viewer);
    /* A finished frame is drawn at once, after any input that has come meanwhile. */
    if (viewer->has_frame && viewer->has_input) {
        tick(viewer, mr_now_ms());
    }
    /* A dive is the exception: it draws only on ticks, so that its pace is even. */
    bool diving = mr_camera_is_diving(&state->camera);
    if (viewer->has_frame && !diving && !draw(viewer, error)) {
        return false;
    }
    double now_ms = mr_now_ms();
    struct mr_frame_pacing *pacing = &viewer->pacing;
    bool urgent = viewer->has_input &&
                  (state->wants.screenshots > 0 || state->wants.race || state->wants.search);
    bool ticks = urgent || (wants_tick(viewer) && mr_frame_pacing_may_tick(pacing, now_ms));
    if (ticks) {
        tick(viewer, now_ms);
    }
    if (ticks && diving && !draw(viewer, error)) { /* before the next field takes the device */
        return false;
    }
    ticks &= !diving;
    bool was_racing = state->timings.is_racing;
    double inset_ms = update_inset(viewer);
    now_ms = fmax(now_ms, state->followed_ms); /* a job that starts now has the device to itself */
    *next_ms = mr_schedule_dispatch(schedule, state, &viewer->back_end.worker.mailbox, now_ms);
    *next_ms = fmin(*next_ms, inset_ms);
    viewer->dirty |= state->timings.is_racing != was_racing;
    *next_ms = fmin(*next_ms, mr_user_reload_next_ms(&viewer->user_reload, state));
    bool draws = ticks ? urgent || !mr_frame_pacing_hold(pacing, &schedule->request, now_ms)
                       : mr_frame_pacing_hold_is_over(pacing, now_ms);
    if (draws && !draw(viewer, error)) {
        return false;
    }
    if (state->picture.samples_shown != viewer->back_end.layers.samples) { /* colours changed */
        state->picture.samples_shown = viewer->back_end.layers.samples;
        *next_ms = now_ms;
    }
    *next_ms = fmin(*next_ms, save_bookmarks(viewer));
    viewer->dirty |= mr_screen_save_screenshots(&viewer->screen, false);
    *next_ms = fmin(*next_ms, expire(viewer, now_ms));
    *next_ms = fmin(*next_ms, mr_frame_pacing_next_ms(pacing, wants_tick(viewer)));
    return true;
}

/* Sleeps until an event comes, the worker posts an update, or `until_ms`. */
static void handle_events(struct mr_viewer *viewer, double until_ms)
{
    struct mr_frame_sleep sleep =
        mr_frame_pacing_sleep(&viewer->schedule.request, until_ms, mr_now_ms());
    if (sleep.mailbox_ms > 0) {
        mr_mailbox_await_update(&viewer->back_end.worker.mailbox, sleep.mailbox_ms);
    }
    SDL_Event event;
    for (int got = sleep.events_ms > 0 ? SDL_WaitEventTimeout(&event, sleep.events_ms)
                                       : SDL_PollEvent(&event);
         got; got = SDL_PollEvent(&event)) {
        viewer->has_input |= mr_input_handle(&viewer->input, &viewer->state, &event);
        if (viewer->state.wants.bookmark ||
            (viewer->state.wants.screenshots > 0 && !viewer->screen.screenshot.task.busy)) {
            break; /* so that later keys do not change the window before it is saved */
        }
    }
}

bool mr_viewer_run(struct mr_viewer *viewer, struct mr_error *error)
{
    bool ok = true;
    for (double next_ms = 0; ok && !mr_export_lets_quit(&viewer->state);) {
        handle_events(viewer, next_ms);
        ok = turn(viewer, &next_ms, error);
    }
    if (!ok) {
        viewer->state.wants.screenshots = 0;
    }
    mr_screen_save_screenshots(&viewer->screen, true);
    viewer->state.wants.quit = true;
    save_bookmarks(viewer);
    if (viewer->state.export.running) {
        SDL_HideWindow(viewer->window.sdl);
        mr_export_finish(&viewer->export, &viewer->state);
    }
    return ok;
}
