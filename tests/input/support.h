/* Files in a scratch folder, and assertions on what is read from them. */
#ifndef TESTS_INPUT_SUPPORT_H
#define TESTS_INPUT_SUPPORT_H

#include "properties.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* The test runs in an empty folder of its own. */
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* Makes the path's folders too. */
void save_bytes(const char *path, const void *bytes, size_t size);
void save(const char *path, const char *text);
Text load(const char *path);

/* In what is expected, * stands for any text within a line. Frees `actual`. */
void assert_matches(Text actual, const char *expected);
void assert_reads(const char *path, ReadSettings settings, const char *expected);
void assert_same_histories(const char *path, ReadSettings settings, const char *other_path,
                           ReadSettings other_settings);

typedef struct {
    const char *text, *expected;
} Example;

/* Saves each example at the path, and holds it to the properties too. The list ends with a NULL text. */
void assert_examples(const char *path, FormatId format, Show show, const Example *examples);

/* Holds randomly damaged copies of the text to the properties. */
void try_mutations(FormatId format, const char *text, int count);

/* A stream of small histories named from 0, some with crashes. */
void save_stream(const char *path, const char *model, uint64_t histories, uint64_t operations);

#endif
