#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    require_with_any_options(FORMAT_CSV, bytes, size);
    return 0;
}
