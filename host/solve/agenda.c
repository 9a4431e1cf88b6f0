#include "solve/agenda.h"

static bool add_entries(Agenda *agenda, const Problem *problem) {
    if (!ARRAY_RESIZE(agenda->items, problem->entries.count))
        return false;
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        agenda->items.items[i] =
            (AgendaItem){entry, 0, entry->origin, entry->call, entry_completion(entry), entry->due, NONE};
    }
    return true;
}

/* All are called at time 0, and those that completed are due at time 1, so times order nothing. */
static bool add_processes(Agenda *agenda, const ProgramOrder *program) {
    size_t count = program->operations.count;
    uint64_t *by_call = malloc((count + 1) * sizeof *by_call);
    Words latest = {0}; /* by process: its last completed item so far */
    bool ok =
        by_call && words_fill(&latest, program->process_count, NONE) && ARRAY_RESIZE(agenda->items, count);
    for (Word i = 0; ok && i < count; i++)
        by_call[i] = pair_key(program->operations.items[i].call, i);
    if (ok)
        sort_keys(by_call, count);
    for (Word i = 0; ok && i < count; i++) {
        const ProcessOperation *operation = &program->operations.items[(Word)by_call[i]];
        bool is_live = operation->entry->kind == ENTRY_LIVE;
        agenda->items.items[i] = (AgendaItem){.entry = operation->entry,
                                              .object = operation->object,
                                              .origin = (Word)by_call[i],
                                              .due = is_live ? 1 : TIME_NEVER,
                                              .ended = operation->completion,
                                              .follows = latest.items[operation->process]};
        if (is_live)
            latest.items[operation->process] = i;
    }
    free(by_call);
    ARRAY_FREE(latest);
    return ok;
}

bool agenda_fill(Agenda *agenda, const Problem *problem, const ProgramOrder *program) {
    agenda->objects = program ? program->objects.items : problem;
    agenda->object_count = program ? (Word)program->objects.count : 1;
    agenda->has_program_order = program != NULL;
    return program ? add_processes(agenda, program) : add_entries(agenda, problem);
}

void agenda_free(Agenda *agenda) { ARRAY_FREE(agenda->items); }
