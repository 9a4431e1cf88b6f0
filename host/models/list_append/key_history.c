/* A list only grows, so each read of a key is a prefix of the longest. If each element there was appended
 * once, it gives the order of those appends. On the way this finds the reads that no order of the
 * transactions could explain, and gives them Elle's names:
 *
 *     G1a                  it has an element that only a failed transaction appended
 *     G1b                  it has some of another transaction's appends to the key, and ends before the rest
 *     garbage-read         it has an element that nothing appended
 *     duplicate-elements   it has an element more often than that was appended
 *     incompatible-order   it contradicts another read, the initial list, or the order within a transaction
 *     internal             it does not end with what its own transaction has appended
 *     future-read          it has what its own transaction appends only later */
#include "models/list_append/key_history.h"

/* The transactions of an anomaly, as its pattern numbers them. The first is a read. */
typedef struct {
    Word reader, second, third, fourth;
} Involved;

static Involved involving(Word reader, Word second) { return (Involved){reader, second, NONE, NONE}; }

/* Returns false, for the caller to pass on. */
static bool report_at(KeyHistory *history, Time time, const char *name, const char *pattern,
                      Involved involved, Value earlier, Value later) {
    DirectAnomaly *anomaly = &history->graph->anomaly;
    if (!anomaly->name || time < anomaly->time)
        *anomaly = (DirectAnomaly){name,
                                   pattern,
                                   {involved.reader, involved.second, involved.third, involved.fourth},
                                   {.key = history->key, .earlier = earlier, .later = later},
                                   time};
    return false;
}

static bool report(KeyHistory *history, const char *name, const char *pattern, Involved involved,
                   Value earlier, Value later) {
    return report_at(history, operation_at(history, involved.reader)->completion, name, pattern, involved,
                     earlier, later);
}

/* ---- Elements ---- */

static void link_own_appends(KeyHistory *history) {
    ListAccess *accesses = history->accesses.items;
    for (Word i = 0; i < history->accesses.count; i++) {
        bool follows = i && accesses[i - 1].transaction == accesses[i].transaction;
        accesses[i].previous = !follows ? NONE : accesses[i - 1].appends ? i - 1 : accesses[i - 1].previous;
        accesses[i].next = accesses[i].place = NONE;
        for (Word j = i; accesses[i].appends && j-- > 0 &&
                         accesses[j].transaction == accesses[i].transaction && accesses[j].next == NONE;)
            accesses[j].next = i;
    }
}

static bool list_appended(KeyHistory *history) {
    index_clear(&history->values);
    history->elements.count = 0;
    bool ok = ARRAY_RESERVE(history->elements, history->accesses.count);
    for (Word i = 0; ok && i < history->accesses.count; i++) {
        const ListAccess *access = &history->accesses.items[i];
        if (!access->appends)
            continue;
        Word number = index_add(&history->values, access->value);
        if (number == history->elements.count)
            history->elements.items[history->elements.count++] = (ListElement){.append = i};
        ListElement *element = &history->elements.items[number];
        Outcome outcome = operation_at(history, access->transaction)->outcome;
        element->sure += outcome == OUTCOME_OK;
        if (outcome != OUTCOME_FAIL && !element->copies++)
            element->append = i;
    }
    history->graph->no_memory |= !ok || history->values.failed;
    return !history->graph->no_memory;
}

/* NULL if nothing appends the value. */
static ListElement *element_of(const KeyHistory *history, Value value) {
    Word number = index_find(&history->values, value);
    return number == INDEX_MISSING ? NULL : &history->elements.items[number];
}

static Word appender_of(const KeyHistory *history, const ListElement *element) {
    return element ? history->accesses.items[element->append].transaction : NONE;
}

/* Whether something that may have taken effect appends a value that has been read. */
static bool check_appended(KeyHistory *history, Word reader, Value value, const ListElement *element) {
    Involved involved = involving(reader, appender_of(history, element));
    if (!element)
        return report(history, "garbage-read", "{0} read {earlier} in key {key}, but nothing appended that",
                      involved, value, VALUE_ABSENT);
    return element->copies ||
           report(history, "G1a", "{0} read {earlier} in key {key}, but {1}, which appended it, failed",
                  involved, value, VALUE_ABSENT);
}

/* ---- Reads ---- */

static Value value_at(const Vector *list, size_t position) {
    return position < list->count ? list->items[position] : VALUE_ABSENT;
}

/* A read differs at some position from the longest before it, or from the initial list. */
static bool report_difference(KeyHistory *history, Word reader, const Vector *list, const Vector *longest,
                              size_t position) {
    Value value = value_at(list, position), other = value_at(longest, position);
    const ListElement *element = element_of(history, value);
    if (position < history->initial_length)
        return report(history, "incompatible-order",
                      "{0} read key {key} without its initial list at the start",
                      involving(reader, appender_of(history, element)), value, VALUE_ABSENT);
    if (!check_appended(history, reader, value, element))
        return false;
    Word rival = history->versions.items[longest->count - 1].reader;
    Involved involved = {reader, rival, appender_of(history, element),
                         appender_of(history, element_of(history, other))};
    Time time = MAX(operation_at(history, reader)->completion, operation_at(history, rival)->completion);
    return report_at(history, time, "incompatible-order",
                     "{0} read {earlier} in key {key} at the position where {1} read {later}", involved,
                     value, other);
}

/* Adds a version for each element by which a read is longer than all before it. */
static bool extend_versions(KeyHistory *history, Word reader, const Vector *list, bool *is_ambiguous) {
    history->graph->no_memory |= !ARRAY_RESERVE(history->versions, list->count);
    while (!history->graph->no_memory && history->versions.count < list->count) {
        Value value = list->items[history->versions.count];
        ListElement *element = element_of(history, value);
        if (!check_appended(history, reader, value, element))
            return false;
        if (++element->seen > element->copies)
            return report(history, "duplicate-elements",
                          "{0} read {earlier} in key {key} more often than that was appended",
                          involving(reader, appender_of(history, element)), value, VALUE_ABSENT);
        *is_ambiguous |= element->copies > 1;
        Word place = (Word)history->versions.count++;
        history->versions.items[place] = (ListVersion){element->append, NONE, element->last_place};
        history->accesses.items[element->append].place = element->last_place = place;
    }
    return !history->graph->no_memory;
}

/* Sets the read's place, if it ends with what its own transaction has appended. */
static bool remove_own_appends(KeyHistory *history, ListAccess *read, const Vector *list) {
    const ListAccess *accesses = history->accesses.items;
    size_t length = list->count;
    for (Word own = read->previous; own != NONE; own = accesses[own].previous, length--) {
        Value found = length > history->initial_length ? list->items[length - 1] : VALUE_ABSENT;
        if (found != accesses[own].value)
            return report(history, "internal",
                          "{0} appended {earlier} to key {key}, and then read a list that does not end with "
                          "its own appends",
                          involving(read->transaction, appender_of(history, element_of(history, found))),
                          accesses[own].value, found);
    }
    read->place = (Word)length;
    return true;
}

static bool start_versions(KeyHistory *history, size_t initial_length) {
    history->initial_length = initial_length;
    history->graph->no_memory |= !ARRAY_RESIZE(history->versions, initial_length);
    for (size_t i = 0; !history->graph->no_memory && i < initial_length; i++)
        history->versions.items[i] = (ListVersion){NONE, NONE, NONE};
    return !history->graph->no_memory;
}

/* Each version's reader is left as the first that read exactly so far. */
static bool compare_reads(KeyHistory *history, bool *is_ambiguous) {
    const Values *values = history->rules->values;
    Vector list, longest;
    list_elements(values, initial_list(history->rules, history->key), &longest);
    if (!start_versions(history, longest.count))
        return false;
    for (size_t i = 0; i < history->accesses.count; i++) {
        ListAccess *read = &history->accesses.items[i];
        if (read->appends)
            continue;
        list_elements(values, read->value, &list);
        size_t common = common_prefix(&list, &longest);
        if (common < history->initial_length || common < MIN(list.count, longest.count))
            return report_difference(history, read->transaction, &list, &longest, common);
        if (!extend_versions(history, read->transaction, &list, is_ambiguous) ||
            !remove_own_appends(history, read, &list))
            return false;
        if (list.count > longest.count)
            list_elements(values, read->value, &longest);
        Word *reader = list.count ? &history->versions.items[list.count - 1].reader : NULL;
        if (reader && completes_before(history, read->transaction, *reader))
            *reader = read->transaction;
    }
    return true;
}

static void spread_readers(KeyHistory *history) {
    ListVersion *versions = history->versions.items;
    for (size_t i = history->versions.count; i-- > history->initial_length + 1;)
        if (completes_before(history, versions[i].reader, versions[i - 1].reader))
            versions[i - 1].reader = versions[i].reader;
}

/* Gives the positions of each element to its appends in order of call, going backwards. Those that succeeded
 * come first, and a crashed one gets a position only if too few did, as when a client has tried again. */
static void guess_places(KeyHistory *history) {
    for (Word i = (Word)history->accesses.count; i-- > 0;) {
        ListAccess *append = &history->accesses.items[i];
        Outcome outcome = operation_at(history, append->transaction)->outcome;
        if (!append->appends || outcome == OUTCOME_FAIL)
            continue;
        ListElement *element = element_of(history, append->value);
        element->sure -= outcome == OUTCOME_OK;
        append->place = NONE;
        if (element->seen <= element->sure)
            continue;
        element->seen--;
        append->place = element->last_place;
        element->last_place = history->versions.items[append->place].same;
        history->versions.items[append->place].append = i;
    }
}

/* ---- Transactions ---- */

static bool check_own_order(KeyHistory *history, const ListAccess *append) {
    const ListAccess *before = append->previous == NONE ? NULL : &history->accesses.items[append->previous];
    return !before || append->place == NONE || before->place < append->place ||
           report(
               history, "incompatible-order",
               "{0} read {later} in key {key} with no {earlier} before it, but {1} appended {earlier} first",
               involving(history->versions.items[append->place].reader, append->transaction), before->value,
               append->value);
}

static const ListAccess *next_own_append(const KeyHistory *history, const ListAccess *access) {
    return access->next == NONE ? NULL : &history->accesses.items[access->next];
}

/* `own_first` is the place of the transaction's first append to the key. */
static bool check_read(KeyHistory *history, const ListAccess *read, Word own_first) {
    const ListAccess *accesses = history->accesses.items;
    if (read->place == history->initial_length)
        return true;
    if (own_first < read->place)
        return report(history, "future-read",
                      "{0} read {earlier} in key {key} before it appended that itself",
                      involving(read->transaction, NONE),
                      accesses[history->versions.items[own_first].append].value, VALUE_ABSENT);
    const ListAccess *last = &accesses[history->versions.items[read->place - 1].append];
    const ListAccess *rest = next_own_append(history, last);
    return !rest || report(history, "G1b",
                           "{0} read {earlier} in key {key} without {later}, but {1} appended them together",
                           involving(read->transaction, last->transaction), last->value, rest->value);
}

static bool check_transactions(KeyHistory *history) {
    const ListAccess *accesses = history->accesses.items, *end = accesses + history->accesses.count;
    for (const ListAccess *access = accesses; access < end; access++)
        if (access->appends && !check_own_order(history, access))
            return false;
    Word own_first = NONE;
    for (const ListAccess *access = accesses; access < end; access++) {
        if (access == accesses || access[-1].transaction != access->transaction) {
            const ListAccess *append = access->appends ? access : next_own_append(history, access);
            own_first = append ? append->place : NONE;
        }
        if (!access->appends && !check_read(history, access, own_first))
            return false;
    }
    return true;
}

bool order_appends(KeyHistory *history) {
    bool is_ambiguous = false;
    link_own_appends(history);
    if (!list_appended(history) || !compare_reads(history, &is_ambiguous))
        return false;
    if (is_ambiguous && !history->graph->guesses) {
        history->graph->is_partial = true;
        return false;
    }
    if (is_ambiguous)
        guess_places(history);
    spread_readers(history);
    return check_transactions(history);
}
