/* C's preprocessing tokens. Any byte that starts no other is a token by itself, since it may lie in a part
 * that #if leaves out. */
#include "models/user/source/source.h"

#include <ctype.h>

enum { MOST_TOKENS = 1 << 20 };

static const char blanks[] = " \t\v\f";

/* A no-break space comes with code that was copied from a web page. One in a string is kept. */
static void blank_no_break_spaces(char *text) {
    for (bool is_quoted = false; *text; text++) {
        if (*text == '\n' || (*text == '"' && !(is_quoted && text[-1] == '\\')))
            is_quoted = *text == '"' && !is_quoted;
        if (!is_quoted && strncmp(text, "\xc2\xa0", 2) == 0)
            text[0] = text[1] = ' ';
    }
}

/* Ends every line with \n, and joins those that end in a backslash. The line breaks that this removes come
 * after the joined line, so later lines keep their numbers. */
static const char *join_lines(Source *source, const char *text, size_t length) {
    char *joined = source_allocate(source, length + 2), *to = joined;
    size_t removed = 0;
    for (const char *at = text, *end = text + length; at < end; at++) {
        if (*at != '\n' && *at != '\r') {
            *to++ = *at;
            continue;
        }
        bool goes_on = at > text && at[-1] == '\\';
        at += *at == '\r' && at + 1 < end && at[1] == '\n';
        to -= goes_on;
        for (removed++; !goes_on && removed; removed--)
            *to++ = '\n';
    }
    *to = '\n';
    to[1] = '\0';
    blank_no_break_spaces(joined);
    return joined;
}

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80; }
static bool starts_comment(const char *at) { return at[0] == '/' && (at[1] == '/' || at[1] == '*'); }

/* NULL if the line ends first. */
static const char *end_of_quotation(const char *start) {
    const char *at = start + 1;
    for (; *at != *start && *at != '\n'; at++)
        at += *at == '\\' && at[1] != '\n';
    return *at == *start ? at + 1 : NULL;
}

static const char *end_of_number(const char *at) {
    while (is_in_name(*at) || *at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static const char *end_of_pragma(const char *at) {
    while (*at != '\n' && !starts_comment(at))
        at = *at == '"' && end_of_quotation(at) ? end_of_quotation(at) : at + 1;
    return at;
}

static const char *end_of_token(const char *at, TokenKind *kind) {
    static const char *const operators[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                            "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                            "*=",  "/=",  "%=",  "&=", "|=", "^=", "##"};
    if (isdigit((unsigned char)at[*at == '.'])) {
        *kind = TOKEN_NUMBER;
        return end_of_number(at);
    }
    if (is_in_name(*at)) {
        for (*kind = TOKEN_NAME; is_in_name(*at);)
            at++;
        return at;
    }
    if ((*at == '"' || *at == '\'') && end_of_quotation(at)) {
        *kind = *at == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        return end_of_quotation(at);
    }
    *kind = TOKEN_PUNCTUATION;
    for (size_t i = 0; i < LENGTH(operators); i++)
        if (strncmp(at, operators[i], strlen(operators[i])) == 0)
            return at + strlen(operators[i]);
    return at + 1;
}

/* Passes over blanks and comments, and notes them in the token that will follow. */
static const char *skip_space(Source *source, const char *at, Token *next) {
    while (*at && (*at == '\n' || strchr(blanks, *at) || starts_comment(at))) {
        const char *end = *at != '/' ? at + 1 : at[1] == '/' ? strchr(at, '\n') : strstr(at + 2, "*/");
        if (!end)
            source_fail(source, next->site, "this comment has no end");
        end += *at == '/' && at[1] == '*' ? 2 : 0;
        next->starts_line |= *at == '\n';
        next->follows_space = true;
        for (; at < end; at++)
            next->site += *at == '\n';
    }
    return at;
}

static bool opens_own_pragma(const Token *line, const Token *last) {
    return token_is(line, "#") && token_is(line->next, "pragma") && line->next->next == last &&
           token_is(last, "linsweep");
}

Token *tokenize(Source *source, const char *text, size_t length, Site first_line) {
    TokenList list = {0};
    Token next = {.site = first_line, .starts_line = true};
    const Token *line = NULL; /* its first token */
    for (const char *at = join_lines(source, text, length); *(at = skip_space(source, at, &next));) {
        next.kind = TOKEN_PRAGMA;
        const char *end = !next.starts_line && opens_own_pragma(line, list.last)
                              ? end_of_pragma(at)
                              : end_of_token(at, &next.kind);
        next.text = source_copy(source, at, (size_t)(end - at));
        tokens_append(&list, token_copy(source, &next));
        line = next.starts_line ? list.last : line;
        next = (Token){.site = next.site};
        at = end;
    }
    return list.first;
}

Token *token_copy(Source *source, const Token *token) {
    if (++source->token_count > MOST_TOKENS)
        source_fail(source, token->site, "the model grows too large as its macros and files are expanded");
    Token *copy = source_allocate(source, sizeof *copy);
    *copy = *token;
    copy->next = NULL;
    return copy;
}

void tokens_append(TokenList *list, Token *token) {
    token->next = NULL;
    *(list->last ? &list->last->next : &list->first) = token;
    list->last = token;
}

bool token_is_among(const Token *token, const char *words) {
    size_t length = token ? strlen(token->text) : 0;
    for (const char *word = words; length && *word; word = strchr(word, ' ') + 1)
        if (strncmp(word, token->text, length) == 0 && word[length] == ' ')
            return true;
    return false;
}

int token_precedence(const Token *token) {
    static const char *const levels[] = {"|| ",    "&& ",        "| ",     "^ ",   "& ",
                                         "== != ", "< > <= >= ", "<< >> ", "+ - ", "* / % "};
    for (size_t i = 0; i < LENGTH(levels); i++)
        if (token_is_among(token, levels[i]))
            return (int)i + 1;
    return 0;
}
