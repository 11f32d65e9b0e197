#include "app/tools/tune/hook/launch_saver.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/tools/tune/hook/allocations.h"
#include "kernels/portable.h"

#define CHUNK_BYTES ((uint64_t)8 << 20)
#define FILE_ALIGNMENT 16

static bool fail_to_write(void)
{
    return mr_hook_fail("cannot save the launch in a temporary file: %s; TMPDIR chooses the folder",
                        strerror(errno));
}

/* Memory that the driver no longer knows has no type, and is left out. */
static void add_region(struct mr_launch_saver *saver, uint64_t address, uint64_t bytes,
                       const char *symbol)
{
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    unsigned type = 0;
    unsigned managed = 0;
    int card = 0;
    mr_driver.cuPointerGetAttributes(MR_COUNT(asked), asked, (void *[]){&type, &managed, &card},
                                     address);
    if (!type && !*symbol) {
        return;
    }
    if (saver->count == saver->room) {
        void *larger = realloc(saver->regions, (2 * saver->room + 16) * sizeof *saver->regions);
        if (!larger) {
            saver->lacks_memory = true;
            return;
        }
        saver->regions = larger;
        saver->room = 2 * saver->room + 16;
    }
    enum mr_memory_kind kind = managed && *symbol             ? MR_MEMORY_MANAGED_VARIABLE
                               : managed || *symbol           ? MR_MEMORY_DEVICE
                               : type == CU_MEMORYTYPE_HOST   ? MR_MEMORY_HOST
                               : card != saver->launch.device ? MR_MEMORY_OTHER_CARD
                                                              : MR_MEMORY_DEVICE;
    saver->regions[saver->count++] = (struct mr_saver_region){{.kind = MR_RECORD_REGION,
                                                               .memory = kind,
                                                               .target = saver->launch.target,
                                                               .is_managed = managed,
                                                               .address = address,
                                                               .bytes = bytes},
                                                              symbol};
}

static void add_allocation(void *saver, uint64_t address, uint64_t bytes)
{
    add_region(saver, address, bytes, "");
}

static bool add_variables(struct mr_launch_saver *saver, CUfunction function)
{
    CUmodule module = NULL;
    if (!mr_driver_check(mr_driver.cuFuncGetModule(&module, function),
                         "finding the kernel's module")) {
        return false;
    }
    MR_EACH_RECORD (variable, mr_hook.request, MR_RECORD_VARIABLE) {
        CUdeviceptr address = 0;
        size_t bytes = 0;
        const char *symbol = mr_record_payload(variable);
        if (variable->target == saver->launch.target &&
            mr_driver.cuModuleGetGlobal_v2(&address, &bytes, module, symbol) == CUDA_SUCCESS &&
            bytes > 0) {
            add_region(saver, address, bytes, symbol);
        }
    }
    return true;
}

/*
 * Adds the allocation that a parameter points to, if the hook never saw it being made, as with
 * memory from OpenGL or from another process.
 */
static void adopt(const struct mr_launch_saver *saver, uint64_t address)
{
    CUdeviceptr base = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < saver->count; i++) {
        if (address - saver->regions[i].record.address < saver->regions[i].record.bytes) {
            return;
        }
    }
    if (!mr_allocations_start_of(address) &&
        mr_driver.cuMemGetAddressRange_v2(&base, &bytes, address) == CUDA_SUCCESS &&
        !mr_allocations_start_of(base)) {
        mr_allocations_add(base, bytes);
    }
}

static bool save_parameters(const struct mr_launch_saver *saver,
                            const struct mr_hooked_launch *launch)
{
    const char *bytes = NULL;
    for (size_t i = 0, size = 0; (bytes = mr_driver_parameter(launch, i, &size)); i++) {
        if (!mr_record_append(
                mr_hook.journal,
                (struct mr_record){.kind = MR_RECORD_PARAMETER, .target = saver->launch.target},
                bytes, size)) {
            return fail_to_write();
        }
        for (uint64_t at = 0, word = 0; at + sizeof word <= size; at += sizeof word) {
            memcpy(&word, bytes + at, sizeof word);
            adopt(saver, word);
        }
    }
    return true;
}

static bool fits(const struct mr_launch_saver *saver, uint64_t most_bytes)
{
    uint64_t total = 0;
    for (size_t i = 0; i < saver->count; i++) {
        const struct mr_record *region = &saver->regions[i].record;
        total += region->memory == MR_MEMORY_DEVICE ? region->bytes : 0;
    }
    return total <= most_bytes ||
           mr_hook_fail("the program holds too much device memory to save: %" PRIu64
                        " MB, against a limit "
                        "of %" PRIu64 " MB; give it a smaller problem, or see --memory-limit",
                        MR_DIVIDE_UP(total, 1000000), most_bytes / 1000000);
}

/* Appends a region to the file, or marks it unreadable if the driver will not copy it. */
static bool dump(struct mr_launch_saver *saver, struct mr_record *region, uint64_t *place)
{
    *place = saver->file_bytes;
    for (uint64_t done = 0; done < region->bytes;) {
        size_t bytes = MR_MIN(region->bytes - done, CHUNK_BYTES);
        if (mr_driver.cuMemcpyDtoH_v2(saver->chunks, region->address + done, bytes) !=
            CUDA_SUCCESS) {
            region->memory = MR_MEMORY_UNREADABLE;
            return true;
        }
        ssize_t written = pwrite(saver->file, saver->chunks, bytes, (off_t)(*place + done));
        if (written <= 0) {
            return fail_to_write();
        }
        done += (uint64_t)written;
    }
    saver->file_bytes += MR_DIVIDE_UP(region->bytes, FILE_ALIGNMENT) * FILE_ALIGNMENT;
    return true;
}

static bool is_unchanged(const struct mr_launch_saver *saver, const struct mr_record *region)
{
    char *old = saver->chunks + CHUNK_BYTES;
    bool same = true;
    for (uint64_t done = 0; same && done < region->bytes; done += CHUNK_BYTES) {
        size_t bytes = MR_MIN(region->bytes - done, CHUNK_BYTES);
        same = mr_driver.cuMemcpyDtoH_v2(saver->chunks, region->address + done, bytes) ==
                   CUDA_SUCCESS &&
               pread(saver->file, old, bytes, (off_t)(region->before + done)) == (ssize_t)bytes &&
               memcmp(saver->chunks, old, bytes) == 0;
    }
    return same;
}

static void release(struct mr_launch_saver *saver)
{
    close(saver->file);
    free(saver->chunks);
    free(saver->regions);
}

bool mr_launch_saver_begin(struct mr_launch_saver *saver, const struct mr_record *target,
                           const struct mr_hooked_launch *launch)
{
    char name[32];
    snprintf(name, sizeof name, MR_MEMORY_FILE, target->target);
    *saver = (struct mr_launch_saver){
        .launch = {.kind = MR_RECORD_SAVED,
                   .target = target->target,
                   .shape = launch->shape,
                   .count = launch->number},
        .file = openat(mr_hook.folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (saver->file < 0) {
        return errno != EEXIST && fail_to_write();
    }
    int carveout = -1;
    mr_driver.cuFuncGetAttribute(&carveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                 launch->function);
    saver->launch.shape.carveout = (uint32_t)(carveout + 1);
    saver->chunks = malloc(2 * CHUNK_BYTES);
    bool ok =
        mr_driver_check(mr_driver.cuCtxGetDevice(&saver->launch.device), "finding its card") &&
        mr_driver_check(mr_driver.cuCtxSynchronize(), "waiting for its earlier work") &&
        add_variables(saver, launch->function) && save_parameters(saver, launch);
    mr_allocations_each(add_allocation, saver);
    ok = ok && ((saver->chunks && !saver->lacks_memory) || mr_hook_fail("out of memory")) &&
         fits(saver, target->bytes);
    for (size_t i = 0; ok && i < saver->count; i++) {
        struct mr_record *region = &saver->regions[i].record;
        ok = region->memory != MR_MEMORY_DEVICE || dump(saver, region, &region->before);
    }
    if (!ok) {
        release(saver);
    }
    return ok;
}

void mr_launch_saver_finish(struct mr_launch_saver *saver, CUresult launched)
{
    bool ok = mr_driver_check(launched, "launching the kernel") &&
              mr_driver_check(mr_driver.cuCtxSynchronize(), "running the kernel");
    for (size_t i = 0; ok && i < saver->count; i++) {
        struct mr_record *region = &saver->regions[i].record;
        region->after = region->before;
        ok = (region->memory != MR_MEMORY_DEVICE || is_unchanged(saver, region) ||
              dump(saver, region, &region->after)) &&
             (mr_record_append_text(mr_hook.journal, *region, saver->regions[i].symbol) ||
              fail_to_write());
    }
    if (ok && !mr_record_append_text(mr_hook.journal, saver->launch, "")) {
        fail_to_write();
    }
    release(saver);
}
