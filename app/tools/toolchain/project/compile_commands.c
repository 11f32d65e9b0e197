#include "app/tools/toolchain/project/compile_commands.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/text.h"
#include "app/tools/toolchain/flags/words.h"
#include "render/support/text_file.h"

#define MAX_BYTES (512U << 20)

static json_t *read_entries(const char *path, struct mr_error *error)
{
    g_autofree char *text = mr_text_file_read(path, MAX_BYTES, error);
    if (!text) {
        mr_error_set(error, "%.200s: %s; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                     path, error->message);
        return NULL;
    }
    json_error_t fault;
    json_auto_t *entries = json_loads(text, 0, &fault);
    if (!entries) {
        mr_error_set(error, "%.200s, line %d: %s", path, fault.line, fault.text);
    } else if (!json_is_array(entries)) {
        mr_error_set(error, "%.200s is no list of compile commands", path);
    }
    return json_is_array(entries) ? json_incref(entries) : NULL;
}

/* The real path of a name that may be relative to `base`, for the caller to free; or NULL. */
static char *locate(const char *name, const char *base)
{
    g_autofree char *path =
        name && base ? g_strconcat(*name == '/' ? "" : base, "/", name, NULL) : NULL;
    return path ? realpath(path, NULL) : NULL;
}

static bool read_words(struct mr_compile_command *command, const json_t *entry,
                       struct mr_error *error)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *line = json_string_value(json_object_get(entry, "command"));
    command->words = line && !arguments ? mr_words_split_shell(line, error)
                                        : g_new0(char *, json_array_size(arguments) + 1);
    if (!command->words) {
        return MR_FAIL(error, "the command of %.200s: %s", command->file, error->message);
    }
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        command->words[i] = g_strdup(json_string_value(json_array_get(arguments, i)));
        if (!command->words[i]) {
            return MR_FAIL(error, "an argument of %.300s is no string", command->file);
        }
    }
    return command->words[0] || MR_FAIL(error, "%.300s has no command", command->file);
}

static const char *member(const json_t *entry, const char *key)
{
    return json_string_value(json_object_get(entry, key));
}

static bool is_cuda(const json_t *entry)
{
    const char *file = member(entry, "file");
    const char *dot = file ? strrchr(file, '.') : NULL;
    g_autofree char *text = dot && strcmp(dot, ".cu") != 0 ? json_dumps(entry, 0) : NULL;
    return dot && (!text || strstr(text, "nvcc") || strstr(text, "--cuda-gpu-arch"));
}

static bool add_entry(GArray *commands, const json_t *entry, const char *home,
                      struct mr_error *error)
{
    g_autofree char *folder = is_cuda(entry) ? locate(member(entry, "directory"), home) : NULL;
    struct mr_compile_command command = {.file = locate(member(entry, "file"), folder)};
    if (!command.file) {
        return true;
    }
    bool ok = read_words(&command, entry, error);
    const char *object = member(entry, "output");
    for (size_t i = 1; ok && command.words[i]; i++) {
        object = strcmp(command.words[i - 1], "-o") == 0 ? command.words[i] : object;
    }
    command.object = locate(object, folder);
    command.folder = g_steal_pointer(&folder);
    g_array_append_val(commands, command);
    return ok;
}

bool mr_compile_commands_read(struct mr_compile_commands *commands, const char *build,
                              struct mr_error *error)
{
    *commands = (struct mr_compile_commands){0};
    if (access(build, F_OK) != 0) {
        return MR_FAIL(error, "-p %.300s: %s", build, strerror(errno));
    }
    g_autofree char *path = g_strconcat(
        build, g_file_test(build, G_FILE_TEST_IS_DIR) ? "/compile_commands.json" : "", NULL);
    g_autofree char *home = g_path_get_dirname(path);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof *commands->entries);
    json_auto_t *entries = read_entries(path, error);
    bool ok = entries;
    for (size_t i = 0; ok && i < json_array_size(entries); i++) {
        ok = add_entry(found, json_array_get(entries, i), home, error);
    }
    commands->entries = g_array_steal(found, &commands->count);
    return ok;
}

void mr_compile_commands_destroy(struct mr_compile_commands *commands)
{
    for (size_t i = 0; i < commands->count; i++) {
        struct mr_compile_command *command = &commands->entries[i];
        g_strfreev(command->words);
        free(command->folder);
        free(command->file);
        free(command->object);
    }
    free(commands->entries);
    *commands = (struct mr_compile_commands){0};
}

const struct mr_compile_command *
mr_compile_commands_find(const struct mr_compile_commands *commands, const char *source,
                         size_t *others, struct mr_error *error)
{
    g_autofree char *real = realpath(source, NULL);
    const char *wanted = real ? real : source;
    const struct mr_compile_command *found = NULL;
    *others = 0;
    for (size_t i = 0; i < commands->count; i++) {
        const struct mr_compile_command *entry = &commands->entries[i];
        if (!mr_text_path_ends(entry->file, wanted)) {
            continue;
        }
        if (found && strcmp(found->file, entry->file) != 0) {
            mr_error_set(error, "'%.80s' may be %.180s or %.180s", source, found->file,
                         entry->file);
            return NULL;
        }
        *others += found != NULL;
        found = found ? found : entry;
    }
    if (!found) {
        mr_error_set(error,
                     "compile_commands.json has no CUDA entry for %.300s; for a header, give "
                     "a file that includes it",
                     source);
    }
    return found;
}
