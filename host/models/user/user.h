/* A model that is written in OpenCL C, by a user or in models/.
 *
 *     file.c       reads it, with source/ for its code and pragmas.c for its declarations
 *     encode.c     turns operations into actions, with operands.c for their values
 *     states.c     turns states into values and text, and back
 *     patterns.c   matches values against the declarations
 *     faults.c     puts a step's mistake into words */
#ifndef MODELS_USER_H
#define MODELS_USER_H

#include "models/encoder.h"
#include "models/user/source/source.h"

/* A named part of the state. */
typedef struct {
    const char *name;
    Word offset;
    Word count; /* of items; 0 if it grows */
    bool is_array, is_long;
} StateField;

/* A declaration about one function. Its pattern is in the rules' `declared`. */
typedef struct {
    enum { PATTERN_READ_RESULT, PATTERN_SHAPE } kind;
    uint32_t function;
} Pattern;

typedef uint32_t FunctionSet; /* a bit for each */

/* The items of the vector that Model.declared spells. */
enum { DECLARED_CONSTANTS, DECLARED_PATTERNS };

typedef struct UserModel {
    Model model; /* first, so that a pointer to it is one to the whole */
    KernelSet kernels;
    Source source;

    Function functions[MOST_FUNCTIONS + 1];
    uint32_t function_count;
    ARRAY(Pattern) patterns;
    FunctionSet read_after_first;
    FunctionSet only_stored, shown_by[MOST_FUNCTIONS]; /* see the pragma shown-by */

    Word state_words; /* apart from a field that grows */
    Word progress_words, most_turns;
    ARRAY(StateField) fields; /* none if the state is only a number of words */
    bool grows;               /* by its last field */
    Word length_offset;       /* of the word that says how much of that is in use */
    const char *initial;      /* as EDN, or NULL */

    Values *values;   /* of its declarations */
    Index constants;  /* those that are opaque words, in the order of their words */
    Text pattern_edn; /* all of them, in order */

    bool reads_words, reads_trees, reads_pool; /* which views of an operation's values it uses */
    bool has_choices, tells_lateness;          /* it defines MODEL_CHOICES, and MODEL_IS_TOO_LATE */
    bool is_repeatable;
    bool is_shipped; /* so its declarations have been tested, and need no audit */
    bool audits;
    struct UserModel *auditor; /* a shallow copy that audits; or NULL */
    Text program, operations, declared;
} UserModel;

static inline const UserModel *user_model(const Model *model) { return (const UserModel *)model; }
static inline const UserModel *user_of(const Encoder *encoder) { return user_model(encoder->rules->model); }
static inline bool function_is_in(FunctionSet set, uint32_t function) { return set >> function & 1; }

static inline const UserModel *model_of(const Problem *problem) {
    return (const UserModel *)((const char *)problem->kernels - offsetof(UserModel, kernels));
}

static inline Value declared_item(const Rules *rules, size_t list, size_t index) {
    return value_item(rules->values, value_item(rules->values, rules->declared, list), index);
}

/* ---- pragmas.c ---- */

void follow_own_pragma(void *user, const Token *token); /* a PragmaHandler */

/* ---- encode.c and operands.c ---- */

void encode_for_user(Encoder *encoder);
Word put_operand(Encoder *encoder, Value value); /* returns its offset in the pool */
/* Appends the items of vectors, however they nest, or else the value itself. False without memory. */
bool flatten_value(const Values *values, Value value, Words *leaves);

/* ---- states.c ---- */

/* Each fills the words from nothing, and returns what is wrong with the value, or NULL. They may leave out
 * zeros at the end. */
const char *read_state(Encoder *encoder, Value state, Words *words); /* as user_state_as_value writes it */
const char *read_initial_state(Encoder *encoder, Value initial, Words *words);
Value user_state_as_value(const Problem *problem, Values *values, const Word *state);
void describe_for_user(const Problem *problem, const Values *values, const Word *state, Text *text);

/* ---- patterns.c ---- */

bool has_read_result(Encoder *encoder, Visit visit);
bool user_shows_key(const Rules *rules, const Operation *operation, Value key, Value rest);

extern const Explainer user_explainer;

#endif
