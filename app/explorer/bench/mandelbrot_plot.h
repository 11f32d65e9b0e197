/* `bench mandelbrot --plot`: a chart for each case, one below the other. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_PLOT_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_PLOT_H

#include "app/measure/unroll_curves.h"
#include "render/picture/draw_list.h"
#include "render/place/location.h"

void mr_race_plot_draw(struct mr_draw_list *page, const struct mr_device *device,
                       const struct mr_location *location, const struct mr_unroll_curves *curves);

/* Writes the file and commits it. */
bool mr_race_plot_write(const struct mr_draw_list *pages, size_t count, struct mr_output *output,
                        struct mr_error *error);

#endif
