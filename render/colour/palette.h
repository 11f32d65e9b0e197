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
    bool refits;          /* measure `fit` if it is unset, and whenever the window's view moves */
    bool fit_is_borrowed; /* `fit` was measured on another view, and may not suit this view */
    enum mr_shading shading;
    uint32_t inside;
    size_t stop_count;
    uint32_t stops[MR_MAX_STOPS]; /* evenly spread round the cycle */
};

static inline bool mr_palette_is_fitted(const struct mr_palette *palette)
{
    return palette->refits || mr_fit_is_set(&palette->fit);
}

/* Whether the view's counts must be measured, for mr_palette_choose_fit, before it is drawn. */
bool mr_palette_needs_measuring(const struct mr_palette *palette);

/* The palette's own fit if its range overlaps the measured fit's; otherwise the measured fit. */
struct mr_fit mr_palette_choose_fit(const struct mr_palette *palette,
                                    const struct mr_fit *measured);

size_t mr_palette_count(void);

/* Palette 0 is the default. The result is neither shifted nor stretched. */
bool mr_palette_built_in(struct mr_palette *palette, size_t index, struct mr_error *error);
bool mr_palette_open(struct mr_palette *palette, const char *name, struct mr_error *error);

/* A palette named "custom", black inside. It must be given a stop before it is used. */
void mr_palette_begin(struct mr_palette *palette);
bool mr_palette_add_stop(struct mr_palette *palette, uint32_t colour, struct mr_error *error);

/* Adds the stops under "cycle", and takes "inside" if it is there. */
bool mr_palette_from_json(struct mr_palette *palette, const json_t *object, struct mr_error *error);

/* Whole turns are dropped. */
void mr_palette_set_shift(struct mr_palette *palette, double turns);

/* The stretch is clamped between MR_MIN_STRETCH and MR_MAX_STRETCH. */
void mr_palette_set_stretch(struct mr_palette *palette, double stretch);

/* Sets `refits`. Resets a stretch that was chosen without a fit, since it would spoil the fit. */
void mr_palette_start_fitting(struct mr_palette *palette);

/* Takes the other palette's name and colours. Keeps the shift, stretch, fit and shading. */
void mr_palette_recolour(struct mr_palette *palette, const struct mr_palette *other);

/* Takes the other's colours, shift and stretch. The stretch is 1 if only `palette` is fitted. */
void mr_palette_replace(struct mr_palette *palette, const struct mr_palette *other);

/* Whether two palettes give the same picture, and whether they give the same table of colours. */
bool mr_palette_equal(const struct mr_palette *a, const struct mr_palette *b);
bool mr_palette_same_table(const struct mr_palette *a, const struct mr_palette *b);

const char *mr_shading_name(enum mr_shading shading);
bool mr_shading_find(const char *name, enum mr_shading *shading, struct mr_error *error);

struct mr_colour_style mr_palette_style(const struct mr_palette *palette);

void mr_palette_table(const struct mr_palette *palette, struct mr_colour_table *table);

/* Builds the palette's table of colours, and copies it to the device buffer. */
bool mr_palette_upload(const struct mr_palette *palette, struct mr_buffer *buffer,
                       struct mr_device *device, struct mr_error *error);

#endif
