#include "app/cli/option_parser.h"

#include <string.h>

#include "app/cli/option_table.h"
#include "render/support/file_name.h"
#include "render/support/number.h"

static bool is_named(const char *name, const char *argument, size_t length)
{
    return name && strlen(name) == length && strncmp(name, argument, length) == 0;
}

static const struct mr_option *find(const char *argument, unsigned command, struct mr_error *error)
{
    size_t length = argument[1] == '-' ? strcspn(argument, "=") : 2;
    bool elsewhere = false;
    for (size_t i = 0; i < mr_option_count; i++) {
        const struct mr_option *option = &mr_option_table[i];
        if (is_named(option->name, argument, length) ||
            is_named(option->short_name, argument, length)) {
            if (option->commands & command) {
                return option;
            }
            elsewhere = true;
        }
    }
    mr_error_set(error,
                 elsewhere ? "%.*s is an option of another command; see --help"
                           : "there is no option %.*s; see --help",
                 (int)MR_MIN(length, (size_t)60), argument);
    return NULL;
}

static bool store(struct mr_options *options, const struct mr_option *option, const char *value,
                  struct mr_error *error)
{
    void *member = (char *)options + option->offset;
    switch (option->kind) {
    case MR_OPTION_KEPT:
        *(const char **)member = value;
        return true;
    case MR_OPTION_LISTED:
        mr_names_add(member, value);
        return true;
    case MR_OPTION_WHOLE:
        return mr_number_read_whole(value, (uint32_t)option->least, (uint32_t)option->most, member,
                                    error);
    case MR_OPTION_REAL:
        return mr_number_read(value, option->least, option->most, member, error);
    default:
        return option->read(options, value, error);
    }
}

static bool take(struct mr_options *options, const struct mr_option *option, const char *value,
                 struct mr_error *error)
{
    if (!option->value) {
        *(bool *)((char *)options + option->offset) = true;
        return !value || MR_FAIL(error, "%s takes no value", option->name);
    }
    if (!value || !*value) {
        return MR_FAIL(error, "%s needs a value: %s", option->name, option->value);
    }
    return store(options, option, value, error) ||
           MR_FAIL(error, "%s: %s", option->name, error->message);
}

bool mr_options_parse(struct mr_options *options, unsigned command, int count, char **arguments,
                      struct mr_error *error)
{
    bool only_operands = false;
    struct mr_names *listed = &options->operands;
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        bool is_operand = only_operands || argument[0] != '-' || !argument[1];
        if (is_operand && command & (MR_FOR_VIEW | MR_FOR_RENDER) &&
            mr_file_name_ends_in(argument, ".cu")) { /* a user's loop, and not a location */
            if (!take(options, find("--kernel", command, error), argument, error)) {
                return false;
            }
            continue;
        }
        if (is_operand) {
            mr_names_add(listed, argument);
            continue;
        }
        if (strcmp(argument, "--") == 0) {
            only_operands = true;
            if (command & (MR_FOR_INSPECT | MR_FOR_SWEEP)) {
                listed = &options->compile.extra;
            }
            continue;
        }
        const struct mr_option *option = find(argument, command, error);
        if (!option) {
            return false;
        }
        const char *value = strchr(argument, '=');
        if (argument[1] != '-' && argument[2]) { /* as in -DNAME=1 */
            value = argument + 2 + (argument[2] == '=');
        } else if (value) {
            value++;
        } else if (option->value && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0) {
            value = arguments[++i];
        }
        if (!take(options, option, value, error)) {
            return false;
        }
    }
    return true;
}

void mr_options_print_help(unsigned command)
{
    for (size_t i = 0; i < mr_option_count; i++) {
        const struct mr_option *option = &mr_option_table[i];
        if (option->commands & command) {
            char form[48];
            snprintf(form, sizeof form, "%s%s%s %s", option->short_name ? option->short_name : "",
                     option->short_name ? ", " : "", option->name,
                     option->value ? option->value : "");
            printf("  %-22s %s\n", form, option->help);
        }
    }
}
