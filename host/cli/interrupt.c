/* A signal asks the library to stop, and the run then closes in good order. A driver that is compiling, or a
 * reader that has stalled, cannot be asked, so a timer ends the process regardless within the second. */
#include "cli/interrupt.h"

#include "cli/terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_NANOSECONDS = 800 * 1000 * 1000 };

static _Atomic(linsweep_checker *) watched;
static atomic_bool signalled, found_invalid;
static timer_t deadline;
static bool has_deadline;

static void on_deadline(int signal) {
    (void)signal;
    _exit(found_invalid ? EXIT_INVALID : EXIT_ERROR);
}

static void on_signal(int signal) {
    (void)signal;
    if (atomic_exchange(&signalled, true))
        return;
    if (has_deadline)
        timer_settime(deadline, 0, &(struct itimerspec){.it_value.tv_nsec = GRACE_NANOSECONDS}, NULL);
    linsweep_checker *checker = watched;
    if (checker)
        linsweep_cancel(checker);
}

static void handle(int signal, void (*handler)(int)) {
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void interrupt_ignore_output_signals(void) {
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

void interrupt_watch(linsweep_checker *checker) {
    watched = checker;
    if (checker && signalled)
        linsweep_cancel(checker);
    if (has_deadline)
        return;
    has_deadline = timer_create(CLOCK_MONOTONIC, NULL, &deadline) == 0;
    handle(SIGALRM, on_deadline);
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
}

bool interrupted(void) { return signalled; }

void interrupt_note_invalid(void) { atomic_store_explicit(&found_invalid, true, memory_order_relaxed); }
