#include "nn/text/columns.h"

#include <stdlib.h>
#include <string.h>

#include "nn/text/names.h"
#include "nn/text/normalize.h"

enum { MOST_TAGS = 32 };

/* How many of a column's cells are of each sort. */
typedef struct {
    int filled, counting, ids, with_digits, not_latin, distinct;
    const char *last, *values[MOST_TAGS]; /* the first that are distinct */
    const nn_row *first_row;
} column;

/* 17, 0.93, s17, doc-17, or a long code such as a UUID; but no date. */
static bool is_id(const char *cell)
{
    char *end;
    g_ascii_strtod(cell, &end);
    return strpbrk(cell, "0123456789") && g_str_is_ascii(cell) && !strpbrk(cell, " /") &&
           (!*end || g_ascii_isalpha(*cell) || strlen(cell) >= 16);
}

static void count_cell(column *c, const char *cell)
{
    bool whole = strlen(cell) < 10 && !cell[strspn(cell, "0123456789")];
    c->counting += whole && (c->last ? atoi(cell) - 1L == atol(c->last) : atoi(cell) <= 1);
    c->ids += is_id(cell);
    c->with_digits += strpbrk(cell, "0123456789") != NULL;
    c->not_latin += g_utf8_get_char(cell) >= U'Ͱ';
    if (c->distinct < MOST_TAGS && !g_strv_contains(c->values, cell))
        c->values[c->distinct++] = cell;
    c->last = cell;
}

/* Of the rows from `row` on that could hold a pair. Returns how many columns they reach into. */
static int survey(const nn_row *row, const nn_row *end, column columns[NN_MAX_COLUMNS])
{
    int width = 0;
    memset(columns, 0, NN_MAX_COLUMNS * sizeof *columns);
    for (; row < end; row++)
        for (int i = 0, count = nn_row_filled(row) < 2 ? 0 : row->count; i < count; i++)
            if (*nn_row_cell(row, i)) {
                count_cell(&columns[i], row->cells[i]);
                columns[i].first_row = columns[i].filled++ ? columns[i].first_row : row;
                width = MAX(width, i + 1);
            }
    return width;
}

/* A header has two known names, or a plain label above numbers or above another script, or the
 * blank that pandas writes above its row numbers. */
static bool is_header(const nn_row *row, const column below[], const nn_layout *like)
{
    int names = 0, labels = 0, with_digits = 0;
    for (int i = 0; i < row->count; i++) {
        const char *cell = nn_row_cell(row, i);
        const column *c = &below[i];
        if (!*cell && c->counting > 1 && atoi(c->values[0]) == 0)
            return true;
        names += nn_name_meaning(cell) != NN_NAMES_NOTHING || nn_names_agree(cell, like->name[0]) ||
                 nn_names_agree(cell, like->name[1]);
        with_digits += g_regex_match_simple("(^|[ /-])[0-9]", cell, 0, 0); /* but not "text2" */
        labels += c->filled > 1 && *cell && !strpbrk(cell, ".?!") &&
                  ((c->with_digits == c->filled && !strpbrk(cell, "0123456789")) ||
                   (2 * c->not_latin > c->filled && g_str_is_ascii(cell)));
    }
    return names >= 2 || (labels && !with_digits && !g_str_equal(row->cells[0], row->cells[1]));
}

/* The one column, from 1, whose name agrees best with `name`, or 0. */
static int named(const nn_row *header, const char *name)
{
    int found[3] = {0}; /* by agreement; -1 for several */
    for (int i = 0; header && i < header->count; i++) {
        int agreement = nn_names_agree(header->cells[i], name);
        found[agreement] = found[agreement] ? -1 : i + 1;
    }
    return MAX(found[2] ? found[2] : found[1], 0);
}

static bool take(nn_layout *layout, int source, int target, nn_direction_cause cause)
{
    *layout = (nn_layout){.column = {source, target}, .cause = cause};
    return source > 0 && target > 0 && source != target;
}

static bool take_typed(nn_layout *layout, const char *typed, const nn_row *header, int width)
{
    g_autofree char *text = g_utf8_make_valid(typed, -1);
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    gint64 chosen[2] = {0};
    for (int side = 0; side < 2 && g_strv_length(parts) == 2; side++)
        if (!g_ascii_string_to_signed(g_strstrip(parts[side]), 10, 1, width, &chosen[side], NULL))
            chosen[side] = named(header, parts[side]);
    return take(layout, chosen[0], chosen[1], NN_BY_FLAG);
}

/* A source and a target, or else exactly two languages. Beside a language, "source" may be where
 * the pair is from, and text under an unknown code, as in "en, fr, wo", may be a third language. */
static bool take_headed(nn_layout *layout, const nn_row *header, const column columns[])
{
    int found[NN_MAX_COLUMNS] = {0}, count = 0;
    for (int i = 0; header && i < header->count; i++)
        if (nn_name_meaning(header->cells[i]) >= NN_NAMES_LANGUAGE)
            found[count++] = i;
    if (count == 0)
        return take(layout, named(header, "(source)"), named(header, "(target)"), NN_BY_HEADER);
    size_t code = strcspn(header->cells[found[0]], "_-");
    for (int i = 0; i < header->count && code <= 3; i++)
        count += i != found[0] && i != found[1] && strcspn(header->cells[i], "_-") == code &&
                 columns[i].ids < columns[i].filled && !g_str_equal(header->cells[i], "id");
    return count == 2 && !nn_names_agree(header->cells[found[0]], header->cells[found[1]]) &&
           take(layout, found[0] + 1, found[1] + 1, NN_BY_ORDER);
}

/* Exactly two columns without the row numbers, or else exactly two without the ids. A tag that
 * never changes counts as an id. One with a few values is no side, and leaves a doubt. */
static bool take_text(nn_layout *layout, const column columns[], int width)
{
    for (int without_ids = 0; without_ids <= 1; without_ids++) {
        int found[NN_MAX_COLUMNS] = {0}, count = 0;
        for (int i = 0; i < width; i++) {
            const column *c = &columns[i];
            bool id =
                c->ids == c->filled || (c->filled > 2 && c->distinct == 1 && !strchr(c->last, ' '));
            bool tag = without_ids && c->distinct < MOST_TAGS && 4 * c->distinct <= 3 * c->filled &&
                       c->filled && !strchr(c->last, ' ') && !c->not_latin;
            if (c->filled && !(c->filled > 2 && c->counting == c->filled) && !(without_ids && id))
                found[count++] = tag ? 0 : i + 1;
        }
        if (count == 2)
            return take(layout, found[0], found[1], NN_BY_ORDER);
    }
    return false;
}

static bool refuse(const char *name, const char *typed, const nn_row *first, const column columns[],
                   int width, GError **error)
{
    g_autoptr(GString) text = g_string_new(name);
    if (typed)
        g_string_append_printf(text, ": --columns %s does not name two of its columns.", typed);
    else
        g_string_append(text, ": it is not plain which two columns are the pair.");
    nn_row_show(first, text);
    const nn_row *widest = columns[width - 1].first_row;
    if (width > first->count || !*nn_row_cell(first, width - 1))
        nn_row_show(widest, text);
    if (width > first->count)
        g_string_append(text, " If a tab stands inside a sentence there, remove it.");
    if (!typed && width == 2 && columns[0].filled && columns[1].filled)
        g_string_append(text, " One of them only counts the rows.");
    bool last_two = width > 2 && 2 * columns[width - 1].filled > columns[0].filled;
    return nn_fail(error, typed ? NN_ERROR_USAGE : NN_ERROR_DATA,
                   "%s Choose the source and the target by number or name, as in --columns %d,%d",
                   text->str, last_two ? width - 1 : 1, last_two ? width : 2);
}

bool nn_choose_columns(nn_corpus *corpus, const GArray *rows, nn_read_options options,
                       const nn_row **header, GError **error)
{
    const nn_row *first = (const nn_row *)rows->data, *end = first ? first + rows->len : NULL;
    while (first != end && nn_row_filled(first) < 2)
        first++;
    if (first == end)
        return true; /* no pair, whichever columns are taken */
    const nn_layout like = options.like ? *options.like : (nn_layout){0};
    nn_layout *layout = &corpus->layout;
    column columns[NN_MAX_COLUMNS];
    int width = survey(first + 1, end, columns);
    bool by_name = options.columns && options.columns[strspn(options.columns, "0123456789, ")];
    if (first->line == 0 || options.header == NN_HEADER_PRESENT ||
        (options.header == NN_HEADER_AUTO && (by_name || is_header(first, columns, &like))))
        *header = first;
    if (!*header || width == 0)
        width = survey(first, end, columns);
    const nn_row *names = width <= first->count ? *header : NULL; /* or they are out of step */

    bool by_number = options.columns || like.chosen_among == width;
    bool found =
        options.columns
            ? take_typed(layout, options.columns, names, width)
            : take(layout, named(names, like.name[0]), named(names, like.name[1]), NN_BY_NAMES) ||
                  (by_number && take(layout, like.column[0], like.column[1], NN_BY_ORDER)) ||
                  take_headed(layout, names, columns) || take_text(layout, columns, width);
    if (!found)
        return refuse(corpus->name, options.columns, first, columns, width, error);
    layout->chosen_among = by_number ? width : 0;
    for (nn_side side = NN_SOURCE; names && side <= NN_TARGET; side++)
        nn_layout_set_name(layout, side, nn_row_cell(names, layout->column[side] - 1));
    return true;
}
