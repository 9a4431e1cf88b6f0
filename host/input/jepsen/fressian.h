/* Reads Fressian, the binary encoding inside test.jepsen, into values. */
#ifndef INPUT_JEPSEN_FRESSIAN_H
#define INPUT_JEPSEN_FRESSIAN_H

#include "base/array.h"
#include "base/index.h"
#include "history/value.h"

typedef struct {
    Value tag; /* a string */
    uint64_t field_count;
} StructType;

typedef struct {
    Value value; /* VALUE_ABSENT while the object is being read */
    bool is_entry;
} CachedObject;

/* A reader at some place in a block. Zero it and set `values`; its memory is reused from block to block. */
typedef struct {
    const uint8_t *at, *end;
    Values *values;
    const char *problem; /* a constant */
    bool keeps_times;    /* an op's map gets its :time */
    bool read_entry;     /* the last object was a map entry */
    bool has_tuple;      /* in the last list or op, the :value was a map entry */
    Index tuple_maps;    /* the maps, ops among them, whose :value was a map entry */
    unsigned depth;
    ARRAY(CachedObject) cache;
    ARRAY(StructType) types;
    ARRAY(Value) items; /* a stack of the items of the collections that are open */
    Text scratch;
} Fressian;

/* Empties the caches. */
void fressian_start(Fressian *fressian, const uint8_t *at, const uint8_t *end);

/* VALUE_ABSENT on a problem. An op becomes a map. A structure that EDN has no syntax for is tagged. */
Value fressian_read(Fressian *fressian);
void fressian_free(Fressian *fressian);

/* Whether a map from this block had a map entry for its :value. That is how jepsen.independent marks
 * [key value], and Jepsen has stored the mark since before it wrote test.jepsen. */
bool fressian_has_tuple(const Fressian *fressian, Value map);

/* Notes a problem, and returns VALUE_ABSENT. */
Value fressian_fail(Fressian *fressian, const char *problem);

/* What a structure's fields, which are on top of the stack from `first` on, stand for. */
Value fressian_structure(Fressian *fressian, const char *tag, size_t first);
Value fressian_tagged(Fressian *fressian, const char *tag, Value form);
Value fressian_pop(Fressian *fressian, ValueKind kind, size_t first);
bool fressian_push(Fressian *fressian, Value value);

#endif
