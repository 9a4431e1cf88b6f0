/* The command line. One table of options and one of commands drive both parsing and help. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "base/array.h"
#include "base/text.h"
#include "linsweep.h"

typedef enum {
    OPTION_MODEL,
    OPTION_CONDITION,
    OPTION_INITIAL,
    OPTION_KEYS,
    OPTION_NIL_READS,
    OPTION_FAILED_CAS,
    OPTION_FORMAT,
    OPTION_FILES_FROM,
    OPTION_SHARD,
    OPTION_DEVICE,
    OPTION_TIMEOUT,
    OPTION_MEMORY,
    OPTION_JOBS,
    OPTION_VERIFY,
    OPTION_TUNE,
    OPTION_HISTORIES,
    OPTION_OPERATIONS,
    OPTION_CLIENTS,
    OPTION_CRASH_RATE,
    OPTION_BUG_RATE,
    OPTION_SEED,
    OPTION_KEY,
    OPTION_JSON,
    OPTION_VERBOSE,
    OPTION_OUTPUT,
    OPTION_DESTINATION,
    OPTION_RESUME,
    OPTION_JUNIT,
    OPTION_HTML,
    OPTION_MINIMAL,
    OPTION_STATS,
    OPTION_ALGORITHM,
    OPTION_HELP,
    OPTION_COUNT
} OptionId;

typedef enum {
    FOR_CHECK = 1 << 0,
    FOR_EXPLAIN = 1 << 1,
    FOR_PACK = 1 << 2,
    FOR_SUMMARY = 1 << 3,
    FOR_GENERATE = 1 << 4,
    FOR_BENCH = 1 << 5,
    FOR_LISTS = 1 << 6,
    FOR_ALL = (1 << 7) - 1
} CommandSet;

typedef enum {
    USE_PROGRAM, /* the program acts on it */
    USE_LIBRARY, /* it goes to linsweep_options_set under its own name */
    USE_RESULTS  /* that too, and results depend on it, so a resumed run must repeat it */
} OptionUse;

typedef struct {
    const char *name;
    const char *argument;      /* NULL for a switch */
    const char *default_value; /* the default, where that is one value */
    const char *help;
    unsigned commands; /* CommandSet bits */
    OptionUse use;
    char letter;
} Option;

extern const Option option_table[OPTION_COUNT];

typedef struct {
    const char *values[OPTION_COUNT]; /* NULL if not given; "true" for a switch */
    ARRAY(const char *) paths;
    Text listed; /* holds the paths of --files-from */
} Arguments;

typedef struct {
    const char *name, *operands, *job;
    int (*run)(const Arguments *arguments); /* returns the exit status */
    size_t least_paths, most_paths;
    CommandSet set;
} Subcommand;

/* These complain when they fail, as does every function of the program that returns false or NULL. */
bool arguments_parse(Arguments *arguments, const Subcommand *command, int count, char **words);
linsweep_options *arguments_options(const Arguments *arguments);
void arguments_free(Arguments *arguments);

/* What was given, else the default, else NULL. */
static inline const char *argument(const Arguments *arguments, OptionId id) {
    return arguments->values[id] ? arguments->values[id] : option_table[id].default_value;
}

bool is_sharded(const Arguments *arguments);

#endif
