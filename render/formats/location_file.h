/*
 * Opens a location by its built-in name, or from a file or pasted bytes in any format that we read.
 * The format is found from the content. Any thread may call these, on a location of its own.
 */
#ifndef MR_RENDER_FORMATS_LOCATION_FILE_H
#define MR_RENDER_FORMATS_LOCATION_FILE_H

#include "render/place/location.h"

/* The limit on a location's text, in a file or inflated from a PNG's chunk. */
#define MR_MAX_LOCATION_BYTES (4 << 20)

/* Whether the name is meant as a file, rather than a mistyped built-in name. */
bool mr_location_file_is_path(const char *name);

/*
 * These replace the whole location. After a failure it may only be destroyed or read again. The
 * result may have a view, a palette or both. Its view may lack a span or a limit: see
 * mr_location_complete.
 */
bool mr_location_file_read(struct mr_location *location, const char *path,
                           struct mr_location_request wanted, struct mr_error *error);
bool mr_location_file_read_bytes(struct mr_location *location, const void *bytes, size_t size,
                                 struct mr_location_request wanted, struct mr_error *error);

/* Like mr_location_file_read, but the error leaves out the path. */
bool mr_location_file_read_unnamed(struct mr_location *location, const char *path,
                                   struct mr_location_request wanted, struct mr_error *error);

/* Reads only posted coordinates or a link. The location must be fresh from mr_location_init. */
bool mr_location_file_read_coordinates(struct mr_location *location, const char *text,
                                       struct mr_error *error);

/* Tries the name as a built-in location, then as a file that has a view, then as a bookmark. */
bool mr_location_open(struct mr_location *location, const char *name, struct mr_error *error);
bool mr_location_open_entry(struct mr_location *location, const char *name, const char *entry,
                            struct mr_error *error);

#endif
