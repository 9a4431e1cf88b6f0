/* A reentrant lock with owners and fencing tokens, as in Jepsen's Hazelcast tests.
 *
 *     :acquire   returns {:client "n1", :fence 5}. Its owner may acquire it again, and gets the same fence
 *     :release   returns {:client "n1"}. Only its owner may
 *
 * Each new owner's fence is greater than all before. A fence of 0 or less, or none, is not checked. An
 * attempt that was turned down is a :fail.
 *
 * An invocation's value may be a map with the :client. If it is anything else, such as a request's id, then a
 * crashed operation may have been any client's.
 *
 * An owner may hold the lock twice, as in those tests. --initial '{:limit 5}' changes that, and 0 is no limit. */
#pragma linsweep operations acquire release
#pragma linsweep repeatable
#pragma linsweep state owner holds fence:long highest-fence:long limit
#pragma linsweep initial {:owner nil, :limit 2}
#pragma linsweep constants CLIENT :client FENCE :fence
#pragma linsweep shown-by acquire
#pragma linsweep shown-by release
#pragma linsweep shape acquire scalar {}
#pragma linsweep shape release scalar {}

static Value field_if_any(Value value, Word key) { return is_map(value) ? field_of(value, key) : value_nil(); }

/* NIL if it is not known. */
static Word client_of(Step step) {
    Word client = word_of(field_if_any(output_value(step), CLIENT));
    if (client == NIL)
        client = word_of(field_if_any(input_value(step), CLIENT));
    if (client == NIL && !crashed(step))
        model_error("it needs a value such as {:client \"n1\", :fence 5}");
    return client;
}

/* The first fence that an owner is seen to get must be new, and its later ones the same. */
static bool take_fence(Step step) {
    Value given = field_if_any(output_value(step), FENCE);
    long fence = is_nil(given) ? 0 : integer_of(given), held = load_long(step, STATE_FENCE);
    if (fence <= 0 || held)
        return fence <= 0 || fence == held;
    bool is_new = fence > load_long(step, STATE_HIGHEST_FENCE);
    store_long(step, STATE_FENCE, fence);
    store_long(step, STATE_HIGHEST_FENCE, fence);
    return is_new;
}

static StepResult model_step(Step step) {
    global Word *state = step.state;
    Word client = client_of(step), holds = state[STATE_HOLDS];
    Word owner = holds ? state[STATE_OWNER] : NIL;
    if (client != NIL && owner != NIL && client != owner)
        return STEP_REFUSED;
    state[STATE_OWNER] = client == NIL ? owner : client;
    if (step.action.f == OP_ACQUIRE) {
        state[STATE_HOLDS]++;
        return done_if((!state[STATE_LIMIT] || holds < state[STATE_LIMIT]) && take_fence(step));
    }
    if (--state[STATE_HOLDS] == 0) {
        state[STATE_OWNER] = NIL;
        store_long(step, STATE_FENCE, 0);
    }
    return done_if(holds > 0);
}
