#include "cli/commands.h"
#include "cli/terminal.h"

#include <ctype.h>
#include <errno.h>

enum { DEFAULT_HISTORIES = 1000 };

/* Leaves `count` alone if the option has no value. */
static bool read_count(const Arguments *arguments, OptionId id, uint64_t *count) {
    const char *text = argument(arguments, id);
    if (!text)
        return true;
    char *rest;
    errno = 0;
    *count = strtoull(text, &rest, 10);
    return (isdigit((unsigned char)*text) && !*rest && !errno) ||
           complain("--%s takes a whole number; not '%s'", option_table[id].name, text);
}

static bool read_fraction(const Arguments *arguments, OptionId id, double *fraction) {
    const char *text = argument(arguments, id);
    char *rest;
    *fraction = strtod(text, &rest);
    return (rest != text && !*rest && *fraction >= 0 && *fraction <= 1) ||
           complain("--%s takes a number from 0 to 1; not '%s'", option_table[id].name, text);
}

bool generate_workload(const Arguments *arguments, uint64_t histories, const char *output) {
    linsweep_workload workload = {.model = argument(arguments, OPTION_MODEL), .histories = histories};
    linsweep_error error;
    return read_count(arguments, OPTION_HISTORIES, &workload.histories) &&
           read_count(arguments, OPTION_OPERATIONS, &workload.operations) &&
           read_count(arguments, OPTION_CLIENTS, &workload.clients) &&
           read_count(arguments, OPTION_SEED, &workload.seed) &&
           read_fraction(arguments, OPTION_CRASH_RATE, &workload.crash_rate) &&
           read_fraction(arguments, OPTION_BUG_RATE, &workload.bug_rate) &&
           succeeded(linsweep_generate(&workload, output, &error), &error);
}

int run_generate(const Arguments *arguments) {
    const char *output = arguments->values[OPTION_DESTINATION];
    return generate_workload(arguments, DEFAULT_HISTORIES, output ? output : "-") ? EXIT_VALID : EXIT_ERROR;
}
