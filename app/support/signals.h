/*
 * Signals that end the program. A caught one only cancels the work, so that it can clean up; the
 * program then dies of it, which is what makes a calling shell stop too. A signal that was ignored
 * at the start, as under nohup, stays ignored.
 */
#ifndef MR_APP_SUPPORT_SIGNALS_H
#define MR_APP_SUPPORT_SIGNALS_H

/*
 * Catches SIGPIPE and SIGXFSZ, so that a write to a closed pipe, or past the limit on file sizes,
 * fails instead of killing us. Call it first.
 */
void mr_signals_init(void);

/* Catches SIGINT, SIGTERM and SIGHUP too. A second SIGINT ends the program at once. */
void mr_signals_catch_interrupts(void);

/*
 * The same, for work that leaves nothing behind even if it is killed. If the work has not stopped
 * half a second after a signal, the program dies of that signal wherever it is.
 */
void mr_signals_catch_interrupts_briefly(void);

/* The first signal that was caught, or 0. Any thread may ask. */
int mr_signals_caught(void);

/* Sleeps until a signal is caught, or until another thread calls mr_signals_end_wait. */
void mr_signals_await(void);
void mr_signals_end_wait(void);

/* Returns only if no signal was caught. */
void mr_signals_die_if_caught(void);

#endif
