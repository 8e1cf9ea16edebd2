/* The number formats that a product can run in. */
#ifndef AUTOGRAD_FAST_FORMAT_H
#define AUTOGRAD_FAST_FORMAT_H

#include "autograd/context.h"

/* The precisions of training, and one for quantized weights. */
typedef enum {
    AG_FORMAT_F32 = AG_F32,
    AG_FORMAT_BF16 = AG_BF16,
    AG_FORMAT_INT16 = AG_INT16,
    AG_FORMAT_INT8,
    AG_FORMATS
} ag_format;

static inline const char *ag_format_name(int format)
{
    return (const char *[AG_FORMATS]){"f32", "bf16", "int16", "int8"}[format];
}

#endif
