/* A failure of which the model can say nothing is named by its shape: the function of the operation to blame,
 * and how its result stands to the other operations, as in read:stale.
 *
 * The counterexample's other operations are not named. Where the state is opaque, it keeps whatever overlaps
 * the failure, so they differ between failures of one bug. */
#include "explain/excerpt_task.h"
#include "explain/kind/classifier.h"
#include "models/shapes.h"

#include <string.h>

#define PROBES_SHARE 0.5 /* of the time that is left */

typedef enum {
    SHAPE_NOT_ALLOWED,
    SHAPE_STALE,
    SHAPE_NIL,
    SHAPE_TRUE,
    SHAPE_FALSE,
    SHAPE_REPEATED,
    SHAPE_OUT_OF_ORDER,
    SHAPE_FAILED_VALUE,
    SHAPE_FUTURE_VALUE,
    SHAPE_WRONG_RESULT,
} Shape;

static const struct {
    const char *suffix, *meaning;
} shapes[] = {
    [SHAPE_NOT_ALLOWED] = {":not-allowed", "it succeeds in a state that does not allow it"},
    [SHAPE_STALE] = {":stale", "its result was right earlier, but no longer"},
    [SHAPE_NIL] = {":nil", "it returns nil when it cannot"},
    [SHAPE_TRUE] = {":true", "it returns true when it cannot"},
    [SHAPE_FALSE] = {":false", "it returns false when it cannot"},
    [SHAPE_REPEATED] = {":repeated",
                        "it returns what another call had returned, which results otherwise do not"},
    [SHAPE_OUT_OF_ORDER] = {":out-of-order",
                            "it returns an earlier operation's argument, but at the wrong time"},
    [SHAPE_FAILED_VALUE] = {":failed-value", "it returns the argument of an operation that failed"},
    [SHAPE_FUTURE_VALUE] = {":future-value", "it returns the argument of a later operation"},
    [SHAPE_WRONG_RESULT] = {":wrong-result", "no order of the other operations gives its result"},
};

const char *signature_meaning(const char *name) {
    const char *suffix = strrchr(name, ':');
    for (size_t shape = 0; suffix && shape < LENGTH(shapes); shape++)
        if (strcmp(shapes[shape].suffix, suffix) == 0)
            return shapes[shape].meaning;
    return NULL;
}

/* Whether the history up to a read would pass, had the read been called before all else. */
static bool was_right_earlier(const Classifier *classifier) {
    Rechecker *rechecker = classifier->rechecker;
    const ExcerptEntry *failing = failing_of(&classifier->evidence);
    Excerpt probe = {0};
    bool is_ready = keeps_real_time(rechecker->rules.condition) && excerpt_whole(rechecker, &probe) &&
                    excerpt_until(rechecker, &probe, failing->operation.completion, &probe);
    size_t index = is_ready ? index_of_call(&probe, failing->operation.call) : 0;
    for (size_t i = 0; is_ready && i < probe.count; i++) {
        Operation *operation = &probe.items[i].operation;
        operation->call = i == index ? 0 : operation->call + 1;
        operation->completion += operation->completion != TIME_NEVER;
    }
    if (is_ready) {
        ExcerptEntry moved = probe.items[index];
        memmove(probe.items + 1, probe.items, index * sizeof moved);
        probe.items[0] = moved;
    }
    bool passes = is_ready && solve_excerpt(rechecker, &probe, PROBES_SHARE) == LINSWEEP_VALID;
    ARRAY_FREE(probe);
    return passes;
}

static void add_parts(const Values *values, Value value, Index *parts) {
    index_add(parts, value);
    for (size_t i = 0, count = value_count(values, value); i < count; i++)
        add_parts(values, value_item(values, value, i), parts);
}

static bool is_plain(Value result) {
    return result == VALUE_NIL || result == VALUE_TRUE || result == VALUE_FALSE;
}

/* How the results of the failing operation's function usually are. Only against that does it mean anything
 * that one equals an argument or another result. */
typedef struct {
    bool are_arguments, are_distinct;
    bool is_repeated; /* the failing one */
} Results;

static Results survey_results(const Classifier *classifier) {
    const Excerpt *whole = classifier->evidence.whole->excerpt;
    const ExcerptEntry *failing = failing_of(&classifier->evidence);
    Index arguments = {0}, distinct = {0};
    size_t count = 0, argument_count = 0;
    for (const ExcerptEntry *entry = whole->items; entry < whole->items + whole->count; entry++)
        if (entry->operation.f != failing->operation.f)
            add_parts(classifier->rechecker->values, entry->operation.input, &arguments);
    Results results = {0};
    for (const ExcerptEntry *entry = whole->items; entry < whole->items + whole->count; entry++) {
        Value result = entry->operation.output;
        if (entry == failing || entry->operation.f != failing->operation.f || is_crashed(entry) ||
            is_plain(result) || origin_of(entry, failing) != ORIGIN_EARLIER)
            continue;
        count++;
        argument_count += index_find(&arguments, result) != INDEX_MISSING;
        index_add(&distinct, result);
        results.is_repeated |= result == failing->operation.output;
    }
    results.are_arguments = 4 * argument_count >= 3 * count;
    results.are_distinct = distinct.keys.count == count;
    rechecker_require(classifier->rechecker, !arguments.failed && !distinct.failed);
    index_free(&arguments);
    index_free(&distinct);
    return results;
}

static Origin find_origin(const Classifier *classifier) {
    const Excerpt *whole = classifier->evidence.whole->excerpt;
    const ExcerptEntry *failing = failing_of(&classifier->evidence);
    Origin origin = ORIGIN_NONE;
    for (const ExcerptEntry *entry = whole->items; entry < whole->items + whole->count; entry++)
        if (entry->operation.f != failing->operation.f &&
            value_mentions(classifier->rechecker->values, entry->operation.input, failing->operation.output))
            origin = MIN(origin, origin_of(entry, failing));
    return origin;
}

/* An operation that its model puts into words may have values that only stand for the caller's own. */
static bool is_described(const Rules *rules, const Operation *operation) {
    Text words = {0};
    bool has_words = phrase_as_described(rules, operation, &words);
    text_free(&words);
    return has_words;
}

static Shape find_shape(const Classifier *classifier) {
    const Rules *rules = &classifier->rechecker->rules;
    const Operation *failing = &failing_of(&classifier->evidence)->operation;
    bool only_reads =
        changes_nothing(rules, failing) ||
        classifier->evidence.counterexample->excerpt->items[classifier->evidence.failing].only_reads;
    if (only_reads && was_right_earlier(classifier))
        return SHAPE_STALE;
    if (is_described(rules, failing))
        return SHAPE_WRONG_RESULT;
    if (!has_result(rules, failing))
        return SHAPE_NOT_ALLOWED;
    if (is_plain(failing->output))
        return failing->output == VALUE_NIL    ? SHAPE_NIL
               : failing->output == VALUE_TRUE ? SHAPE_TRUE
                                               : SHAPE_FALSE;
    Results results = survey_results(classifier);
    if (!only_reads && results.is_repeated && results.are_distinct)
        return SHAPE_REPEATED;
    static const Shape by_origin[] = {[ORIGIN_EARLIER] = SHAPE_OUT_OF_ORDER,
                                      [ORIGIN_FAILED] = SHAPE_FAILED_VALUE,
                                      [ORIGIN_LATER] = SHAPE_FUTURE_VALUE,
                                      [ORIGIN_NONE] = SHAPE_WRONG_RESULT};
    Shape shape = results.are_arguments && !classifier->explainer->has_private_values
                      ? by_origin[find_origin(classifier)]
                      : SHAPE_WRONG_RESULT;
    return shape == SHAPE_OUT_OF_ORDER && only_reads ? SHAPE_STALE : shape;
}

void find_signature(Classifier *classifier, Text *name) {
    Shape shape = find_shape(classifier);
    text_add(name,
             value_text(classifier->rechecker->values, failing_of(&classifier->evidence)->operation.f, NULL));
    text_add(name, shapes[shape].suffix);
}
