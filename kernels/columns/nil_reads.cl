/* Under --nil-reads any, a read of nil matches every state, and an object that is valid only for that reason
 * gets a warning. So an object is first tried as if such reads were exact. If it passes, or the try met no
 * such read, that is the result. Otherwise it is tried again without them:
 *
 *     first try   second try   result
 *     invalid     valid        OBJECT_VALID_BY_NIL
 *     undecided   valid        OBJECT_UNDECIDED, since it is not known whether to warn
 *     either      other        that of the second try */

typedef struct {
    bool needs_another;
    bool exact_nil_reads; /* in the next try */
    ObjectStatus status;  /* of the tries so far */
    Word time;            /* once invalid */
} NilReadTries;

static inline NilReadTries first_try(bool is_worth_trying) {
    NilReadTries tries = {is_worth_trying, true, OBJECT_UNDECIDED, NONE};
    return tries;
}

/* `seen_flags` are those of the actions that the try met. */
static inline void record_try(NilReadTries *tries, ObjectStatus status, Word seen_flags) {
    if (!tries->exact_nil_reads && status == OBJECT_VALID)
        status = tries->status == OBJECT_INVALID ? OBJECT_VALID_BY_NIL : OBJECT_UNDECIDED;
    tries->needs_another = tries->exact_nil_reads && status != OBJECT_VALID && seen_flags & CODE_NIL_READ;
    tries->exact_nil_reads = false;
    tries->status = status;
}
