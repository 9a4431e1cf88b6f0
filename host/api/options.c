/* The public functions for options. What each option accepts is in base/option_table.c. */
#include "api/options.h"

#include "base/option_table.h"
#include "base/status.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const char *linsweep_version(void) { return LINSWEEP_VERSION; }

linsweep_options *linsweep_options_new(void) {
    Options *options = calloc(1, sizeof *options);
    for (const Option *option = option_table; options && option < option_table + OPTION_COUNT; option++) {
        if (option->set_default) {
            option->set_default(options);
        } else if (option->use != USE_PROGRAM && option->default_value &&
                   !option_set(option, options, option->default_value)) {
            linsweep_options_free(options);
            options = NULL;
        }
    }
    return options;
}

void linsweep_options_free(linsweep_options *options) {
    if (options) {
        free(options->model);
        free(options->initial);
        free(options->fields);
    }
    free(options);
}

Options *options_copy(const Options *options) {
    Options *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *options;
    copy->model = strdup(options->model);
    copy->initial = options->initial ? strdup(options->initial) : NULL;
    copy->fields = options->fields ? strdup(options->fields) : NULL;
    if (copy->model && (copy->initial || !options->initial) && (copy->fields || !options->fields))
        return copy;
    linsweep_options_free(copy);
    return NULL;
}

static linsweep_status refuse(const Option *option, const char *value, linsweep_error *error) {
    Text accepted = {0};
    for (size_t i = 0; i < option->choices.count; i++)
        if (option->choices.words[i])
            text_format(&accepted, "%s%s", accepted.length ? ", " : "", option->choices.words[i]);
    if (option->expects)
        text_format(&accepted, "%s%s", accepted.length ? ", " : "", option->expects);
    error_describe(error, "--%s takes %s; not '%s'", option->name, text_string(&accepted), value);
    text_free(&accepted);
    return LINSWEEP_BAD_USAGE;
}

linsweep_status linsweep_options_set(linsweep_options *options, const char *name, const char *value,
                                     linsweep_error *error) {
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (option->use != USE_PROGRAM && strcmp(option->name, name) == 0)
            return option_set(option, options, value) ? LINSWEEP_OK : refuse(option, value, error);
    return FAIL(error, LINSWEEP_BAD_USAGE, "there is no option '%s'", name);
}
