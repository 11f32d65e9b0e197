/* Named places: the built-in ones, and those in files. */
#ifndef MR_RENDER_LOCATION_H
#define MR_RENDER_LOCATION_H

#include "render/palette.h"
#include "render/view.h"

#define MR_MAX_LOCATION_BYTES (4 << 20)

struct mr_location {
    char name[64];
    size_t index; /* among the built-in ones; 0 for a file */
    struct mr_view view;
    struct mr_palette palette;         /* the default, unless it brings its own */
    struct mr_size gpu_size, cpu_size; /* its benchmark's; zero unless it is a benchmark case */
};

void mr_location_init(struct mr_location *location);
void mr_location_destroy(struct mr_location *location);

size_t mr_location_count(void);

/* The first is `home`. */
bool mr_location_built_in(struct mr_location *location, size_t index, struct mr_error *error);

/* Whether this is meant as a file, and is no mistyped name. */
bool mr_location_names_file(const char *name);

/* A built-in name, or else a file. */
bool mr_location_open(struct mr_location *location, const char *name, struct mr_error *error);

#endif
