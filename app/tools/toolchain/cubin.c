#include "app/tools/toolchain/cubin.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/sorted.h"
#include "kernels/portable.h"

#define IS_KERNEL 0x10         /* in a symbol's st_other */
#define CUDA_OBJECT STT_LOPROC /* a variable's type in relocatable code */
#define OLD_FLAG_FOR_ONE_ARCH 0x800
#define HASH_START 0xcbf29ce484222325U
#define MAX_LABEL 100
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

char *mr_cubin_source_name(const char *symbol)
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
    kernel->signature = mr_cubin_source_name(symbol);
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

struct record {
    uint64_t attribute, small_value;
    struct mr_bytes value;
};

static struct record take_record(struct mr_bytes info, size_t *at)
{
    uint64_t field = mr_bytes_number(info, *at + 2, 2);
    size_t size = mr_bytes_number(info, *at, 1) == FORMAT_SIZED ? field : 0;
    struct record record = {mr_bytes_number(info, *at + 1, 1), field & 0xff,
                            mr_bytes_part(info, *at + 4, size)};
    *at += 4 + size;
    return record;
}

/* The cubin's own .nv.info is about all kernels, which must be in the order of their symbols. */
static void read_resources(GArray *found, struct mr_bytes info)
{
    struct mr_cubin_kernel *kernels = (void *)found->data;
    for (size_t at = 0, i = 0; at < info.size;) {
        struct record record = take_record(info, &at);
        uint64_t symbol = mr_bytes_number(record.value, 0, 4);
        MR_SORTED_FIND(i, found->len, kernels[i].symbol_index < symbol);
        bool is_kernel = i < found->len && kernels[i].symbol_index == symbol;
        if (is_kernel && record.attribute == REGISTERS) {
            kernels[i].registers = (int)mr_bytes_number(record.value, 4, 2);
        } else if (is_kernel && record.attribute == FRAME_SIZE) {
            kernels[i].stack_bytes = (uint32_t)mr_bytes_number(record.value, 4, 4);
        }
    }
}

static void read_attributes(struct mr_cubin_kernel *kernel, struct mr_bytes info)
{
    g_autoptr(GArray) parameters = g_array_new(false, true, sizeof *kernel->parameter_bytes);
    g_autoptr(GArray) spills = g_array_new(false, false, sizeof *kernel->spills);
    for (size_t at = 0; at < info.size;) {
        struct record record = take_record(info, &at);
        uint64_t attribute = record.attribute;
        struct mr_bytes value = record.value;
        if (attribute == PARAMETER || attribute == LARGE_PARAMETER) {
            read_parameter(parameters, value, attribute == LARGE_PARAMETER);
        } else if (attribute == MOST_THREADS || attribute == EXACT_THREADS) {
            kernel->most_threads =
                (uint32_t)(mr_bytes_number(value, 0, 4) * mr_bytes_number(value, 4, 4) *
                           mr_bytes_number(value, 8, 4));
        } else if (attribute == BARRIERS) {
            kernel->barriers = (uint32_t)record.small_value;
        } else if (attribute == ANNOTATIONS) {
            read_spills(spills, value);
        }
    }
    kernel->parameter_bytes = g_array_steal(parameters, &kernel->parameter_count);
    kernel->spills = g_array_steal(spills, &kernel->spill_count);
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

/* From a table of struct mr_bytes by name. */
static struct mr_bytes look_up(GHashTable *table, const char *prefix, const char *symbol)
{
    g_autofree char *name = g_strconcat(prefix, symbol, NULL);
    const struct mr_bytes *found = g_hash_table_lookup(table, name);
    return found ? *found : (struct mr_bytes){0};
}

/* In a linked cubin for sm_90 or later, .nv.shared includes the bytes that the driver reserves. */
static size_t shared_bytes(struct mr_bytes image, size_t bytes)
{
    bool includes = mr_cubin_arch(image) >= 90 && bytes >= MR_RESERVED_SHARED_BYTES &&
                    mr_bytes_number(image, offsetof(Elf64_Ehdr, e_type), 2) == ET_EXEC;
    return bytes - (includes ? MR_RESERVED_SHARED_BYTES : 0);
}

static struct mr_cubin_kernel read_kernel(struct mr_bytes image, GHashTable *sections,
                                          const char *symbol, uint32_t index)
{
    struct mr_bytes code = look_up(sections, ".text.", symbol);
    struct mr_cubin_kernel kernel = {
        .symbol_index = index,
        .shared_bytes = shared_bytes(image, look_up(sections, ".nv.shared.", symbol).size),
        .code_bytes = code.size};
    /* Bank 2 holds the constants that did not fit in the instructions. */
    kernel.hash = mix_in(mix_in(HASH_START, code), look_up(sections, ".nv.constant2.", symbol));
    mr_cubin_name_kernel(&kernel, symbol);
    read_attributes(&kernel, look_up(sections, ".nv.info.", symbol));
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
    g_autoptr(GHashTable) sections = mr_elf_sections(bytes);
    g_autoptr(GArray) kernels = g_array_new(false, false, sizeof *cubin->kernels);
    g_autoptr(GArray) variables = g_array_new(false, false, sizeof *cubin->variables);
    for (uint32_t i = 0; i < symbols.size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, symbols.data + i * sizeof symbol, sizeof symbol);
        const char *name = mr_bytes_string(names, symbol.st_name);
        int type = symbol.st_shndx == SHN_UNDEF ? STT_NOTYPE : ELF64_ST_TYPE(symbol.st_info);
        if (type == STT_FUNC && (symbol.st_other & IS_KERNEL)) {
            struct mr_cubin_kernel kernel = read_kernel(bytes, sections, name, i);
            g_array_append_val(kernels, kernel);
        } else if ((type == STT_OBJECT || type == CUDA_OBJECT) && !is_from_compiler(name)) {
            struct mr_cubin_variable variable = {name, mr_cubin_source_name(name), symbol.st_size};
            g_array_append_val(variables, variable);
        }
    }
    read_resources(kernels, look_up(sections, ".nv.info", ""));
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

/* The signature, unlike the symbol, is the same in every compile. */
static uint32_t label_hash(const struct mr_cubin_kernel *kernel)
{
    uint64_t hash =
        mix_in(HASH_START, (struct mr_bytes){kernel->signature, strlen(kernel->signature)});
    return (uint32_t)(hash ^ hash >> 32);
}

bool mr_cubin_kernel_matches(const struct mr_cubin_kernel *kernel, const char *name)
{
    const char *mark = strstr(name, MR_LABEL_MARK);
    if (mark) {
        return strtoul(mark + strlen(MR_LABEL_MARK), NULL, 16) == label_hash(kernel);
    }
    bool matches =
        strcmp(kernel->symbol, name) == 0 || (strchr(name, '(') && spells(kernel->signature, name));
    const char *end = kernel->name + strcspn(kernel->name, "<");
    for (const char *part = kernel->name; !matches && part < end; part++) {
        matches = (part == kernel->name || part[-1] == ':') && spells(part, name);
    }
    return matches;
}

static bool is_label(const struct mr_cubin *cubin, const char *text)
{
    size_t matches = 0;
    for (size_t i = 0; strlen(text) <= MAX_LABEL && i < cubin->kernel_count; i++) {
        matches += mr_cubin_kernel_matches(&cubin->kernels[i], text);
    }
    return matches == 1;
}

const char *mr_cubin_kernel_label(const struct mr_cubin *cubin,
                                  const struct mr_cubin_kernel *kernel)
{
    char label[MAX_LABEL];
    snprintf(label, sizeof label, "%.*s" MR_LABEL_MARK "%08x", MAX_LABEL - 20, kernel->name,
             label_hash(kernel));
    return g_intern_string(is_label(cubin, kernel->name)        ? kernel->name
                           : is_label(cubin, kernel->signature) ? kernel->signature
                                                                : label);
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
