#include "app/tools/sweep/plan.h"

#include <glib.h>

const char *mr_plan_value(const struct mr_plan *plan, size_t setting, size_t macro)
{
    size_t rest = setting - 1;
    for (size_t i = plan->macro_count - 1; i > macro; i--) {
        rest /= plan->macros[i].count;
    }
    return plan->macros[macro].values[rest % plan->macros[macro].count];
}

struct mr_arguments *mr_plan_arguments(const struct mr_plan *plan, struct mr_extent block,
                                       struct mr_error *error)
{
    const struct mr_names *specs = &plan->arguments;
    const struct mr_names *symbols = &plan->symbols;
    g_autofree struct mr_arguments *arguments = g_new0(struct mr_arguments, 1);
    for (size_t i = 0; i < specs->count + symbols->count; i++) {
        bool is_symbol = i >= specs->count;
        g_autofree char *text = mr_expression_expand_block(
            is_symbol ? symbols->items[i - specs->count] : specs->items[i], block);
        if (!(is_symbol ? mr_arguments_add_symbol : mr_arguments_add)(arguments, text, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&arguments);
}
