#include <errno.h>
#include <string.h>

#include "app/cli/option_parser.h"
#include "app/cli/output_names.h"
#include "app/command_table.h"
#include "app/explorer/user_loop/user_child.h"
#include "app/support/signals.h"
#include "app/tools/toolchain/nvrtc.h"

static const struct mr_command *find_command(const char *name)
{
    for (size_t i = 0; name && i < mr_command_count; i++) {
        if (strcmp(name, mr_command_table[i].name) == 0) {
            return &mr_command_table[i];
        }
    }
    return NULL;
}

static void print_help(const struct mr_command *named)
{
    const struct mr_command *command = named ? named : &mr_command_table[0];
    if (named) {
        bool options_lead = strstr(named->operands, " -- ");
        printf("Usage: mandelroll %s%s%s\n  %s\n", named->name,
               options_lead ? " [OPTION...]" : named->operands,
               options_lead ? named->operands : " [OPTION...]", named->summary);
    } else {
        printf("Mandelroll: a Mandelbrot explorer that shows what unrolling does to a GPU loop.\n\n"
               "Usage: mandelroll [COMMAND] [OPTION...]\n\n"
               "Commands, each with its own --help (the first is the default):\n");
        for (size_t i = 0; i < mr_command_count; i++) {
            printf("  %s%-*s %s\n", mr_command_table[i].name,
                   37 - (int)strlen(mr_command_table[i].name), mr_command_table[i].operands,
                   mr_command_table[i].summary);
        }
    }
    if (strstr(command->operands, "LOCATION")) {
        printf("\nLOCATION is a file, or a name that `info` lists. Options override it.\n");
    }
    printf("\nOptions%s:\n", named ? "" : " of view (press H in the window for its keys)");
    mr_options_print_help(command->mask);
}

static enum mr_exit run(struct mr_options *options, int argc, char **argv)
{
    const struct mr_command *named = find_command(argc > 1 ? argv[1] : NULL);
    const struct mr_command *command = named ? named : &mr_command_table[0];
    int first = named ? 2 : 1;
    struct mr_error error;
    if (!mr_options_parse(options, command->mask, argc - first, argv + first, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    if (options->help) {
        print_help(named);
        return MR_EXIT_DONE;
    }
    if (options->version) {
        printf("mandelroll " MR_VERSION "\n");
        return MR_EXIT_DONE;
    }
    const struct mr_names *operands = &options->operands;
    if (!named && find_command(operands->items[0])) {
        mr_say("the command '%s' must come first", operands->items[0]);
        return MR_EXIT_USAGE;
    }
    if (operands->count > command->most_operands) {
        mr_error_set(&error,
                     named ? "'%.60s' is one argument too many; see --help"
                           : "there is no command '%.60s'; see --help",
                     operands->items[named ? command->most_operands : 0]);
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    return mr_output_names_check(options, command->mask, &error)
               ? command->run(options)
               : mr_complain(&error, MR_EXIT_USAGE);
}

int main(int argc, char **argv)
{
    mr_process_take_role(argv, &mr_nvrtc_compile_role);
    mr_process_take_role(argv, &mr_nvrtc_find_role);
    mr_process_take_role(argv, &mr_user_child_role);
    mr_console_init();
    struct mr_options options;
    mr_options_init(&options);
    enum mr_exit status = run(&options, argc, argv);
    mr_options_destroy(&options);
    mpfr_free_cache();
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == MR_EXIT_DONE) {
        mr_say("cannot write standard output: %s", strerror(errno));
        status = MR_EXIT_FAILED;
    }
    mr_signals_die_if_caught();
    return (int)status;
}
