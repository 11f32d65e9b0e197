#include "app/tools/analysis/compile_edited.h"

bool mr_compile_edited(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                       struct mr_compile_input input, const GArray *edits, struct mr_error *error)
{
    g_autoptr(GPtrArray) files = mr_edits_files(edits);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) replacements = g_array_new(FALSE, FALSE, sizeof(struct mr_replacement));
    for (guint i = 0; i < files->len; i++) {
        const struct mr_source *file = files->pdata[i];
        char *text = mr_edits_apply(edits, file, MR_EDITS_TO_COMPILE, error);
        if (!text) {
            return false;
        }
        g_ptr_array_add(texts, text);
        g_array_append_vals(replacements, &(struct mr_replacement){file->path, text}, 1);
    }
    input.replacements = (const void *)replacements->data;
    input.replacement_count = files->len;
    return mr_compile(compiled, compiler, &input, error);
}
