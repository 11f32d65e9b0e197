/* Puts text that may not be UTF-8, such as a path or a compiler's message, into JSON. */
#ifndef MR_APP_SUPPORT_JSON_TEXT_H
#define MR_APP_SUPPORT_JSON_TEXT_H

#include <jansson.h>

/* NULL or an empty text gives null. If the text is not UTF-8, bytes outside ASCII become '?'. */
json_t *mr_json_text(const char *text);

#endif
