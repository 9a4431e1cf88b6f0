/* All the objects of a history that is being followed, by key. Those that are idle are packed. */
#ifndef FOLLOW_OBJECT_TABLE_H
#define FOLLOW_OBJECT_TABLE_H

#include "follow/trim.h"
#include "history/transfer.h"

/* Exactly one is set. */
typedef struct {
    LiveObject *live;
    uint8_t *packed;
} ObjectSlot;

/* A zeroed table is empty. */
typedef struct {
    Index keys;
    ARRAY(ObjectSlot) slots; /* by a key's number */
    Words live;              /* the numbers of those that are not packed */
    uint64_t packed_bytes;
    uint64_t packed_nil_dependent; /* how many of the packed ones have `needs_nil_reads` */
} ObjectTable;

static inline LiveObject *live_object_at(const ObjectTable *table, size_t index) {
    return table->slots.items[table->live.items[index]].live;
}

/* Adds it or unpacks it, if need be. NULL without memory. */
LiveObject *object_table_find(Workspace *workspace, ObjectTable *table, Value key);

/* Trims every object, and packs those that are idle and small. */
void object_table_trim(Workspace *workspace, ObjectTable *table, Trimming *trimming);

/* Replaces every value by its copy in another table. False without memory. */
bool object_table_transfer(ObjectTable *table, Transfer *transfer);

uint64_t object_table_bytes(const ObjectTable *table);
void object_table_free(ObjectTable *table);

#endif
