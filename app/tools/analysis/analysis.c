#include "app/tools/analysis/analysis.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"

void mr_analysis_destroy(struct mr_analysis *analysis)
{
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        struct mr_kernel_analysis *kernel = &analysis->kernels[i];
        for (size_t k = 0; k < kernel->loop_count; k++) {
            free(kernel->loops[k].members);
        }
        free(kernel->loops);
        free(kernel->source_loops);
        free(kernel->written);
        free(kernel->findings);
    }
    free(analysis->kernels);
    mr_sources_destroy(&analysis->sources);
    mr_sass_destroy(&analysis->sass);
    mr_cubin_destroy(&analysis->cubin);
    *analysis = (struct mr_analysis){0};
}

/* How deep the loop's deepest machine loop lies; 0 if it has none. */
static size_t depth_of(const struct mr_kernel_analysis *kernel, const struct mr_source_loop *loop)
{
    size_t deepest = 0;
    for (size_t i = 0; i < kernel->loop_count; i++) {
        bool is_its = kernel->loops[i].source == (size_t)(loop - kernel->source_loops);
        size_t depth = 0;
        for (size_t at = i; is_its && at != MR_NONE; at = kernel->loops[at].parent) {
            depth++;
        }
        deepest = MAX(deepest, depth);
    }
    return deepest;
}

const struct mr_source_loop *mr_analysis_loop_at(const struct mr_kernel_analysis *kernel,
                                                 const char *file, uint32_t line)
{
    const struct mr_source_loop *found = NULL;
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *loop = &kernel->source_loops[i];
        if (loop->line == line && (!file || mr_text_path_ends(loop->file, file)) &&
            (!found || (mr_source_loops_are_one(found, loop) &&
                        depth_of(kernel, loop) > depth_of(kernel, found)))) {
            found = loop;
        }
    }
    return found;
}

bool mr_analysis_is_system_header(const char *path)
{
    return mr_text_starts(path, "/usr/include/") || strstr(path, "-linux/include/") ||
           (strstr(path, "/cuda") && strstr(path, "/include/") &&
            (mr_text_starts(path, "/usr/") || mr_text_starts(path, "/opt/")));
}

size_t mr_analysis_users_place(const struct mr_analysis *analysis, size_t place)
{
    const struct mr_line_info *places = analysis->sass.places;
    while (place != MR_NONE && !mr_sources_find(&analysis->sources, places[place].file)) {
        place = places[place].caller;
    }
    return place;
}

bool mr_analysis_has_code(const struct mr_analysis *analysis,
                          const struct mr_kernel_analysis *kernel, const struct mr_source *source,
                          uint32_t first_line, uint32_t last_line)
{
    const struct mr_line_info *places = analysis->sass.places;
    for (size_t i = 0; i < kernel->code->count; i++) {
        for (size_t at = kernel->code->instructions[i].place; at != MR_NONE;
             at = places[at].caller) {
            if (places[at].file == source->path && places[at].line >= first_line &&
                places[at].line <= last_line) {
                return true;
            }
        }
    }
    return false;
}

const char *mr_loop_role_name(enum mr_loop_role role)
{
    static const char *const names[] = {"main", "remainder", "library", "unknown"};
    return names[role];
}

const char *mr_loop_unrolling_name(enum mr_loop_unrolling unrolling)
{
    static const char *const names[] = {"gone", "fully-unrolled", "rolled", "unrolled", "unknown"};
    return names[unrolling];
}

struct mr_loop_words mr_loop_describe(const struct mr_source_loop *loop)
{
    struct mr_loop_words words;
    if (loop->unrolling == MR_LOOP_UNROLLED) {
        snprintf(words.text, sizeof words.text, "unrolled %u times", loop->copies);
    } else if (loop->unrolling == MR_LOOP_FULLY_UNROLLED && loop->copies > 1) {
        snprintf(words.text, sizeof words.text, "fully unrolled (%u copies)", loop->copies);
    } else {
        snprintf(words.text, sizeof words.text, "%s",
                 loop->unrolling == MR_LOOP_FULLY_UNROLLED ? "fully unrolled"
                 : loop->unrolling == MR_LOOP_UNKNOWN      ? "still a loop, copies unknown"
                                                      : mr_loop_unrolling_name(loop->unrolling));
    }
    return words;
}

struct mr_loop_words mr_loop_describe_call(const struct mr_source_loop *loop)
{
    struct mr_loop_words words = {""};
    const struct mr_line_info *call = loop->call;
    if (call) {
        bool is_near = call->file == loop->file;
        snprintf(words.text, sizeof words.text, ", as called from %.80s%s%u",
                 is_near ? "line" : basename(call->file), is_near ? " " : ":", call->line);
    }
    return words;
}
