#include "app/tools/source/script_imports.h"

#include <stdlib.h>
#include <string.h>

#include "app/tools/source/script.h"
#include "app/tools/source/source_file.h"

#define IMPORT "(?:\\bfrom +(\\.*)([\\w.]*) +)?\\bimport +(?|\\(([^)]*)|([\\w., ]+))"
#define MOST_MODULES 500

/* Adds the module of a dotted name, and the packages that lead to it. */
static void add_modules(GPtrArray *modules, const char *folder, const char *dotted)
{
    static const char *const endings[] = {".py", "/__init__.py"};
    g_auto(GStrv) parts = g_strsplit(dotted, ".", 0);
    g_autoptr(GString) stem = g_string_new(folder);
    for (char **part = parts; *part; part++) {
        g_string_append_printf(stem, "/%s", *part);
        for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
            g_autofree char *path = g_strconcat(stem->str, endings[i], NULL);
            g_autofree char *real = realpath(path, NULL);
            if (real && !g_ptr_array_find(modules, g_intern_string(real), NULL)) {
                g_ptr_array_add(modules, (char *)g_intern_string(real));
            }
        }
    }
}

static void add_imports(GPtrArray *modules, const char *module, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(IMPORT, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *dots = g_match_info_fetch(match, 1);
        g_autofree char *package = g_match_info_fetch(match, 2);
        g_autofree char *list = g_match_info_fetch(match, 3);
        g_autofree char *own = g_path_get_dirname(*dots ? module : modules->pdata[0]);
        g_autoptr(GString) folder = g_string_new(own);
        for (size_t i = 1; i < strlen(dots); i++) {
            g_string_append(folder, "/..");
        }
        g_auto(GStrv) names = g_strsplit_set(list, ", \r\n", 0);
        for (char **name = names; *name; name++) {
            g_autofree char *dotted = g_strconcat(package, ".", *name, NULL);
            add_modules(modules, folder->str, dotted);
            add_modules(modules, *dots ? folder->str : ".", dotted);
        }
    }
}

bool mr_script_imports_reach(const char *script, const char *path)
{
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    g_ptr_array_add(modules, (char *)g_intern_string(script));
    bool found = false;
    for (guint i = 0; !found && i < modules->len && i < MOST_MODULES; i++) {
        struct mr_error unreadable;
        g_autofree char *text = mr_source_file_read(modules->pdata[i], &unreadable);
        found = mr_script_is_one(path) ? strcmp(modules->pdata[i], path) == 0
                                       : text && strstr(text, basename(path));
        add_imports(modules, modules->pdata[i], text ? text : "");
    }
    return found;
}
