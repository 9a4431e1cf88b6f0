/* A step's mistake, in words: the operation, what it did, and where in the model. */
#include "models/audit.h"
#include "models/quote.h"
#include "models/user/user.h"
#include "models/user/words.h"

#include <inttypes.h>

typedef struct {
    const Rules *rules;
    const UserModel *model;
    const ModelFault *fault;
    int64_t detail;
    Text *text;
} FaultWriter;

/* Equal operations are one action. The step was that of one which was open when the search had got so far. */
static const Operation *find_operation(const Rules *rules, const ModelFault *fault, Time reached,
                                       const Object *objects, size_t count) {
    const Operation *found = NULL;
    for (const Object *object = objects; object < objects + count; object++)
        for (uint32_t i = 0; i < object->count && (count == 1 || object->key == fault->key); i++) {
            const Operation *operation = &object->operations[i];
            bool is_ok = operation->outcome == OUTCOME_OK;
            if (operation->outcome == OUTCOME_FAIL || operation->input != fault->input ||
                (is_ok ? operation->output : NONE) != fault->output ||
                rules_function(rules, operation->f) != (fault->f & ACTION_FUNCTION_MASK))
                continue;
            if (reached == TIME_NEVER || !is_ok || operation->completion >= reached)
                return operation;
            found = found ? found : operation;
        }
    return found;
}

static void quote_word(const FaultWriter *writer, Word word) {
    Value value = value_of_stable_word(writer->rules, word);
    if (value != VALUE_ABSENT)
        quote_value(writer->rules->values, value, writer->text);
    else if (integer_fits_word((int32_t)word))
        text_format(writer->text, "%" PRId32, (int32_t)word);
    else
        text_add(writer->text, "a vector");
}

/* An index is often the word of a value that the model took for a number. */
static void explain_index(const FaultWriter *writer, int64_t index) {
    if (index != (Word)index && index != (int32_t)index)
        return;
    if (value_of_stable_word(writer->rules, (Word)index) == VALUE_ABSENT)
        return;
    text_add(writer->text, "; that index is the word for ");
    quote_word(writer, (Word)index);
    text_add(writer->text, ", which is not a number");
}

static void say_outside(const FaultWriter *writer) {
    const UserModel *model = writer->model;
    int64_t offset = writer->detail, index = offset / (int64_t)sizeof(Word);
    bool is_progress = offset > PROGRESS_DISTANCE / 2 && offset < PROGRESS_DISTANCE + PROGRESS_DISTANCE / 2;
    const char *what = is_progress ? "progress" : "state";
    Word words = is_progress ? model->progress_words : model->state_words;
    text_format(writer->text, "%s %s[%" PRId64 "], but the %s has %u word%s%s",
                writer->fault->cause == FAULT_READS_OUTSIDE ? "reads" : "writes", what,
                index - (is_progress ? PROGRESS_DISTANCE / (int64_t)sizeof(Word) : 0), what, words,
                words == 1 ? "" : "s",
                model->grows && !is_progress ? ", and one more for each operation that is not read-only"
                                             : "");
    explain_index(writer, index);
}

static void say_wrong_kind(const FaultWriter *writer, const char *kind) {
    text_add(writer->text, "takes ");
    quote_word(writer, (Word)writer->detail);
    text_format(writer->text, " for %s", kind);
}

static void say_too_wide(const FaultWriter *writer) {
    const Values *values = writer->rules->values;
    Words leaves = {0};
    flatten_value(values, writer->detail ? writer->fault->output : writer->fault->input, &leaves);
    size_t i = 0;
    while (i < leaves.count && !is_too_wide(values, leaves.items[i]))
        i++;
    text_add(writer->text, "has the integer ");
    if (i < leaves.count)
        quote_value(values, leaves.items[i], writer->text);
    text_add(writer->text, ", but a word holds from -2^30 to 2^31 - 1; integer_of() reads 64 bits");
    ARRAY_FREE(leaves);
}

static void say_cause(const FaultWriter *writer) {
    static const char *const plain[FAULT_MODEL_LIMIT + 1] = {
        [FAULT_POINTER] = "follows a pointer beyond the variable that it points to",
        [FAULT_WRITES_IN_READ] = "changes the state, but is declared read-only",
        [FAULT_WRITES_IN_COUNT] = "writes the state in MODEL_CHOICES or MODEL_IS_TOO_LATE",
        [FAULT_SUBSTEP_IN_READ] = "returns STEP_MORE, but is declared read-only",
        [FAULT_NO_RETURN] = "reaches the end of a function without a return",
        [FAULT_DIVISION] = "divides by zero"};
    Text *text = writer->text;
    switch (writer->fault->cause) {
    case FAULT_READS_OUTSIDE:
    case FAULT_WRITES_OUTSIDE:
        say_outside(writer);
        break;
    case FAULT_INDEX:
        text_format(text, "uses the index %" PRId64 ", which is outside its array", writer->detail);
        explain_index(writer, writer->detail);
        break;
    case FAULT_ENDLESS:
        text_format(text, "is in an endless loop, or else needs more than '#pragma linsweep loop-turns %u'",
                    writer->model->most_turns);
        break;
    case FAULT_BAD_RESULT:
        text_format(text,
                    "returns %" PRId64 " from model_step, and not STEP_DONE, STEP_REFUSED or done_if(...)",
                    writer->detail);
        break;
    case FAULT_CHOICES:
        text_format(text, "has %" PRId64 " choices, but may have at most %d", writer->detail, MOST_CHOICES);
        break;
    case FAULT_NOT_AN_INTEGER:
        say_wrong_kind(writer, "an integer");
        break;
    case FAULT_NOT_A_COLLECTION:
        say_wrong_kind(writer, "a collection");
        break;
    case FAULT_NOT_A_MAP:
        say_wrong_kind(writer, "a map");
        break;
    case FAULT_TOO_WIDE:
        say_too_wide(writer);
        break;
    case FAULT_MODEL_ERROR:
    case FAULT_MODEL_LIMIT:
        text_format(text, "cannot be checked: %s", writer->model->source.messages.items[writer->detail]);
        break;
    default:
        text_add(text, plain[writer->fault->cause]);
    }
}

void quote_operation(const Values *values, const Operation *operation, Text *text) {
    quote_value(values, operation->f, text);
    if (operation->input != VALUE_NIL) {
        text_add(text, " ");
        quote_value(values, operation->input, text);
    }
    if (operation->outcome != OUTCOME_OK) {
        text_add(text, " (crashed)");
    } else if (operation->output != operation->input) {
        text_add(text, " -> ");
        quote_value(values, operation->output, text);
    }
}

/* The record comes from a device, which may itself be at fault. */
static bool makes_sense(const UserModel *model, const ModelFault *fault) {
    return fault->cause <= FAULT_MODEL_LIMIT && site_file(fault->site) < model->source.files.count &&
           (fault->cause < FAULT_MODEL_ERROR ||
            (!fault->detail_high && fault->detail_low < model->source.messages.count));
}

bool describe_model_fault(const Rules *rules, const ModelFault *fault, Time reached, const Object *objects,
                          size_t count, Fault *described) {
    FaultWriter writer = {rules, user_model(rules->model), fault,
                          (int64_t)((uint64_t)fault->detail_high << 32 | fault->detail_low),
                          &described->message};
    const Operation *operation = find_operation(rules, fault, reached, objects, count);
    text_clear(writer.text);
    described->time = !operation                                        ? TIME_NEVER
                      : fault->cause == FAULT_TOO_WIDE && writer.detail ? operation->completion
                                                                        : operation->call;
    if (!operation || !makes_sense(writer.model, fault)) {
        text_format(writer.text, "a step of %s failed", rules->model->info.name);
        return false;
    }
    text_add(writer.text, "the step of ");
    quote_operation(rules->values, operation, writer.text);
    text_add(writer.text, " ");
    say_cause(&writer);
    text_format(writer.text, " (%s", writer.model->source.files.items[site_file(fault->site)]);
    if (site_line(fault->site))
        text_format(writer.text, ":%u", site_line(fault->site));
    text_add(writer.text, ")");
    return fault->cause == FAULT_TOO_WIDE || fault->cause == FAULT_MODEL_LIMIT;
}
