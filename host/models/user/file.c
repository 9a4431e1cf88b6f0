/* Reading a user's model, and putting together the text that the OpenCL compiler gets. */
#include "base/status.h"
#include "models/audit.h"
#include "models/shipped.h"
#include "models/user/source/macros.h"
#include "models/user/user.h"

#include <ctype.h>
#include <errno.h>

enum { DEFAULT_TURNS = 1 << 24 };

/* Whether any of the tokens is one of the words: see token_is_among. */
static bool mentions(const Token *tokens, const char *words) {
    while (tokens && !token_is_among(tokens, words))
        tokens = tokens->next;
    return tokens != NULL;
}

/* One of the model's macros becomes a function, so that it is guarded like the rest. False if the model does
 * not define it, and then the function returns 1. */
static bool append_as_function(Source *source, const char *macro, const char *function, TokenList *tokens) {
    bool is_defined = macro_is_defined(source, macro);
    const char *text = source_format(source, "static Word %s(Step step) { return %s%s; }", function,
                                     is_defined ? macro : "1", is_defined ? "(step)" : "");
    expand_macros(source, tokenize(source, text, strlen(text), is_defined ? macro_site(source, macro) : 1),
                  tokens);
    return is_defined;
}

/* A step can get at an operation's values only through the functions of kernels/user/values.cl. */
static void note_uses(UserModel *user, const Token *tokens) {
    for (const Token *token = tokens; token; token = token->next) {
        bool is_called = token_is(token->next, "(");
        user->reads_pool |= token_is_among(token, ". -> ") && token_is(token->next, "pool");
        user->reads_words |=
            is_called && token_is_among(token, "input output returned input_count output_count ");
        user->reads_trees |= is_called && token_is_among(token, "input_value output_value ");
    }
    user->reads_words |= user->reads_pool;
    for (uint32_t i = 0; i < user->function_count; i++)
        user->functions[i].needs_no_value = !user->reads_words && !user->reads_trees;
}

/* With the prefix OP, put-if becomes OP_PUT_IF. */
static void define_constant(Text *text, const char *prefix, const char *name, Word number) {
    text_format(text, "enum { %s_", prefix);
    for (const char *c = name; *c; c++)
        text_format(text, "%c", isalnum((unsigned char)*c) ? toupper((unsigned char)*c) : '_');
    text_format(text, " = %u };\n", number);
}

static void write_program(UserModel *user, Token *tokens) {
    Text *text = &user->program;
    const struct {
        const char *name;
        Word number;
    } settings[] = {{"STATE_WORDS", user->grows ? 0 : user->state_words},
                    {"PROGRESS_WORDS", user->progress_words},
                    {"MOST_TURNS", user->most_turns},
                    {"HAS_CHOICES", user->has_choices},
                    {"TELLS_LATENESS", user->tells_lateness},
                    {"READS_POOL", user->reads_pool},
                    {"PRINTS", mentions(tokens, "printf ")},
                    {"TAKES_SUBSTEPS", mentions(tokens, "STEP_MORE ")}};
    for (size_t i = 0; i < LENGTH(settings); i++)
        text_format(text, "#define LINSWEEP_%s %uU\n", settings[i].name, settings[i].number);
    add_guards(&user->source, tokens);
    text_add(text, text_string(&user->source.preamble));
    text_add(text, before_user_source);
    for (uint32_t i = 0; i < user->function_count; i++)
        define_constant(text, "OP", user->functions[i].name, i);
    for (size_t i = 0; i < user->fields.count; i++)
        define_constant(text, "STATE", user->fields.items[i].name, user->fields.items[i].offset);
    emit_tokens(&user->source, tokens, text);
    text_add(text, after_user_source);
}

static void write_declared(UserModel *user) {
    text_add(&user->declared, "[[");
    for (size_t i = 0; i < user->constants.keys.count; i++) {
        value_print(user->values, (Value)user->constants.keys.items[i], &user->declared);
        text_add(&user->declared, " ");
    }
    text_format(&user->declared, "] [%s]]", text_string(&user->pattern_edn));
}

static bool declares_reads(const UserModel *user) {
    bool does = user->read_after_first;
    for (uint32_t i = 0; i < user->function_count; i++)
        does |= user->functions[i].reads_only;
    for (size_t i = 0; i < user->patterns.count; i++)
        does |= user->patterns.items[i].kind == PATTERN_READ_RESULT;
    return does;
}

static void fill_model(UserModel *user, const char *name) {
    user->kernels = (KernelSet){.model = text_string(&user->program), .search = search_source};
    user->model = (Model){
        .info = {name, text_string(&user->operations), "zero",
                 user->progress_words ? "substep" : "linearizable"},
        .functions = user->functions,
        .has_substeps = user->progress_words > 0,
        .takes_any_shape = true,
        .kernels = &user->kernels,
        .default_initial = user->initial,
        .declared = text_string(&user->declared),
        .limit = "an integer does not fit a word, which holds from -2^30 to 2^31 - 1",
        .shows_key = user_shows_key,
        .encode = encode_for_user,
        .describe = describe_for_user,
        .state_as_value = user_state_as_value,
        .explainer = &user_explainer,
    };
    if (!declares_reads(user) || user->is_shipped)
        return;
    UserModel *auditor = source_allocate(&user->source, sizeof *auditor);
    *auditor = *user;
    auditor->audits = true;
    user->auditor = auditor;
}

static TokenList read_tokens(UserModel *user, const char *name) {
    Source *source = &user->source;
    const ShippedModel *shipped = shipped_model_named(name);
    user->is_shipped = shipped != NULL;
    size_t length = shipped ? strlen(shipped->text) : 0;
    const char *text = shipped ? shipped->text : source_read_file(source, name, &length);
    if (!text) {
        int cause = errno;
        source_require(source, ARRAY_PUSH(source->files, name));
        source_fail(source, 0, "%s", strerror(cause));
    }
    return preprocess(source, shipped ? shipped->file : name, text, length, follow_own_pragma, user);
}

static linsweep_status read_model(UserModel *user, const char *given_name) {
    Source *source = &user->source;
    if (setjmp(source->on_mistake))
        return source->status;
    const char *name = source_copy(source, given_name, strlen(given_name));
    source_require(source, (user->values = values_new()) != NULL);
    TokenList tokens = read_tokens(user, name);
    if (!user->function_count)
        source_fail(source, 0, "a model needs a line such as '#pragma linsweep operations get put'");
    user->has_choices = append_as_function(source, "MODEL_CHOICES", "linsweep_choices", &tokens);
    user->tells_lateness = append_as_function(source, "MODEL_IS_TOO_LATE", "linsweep_is_too_late", &tokens);
    note_uses(user, tokens.first);
    write_program(user, tokens.first);
    write_declared(user);
    source_require(source, !user->program.failed && !user->declared.failed && !user->pattern_edn.failed &&
                               !user->operations.failed && !source->preamble.failed);
    fill_model(user, name);
    return LINSWEEP_OK;
}

linsweep_status model_read(const char *path, Model **model, linsweep_error *error) {
    UserModel *user = malloc(sizeof *user);
    if (!user)
        return FAIL_NO_MEMORY(error);
    *user = (UserModel){.source.error = error, .state_words = 1, .most_turns = DEFAULT_TURNS};
    linsweep_status status = read_model(user, path);
    if (status == LINSWEEP_OK)
        *model = &user->model;
    else
        model_free(&user->model);
    return status;
}

void model_free(Model *model) {
    UserModel *user = (UserModel *)model;
    if (!user)
        return;
    ARRAY_FREE(user->patterns);
    ARRAY_FREE(user->fields);
    values_free(user->values);
    index_free(&user->constants);
    text_free(&user->pattern_edn);
    text_free(&user->program);
    text_free(&user->operations);
    text_free(&user->declared);
    source_free(&user->source);
    free(user);
}

linsweep_status linsweep_model_digest(const char *path, uint64_t *digest, linsweep_error *error) {
    Model *model = NULL;
    linsweep_status status = model_read(path, &model, error);
    *digest = model ? user_model(model)->source.digest : 0;
    model_free(model);
    return status;
}

bool is_user_model(const Model *model) { return model->encode == encode_for_user; }

const Model *auditor_of(const Model *model) {
    const UserModel *auditor = is_user_model(model) ? user_model(model)->auditor : NULL;
    return auditor ? &auditor->model : NULL;
}

bool is_audit(Action action) { return action.f & ACTION_AUDITS; }
