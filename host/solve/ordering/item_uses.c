#include "solve/ordering/item_uses.h"

enum { MOST_USES_PER_ITEM = 16 };

static bool add_use(ItemUses *uses, Word event, AccessKind kind, Word object, Word value) {
    Word group = index_add(&uses->group_keys, pair_key(object, value));
    return ARRAY_PUSH(uses->uses, (ItemUse){event, kind, object, value, group, NONE});
}

static Access access_of_item(const Agenda *agenda, const AgendaItem *item) {
    const Problem *problem = &agenda->objects[item->object];
    return problem->access_of(problem, item->entry);
}

/* A crashed drain is as many crashed removals as its object has items. */
static bool add_crashed_drain(ItemUses *uses, Ordering *ordering, Word object, Word items) {
    Word event = (Word)ordering->events.count, steps = MAX(items, 1U);
    bool ok = uses->uses.count + steps <=
              MOST_USES_PER_ITEM * (ordering->agenda->items.count + uses->initial_count);
    for (Word i = 0; ok && i < steps; i++)
        ok = add_use(uses, event + i, ACCESS_REMOVE, object, ANY_ITEM);
    return ok && ordering_add_item(ordering, steps);
}

/* `items` is how many its object starts with or may be given. */
static bool add_item(ItemUses *uses, Ordering *ordering, const AgendaItem *item, Word items) {
    Access access = access_of_item(ordering->agenda, item);
    Word event = (Word)ordering->events.count;
    if (access.kind != ACCESS_DRAIN)
        return add_use(uses, event, access.kind, item->object, access.value) &&
               ordering_add_item(ordering, 1);
    if (item_is_optional(item))
        return add_crashed_drain(uses, ordering, item->object, items);
    const Word *taken = ordering->agenda->objects[item->object].pool.items + access.value;
    bool ok = true;
    for (Word i = 0; ok && i < access.expected; i++)
        ok = add_use(uses, event++, ACCESS_REMOVE, item->object, taken[i]);
    return ok && add_use(uses, event, ACCESS_EMPTY, item->object, ANY_ITEM) &&
           ordering_add_item(ordering, access.expected + 1);
}

static bool link_groups(ItemUses *uses) {
    if (uses->group_keys.failed || !ARRAY_RESIZE(uses->groups, uses->group_keys.keys.count))
        return false;
    for (size_t i = 0; i < uses->groups.count; i++)
        uses->groups.items[i] = (ItemGroup){NONE, NONE, 0};
    for (Word i = (Word)uses->uses.count; i-- > 0;) {
        ItemUse *use = &uses->uses.items[i];
        ItemGroup *group = &uses->groups.items[use->group];
        if (use->kind != ACCESS_ADD && use->kind != ACCESS_REMOVE)
            continue;
        Word *first = use->kind == ACCESS_ADD ? &group->first_add : &group->first_removal;
        use->next = *first;
        *first = i;
        group->surplus += use->kind == ACCESS_ADD ? 1 : -1;
    }
    return true;
}

/* Also counts each object's items, as add_item needs. */
static bool add_initial_items(ItemUses *uses, const Agenda *agenda, Words *counts) {
    bool ok = true;
    assert(agenda->object_count > 0);
    for (Word object = 0; object < agenda->object_count; object++)
        index_add(&uses->group_keys, pair_key(object, ANY_ITEM));
    for (Word object = 0; ok && object < agenda->object_count; object++) {
        const Word *start = agenda->objects[object].start.items;
        ok = ARRAY_PUSH(*counts, start[0]);
        for (Word i = 1; ok && i <= start[0]; i++)
            ok = add_use(uses, EVENT_OF_START, ACCESS_ADD, object, start[i]);
    }
    uses->initial_count = (Word)uses->uses.count;
    for (size_t i = 0; ok && i < agenda->items.count; i++) {
        const AgendaItem *item = &agenda->items.items[i];
        counts->items[item->object] += access_of_item(agenda, item).kind == ACCESS_ADD;
    }
    return ok;
}

bool item_uses_open(ItemUses *uses, Ordering *ordering) {
    const Agenda *agenda = ordering->agenda;
    Words counts = {0};
    bool ok = add_initial_items(uses, agenda, &counts);
    Time latest = 0;
    for (size_t i = 0; ok && i < agenda->items.count; i++) {
        const AgendaItem *item = &agenda->items.items[i];
        latest = item_is_optional(item) ? latest : MAX(latest, item->due);
        ok = add_item(uses, ordering, item, counts.items[item->object]) &&
             ARRAY_PUSH(uses->latest_due, latest);
    }
    ARRAY_FREE(counts);
    ordering->order.work += 60 * uses->uses.count;
    return ok && link_groups(uses) && ordering_start(ordering);
}

void item_uses_close(ItemUses *uses) {
    ARRAY_FREE(uses->uses);
    index_free(&uses->group_keys);
    ARRAY_FREE(uses->groups);
    ARRAY_FREE(uses->latest_due);
}

Time item_uses_settled(const ItemUses *uses, const Ordering *ordering, Word event) {
    const OrderEvent *own = &ordering->events.items[event];
    size_t low = own->item, high = uses->latest_due.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(ordering->agenda->items.items[middle].call <= own->due ? &low : &high) = middle;
    }
    return uses->latest_due.items[low];
}

/* ---- Matches ---- */

/* If the completed removals of a value are as many as its additions, they take every one. */
static bool all_come_out(const ItemUses *uses, const ItemUse *add) {
    return uses->groups.items[add->group].surplus <= 0;
}

static bool list_if_in_time(const ItemUses *uses, Ordering *ordering, Word add, Word finder, Word option) {
    ordering->order.work++;
    return must_come_before(&ordering->order, uses->uses.items[finder].event, uses->uses.items[add].event) ||
           ARRAY_PUSH(ordering->options, option);
}

bool item_uses_list_sources(const ItemUses *uses, Ordering *ordering, Word finder) {
    const ItemUse *all = uses->uses.items, *own = &all[finder];
    bool ok = true;
    if (own->value != ANY_ITEM) {
        ordering_rely_on(ordering, own->event);
        for (Word add = uses->groups.items[own->group].first_add; ok && add != NONE; add = all[add].next)
            ok = list_if_in_time(uses, ordering, add, finder, add);
        return ok;
    }
    ordering_allow_order(ordering, EVENT_OF_END, own->event);
    ordering_rely_until(ordering, item_uses_settled(uses, ordering, own->event));
    ordering->order.work += uses->uses.count;
    for (Word add = 0; ok && add < uses->uses.count; add++)
        if (all[add].kind == ACCESS_ADD && all[add].object == own->object && !all_come_out(uses, &all[add]))
            ok = ARRAY_PUSH(ordering->options, add);
    return ok;
}

bool item_uses_list_removals(const ItemUses *uses, Ordering *ordering, Word add) {
    const ItemUse *all = uses->uses.items, *own = &all[add];
    bool ok = true, may_stay = !all_come_out(uses, own);
    for (Word removal = uses->groups.items[own->group].first_removal; ok && removal != NONE;
         removal = all[removal].next) {
        ok = list_if_in_time(uses, ordering, add, removal, removal);
        if (!may_stay)
            ordering_rely_on(ordering, all[removal].event);
    }
    for (Word removal = uses->groups.items[own->object].first_removal; ok && may_stay && removal != NONE;
         removal = all[removal].next)
        ok = ARRAY_PUSH(ordering->options, removal);
    return ok && (!may_stay || ARRAY_PUSH(ordering->options, NONE));
}
