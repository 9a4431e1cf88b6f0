/* A version is a key with one of its values. A state holds a word for each key: its version's number plus
 * one, or 0 for any version that is never read. The encoder's `other_ids` numbers the keys, and `ids` the
 * versions.
 *
 * The first pass reduces each transaction to what others can see of it: the versions that it reads from
 * outside, and the last that it writes to each key. It leaves those in the pool. Once all are known, the
 * second pass turns them into words, and gives the transactions their traits. */
#include "models/encoder.h"
#include "models/shapes.h"
#include "models/transaction/operands.h"
#include "models/transaction/transaction.h"

#include <string.h>

extern const KernelSet kernels_multi_register, kernels_snapshot_isolation;

enum { MANY_WRITERS = 2 };
enum { SPARE_MICRO_OPS = 128 }; /* provided for ahead, so that most transactions extend no array */

typedef struct {
    bool writes;
    Value key, value;
} MicroOp;

typedef struct {
    Encoder *encoder;
    Value read_name, write_name; /* as last spelled, so that most micro-ops need no look at the text */
    Words *writes;               /* of the transaction in hand */
    Words *latest;               /* by key: its place in `writes`, if that holds this key */
    Words *writers;              /* by version: how many can install it */
    bool writes_back;            /* the transaction in hand may write a version that it has read */
    size_t room;                 /* for how many more micro-ops the arrays are sized */
} Reduction;

static bool learn_name(Reduction *reduction, Value name) {
    MicroOpKind kind = micro_op_kind(reduction->encoder->values, name);
    if (kind != MICRO_OP_UNKNOWN)
        *(kind == MICRO_OP_WRITE ? &reduction->write_name : &reduction->read_name) = name;
    return kind != MICRO_OP_UNKNOWN;
}

static inline bool read_micro_op(Reduction *reduction, Value micro_op, MicroOp *op) {
    Vector parts;
    if (!value_as_vector(reduction->encoder->values, micro_op, &parts) || parts.count != 3)
        return false;
    Value name = parts.items[0];
    /* Reads and writes come in no order that a CPU can predict, so both names take one branch. */
    bool is_known = MIN(name ^ reduction->read_name, name ^ reduction->write_name) == 0;
    if (!is_known && !learn_name(reduction, name))
        return false;
    *op = (MicroOp){name == reduction->write_name, parts.items[1], parts.items[2]};
    return true;
}

static Word key_of(const Encoder *encoder, Word version) {
    return (Word)(encoder->ids.keys.items[version] >> 32);
}

/* Makes an array at least so long, with zeros. */
static bool extend(Words *words, size_t count) {
    if (count <= words->count)
        return true;
    if (!ARRAY_RESERVE(*words, count))
        return false;
    memset(words->items + words->count, 0, (count - words->count) * sizeof(Word));
    words->count = count;
    return true;
}

/* Sizes every array for what so many more micro-ops can add, each in a transaction of its own. */
static bool make_room(Reduction *reduction, size_t micro_ops) {
    Encoder *encoder = reduction->encoder;
    Problem *problem = encoder->problem;
    size_t versions = encoder->ids.keys.count + micro_ops,
           pool = problem->pool.count + (TRANSACTION_PAIRS + 2) * micro_ops,
           entries = MIN(problem->entries.count + micro_ops, encoder->object->count);
    bool ok = pool < NONE && ARRAY_RESERVE(problem->pool, pool) &&
              ARRAY_RESERVE(*reduction->writes, micro_ops) && ARRAY_RESERVE(problem->entries, entries) &&
              extend(reduction->latest, encoder->other_ids.keys.count + micro_ops) &&
              extend(reduction->writers, versions) && extend(&encoder->seen, versions);
    encoder->no_memory |= !ok;
    reduction->room = ok ? micro_ops : 0;
    return ok;
}

/* Makes sure that adding a transaction of so many micro-ops cannot fail. */
static inline bool reserve_for(Reduction *reduction, size_t micro_ops) {
    if (!encoder_spend(reduction->encoder, micro_ops) ||
        (reduction->room <= micro_ops && !make_room(reduction, micro_ops + SPARE_MICRO_OPS)))
        return false;
    reduction->room -= micro_ops + 1;
    return true;
}

static void put_version(Encoder *encoder, Word version) {
    Words *pool = &encoder->problem->pool;
    pool->items[pool->count++] = key_of(encoder, version);
    pool->items[pool->count++] = version;
}

/* Adds a micro-op to the transaction in hand. A read from outside goes straight to the pool. False if it is a
 * read that contradicts the transaction's own write. */
static inline bool add_micro_op(Reduction *reduction, MicroOp op, Visit visit) {
    Encoder *encoder = reduction->encoder;
    bool may_excuse = !op.writes & (op.value == VALUE_NIL) & encoder->rules->model->excuses_nil_reads;
    encoder->depends_on_nil_read |= may_excuse & !visit.crashed;
    if ((visit.crashed && !op.writes) || (may_excuse && !encoder->rules->exact_nil_reads))
        return true;
    Word key = index_add(&encoder->other_ids, op.key);
    Word version = index_add(&encoder->ids, pair_key(key, op.value));
    if (encoder->ids.failed || encoder->other_ids.failed)
        return true;
    Words *writes = reduction->writes;
    Word *place = &reduction->latest->items[key];
    bool written = *place < writes->count && key_of(encoder, writes->items[*place]) == key;
    if (op.writes) {
        *place = written ? *place : (Word)writes->count++;
        writes->items[*place] = version;
        reduction->writes_back |= encoder->seen.items[version] > visit.operation->completion;
    } else if (!written) {
        put_version(encoder, version);
        encoder->seen.items[version] = MAX(encoder->seen.items[version], visit.operation->completion + 1);
    }
    return op.writes || !written || writes->items[*place] == version;
}

/* Whether a write in the completion differs from the invocation's micro-op at the same index. */
static bool changes_write(Reduction *reduction, const Vector *asked, size_t index, Value micro_op,
                          MicroOp done) {
    MicroOp op;
    return index >= asked->count ||
           (asked->items[index] != micro_op && !(read_micro_op(reduction, asked->items[index], &op) &&
                                                 op.writes && op.key == done.key && op.value == done.value));
}

/* To write back what was read changes nothing, so an atomic transaction may leave that write out, and is a
 * read if it has no other. Under snapshot isolation such a write still conflicts. */
static void drop_write_backs(Reduction *reduction, const Word *read_pairs, Word reads) {
    Words *writes = reduction->writes;
    Word *place_of = reduction->latest->items;
    for (Word i = 0; i < reads; i++) {
        Word place = place_of[read_pairs[2 * i]];
        if (place >= writes->count || writes->items[place] != read_pairs[2 * i + 1])
            continue;
        writes->items[place] = writes->items[--writes->count];
        place_of[key_of(reduction->encoder, writes->items[place])] = place;
    }
}

/* The first pass. Adds an entry with no traits, whose pairs in the pool are keys and versions. False if the
 * value is not a transaction. */
static bool reduce(Reduction *reduction, Visit visit) {
    Encoder *encoder = reduction->encoder;
    Problem *problem = encoder->problem;
    Vector micro_ops, asked;
    if (!value_as_vector(encoder->values, visit.value, &micro_ops))
        return false;
    bool may_differ = visit.value != visit.operation->input;
    if (!may_differ || !value_as_vector(encoder->values, visit.operation->input, &asked))
        asked.count = 0;
    if (!reserve_for(reduction, micro_ops.count))
        return true;
    Action action = {.f = visit.crashed ? TRANSACTION_CRASHED : TRANSACTION_COMMITTED,
                     .a = (Word)problem->pool.count};
    problem->pool.count += TRANSACTION_PAIRS;
    reduction->writes->count = 0;
    reduction->writes_back = false;
    bool changed = false;
    for (size_t i = 0; i < micro_ops.count; i++) {
        MicroOp op;
        if (!read_micro_op(reduction, micro_ops.items[i], &op))
            return false;
        if (!add_micro_op(reduction, op, visit))
            action.f = TRANSACTION_IMPOSSIBLE;
        changed |= may_differ && op.writes && changes_write(reduction, &asked, i, micro_ops.items[i], op);
    }
    encoder->warnings.changed_writes += changed;
    problem->pool.items[action.a + TRANSACTION_READS] =
        (Word)(problem->pool.count - action.a - TRANSACTION_PAIRS) / 2;
    if (reduction->writes_back && !encoder->rules->model->has_substeps)
        drop_write_backs(reduction, problem->pool.items + action.a + TRANSACTION_PAIRS,
                         problem->pool.items[action.a + TRANSACTION_READS]);
    problem->pool.items[action.a + TRANSACTION_WRITES] = (Word)reduction->writes->count;
    for (size_t i = 0; i < reduction->writes->count; i++) {
        put_version(encoder, reduction->writes->items[i]);
        /* A crashed writer counts twice, since a sweep that reuses crashed operations may run it again. */
        reduction->writers->items[reduction->writes->items[i]] += visit.crashed ? MANY_WRITERS : 1;
    }
    problem->entries.items[problem->entries.count++] = (Entry){.action = action, .origin = visit.index};
    return true;
}

/* A version as the step sees it. */
static Word word_of(const Reduction *reduction, Word version) {
    const Encoder *encoder = reduction->encoder;
    bool matters = (encoder->fidelity != FIDELITY_PRUNED) | (encoder->seen.items[version] != 0);
    return matters * ((version + 1) | (reduction->writers->items[version] == 1 ? VALUE_UNIQUE : 0));
}

static void encode_start(Reduction *reduction) {
    Encoder *encoder = reduction->encoder;
    Value initial = initial_or_nil(encoder->rules);
    size_t keys = encoder->other_ids.keys.count;
    encoder_start(encoder, keys);
    if (!encoder_works(encoder) || !reserve_for(reduction, keys))
        return;
    Word *start = encoder->problem->start.items;
    for (size_t i = 0; i < value_count(encoder->values, initial); i += 2) {
        Word key = index_find(&encoder->other_ids, value_item(encoder->values, initial, i));
        if (key != INDEX_MISSING)
            start[key] = value_item(encoder->values, initial, i + 1);
    }
    for (Word key = 0; key < keys; key++) {
        Word version = index_add(&encoder->ids, pair_key(key, start[key]));
        reduction->writers->items[version]++;
        start[key] = word_of(reduction, version);
    }
}

/* The second pass. It adds the entry again, in place, unless nothing could observe it. */
static void complete_transaction(Reduction *reduction, Entry reduced) {
    Encoder *encoder = reduction->encoder;
    Action action = reduced.action;
    Visit visit = {&encoder->object->operations[reduced.origin], reduced.origin, 0,
                   action.f == TRANSACTION_CRASHED, 0};
    Word *words = encoder->problem->pool.items + action.a;
    Word reads = words[TRANSACTION_READS], writes = words[TRANSACTION_WRITES];
    bool impossible = action.f == TRANSACTION_IMPOSSIBLE;
    Time until = 0;
    for (Word i = 0; i < reads + writes; i++) {
        Word *version = &words[TRANSACTION_PAIRS + 2 * i + 1];
        impossible |= reduction->writers->items[*version] == 0;
        until = MAX(until, encoder->seen.items[*version]);
        *version = word_of(reduction, *version);
    }
    if (encoder->rules->model->has_substeps)
        action.traits = visit.crashed ? 0 : TRAIT_SUBSTEPS;
    else if (writes == 0)
        action.traits = TRAIT_READ_ONLY;
    else if (reads == 0 && !impossible)
        action.traits = TRAIT_OVERWRITE | TRAIT_HIDEABLE;
    if (impossible) {
        action.f = TRANSACTION_IMPOSSIBLE;
        encoder->problem->impossible = MIN(encoder->problem->impossible, visit.operation->completion);
    }
    Problem *problem = encoder->problem;
    if (visit.crashed)
        encoder_add_until(encoder, visit, action, until);
    else /* the same, but faster, since it has its place already */
        problem->entries.items[problem->entries.count++] =
            (Entry){action, visit.operation->call, visit.operation->completion, ENTRY_LIVE, visit.index};
}

/* For describe_keys: the problem's names are the keys, and then each version's value. */
static void name_versions(Encoder *encoder) {
    Words *names = &encoder->problem->names;
    for (size_t i = 0; i < encoder->problem->start.count; i++)
        encoder->no_memory |=
            !ARRAY_PUSH(*names, i < encoder->other_ids.keys.count ? (Value)encoder->other_ids.keys.items[i]
                                                                  : VALUE_ABSENT);
    for (size_t i = 0; i < encoder->ids.keys.count; i++)
        encoder->no_memory |= !ARRAY_PUSH(*names, (Value)encoder->ids.keys.items[i]);
}

/* A transaction that is named a read may give its micro-ops only when it completes. */
static bool is_crashed_bare_read(const Encoder *encoder, Visit visit) {
    return visit.crashed && visit.value == VALUE_NIL &&
           micro_op_kind(encoder->values, visit.operation->f) == MICRO_OP_READ;
}

static bool state_after(const Problem *problem, Action action, Word *state) {
    (void)action;
    for (size_t key = 0; key < problem->start.count; key++)
        state[key] = VALUE_UNKNOWN;
    return true;
}

static void encode_transactions(Encoder *encoder) {
    Words *arrays = encoder->arrays;
    Reduction reduction = {encoder, VALUE_ABSENT, VALUE_ABSENT, &arrays[0], &arrays[1], &arrays[2], false, 0};
    reduction.latest->count = reduction.writers->count = 0;
    for (Visit visit = {0}; encoder_next(encoder, &visit);)
        if (!is_crashed_bare_read(encoder, visit) && !reduce(&reduction, visit))
            encoder_bad_value(
                encoder, visit.operation, false,
                "a vector of [:read key value] and [:write key value], such as [[:r 0 1] [:w 0 2]]");
    encode_start(&reduction);
    size_t count = encoder_works(encoder) ? encoder->problem->entries.count : 0;
    encoder->problem->entries.count = 0;
    for (size_t i = 0; i < count; i++)
        complete_transaction(&reduction, encoder->problem->entries.items[i]);
    encoder->problem->finite = encoder->problem->looks_ahead = true;
    encoder->problem->state_after = state_after;
    encoder->problem->progress_words = encoder->rules->model->has_substeps;
    encoder->problem->footprint_of =
        encoder->rules->model->has_substeps ? snapshot_footprint : transaction_footprint;
    encoder->problem->beyond_limit = encoder->ids.keys.count >= VALUE_UNIQUE;
    if (encoder->fidelity == FIDELITY_LITERAL)
        name_versions(encoder);
}

static bool is_map(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_MAP;
}

static void describe_keys(const Problem *problem, const Values *values, const Word *state, Text *text) {
    const Word *keys = problem->names.items, *versions = keys + problem->start.count;
    text_add(text, "{");
    for (size_t key = 0;
         key < problem->start.count && keys[key] != VALUE_ABSENT && text->length < LONGEST_DESCRIPTION;
         key++) {
        text_add(text, key ? ", " : "");
        quote_value(values, keys[key], text);
        text_add(text, " ");
        quote_value(values, versions[(state[key] & ~(VALUE_LOCKED | VALUE_UNIQUE)) - 1], text);
    }
    text_add(text, "}");
}

/* Jepsen's workloads also name transactions :read, :write, :r, :w, :read-init and more. */
static const Function functions[] = {{"txn", .argument = ARGUMENT_MICRO_OPS}, {0}};

const Model model_multi_register = {
    .info = {"multi-register", ":txn [[:read k v] [:write k v] ...]", "all nil", "linearizable"},
    .functions = functions,
    .takes_any_name = true,
    .excuses_nil_reads = true,
    .kernels = &kernels_multi_register,
    .initial_shape = "a map",
    .can_start_as = is_map,
    .limit = "it has more distinct values than the model can number",
    .encode = encode_transactions,
    .describe = describe_keys,
    .explainer = &transaction_explainer,
    .summarizer = &transaction_summarizer,
    .simulator = &multi_register_simulator,
};

const Model model_snapshot_isolation = {
    .info = {"snapshot-isolation", ":txn [[:read k v] [:write k v] ...]", "all nil", "substep"},
    .functions = functions,
    .takes_any_name = true,
    .has_substeps = true,
    .kernels = &kernels_snapshot_isolation,
    .initial_shape = "a map",
    .can_start_as = is_map,
    .limit = "it has more distinct values than the model can number",
    .encode = encode_transactions,
    .describe = describe_keys,
    .explainer = &transaction_explainer,
    .summarizer = &transaction_summarizer,
    .simulator = &snapshot_isolation_simulator,
};
