/* multi-register and snapshot-isolation. `other_ids` numbers the keys, and `ids` the versions: a key with one
 * of its values. A state holds a version for each key, plus one, or 0 for any that is never read. */
#include "models/builtin.h"

#include <assert.h>
#include <string.h>

enum { MANY_WRITERS = 2 };

typedef struct {
    bool writes;
    Value key, value;
} Effect;

/* One transaction as it is gone through. */
typedef struct {
    Encoder *encoder;
    Words reads, writes; /* versions: read from outside it, and last written for each key */
    Words latest;        /* by key: its place in `writes`, if that holds this key */
    Words writers;       /* by version: how many can install it */
    bool contradicts_itself;
} Reduction;

/* JSON spells a step's name as a string. */
static bool read_effect(const Values *values, Value step, Effect *effect) {
    if (value_kind(values, step) != KIND_VECTOR || value_count(values, step) != 3)
        return false;
    Value name = value_item(values, step, 0);
    if (value_kind(values, name) != KIND_KEYWORD && value_kind(values, name) != KIND_STRING)
        return false;
    size_t length;
    const char *text = value_text(values, name, &length);
    bool writes = strcmp(text, "w") == 0 || strcmp(text, "write") == 0;
    *effect = (Effect){writes, value_item(values, step, 1), value_item(values, step, 2)};
    return writes || strcmp(text, "r") == 0 || strcmp(text, "read") == 0;
}

static Word key_of(const Encoder *encoder, Word version) {
    return (Word)(encoder->ids.keys.items[version] >> 32);
}

static bool extend(Words *words, size_t count) {
    while (words->count < count)
        if (!ARRAY_PUSH(*words, 0))
            return false;
    return true;
}

static bool take_effect(Reduction *reduction, Effect effect, bool crashed) {
    Encoder *encoder = reduction->encoder;
    bool excused =
        effect.value == VALUE_NIL && !encoder->rules->exact_nil_reads && !encoder->rules->model->has_substeps;
    if (!effect.writes && (crashed || excused)) {
        encoder->leans_on_nil |= !crashed;
        return true;
    }
    Word key = index_add(&encoder->other_ids, effect.key);
    Word version = index_add(&encoder->ids, pair_key(key, effect.value));
    if (!encoder_works(encoder) || !extend(&reduction->latest, key + 1))
        return false;
    assert(key < reduction->latest.count);
    Word *place = &reduction->latest.items[key];
    bool written =
        *place < reduction->writes.count && key_of(encoder, reduction->writes.items[*place]) == key;
    if (written && effect.writes)
        reduction->writes.items[*place] = version;
    else if (written)
        reduction->contradicts_itself |= reduction->writes.items[*place] != version;
    else if (effect.writes)
        *place = (Word)reduction->writes.count;
    return written || words_append(effect.writes ? &reduction->writes : &reduction->reads, &version, 1);
}

static void reduce(Reduction *reduction, Visit visit) {
    Encoder *encoder = reduction->encoder;
    reduction->reads.count = reduction->writes.count = 0;
    reduction->contradicts_itself = false;
    bool well_formed = is_kind(encoder, visit.value, KIND_VECTOR);
    for (size_t i = 0; well_formed && i < value_count(encoder->values, visit.value); i++) {
        Effect effect;
        well_formed = read_effect(encoder->values, value_item(encoder->values, visit.value, i), &effect);
        if (well_formed && !take_effect(reduction, effect, visit.crashed))
            encoder->no_memory = true;
    }
    if (!well_formed)
        encoder_bad_value(encoder, visit.operation, false,
                          "a vector of [:read key value] and [:write key value]");
}

static bool changes_a_write(const Values *values, const Operation *operation) {
    for (size_t i = 0; operation->outcome == OUTCOME_OK && i < value_count(values, operation->output); i++) {
        Effect done, asked;
        if (read_effect(values, value_item(values, operation->output, i), &done) && done.writes &&
            !(value_kind(values, operation->input) == KIND_VECTOR &&
              i < value_count(values, operation->input) &&
              read_effect(values, value_item(values, operation->input, i), &asked) && asked.writes &&
              asked.key == done.key && asked.value == done.value))
            return true;
    }
    return false;
}

/* A crashed writer counts twice, since the relaxed sweep may use it again. */
static void count_writer(Reduction *reduction, Word version, bool crashed) {
    if (extend(&reduction->writers, (size_t)version + 1))
        reduction->writers.items[version] += crashed ? MANY_WRITERS : 1;
    else
        reduction->encoder->no_memory = true;
}

static Word writers_of(const Reduction *reduction, Word version) {
    return version < reduction->writers.count ? reduction->writers.items[version] : 0;
}

static Word word_of(const Reduction *reduction, Word version) {
    const Encoder *encoder = reduction->encoder;
    if (encoder->fidelity == FIDELITY_PRUNED && !encoder_seen_until(encoder, version))
        return 0;
    return (version + 1) | (writers_of(reduction, version) == 1 ? VALUE_UNIQUE : 0);
}

static void encode_start(Reduction *reduction) {
    Encoder *encoder = reduction->encoder;
    Value initial = encoder->rules->initial == VALUE_ABSENT ? VALUE_NIL : encoder->rules->initial;
    size_t keys = encoder->other_ids.keys.count;
    encoder_start(encoder, keys);
    if (!encoder_works(encoder))
        return;
    Word *start = encoder->problem->start.items;
    for (size_t i = 0; i < value_count(encoder->values, initial); i += 2) {
        Word key = index_find(&encoder->other_ids, value_item(encoder->values, initial, i));
        if (key != INDEX_MISSING)
            start[key] = value_item(encoder->values, initial, i + 1);
    }
    for (Word key = 0; key < keys; key++) {
        Word version = index_add(&encoder->ids, pair_key(key, start[key]));
        count_writer(reduction, version, false);
        start[key] = word_of(reduction, version);
    }
}

static void add_transaction(Reduction *reduction, Visit visit) {
    Encoder *encoder = reduction->encoder;
    const Words *reads = &reduction->reads, *writes = &reduction->writes;
    bool impossible = reduction->contradicts_itself;
    Time until = 0;
    Action action = {.a = encoder_put(encoder, (Word)reads->count)};
    encoder_put(encoder, (Word)writes->count);
    for (size_t i = 0; i < reads->count + writes->count; i++) {
        Word version = i < reads->count ? reads->items[i] : writes->items[i - reads->count];
        encoder_put(encoder, key_of(encoder, version));
        encoder_put(encoder, word_of(reduction, version));
        impossible |= writers_of(reduction, version) == 0;
        until = MAX(until, encoder_seen_until(encoder, version));
    }
    action.f = visit.crashed ? TRANSACTION_CRASHED
               : impossible  ? TRANSACTION_IMPOSSIBLE
                             : TRANSACTION_COMMITTED;
    if (encoder->rules->model->has_substeps)
        action.traits = visit.crashed ? 0 : TRAIT_SUBSTEPS;
    else if (writes->count == 0)
        action.traits = TRAIT_READ_ONLY;
    else if (reads->count == 0 && !impossible)
        action.traits = TRAIT_OVERWRITE | TRAIT_HIDEABLE;
    if (impossible)
        encoder->problem->impossible = MIN(encoder->problem->impossible, visit.operation->completion);
    encoder_add_until(encoder, visit, action, until);
}

/* The keys, then each version's value. */
static void name_versions(Encoder *encoder) {
    Words *names = &encoder->problem->names;
    for (size_t i = 0; i < encoder->problem->start.count; i++)
        encoder->no_memory |=
            !ARRAY_PUSH(*names, i < encoder->other_ids.keys.count ? (Value)encoder->other_ids.keys.items[i]
                                                                  : VALUE_ABSENT);
    for (size_t i = 0; i < encoder->ids.keys.count; i++)
        encoder->no_memory |= !ARRAY_PUSH(*names, (Value)encoder->ids.keys.items[i]);
}

static void encode_transactions(Encoder *encoder) {
    Reduction reduction = {.encoder = encoder};
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        reduce(&reduction, visit);
        for (size_t i = 0; i < reduction.reads.count; i++)
            encoder_see(encoder, reduction.reads.items[i], visit);
        for (size_t i = 0; i < reduction.writes.count; i++)
            count_writer(&reduction, reduction.writes.items[i], visit.crashed);
        encoder->changed_writes +=
            encoder_works(encoder) && changes_a_write(encoder->values, visit.operation);
    }
    encode_start(&reduction);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        reduce(&reduction, visit);
        add_transaction(&reduction, visit);
    }
    encoder->problem->finite = encoder->problem->foresees = true;
    encoder->problem->progress_words = encoder->rules->model->has_substeps;
    encoder->problem->beyond_limit = encoder->ids.keys.count >= VALUE_UNIQUE;
    if (encoder->fidelity == FIDELITY_LITERAL)
        name_versions(encoder);
    ARRAY_FREE(reduction.reads);
    ARRAY_FREE(reduction.writes);
    ARRAY_FREE(reduction.latest);
    ARRAY_FREE(reduction.writers);
}

static bool is_map(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_MAP;
}

static void describe_keys(const Problem *problem, const Values *values, const Word *state, Text *text) {
    const Word *keys = problem->names.items, *versions = keys + problem->start.count;
    text_add(text, "{");
    for (size_t key = 0; key < problem->start.count && keys[key] != VALUE_ABSENT; key++) {
        text_add(text, key ? ", " : "");
        value_print(values, keys[key], text);
        text_add(text, " ");
        value_print(values, versions[(state[key] & ~(VALUE_LOCKED | VALUE_UNIQUE)) - 1], text);
    }
    text_add(text, "}");
}

static const Function functions[] = {{"txn", ARGUMENT_STEPS, false, false}, {0}};

const Model model_multi_register = {
    .info = {"multi-register", ":txn [[:read k v] [:write k v] ...]", "all nil", "linearizable"},
    .functions = functions,
    .kernels = &kernels_multi_register,
    .initial_shape = "a map",
    .can_start_as = is_map,
    .encode = encode_transactions,
    .describe = describe_keys,
};

const Model model_snapshot_isolation = {
    .info = {"snapshot-isolation", ":txn [[:read k v] [:write k v] ...]", "all nil", "substep"},
    .functions = functions,
    .has_substeps = true,
    .kernels = &kernels_snapshot_isolation,
    .initial_shape = "a map",
    .can_start_as = is_map,
    .encode = encode_transactions,
    .describe = describe_keys,
};
