/* A recursive-descent parser for EDN, and for the other forms that Clojure prints. */
#ifndef INPUT_EDN_FORMS_H
#define INPUT_EDN_FORMS_H

#include "base/array.h"
#include "history/value.h"

typedef enum { EDN_OK, EDN_CUT_OFF, EDN_MALFORMED, EDN_NO_MEMORY } EdnError;

/* A parser at some place in a text. Zero it and set `values`; its memory is reused from text to text. */
typedef struct {
    const char *at, *end;
    Values *values;
    EdnError error;
    const char *problem; /* a constant that describes the error */
    unsigned depth;
    ARRAY(Value) items; /* a stack of the items of the collections that are open */
    Text scratch;
} Edn;

static inline void edn_start(Edn *edn, const char *at, const char *end) {
    edn->at = at;
    edn->end = end;
    edn->error = EDN_OK;
    edn->depth = 0;
    edn->items.count = 0;
}

/* Both move past the next form. Skipping requires only that brackets and quotes balance. On an error, they
 * return VALUE_ABSENT and false. */
Value edn_read(Edn *edn);
bool edn_skip(Edn *edn);

/* Notes an error, and returns VALUE_ABSENT. */
Value edn_fail(Edn *edn, EdnError error, const char *problem);
void edn_free(Edn *edn);

enum { CLASS_TOKEN, CLASS_SPACE, CLASS_DELIMITER };
extern const uint8_t edn_classes[256];

static inline bool edn_is_space(char c) { return edn_classes[(uint8_t)c] == CLASS_SPACE; }

static inline const char *edn_skip_space(const char *at, const char *end) {
    while (at < end && edn_is_space(*at))
        at++;
    return at;
}

bool edn_skip_comments(Edn *edn); /* the rare part of edn_skip_blank */

/* Passes over white space, comments and discarded forms. False on an error. */
static inline bool edn_skip_blank(Edn *edn) {
    const char *at = edn->at = edn_skip_space(edn->at, edn->end);
    return at == edn->end || (*at != ';' && *at != '#') || edn_skip_comments(edn);
}

static inline const char *edn_token_end(const char *at, const char *end) {
    while (at < end && edn_classes[(uint8_t)*at] == CLASS_TOKEN)
        at++;
    return at;
}

#endif
