#include "base/container.h"

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

size_t container_length(char *name) {
    struct stat info;
    size_t length = strlen(name);
    if (stat(name, &info) == 0)
        return length;
    for (size_t end = length; end-- > 1;) {
        char separator = name[end];
        if (separator != '#' && separator != '/')
            continue;
        name[end] = '\0';
        bool holds = strcmp(name, "-") == 0 ||
                     (stat(name, &info) == 0 && (separator == '#' || !S_ISDIR(info.st_mode)));
        name[end] = separator;
        if (holds)
            return end;
    }
    return length;
}
