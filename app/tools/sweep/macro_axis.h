/* A macro that --vary gives several values, and where a source defines it. */
#ifndef MR_APP_TOOLS_SWEEP_MACRO_AXIS_H
#define MR_APP_TOOLS_SWEEP_MACRO_AXIS_H

#include "app/tools/source/edits.h"

#define MR_MAX_MACROS 4
#define MR_MAX_MACRO_VALUES 16

struct mr_macro_axis {
    char name[64], values[MR_MAX_MACRO_VALUES][64];
    size_t count;
};

/* Parses NAME=A,B,C. A comma within parentheses belongs to its value. */
bool mr_macro_axis_read(struct mr_macro_axis *axis, const char *text, struct mr_error *error);

/* Whether a compiler's option, with or without its -D, defines the macro. */
bool mr_macro_axis_is_set_by(const struct mr_macro_axis *axis, const char *option);

/* Adds the edits that give the value to each #define of the macro that fits on one line. */
void mr_macro_axis_set(GArray *edits, const struct mr_macro_axis *axis,
                       const struct mr_source *file, const char *value);

#endif
