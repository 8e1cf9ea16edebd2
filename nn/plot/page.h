/* A web page in one file, which needs no server or network. */
#ifndef NN_PLOT_PAGE_H
#define NN_PLOT_PAGE_H

#include "nn/base/error.h"
#include "nn/base/json.h"

/* Any bytes, or NULL, as a JSON string. */
json_t *nn_page_text(const char *text);

/* To four decimals, which are more than a page shows. JSON has no NaN or infinity: those are null.
 */
json_t *nn_page_number(double number);

/* Writes `html`, sealed, with the other three in place of its comments STYLE and SCRIPTS and of its
 * "DATA". It releases `data`, in which no text can end the <script> element that holds it. */
bool nn_page_write(const char *html, const char *style, const char *scripts, json_t *data,
                   const char *path, GError **error);

#endif
