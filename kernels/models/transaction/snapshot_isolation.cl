/* snapshot-isolation (Hackett et al., "Substep Linearizability", section 7): a snapshot, then a commit.
 *
 * The paper lets a commit through if no key that it writes has a new version since its snapshot. Among
 * transactions that all commit, that says that two writers of a key never overlap between snapshot and
 * commit. So a snapshot locks the keys that it will write, and states need no versions.
 *
 * A crashed transaction that commits does best to do so right after its snapshot, in one step. */
#include "pairs.h"

static inline StepResult model_step(Step step) {
    Transaction t = transaction_of(step.pool, step.action);
    bool crashed = step.action.f == TRANSACTION_CRASHED;
    if (!crashed && step.progress[0])
        return commit(step, t);
    if (!reads_match(step, t))
        return STEP_REFUSED;
    for (Word i = 0; i < t.write_count; i++) {
        if (step.state[t.writes[2 * i]] & VALUE_LOCKED)
            return STEP_REFUSED;
        step.state[t.writes[2 * i]] |= VALUE_LOCKED;
    }
    if (crashed)
        return commit(step, t);
    step.progress[0] = true;
    return STEP_MORE;
}

#define MODEL_GLANCES(step) (transaction_of((step).pool, (step).action).write_count == 0)
