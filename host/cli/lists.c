/* The devices and models commands. */
#include "cli/commands.h"
#include "cli/stats.h"
#include "cli/terminal.h"

static const double GIBIBYTE = 0x1p30;
static const char host_description[] = "the kernels built as C; needs no OpenCL device";

static bool print_devices_as_json(void) {
    bool printed = true;
    const linsweep_device_info *device;
    for (size_t i = 0; printed && (device = linsweep_device_at(i)); i++)
        printed = print_json_line(
            json_pack("{s:I,s:s,s:s,s:s,s:s,s:I,s:I}", "index", (json_int_t)i, "kind", device->kind, "name",
                      device->name, "platform", device->platform, "driver", device->driver, "compute_units",
                      (json_int_t)device->compute_units, "memory", (json_int_t)device->memory),
            stdout);
    return printed &&
           print_json_line(json_pack("{s:n,s:s,s:s}", "index", "kind", "host", "name", host_description),
                           stdout);
}

int run_devices(const Arguments *arguments) {
    if (arguments->values[OPTION_JSON])
        return print_devices_as_json() ? EXIT_VALID : EXIT_ERROR;
    puts("DEVICE  KIND   UNITS     MEMORY  NAME");
    const linsweep_device_info *device;
    for (size_t i = 0; (device = linsweep_device_at(i)); i++)
        printf("%-6zu  %-5s  %5u  %5.1f GiB  %s (%s, driver %s)\n", i, device->kind, device->compute_units,
               (double)device->memory / GIBIBYTE, device->name, device->platform, device->driver);
    printf("host    host   %5s  %9s  %s\n", "-", "-", host_description);
    return EXIT_VALID;
}

int run_models(const Arguments *arguments) {
    enum { LONGEST_OPERATIONS = 512 };
    static const char row[] = "%-19s %-13s %-10s %s\n";
    bool as_json = arguments->values[OPTION_JSON];
    if (!as_json)
        printf(row, "MODEL", "CONDITION", "STARTS AS", "OPERATIONS");
    const linsweep_model_info *model;
    for (size_t i = 0; (model = linsweep_model_at(i)); i++) {
        char operations[LONGEST_OPERATIONS];
        linsweep_model_operations(i, operations, sizeof operations);
        if (!as_json)
            printf(row, model->name, model->condition, model->initial ? model->initial : "", operations);
        else if (!print_json_line(json_pack("{s:s,s:s,s:s?,s:s,s:s}", "name", model->name, "condition",
                                            model->condition, "initial", model->initial, "operations",
                                            model->operations, "all_operations", operations),
                                  stdout))
            return EXIT_ERROR;
    }
    if (!as_json)
        puts("\nThese are .cl models, which need an OpenCL device:");
    for (size_t i = 0; !as_json && (model = linsweep_shipped_model_at(i)); i++)
        printf(row, model->name, model->condition, model->initial, model->operations);
    return EXIT_VALID;
}
