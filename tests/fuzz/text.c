/* Logs, and JSON for what starts like it. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FormatId format = size && (*bytes == '{' || *bytes == '[') ? FORMAT_JSON : FORMAT_LOG;
    require_same_by_either_path(format, bytes, size);
    require_same_however_read(format, bytes, size);
    return 0;
}
