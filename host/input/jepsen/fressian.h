/* Reads Fressian, the binary encoding inside test.jepsen, into values. */
#ifndef INPUT_JEPSEN_FRESSIAN_H
#define INPUT_JEPSEN_FRESSIAN_H

#include "base/array.h"
#include "history/value.h"

typedef struct {
    Value tag; /* a string */
    uint64_t field_count;
} StructType;

/* A reader at some place in a block. Zero it and set `values`; its memory is reused from block to block. */
typedef struct {
    const uint8_t *at, *end;
    Values *values;
    const char *problem; /* a constant */
    bool read_entry;     /* the last object was a map entry */
    bool op_has_entry;   /* the last op's :value was a map entry, which is how Jepsen marks [key value] */
    unsigned depth;
    ARRAY(Value) cache; /* VALUE_ABSENT while an object is being read */
    ARRAY(StructType) types;
    ARRAY(Value) items; /* a stack of the items of the collections that are open */
    Text scratch;
} Fressian;

/* Empties the caches. */
void fressian_start(Fressian *fressian, const uint8_t *at, const uint8_t *end);

/* VALUE_ABSENT on a problem. An op becomes a map. A structure that EDN has no syntax for is tagged. */
Value fressian_read(Fressian *fressian);
void fressian_free(Fressian *fressian);

/* Notes a problem, and returns VALUE_ABSENT. */
Value fressian_fail(Fressian *fressian, const char *problem);

/* What a structure's fields, which are on top of the stack from `first` on, stand for. */
Value fressian_structure(Fressian *fressian, const char *tag, size_t first);
Value fressian_pop(Fressian *fressian, ValueKind kind, size_t first);
bool fressian_push(Fressian *fressian, Value value);

#endif
