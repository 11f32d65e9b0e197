#include "render/support/built_in_list.h"

#include <glib.h>
#include <string.h>

static json_t *load(const struct mr_asset *asset)
{
    return json_loadb(asset->data, asset->size, 0, NULL);
}

size_t mr_built_in_list_count(const struct mr_asset *asset)
{
    json_auto_t *list = load(asset);
    return json_array_size(list);
}

json_t *mr_built_in_list_entry(const struct mr_asset *asset, size_t index)
{
    json_auto_t *list = load(asset);
    return json_incref(json_array_get(list, index));
}

bool mr_built_in_list_find(const struct mr_asset *asset, const char *noun, const char *name,
                           size_t *index, struct mr_error *error)
{
    json_auto_t *list = load(asset);
    g_autoptr(GString) names = g_string_new("");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *known = json_string_value(json_object_get(json_array_get(list, i), "name"));
        if (strcmp(name, known) == 0) {
            *index = i;
            return true;
        }
        g_string_append_printf(names, "%s%s", i ? ", " : "", known);
    }
    return MR_FAIL(error, "there is no %s '%.100s'; the built-in ones are %s", noun, name,
                   names->str);
}
