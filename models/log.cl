/* An append-only log of any values, whose offsets count from 0.
 *
 *     :append value   returns the offset that the value got
 *     :read offset    returns the values from there on, as a vector. It may stop early, but not before the
 *                     first. With no offset it returns the whole log
 *     :tail           returns the length */
#pragma linsweep operations append read tail
#pragma linsweep read-only read tail
#pragma linsweep state length entries[length]
#pragma linsweep shown-by append read
#pragma linsweep shape read scalar
#pragma linsweep shape tail nil

static StepResult read(Step step) {
    Value offset = input_value(step), values = output_value(step);
    if (!is_nil(values) && !is_vector(values))
        return model_error("a read returns a vector");
    long from = is_nil(offset) ? 0 : integer_of(offset);
    if (from < 0)
        return model_error("an offset is 0 or more");
    long left = max(step.state[STATE_LENGTH] - from, 0L), count = count_of(values);
    if (count > left || count < (is_nil(offset) ? left : min(left, 1L)))
        return done_if(crashed(step));
    for (long i = count - 1; i >= 0; i--)
        if (word_of(item_at(values, i)) != step.state[STATE_ENTRIES + from + i])
            return STEP_REFUSED;
    return STEP_DONE;
}

/* The log never gets shorter. */
#define MODEL_IS_TOO_LATE(step) \
    (step.action.f != OP_READ && integer_of(output_value(step)) < step.state[STATE_LENGTH])

static StepResult model_step(Step step) {
    if (step.action.f == OP_READ)
        return read(step);
    Word length = step.state[STATE_LENGTH];
    if (!crashed(step) && integer_of(output_value(step)) != length)
        return STEP_REFUSED;
    if (step.action.f == OP_APPEND) {
        step.state[STATE_ENTRIES + length] = word_of(input_value(step));
        step.state[STATE_LENGTH]++;
    }
    return STEP_DONE;
}
