/* The one table of command-line options, from which both the parser and --help work. */
#ifndef MR_APP_CLI_OPTION_TABLE_H
#define MR_APP_CLI_OPTION_TABLE_H

#include "app/cli/options.h"

enum mr_option_kind {
    MR_OPTION_KEPT,   /* a bool for a switch, or else a string */
    MR_OPTION_LISTED, /* struct mr_names */
    MR_OPTION_WHOLE,  /* uint32_t */
    MR_OPTION_REAL,   /* double */
    MR_OPTION_READ,   /* `read` stores it */
};

struct mr_option {
    const char *name;
    const char *short_name; /* or NULL */
    const char *value;      /* the value's name in the help; NULL for a switch */
    unsigned commands;

    enum mr_option_kind kind;
    size_t offset;      /* of the member of struct mr_options that gets the value */
    double least, most; /* for a number */
    bool (*read)(struct mr_options *options, const char *text, struct mr_error *error);

    const char *help;
};

extern const struct mr_option mr_option_table[];
extern const size_t mr_option_count;

#endif
