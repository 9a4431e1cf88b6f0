/* The part of a page's data that is about one task: its operations, its counterexample and its order. */
#include "explain/anomaly/words.h"
#include "explain/render/page/data.h"
#include "explain/render/prose.h"
#include "report/verdict.h"

#include <inttypes.h>

enum { SHORTEST_STRING = 48, LONGEST_NAME = 40, NEAR_THE_FAILURE = 400 /* events */ };
/* Added to an Outcome. */
enum { IS_READ = 4, COUNTS_AS_CRASHED = 8 };

typedef struct {
    PageData *data;
    const Explanation *explanation;
    TaskWindow window;
    Index cited; /* the calls of the operations that the counterexample or the shown steps have */
} TaskWriter;

/* Each is VALUE_ABSENT if a label does not have it. They are those of phrase_operation, which would cut them.
 */
typedef struct {
    Value argument, result;
} LabelValues;

static LabelValues values_in_label(const Rules *rules, const Operation *operation) {
    const Function *function = function_of(rules, operation);
    Value argument =
        function && function->has_own_result ? operation->input : value_used_by(function, operation);
    bool is_omitted = !function || explainer_of(rules)->omits_nil_argument
                          ? argument == VALUE_NIL
                          : function->argument == ARGUMENT_NONE;
    return (LabelValues){is_omitted ? VALUE_ABSENT : argument,
                         has_result(rules, operation) ? operation->output : VALUE_ABSENT};
}

static void add_scratch(PageData *data) {
    page_data_number(data, page_string(&data->strings, text_string(&data->scratch)));
    data->json.failed |= data->scratch.failed;
    text_clear(&data->scratch);
}

/* Its name, its argument and its result. A model's own words for it stand as the argument. */
static void add_label(TaskWriter *writer, OperationId id, const Operation *operation) {
    PageData *data = writer->data;
    const Rechecker *rechecker = &writer->explanation->rechecker;
    Text described = {0};
    bool is_described = phrase_as_described(&rechecker->rules, operation, &described);
    phrase_anomaly_label(&writer->explanation->diagnosis.anomaly, id, &data->scratch);
    if (rechecker->object_count > 1) {
        quote_value(rechecker->values, rechecker->objects[id.object].key, &data->scratch);
        text_add(&data->scratch, ": ");
    }
    if (!is_described)
        text_format(&data->scratch, "%.*s", LONGEST_NAME, value_text(rechecker->values, operation->f, NULL));
    add_scratch(data);
    LabelValues values = is_described ? (LabelValues){VALUE_ABSENT, VALUE_ABSENT}
                                      : values_in_label(&rechecker->rules, operation);
    page_data_number(data, is_described ? page_string(&data->strings, text_string(&described))
                                        : page_value(&data->strings, values.argument));
    page_data_number(data, page_value(&data->strings, values.result));
    data->json.failed |= described.failed;
    text_free(&described);
}

static void add_operation(TaskWriter *writer, OperationId id, const Operation *shown, unsigned flags) {
    PageData *data = writer->data;
    const Rechecker *rechecker = &writer->explanation->rechecker;
    const Operation *operation = rechecker_operation(rechecker, id);
    const Function *function = function_of(&rechecker->rules, operation);
    page_data_time(data, operation->call);
    page_data_time(data, operation->completion);
    page_data_number(data, operation->outcome | flags | (function && function->reads_only ? IS_READ : 0));
    page_data_number(data, has_process(data->history, operation)
                               ? page_value(&data->strings, operation->process)
                               : EMPTY_STRING);
    add_label(writer, id, shown);
}

/* Long values may be cut more as the strings use up their budget, but not those that matter most. */
static void allow_strings(PageData *data, bool matters) {
    size_t left = data->string_budget - MIN(data->string_budget, data->strings.lines.length);
    size_t share = left / (matters ? NEAR_THE_FAILURE : data->operations_left + 1);
    data->strings.longest = MIN(MAX(share, (size_t)SHORTEST_STRING), (size_t)LONGEST_STRING);
}

static void add_counterexample(TaskWriter *writer, const TimelineLayout *layout) {
    PageData *data = writer->data;
    const Explanation *explanation = writer->explanation;
    const Bar *bars = layout->bars.items;
    allow_strings(data, true);
    for (size_t i = layout->bars.count - MIN(layout->bars.count, (size_t)RECENT_LONG_STRINGS);
         i < layout->bars.count; i++) {
        LabelValues values = values_in_label(&explanation->rechecker.rules, shown_operation(&bars[i]));
        page_strings_expect(&data->strings, values.result == VALUE_ABSENT ? values.argument : values.result);
    }
    page_data_open(data, "counterexample");
    for (size_t i = 0; i < layout->bars.count; i++) {
        add_operation(writer, bars[i].id, shown_operation(&bars[i]),
                      is_crashed(bars[i].entry) ? COUNTS_AS_CRASHED : 0);
        page_data_number(data, page_string(&data->strings, phrase_note(layout, &bars[i])));
    }
    page_data_close(data);
}

static void add_failure(TaskWriter *writer) {
    PageData *data = writer->data;
    const Explanation *explanation = writer->explanation;
    const Excerpt *minimal = &explanation->diagnosis.minimal;
    page_data_open(data, "failure");
    page_data_time(data, explanation->time);
    page_data_number(data, explanation->diagnosis.is_located
                               ? page_string(&data->strings, phrase_blame(explanation))
                               : EMPTY_STRING);
    if (explanation->diagnosis.is_located)
        phrase_states_at_failure(explanation, &data->scratch);
    add_scratch(data);
    page_data_close(data);
    page_data_open(data, "involved");
    for (size_t i = 0; i < minimal->count; i++) {
        Time call = rechecker_operation(&explanation->rechecker, minimal->items[i].id)->call;
        if (call <= writer->window.to &&
            (call >= writer->window.from || minimal->count <= NEAR_THE_FAILURE)) {
            page_data_number(data, call);
            index_add(&writer->cited, call);
        }
    }
    page_data_close(data);
}

/* Without real time, a step in the window can be that of an operation anywhere. */
static bool shows_step(const TaskWriter *writer, const ShownStep *step, Time call) {
    Time time = keeps_real_time(writer->explanation->rechecker.rules.condition) ? step->after : call;
    return time >= writer->window.from && time <= writer->window.to;
}

static void add_steps(TaskWriter *writer) {
    PageData *data = writer->data;
    const Explanation *explanation = writer->explanation;
    const ShownOrder *order = &explanation->order;
    size_t skipped = explanation->verdict == LINSWEEP_VALID ? 0 : order->total - order->steps.count, last = 0;
    text_format(&data->json, ",\"orderLength\":%zu", order->total);
    page_data_open(data, "steps");
    for (size_t i = 0; i < order->steps.count; i++) {
        const ShownStep *step = &order->steps.items[i];
        Time call = rechecker_operation(&explanation->rechecker, step->id)->call;
        if (!shows_step(writer, step, call))
            continue;
        if (call < writer->window.from)
            index_add(&writer->cited, call);
        data->strings.longest = LONGEST_STRING;
        page_data_number(data, (int64_t)(skipped + i + 1 - last));
        page_data_number(data, call);
        page_data_number(data, step->after - call);
        page_data_number(data, page_string(&data->strings, step->state));
        last = skipped + i + 1;
    }
    page_data_close(data);
}

/* Of an operation that is invoked before the window. */
static bool reaches_window(const TaskWriter *writer, const Operation *operation) {
    if (operation->outcome != OUTCOME_INFO)
        return operation->completion >= writer->window.from;
    return index_find(&writer->cited, operation->call) != INDEX_MISSING;
}

static void add_operations(TaskWriter *writer) {
    PageData *data = writer->data;
    const Rechecker *rechecker = &writer->explanation->rechecker;
    int64_t failure = writer->explanation->time;
    size_t earlier = 0;
    page_data_open(data, "operations");
    for (OperationId id = {0}; id.object < rechecker->object_count; id.object++)
        for (id.operation = 0; id.operation < rechecker->objects[id.object].count; id.operation++) {
            const Operation *operation = rechecker_operation(rechecker, id);
            bool is_earlier = operation->call < writer->window.from;
            if (operation->call > writer->window.to ||
                (is_earlier && !(reaches_window(writer, operation) &&
                                 (earlier < NEAR_THE_FAILURE || operation->completion == failure))))
                continue;
            earlier += is_earlier;
            allow_strings(data, llabs(failure - operation->call) < NEAR_THE_FAILURE);
            add_operation(writer, id, operation, 0);
            data->operations_left -= data->operations_left > 0;
        }
    page_data_close(data);
    if (writer->window.before || writer->window.after)
        text_format(&data->json, ",\"window\":[%" PRIu32 ",%" PRIu32 ",%zu,%zu]", writer->window.from,
                    writer->window.to, writer->window.before - earlier, writer->window.after);
}

void page_data_add_task(PageData *data, const Explanation *explanation, const TimelineLayout *counterexample,
                        size_t operations) {
    TaskWriter writer = {
        .data = data, .explanation = explanation, .window = select_window(explanation, operations)};
    Text *json = &data->json;
    data->strings.longest = LONGEST_STRING;
    text_add(json, json->length && json->bytes[json->length - 1] == '[' ? "" : ",");
    text_format(json, "{\"key\":%" PRIu32 ",\"verdict\":\"%s\"",
                page_value(&data->strings, rechecker_key(&explanation->rechecker)),
                verdict_name(explanation->verdict));
    if (explanation->verdict != LINSWEEP_VALID)
        add_failure(&writer);
    if (counterexample->bars.count)
        add_counterexample(&writer, counterexample);
    if (explanation->order.steps.count)
        add_steps(&writer);
    add_operations(&writer);
    text_add(json, "}");
    json->failed |= writer.cited.failed;
    index_free(&writer.cited);
}
