/* linsweep: checks concurrent histories for linearizability, in bulk, on OpenCL devices.
 *
 * Make options, make a checker from them, then give it files (linsweep_check_paths) or histories built in
 * memory (linsweep_check_batch). Results come back through a listener, in input order.
 *
 * Ownership: each *_new has a *_free, which accepts NULL. Arguments are copied where they must be kept.
 * Threading: a handle belongs to one thread at a time, except where a function says otherwise. Separate
 *            handles are independent. A checker runs threads of its own while a call is in progress.
 * Failure:   the library never prints or exits. A status says whether a call worked; a verdict says whether
 *            a history is correct. A malformed history is a result, not a failed call.
 * Growth:    structures that the library hands out by pointer only gain fields, at their end. */
#ifndef LINSWEEP_H
#define LINSWEEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

const char *linsweep_version(void);

/* ---- Status ---- */

typedef enum {
    LINSWEEP_OK = 0,
    LINSWEEP_BAD_USAGE = 1,     /* an option or argument makes no sense */
    LINSWEEP_BAD_INPUT = 2,     /* there is no history to work on */
    LINSWEEP_DEVICE_FAILED = 3, /* the device is absent, lost, or cannot build the kernels */
    LINSWEEP_NO_MEMORY = 4,
    LINSWEEP_OUTPUT_FAILED = 5,
    LINSWEEP_CANCELLED = 6,
    LINSWEEP_INTERNAL_ERROR = 7,
    LINSWEEP_MODEL_FAILED = 8 /* a step of a linsweep_model failed, or broke the model's promise */
} linsweep_status;

/* Receives the reason when a call fails. Every such argument may be NULL. */
typedef struct {
    char message[2048];
} linsweep_error;

/* ---- Options ---- */

typedef struct linsweep_options linsweep_options;

linsweep_options *linsweep_options_new(void); /* NULL without memory */
void linsweep_options_free(linsweep_options *options);

/* Names and values are those of the command line: "model", "condition", "initial", "keys", "nil-reads",
 * "failed-cas", "format", "field" (each call adds one NAME=PATH), "merge", "verify" and "trace" ("true" or
 * "false"), "device", "timeout", "memory", "jobs", "shard" and "tune". Six more shape the results:
 *   "sentences"   how many failures, from the start of a run, get a sentence and hints, or "all": "0".
 *   "hints"       how many of those get hints, which cost far more than a sentence: "all".
 *   "kinds"       "true" gives each of those its kind too, and puts that and the sentence in JSON: "false".
 *   "page"        "false" spares explaining the time for LINSWEEP_AS_HTML, which it then lacks: "true".
 *   "json"        "true" gives each result its line of JSON, written on the checker's threads: "false".
 *   "omit-valid"  after so many histories of a run, one that is valid and has no warning is only counted, in
 *                 the stats, unless the model is "auto": "never". */
linsweep_status linsweep_options_set(linsweep_options *options, const char *name, const char *value,
                                     linsweep_error *error);

/* ---- Results ---- */

typedef enum { LINSWEEP_VALID, LINSWEEP_INVALID, LINSWEEP_UNKNOWN, LINSWEEP_ERROR } linsweep_verdict;

/* An object that is invalid, or that could not be decided. */
typedef struct {
    const char *key;      /* EDN text, or NULL where there are no keys */
    int64_t event;        /* a position among the history's records, from 0; or -1 */
    int64_t line;         /* that record's line, from 1; or -1 */
    const char *reason;   /* unknown only: "timeout", "memory" or "limit" */
    uint32_t open;        /* unknown only: live operations open at that event */
    uint32_t crashed;     /* unknown only: crashed operations invoked before it */
    const char *sentence; /* invalid only: what went wrong; or NULL */
    const char *file;     /* the file of that record, if the history was merged from several; or NULL */
    /* With a sentence: the completion that it speaks of, as `event`, `line` and `file`. A closer look may
     * have found it to be another than the one that the search stopped at. The line is -1 if all records
     * share one. */
    int64_t sentence_event, sentence_line;
    const char *sentence_file;
    const char *const *hints; /* likely mistakes in the test or the options, each confirmed by checking */
    size_t hint_count;
    const char *limit; /* with the reason "limit": which one, in words; or NULL */
    /* With the option "kinds", or from linsweep_explain: "stale-read", for one. Otherwise it is NULL, and the
     * fields after it are zero. For a model of your own it holds the name of an operation. */
    const char *kind;
    uint64_t counterexample_size; /* in operations */
    /* Those of the nemesis that were active while the operation to blame was open, such as "partition". It is
     * NULL if the history has no nemesis. */
    const char *const *faults;
    size_t fault_count;
} linsweep_finding;

/* What a finding's kind means, in a line; NULL if it is no kind. It lives as long as the process. */
const char *linsweep_failure_meaning(const char *kind);

typedef struct {
    const char *history;
    linsweep_verdict verdict;
    uint64_t operations, objects;
    const linsweep_finding *const *invalid;
    size_t invalid_count;
    const linsweep_finding *const *unknown;
    size_t unknown_count;
    const char *const *warnings;
    size_t warning_count;
    const char *error_message; /* LINSWEEP_ERROR only */
    int64_t error_line;        /* or -1 */
    double seconds;            /* of search spent on this history; a share of its batch's, if it was easy */
    const char *json;          /* with the option "json": what linsweep_result_json would write; or NULL */
    size_t json_length;
    const char *model;  /* under the model "auto": the one that was chosen; or NULL */
    const char *trace;  /* with the option "trace": the steps of a .cl model, one to a line; or NULL */
    double own_seconds; /* the part of `seconds` that was timed for this history alone */
} linsweep_result;

/* What can settle an object. */
typedef enum {
    LINSWEEP_BY_INSPECTION, /* nothing was left to search */
    LINSWEEP_BY_MONITOR,
    LINSWEEP_BY_DENSE, /* the column kernels: the bitmap or the list */
    LINSWEEP_BY_LANE,
    LINSWEEP_BY_GROUP,
    LINSWEEP_BY_WIDE,
    LINSWEEP_SETTLER_COUNT
} linsweep_settler;

/* Totals over a checker's life. Seconds are summed over threads, so they can exceed the elapsed time. */
typedef struct {
    uint64_t histories, operations, objects;
    uint64_t settled[LINSWEEP_SETTLER_COUNT];
    uint64_t configurations; /* kept by the lane, group and wide kernels */
    double reading_seconds, encoding_seconds, transfer_seconds, kernel_seconds, startup_seconds;
    double progress;    /* the share of the current call's input that is done, or -1 if that is not known */
    const char *device; /* what did the work; valid until the next call on the checker */
    const char *notice; /* one line for the user, such as why no OpenCL device was used; or NULL */
    uint64_t omitted_histories, omitted_operations; /* those that the option "omit-valid" kept back */
    /* With the option "verify": invalid objects that a plain search refuted too, and those too large for
     * it. */
    uint64_t confirmed, unconfirmed;
} linsweep_stats;

/* Callbacks come one at a time, from any thread; what they receive is valid until they return. Any may be
 * NULL. `result` and `progress` return false to stop the run with LINSWEEP_CANCELLED. */
typedef struct {
    void *context;
    bool (*result)(void *context, const linsweep_result *result);
    /* After each batch of results, and a few times a second while none is ready. A good time to flush. */
    bool (*progress)(void *context, const linsweep_stats *stats);
    /* True to pass over a history without searching it. Unlike the others, it is called from several threads
     * at once, in no particular order. `ordinal` counts the call's histories in input order, from 0. */
    bool (*skip)(void *context, uint64_t ordinal, const char *history);
} linsweep_listener;

/* Writes a result as one line of JSON, newline included. Returns the length that it needs, like snprintf. */
size_t linsweep_result_json(const linsweep_result *result, char *buffer, size_t size);

/* ---- Checking ---- */

typedef struct linsweep_checker linsweep_checker;

/* Fails on options that contradict each other, and on a device that was named and is absent. */
linsweep_status linsweep_checker_new(const linsweep_options *options, linsweep_checker **made,
                                     linsweep_error *error);
/* Waits for a driver that is still starting or compiling in the background, as no other call does. */
void linsweep_checker_free(linsweep_checker *checker);

/* A path is a file, a folder, an archive, a pack, or "-" for standard input. */
linsweep_status linsweep_check_paths(linsweep_checker *checker, const char *const *paths, size_t count,
                                     const linsweep_listener *listener, linsweep_error *error);

/* Checks the history in a file that is still being written, or on standard input if `path` is "-". Open
 * operations count as crashed. The listener gets one result: as soon as a violation is certain, or else the
 * verdict so far at the end of a pipe or of the history. Its `progress` gets a notice of what is waited for.
 *
 * A first linsweep_cancel has what was written by then checked, for up to 5 seconds, and the call returns
 * LINSWEEP_OK with that result. A second ends it at once, as unknown. Input that cannot be followed, and a
 * condition that a prefix cannot refute, are LINSWEEP_BAD_USAGE. */
linsweep_status linsweep_follow(linsweep_checker *checker, const char *path,
                                const linsweep_listener *listener, linsweep_error *error);

/* Ends the call in progress, and any later one, with LINSWEEP_CANCELLED. Safe from any thread, and from a
 * signal handler. */
void linsweep_cancel(linsweep_checker *checker);

/* Valid until the next call on the checker. */
const linsweep_stats *linsweep_checker_stats(linsweep_checker *checker);

/* ---- Histories in memory ---- */

typedef struct linsweep_batch linsweep_batch;

/* A value means something only to the batch that made it, until that is checked or cleared. */
typedef uint32_t linsweep_value;
#define LINSWEEP_NIL ((linsweep_value)0)

typedef enum { LINSWEEP_COMPLETED_OK, LINSWEEP_COMPLETED_FAIL, LINSWEEP_COMPLETED_INFO } linsweep_completion;

linsweep_batch *linsweep_batch_new(void); /* NULL without memory */
void linsweep_batch_free(linsweep_batch *batch);
void linsweep_batch_clear(linsweep_batch *batch);

/* If one of these runs out of memory, the batch's next call that returns a status says so. */
linsweep_value linsweep_boolean(linsweep_batch *batch, bool truth);
linsweep_value linsweep_integer(linsweep_batch *batch, int64_t number);
linsweep_value linsweep_string(linsweep_batch *batch, const char *text, size_t length);
linsweep_value linsweep_keyword(linsweep_batch *batch, const char *name);
linsweep_value linsweep_vector(linsweep_batch *batch, const linsweep_value *items, size_t count);
linsweep_value linsweep_set(linsweep_batch *batch, const linsweep_value *items, size_t count);
/* `items` holds a key and then its value, `count` times. No two keys may be equal. */
linsweep_value linsweep_map(linsweep_batch *batch, const linsweep_value *items, size_t count);
linsweep_value linsweep_float(linsweep_batch *batch, double number);
/* Any one value, such as an integer of more than 64 bits. Bad text makes the event that uses it an error. */
linsweep_value linsweep_edn(linsweep_batch *batch, const char *text);

/* Many at once, into `made`. Each vector takes the next `width` of the items. */
void linsweep_integers(linsweep_batch *batch, const int64_t *numbers, size_t count, linsweep_value *made);
void linsweep_vectors(linsweep_batch *batch, const linsweep_value *items, size_t width, size_t count,
                      linsweep_value *made);

/* The integers below LINSWEEP_NATURALS need no batch, and mean the same everywhere. */
#define LINSWEEP_NATURALS ((uint32_t)1 << 30)
#define LINSWEEP_NATURAL(number) ((linsweep_value)(LINSWEEP_NATURALS + (uint32_t)(number)))

/* Starts a history, and ends the one before. Events are recorded in time order; one that does not pair up
 * makes its history's result an error. */
linsweep_status linsweep_next_history(linsweep_batch *batch, const char *name);
linsweep_status linsweep_invoke(linsweep_batch *batch, int64_t process, const char *f, linsweep_value value);
linsweep_status linsweep_invoke_on(linsweep_batch *batch, linsweep_value key, int64_t process, const char *f,
                                   linsweep_value value);
linsweep_status linsweep_complete(linsweep_batch *batch, int64_t process, linsweep_completion completion,
                                  linsweep_value value);

/* Whole operations, in any order, as arrays of `count` items. Times are in any one unit, and operations that
 * touch overlap. Only `f`, `call` and `returned` are required. */
typedef struct {
    size_t count;
    const linsweep_value *f;        /* keywords */
    const int64_t *call, *returned; /* `returned` is not read for an operation that crashed */
    const uint8_t *completion;      /* each a linsweep_completion; NULL if all are ok */
    /* The argument and the result, as in Porcupine. With only `output`, that is the operation's one value, as
     * in a Jepsen completion. With neither, both are nil. */
    const linsweep_value *input, *output;
    const linsweep_value *key, *producer;
    const int64_t *process;
    /* If given, a history that is named by its number starts at the first item and wherever this changes. */
    const int64_t *history;
} linsweep_intervals;

/* Adds to the open history, which cannot have both intervals and events. Each interval is one record. */
linsweep_status linsweep_add_intervals(linsweep_batch *batch, const linsweep_intervals *intervals);

/* Ends the open history, and adds the whole of what a JSON file called `name` with this text would hold. Of
 * the options it uses "field", "keys" and "memory". */
linsweep_status linsweep_add_json(linsweep_batch *batch, const linsweep_options *options, const char *name,
                                  const char *text, size_t length);

/* Checks every history in the batch, and clears it for reuse. */
linsweep_status linsweep_check_batch(linsweep_checker *checker, linsweep_batch *batch,
                                     const linsweep_listener *listener, linsweep_error *error);

/* ---- Models as callbacks ---- */

/* The values that a model is shown. What these functions return is valid until the callback returns. */
typedef struct linsweep_values linsweep_values;

typedef enum {
    LINSWEEP_KIND_NIL,
    LINSWEEP_KIND_BOOLEAN,
    LINSWEEP_KIND_INTEGER, /* of up to 64 bits */
    LINSWEEP_KIND_STRING,
    LINSWEEP_KIND_KEYWORD,
    LINSWEEP_KIND_OTHER, /* any other scalar, such as a float, a larger integer or a symbol */
    LINSWEEP_KIND_VECTOR,
    LINSWEEP_KIND_SET,
    LINSWEEP_KIND_MAP,   /* its items are a key and then its value, in turn */
    LINSWEEP_KIND_TAGGED /* its items are the tag and what that tags */
} linsweep_kind;

linsweep_kind linsweep_value_kind(const linsweep_values *values, linsweep_value value);
/* An integer; 1 for true; and 0 for anything else. */
int64_t linsweep_value_integer(const linsweep_values *values, linsweep_value value);
/* A string, a keyword without its colon, or another scalar as EDN; NULL for other kinds. It ends in a NUL.
 * `length` may be NULL. */
const char *linsweep_value_text(const linsweep_values *values, linsweep_value value, size_t *length);
size_t linsweep_value_count(const linsweep_values *values, linsweep_value value); /* of items */
/* LINSWEEP_NIL past the end. */
linsweep_value linsweep_value_item(const linsweep_values *values, linsweep_value value, size_t index);

/* An operation that did not fail. Equal values are equal words, for as long as the checker lives. */
typedef struct {
    const linsweep_values *values;
    const char *f;
    linsweep_value input, output; /* of its invocation and its completion */
    bool crashed;                 /* it has no output, and any result would do */
    uint32_t number;              /* from 0, and the same for operations that are equal in all the above */
} linsweep_operation;

/* The caller's number for one of its states. One number is one state for as long as the checker lives. Equal
 * states should have equal numbers: if not, verdicts are still right, but a search may take far longer. */
typedef uint32_t linsweep_state;

typedef struct linsweep_successors linsweep_successors;
void linsweep_add_successor(linsweep_successors *successors, linsweep_state state);

/* Callbacks come one at a time, from any thread. All but `step` may be NULL. */
typedef struct {
    const char *name; /* for messages */
    void *context;
    linsweep_state initial;
    /* Adds each state that the operation could leave, and none if it is not possible in `state`. The answer
     * is remembered, so it must depend on nothing else.
     *
     * Returning false ends the call with LINSWEEP_MODEL_FAILED, and no other step is asked after it. The
     * exception is a step that was asked only to fill a table or to explain, for a state and an operation
     * that may never meet. Such a failure is ignored, and the step is asked again if a verdict needs it. */
    bool (*step)(void *context, linsweep_state state, const linsweep_operation *operation,
                 linsweep_successors *successors);
    /* True promises that the operation never changes any state, which makes the search much faster. A step
     * that is seen to break the promise ends the call with LINSWEEP_MODEL_FAILED. */
    bool (*only_reads)(void *context, const linsweep_operation *operation);
    /* The object that an operation is on, in place of the option "keys": a part of its input, or a
     * LINSWEEP_NATURAL. Each object starts as `initial`. Here alone the operation has no number, and its
     * values are those of its own history. */
    linsweep_value (*key)(void *context, const linsweep_operation *operation);
    /* These write UTF-8 and a closing NUL, as snprintf does. */
    void (*describe_state)(void *context, linsweep_state state, char *buffer, size_t size);
    void (*describe_operation)(void *context, const linsweep_operation *operation, char *buffer, size_t size);
} linsweep_model;

/* As linsweep_checker_new, with this model in place of the option "model". It takes no "initial". */
linsweep_status linsweep_checker_for_model(const linsweep_options *options, const linsweep_model *model,
                                           linsweep_checker **made, linsweep_error *error);

/* ---- Explaining ---- */

typedef struct linsweep_explanation linsweep_explanation;

typedef enum {
    LINSWEEP_AS_TEXT,    /* for a terminal */
    LINSWEEP_AS_JSON,    /* the result's line, with hints and a witness */
    LINSWEEP_AS_HTML,    /* one self-contained page */
    LINSWEEP_AS_MINIMAL, /* the shrunk history, as EDN; LINSWEEP_BAD_USAGE unless it is invalid */
} linsweep_rendering;

/* Explains the one history at `path`, or at PATH#NAME. `key` is EDN text that picks an object, or NULL.
 * That object's finding gets its sentence and hints. If "timeout" or "memory" cut explaining short, the first
 * hint says so. */
linsweep_status linsweep_explain(linsweep_checker *checker, const char *path, const char *key,
                                 linsweep_explanation **explanation, linsweep_error *error);
/* The same for several paths, which need the option "merge". */
linsweep_status linsweep_explain_paths(linsweep_checker *checker, const char *const *paths, size_t count,
                                       const char *key, linsweep_explanation **explanation,
                                       linsweep_error *error);
/* The same for a batch that holds one history. It clears the batch for reuse. */
linsweep_status linsweep_explain_batch(linsweep_checker *checker, linsweep_batch *batch, const char *key,
                                       linsweep_explanation **explanation, linsweep_error *error);
void linsweep_explanation_free(linsweep_explanation *explanation);
const linsweep_result *linsweep_explanation_result(const linsweep_explanation *explanation);
linsweep_status linsweep_explanation_write(const linsweep_explanation *explanation,
                                           linsweep_rendering rendering, FILE *file, linsweep_error *error);
/* What that would write, ending in a NUL and valid as long as the explanation; NULL if there is none. */
const char *linsweep_explanation_text(const linsweep_explanation *explanation, linsweep_rendering rendering);

/* ---- Packs and synthetic histories ---- */

/* Writes the histories at `paths` as one pack, by rename. Of the options it uses "format", "jobs", "memory"
 * and "shard". A history that cannot be read is stored as its error, and also goes to `listener->result`. */
linsweep_status linsweep_pack(const linsweep_options *options, const char *const *paths, size_t count,
                              const char *output, const linsweep_listener *listener, linsweep_error *error);

typedef struct {
    const char *model;
    uint64_t histories, operations, clients, seed;
    double crash_rate; /* of operations */
    double bug_rate;   /* of histories: one result is falsified, which overlap may still excuse */
} linsweep_workload;

/* Writes a pack if `output` ends in ".lsw", else an EDN stream; "-" is standard output. */
linsweep_status linsweep_generate(const linsweep_workload *workload, const char *output,
                                  linsweep_error *error);

typedef struct {
    const char *kinds; /* names with commas between, such as "stale-read,lost-write"; "any" or NULL for all */
    void *context;
    /* May be NULL. Once all are written, it hears of each history that has a bug, in order and on the calling
     * thread. Histories count from 0, and `kind` lives as long as the process. */
    void (*planted)(void *context, uint64_t history, const char *kind);
} linsweep_planting;

/* The same, but each history with a bug gets a violation of one of these kinds, which makes it certainly
 * invalid under the model's default condition. A kind that the model lacks is LINSWEEP_BAD_USAGE, and the
 * message lists those that it has. With no planting, this is linsweep_generate. */
linsweep_status linsweep_generate_planted(const linsweep_workload *workload,
                                          const linsweep_planting *planting, const char *output,
                                          linsweep_error *error);

/* ---- What is available ---- */

typedef struct {
    const char *name, *operations, *initial;
    const char *condition; /* the default */
} linsweep_model_info;

typedef struct {
    const char *name, *platform, *driver;
    const char *kind; /* "gpu", "cpu" or "other" */
    uint64_t memory;  /* bytes */
    uint32_t compute_units;
} linsweep_device_info;

/* NULL past the last. Safe from any thread; what they return lives as long as the process. A device's index
 * is what the "device" option takes. */
const linsweep_model_info *linsweep_model_at(size_t index);
const linsweep_device_info *linsweep_device_at(size_t index);
/* The .cl models that the option "model" also takes by name. They need OpenCL, and generate nothing. */
const linsweep_model_info *linsweep_shipped_model_at(size_t index);

/* A digest of a .cl model's file and of those that it includes, to tell whether it has been edited. */
linsweep_status linsweep_model_digest(const char *path, uint64_t *digest, linsweep_error *error);

/* A model's `operations` never change. This writes those, and then any that the model has gained, as snprintf
 * does. It returns the whole length, which is 0 past the last model or without memory. */
size_t linsweep_model_operations(size_t index, char *buffer, size_t size);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
