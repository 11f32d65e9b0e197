/* A cycle of colours, how it is laid over the counts, and how the picture is shaded. */
#ifndef MR_RENDER_COLOUR_PALETTE_H
#define MR_RENDER_COLOUR_PALETTE_H

#include <jansson.h>

#include "render/colour/fit.h"

#define MR_MAX_STOPS 1024
#define MR_MIN_STRETCH (1.0 / 64) /* any less would overflow mr_unfitted_position */
#define MR_MAX_STRETCH 1024.0
#define MR_CUSTOM_PALETTE SIZE_MAX

/* Plain data. Colours are sRGB, as 0xRRGGBB. */
struct mr_palette {
    char name[32];
    size_t index;   /* among the built-in ones, or MR_CUSTOM_PALETTE */
    double shift;   /* in turns of the cycle, from 0 to 1 */
    double stretch; /* 2 makes every band twice as wide */
    struct mr_fit fit;
    bool refits; /* to the view: by whoever draws it with no `fit`, and by the window as it moves */
    bool fit_is_borrowed; /* from another view, so it may not suit this one */
    enum mr_shading shading;
    uint32_t inside;
    size_t stop_count;
    uint32_t stops[MR_MAX_STOPS]; /* evenly spread round the cycle */
};

static inline bool mr_palette_is_fitted(const struct mr_palette *palette)
{
    return palette->refits || mr_fit_is_set(&palette->fit);
}

/* Whether the view must be measured before it is drawn, for mr_palette_choose_fit. */
bool mr_palette_needs_measuring(const struct mr_palette *palette);

/* The palette's own fit if its range shares any count with the measured fit; or else that one. */
struct mr_fit mr_palette_choose_fit(const struct mr_palette *palette,
                                    const struct mr_fit *measured);

size_t mr_palette_count(void);

/* The first is the default. It comes neither shifted nor stretched. */
bool mr_palette_built_in(struct mr_palette *palette, size_t index, struct mr_error *error);
bool mr_palette_open(struct mr_palette *palette, const char *name, struct mr_error *error);

/* A palette named "custom", black inside. It must be given a stop before it is used. */
void mr_palette_begin(struct mr_palette *palette);
bool mr_palette_add_stop(struct mr_palette *palette, uint32_t colour, struct mr_error *error);

/* Adds the stops under "cycle", and takes "inside" if it is there. */
bool mr_palette_from_json(struct mr_palette *palette, const json_t *object, struct mr_error *error);

/* Whole turns are dropped. */
void mr_palette_set_shift(struct mr_palette *palette, double turns);

/* Within the limits. */
void mr_palette_set_stretch(struct mr_palette *palette, double stretch);

/* Sets `refits`. A stretch that was chosen with no fit would spoil one, and is dropped. */
void mr_palette_start_fitting(struct mr_palette *palette);

/* Takes the other's name and colours, and keeps how they are laid. */
void mr_palette_recolour(struct mr_palette *palette, const struct mr_palette *other);

/* Takes its shift too, and its stretch if that suits. Keeps the fit and the shading. */
void mr_palette_replace(struct mr_palette *palette, const struct mr_palette *other);

/* Whether they give the same picture; and the same table. */
bool mr_palette_equal(const struct mr_palette *a, const struct mr_palette *b);
bool mr_palette_same_table(const struct mr_palette *a, const struct mr_palette *b);

const char *mr_shading_name(enum mr_shading shading);
bool mr_shading_find(const char *name, enum mr_shading *shading, struct mr_error *error);

struct mr_colour_style mr_palette_style(const struct mr_palette *palette);

void mr_palette_table(const struct mr_palette *palette, struct mr_colour_table *table);

/* Puts that table in the buffer. */
bool mr_palette_upload(const struct mr_palette *palette, struct mr_buffer *buffer,
                       struct mr_device *device, struct mr_error *error);

#endif
