#include "app/tools/tune/saved_launch.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/support/text.h"
#include "app/tools/sweep/arguments/signature.h"
#include "kernels/portable.h"

#define NO_PARAMETER SIZE_MAX

/*
 * Saved memory has no type, but --tolerance must know where the floats are. So a buffer takes the
 * type of the parameter that points to it.
 */
enum { BYTES, WORDS };
static const struct {
    const char *element, *spellings;
} types[] = {[BYTES] = {"u8", ""},
             [WORDS] = {"u32", ""},
             {"f32", "float float2 float3 float4"},
             {"f64", "double double2 double3 double4 double4_16a double4_32a"},
             {"f16", "__half __half2"},
             {"bf16", "__nv_bfloat16 __nv_bfloat162"}};
_Static_assert(MR_COUNT(types) == MR_COUNT(((struct mr_saved_launch *)NULL)->elements),
               "one for each");

/* Follows every aligned word that could be a pointer, as a conservative garbage collector does. */
struct tracer {
    struct mr_records journal, memory;
    unsigned target;
    const struct mr_cubin *cubin;
    const struct mr_cubin_kernel *kernel;
    struct region {
        const struct mr_record *record;
        const char *variable;
        size_t parameter; /* the parameter that points into the region */
        bool is_pointed_to;
    } * regions; /* by address */
    size_t count;
    size_t *pending, pending_count; /* reached, but not yet searched */
    bool has_inner_pointers;
};

static int by_address(const void *left, const void *right)
{
    uint64_t a = ((const struct region *)left)->record->address;
    uint64_t b = ((const struct region *)right)->record->address;
    return (a > b) - (a < b);
}

static int holds(const void *address, const void *region)
{
    const struct mr_record *record = ((const struct region *)region)->record;
    uint64_t at = *(const uint64_t *)address;
    return (at >= record->address + record->bytes) - (at < record->address);
}

/* Virtual function tables are skipped: they hold code addresses, which differ in each variant. */
static bool list_regions(struct tracer *tracer, struct mr_error *error)
{
    size_t file_bytes = tracer->memory.size;
    MR_EACH_RECORD (record, tracer->journal, MR_RECORD_REGION) {
        const char *symbol = mr_record_payload(record);
        if (record->target != tracer->target || mr_text_starts(symbol, "_ZTV")) {
            continue;
        }
        if (record->memory == MR_MEMORY_DEVICE &&
            MR_MAX(record->before, record->after) + record->bytes > file_bytes) {
            return MR_FAIL(error, "the saved memory is cut short");
        }
        const struct mr_cubin_variable *variable =
            *symbol ? mr_cubin_find_variable(tracer->cubin, symbol, error) : NULL;
        if (*symbol && !variable) {
            return false;
        }
        tracer->regions[tracer->count++] =
            (struct region){record, variable ? variable->name : NULL, NO_PARAMETER, false};
    }
    qsort(tracer->regions, tracer->count, sizeof *tracer->regions, by_address);
    return true;
}

static void search(struct tracer *tracer, const char *bytes, size_t size, size_t parameter)
{
    if (tracer->count == 0) {
        return;
    }
    const struct mr_record *last = tracer->regions[tracer->count - 1].record;
    uint64_t lowest = tracer->regions->record->address;
    uint64_t span = last->address + last->bytes - lowest;
    for (uint64_t at = 0, word = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        struct region *region = word - lowest < span ? bsearch(&word, tracer->regions,
                                                               tracer->count, sizeof *region, holds)
                                                     : NULL;
        tracer->has_inner_pointers |= region && parameter == NO_PARAMETER;
        if (region && !region->is_pointed_to) {
            region->is_pointed_to = true;
            region->parameter = parameter;
            if (!region->variable) {
                tracer->pending[tracer->pending_count++] = (size_t)(region - tracer->regions);
            }
        }
    }
}

static bool refuse(const struct tracer *tracer, const struct region *region, struct mr_error *error)
{
    static const char *const kinds[] = {
        [MR_MEMORY_MANAGED_VARIABLE] =
            "managed memory, and a replay holds only what cudaMallocManaged gave",
        [MR_MEMORY_HOST] = "mapped host memory, which would look too fast in a replay",
        [MR_MEMORY_OTHER_CARD] = "memory on another card, and a replay has only one",
        [MR_MEMORY_UNREADABLE] = "memory that the driver would not let be saved"};
    if (region->variable) {
        mr_error_set(error, "the variable %.100s is in", region->variable);
    } else if (region->parameter != NO_PARAMETER) {
        mr_error_set(error, "argument %zu points to", region->parameter + 1);
    } else {
        mr_error_set(error, "a pointer in its data leads to");
    }
    return MR_FAIL(error, "%.200s cannot be replayed: %s %s", tracer->kernel->name, error->message,
                   kinds[region->record->memory]);
}

/* Follows all pointers, and fails if one leads to memory that could not be saved. */
static bool trace(struct tracer *tracer, struct mr_error *error)
{
    for (size_t i = 0; i < tracer->count; i++) {
        if (tracer->regions[i].variable) {
            tracer->pending[tracer->pending_count++] = i;
        }
    }
    while (tracer->pending_count > 0) {
        const struct region *region = &tracer->regions[tracer->pending[--tracer->pending_count]];
        if (region->record->memory != MR_MEMORY_DEVICE) {
            return refuse(tracer, region, error);
        }
        search(tracer, tracer->memory.data + region->record->before, region->record->bytes,
               NO_PARAMETER);
    }
    return true;
}

static bool read_parameters(struct mr_launch_replay *replay, struct tracer *tracer,
                            struct mr_error *error)
{
    const struct mr_cubin_kernel *kernel = tracer->kernel;
    replay->parameters = g_new0(void *, kernel->parameter_count + 1);
    replay->parameter_bytes = kernel->parameter_bytes;
    bool fits = true;
    MR_EACH_RECORD (record, tracer->journal, MR_RECORD_PARAMETER) {
        if (record->target != tracer->target) {
            continue;
        }
        size_t index = replay->parameter_count;
        fits = fits && index < kernel->parameter_count &&
               record->size == kernel->parameter_bytes[index];
        if (fits) {
            replay->parameters[replay->parameter_count++] = (void *)mr_record_payload(record);
            search(tracer, mr_record_payload(record), record->size, index);
        }
    }
    return (fits && replay->parameter_count == kernel->parameter_count) ||
           MR_FAIL(error,
                   "the launch of %.200s has other parameters than its machine code; are "
                   "there two kernels of that name?",
                   kernel->name);
}

/* The row of `types` for a parameter such as "float const*". */
static size_t type_of(const struct mr_cubin_kernel *kernel, size_t parameter)
{
    g_autofree char *type = mr_signature_parameter_type(kernel, parameter);
    const char *star = strchr(type, '*');
    for (size_t i = 0; star && star[1] != '*' && i < MR_COUNT(types); i++) {
        if (mr_text_among(type, strcspn(type, " *"), types[i].spellings)) {
            return i;
        }
    }
    return WORDS;
}

static void add_region(struct mr_saved_launch *saved, const struct tracer *tracer,
                       const struct region *region, const char *variable)
{
    const struct mr_record *record = region->record;
    size_t type =
        region->parameter == NO_PARAMETER ? WORDS : type_of(tracer->kernel, region->parameter);
    struct mr_replay_region *added = &saved->replay.regions[saved->replay.region_count++];
    *added = (struct mr_replay_region){
        .variable = variable,
        .address = record->address,
        .bytes = record->bytes,
        .before = tracer->memory.data + record->before,
        .after = tracer->memory.data + record->after,
        .element = &saved->elements[record->bytes % saved->elements[type].size ? BYTES : type]};
    if (region->variable) {
        snprintf(added->label, sizeof added->label, "%s", region->variable);
    } else if (region->parameter != NO_PARAMETER) {
        snprintf(added->label, sizeof added->label, "the buffer of argument %zu",
                 region->parameter + 1);
    } else {
        snprintf(added->label, sizeof added->label, "the buffer at 0x%" PRIx64, record->address);
    }
}

/*
 * A variable has a new address in each variant, so a variable that a saved pointer leads to is also
 * restored at its old address. If the launch changed that variable, only the old address is
 * restored, and the trial's comparison with the program's results shows whether that is enough.
 */
static bool add_regions(struct mr_saved_launch *saved, const struct tracer *tracer,
                        struct mr_error *error)
{
    saved->replay.regions = g_new0(struct mr_replay_region, 2 * tracer->count + 1);
    bool ok = true;
    for (size_t i = 0; ok && i < MR_COUNT(types); i++) {
        const char *name = types[i].element;
        ok = mr_element_type_read(&saved->elements[i], &name, error);
    }
    for (size_t i = 0; ok && i < tracer->count; i++) {
        const struct region *region = &tracer->regions[i];
        const struct mr_record *record = region->record;
        if (record->memory != MR_MEMORY_DEVICE) {
            continue;
        }
        saved->bytes += record->bytes;
        saved->reaches_managed |= record->is_managed && region->is_pointed_to;
        if (!region->variable || region->is_pointed_to) {
            add_region(saved, tracer, region, NULL);
        }
        if (region->variable && (!region->is_pointed_to || record->before == record->after)) {
            add_region(saved, tracer, region, region->variable);
        }
    }
    return ok;
}

static void add_pointer(struct mr_saved_launch *saved, const struct mr_cubin_kernel *kernel,
                        size_t parameter, uint64_t address)
{
    for (size_t i = 0; i < saved->replay.region_count; i++) {
        struct mr_replay_region *region = &saved->replay.regions[i];
        if (!region->variable && address - region->address < region->bytes &&
            saved->pointer_count < MR_MAX_SAVED_POINTERS) {
            g_autofree char *type = mr_signature_parameter_type(kernel, parameter);
            saved->pointers[saved->pointer_count++] =
                (struct mr_saved_pointer){parameter, region, address - region->address,
                                          .is_const = g_str_has_suffix(type, "const*")};
        }
    }
}

static void list_pointers(struct mr_saved_launch *saved, const struct mr_cubin_kernel *kernel)
{
    const struct mr_launch_replay *replay = &saved->replay;
    for (size_t i = 0; i < replay->parameter_count; i++) {
        for (uint64_t at = 0, word = 0; at + sizeof word <= replay->parameter_bytes[i];
             at += sizeof word) {
            memcpy(&word, (const char *)replay->parameters[i] + at, sizeof word);
            add_pointer(saved, kernel, i, word);
        }
    }
}

bool mr_saved_launch_read(struct mr_saved_launch *saved, const struct mr_hooked_run *run,
                          unsigned target, const struct mr_cubin *cubin,
                          const struct mr_cubin_kernel *kernel, struct mr_error *error)
{
    *saved = (struct mr_saved_launch){0};
    MR_EACH_RECORD (complaint, run->journal, MR_RECORD_ERROR) {
        if (complaint->target == target) {
            return MR_FAIL(error, "%s", mr_record_payload(complaint));
        }
    }
    MR_EACH_RECORD (record, run->journal, MR_RECORD_SAVED) {
        saved->record = record->target == target ? record : saved->record;
    }
    if (!saved->record) {
        return MR_FAIL(error,
                       "the program's second run did not make that launch of %.200s; if its "
                       "launches vary, try --launch 1",
                       kernel->name);
    }
    size_t most = run->journal.size / sizeof(struct mr_record);
    struct tracer tracer = {run->journal,
                            run->memory[target - 1],
                            target,
                            cubin,
                            kernel,
                            g_new(struct region, most),
                            .pending = g_new(size_t, most)};
    bool ok = list_regions(&tracer, error) && read_parameters(&saved->replay, &tracer, error) &&
              trace(&tracer, error) && add_regions(saved, &tracer, error);
    if (ok) {
        list_pointers(saved, kernel);
    }
    saved->has_inner_pointers = tracer.has_inner_pointers;
    g_free(tracer.regions);
    g_free(tracer.pending);
    return ok;
}

void mr_saved_launch_destroy(struct mr_saved_launch *saved)
{
    for (size_t i = 0; i < saved->replay.region_count; i++) {
        free(saved->replay.regions[i].cleared);
    }
    free(saved->replay.regions);
    free((void *)saved->replay.parameters);
    *saved = (struct mr_saved_launch){0};
}
