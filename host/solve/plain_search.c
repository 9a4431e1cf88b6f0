/* Breadth first: level k holds every distinct configuration that k steps can reach. The task is valid if one
 * of them has done every completed operation, and invalid if a level is empty first. */
#include "solve/plain_search.h"

#include "solve/calls.h"
#include "solve/precedence.h"

#include <string.h>
#include <xxhash.h>

enum { TRIALS_PER_LAUNCH = 1024, WORD_BITS = 32 };
enum { WORK_PER_STEP = 64 }; /* and one more for each word of its configuration */

typedef struct {
    uint32_t object;
    const Entry *entry;
    Extent extent;
} PlainOperation;

/* A configuration is a row of words: the operation that is between its substeps and may not be interrupted,
 * or NONE; a bit for each operation that is done; each object's state; and each operation's progress. */
enum { UNFINISHED, DONE_BITS };

typedef struct {
    size_t configuration; /* its offset in the level */
    uint32_t operation;
    Word choice;
} Move;

typedef struct {
    Stepper stepper;
    bool atomic;
    ARRAY(PlainOperation) operations; /* in order of call */
    Words state_offsets;              /* by object: in a configuration */
    size_t progress_offset, width;
    Words level, next_level;
    Index hashes; /* of the next level's configurations, which it numbers in order */
    ARRAY(Move) moves, trials;
    Words earliest_end; /* by group: scratch space of add_moves */
    uint64_t work, bytes_allowed;
    bool is_too_large;
} PlainSearch;

static Word *state_in(const PlainSearch *search, Word *configuration, uint32_t operation) {
    return configuration + search->state_offsets.items[search->operations.items[operation].object];
}

static Word *progress_in(const PlainSearch *search, Word *configuration, uint32_t operation) {
    return configuration + search->progress_offset + (size_t)operation * search->stepper.progress_words;
}

static void add_move(PlainSearch *search, Move move) {
    search->is_too_large |= !ARRAY_PUSH(search->moves, move);
}

/* The first operation from this one on that is not done, or a number past the last. */
static uint32_t next_to_do(const PlainSearch *search, const Word *done, uint32_t operation) {
    while (operation < search->operations.count && done[operation / WORD_BITS] >> operation % WORD_BITS & 1)
        operation += done[operation / WORD_BITS] == NONE ? WORD_BITS - operation % WORD_BITS : 1;
    return operation;
}

/* Adds a move for each operation that nothing has yet to precede. Returns whether the configuration is
 * final. */
static bool add_moves(PlainSearch *search, size_t offset) {
    const Word *configuration = search->level.items + offset, *done = configuration + DONE_BITS;
    if (configuration[UNFINISHED] != NONE) {
        add_move(search, (Move){offset, configuration[UNFINISHED], 0});
        return false;
    }
    Words *earliest_end = &search->earliest_end;
    words_fill(earliest_end, earliest_end->count, TIME_NEVER);
    bool is_final = true;
    for (uint32_t i = next_to_do(search, done, 0); i < search->operations.count;
         i = next_to_do(search, done, i + 1), search->work++) {
        const PlainOperation *operation = &search->operations.items[i];
        Time *end = &earliest_end->items[operation->extent.group];
        if (*end >= operation->extent.begin)
            add_move(search, (Move){offset, i, 0});
        else if (earliest_end->count == 1)
            break; /* the rest begin no earlier */
        *end = MIN(*end, operation->extent.end);
        is_final &= operation->entry->kind != ENTRY_LIVE;
    }
    return is_final;
}

/* Removes the next level's last configuration if it is there already. If another has its hash, the next
 * number stands in for that. */
static void drop_if_repeated(PlainSearch *search) {
    size_t bytes = search->width * sizeof(Word), count = search->hashes.keys.count;
    const Word *all = search->next_level.items, *last = all + count * search->width;
    for (uint64_t hash = XXH3_64bits(last, bytes);; hash++) {
        size_t number = index_add(&search->hashes, hash);
        search->is_too_large |= search->hashes.failed;
        if (number == count || search->hashes.failed)
            return;
        if (memcmp(all + number * search->width, last, bytes) == 0) {
            search->next_level.count -= search->width;
            return;
        }
    }
}

static void add_successor(PlainSearch *search, Move move, const Trial *trial) {
    const Stepper *stepper = &search->stepper;
    Words *level = &search->next_level;
    size_t words = search->level.capacity + level->count + search->width;
    search->is_too_large |= words * sizeof(Word) > search->bytes_allowed ||
                            !words_append(level, search->level.items + move.configuration, search->width);
    if (search->is_too_large)
        return;
    Word *successor = level->items + level->count - search->width;
    bool is_done = trial->result == STEP_DONE;
    successor[UNFINISHED] = search->atomic && !is_done ? move.operation : NONE;
    successor[DONE_BITS + move.operation / WORD_BITS] |= (Word)is_done << move.operation % WORD_BITS;
    memcpy(state_in(search, successor, move.operation), stepper->space.items + trial->state,
           stepper_state_words(stepper, search->operations.items[move.operation].object) * sizeof(Word));
    for (Word i = 0; i < stepper->progress_words; i++)
        progress_in(search, successor, move.operation)[i] =
            is_done ? 0 : stepper->space.items[trial->progress + i];
    drop_if_repeated(search);
}

static void show_steps(const PlainSearch *search, PlainLimits limits) {
    const Stepper *stepper = &search->stepper;
    for (Word i = 0; i < stepper->count && i <= stepper->record.trials; i++) {
        Move move = search->trials.items[i];
        const PlainOperation *operation = &search->operations.items[move.operation];
        const Trial *trial = stepper_trial(stepper, i);
        limits.observe(limits.context,
                       &(SeenStep){operation->object, &stepper->problems.items[operation->object],
                                   operation->entry, trial,
                                   state_in(search, search->level.items + move.configuration, move.operation),
                                   stepper->space.items + trial->state, i == stepper->record.trials});
    }
}

/* Takes as many of the moves as one launch holds. A step with more choices leaves a move for the next. */
static linsweep_status take_moves(PlainSearch *search) {
    Stepper *stepper = &search->stepper;
    for (stepper->count = 0; search->moves.count && stepper->count < stepper->capacity;) {
        Move move = search->trials.items[stepper->count] = search->moves.items[--search->moves.count];
        const PlainOperation *operation = &search->operations.items[move.operation];
        Word *configuration = search->level.items + move.configuration;
        stepper_add(stepper, operation->object, operation->entry->action, move.choice,
                    state_in(search, configuration, move.operation),
                    progress_in(search, configuration, move.operation));
    }
    search->work += stepper->count * (WORK_PER_STEP + search->width);
    linsweep_status status = stepper_run(stepper);
    for (Word i = 0; i < stepper->count && status == LINSWEEP_OK; i++) {
        Move move = search->trials.items[i];
        const Trial *trial = stepper_trial(stepper, i);
        if (trial->result != STEP_REFUSED)
            add_successor(search, move, trial);
        if (++move.choice < trial->choices)
            add_move(search, move);
    }
    return status;
}

/* Replaces the level by the next, unless it comes to a verdict. */
static linsweep_status expand_level(PlainSearch *search, PlainLimits limits, linsweep_verdict *verdict) {
    linsweep_status status = LINSWEEP_OK;
    size_t offset = 0;
    while ((offset < search->level.count || search->moves.count) && !search->is_too_large &&
           status == LINSWEEP_OK) {
        for (; offset < search->level.count && search->moves.count < search->stepper.capacity;
             offset += search->width)
            if (add_moves(search, offset)) {
                *verdict = LINSWEEP_VALID;
                return LINSWEEP_OK;
            }
        status = take_moves(search);
        if (limits.observe && (status == LINSWEEP_OK || status == LINSWEEP_MODEL_FAILED))
            show_steps(search, limits);
        search->is_too_large |= search->work > limits.work || clock_seconds() > limits.deadline;
    }
    if (status == LINSWEEP_OK && !search->is_too_large && !search->next_level.count)
        *verdict = LINSWEEP_INVALID;
    Words spent = search->level;
    search->level = search->next_level;
    search->next_level = spent;
    search->next_level.count = 0;
    index_clear(&search->hashes);
    return status;
}

/* An auditor's twin (models/audit.h) has no use beside a read that is itself tried in every state. */
static bool is_twin_of_live(const Problem *problem, Word index) {
    const Entry *entry = &problem->entries.items[index];
    return index && entry->kind == ENTRY_CRASHED && entry[-1].kind == ENTRY_LIVE &&
           entry[-1].origin == entry->origin && entry_only_reads(&entry[-1]);
}

/* Each object's entries are in order of call, and lack only operations that constrain nothing. */
static bool list_operations(PlainSearch *search, const Task *task, Condition condition) {
    Precedence precedence = {0};
    Calls calls = {0};
    Words listed = {0}; /* by object: how many of its entries */
    bool ok = precedence_fill(&precedence, task, condition) && calls_list(&calls, task) &&
              words_fill(&listed, task->object_count, 0) &&
              words_fill(&search->earliest_end, precedence.group_count, TIME_NEVER);
    for (size_t i = 0; ok && i < calls.count; i++) {
        Call call = calls.items[i];
        const Problem *problem = &search->stepper.problems.items[call.object];
        Extent extent = extent_of(&precedence, call.object, call.operation);
        for (Word *next = &listed.items[call.object];
             ok && *next < problem->entries.count && problem->entries.items[*next].origin == call.operation;
             ++*next)
            ok = is_twin_of_live(problem, *next) ||
                 ARRAY_PUSH(search->operations,
                            (PlainOperation){call.object, &problem->entries.items[*next], extent});
    }
    precedence_free(&precedence);
    ARRAY_FREE(calls);
    ARRAY_FREE(listed);
    return ok;
}

static bool add_first_configuration(PlainSearch *search) {
    Words *level = &search->level;
    bool ok = words_fill(level, DONE_BITS + search->operations.count / WORD_BITS + 1, 0);
    for (size_t i = 0; ok && i < search->stepper.problems.count; i++) {
        const Words *start = &search->stepper.problems.items[i].start;
        search->atomic &= search->stepper.problems.items[i].atomic;
        ok = ARRAY_PUSH(search->state_offsets, (Word)level->count) &&
             words_append(level, start->items, start->count);
    }
    search->progress_offset = level->count;
    search->width = level->count + search->operations.count * search->stepper.progress_words;
    ok = ok && search->width * sizeof(Word) <= search->bytes_allowed;
    while (ok && level->count < search->width)
        ok = ARRAY_PUSH(*level, 0);
    if (ok)
        level->items[UNFINISHED] = NONE;
    return ok;
}

/* The objects are encoded as if nothing ordered their operations, so that the model assumes nothing from
 * time. Half of the allowance is left for the hashes, and for arrays that have room to grow. */
linsweep_status search_plainly(DeviceSession *session, Encoder *encoder, const Rules *rules, const Task *task,
                               PlainLimits limits, linsweep_verdict *verdict) {
    PlainSearch search = {.atomic = is_atomic(rules->condition),
                          .bytes_allowed = stepper_allowance(session) / 2};
    *verdict = LINSWEEP_UNKNOWN;
    linsweep_status status = stepper_open(&search.stepper, session, encoder, rules, task,
                                          CONDITION_SERIALIZABLE, TRIALS_PER_LAUNCH);
    search.is_too_large = status != LINSWEEP_OK || search.stepper.beyond_limit ||
                          !ARRAY_RESIZE(search.trials, search.stepper.capacity) ||
                          !list_operations(&search, task, rules->condition) ||
                          !add_first_configuration(&search);
    while (status == LINSWEEP_OK && !search.is_too_large && *verdict == LINSWEEP_UNKNOWN)
        status = expand_level(&search, limits, verdict);
    stepper_free(&search.stepper);
    ARRAY_FREE(search.operations);
    ARRAY_FREE(search.state_offsets);
    ARRAY_FREE(search.level);
    ARRAY_FREE(search.next_level);
    index_free(&search.hashes);
    ARRAY_FREE(search.moves);
    ARRAY_FREE(search.trials);
    ARRAY_FREE(search.earliest_end);
    return ran_out(session, status) ? LINSWEEP_OK : status;
}
