/* The directives of a model's files. */
#include "models/user/source/macros.h"

#include <errno.h>
#include <xxhash.h>

enum { MOST_FILES = 256 };

/* A file that has said "#pragma once". Its bytes stand for it, since several paths may lead to it. */
typedef struct OnceOnly {
    struct OnceOnly *next;
    uint64_t digest;
} OnceOnly;

typedef struct {
    Source *source;
    TokenList output;
    PragmaHandler *handler;
    void *context;
    OnceOnly *once_only;
} Preprocessor;

/* An #if whose #endif is yet to come. */
typedef struct Conditional {
    struct Conditional *outer;
    Site site;
    bool is_taken; /* the current branch */
    bool is_over;  /* no later branch can be */
} Conditional;

typedef struct {
    uint64_t digest;
    Conditional *conditional;
} File;

static void read_file(Preprocessor *preprocessor, const char *path, const char *text, size_t length);

static bool is_skipping(const File *file) { return file->conditional && !file->conditional->is_taken; }

static const char *name_after(Source *source, const Token *directive) {
    if (!directive->next || directive->next->kind != TOKEN_NAME)
        source_fail(source, directive->site, "#%s needs a name", directive->text);
    return directive->next->text;
}

static void follow_conditional(Source *source, File *file, Token *directive) {
    if (token_is_among(directive, "if ifdef ifndef ")) {
        Conditional *opened = source_allocate(source, sizeof *opened);
        *opened = (Conditional){file->conditional, directive->site, .is_over = is_skipping(file)};
        file->conditional = opened;
    }
    Conditional *conditional = file->conditional;
    if (!conditional)
        source_fail(source, directive->site, "this #%s has no #if", directive->text);
    if (token_is(directive, "endif"))
        file->conditional = conditional->outer;
    else if (conditional->is_over || token_is(directive, "else"))
        conditional->is_taken = !conditional->is_over;
    else if (token_is_among(directive, "if elif "))
        conditional->is_taken = condition_holds(source, directive->next, directive->site);
    else
        conditional->is_taken =
            macro_is_defined(source, name_after(source, directive)) == token_is(directive, "ifdef");
    conditional->is_over |= conditional->is_taken;
}

static const char *spell(Source *source, const Token *tokens) {
    const char *text = "";
    for (const Token *token = tokens; token && strlen(text) < FILENAME_MAX; token = token->next)
        text = source_format(source, "%s%s%s", text, token != tokens && token->follows_space ? " " : "",
                             token->text);
    return text;
}

/* The file is looked for beside the one that includes it, and then in the current folder. */
static void include(Preprocessor *preprocessor, Token *directive) {
    Source *source = preprocessor->source;
    TokenList operand = {0};
    expand_macros(source, directive->next, &operand);
    const char *quoted = spell(source, operand.first);
    if (strlen(quoted) < 3 || !strchr("\"<", *quoted))
        source_fail(source, directive->site, "#include needs a file's name in quotes");
    if (source->files.count == MOST_FILES)
        source_fail(source, directive->site, "too many files are included; does one include itself?");
    const char *name = source_copy(source, quoted + 1, strlen(quoted) - 2), *path = name;
    const char *includer = source->files.items[site_file(directive->site)], *slash = strrchr(includer, '/');
    if (slash && *name != '/')
        path = source_format(source, "%.*s/%s", (int)(slash - includer), includer, name);
    size_t length;
    const char *text = source_read_file(source, path, &length);
    if (!text && errno == ENOENT && (text = source_read_file(source, name, &length)))
        path = name;
    if (!text)
        source_fail(source, directive->site, "cannot include %s: %s", path, strerror(errno));
    read_file(preprocessor, path, text, length);
}

/* Other pragmas, such as unroll, change no result and are dropped. */
static void follow_pragma(Preprocessor *preprocessor, const File *file, const Token *words) {
    Source *source = preprocessor->source;
    if (token_is(words, "linsweep")) {
        preprocessor->handler(preprocessor->context,
                              words->next ? words->next : &(Token){.text = "", .site = words->site});
    } else if (token_is(words, "OPENCL")) {
        text_format(&source->preamble, "#pragma %s\n", spell(source, words));
    } else if (token_is(words, "once")) {
        OnceOnly *once = source_allocate(source, sizeof *once);
        *once = (OnceOnly){preprocessor->once_only, file->digest};
        preprocessor->once_only = once;
    }
}

/* From the token after the #. */
static void follow_directive(Preprocessor *preprocessor, File *file, Token *directive) {
    Source *source = preprocessor->source;
    if (token_is_among(directive, "if ifdef ifndef elif else endif ")) {
        follow_conditional(source, file, directive);
    } else if (is_skipping(file) || token_is_among(directive, "line warning ")) {
        return;
    } else if (token_is(directive, "define")) {
        name_after(source, directive);
        macro_define(source, directive->next);
    } else if (token_is(directive, "undef")) {
        macro_undefine(source, name_after(source, directive));
    } else if (token_is(directive, "include")) {
        include(preprocessor, directive);
    } else if (token_is(directive, "pragma")) {
        follow_pragma(preprocessor, file, directive->next);
    } else if (token_is(directive, "error")) {
        source_fail(source, directive->site, "#%s", spell(source, directive));
    } else {
        source_fail(source, directive->site, "there is no directive #%s", directive->text);
    }
}

static bool starts_directive(const Token *token) { return token->starts_line && token_is(token, "#"); }

/* Cuts off a directive, or all that comes before the next one. Returns the rest. */
static Token *cut_part(Token *first) {
    Token *last = first;
    while (last->next && !(starts_directive(first) ? last->next->starts_line : starts_directive(last->next)))
        last = last->next;
    Token *rest = last->next;
    last->next = NULL;
    return rest;
}

static void read_file(Preprocessor *preprocessor, const char *path, const char *text, size_t length) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Source *source = preprocessor->source;
    File file = {.digest = XXH3_64bits(text, length)};
    for (const OnceOnly *once = preprocessor->once_only; once; once = once->next)
        if (once->digest == file.digest)
            return;
    Site first_line = (Site)source->files.count << SITE_LINE_BITS | 1;
    source_require(source, ARRAY_PUSH(source->files, path));
    source->digest = XXH3_64bits_withSeed(text, length, source->digest);
    if (length > LARGEST_FILE || strlen(text) != length)
        source_fail(source, first_line, "a model is UTF-8 text of at most 1 MiB");
    size_t mark = strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
    for (Token *part = tokenize(source, text + mark, length - mark, first_line), *rest; part; part = rest) {
        rest = cut_part(part);
        if (starts_directive(part) && part->next)
            follow_directive(preprocessor, &file, part->next);
        else if (!starts_directive(part) && !is_skipping(&file))
            expand_macros(source, part, &preprocessor->output);
    }
    if (file.conditional)
        source_fail(source, file.conditional->site, "this #if has no #endif");
}

/* A macro that stands for itself is left to the compiler, but #ifdef knows of it. */
static void define_standard_macros(Source *source) {
    static const char *const numbered[][2] = {{"__OPENCL_VERSION__", "120"},
                                              {"__OPENCL_C_VERSION__", "120"},
                                              {"CL_VERSION_1_0", "100"},
                                              {"CL_VERSION_1_1", "110"},
                                              {"CL_VERSION_1_2", "120"}};
    static const char *const known[] = {"NIL", "FALSE", "TRUE", "NONE", "INT_MIN", "INT_MAX", "UINT_MAX"};
    for (size_t i = 0; i < LENGTH(numbered); i++)
        macro_define_as(source, numbered[i][0], numbered[i][1]);
    for (size_t i = 0; i < LENGTH(known); i++)
        macro_define_as(source, known[i], known[i]);
}

TokenList preprocess(Source *source, const char *path, const char *text, size_t length,
                     PragmaHandler *handler, void *context) {
    Preprocessor preprocessor = {.source = source, .handler = handler, .context = context};
    define_standard_macros(source);
    read_file(&preprocessor, path, text, length);
    return preprocessor.output;
}
