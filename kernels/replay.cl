/* Runs a given order of steps through the model, with no search and none of its rules. This checks a witness
 * by code that shares nothing with the sweep that found it. */

#ifdef WITH_REPLAY
KERNEL(1)
void replay(global const Word *input, global Word *space, global Word *control, Word count, Word budget,
            Word stamp) {
    (void)count, (void)budget;
    global Replay *record = (global Replay *)control;
    if (!record_is_current(&record->header, input, stamp))
        return;
    global const ReplayStep *steps = (global const ReplayStep *)(input + record->steps);
    for (Word i = record->from; i < record->to; i++) {
        Step step = {steps[i].action, space, space + steps[i].progress, input + record->pool,
                     steps[i].choice};
        StepResult result = step.choice < MODEL_CHOICES(step) ? model_step(step) : STEP_REFUSED;
        space[record->results + i] = result;
        if (result == STEP_REFUSED)
            break;
    }
    record_mark_done(&record->header);
}
#endif
