#include "cases.h"

#include "format.h"

#include <stdlib.h>
#include <string.h>

TestCase make_longer_case(Rules rules, Random *random) {
    Workload workload = {.atomic = rules.condition == UNDER_LINEARIZABLE, .peeks = 100, .drains = 30};
    workload.ops = 20 + random_below(random, 30);
    workload.clients = 2 + random_below(random, 3);
    workload.keys = 1 + random_below(random, MOST_KEYS);
    workload.values = random_below(random, 2) ? ALL_DISTINCT : 3;
    workload.crashes = 40 * random_below(random, 3);
    workload.failures = 50;
    TestCase test = make_valid_case(rules, workload, random);
    for (int changes = random_below(random, 2) * 2; changes; changes--) {
        TestCase mutant = make_mutant(&test, random);
        case_free(&test);
        test = mutant;
    }
    return test;
}

bool is_changeable(const Op *op) {
    static const FunctionId changeable[] = {F_WRITE,  F_CAS,     F_ADD,  F_PUT, F_APPEND,
                                            F_REMOVE, F_ENQUEUE, F_PUSH, F_TXN, F_ENQUEUE_BULK};
    for (int i = 0; i < COUNT_OF(changeable); i++)
        if (op->f == changeable[i])
            return true;
    return false;
}

static char *print_case(const TestCase *test) {
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        abort();
    case_print(test, file);
    fclose(file);
    return text;
}

char *case_text(const TestCase *test, bool misleads, Random *random) {
    TestCase other = case_like(test, test->ops, test->count);
    for (int i = 0; misleads && i < test->count; i++) {
        const Op *donor = &test->ops[random_below(random, test->count)];
        Op *op = &other.ops[i];
        if (is_changeable(op) && op->ending == ENDS_OK && donor->f == op->f) {
            op->in = donor->in;
            memcpy(op->cells, donor->cells, sizeof op->cells);
        }
    }
    char *invocations = print_case(&other), *completions = print_case(test);
    char *text = allocate_zeroed((int)(strlen(invocations) + strlen(completions) + 1), 1), *end = text;
    for (const char *first = invocations, *second = completions; *first;) {
        size_t lengths[] = {strcspn(first, "\n") + 1, strcspn(second, "\n") + 1};
        bool invokes = memmem(first, lengths[0], ":invoke", strlen(":invoke"));
        end = mempcpy(end, invokes ? first : second, lengths[!invokes]);
        first += lengths[0];
        second += lengths[1];
    }
    free(invocations);
    free(completions);
    case_free(&other);
    return text;
}

int case_lines(const TestCase *test) {
    int lines = 0;
    for (int i = 0; i < test->count; i++)
        lines += 1 + (test->ops[i].end != NEVER);
    return lines;
}

TestCase case_prefix(const TestCase *test, int lines) {
    TestCase prefix = case_like(test, test->ops, test->count);
    for (prefix.count = 0; prefix.count < test->count && test->ops[prefix.count].call < lines;
         prefix.count++) {
        Op *op = &prefix.ops[prefix.count];
        if (op->end >= lines) {
            op->end = NEVER;
            op->ending = ENDS_CRASHED;
        }
    }
    return prefix;
}
