#include "app/ui/png_canvas.h"

#include <SDL_ttf.h>
#include <math.h>

#include "kernels/portable.h"
#include "render/formats/png_writer.h"
#include "render/support/assets.h"

#define SCALE 2
#define EMS_PER_ADVANCE (5.0 / 3) /* of the built-in font, to the nearest pixel */

static SDL_Color colour_of(uint32_t rgba)
{
    return (SDL_Color){(Uint8)(rgba >> 24), (Uint8)(rgba >> 16), (Uint8)(rgba >> 8), (Uint8)rgba};
}

static void blend(Uint8 *pixel, SDL_Color colour, double coverage)
{
    const Uint8 channels[] = {colour.r, colour.g, colour.b};
    for (size_t i = 0; i < MR_COUNT(channels); i++) {
        pixel[i] = (Uint8)lround(pixel[i] + (channels[i] - pixel[i]) * coverage * colour.a / 255);
    }
}

/* The share of the pixel around (x, y) that a box or line covers, before clamping to 0..1. */
static double coverage_at(struct mr_box box, double radius, double x, double y)
{
    x -= box.x;
    y -= box.y;
    if (radius < 0) { /* a line: measure to its nearest point */
        double length_squared = fmax(box.width * box.width + box.height * box.height, 1e-9);
        double along = fmin(fmax((x * box.width + y * box.height) / length_squared, 0), 1);
        return 0.5 - radius - hypot(x - along * box.width, y - along * box.height);
    }
    /* Measure to the smaller box whose corners are the centres of the round corners. */
    double across = fmax(fmax(radius - x, x - box.width + radius), 0);
    double down = fmax(fmax(radius - y, y - box.height + radius), 0);
    return fmax(radius, 0.5) + 0.5 - hypot(across, down);
}

static void paint_shape(SDL_Surface *surface, const struct mr_draw_item *item)
{
    struct mr_box box = {item->box.x * SCALE, item->box.y * SCALE, item->box.width * SCALE,
                         item->box.height * SCALE};
    double radius = item->radius * SCALE;
    double reach = radius < 0 ? 0.5 - radius : 0;
    int left = MR_MAX((int)(box.x + fmin(box.width, 0) - reach), 0);
    int top = MR_MAX((int)(box.y + fmin(box.height, 0) - reach), 0);
    for (int y = top; y < box.y + fmax(box.height, 0) + reach && y < surface->h; y++) {
        Uint8 *row = (Uint8 *)surface->pixels + (ptrdiff_t)y * surface->pitch;
        for (int x = left; x < box.x + fmax(box.width, 0) + reach && x < surface->w; x++) {
            blend(row + (ptrdiff_t)4 * x, colour_of(item->style.colour),
                  fmin(fmax(coverage_at(box, radius, x + 0.5, y + 0.5), 0), 1));
        }
    }
}

static bool paint_text(SDL_Surface *surface, const struct mr_draw_item *item)
{
    const struct mr_style *style = &item->style;
    const struct mr_asset *file = style->font == MR_FONT_BODY || style->font == MR_FONT_SMALL
                                      ? &mr_asset_font
                                      : &mr_asset_font_bold;
    TTF_Font *font = TTF_OpenFontRW(SDL_RWFromConstMem(file->data, (int)file->size), 1,
                                    (int)(mr_font_advance(style->font) * SCALE * EMS_PER_ADVANCE));
    if (!font) {
        return false;
    }
    SDL_Surface *text = TTF_RenderUTF8_Blended(font, item->text, colour_of(style->colour));
    bool ok = text != NULL;
    if (ok) {
        SDL_Rect place = {.x = (int)(item->box.x * SCALE) - text->w * (int)style->align / 2,
                          .y = (int)(item->box.y * SCALE) - TTF_FontAscent(font)};
        ok = SDL_BlitSurface(text, NULL, surface, &place) == 0;
    }
    SDL_FreeSurface(text);
    TTF_CloseFont(font);
    return ok;
}

static bool paint(SDL_Surface *surface, const struct mr_draw_list *list)
{
    if (TTF_Init() != 0) {
        return false;
    }
    bool ok = SDL_FillRect(surface, NULL, SDL_MapRGB(surface->format, 0, 0, 0)) == 0;
    for (size_t i = 0; ok && i < list->count; i++) {
        if (list->items[i].text) {
            ok = paint_text(surface, &list->items[i]);
        } else {
            paint_shape(surface, &list->items[i]);
        }
    }
    TTF_Quit();
    return ok;
}

bool mr_png_canvas_write(const struct mr_draw_list *lists, size_t count, struct mr_size size,
                         struct mr_output *output, struct mr_error *error)
{
    struct mr_size pixels = {size.width * SCALE, size.height * SCALE};
    struct mr_png_writer writer = {0};
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, (int)pixels.width, (int)pixels.height,
                                                          32, SDL_PIXELFORMAT_RGBA32);
    struct mr_size whole = {pixels.width, pixels.height * (uint32_t)count};
    bool ok = mr_png_writer_init(&writer, output, whole, NULL, 0, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = ((surface && paint(surface, &lists[i])) ||
              MR_FAIL(error, "cannot draw the plot: %s", SDL_GetError())) &&
             mr_png_writer_add(&writer, surface->pixels, pixels.height, error);
    }
    mr_png_writer_destroy(&writer);
    SDL_FreeSurface(surface);
    return ok;
}
