/* The sentences that the terminal and the page share. Nothing here is escaped. */
#ifndef EXPLAIN_RENDER_PROSE_H
#define EXPLAIN_RENDER_PROSE_H

#include "explain/render/layout.h"

/* Start with a zeroed struct. */
typedef struct {
    Text scope;           /* how large the history is, and which part of it is explained */
    Text headline;        /* the verdict on that part, and for a failure the sentence */
    Text start;           /* says what a counterexample has in place of its prefix; may be empty */
    StringList states;    /* the first few that follow that */
    Text caption;         /* introduces the counterexample or the witness; may be empty */
    StringList reasons;   /* those that the headline does not give */
    bool names_processes; /* the source gives some operation's, so tables have a column for them */
} Prose;

bool prose_write(const Explanation *explanation, Prose *prose); /* false without memory */
void prose_free(Prose *prose);

/* An operation's name on a timeline or in a list, with its key if the task has several. */
void phrase_label(const Explanation *explanation, OperationId id, const Operation *operation,
                  const char *arrow, Text *text);
/* What is said of the failing operation. */
const char *phrase_blame(const Explanation *explanation);
/* What there is to add about a bar, or "". */
const char *phrase_note(const TimelineLayout *layout, const Bar *bar);

/* Appends nothing unless an order with states was found for what precedes the failure. */
void phrase_states_at_failure(const Explanation *explanation, Text *text);

size_t count_characters(const char *string);
/* Cuts what the text holds to so many characters, of which the last three are then dots. */
void shorten(Text *text, size_t characters);

#endif
