/* Converts a view to and from the "view" object of our JSON documents. */
#ifndef MR_RENDER_PLACE_VIEW_JSON_H
#define MR_RENDER_PLACE_VIEW_JSON_H

#include <jansson.h>

#include "render/place/view.h"

#define MR_JSON_SCHEMA 1

/* A new document, with the keys that they all begin with. */
json_t *mr_json_document(void);

/* A new reference to the object that goes under "view". */
json_t *mr_view_to_json(const struct mr_view *view);

/* Reads the "view" object. Leaves the view as it was if it fails. */
bool mr_view_from_json(struct mr_view *view, const json_t *object, struct mr_error *error);

#endif
