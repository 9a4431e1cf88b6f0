/* Throughput on each device. The input is checked twice and the second pass is timed, so that the figures
 * leave out starting the device and building its programs. */
#include "base/clock.h"
#include "cli/check.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/interrupt.h"
#include "cli/stats.h"
#include "cli/terminal.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum { DEFAULT_HISTORIES = 100000 };

/* Enough of a pass's verdicts to tell whether two devices agree. */
typedef struct {
    uint64_t histories, errors, unknown;
    uint64_t invalid_positions; /* the sum of their squares */
} VerdictDigest;

static bool on_result(void *context, const linsweep_result *result) {
    VerdictDigest *digest = context;
    digest->histories++;
    digest->errors += result->verdict == LINSWEEP_ERROR;
    digest->unknown += result->verdict == LINSWEEP_UNKNOWN;
    if (result->verdict == LINSWEEP_INVALID)
        digest->invalid_positions += digest->histories * digest->histories;
    return true;
}

static bool run_pass(linsweep_checker *checker, const Arguments *arguments, VerdictDigest *digest) {
    *digest = (VerdictDigest){0};
    linsweep_listener listener = {.context = digest, .result = on_result};
    linsweep_error error;
    return finished(linsweep_check_paths(checker, arguments->paths.items, arguments->paths.count, &listener,
                                         &error),
                    &error) &&
           (digest->histories || complain("no history found")) &&
           (!digest->errors || complain("some of the input cannot be read; `linsweep check` says why"));
}

/* The stats of the second pass alone, except `startup_seconds`, which only the first pass has. */
static linsweep_stats since(linsweep_stats after, const linsweep_stats *before) {
    after.histories -= before->histories;
    after.operations -= before->operations;
    after.objects -= before->objects;
    after.configurations -= before->configurations;
    for (size_t i = 0; i < LINSWEEP_SETTLER_COUNT; i++)
        after.settled[i] -= before->settled[i];
    after.reading_seconds -= before->reading_seconds;
    after.encoding_seconds -= before->encoding_seconds;
    after.transfer_seconds -= before->transfer_seconds;
    after.kernel_seconds -= before->kernel_seconds;
    return after;
}

static bool print_row(const Arguments *arguments, const linsweep_stats *stats, double elapsed) {
    if (arguments->values[OPTION_JSON])
        return print_json_line(stats_json(stats, elapsed), stdout);
    printf("%11s %14s %8.3f %8.3f %8.3f %8.3f %8.3f  %s\n",
           grouped((uint64_t)((double)stats->histories / elapsed)).text,
           grouped((uint64_t)((double)stats->operations / elapsed)).text, elapsed, stats->reading_seconds,
           stats->encoding_seconds, stats->transfer_seconds, stats->kernel_seconds, stats->device);
    fflush(stdout);
    return true;
}

static bool measure(const Arguments *arguments, VerdictDigest *digest) {
    linsweep_checker *checker = checker_open(arguments, false);
    bool measured = checker && run_pass(checker, arguments, digest);
    if (measured) {
        linsweep_stats before = *linsweep_checker_stats(checker);
        double started = clock_seconds();
        measured = run_pass(checker, arguments, digest);
        double elapsed = clock_seconds() - started;
        linsweep_stats stats = since(*linsweep_checker_stats(checker), &before);
        measured = measured && print_row(arguments, &stats, elapsed);
    }
    checker_close(checker);
    return measured;
}

static bool measure_devices(Arguments arguments) {
    if (!arguments.values[OPTION_JSON])
        puts("histories/s   operations/s  seconds  reading encoding transfer  kernels  device");
    VerdictDigest first, next;
    if (arguments.values[OPTION_DEVICE])
        return measure(&arguments, &first);
    size_t devices = 0;
    while (linsweep_device_at(devices))
        devices++;
    bool host_can = !ends_with(argument(&arguments, OPTION_MODEL), ".cl") || !devices;
    for (size_t i = 0; i < devices + host_can; i++) {
        CountText index = grouped(i);
        arguments.values[OPTION_DEVICE] = i < devices ? index.text : "host";
        if (!measure(&arguments, i ? &next : &first))
            return false;
        if (i && !first.unknown && !next.unknown && next.invalid_positions != first.invalid_positions)
            return complain("internal error: the devices disagree on the verdicts");
    }
    return true;
}

static bool measure_synthetic(Arguments arguments) {
    const char *format = argument(&arguments, OPTION_FORMAT);
    bool as_text = strcmp(format, "edn") == 0;
    if (!as_text && strcmp(format, "auto") != 0)
        return complain("synthetic histories are a pack, or --format edn; not '%s'", format);
    const char *temporary = getenv("TMPDIR");
    char folder[PATH_MAX], path[PATH_MAX + sizeof "/histories.lsw"];
    snprintf(folder, sizeof folder, "%s/linsweep-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
    if (!mkdtemp(folder))
        return complain("cannot make %s: %s", folder, strerror(errno));
    interrupt_note_scratch(folder);
    snprintf(path, sizeof path, "%s/histories.%s", folder, as_text ? "edn" : "lsw");
    arguments.paths.items = (const char *[]){path};
    arguments.paths.count = 1;
    bool measured = generate_workload(&arguments, DEFAULT_HISTORIES, path) && measure_devices(arguments);
    remove_folder(folder);
    interrupt_note_scratch(NULL);
    return measured;
}

int run_bench(const Arguments *arguments) {
    interrupt_watch(NULL);
    bool measured = arguments->paths.count ? measure_devices(*arguments) : measure_synthetic(*arguments);
    return measured ? EXIT_VALID : EXIT_ERROR;
}
