/* A test case is a history and the options under which to check it. These types are the tests' own: the
 * oracle library uses none of the product's code, since shared code would agree on its own mistakes. Its
 * functions abort when memory runs out. */
#ifndef ORACLE_CASE_H
#define ORACLE_CASE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* A value: a small integer, or NIL. A whole set has a bit for each member. A string of the letters a and b is
 * a leading 1 bit and then a bit for each letter; a negative number stands for a string that has other
 * letters. For a list, see lists.h. */
typedef int Datum;
enum { NIL = INT_MIN, EMPTY_STRING = 1, NEVER = INT_MAX };
enum { MOST_KEYS = 2, MOST_CELLS = 3, MOST_DATA = 4, MOST_MEMBERS = 16 };

/* The models with substeps come last. */
typedef enum {
    MODEL_REGISTER,
    MODEL_CAS_REGISTER,
    MODEL_MUTEX,
    MODEL_COUNTER,
    MODEL_KV,
    MODEL_SET,
    MODEL_FIFO_QUEUE,
    MODEL_UNORDERED_QUEUE,
    MODEL_PRIORITY_QUEUE,
    MODEL_STACK,
    MODEL_MULTI_REGISTER,
    MODEL_LIST_APPEND,
    MODEL_WR,
    MODEL_WRR,
    MODEL_EXCHANGER,
    MODEL_CONCURRENT_QUEUE,
    MODEL_SNAPSHOT_ISOLATION,
    MODEL_COUNT
} ModelId;

/* The order matters to keeps_real_time and splits_by_key. */
typedef enum {
    UNDER_LINEARIZABLE,
    UNDER_SUBSTEP,
    UNDER_INTERVAL,
    UNDER_SET,
    UNDER_QUIESCENT,
    UNDER_SEQUENTIAL,
    UNDER_SERIALIZABLE,
    UNDER_COUNT
} ConditionId;

/* An operation's :f. */
typedef enum {
    F_READ,
    F_WRITE,
    F_CAS,
    F_ACQUIRE,
    F_RELEASE,
    F_ADD,
    F_GET,
    F_PUT,
    F_APPEND,
    F_DELETE,
    F_REMOVE,
    F_CONTAINS,
    F_ENQUEUE,
    F_DEQUEUE,
    F_PUSH,
    F_POP,
    F_PEEK,
    F_DRAIN,
    F_TXN,
    F_WR,
    F_WRR,
    F_EXCHANGE,
    F_SIZE,
    F_ENQUEUE_BULK,
    F_DEQUEUE_BULK
} FunctionId;

typedef enum { ENDS_OK, ENDS_FAILED, ENDS_CRASHED } Ending;

/* The options that say what a history means. */
typedef struct {
    ModelId model;
    ConditionId condition;
    bool exact_nil_reads, observe_failed_cas;
    bool has_initial; /* the object starts with `initial`: as its value, its one item, or its cell 0 */
    Datum initial;
} Rules;

typedef struct {
    int count;
    Datum items[MOST_DATA];
} Data;

/* Step i of a transaction is on cells[i]: it writes or appends in.items[i], or if that is NIL it reads
 * out.items[i]. */
typedef struct {
    int process;
    int call, end; /* positions of events; a crashed operation's end is its :info line, or NEVER */
    FunctionId f;
    Data in, out; /* arguments and results */
    Ending ending;
    int key;
    int cells[MOST_DATA];
} Op;

typedef struct {
    Rules rules;
    bool keyed;
    Op *ops; /* owned; in order of call */
    int count;
    /* Its times are a clock's, and may be equal. Its operations are then intervals, in the order of a
     * file. */
    bool is_clocked;
} TestCase;

extern const char *const model_names[MODEL_COUNT];
extern const char *const condition_names[UNDER_COUNT];

static inline bool has_substeps(ModelId model) { return model >= MODEL_WR; }
static inline bool keeps_real_time(ConditionId condition) { return condition < UNDER_QUIESCENT; }
static inline bool splits_by_key(ConditionId condition) { return condition < UNDER_SEQUENTIAL; }
bool allows(ModelId model, ConditionId condition);
bool takes_initial(ModelId model); /* whether Rules.has_initial may be set */

/* Without substeps, the conditions substep, interval and set are other names for linearizable. */
bool is_alias_of_linearizable(Rules rules);

/* The same rules, starting from a value that the generator also writes. */
Rules with_initial(Rules rules);

void *allocate_zeroed(int count, size_t size);

/* Copies the operations. Their times need only be distinct, since they are replaced by their ranks. */
TestCase case_of(Rules rules, bool keyed, const Op *ops, int count);
/* Copies the operations, into a case that is otherwise like `test`. A clocked one keeps their times. */
TestCase case_like(const TestCase *test, const Op *ops, int count);
void case_free(TestCase *test);

typedef struct {
    const Op *op;
    bool ends; /* a completion, and not an invocation */
} CaseEvent;

/* The events of a case that is not clocked, in order, and then one whose op is NULL. The caller frees the
 * array. */
CaseEvent *case_events(const TestCase *test);

#endif
