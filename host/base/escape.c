#include "base/escape.h"

#include "base/utf8.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Printable ASCII that means nothing special to any destination. */
static inline bool is_plain(unsigned char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<' && byte != '>' &&
           byte != '&' && byte != '\'';
}

/* Controls, separators of lines, changes of direction, and the two characters that XML forbids. */
static bool is_unprintable(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

/* The destination's own way to write a character, or NULL if it has none. */
static const char *spelling(uint32_t code, Escaping escaping) {
    enum { ASCII = 128 };
    static const char *const spellings[][ASCII] = {
        [ESCAPE_TERMINAL] = {['\n'] = "\\n", ['\t'] = "\\t", ['\r'] = "\\r"},
        [ESCAPE_MARKUP] = {['\n'] = "&#10;",
                           ['\t'] = "&#9;",
                           ['"'] = "&quot;",
                           ['\''] = "&#39;",
                           ['&'] = "&amp;",
                           ['<'] = "&lt;",
                           ['>'] = "&gt;"},
        [ESCAPE_JSON] = {['\n'] = "\\n", ['\t'] = "\\t", ['"'] = "\\\"", ['\\'] = "\\\\"},
        [ESCAPE_SCRIPT] = {['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c"},
    };
    return code < ASCII ? spellings[escaping][code] : NULL;
}

bool escape_next(const char **string, Escaping escaping, EscapedPiece *piece) {
    const unsigned char *bytes = (const unsigned char *)*string;
    size_t length = 0;
    while (is_plain(bytes[length]))
        length++;
    piece->bytes = *string;
    piece->length = length;
    *string += length;
    if (length || !*bytes)
        return length != 0;

    uint32_t code;
    length = utf8_decode(bytes, &code);
    *string += length ? length : 1;
    const char *spelled = length ? spelling(code, escaping) : NULL;
    if (!length) {
        bool json = escaping == ESCAPE_JSON || escaping == ESCAPE_SCRIPT;
        snprintf(piece->spelled, sizeof piece->spelled, "%s\\x%02x", json ? "\\" : "", *bytes);
        spelled = piece->spelled;
    } else if (!spelled && is_unprintable(code)) {
        snprintf(piece->spelled, sizeof piece->spelled, "\\u%04x", (uint16_t)code);
        spelled = piece->spelled;
    }
    if (spelled)
        piece->bytes = spelled;
    piece->length = spelled ? strlen(spelled) : length;
    return true;
}

void escape_add(Text *text, Escaping escaping, const char *string) {
    for (EscapedPiece piece; escape_next(&string, escaping, &piece);)
        text_append(text, piece.bytes, piece.length);
}
