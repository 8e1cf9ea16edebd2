#include "nn/battery/report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/inspect/print.h"

nn_report nn_report_begin(unsigned on_purpose)
{
    nn_report report = {
        .remark = {.ok = true, .text = "all is well"}, on_purpose, ag_get_context()};
    ag_set_mode(AG_EVALUATE);
    ag_seed(1);
    ag_tape_reset();
    return report;
}

nn_remark nn_report_end(const nn_report *report)
{
    ag_tape_reset();
    ag_set_context(report->before);
    return report->remark;
}

static void write_finding(char *text, size_t size, nn_purpose purpose, const char *format,
                          va_list arguments)
{
    static const char *const names[] = {"NN_DETACHES",    "NN_LEAVES_UNUSED", "NN_IGNORES_INPUT",
                                        "NN_GROWS",       "NN_OVERFLOWS",     "NN_STARTS_UNEVEN",
                                        "NN_BREAKS_HABIT"};
    FILE *out = ag_open_text(text, size);
    vfprintf(out, format, arguments);
    if (purpose)
        fprintf(out, ". If that is meant, set .on_purpose = %s", names[__builtin_ctz(purpose)]);
    fclose(out);
}

bool nn_wrong(nn_report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_finding(report->remark.text, sizeof report->remark.text, 0, format, arguments);
    va_end(arguments);
    return report->remark.ok = false;
}

bool nn_wrong_unless(nn_report *report, nn_purpose purpose, const char *format, ...)
{
    if (report->on_purpose & purpose)
        return true;
    va_list arguments;
    va_start(arguments, format);
    write_finding(report->remark.text, sizeof report->remark.text, purpose, format, arguments);
    va_end(arguments);
    return report->remark.ok = false;
}

bool nn_unusual(nn_report *report, nn_purpose purpose, const char *format, ...)
{
    char line[500], *all = report->remark.unusual;
    va_list arguments;
    va_start(arguments, format);
    write_finding(line, sizeof line, purpose, format, arguments);
    va_end(arguments);
    const size_t used = strlen(all), room = sizeof report->remark.unusual - used;
    if (!(report->on_purpose & purpose) && !strstr(all, line) && strlen(line) + 1 < room)
        snprintf(all + used, room, "%s\n", line);
    return true;
}

nn_place_text nn_place_of(const ag_tensor *x)
{
    nn_place_text place;
    char *path = ag_path_of(x);
    snprintf(place.text, sizeof place.text, "the %.20s %s at %.100s",
             x->op ? x->op->name : "parameter", ag_shape_text(x->shape).text, path);
    free(path);
    return place;
}
