#include "app/support/signals.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

#define GRACE_US 500000

static atomic_int caught;
static atomic_int brief_process; /* a forked helper, which cleans up after us, is given its time */
static sem_t news;

static void on_signal(int number)
{
    int saved = errno;
    int none = 0;
    if (atomic_compare_exchange_strong(&caught, &none, number) && brief_process == getpid()) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = GRACE_US}, NULL);
    }
    sem_post(&news);
    errno = saved;
}

static void catch_unless_ignored(int number, int flags)
{
    struct sigaction old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
        sigaction(number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = flags}, NULL);
    }
}

void mr_signals_init(void)
{
    sem_init(&news, 0, 0);
    catch_unless_ignored(SIGPIPE, 0);
    catch_unless_ignored(SIGXFSZ, 0);
}

void mr_signals_catch_interrupts(void)
{
    catch_unless_ignored(SIGINT, (int)SA_RESETHAND);
    /* `timeout` and a closing terminal send these twice, so a second one must not kill at once. */
    catch_unless_ignored(SIGTERM, 0);
    catch_unless_ignored(SIGHUP, 0);
}

static void on_alarm(int number)
{
    (void)number;
    mr_signals_die_if_caught();
}

void mr_signals_catch_interrupts_briefly(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    brief_process = getpid();
    mr_signals_catch_interrupts();
}

int mr_signals_caught(void)
{
    return caught;
}

void mr_signals_await(void)
{
    while (sem_wait(&news) != 0 && errno == EINTR) {
    }
}

void mr_signals_end_wait(void)
{
    sem_post(&news);
}

void mr_signals_die_if_caught(void)
{
    int number = caught;
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
        _exit(128 + number); /* a container's first process survives the signal */
    }
}
