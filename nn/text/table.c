#include "nn/text/table.h"

#include "nn/text/normalize.h"

#include <csv.h>
#include <string.h>

#define WHAT_A_CORPUS_IS                                                                \
    "a corpus is one file with a tab between the languages, CSV or JSON Lines, or two " \
    "line-parallel files"

static void clear_row(void *row)
{
    g_strfreev(((nn_row *)row)->cells);
}

GArray *nn_rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(nn_row));
    g_array_set_clear_func(rows, clear_row);
    return rows;
}

void nn_rows_add(GArray *rows, char **cells, int line)
{
    nn_row row = {cells, g_strv_length(cells), line};
    g_array_append_val(rows, row);
}

const char *nn_row_cell(const nn_row *row, int column)
{
    const char *cell = column < row->count ? row->cells[column] : "";
    return nn_is_blank(cell) || g_str_has_prefix(cell, "CC-BY ") ? "" : cell;
}

int nn_row_filled(const nn_row *row)
{
    int filled = 0;
    for (int i = 0; i < row->count; i++)
        filled += *nn_row_cell(row, i) != '\0';
    return filled;
}

void nn_append_excerpt(GString *message, const char *text)
{
    const char *end = g_utf8_offset_to_pointer(text, MIN(g_utf8_strlen(text, -1), 40));
    g_string_append_printf(message, "\"%.*s%s\"", (int)(end - text), text, *end ? "..." : "");
}

void nn_row_show(const nn_row *row, GString *message)
{
    g_string_append_printf(message, row->line ? " Line %d has" : " Its keys are", row->line);
    for (int i = 0; i < row->count; i++) {
        g_string_append_printf(message, "%s %d: ", i ? "," : "", i + 1);
        nn_append_excerpt(message, row->cells[i]);
    }
    g_string_append_c(message, '.');
}

/* Not blank, nor a note such as Anki's "#html:false". */
static bool is_content(const char *line)
{
    return !nn_is_blank(line) && !(*line == '#' && !strchr(line, '\t') && strchr(line, ':'));
}

static const char *first_content(const nn_lines *lines)
{
    char **line = lines->text;
    while (*line && !is_content(*line))
        line++;
    return *line ? *line + strspn(*line, " ") : "";
}

/* How well `separator` suits the lines, or 0 unless at least half of them hold it. It counts twice
 * where no space follows it, since one does after a sentence's own comma or semicolon. */
static int suitability(const nn_lines *lines, char separator)
{
    int filled = 0, holding = 0, unspaced = 0;
    for (char **line = lines->text; *line; line++) {
        const char *at = is_content(*line) ? strchr(*line, separator) : NULL;
        filled += is_content(*line);
        holding += at != NULL;
        while (at && at[1] == ' ')
            at = strchr(at + 1, separator);
        unspaced += at != NULL;
    }
    return 2 * holding >= filled ? 1 + holding + unspaced : 0;
}

static bool is_json(const char *line)
{
    bool object = *line == '{' && strchr("\"'}", line[1 + strspn(line + 1, " ")]);
    return object && (!strchr(line, '\t') || strstr(line, "\":"));
}

bool nn_holds_pairs(const nn_lines *lines)
{
    return suitability(lines, '\t') || is_json(first_content(lines));
}

typedef struct {
    GArray *rows;
    GStrvBuilder *cells;
    int line, row_start;
    bool swallowed_a_row;
} quoted_reader;

static void end_cell(void *bytes, size_t length, void *data)
{
    quoted_reader *reader = data;
    g_autofree char *cell = g_strndup(length ? bytes : "", length);
    /* In plain text, a quotation that opens on one line and closes on a later one looks like a
     * single cell. The tabs inside give it away. */
    reader->swallowed_a_row |= strchr(cell, '\n') && strchr(cell, '\t');
    g_strv_builder_add(reader->cells, g_strdelimit(cell, "\r\n", ' '));
}

static void end_row([[maybe_unused]] int terminator, void *data)
{
    quoted_reader *reader = data;
    nn_rows_add(reader->rows, g_strv_builder_end(reader->cells), reader->row_start);
    reader->row_start = reader->line + 1;
}

static int is_line_feed(unsigned char byte)
{
    return byte == '\n';
}

/* The rows with their quoting removed, or NULL and the line where the quoting is not valid. */
static GArray *parse_quoted(const nn_lines *lines, char delimiter, int *bad_line)
{
    g_autoptr(GArray) rows = nn_rows_new();
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    quoted_reader reader = {.rows = rows, .cells = cells, .row_start = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, delimiter);
    csv_set_term_func(&parser, is_line_feed);
    bool valid = true;
    while (valid && reader.line < lines->count) {
        const char *line = lines->text[reader.line++];
        valid =
            csv_parse(&parser, line, strlen(line), end_cell, end_row, &reader) == strlen(line) &&
            csv_parse(&parser, "\n", 1, end_cell, end_row, &reader) == 1 && !reader.swallowed_a_row;
    }
    valid = valid && csv_fini(&parser, end_cell, end_row, &reader) == 0;
    csv_free(&parser);
    *bad_line = reader.row_start;
    return valid ? g_steal_pointer(&rows) : NULL;
}

static GArray *parse_tabs(const nn_lines *lines)
{
    int bad_line = 0;
    GArray *rows = parse_quoted(lines, '\t', &bad_line);
    if (rows)
        return rows;
    rows = nn_rows_new();
    for (int i = 0; i < lines->count; i++)
        nn_rows_add(rows, g_strsplit(lines->text[i], "\t", -1), i + 1);
    return rows;
}

/* Sentences hold commas too, so a CSV row of another width may be cut in the wrong place. */
static bool check_widths(const GArray *rows, const char *name, GError **error)
{
    const nn_row *model = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const nn_row *row = &g_array_index(rows, nn_row, i);
        if (nn_row_filled(row) < 2)
            continue;
        if (!model)
            model = row;
        if (row->count != model->count)
            return nn_fail(error, NN_ERROR_DATA,
                           "%s: read as CSV, line %d has %d columns but line %d has %d (is one a "
                           "title, or a sentence not in quotes?); " WHAT_A_CORPUS_IS,
                           name, model->line, model->count, row->line, row->count);
    }
    return true;
}

static GArray *parse_csv(const nn_lines *lines, char delimiter, const char *name, GError **error)
{
    int bad_line = 0;
    g_autoptr(GArray) rows = parse_quoted(lines, delimiter, &bad_line);
    if (!rows) {
        nn_fail(error, NN_ERROR_DATA,
                "%s: read as CSV, line %d has a stray quotation mark; " WHAT_A_CORPUS_IS, name,
                bad_line);
        return NULL;
    }
    return check_widths(rows, name, error) ? g_steal_pointer(&rows) : NULL;
}

/* With both commas and semicolons, the one that suits the lines better and is validly quoted. */
static GArray *parse_either_csv(const nn_lines *lines, const char *name, GError **error)
{
    int commas = suitability(lines, ','), semicolons = suitability(lines, ';'), bad_line = 0;
    if (!commas && !semicolons) {
        while (!is_content(lines->text[bad_line]) || strchr(lines->text[bad_line], '\t'))
            bad_line++;
        nn_fail(error, NN_ERROR_DATA, "%s: line %d has no tab, like most lines; " WHAT_A_CORPUS_IS,
                name, bad_line + 1);
        return NULL;
    }
    g_autoptr(GArray) by_comma = semicolons && commas ? parse_quoted(lines, ',', &bad_line) : NULL;
    g_autoptr(GArray) by_semicolon =
        semicolons && commas ? parse_quoted(lines, ';', &bad_line) : NULL;
    if (!by_comma != !by_semicolon)
        return parse_csv(lines, by_comma ? ',' : ';', name, error);
    if (by_comma && commas == semicolons) {
        nn_fail(error, NN_ERROR_DATA,
                "%s: its lines hold both commas and semicolons. Say which divides the --columns: "
                "--separator comma or --separator semicolon",
                name);
        return NULL;
    }
    return parse_csv(lines, commas > semicolons ? ',' : ';', name, error);
}

static GArray *parse(const nn_lines *lines, char separator, const char *name, GError **error)
{
    const char *first = first_content(lines);
    if (separator)
        return separator == '\t' ? parse_tabs(lines) : parse_csv(lines, separator, name, error);
    if (g_str_has_prefix(first, "<?xml") || g_str_has_prefix(first, "<tmx") ||
        g_str_has_prefix(first, "<!DOCTYPE tmx"))
        nn_fail(error, NN_ERROR_DATA,
                "%s is TMX or other XML. Convert it to a pair on each line with a tab between, or "
                "download the corpus in the Moses format, which is two line-parallel files",
                name);
    else if (g_regex_match_simple("^\\[ *($|[{[] *($|\")|\".*\" *] *$)", first, 0, 0))
        nn_fail(error, NN_ERROR_DATA,
                "%s is a JSON list. JSON Lines has an object on each line, as jq -c '.[]' prints",
                name);
    else if (is_json(first) || (lines->count > 1 && is_json(lines->text[1]))) /* below a title */
        return nn_json_lines_parse(lines, name, error);
    else
        return suitability(lines, '\t') ? parse_tabs(lines) : parse_either_csv(lines, name, error);
    return NULL;
}

/* Files that were joined may end some lines with CR and others with LF. Here a CR does end a row,
 * if there are whole rows on both sides of it. */
static nn_lines *split_at_returns(const nn_lines *lines)
{
    g_autoptr(GStrvBuilder) text = g_strv_builder_new();
    for (char **line = lines->text; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "\r", -1);
        bool rows = parts[0] != NULL;
        for (char **part = parts; *part; part++)
            rows &= nn_is_blank(*part) || strpbrk(*part, strchr(*line, '\t') ? "\t" : ",;");
        for (char **part = rows ? parts : (char *[]){*line, NULL}; *part; part++)
            g_strv_builder_add(text, *part);
    }
    nn_lines split = {.text = g_strv_builder_end(text)};
    split.count = g_strv_length(split.text);
    return g_memdup2(&split, sizeof split);
}

GArray *nn_table_parse(const nn_lines *lines, char separator, const char *name, GError **error)
{
    g_autoptr(nn_lines) split = lines->stray_return ? split_at_returns(lines) : NULL;
    g_autoptr(GArray) rows = parse(split ? split : lines, separator, name, error);
    for (guint i = 0; rows && i < rows->len; i++) {
        nn_row *row = &g_array_index(rows, nn_row, i);
        /* A spreadsheet may save thousands of empty cells at the end of a row. */
        while (row->count > NN_MAX_COLUMNS && nn_is_blank(row->cells[row->count - 1]))
            row->count--;
        if (row->count > NN_MAX_COLUMNS) {
            nn_fail(error, NN_ERROR_DATA, "%s: line %d is past the limit of %d columns", name,
                    MAX(row->line, 1), NN_MAX_COLUMNS);
            return NULL;
        }
    }
    return g_steal_pointer(&rows);
}
