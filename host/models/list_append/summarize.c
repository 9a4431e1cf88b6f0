/* The state has a cell for each key, which holds its list. */
#include "models/list_append/list_append.h"
#include "models/list_append/micro_ops.h"
#include "models/summarizer.h"

/* Fills the reader's list, which is empty for an operation that failed. */
static void read_transaction(Summarizing *work, ListOpReader *reader, const LiveOperation *live) {
    if (has_failed(live) || !read_list_ops(reader, &live->operation))
        reader->ops.count = 0;
    work->no_memory |= reader->no_memory;
}

/* ---- The state ---- */

typedef struct {
    uint32_t cell;
    uint32_t previous; /* among the appends to that cell since its list was last made or read; or NONE */
    Value element;
} PendingAppend;

/* Making a list takes time in proportion to its length, so each is made once, after all the steps. */
typedef struct {
    Index *cells; /* the places of those that the steps use */
    Words latest; /* by their number: an index in `appends`, or NONE */
    ARRAY(PendingAppend) appends;
} PendingLists;

static void take_list_op(Summarizing *work, ObjectState *state, PendingLists *pending, ListOp op,
                         const LiveOperation *live) {
    StateCell *cell = summary_cell(work, state, op.key);
    uint32_t place = cell ? (uint32_t)(cell - state->cells.items) : 0;
    uint32_t number = index_add(pending->cells, place);
    if (!cell || pending->cells->failed ||
        (number >= pending->latest.count && !ARRAY_PUSH(pending->latest, NONE))) {
        work->no_memory = true;
        return;
    }
    Word *latest = &pending->latest.items[number];
    if (cell->changed_until != live->completion.event) /* else it has just appended to this key */
        (op.appends ? cell_append : cell_observe)(cell, live);
    if (op.appends)
        work->no_memory |= !ARRAY_PUSH(pending->appends, (PendingAppend){place, *latest, op.value});
    else
        cell->value = op.value;
    *latest = op.appends ? (Word)pending->appends.count - 1 : NONE;
}

static void make_list(Summarizing *work, ObjectState *state, const PendingLists *pending, Word latest) {
    const PendingAppend *appends = pending->appends.items;
    StateCell *cell = &state->cells.items[appends[latest].cell];
    size_t old = cell->value == VALUE_ABSENT ? 0 : value_count(work->values, cell->value), length = old;
    for (Word i = latest; i != NONE; i = appends[i].previous)
        length++;
    if (!ARRAY_RESIZE(work->items, length)) {
        work->no_memory = true;
        return;
    }
    for (size_t i = 0; i < old; i++)
        work->items.items[i] = value_item(work->values, cell->value, i);
    for (Word i = latest; i != NONE; i = appends[i].previous)
        work->items.items[--length] = appends[i].element;
    cell->value = summary_of_items(work, KIND_VECTOR);
}

static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    ListOpReader reader = {.values = work->values};
    PendingLists pending = {.cells = &work->indexes[0]};
    index_clear(pending.cells);
    for (const TakenStep *step = steps; step < steps + count; step++) {
        read_transaction(work, &reader, &step->live);
        for (size_t i = 0; i < reader.ops.count; i++)
            take_list_op(work, state, &pending, reader.ops.items[i], &step->live);
    }
    for (size_t i = 0; i < pending.latest.count && !work->no_memory; i++)
        if (pending.latest.items[i] != NONE)
            make_list(work, state, &pending, pending.latest.items[i]);
    ARRAY_FREE(reader.ops);
    ARRAY_FREE(pending.latest);
    ARRAY_FREE(pending.appends);
}

/* ---- Abridging ---- */

/* A key's longest read that succeeded before the cut. */
typedef struct {
    Value list;
    size_t operation, micro_op;
    bool is_ambiguous; /* one of its elements was appended more often, or less, than it is in the list */
} LongestRead;

typedef struct {
    Summarizing *work;
    ListOpReader reader;
    Index *keys, *elements;   /* an element is a pair_key of a key's number and a value in its longest read */
    ARRAY(LongestRead) reads; /* by key */
    Words unmatched;          /* by element: its copies in the read, less its appends */
} ListAbridger;

static void note_reads(ListAbridger *abridger, size_t operation) {
    Summarizing *work = abridger->work;
    for (size_t i = 0; i < abridger->reader.ops.count && !work->no_memory; i++) {
        ListOp op = abridger->reader.ops.items[i];
        if (op.appends)
            continue;
        uint32_t key = index_add(abridger->keys, op.key);
        LongestRead read = {op.value, operation, i, false};
        if (key == abridger->reads.count)
            work->no_memory |= !ARRAY_PUSH(abridger->reads, read);
        else if (value_count(work->values, op.value) >
                 value_count(work->values, abridger->reads.items[key].list))
            abridger->reads.items[key] = read;
        work->no_memory |= abridger->keys->failed;
    }
}

static size_t initial_length(const ListAbridger *abridger, uint32_t key) {
    const Summarizing *work = abridger->work;
    return value_count(work->values, initial_list(work->rules, (Value)abridger->keys->keys.items[key]));
}

static void count_elements(ListAbridger *abridger, uint32_t key) {
    Summarizing *work = abridger->work;
    Value list = abridger->reads.items[key].list;
    for (size_t i = initial_length(abridger, key); i < value_count(work->values, list); i++) {
        uint32_t element = index_add(abridger->elements, pair_key(key, value_item(work->values, list, i)));
        work->no_memory |= abridger->elements->failed ||
                           (element == abridger->unmatched.count && !ARRAY_PUSH(abridger->unmatched, 0));
        if (work->no_memory)
            return;
        abridger->unmatched.items[element]++;
    }
}

/* INDEX_MISSING unless the micro-op appends an element of its key's longest read. */
static uint32_t element_of(const ListAbridger *abridger, ListOp op) {
    uint32_t key = op.appends ? index_find(abridger->keys, op.key) : INDEX_MISSING;
    return key == INDEX_MISSING ? key : index_find(abridger->elements, pair_key(key, op.value));
}

static void survey(ListAbridger *abridger, const LiveOperation *operations, size_t count, uint64_t cut) {
    Summarizing *work = abridger->work;
    for (size_t i = 0; i < count; i++)
        if (succeeded_before(&operations[i], cut)) {
            read_transaction(work, &abridger->reader, &operations[i]);
            note_reads(abridger, i);
        }
    for (uint32_t key = 0; key < abridger->reads.count && !work->no_memory; key++)
        count_elements(abridger, key);
    for (size_t i = 0; i < count && !work->no_memory; i++) {
        read_transaction(work, &abridger->reader, &operations[i]);
        for (size_t j = 0; j < abridger->reader.ops.count; j++) {
            uint32_t element = element_of(abridger, abridger->reader.ops.items[j]);
            if (element != INDEX_MISSING)
                abridger->unmatched.items[element]--;
        }
    }
    for (size_t i = 0; i < abridger->unmatched.count; i++)
        abridger->reads.items[abridger->elements->keys.items[i] >> 32].is_ambiguous |=
            abridger->unmatched.items[i] != 0;
}

static void add_append(Summarizing *work, Value key, Value element) {
    Value parts[] = {value_of_text(work->values, KIND_KEYWORD, "append", sizeof "append" - 1), key, element};
    summary_add_item(work,
                     summary_checked(work, value_of_items(work->values, KIND_VECTOR, parts, LENGTH(parts))));
}

/* False if nothing is left of it. */
static bool rewrite(ListAbridger *abridger, LiveOperation *live, size_t operation) {
    Summarizing *work = abridger->work;
    read_transaction(work, &abridger->reader, live);
    bool changes = false;
    for (size_t i = 0; i < abridger->reader.ops.count; i++)
        changes |= !abridger->reader.ops.items[i].appends ||
                   element_of(abridger, abridger->reader.ops.items[i]) != INDEX_MISSING;
    if (!changes)
        return abridger->reader.ops.count;
    work->items.count = 0;
    for (size_t i = 0; i < abridger->reader.ops.count; i++) {
        ListOp op = abridger->reader.ops.items[i];
        uint32_t key = index_find(abridger->keys, op.key);
        const LongestRead *read = key == INDEX_MISSING ? NULL : &abridger->reads.items[key];
        bool is_matched = read && !read->is_ambiguous;
        if (op.appends && (!is_matched || element_of(abridger, op) == INDEX_MISSING))
            add_append(work, op.key, op.value);
        if (is_matched && read->operation == operation && read->micro_op == i)
            for (size_t j = initial_length(abridger, key); j < value_count(work->values, op.value); j++)
                add_append(work, op.key, value_item(work->values, op.value, j));
    }
    return rewrite_micro_ops(work, live);
}

/* Transactions that were called before the cut lose their reads, except each key's longest. If just as many
 * appends as that has elements could have supplied them, those appends move into its place. */
static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    ListAbridger abridger = {.work = work,
                             .reader.values = work->values,
                             .keys = &work->indexes[0],
                             .elements = &work->indexes[1]};
    size_t count = count_called_before(operations, cut), kept = 0;
    index_clear(abridger.keys);
    index_clear(abridger.elements);
    survey(&abridger, operations->items, count, cut);
    for (size_t i = 0; i < count && !work->no_memory; i++)
        if (rewrite(&abridger, &operations->items[i], i))
            operations->items[kept++] = operations->items[i];
    remove_live_range(operations, kept, count);
    ARRAY_FREE(abridger.reader.ops);
    ARRAY_FREE(abridger.reads);
    ARRAY_FREE(abridger.unmatched);
    return cut;
}

const Summarizer list_append_summarizer = {.begin = begin_from_map,
                                           .advance = advance,
                                           .resume = resume_from_map,
                                           .abridge = abridge,
                                           .drop_unseen = drop_other_keys};
