/* Every command: the one source for choosing it, for --help and for the man page. */
#ifndef MR_APP_COMMAND_TABLE_H
#define MR_APP_COMMAND_TABLE_H

#include "app/cli/options.h"
#include "app/support/console.h"

struct mr_command {
    const char *name, *operands, *summary;
    size_t most_operands;
    unsigned mask; /* one of MR_FOR_* */
    enum mr_exit (*run)(const struct mr_options *options);
};

/* The first is the default. */
extern const struct mr_command mr_command_table[];
extern const size_t mr_command_count;

#endif
