/* Most of a history's records differ from an earlier one only in their digits:
 *
 *   {:process 3, :type :ok, :f :cas, :value [1 4], :time 1052}
 *   {:process 0, :type :ok, :f :cas, :value [2 0], :time 1977}
 *
 * So each record that the general path reads leaves a template: its masked text, in which all digits are
 * alike, what its fields meant, and where their numbers were. A later record with the same masked text
 * takes one hash lookup and a few multiplications, however many fields it has.
 *
 * The result is always that of the general path. Where a form ends never depends on which digits it has,
 * so both records have their fields in the same places. A field with no digits means what it meant before.
 * A field whose value is immediate (see history/value.h) has a word that is linear in its numbers, while
 * they stay in range. Any other field is parsed again. If there is no template, or a number is out of
 * range, the whole record is left to the general path. JSON is read in the same way, and its times are
 * read from where the template had them. tests/input and the fuzzers compare the two paths. */
#include "input/text/templates.h"

#include "input/text/masked_text.h"
#include "input/text/timestamps.h"

#include <assert.h>
#include <stdalign.h>

enum {
    CELL_BITS = 13,
    MOST_TEMPLATES = 1 << (CELL_BITS - 1),
    MOST_NUMBERS = 2 * NUMBER_LANES,
    MOST_CANDIDATES = 32,
    LONGEST_VECTOR = 32
};

_Static_assert(LONGEST_TEMPLATE <= UINT8_MAX + 1, "an offset in a template is one byte");
_Static_assert((int)STRIDE <= (int)TEXT_PADDING, "the routines read a stride past the text");

/* A field that has digits, but whose value cannot be computed from them. */
typedef struct {
    uint8_t field, offset, length;
} ReparsedField;

/* Where a time is. Its length is 0 if there is none. */
typedef struct {
    uint8_t offset, length;
    bool is_digits; /* and few enough for timestamp_of_digits */
} TimePlace;

typedef struct {
    alignas(64) MaskedText masked;
    uint16_t length, lines;
    NameBits beside_values; /* the one part of `fields` that EDN has, where its loop finds it in the cache */
    uint8_t number_count, reparsed_count;
    Fields meanings; /* the words that the fields would have if every number were 0 */
    uint8_t field_of_number[MOST_NUMBERS];
    NumberLanes lanes[MOST_NUMBERS / NUMBER_LANES];
    ReparsedField reparsed[VALUE_FIELD_COUNT];

    /* Only for JSON. */
    bool is_interval;
    uint8_t style;
    TimePlace start, end; /* an event's time, or an interval's call and return */
    FieldSurvey fields;
} RecordTemplate;

struct TemplateCache {
    const TextRoutines *routines;
    void (*read_edn)(Records *records, TextCursor *cursor),
        (*read_json)(Records *records, TextCursor *cursor);
    uint16_t cells[1 << CELL_BITS]; /* a hash table: an index in `list` plus one, or 0 */
    size_t count;
    RecordTemplate list[MOST_TEMPLATES]; /* not zeroed, so that its pages cost nothing until they are used */
};

/* The reading loop is compiled for each set of routines and each format. Inlining turns the calls through
 * `routines` into direct code. */
#define INLINED static inline __attribute__((always_inline))

/* The cell of the template with this masked text, or the free cell where it belongs. */
INLINED uint16_t *find_cell(const TextRoutines *routines, TemplateCache *templates, const MaskedText *masked,
                            size_t length, uint64_t hash) {
    size_t place = hash >> (64 - CELL_BITS);
    for (; templates->cells[place]; place = (place + 1) % LENGTH(templates->cells)) {
        const RecordTemplate *template = &templates->list[templates->cells[place] - 1];
        if (template->length == length && routines->are_equal(&template->masked, masked, length))
            break;
    }
    return &templates->cells[place];
}

/* ---- Learning ---- */

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const char *next_digit(const char *at, const char *end) {
    while (at < end && !is_digit(*at))
        at++;
    return at;
}

/* Whether every run of digits in an immediate value's text must be one of its numbers, in decimal. That
 * rules out signs, radixes, comments and discarded forms. */
static bool is_plain(TextSpan span) {
    static const char plain[] = "0123456789[] nil null,()";
    while (span.at < span.end && memchr(plain, *span.at, sizeof plain - 1))
        span.at++;
    return span.at == span.end;
}

/* Gives each of the field's numbers a lane, and subtracts them from its word. False, with none added, if
 * the value is not immediate, is not written plainly, or has too many numbers or digits. */
static bool learn_numbers(RecordTemplate *template, const char *record, Field field, TextSpan span) {
    EmbeddedNumber embedded[MOST_EMBEDDED_NUMBERS];
    Value meaning = template->meanings.of[field];
    size_t count = value_embedded_numbers(meaning, embedded);
    if (!count || template->number_count + count > MOST_NUMBERS || !is_plain(span))
        return false;
    TextSpan numbers[MOST_EMBEDDED_NUMBERS];
    for (size_t i = 0; i < count; i++) {
        numbers[i].at = span.at = next_digit(span.at, span.end);
        while (span.at < span.end && is_digit(*span.at))
            span.at++;
        numbers[i].end = span.at;
        if (span.at - numbers[i].at > MOST_DIGITS || (span.at - numbers[i].at > 1 && *numbers[i].at == '0'))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        /* A number with a leading zero is octal. The least value for each length puts it out of range. */
        static const uint32_t least[MOST_DIGITS + 1] = {0,     0,      10,      100,     1000,
                                                        10000, 100000, 1000000, 10000000};
        size_t length = (size_t)(numbers[i].end - numbers[i].at),
               lane = template->number_count % NUMBER_LANES;
        NumberLanes *lanes = &template->lanes[template->number_count / NUMBER_LANES];
        lanes->offsets[lane] = (uint8_t)(numbers[i].at - record);
        lanes->shifts[lane] = 8 * (MOST_DIGITS - length);
        lanes->least[lane] = MAX(embedded[i].least, least[length]);
        lanes->spread[lane] = embedded[i].most - lanes->least[lane];
        lanes->weights[lane] = embedded[i].weight;
        template->meanings.of[field] -= embedded[i].number *embedded[i].weight;
        template->field_of_number[template->number_count++] = (uint8_t)field;
    }
    return true;
}

/* The template to fill for this record. If one has the same masked text, the record had a number out of
 * its range, and replaces it. */
static RecordTemplate *entry_for(TemplateCache *templates, const char *record, size_t length) {
    if (templates->count == MOST_TEMPLATES)
        templates_forget(templates);
    MaskedText masked;
    uint64_t hash = templates->routines->mask(record, length, &masked);
    uint16_t *cell = find_cell(templates->routines, templates, &masked, length, hash);
    if (!*cell)
        *cell = (uint16_t)++templates->count;
    return &templates->list[*cell - 1];
}

/* A long vector, such as a transaction, seldom has the same masked text twice, so a template for it would
 * be wasted. */
static bool is_too_varied(TextSpan value) {
    return value.end - value.at > LONGEST_VECTOR && *value.at == '[';
}

bool suits_a_template(const ParsedRecord *parsed) {
    return parsed->whole.end - parsed->whole.at <= LONGEST_TEMPLATE && parsed->event.type != EVENT_NEMESIS &&
           !parsed->depends_on_digits && !is_too_varied(parsed->spans[FIELD_VALUE]) &&
           !is_too_varied(parsed->spans[FIELD_INPUT]);
}

static TimePlace place_of(const char *record, TextSpan time) {
    if (!time.at)
        return (TimePlace){0};
    TimePlace place = {(uint8_t)(time.at - record), (uint8_t)(time.end - time.at),
                       time.end - time.at <= MOST_TIMESTAMP_DIGITS};
    for (; time.at < time.end; time.at++)
        place.is_digits &= is_digit(*time.at);
    return place;
}

void templates_learn(TemplateCache *templates, const ParsedRecord *parsed) {
    const char *record = parsed->whole.at;
    size_t length = (size_t)(parsed->whole.end - record);
    assert(suits_a_template(parsed));
    RecordTemplate *template = entry_for(templates, record, length);
    const RecordedEvent *event = &parsed->event;
    *template = (RecordTemplate){
        .length = (uint16_t)length,
        .lines = (uint16_t)count_lines(record, record + length),
        .meanings = {{[FIELD_PROCESS] = event->process,
                      [FIELD_TYPE] = event->type,
                      [FIELD_F] = event->f,
                      [FIELD_VALUE] = event->value,
                      [FIELD_KEY] = event->key,
                      [FIELD_PRODUCER] = event->producer,
                      [FIELD_HISTORY] = parsed->name,
                      [FIELD_INPUT] = parsed->input}},
        .beside_values = parsed->fields.beside_values,
        .is_interval = parsed->is_interval,
        .style = (uint8_t)parsed->style,
        .start = place_of(record, parsed->spans[parsed->is_interval ? FIELD_CALL : FIELD_TIME]),
        .end = place_of(record, parsed->spans[FIELD_RETURN]),
        .fields = parsed->fields};
    templates->routines->mask(record, length, &template->masked);
    /* An unused lane accepts any number, and its weight is 0. */
    for (size_t i = 0; i < MOST_NUMBERS; i++)
        template->lanes[i / NUMBER_LANES].spread[i % NUMBER_LANES] = UINT32_MAX;
    for (Field field = 0; field <= FIELD_INPUT; field++) {
        TextSpan span = parsed->spans[field];
        assert(!span.at || (record < span.at && span.end < record + length)); /* so its offset fits a byte */
        if (next_digit(span.at, span.end) != span.end && !learn_numbers(template, record, field, span))
            template->reparsed[template->reparsed_count++] =
                (ReparsedField){(uint8_t)field, (uint8_t)(span.at - record), (uint8_t)(span.end - span.at)};
    }
}

void templates_forget(TemplateCache *templates) {
    if (templates && templates->count) {
        memset(templates->cells, 0, sizeof templates->cells);
        templates->count = 0;
    }
}

/* ---- Reading ---- */

/* A stretch of text that may be a record. Reading one record is a long chain of steps that each wait for
 * the last. So several candidates at a time go through three short loops (find, recognize, add), in which
 * the processor can overlap them. */
typedef struct {
    alignas(64) MaskedText masked;
    const char *at;
    uint64_t hash;
    uint32_t length;
    uint32_t lines_before, lines_within;
    Fields fields;
    const RecordTemplate *template;
    Timestamp start, end; /* only for JSON */
} Candidate;

INLINED const char *skip_space(const char *at, const char *end, uint32_t *lines) {
    if (at < end && *at == '\n') {
        at++;
        ++*lines;
    }
    for (; at < end && *at != '{' && edn_is_space(*at); at++)
        *lines += *at == '\n';
    return at;
}

/* Guesses that a record ends at the first closing brace that no key or other brace follows. A wrong guess
 * matches no template. Returns how many candidates it found. */
INLINED size_t find_candidates(const TextRoutines *routines, char key_start, const char *at, const char *end,
                               Candidate *candidates, size_t most) {
    uint32_t lines = 0;
    const char *next = skip_space(at, end, &lines);
    for (Candidate *candidate = candidates; candidate < candidates + most; candidate++) {
        const char *record = at = next;
        candidate->lines_before = lines;
        size_t distance;
        do {
            distance = routines->find_brace(at);
            at += distance + (distance < STRIDE); /* past the brace, if there was one */
            if (at > end || at - record > LONGEST_TEMPLATE)
                return (size_t)(candidate - candidates);
            lines = 0;
            next = skip_space(at, end, &lines);
        } while (distance == STRIDE || (next < end && (*next == key_start || *next == '}')));
        candidate->at = record;
        candidate->length = (uint32_t)(at - record);
        candidate->hash = routines->mask(record, candidate->length, &candidate->masked);
    }
    return most;
}

/* Adds each number, times its weight, to its field's word. False if one is out of range. */
INLINED bool add_numbers(const TextRoutines *routines, const RecordTemplate *template, const char *record,
                         Fields *fields) {
    size_t first = 0;
    do {
        uint32_t products[NUMBER_LANES];
        if (!routines->read_numbers(record, &template->lanes[first / NUMBER_LANES], products))
            return false;
        for (size_t i = 0; i < NUMBER_LANES; i++)
            fields->of[template->field_of_number[first + i]] += products[i];
    } while ((first += NUMBER_LANES) < template->number_count);
    return true;
}

static bool reparse_fields(Records *records, const RecordTemplate *template, const char *record,
                           Fields *fields) {
    for (const ReparsedField *reparsed = template->reparsed;
         reparsed < template->reparsed + template->reparsed_count; reparsed++) {
        const char *at = record + reparsed->offset, *end = at + reparsed->length;
        Value value = records->syntax->named ? records_read_styled(records, (TextSpan){at, end},
                                                                   style_of(reparsed->field, template->style))
                                             : records_read_value(records, at, &end);
        value = field_meaning(records->edn.values, reparsed->field, value);
        if ((fields->of[reparsed->field] = value) == VALUE_ABSENT)
            return false;
    }
    return true;
}

INLINED Timestamp time_at(const char *record, TimePlace place) {
    const char *at = record + place.offset;
    return place.is_digits ? timestamp_of_digits(at, place.length)
           : place.length  ? timestamp_read(at, at + place.length)
                           : NO_TIMESTAMP;
}

/* False if the times are such that the general path would refuse the record. */
INLINED bool read_times(const RecordTemplate *template, Candidate *candidate) {
    candidate->start = time_at(candidate->at, template->start);
    if (!template->is_interval)
        return true;
    candidate->end = time_at(candidate->at, template->end);
    return is_timestamp(candidate->start) &&
           (!template->end.length ||
            (is_timestamp(candidate->end) && !timestamp_before(candidate->end, candidate->start)));
}

INLINED bool recognize(const TextRoutines *routines, bool is_json, Records *records, Candidate *candidate) {
    TemplateCache *templates = records->templates;
    size_t number = *find_cell(routines, templates, &candidate->masked, candidate->length, candidate->hash);
    if (!number)
        return false;
    const RecordTemplate *template = &templates->list[number - 1];
    candidate->fields = template->meanings;
    candidate->lines_within = template->lines;
    candidate->template = template;
    return add_numbers(routines, template, candidate->at, &candidate->fields) &&
           (!is_json || read_times(template, candidate)) &&
           (!template->reparsed_count ||
            reparse_fields(records, template, candidate->at, &candidate->fields));
}

INLINED RecordedEvent event_of(const Candidate *candidate, uint32_t line) {
    const Value *of = candidate->fields.of;
    return (RecordedEvent){of[FIELD_TYPE], of[FIELD_PROCESS],  of[FIELD_F], of[FIELD_VALUE],
                           of[FIELD_KEY],  of[FIELD_PRODUCER], line};
}

/* The array of events must have capacity for all of the candidates. */
INLINED void add_events(Records *records, const Candidate *candidate, const Candidate *end) {
    assert(records->events.count + (size_t)(end - candidate) <= records->events.capacity);
    while (candidate < end) {
        Value name = candidate->fields.of[FIELD_HISTORY];
        uint32_t line = records->line;
        records->line += candidate->lines_before;
        RecordGroup *group = records_group(records, RECORD_EVENT, name);
        if (!group)
            return;
        RecordedEvent *first = records->events.items + records->events.count, *event = first;
        NameBits beside_values = 0;
        for (; candidate < end && candidate->fields.of[FIELD_HISTORY] == name; candidate++) {
            line += candidate->lines_before;
            *event++ = event_of(candidate, line);
            line += candidate->lines_within;
            beside_values |= candidate->template->beside_values;
        }
        group->fields.beside_values |= beside_values;
        group->count += (uint32_t)(event - first);
        records->events.count += (size_t)(event - first);
        records->line = line;
    }
}

/* The same for JSON, whose records may be intervals, and have times and a whole survey. */
INLINED void add_json_records(Records *records, const Candidate *candidate, const Candidate *end) {
    size_t most = (size_t)(end - candidate);
    if (!ARRAY_RESERVE(records->times, records->times.count + most) ||
        !ARRAY_RESERVE(records->intervals, records->intervals.count + most)) {
        records->out_of_memory = true;
        return;
    }
    for (RecordGroup *group = NULL; candidate < end; candidate++) {
        const RecordTemplate *template = candidate->template;
        RecordKind kind = template->is_interval ? RECORD_INTERVAL : RECORD_EVENT;
        Value name = candidate->fields.of[FIELD_HISTORY];
        records->line += candidate->lines_before;
        if ((!group || group->kind != kind || group->name != name) &&
            !(group = records_group(records, kind, name)))
            return;
        if (kind == RECORD_INTERVAL) {
            records->intervals.items[records->intervals.count++] =
                (Interval){.event = event_of(candidate, records->line),
                           .input = candidate->fields.of[FIELD_INPUT],
                           .returns = template->end.length,
                           .call = candidate->start,
                           .completion = candidate->end};
        } else {
            records->events.items[records->events.count++] = event_of(candidate, records->line);
            records->times.items[records->times.count++] = candidate->start;
        }
        group->count++;
        field_survey_add(&group->fields, &template->fields);
        records->line += candidate->lines_within;
    }
}

/* The number of candidates starts at one and doubles, so that little is wasted where templates seldom
 * match. */
INLINED void read_with(const TextRoutines *routines, bool is_json, Records *records, TextCursor *cursor) {
    Candidate candidates[MOST_CANDIDATES];
    for (size_t size = 1; ARRAY_RESERVE(records->events, records->events.count + size);
         size = MIN(2 * size, LENGTH(candidates))) {
        size_t found =
                   find_candidates(routines, is_json ? '"' : ':', cursor->at, cursor->end, candidates, size),
               count = 0;
        while (count < found && recognize(routines, is_json, records, &candidates[count]))
            count++;
        if (is_json)
            add_json_records(records, candidates, candidates + count);
        else
            add_events(records, candidates, candidates + count);
        if (count)
            cursor->at = candidates[count - 1].at + candidates[count - 1].length;
        if (count < size)
            break;
    }
}

static void read_edn_portably(Records *records, TextCursor *cursor) {
    read_with(&portable_routines, false, records, cursor);
}

static void read_json_portably(Records *records, TextCursor *cursor) {
    read_with(&portable_routines, true, records, cursor);
}

#ifdef AVX2
AVX2 static void read_edn_with_avx2(Records *records, TextCursor *cursor) {
    read_with(&avx2_routines, false, records, cursor);
}

AVX2 static void read_json_with_avx2(Records *records, TextCursor *cursor) {
    read_with(&avx2_routines, true, records, cursor);
}
#endif

static TemplateCache *templates_new(bool is_portable) {
    TemplateCache *templates = aligned_alloc(alignof(TemplateCache), sizeof *templates);
    if (!templates)
        return NULL;
    memset(templates, 0, offsetof(TemplateCache, list));
    templates->routines = &portable_routines;
    templates->read_edn = read_edn_portably;
    templates->read_json = read_json_portably;
#ifdef AVX2
    if (!is_portable && has_avx2()) {
        templates->routines = &avx2_routines;
        templates->read_edn = read_edn_with_avx2;
        templates->read_json = read_json_with_avx2;
    }
#else
    (void)is_portable;
#endif
    return templates;
}

void templates_read(Records *records, TextCursor *cursor) {
    if (!records->templates && !(records->templates = templates_new(records->path == PATH_PORTABLE)))
        records->out_of_memory = true;
    else if (records->layout != LAYOUT_UNKNOWN && records->layout != LAYOUT_CLOSED)
        (records->syntax->named ? records->templates->read_json : records->templates->read_edn)(records,
                                                                                                cursor);
}

void templates_free(TemplateCache *templates) { free(templates); }
