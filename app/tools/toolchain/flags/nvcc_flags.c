#include "app/tools/toolchain/flags/nvcc_flags.h"

#include <string.h>

#include "app/support/text.h"
#include "kernels/portable.h"

enum form {
    SWITCH, /* alone, or as NAME=VALUE */
    VALUE,  /* NAME=VALUE, or NAME and then the value */
    PREFIX, /* the value follows the name directly */
};

/* The first row that matches counts, so the prefixes come last. */
static const struct row {
    enum mr_flag_kind kind;
    enum form form;
    const char *spellings, *name;
    bool needs_nvcc;
} table[] = {
    {MR_FLAG_MACRO, VALUE, "-D --define-macro", .name = "-D"},
    {MR_FLAG_MACRO, VALUE, "-U --undefine-macro", .name = "-U"},
    {MR_FLAG_FOLDER, VALUE, "-I --include-path -iquote", .name = "-I"},
    {MR_FLAG_SYSTEM_FOLDER, VALUE, "-isystem --system-include -idirafter", .name = "-isystem"},
    {MR_FLAG_HEADER, VALUE, "-include --pre-include", .name = "-include"},
    {MR_FLAG_OPTIONS_FILE, VALUE, "-optf --options-file", .name = "-optf"},
    {MR_FLAG_HOST_COMPILER, VALUE, "-ccbin --compiler-bindir", "-ccbin", true},
    {MR_FLAG_HOST_OPTIONS, VALUE, "-Xcompiler --compiler-options", .name = "-Xcompiler"},
    {MR_FLAG_TOOL_OPTIONS, VALUE, "-Xptxas --ptxas-options", .name = "-Xptxas"},
    {MR_FLAG_TOOL_OPTIONS, VALUE, "-Xcudafe", "-Xcudafe", true},
    {MR_FLAG_TOOL_OPTIONS, VALUE, "-Xcicc", "-Xcicc", true},
    {MR_FLAG_STANDARD, VALUE, "-std --std", .name = "-std"},
    {MR_FLAG_RELOCATABLE, VALUE, .spellings = "-rdc --relocatable-device-code"},
    {MR_FLAG_RELOCATABLE, SWITCH, .spellings = "-dc --device-c"},
    {MR_FLAG_ARCH, VALUE,
     .spellings = "-arch --gpu-architecture -gencode --generate-code -code --gpu-code "
                  "--cuda-gpu-arch --offload-arch"},
    {MR_FLAG_PLAIN, VALUE,
     .spellings = "-maxrregcount --maxrregcount -ftz --ftz -fmad --fmad -prec-div --prec-div "
                  "-prec-sqrt --prec-sqrt -dopt --dopt -Ofc --Ofast-compile -jtd "
                  "--jump-table-density -diag-suppress --diag-suppress"},
    {MR_FLAG_PLAIN, SWITCH,
     .spellings = "-use_fast_math --use_fast_math -G --device-debug -lineinfo -restrict --restrict "
                  "-extra-device-vectorization --extra-device-vectorization -ewp "
                  "--extensible-whole-program -w --disable-warnings -minimal -modify-stack-limit"},
    {MR_FLAG_PLAIN, VALUE, "-default-stream --default-stream -O --optimize", NULL, true},
    {MR_FLAG_PLAIN, SWITCH,
     "-expt-relaxed-constexpr --expt-relaxed-constexpr -extended-lambda --extended-lambda "
     "-expt-extended-lambda --expt-extended-lambda -pthread",
     NULL, true},
    {MR_FLAG_UNUSED, VALUE,
     .spellings = "-o --output-file -odir --output-directory -x --x -MF --dependency-output -MT "
                  "-MQ --dependency-target-name -l --library -L --library-path -Xlinker "
                  "--linker-options -Xnvlink --nvlink-options -Xfatbin --fatbin-options -Xarchive "
                  "-Xclang -cudart --cudart -keep-dir --keep-dir -t --threads -time --time -Werror "
                  "--Werror -compress-mode --compress-mode -ffile-prefix-map -fdebug-prefix-map"},
    {MR_FLAG_UNUSED, SWITCH,
     .spellings = "-c --compile -dw --device-w -cubin --cubin -ptx --ptx -fatbin --fatbin -dlink "
                  "--device-link --link --lib -run --run -shared --shared -E --preprocess -M -MM "
                  "-MD -MMD -MP --generate-dependencies-with-compile "
                  "--generate-nonsystem-dependencies-with-compile -keep --keep -save-temps "
                  "--save-temps -dryrun --dryrun -no-compress --no-compress"},
    {MR_FLAG_MACRO, PREFIX, "-D", .name = "-D"},
    {MR_FLAG_MACRO, PREFIX, "-U", .name = "-U"},
    {MR_FLAG_FOLDER, PREFIX, "-I -iquote", .name = "-I"},
    {MR_FLAG_SYSTEM_FOLDER, PREFIX, "-isystem -idirafter", .name = "-isystem"},
    {MR_FLAG_OPTIONS_FILE, PREFIX, "@", .name = "@"},
    {MR_FLAG_UNUSED, PREFIX, .spellings = "-l -L -Wl,"},
    {MR_FLAG_PLAIN, PREFIX, "-W -O -f -g -m", NULL, true}, /* for the host's code */
};

/* The length of the row's name at the start of the word, or 0. */
static size_t match(const struct row *row, const char *word)
{
    size_t whole = strcspn(word, "=");
    for (size_t length = row->form == PREFIX ? 1 : whole; length <= whole; length++) {
        if (length > 0 && mr_text_among(word, length, row->spellings)) {
            return length;
        }
    }
    return 0;
}

struct mr_nvcc_flag mr_nvcc_flag_read(const char *word, const char *next)
{
    for (const struct row *row = table; row < table + MR_COUNT(table); row++) {
        const char *rest = word + match(row, word);
        if (rest > word) {
            bool takes_next = !*rest && row->form == VALUE;
            const char *attached = *rest ? rest + (row->form != PREFIX) : NULL;
            return (struct mr_nvcc_flag){row->kind,  word,
                                         row->name,  takes_next ? next : attached,
                                         takes_next, row->needs_nvcc};
        }
    }
    const char *dot = word[0] == '-' ? NULL : strrchr(word, '.');
    bool is_input = dot && mr_text_among(dot, strlen(dot), ".cu .c .cc .cpp .cxx .o .a .so");
    return (struct mr_nvcc_flag){is_input ? MR_FLAG_UNUSED : MR_FLAG_UNKNOWN, .word = word};
}
