/* A register whose version starts at 0, and goes up by one with each change. It takes two kinds of history.
 *
 * As in Jepsen's etcd test, where each value is [version value] and a version of nil is not checked:
 *
 *     :read                        returns [version value]
 *     :write [nil value]           returns [new-version value]
 *     :cas   [nil [old new]]       returns [new-version [old new]]; one that did not match is a :fail
 *
 * And as in a key-value store whose put names the version that it replaces:
 *
 *     :get                         returns [version value]
 *     :put [version value]         returns "OK", :ok or true if that version was current, and otherwise
 *                                  "ErrVersion" or false. "ErrMaybe" stands for either
 *
 * At version 0 the key is missing. A get may then return nil or "ErrNoKey", as may a put that is refused. */
#pragma linsweep operations get put read write cas
#pragma linsweep read-only get read
#pragma linsweep read-only-if put false
#pragma linsweep read-only-if put "ErrVersion"
#pragma linsweep read-only-if put "ErrNoKey"
#pragma linsweep repeatable
#pragma linsweep state version:long value
#pragma linsweep initial [0 nil]
#pragma linsweep constants OK "OK" OK_KEYWORD :ok EMPTY ""
#pragma linsweep constants ERR_VERSION "ErrVersion" ERR_NO_KEY "ErrNoKey" ERR_MAYBE "ErrMaybe"
#pragma linsweep shape get nil [scalar scalar]
#pragma linsweep shape put [scalar scalar]
#pragma linsweep shape read nil [scalar scalar]
#pragma linsweep shape write [scalar scalar]
#pragma linsweep shape cas [scalar [scalar scalar]]

static Value as_pair(Value value) {
    if (!is_vector(value) || count_of(value) != 2)
        model_error("it needs a pair, such as [version value] or [old new]");
    return value;
}

static bool allows(Value seen, long version) { return is_nil(seen) || integer_of(seen) == version; }

static void change(Step step, Value value) {
    store_long(step, STATE_VERSION, load_long(step, STATE_VERSION) + 1);
    step.state[STATE_VALUE] = word_of(value);
}

static StepResult read(Step step) {
    long version = load_long(step, STATE_VERSION);
    Word value = step.state[STATE_VALUE];
    Value result = output_value(step);
    bool is_missing = version == 0 && value == NIL;
    if (is_nil(result) || word_of(result) == ERR_NO_KEY)
        return done_if(is_missing || crashed(step));
    Word seen = word_of(item_at(as_pair(result), 1));
    return done_if(allows(item_at(result, 0), version) && (seen == value || (is_missing && seen == EMPTY)));
}

/* A write or a cas. Its completion has the version, and repeats the rest. */
static StepResult update(Step step) {
    Value pair = as_pair(crashed(step) ? input_value(step) : output_value(step)), value = item_at(pair, 1);
    if (step.action.f == OP_CAS) {
        if (word_of(item_at(as_pair(value), 0)) != step.state[STATE_VALUE])
            return STEP_REFUSED;
        value = item_at(value, 1);
    }
    change(step, value);
    return done_if(allows(item_at(pair, 0), load_long(step, STATE_VERSION)));
}

static StepResult put(Step step) {
    Value pair = as_pair(input_value(step));
    long version = load_long(step, STATE_VERSION);
    bool is_current = integer_of(item_at(pair, 0)) == version;
    switch (crashed(step) ? ERR_MAYBE : word_of(output_value(step))) {
    case ERR_VERSION:
    case FALSE:
        return done_if(!is_current);
    case ERR_NO_KEY:
        return done_if(!is_current && version == 0);
    case OK:
    case OK_KEYWORD:
    case TRUE:
        if (!is_current)
            return STEP_REFUSED;
        break;
    case ERR_MAYBE:
        break;
    default:
        return model_error("a put returns \"OK\", :ok, true, \"ErrVersion\", false, \"ErrNoKey\" or \"ErrMaybe\"");
    }
    if (is_current)
        change(step, item_at(pair, 1));
    return STEP_DONE;
}

/* A version never goes back. */
static bool is_too_late(Step step) {
    Word f = step.action.f, result = word_of(output_value(step));
    if (f == OP_PUT && result != OK && result != OK_KEYWORD && result != TRUE)
        return false;
    Value pair = f == OP_PUT ? input_value(step) : output_value(step);
    if (!is_vector(pair) || !is_integer(item_at(pair, 0)))
        return false;
    long version = load_long(step, STATE_VERSION), seen = integer_of(item_at(pair, 0));
    return f == OP_WRITE || f == OP_CAS ? seen <= version : seen < version;
}

#define MODEL_IS_TOO_LATE(step) is_too_late(step)

static StepResult model_step(Step step) {
    switch (step.action.f) {
    case OP_GET:
    case OP_READ:
        return read(step);
    case OP_PUT:
        return put(step);
    default:
        return update(step);
    }
}
