#include "app/tools/toolchain/compile_child.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/tools/toolchain/nvrtc.h"
#include "app/tools/toolchain/path_aliases.h"

#define SOURCE_FILE "8.source"

enum { KIND, SCRATCH, FIRST_WORD };

bool mr_compile_child_run(struct mr_process *process, const struct mr_compiler *compiler,
                          const char *scratch, const char *source, char *const *words,
                          struct mr_error *error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, compiler->kind == MR_COMPILER_NVRTC ? "nvrtc" : "nvcc",
                            scratch, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    struct mr_process_request request = {(const char *const *)arguments,
                                         .role = &mr_compile_child_role};
    return mr_scratch_write(scratch, SOURCE_FILE, source, strlen(source), error) &&
           mr_process_start(process, &request, error) &&
           mr_process_finish(process, compiler->limit_s, NULL, error);
}

static int compile(char **arguments)
{
    if (g_strv_length(arguments) <= FIRST_WORD) {
        return 1;
    }
    struct mr_error error;
    const char *scratch = arguments[SCRATCH];
    char **words = arguments + FIRST_WORD;
    g_autofree char *source = mr_scratch_read(scratch, SOURCE_FILE, NULL, &error);
    if (!source || !mr_path_aliases_activate(scratch, source)) {
        perror("cannot hand the source to the compiler");
        return 1;
    }
    if (strcmp(arguments[KIND], "nvrtc") == 0) {
        return !mr_nvrtc_compile(&(struct mr_nvrtc_job){
            words[0], source, MR_ALIAS_OF_SOURCE, words + 1, scratch, MR_PTX_FILE, MR_CUBIN_FILE});
    }
    setenv("TMPDIR", MR_ALIAS_OF_SCRATCH, 1); /* a killed nvcc leaves its files behind */
    execv(words[0], words);
    perror(words[0]);
    return 1;
}

const struct mr_process_role mr_compile_child_role = {"compile", compile};
