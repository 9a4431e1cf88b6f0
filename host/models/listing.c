#include "models/listing.h"

#include <string.h>

static bool names_function(const char *list, const char *name) {
    for (const char *colon = strchr(list, ':'); colon; colon = strchr(colon + 1, ':'))
        if (strcspn(colon + 1, " ,") == strlen(name) && strncmp(colon + 1, name, strlen(name)) == 0)
            return true;
    return false;
}

void list_model_operations(const Model *model, Text *text) {
    text_add(text, model->info.operations);
    for (const Function *function = model->functions; function->name; function++)
        if (!names_function(model->info.operations, function->name))
            text_format(text, ", :%s%s", function->name,
                        function->argument == ARGUMENT_PAIR ? " [old new]" : "");
}

size_t linsweep_model_operations(size_t index, char *buffer, size_t size) {
    Text text = {0};
    if (model_at(index))
        list_model_operations(model_at(index), &text);
    int length = snprintf(buffer, size, "%s", text.failed ? "" : text_string(&text));
    text_free(&text);
    return (size_t)length;
}
