/* Finds where a Python script holds the text that it was seen to compile. */
#ifndef MR_APP_TOOLS_SOURCE_SCRIPT_MATCH_H
#define MR_APP_TOOLS_SOURCE_SCRIPT_MATCH_H

#include "app/tools/source/source.h"

/*
 * Adds the compiled text to `sources` as a string of the script, like those of script.h. The result
 * is NULL unless each of its functions and loops stands in the script literally, and once.
 * `has_text` is also true if they stand there several times. With `is_for_torch`, the text is
 * trimmed as in torch_source.h.
 */
const struct mr_source *mr_script_match(struct mr_sources *sources, const char *path,
                                        const char *compiled, bool is_for_torch, bool *has_text);

#endif
