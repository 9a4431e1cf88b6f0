/* The one table of options. It gives the library its parsing and defaults, and the program its command line
 * and help. The program compiles its own copy, and passes options to the library by name, as any client
 * would. */
#ifndef BASE_OPTION_TABLE_H
#define BASE_OPTION_TABLE_H

#include "base/options.h"

/* In the order of the help. */
typedef enum {
    OPTION_MODEL,
    OPTION_CONDITION,
    OPTION_INITIAL,
    OPTION_KEYS,
    OPTION_NIL_READS,
    OPTION_FAILED_CAS,
    OPTION_FORMAT,
    OPTION_FIELD,
    OPTION_MERGE,
    OPTION_FILES_FROM,
    OPTION_SHARD,
    OPTION_FOLLOW,
    OPTION_DEVICE,
    OPTION_TIMEOUT,
    OPTION_MEMORY,
    OPTION_JOBS,
    OPTION_VERIFY,
    OPTION_TRACE,
    OPTION_TUNE,
    OPTION_HISTORIES,
    OPTION_OPERATIONS,
    OPTION_CLIENTS,
    OPTION_CRASH_RATE,
    OPTION_BUG_RATE,
    OPTION_PLANT,
    OPTION_SEED,
    OPTION_KEY,
    OPTION_EXPLAIN,
    OPTION_FAIL_FAST,
    OPTION_JSON,
    OPTION_VERBOSE,
    OPTION_STRICT,
    OPTION_OUTPUT,
    OPTION_DESTINATION,
    OPTION_RESUME,
    OPTION_JUNIT,
    OPTION_HTML,
    OPTION_MINIMAL,
    OPTION_STATS,
    OPTION_ALGORITHM,
    OPTION_HELP,
    OPTION_SENTENCES,
    OPTION_HINTS,
    OPTION_KINDS,
    OPTION_PAGE,
    OPTION_RESULT_JSON,
    OPTION_OMIT_VALID,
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
    FOR_TRIAGE = 1 << 7,
    FOR_ALL = (1 << 8) - 1
} CommandSet;

typedef enum {
    USE_PROGRAM, /* only the program acts on it, and the library refuses the name */
    USE_LIBRARY, /* it goes to linsweep_options_set */
    USE_RESULTS  /* as USE_LIBRARY, and results depend on it, so a run record has it */
} OptionUse;

/* The words that an option accepts, indexed by what they stand for. An entry may be NULL. */
typedef struct {
    const char *const *words;
    size_t count;
} Choices;

typedef struct {
    const char *name;
    const char *argument; /* its placeholder in the help; NULL for a switch */
    const char *help;     /* NULL to list the choices */
    unsigned commands;    /* the CommandSet bits of those that take it; 0 if only the library has it */
    OptionUse use;
    char letter;         /* of the short form, or 0 */
    bool is_output_file; /* the program must not let it overwrite an input */
    bool adds_up;        /* each use adds to the earlier ones, as a line of one text does */

    /* The default is this text. If no one text can say it, the help shows the note, and the library calls the
     * function. With neither text nor function, the option's field starts as zero. */
    const char *default_value, *default_note;
    void (*set_default)(Options *options);

    /* The library gives `choose` the index of a choice, and `parse` any other text. Either may be NULL. */
    Choices choices;
    void (*choose)(Options *options, size_t index);
    bool (*parse)(Options *options, const char *text);
    const char *expects; /* what `parse` accepts, for the error message */
} Option;

extern const Option option_table[OPTION_COUNT];

/* False if the option does not accept the text, or memory runs out. The options are then unchanged. */
bool option_set(const Option *option, Options *options, const char *text);

#endif
