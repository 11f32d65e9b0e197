#include "render/formats/kfr.h"

#include "render/formats/zoom_factor.h"

#define SPAN_AT_ZOOM_1 4
#define OFFSETS_PER_TURN 1024
#define CUSTOM_RADIUS 3 /* a BailoutRadiusPreset */

static void write_colours(FILE *file, const char *key, const uint32_t *colours, size_t count)
{
    fprintf(file, "%s: ", key);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%u,%u,%u,", colours[i] & 0xFF, colours[i] >> 8 & 0xFF, colours[i] >> 16);
    }
    fputs("\r\n", file);
}

bool mr_kfr_write(FILE *file, const struct mr_view *view, const struct mr_palette *palette)
{
    struct mr_view_text text;
    mr_view_text_init(&text, view);
    fprintf(file, "Re: %s\r\nIm: %s\r\nZoom: %s\r\nIterations: %u\r\n", text.re, text.im,
            mr_zoom_factor_text(view, SPAN_AT_ZOOM_1).text, view->iterations);
    mr_view_text_destroy(&text);
    fprintf(file, "RotateAngle: %.17g\r\nImagPointsUp: %d\r\nFractalType: 0\r\nPower: 2\r\n",
            view->mirror ? view->angle_degrees : 0 - view->angle_degrees, !view->mirror);
    fprintf(file, "BailoutRadiusPreset: %d\r\nBailoutRadiusCustom: %.17g\r\n", CUSTOM_RADIUS,
            view->bailout);
    write_colours(file, "Colors", palette->stops, palette->stop_count);
    write_colours(file, "InteriorColor", &palette->inside, 1);
    return fprintf(file, "ColorOffset: %ld\r\n",
                   lround(palette->shift * OFFSETS_PER_TURN) % OFFSETS_PER_TURN) > 0;
}
