#include "checker/load.h"

#include "base/status.h"

static void load_clear(Load *load) {
    for (size_t i = 0; i < load->matters.count; i++)
        subject_free(&load->matters.items[i].subject);
    for (size_t i = 0; i < load->dockets.count; i++) {
        Docket *docket = &load->dockets.items[i];
        if (docket->split.keys != KEYS_NONE)
            split_free(&docket->split);
        if (docket->fault.message.bytes)
            text_free(&docket->fault.message);
    }
    load->matters.count = load->dockets.count = load->operations = 0;
}

static void add_matters(Load *load, uint32_t index, Docket *docket) {
    const History *history = &load->batch->histories.items[index];
    linsweep_status status = split_history(&load->rules, history, &docket->split, &docket->fault);
    bool apart = splits_by_object(load->rules.condition) && docket->split.keys != KEYS_NONE;
    uint32_t count = apart ? docket->split.object_count : MIN(docket->split.object_count, 1U);
    docket->too_large =
        status == LINSWEEP_NO_MEMORY || !ARRAY_RESERVE(load->matters, load->matters.count + count);
    if (status != LINSWEEP_OK || docket->too_large)
        return;
    for (uint32_t object = 0; object < count; object++)
        load->matters.items[load->matters.count++] = (Matter){
            .history = index,
            .object = object,
            .operations = apart ? (uint32_t)split_room(&docket->split, object) : history->operation_count};
    docket->count = docket->pending = count;
    load->operations += history->operation_count;
}

linsweep_status load_open(Load *load, Batch *batch, const Model *model, const Options *options,
                          const linsweep_listener *listener, linsweep_error *error) {
    load_clear(load);
    load->batch = batch;
    linsweep_status status = rules_make(model, options, batch->values, &load->rules, error);
    if (status != LINSWEEP_OK)
        return status;
    if (!ARRAY_RESIZE(load->dockets, batch->histories.count))
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < batch->histories.count; i++) {
        const History *history = &batch->histories.items[i];
        Docket *docket = &load->dockets.items[i];
        *docket =
            (Docket){.first = load->matters.count, .split.keys = KEYS_NONE, .too_large = history->too_large};
        docket->skipped =
            listener->skip && listener->skip(listener->context, batch->first_ordinal + i, history->name);
        if (!docket->skipped && !history->error)
            add_matters(load, i, docket);
    }
    return LINSWEEP_OK;
}

void load_free(Load *load) {
    load_clear(load);
    ARRAY_FREE(load->dockets);
    ARRAY_FREE(load->matters);
}

static uint32_t count_objects(const Load *load, const Matter *matter) {
    return splits_by_object(load->rules.condition) ? 1
                                                   : load->dockets.items[matter->history].split.object_count;
}

bool slice_fill(Slice *slice, const Load *load) {
    size_t objects = 0, operations = 0;
    for (size_t i = 0; i < slice->matters.count; i++) {
        const Matter *matter = &load->matters.items[slice->matters.items[i]];
        objects += count_objects(load, matter);
        operations += load->dockets.items[matter->history].split.keys == KEYS_NONE ? 0 : matter->operations;
    }
    if (!ARRAY_RESIZE(slice->subjects, slice->matters.count) || !ARRAY_RESIZE(slice->objects, objects) ||
        !ARRAY_RESIZE(slice->operations, operations + 1))
        return false;
    Object *object = slice->objects.items;
    Operation *room = slice->operations.items;
    for (size_t i = 0; i < slice->matters.count; i++) {
        const Matter *matter = &load->matters.items[slice->matters.items[i]];
        const Split *split = &load->dockets.items[matter->history].split;
        uint32_t count = count_objects(load, matter);
        slice->subjects.items[i] = (Subject){.objects = object, .object_count = count};
        for (uint32_t index = matter->object; index < matter->object + count; index++) {
            *object++ = split_object(&load->rules, split, index, room);
            room += split_room(split, index);
        }
    }
    return true;
}

void slice_free(Slice *slice) {
    ARRAY_FREE(slice->matters);
    ARRAY_FREE(slice->subjects);
    ARRAY_FREE(slice->objects);
    ARRAY_FREE(slice->operations);
}

Value matter_key(const Load *load, const Matter *matter) {
    const Split *split = &load->dockets.items[matter->history].split;
    bool keyed = split->keys != KEYS_NONE && splits_by_object(load->rules.condition);
    return keyed ? (Value)split->index.keys.items[matter->object] : VALUE_ABSENT;
}
