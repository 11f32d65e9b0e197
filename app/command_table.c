#include "app/command_table.h"

#include "app/commands/commands.h"

const struct mr_command mr_command_table[] = {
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
    {"compare", " OLD NEW", "compare two screenshots, or two runs of bench", 2, MR_FOR_COMPARE,
     mr_command_compare},
    {"inspect", " KERNEL|FILE", "show what the compiler made of its loops", 3, MR_FOR_INSPECT,
     mr_command_inspect},
    {"lab", " [NAME|all]", "run the built-in unrolling experiments", 1, MR_FOR_LAB, mr_command_lab},
    {"sweep", " FILE.cu", "find the best unroll factor for a loop", 1, MR_FOR_SWEEP,
     mr_command_sweep},
    {"tune", " -- PROGRAM [ARG...]", "sweep a program's kernels, with its own launches", SIZE_MAX,
     MR_FOR_TUNE, mr_command_tune},
    {"info", "", "list the devices, and why any is unavailable", 0, MR_FOR_INFO, mr_command_info},
};

const size_t mr_command_count = MR_COUNT(mr_command_table);
