/* Whichever allocation fails, what is read is right, or says that memory ran out. The linker sends the
 * readers' allocations here. */
#include "support.h"

#include "input/source.h"

/* Counts down, and the allocation that finds it zero fails. */
static long until_failure = -1;
static bool is_counting;

static bool fails(void) { return is_counting && until_failure-- == 0; }

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size) { return fails() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return fails() ? NULL : __real_calloc(count, size); }
void *__wrap_realloc(void *block, size_t size) { return fails() ? NULL : __real_realloc(block, size); }

/* False if the source failed. */
static bool read_counting(const char *path, size_t operations, Text *text) {
    Options options = {.memory = UINT32_MAX, .jobs = 1, .shard_count = 1};
    Source *source;
    Batch batch = {0};
    is_counting = true;
    bool is_open = source_open(&options, &path, 1, NULL, &source, NULL) == LINSWEEP_OK;
    for (; is_open && source_next(source, operations, &batch); is_counting = true) {
        is_counting = false;
        for (size_t i = 0; i < batch.histories.count; i++)
            transcribe(batch.values, &batch.histories.items[i], SHOW_ALL, text);
    }
    is_counting = false;
    batch_free(&batch);
    return is_open && source_close(source, NULL) == LINSWEEP_OK;
}

static void fail_each_allocation(const char *path, size_t operations) {
    Text expected = {0}, actual = {0};
    until_failure = -1;
    assert_true(read_counting(path, operations, &expected));
    long allocations = -1 - until_failure;
    assert_true(allocations > 0);
    for (long failing = 0; failing < allocations; failing++) {
        until_failure = failing;
        text_clear(&actual);
        if (read_counting(path, operations, &actual) && !strstr(text_string(&actual), "out of memory"))
            assert_string_equal(text_string(&actual), text_string(&expected));
    }
    text_free(&expected);
    text_free(&actual);
}

static void whole_files(void **state) {
    (void)state;
    fail_each_allocation(SAMPLES, UINT16_MAX);
}

static void files_in_chunks(void **state) {
    (void)state;
    fail_each_allocation(SAMPLES, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whole_files), cmocka_unit_test(files_in_chunks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
