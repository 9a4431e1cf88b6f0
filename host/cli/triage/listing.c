#include "cli/triage/listing.h"

#include "cli/result_text.h"
#include "cli/terminal.h"
#include "cli/triage/runs.h"

#include <inttypes.h>

void add_failure_name(Text *text, Escaping escaping, const Failures *failures, const FailedObject *object) {
    escape_add(text, escaping, history_of(failures, object)->name);
    text_add(text, object->finding.key ? ", key " : "");
    escape_add(text, escaping, object->finding.key ? object->finding.key : "");
}

void add_example_size(Text *text, const Failures *failures, const FailedObject *object) {
    if (object->finding.counterexample_size)
        text_format(text, "%s of ", grouped(object->finding.counterexample_size).text);
    text_add(text, counted(history_of(failures, object)->operations, "operation", "operations").text);
}

void add_command(Text *text, Escaping escaping, const Failures *failures, const FailedObject *object) {
    Text command = {0};
    add_command_start(&command, &failures->runs.items[history_of(failures, object)->run]);
    add_command_end(&command, failures, object);
    escape_add(text, escaping, text_string(&command));
    text->failed |= command.failed;
    text_free(&command);
}

const FailedObject *find_hinted(const Failures *failures, const FailureGroup *group) {
    for (size_t i = 0; i < group->failures.count; i++)
        if (failures->objects.items[group->failures.items[i]].finding.hint_count)
            return &failures->objects.items[group->failures.items[i]];
    return NULL;
}

/* ---- Text ---- */

static void add_faults_line(Text *text, const FailureGroup *group) {
    if (!group->with_nemesis)
        return;
    const char *before = "  faults:   ";
    for (size_t i = 0; i < group->faults.count; i++, before = ", ") {
        text_format(text, "%s%s during ", before, grouped(group->faults.items[i].count).text);
        escape_add(text, ESCAPE_TERMINAL, group->faults.items[i].name);
    }
    if (group->without_fault)
        text_format(text, "%s%s with none active", before, grouped(group->without_fault).text);
    if (group->with_nemesis < group->failures.count)
        text_format(text, ", of the %s with a nemesis", grouped(group->with_nemesis).text);
    text_add(text, "\n");
}

static void add_hint_lines(Text *text, const Failures *failures, const FailedObject *hinted) {
    for (size_t i = 0; hinted && i < hinted->finding.hint_count; i++) {
        text_add(text, "  hint:     ");
        add_failure_name(text, ESCAPE_TERMINAL, failures, hinted);
        text_add(text, ": ");
        escape_add(text, ESCAPE_TERMINAL, hinted->finding.hints[i]);
        text_add(text, "\n");
    }
}

static void add_group(Text *text, const Failures *failures, const FailureGroup *group, bool colour) {
    const FailedObject *example = &failures->objects.items[group->example];
    Text name = {0};
    escape_add(&name, ESCAPE_TERMINAL, group->name);
    add_coloured(text, text_string(&name), LINSWEEP_INVALID, colour);
    text_free(&name);
    text_format(text, ": %s", counted(group->failures.count, "failure", "failures").text);
    if (group->histories != group->failures.count)
        text_format(text, " in %s", counted(group->histories, "history", "histories").text);
    text_format(text, "; %s\n", group_meaning(group));
    add_faults_line(text, group);
    text_add(text, "  smallest: ");
    add_failure_name(text, ESCAPE_TERMINAL, failures, example);
    text_add(text, " (");
    add_example_size(text, failures, example);
    text_add(text, ")\n            ");
    add_what_failed(text, ESCAPE_TERMINAL, &example->finding);
    text_add(text, "\n  explain:  ");
    add_command(text, ESCAPE_TERMINAL, failures, example);
    text_add(text, "\n");
    add_hint_lines(text, failures, find_hinted(failures, group));
}

bool list_kinds_as_text(const Failures *failures, bool verbose, bool colour, LineWriter *out) {
    bool ok = true;
    for (size_t i = 0; ok && i < failures->groups.count; i++) {
        const FailureGroup *group = &failures->groups.items[i];
        text_add(&out->pending, i ? "\n" : "");
        add_group(&out->pending, failures, group, colour);
        for (size_t j = 0; verbose && ok && j < group->failures.count; j++) {
            const FailedObject *object = &failures->objects.items[group->failures.items[j]];
            text_add(&out->pending, j ? "            " : "  all:      ");
            add_failure_name(&out->pending, ESCAPE_TERMINAL, failures, object);
            text_add(&out->pending, ": ");
            add_what_failed(&out->pending, ESCAPE_TERMINAL, &object->finding);
            text_add(&out->pending, "\n");
            ok = line_writer_flush_if_full(out);
        }
    }
    return ok && line_writer_flush(out);
}

/* ---- JSON ---- */

static void add_string(Text *text, const char *before, const char *string) {
    text_format(text, "%s%s", before, string ? "\"" : "null");
    escape_add(text, ESCAPE_JSON, string ? string : "");
    text_add(text, string ? "\"" : "");
}

static void add_json(Text *text, const Failures *failures, const FailureGroup *group) {
    const FailedObject *example = &failures->objects.items[group->example];
    add_string(text, "{\"kind\":", group->name);
    text_format(text, ",\"count\":%zu,\"histories\":%" PRIu64, group->failures.count, group->histories);
    add_string(text, ",\"example\":", history_of(failures, example)->name);
    add_string(text, ",\"key\":", example->finding.key);
    text_format(text, ",\"size\":%" PRIu64, example->finding.counterexample_size);
    add_string(text, ",\"sentence\":", example->finding.sentence);
    text_add(text, ",\"command\":\"");
    add_command(text, ESCAPE_JSON, failures, example);
    text_add(text, "\"");
    if (group->with_nemesis) {
        text_add(text, ",\"faults\":{");
        for (size_t i = 0; i < group->faults.count; i++) {
            add_string(text, i ? "," : "", group->faults.items[i].name);
            text_format(text, ":%" PRIu64, group->faults.items[i].count);
        }
        text_format(text, "},\"without_fault\":%" PRIu64, group->without_fault);
    }
    text_add(text, "}\n");
}

bool list_kinds_as_json(const Failures *failures, LineWriter *out) {
    for (size_t i = 0; i < failures->groups.count; i++)
        add_json(&out->pending, failures, &failures->groups.items[i]);
    return line_writer_flush(out);
}
