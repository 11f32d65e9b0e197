#include "app/inputs.h"

#include <string.h>
#include <sys/stat.h>

#include "app/lab/text.h"

/* Headers and arrays are not named by operands, so they go by their endings. */
#define SOURCE_ENDINGS ".cu .cuh .h .hpp .hxx .inl .c .cc .cpp"
#define ARRAY_ENDING ".npy"

static bool ends_in(const char *path, const char *endings)
{
    const char *ending = strrchr(path, '.');
    return ending && mr_text_among(ending, strlen(ending), endings);
}

static bool is_among(const struct stat *file, const char *const *paths, size_t count)
{
    bool found = false;
    for (size_t i = 0; !found && i < count; i++) {
        struct stat other;
        found = paths[i] && stat(paths[i], &other) == 0 && other.st_dev == file->st_dev &&
                other.st_ino == file->st_ino;
    }
    return found;
}

bool mr_inputs_check_spared(const struct mr_options *options, unsigned command,
                            struct mr_error *error)
{
    const struct {
        const char *flag, *path;
        const char *own_endings; /* an input with one of these is only being updated */
    } outputs[] = {
        {"--json", options->json, command & (MR_FOR_VIEW | MR_FOR_LOCATION) ? ".json" : ""},
        {"-o", options->output, command == MR_FOR_LOCATION ? ".json .kfr .toml" : ".png"},
        {"--counts", options->counts, ARRAY_ENDING},
        {"--plot", options->sweep.plot, ""}};
    for (size_t i = 0; i < MR_COUNT(outputs); i++) {
        const char *path = outputs[i].path;
        struct stat file;
        if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
            continue;
        }
        bool is_input = ends_in(path, SOURCE_ENDINGS " " ARRAY_ENDING) ||
                        is_among(&file, options->operands.items, options->operands.count) ||
                        is_among(&file, options->cases.items, options->cases.count);
        if ((is_input && !ends_in(path, outputs[i].own_endings)) ||
            is_among(&file, &options->palette, 1)) {
            return MR_FAIL(error, "%s takes the file to write, and would replace %.200s",
                           outputs[i].flag, path);
        }
    }
    return true;
}
