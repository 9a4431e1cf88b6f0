/* check --follow */
#include "cli/check.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

#include <string.h>

/* The library takes up to 5 seconds to check what has been written, and a moment more to explain it. */
#define GRACE_SECONDS 7

typedef struct {
    Report *report;
    Text told; /* every notice so far, each after a line break and before one */
} Watcher;

static bool pass_on_result(void *context, const linsweep_result *result) {
    return report_result(((Watcher *)context)->report, result);
}

static bool tell_notice(void *context, const linsweep_stats *stats) {
    Watcher *watcher = context;
    Text line = {0};
    if (stats->notice)
        text_format(&line, "\n%s\n", stats->notice);
    if (line.length && !strstr(text_string(&watcher->told), text_string(&line))) {
        inform("%s", stats->notice);
        text_add(&watcher->told, text_string(&line));
    }
    text_free(&line);
    return true;
}

static bool follow_into(Report *report, linsweep_checker *checker) {
    Watcher watcher = {.report = report};
    linsweep_listener listener = {&watcher, pass_on_result, tell_notice, NULL};
    linsweep_error error;
    linsweep_status status = linsweep_follow(checker, report->arguments->paths.items[0], &listener, &error);
    text_free(&watcher.told);
    return status == LINSWEEP_OK || finished(status, &error);
}

static bool can_follow(const Arguments *arguments) {
    static const OptionId refused[] = {OPTION_MERGE, OPTION_SHARD, OPTION_RESUME, OPTION_FILES_FROM,
                                       OPTION_TRACE};
    for (size_t i = 0; i < LENGTH(refused); i++)
        if (arguments->values[refused[i]])
            return complain("--follow checks one history as it is written, and cannot be used with --%s",
                            option_table[refused[i]].name);
    return arguments->paths.count == 1 || complain("--follow takes one file, or - for standard input");
}

int run_follow(const Arguments *arguments) {
    interrupt_allow(GRACE_SECONDS);
    return can_follow(arguments) ? run_with_checker(arguments, true, follow_into) : EXIT_ERROR;
}
