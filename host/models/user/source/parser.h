/* A recursive-descent parser for OpenCL C, which builds no tree. It edits the tokens as it goes, so that the
 * model cannot harm the search:
 *
 *     names        all that the model declares get OWN_PREFIX
 *     functions    take the step's Guard, and end by reporting that nothing was returned
 *     memory       each access through a pointer is checked, and so is each index into an array
 *     loops        count their turns, and so does each goto. Recursion is refused
 *     divisions    check the divisor
 *     variables    start as zero
 *
 * The guards are the macros of kernels/user/guard.cl. The parser knows only as much of types as it needs to
 * place them, and leaves all other checking to the compiler. */
#ifndef MODELS_USER_SOURCE_PARSER_H
#define MODELS_USER_SOURCE_PARSER_H

#include "models/user/source/source.h"

typedef struct Symbol Symbol;

typedef enum { TYPE_SCALAR, TYPE_VOID, TYPE_POINTER, TYPE_ARRAY, TYPE_RECORD, TYPE_FUNCTION } TypeKind;
typedef enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT } AddressSpace;

/* A vector counts as a scalar, and so does whatever the model has not declared. */
typedef struct Type {
    TypeKind kind;
    AddressSpace space;        /* in which an object of this type lies */
    const struct Type *target; /* what it points to, holds or returns */
    Symbol **members;          /* of a record, shared by all its types since they may be filled in later */
    Symbol *parameters;        /* of a function */
    bool is_open;              /* an array that is declared with no length, or with 0 or 1 */
} Type;

typedef enum { SYMBOL_VARIABLE, SYMBOL_CONSTANT, SYMBOL_TYPE, SYMBOL_TAG, SYMBOL_FUNCTION } SymbolKind;

typedef struct Call {
    struct Call *next;
    Symbol *callee;
    Site site;
} Call;

struct Symbol {
    Symbol *next;
    const char *name, *spelling; /* in the model, and for the compiler */
    SymbolKind kind;
    const Type *type;
    Word extent; /* of a variable whose address is taken: one more than its index in the Guard's extents */
    Call *calls; /* that a function makes */
    enum { UNVISITED, BEING_VISITED, VISITED } visit;
    bool is_defined;
};

typedef struct {
    Source *source;
    Token *at, *previous;
    Symbol *symbols;  /* those in scope, the innermost first */
    Symbol *function; /* whose body this is, or NULL */
    const Type *last_statement;
    unsigned depth;
    unsigned unevaluated; /* how many enclosing constructs are constant or never run, and so take no guards */
    bool is_prelude;      /* the declarations are not the model's, and keep their names */
    Word extent_count;
    bool
        has_unnamed[SPACE_CONSTANT + 1]; /* a pointer into that space may be to an object without an extent */
} Parser;

typedef struct {
    const Type *type;
    Token *first, *last;
    enum { PLACE_NONE, PLACE_VARIABLE, PLACE_POINTED_TO } place; /* what it is, or is a part of */
    Symbol *variable;                                            /* NULL for a literal */
    AddressSpace space;
    Token *bracket; /* if it ends in a checked index: the closing bracket */
    bool is_constant;
} Expression;

extern const Type scalar_type;

static inline bool is_evaluated(const Parser *parser) { return parser->function && !parser->unevaluated; }

/* ---- parser.c ---- */

_Noreturn void parser_expected(const Parser *parser, const char *what);
Token *parser_take(Parser *parser);
bool parser_accept(Parser *parser, const char *text);
Token *parser_expect(Parser *parser, const char *text);
Token *parser_expect_name(Parser *parser);
void parser_descend(Parser *parser); /* the caller lowers `depth` again */
/* Puts text around some tokens, outside what is already around them. */
void parser_wrap(Parser *parser, const char *before, Token *first, Token *last, const char *after);

Symbol *find_among(Symbol *symbols, const Token *name, bool is_tag);
Symbol *declare(Parser *parser, Token *name, SymbolKind kind, const Type *type); /* and renames the token */
Type *derive_type(Parser *parser, TypeKind kind, const Type *target);

/* ---- types.c ---- */

typedef struct {
    const Type *type;
    bool is_typedef, is_static;
} Specifiers;

typedef struct {
    const Type *type;
    Token *name; /* or NULL */
} Declarator;

bool starts_type(const Parser *parser, const Token *token);
Specifiers parse_specifiers(Parser *parser);
Declarator parse_declarator(Parser *parser, const Type *base);
const Type *parse_type_name(Parser *parser);
Token *after_attributes(Token *token);

/* ---- declarations.c, statements.c and expressions.c ---- */

bool starts_declaration(const Parser *parser);
void parse_declaration(Parser *parser);
void parse_initializer(Parser *parser);
void parse_block(Parser *parser);

/* These two evaluate what they parse. The first stops at a comma. */
Expression parse_assignment(Parser *parser);
Expression parse_expression(Parser *parser);
/* The same, but without guards, and an array stays one. */
Expression parse_unevaluated(Parser *parser);

/* ---- operands.c: primary and postfix expressions ---- */

Expression parse_primary(Parser *parser);
Expression parse_postfix(Parser *parser, Expression operand);

/* ---- accesses.c ---- */

Expression value_of_type(const Parser *parser, const Type *type,
                         Token *first); /* up to the last token taken */
Expression pointed_to(const Parser *parser, Expression pointer);
Expression guard_read(Parser *parser, Expression expression); /* an array becomes a pointer */
Expression guard_write(Parser *parser, Expression expression);
Expression guard_address(Parser *parser, Expression expression);
void guard_pointer_argument(Parser *parser, Expression pointer, bool writes);

#endif
