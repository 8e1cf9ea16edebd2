/* Output and input that every subcommand handles the same way. */
#include "examples/cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Controls, and the marks that reorder or break a line on the screen. */
static bool steers_terminal(gunichar character)
{
    return g_unichar_iscntrl(character) || (0x2028 <= character && character <= 0x202E) ||
           (0x2066 <= character && character <= 0x2069);
}

char *cli_printable(const char *text)
{
    GString *printable = g_string_new(NULL);
    for (const char *at = text; *at;) {
        gunichar character = g_utf8_get_char_validated(at, -1);
        if (!g_unichar_validate(character)) {
            g_string_append_printf(printable, "\\x%02x", (unsigned char)*at++);
            continue;
        }
        if (steers_terminal(character))
            g_string_append_printf(printable, character < 0x80 ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(printable, character);
        at = g_utf8_next_char(at);
    }
    return g_string_free(printable, FALSE);
}

void cli_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = cli_printable(message);
    fprintf(stderr, "%s\n", printable);
}

void cli_print_json(json_t *value)
{
    g_assert(value);
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(value);
}

bool cli_flush(GError **error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    return nn_fail(error, NN_ERROR_FILE, "cannot write to standard output: %s", g_strerror(errno));
}
