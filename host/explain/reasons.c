#include "explain/reasons.h"

#include "explain/writers.h"
#include "models/builtin.h"

#include <inttypes.h>

enum { MOST_REASONS = 4 }; /* of each kind */

typedef struct {
    Inquiry *inquiry;
    const Excerpt *excerpt;
    uint32_t culprit;
    Family family;
    Footprints footprint;
    Writers writers;
    Touch need; /* being gone through */
    Reasons *reasons;
    size_t decisive_count, candidate_count;
} Reasoner;

/* Adds a clause, in which $ is the value that is needed or touched, and each @ the next of the parts. */
static void say(Reasoner *reasoner, bool decisive, const char *pattern, Touch touch, const uint32_t *parts) {
    Remarks *text = decisive ? &reasoner->reasons->decisive : &reasoner->reasons->candidates;
    if ((decisive ? reasoner->decisive_count++ : reasoner->candidate_count++) >= MOST_REASONS)
        return;
    const Values *values = reasoner->inquiry->values;
    for (; *pattern; pattern++) {
        if (*pattern == '@') {
            phrase_mention(reasoner->inquiry, reasoner->excerpt->items[*parts++].place, text);
        } else if (*pattern != '$') {
            text_append(text, pattern, 1);
        } else if (reasoner->family == FAMILY_TRANSACTION) {
            quote_value(values, touch.cell, text);
            text_add(text, " = ");
            quote_value(values, touch.value, text);
        } else {
            quote_value(values, reasoner->family == FAMILY_SET ? touch.cell : touch.value, text);
        }
    }
    remark_end(text);
}

static const Part *part_of(const Reasoner *reasoner, Touch touch) {
    return &reasoner->excerpt->items[touch.part];
}

static bool is_on_culprits_object(const Reasoner *reasoner, Touch touch) {
    return part_of(reasoner, touch)->place.object == reasoner->excerpt->items[reasoner->culprit].place.object;
}

static bool is_before_culprit(const Reasoner *reasoner, Touch touch) {
    return is_on_culprits_object(reasoner, touch) &&
           precedes(part_of(reasoner, touch), &reasoner->excerpt->items[reasoner->culprit]);
}

/* ---- Cells ---- */

static const char overwritten[] = "$, from @, had been overwritten by @";

/* The parts besides the culprit and the source whose results have to be explained, if there are just one or
 * two. */
static size_t find_rivals(const Reasoner *reasoner, uint32_t source, uint32_t rivals[2]) {
    size_t count = 0;
    for (size_t i = 0; i < reasoner->footprint.touches.count; i++) {
        Touch touch = reasoner->footprint.touches.items[i];
        if (!is_need(touch) || is_crashed(part_of(reasoner, touch)) || touch.part == reasoner->culprit ||
            (count && touch.part == rivals[count - 1]))
            continue;
        if (count == 2 || touch.part == source)
            return 0;
        rivals[count++] = touch.part;
    }
    return count;
}

static void reject_source(void *context, uint32_t source) {
    static const char *const endings[] = {"the rest", "@", "@ and @"};
    Reasoner *reasoner = context;
    if (source == reasoner->culprit || reasoner->candidate_count >= MOST_REASONS)
        return;
    bool has_many_cells = reasoner->family == FAMILY_TRANSACTION || reasoner->family == FAMILY_SET;
    uint32_t parts[3] = {source};
    char pattern[96];
    snprintf(pattern, sizeof pattern, "@ could account for %s, but not in any order that also explains %s",
             has_many_cells ? "$" : "it", endings[find_rivals(reasoner, source, parts + 1)]);
    say(reasoner, false, pattern, reasoner->need, parts);
}

static void explain_handoff(Reasoner *reasoner, Touch need, uint32_t origin) {
    if (reasoner->inquiry->rules.model == &model_exchanger && need.value == VALUE_NIL)
        return;
    say(reasoner, true,
        origin == NONE ? "no operation that overlaps it gave $" : "$ came from @, which had already returned",
        need, &origin);
}

static void explain_absence(Reasoner *reasoner, Touch need, uint32_t shield, uint32_t origin) {
    bool truth = need.value == VALUE_TRUE,
         initial = need.value == initial_value(reasoner->inquiry, need.cell);
    if (shield == NONE && initial)
        return;
    if (reasoner->family == FAMILY_MUTEX && shield == NONE)
        say(reasoner, true, truth ? "the lock had never been acquired" : "the lock had never been released",
            need, NULL);
    else if (reasoner->family == FAMILY_MUTEX)
        say(reasoner, true, truth ? "the lock had been free since @" : "the lock had been held since @", need,
            &shield);
    else if (reasoner->family == FAMILY_SET && shield == NONE)
        say(reasoner, true, truth ? "nothing had added $" : "nothing had removed $", need, NULL);
    else if (reasoner->family == FAMILY_SET)
        say(reasoner, true, truth ? "$ had been absent since @" : "$ had been in the set since @", need,
            &shield);
    else if (origin != NONE)
        say(reasoner, true, overwritten, need, (uint32_t[]){origin, shield});
    else if (initial)
        say(reasoner, true, "the initial $ had been overwritten by @", need, &shield);
    else
        say(reasoner, true, "nothing had written $", need, NULL);
}

static void reason_about_cells(Reasoner *reasoner) {
    const Footprints *footprint = &reasoner->footprint;
    for (Word i = footprint->starts.items[reasoner->culprit];
         i < footprint->starts.items[reasoner->culprit + 1]; i++) {
        Touch need = reasoner->need = footprint->touches.items[i];
        if (need.kind != TOUCH_NEEDS)
            continue;
        Lookup lookup = {.observer = need.part,
                         .shield = find_shield(&reasoner->writers, need),
                         .visit = reject_source,
                         .context = reasoner};
        find_sources(&reasoner->writers, need, &lookup);
        if (!lookup.sources && reasoner->family == FAMILY_HANDOFF)
            explain_handoff(reasoner, need, lookup.origin);
        else if (!lookup.sources)
            explain_absence(reasoner, need, lookup.shield, lookup.origin);
        else if (lookup.origin != NONE && lookup.shield != need.part && reasoner->family != FAMILY_MUTEX &&
                 reasoner->family != FAMILY_SET)
            say(reasoner, false, overwritten, need, (uint32_t[]){lookup.origin, lookup.shield});
    }
}

/* A change that no put could have followed must show in the string. */
static void reason_about_string(Reasoner *reasoner) {
    const Footprints *footprint = &reasoner->footprint;
    Touch need = footprint->touches.items[footprint->starts.items[reasoner->culprit]];
    for (size_t i = 0; i < footprint->touches.count && reasoner->decisive_count < MOST_REASONS; i++) {
        Touch change = footprint->touches.items[i];
        bool lost = !is_need(change) && is_before_culprit(reasoner, change) &&
                    !could_supply(&reasoner->writers, change, need);
        for (size_t j = footprint->touches.count; lost && j-- > 0;) {
            Touch put = footprint->touches.items[j];
            lost = j == i || put.kind != TOUCH_WRITES ||
                   precedes(part_of(reasoner, put), part_of(reasoner, change));
        }
        if (lost)
            say(reasoner, true,
                change.kind == TOUCH_WRITES ? "since @ the string had to begin with $"
                                            : "that lacks $, from @",
                change, &change.part);
    }
}

/* ---- Containers ---- */

/* Counts the touches of one kind, on one item or if that is VALUE_ABSENT on any, and finds the last. */
static size_t count_touches(const Reasoner *reasoner, TouchKind kind, Value item, uint32_t *last) {
    size_t count = 0;
    for (size_t i = 0; i < reasoner->footprint.touches.count; i++) {
        Touch touch = reasoner->footprint.touches.items[i];
        if (touch.kind != kind || (item != VALUE_ABSENT && touch.value != item) ||
            !is_on_culprits_object(reasoner, touch))
            continue;
        count++;
        if (touch.part != reasoner->culprit)
            *last = touch.part;
    }
    return count;
}

static void reason_about_removal(Reasoner *reasoner, Touch removal) {
    uint32_t adder = NONE, remover = NONE;
    size_t added = count_touches(reasoner, TOUCH_ADDS, removal.value, &adder);
    size_t removed = count_touches(reasoner, TOUCH_REMOVES, removal.value, &remover);
    if (removed <= added || starts_with_item(&reasoner->inquiry->rules, removal.value))
        return;
    if (!added)
        say(reasoner, true, "nothing had put $ in", removal, NULL);
    else if (remover != NONE)
        say(reasoner, true, "$, from @, was also taken by @", removal, (uint32_t[]){adder, remover});
}

static void reason_about_items(Reasoner *reasoner) {
    const Footprints *footprint = &reasoner->footprint;
    Word first = footprint->starts.items[reasoner->culprit],
         end = footprint->starts.items[reasoner->culprit + 1];
    for (Word i = first; i < end && inquiry_goes_on(reasoner->inquiry); i++)
        if (footprint->touches.items[i].kind == TOUCH_REMOVES)
            reason_about_removal(reasoner, footprint->touches.items[i]);
    uint32_t other;
    if (reasoner->decisive_count || count_touches(reasoner, TOUCH_REMOVES_ANY, VALUE_ABSENT, &other))
        return;
    bool found_nothing = first == end;
    bool one_of_two = end == first + 1 && footprint->touches.items[first].kind == TOUCH_REMOVES &&
                      footprint->touches.count == 3 && !reasoner->inquiry->rules.model->has_substeps;
    for (size_t i = 0; i < footprint->touches.count && inquiry_goes_on(reasoner->inquiry); i++) {
        Touch item = footprint->touches.items[i];
        if (item.kind == TOUCH_ADDS && is_before_culprit(reasoner, item) &&
            !count_touches(reasoner, TOUCH_REMOVES, item.value, &other))
            say(reasoner, found_nothing || one_of_two,
                one_of_two ? "$, from @, had to come out first" : "$, from @, was still there", item,
                &item.part);
    }
}

/* ---- Counters ---- */

static void reason_about_sum(Reasoner *reasoner) {
    const Rules *rules = &reasoner->inquiry->rules;
    const Part *read = &reasoner->excerpt->items[reasoner->culprit];
    int64_t least = rules->initial == VALUE_ABSENT ? 0 : value_as_integer(rules->values, rules->initial),
            most = least;
    bool overflows = false;
    for (size_t i = 0; i < reasoner->excerpt->count; i++) {
        const Part *part = &reasoner->excerpt->items[i];
        if (changes_nothing(rules, &part->operation) || part->place.object != read->place.object ||
            precedes(read, part))
            continue;
        int64_t amount = value_as_integer(rules->values, value_used(&part->operation));
        overflows |= __builtin_add_overflow(least, precedes(part, read) ? amount : MIN(amount, 0), &least);
        overflows |= __builtin_add_overflow(most, precedes(part, read) ? amount : MAX(amount, 0), &most);
    }
    int64_t result = value_as_integer(rules->values, read->operation.output);
    if (overflows || !changes_nothing(rules, &read->operation) || (least <= result && result <= most))
        return;
    text_format(&reasoner->reasons->decisive, "the additions so far come to %s%" PRId64,
                least == most    ? ""
                : result < least ? "at least "
                                 : "at most ",
                result < least ? least : most);
    remark_end(&reasoner->reasons->decisive);
}

void find_reasons(Inquiry *inquiry, const Excerpt *excerpt, uint32_t culprit, Reasons *reasons) {
    Reasoner reasoner = {.inquiry = inquiry,
                         .excerpt = excerpt,
                         .culprit = culprit,
                         .family = family_of(&inquiry->rules),
                         .reasons = reasons};
    bool ready = footprint_of(inquiry, excerpt, &reasoner.footprint) &&
                 (!has_cells(reasoner.family) ||
                  writers_index(inquiry, excerpt, &reasoner.footprint, NULL, &reasoner.writers));
    if (ready && reasoner.family == FAMILY_STRING)
        reason_about_string(&reasoner);
    else if (ready && has_cells(reasoner.family))
        reason_about_cells(&reasoner);
    else if (ready && reasoner.family == FAMILY_CONTAINER)
        reason_about_items(&reasoner);
    else if (ready && reasoner.family == FAMILY_COUNTER)
        reason_about_sum(&reasoner);
    writers_free(&reasoner.writers);
    footprint_free(&reasoner.footprint);
    inquiry_got(inquiry, !reasons->decisive.failed && !reasons->candidates.failed);
}
