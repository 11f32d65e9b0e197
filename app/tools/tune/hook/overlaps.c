#include "app/tools/tune/hook/overlaps.h"

#include "app/tools/tune/hook/allocations.h"

#define MOST_PARAMETERS 64
#define MOST_POINTERS 256

struct pointer {
    unsigned parameter;
    uint64_t address, allocation;
};

static void note(unsigned target, struct mr_overlap overlap)
{
    static uint64_t noted[MR_MAX_TARGETS + 1][MR_OVERLAP_KINDS][MOST_PARAMETERS];
    uint64_t *seconds = &noted[target][overlap.kind][overlap.first];
    if (!(*seconds >> overlap.second & 1)) {
        mr_hook_append((struct mr_record){.kind = MR_RECORD_OVERLAP, .target = target}, &overlap,
                       sizeof overlap);
    }
    *seconds |= (uint64_t)1 << overlap.second;
}

/* Any word of a parameter may be a pointer, as in a struct. */
static size_t list_pointers(unsigned target, const struct mr_hooked_launch *launch,
                            struct pointer *pointers)
{
    size_t count = 0;
    size_t size = 0;
    const char *bytes = NULL;
    for (unsigned index = 0; (bytes = mr_driver_parameter(launch, index, &size)); index++) {
        for (uint64_t at = 0, word = 0; at + sizeof word <= size; at += sizeof word) {
            if (index >= MOST_PARAMETERS || count == MOST_POINTERS) {
                note(target, (struct mr_overlap){.kind = MR_OVERLAP_UNSEEN});
                return 0;
            }
            memcpy(&word, bytes + at, sizeof word);
            pointers[count] = (struct pointer){index, word, mr_allocations_start_of(word)};
            if (pointers[count].allocation) {
                count++;
            } else if (word) {
                note(target, (struct mr_overlap){MR_OVERLAP_UNKNOWN_MEMORY, index, index});
            }
        }
    }
    return count;
}

void mr_overlaps_note(const struct mr_record *target, const struct mr_hooked_launch *launch)
{
    struct pointer pointers[MOST_POINTERS];
    size_t count = list_pointers(target->target, launch, pointers);
    for (const struct pointer *b = pointers; b < pointers + count; b++) {
        for (const struct pointer *a = pointers; a->parameter < b->parameter; a++) {
            if (a->allocation == b->allocation) {
                note(target->target,
                     (struct mr_overlap){a->address == b->address ? MR_OVERLAP_SAME_ADDRESS
                                                                  : MR_OVERLAP_SAME_ALLOCATION,
                                         a->parameter, b->parameter});
            }
        }
    }
}
