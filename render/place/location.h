/* A view with its colours, as it is built in or comes from a file. Its holder destroys it. */
#ifndef MR_RENDER_PLACE_LOCATION_H
#define MR_RENDER_PLACE_LOCATION_H

#include "render/colour/palette.h"
#include "render/place/view.h"

typedef struct mr_location {
    char name[64];
    size_t index; /* among the built-in ones; 0 for a file */
    struct mr_view view;
    struct mr_palette palette; /* the default, unless the location has its own */
    /* The sizes at which `bench` draws it; zero if it is not one of the benchmark's cases. */
    struct mr_size gpu_size, cpu_size;

    bool has_view, has_palette; /* what the source held */
    /* Mandelroll saved it, with the palette's fit, shift and shading. */
    bool has_colouring;
    bool lacks_span, lacks_limit;   /* the source gave none; see mr_location_complete */
    bool span_from_width;           /* it gave only a width; see mr_location_fit_width */
    struct mr_error warning;        /* settings that are not honoured; may be empty */
    struct mr_error colour_warning; /* colour settings that are not honoured */
    char *entries; /* a .par's entries, one a line, if none of them could be chosen; or NULL */
} mr_location;

/* What to take from a file. Zeroed, it asks for the file's only location, with its colours. */
struct mr_location_request {
    const char *entry; /* of a .par */
    size_t number;     /* or the entry's position in `entries`, from 1, since names may repeat */
    bool only_palette; /* ignore the view and the formula */
};

void mr_location_init(struct mr_location *location);
void mr_location_destroy(struct mr_location *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_location, mr_location_destroy)

/* Takes the span and limit that it lacks from the current view. */
void mr_location_complete(struct mr_location *location, const struct mr_view *current);

/* For a width that was stored in `view.span`: replaces it with the height of a 16:9 picture. */
void mr_location_take_span_as_width(struct mr_location *location);

/*
 * If the location gave only a width, sets the span so that a picture of this shape is that wide.
 * It does so once. A zero size changes nothing.
 */
void mr_location_fit_width(struct mr_location *location, struct mr_size picture);

/* What was read, in a line for the user: "-0.75 + 0.1i, zoom 1e+06, 500 iterations". */
struct mr_location_summary {
    char text[200];
};

struct mr_location_summary mr_location_summarize(const struct mr_location *location);

size_t mr_location_count(void);

/* The first is `home`. */
bool mr_location_built_in(struct mr_location *location, size_t index, struct mr_error *error);

#endif
