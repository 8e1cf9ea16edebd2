#include "nn/base/error.h"

GQuark nn_error_quark(void)
{
    return g_quark_from_static_string("nn-error");
}

bool nn_fail(GError **error, nn_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(NN_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}
