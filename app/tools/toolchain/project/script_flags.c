#include "app/tools/toolchain/project/script_flags.h"

#include <string.h>

#include "app/support/console.h"
#include "app/support/process.h"
#include "app/tools/toolchain/compiler.h"
#include "app/tools/toolchain/flags/nvcc_flags.h"

#define PYTHON_LIMIT_S 20

/* It prints a package's folder, and imports neither the package nor a file of the current folder.
 */
static const char find_package[] =
    "import sys; sys.path = [p for p in sys.path if p]; import importlib.util; "
    "print(importlib.util.find_spec(sys.argv[1]).submodule_search_locations[0], end='')";

/* By enum mr_script_library. */
static const struct {
    const char *package, *folders[2];
} libraries[] = {
    {"pycuda", {"cuda"}},
    {"cupy", {"_core/include"}},
    {"torch", {"include", "include/torch/csrc/api/include"}},
};

static void add_headers(struct mr_names *includes, enum mr_script_library library, bool warns)
{
    const char *package = libraries[library].package;
    g_auto(mr_process) python = {0};
    struct mr_error ignored;
    bool found =
        mr_process_run(&python, (const char *[]){"python3", "-c", find_package, package, NULL},
                       PYTHON_LIMIT_S, &ignored) &&
        python.status == 0;
    for (size_t i = 0; found && i < 2 && libraries[library].folders[i]; i++) {
        g_autofree char *folder = g_build_filename(python.out, libraries[library].folders[i], NULL);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            mr_names_add(includes, g_intern_string(folder));
        }
    }
    if (!found && warns) {
        mr_say("the kernels need the headers of %s, which python3 does not find: activate the "
               "script's environment, or give their folder with -I",
               package);
    }
}

static bool is_harmless(const struct mr_nvcc_flag *flag)
{
    switch (flag->kind) {
    case MR_FLAG_PLAIN:
        return !flag->needs_nvcc || strstr(flag->word, "extended-lambda") ||
               strstr(flag->word, "relaxed-constexpr");
    case MR_FLAG_TOOL_OPTIONS:
        return flag->value &&
               g_regex_match_simple("^(,? ?(-v|-O[0-3]|-d[ls]cm=\\w+))+$", flag->value, 0, 0);
    case MR_FLAG_MACRO:
    case MR_FLAG_FOLDER:
    case MR_FLAG_STANDARD:
    case MR_FLAG_RELOCATABLE:
    case MR_FLAG_ARCH:
        return true;
    default:
        return false;
    }
}

bool mr_script_flags_read(struct mr_build_flags *flags, const struct mr_compile_options *typed,
                          const struct mr_script_module *module, int card, struct mr_error *error)
{
    *flags = (struct mr_build_flags){0};
    if (typed->build) {
        return MR_FAIL(error, "-p is for a source of that build; a script has its own options");
    }
    struct mr_compile_options options = *typed;
    options.compiler = !typed->compiler && module->uses_nvrtc ? "nvrtc" : typed->compiler;
    bool is_nvrtc = mr_compiler_kind_for(&options) == MR_COMPILER_NVRTC;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GString) set_aside = g_string_new("");
    g_strv_builder_add(words, "nvcc");
    if (module->library == MR_SCRIPT_TORCH && !is_nvrtc) {
        g_strv_builder_add(words, "--expt-relaxed-constexpr");
    }
    bool flushes = module->library == MR_SCRIPT_CUPY;
    for (char **word = (char **)module->options->pdata; *word; word++) {
        struct mr_nvcc_flag flag = mr_nvcc_flag_read(word[0], word[1]);
        flushes &= !strstr(*word, "-ftz");
        for (int left = 1 + (flag.takes_next && flag.value); left-- > 0; word += left) {
            if (is_harmless(&flag)) {
                g_strv_builder_add(words, *word);
            } else {
                g_string_append_printf(set_aside, " %s", *word);
            }
        }
    }
    if (flushes) {
        g_strv_builder_add(words, "-ftz=true");
    }
    g_autofree char *folder = g_path_get_dirname(module->source->path);
    g_auto(GStrv) command = g_strv_builder_end(words);
    struct mr_compile_command entry = {
        .folder = folder, .file = module->source->path, .words = command};
    if (!mr_build_flags_read_command(flags, &options, &entry, card, error)) {
        return false;
    }
    g_string_append(flags->set_aside, set_aside->str);
    if (module->library == MR_SCRIPT_CUPY && is_nvrtc) {
        mr_names_add(&flags->options.extra, "--device-as-default-execution-space");
    }
    if (module->needs_headers) {
        add_headers(&flags->options.includes, module->library, typed->includes.count == 0);
    }
    if (strstr(module->source->text, "include \"")) {
        mr_names_add(&flags->options.includes, g_intern_string(folder));
    }
    return true;
}
