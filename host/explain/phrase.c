#include "explain/phrase.h"

#include <inttypes.h>

enum { LONGEST_NAME = 40 };

bool has_result(const Rules *rules, const Operation *operation) {
    const Function *function = function_of(rules, operation);
    if (!function || operation->outcome != OUTCOME_OK)
        return false;
    if (explainer_of(rules)->has_result)
        return explainer_of(rules)->has_result(function, operation);
    return function->has_own_result || function->argument == ARGUMENT_NONE;
}

void phrase_call(const Rules *rules, const Operation *operation, Text *text) {
    const Function *function = function_of(rules, operation);
    const char *name = value_text(rules->values, operation->f, NULL);
    text_format(text, "%.*s", LONGEST_NAME, name);
    Value argument =
        function && function->has_own_result ? operation->input : value_used_by(function, operation);
    bool optional = !function || explainer_of(rules)->omits_nil_argument;
    if (optional ? argument != VALUE_NIL : function->argument != ARGUMENT_NONE) {
        text_add(text, " ");
        quote_value(rules->values, argument, text);
    }
}

bool phrase_as_described(const Rules *rules, const Operation *operation, Text *text) {
    const Explainer *explainer = explainer_of(rules);
    return explainer->describe_operation && explainer->describe_operation(rules, operation, text);
}

void phrase_operation(const Rules *rules, const Operation *operation, const char *arrow, Text *text) {
    if (phrase_as_described(rules, operation, text))
        return;
    phrase_call(rules, operation, text);
    if (has_result(rules, operation)) {
        text_format(text, " %s ", arrow);
        quote_value(rules->values, operation->output, text);
    }
}

void phrase_origin(const Rechecker *rechecker, const Operation *operation, Text *text) {
    if (has_process(rechecker->history, operation)) {
        text_add(text, "process ");
        quote_value(rechecker->values, operation->process, text);
        text_add(text, ", ");
    }
    phrase_lines(rechecker->history, operation, text);
}

void phrase_mention(const Rechecker *rechecker, OperationId id, Text *text) {
    const Operation *operation = rechecker_operation(rechecker, id);
    phrase_operation(&rechecker->rules, operation, "->", text);
    text_add(text, " (");
    phrase_origin(rechecker, operation, text);
    text_add(text, operation->outcome == OUTCOME_INFO ? ", crashed)" : ")");
}

void phrase_count(uint64_t count, const char *noun, Text *text) {
    text_format(text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_state(const Rules *rules, Value state, Text *text) {
    if (explainer_of(rules)->quote_state)
        explainer_of(rules)->quote_state(rules, state, text);
    else
        value_print(rules->values, state, text);
}

/* Moves an offset back to where a character begins. */
static size_t at_character(const char *string, size_t offset) {
    while (offset && ((unsigned char)string[offset] & 0xc0) == 0x80)
        offset--;
    return offset;
}

/* Appends three parts of a long string: its start, what is around `place`, and its end. */
static void add_parts(const char *string, size_t length, size_t place, size_t part, Text *text) {
    const size_t starts[] = {0, MIN(place - MIN(place, part / 2), length - part), length - part};
    for (size_t i = 0, done = 0; i < LENGTH(starts); i++) {
        size_t from = MAX(at_character(string, starts[i]), done), to = at_character(string, starts[i] + part);
        text_add(text, from > done ? " ... " : "");
        text_append(text, string + from, MAX(from, to) - from);
        done = MAX(from, to);
    }
}

void phrase_state(const Rules *rules, Value states, size_t index, size_t longest, Text *text) {
    Text own = {0}, other = {0};
    print_state(rules, value_item(rules->values, states, index), &own);
    if (own.length > longest) {
        print_state(rules,
                    value_item(rules->values, states,
                               index ? index - 1 : MIN(value_count(rules->values, states) - 1, 1)),
                    &other);
        size_t same = 0;
        while (same < MIN(own.length, other.length) && own.bytes[same] == other.bytes[same])
            same++;
        add_parts(own.bytes, own.length, same < own.length ? same : own.length - longest / 2, longest / 3,
                  text);
    } else {
        text_add(text, text_string(&own));
    }
    text->failed |= own.failed;
    text_free(&own);
    text_free(&other);
}

const char *phrase_changes(const ExcerptEntry *entry) {
    if (entry->changes & CHANGE_ABRIDGED)
        return "stands for everything before it";
    if (entry->changes & CHANGE_NARROWED)
        return entry->changes & CHANGE_WEAKENED ? "only part of its value; counted as crashed"
                                                : "only part of its value";
    return entry->changes & CHANGE_WEAKENED ? "counted as crashed" : "";
}

const char *phrase_condition(Condition condition) {
    static const char *const adjectives[] = {
        [CONDITION_LINEARIZABLE] = "linearizable",        [CONDITION_SUBSTEP] = "substep-linearizable",
        [CONDITION_INTERVAL] = "interval-linearizable",   [CONDITION_SET] = "set-linearizable",
        [CONDITION_QUIESCENT] = "quiescently consistent", [CONDITION_SEQUENTIAL] = "sequentially consistent",
        [CONDITION_SERIALIZABLE] = "serializable",
    };
    return adjectives[condition];
}
