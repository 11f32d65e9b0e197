#include "app/tools/tune/aliasing.h"

#include "app/support/text.h"

/* Two pointers may overlap if neither can be written through. */
static bool matters(const struct mr_restrict *change, const struct mr_overlap *overlap)
{
    uint64_t both = (uint64_t)1 << overlap->first | (uint64_t)1 << overlap->second;
    return overlap->kind == MR_OVERLAP_UNSEEN ||
           ((change->marked & both) &&
            (overlap->kind == MR_OVERLAP_UNKNOWN_MEMORY || (both & ~change->read_only)));
}

static bool check_overlaps(struct mr_records journal, const struct mr_restrict *change,
                           unsigned target, struct mr_error *error)
{
    const struct mr_overlap *worst = NULL;
    MR_EACH_RECORD (record, journal, MR_RECORD_OVERLAP) {
        const struct mr_overlap *overlap = (const void *)mr_record_payload(record);
        if (record->target == target && matters(change, overlap) &&
            (!worst || overlap->kind < worst->kind)) {
            worst = overlap;
        }
    }
    if (!worst) {
        return true;
    }
    switch (worst->kind) {
    case MR_OVERLAP_SAME_ADDRESS:
        return MR_FAIL(error, "a launch did pass one buffer as arguments %u and %u",
                       worst->first + 1, worst->second + 1);
    case MR_OVERLAP_SAME_ALLOCATION:
        return MR_FAIL(error,
                       "arguments %u and %u pointed into one allocation, as tensors from a pool do",
                       worst->first + 1, worst->second + 1);
    case MR_OVERLAP_UNKNOWN_MEMORY:
        return MR_FAIL(error, "argument %u pointed to a variable, or to memory of unknown extent",
                       worst->first + 1);
    default:
        return MR_FAIL(error, "the kernel has too many arguments to check");
    }
}

/* The change to a template is made for all its instances. */
static bool has_other_instance(const struct mr_survey *survey,
                               const struct mr_survey_kernel *kernel)
{
    size_t length = 0;
    const char *name = mr_text_bare_name(kernel->names.name, &length);
    bool found = false;
    for (const struct mr_survey_kernel *other = survey->kernels;
         other < survey->kernels + survey->count; other++) {
        size_t other_length = 0;
        const char *other_name = mr_text_bare_name(other->names.name, &other_length);
        found |= other != kernel && other_length == length && memcmp(name, other_name, length) == 0;
    }
    return found;
}

bool mr_aliasing_check(const struct mr_restrict *change, const struct mr_saved_launch *saved,
                       struct mr_records journal, const struct mr_survey *survey,
                       const struct mr_survey_kernel *kernel, struct mr_error *error)
{
    return !change->marked ||
           (check_overlaps(journal, change, saved->record->target, error) &&
            (kernel->direct_launches == kernel->launches ||
             MR_FAIL(error, "graphs launch the kernel too, and show no arguments")) &&
            (!saved->has_inner_pointers ||
             MR_FAIL(error, "the kernel's data holds pointers too")) &&
            (!has_other_instance(survey, kernel) ||
             MR_FAIL(error, "the program launches another kernel of this name too")));
}
