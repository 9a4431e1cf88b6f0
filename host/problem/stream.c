#include "problem/stream.h"

#include "base/index.h"
#include "problem/timeline.h"

#include <string.h>

enum { WORD_BITS = 32, SUBSTEPS_GUESSED = 2 };

typedef struct {
    EventStream *stream;
    const Problem *problem;
    Words cells; /* an open hash table of the distinct actions: a number, or NONE */
    ARRAY(Action) distinct;
    Words action_of, slot_of; /* by entry */
    ARRAY(uint64_t) expiries; /* a time and a class, in order */
    Timeline timeline;
} Builder;

/* `distinct` has room for them all, and the table for more. */
static Word number_action(Builder *builder, Action action) {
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

static void number_actions(Builder *builder, bool crashed) {
    for (size_t i = 0; i < builder->problem->entries.count; i++) {
        const Entry *entry = &builder->problem->entries.items[i];
        if ((entry->kind == ENTRY_CRASHED) == crashed)
            builder->action_of.items[i] = number_action(builder, entry->action);
    }
}

/* Gives each class a field that can count its members, and a guard bit. */
static void place_fields(EventStream *stream) {
    Word word = 0, shift = 0, members = 0;
    for (size_t i = 0; i < stream->classes.count; i++) {
        Class *class = &stream->classes.items[i];
        Word bits = WORD_BITS - (Word)__builtin_clz(class->count);
        if (shift + bits + 1 > WORD_BITS) {
            word++;
            shift = 0;
        }
        class->field = (CountField){word, shift, (1U << bits) - 1};
        shift += bits + 1;
        class->first = members += class->count;
        stream->shape.count_words = word + 1;
    }
    stream->members.count = members;
}

static bool form_classes(Builder *builder) {
    EventStream *stream = builder->stream;
    const Entry *entries = builder->problem->entries.items;
    size_t count = builder->problem->entries.count;
    if (!builder->distinct.count)
        return true;
    if (!ARRAY_RESIZE(stream->classes, builder->distinct.count))
        return false;
    Class *classes = memset(stream->classes.items, 0, stream->classes.count * sizeof(Class));
    for (size_t i = 0; i < count; i++)
        if (entries[i].kind == ENTRY_CRASHED) {
            Class *class = &classes[builder->action_of.items[i]];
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

static Word take_slot(Bits *taken) {
    for (Word i = 0; i < MOST_SLOTS / SLOTS_PER_WORD; i++)
        if (~taken[i]) {
            Word slot = (Word)__builtin_ctzll(~taken[i]);
            taken[i] |= (Bits)1 << slot;
            return i * SLOTS_PER_WORD + slot;
        }
    return NONE;
}

/* Returns how many events there are, up to the last return that is owed. */
static Word write_events(Builder *builder, Event *events, Word *origins) {
    EventStream *stream = builder->stream;
    Bits taken[MOST_SLOTS / SLOTS_PER_WORD] = {0};
    Word count = 0, needed = 0, expired = 0;
    for (size_t i = 0; i < builder->timeline.endpoints.count; i++) {
        Word moment = builder->timeline.endpoints.items[i], index = endpoint_entry(moment);
        const Entry *entry = &builder->problem->entries.items[index];
        Time now = endpoint_returns(moment) ? entry->due : entry->call;
        while (expired < builder->expiries.count && builder->expiries.items[expired] >> 32 < now)
            events[count++] = (Event){EVENT_EXPIRE, (Word)builder->expiries.items[expired++], 0, now};
        Word *slot = &builder->slot_of.items[index], action = builder->action_of.items[index];
        Event event = {EVENT_CRASH, action, action, entry_returns(entry) ? entry->due : NONE};
        if (endpoint_returns(moment)) {
            taken[*slot / SLOTS_PER_WORD] ^= (Bits)1 << *slot % SLOTS_PER_WORD;
            event.kind = EVENT_RETURN;
            event.place = *slot;
            needed = entry->kind == ENTRY_LIVE ? count + 1 : needed;
        } else if (entry->kind != ENTRY_CRASHED) {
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
    return needed;
}

/* Appends to the input, which has room, and returns the offset. */
static Word put(EventStream *stream, const void *words, size_t count) {
    words_append(&stream->words, words, count);
    return (Word)(stream->words.count - count);
}

static void write_masks(EventStream *stream) {
    Sweep *shape = &stream->shape;
    shape->guards = (Word)stream->words.count;
    shape->counted = shape->guards + shape->count_words;
    stream->words.count += 2 * (size_t)shape->count_words;
    Word *words = stream->words.items;
    memset(words + shape->guards, 0, 2 * sizeof(Word) * shape->count_words);
    shape->fields = (Word)stream->words.count;
    for (size_t i = 0; i < stream->classes.count; i++) {
        CountField field = stream->classes.items[i].field;
        words[shape->guards + field.word] |= (field.mask + 1) << field.shift;
        words[shape->counted + field.word] |= field.mask << field.shift;
        put(stream, &field, WORDS_IN(CountField));
    }
}

static bool build(Builder *builder) {
    EventStream *stream = builder->stream;
    const Problem *problem = builder->problem;
    Sweep *shape = &stream->shape;
    size_t count = problem->entries.count;
    if (!ARRAY_RESIZE(builder->action_of, count) || !ARRAY_RESIZE(builder->slot_of, count) ||
        !ARRAY_RESERVE(builder->distinct, count) || !words_fill(&builder->cells, 2 * count + 1, NONE))
        return false;
    number_actions(builder, true);
    if (!form_classes(builder) || !timeline_fill(&builder->timeline, problem))
        return false;
    number_actions(builder, false);
    size_t most_events = builder->timeline.endpoints.count + stream->classes.count;
    size_t size = most_events * WORDS_IN(Event) + builder->distinct.count * WORDS_IN(Action) +
                  problem->pool.count + problem->start.count + stream->classes.count * WORDS_IN(CountField) +
                  2 * (size_t)shape->count_words;
    if (size > INT32_MAX || !ARRAY_RESERVE(stream->words, size + 1) ||
        !ARRAY_RESIZE(stream->origins, most_events))
        return false;
    shape->event_count = write_events(builder, (Event *)stream->words.items, stream->origins.items);
    stream->words.count = (size_t)shape->event_count * WORDS_IN(Event);
    shape->actions = put(stream, builder->distinct.items, builder->distinct.count * WORDS_IN(Action));
    shape->pool = put(stream, problem->pool.items, problem->pool.count);
    shape->start = put(stream, problem->start.items, problem->start.count);
    write_masks(stream);
    shape->class_count = (Word)stream->classes.count;
    shape->state_count = problem->state_count;
    shape->state_words = (Word)problem->start.count;
    shape->progress_words = problem->progress_words;
    shape->flags = (problem->atomic ? SWEEP_ATOMIC : 0) | (problem->any_start ? SWEEP_ANY_START : 0);
    stream->rounds = (stream->rounds + shape->slot_count) * (problem->progress_words ? SUBSTEPS_GUESSED : 1);
    return true;
}

bool stream_build(EventStream *stream, const Problem *problem) {
    Builder builder = {.stream = stream, .problem = problem};
    stream->kernels = problem->kernels;
    stream->cut = TIME_NEVER;
    bool built = build(&builder);
    ARRAY_FREE(builder.cells);
    ARRAY_FREE(builder.distinct);
    ARRAY_FREE(builder.action_of);
    ARRAY_FREE(builder.slot_of);
    ARRAY_FREE(builder.expiries);
    timeline_free(&builder.timeline);
    return built;
}

void stream_release(EventStream *stream) {
    ARRAY_FREE(stream->words);
    ARRAY_FREE(stream->origins);
    ARRAY_FREE(stream->classes);
    ARRAY_FREE(stream->members);
}

/* An operation that was hidden ran just there, unless it was taken later. A class spends its earliest
 * members. */
bool stream_read_trail(const EventStream *stream, const TrailStep *trail, size_t count, Path *path) {
    bool *taken = calloc(stream->shape.event_count + 1, sizeof *taken);
    Word *spent = calloc(stream->classes.count + 1, sizeof *spent);
    bool room = taken && spent && ARRAY_RESERVE(*path, path->count + count);
    for (size_t i = 0; room && i < count; i++)
        if (!(trail[i].source & TRAIL_CLASS) && (trail[i].step & TRAIL_RESULT_MASK) != STEP_REFUSED)
            taken[trail[i].source] = true;
    for (size_t i = 0; room && i < count; i++) {
        Word source = trail[i].source & ~TRAIL_CLASS;
        PathStep step = {0, trail[i].step >> TRAIL_CHOICE_SHIFT,
                         (StepResult)(trail[i].step & TRAIL_RESULT_MASK)};
        if (trail[i].source & TRAIL_CLASS) {
            const Class *class = &stream->classes.items[source];
            step.origin = stream->members.items[class->first + spent[source]++ % class->count];
        } else if (step.result != STEP_REFUSED || !taken[source]) {
            step.origin = stream->origins.items[source];
        } else {
            continue;
        }
        path->items[path->count++] = step;
    }
    free(taken);
    free(spent);
    return room;
}
