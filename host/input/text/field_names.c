#include "input/text/field_names.h"

#include "base/array.h"
#include "input/fields.h"

#include <string.h>

/* Porcupine's names, where they are not linsweep's, and those that its users' recorders write. */
static const struct {
    const char *name;
    Field field;
} synonyms[] = {{"client_id", FIELD_PROCESS}, {"call_time", FIELD_CALL}, {"return_time", FIELD_RETURN}};

FieldMap field_map_make(const char *fields) {
    FieldMap map = {0};
    for (const char *line = fields; line && *line; line = strchr(line, '\n') + 1) {
        size_t length = strcspn(line, "=");
        for (Field field = 0; field < FIELD_COUNT; field++)
            if (strlen(field_name(field)) == length && memcmp(field_name(field), line, length) == 0) {
                map.mapped |= 1U << field;
                map.paths[field] = line + length + 1;
            }
    }
    return map;
}

static bool joins_words(char c) { return c == '_' || c == '-' || c == ' '; }
static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

/* If the known name starts with this one, but for letter case and what joins their words, returns the rest of
 * it; else NULL. */
static const char *after_name(const char *known, const char *name, size_t length) {
    for (const char *end = name + length;; known++, name++) {
        while (joins_words(*known))
            known++;
        while (name < end && joins_words(*name))
            name++;
        if (name == end)
            return known;
        if (!*known || *known == '\n' || lower(*known) != lower(*name))
            return NULL;
    }
}

/* The known name ends at a NUL or a newline. */
static NameCloseness closeness(const char *known, const char *name, size_t length) {
    const char *rest = after_name(known, name, length);
    if (!rest || (*rest && *rest != '\n'))
        return NAME_IS_OTHER;
    return (size_t)(rest - known) == length && memcmp(known, name, length) == 0 ? NAME_IS_EXACT
                                                                                : NAME_IS_ALIKE;
}

static void add_meaning(NameMeaning *meaning, Field field, NameCloseness how) {
    if (how == NAME_IS_OTHER)
        return;
    meaning->fields |= 1U << field;
    meaning->closeness = MAX((NameCloseness)meaning->closeness, how);
}

NameMeaning name_meaning(const FieldMap *map, const char *name, size_t length) {
    NameMeaning meaning = {0};
    for (size_t i = 0; i < LENGTH(label_names); i++)
        meaning.is_label |= closeness(label_names[i], name, length) != NAME_IS_OTHER;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!map->paths[field])
            continue;
        add_meaning(&meaning, field, closeness(map->paths[field], name, length));
        const char *rest = after_name(map->paths[field], name, length);
        meaning.is_on_path |= rest && *rest == '.';
    }
    if (meaning.fields || meaning.is_on_path)
        return meaning;
    for (Field field = 0; field < FIELD_COUNT; field++)
        add_meaning(&meaning, field, closeness(field_name(field), name, length));
    for (size_t i = 0; i < LENGTH(synonyms); i++)
        add_meaning(&meaning, synonyms[i].field,
                    MIN(closeness(synonyms[i].name, name, length), NAME_IS_SYNONYM));
    meaning.fields &= ~map->mapped; /* those are found nowhere else */
    return meaning;
}
