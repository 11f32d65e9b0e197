/* Which of the user's files a Python script may use, as far as its text shows. */
#ifndef MR_APP_TOOLS_SOURCE_SCRIPT_IMPORTS_H
#define MR_APP_TOOLS_SOURCE_SCRIPT_IMPORTS_H

#include <stdbool.h>

/*
 * True for a module that the script imports, directly or through others, and for another file whose
 * name one of those has. Both paths are real ones.
 */
bool mr_script_imports_reach(const char *script, const char *path);

#endif
