/* Lines as rows of cells: tab-separated text, CSV with commas or semicolons, or JSON Lines. */
#ifndef NN_TEXT_TABLE_H
#define NN_TEXT_TABLE_H

#include "nn/text/lines.h"

enum { NN_MAX_COLUMNS = 256 };

typedef struct {
    char **cells; /* [count], then NULL */
    int count;
    int line; /* where the row starts; 0 for the keys of JSON Lines, which come first */
} nn_row;

/* An array of nn_row, blank rows included. Quotation marks are text unless the whole file is
 * validly quoted. A `separator` of 0 is found from the lines. `name` is for messages. */
GArray *nn_table_parse(const nn_lines *lines, char separator, const char *name, GError **error);

/* Whether the lines are JSON, or at least half of those that are not blank hold a tab. */
bool nn_holds_pairs(const nn_lines *lines);

/* A cell, from 0. It is "" if it is missing or blank, or is manythings.org's credit for the pair.
 */
const char *nn_row_cell(const nn_row *row, int column);

/* How many of a row's cells are not "". */
int nn_row_filled(const nn_row *row);

/* For messages: a row by numbered columns, and the beginning of a text in quotation marks. */
void nn_row_show(const nn_row *row, GString *message);
void nn_append_excerpt(GString *message, const char *text);

/* For the parsers. A row takes its cells. */
GArray *nn_rows_new(void);
void nn_rows_add(GArray *rows, char **cells, int line);
GArray *nn_json_lines_parse(const nn_lines *lines, const char *name, GError **error);

#endif
