/* Runs a given order of steps through the model, with no search and none of its rules. This checks a witness
 * by code that shares nothing with the sweep that found it. It also takes unrelated single steps, so that a
 * search on the host can use a model that only a device can run. */

#ifdef WITH_REPLAY
static void take_replay_trial(global Trial *trial, global const Word *input, global Word *space,
                              global ModelFault *fault) {
    Step step = {trial->action,       space + trial->state, space + trial->progress,
                 input + trial->pool, trial->choice,        fault};
    trial->is_too_late = MODEL_IS_TOO_LATE(step);
    trial->choices = MODEL_CHOICES(step);
    trial->result = step.choice < trial->choices ? model_step(step) : STEP_REFUSED;
}

KERNEL(1)
void replay(global const Word *input, global Word *space, global Word *control, Word count, Word budget,
            Word stamp) {
    (void)count, (void)budget;
    global Replay *record = (global Replay *)control;
    if (!record_is_current(&record->header, input, stamp))
        return;
    global const ReplayStep *steps = (global const ReplayStep *)(input + record->steps);
    for (Word i = record->from; i < record->to; i++) {
        Step step = {steps[i].action,      space,           space + steps[i].progress,
                     input + record->pool, steps[i].choice, &record->fault};
        StepResult result = step.choice < MODEL_CHOICES(step) ? model_step(step) : STEP_REFUSED;
        space[record->results + i] = result;
        if (result == STEP_REFUSED)
            break;
    }
    for (Word i = 0; i < record->trials; i++) {
        take_replay_trial((global Trial *)space + i, input, space, &record->fault);
        if (MODEL_HAS_FAULTS && record->fault.cause)
            record->trials = i;
    }
    record_mark_done(&record->header);
}
#endif
