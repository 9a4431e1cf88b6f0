/* Distinct actions are numbered, those of crashed operations first, so that class i has action i. Then one
 * pass over the timeline writes the events, and gives each call the lowest free slot. */
#include "problem/stream.h"

#include "base/index.h"
#include "problem/timeline.h"

#include <assert.h>
#include <string.h>

enum { WORD_BITS = 32 };
enum { SUBSTEPS_GUESSED = 2 }; /* for each operation, in a model that has any */

typedef struct {
    EventStream *stream;
    const Problem *problem;
    ARRAY(Action) distinct;   /* by number */
    Words cells;              /* an open hash table of those: a number, or NONE */
    Words action_of, slot_of; /* by entry */
    ARRAY(uint64_t) expiries; /* each class's due time and its index, sorted */
    Timeline timeline;
} StreamBuilder;

/* Nothing needs to grow: `distinct` has a place for each entry, and the table has twice as many. */
static Word number_action(StreamBuilder *builder, Action action) {
    uint64_t hash =
        (pair_key(action.a, action.b) ^ pair_key(action.traits, action.f) << 7) * 0x9e3779b97f4a7c15U;
    size_t place = (hash >> 32) * builder->cells.count >> 32;
    Word *cells = builder->cells.items;
    while (cells[place] != NONE &&
           memcmp(&builder->distinct.items[cells[place]], &action, sizeof action) != 0)
        place = place + 1 == builder->cells.count ? 0 : place + 1;
    if (cells[place] == NONE) {
        cells[place] = (Word)builder->distinct.count;
        builder->distinct.items[builder->distinct.count++] = action;
    }
    return cells[place];
}

static void number_actions(StreamBuilder *builder, bool crashed) {
    for (size_t i = 0; i < builder->problem->entries.count; i++) {
        const Entry *entry = &builder->problem->entries.items[i];
        if ((entry->kind == ENTRY_CRASHED) == crashed)
            builder->action_of.items[i] = number_action(builder, entry->action);
    }
}

/* Gives each class a field that can count its members, and a guard bit above it: see kernels/sweep/counts.cl.
 * `first` is left at the end of the class's members, for form_classes to fill them in backwards. */
static void place_fields(EventStream *stream) {
    Word word = 0, shift = 0, members = 0;
    for (size_t i = 0; i < stream->classes.count; i++) {
        CrashClass *class = &stream->classes.items[i];
        Word bits = WORD_BITS - (Word)__builtin_clz(class->count);
        if (shift + bits + 1 > WORD_BITS) {
            word++;
            shift = 0;
        }
        assert(shift + bits < WORD_BITS);
        class->field = (CountField){word, shift, (1U << bits) - 1};
        shift += bits + 1;
        members += class->count;
        class->first = members;
        stream->shape.count_words = word + 1;
    }
    stream->members.count = members;
}

/* The crashed entries' actions have been numbered, and no others. */
static bool form_classes(StreamBuilder *builder) {
    EventStream *stream = builder->stream;
    const Entry *entries = builder->problem->entries.items;
    size_t count = builder->problem->entries.count;
    if (!builder->distinct.count)
        return true;
    if (!ARRAY_RESIZE(stream->classes, builder->distinct.count))
        return false;
    CrashClass *classes = memset(stream->classes.items, 0, stream->classes.count * sizeof(CrashClass));
    for (size_t i = 0; i < count; i++)
        if (entries[i].kind == ENTRY_CRASHED) {
            CrashClass *class = &classes[builder->action_of.items[i]];
            class->count++;
            class->due = MAX(class->due, MAX(entries[i].due, entries[i].call));
        }
    place_fields(stream);
    if (!ARRAY_RESERVE(stream->members, stream->members.count) ||
        !ARRAY_RESIZE(builder->expiries, stream->classes.count))
        return false;
    for (size_t i = count; i-- > 0;)
        if (entries[i].kind == ENTRY_CRASHED)
            stream->members.items[--classes[builder->action_of.items[i]].first] = entries[i].origin;
    for (Word i = 0; i < stream->classes.count; i++)
        builder->expiries.items[i] = pair_key(classes[i].due, i);
    sort_keys(builder->expiries.items, builder->expiries.count);
    return true;
}

/* Takes the lowest slot that is not in the set. NONE if there is none. */
static Word take_slot(Bits *taken) {
    for (Word i = 0; i < MOST_SLOTS / SLOTS_PER_WORD; i++)
        if (~taken[i]) {
            Word slot = (Word)__builtin_ctzll(~taken[i]);
            taken[i] |= (Bits)1 << slot;
            return i * SLOTS_PER_WORD + slot;
        }
    return NONE;
}

static void free_slot(Bits *taken, Word slot) {
    Bits bit = (Bits)1 << slot % SLOTS_PER_WORD;
    assert(slot < MOST_SLOTS && taken[slot / SLOTS_PER_WORD] & bit);
    taken[slot / SLOTS_PER_WORD] &= ~bit;
}

/* Returns how many events matter: those up to the last return of an operation that must take effect. */
static Word write_events(StreamBuilder *builder, SweepEvent *events, Word *origins) {
    EventStream *stream = builder->stream;
    Bits taken[MOST_SLOTS / SLOTS_PER_WORD] = {0};
    Word count = 0, needed = 0, expired = 0;
    for (size_t i = 0; i < builder->timeline.endpoints.count; i++) {
        Word endpoint = builder->timeline.endpoints.items[i], index = endpoint_entry(endpoint);
        const Entry *entry = &builder->problem->entries.items[index];
        Time now = endpoint_returns(endpoint) ? entry->due : entry->call;
        while (expired < builder->expiries.count && builder->expiries.items[expired] >> 32 < now)
            events[count++] = (SweepEvent){EVENT_EXPIRE, (Word)builder->expiries.items[expired++], 0, now};
        Word *slot = &builder->slot_of.items[index], action = builder->action_of.items[index];
        SweepEvent event = {.action = action, .due = entry_returns(entry) ? entry->due : NONE};
        if (endpoint_returns(endpoint)) {
            free_slot(taken, *slot);
            event.kind = EVENT_RETURN;
            event.place = *slot;
            needed = entry->kind == ENTRY_LIVE ? count + 1 : needed;
        } else if (entry->kind == ENTRY_CRASHED) {
            event.kind = EVENT_CRASH;
            event.place = action;
        } else {
            event.kind = entry->kind == ENTRY_LIVE ? EVENT_CALL : EVENT_OPTIONAL;
            event.place = *slot = take_slot(taken);
            if (*slot == NONE) {
                stream->cut = now;
                break;
            }
            stream->shape.slot_count = MAX(stream->shape.slot_count, *slot + 1);
            stream->rounds += entry->action.traits & TRAIT_SEQUENCE ? entry->action.b : 0;
        }
        origins[count] = entry->origin;
        events[count++] = event;
    }
    assert(count <= stream->origins.count);
    return needed;
}

/* Appends to the input, which has been reserved, and returns the offset. */
static Word append_input(EventStream *stream, const void *words, size_t count) {
    assert(stream->words.count + count <= stream->words.capacity);
    words_append(&stream->words, words, count);
    return (Word)(stream->words.count - count);
}

/* Appends the masks of the count words, with every class counted, and then the fields. */
static void write_count_fields(EventStream *stream) {
    SweepInputOffsets *offsets = &stream->offsets;
    size_t count_words = stream->shape.count_words;
    offsets->guards = (Word)stream->words.count;
    offsets->counted = (Word)(offsets->guards + count_words);
    offsets->fields = (Word)(offsets->counted + count_words);
    stream->words.count = offsets->fields;
    Word *words = stream->words.items;
    memset(words + offsets->guards, 0, 2 * sizeof(Word) * count_words);
    for (size_t i = 0; i < stream->classes.count; i++) {
        CountField field = stream->classes.items[i].field;
        words[offsets->guards + field.word] |= (field.mask + 1) << field.shift;
        words[offsets->counted + field.word] |= field.mask << field.shift;
        append_input(stream, &field, WORDS_IN(CountField));
    }
}

static bool write_input(StreamBuilder *builder) {
    EventStream *stream = builder->stream;
    const Problem *problem = builder->problem;
    size_t most_events = builder->timeline.endpoints.count + stream->classes.count;
    size_t action_words = builder->distinct.count * WORDS_IN(Action);
    size_t size = most_events * WORDS_IN(SweepEvent) + action_words + problem->pool.count +
                  problem->start.count + stream->classes.count * WORDS_IN(CountField) +
                  2 * (size_t)stream->shape.count_words;
    if (size > INT32_MAX || !ARRAY_RESERVE(stream->words, size + 1) ||
        !ARRAY_RESIZE(stream->origins, most_events))
        return false;
    stream->shape.event_count =
        write_events(builder, (SweepEvent *)stream->words.items, stream->origins.items);
    stream->words.count = (size_t)stream->shape.event_count * WORDS_IN(SweepEvent);
    stream->offsets.actions = append_input(stream, builder->distinct.items, action_words);
    stream->offsets.pool = append_input(stream, problem->pool.items, problem->pool.count);
    stream->offsets.start = append_input(stream, problem->start.items, problem->start.count);
    write_count_fields(stream);
    return true;
}

static bool build(StreamBuilder *builder) {
    EventStream *stream = builder->stream;
    const Problem *problem = builder->problem;
    size_t count = problem->entries.count;
    if (!ARRAY_RESIZE(builder->action_of, count) || !ARRAY_RESIZE(builder->slot_of, count) ||
        !ARRAY_RESERVE(builder->distinct, count) || !words_fill(&builder->cells, 2 * count + 1, NONE))
        return false;
    number_actions(builder, true);
    if (!form_classes(builder) || !timeline_fill(&builder->timeline, problem))
        return false;
    number_actions(builder, false);
    if (!write_input(builder))
        return false;
    SweepInputShape *shape = &stream->shape;
    shape->class_count = (Word)stream->classes.count;
    shape->state_count = problem->state_count;
    shape->state_words = (Word)problem->start.count;
    shape->progress_words = problem->progress_words;
    shape->flags = (problem->atomic ? SWEEP_ATOMIC : 0) | (problem->any_start ? SWEEP_ANY_START : 0);
    stream->rounds = (stream->rounds + shape->slot_count) * (problem->progress_words ? SUBSTEPS_GUESSED : 1);
    return true;
}

bool stream_build(EventStream *stream, const Problem *problem) {
    StreamBuilder builder = {.stream = stream, .problem = problem};
    stream->kernels = problem->kernels;
    stream->cut = TIME_NEVER;
    bool ok = build(&builder);
    ARRAY_FREE(builder.cells);
    ARRAY_FREE(builder.distinct);
    ARRAY_FREE(builder.action_of);
    ARRAY_FREE(builder.slot_of);
    ARRAY_FREE(builder.expiries);
    timeline_free(&builder.timeline);
    return ok;
}

void stream_end_before(EventStream *stream, Time time) {
    const SweepEvent *events = stream_events(stream);
    Word *count = &stream->shape.event_count;
    while (*count && (events[*count - 1].kind != EVENT_RETURN || events[*count - 1].due >= time))
        --*count;
}

void stream_release(EventStream *stream) {
    ARRAY_FREE(stream->words);
    ARRAY_FREE(stream->origins);
    ARRAY_FREE(stream->classes);
    ARRAY_FREE(stream->members);
}
