#include "app/tools/toolchain/cubin.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/portable.h"

#define IS_KERNEL 0x10         /* in a symbol's st_other */
#define CUDA_OBJECT STT_LOPROC /* a variable's type in relocatable code */
#define OLD_FLAG_FOR_ONE_ARCH 0x800
#define MAX_PARAMETERS 32768
#define STATIC_PREFIX "__nv_static_"

/* A record of .nv.info is a format, an attribute, a size and, in one format, that many bytes. */
enum { FORMAT_SIZED = 4 };
enum {
    MOST_THREADS = 0x05,
    EXACT_THREADS = 0x10,
    FRAME_SIZE = 0x11,
    PARAMETER = 0x17,
    REGISTERS = 0x2f,
    LARGE_PARAMETER = 0x45,
    BARRIERS = 0x4c,
    ANNOTATIONS = 0x55,
};
enum { ANNOTATION_SPILL = 1 };

/* From the C++ runtime, which is linked anyway for toml++. C cannot include its header. */
char *demangle(const char *symbol, char *buffer, size_t *size,
               int *status) __asm__("__cxa_demangle");

/* In relocatable code, a static symbol starts with __nv_static_N_, N characters and a _. */
static const char *without_file_prefix(const char *symbol)
{
    if (!g_str_has_prefix(symbol, STATIC_PREFIX)) {
        return symbol;
    }
    char *end = NULL;
    size_t length = strtoul(symbol + strlen(STATIC_PREFIX), &end, 10);
    return length < strlen(end) && length + 2 < strlen(end) ? end + length + 2 : symbol;
}

/* The symbol's name as the source spells it, for the caller to free. */
static char *source_name(const char *symbol)
{
    symbol = without_file_prefix(symbol);
    int status = 0;
    bool mangled = g_str_has_prefix(symbol, "_Z");
    g_autofree char *full = mangled ? demangle(symbol, NULL, NULL, &status) : NULL;
    const char *start = full ? full + (g_str_has_prefix(full, "void ") ? 5 : 0) : symbol;
    /* The compiler wraps what is private to a file in a namespace of its own. */
    if (g_str_has_prefix(start, "_INTERNAL_") && strstr(start, "::")) {
        start = strstr(start, "::") + 2;
    }
    GString *name = g_string_new(start);
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    return g_string_free(name, false);
}

void mr_cubin_name_kernel(struct mr_cubin_kernel *kernel, const char *symbol)
{
    kernel->symbol = g_strdup(symbol);
    kernel->signature = source_name(symbol);
    size_t length = strlen(kernel->signature);
    int depth = 0;
    while (length > 0 && (depth > 0 || kernel->signature[length - 1] == ')')) {
        char last = kernel->signature[--length];
        depth += (last == ')') - (last == '(');
    }
    kernel->name = g_strndup(kernel->signature, length);
}

static void read_parameter(GArray *sizes, struct mr_bytes value, bool large)
{
    guint ordinal = mr_bytes_number(value, 4, 2) % MAX_PARAMETERS;
    uint32_t word = (uint32_t)mr_bytes_number(value, 8, 4);
    g_array_set_size(sizes, MR_MAX(sizes->len, ordinal + 1));
    g_array_index(sizes, uint32_t, ordinal) = large ? word & 0xffff : word >> 18;
}

static void read_spills(GArray *spills, struct mr_bytes value)
{
    for (size_t at = 0; mr_bytes_number(value, at, 4) == ANNOTATION_SPILL; at += 8) {
        uint32_t address = (uint32_t)mr_bytes_number(value, at + 4, 4);
        g_array_append_val(spills, address);
    }
}

static void read_attributes(struct mr_cubin_kernel *kernel, struct mr_bytes info,
                            GArray *parameters, GArray *spills)
{
    for (size_t at = 0; at < info.size;) {
        bool sized = mr_bytes_number(info, at, 1) == FORMAT_SIZED;
        uint64_t attribute = mr_bytes_number(info, at + 1, 1);
        size_t size = sized ? mr_bytes_number(info, at + 2, 2) : 0;
        struct mr_bytes value = mr_bytes_part(info, at + 4, size);
        bool is_ours = mr_bytes_number(value, 0, 4) == kernel->symbol_index;
        if (attribute == REGISTERS && is_ours) {
            kernel->registers = (int)mr_bytes_number(value, 4, 2);
        } else if (attribute == FRAME_SIZE && is_ours) {
            kernel->stack_bytes = (uint32_t)mr_bytes_number(value, 4, 4);
        } else if (attribute == PARAMETER || attribute == LARGE_PARAMETER) {
            read_parameter(parameters, value, attribute == LARGE_PARAMETER);
        } else if (attribute == MOST_THREADS || attribute == EXACT_THREADS) {
            kernel->most_threads =
                (uint32_t)(mr_bytes_number(value, 0, 4) * mr_bytes_number(value, 4, 4) *
                           mr_bytes_number(value, 8, 4));
        } else if (attribute == BARRIERS) {
            kernel->barriers = (uint32_t)mr_bytes_number(info, at + 2, 1);
        } else if (attribute == ANNOTATIONS) {
            read_spills(spills, value);
        }
        at += 4 + size;
    }
}

/* FNV-1a. */
static uint64_t mix_in(uint64_t hash, struct mr_bytes bytes)
{
    for (size_t i = 0; bytes.data && i < bytes.size; i++) {
        hash = (hash ^ (unsigned char)bytes.data[i]) * 0x100000001b3U;
    }
    return hash;
}

int mr_cubin_arch(struct mr_bytes bytes)
{
    size_t arch_byte = mr_bytes_number(bytes, EI_ABIVERSION, 1) >= 8; /* of the header's flags */
    return (int)mr_bytes_number(bytes, offsetof(Elf64_Ehdr, e_flags) + arch_byte, 1);
}

/* Newer cubins record ptxas's options. CUDA 12's, up to sm_90, have only an ELF flag for "a". */
const char *mr_cubin_arch_suffix(const struct mr_cubin *cubin)
{
    static const char *const suffixes[] = {"a", "f"};
    for (size_t i = 0; i < MR_COUNT(suffixes); i++) {
        char note[32];
        snprintf(note, sizeof note, "-arch sm_%d%s", cubin->arch, suffixes[i]);
        if (memmem(cubin->image, cubin->size, note, strlen(note))) {
            return suffixes[i];
        }
    }
    struct mr_bytes bytes = {cubin->image, cubin->size};
    bool is_old = mr_bytes_number(bytes, EI_ABIVERSION, 1) < 8;
    return is_old && (mr_bytes_number(bytes, offsetof(Elf64_Ehdr, e_flags), 4) &
                      OLD_FLAG_FOR_ONE_ARCH)
               ? "a"
               : "";
}

/* In a linked cubin for sm_90 or later, .nv.shared includes the bytes that the driver reserves. */
static size_t shared_bytes(struct mr_bytes image, const char *symbol)
{
    size_t bytes = mr_elf_section(image, ".nv.shared.", symbol).size;
    bool includes = mr_cubin_arch(image) >= 90 && bytes >= MR_RESERVED_SHARED_BYTES &&
                    mr_bytes_number(image, offsetof(Elf64_Ehdr, e_type), 2) == ET_EXEC;
    return bytes - (includes ? MR_RESERVED_SHARED_BYTES : 0);
}

static struct mr_cubin_kernel read_kernel(struct mr_bytes image, const char *symbol, uint32_t index)
{
    struct mr_bytes code = mr_elf_section(image, ".text.", symbol);
    struct mr_cubin_kernel kernel = {.symbol_index = index,
                                     .shared_bytes = shared_bytes(image, symbol),
                                     .code_bytes = code.size};
    /* Bank 2 holds the constants that did not fit in the instructions. */
    kernel.hash =
        mix_in(mix_in(0xcbf29ce484222325U, code), mr_elf_section(image, ".nv.constant2.", symbol));
    mr_cubin_name_kernel(&kernel, symbol);
    g_autoptr(GArray) parameters = g_array_new(false, true, sizeof *kernel.parameter_bytes);
    g_autoptr(GArray) spills = g_array_new(false, false, sizeof *kernel.spills);
    read_attributes(&kernel, mr_elf_section(image, ".nv.info", ""), parameters, spills);
    read_attributes(&kernel, mr_elf_section(image, ".nv.info.", symbol), parameters, spills);
    kernel.parameter_bytes = g_array_steal(parameters, &kernel.parameter_count);
    kernel.spills = g_array_steal(spills, &kernel.spill_count);
    return kernel;
}

/* The compiler adds variables for strings, and for the math library's tables. */
static bool is_from_compiler(const char *variable)
{
    return strchr("$.", *variable) || g_str_has_prefix(variable, "__cudart_");
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const struct mr_cubin_kernel *)a)->signature,
                      ((const struct mr_cubin_kernel *)b)->signature);
}

bool mr_cubin_read(struct mr_cubin *cubin, const char *image, size_t size, struct mr_error *error)
{
    struct mr_bytes bytes = {image, size};
    struct mr_bytes symbols = mr_elf_section(bytes, ".symtab", "");
    struct mr_bytes names = mr_elf_section(bytes, ".strtab", "");
    struct mr_bytes ptx = mr_elf_section(bytes, ".nv_debug_ptx_txt", "");
    *cubin = (struct mr_cubin){.image = image, .size = size, .ptx = ptx};
    if (!symbols.data) {
        return MR_FAIL(error, "this is not a cubin");
    }
    cubin->arch = mr_cubin_arch(bytes);
    g_autoptr(GArray) kernels = g_array_new(false, false, sizeof *cubin->kernels);
    g_autoptr(GArray) variables = g_array_new(false, false, sizeof *cubin->variables);
    for (uint32_t i = 0; i < symbols.size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, symbols.data + i * sizeof symbol, sizeof symbol);
        const char *name = mr_bytes_string(names, symbol.st_name);
        int type = symbol.st_shndx == SHN_UNDEF ? STT_NOTYPE : ELF64_ST_TYPE(symbol.st_info);
        if (type == STT_FUNC && (symbol.st_other & IS_KERNEL)) {
            struct mr_cubin_kernel kernel = read_kernel(bytes, name, i);
            g_array_append_val(kernels, kernel);
        } else if ((type == STT_OBJECT || type == CUDA_OBJECT) && !is_from_compiler(name)) {
            struct mr_cubin_variable variable = {name, source_name(name), symbol.st_size};
            g_array_append_val(variables, variable);
        }
    }
    g_array_sort(kernels, by_name);
    cubin->kernels = g_array_steal(kernels, &cubin->kernel_count);
    cubin->variables = g_array_steal(variables, &cubin->variable_count);
    return true;
}

void mr_cubin_destroy(struct mr_cubin *cubin)
{
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        struct mr_cubin_kernel *kernel = &cubin->kernels[i];
        free(kernel->symbol);
        free(kernel->name);
        free(kernel->signature);
        free(kernel->parameter_bytes);
        free(kernel->spills);
    }
    for (size_t i = 0; i < cubin->variable_count; i++) {
        free(cubin->variables[i].name);
    }
    free(cubin->kernels);
    free(cubin->variables);
    *cubin = (struct mr_cubin){0};
}

/* Whether `name` is all of `full`, or all of it before its template's arguments. */
static bool spells(const char *full, const char *name)
{
    for (;; full++, name++) {
        full += strspn(full, " ");
        name += strspn(name, " ");
        if (!*name || *full != *name) {
            return !*name && (!*full || *full == '<');
        }
    }
}

bool mr_cubin_kernel_matches(const struct mr_cubin_kernel *kernel, const char *name)
{
    bool matches =
        strcmp(kernel->symbol, name) == 0 || (strchr(name, '(') && spells(kernel->signature, name));
    const char *end = kernel->name + strcspn(kernel->name, "<");
    for (const char *part = kernel->name; !matches && part < end; part++) {
        matches = (part == kernel->name || part[-1] == ':') && spells(part, name);
    }
    return matches;
}

const char *mr_cubin_kernel_label(const struct mr_cubin *cubin,
                                  const struct mr_cubin_kernel *kernel)
{
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        if (&cubin->kernels[i] != kernel && strcmp(cubin->kernels[i].name, kernel->name) == 0) {
            return kernel->signature;
        }
    }
    return kernel->name;
}

/* Adds a name to the list at the end of a message. False once the message is full. */
static bool offer(struct mr_error *error, size_t *listed, const char *name)
{
    bool full = strlen(error->message) > sizeof error->message - 160;
    mr_error_set(error, "%s%s %.100s", error->message, (*listed)++ ? "," : "",
                 full ? "and more" : name);
    return !full;
}

const struct mr_cubin_kernel *mr_cubin_find(const struct mr_cubin *cubin, const char *name,
                                            struct mr_error *error)
{
    const struct mr_cubin_kernel *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        if (!name || mr_cubin_kernel_matches(&cubin->kernels[i], name)) {
            found = &cubin->kernels[i];
            matches++;
        }
    }
    if (matches == 1) {
        return found;
    }
    if (cubin->kernel_count == 0) {
        mr_error_set(error, "the file has no kernel: no __global__ function, or only templates, "
                            "which --kernel 'name<args>' instantiates");
        return NULL;
    }
    if (matches == 0) {
        mr_error_set(error, "there is no kernel '%.80s'; the file has", name);
    } else {
        mr_error_set(error, "choose one kernel with --kernel:");
    }
    for (size_t i = 0, listed = 0; i < cubin->kernel_count; i++) {
        const struct mr_cubin_kernel *kernel = &cubin->kernels[i];
        if ((matches == 0 || !name || mr_cubin_kernel_matches(kernel, name)) &&
            !offer(error, &listed, mr_cubin_kernel_label(cubin, kernel))) {
            break;
        }
    }
    return NULL;
}

const struct mr_cubin_variable *mr_cubin_find_variable(const struct mr_cubin *cubin,
                                                       const char *name, struct mr_error *error)
{
    for (size_t i = 0; i < cubin->variable_count; i++) {
        const struct mr_cubin_variable *variable = &cubin->variables[i];
        if (strcmp(variable->name, name) == 0 || strcmp(variable->symbol, name) == 0) {
            return variable;
        }
    }
    mr_error_set(error, "there is no __constant__ or __device__ data '%.80s'; the file has%s", name,
                 cubin->variable_count > 0 ? "" : " none");
    for (size_t i = 0, listed = 0; i < cubin->variable_count; i++) {
        if (!offer(error, &listed, cubin->variables[i].name)) {
            break;
        }
    }
    return NULL;
}
