/* A model's source on its way to the OpenCL compiler.
 *
 *     tokens.c       splits a file into tokens
 *     preprocess.c   obeys the directives, with macros.c and conditions.c
 *     parser.h       adds the guards of kernels/user/guard.cl, and gives the model's names a prefix
 *     emit.c         writes the tokens out, on the lines that they came from
 *
 * So the compiler gets one text that includes nothing, and which can be the key of a cache.
 *
 * Everything is allocated in the source's arena. The first mistake ends the work with a longjmp to
 * `on_mistake`, which therefore leaks nothing. */
#ifndef MODELS_USER_SOURCE_H
#define MODELS_USER_SOURCE_H

#include "base/arena.h"
#include "base/array.h"
#include "base/text.h"
#include "linsweep.h"
#include "user/layout.h"

#include <setjmp.h>
#include <string.h>

typedef Word Site; /* a file's number and a line: see SITE_LINE_BITS */

typedef enum {
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATION,
    TOKEN_PRAGMA,   /* what follows "#pragma linsweep" on its line, which is EDN and not C */
    TOKEN_MACRO_END /* only within macros.c */
} TokenKind;

typedef struct Macro Macro;

typedef struct Token {
    struct Token *next;
    const char *text;
    TokenKind kind;
    Site site;
    bool starts_line, follows_space;
    bool is_final;              /* it named a macro within that macro's expansion, so it is never expanded */
    Macro *ended;               /* by a TOKEN_MACRO_END */
    const char *before, *after; /* what the parser has put around it, or NULL */
} Token;

typedef struct {
    Token *first, *last;
} TokenList;

typedef struct {
    Arena arena;
    jmp_buf on_mistake;
    linsweep_status status;
    linsweep_error *error;

    ARRAY(const char *) files;    /* the model's own is the first */
    ARRAY(const char *) messages; /* of its calls of model_error and model_limit */
    uint64_t digest;              /* of the bytes of all its files */
    size_t token_count;
    Macro *macros;
    Text preamble; /* directives that must come before the guards, such as its "#pragma OPENCL" */
} Source;

enum { LARGEST_FILE = 1 << 20, DEEPEST_NESTING = 200 };

static inline Word site_line(Site site) { return site & ((1U << SITE_LINE_BITS) - 1); }
static inline Word site_file(Site site) { return site >> SITE_LINE_BITS; }

/* ---- source.c. None of these returns if memory runs out. ---- */

_Noreturn void source_fail(Source *source, Site site, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void source_require(Source *source, bool has_memory);
void *source_allocate(Source *source, size_t size); /* zeroed */
char *source_join(Source *source, const char *first, const char *second);
char *source_copy(Source *source, const char *text, size_t length);
char *source_format(Source *source, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A file's bytes, or NULL with the reason in errno. It reads one more than LARGEST_FILE at most. */
char *source_read_file(Source *source, const char *path, size_t *length);
void source_free(Source *source);

/* ---- tokens.c ---- */

Token *tokenize(Source *source, const char *text, size_t length, Site first_line);
Token *token_copy(Source *source, const Token *token); /* on its own */
void tokens_append(TokenList *list, Token *token);     /* one, which is cut from any that follow it */
/* Whether it is one of some words with a space after each, as in "do for while ". */
bool token_is_among(const Token *token, const char *words);
/* How tightly it binds as a binary operator, from 1 for ||; or 0. */
int token_precedence(const Token *token);

static inline bool token_is(const Token *token, const char *text) {
    return token && strcmp(token->text, text) == 0;
}

/* ---- The stages ---- */

typedef void PragmaHandler(void *context, const Token *pragma);

/* The tokens of a file with this text, and of those that it includes. */
TokenList preprocess(Source *source, const char *path, const char *text, size_t length,
                     PragmaHandler *handler, void *context);

/* Edits the tokens. */
void add_guards(Source *source, Token *tokens);

void emit_tokens(const Source *source, const Token *tokens, Text *text);

#endif
