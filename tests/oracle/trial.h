/* A history with the options under which to check it, in the tests' own terms. Nothing here, nor in the
 * oracle, the specifications or the maker, uses the product's code. Without memory they abort. */
#ifndef ORACLE_TRIAL_H
#define ORACLE_TRIAL_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* A small integer or NIL. A set is a bit per member. A string is a leading 1, then a bit per letter. */
typedef int Datum;
enum { NIL = INT_MIN, EMPTY_STRING = 1, NEVER = INT_MAX };
enum { MOST_KEYS = 2, MOST_CELLS = 3, MOST_DATA = 4, MOST_MEMBERS = 16 };

typedef enum {
    OF_REGISTER,
    OF_CAS_REGISTER,
    OF_MUTEX,
    OF_COUNTER,
    OF_KV,
    OF_SET,
    OF_FIFO_QUEUE,
    OF_UNORDERED_QUEUE,
    OF_PRIORITY_QUEUE,
    OF_STACK,
    OF_MULTI_REGISTER,
    OF_WR,
    OF_WRR,
    OF_EXCHANGER,
    OF_CONCURRENT_QUEUE,
    OF_SNAPSHOT_ISOLATION,
    OF_COUNT
} Of;

typedef enum {
    UNDER_LINEARIZABLE,
    UNDER_SUBSTEP,
    UNDER_INTERVAL,
    UNDER_SET,
    UNDER_QUIESCENT,
    UNDER_SEQUENTIAL,
    UNDER_SERIALIZABLE,
    UNDER_COUNT
} Under;

typedef enum {
    DO_READ,
    DO_WRITE,
    DO_CAS,
    DO_ACQUIRE,
    DO_RELEASE,
    DO_ADD,
    DO_GET,
    DO_PUT,
    DO_APPEND,
    DO_REMOVE,
    DO_CONTAINS,
    DO_ENQUEUE,
    DO_DEQUEUE,
    DO_PUSH,
    DO_POP,
    DO_TXN,
    DO_WR,
    DO_WRR,
    DO_EXCHANGE,
    DO_SIZE,
    DO_ENQUEUE_BULK,
    DO_DEQUEUE_BULK
} Verb;

typedef enum { ENDS_OK, ENDS_FAILED, ENDS_CRASHED } Ending;

typedef struct {
    Of model;
    Under condition;
    bool exact_nil_reads, observe_failed_cas;
    bool preset; /* the object starts with `initial`: as its value, its one item, or its cell 0 */
    Datum initial;
} Rules;

typedef struct {
    int count;
    Datum items[MOST_DATA];
} Data;

/* Step i of a transaction is on cells[i]: it writes in.items[i], or if that is NIL it reads out.items[i]. */
typedef struct {
    int process;
    int call, end; /* positions of events; a crashed operation's end is its :info line, or NEVER */
    Verb verb;
    Data in, out;
    Ending ending;
    int key;
    int cells[MOST_DATA];
} Op;

typedef struct {
    Rules rules;
    bool keyed;
    Op *ops; /* owned; in order of call */
    int count;
} Trial;

extern const char *const model_names[OF_COUNT];
extern const char *const condition_names[UNDER_COUNT];

static inline bool has_substeps(Of model) { return model >= OF_WR; }
static inline bool composes(Under condition) { return condition < UNDER_SEQUENTIAL; }
bool allows(Of model, Under condition);

void *allocate_zeroed(int count, size_t size);

/* Copies the operations. Their times need only be distinct: they are sorted, and replaced by ranks. */
Trial trial_of(Rules rules, bool keyed, const Op *ops, int count);
void trial_free(Trial *trial);

typedef struct {
    const Op *op;
    bool ends;
} TrialEvent;

/* In order, and then one whose op is NULL. The caller frees them. */
TrialEvent *trial_events(const Trial *trial);

#endif
