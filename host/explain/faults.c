/* Goes through the nemesis's operations in order, with a list of the faults that are active. */
#include "explain/faults.h"

#include "explain/nemesis_roles.h"

#include <string.h>

enum { MOST_NODES = 64, MOST_ACTIVE = 1024 }; /* past these, faults are not told apart by node */

typedef struct {
    Value items[MOST_NODES];
    size_t count;
} Nodes;

typedef struct {
    uint32_t function; /* the number of its :f */
    Time call, completion;
    Nodes nodes; /* none if it does not say */
} NemesisOperation;

typedef struct {
    uint32_t function;
    size_t fault;
} ActiveFault;

typedef struct {
    const Values *values;
    NemesisRoles roles;
    Faults *faults;
    ARRAY(ActiveFault) active;
    Index hit; /* the nodes that any fault so far has named */
} FaultFinder;

/* ---- Nodes ---- */

static bool has_digit(const Values *values, Value value) {
    ValueKind kind = value_kind(values, value);
    return (kind == KIND_STRING || kind == KIND_KEYWORD) &&
           strpbrk(value_text(values, value, NULL), "0123456789");
}

/* A keyword with no digit is more likely a choice of nodes, such as :majority. */
static bool may_be_node(const Values *values, Value value) {
    ValueKind kind = value_kind(values, value);
    if (kind == KIND_STRING)
        return *value_text(values, value, NULL) && !strchr(value_text(values, value, NULL), ' ');
    return kind == KIND_INTEGER || has_digit(values, value);
}

/* The value is one node, a collection of them, or a map from each to its result. */
static void read_nodes(const Values *values, Value value, Nodes *nodes) {
    size_t count = value_count(values, value), stride = value_kind(values, value) == KIND_MAP ? 2 : 1;
    nodes->count = 0;
    if (may_be_node(values, value))
        nodes->items[nodes->count++] = value;
    for (size_t i = 0; i < count; i += stride) {
        Value item = value_item(values, value, i);
        if (!may_be_node(values, item) || nodes->count == MOST_NODES) {
            nodes->count = 0;
            return;
        }
        nodes->items[nodes->count++] = item;
    }
}

static bool has_node(const Nodes *nodes, Value node) {
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == node)
            return true;
    return false;
}

/* A healer's value may be a word such as "done", which does not limit it to a node of that name. */
static bool are_known_nodes(const FaultFinder *finder, const Nodes *nodes) {
    for (size_t i = 0; i < nodes->count; i++)
        if (has_digit(finder->values, nodes->items[i]) ||
            index_find(&finder->hit, nodes->items[i]) != INDEX_MISSING)
            return true;
    return false;
}

/* ---- Operations ---- */

/* Jepsen records an invocation and a completion, both as :info. Other recorders write one record. */
static bool has_paired_records(const History *history) {
    const NemesisEvent *events = history->nemesis_events;
    uint32_t runs[2] = {0}; /* of events with one :f, by whether they are odd in number */
    for (uint32_t first = 0, end = 0; first < history->nemesis_event_count; first = end) {
        while (end < history->nemesis_event_count && events[end].f == events[first].f)
            end++;
        runs[(end - first) % 2]++;
    }
    return runs[0] >= runs[1];
}

/* Records of two different nodes are two operations, whatever the rest of the history is like. */
static bool completes(const Values *values, const NemesisEvent *event, const NemesisEvent *call) {
    return event->f == call->f && (event->value == call->value || !may_be_node(values, call->value) ||
                                   !may_be_node(values, event->value));
}

/* A partition's map says who cannot reach whom, and so lists every node. */
static void read_targets(const FaultFinder *finder, Value value, NemesisOperation *operation) {
    const char *fault = finder->roles.functions.items[operation->function].fault;
    bool is_grudge = value_kind(finder->values, value) == KIND_MAP && strcmp(fault, "partition") == 0;
    read_nodes(finder->values, is_grudge ? VALUE_NIL : value, &operation->nodes);
}

static void read_operation(const FaultFinder *finder, const NemesisEvent *call,
                           const NemesisEvent *completion, NemesisOperation *operation) {
    operation->function = index_find(&finder->roles.numbers, call->f);
    operation->call = call->time;
    operation->completion = completion->time;
    read_targets(finder, call->value, operation);
    if (!operation->nodes.count && value_count(finder->values, completion->value))
        read_targets(finder, completion->value, operation);
}

/* ---- Faults ---- */

static bool is_active(const FaultFinder *finder, uint32_t function, Value node) {
    for (size_t i = 0; i < finder->active.count; i++) {
        const ActiveFault *active = &finder->active.items[i];
        if (active->function == function && finder->faults->items[active->fault].node == node)
            return true;
    }
    return false;
}

static bool begin(FaultFinder *finder, const NemesisOperation *operation, Value node) {
    const NemesisFunction *function = &finder->roles.functions.items[operation->function];
    bool is_one_off = function->role == ROLE_ONE_OFF;
    NemesisFault fault = {.start = operation->call,
                          .end = is_one_off ? operation->completion : TIME_NEVER,
                          .node = finder->active.count < MOST_ACTIVE ? node : VALUE_ABSENT,
                          .is_one_off = is_one_off};
    memcpy(fault.name, function->fault, sizeof fault.name);
    if (is_active(finder, operation->function, fault.node))
        return true;
    index_add(&finder->hit, node);
    return (is_one_off ||
            ARRAY_PUSH(finder->active, (ActiveFault){operation->function, finder->faults->count})) &&
           ARRAY_PUSH(*finder->faults, fault);
}

static void heal(FaultFinder *finder, const NemesisOperation *operation) {
    uint64_t heals = finder->roles.functions.items[operation->function].heals;
    bool is_partial = are_known_nodes(finder, &operation->nodes);
    size_t kept = 0;
    for (size_t i = 0; i < finder->active.count; i++) {
        ActiveFault active = finder->active.items[i];
        NemesisFault *fault = &finder->faults->items[active.fault];
        if (heals & function_bit(active.function) &&
            (!is_partial || fault->node == VALUE_ABSENT || has_node(&operation->nodes, fault->node)))
            fault->end = operation->completion;
        else
            finder->active.items[kept++] = active;
    }
    finder->active.count = kept;
}

static bool apply(FaultFinder *finder, const NemesisOperation *operation) {
    NemesisRole role = finder->roles.functions.items[operation->function].role;
    if (role == ROLE_HEALS)
        heal(finder, operation);
    if (role == ROLE_HEALS || role == ROLE_NOTHING)
        return true;
    for (size_t i = 0; i < operation->nodes.count; i++)
        if (!begin(finder, operation, operation->nodes.items[i]))
            return false;
    return operation->nodes.count || begin(finder, operation, VALUE_ABSENT);
}

bool find_faults(const History *history, const Values *values, Faults *faults) {
    FaultFinder finder = {.values = values, .faults = faults};
    faults->count = 0;
    bool ok = nemesis_roles_find(history, values, &finder.roles), is_paired = has_paired_records(history);
    for (uint32_t i = 0; ok && i < history->nemesis_event_count; i++) {
        const NemesisEvent *call = &history->nemesis_events[i];
        i += is_paired && i + 1 < history->nemesis_event_count && completes(values, call + 1, call);
        NemesisOperation operation;
        read_operation(&finder, call, &history->nemesis_events[i], &operation);
        ok = apply(&finder, &operation) && !finder.hit.failed;
    }
    nemesis_roles_free(&finder.roles);
    ARRAY_FREE(finder.active);
    index_free(&finder.hit);
    return ok;
}
