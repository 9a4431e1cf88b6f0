/* Specifiers and declarators. */
#include "models/user/source/parser.h"

static const char arithmetic[] = "char short int long float double signed unsigned _Bool ";
static const char qualifiers[] =
    "const volatile restrict __restrict __restrict__ global __global constant __constant "
    "private __private local __local ";
static const char storage[] = "typedef static extern inline __inline __inline__ register auto ";
static const char typeofs[] = "typeof __typeof __typeof__ ";

/* Those that a model may also use as names of its own. */
static bool is_opencl_type(const Token *token) {
    static const char scalars[] = "bool half char uchar short ushort int uint long ulong float double ";
    char stem[sizeof "ushort"] = "";
    size_t length = strcspn(token->text, "123468");
    memcpy(stem, token->text, length < sizeof stem ? length : 0);
    return token_is_among(token, "size_t ptrdiff_t intptr_t uintptr_t ") ||
           (token_is_among(&(Token){.text = stem}, scalars) &&
            (!token->text[length] || token_is_among(&(Token){.text = token->text + length}, "2 3 4 8 16 ")));
}

static bool names_type(const Parser *parser, const Token *token) {
    const Symbol *symbol = find_among(parser->symbols, token, false);
    return symbol ? symbol->kind == SYMBOL_TYPE : is_opencl_type(token);
}

bool starts_type(const Parser *parser, const Token *token) {
    return token && token->kind == TOKEN_NAME &&
           (token_is_among(token, arithmetic) || token_is_among(token, qualifiers) ||
            token_is_among(token, storage) || token_is_among(token, typeofs) ||
            token_is_among(token, "void struct union enum ") || names_type(parser, token));
}

Token *after_attributes(Token *token) {
    while (token && token_is(token, "__attribute__")) {
        token = token->next;
        for (int depth = 0; token && (depth || token_is(token, "("));) {
            depth += token_is(token, "(") - token_is(token, ")");
            token = token->next;
        }
    }
    return token;
}

/* An attribute's arguments may name the model's constants. */
static bool accept_attributes(Parser *parser) {
    const Token *first = parser->at, *end = after_attributes(parser->at);
    for (int depth = 0; parser->at != end;) {
        Token *token = parser_take(parser);
        const Symbol *symbol = depth > 2 ? find_among(parser->symbols, token, false) : NULL;
        depth += token_is(token, "(") - token_is(token, ")");
        token->text = symbol ? symbol->spelling : token->text;
    }
    return first != end;
}

static bool accept_qualifier(Parser *parser, AddressSpace *space) {
    if (!token_is_among(parser->at, qualifiers))
        return accept_attributes(parser);
    const Token *token = parser_take(parser);
    if (token_is_among(token, "global __global "))
        *space = SPACE_GLOBAL;
    if (token_is_among(token, "constant __constant "))
        *space = SPACE_CONSTANT;
    return true;
}

/* ---- Specifiers ---- */

static void parse_enumerators(Parser *parser) {
    while (!parser_accept(parser, "}")) {
        Token *name = parser_expect_name(parser);
        if (parser_accept(parser, "="))
            parse_unevaluated(parser);
        declare(parser, name, SYMBOL_CONSTANT, &scalar_type);
        if (!token_is(parser->at, "}"))
            parser_expect(parser, ",");
    }
}

static void add_member(Parser *parser, const Type *record, const char *name, const Type *type) {
    Symbol *member = source_allocate(parser->source, sizeof *member);
    *member = (Symbol){.next = *record->members, .name = name, .type = type};
    *record->members = member;
}

/* The members of a record without a name count as those of the one around it. */
static void parse_members(Parser *parser, const Type *record) {
    while (!parser_accept(parser, "}")) {
        const Type *base = token_is(parser->at, ";") ? &scalar_type : parse_specifiers(parser).type;
        if (token_is(parser->at, ";") && base->kind == TYPE_RECORD)
            for (const Symbol *inner = *base->members; inner; inner = inner->next)
                add_member(parser, record, inner->name, inner->type);
        do {
            Declarator member = parse_declarator(parser, base);
            if (member.name)
                add_member(parser, record, member.name->text, member.type);
        } while (parser_accept(parser, ","));
        parser_expect(parser, ";");
    }
}

/* A struct, a union or an enum. */
static const Type *parse_tagged(Parser *parser) {
    bool is_enum = token_is(parser_take(parser), "enum");
    accept_attributes(parser);
    Token *tag = token_is(parser->at, "{") ? NULL : parser_expect_name(parser);
    const Symbol *known = find_among(parser->symbols, tag, true);
    bool has_body = parser_accept(parser, "{");
    const Type *type = known ? known->type : NULL;
    if (type && (!has_body || (!is_enum && !*type->members))) {
        tag->text = known->spelling;
    } else {
        Type *fresh = derive_type(parser, is_enum ? TYPE_SCALAR : TYPE_RECORD, NULL);
        fresh->members = (Symbol **)source_allocate(parser->source, sizeof(Symbol *));
        type = tag ? declare(parser, tag, SYMBOL_TAG, fresh)->type : fresh;
    }
    if (has_body && is_enum)
        parse_enumerators(parser);
    else if (has_body)
        parse_members(parser, type);
    return type;
}

static const Type *parse_typeof(Parser *parser) {
    parser_take(parser);
    parser_expect(parser, "(");
    const Type *type =
        starts_type(parser, parser->at) ? parse_type_name(parser) : parse_unevaluated(parser).type;
    parser_expect(parser, ")");
    return type;
}

/* NULL if the next token says nothing of a type. */
static const Type *parse_type_specifier(Parser *parser, bool has_type) {
    static const Type void_type = {.kind = TYPE_VOID};
    Token *token = parser->at;
    if (token_is(token, "void") || token_is_among(token, arithmetic))
        return token_is(parser_take(parser), "void") ? &void_type : &scalar_type;
    if (token_is_among(token, "struct union enum "))
        return parse_tagged(parser);
    if (token_is_among(token, typeofs))
        return parse_typeof(parser);
    if (has_type || !token || !names_type(parser, token))
        return NULL;
    const Symbol *symbol = find_among(parser->symbols, parser_take(parser), false);
    token->text = symbol ? symbol->spelling : token->text;
    return symbol ? symbol->type : &scalar_type;
}

Specifiers parse_specifiers(Parser *parser) {
    Specifiers specifiers = {0};
    AddressSpace space = SPACE_PRIVATE;
    parser_descend(parser);
    for (const Type *type = &scalar_type; type;) {
        specifiers.is_typedef |= token_is(parser->at, "typedef");
        specifiers.is_static |= token_is_among(parser->at, "static extern ");
        if (token_is_among(parser->at, storage))
            parser_take(parser);
        else if (!accept_qualifier(parser, &space) && (type = parse_type_specifier(parser, specifiers.type)))
            specifiers.type = type;
    }
    parser->depth--;
    if (!specifiers.type && parser->at && parser->at->kind == TOKEN_NAME)
        source_fail(parser->source, parser->at->site, "'%s' is not a type", parser->at->text);
    if (!specifiers.type)
        parser_expected(parser, "a type");
    Type *qualified = derive_type(parser, TYPE_SCALAR, NULL);
    *qualified = *specifiers.type;
    qualified->space = space == SPACE_PRIVATE ? qualified->space : space;
    specifiers.type = qualified;
    return specifiers;
}

/* ---- Declarators ---- */

/* After the opening parenthesis. Every function gets the guard as its first parameter. */
static const Type *parse_parameters(Parser *parser, const Type *result) {
    Type *function = derive_type(parser, TYPE_FUNCTION, result);
    Symbol *outer = parser->symbols;
    Token *opening = parser->previous;
    if (token_is(parser->at, "void") && token_is(parser->at->next, ")"))
        parser_take(parser)->text = "";
    opening->after = token_is(parser->at, ")") ? "Guard *linsweep_guard" : "Guard *linsweep_guard, ";
    while (!parser_accept(parser, ")")) {
        Declarator parameter = parse_declarator(parser, parse_specifiers(parser).type);
        if (parameter.type->kind == TYPE_ARRAY) {
            Type *element = derive_type(parser, TYPE_SCALAR, NULL);
            *element = *parameter.type->target;
            element->space = parameter.type->space;
            parameter.type = derive_type(parser, TYPE_POINTER, element);
        }
        if (parameter.name)
            declare(parser, parameter.name, SYMBOL_VARIABLE, parameter.type);
        if (!token_is(parser->at, ")"))
            parser_expect(parser, ",");
    }
    for (Symbol *next; parser->symbols != outer; parser->symbols = next) {
        next = parser->symbols->next;
        parser->symbols->next = function->parameters;
        function->parameters = parser->symbols;
    }
    return function;
}

static const Type *parse_suffixes(Parser *parser, const Type *type) {
    if (parser_accept(parser, "("))
        return parse_parameters(parser, type);
    if (!parser_accept(parser, "["))
        return type;
    while (token_is(parser->at, "static") || token_is_among(parser->at, qualifiers))
        parser_take(parser);
    bool is_open =
        token_is(parser->at, "]") || (token_is_among(parser->at, "0 1 ") && token_is(parser->at->next, "]"));
    if (!token_is(parser->at, "]"))
        parse_unevaluated(parser);
    parser_expect(parser, "]");
    parser_descend(parser);
    Type *array = derive_type(parser, TYPE_ARRAY, parse_suffixes(parser, type));
    parser->depth--;
    array->is_open = is_open;
    return array;
}

/* In "(*rows)[4]" what is within the parentheses applies to the type that the suffix makes. That is not known
 * yet, so a placeholder stands for it. */
static Declarator parse_enclosed_declarator(Parser *parser, const Type *base) {
    Type *placeholder = derive_type(parser, TYPE_SCALAR, NULL);
    parser_descend(parser);
    Declarator declarator = parse_declarator(parser, placeholder);
    parser->depth--;
    parser_expect(parser, ")");
    *placeholder = *parse_suffixes(parser, base);
    return declarator;
}

Declarator parse_declarator(Parser *parser, const Type *base) {
    while (parser_accept(parser, "*")) {
        Type *pointer = derive_type(parser, TYPE_POINTER, base);
        while (accept_qualifier(parser, &pointer->space))
            continue;
        base = pointer;
    }
    Declarator declarator = {0};
    if (parser_accept(parser, "(")) {
        declarator = parse_enclosed_declarator(parser, base);
    } else {
        declarator.name = parser->at && parser->at->kind == TOKEN_NAME ? parser_take(parser) : NULL;
        declarator.type = parse_suffixes(parser, base);
    }
    accept_attributes(parser);
    return declarator;
}

const Type *parse_type_name(Parser *parser) {
    return parse_declarator(parser, parse_specifiers(parser).type).type;
}
