/* A user's model does not say which operations have an argument or a result, so their values must show it. */
#include "models/explainer.h"
#include "models/user/user.h"

static bool has_result(const Function *function, const Operation *operation) {
    return function->reads_only || operation->output != operation->input;
}

/* A read often returns the whole state. */
static void guess_initial(const Effects *effects, Guesses *guesses) {
    guesses_add(guesses, first_read_result(effects));
}

const Explainer user_explainer = {.state = STATE_IS_OPAQUE,
                                  .has_result = has_result,
                                  .omits_nil_argument = true,
                                  .guess_initial = guess_initial};
