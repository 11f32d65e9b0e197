#include "app/lab/inputs.h"

#include <string.h>
#include <sys/stat.h>

#include "app/lab/text.h"

/* Headers are known only to the compiler, so they go by their names. */
#define INPUT_ENDINGS ".cu .cuh .h .hpp .hxx .inl .c .cc .cpp .npy"

static bool is_input(const char *path, const struct mr_names *operands)
{
    struct stat output;
    if (!path || stat(path, &output) != 0 || !S_ISREG(output.st_mode)) {
        return false;
    }
    const char *ending = strrchr(path, '.');
    bool found = ending && mr_text_among(ending, strlen(ending), INPUT_ENDINGS);
    for (size_t i = 0; !found && i < operands->count; i++) {
        struct stat input;
        found = stat(operands->items[i], &input) == 0 && input.st_dev == output.st_dev &&
                input.st_ino == output.st_ino;
    }
    return found;
}

bool mr_inputs_check_spared(const struct mr_options *options, struct mr_error *error)
{
    const char *const outputs[][2] = {{"--json", options->json}, {"--plot", options->sweep.plot}};
    for (size_t i = 0; i < MR_COUNT(outputs); i++) {
        if (is_input(outputs[i][1], &options->operands)) {
            return MR_FAIL(error, "%s takes the file to write, and would replace %.200s",
                           outputs[i][0], outputs[i][1]);
        }
    }
    return true;
}
