/* The public functions that read the values which a model of callbacks is shown. */
#include "history/value.h"
#include "linsweep.h"

_Static_assert(LINSWEEP_NATURALS == (Value)TAG_NATURAL << TAG_SHIFT, "LINSWEEP_NATURAL is value_natural");

static const Values *table_of(const linsweep_values *values) { return (const Values *)values; }

/* A word that is no value of the table reads as nil. */
linsweep_kind linsweep_value_kind(const linsweep_values *values, linsweep_value value) {
    static const linsweep_kind kinds[] = {
        [KIND_NIL] = LINSWEEP_KIND_NIL,         [KIND_BOOLEAN] = LINSWEEP_KIND_BOOLEAN,
        [KIND_INTEGER] = LINSWEEP_KIND_INTEGER, [KIND_STRING] = LINSWEEP_KIND_STRING,
        [KIND_KEYWORD] = LINSWEEP_KIND_KEYWORD, [KIND_ATOM] = LINSWEEP_KIND_OTHER,
        [KIND_VECTOR] = LINSWEEP_KIND_VECTOR,   [KIND_SET] = LINSWEEP_KIND_SET,
        [KIND_MAP] = LINSWEEP_KIND_MAP,         [KIND_TAGGED] = LINSWEEP_KIND_TAGGED};
    return values_hold(table_of(values), value) ? kinds[value_kind(table_of(values), value)]
                                                : LINSWEEP_KIND_NIL;
}

int64_t linsweep_value_integer(const linsweep_values *values, linsweep_value value) {
    return linsweep_value_kind(values, value) == LINSWEEP_KIND_INTEGER
               ? value_as_integer(table_of(values), value)
               : value == VALUE_TRUE;
}

const char *linsweep_value_text(const linsweep_values *values, linsweep_value value, size_t *length) {
    linsweep_kind kind = linsweep_value_kind(values, value);
    if (kind >= LINSWEEP_KIND_STRING && kind <= LINSWEEP_KIND_OTHER)
        return value_text(table_of(values), value, length);
    if (length)
        *length = 0;
    return NULL;
}

size_t linsweep_value_count(const linsweep_values *values, linsweep_value value) {
    return values_hold(table_of(values), value) ? value_count(table_of(values), value) : 0;
}

linsweep_value linsweep_value_item(const linsweep_values *values, linsweep_value value, size_t index) {
    return index < linsweep_value_count(values, value) ? value_item(table_of(values), value, index)
                                                       : VALUE_NIL;
}
