/* The excerpt has the anomaly's operations and evidence, on its cells alone. What the other operations wrote
 * is taken out of every result. An order that explains the task then explains the excerpt too, once those
 * operations are taken out of it. */
#include "explain/anomaly/counterexample.h"

#include "explain/excerpt_task.h"

#include <string.h>

#define FINISHING_SECONDS 0.1 /* past the deadline, since the anomaly is of no use without its excerpt */

static void keep_value(const Anomaly *anomaly, uint32_t object, Value key, Value value, Index *kept) {
    uint32_t cell = index_find(&anomaly->cells, pair_key(object, key));
    if (cell != INDEX_MISSING && value != VALUE_ABSENT)
        index_add(kept, pair_key(cell, value));
}

/* The values that the entries write, and those that the anomaly's words name. */
static bool list_kept_values(Rechecker *rechecker, const Anomaly *anomaly, const Excerpt *excerpt,
                             Index *kept) {
    Effects effects = {0};
    bool ok = find_effects(rechecker, excerpt, &effects);
    for (size_t i = 0; ok && i < effects.list.count; i++) {
        Effect effect = effects.list.items[i];
        const ExcerptEntry *entry = entry_of(&effects, effect);
        if (!is_need(effect) && entry->operation.outcome != OUTCOME_FAIL)
            keep_value(anomaly, entry->id.object, effect.cell, effect.value, kept);
    }
    effects_free(&effects);
    if (anomaly->pattern) {
        DependencyReason reason = anomaly->reasons.items[0];
        keep_value(anomaly, id_at(&anomaly->named, 0).object, reason.key, reason.earlier, kept);
        keep_value(anomaly, id_at(&anomaly->named, 0).object, reason.key, reason.later, kept);
    }
    return ok && rechecker_require(rechecker, !kept->failed);
}

static bool project(Rechecker *rechecker, const Anomaly *anomaly, Excerpt *excerpt) {
    const Explainer *explainer = explainer_of(&rechecker->rules);
    assert(explainer->project);
    Index values = {0};
    Rewriter rewriter = {.rules = &rechecker->rules, .values = rechecker->values};
    bool ok = list_kept_values(rechecker, anomaly, excerpt, &values);
    for (size_t i = 0; ok && i < excerpt->count; i++)
        explainer->project(&rewriter, &excerpt->items[i], (Kept){&anomaly->cells, &values});
    index_free(&values);
    return ok && rechecker_require(rechecker, !rewriter.no_memory);
}

static bool shows(Rechecker *rechecker, const Excerpt *excerpt, const Anomaly *anomaly) {
    ExcerptTask converted = {0};
    Anomaly own = {0};
    bool is_made = excerpt_task_make(rechecker, excerpt, &converted);
    Task task = as_task(&converted);
    bool is_same = is_made && find_anomaly(rechecker, &task, &own) && strcmp(own.name, anomaly->name) == 0 &&
                   strcmp(own.suffix, anomaly->suffix) == 0 && own.reasons.count == anomaly->reasons.count;
    anomaly_free(&own);
    excerpt_task_free(&converted);
    return is_same;
}

/* One read often shows what several did. Returns whether each has been tried. */
static bool drop_evidence(Rechecker *rechecker, const Anomaly *anomaly, Excerpt *chosen) {
    Excerpt candidate = {0};
    for (size_t i = chosen->count; i-- > 0 && rechecker_can_go_on(rechecker);) {
        if (index_find(&anomaly->evidence, id_key(chosen->items[i].id)) == INDEX_MISSING ||
            !excerpt_copy(rechecker, chosen, &candidate))
            continue;
        size_t after = (--candidate.count - i) * sizeof(ExcerptEntry);
        memmove(candidate.items + i, candidate.items + i + 1, after);
        if (project(rechecker, anomaly, &candidate) && shows(rechecker, &candidate, anomaly)) {
            memmove(chosen->items + i, chosen->items + i + 1, after);
            chosen->count--;
        }
    }
    ARRAY_FREE(candidate);
    return rechecker_can_go_on(rechecker);
}

static bool choose_operations(Rechecker *rechecker, const Anomaly *anomaly, Excerpt *excerpt) {
    Index chosen = {0};
    for (size_t i = 0; i < anomaly->named.keys.count; i++)
        index_add(&chosen, anomaly->named.keys.items[i]);
    for (size_t i = 0; i < anomaly->evidence.keys.count; i++)
        index_add(&chosen, anomaly->evidence.keys.items[i]);
    bool ok = rechecker_require(rechecker, !chosen.failed) && excerpt_of(rechecker, &chosen, excerpt);
    index_free(&chosen);
    return ok;
}

static void allow_to_finish(Rechecker *rechecker) {
    rechecker->deadline = MAX(rechecker->deadline, clock_seconds() + FINISHING_SECONDS);
}

bool find_anomaly_with_excerpt(Rechecker *rechecker, Anomaly *anomaly, Excerpt *excerpt, bool *is_minimal) {
    Task task = {
        .objects = rechecker->objects, .object_count = rechecker->object_count, .graph = rechecker->graph};
    if (!find_anomaly(rechecker, &task, anomaly))
        return false;
    allow_to_finish(rechecker);
    bool ok = choose_operations(rechecker, anomaly, excerpt);
    bool is_trimmed = ok && (anomaly->pattern || drop_evidence(rechecker, anomaly, excerpt));
    ok = ok && project(rechecker, anomaly, excerpt);
    allow_to_finish(rechecker);
    ok = ok && solve_excerpt(rechecker, excerpt, 1) == LINSWEEP_INVALID;
    *is_minimal = ok && is_trimmed && anomaly->is_shortest;
    if (!ok) {
        excerpt->count = 0;
        anomaly_free(anomaly);
        rechecker_recover(rechecker);
    }
    return ok;
}
