/* Under --nil-reads any, a read of nil matches every state, and an object that is valid only for that reason
 * gets a warning. So an object is first read as if such reads were exact. If it passes, or has met none, that
 * settles it. Otherwise it is read again without them. */

typedef struct {
    bool goes_on, exact_nil_reads;
    ObjectStatus status; /* of the last reading, and in the end of the object */
    Word time;
} Readings;

static inline Readings first_reading(bool goes_on) {
    Readings readings = {goes_on, true, OBJECT_UNDECIDED, NONE};
    return readings;
}

/* Takes what a reading came to, and the flags of the actions that it met. */
static inline void next_reading(Readings *readings, ObjectStatus status, Word seen_flags) {
    if (!readings->exact_nil_reads && status == OBJECT_VALID)
        status = readings->status == OBJECT_INVALID ? OBJECT_VALID_BY_NIL : OBJECT_UNDECIDED;
    readings->goes_on = readings->exact_nil_reads && status != OBJECT_VALID && seen_flags & CODE_NIL_READ;
    readings->exact_nil_reads = false;
    readings->status = status;
}
