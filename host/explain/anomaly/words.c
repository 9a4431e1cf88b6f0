#include "explain/anomaly/words.h"

#include "explain/phrase.h"

#include <string.h>

enum { MOST_EDGES_IN_SENTENCE = 4 };

/* What a pattern's {0} and {1} stand for: an operation's number among those named. */
typedef struct {
    size_t number;
    bool is_cited;
} Mention;

static void add_mention(const Rechecker *rechecker, const Anomaly *anomaly, Mention *mention, Text *text) {
    text_format(text, "T%zu", mention->number + 1);
    if (!mention->is_cited)
        return;
    const Operation *operation = rechecker_operation(rechecker, id_at(&anomaly->named, mention->number));
    text_add(text, " (");
    phrase_origin(rechecker, operation, text);
    text_add(text, operation->outcome == OUTCOME_INFO ? ", crashed)" : ")");
    mention->is_cited = false;
}

static bool skip(const char **pattern, const char *word) {
    bool matches = strncmp(*pattern, word, strlen(word)) == 0;
    *pattern += matches ? strlen(word) : 0;
    return matches;
}

static void fill_pattern(const Rechecker *rechecker, const Anomaly *anomaly, const char *pattern,
                         DependencyReason reason, Mention mentions[2], Text *text) {
    while (*pattern) {
        if (skip(&pattern, "{0}"))
            add_mention(rechecker, anomaly, &mentions[0], text);
        else if (skip(&pattern, "{1}"))
            add_mention(rechecker, anomaly, &mentions[1], text);
        else if (skip(&pattern, "{key}"))
            quote_value(rechecker->values, reason.key, text);
        else if (skip(&pattern, "{earlier}"))
            quote_value(rechecker->values, reason.earlier, text);
        else if (skip(&pattern, "{later}"))
            quote_value(rechecker->values, reason.later, text);
        else
            text_append(text, pattern++, 1);
    }
}

static const char *order_pattern(Condition condition) {
    return condition == CONDITION_SEQUENTIAL ? "{0} came before {1} in their process"
           : condition == CONDITION_QUIESCENT
               ? "{0} returned, and then nothing was open, before {1} was called"
               : "{0} returned before {1} was called";
}

const char *edge_kind_name(const Rechecker *rechecker, DependencyKind kind) {
    static const char *const names[] = {
        [DEPENDENCY_WW] = "ww", [DEPENDENCY_WR] = "wr", [DEPENDENCY_RW] = "rw"};
    return kind != DEPENDENCY_ORDER                             ? names[kind]
           : rechecker->rules.condition == CONDITION_SEQUENTIAL ? "process"
                                                                : "realtime";
}

void phrase_edge(const Rechecker *rechecker, const Anomaly *anomaly, size_t edge, bool cites, Text *text) {
    DependencyReason reason = anomaly->reasons.items[edge];
    size_t next = (edge + 1) % anomaly->reasons.count;
    const char *pattern = reason.kind == DEPENDENCY_ORDER
                              ? order_pattern(rechecker->rules.condition)
                              : explainer_of(&rechecker->rules)->dependency_patterns[reason.kind];
    fill_pattern(rechecker, anomaly, pattern, reason,
                 (Mention[]){{edge, cites && !edge}, {next, cites && next}}, text);
}

void phrase_cycle(const Anomaly *anomaly, Text *text) {
    text_format(text, "%s%s, a cycle of %zu transactions", anomaly->name, anomaly->suffix,
                anomaly->reasons.count);
}

void phrase_anomaly(const Rechecker *rechecker, const Anomaly *anomaly, Text *text) {
    if (anomaly->pattern) {
        size_t second = anomaly->named.keys.count - 1; /* the two may be one */
        text_format(text, "%s: ", anomaly->name);
        fill_pattern(rechecker, anomaly, anomaly->pattern, anomaly->reasons.items[0],
                     (Mention[]){{0, true}, {second, second > 0}}, text);
        return;
    }
    size_t count = anomaly->reasons.count, shown = MIN(count, (size_t)MOST_EDGES_IN_SENTENCE);
    phrase_cycle(anomaly, text);
    text_add(text, anomaly->is_shortest ? "" : " (time ran out, so there may be a shorter)");
    for (size_t i = 0; i < shown; i++) {
        text_add(text, i ? "; " : ": ");
        phrase_edge(rechecker, anomaly, i, true, text);
        text_format(text, " (%s)", edge_kind_name(rechecker, anomaly->reasons.items[i].kind));
    }
    if (shown < count) {
        text_add(text, "; and ");
        phrase_count(count - shown, "more edge", text);
    }
}

void phrase_anomaly_label(const Anomaly *anomaly, OperationId id, Text *text) {
    uint32_t number = index_find(&anomaly->named, id_key(id));
    if (number != INDEX_MISSING)
        text_format(text, "T%zu: ", (size_t)number + 1);
}
