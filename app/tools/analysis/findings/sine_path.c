/* The path multiplies by a table of the digits of 2/pi, and ends by scaling with pi/2 in double. */
#include "app/tools/analysis/findings/sine_path.h"

#include <string.h>

#include "app/support/text.h"
#include "app/tools/analysis/findings/origins.h"

#define TABLE "__cudart_i2opi_f"
#define SCALE "0d3BF921FB54442D19"
#define MOST_STATEMENTS 200

bool mr_sine_path_is_function(const char *name)
{
    return name && mr_text_starts(name, "__internal_trig_reduction");
}

static bool reads_table(const struct mr_ptx_function *function, const struct mr_ptx_statement *load)
{
    if (load->loop == MR_NONE || !load->address || !mr_text_starts(load->opcode, "ld.global.nc")) {
        return false;
    }
    g_auto(mr_origins) address = mr_origins_new(function);
    mr_origins_add(&address, load, load->address);
    return mr_origins_mention(&address, TABLE);
}

/* Adds all that runs from the statement `first` up to the scaling and its rounding to a float. */
static void add_path(const struct mr_ptx_function *function, size_t first, GHashTable *statements)
{
    size_t path[MOST_STATEMENTS + 2] = {first};
    size_t count = 1;
    for (size_t done = 0; done < count && count <= MOST_STATEMENTS; done++) {
        struct mr_ptx_statement *now = &function->statements[path[done]];
        size_t next[] = {mr_ptx_function_next(function, path[done]), now->target};
        bool ends = now->word_count == 3 && strcmp(now->words[2], SCALE) == 0;
        for (size_t i = 0; i < 2; i++) {
            if (next[i] != MR_NONE &&
                g_hash_table_add(statements, &function->statements[next[i]]) && !ends) {
                path[count++] = next[i];
            }
        }
    }
}

void mr_sine_path_find(const struct mr_ptx_function *function, GHashTable *statements)
{
    for (size_t i = 0; i < function->count; i++) {
        if (reads_table(function, &function->statements[i])) {
            add_path(function, i, statements);
        }
    }
}
