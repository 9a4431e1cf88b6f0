/* Lending idle cores to a loop. */
#include "base/cores.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

enum { CORES = 4, ITEMS = 1000 };

typedef struct {
    int visits[ITEMS];
    pthread_t caller;
    bool awaits_help;
    atomic_bool was_helped;
} Visits;

static void visit(void *context, size_t first, size_t end) {
    Visits *visits = context;
    if (!pthread_equal(pthread_self(), visits->caller))
        visits->was_helped = true;
    while (visits->awaits_help && !visits->was_helped)
        sched_yield();
    for (size_t i = first; i < end; i++)
        visits->visits[i]++;
}

static bool is_helped(Cores *cores, size_t count, bool awaits_help) {
    Visits visits = {.caller = pthread_self(), .awaits_help = awaits_help};
    cores_parallel_for(cores, count, true, visit, &visits);
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(visits.visits[i], i < count);
    return visits.was_helped;
}

static void each_item_is_visited_once(void **state) {
    (void)state;
    Cores *cores = cores_new(CORES);
    cores_enter(cores);
    for (size_t count = 0; count <= ITEMS; count++)
        is_helped(cores, count, false);
    cores_free(cores);
}

static void only_idle_cores_help(void **state) {
    (void)state;
    Cores *cores = cores_new(CORES);
    cores_enter(cores);
    assert_true(is_helped(cores, ITEMS, true));
    for (int i = 1; i < CORES; i++)
        assert_true(cores_borrow(cores));
    assert_false(cores_borrow(cores));
    assert_false(is_helped(cores, ITEMS, false));
    cores_give_back(cores);
    assert_true(is_helped(cores, ITEMS, true));
    cores_free(cores);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_item_is_visited_once),
                                       cmocka_unit_test(only_idle_cores_help)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
