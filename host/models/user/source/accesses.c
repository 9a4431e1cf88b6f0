/* The guards around uses of memory. An expression that names a place gets its guard once it is known how the
 * place is used, so that only the bytes that are touched are checked: in `p->items[i]`, those of one item. */
#include "models/user/source/parser.h"

Expression value_of_type(const Parser *parser, const Type *type, Token *first) {
    return (Expression){.type = type, .first = first, .last = parser->previous};
}

Expression pointed_to(const Parser *parser, Expression pointer) {
    if (pointer.type->kind != TYPE_POINTER)
        source_fail(parser->source, parser->previous->site, "this is neither a pointer nor an array");
    Expression target = value_of_type(parser, pointer.type->target, pointer.first);
    target.place = PLACE_POINTED_TO;
    target.space = target.type->space;
    return target;
}

static void check_access(Parser *parser, Expression place, bool writes, const char *before,
                         const char *after) {
    static const char *const guards[] = {[SPACE_PRIVATE] = "LINSWEEP_PRIVATE((",
                                         [SPACE_GLOBAL] = "LINSWEEP_GLOBAL((",
                                         [SPACE_CONSTANT] = "LINSWEEP_CONSTANT(("};
    if (place.place != PLACE_POINTED_TO || !is_evaluated(parser))
        return;
    parser_wrap(parser, before, place.first, place.last, after);
    parser_wrap(parser, guards[place.space], place.first, place.last, writes ? "), true)" : "), false)");
}

/* A pointer to a variable may be used within that variable's extent, which the Guard is told here. */
Expression guard_address(Parser *parser, Expression expression) {
    Symbol *variable = expression.variable;
    if (expression.place != PLACE_POINTED_TO && variable && is_evaluated(parser)) {
        variable->extent = variable->extent ? variable->extent : ++parser->extent_count;
        parser_wrap(parser, "LINSWEEP_EXPOSE((", expression.first, expression.last,
                    source_format(parser->source, "), %u, %s)", variable->extent - 1, variable->spelling));
    } else if (expression.place != PLACE_POINTED_TO &&
               (is_evaluated(parser) || expression.space == SPACE_CONSTANT)) {
        parser->has_unnamed[expression.space] = true;
    }
    Type *target = derive_type(parser, TYPE_SCALAR, NULL);
    *target = *expression.type;
    target->space = expression.space;
    return (Expression){.type = derive_type(parser, TYPE_POINTER, target),
                        .first = expression.first,
                        .last = expression.last};
}

Expression guard_read(Parser *parser, Expression expression) {
    if (expression.type->kind == TYPE_ARRAY) {
        expression.type = expression.type->target;
        return guard_address(parser, expression);
    }
    check_access(parser, expression, false, "", "");
    return (Expression){expression.type, expression.first, expression.last,
                        .is_constant = expression.is_constant};
}

Expression guard_write(Parser *parser, Expression expression) {
    check_access(parser, expression, true, "", "");
    return (Expression){.type = expression.type, .first = expression.first, .last = expression.last};
}

/* For one of OpenCL's functions. Only the first item that it points to is checked. */
void guard_pointer_argument(Parser *parser, Expression pointer, bool writes) {
    if (pointer.type->kind != TYPE_POINTER || !is_evaluated(parser))
        return;
    Expression target = pointed_to(parser, pointer);
    target.last = pointer.last;
    check_access(parser, target, writes, "*(", ")");
    parser_wrap(parser, "&", pointer.first, pointer.last, "");
}
