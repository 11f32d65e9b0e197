/*
 * A subject is what `inspect` reports on: a built-in kernel, or a user's source, script or binary.
 * It owns its cubin and its analysis.
 */
#ifndef MR_APP_TOOLS_INSPECT_SUBJECT_H
#define MR_APP_TOOLS_INSPECT_SUBJECT_H

#include <jansson.h>

#include "app/tools/analysis/analysis.h"
#include "app/tools/analysis/occupancy.h"

/* Block sizes to show occupancy for. The default is a kernel's launch bounds, or else 256. */
struct mr_block_sizes {
    uint32_t threads[16];
    size_t count;
    size_t shared_bytes; /* dynamic */
};

struct mr_subject {
    const char *name; /* as the user gave it */
    char *compiler;   /* with its options; for a binary, the kind of code that was read */
    char arch[16];
    int card;       /* the architecture of the card that would run the code; or 0 */
    char note[320]; /* a sentence for below the heading; may be empty */
    struct mr_compiled compiled;
    struct mr_analysis analysis;
    const struct mr_block_sizes *sizes; /* the caller sets it before anything is reported */
};

/* A binary has a subject for each of its sources, and a script for each module. The rest have one.
 */
struct mr_subjects {
    struct mr_subject *items;
    size_t count, kernel_count;
};

bool mr_subject_is_built_in(const char *name);

/* Prints the compiler's warnings and errors. Destroy the result even after a failure. */
bool mr_subjects_load(struct mr_subjects *subjects, const char *name,
                      const struct mr_compile_options *options, struct mr_error *error);
void mr_subjects_destroy(struct mr_subjects *subjects);

/* `block` is an index into `sizes`. False past the last size, and for an unknown card. */
bool mr_subject_occupancy(struct mr_occupancy *occupancy, const struct mr_subject *subject,
                          const struct mr_kernel_analysis *kernel, size_t block);

/* A built-in kernel is called by the name that the user typed. */
const char *mr_subject_kernel_name(const struct mr_subject *subject,
                                   const struct mr_kernel_analysis *kernel);

/* Sets "compiler", "arch" and any "note" in `document`, and adds the kernels to its "kernels". */
void mr_subject_add_json(const struct mr_subject *subject, json_t *document);

void mr_subject_print_heading(const struct mr_subject *subject);
void mr_subject_print_kernel(const struct mr_subject *subject,
                             const struct mr_kernel_analysis *kernel);

/* One line for each kernel. */
void mr_subject_print_brief(const struct mr_subject *subject);

void mr_subject_list_sass(const struct mr_subject *subject,
                          const struct mr_kernel_analysis *kernel);
void mr_subject_list_ptx(const struct mr_subject *subject, const struct mr_kernel_analysis *kernel);

/* Each subject must have exactly one kernel. */
void mr_subject_print_diff(const struct mr_subject *a, const struct mr_subject *b);

#endif
