#include "spelling.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *verb_name(Verb verb) {
    static const char *const names[] = {
        "read",   "write",  "cas",      "acquire", "release",      "add",         "get", "put",
        "append", "remove", "contains", "enqueue", "dequeue",      "push",        "pop", "txn",
        "wr",     "wrr",    "exchange", "size",    "enqueue-bulk", "dequeue-bulk"};
    return names[verb];
}

__attribute__((format(printf, 2, 3))) static void add(Spelling *spelling, const char *format, ...) {
    size_t length = strlen(spelling->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spelling->text + length, sizeof spelling->text - length, format, arguments);
    va_end(arguments);
}

static void add_datum(Spelling *spelling, Of model, Datum datum) {
    if (datum == NIL) {
        add(spelling, "nil");
    } else if (model == OF_KV) {
        add(spelling, "\"");
        for (int bit = 30 - __builtin_clz((unsigned)datum); bit >= 0; bit--)
            add(spelling, "%c", 'a' + (datum >> bit & 1));
        add(spelling, "\"");
    } else {
        add(spelling, "%d", datum);
    }
}

static void add_vector(Spelling *spelling, Of model, const Data *data) {
    add(spelling, "[");
    for (int i = 0; i < data->count; i++) {
        add(spelling, "%s", i ? " " : "");
        add_datum(spelling, model, data->items[i]);
    }
    add(spelling, "]");
}

static void add_set(Spelling *spelling, Datum members) {
    add(spelling, "#{");
    for (int member = 0; member < MOST_MEMBERS; member++)
        if (members >> member & 1)
            add(spelling, "%s%d", members & ((1 << member) - 1) ? " " : "", member);
    add(spelling, "}");
}

static void add_transaction(Spelling *spelling, const Op *op, bool answered) {
    add(spelling, "[");
    for (int i = 0; i < op->in.count; i++) {
        bool reads = op->in.items[i] == NIL;
        add(spelling, "%s[:%s %d ", i ? " " : "", reads ? "r" : "w", op->cells[i]);
        add_datum(spelling, OF_MULTI_REGISTER, (reads && answered ? op->out : op->in).items[i]);
        add(spelling, "]");
    }
    add(spelling, "]");
}

Spelling spell_value(Of model, TrialEvent event) {
    Spelling spelling = {""};
    const Op *op = event.op;
    bool answered = event.ends && op->ending == ENDS_OK;
    const Data *data = answered && (op->out.count || op->verb == DO_DEQUEUE_BULK) ? &op->out : &op->in;
    if (op->verb == DO_TXN)
        add_transaction(&spelling, op, answered);
    else if (op->verb == DO_CONTAINS)
        add(&spelling, "[%d %s]", op->in.items[0], !answered ? "nil" : op->out.items[0] ? "true" : "false");
    else if (op->verb == DO_READ && model == OF_SET && answered)
        add_set(&spelling, op->out.items[0]);
    else if (data->count > 1 || op->verb == DO_ENQUEUE_BULK || (op->verb == DO_DEQUEUE_BULK && answered))
        add_vector(&spelling, model, data);
    else
        add_datum(&spelling, model, data->count ? data->items[0] : NIL);
    return spelling;
}

Spelling spell_initial(Rules rules) {
    Spelling spelling = {""};
    if (rules.model == OF_SET)
        add_set(&spelling, 1 << rules.initial);
    else if (rules.model == OF_MULTI_REGISTER || rules.model == OF_SNAPSHOT_ISOLATION)
        add(&spelling, "{0 %d}", rules.initial);
    else if (rules.model >= OF_FIFO_QUEUE && rules.model <= OF_STACK)
        add(&spelling, "[%d]", rules.initial);
    else
        add_datum(&spelling, rules.model, rules.initial);
    return spelling;
}

Spelling spell_options(Rules rules) {
    Spelling spelling = {""};
    add(&spelling, "--model %s --condition %s%s%s", model_names[rules.model],
        condition_names[rules.condition], rules.exact_nil_reads ? " --nil-reads exact" : "",
        rules.observe_failed_cas ? " --failed-cas observe" : "");
    if (rules.preset)
        add(&spelling, " --initial '%s'", spell_initial(rules).text);
    return spelling;
}

void trial_print(const Trial *trial, FILE *file) {
    static const char *const endings[] = {"ok", "fail", "info"};
    TrialEvent *events = trial_events(trial);
    for (const TrialEvent *event = events; event->op; event++) {
        const Op *op = event->op;
        fprintf(file, "{:process %d, :type :%s, :f :%s, :value %s", op->process,
                event->ends ? endings[op->ending] : "invoke", verb_name(op->verb),
                spell_value(trial->rules.model, *event).text);
        if (trial->keyed)
            fprintf(file, ", :key %d", op->key);
        fputs("}\n", file);
    }
    free(events);
}
