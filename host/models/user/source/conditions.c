/* The integer expression of an #if, by precedence climbing. Every number is taken as signed, of 64 bits. */
#include "models/user/source/macros.h"

typedef struct {
    Source *source;
    const Token *at;
    Site site;
    unsigned depth;
} Evaluator;

enum { SHIFT_MASK = 63 };

static _Noreturn void refuse(const Evaluator *evaluator) {
    source_fail(evaluator->source, evaluator->site, "this condition is not an integer expression");
}

static bool accept(Evaluator *evaluator, const char *text) {
    bool is_next = token_is(evaluator->at, text);
    evaluator->at = is_next ? evaluator->at->next : evaluator->at;
    return is_next;
}

static int64_t evaluate(Evaluator *evaluator);

static int64_t evaluate_operand(Evaluator *evaluator) {
    const Token *token = evaluator->at;
    if (!token || ++evaluator->depth > DEEPEST_NESTING)
        refuse(evaluator);
    evaluator->at = token->next;
    int64_t number = token_is(token, "true");
    if (token->kind == TOKEN_NUMBER) {
        number = (int64_t)strtoull(token->text, NULL, 0);
    } else if (token->kind == TOKEN_CHARACTER && token->text[1] != '\\') {
        number = (unsigned char)token->text[1];
    } else if (token_is_among(token, "+ - ~ ! ")) {
        uint64_t operand = (uint64_t)evaluate_operand(evaluator);
        char sign = *token->text;
        number = (int64_t)(sign == '+'   ? operand
                           : sign == '-' ? -operand
                           : sign == '~' ? ~operand
                                         : !operand);
    } else if (token->kind != TOKEN_NAME) {
        number = token_is(token, "(") ? evaluate(evaluator) : 0;
        if (!token_is(token, "(") || !accept(evaluator, ")"))
            refuse(evaluator);
    }
    evaluator->depth--;
    return number;
}

/* A division by zero gives zero, since it may be in an operand that does not count. */
static int64_t apply(const Token *operator, int64_t left, int64_t right) {
    uint64_t a = (uint64_t)left, b = (uint64_t)right;
    bool divides = right != 0 && right != -1;
    const struct {
        const char *text;
        int64_t result;
    } results[] = {{"||", a || b},
                   {"&&", a && b},
                   {"|", (int64_t)(a | b)},
                   {"^", (int64_t)(a ^ b)},
                   {"&", (int64_t)(a & b)},
                   {"==", a == b},
                   {"!=", a != b},
                   {"<", left < right},
                   {">", left > right},
                   {"<=", left <= right},
                   {">=", left >= right},
                   {"<<", (int64_t)(a << (b & SHIFT_MASK))},
                   {">>", left >> (b & SHIFT_MASK)},
                   {"+", (int64_t)(a + b)},
                   {"-", (int64_t)(a - b)},
                   {"*", (int64_t)(a * b)},
                   {"/", divides ? left / right : (int64_t)(a * b)},
                   {"%", divides ? left % right : 0}};
    size_t i = 0;
    while (i + 1 < LENGTH(results) && !token_is(operator, results[i].text))
        i++;
    return results[i].result;
}

static int64_t evaluate_binary(Evaluator *evaluator, int least_precedence) {
    int64_t left = evaluate_operand(evaluator);
    for (const Token *token; token_precedence(token = evaluator->at) >= least_precedence;) {
        evaluator->at = token->next;
        left = apply(token, left, evaluate_binary(evaluator, token_precedence(token) + 1));
    }
    return left;
}

static int64_t evaluate(Evaluator *evaluator) {
    int64_t condition = evaluate_binary(evaluator, 1);
    if (!accept(evaluator, "?"))
        return condition;
    evaluator->depth++;
    int64_t if_true = evaluate(evaluator);
    if (!accept(evaluator, ":"))
        refuse(evaluator);
    int64_t if_false = evaluate(evaluator);
    evaluator->depth--;
    return condition ? if_true : if_false;
}

/* Replaces each "defined NAME" and "defined(NAME)" by 0 or 1. */
static void resolve_defined(const Evaluator *evaluator, Token *tokens) {
    for (Token *token = tokens; token; token = token->next) {
        if (!token_is(token, "defined"))
            continue;
        bool is_enclosed = token_is(token->next, "(");
        const Token *name = is_enclosed ? token->next->next : token->next;
        if (!name || (is_enclosed && !token_is(name->next, ")")))
            refuse(evaluator);
        token->kind = TOKEN_NUMBER;
        token->text = macro_is_defined(evaluator->source, name->text) ? "1" : "0";
        token->next = is_enclosed ? name->next->next : name->next;
    }
}

bool condition_holds(Source *source, Token *tokens, Site site) {
    Evaluator evaluator = {.source = source, .site = site};
    TokenList expanded = {0};
    resolve_defined(&evaluator, tokens);
    expand_macros(source, tokens, &expanded);
    evaluator.at = expanded.first;
    bool holds = evaluate(&evaluator) != 0;
    if (evaluator.at)
        refuse(&evaluator);
    return holds;
}
