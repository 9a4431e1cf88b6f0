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

#include "input/text/template_cache.h"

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
    return place.whole_digits ? timestamp_of_decimal(at, place.whole_digits, place.length)
           : place.length     ? timestamp_read(at, at + place.length)
                              : NO_TIMESTAMP;
}

INLINED bool has_same_names(const RecordTemplate *template, const char *record) {
    for (size_t i = 0; i < template->fixed_count; i++)
        if (record[template->fixed_offsets[i]] != template->fixed_digits[i])
            return false;
    return true;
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
           (!is_json || (has_same_names(template, candidate->at) && read_times(template, candidate))) &&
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
        NameDigest beside_values = 0;
        for (; candidate < end && candidate->fields.of[FIELD_HISTORY] == name; candidate++) {
            line += candidate->lines_before;
            *event++ = event_of(candidate, line);
            line += candidate->lines_within;
            beside_values = MAX(beside_values, candidate->template->beside_values);
        }
        group->fields.beside_values = MAX(group->fields.beside_values, beside_values);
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
