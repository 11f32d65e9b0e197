/* The compile options for a module of a Python script: those that its library would use. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_PROJECT_SCRIPT_FLAGS_H
#define MR_APP_TOOLS_TOOLCHAIN_PROJECT_SCRIPT_FLAGS_H

#include "app/tools/source/script.h"
#include "app/tools/toolchain/project/build_flags.h"

/*
 * Like mr_build_flags_read, with the script as the build. Only those options of the script are used
 * that cannot make the compiler run a program or write a file. The module must outlive the result.
 */
bool mr_script_flags_read(struct mr_build_flags *flags, const struct mr_compile_options *typed,
                          const struct mr_script_module *module, int card, struct mr_error *error);

#endif
