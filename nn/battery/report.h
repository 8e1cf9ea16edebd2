/* What the battery has found so far. There are two verdicts: what is wrong fails, and what is
 * unusual is said and passes. A check returns whether to go on, so checks are joined by &&. */
#ifndef NN_BATTERY_REPORT_H
#define NN_BATTERY_REPORT_H

#include "nn/battery/battery.h"

typedef struct {
    nn_remark remark;
    unsigned on_purpose;
    ag_context before;
} nn_report;

/* Between these two, the tape and the seed are the battery's, and the mode is AG_EVALUATE. */
nn_report nn_report_begin(unsigned on_purpose);
nn_remark nn_report_end(const nn_report *report);

/* Returns false. */
__attribute__((format(printf, 2, 3))) bool nn_wrong(nn_report *report, const char *format, ...);

/* The same, unless the part has declared that purpose. */
__attribute__((format(printf, 3, 4))) bool nn_wrong_unless(nn_report *report, nn_purpose purpose,
                                                           const char *format, ...);

/* Returns true, and says nothing if the part has declared that purpose. */
__attribute__((format(printf, 3, 4))) bool nn_unusual(nn_report *report, nn_purpose purpose,
                                                      const char *format, ...);

/* nn_place_of(x).text is "the tanh [3, 24] at layer 0/tanh#2". */
typedef struct {
    char text[200];
} nn_place_text;
nn_place_text nn_place_of(const ag_tensor *x);

#endif
