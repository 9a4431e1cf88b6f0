#include "cli/exit.h"

#include "cli/interrupt.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Defined only in a build with a leak checker, which would otherwise run as an exit handler. */
extern void __lsan_do_leak_check(void) __attribute__((weak));

static void report_forced_exit(void) {
    static const char message[] =
        "linsweep: the run was cut short, most likely by the OpenCL driver. Its compiler does "
        "that when the disk of the kernel cache is full; --device host needs neither\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(interrupt_exit_status());
}

static void report_abort(int number) {
    (void)number;
    report_forced_exit();
}

void exit_guard(void) {
    static bool is_registered;
    is_registered = is_registered || atexit(report_forced_exit) == 0;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = report_abort}, NULL);
}

void exit_now(int status) {
    if (__lsan_do_leak_check)
        __lsan_do_leak_check();
    _exit(status);
}
