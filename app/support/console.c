#include "app/support/console.h"

#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "app/support/safe_streams.h"
#include "kernels/clock.h"

#define QUIET_MS 400.0
#define REDRAW_MS 100.0

void mr_console_init(void)
{
    /* A closed descriptor gets /dev/null, opened in the wrong direction so that I/O fails. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    mr_safe_streams_install();
    mr_signals_init();
}

void mr_say(const char *format, ...)
{
    if (mr_signals_caught() == SIGPIPE) {
        return; /* a reader such as `head` has closed the pipe, which needs no message */
    }
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    g_autofree char *safe = mr_safe_streams_one_line(line);
    fprintf(stderr, "mandelroll: %s\n", safe);
}

enum mr_exit mr_complain(const struct mr_error *error, enum mr_exit status)
{
    mr_say("%s", error->message);
    return status;
}

static bool is_uninterrupted(void *context, double done)
{
    (void)context;
    (void)done;
    return !mr_signals_caught();
}

const struct mr_monitor mr_console_monitor = {is_uninterrupted, NULL};

/* Estimates from the pace since the work began, or since its progress last started over. */
static void print_time_left(const struct mr_progress_bar *progress, double done, double now_ms)
{
    double paced_ms = now_ms - progress->paced_ms;
    if (paced_ms > QUIET_MS && done > progress->paced_done && done < 1) {
        double seconds = paced_ms / 1e3 * (1 - done) / (done - progress->paced_done);
        double unit = seconds < 100 ? 1 : seconds < 6000 ? 60 : 3600;
        dprintf(STDERR_FILENO, ", about %.0f %s left", ceil(seconds / unit),
                unit == 1    ? "s"
                : unit == 60 ? "min"
                             : "h");
    }
}

/* The bar goes to the descriptor, since `stderr` would escape its control characters. */
static bool show(void *context, double done)
{
    enum { WIDTH = 24 };
    struct mr_progress_bar *progress = context;
    double now_ms = mr_now_ms();
    if (progress->paced_ms == 0 || done < progress->done / 2) {
        progress->paced_ms = now_ms;
        progress->paced_done = done;
    }
    progress->done = done;
    if (now_ms - progress->start_ms > QUIET_MS && now_ms - progress->shown_ms > REDRAW_MS &&
        isatty(STDERR_FILENO)) {
        progress->shown_ms = now_ms;
        dprintf(STDERR_FILENO, "\r%s [%-*.*s] %3.0f%%  %.0f s", progress->label, WIDTH,
                (int)(done * WIDTH), "########################", done * 100,
                (now_ms - progress->start_ms) / 1e3);
        print_time_left(progress, done, now_ms);
        dprintf(STDERR_FILENO, "\033[K");
    }
    return !mr_signals_caught();
}

void mr_progress_bar_begin(struct mr_progress_bar *progress, const char *label)
{
    *progress = (struct mr_progress_bar){
        .monitor = {show, progress}, .label = label, .start_ms = mr_now_ms()};
}

void mr_progress_bar_end(struct mr_progress_bar *progress)
{
    if (progress->shown_ms > 0) {
        dprintf(STDERR_FILENO, "\r\033[K");
    }
}
