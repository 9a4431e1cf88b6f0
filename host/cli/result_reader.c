#include "cli/result_reader.h"

#include "base/array.h"
#include "base/escape.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "report/verdict.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <xxhash.h>

/* A result, and the arrays that it points into. Its strings belong to the JSON that it came from. */
typedef struct {
    linsweep_result result;
    ARRAY(linsweep_finding) findings;
    ARRAY(const linsweep_finding *) pointers;
    ARRAY(const char *) warnings, faults;
} DecodedResult;

static int64_t position(const json_t *number) {
    return json_is_integer(number) ? json_integer_value(number) : -1;
}

static const char *string_field(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static uint64_t count_field(const json_t *object, const char *name) {
    return (uint64_t)json_integer_value(json_object_get(object, name));
}

/* There must be room for its faults. */
static bool decode_kind(DecodedResult *decoded, const json_t *entry, linsweep_finding *finding) {
    const json_t *blamed = json_object_get(entry, "blamed"), *faults = json_object_get(entry, "faults");
    finding->kind = string_field(entry, "kind");
    finding->sentence = string_field(entry, "sentence");
    finding->sentence_event = position(json_object_get(blamed ? blamed : entry, "event"));
    finding->sentence_line = position(json_object_get(blamed ? blamed : entry, "line"));
    finding->sentence_file = string_field(blamed ? blamed : entry, "file");
    finding->counterexample_size = count_field(entry, "size");
    finding->faults = faults ? decoded->faults.items + decoded->faults.count : NULL;
    finding->fault_count = json_array_size(faults);
    for (size_t i = 0; i < finding->fault_count; i++) {
        const char *fault = json_string_value(json_array_get(faults, i));
        if (!fault)
            return false;
        decoded->faults.items[decoded->faults.count++] = fault;
    }
    return true;
}

static bool decode_findings(DecodedResult *decoded, const json_t *invalid, const json_t *unknown) {
    size_t invalids = json_array_size(invalid), count = invalids + json_array_size(unknown);
    if (!count)
        return true;
    size_t faults = 1;
    for (size_t i = 0; i < invalids; i++)
        faults += json_array_size(json_object_get(json_array_get(invalid, i), "faults"));
    decoded->faults.count = 0;
    if (!ARRAY_RESERVE(decoded->faults, faults) || !ARRAY_RESIZE(decoded->findings, count) ||
        !ARRAY_RESIZE(decoded->pointers, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *entry =
            i < invalids ? json_array_get(invalid, i) : json_array_get(unknown, i - invalids);
        decoded->findings.items[i] = (linsweep_finding){.key = string_field(entry, "key"),
                                                        .event = position(json_object_get(entry, "event")),
                                                        .line = position(json_object_get(entry, "line")),
                                                        .file = string_field(entry, "file"),
                                                        .reason = string_field(entry, "reason"),
                                                        .limit = string_field(entry, "limit"),
                                                        .open = (uint32_t)count_field(entry, "open"),
                                                        .crashed = (uint32_t)count_field(entry, "crashed")};
        decoded->pointers.items[i] = &decoded->findings.items[i];
        if (i < invalids && !decode_kind(decoded, entry, &decoded->findings.items[i]))
            return false;
    }
    decoded->result.invalid = decoded->pointers.items;
    decoded->result.invalid_count = invalids;
    decoded->result.unknown = decoded->pointers.items + invalids;
    decoded->result.unknown_count = count - invalids;
    return true;
}

static bool decode_warnings(DecodedResult *decoded, const json_t *warnings) {
    decoded->warnings.count = 0;
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        if (!warning || !ARRAY_PUSH(decoded->warnings, warning))
            return false;
    }
    decoded->result.warnings = decoded->warnings.items;
    decoded->result.warning_count = decoded->warnings.count;
    return true;
}

static bool decode(DecodedResult *decoded, const json_t *line) {
    const char *name = string_field(line, "verdict");
    int verdict = 0;
    while (verdict < VERDICT_COUNT && !(name && strcmp(name, verdict_name(verdict)) == 0))
        verdict++;
    const json_t *error = json_object_get(line, "error");
    decoded->result = (linsweep_result){.history = string_field(line, "history"),
                                        .verdict = verdict,
                                        .model = string_field(line, "model"),
                                        .operations = count_field(line, "operations"),
                                        .objects = count_field(line, "objects"),
                                        .error_message = string_field(error, "message"),
                                        .error_line = position(json_object_get(error, "line"))};
    return verdict < VERDICT_COUNT && decoded->result.history &&
           (verdict != LINSWEEP_ERROR || decoded->result.error_message) &&
           decode_findings(decoded, json_object_get(line, "invalid"), json_object_get(line, "unknown")) &&
           decode_warnings(decoded, json_object_get(line, "warnings"));
}

bool read_results(const char *path, bool unterminated_is_torn, ResultHandler handler, void *context,
                  ResultExtent *extent) {
    *extent = (ResultExtent){0};
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return complain("cannot read %s: %s", path, strerror(errno));
    DecodedResult decoded = {0};
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    ssize_t length;
    for (uint64_t number = 1; ok && (length = getline(&line, &capacity, file)) > 0; number++) {
        json_t *json = json_loadb(line, (size_t)length, 0, NULL);
        if (line[length - 1] != '\n' && (unterminated_is_torn || !json)) {
            extent->torn = true;
        } else if (strspn(line, " \t\r\n") < (size_t)length) {
            ok = (decode(&decoded, json) || complain("%s: line %" PRIu64 " is not a result", path, number)) &&
                 handler(context, &decoded.result) && (!interrupted() || complain("interrupted"));
            extent->results++;
            extent->whole_bytes += (uint64_t)length;
        } else {
            extent->whole_bytes += (uint64_t)length;
        }
        json_decref(json);
    }
    if (ok && !feof(file))
        ok = complain("cannot read %s: %s", path, strerror(errno));
    if (file != stdin)
        fclose(file);
    free(line);
    ARRAY_FREE(decoded.findings);
    ARRAY_FREE(decoded.pointers);
    ARRAY_FREE(decoded.warnings);
    ARRAY_FREE(decoded.faults);
    return ok;
}

uint64_t name_digest(uint64_t number, const char *history) {
    Text name = {0};
    escape_add(&name, ESCAPE_JSON, history);
    uint64_t digest = XXH3_64bits_withSeed(name.bytes, name.length, number);
    text_free(&name);
    return digest;
}
