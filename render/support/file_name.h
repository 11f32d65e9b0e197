/* Tests on a file's name. They never touch the file. */
#ifndef MR_RENDER_SUPPORT_FILE_NAME_H
#define MR_RENDER_SUPPORT_FILE_NAME_H

#include <stdbool.h>

/* Whether the path ends in a word of a list such as ".json .f3.toml", in any letter case. */
bool mr_file_name_ends_in(const char *path, const char *endings);

/* If the text is one line with an absolute path or a file's URI: the path, to be freed. */
char *mr_file_name_from_text(const char *text);

#endif
