/* A register with a version, as stores with optimistic locking have.
 *
 *     :get                   returns [version value]
 *     :put [version value]   returns whether that version was the current one; if so, the next one begins
 *
 *     linsweep check --model examples/versioned_register.cl examples/versioned_register.edn */
#pragma linsweep operations get put
#pragma linsweep read-only get
#pragma linsweep read-only-if put false
#pragma linsweep state 2
#pragma linsweep initial [0 nil]

enum { VERSION, VALUE };

static StepResult model_step(Step step) {
    global Word *state = step.state;
    if (step.action.f == OP_GET)
        return done_if(returned(step, VERSION, state[VERSION]) && returned(step, VALUE, state[VALUE]));

    bool current = input(step, VERSION) == state[VERSION];
    if (current) {
        state[VERSION]++;
        state[VALUE] = input(step, VALUE);
    }
    return done_if(returned(step, 0, current ? TRUE : FALSE));
}
