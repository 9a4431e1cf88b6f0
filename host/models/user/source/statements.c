/* Statements. Each loop's condition counts a turn, and so does each goto, since it may make a loop. */
#include "models/user/source/parser.h"

static void parse_statement(Parser *parser);

static Expression parse_enclosed(Parser *parser) {
    parser_expect(parser, "(");
    Expression expression = parse_expression(parser);
    parser_expect(parser, ")");
    return expression;
}

static void count_turns(Parser *parser, Expression condition) {
    parser_wrap(parser, "LINSWEEP_TURN, ", condition.first, condition.last, "");
}

static void parse_up_to(Parser *parser, const char *end) {
    parser->last_statement = token_is(parser->at, end) ? &scalar_type : parse_expression(parser).type;
    parser_expect(parser, end);
}

static void parse_for(Parser *parser) {
    Symbol *outer = parser->symbols;
    parser_expect(parser, "(");
    if (starts_declaration(parser))
        parse_declaration(parser);
    else
        parse_up_to(parser, ";");
    if (token_is(parser->at, ";"))
        parser_wrap(parser, "LINSWEEP_TURN, true", parser->at, parser->at, "");
    else
        count_turns(parser, parse_expression(parser));
    parser_expect(parser, ";");
    parse_up_to(parser, ")");
    parse_statement(parser);
    parser->symbols = outer;
}

/* A chain of else-if may be long, so it is followed without recursion. */
static void parse_if(Parser *parser) {
    do {
        parse_enclosed(parser);
        parse_statement(parser);
        if (!parser_accept(parser, "else"))
            return;
    } while (parser_accept(parser, "if"));
    parse_statement(parser);
}

static bool accept_label(Parser *parser) {
    if (parser_accept(parser, "case")) {
        do
            parse_unevaluated(parser);
        while (parser_accept(parser, "..."));
    } else if (parser->at && parser->at->kind == TOKEN_NAME && token_is(parser->at->next, ":")) {
        parser_take(parser);
    } else {
        return false;
    }
    parser_expect(parser, ":");
    return true;
}

static void parse_statement(Parser *parser) {
    parser_descend(parser);
    while (accept_label(parser))
        continue;
    Token *first = parser->at;
    if (token_is(first, "{")) {
        parse_block(parser);
    } else if (parser_accept(parser, "if")) {
        parse_if(parser);
    } else if (parser_accept(parser, "for")) {
        parse_for(parser);
    } else if (parser_accept(parser, "while")) {
        count_turns(parser, parse_enclosed(parser));
        parse_statement(parser);
    } else if (parser_accept(parser, "do")) {
        parse_statement(parser);
        parser_expect(parser, "while");
        count_turns(parser, parse_enclosed(parser));
        parser_expect(parser, ";");
    } else if (parser_accept(parser, "switch")) {
        parse_enclosed(parser);
        parse_statement(parser);
    } else if (parser_accept(parser, "goto")) {
        parser_expect_name(parser);
        parser_wrap(parser, "{ LINSWEEP_TURN; ", first, parser_expect(parser, ";"), " }");
    } else if (starts_declaration(parser)) {
        parse_declaration(parser);
    } else {
        if (token_is_among(first, "return break continue "))
            parser_take(parser);
        parse_up_to(parser, ";");
    }
    parser->depth--;
}

void parse_block(Parser *parser) {
    Symbol *outer = parser->symbols;
    parser_expect(parser, "{");
    while (parser->at && !token_is(parser->at, "}"))
        parse_statement(parser);
    parser_expect(parser, "}");
    parser->symbols = outer;
}
