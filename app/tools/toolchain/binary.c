#include "app/tools/toolchain/binary.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "app/support/text.h"
#include "app/tools/toolchain/cubin.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/toolchain/line_table.h"
#include "app/tools/toolchain/ptx.h"
#include "render/support/file_bytes.h"
#include "render/support/file_name.h"

/* A section holds fat binaries one after another. Each holds images, each after its header. */
#define FATBIN_MAGIC 0xba55ed50U
enum { FATBIN_HEADER_SIZE = 6, FATBIN_SIZE = 8 };
enum {
    IMAGE_KIND = 0,
    IMAGE_HEADER_SIZE = 4,
    IMAGE_SIZE = 8,
    IMAGE_PACKED_SIZE = 16,
    IMAGE_ARCH = 28,
    IMAGE_NAME = 32,
    IMAGE_NAME_SIZE = 36,
    IMAGE_FLAGS = 40,
    IMAGE_UNPACKED_SIZE = 56,
    IMAGE_LEAST_HEADER = 48,
};
enum { KIND_PTX = 1, KIND_CUBIN = 2, KIND_CONCATENATED = 0x100 };

/*
 * `nvcc --concat` compresses several images as one. That one's header lists the headers of its
 * parts, in which the field for the header's size holds the part's offset in the unpacked bytes.
 */
enum { PARTS_COUNT = 64, PARTS_HEADERS = 72, PART_VERSION = 2, PART_LEAST_HEADER = 64 };
enum { BY_LZ4 = 0x2000, BY_ZSTD = 0x8000, FOR_ONE_ARCH = 0x100000, FOR_ONE_FAMILY = 0x200000 };

#define MAX_IMAGE_BYTES (1U << 30)
#define CUT_SHORT "the file is cut short: copy or build it again"

static bool starts(struct mr_bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

bool mr_binary_is_one(const char *path)
{
    char start[SARMAG];
    g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    size_t size = file ? fread(start, 1, sizeof start, file) : 0;
    struct mr_bytes bytes = {start, size};
    const char *dot = strrchr(path, '.');
    bool is_stub = file && size < sizeof start && dot &&
                   mr_text_among(dot, strlen(dot), ".cubin .fatbin .o .a .so");
    return is_stub || mr_file_name_ends_in(path, ".ptx") || starts(bytes, ELFMAG) ||
           starts(bytes, ARMAG) || starts(bytes, "!<thin>\n") ||
           mr_bytes_number(bytes, 0, 4) == FATBIN_MAGIC;
}

static void add(GArray *found, struct mr_binary_image image, const char *suffix)
{
    snprintf(image.arch_name, sizeof image.arch_name, "sm_%d%s", image.arch % 1000, suffix);
    g_array_append_val(found, image);
}

/* Adds the image that a header describes. `image` says where its bytes are. */
static void add_described(GArray *found, struct mr_bytes header, struct mr_binary_image image)
{
    uint64_t kind = mr_bytes_number(header, IMAGE_KIND, 2);
    uint64_t flags = mr_bytes_number(header, IMAGE_FLAGS, 8);
    image.is_ptx = kind == KIND_PTX;
    image.arch = (int)mr_bytes_number(header, IMAGE_ARCH, 2);
    image.unit = mr_bytes_part(header, mr_bytes_number(header, IMAGE_NAME, 4),
                               mr_bytes_number(header, IMAGE_NAME_SIZE, 4));
    if (kind == KIND_PTX || kind == KIND_CUBIN) {
        add(found, image, flags & FOR_ONE_ARCH ? "a" : flags & FOR_ONE_FAMILY ? "f" : "");
    }
}

/* The parts' headers do not say how long they are, so each is known by its version and offset. */
static bool add_parts(GArray *found, struct mr_bytes header, struct mr_binary_image image)
{
    uint64_t left = mr_bytes_number(header, PARTS_COUNT, 4);
    for (size_t at = PARTS_HEADERS; left > 0 && at + PART_LEAST_HEADER <= header.size; at += 8) {
        struct mr_bytes part = mr_bytes_part(header, at, header.size - at);
        if (mr_bytes_number(part, PART_VERSION, 2) == mr_bytes_number(header, PART_VERSION, 2) &&
            mr_bytes_number(part, IMAGE_HEADER_SIZE, 4) == image.offset) {
            image.size = mr_bytes_number(part, IMAGE_SIZE, 8);
            add_described(found, part, image);
            image.offset += image.size;
            at += PART_LEAST_HEADER - 8;
            left--;
        }
    }
    return left == 0;
}

static bool add_packed(GArray *found, struct mr_bytes header, struct mr_bytes stored, size_t group)
{
    uint64_t flags = mr_bytes_number(header, IMAGE_FLAGS, 8);
    struct mr_binary_image image = {.stored = stored, .unpacked_size = stored.size, .group = group};
    if (flags & (BY_LZ4 | BY_ZSTD)) {
        image.compression = flags & BY_ZSTD ? MR_STORED_ZSTD : MR_STORED_LZ4;
        image.stored = mr_bytes_part(stored, 0, mr_bytes_number(header, IMAGE_PACKED_SIZE, 4));
        image.unpacked_size = mr_bytes_number(header, IMAGE_UNPACKED_SIZE, 8);
    }
    image.size = image.unpacked_size;
    if (mr_bytes_number(header, IMAGE_KIND, 2) == KIND_CONCATENATED) {
        return add_parts(found, header, image);
    }
    add_described(found, header, image);
    return true;
}

/* For code that is passed over, it sets the error that holds if nothing else is found. */
static bool add_fatbins(GArray *found, struct mr_bytes section, struct mr_error *error)
{
    for (size_t at = 0; section.data && at < section.size;) {
        if (mr_bytes_number(section, at, 4) != FATBIN_MAGIC) {
            at += 8; /* padding */
            continue;
        }
        size_t skip = mr_bytes_number(section, at + FATBIN_HEADER_SIZE, 2);
        struct mr_bytes images =
            mr_bytes_part(section, at + skip, mr_bytes_number(section, at + FATBIN_SIZE, 8));
        if (!images.data || skip < FATBIN_SIZE + 8) {
            return MR_FAIL(error, CUT_SHORT);
        }
        size_t group = found->len;
        for (size_t in = 0; in < images.size;) {
            struct mr_bytes header =
                mr_bytes_part(images, in, mr_bytes_number(images, in + IMAGE_HEADER_SIZE, 4));
            struct mr_bytes stored =
                mr_bytes_part(images, in + header.size, mr_bytes_number(header, IMAGE_SIZE, 8));
            if (header.size < IMAGE_LEAST_HEADER || !stored.data ||
                !add_packed(found, header, stored, group)) {
                return MR_FAIL(error, "its device code is damaged");
            }
            in += header.size + stored.size;
        }
        if (images.size > 0 && found->len == group) {
            mr_error_set(error, "its device code is neither a cubin nor PTX, as after -dlto: give "
                                "the linked program, or build without that option");
        }
        at += skip + images.size;
    }
    return true;
}

static bool add_object(GArray *found, struct mr_bytes bytes, struct mr_error *error)
{
    if (!starts(bytes, ELFMAG)) {
        return mr_bytes_number(bytes, 0, 4) != FATBIN_MAGIC || add_fatbins(found, bytes, error);
    }
    if (mr_elf_is_cut_short(bytes)) {
        return MR_FAIL(error, CUT_SHORT);
    }
    if (mr_bytes_number(bytes, offsetof(Elf64_Ehdr, e_machine), 2) == EM_CUDA) {
        struct mr_binary_image image = {.arch = mr_cubin_arch(bytes),
                                        .stored = bytes,
                                        .unpacked_size = bytes.size,
                                        .size = bytes.size,
                                        .group = found->len};
        add(found, image, "");
        return true;
    }
    /* A linked program still holds its relocatable code, so the linked code is preferred. */
    struct mr_bytes linked = mr_elf_section(bytes, ".nv_fatbin", "");
    return add_fatbins(found, linked.data ? linked : mr_elf_section(bytes, "__nv_relfatbin", ""),
                       error);
}

static bool add_archive(GArray *found, struct mr_bytes file, struct mr_error *error)
{
    bool ok = true;
    for (size_t at = SARMAG; ok && at < file.size;) {
        if (at + sizeof(struct ar_hdr) > file.size) {
            return MR_FAIL(error, "the archive is cut short");
        }
        char digits[sizeof((struct ar_hdr){0}).ar_size + 1] = "";
        memcpy(digits, file.data + at + offsetof(struct ar_hdr, ar_size), sizeof digits - 1);
        at += sizeof(struct ar_hdr);
        struct mr_bytes member = mr_bytes_part(file, at, strtoull(digits, NULL, 10));
        ok = member.data ? add_object(found, member, error)
                         : MR_FAIL(error, "the archive is cut short");
        at += member.size + member.size % 2;
    }
    return ok;
}

static bool add_ptx(GArray *found, struct mr_bytes file, struct mr_error *error)
{
    char suffix[2] = "";
    struct mr_binary_image image = {.is_ptx = true,
                                    .arch = mr_ptx_target(file, suffix),
                                    .stored = file,
                                    .unpacked_size = file.size,
                                    .size = file.size};
    add(found, image, suffix);
    return image.arch || MR_FAIL(error, "it is no PTX, since it has no .target line");
}

static bool add_file(GArray *found, GMappedFile *mapped, const char *path, struct mr_error *error)
{
    struct mr_bytes file = {g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped)};
    if (file.size == 0) {
        return MR_FAIL(error, "the file is empty");
    }
    if (file.size < SARMAG && !mr_file_name_ends_in(path, ".ptx")) {
        return MR_FAIL(error, CUT_SHORT);
    }
    if (starts(file, "!<thin>\n")) {
        return MR_FAIL(error, "a thin archive only names its objects: give one of those");
    }
    return starts(file, ARMAG)                  ? add_archive(found, file, error)
           : mr_file_name_ends_in(path, ".ptx") ? add_ptx(found, file, error)
                                                : add_object(found, file, error);
}

bool mr_binary_open(struct mr_binary *binary, const char *path, struct mr_error *error)
{
    *binary = (struct mr_binary){0};
    if (access(path, R_OK) != 0) {
        return MR_FAIL(error, "%.200s: %s", path, strerror(errno));
    }
    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR); /* opening a pipe would block */
    binary->file = is_file ? g_mapped_file_new(path, false, NULL) : NULL;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof *binary->images);
    mr_error_set(error, "it holds no cubin and no PTX; its kernels may be in a library that it "
                        "loads, or be compiled when it runs");
    bool ok = binary->file ? add_file(found, binary->file, path, error)
                           : MR_FAIL(error, "this is not an ordinary file");
    binary->images = g_array_steal(found, &binary->count);
    return (ok && binary->count > 0) || MR_FAIL(error, "%.200s: %s", path, error->message);
}

void mr_binary_close(struct mr_binary *binary)
{
    g_clear_pointer(&binary->file, g_mapped_file_unref);
    free(binary->images);
    *binary = (struct mr_binary){0};
}

static int distance(const struct mr_binary_image *image, int card)
{
    if (card == 0) {
        return mr_gpu_arch_distance(image->arch, MR_DEFAULT_ARCH) +
               (image->is_ptx ? 2 * MR_ARCH_FAR : 0);
    }
    if (!image->is_ptx) {
        return mr_gpu_arch_distance(image->arch, card);
    }
    bool is_portable = !strpbrk(image->arch_name, "af");
    bool runs = is_portable ? image->arch <= card : mr_gpu_arch_runs_on(image->arch, card);
    return abs(image->arch - card) + (runs ? MR_ARCH_FAR / 2 : 2 * MR_ARCH_FAR);
}

const struct mr_binary_image *mr_binary_choose(const struct mr_binary *binary,
                                               const struct mr_binary_image *image, int card)
{
    const struct mr_binary_image *best = &binary->images[image->group];
    for (const struct mr_binary_image *other = best;
         other < binary->images + binary->count && other->group == image->group; other++) {
        best = distance(other, card) < distance(best, card) ? other : best;
    }
    return best;
}

/* The image's bytes and a zero after them, for the caller to free; or NULL. */
static char *unpack(const struct mr_binary_image *image, struct mr_error *error)
{
    struct mr_bytes stored = image->stored;
    size_t size = image->unpacked_size;
    if (size > MAX_IMAGE_BYTES || image->offset > size || image->size > size - image->offset ||
        stored.size > MAX_IMAGE_BYTES || !stored.data) {
        mr_error_set(error, "its code for %s is damaged, or larger than 1 GiB", image->arch_name);
        return NULL;
    }
    g_autofree char *data = mr_allocate(size + 1, 1, error);
    if (data && image->compression == MR_STORED_ZSTD) {
        size = ZSTD_decompress(data, size, stored.data, stored.size);
    } else if (data && image->compression == MR_STORED_LZ4) {
        size = (size_t)LZ4_decompress_safe(stored.data, data, (int)stored.size, (int)size);
    } else if (data) {
        memcpy(data, stored.data, size);
    }
    if (size != image->unpacked_size) {
        mr_error_set(error, "its compressed code for %s is damaged", image->arch_name);
        return NULL;
    }
    if (data) {
        memmove(data, data + image->offset, image->size);
        data[image->size] = '\0';
    }
    return g_steal_pointer(&data);
}

bool mr_binary_mentions(const struct mr_binary_image *image, const char *text, size_t length)
{
    struct mr_error ignored;
    bool is_plain = image->compression == MR_STORED_PLAIN;
    g_autofree char *copy = is_plain ? NULL : unpack(image, &ignored);
    struct mr_bytes bytes = is_plain ? mr_bytes_part(image->stored, image->offset, image->size)
                                     : (struct mr_bytes){copy, image->size};
    bytes = image->is_ptx ? bytes : mr_elf_section(bytes, ".strtab", "");
    /* An unreadable image counts as a match, so that loading it reports the damage. */
    return !bytes.data || memmem(bytes.data, bytes.size, text, length);
}

bool mr_binary_load(struct mr_compiled *compiled, const struct mr_binary_image *image, int card,
                    struct mr_error *error)
{
    *compiled = (struct mr_compiled){.is_prebuilt = true};
    char *data = unpack(image, error);
    if (!image->is_ptx) {
        compiled->cubin = data;
        compiled->cubin_size = image->size;
    } else if (data) {
        char arch[16];
        snprintf(arch, sizeof arch, "sm_%d", card);
        compiled->ptx = data;
        bool is_newer = card > image->arch && !strpbrk(image->arch_name, "af");
        if (!mr_compile_ptx(compiled, is_newer ? arch : image->arch_name, error)) {
            return false;
        }
    }
    if (data) {
        struct mr_bytes cubin = {compiled->cubin, compiled->cubin_size};
        compiled->aliases.source = mr_line_table_find_unit(cubin, image->unit);
    }
    return data;
}

char *mr_binary_find_source(const char *path, const char *symbol, int card)
{
    struct mr_error ignored;
    g_auto(mr_binary) binary = {0};
    bool ok = mr_binary_open(&binary, path, &ignored);
    for (size_t i = 0; ok && i < binary.count; i++) {
        const struct mr_binary_image *image = &binary.images[i];
        if (mr_binary_choose(&binary, image, card) != image ||
            !mr_binary_mentions(image, symbol, strlen(symbol))) {
            continue;
        }
        g_auto(mr_compiled) compiled = {0};
        g_auto(mr_cubin) cubin = {0};
        ok = mr_binary_load(&compiled, image, card, &ignored) &&
             mr_cubin_read(&cubin, compiled.cubin, compiled.cubin_size, &ignored);
        if (ok && mr_cubin_find(&cubin, symbol, &ignored)) {
            return g_strdup(compiled.aliases.source);
        }
    }
    return NULL;
}
