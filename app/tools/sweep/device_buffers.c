#include "app/tools/sweep/device_buffers.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* From this size on, a buffer is copied to the host only if its hash is not the expected one. */
#define LEAST_DIGESTED_BYTES ((size_t)1 << 20)

static void *upload(struct mr_device *device, const void *from, size_t bytes,
                    struct mr_error *error)
{
    void *memory = mr_device_alloc(device, bytes, error);
    return memory && mr_device_copy(device, memory, from, bytes, error) ? memory : NULL;
}

static void share(struct mr_region *region, void *memory)
{
    for (size_t i = 0; i < MR_MAX_CANDIDATES; i++) {
        region->memory[i] = memory;
    }
}

/* Device memory is allocated first, so that a buffer too large for it never fills the host's. */
static bool make_region(struct mr_device_buffers *buffers, struct mr_arguments *arguments,
                        size_t index, uint32_t seed, struct mr_error *error)
{
    const struct mr_input_buffer *input = &arguments->inputs[index];
    struct mr_region *region = &buffers->regions[index];
    size_t bytes = mr_buffer_fill_bytes(&input->fill);
    void *memory = mr_device_alloc(buffers->device, bytes, error);
    void *start = memory ? mr_allocate(bytes, 1, error) : NULL;
    *region = (struct mr_region){input->label, &input->fill.element, bytes, start,
                                 .spare = input->is_symbol ? memory : NULL};
    if (!input->is_symbol) {
        share(region, memory);
        memcpy(arguments->bytes + input->pointer_offset, &memory, sizeof memory);
    }
    return (start &&
            mr_buffer_fill_make(&input->fill, (uint64_t)seed << 32 | index, start, error) &&
            mr_device_copy(buffers->device, memory, start, bytes, error)) ||
           MR_FAIL(error, "%s: %s", input->label, error->message);
}

static bool make_typed(struct mr_device_buffers *buffers, const struct mr_sweep_trial *sweep_trial,
                       struct mr_error *error)
{
    struct mr_arguments *arguments = sweep_trial->arguments;
    buffers->device = mr_device_open(&sweep_trial->device, error);
    buffers->parameters = g_new0(void *, arguments->count + 1);
    bool ok = buffers->device;
    for (size_t i = 0; ok && i < arguments->count; i++) {
        buffers->parameters[i] = arguments->bytes + arguments->items[i].offset;
    }
    for (size_t i = 0; ok && i < buffers->count; i++) {
        ok = make_region(buffers, arguments, i, sweep_trial->seed, error);
    }
    return ok;
}

static bool open_at_addresses(struct mr_device_buffers *buffers,
                              const struct mr_sweep_trial *sweep_trial, struct mr_error *error)
{
    g_autofree struct mr_address_range *ranges = g_new(struct mr_address_range, buffers->count + 1);
    size_t count = 0;
    for (size_t i = 0; i < buffers->count; i++) {
        const struct mr_replay_region *saved = &sweep_trial->replay->regions[i];
        ranges[count] = (struct mr_address_range){saved->address, saved->address + saved->bytes};
        count += !saved->variable;
    }
    buffers->device = sweep_trial->loader->open_at(&sweep_trial->device, ranges, count, error);
    return buffers->device;
}

static bool make_saved(struct mr_device_buffers *buffers, const struct mr_sweep_trial *sweep_trial,
                       struct mr_error *error)
{
    buffers->parameters = sweep_trial->replay->parameters;
    bool ok = open_at_addresses(buffers, sweep_trial, error);
    for (size_t i = 0; ok && i < buffers->count; i++) {
        const struct mr_replay_region *saved = &sweep_trial->replay->regions[i];
        struct mr_region *region = &buffers->regions[i];
        *region =
            (struct mr_region){saved->label,
                               saved->element,
                               saved->bytes,
                               saved->before,
                               .from_program = sweep_trial->ignores_program ? NULL : saved->after,
                               .is_cleared = saved->cleared != NULL};
        if (saved->variable) {
            region->spare = upload(buffers->device, saved->before, saved->bytes, error);
            ok = region->spare;
        } else {
            void *memory = NULL;
            memcpy((void *)&memory, &saved->address, sizeof memory);
            share(region, memory);
            ok = mr_device_copy(buffers->device, memory, saved->before, saved->bytes, error);
        }
    }
    return ok;
}

static bool digest_of(const struct mr_device_buffers *buffers, const void *memory, size_t bytes,
                      uint64_t *digest, struct mr_error *error)
{
    *digest = 0;
    return bytes < LEAST_DIGESTED_BYTES || !memory || (uintptr_t)memory % sizeof *digest != 0 ||
           buffers->loader->digest(buffers->device, memory, bytes, buffers->sum, digest, error);
}

bool mr_device_buffers_init(struct mr_device_buffers *buffers,
                            const struct mr_sweep_trial *sweep_trial, struct mr_error *error)
{
    const struct mr_launch_replay *replay = sweep_trial->replay;
    size_t count = replay ? replay->region_count : sweep_trial->arguments->input_count;
    *buffers = (struct mr_device_buffers){.loader = sweep_trial->loader,
                                          .regions = g_new0(struct mr_region, count + 1),
                                          .count = count};
    if (!(replay ? make_saved : make_typed)(buffers, sweep_trial, error)) {
        return false;
    }
    buffers->sum = mr_device_alloc(buffers->device, sizeof *buffers->sum, error);
    bool ok = buffers->sum;
    size_t largest = 1;
    for (struct mr_region *region = buffers->regions; ok && region < buffers->regions + count;
         region++) {
        largest = MR_MAX(largest, region->bytes);
        buffers->total_bytes += region->bytes;
        ok = digest_of(buffers, region->memory[0], region->bytes, &region->digest, error);
    }
    buffers->scratch = ok ? mr_allocate(largest, 1, error) : NULL;
    return buffers->scratch != NULL;
}

/*
 * A region's symbol in a candidate's module. NULL for a buffer, and for a variable that belongs to
 * another file or that a macro has resized.
 */
static const char *symbol_of(const struct mr_sweep_trial *sweep_trial, size_t candidate,
                             size_t index)
{
    if (!sweep_trial->replay) {
        bool is_symbol = sweep_trial->arguments->inputs[index].is_symbol;
        return is_symbol ? sweep_trial->symbols[candidate][index] : NULL;
    }
    const struct mr_replay_region *saved = &sweep_trial->replay->regions[index];
    struct mr_error absent;
    const struct mr_cubin_variable *variable =
        saved->variable
            ? mr_cubin_find_variable(sweep_trial->cubins[candidate], saved->variable, &absent)
            : NULL;
    return variable && variable->bytes == saved->bytes ? variable->symbol : NULL;
}

bool mr_device_buffers_bind(struct mr_device_buffers *buffers,
                            const struct mr_sweep_trial *sweep_trial, size_t candidate,
                            const struct mr_loaded *loaded, struct mr_error *error)
{
    for (size_t i = 0; i < buffers->count; i++) {
        struct mr_region *region = &buffers->regions[i];
        const char *symbol = symbol_of(sweep_trial, candidate, i);
        if (symbol) {
            region->memory[candidate] = sweep_trial->loader->find_symbol(loaded, symbol, error);
            if (!region->memory[candidate]) {
                return MR_FAIL(error, "%s: %s", region->label, error->message);
            }
        }
    }
    return true;
}

bool mr_device_buffers_restore(struct mr_device_buffers *buffers, size_t candidate,
                               struct mr_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < buffers->count; i++) {
        const struct mr_region *region = &buffers->regions[i];
        ok = !region->spare || !region->memory[candidate] ||
             mr_device_copy(buffers->device, region->memory[candidate], region->spare,
                            region->bytes, error);
    }
    return ok;
}

/*
 * `scratch` holds a launch's result. If it is the region's first, it becomes the expected one. If
 * the kernel changed the region, also puts its starting contents on the device, to restore it from.
 */
static bool remember(struct mr_device_buffers *buffers, struct mr_region *region, bool changed,
                     struct mr_error *error)
{
    if (!region->expected && !changed) {
        region->expected = region->start;
    } else if (!region->expected && region->from_program &&
               memcmp(buffers->scratch, region->from_program, region->bytes) == 0) {
        region->expected = region->from_program;
    } else if (!region->expected) {
        void *copy = mr_allocate(region->bytes, 1, error);
        if (!copy) {
            return false;
        }
        region->expected = memcpy(copy, buffers->scratch, region->bytes);
    }
    if (changed && !region->spare) {
        region->spare = upload(buffers->device, region->start, region->bytes, error);
    }
    return !changed || region->spare;
}

static struct mr_buffer_fill layout_of(const struct mr_region *region)
{
    return (struct mr_buffer_fill){.element = *region->element,
                                   .count = region->bytes / region->element->size};
}

static void add_difference(struct mr_device_buffers_change *review, size_t input,
                           struct mr_buffer_difference difference)
{
    double worst = fmax(review->difference.worst, difference.worst);
    if (review->difference.count == 0) {
        review->input = input;
        review->difference = difference;
    }
    review->difference.worst = worst;
}

static bool review_region(struct mr_device_buffers *buffers, size_t index, const void *memory,
                          double tolerance, struct mr_device_buffers_change *review,
                          struct mr_error *error)
{
    struct mr_region *region = &buffers->regions[index];
    uint64_t digest = 0;
    if (!digest_of(buffers, memory, region->bytes, &digest, error)) {
        return false;
    }
    if (digest && digest == region->digest) {
        region->expected = region->expected ? region->expected : region->start;
        review->written = MR_MAX(review->written, region->written);
        return true;
    }
    bool is_first = !region->expected;
    if (!mr_device_copy(buffers->device, buffers->scratch, memory, region->bytes, error) ||
        !remember(buffers, region, memcmp(buffers->scratch, region->start, region->bytes) != 0,
                  error)) {
        return false;
    }
    struct mr_buffer_fill fill = layout_of(region);
    enum mr_buffer_written written = mr_buffer_written(&fill, buffers->scratch, region->start);
    review->written = MR_MAX(review->written, written);
    if (is_first) {
        region->digest = digest;
        region->written = written;
    } else {
        add_difference(review, index,
                       mr_buffer_compare(&fill, buffers->scratch, region->expected, tolerance));
    }
    return true;
}

bool mr_device_buffers_review(struct mr_device_buffers *buffers, size_t candidate, double tolerance,
                              struct mr_device_buffers_change *review, struct mr_error *error)
{
    *review = (struct mr_device_buffers_change){0};
    bool ok = true;
    for (size_t i = 0; ok && i < buffers->count; i++) {
        const void *memory = buffers->regions[i].memory[candidate];
        ok = !memory || review_region(buffers, i, memory, tolerance, review, error);
    }
    return ok;
}

/* A kernel need not write all of a cleared buffer. */
static bool lacks_only_cleared(const struct mr_region *region, const char *got)
{
    const char *start = region->start;
    const char *program = region->from_program;
    bool ok = region->is_cleared;
    for (size_t i = 0; ok && i < region->bytes; i++) {
        ok = got[i] == program[i] || got[i] == start[i];
    }
    return ok;
}

struct mr_device_buffers_change
mr_device_buffers_against_program(const struct mr_device_buffers *buffers, double tolerance)
{
    struct mr_device_buffers_change review = {0};
    for (size_t i = 0; i < buffers->count; i++) {
        const struct mr_region *region = &buffers->regions[i];
        const void *got = region->expected ? region->expected : region->start;
        if (region->from_program && region->from_program != got &&
            !lacks_only_cleared(region, got)) {
            struct mr_buffer_fill fill = layout_of(region);
            add_difference(&review, i,
                           mr_buffer_compare(&fill, got, region->from_program, tolerance));
        }
    }
    return review;
}
