#include "cli/triage/failures.h"

#include "base/index.h"
#include "cli/terminal.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

/* `*ok` becomes false without memory. */
static const char *keep(Failures *failures, const char *string, bool *ok) {
    const char *copy = string ? arena_copy(&failures->arena, string, strlen(string)) : NULL;
    *ok &= copy || !string;
    return copy;
}

static const char *const *keep_all(Failures *failures, const char *const *strings, size_t count, bool *ok) {
    const char **copies =
        strings ? (const char **)arena_allocate(&failures->arena, (count + 1) * sizeof *copies) : NULL;
    *ok &= copies || !strings;
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = keep(failures, strings[i], ok);
    return copies;
}

bool failures_update(Failures *failures, FailedObject *object, const linsweep_finding *finding) {
    bool ok = true;
    linsweep_finding copy = *finding;
    copy.key = keep(failures, finding->key, &ok);
    copy.file = keep(failures, finding->file, &ok);
    copy.kind = keep(failures, finding->kind, &ok);
    copy.sentence = keep(failures, finding->sentence, &ok);
    copy.sentence_file = keep(failures, finding->sentence_file, &ok);
    copy.hints = keep_all(failures, finding->hints, finding->hint_count, &ok);
    copy.faults = keep_all(failures, finding->faults, finding->fault_count, &ok);
    copy.reason = copy.limit = NULL;
    if (ok)
        object->finding = copy;
    return ok || complain_of_memory();
}

bool failures_add(Failures *failures, const linsweep_result *result) {
    static const linsweep_finding nowhere = {.event = -1, .line = -1};
    assert(failures->runs.count);
    if (result->verdict != LINSWEEP_INVALID)
        return true;
    bool ok = failures->objects.count + result->invalid_count < UINT32_MAX;
    FailedHistory history = {.name = keep(failures, result->history, &ok),
                             .operations = result->operations,
                             .run = (uint32_t)failures->runs.count - 1,
                             .first = (uint32_t)failures->objects.count,
                             .count = (uint32_t)MAX(result->invalid_count, 1)};
    if (!ok || !ARRAY_RESERVE(failures->objects, failures->objects.count + history.count) ||
        !ARRAY_PUSH(failures->histories, history))
        return complain_of_memory();
    for (size_t i = 0; i < history.count; i++) {
        FailedObject *object = &failures->objects.items[failures->objects.count++];
        *object = (FailedObject){(uint32_t)failures->histories.count - 1, nowhere};
        ok = ok && (i == result->invalid_count || failures_update(failures, object, result->invalid[i]));
    }
    return ok;
}

/* ---- Groups ---- */

static bool is_smaller(const Failures *failures, const FailedObject *a, const FailedObject *b) {
    if (a->finding.counterexample_size != b->finding.counterexample_size)
        return a->finding.counterexample_size < b->finding.counterexample_size;
    return history_of(failures, a)->operations < history_of(failures, b)->operations;
}

static bool count_fault(FailureGroup *group, const char *name) {
    for (size_t i = 0; i < group->faults.count; i++)
        if (strcmp(group->faults.items[i].name, name) == 0) {
            group->faults.items[i].count++;
            return true;
        }
    return ARRAY_PUSH(group->faults, (FaultCount){name, 1});
}

static bool add_to_group(const Failures *failures, FailureGroup *group, uint32_t index) {
    const FailedObject *objects = failures->objects.items, *object = &objects[index];
    size_t count = group->failures.count;
    if (!count || is_smaller(failures, object, &objects[group->example]))
        group->example = index;
    group->histories += !count || objects[group->failures.items[count - 1]].history != object->history;
    group->with_nemesis += object->finding.faults != NULL;
    group->without_fault += object->finding.faults && !object->finding.fault_count;
    bool ok = ARRAY_PUSH(group->failures, index);
    for (size_t i = 0; ok && object->finding.faults && i < object->finding.fault_count; i++)
        ok = count_fault(group, object->finding.faults[i]);
    return ok;
}

static int commonest_first(uint64_t a, uint64_t b, const char *a_name, const char *b_name) {
    return a != b ? (a < b) - (a > b) : strcmp(a_name, b_name);
}

static int compare_faults(const void *left, const void *right) {
    const FaultCount *a = left, *b = right;
    return commonest_first(a->count, b->count, a->name, b->name);
}

static int compare_groups(const void *left, const void *right) {
    const FailureGroup *a = left, *b = right;
    return commonest_first(a->failures.count, b->failures.count, a->name, b->name);
}

bool failures_group(Failures *failures) {
    Index names = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < failures->objects.count; i++) {
        const char *kind = failures->objects.items[i].finding.kind, *name = kind ? kind : UNCLASSIFIED;
        uint32_t number = index_add(&names, XXH3_64bits(name, strlen(name)));
        ok =
            !names.failed &&
            (number < failures->groups.count || ARRAY_PUSH(failures->groups, (FailureGroup){.name = name})) &&
            add_to_group(failures, &failures->groups.items[number], i);
    }
    index_free(&names);
    for (size_t i = 0; i < failures->groups.count; i++) {
        FailureGroup *group = &failures->groups.items[i];
        if (group->faults.count)
            qsort(group->faults.items, group->faults.count, sizeof(FaultCount), compare_faults);
    }
    if (failures->groups.count)
        qsort(failures->groups.items, failures->groups.count, sizeof(FailureGroup), compare_groups);
    return ok || complain_of_memory();
}

const char *group_meaning(const FailureGroup *group) {
    if (strcmp(group->name, UNCLASSIFIED) == 0)
        return "the result has no kind, and the history could not be read again";
    const char *meaning = linsweep_failure_meaning(group->name);
    return meaning ? meaning : "a kind from another release";
}

void failures_free(Failures *failures) {
    for (size_t i = 0; i < failures->runs.count; i++)
        arguments_free(&failures->runs.items[i].arguments);
    for (size_t i = 0; i < failures->groups.count; i++) {
        ARRAY_FREE(failures->groups.items[i].failures);
        ARRAY_FREE(failures->groups.items[i].faults);
    }
    ARRAY_FREE(failures->runs);
    ARRAY_FREE(failures->histories);
    ARRAY_FREE(failures->objects);
    ARRAY_FREE(failures->groups);
    arena_free(&failures->arena);
}
