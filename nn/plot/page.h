/* An HTML page that needs no server or network: its style, scripts and data are all inside it. */
#ifndef NN_PLOT_PAGE_H
#define NN_PLOT_PAGE_H

#include "nn/base/error.h"
#include "nn/base/json.h"

/* `html` marks the places of the others: STYLE and SCRIPTS as comments, and "DATA" in its quotes.
 */
typedef struct {
    const unsigned char *html, *style, *scripts;
} nn_page;

/* The scripts get `data`, with the colour map added as "colours". */
bool nn_page_write(nn_page page, json_t *data, const char *path, GError **error);

#endif
