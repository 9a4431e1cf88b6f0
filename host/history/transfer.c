#include "history/transfer.h"

#include <string.h>

bool transfer_begin(Transfer *transfer, Values *to, const Values *from) {
    *transfer = (Transfer){to, from, calloc(values_size(from), sizeof(Value)), false};
    return transfer->known != NULL;
}

bool transfer_end(Transfer *transfer) {
    free(transfer->known);
    return !transfer->failed;
}

void transfer_operation(Transfer *transfer, Operation *operation) {
    operation->process = transfer_value(transfer, operation->process);
    operation->f = transfer_value(transfer, operation->f);
    operation->input = transfer_value(transfer, operation->input);
    operation->output = transfer_value(transfer, operation->output);
    operation->key = transfer_value(transfer, operation->key);
    operation->producer = transfer_value(transfer, operation->producer);
}

void transfer_events(Transfer *transfer, RecordedEvent *events, size_t count) {
    for (RecordedEvent *event = events; event < events + count; event++) {
        event->process = transfer_value(transfer, event->process);
        event->f = transfer_value(transfer, event->f);
        event->value = transfer_value(transfer, event->value);
        event->key = transfer_value(transfer, event->key);
        event->producer = transfer_value(transfer, event->producer);
    }
}

void transfer_intervals(Transfer *transfer, Interval *intervals, size_t count) {
    for (Interval *interval = intervals; interval < intervals + count; interval++) {
        transfer_events(transfer, &interval->event, 1);
        interval->input = transfer_value(transfer, interval->input);
    }
}

static void *copy(Transfer *transfer, Batch *batch, const void *items, size_t size) {
    void *made = items ? arena_allocate(&batch->arena, size) : NULL;
    transfer->failed |= items && !made;
    return made ? memcpy(made, items, size) : NULL;
}

static char *copy_text(Transfer *transfer, Batch *batch, const char *text) {
    return text ? copy(transfer, batch, text, strlen(text) + 1) : NULL;
}

bool transfer_history(Batch *batch, const Values *from, const History *history) {
    Transfer transfer;
    if (!ARRAY_RESERVE(batch->operations, batch->operations.count + history->operation_count) ||
        !transfer_begin(&transfer, batch->values, from))
        return false;
    for (uint32_t i = 0; i < history->operation_count; i++) {
        Operation operation = history->operations[i];
        transfer_operation(&transfer, &operation);
        batch->operations.items[batch->operations.count++] = operation;
    }
    NemesisEvent *nemesis_events = copy(&transfer, batch, history->nemesis_events,
                                        history->nemesis_event_count * sizeof *nemesis_events);
    for (uint32_t i = 0; nemesis_events && i < history->nemesis_event_count; i++) {
        nemesis_events[i].f = transfer_value(&transfer, nemesis_events[i].f);
        nemesis_events[i].value = transfer_value(&transfer, nemesis_events[i].value);
    }
    History made = *history;
    made.nemesis_events = nemesis_events;
    made.name = copy_text(&transfer, batch, history->name);
    made.error = copy_text(&transfer, batch, history->error);
    made.unread_fields = copy_text(&transfer, batch, history->unread_fields);
    HistoryFile *files = copy(&transfer, batch, history->files, history->file_count * sizeof *files);
    for (uint32_t i = 0; files && i < history->file_count; i++)
        files[i].path = copy_text(&transfer, batch, files[i].path);
    made.files = files;
    made.events = copy(&transfer, batch, history->events, history->duration * sizeof *history->events);
    made.lines = copy(&transfer, batch, history->lines, history->duration * sizeof *history->lines);
    made.timestamps = copy(&transfer, batch, history->timestamps, history->duration * sizeof(Timestamp));
    return transfer_end(&transfer) && ARRAY_PUSH(batch->histories, made);
}
