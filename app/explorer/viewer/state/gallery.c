#include "app/explorer/viewer/state/gallery.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/formats/fractint_par.h"
#include "render/formats/location_file.h"

void mr_gallery_destroy(struct mr_gallery *gallery)
{
    for (size_t i = 0; i < gallery->count; i++) {
        free(gallery->tiles[i].thumbnail.picture.pixels);
    }
    free(gallery->tiles);
    free(gallery->source.text);
    *gallery = (struct mr_gallery){.columns = gallery->columns,
                                   .rows = gallery->rows,
                                   .last_id = gallery->last_id,
                                   .rendered_ms = gallery->rendered_ms};
}

static bool is_same_place(const struct mr_gallery_tile *a, const struct mr_gallery_tile *b)
{
    return a->kind == b->kind && strcmp(a->bookmark.name, b->bookmark.name) == 0 &&
           a->bookmark.changed.tv_sec == b->bookmark.changed.tv_sec &&
           a->bookmark.changed.tv_nsec == b->bookmark.changed.tv_nsec;
}

static void inherit_thumbnails(struct mr_gallery *gallery, struct mr_gallery_tile *tiles,
                               size_t count, bool has_same_colours)
{
    for (size_t i = 0; i < gallery->count; i++) {
        struct mr_gallery_tile *old = &gallery->tiles[i];
        bool serves =
            old->thumbnail.picture.pixels && (old->kind == MR_TILE_KEPT || has_same_colours);
        for (size_t k = 0; serves && k < count; k++) {
            if (is_same_place(old, &tiles[k])) {
                tiles[k] = *old;
                old->thumbnail.picture.pixels = NULL;
                serves = false;
            }
        }
    }
}

/* The palette's colours and shading alone, so that each place gets its own fit. */
static struct mr_palette colours_of(const struct mr_palette *palette)
{
    struct mr_palette colours;
    mr_palette_begin(&colours);
    mr_palette_recolour(&colours, palette);
    colours.shading = palette->shading;
    colours.refits = true;
    return colours;
}

void mr_gallery_list_places(struct mr_gallery *gallery, const struct mr_palette *palette)
{
    struct mr_error problem = {""};
    struct mr_bookmarks bookmarks;
    mr_bookmarks_list(&bookmarks, &problem);
    size_t count = bookmarks.count + mr_location_count();
    struct mr_gallery_tile *tiles = g_new0(struct mr_gallery_tile, count);
    struct mr_location location;
    mr_location_init(&location);
    for (size_t i = 0; i < count; i++) {
        struct mr_gallery_tile *tile = &tiles[i];
        tile->id = ++gallery->last_id;
        if (i < bookmarks.count) {
            tile->bookmark = bookmarks.items[i];
        } else {
            tile->kind = MR_TILE_BUILT_IN;
            tile->number = i - bookmarks.count;
            mr_location_built_in(&location, tile->number, &problem);
            snprintf(tile->bookmark.name, sizeof tile->bookmark.name, "%s", location.name);
        }
    }
    mr_location_destroy(&location);
    mr_bookmarks_destroy(&bookmarks);
    struct mr_palette colours = colours_of(palette);
    inherit_thumbnails(gallery, tiles, count, mr_palette_equal(&colours, &gallery->palette));
    double scrolled_rows = gallery->scrolled_rows;
    size_t selected = gallery->selected;
    mr_gallery_destroy(gallery);
    gallery->tiles = tiles;
    gallery->count = count;
    gallery->problem = problem;
    gallery->palette = colours;
    gallery->scrolled_rows = scrolled_rows;
    mr_gallery_select(gallery, selected);
}

bool mr_gallery_list_entries(struct mr_gallery *gallery, const char *entries,
                             struct mr_entry_source source, const struct mr_palette *palette,
                             struct mr_error *error)
{
    size_t lines = mr_reader_count_marks(entries, "\n");
    struct mr_gallery_tile *tiles = mr_allocate(lines, sizeof *tiles, error);
    if (!tiles) {
        return false;
    }
    size_t count = 0;
    for (size_t number = 1; number <= lines; number++) {
        size_t length = strcspn(entries, "\n");
        if (!memmem(entries, length, MR_PAR_UNDRAWABLE, strlen(MR_PAR_UNDRAWABLE))) {
            struct mr_gallery_tile *tile = &tiles[count++];
            *tile = (struct mr_gallery_tile){
                .id = ++gallery->last_id, .kind = MR_TILE_ENTRY, .number = number};
            snprintf(tile->bookmark.name, sizeof tile->bookmark.name, "%.*s", (int)length, entries);
        }
        entries += length + 1;
    }
    if (count == 0) {
        free(tiles);
        return MR_FAIL(error, "all of its %zu entries are of other formulas", lines);
    }
    source.text = g_strdup(source.text);
    mr_gallery_destroy(gallery);
    gallery->tiles = tiles;
    gallery->count = count;
    gallery->left_out = lines - count;
    gallery->source = source;
    gallery->palette = colours_of(palette);
    return true;
}

bool mr_gallery_read(const struct mr_gallery_tile *tile, struct mr_entry_source source,
                     struct mr_location *location, struct mr_error *error)
{
    if (tile->kind == MR_TILE_BUILT_IN) {
        return mr_location_built_in(location, tile->number, error);
    }
    g_autofree char *bookmark = mr_bookmark_path(&tile->bookmark);
    if (tile->kind == MR_TILE_KEPT) {
        source = (struct mr_entry_source){bookmark, true};
    }
    struct mr_location_request wanted = {.number = tile->number};
    bool ok = source.is_path ? mr_location_file_read_unnamed(location, source.text, wanted, error)
                             : mr_location_file_read_bytes(location, source.text,
                                                           strlen(source.text), wanted, error);
    return ok && (location->has_view || MR_FAIL(error, "this is a palette, and not a location"));
}

static size_t columns_of(const struct mr_gallery *gallery)
{
    return MR_MAX(gallery->columns, (size_t)1);
}

static double hidden_rows(const struct mr_gallery *gallery)
{
    size_t rows = MR_DIVIDE_UP(gallery->count, columns_of(gallery));
    return fmax((double)rows - fmax((double)gallery->rows, 1), 0);
}

size_t mr_gallery_first(const struct mr_gallery *gallery)
{
    return (size_t)round(fmin(gallery->scrolled_rows, hidden_rows(gallery))) * columns_of(gallery);
}

size_t mr_gallery_end(const struct mr_gallery *gallery)
{
    size_t shown = MR_MAX(gallery->rows, (size_t)1) * columns_of(gallery);
    return MR_MIN(mr_gallery_first(gallery) + shown, gallery->count);
}

void mr_gallery_select(struct mr_gallery *gallery, size_t index)
{
    gallery->asks_to_remove = false;
    gallery->selected = gallery->count > 0 ? MR_MIN(index, gallery->count - 1) : 0;
    size_t row = gallery->selected / columns_of(gallery);
    gallery->scrolled_rows =
        fmin(fmax(gallery->scrolled_rows, (double)row - fmax((double)gallery->rows, 1) + 1),
             (double)row);
}

void mr_gallery_scroll(struct mr_gallery *gallery, double rows)
{
    gallery->asks_to_remove = false;
    gallery->scrolled_rows = fmax(fmin(gallery->scrolled_rows + rows, hidden_rows(gallery)), 0);
    size_t columns = columns_of(gallery);
    size_t column = gallery->selected % columns;
    size_t end = mr_gallery_end(gallery);
    if (gallery->selected < mr_gallery_first(gallery)) {
        gallery->selected = MR_MIN(mr_gallery_first(gallery) + column, end - 1);
    } else if (gallery->selected >= end && end >= columns) {
        gallery->selected = end - columns + column;
    }
}

const struct mr_bookmark *mr_gallery_selected_bookmark(const struct mr_gallery *gallery)
{
    bool is_kept = gallery->count > 0 && gallery->tiles[gallery->selected].kind == MR_TILE_KEPT;
    return is_kept ? &gallery->tiles[gallery->selected].bookmark : NULL;
}
