/*
 * Reads the device code in an executable, shared library, object, archive, .fatbin, .cubin or .ptx.
 * The file is never run. Any thread may call these functions.
 */
#ifndef MR_APP_TOOLS_TOOLCHAIN_BINARY_H
#define MR_APP_TOOLS_TOOLCHAIN_BINARY_H

#include <glib.h>

#include "app/tools/toolchain/compile.h"
#include "app/tools/toolchain/elf.h"

/* The code of one compiled file for one architecture. It points into the binary. */
struct mr_binary_image {
    bool is_ptx;
    int arch;             /* such as 90 */
    char arch_name[16];   /* such as "sm_90a" */
    struct mr_bytes unit; /* the source as nvcc was given it; empty without -lineinfo */
    struct mr_bytes stored;
    enum { MR_STORED_PLAIN, MR_STORED_LZ4, MR_STORED_ZSTD } compression;
    size_t unpacked_size;
    size_t offset, size; /* its part of the unpacked bytes, which `nvcc --concat` shares out */
    size_t group;        /* the index of the first image of the same source */
};

typedef struct mr_binary {
    GMappedFile *file;
    struct mr_binary_image *images;
    size_t count;
} mr_binary;

/* Whether the file is one of the kinds above, rather than source code. */
bool mr_binary_is_one(const char *path);

/* It fails if there is no device code. Close it either way. */
bool mr_binary_open(struct mr_binary *binary, const char *path, struct mr_error *error);
void mr_binary_close(struct mr_binary *binary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_binary, mr_binary_close)

/*
 * Among the images of the same source as `image`, the best for a card's architecture such as 90: a
 * cubin that runs on the card, else PTX that does, else the nearest cubin. If `card` is 0, any
 * cubin comes before PTX.
 */
const struct mr_binary_image *mr_binary_choose(const struct mr_binary *binary,
                                               const struct mr_binary_image *image, int card);

/*
 * Fills in `compiled` from the image, as mr_compile would. PTX goes through ptxas, for `card` if
 * that is newer than its own architecture. `aliases.source` is the absolute path of the .cu file,
 * if line information names it and it is still there; else NULL. Destroy `compiled` either way.
 */
bool mr_binary_load(struct mr_compiled *compiled, const struct mr_binary_image *image, int card,
                    struct mr_error *error);

/* Whether the text is in the image's PTX or its cubin's symbol names. Quicker than loading it. */
bool mr_binary_mentions(const struct mr_binary_image *image, const char *text, size_t length);

/*
 * The path of the .cu file that a kernel of the binary was compiled from, for the caller to free;
 * or NULL. `symbol` is the kernel's mangled name.
 */
char *mr_binary_find_source(const char *path, const char *symbol, int card);

#endif
