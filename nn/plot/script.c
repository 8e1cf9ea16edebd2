#include "nn/plot/script.h"

#include <math.h>
#include <string.h>

void nn_script_add(nn_script *script, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(script->text, format, arguments);
    va_end(arguments);
}

void nn_script_number(nn_script *script, const char *before, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    nn_script_add(script, "%s%s", before,
                  isfinite(value) ? g_ascii_formatd(digits, sizeof digits, "%.6e", value) : "NaN");
}

double nn_script_text_width(nn_script *script, const char *text)
{
    /* gnuplot's 12 points are 16 pixels. */
    return nn_pen_measure(&script->pen, text, (nn_text_style){.size = 16, .width = 1e5}).width;
}

static char *shorten(nn_script *script, const char *text, double room)
{
    g_autofree char *whole = nn_pen_printable(&script->pen, text);
    char *label = g_strdup(whole);
    long length = g_utf8_strlen(whole, -1), keep = length / 2; /* characters at each end */
    for (double width; keep > 0 && (width = nn_script_text_width(script, label)) > room;) {
        keep = (long)(keep * room / width);
        g_autofree char *start = g_utf8_substring(whole, 0, keep);
        g_free(label);
        label = g_strconcat(start, "…", g_utf8_offset_to_pointer(whole, length - keep), NULL);
    }
    return label;
}

void nn_script_string(nn_script *script, const char *before, const char *text, double room)
{
    g_autofree char *label = shorten(script, text ? text : "", room);
    /* gnuplot runs `commands` even inside quotes, so all but harmless bytes go in octal. */
    nn_script_add(script, "%s\"", before);
    for (const unsigned char *byte = (const unsigned char *)label; *byte; byte++) {
        bool harmless = *byte >= 0x80 || g_ascii_isalnum(*byte) || strchr(" .,:/()-+=_", *byte);
        nn_script_add(script, harmless ? "%c" : "\\%03o", *byte);
    }
    nn_script_add(script, "\"");
}
