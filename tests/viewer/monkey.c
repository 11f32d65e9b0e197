/*
 * Linked with --wrap into mandelroll_monkey, whose window then gets random input beside the real.
 * MR_MONKEY="SEED ACTIONS" says how much, and the files in the current folder are dropped on it.
 * It prints the memory in use after each tenth, and "done" once it has closed every panel.
 */
#include <SDL.h>
#include <glob.h>
#include <unistd.h>

#include "app/explorer/viewer/actions/actions.h"
#include "kernels/clock.h"

/* Absent without CUDA. */
extern int cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) __attribute__((weak));

static const SDL_Keycode closing_keys[] = {SDLK_ESCAPE, SDLK_ESCAPE, SDLK_ESCAPE, SDLK_ESCAPE,
                                           SDLK_ESCAPE, SDLK_ESCAPE, SDLK_ESCAPE, SDLK_i,
                                           SDLK_TAB,    SDLK_0};
static uint64_t seed;
static long actions = -1;
static long done;
static double due_ms;

static int below(int bound)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)(seed >> 33) % bound;
}

static SDL_Event key(SDL_Keycode code, Uint16 modifiers)
{
    return (SDL_Event){.key = {SDL_KEYDOWN, .keysym = {.sym = code, .mod = modifiers}}};
}

static SDL_Event any_key(void)
{
    for (;;) {
        const struct mr_action *action = mr_action_at((size_t)below((int)mr_action_count()));
        SDL_Keycode code = action->keys[0];
        /* An export holds up all else until Esc, so it is kept rare. */
        if (code != SDLK_UNKNOWN && code != SDLK_q && (code != SDLK_e || below(8) == 0)) {
            bool shifted = action->shift || below(8) == 0;
            SDL_Event event = key(code, action->control ? KMOD_LCTRL : shifted ? KMOD_LSHIFT : 0);
            event.key.repeat = action->repeats && below(4) == 0;
            return event;
        }
    }
}

static SDL_Event button(Uint8 which, bool down)
{
    return (SDL_Event){.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, .button = which,
                                  .state = down, .x = below(400), .y = below(300)}};
}

static SDL_Event resize(int width, int height)
{
    SDL_SetWindowSize(SDL_GL_GetCurrentWindow(), width, height);
    return (SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_SIZE_CHANGED}};
}

static SDL_Event drop(void)
{
    glob_t files;
    char *path = glob("*", 0, NULL, &files) == 0 ? files.gl_pathv[below((int)files.gl_pathc)] : "";
    SDL_Event event = {.type = SDL_DROPFILE};
    event.drop.file = SDL_strdup(path); /* which the window frees */
    globfree(&files);
    return event;
}

/* A double click, or a Shift+drag that Esc sometimes cancels. They are queued for the window. */
static SDL_Event gesture(void)
{
    SDL_Event press = button(SDL_BUTTON_LEFT, true);
    SDL_Event release = press;
    release.type = SDL_MOUSEBUTTONUP;
    release.button.state = SDL_RELEASED;
    if (below(2)) {
        for (Uint8 clicks = 1; clicks <= 2; clicks++) {
            press.button.clicks = release.button.clicks = clicks;
            SDL_PushEvent(&press);
            SDL_PushEvent(&release);
        }
        return key(SDLK_UNKNOWN, 0);
    }
    SDL_Event events[] = {press, key(below(4) ? SDLK_UNKNOWN : SDLK_ESCAPE, 0),
                          button(SDL_BUTTON_LEFT, false)};
    SDL_PeepEvents(events, MR_COUNT(events), SDL_ADDEVENT, 0, 0);
    return key(SDLK_LSHIFT, KMOD_LSHIFT);
}

static SDL_Event any_action(void)
{
    int pick = below(108);
    if (pick >= 100) {
        return pick < 104 ? gesture() : button(below(2) ? SDL_BUTTON_X1 : SDL_BUTTON_X2, true);
    }
    if (pick < 50) {
        return pick < 4 ? key(SDLK_ESCAPE, 0) : any_key();
    }
    if (pick < 65) {
        return (SDL_Event){.wheel = {SDL_MOUSEWHEEL, .preciseY = (float)(below(400) - 150) / 20}};
    }
    if (pick < 78) {
        return (SDL_Event){
            .motion = {SDL_MOUSEMOTION, .x = below(700) - 100, .y = below(500) - 100}};
    }
    if (pick < 90) {
        return button(below(2) ? SDL_BUTTON_LEFT : SDL_BUTTON_RIGHT, below(3) == 0);
    }
    if (pick < 95) {
        int width = below(3) ? 1 + below(400) : 1;
        return resize(width, below(3) ? 1 + below(300) : 1);
    }
    if (pick < 97) {
        return (SDL_Event){.window = {SDL_WINDOWEVENT, .event = below(4) ? SDL_WINDOWEVENT_SHOWN
                                                                         : SDL_WINDOWEVENT_HIDDEN}};
    }
    return drop();
}

static SDL_Event closing_action(size_t step)
{
    if (step < 2) {
        return button(step ? SDL_BUTTON_LEFT : SDL_BUTTON_RIGHT, false);
    }
    if (step == 2) {
        return (SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_SHOWN}};
    }
    return step - 3 < MR_COUNT(closing_keys) ? key(closing_keys[step - 3], 0) : resize(160, 90);
}

static void print_memory(void)
{
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    double resident = strtod(text + strcspn(text, " "), NULL) * (double)sysconf(_SC_PAGESIZE);
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    if (cudaMemGetInfo) {
        cudaMemGetInfo(&free_bytes, &total_bytes);
    }
    printf("%ld actions: host %.0f MB, device %.0f MB\n", done, resident / 1e6,
           (double)(total_bytes - free_bytes) / 1e6);
}

static bool is_running(void)
{
    return done < actions + (long)MR_COUNT(closing_keys) + 4;
}

static bool act(SDL_Event *event)
{
    if (actions < 0) {
        char *rest = getenv("MR_MONKEY");
        seed = rest ? strtoull(rest, &rest, 10) : 0;
        actions = rest ? strtol(rest, NULL, 10) : 0;
    }
    if (!is_running() || mr_now_ms() < due_ms) {
        return false;
    }
    *event = done < actions ? any_action() : closing_action((size_t)(done - actions));
    if (++done <= actions && done % MR_MAX(actions / 10, 1) == 0) {
        print_memory();
    }
    /* Input comes in bursts, with a pause now and then so that the window's idle work can start. */
    int pause_ms = below(150) == 0 ? 260 : below(3) * below(3);
    due_ms = mr_now_ms() + (done < actions ? pause_ms : 100);
    if (!is_running()) {
        printf("done\n");
    }
    fflush(stdout);
    return true;
}

/* NOLINTBEGIN(bugprone-*, cert-dcl*): the linker sets these names */
int __real_SDL_PollEvent(SDL_Event *event);
int __wrap_SDL_PollEvent(SDL_Event *event);
int __real_SDL_WaitEventTimeout(SDL_Event *event, int wait_ms);
int __wrap_SDL_WaitEventTimeout(SDL_Event *event, int wait_ms);

int __wrap_SDL_PollEvent(SDL_Event *event)
{
    return __real_SDL_PollEvent(event) || act(event);
}

int __wrap_SDL_WaitEventTimeout(SDL_Event *event, int wait_ms)
{
    return act(event) || __real_SDL_WaitEventTimeout(event, is_running() ? 1 : wait_ms);
}

mr_action_function __real_mr_actions_request, __wrap_mr_actions_request;

/* A random click may land on the help's entry for quitting. */
void __wrap_mr_actions_request(struct mr_state *state, int flag)
{
    if (flag != MR_FLAG(wants.quit) || !is_running()) {
        __real_mr_actions_request(state, flag);
    }
}
/* NOLINTEND(bugprone-*, cert-dcl*) */
