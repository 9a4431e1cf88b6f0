#include "pipeline/results.h"

#include "input/pack/rows.h"
#include "models/fit.h"
#include "pipeline/warnings.h"
#include "report/json.h"
#include "solve/trace.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { BYTES_PER_FINDING = 128, BYTES_PER_CHUNK = 4096 };

typedef struct {
    const SplitBatch *split;
    ResultChunk *chunk;
    Text text;   /* scratch space */
    bool failed; /* memory ran out */
} ChunkWriter;

/* Passes an allocation through, and notes if it failed. */
static void *checked(ChunkWriter *writer, void *allocation) {
    writer->failed |= !allocation;
    return allocation;
}

static const char *copy_string(ChunkWriter *writer, const char *string) {
    return checked(writer, arena_copy(&writer->chunk->arena, string, strlen(string)));
}

/* Moves the scratch text into the chunk. NULL if it is empty. */
static const char *take_text(ChunkWriter *writer) {
    writer->failed |= writer->text.failed;
    const char *copy = writer->text.length ? copy_string(writer, text_string(&writer->text)) : NULL;
    text_clear(&writer->text);
    return copy;
}

static const char *name_limit(ChunkWriter *writer, const BatchTask *source) {
    const Task *task = &source->task;
    if (task->decision.verdict != LINSWEEP_UNKNOWN || task->decision.reason != REASON_LIMIT)
        return NULL;
    if (task->fault.message.length)
        return copy_string(writer, text_string(&task->fault.message));
    return task->decision.limit ? task->decision.limit
                                : split_batch_rules(writer->split, source->history)->model->limit;
}

static const linsweep_finding *make_finding(ChunkWriter *writer, const History *history,
                                            const BatchTask *source) {
    static const char *const reasons[] = {
        [REASON_TIMEOUT] = "timeout", [REASON_MEMORY] = "memory", [REASON_LIMIT] = "limit"};
    const Decision *decision = &source->task.decision;
    linsweep_finding *finding = checked(writer, arena_allocate(&writer->chunk->arena, sizeof *finding));
    if (!finding)
        return NULL;
    if (source->key != VALUE_ABSENT)
        value_print(writer->split->batch->values, source->key, &writer->text);
    *finding =
        (linsweep_finding){.key = take_text(writer),
                           .event = -1,
                           .line = -1,
                           .sentence_event = -1,
                           .sentence_line = -1,
                           .reason = decision->verdict == LINSWEEP_UNKNOWN ? reasons[decision->reason] : NULL,
                           .limit = name_limit(writer, source),
                           .open = decision->open,
                           .crashed = decision->crashed};
    if (decision->time != TIME_NEVER)
        history_locate(history, decision->time, &finding->event, &finding->line);
    if (decision->time != TIME_NEVER && history->files)
        finding->file = copy_string(writer, history_file(history, decision->time));
    if (decision->verdict == LINSWEEP_INVALID)
        writer->failed |=
            !ARRAY_PUSH(writer->chunk->failures,
                        (ChunkFailure){finding, (uint32_t)(source - writer->split->tasks.items), false});
    writer->chunk->bytes += BYTES_PER_FINDING;
    return finding;
}

static const linsweep_finding *const *list_findings(ChunkWriter *writer, const History *history,
                                                    const HistoryProgress *progress, linsweep_verdict verdict,
                                                    size_t count) {
    if (!count)
        return NULL;
    const linsweep_finding **list = (const linsweep_finding **)checked(
        writer, arena_allocate(&writer->chunk->arena, count * sizeof(void *)));
    const BatchTask *tasks = &writer->split->tasks.items[progress->first];
    for (size_t i = 0, listed = 0; list && listed < count; i++) {
        assert(i < progress->count);
        if (tasks[i].task.decision.verdict == verdict)
            list[listed++] = make_finding(writer, history, &tasks[i]);
    }
    return list;
}

/* The earliest thing that is wrong with the history itself, or NULL. */
static const Fault *find_fault(const SplitBatch *split, const HistoryProgress *progress) {
    const Fault *first =
        progress->objects && progress->objects->fault.message.length ? &progress->objects->fault : NULL;
    for (size_t i = progress->first; i < progress->first + progress->count; i++) {
        const Task *task = &split->tasks.items[i].task;
        if (task->decision.verdict == LINSWEEP_ERROR && (!first || task->fault.time < first->time))
            first = &task->fault;
    }
    return first;
}

static void add_decisions(ChunkWriter *writer, const History *history, const HistoryProgress *progress,
                          linsweep_result *result) {
    static const linsweep_finding too_large = {.event = -1, .line = -1, .reason = "memory"};
    static const linsweep_finding *const only_too_large[] = {&too_large};
    result->seconds = progress->has_success ? writer->split->seconds_each : 0;
    writer->chunk->counts.settled[LINSWEEP_BY_DENSE] += progress->valid_in_columns;
    for (size_t i = progress->first; i < progress->first + progress->count; i++) {
        const Task *task = &writer->split->tasks.items[i].task;
        result->invalid_count += task->decision.verdict == LINSWEEP_INVALID;
        result->unknown_count += task->decision.verdict == LINSWEEP_UNKNOWN;
        result->seconds += task->seconds;
        result->own_seconds += writer->split->tasks.items[i].own_seconds;
        writer->chunk->counts.confirmed += task->confirmation == CONFIRMED;
        writer->chunk->counts.unconfirmed += task->confirmation == TOO_LARGE_TO_CONFIRM;
        if (task->decision.verdict != LINSWEEP_UNKNOWN)
            writer->chunk->counts.settled[task->decision.method] += task->object_count;
    }
    result->invalid = list_findings(writer, history, progress, LINSWEEP_INVALID, result->invalid_count);
    result->unknown = list_findings(writer, history, progress, LINSWEEP_UNKNOWN, result->unknown_count);
    if (progress->too_large) {
        result->unknown = only_too_large;
        result->unknown_count = 1;
    }
    result->verdict = result->invalid_count   ? LINSWEEP_INVALID
                      : result->unknown_count ? LINSWEEP_UNKNOWN
                                              : LINSWEEP_VALID;
}

/* `rules` is NULL if no model could be chosen. */
static void add_fault(ChunkWriter *writer, const Rules *rules, const History *history, const Fault *fault,
                      linsweep_result *result) {
    if (fault->time != TIME_NEVER) {
        result->error_line = history_line(history, fault->time);
        if (history->files)
            text_format(&writer->text, "in %s: ", history_file(history, fault->time));
        if (history_is_one_line(history))
            text_format(&writer->text, "event %" PRId64 ": ", history_event(history, fault->time));
    }
    text_add(&writer->text, text_string(&fault->message));
    if (rules)
        suggest_models(rules, history, &writer->text);
    result->error_message = take_text(writer);
}

static void add_trace(ChunkWriter *writer, const History *history, const BatchTask *source) {
    const Trace *trace = source->task.trace;
    Text *text = &writer->text;
    writer->failed |= trace->lines.failed;
    if (source->key != VALUE_ABSENT) {
        text_add(text, "key ");
        value_print(writer->split->batch->values, source->key, text);
        text_add(text, ":\n");
    }
    if (trace->omitted)
        text_format(text, "(%" PRIu64 " earlier steps are left out)\n", trace->omitted);
    const char *line = text_string(&trace->lines);
    for (size_t i = 0; i < trace->calls.count && !writer->failed; i++) {
        Time call = trace->calls.items[i];
        bool has_line = history_line(history, call) >= 0 && !history_is_one_line(history);
        int length = (int)strcspn(line, "\n") + 1;
        text_format(text, "%s %" PRId64 "%s%s: %.*s", has_line ? "line" : "event",
                    has_line ? history_line(history, call) : history_event(history, call),
                    history->files ? " of " : "", history->files ? history_file(history, call) : "", length,
                    line);
        line += length;
    }
}

static const char *join_traces(ChunkWriter *writer, const History *history, const HistoryProgress *progress) {
    for (size_t i = progress->first; i < progress->first + progress->count; i++)
        if (writer->split->tasks.items[i].task.trace)
            add_trace(writer, history, &writer->split->tasks.items[i]);
    writer->chunk->bytes += writer->text.length;
    return take_text(writer);
}

static linsweep_result make_result(ChunkWriter *writer, const History *history,
                                   const HistoryProgress *progress) {
    linsweep_result result = {.verdict = LINSWEEP_ERROR, .error_line = -1};
    const Fault *fault = find_fault(writer->split, progress);
    const Rules *rules = progress->has_rules ? &writer->split->rules.items[progress->rules] : NULL;
    if (rules && writer->split->chooses_models)
        result.model = rules->model->info.name;
    if (fault) {
        add_fault(writer, rules, history, fault, &result);
    } else if (history->error && !history->too_large) {
        result.error_message = copy_string(writer, history->error);
        result.error_line = history->error_line ? (int64_t)history->error_line : -1;
    } else {
        result.operations = history->operation_count;
        result.objects = progress->object_count;
        add_decisions(writer, history, progress, &result);
        writer->failed |= !add_warnings(writer->split, history, progress, &writer->chunk->arena, &result);
    }
    if (writer->split->options->trace)
        result.trace = join_traces(writer, history, progress);
    return result;
}

static void add_json(ChunkWriter *writer, linsweep_result *result) {
    result_json_begin(&writer->text, result);
    text_append(&writer->text, "}\n", 2);
    result->json_length = writer->text.length;
    result->json =
        checked(writer, arena_copy(&writer->chunk->arena, writer->text.bytes, writer->text.length));
    writer->failed |= writer->text.failed;
    writer->chunk->bytes += result->json_length;
    text_clear(&writer->text);
}

static void add_result(ChunkWriter *writer, size_t index, ResultShape shape) {
    ResultChunk *chunk = writer->chunk;
    const Batch *batch = writer->split->batch;
    const History *history = &batch->histories.items[index];
    assert(writer->split->histories.items[index].pending == 0);
    linsweep_result result = make_result(writer, history, &writer->split->histories.items[index]);
    chunk->counts.histories++;
    chunk->counts.operations += result.operations;
    chunk->counts.objects += result.objects;
    if (result.verdict == LINSWEEP_VALID && !result.warning_count && !result.model && !result.trace &&
        batch->first_ordinal + index >= shape.omit_valid_from) {
        chunk->counts.omitted_histories++;
        chunk->counts.omitted_operations += result.operations;
        return;
    }
    result.history = copy_string(writer, history->name);
    if (shape.json && !writer->failed)
        add_json(writer, &result);
    writer->failed |= !ARRAY_PUSH(chunk->results, result);
    chunk->bytes += sizeof result + strlen(history->name);
}

ResultChunk *chunk_make(const SplitBatch *split, size_t first, size_t end, ResultShape shape) {
    assert(first < end && end <= split->histories.count);
    const Batch *batch = split->batch;
    ResultChunk *chunk = calloc(1, sizeof *chunk);
    ChunkWriter writer = {.split = split, .chunk = chunk};
    writer.failed =
        !chunk || (shape.omit_valid_from == UINT64_MAX && !ARRAY_RESERVE(chunk->results, end - first));
    for (size_t i = first; i < end && !writer.failed; i++)
        if (!split->histories.items[i].skipped)
            add_result(&writer, i, shape);
    text_free(&writer.text);
    if (!chunk || writer.failed) {
        chunk_free(chunk);
        return NULL;
    }
    chunk->first_ordinal = batch->first_ordinal + first;
    chunk->history_count = end - first;
    chunk->progress = end == batch->histories.count ? batch->progress : -1;
    chunk->bytes += BYTES_PER_CHUNK;
    return chunk;
}

bool chunk_rewrite_json(ResultChunk *chunk) {
    for (size_t i = 0; i < chunk->results.count; i++) {
        linsweep_result *result = &chunk->results.items[i];
        if (!result->json || !result->invalid_count)
            continue;
        size_t length = result_json_line(result, NULL, 0);
        char *line =
            length <= result->json_length ? (char *)result->json : arena_allocate(&chunk->arena, length + 1);
        if (!line)
            return false;
        result->json = line;
        result->json_length = result_json_line(result, line, length + 1);
    }
    return true;
}

void chunk_free(ResultChunk *chunk) {
    if (!chunk)
        return;
    ARRAY_FREE(chunk->results);
    ARRAY_FREE(chunk->failures);
    arena_free(&chunk->arena);
    free(chunk);
}
