/* Reads a source file as bytes: its comments and strings may be in any encoding. */
#ifndef MR_APP_TOOLS_SOURCE_SOURCE_FILE_H
#define MR_APP_TOOLS_SOURCE_SOURCE_FILE_H

#include "app/tools/source/source.h"

/*
 * The text for the lexer and the compilers, for the caller to free; or NULL, with an error that
 * names the file. A byte order mark becomes spaces and a lone CR a newline, so lines count as the
 * preprocessor's do, and every byte keeps its offset. Only UTF-16 is converted, since no compiler
 * reads it.
 */
char *mr_source_file_read(const char *path, struct mr_error *error);

/* The same. `saved` gets the file's own bytes, for the caller to free, unless they are UTF-16. */
char *mr_source_file_read_both(const char *path, char **saved, struct mr_error *error);

/* Reads the file into `sources` under its real path, unless it is there. NULL on failure. */
const struct mr_source *mr_source_file_load(struct mr_sources *sources, const char *path,
                                            struct mr_error *error);

#endif
