#include <string.h>

#include "app/commands.h"

enum mr_exit mr_command_bench(const struct mr_options *options)
{
    const char *family = options->operands.items[0];
    mr_console_catch_interrupts();
    if (family && strcmp(family, "mandelbrot") == 0) {
        return mr_bench_mandelbrot(options);
    }
    mr_say("bench needs to be told what to time: bench mandelbrot");
    return MR_EXIT_USAGE;
}
