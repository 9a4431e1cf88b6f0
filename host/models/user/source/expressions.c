/* Operators, by precedence climbing. Each function returns an expression that has yet to be read or written,
 * since only the operator around it knows which. */
#include "models/user/source/parser.h"

static Expression parse_cast(Parser *parser);
static Expression parse_sequence(Parser *parser);

static bool is_pointer(Expression expression) { return expression.type->kind == TYPE_POINTER; }

static bool is_before_type(const Parser *parser) {
    return token_is(parser->at, "(") && starts_type(parser, parser->at->next);
}

/* An expression in parentheses, or a block in them, which has the value of its last statement. */
static Expression parse_enclosed(Parser *parser) {
    Token *opening = parser_take(parser);
    Expression inner;
    if (token_is(parser->at, "{")) {
        parser->last_statement = &scalar_type;
        parse_block(parser);
        inner = (Expression){.type = parser->last_statement};
    } else {
        inner = parse_sequence(parser);
    }
    inner.first = opening;
    inner.last = parser_expect(parser, ")");
    return inner;
}

static Expression parse_size(Parser *parser) {
    Token *first = parser_take(parser);
    parser->unevaluated++;
    if (is_before_type(parser)) {
        parser_take(parser);
        parse_type_name(parser);
        parser_expect(parser, ")");
    } else {
        parse_cast(parser);
    }
    parser->unevaluated--;
    return (Expression){&scalar_type, first, parser->previous, .is_constant = true};
}

/* An address may be that of the item after an array's last. */
static Expression parse_address(Parser *parser) {
    Token *first = parser_take(parser);
    Expression operand = parse_cast(parser);
    if (operand.bracket)
        operand.bracket->text = "), 1)";
    operand.first = first;
    return guard_address(parser, operand);
}

static Expression parse_unary(Parser *parser) {
    Token *first = parser->at;
    if (token_is_among(first, "sizeof vec_step _Alignof __alignof__ "))
        return parse_size(parser);
    if (token_is(first, "&"))
        return parse_address(parser);
    if (!token_is_among(first, "* ++ -- + - ~ ! "))
        return parse_postfix(parser, token_is(first, "(") ? parse_enclosed(parser) : parse_primary(parser));
    parser_take(parser);
    Expression operand = parse_cast(parser);
    operand = token_is_among(first, "++ -- ") ? guard_write(parser, operand) : guard_read(parser, operand);
    operand.first = first;
    operand.type = token_is(first, "!") ? &scalar_type : operand.type;
    return token_is(first, "*") ? pointed_to(parser, operand) : operand;
}

/* After a type in parentheses: a cast, or a compound literal. */
static Expression parse_typed(Parser *parser, Token *first, const Type *type) {
    if (token_is(parser->at, "{")) {
        parse_initializer(parser);
        return parse_postfix(parser, value_of_type(parser, type, first));
    }
    bool is_constant = guard_read(parser, parse_cast(parser)).is_constant;
    return (Expression){type, first, parser->previous, .is_constant = is_constant};
}

static Expression parse_cast(Parser *parser) {
    parser_descend(parser);
    Expression expression;
    if (is_before_type(parser)) {
        Token *first = parser_take(parser);
        const Type *type = parse_type_name(parser);
        parser_expect(parser, ")");
        expression = parse_typed(parser, first, type);
    } else {
        expression = parse_unary(parser);
    }
    parser->depth--;
    return expression;
}

static void guard_divisor(Parser *parser, Token *token, Expression left, Expression right) {
    if (!token_is_among(token, "/ % /= %= ") || (left.is_constant && right.is_constant) ||
        !is_evaluated(parser))
        return;
    parser_wrap(parser, "), ", token, token, ", (");
    parser_wrap(parser, "LINSWEEP_DIVIDE((", left.first, right.last, "))");
}

static Expression parse_binary(Parser *parser, int least_precedence) {
    Expression left = parse_cast(parser);
    while (token_precedence(parser->at) >= least_precedence) {
        left = guard_read(parser, left);
        Token *token = parser_take(parser);
        Expression right = guard_read(parser, parse_binary(parser, token_precedence(token) + 1));
        guard_divisor(parser, token, left, right);
        bool moves_pointer = token_is_among(token, "+ - ") && is_pointer(left) != is_pointer(right);
        const Type *type = !moves_pointer ? &scalar_type : is_pointer(left) ? left.type : right.type;
        left =
            (Expression){type, left.first, right.last, .is_constant = left.is_constant && right.is_constant};
    }
    return left;
}

static Expression parse_conditional(Parser *parser) {
    Expression condition = parse_binary(parser, 1);
    if (!token_is(parser->at, "?"))
        return condition;
    condition = guard_read(parser, condition);
    parser_take(parser);
    parser_descend(parser);
    Expression if_true = token_is(parser->at, ":") ? condition : parse_expression(parser);
    parser_expect(parser, ":");
    Expression if_false = guard_read(parser, parse_conditional(parser));
    parser->depth--;
    bool is_null = is_pointer(if_false) && (!is_pointer(if_true) || if_true.type->target->kind == TYPE_VOID);
    return (Expression){is_null ? if_false.type : if_true.type, condition.first, if_false.last,
                        .is_constant = condition.is_constant && if_true.is_constant && if_false.is_constant};
}

static Expression parse_unread_assignment(Parser *parser) {
    Expression left = parse_conditional(parser);
    if (!token_is_among(parser->at, "= += -= *= /= %= &= |= ^= <<= >>= "))
        return left;
    left = guard_write(parser, left);
    Token *token = parser_take(parser);
    parser_descend(parser);
    guard_divisor(parser, token, left, parse_assignment(parser));
    parser->depth--;
    return value_of_type(parser, left.type, left.first);
}

static Expression parse_sequence(Parser *parser) {
    Expression expression = parse_unread_assignment(parser);
    while (token_is(parser->at, ",")) {
        guard_read(parser, expression);
        parser_take(parser);
        const Type *type = parse_assignment(parser).type;
        expression = value_of_type(parser, type, expression.first);
    }
    return expression;
}

Expression parse_assignment(Parser *parser) { return guard_read(parser, parse_unread_assignment(parser)); }
Expression parse_expression(Parser *parser) { return guard_read(parser, parse_sequence(parser)); }

Expression parse_unevaluated(Parser *parser) {
    parser->unevaluated++;
    Expression expression = parse_unread_assignment(parser);
    parser->unevaluated--;
    return expression;
}
