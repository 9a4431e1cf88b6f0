/* What must hold for any bytes at all. The tests and the fuzzers share these; each aborts if it does not. */
#ifndef TESTS_INPUT_PROPERTIES_H
#define TESTS_INPUT_PROPERTIES_H

#include "transcript.h"

/* The fast paths and the value cache, with and without AVX2, give the records that the general path does. */
void require_same_by_either_path(FormatId format, const void *bytes, size_t size);

/* A file gives the same histories whole, in small chunks, and from a pack. */
void require_same_however_read(FormatId format, const void *bytes, size_t size);

/* Both of those, also under --merge and some uses of --field. */
void require_with_any_options(FormatId format, const void *bytes, size_t size);

/* If the text is an EDN value, then printing that gives text that reads as the same value. */
void require_printing_reads_back(const void *bytes, size_t size);

/* Reads the bytes as a file. */
Text transcribe_bytes(const void *bytes, size_t size, ReadSettings settings);

#endif
