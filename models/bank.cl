/* Accounts that are numbered from 0 to 15, as in Jepsen's bank test.
 *
 *     :transfer {:from 0, :to 1, :amount 3}   or [0 1 3]. It needs the amount to be there. One that was turned
 *                                             down is a :fail, or returns false if the amount was not there
 *     :read                                   returns {0 2, 1 8} or [2 8]. An account that it lacks holds 0
 *
 * --initial '{0 5, 1 5}' or '[5 5]' gives the first balances. Without it they are whatever explains the first
 * read, so that read's total is not checked.
 *
 * If balances may go below zero, give --initial '{:balances [5 5], :overdraft true}', or without balances
 * '{:unknown true, :overdraft true}'. */
#pragma linsweep operations transfer read
#pragma linsweep read-only-after-first read
#pragma linsweep state balances:long[16] unknown overdraft
#pragma linsweep state lowest:long[16]
#pragma linsweep initial {:unknown true}
#pragma linsweep constants FROM :from TO :to AMOUNT :amount
#pragma linsweep shape transfer {} [scalar scalar scalar]
#pragma linsweep shape read nil

/* Until the first read, a balance is only the change so far, and `lowest` is the least that it has been. */
enum { ACCOUNTS = 16 };

static long balance(Step step, Word account) { return load_long(step, STATE_BALANCES + 2 * account); }
static long lowest(Step step, Word account) { return load_long(step, STATE_LOWEST + 2 * account); }
static bool is_unknown(Step step) { return step.state[STATE_UNKNOWN] == TRUE; }
static bool allows_overdraft(Step step) { return step.state[STATE_OVERDRAFT] == TRUE; }

static Word as_account(long number) {
    if (number < 0 || number >= ACCOUNTS)
        model_limit("accounts are numbered from 0 to 15; for up to 64, raise each 16 in a copy of the model");
    return (Word)number;
}

static void add(Step step, Word account, long amount) {
    long before = balance(step, account), sum = add_sat(before, amount);
    if (sum - before != amount)
        model_limit("a balance does not fit 64 bits");
    store_long(step, STATE_BALANCES + 2 * account, sum);
    if (is_unknown(step) && !allows_overdraft(step))
        store_long(step, STATE_LOWEST + 2 * account, min(lowest(step, account), sum));
}

static long argument(Step step, Word key, Word index) {
    Value given = input_value(step);
    if (!is_map(given) && !(is_vector(given) && count_of(given) == 3))
        model_error("it needs a value such as {:from 0, :to 1, :amount 3}");
    return integer_of(is_map(given) ? field_of(given, key) : item_at(given, index));
}

static StepResult transfer(Step step) {
    Word from = as_account(argument(step, FROM, 0)), to = as_account(argument(step, TO, 1));
    long amount = argument(step, AMOUNT, 2);
    if (amount < 0)
        return model_error("an amount is 0 or more");
    bool is_covered = allows_overdraft(step) || is_unknown(step) || balance(step, from) >= amount;
    if (word_of(output_value(step)) == FALSE)
        return is_unknown(step) ? model_limit("it was turned down before any read, so give --initial")
                                : done_if(!is_covered);
    if (!is_covered)
        return STEP_REFUSED;
    add(step, from, -amount);
    add(step, to, amount);
    return STEP_DONE;
}

/* The first read gives each account its balance, which is possible if it cannot have been below zero. */
static bool agrees(Step step, Word account, long seen) {
    long known = balance(step, account), least = lowest(step, account);
    if (!is_unknown(step))
        return seen == known;
    store_long(step, STATE_BALANCES + 2 * account, seen);
    store_long(step, STATE_LOWEST + 2 * account, 0);
    return allows_overdraft(step) || seen >= sub_sat(known, least);
}

static StepResult read(Step step) {
    if (crashed(step))
        return STEP_REFUSED;
    Value seen = output_value(step);
    ulong listed = 0;
    for (Word i = 0; i < count_of(seen); i++) {
        Word account = as_account(is_map(seen) ? integer_key_at(seen, i) : i);
        if (is_nil(item_at(seen, i)) || !agrees(step, account, integer_of(item_at(seen, i))))
            return STEP_REFUSED;
        listed |= 1UL << account;
    }
    for (Word account = 0; account < ACCOUNTS; account++)
        if (!(listed >> account & 1) && !agrees(step, account, 0))
            return STEP_REFUSED;
    if (is_unknown(step))
        step.state[STATE_UNKNOWN] = FALSE;
    return STEP_DONE;
}

static StepResult model_step(Step step) { return step.action.f == OP_READ ? read(step) : transfer(step); }
