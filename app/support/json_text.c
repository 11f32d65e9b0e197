#include "app/support/json_text.h"

#include <glib.h>

json_t *mr_json_text(const char *text)
{
    if (!text || !*text) {
        return json_null();
    }
    g_autofree char *plain = g_utf8_validate(text, -1, NULL) ? NULL : g_strdup(text);
    for (char *at = plain; at && *at; at++) {
        *at = (char)((unsigned char)*at < 128 ? *at : '?');
    }
    return json_string(plain ? plain : text);
}
