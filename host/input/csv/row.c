/* The CSV format, with any of the usual separators. libcsv splits each row into cells. With the names from
 * the header, they are then read as the members of a JSON object are.
 *
 * `records->header` holds the separator, and then each column's name followed by a NUL. */
#include "input/csv/row.h"

#include "input/csv/cell.h"
#include "input/csv/header.h"
#include "input/text/named_record.h"
#include "input/text/record_members.h"

#include <csv.h>

enum { CELL_GROWTH = 1 << 16, LONGEST_QUOTED = 40, LONGEST_BROKEN_ROW = 1 << 20 };

/* The cache of values reads past a text's end. */
static const char padding[LONGEST_CACHED_TEXT + 1];

typedef struct CsvParser {
    struct csv_parser library;
    Text text;          /* the row's cells, each followed by a NUL */
    ARRAY(size_t) ends; /* of each cell in the text */
    size_t filled;      /* how many cells there are up to the last that is not empty */
    bool is_row_over, out_of_memory;
} CsvParser;

void csv_parser_free(CsvParser *parser) {
    if (parser) {
        csv_free(&parser->library);
        text_free(&parser->text);
        ARRAY_FREE(parser->ends);
    }
    free(parser);
}

/* ---- Splitting a row ---- */

static void end_cell(void *bytes, size_t length, void *context) {
    CsvParser *parser = context;
    if (parser->ends.count > MOST_MEMBERS)
        return;
    text_append(&parser->text, length ? bytes : "", length);
    parser->out_of_memory |= !ARRAY_PUSH(parser->ends, parser->text.length);
    parser->filled = length ? parser->ends.count : parser->filled;
    text_append(&parser->text, "", 1);
}

static void end_row(int last_character, void *context) {
    (void)last_character;
    ((CsvParser *)context)->is_row_over = true;
}

static TextSpan cell_at(const CsvParser *parser, size_t index) {
    return (TextSpan){parser->text.bytes + (index ? parser->ends.items[index - 1] + 1 : 0),
                      parser->text.bytes + parser->ends.items[index]};
}

static const char *line_end(const char *at, const char *end) {
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

typedef enum { ROW_WHOLE, ROW_AT_END_OF_FILE, ROW_UNENDED, ROW_MALFORMED } RowOutcome;

/* libcsv cannot be told to stop after a row, so it is given a line at a time. A stray quote is text, as in
 * JSON that a TSV file holds. But once a quoted cell has run past its line, it more likely means that the
 * cell was never closed and has taken in other rows. `*reached` is the row's last line break, or else where
 * reading stopped. */
static RowOutcome feed_lines(CsvParser *parser, const TextCursor *cursor, const char **reached) {
    static const unsigned char strict = CSV_STRICT | CSV_STRICT_FINI;
    struct csv_parser *library = &parser->library;
    csv_set_opts(library, CSV_REPALL_NL);
    for (const char *at = cursor->at;; at = *reached + 1) {
        *reached = line_end(at, cursor->end);
        size_t length = (size_t)(*reached - at) + (*reached < cursor->end);
        if (at - cursor->at > LONGEST_BROKEN_ROW ||
            csv_parse(library, at, length, end_cell, end_row, parser) < length)
            return ROW_MALFORMED;
        if (parser->is_row_over)
            return ROW_WHOLE;
        csv_set_opts(library, strict);
        if (*reached == cursor->end)
            return cursor->is_final && csv_fini(library, end_cell, end_row, parser) == 0 ? ROW_AT_END_OF_FILE
                                                                                         : ROW_UNENDED;
    }
}

static RowOutcome split_row(CsvParser *parser, char separator, const TextCursor *cursor,
                            const char **reached) {
    struct csv_parser *library = &parser->library;
    text_clear(&parser->text);
    parser->ends.count = parser->filled = 0;
    parser->is_row_over = false;
    if (!csv_get_delim(library)) {
        csv_init(library, 0);
        csv_set_blk_size(library, CELL_GROWTH);
    }
    csv_set_delim(library, (unsigned char)separator);
    RowOutcome outcome = feed_lines(parser, cursor, reached);
    text_append(&parser->text, padding, sizeof padding);
    parser->out_of_memory |= parser->text.failed || csv_error(library) == CSV_ENOMEM;
    if (outcome == ROW_MALFORMED || outcome == ROW_UNENDED) {
        csv_free(library);
        *library = (struct csv_parser){0};
    }
    return outcome;
}

/* ---- Reading it ---- */

static void take_header(Records *records, const CsvParser *parser, char separator) {
    Text *header = &records->header;
    text_append(header, &separator, 1);
    for (size_t i = 0; i < parser->filled; i++) {
        const char *name = cell_at(parser, i).at;
        name += i ? 0 : strspn(name, "# ");
        text_append(header, name, strlen(name) + 1);
    }
    text_append(header, padding, sizeof padding);
    records->out_of_memory |= header->failed;
}

/* Makes a member for each column, with the row's cell if it has one. False without memory. */
static bool name_cells(Records *records, const CsvParser *parser) {
    const char *end = records->header.bytes + records->header.length - sizeof padding;
    records->members.count = 0;
    for (const char *name = records->header.bytes + 1; name < end; name += strlen(name) + 1) {
        size_t index = records->members.count;
        Member member = {.name = {name, name + strlen(name)}, .parent = NO_PARENT};
        if (index < parser->ends.count)
            member.value = cell_at(parser, index);
        if (!ARRAY_PUSH(records->members, member))
            return false;
    }
    return true;
}

/* As where files were joined. */
static bool repeats_header(const Records *records) {
    for (size_t i = 0; i < records->members.count; i++)
        if (strcmp(records->members.items[i].name.at, records->members.items[i].value.at) != 0)
            return false;
    return true;
}

static const char *refuse_spoiled_numbers(Records *records) {
    for (size_t i = 0; i < records->members.count; i++) {
        const Member *member = &records->members.items[i];
        const char *how = csv_spoiled_number(member->value, *records->header.bytes);
        FoundFields found;
        if (how && !record_members_match(records, &found) && member->meaning.fields)
            return records_problem(records, "\"%.*s\" is %.*s: %s", LONGEST_QUOTED, member->name.at,
                                   LONGEST_QUOTED, member->value.at, how);
    }
    return NULL;
}

/* Returns NULL, or what is wrong. */
static const char *add_row(Records *records, const CsvParser *parser, bool is_unended, Value *name) {
    if (!name_cells(records, parser))
        return fields_out_of_memory;
    size_t columns = records->members.count;
    if (parser->ends.count < columns || parser->filled > columns)
        return records_problem(
            records, "the header has %zu cells, and this row %zu%s", columns, parser->ends.count,
            parser->filled > columns ? "; a cell that holds the separator must be in quotes"
            : is_unended             ? "; the file is cut off"
                                     : "");
    if (repeats_header(records))
        return NULL;
    const char *problem = refuse_spoiled_numbers(records);
    if (problem)
        return problem;
    ParsedRecord parsed;
    problem = named_record_add(records, &parsed);
    *name = parsed.name;
    if (!problem && is_unended && !parsed.is_end_mark)
        records_note_unended(records);
    return problem;
}

static bool read_record(Records *records, TextCursor *cursor) {
    TextSpan line = {cursor->at, line_end(cursor->at, cursor->end)};
    edn_start(&records->edn, NULL, NULL);
    if (line.end == cursor->end && !cursor->is_final)
        return records_reject_unended(records, cursor, line.end, VALUE_ABSENT);
    records->has_text |= line.at < line.end;
    char separator =
        records->header.length ? *records->header.bytes : csv_header_separator(&records->field_map, line);
    if (line.at == line.end || !separator) {
        records_advance(records, cursor, MAX(line.end, line.at + 1));
        return true;
    }
    CsvParser *parser = records->csv = records->csv ? records->csv : calloc(1, sizeof *parser);
    const char *reached = cursor->at;
    RowOutcome outcome = parser ? split_row(parser, separator, cursor, &reached) : ROW_MALFORMED;
    if (!parser || parser->out_of_memory)
        return records_reject(records, cursor, reached, VALUE_ABSENT, fields_out_of_memory);
    if (outcome == ROW_MALFORMED)
        return records_reject(records, cursor, reached, VALUE_ABSENT,
                              "a quote in the row never closes, or not within the limit of 1 MiB");
    if (outcome == ROW_UNENDED || (size_t)(reached - cursor->at) > records->longest_record)
        return records_reject_unended(records, cursor, reached, VALUE_ABSENT);
    Value name = VALUE_ABSENT;
    const char *problem = NULL;
    if (parser->ends.count > MOST_MEMBERS)
        problem = "the row has more cells than the limit of 65,536";
    else if (!records->header.length)
        take_header(records, parser, separator);
    else if (parser->filled)
        problem = add_row(records, parser, outcome == ROW_AT_END_OF_FILE, &name);
    if (problem == fields_out_of_memory || records->edn.error == EDN_NO_MEMORY)
        return records_reject(records, cursor, reached, name, fields_out_of_memory);
    if (problem)
        records_add_damage(records, name, "%s", problem);
    records_advance(records, cursor, reached);
    return true;
}

static void add_name(TextSpan name, Text *text) { text_append(text, name.at, (size_t)(name.end - name.at)); }

static const NamedSyntax named = {
    .read_value = csv_read_cell,
    .add_name = add_name,
    .example = "a header such as process,f,value,call,return",
};

const Format csv_format = {
    .suffixes = {".csv", ".tsv"},
    .has_common_suffixes = true,
    .needs_match = true,
    .file_weight = 4,
    .match = csv_match,
    .text = &(const TextSyntax){.read_record = read_record,
                                .named = &named,
                                .has_header = true,
                                .parse_weight = 4,
                                .longest_chunk = 1 << 23},
};
