#include "app/explorer/viewer/state/camera.h"

#include <math.h>

#include "kernels/portable.h"
#include "render/compute/limit_search.h"
#include "render/place/dive.h"
#include "render/place/motion.h"

#define GLIDE_MS 55.0 /* the time constant */
#define LONGEST_STEP_MS 250.0

/* Rounding makes the anchor drift out of the picture after about this many doublings of zoom. */
#define ANCHOR_DOUBLINGS 44

#define LEAST_FLIGHT_MS 600.0
#define FLIGHT_MS_A_DOUBLING 60.0
#define LONGEST_FLIGHT_MS 5000.0
#define FLIGHT_PATIENCE_MS 1500.0
#define FLIGHT_RAMP 0.2
#define LEAST_GAP_MS 25.0
#define GAP_MEMORY_MS 400.0
#define MOST_LEAD 3.0 /* in doublings */

void mr_camera_init(struct mr_camera *camera, const struct mr_view *view, struct mr_size size)
{
    *camera = (struct mr_camera){.size = size};
    mr_view_init(&camera->view);
    mr_view_init(&camera->start);
    mr_view_init(&camera->target);
    mr_view_init(&camera->ahead);
    camera->pointer_x = size.width / 2.0;
    camera->pointer_y = size.height / 2.0;
    mr_view_copy(&camera->view, view);
}

void mr_camera_destroy(struct mr_camera *camera)
{
    mr_view_destroy(&camera->view);
    mr_view_destroy(&camera->start);
    mr_view_destroy(&camera->target);
    mr_view_destroy(&camera->ahead);
}

/* A flight that is stopped part of the way takes the limit of the nearer end. */
static void end_dive(struct mr_camera *camera)
{
    if (camera->flies) {
        const struct mr_view *anchor = mr_flight_anchor(&camera->flight, camera->position);
        camera->view.iterations = anchor->iterations;
        camera->auto_limit =
            anchor == &camera->start ? camera->start_auto_limit : camera->target_auto_limit;
    }
    camera->flies = false;
    camera->dive_per_second = 0;
    camera->limit_raised = false;
}

static void touch(struct mr_camera *camera, double now_ms)
{
    if (!mr_camera_is_moving(camera)) {
        camera->advanced_ms = now_ms - 10; /* so that the first frame already shows a step */
    }
    end_dive(camera);
}

void mr_camera_release_limit(struct mr_camera *camera)
{
    camera->auto_limit |=
        !camera->limit_is_fixed && mr_limit_search_surely_affords(camera->view.iterations);
}

static void move_on(struct mr_camera *camera)
{
    camera->has_moved_on = true;
    mr_camera_release_limit(camera);
}

static void stop(struct mr_camera *camera)
{
    camera->has_moved_on = false;
    camera->doublings = camera->right = camera->down = camera->degrees = 0;
    end_dive(camera);
}

void mr_camera_zoom(struct mr_camera *camera, double x, double y, double doublings, double now_ms)
{
    touch(camera, now_ms);
    move_on(camera);
    camera->anchor_x = x;
    camera->anchor_y = y;
    camera->doublings = fmax(fmin(camera->doublings + doublings, 64), -64);
}

void mr_camera_pan(struct mr_camera *camera, double right, double down, double now_ms)
{
    touch(camera, now_ms);
    move_on(camera);
    camera->right += right;
    camera->down += down;
}

void mr_camera_turn(struct mr_camera *camera, double degrees, double now_ms)
{
    touch(camera, now_ms);
    camera->degrees += degrees;
}

void mr_camera_dive(struct mr_camera *camera, const struct mr_view *target,
                    double doublings_per_second, double now_ms)
{
    stop(camera);
    move_on(camera);
    mr_view_copy(&camera->start, &camera->view);
    mr_view_copy(&camera->target, target);
    if (!camera->auto_limit) {
        camera->target.iterations = camera->view.iterations;
    }
    camera->dived = 0;
    camera->dive_per_second =
        doublings_per_second / fmax(mr_dive_doublings(&camera->view, target), 1);
    camera->advanced_ms = now_ms;
}

void mr_camera_fly(struct mr_camera *camera, const struct mr_view *target, bool auto_limit,
                   double now_ms)
{
    stop(camera);
    mr_view_copy(&camera->start, &camera->view);
    mr_view_copy(&camera->target, target);
    camera->flight = mr_flight_between(&camera->start, &camera->target);
    double length = mr_flight_short_length(&camera->flight);
    camera->flies = true;
    camera->position = camera->flight.first;
    camera->patience_ms = FLIGHT_PATIENCE_MS;
    camera->took_off_ms = now_ms;
    camera->gap_ms = 0;
    camera->start_auto_limit = camera->auto_limit;
    camera->target_auto_limit = auto_limit;
    camera->auto_limit = false;
    camera->dived = 0;
    camera->dive_per_second =
        1e3 / fmin(LEAST_FLIGHT_MS + FLIGHT_MS_A_DOUBLING * length, LONGEST_FLIGHT_MS);
    camera->advanced_ms = now_ms;
}

void mr_camera_land(struct mr_camera *camera)
{
    if (camera->flies) {
        stop(camera);
        mr_view_copy(&camera->view, &camera->target);
        camera->auto_limit = camera->target_auto_limit;
    }
}

enum mr_aim mr_camera_aim(const struct mr_camera *camera, struct mr_view *aim)
{
    if (camera->flies && mr_flight_anchor(&camera->flight, camera->position) == &camera->start) {
        return MR_AIM_NONE; /* the start's orbit still serves */
    }
    if (mr_camera_is_diving(camera)) {
        mr_view_copy(aim, &camera->target);
        return MR_AIM_TARGET;
    }
    if (camera->doublings <= 0 && camera->doublings_per_second <= 0) {
        return MR_AIM_NONE;
    }
    mr_view_copy(aim, &camera->view);
    mr_view_center_on(aim, camera->size, camera->anchor_x, camera->anchor_y);
    mpfr_div_2ui(aim->span, aim->span, ANCHOR_DOUBLINGS, MPFR_RNDN);
    return MR_AIM_ANCHOR;
}

void mr_camera_adapt_limit(struct mr_camera *camera, uint32_t from, uint32_t to, bool is_binding)
{
    bool may_lower = is_binding || (!camera->limit_raised && !mr_camera_is_diving(camera));
    if (camera->auto_limit && camera->view.iterations == from && (to > from || may_lower)) {
        camera->view.iterations = to;
        camera->limit_raised |= to > from;
    }
}

void mr_camera_hold_zoom(struct mr_camera *camera, double doublings_per_second, double now_ms)
{
    touch(camera, now_ms);
    move_on(camera);
    camera->doublings_per_second = doublings_per_second;
}

void mr_camera_drag(struct mr_camera *camera, double right, double down, double now_ms)
{
    touch(camera, now_ms);
    move_on(camera);
    mr_view_pan(&camera->view, camera->size, -right, -down);
}

void mr_camera_jump(struct mr_camera *camera, const struct mr_view *view)
{
    stop(camera);
    mr_view_copy(&camera->view, view);
    camera->auto_limit = false;
}

/* The most that the view may still be magnified; under 1 if it has gone too far. */
static double room_to_zoom(const struct mr_camera *camera)
{
    double least = mr_view_least_span(&camera->view, camera->size);
    return least > 0 ? mpfr_get_d(camera->view.span, MPFR_RNDN) / least : (double)INFINITY;
}

bool mr_camera_keep_least_span(struct mr_camera *camera)
{
    double room = room_to_zoom(camera);
    if (room < 1) {
        mpfr_set_d(camera->view.span, mr_view_least_span(&camera->view, camera->size), MPFR_RNDN);
    }
    bool has_met = camera->is_held_back || room < 0.99; /* a pan moves the bound by less */
    camera->is_held_back = false;
    return has_met;
}

bool mr_camera_is_moving(const struct mr_camera *camera)
{
    return camera->doublings != 0 || camera->right != 0 || camera->down != 0 ||
           camera->doublings_per_second != 0 || camera->degrees != 0 || mr_camera_is_diving(camera);
}

/* Takes a share of what is left, or all of it once the rest would be under `least`. */
static double take(double *left, double share, double least)
{
    double taken = fabs(*left) * (1 - share) < least ? *left : *left * share;
    *left -= taken;
    return taken;
}

static void advance_dive(struct mr_camera *camera, double step_ms)
{
    uint32_t limit = camera->view.iterations;
    /* One step covers at most half of the dive, so that even a slow device shows part of it. */
    camera->dived += camera->dive_waits ? 0 : fmin(camera->dive_per_second * step_ms / 1e3, 0.5);
    mr_dive_view(&camera->view, &camera->start, &camera->target, fmin(camera->dived, 1));
    camera->view.iterations = limit;
    if (camera->dived >= 1) {
        stop(camera);
        camera->view.iterations =
            camera->auto_limit ? MR_MAX(limit, camera->target.iterations) : limit;
    }
}

static double position_at(const struct mr_camera *camera, double dived)
{
    return mr_flight_short_position(&camera->flight, mr_flight_ease(fmin(dived, 1), FLIGHT_RAMP));
}

static void advance_flight(struct mr_camera *camera, double step_ms)
{
    double waited_ms = camera->dive_waits ? fmin(step_ms, camera->patience_ms) : 0;
    camera->patience_ms -= waited_ms;
    camera->gap_ms *= exp(-step_ms / GAP_MEMORY_MS);
    camera->dived += camera->dive_per_second * (step_ms - waited_ms) / 1e3;
    if (camera->dived >= 1) {
        mr_camera_land(camera);
        return;
    }
    camera->position = position_at(camera, camera->dived);
    mr_flight_view(&camera->flight, camera->position, &camera->view);
    /* A deep place's limit would slow the wide views, so cap it. Each 16× zoom doubles the cap. */
    long octaves = MR_MIN(MR_MAX(-mpfr_get_exp(camera->view.span), 0L), 100L);
    double enough = ldexp(2000, (int)(octaves / 4));
    camera->view.iterations = (uint32_t)fmin(camera->view.iterations, enough);
}

const struct mr_view *mr_camera_wanted_view(struct mr_camera *camera, double pictured_ms)
{
    if (!camera->flies || camera->position > 1) {
        return &camera->view;
    }
    /* A picture arrives `gap_ms` after it is asked for, and is then shown for as long again. */
    double age_ms = camera->advanced_ms - fmax(pictured_ms, camera->took_off_ms);
    camera->gap_ms = fmax(fmax(camera->gap_ms, age_ms), LEAST_GAP_MS);
    double later =
        position_at(camera, camera->dived + camera->dive_per_second * 2 * camera->gap_ms / 1e3);
    mr_view_copy(&camera->ahead, &camera->view);
    mpfr_mul_d(camera->ahead.span, camera->view.span,
               exp2(fmin(later - camera->position, MOST_LEAD)), MPFR_RNDN);
    return &camera->ahead;
}

void mr_camera_advance(struct mr_camera *camera, double now_ms)
{
    if (!mr_camera_is_moving(camera)) {
        return;
    }
    double passed_ms = now_ms - camera->advanced_ms;
    double step_ms = fmin(passed_ms, LONGEST_STEP_MS);
    double share = 1 - exp(-step_ms / GLIDE_MS);
    camera->advanced_ms = now_ms;
    if (camera->flies) {
        advance_flight(camera, passed_ms);
        return;
    }
    if (mr_camera_is_diving(camera)) {
        advance_dive(camera, step_ms);
        return;
    }
    if (camera->degrees != 0) {
        double angle = camera->view.angle_degrees + take(&camera->degrees, share, 0.02);
        /* At the end of a turn, the angle is rounded to remove the error of its steps. */
        camera->view.angle_degrees =
            remainder(camera->degrees == 0 ? round(angle * 1e9) / 1e9 : angle, 360) + 0.0;
    }
    camera->doublings += camera->doublings_per_second * step_ms / 1e3;
    double doublings = take(&camera->doublings, share, 0.003);
    double right = take(&camera->right, share, 0.5);
    double down = take(&camera->down, share, 0.5);
    double factor = fmin(exp2(doublings), doublings > 0 ? fmax(room_to_zoom(camera), 1) : 1);
    camera->is_held_back |= factor < exp2(doublings);
    mr_view_zoom(&camera->view, camera->size, camera->anchor_x, camera->anchor_y, factor);
    mr_view_pan(&camera->view, camera->size, right, down);
}
