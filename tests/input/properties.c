#include "properties.h"

#include "input/edn.h"
#include "input/pack/column.h"
#include "input/pack/decode.h"
#include "input/pack/encode.h"
#include "input/source.h"
#include "input/text/records.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

static void require_equal(Text expected, Text actual) {
    bool is_equal = strcmp(text_string(&expected), text_string(&actual)) == 0;
    if (!is_equal)
        fprintf(stderr, "expected:\n%s\nactual:\n%s\n", text_string(&expected), text_string(&actual));
    REQUIRE(is_equal);
    text_free(&actual);
}

/* ---- The two paths ---- */

static void add_word(const Values *values, Value value, Text *text) {
    text_add(text, value == VALUE_ABSENT ? " -" : " ");
    if (value != VALUE_ABSENT)
        value_print(values, value, text);
}

static void add_event(const Values *values, const RecordedEvent *event, Text *text) {
    const Value words[] = {event->process, event->f, event->value, event->key, event->producer};
    text_format(text, "\n%u at %u:", event->type, event->line);
    for (size_t word = 0; word < LENGTH(words); word++)
        add_word(values, words[word], text);
}

static void add_timestamp(Timestamp time, Text *text) {
    text_format(text, " %" PRId64 "+%" PRIu64, time.whole, time.fraction);
}

static void add_survey(const Values *values, const FieldSurvey *survey, Text *text) {
    text_format(text, " fields %x %x %d %d %" PRIx64, survey->found, survey->mapped,
                survey->has_separate_results, survey->for_value_varies, survey->beside_values);
    add_word(values, survey->for_value.names, text);
    add_word(values, survey->for_other.names, text);
}

static void add_group(const Records *records, const RecordGroup *group, Text *text) {
    const Values *values = records->batch->values;
    text_format(text, "run %d at %d: %s", group->kind, (int)group->line,
                group->problem ? group->problem : "");
    add_word(values, group->name, text);
    add_survey(values, &group->fields, text);
    for (size_t i = group->first; group->kind == RECORD_EVENT && i < group->first + group->count; i++) {
        add_event(values, &records->events.items[i], text);
        add_timestamp(records->times.count ? records->times.items[i] : NO_TIMESTAMP, text);
    }
    for (size_t i = group->first; group->kind == RECORD_INTERVAL && i < group->first + group->count; i++) {
        const Interval *interval = &records->intervals.items[i];
        add_event(values, &interval->event, text);
        add_word(values, interval->input, text);
        add_timestamp(interval->call, text);
        if (interval->returns)
            add_timestamp(interval->completion, text);
    }
    text_add(text, "\n");
}

static Text scan(ReadSettings settings, const char *padded, size_t size, bool is_final, ParsePath path) {
    Batch batch = {0};
    Records *records = calloc(1, sizeof *records);
    REQUIRE(records && batch_clear(&batch));
    records->path = path;
    records->field_map = field_map_make(settings.fields);
    records->merges = settings.merge;
    records->longest_record = LONGEST_RECORD;
    records_attach(records, &batch);
    const char *rest = records_scan(records, formats[settings.format]->text, padded, padded + size, is_final);
    Text text = {0};
    for (size_t i = 0; i < records->groups.count; i++)
        add_group(records, &records->groups.items[i], &text);
    text_format(&text, "%td bytes, %u lines, layout %d", rest - padded, records->line, records->layout);
    REQUIRE(!records->out_of_memory);
    records_free(records);
    free(records);
    batch_free(&batch);
    return text;
}

static void compare_paths(ReadSettings settings, const void *bytes, size_t size) {
    char *padded = calloc(size + TEXT_PADDING, 1);
    REQUIRE(padded);
    memcpy(padded, bytes, size);
    for (int is_final = 0; is_final < 2; is_final++) {
        Text expected = scan(settings, padded, size, is_final, PATH_GENERAL);
        require_equal(expected, scan(settings, padded, size, is_final, PATH_FASTEST));
        require_equal(expected, scan(settings, padded, size, is_final, PATH_PORTABLE));
        text_free(&expected);
    }
    free(padded);
}

void require_same_by_either_path(FormatId format, const void *bytes, size_t size) {
    compare_paths((ReadSettings){.format = format}, bytes, size);
}

/* ---- Files ---- */

typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

static MemoryFile memory_file(const void *bytes, size_t size) {
    MemoryFile file = {.descriptor = memfd_create("input", 0)};
    REQUIRE(file.descriptor >= 0 && write(file.descriptor, bytes, size) == (ssize_t)size);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

Text transcribe_bytes(const void *bytes, size_t size, ReadSettings settings) {
    MemoryFile file = memory_file(bytes, size);
    Text text = transcribe_paths((const char *[]){file.path, NULL}, settings);
    close(file.descriptor);
    return text;
}

static void transcribe_packed(const Batch *batch, Text *text) {
    Packer packer = {0};
    Text blocks = {0}, index = {0};
    Unpacker unpacker = {0};
    Batch copy = {0};
    REQUIRE(pack_encode(&packer, batch, &blocks, &index) && batch_clear(&copy));
    for (size_t entry = 0, offset = 0; entry < index.length; entry += ENTRY_SIZE) {
        uint64_t size = load_64(index.bytes + entry), count = load_64(index.bytes + entry + WORD);
        uint8_t *block = unpacker_block(&unpacker, size, NULL);
        REQUIRE(block);
        memcpy(block, blocks.bytes + offset, size);
        REQUIRE(pack_decode(&unpacker, count, 0, count, &copy));
        offset += size;
    }
    batch_seal(&copy);
    for (size_t i = 0; i < copy.histories.count; i++)
        transcribe(copy.values, &copy.histories.items[i], SHOW_ALL, text);
    batch_free(&copy);
    unpacker_free(&unpacker);
    text_free(&index);
    text_free(&blocks);
    packer_free(&packer);
}

static Text transcribe_by_way_of_pack(const char *path, ReadSettings settings) {
    Options options = {.format = settings.format,
                       .fields = (char *)settings.fields,
                       .merge = settings.merge,
                       .memory = UINT64_C(1) << 32,
                       .jobs = 1,
                       .shard_count = 1};
    Source *source;
    Batch batch = {0};
    Text text = {0};
    REQUIRE(source_open(&options, &path, 1, NULL, &source, NULL) == LINSWEEP_OK);
    while (source_next(source, UINT16_MAX, &batch))
        transcribe_packed(&batch, &text);
    source_close(source, NULL);
    batch_free(&batch);
    return text;
}

static void compare_readings(ReadSettings settings, const void *bytes, size_t size) {
    MemoryFile file = memory_file(bytes, size);
    const char *paths[] = {file.path, NULL};
    settings.show = SHOW_ALL;
    Text whole = transcribe_paths(paths, settings);
    settings.operations = 1 + size % 3;
    require_equal(whole, transcribe_paths(paths, settings));
    text_add(&whole, "\n");
    require_equal(whole, transcribe_by_way_of_pack(file.path, settings));
    text_free(&whole);
    close(file.descriptor);
}

void require_same_however_read(FormatId format, const void *bytes, size_t size) {
    compare_readings((ReadSettings){.format = format}, bytes, size);
}

void require_with_any_options(FormatId format, const void *bytes, size_t size) {
    const ReadSettings choices[] = {
        {.format = format},
        {.format = format, .merge = true},
        {.format = format, .fields = "key=Input.Key\ninput=Input.Value\nvalue=Output.Value\n"},
        {.format = format, .fields = "f=Input.Op\nhistory=key\nreturn=call\n"},
    };
    for (size_t i = 0; i < LENGTH(choices); i++) {
        compare_paths(choices[i], bytes, size);
        compare_readings(choices[i], bytes, size);
    }
}

void require_printing_reads_back(const void *bytes, size_t size) {
    Values *values = values_new();
    Text given = {0}, printed = {0};
    Value value, again;
    text_append(&given, bytes, size);
    if (edn_read_value(values, text_string(&given), &value, NULL) == LINSWEEP_OK) {
        value_print(values, value, &printed);
        REQUIRE(edn_read_value(values, text_string(&printed), &again, NULL) == LINSWEEP_OK && again == value);
    }
    text_free(&given);
    text_free(&printed);
    values_free(values);
}
