#include <errno.h>
#include <string.h>

#include "app/commands.h"

struct command {
    const char *name, *operands, *summary;
    size_t most_operands;
    unsigned mask;
    enum mr_exit (*run)(const struct mr_options *options);
};

/* The first is the default. */
static const struct command commands[] = {
    {"view", " [LOCATION]", "explore in a window, with live timings", 1, MR_FOR_VIEW,
     mr_command_view},
    {"render", " [LOCATION] -o OUT.png", "write a picture, with no display", 1, MR_FOR_RENDER,
     mr_command_render},
    {"zoom", " LOCATION -o OUT.mp4|DIR/", "film a dive from `home` to a place", 1, MR_FOR_ZOOM,
     mr_command_zoom},
    {"location", " [LOCATION] [-o OUT]", "print or convert a location", 1, MR_FOR_LOCATION,
     mr_command_location},
    {"bench", " mandelbrot [LOCATION]|cholesky", "check, time and compare the kernels", 2,
     MR_FOR_BENCH, mr_command_bench},
    {"inspect", " KERNEL|FILE.cu", "show what the compiler made of its loops", 3, MR_FOR_INSPECT,
     mr_command_inspect},
    {"lab", " [NAME|all]", "run the built-in unrolling experiments", 1, MR_FOR_LAB, mr_command_lab},
    {"sweep", " FILE.cu", "find the best unroll factor for a loop", 1, MR_FOR_SWEEP,
     mr_command_sweep},
    {"info", "", "list the devices, and why any is unavailable", 0, MR_FOR_INFO, mr_command_info},
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; name && i < MR_COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}

static void print_help(const struct command *named)
{
    const struct command *command = named ? named : &commands[0];
    if (named) {
        printf("Usage: mandelroll %s%s [OPTION...]\n  %s\n", named->name, named->operands,
               named->summary);
    } else {
        printf("Mandelroll: a Mandelbrot explorer that shows what unrolling does to a GPU loop.\n\n"
               "Usage: mandelroll [COMMAND] [OPTION...]\n\n"
               "Commands, each with its own --help (the first is the default):\n");
        for (size_t i = 0; i < MR_COUNT(commands); i++) {
            printf("  %s%-*s %s\n", commands[i].name, 37 - (int)strlen(commands[i].name),
                   commands[i].operands, commands[i].summary);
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
    const struct command *named = find_command(argc > 1 ? argv[1] : NULL);
    const struct command *command = named ? named : &commands[0];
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
    return command->run(options);
}

int main(int argc, char **argv)
{
    struct mr_options options;
    mr_options_init(&options);
    enum mr_exit status = run(&options, argc, argv);
    mr_options_destroy(&options);
    mpfr_free_cache();
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == MR_EXIT_DONE) {
        mr_say("cannot write standard output: %s", strerror(errno));
        status = MR_EXIT_FAILED;
    }
    return (int)status;
}
