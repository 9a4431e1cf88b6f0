/* Prints Jepsen operations on COUNT cas-registers, one register after another: as the independent keys of one
 * history, or as a stream of separate histories.
 *
 *   generate [-v VALUES|distinct] [-p PLOT] keys|histories COUNT OPERATIONS CLIENTS CRASH_RATE BUG_RATE SEED
 *
 * Clients run against a correct register. A share BUG_RATE of the registers follow the plot:
 *
 *   lie    one read returns another ordinary value, which overlap may excuse, or else does as in `stale`
 *   stale  one read returns a rare value that was written once, long before: invalid
 *   twice  one crashed write of the rare value lands twice, far apart, and is read each time: invalid
 *   twins  two crashed writes of the rare value land once each, at those same moments: valid
 *
 * Published figures depend on the exact output, so the order of random draws must not change. */
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_VALUES = 5, NIL = -1, NEVER = -1, LEAST_OPERATIONS = 4, MOST_CLIENTS = 256 };
typedef enum { READ, WRITE, CAS } Function;
typedef enum { IDLE, INVOKED, APPLIED } Phase;
typedef enum { LIE, STALE, TWICE, TWINS, PLOT_COUNT } Plot;

typedef struct {
    bool keyed, distinct;
    int count, operations, clients;
    int values; /* ordinary ones are below this, and the rare one is equal to it; distinct ones are above */
    double crash_rate, bug_rate;
    Plot plot;
} Workload;

typedef struct {
    Phase phase;
    Function f;
    int process, first, second;
    bool succeeded, crashes, delayed;
} Client;

typedef struct {
    int key, state, started, finished, last_value;
    int rare_write;                /* which operation writes the rare value */
    int first_landing, false_read; /* after how many completions each is due */
} Register;

static uint64_t seed;
static int next_process;

static uint64_t draw(void) {
    uint64_t z = seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static int below(int n) { return (int)(draw() % (uint64_t)n); }

static bool chance(double p) { return (double)(draw() >> 11) * 0x1p-53 < p; }

static bool lands_late(const Workload *w) { return w->plot == TWICE || w->plot == TWINS; }

static void print_event(const Workload *w, const Client *c, const char *type, int key) {
    static const char *const names[] = {"read", "write", "cas"};
    static long index, time;
    time += below(2000000);
    printf("{:index %ld, :time %ld, :type :%s, :process %d, :f :%s, ", index++, time, type, c->process,
           names[c->f]);
    printf(w->keyed ? ":value [%d " : ":history %d, :value ", key);
    if (c->f == CAS)
        printf("[%d %d]", c->first, c->second);
    else if (c->f == READ && (type[0] != 'o' || c->first == NIL))
        printf("nil");
    else
        printf("%d", c->first);
    puts(w->keyed ? "]}" : "}");
}

static void invoke(const Workload *w, Register *r, Client *c) {
    c->phase = INVOKED;
    c->f = (Function)below(3);
    c->first = below(w->values);
    c->second = below(w->values);
    if (w->distinct) {
        c->second = ++r->last_value;
        c->first = c->f != CAS ? c->second : r->state == NIL ? 0 : r->state;
    }
    c->crashes = chance(w->crash_rate);
    int since_rare = r->started++ - r->rare_write;
    bool rare = r->rare_write != NEVER && (since_rare == 0 || (since_rare == 1 && w->plot == TWINS));
    c->delayed = rare && lands_late(w);
    if (rare) {
        c->f = WRITE;
        c->first = w->values;
        c->crashes = c->delayed;
    }
    print_event(w, c, "invoke", r->key);
}

static bool is_due(const Register *r, int *moment) {
    bool due = *moment != NEVER && r->finished >= *moment;
    if (due)
        *moment = NEVER;
    return due;
}

static int read_value(const Workload *w, Register *r) {
    if (!is_due(r, &r->first_landing) && !is_due(r, &r->false_read))
        return r->state;
    if (lands_late(w))
        r->state = w->values;
    return r->rare_write != NEVER ? w->values : (r->state + 1 + below(w->values - 1)) % w->values;
}

static void apply(const Workload *w, Register *r, Client *c) {
    c->phase = APPLIED;
    c->succeeded = c->f != CAS || r->state == c->first;
    if (c->delayed || (c->crashes && chance(0.5)))
        return;
    if (c->f == READ)
        c->first = c->crashes ? r->state : read_value(w, r);
    else if (c->succeeded)
        r->state = c->f == CAS ? c->second : c->first;
}

static void complete(const Workload *w, Register *r, Client *c) {
    bool unknown = c->crashes && c->f != READ;
    print_event(w, c, unknown ? "info" : c->succeeded && !c->crashes ? "ok" : "fail", r->key);
    if (unknown)
        c->process = next_process++;
    c->phase = IDLE;
    r->finished++;
}

static void run_register(const Workload *w, int key) {
    Register r = {.key = key,
                  .state = NIL,
                  .last_value = w->values,
                  .rare_write = NEVER,
                  .first_landing = NEVER,
                  .false_read = NEVER};
    if (chance(w->bug_rate)) {
        /* The other plots keep clear of the end, so that a read always comes to play its part. */
        r.false_read = w->operations / 2 + below(w->operations / (w->plot == LIE ? 2 : 4));
        r.rare_write = w->plot != LIE || chance(0.7) ? w->operations / 4 : NEVER;
        r.first_landing = lands_late(w) ? w->operations / 3 : NEVER;
    }
    Client clients[MOST_CLIENTS] = {0};
    if (!w->keyed)
        next_process = 0;
    for (int i = 0; i < w->clients; i++)
        clients[i].process = next_process++;
    while (r.finished < w->operations) {
        Client *c = &clients[below(w->clients)];
        if (c->phase == IDLE && r.started < w->operations)
            invoke(w, &r, c);
        else if (c->phase == INVOKED)
            apply(w, &r, c);
        else if (c->phase == APPLIED)
            complete(w, &r, c);
    }
}

static _Noreturn void usage(void) {
    fputs("usage: generate [-v VALUES|distinct] [-p lie|stale|twice|twins]\n"
          "                keys|histories COUNT OPERATIONS CLIENTS CRASH_RATE BUG_RATE SEED\n",
          stderr);
    exit(2);
}

static double number(const char *text, double least, double most) {
    char *rest;
    double value = strtod(text, &rest);
    if (rest == text || *rest || !(value >= least && value <= most))
        usage();
    return value;
}

static Plot plot_named(const char *name) {
    static const char *const plots[PLOT_COUNT] = {"lie", "stale", "twice", "twins"};
    for (Plot plot = LIE; plot < PLOT_COUNT; plot++)
        if (strcmp(name, plots[plot]) == 0)
            return plot;
    usage();
}

int main(int count, char **words) {
    Workload w = {.values = USUAL_VALUES};
    for (int option; (option = getopt(count, words, "v:p:")) != -1;) {
        if (option == 'p')
            w.plot = plot_named(optarg);
        else if (option == 'v' && strcmp(optarg, "distinct") == 0)
            w.distinct = true;
        else if (option == 'v')
            w.values = (int)number(optarg, 2, INT_MAX >> 1);
        else
            usage();
    }
    words += optind;
    if (count - optind != 7 || (strcmp(words[0], "keys") != 0 && strcmp(words[0], "histories") != 0))
        usage();
    w.keyed = strcmp(words[0], "keys") == 0;
    w.count = (int)number(words[1], 0, INT_MAX);
    w.operations = (int)number(words[2], LEAST_OPERATIONS, INT_MAX >> 1);
    w.clients = (int)number(words[3], 1, MOST_CLIENTS);
    w.crash_rate = number(words[4], 0, 1);
    w.bug_rate = number(words[5], 0, 1);
    seed = strtoull(words[6], NULL, 10);
    for (int key = 0; key < w.count; key++)
        run_register(&w, key);
    return fflush(stdout) != 0 || ferror(stdout);
}
