/* Follows a built-in model in a translation unit of its own, and lets a search on the host call its step and
 * its hooks directly. It is C only: device/kernels.h declares HostSteps, and HOST_STEPS is the name for this
 * model's. hooks.cl says what each hook means. */
#include "device/kernels.h"

static inline Step step_from_host(const HostStep *step) {
    return (Step){step->action, step->state, step->progress, step->pool, step->choice, NULL};
}

static StepResult host_take(const HostStep *step) { return model_step(step_from_host(step)); }

#ifdef MODEL_CHOICES
static Word host_choices(const HostStep *given) {
    Step step = step_from_host(given);
    (void)step;
    return MODEL_CHOICES(step);
}
#else
#define host_choices NULL
#endif

#ifdef MODEL_GLANCES
static bool host_glances(const HostStep *given) {
    Step step = step_from_host(given);
    return MODEL_GLANCES(step);
}
#else
#define host_glances NULL
#endif

#ifdef MODEL_SERVES
static bool host_serves(const HostStep *given, const Action *other) {
    Step step = step_from_host(given);
    (void)other;
    return MODEL_SERVES(step, *other);
}
#else
#define host_serves NULL
#endif

#ifdef MODEL_DOOMS
static bool host_dooms(const HostStep *given, const Action *other) {
    Step step = step_from_host(given);
    (void)other;
    return MODEL_DOOMS(step, *other);
}
#else
#define host_dooms NULL
#endif

const HostSteps HOST_STEPS = {host_take, host_choices, host_glances, host_serves, host_dooms};
