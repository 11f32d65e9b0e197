#include "app/explorer/viewer/window/icon.h"

#include <png.h>

#include "render/support/assets.h"

void mr_icon_set(SDL_Window *window)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, mr_asset_icon.data, mr_asset_icon.size)) {
        return;
    }
    image.format = PNG_FORMAT_RGBA;
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, (int)image.width, (int)image.height,
                                                          32, SDL_PIXELFORMAT_RGBA32);
    if (surface && png_image_finish_read(&image, NULL, surface->pixels, surface->pitch, NULL)) {
        SDL_SetWindowIcon(window, surface);
    }
    SDL_FreeSurface(surface);
    png_image_free(&image);
}
