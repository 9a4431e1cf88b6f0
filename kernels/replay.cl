/* Runs a given order of steps through the model, with no search and none of its rules. */

#ifdef WITH_REPLAY
KERNEL(1)
void replay(global const Word *input, global Word *space, global Word *results, Word from, Word to) {
    global const Replay *header = (global const Replay *)input;
    global const ReplayStep *steps = (global const ReplayStep *)(input + header->steps);
    for (Word i = from; i < to; i++) {
        Step step = {steps[i].action, space, space + steps[i].progress, input + header->pool,
                     steps[i].choice};
        results[i] = step.choice < MODEL_CHOICES(step) ? model_step(step) : STEP_REFUSED;
        if (results[i] == STEP_REFUSED)
            return;
    }
}
#endif
