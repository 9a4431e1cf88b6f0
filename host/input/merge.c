/* The files are read one after another, into one pairing. Events are paired in the order of their own file,
 * which is their process's even where times are equal. The operations are then ordered as intervals are. */
#include "input/merge.h"

#include "base/index.h"
#include "history/intervals.h"

#include <inttypes.h>

enum { CHUNK_BUDGET = 1 << 22 };

/* A file may name its fields otherwise than the rest, so each is also judged alone. */
typedef struct {
    FieldSurvey fields;
    bool has_value;
} FileSurvey;

typedef struct {
    Reader *reader;
    Pairing pairing;
    ARRAY(HistoryFile) files;
    ARRAY(FileSurvey) surveys; /* of each file */
    ARRAY(Timestamp) times;    /* of each record, if they are events */
    Index processes;           /* that the current file has had */
    Value name;                /* of the history, if the records have one */
    uint32_t hidden_files;
    bool out_of_memory;
    bool is_after_mark; /* the file in hand has had an end mark */
} Merger;

static bool begin_file(Merger *merger, const char *path) {
    HistoryFile file = {pairing_keep(&merger->pairing, path, strlen(path) + 1),
                        pairing_records(&merger->pairing), 0};
    index_clear(&merger->processes);
    return file.path && ARRAY_PUSH(merger->surveys, (FileSurvey){0}) && ARRAY_PUSH(merger->files, file);
}

/* Two files may use one name for their processes. So an operation that an earlier file left open is crashed
 * if this file starts the process with an invocation; with a completion, it continues that file. */
static void note_process(Merger *merger, const RecordedEvent *event) {
    size_t known = merger->processes.keys.count;
    index_add(&merger->processes, event->process);
    if (merger->processes.keys.count > known && event->type == EVENT_INVOKE)
        pairing_abandon(&merger->pairing, event->process);
}

static void add_events(Merger *merger, const RecordGroup *group, uint64_t line) {
    const Records *records = &merger->reader->records;
    Pairing *pairing = &merger->pairing;
    for (size_t i = group->first; i < group->first + group->count && !pairing->history.error; i++) {
        const RecordedEvent *event = &records->events.items[i];
        Timestamp time = records->times.count ? records->times.items[i] : NO_TIMESTAMP;
        if (!is_timestamp(time))
            pairing_fail(pairing, line + event->line,
                         "--merge orders events by their times, and this one has none. Record it as "
                         "\"time\", in JSON, "
                         "CSV or EDN, or give --field time=NAME");
        note_process(merger, event);
        pairing_add(pairing, event, 1, line);
        merger->out_of_memory |= !ARRAY_PUSH(merger->times, time) || merger->processes.failed;
    }
}

static bool has_value(const Records *records, const RecordGroup *group) {
    for (size_t i = group->first; i < group->first + group->count; i++) {
        const Interval *interval = group->kind == RECORD_INTERVAL ? &records->intervals.items[i] : NULL;
        const RecordedEvent *event = interval ? &interval->event : &records->events.items[i];
        bool has_input = interval && interval->input != VALUE_NIL && interval->input != VALUE_ABSENT;
        if (event->type != EVENT_NEMESIS && (event->value != VALUE_NIL || has_input))
            return true;
    }
    return false;
}

static void add_group(Merger *merger, const RecordGroup *group, uint64_t line) {
    Pairing *pairing = &merger->pairing;
    if (!pairing_records(pairing))
        merger->name = group->name;
    if (group->kind == RECORD_DAMAGED)
        pairing_fail_at_record(pairing, pairing_records(pairing), line + group->line, group->problem);
    else if (merger->is_after_mark)
        pairing_fail(pairing, line + group->line,
                     "--merge makes one history, and the file goes on after its end mark");
    else if (group->kind == RECORD_END)
        merger->is_after_mark = true;
    else if (group->name != merger->name)
        pairing_fail(pairing, line + group->line,
                     "--merge makes one history, and the records name more than one");
    else if (group->kind == RECORD_EVENT)
        add_events(merger, group, line);
    else
        pairing_add_intervals(pairing, merger->reader->records.intervals.items + group->first, group->count,
                              line);
    field_survey_add(&pairing->fields, &group->fields);
    FileSurvey *survey = &merger->surveys.items[merger->surveys.count - 1];
    field_survey_add(&survey->fields, &group->fields);
    survey->has_value = survey->has_value || has_value(&merger->reader->records, group);
    if (group->is_unended)
        merger->files.items[merger->files.count - 1].unended = pairing_records(pairing);
}

/* False without memory. */
static bool add_chunk(Merger *merger, const InputChunk *chunk) {
    Document *document = chunk->document;
    Records *records = &merger->reader->records;
    merger->is_after_mark &= !chunk->is_first;
    if (chunk->is_first && !begin_file(merger, document->path))
        return false;
    if (!document_is_text(document)) {
        pairing_fail(&merger->pairing, 0, "%s",
                     document->format ? "--merge takes JSON, CSV or EDN, whose records have times"
                                      : document->problem);
        return true;
    }
    uint64_t line;
    if (!reader_scan_next(merger->reader, chunk, merger->pairing.batch, &line))
        return false;
    for (size_t i = 0; i < records->groups.count; i++)
        add_group(merger, &records->groups.items[i], line);
    pairing_fits(&merger->pairing, values_bytes(records->batch->values) +
                                       merger->times.count * (sizeof(Timestamp) + sizeof(Interval)));
    return !merger->out_of_memory;
}

static bool add_file(Merger *merger, FoundFile found) {
    Reader *reader = merger->reader;
    Options unsharded = *reader->options;
    unsharded.shard_count = 1;
    Chunker chunker = {.options = &unsharded, .stop = reader->stop, .found = found};
    merger->hidden_files += found.hidden_files;
    bool ok = true;
    InputChunk chunk;
    for (size_t left = CHUNK_BUDGET;
         ok && !merger->pairing.history.error && chunker_next(&chunker, &left, &reader->buffer, &chunk);
         left = CHUNK_BUDGET) {
        ok = add_chunk(merger, &chunk);
        document_release(chunk.document);
        reader->buffer.count = 0;
    }
    ok &= !chunker.out_of_memory;
    chunker_free(&chunker);
    return ok;
}

/* Makes an error say which file has this record. */
static void name_file_in_error(Merger *merger, uint32_t record) {
    History *history = &merger->pairing.history;
    const char *error = history->error;
    size_t count = merger->files.count;
    while (count > 1 && merger->files.items[count - 1].first_event > record)
        count--;
    if (!error || !count || history->too_large)
        return;
    history->error = NULL;
    pairing_fail(&merger->pairing, history->error_line, "in %s: %s", merger->files.items[count - 1].path,
                 error);
}

/* If no file has a value, the model judges whether one is needed. */
static void require_fields_in_each_file(Merger *merger) {
    Pairing *pairing = &merger->pairing;
    bool any_has_value = false;
    for (size_t i = 0; i < merger->files.count; i++)
        any_has_value |= merger->surveys.items[i].has_value;
    for (size_t i = 0; i < merger->files.count && !pairing->history.error; i++) {
        const FileSurvey *survey = &merger->surveys.items[i];
        survey_require_returns(pairing, &survey->fields);
        if (any_has_value && !survey->has_value &&
            may_hide_values(&survey->fields, pairing->fields.beside_values))
            pairing_fail(
                pairing, 0,
                "no operation has a value, though those of other files do; the fields that were not read: %s",
                value_text(pairing->batch->values, survey->fields.for_value.names, NULL));
        name_file_in_error(merger, merger->files.items[i].first_event);
    }
}

static bool order_events(Merger *merger) {
    Pairing *pairing = &merger->pairing;
    const Timestamp *times = merger->times.items;
    for (uint32_t i = 0; i < pairing->history.operation_count; i++) {
        Operation *operation = &pairing->batch->operations.items[pairing->first_operation + i];
        if (operation->completion != TIME_NEVER &&
            timestamp_before(times[operation->completion], times[operation->call])) {
            pairing_fail(pairing, pairing_line(pairing, operation->completion),
                         "the completion's time is before its invocation's");
            name_file_in_error(merger, operation->completion);
            return true;
        }
        if (!(pairing->fields.found & 1U << FIELD_PROCESS) && operation->process == VALUE_NIL)
            operation->process = VALUE_ABSENT;
    }
    return intervals_from_events(pairing, times);
}

static bool finish(Merger *merger, const Walk *walk) {
    Pairing *pairing = &merger->pairing;
    History *history = &pairing->history;
    Arena *arena = &pairing->batch->arena;
    history->name = walk->path_count == 1
                        ? arena_format(arena, "%s", *walk->paths)
                        : arena_format(arena, "%s and %zu more", *walk->paths, walk->path_count - 1);
    name_file_in_error(merger, UINT32_MAX);
    require_fields_in_each_file(merger);
    if (!history->error && merger->times.count && !order_events(merger))
        return false;
    history->warnings[WARNING_HIDDEN_FILES] = merger->hidden_files;
    if (merger->files.count == 1)
        history->warnings[WARNING_LAST_LINE] = merger->files.items->unended;
    if (merger->files.count > 1) {
        history->files =
            pairing_keep(pairing, merger->files.items, merger->files.count * sizeof(HistoryFile));
        history->file_count = (uint32_t)merger->files.count;
    }
    return pairing_end(pairing);
}

bool merge_files(Walk *walk, Reader *reader, Batch *batch) {
    Merger merger = {.reader = reader,
                     .pairing = {.memory = reader->options->memory,
                                 .ignores_keys = ignores_key_fields(reader->options),
                                 .keeps_times = reader->options->keep_times}};
    pairing_begin(&merger.pairing, batch, NULL);
    bool ok = true;
    for (FoundFile found; ok && !merger.pairing.history.error && walk_next(walk, &found);)
        ok = add_file(&merger, found);
    ok = ok && !walk->out_of_memory && !*reader->stop && (!merger.files.count || finish(&merger, walk));
    pairing_free(&merger.pairing);
    ARRAY_FREE(merger.files);
    ARRAY_FREE(merger.surveys);
    ARRAY_FREE(merger.times);
    index_free(&merger.processes);
    return ok;
}
