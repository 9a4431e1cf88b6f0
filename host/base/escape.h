/* Escapes text from the input, so that it cannot act as a control sequence or as markup where it is shown.
 * The result is always valid UTF-8: a byte that is not part of a character becomes the four characters
 * \xNN, so that different names stay different. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/text.h"

typedef enum {
    ESCAPE_TERMINAL, /* one line: controls, newlines and changes of direction are spelled out */
    ESCAPE_MARKUP,   /* HTML or XML, as content or as a quoted attribute; keeps newlines and tabs */
    ESCAPE_JSON,     /* the inside of a JSON string */
    ESCAPE_SCRIPT    /* the inside of a JSON string that is itself inside an HTML <script> */
} Escaping;

void escape_add(Text *text, Escaping escaping, const char *string);

/* A piece of escaped output. `bytes` points into the input, at a constant, or at `spelled`. */
typedef struct {
    const char *bytes;
    size_t length;
    char spelled[sizeof "\\uffff"];
} EscapedPiece;

/* For writers that must not allocate: takes the next piece off the front of `*string`. False at its end. */
bool escape_next(const char **string, Escaping escaping, EscapedPiece *piece);

#endif
