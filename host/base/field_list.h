/* The fields of a record that linsweep reads. A row has the field's constant and its name. The table is in
 * base because --field lists the names. input/fields.h says what they mean. */
#ifndef BASE_FIELD_LIST_H
#define BASE_FIELD_LIST_H

/* The order matters: EDN has those before "input", and the last three are times. */
#define FIELD_LIST(ROW)                                                                                      \
    ROW(FIELD_TYPE, "type")                                                                                  \
    ROW(FIELD_PROCESS, "process")                                                                            \
    ROW(FIELD_F, "f")                                                                                        \
    ROW(FIELD_VALUE, "value")                                                                                \
    ROW(FIELD_KEY, "key")                                                                                    \
    ROW(FIELD_PRODUCER, "producer")                                                                          \
    ROW(FIELD_HISTORY, "history")                                                                            \
    ROW(FIELD_INPUT, "input")                                                                                \
    ROW(FIELD_OUTPUT, "output")                                                                              \
    ROW(FIELD_CALL, "call")                                                                                  \
    ROW(FIELD_RETURN, "return")                                                                              \
    ROW(FIELD_TIME, "time")

#define FIELD_CONSTANT(constant, name) constant,
typedef enum { FIELD_LIST(FIELD_CONSTANT) FIELD_COUNT, FIELD_OTHER = FIELD_COUNT } Field;
#undef FIELD_CONSTANT

enum { EDN_FIELD_COUNT = FIELD_INPUT };

#endif
