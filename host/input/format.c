#include "input/format.h"

#define DECLARE(constant, name, format) extern const Format format;
FORMAT_LIST(DECLARE)

#define ADDRESS(constant, name, format) [constant] = &format,
const Format *const formats[FORMAT_COUNT] = {FORMAT_LIST(ADDRESS)};
