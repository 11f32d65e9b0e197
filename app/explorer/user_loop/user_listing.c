#include "app/explorer/user_loop/user_listing.h"

#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/user_compile/user_compile.h"

static bool read_compiled(const struct mr_compiled *compiled, bool runs,
                          struct mr_built_in_facts *facts, struct mr_hot_code *code,
                          struct mr_error *error)
{
    struct mr_bytes cubin = {compiled->cubin, compiled->cubin_size};
    bool ok = mr_built_in_facts_read(facts, cubin, MR_USER_KERNEL_SYMBOL, NULL, error);
    facts->runs = ok && runs;
    return ok && mr_hot_code_read(code, compiled, MR_USER_KERNEL_SYMBOL, error);
}

bool mr_user_listing_read(const struct mr_user_version *version, struct mr_built_in_facts *facts,
                          struct mr_hot_code *code, struct mr_error *error)
{
    *code = (struct mr_hot_code){0};
    if (version->device.spec.kind == MR_DEVICE_CPU) {
        struct mr_compiled compiled;
        char name[sizeof version->compiler];
        bool ok =
            mr_user_compile_cuda(&compiled, (struct mr_user_source){version->path, version->text},
                                 MR_DEFAULT_ARCH, name, error) &&
            read_compiled(&compiled, false, facts, code, error);
        mr_compiled_destroy(&compiled);
        return ok;
    }
    /* The compiler saw folders as numbered aliases (path_aliases.h). The .cu file's is first. */
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_path_get_dirname(version->path));
    const struct mr_compiled borrowed = {.cubin = (char *)version->image,
                                         .cubin_size = version->image_size,
                                         .ptx = (char *)version->ptx,
                                         .log = (char *)version->log,
                                         .text = (char *)version->text,
                                         .aliases = {(char *)version->path, folders}};
    return read_compiled(&borrowed, true, facts, code, error);
}
