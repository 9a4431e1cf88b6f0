/* Jepsen's columns and logs. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    require_same_by_either_path(FORMAT_LOG, bytes, size);
    require_same_however_read(FORMAT_LOG, bytes, size);
    return 0;
}
