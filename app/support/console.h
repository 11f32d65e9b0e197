/* Messages and progress bars on standard error, and the monitors that cancel work after Ctrl+C. */
#ifndef MR_APP_SUPPORT_CONSOLE_H
#define MR_APP_SUPPORT_CONSOLE_H

#include "app/support/signals.h"
#include "render/support/progress_monitor.h"

enum mr_exit { MR_EXIT_DONE = 0, MR_EXIT_FAILED = 1, MR_EXIT_USAGE = 2 };

/*
 * Call this first. It makes sure that no output file can get the descriptor of a closed standard
 * stream, and installs the streams of safe_streams.h.
 */
void mr_console_init(void);

/* Prints one line on standard error, after the program's name. */
void mr_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error and returns the status. */
enum mr_exit mr_complain(const struct mr_error *error, enum mr_exit status);

/* Cancels once signals.h has caught a signal, and shows nothing. Any thread may use it. */
extern const struct mr_monitor mr_console_monitor;

/* Shown on a terminal only, and only once the work has proved slow. */
struct mr_progress_bar {
    struct mr_monitor monitor;
    const char *label;
    double start_ms, shown_ms;
    double done;                 /* the share that was last reported */
    double paced_ms, paced_done; /* the moment from which the time left is estimated */
};

void mr_progress_bar_begin(struct mr_progress_bar *progress, const char *label);
void mr_progress_bar_end(struct mr_progress_bar *progress);

#endif
