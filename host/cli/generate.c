#include "base/array.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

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

/* How many bugs of each kind were planted, in the order in which the kinds first came. */
typedef struct {
    const char *name;
    uint64_t count;
} KindCount;

typedef struct {
    ARRAY(KindCount) kinds;
    uint64_t total;
    bool lists_each, no_memory;
} Planted;

static void count_planted(void *context, uint64_t history, const char *kind) {
    Planted *planted = context;
    size_t i = 0;
    while (i < planted->kinds.count && strcmp(planted->kinds.items[i].name, kind) != 0)
        i++;
    if (i < planted->kinds.count)
        planted->kinds.items[i].count++;
    else
        planted->no_memory |= !ARRAY_PUSH(planted->kinds, (KindCount){kind, 1});
    planted->total++;
    if (planted->lists_each)
        inform("history %" PRIu64 " has %s", history, kind);
}

static bool report_planted(const Planted *planted) {
    Text counts = {0};
    for (size_t i = 0; i < planted->kinds.count; i++)
        text_format(&counts, "%s%" PRIu64 " %s", i ? ", " : ": ", planted->kinds.items[i].count,
                    planted->kinds.items[i].name);
    bool ok = !counts.failed && !planted->no_memory;
    if (ok)
        inform("planted %" PRIu64 " %s%s", planted->total, planted->total == 1 ? "bug" : "bugs",
               planted->total ? text_string(&counts) : "; --bug-rate says how many histories get one");
    text_free(&counts);
    return ok || complain_of_memory();
}

static bool write_workload(const Arguments *arguments, const linsweep_workload *workload,
                           const char *output) {
    Planted planted = {.lists_each = arguments->values[OPTION_VERBOSE] != NULL};
    linsweep_planting planting = {argument(arguments, OPTION_PLANT), &planted, count_planted};
    linsweep_error error;
    bool ok =
        succeeded(linsweep_generate_planted(workload, planting.kinds ? &planting : NULL, output, &error),
                  &error) &&
        (!planting.kinds || report_planted(&planted));
    ARRAY_FREE(planted.kinds);
    return ok;
}

bool generate_workload(const Arguments *arguments, uint64_t histories, const char *output) {
    linsweep_workload workload = {.model = argument(arguments, OPTION_MODEL), .histories = histories};
    return read_count(arguments, OPTION_HISTORIES, &workload.histories) &&
           read_count(arguments, OPTION_OPERATIONS, &workload.operations) &&
           read_count(arguments, OPTION_CLIENTS, &workload.clients) &&
           read_count(arguments, OPTION_SEED, &workload.seed) &&
           read_fraction(arguments, OPTION_CRASH_RATE, &workload.crash_rate) &&
           read_fraction(arguments, OPTION_BUG_RATE, &workload.bug_rate) &&
           write_workload(arguments, &workload, output);
}

int run_generate(const Arguments *arguments) {
    const char *output = arguments->values[OPTION_DESTINATION];
    return generate_workload(arguments, DEFAULT_HISTORIES, output ? output : "-") ? EXIT_VALID : EXIT_ERROR;
}
