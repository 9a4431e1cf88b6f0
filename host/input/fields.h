/* The fields of an op record that matter, and what they mean in every format. */
#ifndef INPUT_FIELDS_H
#define INPUT_FIELDS_H

#include "history/pairing.h"

enum { VALUE_FIELD_COUNT = FIELD_INPUT + 1 };

typedef struct {
    Value of[VALUE_FIELD_COUNT]; /* VALUE_ABSENT where the record has none */
} Fields;

static inline Fields no_fields(void) {
    return (Fields){{VALUE_ABSENT, VALUE_ABSENT, VALUE_ABSENT, VALUE_NIL, VALUE_ABSENT, VALUE_ABSENT,
                     VALUE_ABSENT, VALUE_ABSENT}};
}

/* Among the fields that EDN has; else FIELD_OTHER. */
Field field_named(const char *name, size_t length);
const char *field_name(Field field);

/* What a client's event holds for a value in this field: an EventType for :type, a keyword for :f. It is
 * VALUE_ABSENT for the nemesis, an unknown type, a nil producer or history, and without memory. */
Value field_meaning(Values *values, Field field, Value value);

/* Whether the record marks the end of a history: its type is "end", and it has no process and no f. */
bool fields_mark_end(const Values *values, const Fields *fields);

/* Fills in all of the event but its line. Returns NULL, or a constant that says what is wrong. Once the event
 * has its value, call event_imply_f. */
const char *fields_to_event(Values *values, const Fields *fields, RecordedEvent *event);
extern const char fields_out_of_memory[];

/* Transactions are often recorded with no :f. If a client's event has none, or nil, and its value is a
 * transaction, this makes its :f :txn. A completion may still have none. Returns NULL, or what is wrong. */
const char *event_imply_f(Values *values, RecordedEvent *event);

/* Whether a verdict can depend on the event's value. If it cannot, a value that fails to parse is kept as
 * a string. */
static inline bool value_matters(const RecordedEvent *event) {
    return event->type == EVENT_INVOKE || event->type == EVENT_OK;
}

#endif
