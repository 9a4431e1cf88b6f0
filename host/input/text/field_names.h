/* Which field a name stands for, in JSON and CSV: by --field, or else by the field's own names. */
#ifndef INPUT_TEXT_FIELD_NAMES_H
#define INPUT_TEXT_FIELD_NAMES_H

#include "base/field_list.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The --field options. Zero is none. */
typedef struct {
    uint16_t mapped;                /* a bit for each Field */
    const char *paths[FIELD_COUNT]; /* each ends at a newline */
} FieldMap;

/* `fields` is as in Options, and must outlive the map. Of two paths for one field, the later counts. */
FieldMap field_map_make(const char *fields);

/* Jepsen gives these to operations of any model, so they cannot hold a value. */
static const char *const label_names[] = {"index", "time", "error"};

/* If a record has two names for one field, the closer one counts. */
typedef enum { NAME_IS_OTHER, NAME_IS_SYNONYM, NAME_IS_ALIKE, NAME_IS_EXACT } NameCloseness;

typedef struct {
    uint16_t fields;        /* a bit for each Field that it stands for */
    unsigned closeness : 2; /* a NameCloseness */
    bool is_on_path : 1;    /* a path of --field goes through it */
    bool is_label : 1;      /* it is one of `label_names` */
} NameMeaning;

/* The name of a member of a nested object is its whole path, with dots. */
NameMeaning name_meaning(const FieldMap *map, const char *name, size_t length);

#endif
