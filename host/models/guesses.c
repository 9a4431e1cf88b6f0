#include "models/guesses.h"

bool guesses_add(Guesses *guesses, Value value) {
    bool is_new = value != VALUE_ABSENT;
    for (size_t i = 0; i < guesses->count; i++)
        is_new &= guesses->items[i] != value;
    if (is_new && guesses->count < MOST_INITIAL_GUESSES)
        guesses->items[guesses->count++] = value;
    return guesses->count < MOST_INITIAL_GUESSES;
}

static bool is_completed_need(const Effects *effects, Effect effect) {
    return effect.kind == EFFECT_NEEDS && !is_crashed(entry_of(effects, effect));
}

void guess_early_needs(const Effects *effects, Guesses *guesses) {
    const ExcerptEntry *first_write = NULL; /* to end */
    for (size_t i = 0; i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        const ExcerptEntry *entry = entry_of(effects, effect);
        if (first_write && precedes(first_write, entry))
            continue;
        if (effect.kind == EFFECT_WRITES && (!first_write || entry->end < first_write->end))
            first_write = entry;
        if (effect.kind == EFFECT_NEEDS && !guesses_add(guesses, effect.value))
            return;
    }
}

/* Whether the effects of one entry may come before those of another. With several groups, any may. */
static bool may_come_before(const Effects *effects, Time begin, const ExcerptEntry *entry) {
    return begin < entry->end || !has_one_group(effects->rules);
}

bool list_unwritten_needs(const Effects *effects, Words *pairs) {
    Index writes = {0}, cells = {0};
    Words begins = {0}; /* by cell and value: of the first write */
    bool ok = true;
    for (size_t i = 0; ok && i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        if (effect.kind == EFFECT_WRITES &&
            index_add(&writes, pair_key(effect.cell, effect.value)) == begins.count)
            ok = ARRAY_PUSH(begins, entry_of(effects, effect)->begin) && !writes.failed;
    }
    for (size_t i = 0; ok && i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        if (!is_completed_need(effects, effect))
            continue;
        uint32_t write = index_find(&writes, pair_key(effect.cell, effect.value));
        if (write < begins.count && may_come_before(effects, begins.items[write], entry_of(effects, effect)))
            continue;
        if (index_add(&cells, effect.cell) == pairs->count / 2)
            ok = words_append(pairs, (Word[]){effect.cell, effect.value}, 2) && !cells.failed;
    }
    index_free(&writes);
    index_free(&cells);
    ARRAY_FREE(begins);
    return ok;
}

/* Sorts a container's effects by time, with each addition as early and each removal as late as it can be. */
static void sort_moves(const Effects *effects, uint64_t *moves) {
    for (uint32_t i = 0; i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        const ExcerptEntry *entry = entry_of(effects, effect);
        Time added = keeps_real_time(effects->rules->condition) ? entry->begin : 0;
        moves[i] = pair_key(effect.kind == EFFECT_ADDS ? added : entry->operation.completion, i);
    }
    sort_keys(moves, effects->list.count);
}

bool list_surplus_items(const Effects *effects, Words *items) {
    size_t count = effects->list.count;
    uint64_t *moves = calloc(count + 1, sizeof *moves);
    Index numbers = {0};
    Words held = {0}, lacking = {0}; /* by item's number */
    bool ok = moves && words_fill(&held, count + 1, 0) && words_fill(&lacking, count + 1, 0);
    if (ok)
        sort_moves(effects, moves);
    for (size_t i = 0; ok && i < count; i++) {
        Effect effect = effects->list.items[(uint32_t)moves[i]];
        uint32_t item = index_add(&numbers, effect.value);
        if (effect.kind == EFFECT_ADDS)
            held.items[item]++;
        else if (effect.kind == EFFECT_REMOVES && held.items[item])
            held.items[item]--;
        else if (effect.kind == EFFECT_REMOVES)
            lacking.items[item]++;
    }
    /* Of equal items, those that were there at the start are taken to come out first. */
    for (size_t i = 0; ok && i < count; i++) {
        Effect effect = effects->list.items[(uint32_t)moves[i]];
        Word *left = &lacking.items[index_add(&numbers, effect.value)];
        if (effect.kind == EFFECT_REMOVES && *left) {
            --*left;
            ok = ARRAY_PUSH(*items, effect.value);
        }
    }
    ok = ok && !numbers.failed;
    free(moves);
    index_free(&numbers);
    ARRAY_FREE(held);
    ARRAY_FREE(lacking);
    return ok;
}

Value first_read_result(const Effects *effects) {
    for (size_t i = 0; i < effects->excerpt->count; i++) {
        const Operation *operation = &effects->excerpt->items[i].operation;
        if (operation->outcome == OUTCOME_OK && changes_nothing(effects->rules, operation))
            return operation->output;
    }
    return VALUE_ABSENT;
}
