/* This is Wing and Gong's search with Lowe's cache (Testing for Linearizability, 2017), over all objects at
 * once. The calls and returns that are left form a linked list, and the operations that are called before its
 * first return may go next, unless they wait for their process. Three things keep it short:
 *
 * - The scope. Only operations on the object of the first return are tried, and on the objects of whatever
 *   those wait for. The others lose nothing by going later.
 * - A read that is possible is taken, and no other move is tried in its place.
 * - Backjumping. A dead end is blamed on the objects in its scope, and moves on other objects are undone with
 *   no other tried in their place.
 *
 * The cache holds only hashes. A collision can hide an order, but cannot invent one. */
#include "solve/timed_search.h"

#include <string.h>
#include <xxhash.h>

enum { BYTES_PER_DEAD_END = 64, MOVES_BETWEEN_CLOCKS = 256 };

/* Has a bit for each object, which every 64th shares. */
typedef uint64_t ObjectSet;

/* Operation i has the call 2i and the return 2i + 1. The link after them all is the list's head. */
typedef struct {
    uint32_t previous, next;
} Link;

typedef struct {
    uint32_t operation;
    Word choice;
    bool leaves_out; /* the operation is optional, and is never to take effect */
} Move;

/* A position on the way to the current one, and the move that is being tried from it. */
typedef struct {
    uint64_t hash;
    uint32_t unfinished; /* the operation that is between its substeps, or NONE */
    ObjectSet blamed;    /* for the moves that have failed */
    uint32_t index;      /* of the move, among the candidates */
    Move move;
    Word choices; /* that its operation has */
    bool is_last; /* it ended the operation */
} Frame;

typedef struct {
    Stepper *stepper;
    const TimedOperation *operations;
    TimedLimits limits;
    ARRAY(Link) links;
    uint32_t head;
    ARRAY(bool) is_done;
    Words states, offsets; /* of all objects; and by object, where its state begins */
    Words progress;        /* of the unfinished operation */
    Words saved;           /* the state and the progress before each of the latest moves */
    ARRAY(Frame) frames;
    ARRAY(Move) candidates; /* of the last frame */
    Index dead_ends;
    ARRAY(ObjectSet) blames;      /* by dead end */
    size_t deepest, last_deepest; /* the most frames so far, and when the dead ends were last forgotten */
    bool has_given_up;
} Search;

static ObjectSet only(const TimedOperation *operation) { return (ObjectSet)1 << operation->object % 64; }
static bool is_read(const TimedOperation *operation) { return operation->action.traits & TRAIT_READ_ONLY; }
static Frame *last_frame(const Search *search) { return &search->frames.items[search->frames.count - 1]; }

static Word *state_of(const Search *search, const TimedOperation *operation) {
    return search->states.items + search->offsets.items[operation->object];
}

/* ---- The candidates ---- */

static bool is_waiting(const Search *search, const TimedOperation *operation) {
    return operation->waits_for != NONE && !search->is_done.items[operation->waits_for];
}

static bool is_call(const Search *search, uint32_t link) { return link % 2 == 0 && link != search->head; }

static ObjectSet find_scope(const Search *search, uint32_t first_return) {
    const Link *links = search->links.items;
    ObjectSet scope = only(&search->operations[first_return / 2]);
    for (ObjectSet before = 0; scope != before;) {
        before = scope;
        for (uint32_t link = links[search->head].next; link != first_return; link = links[link].next) {
            const TimedOperation *operation = &search->operations[link / 2];
            if (scope & only(operation) && is_waiting(search, operation))
                scope |= only(&search->operations[operation->waits_for]);
        }
    }
    return scope;
}

static uint64_t priority(const Search *search, Move move) {
    const TimedOperation *operation = &search->operations[move.operation];
    if (move.leaves_out)
        return operation->rank == RANK_UNLIKELY ? 0 : RANK_UNLIKELY;
    return is_read(operation) ? 0 : operation->rank;
}

static void add_candidate(Search *search, Move move) {
    Move *moves = search->candidates.items;
    size_t place = search->candidates.count++;
    for (; place && priority(search, moves[place - 1]) > priority(search, move); place--)
        moves[place] = moves[place - 1];
    moves[place] = move;
}

static void list_candidates(Search *search) {
    const Link *links = search->links.items;
    Frame *frame = last_frame(search);
    search->candidates.count = 0;
    if (frame->unfinished != NONE) {
        frame->blamed |= only(&search->operations[frame->unfinished]);
        add_candidate(search, (Move){.operation = frame->unfinished});
        return;
    }
    uint32_t first_return = links[search->head].next;
    while (is_call(search, first_return))
        first_return = links[first_return].next;
    ObjectSet scope = find_scope(search, first_return);
    frame->blamed |= scope;
    if (search->operations[first_return / 2].is_optional)
        add_candidate(search, (Move){.operation = first_return / 2, .leaves_out = true});
    for (uint32_t link = links[search->head].next; link != first_return; link = links[link].next)
        if (scope & only(&search->operations[link / 2]) && !is_waiting(search, &search->operations[link / 2]))
            add_candidate(search, (Move){.operation = link / 2});
}

/* ---- Making and undoing a move ---- */

/* A position's hash is the XOR of those of each object's state, each operation that is done, and the progress
 * of the one that is unfinished. This is the part that a step of one operation can change. */
static uint64_t hash_around(const Search *search, uint32_t index, uint32_t unfinished) {
    const TimedOperation *operation = &search->operations[index];
    size_t state_bytes = stepper_state_words(search->stepper, operation->object) * sizeof(Word);
    size_t progress_bytes = search->stepper->progress_words * sizeof(Word);
    uint64_t hash = XXH3_64bits_withSeed(state_of(search, operation), state_bytes, operation->object);
    if (unfinished == index)
        hash ^= XXH3_64bits_withSeed(search->progress.items, progress_bytes, pair_key(1, index));
    if (search->is_done.items[index])
        hash ^= XXH3_64bits_withSeed(&index, sizeof index, pair_key(2, 0));
    return hash;
}

/* A link that is taken out keeps its neighbours, so it can be put back. */
static void set_done(Search *search, uint32_t operation, bool is_done) {
    Link *links = search->links.items;
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t link = 2 * operation + (is_done ? i : 1 - i);
        links[links[link].previous].next = is_done ? links[link].next : link;
        links[links[link].next].previous = is_done ? links[link].previous : link;
    }
    search->is_done.items[operation] = is_done;
}

/* Beyond its share of the memory, the older half is dropped, and those moves can no longer be undone. */
static bool save(Search *search, const Word *state, size_t words) {
    Words *saved = &search->saved;
    if (saved->count * sizeof(Word) > search->limits.bytes / 4) {
        size_t kept = saved->count / 2;
        memmove(saved->items, saved->items + saved->count - kept, kept * sizeof(Word));
        saved->count = kept;
    }
    return words_append(saved, state, words) &&
           words_append(saved, search->progress.items, search->stepper->progress_words);
}

/* `trial` is the last frame's move, or NULL if that leaves its operation out. */
static void make_move(Search *search, const Trial *trial) {
    Frame *frame = last_frame(search);
    uint32_t index = frame->move.operation;
    const TimedOperation *operation = &search->operations[index];
    Word *state = state_of(search, operation);
    size_t words = stepper_state_words(search->stepper, operation->object);
    uint64_t hash = frame->hash ^ hash_around(search, index, frame->unfinished);
    bool ok = save(search, state, words);
    frame->is_last = !trial || trial->result == STEP_DONE;
    if (trial)
        memcpy(state, search->stepper->space.items + trial->state, words * sizeof(Word));
    for (Word i = 0; i < search->stepper->progress_words; i++)
        search->progress.items[i] = frame->is_last ? 0 : search->stepper->space.items[trial->progress + i];
    if (frame->is_last)
        set_done(search, index, true);
    uint32_t unfinished = frame->is_last ? NONE : index;
    hash ^= hash_around(search, index, unfinished);
    search->has_given_up |=
        !ok || !ARRAY_PUSH(search->frames, (Frame){.hash = hash, .unfinished = unfinished});
    search->deepest = MAX(search->deepest, search->frames.count);
}

static void undo_move(Search *search) {
    const Frame *frame = last_frame(search);
    const TimedOperation *operation = &search->operations[frame->move.operation];
    size_t words = stepper_state_words(search->stepper, operation->object);
    size_t progress_words = search->stepper->progress_words;
    search->has_given_up |= search->saved.count < words + progress_words;
    if (search->has_given_up)
        return;
    search->saved.count -= words + progress_words;
    const Word *saved = search->saved.items + search->saved.count;
    memcpy(state_of(search, operation), saved, words * sizeof(Word));
    memcpy(search->progress.items, saved + words, progress_words * sizeof(Word));
    if (frame->is_last)
        set_done(search, frame->move.operation, false);
}

/* ---- The search ---- */

/* A full cache is emptied, unless the search has got no further since the last time. */
static void note_dead_end(Search *search, uint64_t hash, ObjectSet blamed) {
    if (search->blames.count > search->limits.bytes / BYTES_PER_DEAD_END) {
        search->has_given_up |= search->deepest == search->last_deepest;
        search->last_deepest = search->deepest;
        index_clear(&search->dead_ends);
        search->blames.count = 0;
    }
    if (index_add(&search->dead_ends, hash) == search->blames.count)
        search->has_given_up |= !ARRAY_PUSH(search->blames, blamed);
    search->has_given_up |= search->dead_ends.failed;
}

static void pass_to_next_move(Frame *frame) {
    if (++frame->move.choice >= frame->choices) {
        frame->move.choice = 0;
        frame->index++;
    }
}

/* The last frame is a dead end. Goes back to the last move that could be to blame. */
static void back_up(Search *search, ObjectSet blamed) {
    const TimedOperation *operation;
    do {
        note_dead_end(search, last_frame(search)->hash, blamed);
        search->has_given_up |= --search->frames.count == 0;
        if (search->has_given_up)
            return;
        undo_move(search);
        operation = &search->operations[last_frame(search)->move.operation];
    } while (is_read(operation) || !(blamed & only(operation)));
    last_frame(search)->blamed |= blamed;
    pass_to_next_move(last_frame(search));
}

/* Makes the last frame's next move that the model accepts, or backs up if there is none. */
static linsweep_status advance(Search *search) {
    Stepper *stepper = search->stepper;
    Frame *frame = last_frame(search);
    list_candidates(search);
    for (; frame->index < search->candidates.count; pass_to_next_move(frame)) {
        Move candidate = search->candidates.items[frame->index];
        const TimedOperation *operation = &search->operations[candidate.operation];
        frame->move.operation = candidate.operation;
        frame->move.leaves_out = candidate.leaves_out;
        frame->choices = 1;
        if (candidate.leaves_out) {
            make_move(search, NULL);
            return LINSWEEP_OK;
        }
        stepper->count = 0;
        stepper_add(stepper, operation->object, operation->action, frame->move.choice,
                    state_of(search, operation), search->progress.items);
        linsweep_status status = stepper_run(stepper);
        if (status != LINSWEEP_OK)
            return status;
        frame->choices = stepper_trial(stepper, 0)->choices;
        if (stepper_trial(stepper, 0)->result != STEP_REFUSED) {
            make_move(search, stepper_trial(stepper, 0));
            return LINSWEEP_OK;
        }
    }
    back_up(search, frame->blamed);
    return LINSWEEP_OK;
}

static bool link_in_order_of_time(Search *search, uint32_t count) {
    search->head = 2 * count;
    uint64_t *ends = calloc((size_t)search->head + 1, sizeof *ends);
    bool ok = ends && ARRAY_RESIZE(search->links, (size_t)search->head + 1);
    for (uint32_t link = 0; ok && link < search->head; link++) {
        const TimedOperation *operation = &search->operations[link / 2];
        ends[link] = pair_key(link % 2 ? operation->due : operation->call, link);
    }
    sort_keys(ends, ok ? search->head : 0);
    for (uint32_t i = 0, previous = search->head; ok && i <= search->head; i++) {
        uint32_t link = i < search->head ? (uint32_t)ends[i] : search->head;
        search->links.items[link].previous = previous;
        search->links.items[previous].next = link;
        previous = link;
    }
    free(ends);
    return ok;
}

static bool search_open(Search *search, uint32_t count) {
    const Stepper *stepper = search->stepper;
    bool ok = link_in_order_of_time(search, count) && ARRAY_RESIZE(search->is_done, count + 1) &&
              ARRAY_RESERVE(search->candidates, count + 1) &&
              words_fill(&search->progress, stepper->progress_words + 1, 0) &&
              ARRAY_PUSH(search->frames, (Frame){.unfinished = NONE});
    for (uint32_t i = 0; ok && i < count; i++)
        search->is_done.items[i] = false;
    for (size_t i = 0; ok && i < stepper->problems.count; i++) {
        const Words *start = &stepper->problems.items[i].start;
        ok = ARRAY_PUSH(search->offsets, (Word)search->states.count) &&
             words_append(&search->states, start->items, start->count);
    }
    return ok;
}

static bool read_witness(const Search *search, Witness *witness) {
    for (size_t i = 0; i + 1 < search->frames.count; i++) {
        Move move = search->frames.items[i].move;
        const TimedOperation *operation = &search->operations[move.operation];
        if (!move.leaves_out &&
            !ARRAY_PUSH(*witness, (WitnessStep){operation->object, operation->operation, move.choice}))
            return false;
    }
    return true;
}

linsweep_status search_in_time(Stepper *stepper, const TimedOperations *operations, TimedLimits limits,
                               Witness *witness, bool *is_found) {
    Search search = {.stepper = stepper, .operations = operations->items, .limits = limits};
    linsweep_status status = LINSWEEP_OK;
    search.has_given_up = !search_open(&search, (uint32_t)operations->count);
    for (size_t moves = 1;
         status == LINSWEEP_OK && !search.has_given_up && search.links.items[search.head].next != search.head;
         moves++) {
        uint32_t known = index_find(&search.dead_ends, last_frame(&search)->hash);
        if (known != INDEX_MISSING)
            back_up(&search, search.blames.items[known]);
        else
            status = advance(&search);
        search.has_given_up |= moves % MOVES_BETWEEN_CLOCKS == 0 && clock_seconds() > limits.deadline;
    }
    *is_found = status == LINSWEEP_OK && !search.has_given_up && read_witness(&search, witness);
    ARRAY_FREE(search.links);
    ARRAY_FREE(search.is_done);
    ARRAY_FREE(search.states);
    ARRAY_FREE(search.offsets);
    ARRAY_FREE(search.progress);
    ARRAY_FREE(search.saved);
    ARRAY_FREE(search.frames);
    ARRAY_FREE(search.candidates);
    index_free(&search.dead_ends);
    ARRAY_FREE(search.blames);
    return status;
}
