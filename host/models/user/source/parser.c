#include "models/user/source/parser.h"

#include "device/kernels.h"

const Type scalar_type = {.kind = TYPE_SCALAR};

/* What the parser must know of the types that kernels/model.h and kernels/user give to a model. */
static const char prelude[] =
    "typedef int Half, Word, Bits, StepResult; typedef struct { Word word, node; } Value;"
    " typedef struct { Word f, a, b, traits; } Action;"
    "typedef struct { Action action; global Word *state, *progress, *pool; Word choice; } Step;";

_Noreturn void parser_expected(const Parser *parser, const char *what) {
    if (parser->at)
        source_fail(parser->source, parser->at->site, "expected %s before '%s'", what, parser->at->text);
    source_fail(parser->source, parser->previous->site, "expected %s before the end of the model", what);
}

Token *parser_take(Parser *parser) {
    if (!parser->at)
        parser_expected(parser, "more");
    parser->previous = parser->at;
    parser->at = parser->at->next;
    return parser->previous;
}

bool parser_accept(Parser *parser, const char *text) {
    return token_is(parser->at, text) && parser_take(parser);
}

/* What is missing belongs after the token before, which may be on an earlier line. */
Token *parser_expect(Parser *parser, const char *text) {
    if (token_is(parser->at, text))
        return parser_take(parser);
    source_fail(parser->source, parser->previous->site, "expected '%s' before %s", text,
                parser->at ? parser->at->text : "the end of the model");
}

Token *parser_expect_name(Parser *parser) {
    if (!parser->at || parser->at->kind != TOKEN_NAME)
        parser_expected(parser, "a name");
    return parser_take(parser);
}

void parser_descend(Parser *parser) {
    if (++parser->depth > 2 * DEEPEST_NESTING)
        source_fail(parser->source, parser->previous->site, "this is nested too deeply");
}

void parser_wrap(Parser *parser, const char *before, Token *first, Token *last, const char *after) {
    first->before = source_join(parser->source, before, first->before);
    last->after = source_join(parser->source, last->after, after);
}

Symbol *find_among(Symbol *symbols, const Token *name, bool is_tag) {
    while (symbols && ((symbols->kind == SYMBOL_TAG) != is_tag || !token_is(name, symbols->name)))
        symbols = symbols->next;
    return symbols;
}

Symbol *declare(Parser *parser, Token *name, SymbolKind kind, const Type *type) {
    Symbol *symbol = source_allocate(parser->source, sizeof *symbol);
    *symbol = (Symbol){.next = parser->symbols, .name = name->text, .kind = kind, .type = type};
    name->text = symbol->spelling =
        source_join(parser->source, parser->is_prelude ? "" : OWN_PREFIX, name->text);
    parser->symbols = symbol;
    return symbol;
}

Type *derive_type(Parser *parser, TypeKind kind, const Type *target) {
    Type *type = source_allocate(parser->source, sizeof *type);
    *type =
        (Type){.kind = kind, .target = target, .space = kind == TYPE_ARRAY ? target->space : SPACE_PRIVATE};
    return type;
}

/* OpenCL C has no recursion, but not every compiler says so. */
static void check_calls(Parser *parser, Symbol *function) {
    function->visit = BEING_VISITED;
    parser_descend(parser);
    for (const Call *call = function->calls; call; call = call->next) {
        if (call->callee->visit == BEING_VISITED || !call->callee->is_defined)
            source_fail(parser->source, call->site, "%s %s", call->callee->name,
                        call->callee->is_defined ? "is recursive, which OpenCL C does not allow"
                                                 : "is declared but never defined");
        if (call->callee->visit == UNVISITED)
            check_calls(parser, call->callee);
    }
    parser->depth--;
    function->visit = VISITED;
}

static void parse_file(Parser *parser, Token *tokens) {
    parser->at = parser->previous = tokens;
    while (parser->at)
        parse_declaration(parser);
}

void add_guards(Source *source, Token *tokens) {
    Parser parser = {.source = source, .is_prelude = true};
    parse_file(&parser, tokenize(source, prelude, strlen(prelude), 0));
    parser.is_prelude = false;
    parse_file(&parser, tokens);
    const Symbol *step = find_among(parser.symbols, &(Token){.text = "model_step"}, false);
    if (!step || !step->is_defined)
        source_fail(source, 0, "a model needs the function 'static StepResult model_step(Step step)'");
    for (Symbol *symbol = parser.symbols; symbol; symbol = symbol->next)
        if (symbol->visit == UNVISITED)
            check_calls(&parser, symbol);
    text_format(&source->preamble, "#define LINSWEEP_EXTENTS %u\n", parser.extent_count);
    text_format(&source->preamble,
                "#define LINSWEEP_CHECKS_PRIVATE %d\n#define LINSWEEP_CHECKS_CONSTANT %d\n",
                !parser.has_unnamed[SPACE_PRIVATE], !parser.has_unnamed[SPACE_CONSTANT]);
}
