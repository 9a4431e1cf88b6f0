#include "solve/rungs/matching/pass.h"

#include <stddef.h>
#include <string.h>

/* In the ladder's unit. */
enum { WORK_PER_STATE = 16, WORK_PER_MOVE = 2, WORK_BETWEEN_HOLDS = 1 << 14 };
enum { MOST_CANDIDATES = 1 << 28 };

static State *state_at(const Pass *pass, const Words *states, size_t index) {
    assert((index + 1) * pass->stride <= states->count);
    return (State *)(states->items + index * pass->stride);
}

static size_t count_of(const Pass *pass, const Words *states) { return states->count / pass->stride; }

/* ---- Moves ---- */

void pass_list_moves(Pass *pass, const State *state, Time adds_before, Time results_before) {
    moves_list(&pass->adds, &pass->inventory->adds, add_position(pass, state), adds_before);
    moves_list(&pass->results, &pass->inventory->results, state->positions, results_before);
    pass->work += WORK_PER_MOVE * (1 + pass->adds.list.count + pass->results.list.count);
}

State *pass_draft(Pass *pass, unsigned draft, const State *state) {
    pass->work += 1 + pass->stride / 8;
    return memcpy(state_at(pass, &pass->drafts, draft), state, pass->stride * sizeof(Word));
}

static void record_step(Pass *pass, State *state, Word access) {
    if (!pass->plan.records_trail)
        return;
    TakenStep step = {access, state->contents, state->trail, NONE};
    pass->no_memory |= pass->trail.count == NONE || !ARRAY_PUSH(pass->trail, step);
    state->trail = (Word)pass->trail.count - 1;
}

void pass_take(Pass *pass, State *state, const Move *move) {
    const Inventory *inventory = pass->inventory;
    if (move->kind == ACCESS_ADD)
        schedule_take(&inventory->adds, state->positions + inventory->results.position_words,
                      move->operation);
    else
        schedule_take(&inventory->results, state->positions, move->operation);
    record_step(pass, state, move->access);
}

static bool may_spend(Pass *pass, const State *state, Word access) {
    bool is_too_costly =
        access != NONE && pass->plan.is_beam && state->cost >= (uint64_t)pass->least_cost + pass->plan.slack;
    pass->is_exact &= !is_too_costly;
    return access != NONE && !is_too_costly;
}

bool pass_may_spend_removal(Pass *pass, const State *state, Time horizon) {
    return may_spend(pass, state, next_crashed(pass->inventory, 0, state->removals, horizon));
}

static bool spend(Pass *pass, State *state, Word access, Word key) {
    if (!may_spend(pass, state, access))
        return false;
    state->cost++;
    state->removals += key % 2;
    state->spent = tally_add(&pass->tallies, state->spent, key, 1);
    record_step(pass, state, access);
    return true;
}

Word pass_next_crashed_addition(Pass *pass, const State *state, Word item, Time horizon) {
    if (!facts_of(pass, item)->crashed_count)
        return NONE;
    return next_crashed(pass->inventory, item,
                        tally_count(&pass->tallies, state->spent, spent_addition(item)), horizon);
}

bool pass_spend_addition(Pass *pass, State *state, Word item, Time horizon) {
    return spend(pass, state, pass_next_crashed_addition(pass, state, item, horizon), spent_addition(item));
}

bool pass_spend_removal(Pass *pass, State *state, Word item, Time horizon) {
    return spend(pass, state, next_crashed(pass->inventory, 0, state->removals, horizon),
                 spent_removal(item));
}

bool pass_keeps_item(Pass *pass, Word item, Time horizon, bool by_crashed_removal) {
    const ValueFacts *facts = facts_of(pass, item);
    bool is_needed = (by_crashed_removal && facts->adds <= facts->removals) ||
                     (facts->adds == 1 && facts->last_peek > horizon);
    if (!is_needed || facts->last_due > pass->plan.looks_until)
        return false;
    pass->looked_until = MAX(pass->looked_until, facts->last_due);
    return true;
}

/* ---- Candidates ---- */

/* Numbers the distinct states in `pass->hashes`, by their words from the byte `offset` on. The state with
 * number i is `states[groups[i].state]`, or if `groups` is NULL `states[i]`. If another has its hash, the
 * next number stands in for that. Returns NONE without memory. */
static Word number_state(Pass *pass, const State *state, size_t offset, const Words *states,
                         const Group *groups) {
    size_t skipped = offset / sizeof(Word), length = pass->stride - skipped, known = pass->hashes.keys.count;
    const Word *words = (const Word *)state + skipped;
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ hash >> 32 ^ words[i]) * 0x9e3779b97f4a7c15U;
    pass->work += WORK_PER_STATE / 2 + length / 2;
    for (;; hash++) {
        Word number = index_add(&pass->hashes, hash);
        if (pass->hashes.failed) {
            pass->no_memory = true;
            return NONE;
        }
        if (number == known ||
            !memcmp((const Word *)state_at(pass, states, groups ? groups[number].state : number) + skipped,
                    words, length * sizeof(Word)))
            return number;
    }
}

void pass_offer(Pass *pass, const State *state) {
    size_t offset = pass->discipline->unite ? offsetof(State, spent) : offsetof(State, contents);
    Word number = pass->no_memory ? NONE : number_state(pass, state, offset, &pass->candidates, NULL);
    if (number == count_of(pass, &pass->candidates)) {
        pass->no_memory |= number == MOST_CANDIDATES || !words_append(&pass->candidates, state, pass->stride);
        pass->least_cost = MIN(pass->least_cost, state->cost);
        pass->reached = MAX(pass->reached, result_due(pass, state));
    } else if (number != NONE && pass->discipline->unite) {
        State *equal = state_at(pass, &pass->candidates, number);
        Word contents = pass->discipline->unite(pass, equal->contents, state->contents);
        if (contents != equal->contents && pass->plan.records_trail) {
            pass->trail.items[state->trail].alternative = equal->trail;
            equal->trail = state->trail;
        }
        equal->contents = contents;
    }
}

/* ---- Selecting the next level ---- */

/* Once every result is explained, the other additions can follow. */
static bool is_final(const Pass *pass, const State *state) { return result_due(pass, state) == TIME_NEVER; }

/* A final state comes first. Then come the cheapest, and among them those that have done the most of what is
 * due soonest. */
static void rank_candidates(Pass *pass) {
    enum { INDEX_BITS = 28, PROGRESS_BITS = 16, COST_BITS = 20, MIDDLE = 1 << (PROGRESS_BITS - 1) };
    size_t count = count_of(pass, &pass->candidates);
    pass->no_memory |= !ARRAY_RESIZE(pass->ranking, count);
    int64_t first = 0;
    for (size_t i = 0; i < count && !pass->no_memory; i++) {
        const State *state = state_at(pass, &pass->candidates, i);
        int64_t adds = add_position(pass, state)[0],
                progress = state->positions[0] + (pass->discipline->adds_late ? -adds : adds);
        first = i ? first : progress;
        uint64_t lag = (uint64_t)MAX(1, MIN(MIDDLE + first - progress, 2 * MIDDLE - 1));
        uint64_t cost = MIN(state->cost - pass->least_cost, (1U << COST_BITS) - 1);
        pass->ranking.items[i] = (is_final(pass, state) ? 0 : cost << PROGRESS_BITS | lag) << INDEX_BITS | i;
    }
    if (!pass->no_memory)
        sort_keys(pass->ranking.items, count);
    pass->work += WORK_PER_STATE * count;
}

static bool dominates(Pass *pass, const State *state, const State *other) {
    pass->work++;
    if (pass->discipline->only_guesses && state->contents != other->contents)
        return false;
    return !tuned(pass->options, TUNE_NO_DOMINANCE) && state->cost < other->cost &&
           state->removals <= other->removals &&
           tally_first_excess(&pass->tallies, state->spent, other->spent) == NONE &&
           (!pass->discipline->unite ||
            pass->discipline->unite(pass, state->contents, other->contents) == state->contents);
}

/* Makes a state dominate another of its group, by giving back what it has spent beyond that one. */
static void merge(Pass *pass, State *state, const State *other) {
    assert(!pass->discipline->unite);
    Tallies *tallies = &pass->tallies;
    for (Word key;
         !tallies->nodes.failed && (key = tally_first_excess(tallies, state->spent, other->spent)) != NONE;) {
        Word count = tally_count(tallies, state->spent, key) - tally_count(tallies, other->spent, key);
        state->spent = tally_add(tallies, state->spent, key, -count);
        state->cost -= count;
        state->removals -= key % 2 * count;
        if (pass->discipline->refund)
            pass->discipline->refund(pass, state, key, count);
    }
}

static void keep(Pass *pass, const State *state, Group *group) {
    pass->no_memory |=
        !ARRAY_PUSH(pass->earlier_in_group, group->state) || !words_append(&pass->level, state, pass->stride);
    *group = (Group){(Word)pass->earlier_in_group.count - 1, group->count + 1};
}

static void select_candidate(Pass *pass, const State *state) {
    Word number = number_state(pass, state, offsetof(State, head), &pass->level, pass->groups.items);
    pass->no_memory |= number == pass->groups.count && !ARRAY_PUSH(pass->groups, (Group){NONE, 0});
    if (pass->no_memory)
        return;
    Group *group = &pass->groups.items[number];
    for (Word kept = group->state; kept != NONE; kept = pass->earlier_in_group.items[kept])
        if (dominates(pass, state_at(pass, &pass->level, kept), state))
            return;
    if (group->count < pass->plan.most_in_group) {
        keep(pass, state, group);
        return;
    }
    pass->is_exact = false;
    if (!pass->plan.is_beam)
        merge(pass, state_at(pass, &pass->level, group->state), state);
}

/* ---- Running ---- */

static void begin_selecting(Pass *pass) {
    rank_candidates(pass);
    index_clear(&pass->hashes);
    pass->level.count = pass->groups.count = pass->earlier_in_group.count = pass->cursor = 0;
    pass->is_selecting = true;
}

static void begin_expanding(Pass *pass) {
    pass->is_exact &= pass->cursor == pass->ranking.count;
    index_clear(&pass->hashes);
    pass->candidates.count = pass->cursor = 0;
    pass->least_cost = NONE;
    pass->is_selecting = false;
}

/* Expands or selects one state. */
static PassOutcome advance(Pass *pass) {
    size_t kept = count_of(pass, &pass->level);
    if (pass->is_selecting) {
        if (pass->cursor == pass->ranking.count || kept == pass->plan.most_states)
            begin_expanding(pass);
        else
            select_candidate(pass, state_at(pass, &pass->candidates,
                                            pass->ranking.items[pass->cursor++] % MOST_CANDIDATES));
    } else if (pass->cursor < kept) {
        const State *state = state_at(pass, &pass->level, pass->cursor);
        if (is_final(pass, state))
            return PASS_FINISHED;
        pass->discipline->expand(pass, state);
        pass->cursor++;
    } else if (pass->candidates.count) {
        begin_selecting(pass);
    } else {
        return PASS_DIED;
    }
    return PASS_PAUSED;
}

PassOutcome pass_continue(Pass *pass, SearchTurn *turn, uint64_t most_work, uint64_t other_bytes) {
    for (uint64_t next_hold = 0;;) {
        uint64_t before = pass->work++;
        PassOutcome outcome = advance(pass);
        pass->work += pass->tallies.visits + pass->stacks.visits;
        pass->tallies.visits = pass->stacks.visits = 0;
        if (pass->work >= next_hold) {
            pass->no_memory |= !turn_hold(turn, other_bytes + pass_bytes(pass));
            next_hold = pass->work + WORK_BETWEEN_HOLDS;
        }
        bool may_go_on = turn_spend(turn, pass->work - before) && pass->work < most_work;
        if (pass->no_memory || pass->tallies.nodes.failed || pass->stacks.failed)
            return PASS_OUT_OF_MEMORY;
        if (outcome != PASS_PAUSED || !may_go_on)
            return outcome;
    }
}

bool pass_begin(Pass *pass, const Inventory *inventory, const Discipline *discipline, const Options *options,
                PassPlan plan) {
    Word value_count = inventory->history.value_count;
    *pass = (Pass){.inventory = inventory,
                   .discipline = discipline,
                   .options = options,
                   .plan = plan,
                   .is_exact = !discipline->only_guesses,
                   .least_cost = NONE,
                   .tallies = {.height = 32 - (unsigned)__builtin_clz(spent_removal(value_count - 1))},
                   .stride = (Word)WORDS_IN(State) + inventory->results.position_words +
                             inventory->adds.position_words};
    if (!moves_reserve(&pass->adds, &inventory->adds, value_count) ||
        !moves_reserve(&pass->results, &inventory->results, value_count) ||
        !words_fill(&pass->marks, inventory->results.most_open, 0) ||
        !words_fill(&pass->drafts, (size_t)DRAFTS * pass->stride, 0) ||
        !words_fill(&pass->level, pass->stride, 0))
        return false;
    State *start = state_at(pass, &pass->level, 0);
    start->trail = NONE;
    start->contents = discipline->first_contents ? discipline->first_contents(pass) : 0;
    pass->reached = result_due(pass, start);
    return !pass->stacks.failed;
}

bool pass_follow_trail(Pass *pass, const State *state, Order *order) {
    size_t count = 0;
    for (Word step = state->trail; step != NONE; step = pass->trail.items[step].previous)
        count++;
    if (!ARRAY_RESIZE(*order, count))
        return false;
    for (Word step = state->trail; step != NONE; step = pass->trail.items[step].previous)
        order->items[--count] = pass->trail.items[step].access;
    const Schedule *adds = &pass->inventory->adds;
    Word *position = pass_draft(pass, 0, state)->positions + pass->inventory->results.position_words;
    for (; !schedule_is_over(adds, position); schedule_take(adds, position, position[0]))
        if (!ARRAY_PUSH(*order, adds->operations.items[position[0]].access))
            return false;
    return true;
}

bool pass_write_order(Pass *pass, Order *order) {
    assert(pass->plan.records_trail && (pass->plan.is_beam || pass->is_exact));
    return pass->discipline->write_order(pass, state_at(pass, &pass->level, pass->cursor), order);
}

uint64_t pass_bytes(const Pass *pass) {
    size_t words = pass->level.capacity + pass->candidates.capacity + pass->earlier_in_group.capacity +
                   pass->adds.places.capacity + pass->results.places.capacity;
    return words * sizeof(Word) + pass->ranking.capacity * sizeof(uint64_t) +
           pass->groups.capacity * sizeof(Group) + pass->trail.capacity * sizeof(TakenStep) +
           bytes_of_index(&pass->hashes) + bytes_of_index(&pass->pairs) +
           bytes_of_index(&pass->tallies.nodes) + stack_sets_bytes(&pass->stacks);
}

void pass_free(Pass *pass) {
    index_free(&pass->tallies.nodes);
    stack_sets_free(&pass->stacks);
    index_free(&pass->pairs);
    moves_free(&pass->adds);
    moves_free(&pass->results);
    ARRAY_FREE(pass->marks);
    ARRAY_FREE(pass->trail);
    ARRAY_FREE(pass->drafts);
    ARRAY_FREE(pass->level);
    ARRAY_FREE(pass->candidates);
    index_free(&pass->hashes);
    ARRAY_FREE(pass->ranking);
    ARRAY_FREE(pass->groups);
    ARRAY_FREE(pass->earlier_in_group);
    *pass = (Pass){0};
}
