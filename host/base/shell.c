#include "base/shell.h"

#include "base/escape.h"

#include <ctype.h>
#include <string.h>

static bool is_printable(const char *word) {
    const char *before = word;
    for (EscapedPiece piece; escape_next(&word, ESCAPE_TERMINAL, &piece); before = word)
        if (piece.bytes != before)
            return false;
    return true;
}

static void add_spelled_out(Text *text, const char *word) {
    text_add(text, "$'");
    for (const unsigned char *at = (const unsigned char *)word; *at; at++)
        text_format(text, *at >= ' ' && *at <= '~' && *at != '\'' && *at != '\\' ? "%c" : "\\%03o", *at);
    text_add(text, "'");
}

void add_shell_word(Text *text, const char *word) {
    if (!is_printable(word)) {
        add_spelled_out(text, word);
        return;
    }
    bool is_plain = isalnum((unsigned char)*word) || *word == '/' || *word == '.';
    for (const char *at = word; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("+-./_", *at);
    text_add(text, is_plain ? "" : "'");
    for (const char *at = word; *at; at++)
        if (*at == '\'')
            text_add(text, "'\\''");
        else
            text_append(text, at, 1);
    text_add(text, is_plain ? "" : "'");
}
