#ifndef INPUT_CSV_ROW_H
#define INPUT_CSV_ROW_H

/* The memory that Records keeps for reading rows. Accepts NULL. */
struct CsvParser;
void csv_parser_free(struct CsvParser *parser);

#endif
