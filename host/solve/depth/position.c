#include "solve/depth/position.h"

#include <assert.h>

enum { BITS = 64 };
enum { SMALL_STATE_WORDS = 32 }; /* a larger state is saved only where a step has changed it */

static void flip_done(Position *position, Word item) {
    position->done.items[item / BITS] ^= (Bits)1 << item % BITS;
}

/* ---- The open items ---- */

/* A node that is taken out keeps its neighbours, so it can be put back. */
static void unlink_node(Node *nodes, Word item) {
    nodes[nodes[item].previous].next = nodes[item].next;
    nodes[nodes[item].next].previous = nodes[item].previous;
}

static void link_node(Node *nodes, Word item) {
    nodes[nodes[item].previous].next = item;
    nodes[nodes[item].next].previous = item;
}

static bool is_eager_read(const Position *position, Word item) {
    return position->has_eager_reads && position->items[item].entry->action.traits & TRAIT_READ_ONLY;
}

static inline void open_item(Position *position, Word item) {
    Node *nodes = position->nodes.items;
    if (nodes[item].crash_class != NONE) {
        ItemClass *class = &position->classes.items[nodes[item].crash_class];
        position->members.items[class->first + class->joined++] = item;
        return;
    }
    bool is_read = is_eager_read(position, item);
    Word head = is_read ? position->reads : position->updates, before = nodes[head].previous;
    while (!is_read && before != head &&
           pair_key(nodes[before].rank, before) > pair_key(nodes[item].rank, item))
        before = nodes[before].previous;
    nodes[item].previous = before;
    nodes[item].next = nodes[before].next;
    link_node(nodes, item);
}

static void close_item(Position *position, Word item) {
    Node *nodes = position->nodes.items;
    if (nodes[item].crash_class != NONE)
        position->classes.items[nodes[item].crash_class].joined--;
    else
        unlink_node(nodes, item);
}

/* The deadline cannot have fallen, so the scan ends at the first item that keeps it where it was. */
static Time earliest_due(const Position *position, Word head, Time earliest) {
    const Node *nodes = position->nodes.items;
    for (Word i = nodes[head].next; i != head && earliest != position->deadline; i = nodes[i].next)
        earliest = MIN(earliest, position->items[i].due);
    return earliest;
}

/* Finds the deadline, and opens the items that are called by then. */
static void advance_deadline(Position *position) {
    Time deadline = earliest_due(position, position->reads, TIME_NEVER);
    deadline = earliest_due(position, position->updates, deadline);
    const AgendaItem *items = position->items;
    Word called = position->called, count = position->reads;
    for (; called < count && items[called].call <= deadline; called++)
        if (items[called].follows == NONE) {
            open_item(position, called);
            deadline = MIN(deadline, items[called].due);
        }
    position->called = called;
    position->deadline = deadline;
}

/* ---- Moves ---- */

static inline void finish_item(Position *position, Word item) {
    Node *nodes = position->nodes.items;
    if (nodes[item].crash_class != NONE) {
        position->classes.items[nodes[item].crash_class].spent++;
        return;
    }
    unlink_node(nodes, item);
    flip_done(position, item);
    position->done_count += !item_is_optional(&position->items[item]);
    for (Word i = nodes[item].follower; i != NONE; i = nodes[i].sibling)
        open_item(position, i);
    if (position->items[item].due == position->deadline)
        advance_deadline(position);
}

static void unfinish_item(Position *position, const Move *move) {
    Node *nodes = position->nodes.items;
    Word item = move->item;
    if (nodes[item].crash_class != NONE) {
        position->classes.items[nodes[item].crash_class].spent--;
        return;
    }
    while (position->called > move->called)
        close_item(position, --position->called);
    for (Word i = nodes[item].follower; i != NONE; i = nodes[i].sibling)
        close_item(position, i);
    position->deadline = move->deadline;
    position->done_count -= !item_is_optional(&position->items[item]);
    flip_done(position, item);
    link_node(nodes, item);
}

static inline Move *push_move(Position *position, Word item, Word choice, StepResult result, bool is_forced) {
    Move *move = &position->moves.items[position->moves.count++];
    *move = (Move){
        item,     choice, 0, 0, position->called, position->deadline, position->optional_run, (uint8_t)result,
        is_forced};
    position->optional_run = item_is_optional(&position->items[item]) ? position->optional_run + 1 : 0;
    return move;
}

/* Keeps the copy that position_save made, less the words at either end that have not changed. */
static void keep_saved(Position *position, Move *move, const Word *state) {
    Word *copy = position->trail.items + position->trail.count;
    Word words = position_state_words(position, move->item), from = 0, to = words;
    if (words > SMALL_STATE_WORDS) {
        while (from < to && copy[from] == state[from])
            from++;
        while (from < to && copy[to - 1] == state[to - 1])
            to--;
        memmove(copy, copy + from, (to - from) * sizeof(Word));
        memmove(copy + to - from, copy + words, position->progress_words * sizeof(Word));
    }
    move->saved_from = (Word)(state - position->states.items) + from;
    move->saved_count = to - from;
    position->trail.count += move->saved_count + position->progress_words;
}

void position_commit(Position *position, Word item, const HostStep *step, StepResult result, bool is_forced) {
    assert(result == STEP_MORE || result == STEP_DONE);
    assert(result == STEP_DONE || position->nodes.items[item].crash_class == NONE);
    keep_saved(position, push_move(position, item, step->choice, result, is_forced), step->state);
    position->unfinished = position->is_atomic && result == STEP_MORE ? item : NONE;
    if (result == STEP_MORE)
        return;
    for (Word i = 0; i < position->progress_words; i++)
        step->progress[i] = 0;
    finish_item(position, item);
}

bool position_commit_read(Position *position, Word item) {
    if (!ARRAY_RESERVE(position->moves, position->moves.count + 1))
        return false;
    push_move(position, item, 0, STEP_DONE, true)->saved_from = NONE;
    finish_item(position, item);
    return true;
}

Move position_undo(Position *position) {
    assert(position->moves.count > 0);
    const Move *move = &position->moves.items[--position->moves.count];
    if (move->result == STEP_DONE)
        unfinish_item(position, move);
    position->optional_run = move->optional_run;
    bool was_unfinished = position->is_atomic && position->moves.count && move[-1].result == STEP_MORE;
    position->unfinished = was_unfinished ? move->item : NONE;
    if (move->saved_from == NONE)
        return *move;
    position->trail.count -= move->saved_count + position->progress_words;
    const Word *saved = position->trail.items + position->trail.count;
    memcpy(position->states.items + move->saved_from, saved, move->saved_count * sizeof(Word));
    for (Word i = 0; i < position->progress_words; i++)
        position_step(position, move->item).progress[i] = saved[move->saved_count + i];
    return *move;
}

/* ---- The start ---- */

/* An Index numbers pairs of words, so an action and its object are numbered a pair at a time. */
static Word number_class(Position *position, const AgendaItem *item) {
    Action action = item->entry->action;
    Index *parts = &position->class_parts;
    Word operands = index_add(parts, pair_key(action.a, action.b));
    Word kind = index_add(parts, pair_key(action.f, action.traits));
    return index_add(&position->class_numbers,
                     pair_key(index_add(parts, pair_key(kind, operands)), item->object));
}

/* For now, a class's `first` counts its members. */
static bool add_to_class(Position *position, Word item) {
    Word number = number_class(position, &position->items[item]);
    if (position->class_parts.failed || position->class_numbers.failed ||
        (number == position->classes.count && !ARRAY_PUSH(position->classes, (ItemClass){0})))
        return false;
    ItemClass *class = &position->classes.items[number];
    class->first++;
    class->due = MAX(class->due, position->items[item].entry->due);
    position->nodes.items[item].crash_class = number;
    flip_done(position, item);
    return true;
}

static bool place_members(Position *position) {
    Word count = 0;
    for (size_t i = 0; i < position->classes.count; i++) {
        Word members = position->classes.items[i].first;
        position->classes.items[i].first = count;
        count += members;
    }
    return ARRAY_RESIZE(position->members, count);
}

/* An operation most likely took effect in the middle of its interval. Program order has only its call. So
 * does the brief search of a provisional problem, since the next will guess the middle, and either guess can
 * be far better than the other. */
static Word rank_of(const Agenda *agenda, Word index) {
    const AgendaItem *item = &agenda->items.items[index];
    if (item_is_optional(item))
        return NONE;
    return agenda->has_program_order || agenda->objects->is_provisional
               ? index
               : item->call + (item->due - item->call) / 2;
}

static bool place_items(Position *position) {
    Word count = (Word)position->agenda->items.count;
    if (!ARRAY_RESIZE(position->nodes, (size_t)count + 2) || !ARRAY_RESIZE(position->done, count / BITS + 1))
        return false;
    memset(position->done.items, 0, position->done.count * sizeof(Bits));
    Node *nodes = position->nodes.items;
    for (Word i = 0; i < count; i++) {
        const AgendaItem *item = &position->items[i];
        nodes[i] = (Node){NONE, NONE, rank_of(position->agenda, i), NONE, NONE, NONE};
        if (item->follows != NONE) {
            nodes[i].sibling = nodes[item->follows].follower;
            nodes[item->follows].follower = i;
        }
        if (item->entry->kind == ENTRY_CRASHED && !add_to_class(position, i))
            return false;
    }
    position->reads = count;
    position->updates = count + 1;
    for (Word head = count; head < count + 2; head++)
        nodes[head] = (Node){.previous = head, .next = head};
    return place_members(position);
}

static Word most_progress_words(const Agenda *agenda) {
    Word most = 0;
    for (Word i = 0; i < agenda->object_count; i++)
        most = MAX(most, agenda->objects[i].progress_words);
    return most;
}

static size_t all_progress_words(const Agenda *agenda) {
    return (agenda->objects->atomic ? 1 : agenda->items.count) * most_progress_words(agenda) + 1;
}

static bool place_states(Position *position) {
    const Agenda *agenda = position->agenda;
    position->states.count = position->offsets.count = 0;
    bool ok = ARRAY_PUSH(position->offsets, 0);
    for (const Problem *object = agenda->objects; ok && object < agenda->objects + agenda->object_count;
         object++)
        ok = words_append(&position->states, object->start.items, object->start.count) &&
             position->states.count < NONE && ARRAY_PUSH(position->offsets, (Word)position->states.count);
    return ok && words_fill(&position->progress, all_progress_words(agenda), 0);
}

bool position_start(Position *position, const Agenda *agenda, bool has_eager_reads) {
    position->agenda = agenda;
    position->items = agenda->items.items;
    position->is_atomic = agenda->objects->atomic;
    position->has_eager_reads = has_eager_reads;
    position->progress_words = most_progress_words(agenda);
    if (position->class_parts.keys.count || position->class_parts.failed) {
        index_clear(&position->class_parts);
        index_clear(&position->class_numbers);
    }
    position->classes.count = position->moves.count = position->trail.count = 0;
    position->done_count = position->called = position->optional_run = position->deadline = 0;
    position->unfinished = NONE;
    if (!place_states(position) || !place_items(position))
        return false;
    advance_deadline(position);
    return true;
}

void position_free(Position *position) {
    ARRAY_FREE(position->nodes);
    ARRAY_FREE(position->classes);
    ARRAY_FREE(position->members);
    index_free(&position->class_numbers);
    index_free(&position->class_parts);
    ARRAY_FREE(position->states);
    ARRAY_FREE(position->offsets);
    ARRAY_FREE(position->progress);
    ARRAY_FREE(position->done);
    ARRAY_FREE(position->moves);
    ARRAY_FREE(position->trail);
}

uint64_t position_least_bytes(const Agenda *agenda) {
    return agenda->items.count * (sizeof(Node) + sizeof(Move)) + all_progress_words(agenda) * sizeof(Word);
}

uint64_t position_bytes(const Position *position) {
    return position->nodes.count * sizeof(Node) + position->moves.capacity * sizeof(Move) +
           (position->progress.count + position->states.count + position->trail.capacity) * sizeof(Word);
}

/* ---- Reading a position ---- */

static Word first_in_list(const Position *position, Word head, Word first) {
    for (Word i = position->nodes.items[head].next; i != head; i = position->nodes.items[i].next)
        first = MIN(first, i);
    return first;
}

/* All the items before the first open one are done, and none that has yet to be called is. So only the bits
 * in between are written. They settle which items are open, and so whose progress follows. */
bool position_write_key(const Position *position, Words *key) {
    Word first = first_in_list(position, position->updates, position->called);
    size_t from = first_in_list(position, position->reads, first) / BITS, to = position->called / BITS + 1;
    size_t done_words = (to - from) * WORDS_IN(Bits), fixed = 3 + done_words + position->states.count;
    if (!ARRAY_RESIZE(*key, fixed))
        return false;
    key->items[0] = (Word)from;
    key->items[1] = (Word)to;
    key->items[2] = position->unfinished;
    memcpy(key->items + 3, position->done.items + from, done_words * sizeof(Word));
    memcpy(key->items + 3 + done_words, position->states.items, position->states.count * sizeof(Word));
    if (position->is_atomic || !position->progress_words)
        return position->unfinished == NONE ||
               words_append(key, position->progress.items, position->progress_words);
    const Node *nodes = position->nodes.items;
    size_t words = position->progress_words;
    for (Word i = nodes[position->updates].next; i != position->updates; i = nodes[i].next) {
        if (!ARRAY_RESERVE(*key, key->count + words))
            return false;
        for (size_t word = 0; word < words; word++)
            key->items[key->count++] = position->progress.items[i * words + word];
    }
    return true;
}

bool position_write_path(const Position *position, Path *path) {
    if (!ARRAY_RESIZE(*path, position->moves.count))
        return false;
    for (size_t i = 0; i < path->count; i++) {
        const Move *move = &position->moves.items[i];
        path->items[i] = (PathStep){position->items[move->item].origin, move->choice, move->result};
    }
    return true;
}
