/* Results as JSON Lines. A run writes millions, so they go straight into the caller's buffer with no tree and
 * no allocation. A line holds no timing, and no sentence unless kinds were asked for, so that runs can be
 * compared. */
#include "report/json.h"

#include "base/array.h"
#include "base/decimal.h"
#include "base/escape.h"
#include "report/verdict.h"

#include <string.h>

/* Output goes to `text` if that is set, and otherwise to `buffer`, cut off at `size`. `length` counts all
 * of it. */
typedef struct {
    Text *text;
    char *buffer;
    size_t size, length;
} Sink;

static inline void put_bytes(Sink *sink, const char *bytes, size_t length) {
    if (sink->length + length < sink->size)
        memcpy(sink->buffer + sink->length, bytes, length);
    else if (sink->text)
        text_append(sink->text, bytes, length);
    else if (sink->length < sink->size)
        memcpy(sink->buffer + sink->length, bytes, sink->size - sink->length);
    sink->length += length;
}

static inline void put(Sink *sink, const char *syntax) { put_bytes(sink, syntax, strlen(syntax)); }

static inline void put_count(Sink *sink, const char *before, uint64_t count) {
    Decimal decimal;
    const char *digits = decimal_digits(&decimal, count);
    put(sink, before);
    put_bytes(sink, digits, decimal.length);
}

static void put_position(Sink *sink, const char *before, int64_t position) {
    put(sink, before);
    if (position < 0)
        put(sink, "null");
    else
        put_count(sink, "", (uint64_t)position);
}

static void put_string(Sink *sink, const char *before, const char *string) {
    put(sink, before);
    if (!string) {
        put(sink, "null");
        return;
    }
    put(sink, "\"");
    for (EscapedPiece piece; escape_next(&string, ESCAPE_JSON, &piece);)
        put_bytes(sink, piece.bytes, piece.length);
    put(sink, "\"");
}

static void put_kind(Sink *sink, const linsweep_finding *finding) {
    put_string(sink, ",\"kind\":", finding->kind);
    put_string(sink, ",\"sentence\":", finding->sentence);
    if (finding->sentence &&
        (finding->sentence_event != finding->event || finding->sentence_line != finding->line)) {
        put_position(sink, ",\"blamed\":{\"event\":", finding->sentence_event);
        put_position(sink, ",\"line\":", finding->sentence_line);
        if (finding->sentence_file)
            put_string(sink, ",\"file\":", finding->sentence_file);
        put(sink, "}");
    }
    put_count(sink, ",\"size\":", finding->counterexample_size);
    if (!finding->faults)
        return;
    put(sink, ",\"faults\":[");
    for (size_t i = 0; i < finding->fault_count; i++)
        put_string(sink, i ? "," : "", finding->faults[i]);
    put(sink, "]");
}

static void put_findings(Sink *sink, linsweep_verdict verdict, const linsweep_finding *const *findings,
                         size_t count) {
    if (!count)
        return;
    put_string(sink, ",", verdict_name(verdict));
    for (size_t i = 0; i < count; i++) {
        put_string(sink, i ? ",{\"key\":" : ":[{\"key\":", findings[i]->key);
        if (verdict == LINSWEEP_UNKNOWN)
            put_string(sink, ",\"reason\":", findings[i]->reason);
        if (verdict == LINSWEEP_UNKNOWN && findings[i]->limit)
            put_string(sink, ",\"limit\":", findings[i]->limit);
        put_position(sink, ",\"event\":", findings[i]->event);
        put_position(sink, ",\"line\":", findings[i]->line);
        if (findings[i]->file)
            put_string(sink, ",\"file\":", findings[i]->file);
        if (verdict == LINSWEEP_UNKNOWN) {
            put_count(sink, ",\"open\":", findings[i]->open);
            put_count(sink, ",\"crashed\":", findings[i]->crashed);
        }
        if (findings[i]->kind)
            put_kind(sink, findings[i]);
        put(sink, "}");
    }
    put(sink, "]");
}

static void put_fields(Sink *sink, const linsweep_result *result) {
    put_string(sink, "{\"history\":", result->history);
    put_string(sink, ",\"verdict\":", verdict_name(result->verdict));
    if (result->model)
        put_string(sink, ",\"model\":", result->model);
    if (result->verdict == LINSWEEP_ERROR) {
        put_position(sink, ",\"error\":{\"line\":", result->error_line);
        put_string(sink, ",\"message\":", result->error_message);
        put(sink, "}");
    } else {
        put_count(sink, ",\"operations\":", result->operations);
        put_count(sink, ",\"objects\":", result->objects);
        put_findings(sink, LINSWEEP_INVALID, result->invalid, result->invalid_count);
        put_findings(sink, LINSWEEP_UNKNOWN, result->unknown, result->unknown_count);
    }
    for (size_t i = 0; i < result->warning_count; i++)
        put_string(sink, i ? "," : ",\"warnings\":[", result->warnings[i]);
    if (result->warning_count)
        put(sink, "]");
}

void result_json_begin(Text *text, const linsweep_result *result) {
    put_fields(&(Sink){.text = text}, result);
}

size_t result_json_line(const linsweep_result *result, char *buffer, size_t size) {
    Sink sink = {.buffer = buffer, .size = size};
    put_fields(&sink, result);
    put(&sink, "}\n");
    if (size)
        buffer[MIN(sink.length, size - 1)] = '\0';
    return sink.length;
}
