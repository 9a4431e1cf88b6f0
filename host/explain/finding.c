#include "explain/finding.h"

#include "explain/position.h"

bool finding_set_sentence(linsweep_finding *finding, const Text *sentence, const History *history, Time time,
                          Arena *arena) {
    if (!sentence->length || sentence->failed)
        return !sentence->failed;
    const char *file = history_file(history, time);
    finding->sentence = arena_copy(arena, sentence->bytes, sentence->length);
    finding->sentence_event = history_event(history, time);
    finding->sentence_line = cites_lines(history) ? history_line(history, time) : -1;
    finding->sentence_file = file ? arena_copy(arena, file, strlen(file)) : NULL;
    return finding->sentence && (finding->sentence_file || !file);
}

/* The array ends with NULL, so it is made even for an empty list. NULL without memory. */
static const char *const *copy_strings(const StringList *strings, size_t *count, Arena *arena) {
    *count = 0;
    for (const char *string = NULL; (string = strings_after(strings, string));)
        ++*count;
    const char **list = (const char **)arena_allocate(arena, (*count + 1) * sizeof *list);
    const char *copy = arena_copy(arena, text_string(strings), strings->length);
    if (!list || !copy || strings->failed) {
        *count = 0;
        return NULL;
    }
    for (size_t i = 0; i < *count; i++, copy += strlen(copy) + 1)
        list[i] = copy;
    list[*count] = NULL;
    return list;
}

bool finding_set_hints(linsweep_finding *finding, const StringList *hints, Arena *arena) {
    if (!hints->length)
        return !hints->failed;
    finding->hints = copy_strings(hints, &finding->hint_count, arena);
    return finding->hints;
}

bool finding_set_kind(linsweep_finding *finding, const KindReport *report, Arena *arena) {
    if (!report->name.length)
        return !report->name.failed;
    finding->kind = arena_copy(arena, report->name.bytes, report->name.length);
    finding->counterexample_size = report->size;
    if (report->has_nemesis)
        finding->faults = copy_strings(&report->faults, &finding->fault_count, arena);
    return finding->kind && (finding->faults || !report->has_nemesis);
}
