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

bool finding_set_hints(linsweep_finding *finding, const StringList *hints, Arena *arena) {
    size_t count = 0;
    for (const char *hint = NULL; (hint = strings_after(hints, hint));)
        count++;
    if (!count)
        return !hints->failed;
    const char **list = (const char **)arena_allocate(arena, count * sizeof *list);
    const char *copy = arena_copy(arena, hints->bytes, hints->length);
    if (!list || !copy)
        return false;
    for (size_t i = 0; i < count; i++, copy += strlen(copy) + 1)
        list[i] = copy;
    finding->hints = list;
    finding->hint_count = count;
    return true;
}
