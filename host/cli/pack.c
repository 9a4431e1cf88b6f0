#include "base/clock.h"
#include "cli/check.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/result_text.h"
#include "cli/terminal.h"

#include <sys/stat.h>

typedef struct {
    double started;
    uint64_t histories, unreadable;
} PackProgress;

static bool on_unreadable(void *context, const linsweep_result *result) {
    PackProgress *progress = context;
    progress->unreadable++;
    Text details = {0};
    add_details(&details, ESCAPE_TERMINAL, result);
    inform("%s: %s", result->history, text_string(&details));
    text_free(&details);
    return true;
}

static bool on_progress(void *context, const linsweep_stats *stats) {
    PackProgress *progress = context;
    progress->histories = stats->histories;
    progress_show(stats->progress, stats->histories, clock_seconds() - progress->started);
    return !interrupted();
}

static bool pack(const Arguments *arguments, const linsweep_options *options, const char *output) {
    PackProgress progress = {.started = clock_seconds()};
    linsweep_listener listener = {&progress, on_unreadable, on_progress, NULL};
    linsweep_error error;
    interrupt_watch(NULL);
    if (!finished(
            linsweep_pack(options, arguments->paths.items, arguments->paths.count, output, &listener, &error),
            &error))
        return false;
    struct stat status = {0};
    stat(output, &status);
    inform("packed %s into %s (%s bytes)", counted(progress.histories, "history", "histories").text, output,
           grouped((uint64_t)status.st_size).text);
    return !progress.unreadable || complain("%s could not be read; the pack keeps each as an error",
                                            grouped(progress.unreadable).text);
}

int run_pack(const Arguments *arguments) {
    const char *output = arguments->values[OPTION_DESTINATION];
    if (!output) {
        inform("pack needs -o OUT.lsw");
        return EXIT_ERROR;
    }
    linsweep_options *options = arguments_options(arguments);
    bool packed = options && pack(arguments, options, output);
    linsweep_options_free(options);
    return packed ? EXIT_VALID : EXIT_ERROR;
}
