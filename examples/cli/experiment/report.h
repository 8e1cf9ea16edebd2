/* What `experiment` and `compare` share: the choice of score, and showing the result. */
#ifndef EXAMPLES_CLI_EXPERIMENT_REPORT_H
#define EXAMPLES_CLI_EXPERIMENT_REPORT_H

#include "examples/cli/cli.h"
#include "nn/compare/comparison.h"

extern int cli_metric;

/* clang-format off */
#define CLI_METRIC_OPTION                                                                         \
    {"metric", NULL, "The score to judge by (default bleu, or chrf where texts are very short)",  \
     .choice = &cli_metric, .choices = nn_metric_names}
/* clang-format on */

/* Prints the table and the verdicts, and writes the page unless `page` is NULL. */
bool cli_report_comparison(const cli_call *call, nn_comparison *comparison, const char *page,
                           GError **error);

#endif
