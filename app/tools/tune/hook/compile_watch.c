#include "app/tools/tune/hook/compile_watch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void note(enum mr_record_kind kind, uint64_t compile, const void *payload, size_t size)
{
    if (mr_hook_open() && !mr_hook.target) {
        mr_hook_append((struct mr_record){kind, .process = getpid(), .address = compile}, payload,
                       size);
    }
}

static void note_command(uint64_t compile, const char *compiler, char *const *options, size_t count)
{
    char folder[PATH_MAX];
    char *words = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&words, &size);
    if (!stream) {
        return;
    }
    fprintf(stream, "%s%c%s", getcwd(folder, sizeof folder) ? folder : "/", 0, compiler);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%c%s", 0, options[i]);
    }
    fclose(stream);
    note(MR_RECORD_COMMAND, compile, words, size);
    free(words);
}

static int create_program(const struct mr_call *call)
{
    int result = mr_call_forward(call);
    if (result == 0) {
        note(MR_RECORD_SOURCE, *(const uint64_t *)call->words[0], call->words[1],
             strlen(call->words[1]));
    }
    return result;
}

static int compile_program(const struct mr_call *call)
{
    Dl_info library = {0};
    int result = mr_call_forward(call);
    if (result == 0 && dladdr(call->function, &library)) {
        note_command(mr_call_number(call, 0), library.dli_fname, call->words[2],
                     (unsigned)mr_call_number(call, 1));
    }
    return result;
}

const struct mr_watcher mr_compile_watchers[] = {
    {"nvrtcCreateProgram", create_program}, {"nvrtcCompileProgram", compile_program}, {0}};

void mr_compile_watch_note_nvcc(char **arguments)
{
    size_t count = 0;
    while (arguments[count + 1]) {
        count++;
    }
    for (size_t i = 1; i <= count; i++) {
        const char *suffix = strrchr(arguments[i], '.');
        struct mr_records text = {0};
        if (suffix && strcmp(suffix, ".cu") == 0 && mr_hook_map(AT_FDCWD, arguments[i], &text)) {
            note(MR_RECORD_SOURCE, i, text.data, text.size);
            note_command(i, "nvcc", arguments + 1, count);
        }
    }
}

void mr_compile_watch_note_library(const char *path)
{
    char build[PATH_MAX];
    snprintf(build, sizeof build, "%.*sbuild.ninja", (int)(basename(path) - path), path);
    if (*path == '/' && access(build, R_OK) == 0) {
        note(MR_RECORD_NINJA, 0, build, strlen(build));
    }
}
