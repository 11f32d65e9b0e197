/*
 * Opens a location by its built-in name, or from a file or pasted bytes in any format that we read.
 * The format is found from the content. Any thread may call these, on a location of its own.
 */
#ifndef MR_RENDER_FORMATS_LOCATION_FILE_H
#define MR_RENDER_FORMATS_LOCATION_FILE_H

#include "render/place/location.h"

/* Of a text, as it is saved or once a PNG's chunk is inflated. */
#define MR_MAX_LOCATION_BYTES (4 << 20)

/* Whether this is meant as a file, and is no mistyped name. */
bool mr_location_file_is_path(const char *name);

/*
 * These replace the whole location; after a failure it is fit only to be destroyed or read again.
 * What they read may have a view, a palette or both. A view may lack its span or limit: see
 * mr_location_complete.
 */
bool mr_location_file_read(struct mr_location *location, const char *path,
                           struct mr_location_request wanted, struct mr_error *error);
bool mr_location_file_read_bytes(struct mr_location *location, const void *bytes, size_t size,
                                 struct mr_location_request wanted, struct mr_error *error);

/* With an error that leaves out the path. */
bool mr_location_file_read_unnamed(struct mr_location *location, const char *path,
                                   struct mr_location_request wanted, struct mr_error *error);

/* Only posted coordinates or a link, into a location that is fresh from mr_location_init. */
bool mr_location_file_read_coordinates(struct mr_location *location, const char *text,
                                       struct mr_error *error);

/* A built-in name; or else a file that has a view; or else a bookmark's name. */
bool mr_location_open(struct mr_location *location, const char *name, struct mr_error *error);
bool mr_location_open_entry(struct mr_location *location, const char *name, const char *entry,
                            struct mr_error *error);

#endif
