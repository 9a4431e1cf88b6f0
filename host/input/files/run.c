/* A file's length is the number of its clients' events other than :info. That count is the same in all whole
 * records of a history, although a log has no :info line for an operation that threw. */
#include "input/files/run.h"

#include "input/files/decompress.h"
#include "input/files/sniff.h"
#include "input/jepsen/store.h"
#include "input/text/records.h"

#include <assert.h>
#include <unistd.h>

enum { FIRST_LOOK = 1 << 16, WINDOW_SIZE = 1 << 18 };

bool run_note_file(RunFolder *run, const char *path, uint32_t id) {
    RunRank rank = name_run_rank(path);
    run->has_results |= rank == RUN_OTHER && name_is_results(path);
    run->has_text |= rank == RUN_EDN || rank == RUN_TXT;
    run->is_run |= rank < RUN_FRESSIAN;
    return rank == RUN_OTHER ||
           ARRAY_PUSH(run->files, ((RunFile){.id = id, .rank = rank, .is_refused = name_refusal(path)}));
}

/* ---- Examining a file ---- */

static bool text_holds_history(ByteStream *stream) {
    static const char *const words[] = {":invoke", ":process", "\"invoke\"", "\"process\""};
    const char *bytes;
    size_t size = stream_peek(stream, FIRST_LOOK, &bytes);
    bool holds = size == FIRST_LOOK;
    for (size_t i = 0; i < LENGTH(words) && !holds; i++)
        holds = memmem(bytes, size, words[i], strlen(words[i]));
    return holds;
}

static void count_records(RunFile *file, const Records *records, bool *has_damage) {
    for (size_t i = 0; i < records->events.count; i++)
        file->length += event_is_counted(&records->events.items[i]);
    for (size_t i = 0; i < records->groups.count; i++)
        *has_damage |= records->groups.items[i].kind == RECORD_DAMAGED;
}

/* Parses a window at a time. The start of a record that is not finished stays in it. False without memory. */
static bool measure_text(RunFile *file, ByteStream *stream, const TextSyntax *syntax, Records *records) {
    Batch batch = {0};
    ARRAY(char) window = {0};
    bool has_memory = true, has_damage = false;
    for (bool is_final = false; has_memory && !is_final;) {
        size_t wanted = MAX(window.count, (size_t)WINDOW_SIZE);
        if (!(has_memory =
                  batch_clear(&batch) && ARRAY_RESERVE(window, window.count + wanted + TEXT_PADDING)))
            break;
        size_t size = stream_read(stream, window.items + window.count, wanted);
        is_final = size < wanted;
        char *end = memset(window.items + window.count + size, 0, TEXT_PADDING);
        records_attach(records, &batch);
        records_restart(records, records->layout);
        const char *rest = records_scan(records, syntax, window.items, end, is_final);
        window.count = (size_t)(end - rest);
        memmove(window.items, rest, window.count);
        count_records(file, records, &has_damage);
        has_memory = !records->out_of_memory;
    }
    /* A log whose operations are all unreadable, as under --logging-json, may yet be the longest. */
    file->is_damaged = file->rank == RUN_LOG && has_damage && !file->length;
    batch_free(&batch);
    ARRAY_FREE(window);
    return has_memory;
}

/* In these three, `options` is NULL unless the file is to be measured. */

static void examine_text(RunFile *file, ByteStream *stream, const char *path, const Options *options) {
    file->holds_history = text_holds_history(stream);
    const Format *format = options && file->holds_history ? sniff_text(stream, path, FORMAT_AUTO) : NULL;
    if (!format)
        return;
    Records records = {.longest_record = (size_t)MIN(MAX(options->memory / 4, (uint64_t)WINDOW_SIZE),
                                                     (uint64_t)LONGEST_RECORD)};
    if (!measure_text(file, stream, format->text, &records))
        stream_fail(stream, "out of memory");
    records_free(&records);
}

static void examine_store(RunFile *file, ByteStream *stream, const Options *options) {
    uint64_t size;
    int descriptor = stream_as_file(stream, &size);
    if (descriptor < 0)
        return;
    file->holds_history = store_has_history(descriptor, size);
    if (options && file->holds_history)
        file->is_damaged =
            !store_count_events(descriptor, size, options->memory, stream->stop, &file->length);
    close(descriptor);
}

/* A file that cannot be read may well hold the history, so it can be chosen, and then has its error
 * reported. */
static void examine(RunFile *file, ByteStream *stream, const char *path, const Options *options) {
    bool is_unreadable = !stream || file->is_refused;
    if (!is_unreadable) {
        ByteStream *decompressed;
        stream = stream_decompress(stream, &decompressed);
        Content content = sniff_content(stream, path, FORMAT_AUTO);
        if (content.binary_format == formats[FORMAT_JEPSEN])
            examine_store(file, stream, options);
        else if (!content.binary_format && !content.is_archive)
            examine_text(file, stream, path, options);
        else
            is_unreadable = true;
        is_unreadable |= *stream->problem != '\0';
        stream_free(decompressed);
    }
    file->holds_history |= is_unreadable;
    /* Jepsen wrote test.fressian only once the history was whole, along with the other files. */
    file->is_damaged |= is_unreadable && options && file->rank != RUN_FRESSIAN;
}

void run_examine_file(RunFile *file, ByteStream *stream, const char *path) {
    examine(file, stream, path, NULL);
}

void run_measure_file(RunFile *file, ByteStream *stream, const char *path, const Options *options) {
    examine(file, stream, path, options);
}

/* ---- Choosing ---- */

int run_compare_files(const void *a, const void *b) {
    const RunFile *left = a, *right = b;
    if (left->holds_history != right->holds_history)
        return left->holds_history ? -1 : 1;
    if (left->is_refused != right->is_refused)
        return left->is_refused ? 1 : -1;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

const RunFile *run_choose_file(const RunFolder *run, uint32_t *unchecked) {
    assert(run->is_run);
    const RunFile *files = run->files.items, *end = files + run->files.count;
    const RunFile *preferred = files, *longest = files;
    for (const RunFile *file = files; file < end; file++) {
        if (run_compare_files(file, preferred) < 0)
            preferred = file;
        if (file->length > longest->length ||
            (file->length == longest->length && run_compare_files(file, longest) < 0))
            longest = file;
    }
    const RunFile *chosen = preferred->is_damaged && !preferred->length ? preferred : longest;
    for (const RunFile *file = files; file < end; file++)
        *unchecked += file != chosen && file->is_damaged;
    return chosen;
}
