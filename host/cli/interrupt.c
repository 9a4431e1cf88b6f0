/* A signal asks the library to stop, and the run then closes in good order. A driver that is compiling, or a
 * reader that has stalled, cannot be asked, so the process ends regardless within half a second.
 * A command may allow longer, and then a second signal cuts that short.
 *
 * The signals are blocked, and one thread waits for them. A handler would not do: a driver's compiler
 * installs its own over it, and Ctrl-C would also kill the linker that PoCL runs, upon which PoCL aborts. */
#include "cli/interrupt.h"

#include "cli/files.h"
#include "cli/terminal.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_NANOSECONDS = 400 * 1000 * 1000 };

static sigset_t signals;
static time_t extra_seconds;
static atomic_bool signalled, found_invalid;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next two */
static linsweep_checker *watched;
static const char *scratch;

static void cancel_watched(void) {
    pthread_mutex_lock(&lock);
    signalled = true;
    if (watched)
        linsweep_cancel(watched);
    pthread_mutex_unlock(&lock);
}

/* One signal often arrives twice, from a terminal and from a parent that passes it on. */
static void await_second_signal(void) {
    nanosleep(&(struct timespec){.tv_nsec = GRACE_NANOSECONDS}, NULL);
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigtimedwait(&signals, NULL, &(struct timespec){.tv_sec = extra_seconds});
}

static void *await_signal(void *unused) {
    (void)unused;
    int number;
    sigwait(&signals, &number);
    cancel_watched();
    if (extra_seconds) {
        await_second_signal();
        cancel_watched();
    }
    nanosleep(&(struct timespec){.tv_nsec = GRACE_NANOSECONDS}, NULL);
    pthread_mutex_lock(&lock);
    if (scratch)
        remove_folder(scratch);
    inform_at_once("interrupted");
    _exit(interrupt_exit_status());
}

static void start_waiting(void) {
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, await_signal, NULL) == 0)
        pthread_detach(thread);
    else
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

void interrupt_ignore_output_signals(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void interrupt_allow(unsigned seconds) { extra_seconds = seconds; }

void interrupt_watch(linsweep_checker *checker) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_waiting);
    pthread_mutex_lock(&lock);
    watched = checker;
    if (checker && signalled)
        linsweep_cancel(checker);
    pthread_mutex_unlock(&lock);
}

bool interrupted(void) { return signalled; }

int interrupt_exit_status(void) { return found_invalid ? EXIT_INVALID : EXIT_ERROR; }

void interrupt_note_invalid(void) { atomic_store_explicit(&found_invalid, true, memory_order_relaxed); }

void interrupt_note_scratch(const char *path) {
    pthread_mutex_lock(&lock);
    scratch = path;
    pthread_mutex_unlock(&lock);
}
