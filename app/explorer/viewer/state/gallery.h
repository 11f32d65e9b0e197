/*
 * What the grid of places holds: the bookmarks and the built-in places, or the entries of a .par.
 * Here a tile is one cell of the grid. The gallery owns the thumbnails' pixels. Main thread only,
 * but any thread may call mr_gallery_read on its own copy of a tile.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_GALLERY_H
#define MR_APP_EXPLORER_VIEWER_STATE_GALLERY_H

#include "render/picture/draw_list.h"
#include "render/place/bookmarks.h"
#include "render/place/location.h"

enum mr_tile_kind { MR_TILE_KEPT, MR_TILE_BUILT_IN, MR_TILE_ENTRY };
enum mr_thumbnail_stage { MR_THUMBNAIL_NONE, MR_THUMBNAIL_DRAFT, MR_THUMBNAIL_FINAL };

struct mr_thumbnail {
    enum mr_thumbnail_stage stage;
    struct mr_draw_picture picture; /* with no pixels if there is none */
    char caption[32];
    char problem[200]; /* why there is no picture */
    bool is_damaged;   /* the place itself cannot be opened */
};

struct mr_gallery_tile {
    uint64_t id;
    enum mr_tile_kind kind;
    struct mr_bookmark bookmark; /* other kinds of tile use only its name */
    size_t number;               /* among the built-in places, or the entries */
    struct mr_thumbnail thumbnail;
};

/* The .par that the entries come from: its path, or its text. */
struct mr_entry_source {
    char *text; /* NULL while the grid holds the places */
    bool is_path;
};

/* Zeroed, it is empty. */
struct mr_gallery {
    struct mr_gallery_tile *tiles;
    size_t count, selected;
    size_t columns, rows; /* that the window has room for */
    double scrolled_rows;
    bool asks_to_remove; /* the user must confirm removing the selected tile */
    struct mr_entry_source source;
    size_t left_out;           /* entries with other formulas */
    struct mr_error problem;   /* why the bookmarks are not listed; may be empty */
    struct mr_palette palette; /* for thumbnails of places that bring no colours */
    uint64_t last_id;
    double rendered_ms; /* when a thumbnail last used the device; infinite while one does */
};

void mr_gallery_destroy(struct mr_gallery *gallery);

/* Lists the places afresh. Those that have not changed keep their thumbnails. */
void mr_gallery_list_places(struct mr_gallery *gallery, const struct mr_palette *palette);

/* Lists a .par's `entries`, one a line, and copies their source. Fails if none can be drawn. */
bool mr_gallery_list_entries(struct mr_gallery *gallery, const char *entries,
                             struct mr_entry_source source, const struct mr_palette *palette,
                             struct mr_error *error);

bool mr_gallery_read(const struct mr_gallery_tile *tile, struct mr_entry_source source,
                     struct mr_location *location, struct mr_error *error);

/* The tiles in sight are those from `first` to before `end`. */
size_t mr_gallery_first(const struct mr_gallery *gallery);
size_t mr_gallery_end(const struct mr_gallery *gallery);

/* Selecting scrolls a tile into sight, and scrolling moves the selection to keep it in sight. */
void mr_gallery_select(struct mr_gallery *gallery, size_t index);
void mr_gallery_scroll(struct mr_gallery *gallery, double rows);

/* NULL unless the selected tile is a bookmark. */
const struct mr_bookmark *mr_gallery_selected_bookmark(const struct mr_gallery *gallery);

#endif
