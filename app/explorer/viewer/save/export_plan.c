#include "app/explorer/viewer/save/export_plan.h"

#include "render/support/number.h"

void mr_export_plan_init(struct mr_export_plan *plan, const struct mr_state *state,
                         struct mr_size size)
{
    *plan = (struct mr_export_plan){
        .size = size,
        .palette = mr_state_palette_to_save(state),
        .variant = state->variant && state->variant->floats ? state->variant : NULL,
        .samples = state->samples,
        .frames = 1};
    struct mr_location home;
    struct mr_error never;
    mr_location_init(&home);
    mr_location_built_in(&home, 0, &never);
    mr_view_init(&plan->start);
    mr_view_copy(&plan->start, &home.view);
    mr_view_fit_center(&plan->start);
    mr_location_destroy(&home);
    struct mr_julia julia = state->camera.view.julia;
    if (julia.is_set) {
        mr_view_show_julia(&plan->start, julia.re, julia.im);
    }

    struct mr_view *view = &plan->view;
    const struct mr_view *placed = &state->placed_homes[state->camera.view.julia.is_set];
    mr_view_init(view);
    mr_view_copy(view, &state->camera.view);
    /* The window moves the view `home` aside for a panel. An export has no panel, so undo that. */
    if (placed->bailout > 0 && mpfr_equal_p(view->re, placed->re) &&
        mpfr_equal_p(view->im, placed->im) && mpfr_equal_p(view->span, placed->span)) {
        mr_view_copy_center(view, &plan->start);
        mpfr_set(view->span, plan->start.span, MPFR_RNDN);
    }
}

void mr_export_plan_destroy(struct mr_export_plan *plan)
{
    mr_view_destroy(&plan->view);
    mr_view_destroy(&plan->start);
}

static bool read_size(const char *text, struct mr_size *size, struct mr_error *problem)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^ *([0-9]+) *(?:[xX* ]|×) *([0-9]+) *$", text, 0, 0);
    if (g_strv_length(parts) < 3) {
        return MR_FAIL(problem, "Type the width and the height in pixels, such as 6000x4000.");
    }
    return (mr_number_read_whole(parts[1], 1, MR_MAX_SIDE, &size->width, problem) &&
            mr_number_read_whole(parts[2], 1, MR_MAX_SIDE, &size->height, problem)) ||
           MR_FAIL(problem, "A side must be from 1 to %u pixels.", MR_MAX_SIDE);
}

static bool plan_film(struct mr_export_plan *plan, const struct mr_state *state,
                      struct mr_error *problem)
{
    plan->format = state->save.has_ffmpeg ? MR_EXPORT_VIDEO : MR_EXPORT_FRAMES;
    plan->samples = 1;
    plan->auto_limit = state->camera.auto_limit;
    if (!mpfr_less_p(plan->view.span, plan->start.span)) {
        return MR_FAIL(problem, "Zoom in first: the film dives from the whole set to the view.");
    }
    struct mr_film film = mr_export_plan_film(plan);
    if (!mr_film_set_pace(&film, (struct mr_film_pace){0}, problem)) {
        return MR_FAIL(problem,
                       "This dive needs over %u frames. The command zoom can make it "
                       "shorter, with --seconds.",
                       MR_MAX_FRAMES);
    }
    plan->frames = film.frames;
    plan->fps = film.fps;
    return plan->format != MR_EXPORT_VIDEO || (plan->size.width | plan->size.height) % 2 == 0 ||
           MR_FAIL(problem, "A video's width and height must be even.");
}

static bool check_span(const struct mr_export_plan *plan, struct mr_error *problem)
{
    return mpfr_cmp_d(plan->view.span, mr_view_least_span(&plan->view, plan->size)) >= 0 ||
           MR_FAIL(problem, "At this size the Julia set would show blocks. Zoom out a little.");
}

bool mr_export_plan_init_chosen(struct mr_export_plan *plan, const struct mr_state *state,
                                struct mr_error *problem)
{
    const struct mr_save_state *save = &state->save;
    enum mr_save_size chosen = save->sizes[save->is_film];
    uint32_t mask = save->is_film ? ~1U : ~0U; /* a video's sides are even */
    const struct mr_size sizes[MR_SAVE_SIZE_COUNT] = {
        [MR_SAVE_SCREEN] = {save->screen.width & mask, save->screen.height & mask},
        [MR_SAVE_1080P] = MR_USUAL_FILM_SIZE,
        [MR_SAVE_4K] = MR_4K};
    mr_export_plan_init(plan, state, sizes[chosen]);
    return (chosen != MR_SAVE_TYPED || read_size(save->typed, &plan->size, problem)) &&
           check_span(plan, problem) && (!save->is_film || plan_film(plan, state, problem));
}

struct mr_film mr_export_plan_film(const struct mr_export_plan *plan)
{
    return (struct mr_film){.start = &plan->start,
                            .target = &plan->view,
                            .starts_at_home = true,
                            .auto_limit = plan->auto_limit,
                            .size = plan->size,
                            .samples = plan->samples,
                            .frames = plan->frames,
                            .fps = plan->fps,
                            .variant = plan->variant,
                            .palette = &plan->palette};
}
