#include "format.h"

#include "lists.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *function_name(FunctionId f) {
    static const char *const names[] = {"read",   "write",    "cas",     "acquire",      "release",
                                        "add",    "get",      "put",     "append",       "delete",
                                        "remove", "contains", "enqueue", "dequeue",      "push",
                                        "pop",    "peek",     "drain",   "txn",          "wr",
                                        "wrr",    "exchange", "size",    "enqueue-bulk", "dequeue-bulk"};
    return names[f];
}

__attribute__((format(printf, 2, 3))) static void add(ShortText *out, const char *format, ...) {
    size_t length = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + length, sizeof out->text - length, format, arguments);
    va_end(arguments);
}

static void add_datum(ShortText *out, ModelId model, Datum datum) {
    if (datum == NIL) {
        add(out, "nil");
    } else if (model == MODEL_KV && datum < 0) {
        add(out, "\"x%d\"", datum);
    } else if (model == MODEL_KV) {
        add(out, "\"");
        for (int bit = 30 - __builtin_clz((unsigned)datum); bit >= 0; bit--)
            add(out, "%c", 'a' + (datum >> bit & 1));
        add(out, "\"");
    } else {
        add(out, "%d", datum);
    }
}

static void add_vector(ShortText *out, ModelId model, const Data *data) {
    add(out, "[");
    for (int i = 0; i < data->count; i++) {
        add(out, "%s", i ? " " : "");
        add_datum(out, model, data->items[i]);
    }
    add(out, "]");
}

static void add_set(ShortText *out, Datum members) {
    add(out, "#{");
    for (int member = 0; member < MOST_MEMBERS; member++)
        if (members >> member & 1)
            add(out, "%s%d", members & ((1 << member) - 1) ? " " : "", member);
    add(out, "}");
}

static void add_elements(ShortText *out, Datum list) {
    if (list_but_last(list) != NIL) {
        add_elements(out, list_but_last(list));
        add(out, " ");
    }
    add(out, "%d", list_last(list));
}

static void add_list(ShortText *out, Datum list) {
    add(out, "[");
    if (list != NIL)
        add_elements(out, list);
    add(out, "]");
}

/* An empty list is written in both ways. */
static void add_transaction(ShortText *out, ModelId model, const Op *op, bool answered) {
    bool of_lists = model == MODEL_LIST_APPEND;
    add(out, "[");
    for (int i = 0; i < op->in.count; i++) {
        bool reads = op->in.items[i] == NIL;
        Datum datum = (reads && answered ? op->out : op->in).items[i];
        add(out, "%s[:%s %d ", i ? " " : "", reads ? "r" : of_lists ? "append" : "w", op->cells[i]);
        if (of_lists && reads && answered && (datum != NIL || op->process % 2))
            add_list(out, datum);
        else
            add_datum(out, model, datum);
        add(out, "]");
    }
    add(out, "]");
}

ShortText format_value(ModelId model, CaseEvent event) {
    ShortText out = {""};
    const Op *op = event.op;
    bool answered = event.ends && op->ending == ENDS_OK;
    bool lists_items = answered && (op->f == F_DEQUEUE_BULK || op->f == F_DRAIN);
    const Data *data = lists_items || (answered && op->out.count) ? &op->out : &op->in;
    if (op->f == F_TXN)
        add_transaction(&out, model, op, answered);
    else if (op->f == F_CONTAINS)
        add(&out, "[%d %s]", op->in.items[0], !answered ? "nil" : op->out.items[0] ? "true" : "false");
    else if (op->f == F_READ && model == MODEL_SET && answered)
        add_set(&out, op->out.items[0]);
    else if (data->count > 1 || op->f == F_ENQUEUE_BULK || lists_items)
        add_vector(&out, model, data);
    else
        add_datum(&out, model, data->count ? data->items[0] : NIL);
    return out;
}

ShortText format_initial(Rules rules) {
    ShortText out = {""};
    if (rules.model == MODEL_SET)
        add_set(&out, 1 << rules.initial);
    else if (rules.model == MODEL_MULTI_REGISTER || rules.model == MODEL_SNAPSHOT_ISOLATION)
        add(&out, "{0 %d}", rules.initial);
    else if (rules.model == MODEL_LIST_APPEND)
        add(&out, "{0 [%d]}", rules.initial);
    else if (rules.model >= MODEL_FIFO_QUEUE && rules.model <= MODEL_STACK)
        add(&out, "[%d]", rules.initial);
    else
        add_datum(&out, rules.model, rules.initial);
    return out;
}

ShortText format_options(Rules rules) {
    ShortText out = {""};
    add(&out, "--model %s --condition %s%s%s", model_names[rules.model], condition_names[rules.condition],
        rules.exact_nil_reads ? " --nil-reads exact" : "",
        rules.observe_failed_cas ? " --failed-cas observe" : "");
    if (rules.has_initial)
        add(&out, " --initial '%s'", format_initial(rules).text);
    return out;
}

static const char *const endings[] = {"ok", "fail", "info"};

static void print_events(const TestCase *test, const char *first_field, FILE *file) {
    CaseEvent *events = case_events(test);
    for (const CaseEvent *event = events; event->op; event++) {
        const Op *op = event->op;
        fprintf(file, "{%s:process %d, :type :%s, :f :%s, :value %s", first_field, op->process,
                event->ends ? endings[op->ending] : "invoke", function_name(op->f),
                format_value(test->rules.model, *event).text);
        if (test->keyed)
            fprintf(file, ", :key %d", op->key);
        fputs("}\n", file);
    }
    free(events);
}

/* Rewrites the EDN of format_value, in which no string has a space or an n. */
static void print_as_json(ShortText edn, FILE *file) {
    for (const char *letter = edn.text; *letter; letter++) {
        if (*letter == 'n') {
            fputs("null", file);
            letter += strlen("il");
        } else if (*letter == ':') {
            int length = (int)strcspn(letter + 1, " ");
            fprintf(file, "\"%.*s\"", length, letter + 1);
            letter += length;
        } else if (*letter != '#') {
            fputc(*letter == ' ' ? ',' : *letter == '{' ? '[' : *letter == '}' ? ']' : *letter, file);
        }
    }
}

static void print_intervals(const TestCase *test, const char *first_field, FILE *file) {
    for (const Op *op = test->ops; op < test->ops + test->count; op++) {
        fprintf(file, "{%s\"process\":%d,\"f\":\"%s\",\"call\":%d", first_field, op->process,
                function_name(op->f), op->call);
        if (op->end != NEVER)
            fprintf(file, ",\"return\":%d,\"type\":\"%s\"", op->end, endings[op->ending]);
        if (test->keyed)
            fprintf(file, ",\"key\":%d", op->key);
        fputs(",\"input\":", file);
        print_as_json(format_value(test->rules.model, (CaseEvent){op, false}), file);
        fputs(",\"value\":", file);
        print_as_json(format_value(test->rules.model, (CaseEvent){op, true}), file);
        fputs("}\n", file);
    }
}

void case_print(const TestCase *test, FILE *file) {
    (test->is_clocked ? print_intervals : print_events)(test, "", file);
}

void cases_print(const TestCase *cases, int count, FILE *file) {
    for (int i = 0; i < count; i++) {
        ShortText name = {""};
        add(&name, cases[i].is_clocked ? "\"history\":%d," : ":history %d, ", i);
        (cases[i].is_clocked ? print_intervals : print_events)(&cases[i], name.text, file);
    }
}
