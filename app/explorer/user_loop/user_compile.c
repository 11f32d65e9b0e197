#include "app/explorer/user_loop/user_compile.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/support/text.h"
#include "app/tools/toolchain/embedded_sources.h"
#include "kernels/portable.h"

#define CPU_LIMIT_S 120
#define ASSETS "assets/user_loop/"

/* Its names are prefixed, since the user's macros are in force. */
#define CALL(qualifiers)                                                                           \
    "\n\n#line 1 \"" MR_USER_CALL_FILE "\"\n" qualifiers " unsigned mr_iterate"                    \
    "(double *mr_x, double *mr_y, double mr_cr, double mr_ci, unsigned mr_steps, double mr_b) { "  \
    "double mr_u = *mr_x, mr_v = *mr_y; "                                                          \
    "unsigned mr_n = iterate(&mr_u, &mr_v, mr_cr, mr_ci, mr_steps, mr_b); "                        \
    "*mr_x = mr_u; *mr_y = mr_v; return mr_n; }\n"

static bool write_file(const char *scratch, const char *name, const char *text,
                       struct mr_error *error)
{
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%.*s", scratch, (int)(slash - name), name);
        mkdir(folder, 0700); /* a failure shows in the writing */
    }
    return mr_scratch_write(scratch, name, text, strlen(text), error);
}

/* The preludes and the kernels' headers. */
static bool write_headers(const char *scratch, struct mr_error *error)
{
    bool ok = true;
    for (const struct mr_embedded_source *source = mr_embedded_sources; ok && source->path;
         source++) {
        ok = mr_text_starts(source->path, "kernels/cholesky/") ||
             write_file(scratch, source->path, source->asset->data, error);
    }
    return ok;
}

/* `asset` again, under each of the `names`. */
static bool write_aliases(const char *scratch, const char *asset, const char *names,
                          struct mr_error *error)
{
    bool ok = true;
    for (size_t length = 0; ok && *names; names += length + (names[length] == ' ')) {
        char name[64];
        length = strcspn(names, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        ok = write_file(scratch, name, mr_embedded_sources_find(asset)->asset->data, error);
    }
    return ok;
}

bool mr_user_compile_with(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                          struct mr_user_source source, struct mr_error *error)
{
    *compiled = (struct mr_compiled){0};
    char *scratch = mr_scratch_create(error);
    if (!scratch) {
        return false;
    }
    struct mr_compiler ours = *compiler;
    char *prelude = mr_text_format("-include=%s/" ASSETS "cuda_prelude.cuh", scratch);
    char *text = mr_text_format("%s" CALL("static __device__ __forceinline__"), source.text);
    const char *missing = compiler->kind == MR_COMPILER_NVCC
                              ? ""
                              : "assert.h cassert math.h cmath stdbool.h stdint.h cstdint stdio.h "
                                "cstdio cuda.h cuda_runtime.h device_launch_parameters.h";
    struct mr_replacement replacement = {source.path, text};
    struct mr_compile_input input = {source.path, .replacements = &replacement,
                                     .replacement_count = 1};
    ours.options = mr_compile_options_copy(&compiler->options);
    mr_names_add(&ours.options.includes, scratch);
    mr_names_add(&ours.options.extra, prelude);
    bool ok = ((prelude && text) || MR_FAIL(error, "out of memory")) &&
              write_headers(scratch, error) &&
              write_aliases(scratch, ASSETS "nvrtc_standard.h", missing, error) &&
              mr_compile(compiled, &ours, &input, error);
    mr_compile_options_destroy(&ours.options);
    compiled->altered = false;
    compiled->text = strdup(source.text);
    mr_scratch_remove(scratch);
    free(scratch);
    free(prelude);
    free(text);
    return ok;
}

bool mr_user_compile_cuda(struct mr_compiled *compiled, struct mr_user_source source, int arch,
                          char name[48], struct mr_error *error)
{
    static const char *const kinds[] = {"nvrtc", "nvcc"};
    char arch_name[16];
    snprintf(arch_name, sizeof arch_name, "sm_%d", arch);
    *compiled = (struct mr_compiled){0};
    bool ok = false;
    for (size_t i = 0; !ok && i < MR_COUNT(kinds); i++) {
        struct mr_compile_options options = {.compiler = kinds[i], .arch = arch_name};
        struct mr_compiler compiler;
        struct mr_compiled attempt = {0};
        struct mr_error failure;
        ok = mr_compiler_open(&compiler, &options, NULL, &failure) &&
             mr_user_compile_with(&attempt, &compiler, source, &failure);
        if (ok || attempt.rejected || !compiled->rejected) {
            mr_compiled_destroy(compiled);
            *compiled = attempt;
            *error = ok ? *error : failure;
            memcpy(name, compiler.name, sizeof compiler.name);
        } else { /* a complaint about the file says more than one about a compiler */
            mr_compiled_destroy(&attempt);
        }
    }
    return ok;
}

/* Where the factor of a line such as "#pragma unroll 8" starts, or NULL. */
static const char *unroll_factor(const char *line)
{
    static const char *const words[] = {"#", "pragma", "unroll"};
    for (size_t i = 0; i < MR_COUNT(words); i++) {
        line += strspn(line, " \t");
        if (!mr_text_starts(line, words[i])) {
            return NULL;
        }
        line += strlen(words[i]);
    }
    line += strspn(line, " \t");
    return isdigit((unsigned char)line[*line == '(']) ? line : NULL;
}

/* gcc would ignore CUDA's spelling of the pragma. */
static char *cpu_text(struct mr_user_source source)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return NULL;
    }
    fputs("#include <" ASSETS "cpu_task.h>\n#line 1 \"", stream);
    for (const char *at = source.path; *at; at++) {
        fprintf(stream, "\\%03o", (unsigned char)*at);
    }
    fputs("\"\n", stream);
    for (const char *line = source.text; *line;) {
        const char *factor = unroll_factor(line);
        line = factor ? factor : line;
        int length = (int)strcspn(line, "\n");
        fprintf(stream, "%s%.*s\n", factor ? "#pragma GCC unroll " : "", length, line);
        line += length + (line[length] == '\n');
    }
    fputs(CALL("static inline"), stream);
    fclose(stream);
    return text;
}

static bool run_cpu_compiler(struct mr_compiled *compiled, const char *program, const char *scratch,
                             const char *path, enum mr_isa isa, struct mr_error *error)
{
    char folder[PATH_MAX];
    char input[PATH_MAX];
    char output[PATH_MAX];
    char prelude[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(mr_text_file_name(path) - path), path);
    snprintf(input, sizeof input, "%s/source/loop.cpp", scratch);
    snprintf(output, sizeof output, "%s/loop.so", scratch);
    snprintf(prelude, sizeof prelude, "%s/" ASSETS "cpu_prelude.h", scratch);
    /* It contracts into multiply-adds, as nvcc does by default. */
    const char *arguments[] = {program,
                               "-std=gnu++17",
                               "-O2",
                               "-ffp-contract=fast",
                               "-fno-math-errno",
                               "-fno-finite-loops",
                               "-fno-strict-aliasing",
                               "-Werror=return-type",
                               "-Wunknown-pragmas",
                               "-fvisibility=hidden",
                               "-fPIC",
                               "-shared",
                               "-pipe",
                               "-Wl,-z,defs",
                               "-include",
                               prelude,
                               "-iquote",
                               folder,
                               "-I",
                               scratch,
                               "-o",
                               output,
                               input,
                               isa == MR_ISA_PORTABLE ? NULL : "-mavx2",
                               "-mfma",
                               NULL};
    g_auto(mr_process) process = {0};
    bool ran = mr_process_run(&process, arguments, CPU_LIMIT_S, error) ||
               MR_FAIL(error, "%s; the CPU needs a C++ compiler: install g++, or name one in CXX",
                       error->message);
    compiled->log = ran ? strdup(process.err) : NULL;
    compiled->rejected = ran && process.status != 0 && !process.timed_out;
    bool ok = ran &&
              (!process.timed_out || MR_FAIL(error, "the compile took over %d s", CPU_LIMIT_S)) &&
              (!compiled->rejected || MR_FAIL(error, "%s could not compile it", program));
    compiled->cubin = ok ? mr_scratch_read(scratch, "loop.so", &compiled->cubin_size, error) : NULL;
    return compiled->cubin;
}

bool mr_user_compile_cpu(struct mr_compiled *compiled, struct mr_user_source source,
                         enum mr_isa isa, char name[48], struct mr_error *error)
{
    *compiled = (struct mr_compiled){0};
    const char *named = getenv("CXX");
    const char *program = named && *named ? named : "c++";
    snprintf(name, 48, "%s", mr_text_file_name(program));
    char *scratch = mr_scratch_create(error);
    char *text = cpu_text(source);
    bool ok = scratch && (text || MR_FAIL(error, "out of memory")) &&
              write_headers(scratch, error) &&
              write_aliases(scratch, ASSETS "cpu_complex.h", "thrust/complex.h cuda/std/complex",
                            error) &&
              write_aliases(scratch, ASSETS "cpu_prelude.h",
                            "cuda.h cuda_runtime.h cuda_runtime_api.h cuComplex.h "
                            "device_launch_parameters.h",
                            error) &&
              write_file(scratch, "source/loop.cpp", text, error) &&
              run_cpu_compiler(compiled, program, scratch, source.path, isa, error);
    mr_scratch_remove(scratch);
    free(scratch);
    free(text);
    return ok;
}
