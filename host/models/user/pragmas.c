/* The "#pragma linsweep" lines of a model: docs/writing-a-model.md describes each. */
#include "input/edn.h"
#include "models/user/source/macros.h"
#include "models/user/user.h"
#include "models/user/words.h"

#include <ctype.h>

enum { MOST_PROGRESS_WORDS = 256, MOST_PATTERNS = 256, MOST_FIELDS = 256 };
static const char blanks[] = " \t\v\f,";

typedef struct {
    UserModel *user;
    Source *source;
    Site site;
    const char *name;
    char *rest; /* of the line */
} Pragma;

#define REFUSE(pragma, ...) source_fail((pragma)->source, (pragma)->site, __VA_ARGS__)

static char *next_word(Pragma *pragma) { return strtok_r(NULL, blanks, &pragma->rest); }

static bool has_more(const Pragma *pragma) { return pragma->rest[strspn(pragma->rest, blanks)]; }

/* The rest of the line, as a vector of the values on it. */
static Value read_values(Pragma *pragma) {
    Value vector;
    linsweep_error reason;
    const char *text = source_format(pragma->source, "[%s\n]", pragma->rest);
    linsweep_status status = edn_read_value(pragma->user->values, text, &vector, &reason);
    source_require(pragma->source, status != LINSWEEP_NO_MEMORY);
    if (status != LINSWEEP_OK)
        REFUSE(pragma, "%s takes EDN, which this is not: %s", pragma->name, pragma->rest);
    return vector;
}

static Word read_number(const Pragma *pragma, const char *text, Word most) {
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number < 1 || number > most)
        REFUSE(pragma, "%s takes a number from 1 to %u, not '%s'", pragma->name, most, text);
    return (Word)number;
}

static Word read_only_number(Pragma *pragma, Word most) {
    const char *text = next_word(pragma);
    if (!text || has_more(pragma))
        REFUSE(pragma, "%s takes one number, or for the state its names", pragma->name);
    return read_number(pragma, text, most);
}

/* ---- Operations ---- */

static uint32_t find_function(const UserModel *user, const char *name) {
    for (uint32_t i = 0; i < user->function_count; i++)
        if (strcmp(user->functions[i].name, name + (*name == ':')) == 0)
            return i;
    return NONE;
}

static uint32_t read_function(Pragma *pragma) {
    const char *name = next_word(pragma);
    uint32_t function = name ? find_function(pragma->user, name) : NONE;
    if (function == NONE)
        REFUSE(pragma, "%s %s", pragma->name,
               name ? "names an operation that has not been declared" : "needs an operation");
    return function;
}

static FunctionSet read_functions(Pragma *pragma) {
    FunctionSet set = 0;
    while (has_more(pragma))
        set |= 1U << read_function(pragma);
    return set;
}

static void declare_operations(Pragma *pragma) {
    UserModel *user = pragma->user;
    for (const char *name; (name = next_word(pragma));) {
        if (find_function(user, name) != NONE || user->function_count == MOST_FUNCTIONS)
            REFUSE(pragma, "a model has at most 32 operations, each declared once");
        name += *name == ':';
        text_format(&user->operations, "%s:%s", user->function_count ? ", " : "", name);
        user->functions[user->function_count++] = (Function){.name = name, .has_own_result = true};
    }
}

static void declare_reads(Pragma *pragma) {
    while (has_more(pragma))
        pragma->user->functions[read_function(pragma)].reads_only = true;
}

static void declare_later_reads(Pragma *pragma) { pragma->user->read_after_first |= read_functions(pragma); }

static void declare_shown_by(Pragma *pragma) {
    uint32_t function = read_function(pragma);
    pragma->user->only_stored |= 1U << function;
    pragma->user->shown_by[function] |= read_functions(pragma);
}

static void add_pattern(Pragma *pragma, Pattern pattern, Value value) {
    UserModel *user = pragma->user;
    if (user->patterns.count == MOST_PATTERNS)
        REFUSE(pragma, "a model has at most 256 results of read-only-if and shapes");
    source_require(pragma->source, ARRAY_PUSH(user->patterns, pattern));
    value_print(user->values, value, &user->pattern_edn);
    text_add(&user->pattern_edn, " ");
}

static bool is_symbol(const Values *values, Value value) {
    const char *text = value_kind(values, value) == KIND_ATOM ? value_text(values, value, NULL) : "";
    return isalpha((unsigned char)*text) || *text == '_';
}

/* Such a symbol is most likely the name of a constant, or a string without its quotes. */
static void refuse_symbols(const Pragma *pragma, Value pattern) {
    const Values *values = pragma->user->values;
    const char *symbol = is_symbol(values, pattern) ? value_text(values, pattern, NULL) : "_";
    if (strcmp(symbol, "_") != 0 && strcmp(symbol, "scalar") != 0)
        REFUSE(pragma, "%s takes values as the history has them, such as \"%s\" or :%s", pragma->name, symbol,
               symbol);
    for (size_t i = 0; value_kind(values, pattern) != KIND_TAGGED && i < value_count(values, pattern); i++)
        refuse_symbols(pragma, value_item(values, pattern, i));
}

static Value read_patterns(Pragma *pragma) {
    Value patterns = read_values(pragma);
    if (!value_count(pragma->user->values, patterns))
        REFUSE(pragma, "%s takes an operation and then a value", pragma->name);
    refuse_symbols(pragma, patterns);
    return patterns;
}

static void declare_read_result(Pragma *pragma) {
    Pattern pattern = {PATTERN_READ_RESULT, read_function(pragma)};
    add_pattern(pragma, pattern, read_patterns(pragma));
}

static void declare_shapes(Pragma *pragma) {
    Pattern pattern = {PATTERN_SHAPE, read_function(pragma)};
    Value shapes = read_patterns(pragma);
    for (size_t i = 0; i < value_count(pragma->user->values, shapes); i++)
        add_pattern(pragma, pattern, value_item(pragma->user->values, shapes, i));
}

/* ---- Values ---- */

static bool is_made_of(const char *name, const char *others) {
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(others, *c))
            return false;
    return *name && !isdigit((unsigned char)*name);
}

static void declare_constants(Pragma *pragma) {
    UserModel *user = pragma->user;
    Value pairs = read_values(pragma);
    for (size_t i = 0, count = value_count(user->values, pairs); i < count; i += 2) {
        Value symbol = value_item(user->values, pairs, i);
        const char *name = is_symbol(user->values, symbol) ? value_text(user->values, symbol, NULL) : "";
        if (!is_made_of(name, "_") || i + 1 == count)
            REFUSE(pragma,
                   "constants takes names and values in turn, as in 'constants OK \"OK\" FROM :from'");
        Word word = word_of_constant(user->values, &user->constants, value_item(user->values, pairs, i + 1));
        source_require(pragma->source, !user->constants.failed);
        macro_define_as(pragma->source, name, source_format(pragma->source, "0x%xU", word));
    }
}

static void declare_initial(Pragma *pragma) {
    if (value_count(pragma->user->values, read_values(pragma)) != 1)
        REFUSE(pragma, "initial takes one EDN value");
    pragma->user->initial = pragma->rest + strspn(pragma->rest, blanks);
}

/* ---- The state ---- */

static const StateField *find_field(const UserModel *user, const char *name) {
    for (size_t i = 0; i < user->fields.count; i++)
        if (strcmp(user->fields.items[i].name, name) == 0)
            return &user->fields.items[i];
    return NULL;
}

/* What is in an array's brackets: a number, or the field that holds its length. */
static void read_bound(Pragma *pragma, const char *bound, StateField *field) {
    const StateField *length = find_field(pragma->user, bound);
    field->is_array = true;
    field->count = length ? 0 : read_number(pragma, bound, MOST_STATE_WORDS);
    if (!length)
        return;
    if (length->is_array || length->is_long || field->is_long)
        REFUSE(pragma, "an array that grows holds words, and its length is one word");
    pragma->user->grows = true;
    pragma->user->length_offset = length->offset;
}

/* NAME, NAME:long, and either with [BOUND]. */
static void declare_field(Pragma *pragma, char *text) {
    UserModel *user = pragma->user;
    if (user->grows || user->fields.count == MOST_FIELDS)
        REFUSE(pragma, "a state has at most 256 names, and only the last may grow");
    char *opening = text[strlen(text) - 1] == ']' ? strchr(text, '[') : NULL;
    if (opening)
        *opening = text[strlen(text) - 1] = '\0';
    text += *text == ':';
    char *colon = strchr(text, ':');
    StateField field = {text, user->state_words, 1, .is_long = colon && strcmp(colon, ":long") == 0};
    if (field.is_long)
        *colon = '\0';
    if (!is_made_of(text, "_-?") || find_field(user, text))
        REFUSE(pragma,
               "state takes a number, or distinct names such as 'owner fence:long items[8]'; not '%s'", text);
    if (opening)
        read_bound(pragma, opening + 1, &field);
    user->state_words += field.count * (field.is_long ? 2 : 1);
    if (user->state_words > MOST_STATE_WORDS)
        REFUSE(pragma, "a state has at most 65536 words");
    source_require(pragma->source, ARRAY_PUSH(user->fields, field));
}

static void declare_state(Pragma *pragma) {
    UserModel *user = pragma->user;
    bool is_number = !has_more(pragma) || isdigit((unsigned char)pragma->rest[strspn(pragma->rest, blanks)]);
    if (is_number && user->fields.count)
        REFUSE(pragma, "the state has names, which give its size");
    if (!user->fields.count)
        user->state_words = is_number ? read_only_number(pragma, MOST_STATE_WORDS) : 0;
    for (char *field; (field = next_word(pragma));)
        declare_field(pragma, field);
}

static void declare_progress(Pragma *pragma) {
    pragma->user->progress_words = read_only_number(pragma, MOST_PROGRESS_WORDS);
}

static void declare_turns(Pragma *pragma) { pragma->user->most_turns = read_only_number(pragma, UINT32_MAX); }

static void declare_repeatable(Pragma *pragma) {
    if (next_word(pragma))
        REFUSE(pragma, "repeatable takes nothing");
    pragma->user->is_repeatable = true;
}

void follow_own_pragma(void *user, const Token *token) {
    static const struct {
        const char *name;
        void (*declare)(Pragma *pragma);
    } pragmas[] = {
        {"operations", declare_operations},    {"read-only", declare_reads},
        {"read-only-if", declare_read_result}, {"read-only-after-first", declare_later_reads},
        {"shown-by", declare_shown_by},        {"shape", declare_shapes},
        {"constants", declare_constants},      {"state", declare_state},
        {"initial", declare_initial},          {"progress", declare_progress},
        {"loop-turns", declare_turns},         {"repeatable", declare_repeatable},
    };
    Pragma pragma = {user, &((UserModel *)user)->source, .site = token->site};
    pragma.rest = source_copy(pragma.source, token->text, strlen(token->text));
    pragma.name = next_word(&pragma);
    const char *names = "";
    for (size_t i = 0; i < LENGTH(pragmas); i++) {
        if (pragma.name && strcmp(pragma.name, pragmas[i].name) == 0) {
            pragmas[i].declare(&pragma);
            return;
        }
        names = source_format(pragma.source, "%s%s%s", names, i ? ", " : "", pragmas[i].name);
    }
    REFUSE(&pragma, "#pragma linsweep takes one of %s", names);
}
