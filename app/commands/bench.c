#include <string.h>

#include "app/commands/commands.h"
#include "app/explorer/bench/bench.h"

enum mr_exit mr_command_bench(const struct mr_options *options)
{
    const char *family = options->operands.items[0];
    mr_console_catch_interrupts();
    if (family && strcmp(family, "mandelbrot") == 0) {
        if (options->all_cases) {
            mr_say("--all is for bench cholesky; bench mandelbrot runs all its cases anyway");
            return MR_EXIT_USAGE;
        }
        if (options->solve) {
            mr_say("--solve is for bench cholesky");
            return MR_EXIT_USAGE;
        }
        if (options->unroll && options->user_file) {
            mr_say("--unroll charts the built-in forms; sweep does that for a file of your own");
            return MR_EXIT_USAGE;
        }
        return mr_bench_mandelbrot(options);
    }
    if (family && strcmp(family, "cholesky") == 0) {
        if (options->unroll || options->sweep.plot || options->user_file) {
            mr_say("--unroll, --plot and --kernel are for bench mandelbrot");
            return MR_EXIT_USAGE;
        }
        return mr_bench_cholesky(options);
    }
    mr_say("bench needs to be told what to time: mandelbrot or cholesky");
    return MR_EXIT_USAGE;
}
