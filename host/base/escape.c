#include "base/escape.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Printable ASCII that means nothing special to any destination. */
static inline bool is_plain(unsigned char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<' && byte != '>' &&
           byte != '&' && byte != '\'';
}

/* Returns the length of the UTF-8 character at `bytes`, or 0 if none starts there (RFC 3629). */
static size_t decode(const unsigned char *bytes, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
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
    length = decode(bytes, &code);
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
