/* The grid of places (Shift+M), which also shows the entries of a Fractint .par file. */
#include "app/explorer/viewer/actions/place_actions.h"
#include "app/explorer/viewer/panels/panels.h"

#define LEAST_TILE_WIDTH 224.0
#define MOST_TILE_WIDTH 300.0
#define MOST_COLUMNS 6
#define MOST_ROWS 8
#define GAP 16.0
#define EDGE 28.0 /* round the grid */
#define CAPTION_HEIGHT 26.0
#define HEAD_HEIGHT 52.0
#define FOOT_HEIGHT 30.0
#define RADIUS 8.0
#define ACCENT MR_INK_WARNING

struct layout {
    size_t columns, rows;
    double width, height; /* of a thumbnail */
};

static struct layout lay_out(struct mr_box room)
{
    double across = room.width - 2 * EDGE + GAP;
    double down = room.height - 2 * EDGE - HEAD_HEIGHT - FOOT_HEIGHT + GAP;
    double columns = fmax(fmin(floor(across / (LEAST_TILE_WIDTH + GAP)), MOST_COLUMNS), 1);
    double width = floor(fmax(fmin(across / columns - GAP, MOST_TILE_WIDTH), 32));
    double height = round(width * 9 / 16);
    double rows = fmax(fmin(floor(down / (height + CAPTION_HEIGHT + GAP)), MOST_ROWS), 1);
    return (struct layout){(size_t)columns, (size_t)rows, width, height};
}

void mr_gallery_panel_fit(struct mr_state *state)
{
    double scale = mr_panels_scale(state);
    struct mr_size size = state->camera.size;
    struct layout layout = lay_out((struct mr_box){0, 0, size.width / scale, size.height / scale});
    struct mr_gallery *gallery = &state->gallery;
    if (layout.columns != gallery->columns || layout.rows != gallery->rows) {
        gallery->columns = layout.columns;
        gallery->rows = layout.rows;
        mr_gallery_select(gallery, gallery->selected);
    }
}

/* Returns the x of the button's left side. */
static double draw_button(struct mr_draw_list *list, double right, double top, const char *label,
                          uint32_t colour, mr_action_function *run, size_t index)
{
    double width = mr_theme_text_width(MR_FONT_SMALL, label) + 16;
    struct mr_box box = {right - width, top, width, 22};
    bool is_lit = mr_panels_target(list, box, run, (int)index);
    mr_panel_label(list, box, is_lit ? colour : 0x181C2AE8U, MR_FONT_SMALL,
                   is_lit ? 0x080A12FFU : colour, label);
    return box.x;
}

static void draw_question(struct mr_draw_list *list, struct mr_box box, size_t index)
{
    double middle = round(box.x + box.width / 2);
    double y = round(box.y + box.height / 2);
    mr_panels_target(list, box, mr_place_actions_close, 0);
    mr_draw_box(list, box, RADIUS, 0x080A12D8U);
    mr_draw_text(list, middle, y - 8, MR_STYLE(BOLD, MR_INK, CENTRE), "Remove for good?");
    draw_button(list, middle + 3, y + 6, "Remove", MR_INK_BAD, mr_place_actions_remove, index);
    draw_button(list, middle + 55, y + 6, "Keep", MR_INK, mr_place_actions_close, index);
}

static void draw_absence(struct mr_draw_list *list, const struct mr_thumbnail *thumbnail,
                         struct mr_box box)
{
    mr_draw_box(list, box, RADIUS, 0x141826FFU);
    if (!thumbnail->problem[0]) {
        mr_panel_label(list, box, 0, MR_FONT_TITLE, MR_INK_FAINT, "···");
        return;
    }
    struct mr_panel panel = mr_panel_in(list, mr_theme_grow(box, -3 * MR_GAP));
    mr_panel_paragraph(&panel, MR_FONT_BOLD, thumbnail->is_damaged ? MR_INK_BAD : MR_INK_SOFT,
                       thumbnail->is_damaged ? "Unreadable" : "No preview");
    mr_panel_gap(&panel, MR_GAP);
    mr_panel_note(&panel, MR_INK_FAINT, "%s", thumbnail->problem);
}

static void draw_caption(struct mr_draw_list *list, const struct mr_gallery_tile *tile,
                         struct mr_box picture, uint32_t colour)
{
    enum { STAR, NAME, ZOOM };
    const struct mr_column columns[] = {
        MR_LEFT(tile->kind == MR_TILE_KEPT ? 14 : 0),
        MR_LEFT(-mr_theme_text_width(MR_FONT_SMALL, tile->thumbnail.caption) - 6),
        MR_RIGHT(MR_REST)};
    struct mr_box box = {picture.x + 2, picture.y + picture.height + MR_GAP, picture.width - 4,
                         CAPTION_HEIGHT - 2};
    struct mr_row row = mr_row_in(list, box, MR_FONT_BOLD, columns);
    mr_row_text(&row, STAR, MR_FONT_BODY, ACCENT, "%s", tile->kind == MR_TILE_KEPT ? "★" : "");
    mr_row_text(&row, NAME, MR_FONT_BOLD, colour, "%s", tile->bookmark.name);
    mr_row_text(&row, ZOOM, MR_FONT_SMALL, MR_INK_FAINT, "%s", tile->thumbnail.caption);
}

static void draw_tile(struct mr_draw_list *list, const struct mr_gallery *gallery, size_t index,
                      struct mr_box box)
{
    const struct mr_gallery_tile *tile = &gallery->tiles[index];
    const struct mr_thumbnail *thumbnail = &tile->thumbnail;
    struct mr_box whole = {box.x, box.y, box.width, box.height + CAPTION_HEIGHT};
    bool is_pointed_at = mr_panels_target(list, whole, mr_place_actions_open, (int)index);
    bool is_selected = index == gallery->selected;
    if (is_selected || is_pointed_at) {
        mr_draw_box(list, mr_theme_grow(box, 4), RADIUS + 4, is_selected ? ACCENT : MR_INK_SOFT);
        mr_draw_box(list, mr_theme_grow(box, 2), RADIUS + 2, 0x080A12FFU);
    } else {
        mr_draw_box(list, mr_theme_grow(box, 1), RADIUS + 1, MR_EDGE);
    }
    if (thumbnail->picture.pixels) {
        mr_draw_picture(list, box, RADIUS, &thumbnail->picture);
    } else {
        draw_absence(list, thumbnail, box);
    }
    draw_caption(list, tile, box, is_selected ? ACCENT : MR_INK);
    if (is_selected && gallery->asks_to_remove) {
        draw_question(list, box, index);
    } else if (is_pointed_at && tile->kind == MR_TILE_KEPT) {
        double x = draw_button(list, box.x + box.width - 6, box.y + 6, "Remove", MR_INK_BAD,
                               mr_place_actions_remove, index);
        draw_button(list, x - 4, box.y + 6, "Rename", MR_INK, mr_place_actions_rename, index);
    }
}

static void draw_head(struct mr_panel *panel, const struct mr_gallery *gallery)
{
    const struct mr_entry_source *source = &gallery->source;
    size_t kept = gallery->count - MR_MIN(gallery->count, mr_location_count());
    const char *title = !source->text     ? "Places"
                        : source->is_path ? basename(source->text)
                                          : "Entries";
    struct mr_error note = gallery->problem;
    if (source->text) {
        mr_error_set(&note,
                     gallery->left_out ? "%zu to choose from; %zu of other formulas left out"
                                       : "%zu to choose from",
                     gallery->count, gallery->left_out);
    } else if (!note.message[0]) {
        mr_error_set(&note,
                     kept ? "%zu built in, %zu kept" : "%zu built in. M keeps one of your own",
                     mr_location_count(), kept);
    }
    const struct mr_column columns[] = {
        MR_LEFT(fmin(mr_theme_text_width(MR_FONT_TITLE, title), panel->width / 2)), MR_LEFT(GAP),
        MR_LEFT(MR_REST)};
    struct mr_row row = mr_panel_row(panel, HEAD_HEIGHT, columns);
    mr_row_text(&row, 0, MR_FONT_TITLE, MR_INK, "%s", title);
    mr_row_text(&row, 2, MR_FONT_SMALL, gallery->problem.message[0] ? MR_INK_BAD : MR_INK_FAINT,
                "%s", note.message);
}

void mr_gallery_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                           struct mr_box room)
{
    const struct mr_gallery *gallery = &state->gallery;
    struct layout layout = lay_out(room);
    size_t all_rows = MR_DIVIDE_UP(gallery->count, layout.columns);
    double pitch = layout.height + CAPTION_HEIGHT + GAP;
    struct mr_box grid = {0, 0, (double)layout.columns * (layout.width + GAP) - GAP,
                          (double)MR_MIN(all_rows, layout.rows) * pitch - GAP};
    grid.x = round((room.width - grid.width) / 2);
    grid.y = round((room.height - grid.height + HEAD_HEIGHT - FOOT_HEIGHT) / 2);
    mr_draw_box(list, room, 0, 0x05060CECU);
    mr_panels_target(list, room, mr_place_actions_close, 0);
    mr_panels_target(list, mr_theme_grow(grid, GAP), NULL, 0);
    struct mr_panel panel =
        mr_panel_in(list, (struct mr_box){grid.x, grid.y - HEAD_HEIGHT, grid.width, MR_REST});
    draw_head(&panel, gallery);

    size_t first = mr_gallery_first(gallery);
    size_t shown = mr_gallery_end(gallery) - first;
    for (size_t i = 0; i < shown; i++) {
        size_t row = i / layout.columns;
        draw_tile(list, gallery, first + i,
                  (struct mr_box){grid.x + (double)(i % layout.columns) * (layout.width + GAP),
                                  grid.y + (double)row * pitch, layout.width, layout.height});
    }
    if (all_rows > layout.rows) {
        double unit = grid.height / (double)(all_rows * layout.columns);
        struct mr_box bar = {grid.x + grid.width + 12, grid.y, 4, grid.height};
        mr_draw_box(list, bar, 2, MR_TRACK);
        bar.y += unit * (double)first;
        bar.height = fmax(unit * (double)(layout.rows * layout.columns), 8);
        mr_draw_box(list, bar, 2, MR_INK_FAINT);
    }
    mr_panel_gap(&panel, grid.height + MR_LINE);
    if (gallery->source.text) { /* a file's entries can be neither renamed nor removed */
        mr_panel_note(&panel, MR_INK_FAINT, "Enter goes, Esc closes");
    } else {
        mr_key_list_draw(&panel, MR_PANEL_PLACES);
    }
}
