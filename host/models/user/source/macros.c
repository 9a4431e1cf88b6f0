/* A macro's expansion is put back in front of the input, with a marker after it. The macro is active until
 * that marker is read, and its name is not expanded meanwhile: see section 6.10.3 of the C standard. */
#include "models/user/source/macros.h"

struct Macro {
    Macro *next;
    const char *name;
    Site site;
    Token *parameters, *body;
    size_t parameter_count;
    bool takes_arguments, is_variadic, is_active;
};

typedef struct {
    Source *source;
    Token *input;
    unsigned depth; /* of arguments within arguments */
} Expander;

/* ---- Definitions ---- */

static Macro *find_macro(const Source *source, const char *name) {
    Macro *macro = source->macros;
    while (macro && strcmp(macro->name, name) != 0)
        macro = macro->next;
    return macro;
}

bool macro_is_defined(const Source *source, const char *name) { return find_macro(source, name) != NULL; }
Site macro_site(const Source *source, const char *name) { return find_macro(source, name)->site; }

void macro_undefine(Source *source, const char *name) {
    for (Macro **link = &source->macros; *link; link = &(*link)->next)
        if (strcmp((*link)->name, name) == 0) {
            *link = (*link)->next;
            return;
        }
}

/* From the opening parenthesis. Returns the body. */
static Token *read_parameters(Source *source, Macro *macro, const Token *opening) {
    TokenList parameters = {0};
    Token *token = opening->next;
    while (!token_is(token, ")")) {
        macro->is_variadic = token_is(token, "...");
        if (!token || (token->kind != TOKEN_NAME && !macro->is_variadic))
            source_fail(source, opening->site, "the parameters of the macro %s are malformed", macro->name);
        tokens_append(&parameters, token_copy(source, token));
        parameters.last->text = macro->is_variadic ? "__VA_ARGS__" : token->text;
        macro->parameter_count++;
        token = token_is(token->next, ",") ? token->next->next : token->next;
    }
    macro->parameters = parameters.first;
    return token->next;
}

void macro_define(Source *source, Token *definition) {
    macro_undefine(source, definition->text);
    Macro *macro = source_allocate(source, sizeof *macro);
    *macro = (Macro){
        .next = source->macros, .name = definition->text, .site = definition->site, .body = definition->next};
    macro->takes_arguments = token_is(macro->body, "(") && !macro->body->follows_space;
    if (macro->takes_arguments)
        macro->body = read_parameters(source, macro, macro->body);
    source->macros = macro;
}

void macro_define_as(Source *source, const char *name, const char *body) {
    const char *text = source_format(source, "%s %s", name, body);
    macro_define(source, tokenize(source, text, strlen(text), 0));
}

/* ---- Reading ---- */

static Token *peek(Expander *expander) {
    for (; expander->input && expander->input->kind == TOKEN_MACRO_END;
         expander->input = expander->input->next)
        expander->input->ended->is_active = false;
    return expander->input;
}

static Macro *macro_named_by(const Expander *expander, const Token *token) {
    return token->kind == TOKEN_NAME && !token->is_final ? find_macro(expander->source, token->text) : NULL;
}

static Token *take(Expander *expander) {
    Token *token = peek(expander);
    if (!token)
        return NULL;
    expander->input = token->next;
    const Macro *macro = macro_named_by(expander, token);
    token->is_final |= macro && macro->is_active;
    return token;
}

static TokenList *read_arguments(Expander *expander, const Macro *macro, Site site) {
    size_t most = MAX(macro->parameter_count, (size_t)1), index = 0, depth = 0;
    TokenList *arguments = source_allocate(expander->source, most * sizeof *arguments);
    take(expander);
    for (Token *token; !token_is(token = take(expander), ")") || depth;) {
        if (!token)
            source_fail(expander->source, site, "the arguments of the macro %s have no end", macro->name);
        depth += (size_t)token_is(token, "(") - (size_t)token_is(token, ")");
        if (!depth && token_is(token, ",") && !(macro->is_variadic && index + 1 == most))
            index++;
        else if (index < most)
            tokens_append(&arguments[index], token);
    }
    if (index >= most || index + 1 + macro->is_variadic < most ||
        (!macro->parameter_count && arguments->first))
        source_fail(expander->source, site, "the macro %s takes %zu argument%s", macro->name,
                    macro->parameter_count, macro->parameter_count == 1 ? "" : "s");
    return arguments;
}

/* ---- Substituting ---- */

static const TokenList *argument_for(const Macro *macro, const TokenList *arguments, const Token *token) {
    for (const Token *parameter = macro->parameters; token && parameter;
         parameter = parameter->next, arguments++)
        if (token_is(token, parameter->text))
            return arguments;
    return NULL;
}

static TokenList copy_tokens(Source *source, const Token *tokens) {
    TokenList copy = {0};
    for (; tokens; tokens = tokens->next)
        tokens_append(&copy, token_copy(source, tokens));
    return copy;
}

static Token *as_string(Source *source, const Token *tokens) {
    size_t most = sizeof "\"\"";
    for (const Token *token = tokens; token; token = token->next)
        most += 2 * strlen(token->text) + 1;
    char *text = source_allocate(source, most), *to = text;
    *to++ = '"';
    for (const Token *token = tokens; token; token = token->next) {
        if (token != tokens && token->follows_space)
            *to++ = ' ';
        for (const char *c = token->text; *c; *to++ = *c++)
            if (*c == '"' || *c == '\\')
                *to++ = '\\';
    }
    *to = '"';
    return token_copy(source, &(Token){.text = text, .kind = TOKEN_STRING});
}

static void paste(Source *source, Token *left, const Token *right, Site site) {
    const char *text = source_join(source, left->text, right->text);
    const Token *joined = strlen(text) < LARGEST_FILE ? tokenize(source, text, strlen(text), site) : NULL;
    if (!joined || joined->next)
        source_fail(source, site, "## makes '%s', which is not one token", text);
    *left = (Token){.text = text, .kind = joined->kind, .follows_space = left->follows_space};
}

static void expand(Expander *expander, TokenList *expanded);

/* What the body's next token stands for. An operand of ## is not expanded first. */
static Token *read_operand(const Expander *expander, const Macro *macro, const TokenList *arguments,
                           const Token **body, bool follows_paste) {
    const Token *token = *body;
    const TokenList *quoted =
        token_is(token, "#") && token->next ? argument_for(macro, arguments, token->next) : NULL;
    const TokenList *argument = argument_for(macro, arguments, token);
    *body = quoted ? token->next->next : token->next;
    if (!argument)
        return quoted ? as_string(expander->source, quoted->first) : token_copy(expander->source, token);
    Expander inner = {expander->source, copy_tokens(expander->source, argument->first).first,
                      expander->depth + 1};
    if (follows_paste || token_is(*body, "##"))
        return inner.input;
    TokenList expanded = {0};
    expand(&inner, &expanded);
    return expanded.first;
}

/* Every token of the result is placed where the macro was used. */
static TokenList substitute(const Expander *expander, const Macro *macro, const TokenList *arguments,
                            Site site) {
    TokenList result = {0};
    bool has_left = false;
    for (const Token *body = macro->body; body;) {
        bool pastes = token_is(body, "##") && body->next;
        body = pastes ? body->next : body;
        Token *tokens = read_operand(expander, macro, arguments, &body, pastes);
        bool joins = pastes && has_left && tokens;
        has_left = tokens || (pastes && has_left);
        if (joins) {
            paste(expander->source, result.last, tokens, site);
            tokens = tokens->next;
        }
        for (Token *next; tokens; tokens = next) {
            next = tokens->next;
            tokens_append(&result, tokens);
        }
    }
    for (Token *token = result.first; token; token = token->next)
        token->site = site;
    return result;
}

static void expand(Expander *expander, TokenList *expanded) {
    for (Token *token; (token = take(expander));) {
        Macro *macro = macro_named_by(expander, token);
        if (!macro || (macro->takes_arguments && !token_is(peek(expander), "("))) {
            tokens_append(expanded, token);
            continue;
        }
        if (expander->depth > DEEPEST_NESTING)
            source_fail(expander->source, token->site, "macros are nested too deeply");
        TokenList *arguments = macro->takes_arguments ? read_arguments(expander, macro, token->site) : NULL;
        TokenList result = substitute(expander, macro, arguments, token->site);
        Token end = {.text = "", .kind = TOKEN_MACRO_END, .site = token->site, .ended = macro};
        tokens_append(&result, token_copy(expander->source, &end));
        result.last->next = expander->input;
        expander->input = result.first;
        macro->is_active = true;
    }
}

void expand_macros(Source *source, Token *tokens, TokenList *expanded) {
    expand(&(Expander){source, tokens, 0}, expanded);
}
