/* What the readers make of some input, as text that tests can compare. */
#ifndef TESTS_INPUT_TRANSCRIPT_H
#define TESTS_INPUT_TRANSCRIPT_H

#include "base/options.h"
#include "history/history.h"

typedef enum { SHOW_NAMES = 1, SHOW_OPERATIONS = 2, SHOW_LINES = 4, SHOW_ALL = 7 } Show;

/* Zero is each field's default. */
typedef struct {
    Show show;         /* by default, the operations */
    size_t operations; /* in a batch */
    unsigned threads;
    FormatId format;
    const char *fields; /* as in Options */
    bool merge;
    uint64_t memory;
    uint32_t shard, shard_count;
} ReadSettings;

/* Appends one line, such as
 *
 *     a.edn: 0 :write 1 ok 1 @0-2; 1 :read nil open @1; !nemesis :start nil @3
 *     b.edn: error at line 3: the cause
 *
 * Aborts if the history breaks a rule of history/history.h, on which the search relies. */
void transcribe(const Values *values, const History *history, Show show, Text *text);

/* The lines of all the histories at these paths, without the last newline. The list ends with NULL. */
Text transcribe_paths(const char *const *paths, ReadSettings settings);

/* Prints the claim and aborts, which both cmocka and libFuzzer report. */
#define REQUIRE(claim) ((claim) ? (void)0 : broken(#claim, __FILE__, __LINE__))
_Noreturn void broken(const char *claim, const char *file, int line);

#endif
