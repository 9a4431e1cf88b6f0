/* Makes a template from a record that the general path has read. templates.c explains the idea. */
#include "base/decimal.h"
#include "input/text/template_cache.h"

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
    size_t length = (size_t)(time.end - time.at), whole = (size_t)(after_digits(time.at, time.end) - time.at);
    size_t places = whole < length && time.at[whole] == '.'
                        ? (size_t)(after_digits(time.at + whole + 1, time.end) - time.at) - whole - 1
                        : 0;
    bool is_decimal = whole + (places ? 1 + places : 0) == length && whole <= MOST_TIMESTAMP_DIGITS &&
                      places <= TIMESTAMP_PLACES;
    return (TimePlace){(uint8_t)(time.at - record), (uint8_t)length, is_decimal ? (uint8_t)whole : 0};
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
    for (; template->fixed_count < parsed->fixed_count; template->fixed_count++) {
        template->fixed_offsets[template->fixed_count] =
            (uint8_t)(parsed->fixed_digits[template->fixed_count] - record);
        template->fixed_digits[template->fixed_count] = *parsed->fixed_digits[template->fixed_count];
    }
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
