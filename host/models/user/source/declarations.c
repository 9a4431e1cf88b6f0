/* Declarations of variables, types and functions. */
#include "models/user/source/parser.h"

bool starts_declaration(const Parser *parser) {
    const Token *token = after_attributes(parser->at);
    if (token_is(token, "_Static_assert") || starts_type(parser, token))
        return true;
    /* Two names in a row can only be a declaration with a misspelt type. */
    return token && token->kind == TOKEN_NAME && token->next && token->next->kind == TOKEN_NAME &&
           !token_is_among(token, "return break continue else sizeof ") &&
           !find_among(parser->symbols, token, false);
}

static void parse_designators(Parser *parser) {
    if (!token_is_among(parser->at, ". [ "))
        return;
    while (token_is_among(parser->at, ". [ ")) {
        if (token_is(parser_take(parser), ".")) {
            parser_expect_name(parser);
            continue;
        }
        do
            parse_unevaluated(parser);
        while (parser_accept(parser, "..."));
        parser_expect(parser, "]");
    }
    parser_expect(parser, "=");
}

void parse_initializer(Parser *parser) {
    if (!parser_accept(parser, "{")) {
        parse_assignment(parser);
        return;
    }
    parser_descend(parser);
    while (!parser_accept(parser, "}")) {
        parse_designators(parser);
        parse_initializer(parser);
        if (!token_is(parser->at, "}"))
            parser_expect(parser, ",");
    }
    parser->depth--;
}

static bool is_aggregate(const Type *type) { return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD; }
static const char *zero_of(const Type *type) { return is_aggregate(type) ? "{}" : "0"; }

/* ---- Functions ---- */

/* The tokens before a function's name, without those that say nothing of its result. */
static const char *spell_result_type(Parser *parser, Token *first, const Token *name) {
    const char *text = "";
    for (Token *token = first; (token = after_attributes(token)) != name && token; token = token->next)
        if (!token_is_among(token, "static extern inline __inline __inline__ ( "))
            text = source_format(parser->source, "%s%s ", text, token->text);
    return text;
}

/* A guard that fails jumps to the end of its function, which LINSWEEP_END makes. */
static void parse_function_body(Parser *parser, Symbol *function, Token *first, Declarator declarator) {
    Symbol *outer = parser->symbols;
    Token *opening = parser->at;
    for (const Symbol *parameter = declarator.type->parameters; parameter; parameter = parameter->next)
        declare(parser, &(Token){.text = parameter->name}, parameter->kind, parameter->type);
    parser->function = function;
    function->is_defined = true;
    parse_block(parser);
    parser->function = NULL;
    parser->symbols = outer;
    const Type *result = declarator.type->target;
    const char *end = result->kind == TYPE_VOID
                          ? " LINSWEEP_END_VOID }"
                          : source_format(parser->source, " LINSWEEP_END(%s, %s) }",
                                          spell_result_type(parser, first, declarator.name), zero_of(result));
    parser_wrap(parser, "{ ", opening, parser->previous, end);
}

/* All declarations of one function share a symbol, which has its calls. */
static Symbol *declare_function(Parser *parser, Declarator declarator) {
    Symbol *known = find_among(parser->symbols, declarator.name, false);
    if (!known || known->kind != SYMBOL_FUNCTION)
        return declare(parser, declarator.name, SYMBOL_FUNCTION, declarator.type);
    declarator.name->text = known->spelling;
    return known;
}

/* ---- Variables ---- */

/* Returns a check of its size, which is to follow the declaration, or NULL. */
static const char *declare_variable(Parser *parser, Specifiers specifiers, Declarator declarator) {
    bool is_automatic = parser->function && !specifiers.is_static && declarator.type->space == SPACE_PRIVATE;
    const Symbol *variable = declare(parser, declarator.name, SYMBOL_VARIABLE, declarator.type);
    parser->unevaluated += !is_automatic;
    if (parser_accept(parser, "="))
        parse_initializer(parser);
    else if (is_automatic)
        parser_wrap(parser, "", parser->previous, parser->previous,
                    source_join(parser->source, " = ", zero_of(declarator.type)));
    parser->unevaluated -= !is_automatic;
    if (!is_automatic || !is_aggregate(declarator.type))
        return NULL;
    return source_format(parser->source, " LINSWEEP_CHECK_SIZE(%s)", variable->spelling);
}

static void parse_assertion(Parser *parser) {
    parser_expect(parser, "(");
    do
        parse_unevaluated(parser);
    while (parser_accept(parser, ","));
    parser_expect(parser, ")");
}

void parse_declaration(Parser *parser) {
    Token *first = parser->at;
    bool is_in_for = token_is(parser->previous, "(");
    if (parser_accept(parser, "_Static_assert"))
        parse_assertion(parser);
    if (parser_accept(parser, ";"))
        return;
    Specifiers specifiers = parse_specifiers(parser);
    const char *checks = NULL;
    for (bool goes_on = !token_is(parser->at, ";"); goes_on; goes_on = parser_accept(parser, ",")) {
        Declarator declarator = parse_declarator(parser, specifiers.type);
        if (!declarator.name)
            parser_expected(parser, "a name");
        if (specifiers.is_typedef) {
            declare(parser, declarator.name, SYMBOL_TYPE, declarator.type);
        } else if (declarator.type->kind != TYPE_FUNCTION) {
            checks = source_join(parser->source, checks, declare_variable(parser, specifiers, declarator));
        } else {
            Symbol *function = declare_function(parser, declarator);
            if (parser->function || !token_is(parser->at, "{"))
                continue;
            parse_function_body(parser, function, first, declarator);
            return;
        }
    }
    Token *semicolon = parser_expect(parser, ";");
    parser_wrap(parser, "", semicolon, semicolon, is_in_for ? NULL : checks);
}
