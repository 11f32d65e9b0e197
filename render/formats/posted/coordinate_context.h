/* Refuses posted coordinates if the text round them would change what they mean. */
#ifndef MR_RENDER_FORMATS_POSTED_COORDINATE_CONTEXT_H
#define MR_RENDER_FORMATS_POSTED_COORDINATE_CONTEXT_H

#include "render/formats/posted/coordinate_scan.h"

/* Refuses a number that is part of a fraction or a sum, or has a unit or a doubtful sign. */
bool mr_coordinate_context_check_number(const struct mr_coordinate_scan *scan,
                                        const struct mr_scanned_number *number,
                                        struct mr_error *error);

/* Refuses a text that names another fractal or power. */
bool mr_coordinate_context_check_formula(const struct mr_coordinate_scan *scan,
                                         struct mr_error *error);

/* For a text that gave no span: refuses it if it has one in a form like "log zoom = 12". */
bool mr_coordinate_context_check_no_span(const struct mr_coordinate_scan *scan,
                                         struct mr_error *error);

#endif
