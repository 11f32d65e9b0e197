#include "app/explorer/viewer/window/window.h"

#include <X11/Xlib.h>
#include <epoxy/gl.h>
#include <png.h>

#include "kernels/portable.h"
#include "render/support/assets.h"

#define USUAL_DPI 96.0
#define MOST_TEXT_SCALE 6.0

static const struct mr_size usual_size = {1280, 720};

/* With no display, SDL falls back on drivers that show nothing. Accept those only on request. */
static const char *start_video(struct mr_error *error)
{
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    const char *x11 = SDL_getenv("DISPLAY");
    const char *wayland = SDL_getenv("WAYLAND_DISPLAY");
    if (!asked || !*asked) {
        bool has_x11 = x11 && *x11;
        bool has_wayland = wayland && *wayland;
        if (!has_x11 && !has_wayland) {
            mr_error_set(error, "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)");
            return NULL;
        }
        SDL_SetHintWithPriority("SDL_VIDEODRIVER",
                                !has_wayland ? "x11"
                                : has_x11    ? "x11,wayland"
                                             : "wayland",
                                SDL_HINT_OVERRIDE);
    }
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        mr_error_set(error, "cannot open the display: %s", SDL_GetError());
        SDL_Quit();
        return NULL;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    if ((!asked || !*asked) && strcmp(driver, "offscreen") == 0) { /* old SDLs ignore the hint */
        mr_error_set(error, "cannot open the display");
        SDL_Quit();
        return NULL;
    }
    return driver;
}

const char *mr_window_probe(struct mr_error *error)
{
    const char *driver = start_video(error);
    SDL_Quit();
    return driver;
}

/* Under X11 and XWayland, only Xft.dpi reveals a dense screen: the drawable's size does not. */
static double read_text_scale(const char *driver)
{
    Display *display = strcmp(driver, "x11") == 0 ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        return 1;
    }
    const char *dpi = XGetDefault(display, "Xft", "dpi");
    double scale = dpi ? strtod(dpi, NULL) / USUAL_DPI : 1;
    XCloseDisplay(display);
    return fmin(fmax(scale, 1), MOST_TEXT_SCALE);
}

/* The default window grows with the text's scale, as far as the screen has room. */
static struct mr_size default_size(double text_scale)
{
    SDL_Rect screen = {0};
    SDL_GetDisplayUsableBounds(0, &screen);
    double room =
        0.9 * fmin((double)screen.w / usual_size.width, (double)screen.h / usual_size.height);
    double scale = fmax(fmin(text_scale, room), 1);
    return (struct mr_size){(uint32_t)(usual_size.width * scale),
                            (uint32_t)(usual_size.height * scale)};
}

/* The longest side that GL allows for the picture's texture, a screenshot and the viewport. */
static uint32_t read_most_side(void)
{
    GLint limits[4] = {0};
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limits[0]);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limits[1]);
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, &limits[2]);
    uint32_t most = MR_MAX_WINDOW_SIDE;
    for (size_t i = 0; i < MR_COUNT(limits); i++) {
        most = MR_MIN(most, (uint32_t)limits[i]);
    }
    return most;
}

/* The icon is also the desktop entry's. If this fails, the window does without. */
static void set_icon(SDL_Window *window)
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

bool mr_window_open(struct mr_window *window, struct mr_size size, bool vsync,
                    struct mr_error *error)
{
    *window = (struct mr_window){0};
    const char *driver = start_video(error);
    if (!driver) {
        return MR_FAIL(error, "%s; `render` and `bench` need none", error->message);
    }
    window->text_scale = read_text_scale(driver);
    size = size.width ? size : default_size(window->text_scale);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window->sdl = SDL_CreateWindow(
        "Mandelroll", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)size.width,
        (int)size.height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window->context = window->sdl ? SDL_GL_CreateContext(window->sdl) : NULL;
    if (!window->context) {
        mr_error_set(error, "cannot open a window with OpenGL 3.3: %s", SDL_GetError());
        mr_window_close(window);
        return false;
    }
    set_icon(window->sdl);
    window->vsync = SDL_GL_SetSwapInterval(vsync) == 0 && vsync;
    glDisable(GL_DITHER);
    window->most_side = read_most_side();
    mr_window_refresh(window, false);
    return true;
}

void mr_window_close(struct mr_window *window)
{
    if (window->context) {
        SDL_GL_DeleteContext(window->context);
    }
    if (window->sdl) {
        SDL_DestroyWindow(window->sdl);
    }
    SDL_Quit();
}

void mr_window_refresh(struct mr_window *window, bool fullscreen)
{
    if (fullscreen != window->fullscreen) {
        window->fullscreen = fullscreen;
        SDL_SetWindowFullscreen(window->sdl, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(window->sdl, &width, &height);
    struct mr_size drawable = {(uint32_t)MR_MAX(width, 1), (uint32_t)MR_MAX(height, 1)};
    SDL_GetWindowSize(window->sdl, &width, &height);
    window->scale_x = (double)drawable.width / MR_MAX(width, 1);
    window->scale_y = (double)drawable.height / MR_MAX(height, 1);
    window->size = (struct mr_size){MR_MIN(drawable.width, window->most_side),
                                    MR_MIN(drawable.height, window->most_side)};

    /* A window manager may refuse to shrink the window, so ask only once for each size. */
    bool is_new = memcmp(&drawable, &window->drawable, sizeof drawable) != 0;
    window->drawable = drawable;
    if (is_new && MR_MAX(drawable.width, drawable.height) > window->most_side) {
        SDL_SetWindowSize(window->sdl, (int)(window->size.width / window->scale_x),
                          (int)(window->size.height / window->scale_y));
    }

    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->sdl), &mode);
    window->refresh_hz = mode.refresh_rate > 0 ? mode.refresh_rate : 60;
}

struct mr_size mr_window_screen_size(const struct mr_window *window)
{
    SDL_DisplayMode mode;
    if (SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window->sdl), &mode) != 0) {
        return window->size;
    }
    return (struct mr_size){(uint32_t)lround(mode.w * window->scale_x),
                            (uint32_t)lround(mode.h * window->scale_y)};
}

void mr_window_wake(void)
{
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}
