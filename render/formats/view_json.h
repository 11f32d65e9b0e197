/* Our own location format: any JSON document with "schema": 1 and a "view". */
#ifndef MR_RENDER_FORMATS_VIEW_JSON_H
#define MR_RENDER_FORMATS_VIEW_JSON_H

#include <jansson.h>

#include "render/view.h"

#define MR_JSON_SCHEMA 1

/* A new reference to the object that goes under "view". */
json_t *mr_view_to_json(const struct mr_view *view);

/* From that object, and from a whole document. Both leave the view as it was if they fail. */
bool mr_view_from_json(struct mr_view *view, const json_t *object, struct mr_error *error);
bool mr_view_read_json(struct mr_view *view, const char *text, struct mr_error *error);

#endif
