#include "app/explorer/viewer/panels/panels.h"

/* The room that panels need, in points. */
#define NARROW_ROOM 500.0
#define WIDE_ROOM (MR_WIDE_PANEL_WIDTH + 2 * MR_MARGIN)
#define USUAL_HEIGHT 596.0
#define STRIP_ROOM 160.0
#define LEAST_CODE_WIDTH 480.0
#define LEAST_HEIGHT 444.0 /* for a short panel and the row of buttons */

/* The scale is a number of eighths, and grows with a window that is taller than this. */
#define LEAST_EIGHTHS 5
#define MOST_EIGHTHS 48
#define TALL_WINDOW 860.0

#define DRAWER(name, draw, ...) [MR_PANEL_##name] = (draw),
static mr_panel_drawer *const drawers[MR_PANEL_COUNT] = {MR_PANELS(DRAWER)};

static enum mr_panel_id top_right(const struct mr_state *state)
{
    return mr_open_panels_next(&state->panels, MR_PANEL_NONE, false);
}

/* The width that the right-hand panel needs, or 0 if there is none. */
static double side_room(const struct mr_state *state)
{
    enum mr_panel_id panel = top_right(state);
    return panel ? fmax(mr_panel_types[panel].width + 2 * MR_MARGIN, NARROW_ROOM) : 0;
}

static enum mr_panel_id top_left(const struct mr_state *state)
{
    return mr_open_panels_next(&state->panels, MR_PANEL_NONE, true);
}

/* The width of the left-hand panel. The timing panel counts as 0 while it is a single line. */
static double left_width(const struct mr_state *state)
{
    bool timing = state->panels.timing_shown && !state->panels.compact;
    return top_left(state) ? mr_panel_types[top_left(state)].width
           : timing        ? MR_TIMING_PANEL_WIDTH
                           : 0;
}

/* The window's height that a panel needs. MR_PANEL_NONE stands for the timing panel. */
static double needed_height(const struct mr_state *state, enum mr_panel_id panel)
{
    const struct mr_panel_type *type = &mr_panel_types[panel];
    if (!panel) {
        return left_width(state) > 0 ? mr_timing_panel_least_height(state) + 2 * MR_MARGIN
                                     : STRIP_ROOM;
    }
    return state->panels.text_scale > 1 && type->least_height > 0 ? type->least_height
           : type->height > 0                                     ? type->height
                                                                  : USUAL_HEIGHT;
}

static struct mr_box screen_at(const struct mr_state *state, double scale)
{
    return (struct mr_box){0, 0, state->camera.size.width / scale,
                           state->camera.size.height / scale};
}

/* The height that a panel leaves free, to end above the buttons if it would reach over them. */
static double toolbar_room(const struct mr_state *state, enum mr_panel_id panel,
                           struct mr_box screen)
{
    const struct mr_panel_type *type = &mr_panel_types[panel];
    struct mr_box row = mr_toolbar_box(state, screen);
    bool is_above =
        !panel || type->on_left || screen.width < row.x + row.width + type->width + 2 * MR_MARGIN;
    return is_above ? screen.height - MR_MARGIN - row.y + 2 * MR_GAP : 0;
}

static bool is_tall_enough(const struct mr_state *state, enum mr_panel_id panel,
                           struct mr_box screen)
{
    return screen.height >= needed_height(state, panel) + toolbar_room(state, panel, screen);
}

/* Whether the panels that are in sight fit the window. */
static bool fits(const struct mr_state *state, struct mr_box screen)
{
    enum mr_panel_id left = top_left(state);
    enum mr_panel_id right = top_right(state);
    bool left_is_hidden =
        right && !left &&
        screen.width < mr_panel_types[right].width + MR_TIMING_PANEL_WIDTH + 3 * MR_MARGIN;
    return screen.width >= fmax(side_room(state), left_width(state) + 2 * MR_MARGIN) &&
           (left_is_hidden || is_tall_enough(state, left, screen)) &&
           (!right || is_tall_enough(state, right, screen));
}

double mr_toolbar_scale(const struct mr_state *state)
{
    struct mr_size size = state->camera.size;
    /* A tall window means a large screen, or a dense screen that does not report its density. */
    double wanted = fmax(state->window.density, size.height / TALL_WINDOW) *
                    (state->panels.text_scale > 0 ? state->panels.text_scale : 1);
    wanted = fmin(wanted, fmin(size.width / NARROW_ROOM, size.height / LEAST_HEIGHT));
    return floor(CLAMP(wanted * 8, LEAST_EIGHTHS, MOST_EIGHTHS)) / 8;
}

double mr_panels_scale(const struct mr_state *state)
{
    int eighths = (int)(8 * mr_toolbar_scale(state));
    while (eighths > LEAST_EIGHTHS && !fits(state, screen_at(state, eighths / 8.0))) {
        eighths--;
    }
    return eighths / 8.0;
}

double mr_panels_covered_pixels(const struct mr_state *state)
{
    return left_width(state) > 0 ? (left_width(state) + MR_MARGIN) * mr_panels_scale(state) : 0;
}

static struct mr_box room_of(const struct mr_state *state, enum mr_panel_id panel,
                             struct mr_box screen)
{
    const struct mr_panel_type *type = &mr_panel_types[panel];
    return (struct mr_box){
        type->on_left ? MR_MARGIN : fmax(screen.width - MR_MARGIN - type->width, 0), MR_MARGIN,
        type->width, screen.height - 2 * MR_MARGIN - toolbar_room(state, panel, screen)};
}

/* If the code panel would cover another panel, it moves to the left if there is room there. */
static struct mr_box code_room(const struct mr_state *state, struct mr_box screen)
{
    struct mr_box room = room_of(state, MR_PANEL_CODE, screen);
    double beside = fmin(screen.width - WIDE_ROOM - MR_MARGIN, room.width);
    if (top_right(state) != MR_PANEL_CODE) {
        return (struct mr_box){0, 0, 0, room.height};
    }
    if (mr_open_panels_next(&state->panels, MR_PANEL_CODE, false) && beside >= LEAST_CODE_WIDTH) {
        return (struct mr_box){MR_MARGIN, MR_MARGIN, beside,
                               room_of(state, MR_PANEL_NONE, screen).height};
    }
    double spare = screen.width - left_width(state) - 3 * MR_MARGIN;
    if (top_left(state) && spare < room.width && spare >= LEAST_CODE_WIDTH) {
        /* Narrowed, to fit beside the left-hand panel. */
        return (struct mr_box){screen.width - MR_MARGIN - spare, MR_MARGIN, spare, room.height};
    }
    return room;
}

struct mr_box mr_panels_code_room(const struct mr_state *state, double scale)
{
    return code_room(state, screen_at(state, scale));
}

static bool draw_covering(struct mr_draw_list *list, const struct mr_state *state,
                          struct mr_box screen)
{
    bool covered = false;
    for (enum mr_panel_id id = MR_PANEL_COUNT - 1; id > MR_PANEL_NONE; id--) {
        if (state->panels.open[id] && mr_panel_types[id].covers) {
            drawers[id](list, state, screen);
            covered = true;
        }
    }
    return covered;
}

bool mr_panels_right_is_free(const struct mr_state *state)
{
    return !top_right(state) && !mr_panel_types[mr_open_panels_first(&state->panels)].covers;
}

static void draw_followers(struct mr_draw_list *list, const struct mr_state *state,
                           struct mr_box screen)
{
    if (state->orbit.is_shown) {
        mr_orbit_panel_draw(list, state, screen);
    }
    if (state->inset.is_shown) {
        mr_inset_panel_draw(list, state, screen);
    }
}

void mr_panels_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box screen)
{
    list->scale = mr_panels_scale(state);
    list->pointer_x = state->panels.pointer_x * screen.width / state->camera.size.width;
    list->pointer_y = state->panels.pointer_y * screen.height / state->camera.size.height;
    if (draw_covering(list, state, screen)) {
        return;
    }
    double side = side_room(state);
    struct mr_box code = code_room(state, screen);
    bool code_at_left = code.width > 0 && code.x < room_of(state, MR_PANEL_CODE, screen).x;
    bool left_is_free =
        side == 0 || (top_left(state) && code.x > left_width(state) + MR_MARGIN) ||
        screen.width >= side + fmax(left_width(state), MR_TIMING_PANEL_WIDTH) + MR_MARGIN;
    enum mr_panel_id left = top_left(state);
    /* The Cholesky panel hides the timing panel, since no Mandelbrot kernel is timed meanwhile. */
    left_is_free &= left || !state->panels.open[MR_PANEL_CHOLESKY];
    enum mr_panel_id right =
        mr_open_panels_next(&state->panels, code_at_left ? MR_PANEL_CODE : MR_PANEL_NONE, false);
    if (code_at_left) {
        mr_code_panel_draw(list, state, code);
    } else if (left_is_free && left) {
        drawers[left](list, state, room_of(state, left, screen));
    } else if (left_is_free && state->panels.timing_shown && state->panels.compact) {
        mr_timing_strip_draw(
            list, state,
            (struct mr_box){MR_MARGIN, MR_MARGIN, screen.width - side - 2 * MR_MARGIN, 0});
    } else if (left_is_free && state->panels.timing_shown) {
        mr_timing_panel_draw(list, state,
                             (struct mr_box){MR_MARGIN, MR_MARGIN, MR_TIMING_PANEL_WIDTH,
                                             room_of(state, MR_PANEL_NONE, screen).height -
                                                 mr_inset_panel_taken_height(state, screen)});
    }
    mr_toolbar_draw(list, state, screen);
    if (right) {
        drawers[right](list, state, right == MR_PANEL_CODE ? code : room_of(state, right, screen));
    } else if (mr_panels_right_is_free(state)) {
        draw_followers(list, state, screen);
    }
}

const struct mr_draw_list *mr_panels_lay_out(const struct mr_state *state)
{
    static struct mr_draw_list list;
    mr_draw_clear(&list);
    struct mr_box screen = screen_at(state, mr_panels_scale(state));
    mr_panels_draw(&list, state, screen);
    mr_export_progress_draw(&list, state, screen);
    return &list;
}

struct mr_draw_target mr_panels_pointed_target(const struct mr_state *state)
{
    return mr_draw_pointed_target(mr_panels_lay_out(state));
}

static void close_panel(struct mr_state *state, int panel)
{
    mr_state_show_panel(state, (enum mr_panel_id)panel, false);
}

struct mr_row mr_panels_title(struct mr_panel *panel, enum mr_panel_id id, const char *title)
{
    struct mr_row row = mr_panel_title(panel, title);
    g_autofree char *lower = g_ascii_strdown(mr_panel_types[id].name, -1);
    g_autofree char *name = g_strconcat("close ", lower, NULL);
    mr_button_at_end(&row,
                     MR_BUTTON("×", close_panel, (int)id, .hint = "Esc: close", .name = name));
    return row;
}

static struct mr_box draw_notice(struct mr_draw_list *list, const struct mr_state *state,
                                 struct mr_box screen)
{
    const char *notice = state->notice.text;
    double progress =
        state->export.running ? mr_export_progress_box(state, screen).y : screen.height;
    double bottom = fmin(mr_toolbar_box(state, screen).y, progress) - 2 * MR_GAP;
    double advance = mr_font_advance(MR_FONT_BODY);
    double room = fmax(screen.width - 2 * (MR_MARGIN + MR_PADDING), advance);
    size_t columns = MR_MIN(mr_utf8_length(notice), (size_t)fmin(room / advance, 110));
    double width = (double)columns * advance + 2 * MR_PADDING;
    double height =
        mr_panel_paragraph_height(width - 2 * MR_PADDING, MR_FONT_BODY, notice) + 1.5 * MR_PADDING;
    struct mr_panel panel =
        mr_panel_begin(list, round((screen.width - width) / 2), bottom - height, width);
    mr_panel_paragraph(&panel, MR_FONT_BODY, MR_INK, "%s", notice);
    mr_panel_end(&panel);
    return *panel.face;
}

void mr_messages_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box screen)
{
    mr_export_progress_draw(list, state, screen);
    struct mr_box notice =
        state->notice.text[0] ? draw_notice(list, state, screen) : (struct mr_box){0};
    mr_button_draw_hint(list, screen, notice);
}
