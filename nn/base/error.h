/* The one GError domain. Bad data is returned as an error; only a programming mistake aborts. */
#ifndef NN_BASE_ERROR_H
#define NN_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define NN_ERROR (nn_error_quark())
GQuark nn_error_quark(void);

typedef enum {
    NN_ERROR_FILE,  /* a file cannot be opened, read or written */
    NN_ERROR_DATA,  /* what it holds is wrong, or past a limit */
    NN_ERROR_USAGE, /* the request makes no sense, whatever the files hold */
} nn_error_code;

/* Sets `error` and returns false, so that a failure is one line: return nn_fail(error, ...); */
bool nn_fail(GError **error, nn_error_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
