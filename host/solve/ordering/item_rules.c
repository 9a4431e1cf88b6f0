/* In a valid order each removal or peek has a source: the addition whose item it found. Each addition has a
 * fate: the removal that took its item, or none. These clauses are given when the walk finds them broken:
 *
 *   - A removal or a peek has a source, unless it crashed and lies after the end. An addition has a fate.
 *   - A source comes first, and no other removal has taken its item by then.
 *   - A removal has one source. It is the source of the addition whose fate the removal is.
 *   - An item is in the way of a result if it would come out before the source's, or if the result is empty.
 *     Then it is added after the result or removed before it, or else the two additions trade places.
 *
 * Until a result is found wrong it has no source, and takes whichever item with its value comes next. */
#include "solve/ordering/choice.h"
#include "solve/ordering/item_uses.h"
#include "solve/ordering/rules.h"
#include "solve/ordering/tally.h"

/* There is one for each use, and then one for each object, which is both ends of its list of items. */
typedef struct {
    Choice choice; /* of a source or a fate */

    /* As far as the walk has come. */
    Word match;         /* a removal and the addition whose item it took name each other; or NONE */
    Word neighbours[2]; /* of an item that is held, in order of addition */
} Match;

typedef struct {
    ItemUses uses;
    Monitor discipline;
    ARRAY(Match) matches;
} Items;

static const ItemUse *use_at(const Items *items, Word use) { return &items->uses.uses.items[use]; }
static Word event_of(const Items *items, Word use) { return use_at(items, use)->event; }

/* ---- The items that are held ---- */

static Word list_of(const Items *items, Word use) {
    return (Word)items->uses.uses.count + use_at(items, use)->object;
}

static Word neighbour(const Items *items, Word node, Direction direction) {
    return items->matches.items[node].neighbours[direction];
}

/* An item that is taken out keeps its neighbours, so that it can be put back. */
static void set_held(Items *items, Word add, bool is_held) {
    Word earlier = neighbour(items, add, EARLIER), later = neighbour(items, add, LATER);
    items->matches.items[earlier].neighbours[LATER] = is_held ? add : later;
    items->matches.items[later].neighbours[EARLIER] = is_held ? add : earlier;
}

static void hold(Items *items, Word add) {
    Match *own = &items->matches.items[add];
    own->neighbours[LATER] = list_of(items, add);
    own->neighbours[EARLIER] = neighbour(items, list_of(items, add), EARLIER);
    set_held(items, add, true);
}

/* The item that would come out next, or NONE. Where that is open, it is one with this use's value. */
static Word next_out(const Items *items, Ordering *ordering, Word finder) {
    Word list = list_of(items, finder), wanted = use_at(items, finder)->value;
    Word next = neighbour(items, list, items->discipline == MONITOR_STACK ? EARLIER : LATER);
    bool by_value = items->discipline == MONITOR_PRIORITY_QUEUE ||
                    (items->discipline == MONITOR_UNORDERED_QUEUE && wanted != ANY_ITEM);
    for (Word add = next; by_value && add != list;
         add = neighbour(items, add, LATER), ordering->order.work++) {
        Word value = use_at(items, add)->value;
        if (items->discipline == MONITOR_PRIORITY_QUEUE ? value < use_at(items, next)->value
                                                        : value == wanted)
            next = add;
    }
    return next == list ? NONE : next;
}

static bool is_in_the_way(const Items *items, Word next, Word source) {
    if (items->discipline == MONITOR_PRIORITY_QUEUE)
        return use_at(items, next)->value < use_at(items, source)->value;
    return items->discipline != MONITOR_UNORDERED_QUEUE && next != source;
}

/* An unordered queue's step names the item of a crashed removal by its place in order of value. */
static Word place_by_value(const Items *items, Ordering *ordering, Word add) {
    Word list = list_of(items, add), place = 0;
    for (Word other = neighbour(items, list, LATER); other != list; other = neighbour(items, other, LATER)) {
        place += use_at(items, other)->value < use_at(items, add)->value;
        ordering->order.work++;
    }
    return place;
}

/* ---- Choices ---- */

static bool list_sources(void *state, Ordering *ordering, Word finder) {
    return item_uses_list_sources(&((Items *)state)->uses, ordering, finder);
}

static bool list_fates(void *state, Ordering *ordering, Word add) {
    return item_uses_list_removals(&((Items *)state)->uses, ordering, add);
}

/* Best is an item that is held and near to coming out, then one that is yet to be added, and last one that
 * another removal took. */
static uint64_t cost_of_source(const void *state, const Ordering *ordering, Word finder, Word add) {
    const Items *items = state;
    uint64_t distance = distance_between(ordering, event_of(items, add), event_of(items, finder));
    Word taker = items->matches.items[add].match;
    if (taker != NONE)
        return 2 * COST_RANK + distance_between(ordering, event_of(items, taker), event_of(items, finder));
    if (comes_before(&ordering->order, event_of(items, finder), event_of(items, add)))
        return COST_RANK + distance;
    return items->discipline == MONITOR_STACK ? distance : COST_RANK - 1 - distance;
}

/* Best is the next completed removal that the walk has yet to pass, then a crashed one that is not in use,
 * then one that has taken another item, and last that the item stays. */
static uint64_t cost_of_fate(const void *state, const Ordering *ordering, Word add, Word removal) {
    const Items *items = state;
    (void)add;
    if (removal == NONE)
        return 2 * COST_RANK;
    uint64_t distance =
        distance_between(ordering, event_order_peek(&ordering->order), event_of(items, removal));
    return (items->matches.items[removal].match != NONE ? COST_RANK : 0) + distance;
}

static const Chooser source_chooser = {list_sources, cost_of_source},
                     fate_chooser = {list_fates, cost_of_fate};

/* ---- Repairs ---- */

/* For a removal that the walk has passed: the literal that says that it has the source which it took there.
 * If that is not true, this makes progress and returns LITERAL_FALSE. */
static Literal confirm_match(Items *items, Ordering *ordering, Word removal) {
    Match *own = &items->matches.items[removal];
    Chosen source;
    if (!choice_find(ordering, &own->choice, &source_chooser, removal, &source))
        return LITERAL_FALSE;
    if (source.option == own->match)
        return source.literal;
    event_order_return_to(&ordering->order, event_of(items, removal));
    return LITERAL_FALSE;
}

/* An earlier removal has taken the source's item. */
static void repair_taken(Items *items, Ordering *ordering, Word finder, Chosen source) {
    Word taker = items->matches.items[source.option].match;
    Literal took = confirm_match(items, ordering, taker);
    if (took == LITERAL_FALSE)
        return;
    ordering_allow(ordering, negated(source.literal));
    ordering_allow(ordering, negated(took));
    if (use_at(items, finder)->kind == ACCESS_PEEK)
        ordering_allow_order(ordering, event_of(items, finder), event_of(items, taker));
    ordering_require(ordering);
}

/* An addition's fate is a removal that has another source, for which the literal is given. */
static void repair_fate(Items *items, Ordering *ordering, Word add, Chosen fate, Literal has_other) {
    Literal has_this = choice_literal(ordering, &items->matches.items[fate.option].choice, add);
    if (literal_value(&ordering->clauses, has_this) > 0) {
        ordering_allow(ordering, negated(has_this));
        ordering_allow(ordering, negated(has_other));
    } else {
        ordering_allow(ordering, negated(fate.literal));
        ordering_allow(ordering, has_this);
    }
    ordering_require(ordering);
}

/* A held item is in the way. For an empty result the source is NONE, with LITERAL_TRUE. */
static void repair_in_the_way(Items *items, Ordering *ordering, Word finder, Chosen source, Word add) {
    Word result = event_of(items, finder), blocker = event_of(items, add);
    Chosen fate;
    if (ordering_try_dropping(ordering, blocker) ||
        !choice_find(ordering, &items->matches.items[add].choice, &fate_chooser, add, &fate))
        return;
    if (fate.option == finder || (fate.option != NONE && items->matches.items[fate.option].match != NONE)) {
        Literal has_other =
            fate.option == finder ? source.literal : confirm_match(items, ordering, fate.option);
        if (has_other != LITERAL_FALSE)
            repair_fate(items, ordering, add, fate, has_other);
        return;
    }
    ordering_allow(ordering, negated(source.literal));
    ordering_allow(ordering, negated(fate.literal));
    Word wanted = source.option == NONE ? blocker : event_of(items, source.option);
    bool is_fifo = items->discipline == MONITOR_FIFO_QUEUE;
    if (wanted != blocker && (is_fifo || items->discipline == MONITOR_STACK))
        ordering_allow_order(ordering, is_fifo ? wanted : blocker, is_fifo ? blocker : wanted);
    if (fate.option != NONE)
        ordering_allow_order(ordering, event_of(items, fate.option), result);
    if (!is_fifo || source.option == NONE)
        ordering_allow_order(ordering, result, blocker);
    ordering_rely_until(ordering, item_uses_settled(&items->uses, ordering, result));
    ordering_require(ordering);
}

/* The addition whose item a removal or a peek finds here. NONE after a repair. */
static Word find_item(Items *items, Ordering *ordering, Word finder) {
    const ItemUse *own = use_at(items, finder);
    Choice *choice = &items->matches.items[finder].choice;
    Word next = next_out(items, ordering, finder);
    if (!choice_is_listed(choice) && next != NONE && use_at(items, next)->value == own->value)
        return next;
    Chosen source;
    if (ordering_try_dropping(ordering, own->event) ||
        !choice_find(ordering, choice, &source_chooser, finder, &source))
        return NONE;
    if (comes_before(&ordering->order, own->event, event_of(items, source.option))) {
        ordering_allow(ordering, negated(source.literal));
        ordering_allow_order(ordering, event_of(items, source.option), own->event);
        ordering_require(ordering);
    } else if (items->matches.items[source.option].match != NONE) {
        repair_taken(items, ordering, finder, source);
    } else if (is_in_the_way(items, next, source.option)) {
        repair_in_the_way(items, ordering, finder, source, next);
    } else {
        return source.option;
    }
    return NONE;
}

/* ---- The walk ---- */

static bool take(void *state, Ordering *ordering, Word event) {
    Items *items = state;
    Word use = use_of_event(&items->uses, event);
    const ItemUse *own = use_at(items, use);
    ordering->order.work += 2;
    if (own->kind == ACCESS_ADD) {
        hold(items, use);
        return true;
    }
    if (own->kind == ACCESS_EMPTY) {
        Word held = neighbour(items, list_of(items, use), EARLIER);
        if (held != list_of(items, use))
            repair_in_the_way(items, ordering, use, (Chosen){NONE, LITERAL_TRUE}, held);
        return held == list_of(items, use);
    }
    Word add = find_item(items, ordering, use);
    if (add == NONE || own->kind == ACCESS_PEEK)
        return add != NONE;
    if (own->value == ANY_ITEM && items->discipline == MONITOR_UNORDERED_QUEUE)
        ordering->events.items[event].choice = place_by_value(items, ordering, add);
    items->matches.items[use].match = add;
    items->matches.items[add].match = use;
    set_held(items, add, false);
    return true;
}

static void undo(void *state, Word event) {
    Items *items = state;
    Word use = use_of_event(&items->uses, event), add = items->matches.items[use].match;
    if (use_at(items, use)->kind == ACCESS_ADD) {
        set_held(items, use, false);
    } else if (add != NONE) {
        items->matches.items[use].match = items->matches.items[add].match = NONE;
        set_held(items, add, true);
    }
}

static void count_items(const void *state, const Ordering *ordering, Tally *tally) {
    const Items *items = state;
    for (Word i = 0; i < items->uses.uses.count; i++) {
        const ItemUse *use = use_at(items, i);
        if (use->kind == ACCESS_ADD)
            tally_supply(tally, ordering, use->group, use->event);
        else if (use->kind == ACCESS_REMOVE && use->value != ANY_ITEM)
            tally_use_up(tally, ordering, use->group, use->event);
    }
}

static bool open_items(void *state, Ordering *ordering) {
    Items *items = state;
    items->discipline = ordering->agenda->objects->monitor;
    if (!item_uses_open(&items->uses, ordering) ||
        !ARRAY_RESIZE(items->matches, items->uses.uses.count + ordering->agenda->object_count))
        return false;
    for (Word i = 0; i < items->matches.count; i++)
        items->matches.items[i] = (Match){.match = NONE, .neighbours = {i, i}};
    for (Word add = 0; add < items->uses.initial_count; add++)
        hold(items, add);
    return true;
}

static uint64_t bytes_of(const void *state) {
    enum { BYTES_PER_USE = 128 };
    return ((const Items *)state)->matches.count * BYTES_PER_USE;
}

static void close_items(void *state) {
    Items *items = state;
    item_uses_close(&items->uses);
    ARRAY_FREE(items->matches);
}

const OrderingRules item_rules = {sizeof(Items), open_items, take, undo, count_items, bytes_of, close_items};
