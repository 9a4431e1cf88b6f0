#include "pipeline/split_batch.h"

#include "base/clock.h"
#include "base/status.h"
#include "input/pack/rows.h"
#include "models/fit.h"
#include "models/recorded.h"
#include "solve/rival_keys.h"

#include <assert.h>

static void clear(SplitBatch *split) {
    for (size_t i = 0; i < split->tasks.count; i++)
        task_free(&split->tasks.items[i].task);
    for (size_t i = 0; i < split->histories.count; i++) {
        HistoryObjects *objects = split->histories.items[i].objects;
        if (objects && objects->split.keys != KEYS_NONE)
            split_free(&objects->split);
        if (objects && objects->fault.message.bytes)
            text_free(&objects->fault.message);
    }
    arena_clear(&split->arena);
    split->tasks.count = split->histories.count = split->undecided.count = split->operations = 0;
    split->rules.count = 0;
    split->solver_seconds = split->seconds_each = 0;
}

void split_batch_free(SplitBatch *split) {
    clear(split);
    ARRAY_FREE(split->rules);
    ARRAY_FREE(split->histories);
    ARRAY_FREE(split->tasks);
    ARRAY_FREE(split->undecided);
    packed_results_free(&split->packed);
    arena_free(&split->arena);
}

/* Makes the rules for a model, unless the batch has them. */
static linsweep_status find_rules(SplitBatch *split, const Model *model, uint32_t *index,
                                  linsweep_error *error) {
    for (*index = 0; *index < split->rules.count; ++*index)
        if (split->rules.items[*index].model == model)
            return LINSWEEP_OK;
    Rules rules;
    linsweep_status status = rules_make(model, split->options, split->batch->values, &rules, error);
    return status == LINSWEEP_OK && !ARRAY_PUSH(split->rules, rules) ? FAIL_NO_MEMORY(error) : status;
}

/* For --model auto. Options that do not suit the chosen model are a fault of this history alone. */
static linsweep_status choose_rules(SplitBatch *split, uint32_t index, Fault *fault) {
    HistoryProgress *progress = &split->histories.items[index];
    const Model *model =
        choose_model(split->options, split->batch->values, &split->batch->histories.items[index], fault);
    if (!model)
        return fault->message.length ? LINSWEEP_BAD_INPUT : LINSWEEP_NO_MEMORY;
    linsweep_error error;
    linsweep_status status = find_rules(split, model, &progress->rules, &error);
    progress->has_rules = status == LINSWEEP_OK;
    if (status != LINSWEEP_BAD_USAGE)
        return status;
    fault->time = TIME_NEVER;
    text_add(&fault->message, error.message);
    return fault->message.failed ? LINSWEEP_NO_MEMORY : LINSWEEP_BAD_INPUT;
}

/* Splits a history on the host. It must not be packed. */
static linsweep_status find_objects(SplitBatch *split, uint32_t index) {
    HistoryObjects *objects = split->histories.items[index].objects =
        arena_allocate(&split->arena, sizeof *objects);
    if (!objects)
        return LINSWEEP_NO_MEMORY;
    *objects = (HistoryObjects){.split.keys = KEYS_NONE};
    History *history = &split->batch->histories.items[index];
    Fault *fault = &objects->fault;
    /* The operations are the batch's own, and no other thread has seen them yet. */
    if (!complete_from_inputs(split->chooses_models ? NULL : split->rules.items, split->batch->values,
                              history, (Operation *)history->operations, fault))
        return fault->message.length ? LINSWEEP_BAD_INPUT : LINSWEEP_NO_MEMORY;
    linsweep_status status = split->chooses_models ? choose_rules(split, index, fault) : LINSWEEP_OK;
    if (status != LINSWEEP_OK)
        return status;
    const Rules *rules = split_batch_rules(split, index);
    if (!has_needed_fields(rules, history, fault) ||
        !take_keys_from_model(rules, history, (Operation *)history->operations, fault))
        return LINSWEEP_BAD_INPUT;
    return split_history(rules, history, &objects->split, fault);
}

bool split_batch_unpack(SplitBatch *split, uint32_t history) {
    const HistoryProgress *progress = &split->histories.items[history];
    if (!progress->objects &&
        (history_unpack(&split->batch->histories.items[history], &split->batch->arena) != UNPACKED ||
         find_objects(split, history) != LINSWEEP_OK))
        return false;
    return progress->objects && progress->objects->split.object_count == progress->object_count &&
           (progress->objects->split.keys == KEYS_NONE || progress->objects->split.starts.count);
}

/* ---- Tasks ---- */

static bool reserve_tasks(SplitBatch *split, size_t count) {
    return ARRAY_RESERVE(split->tasks, split->tasks.count + count) &&
           ARRAY_RESERVE(split->undecided, split->undecided.count + count);
}

static void add_undecided(SplitBatch *split, uint32_t index, uint32_t object, bool skips_columns) {
    HistoryProgress *progress = &split->histories.items[index];
    const Split *objects = &progress->objects->split;
    bool is_apart =
        splits_by_object(split_batch_rules(split, index)->condition) && objects->keys != KEYS_NONE;
    assert(split->tasks.count < split->tasks.capacity &&
           progress->first + progress->count == split->tasks.count);
    BatchTask *task = &split->tasks.items[split->tasks.count];
    *task = (BatchTask){.history = index,
                        .object = object,
                        .operations = is_apart ? (uint32_t)split_buffer_size(objects, object)
                                               : objects->history->operation_count,
                        .key = is_apart ? (Value)objects->index.keys.items[object] : VALUE_ABSENT,
                        .task.skips_columns = skips_columns};
    split->undecided.items[split->undecided.count++] = (Word)split->tasks.count++;
    split->operations += task->operations;
    progress->count++;
    progress->pending++;
}

/* For a history that the column kernels have not split. */
static linsweep_status add_every_task(SplitBatch *split, uint32_t index, Solver *solver,
                                      linsweep_error *error) {
    HistoryProgress *progress = &split->histories.items[index];
    linsweep_status status = find_objects(split, index);
    if (status == LINSWEEP_OK)
        status = rule_out_rival_keys(solver, split_batch_rules(split, index), &progress->objects->split,
                                     &progress->objects->fault, error);
    progress->object_count = progress->objects ? progress->objects->split.object_count : 0;
    bool is_apart = progress->has_rules && splits_by_object(split_batch_rules(split, index)->condition);
    uint32_t count = is_apart ? progress->object_count : MIN(progress->object_count, 1U);
    progress->too_large = status == LINSWEEP_NO_MEMORY || !reserve_tasks(split, count);
    for (uint32_t object = 0; status == LINSWEEP_OK && !progress->too_large && object < count; object++)
        add_undecided(split, index, object, false);
    return status == LINSWEEP_BAD_INPUT || status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK : status;
}

/* For a history that the column kernels have split. Adds a task for each object that they did not find valid.
 * False without memory. */
static bool add_findings(SplitBatch *split, uint32_t index, size_t first_finding) {
    const PackedResult *result = &split->packed.histories.items[index];
    HistoryProgress *progress = &split->histories.items[index];
    progress->object_count = result->object_count;
    progress->valid_in_columns = result->object_count - result->finding_count;
    progress->nil_dependent_in_columns = result->nil_dependent;
    progress->has_success = true;
    if (!reserve_tasks(split, result->finding_count))
        return false;
    for (uint32_t i = 0; i < result->finding_count; i++) {
        const PackedFinding *finding = &split->packed.findings.items[first_finding + i];
        if (finding->wrong_by == TIME_NEVER) {
            if (!split_batch_unpack(split, index))
                return false;
            add_undecided(split, index, finding->object, true);
            continue;
        }
        Decision decision = {
            .verdict = LINSWEEP_INVALID, .time = finding->wrong_by, .method = LINSWEEP_BY_DENSE};
        split->tasks.items[split->tasks.count++] =
            (BatchTask){.history = index,
                        .object = finding->object,
                        .key = finding->key,
                        .task = {.object_count = 1, .decision = decision}};
        progress->count++;
        progress->has_failure = true;
    }
    return true;
}

/* ---- Packed histories ---- */

/* One error takes the place of all the histories of a block, which lie from `first` up to `end`. */
static bool discard_block(SplitBatch *split, BlockPlace place, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        split->histories.items[i] = (HistoryProgress){.skipped = i > first};
    return describe_damage(place, BLOCK_IS_MALFORMED, &split->batch->arena,
                           &split->batch->histories.items[first]);
}

/* Unpacks the histories that the kernels could not take. The kernels check the rows that they read, and
 * unpacking checks the rest, so after this every malformed block is known. False without memory. */
static bool unpack_the_rest(SplitBatch *split) {
    History *histories = split->batch->histories.items;
    for (size_t i = 0; i < split->histories.count; i++) {
        const PackedRows *rows = histories[i].packed;
        PackedOutcome outcome = split->packed.histories.items[i].outcome;
        if (!rows || split->histories.items[i].skipped || outcome == PACKED_SPLIT)
            continue;
        UnpackOutcome unpacked = outcome == PACKED_MALFORMED
                                     ? UNPACK_MALFORMED
                                     : history_unpack(&histories[i], &split->batch->arena);
        split->histories.items[i].too_large = unpacked == UNPACK_NO_MEMORY;
        split->histories.items[i].has_success = unpacked == UNPACK_NO_MEMORY;
        if (unpacked == UNPACK_MALFORMED &&
            !discard_block(split, rows->block->place, rows->block->first_in_batch, rows->block->end_in_batch))
            return false;
    }
    return true;
}

static linsweep_status try_columns(SplitBatch *split, Solver *solver, linsweep_error *error) {
    size_t count = split->histories.count, packed = 0, wanted = 0;
    if (!ARRAY_RESIZE(split->packed.histories, count))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const History *history = &split->batch->histories.items[i];
        bool is_packed = history->packed && !split->histories.items[i].skipped;
        bool is_wanted = is_packed && !awaits_model(history);
        packed += is_packed;
        split->packed.histories.items[i] = (PackedResult){.is_wanted = is_wanted};
        wanted += is_wanted;
    }
    if (!wanted)
        return packed && !unpack_the_rest(split) ? FAIL_NO_MEMORY(error) : LINSWEEP_OK;
    double began = clock_seconds();
    linsweep_status status = solve_packed(solver, split->rules.items, split->batch, &split->packed, error);
    split->solver_seconds = clock_seconds() - began;
    split->seconds_each = split->solver_seconds / (double)wanted;
    return status == LINSWEEP_OK && !unpack_the_rest(split) ? FAIL_NO_MEMORY(error) : status;
}

linsweep_status split_batch_open(SplitBatch *split, Batch *batch, const Model *model, const Options *options,
                                 const linsweep_listener *listener, Solver *solver, linsweep_error *error) {
    clear(split);
    split->batch = batch;
    split->options = options;
    split->chooses_models = !model;
    uint32_t only_rules;
    linsweep_status status = model ? find_rules(split, model, &only_rules, error) : LINSWEEP_OK;
    if (status != LINSWEEP_OK)
        return status;
    if (!ARRAY_RESIZE(split->histories, batch->histories.count))
        return FAIL_NO_MEMORY(error);
    const History *histories = batch->histories.items;
    for (size_t i = 0; i < batch->histories.count; i++)
        split->histories.items[i] = (HistoryProgress){
            .skipped = listener->skip &&
                       listener->skip(listener->context, batch->first_ordinal + i, histories[i].name),
            .too_large = histories[i].too_large,
            .has_rules = model};
    status = try_columns(split, solver, error);
    size_t findings = 0;
    for (uint32_t i = 0; i < batch->histories.count && status == LINSWEEP_OK; i++) {
        HistoryProgress *progress = &split->histories.items[i];
        const PackedResult *packed = &split->packed.histories.items[i];
        progress->first = (uint32_t)split->tasks.count;
        bool is_checked = !progress->skipped && !histories[i].error && !progress->too_large;
        if (is_checked && packed->outcome == PACKED_SPLIT)
            progress->too_large = !add_findings(split, i, findings);
        else if (is_checked)
            status = add_every_task(split, i, solver, error);
        findings += packed->finding_count;
    }
    return status;
}
