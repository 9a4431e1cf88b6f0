/* Primary expressions, and the subscripts, members and calls that follow them. */
#include "models/user/source/parser.h"

/* ---- Calls ---- */

/* After the name of one of the model's functions. */
static void parse_own_call(Parser *parser, Symbol *function) {
    Token *opening = parser_expect(parser, "(");
    opening->after = token_is(parser->at, ")") ? "linsweep_guard" : "linsweep_guard, ";
    if (is_evaluated(parser)) {
        Call *call = source_allocate(parser->source, sizeof *call);
        *call = (Call){parser->function->calls, function, opening->site};
        parser->function->calls = call;
    }
    for (bool goes_on = !token_is(parser->at, ")"); goes_on; goes_on = parser_accept(parser, ","))
        parse_assignment(parser);
    parser_expect(parser, ")");
}

/* Strings in a row, as one without quotes. */
static const char *parse_strings(Parser *parser) {
    const char *text = NULL;
    do {
        if (!parser->at || parser->at->kind != TOKEN_STRING)
            parser_expected(parser, "a string");
        const char *quoted = parser_take(parser)->text;
        text = source_join(parser->source, text, source_copy(parser->source, quoted + 1, strlen(quoted) - 2));
    } while (parser->at && parser->at->kind == TOKEN_STRING);
    return text;
}

/* The host keeps the message of a model_error or a model_limit, and the device gets its number. */
static void parse_message(Parser *parser) {
    Source *source = parser->source;
    Token *first = parser->at;
    char *message = source_join(source, parse_strings(parser), ""), *to = message;
    for (const char *c = message; *c; c++) {
        c += *c == '\\' && (c[1] == '"' || c[1] == '\\');
        *to++ = *c;
    }
    *to = '\0';
    for (Token *token = first; token != parser->at; token = token->next)
        token->text = token == first ? source_format(source, "%zu", source->messages.count) : "";
    source_require(source, ARRAY_PUSH(source->messages, message));
}

/* The letter that ends the format's next conversion, or its closing NUL. */
static const char *next_conversion(const char *format) {
    do {
        format += strcspn(format, "%");
        format += *format ? 1 + strcspn(format + 1, "%diouxXfFeEgGaAcsp") : 0;
    } while (*format == '%' && format++);
    return format;
}

/* A driver takes whatever it finds for the address of a string, so the arguments must suit the format. */
static void parse_printed(Parser *parser) {
    const char *format = next_conversion(parse_strings(parser));
    while (parser_accept(parser, ",")) {
        bool is_string = parser->at && parser->at->kind == TOKEN_STRING;
        if (is_string)
            parse_strings(parser);
        else
            is_string = parse_assignment(parser).type->kind == TYPE_POINTER;
        if (*format == 's' && !is_string)
            source_fail(parser->source, parser->previous->site,
                        "printf's %%s needs a string; print a word with %%u");
        format = *format ? next_conversion(format + 1) : format;
    }
    if (*format)
        source_fail(parser->source, parser->previous->site, "printf has too few arguments for its format");
}

/* After the name of a function that OpenCL or kernels/user defines. */
static void parse_other_call(Parser *parser, const Token *name) {
    parser_expect(parser, "(");
    if (token_is(name, "printf")) {
        parse_printed(parser);
    } else if (token_is_among(name, "model_error model_limit ")) {
        parse_message(parser);
    } else {
        for (bool goes_on = !token_is(parser->at, ")"); goes_on; goes_on = parser_accept(parser, ","))
            if (starts_type(parser, parser->at))
                parse_type_name(parser);
            else if (token_is(name, "done_if"))
                parse_assignment(parser);
            else
                guard_pointer_argument(parser, parse_assignment(parser), !strstr(name->text, "load"));
    }
    parser_expect(parser, ")");
}

/* ---- Primary expressions ---- */

static Expression parse_name(Parser *parser) {
    Token *name = parser_take(parser);
    Symbol *symbol = find_among(parser->symbols, name, false);
    name->text = symbol ? symbol->spelling : name->text;
    if (symbol && symbol->kind == SYMBOL_FUNCTION) {
        parse_own_call(parser, symbol);
        return value_of_type(parser, symbol->type->target, name);
    }
    if (!symbol && token_is(parser->at, "(")) {
        parse_other_call(parser, name);
        return value_of_type(parser, &scalar_type, name);
    }
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return (Expression){&scalar_type, name, name, .is_constant = true};
    return (Expression){symbol->type, name, name, PLACE_VARIABLE, symbol, .space = symbol->type->space};
}

Expression parse_primary(Parser *parser) {
    static const Type string_type = {TYPE_ARRAY, SPACE_CONSTANT, .target = &scalar_type};
    Token *first = parser->at;
    if (!first || first->kind == TOKEN_PUNCTUATION || starts_type(parser, first))
        parser_expected(parser, "an expression");
    if (first->kind == TOKEN_NAME)
        return parse_name(parser);
    if (first->kind != TOKEN_STRING)
        return (Expression){&scalar_type, first, parser_take(parser), .is_constant = true};
    parse_strings(parser);
    return (Expression){&string_type, first, parser->previous, .space = SPACE_CONSTANT};
}

/* ---- Postfix expressions ---- */

static Expression part_of(const Parser *parser, Expression whole, const Type *type) {
    return (Expression){type,        whole.first,    parser->previous,
                        whole.place, whole.variable, .space = whole.space};
}

/* A vector's component has no address, so the whole vector is checked, and as if it were written. */
static Expression guard_vector(Parser *parser, Expression vector) {
    return vector.place == PLACE_POINTED_TO ? guard_write(parser, vector) : vector;
}

/* An open array at the end of a struct in the state may go on as far as the state does. */
static Expression parse_subscript(Parser *parser, Expression base) {
    if (base.type->kind != TYPE_ARRAY)
        base = base.type->kind == TYPE_POINTER ? guard_read(parser, base) : guard_vector(parser, base);
    Token *opening = parser_take(parser);
    if (parse_expression(parser).type->kind == TYPE_POINTER)
        source_fail(parser->source, opening->site,
                    "write the array before the brackets, and the index within");
    Token *closing = parser_expect(parser, "]");
    if (base.type->kind == TYPE_POINTER)
        return pointed_to(parser, base);
    Expression item = part_of(parser, base, base.type->kind == TYPE_ARRAY ? base.type->target : &scalar_type);
    if (is_evaluated(parser) && !(base.type->is_open && base.place == PLACE_POINTED_TO)) {
        parser_wrap(parser, "LINSWEEP_ITEM((", base.first, base.last, ")");
        opening->text = ", (";
        closing->text = "), 0)";
        item.bracket = closing;
    }
    return item;
}

static Expression parse_member(Parser *parser, Expression whole) {
    if (token_is(parser->at, "->")) {
        Expression pointer = guard_read(parser, whole);
        whole = pointed_to(parser, pointer);
        if (whole.type->kind != TYPE_RECORD) {
            parser_wrap(parser, "(*", pointer.first, pointer.last, ")");
            parser->at->text = ".";
        }
    }
    if (whole.type->kind != TYPE_RECORD)
        whole = guard_vector(parser, whole);
    parser_take(parser);
    const Token *name = parser_expect_name(parser);
    const Symbol *member =
        whole.type->kind == TYPE_RECORD ? find_among(*whole.type->members, name, false) : NULL;
    return part_of(parser, whole, member ? member->type : &scalar_type);
}

Expression parse_postfix(Parser *parser, Expression operand) {
    while (token_is_among(parser->at, "[ . -> ++ -- ")) {
        if (token_is(parser->at, "[")) {
            operand = parse_subscript(parser, operand);
        } else if (token_is_among(parser->at, ". -> ")) {
            operand = parse_member(parser, operand);
        } else {
            operand = guard_write(parser, operand);
            operand.last = parser_take(parser);
        }
    }
    return operand;
}
