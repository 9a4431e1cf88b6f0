/* The table of input formats. A row has the format's constant, its name for --format (NULL if it is only ever
 * detected), and the Format that its folder in host/input defines: suffixes, recognition and reader (see
 * input/format.h). The table is in base because the options and their help list the names. */
#ifndef BASE_FORMAT_LIST_H
#define BASE_FORMAT_LIST_H

#define FORMAT_LIST(ROW)                                                                                     \
    ROW(FORMAT_EDN, "edn", edn_format)                                                                       \
    ROW(FORMAT_JSON, "json", json_format)                                                                    \
    ROW(FORMAT_LOG, "log", log_format)                                                                       \
    ROW(FORMAT_CSV, "csv", csv_format)                                                                       \
    ROW(FORMAT_JEPSEN, "jepsen", jepsen_format)                                                              \
    ROW(FORMAT_PACK, NULL, pack_format)

#define FORMAT_CONSTANT(constant, name, format) constant,
typedef enum { FORMAT_AUTO, FORMAT_LIST(FORMAT_CONSTANT) FORMAT_COUNT } FormatId;
#undef FORMAT_CONSTANT

#endif
