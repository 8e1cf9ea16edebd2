/* From files to pairs. table.c finds the cells, and columns.c the two that are the pair. */
#include "nn/text/columns.h"
#include "nn/text/normalize.h"

static void add_or_skip(nn_corpus *corpus, const char *first, const char *second, int line)
{
    int blanks = nn_is_blank(first) + nn_is_blank(second);
    if (blanks > 0) {
        nn_note_line(&corpus->skipped[blanks == 2 ? NN_SKIP_BLANK : NN_SKIP_ONE_SIDE], line);
        return;
    }
    nn_corpus_add(corpus, first, second, line);
    g_strstrip(corpus->pairs[corpus->count - 1].source);
    g_strstrip(corpus->pairs[corpus->count - 1].target);
}

static nn_corpus *read_table(const char *path, nn_read_options options, GError **error)
{
    g_autoptr(nn_corpus) corpus = nn_corpus_new(nn_input_name(path));
    g_autoptr(nn_lines) lines = nn_lines_read(path, options.encoding, error);
    g_autoptr(GArray) rows =
        lines ? nn_table_parse(lines, options.separator, corpus->name, error) : NULL;
    const nn_row *header = NULL;
    if (!rows || !nn_choose_columns(corpus, rows, options, &header, error))
        return NULL;
    for (guint i = 0, width = 0; i < rows->len; i++) {
        const nn_row *row = &g_array_index(rows, nn_row, i);
        const char *source = nn_row_cell(row, corpus->layout.column[NN_SOURCE] - 1);
        const char *target = nn_row_cell(row, corpus->layout.column[NN_TARGET] - 1);
        if (!width && nn_row_filled(row) >= 2)
            width = row->count;
        if (width && *nn_row_cell(row, width))
            nn_note_line(&corpus->wider, row->line);
        /* Files that were joined repeat their header. */
        bool heads = header && g_strv_equal((const char *const *)row->cells,
                                            (const char *const *)header->cells);
        if (row->line == 0) /* the keys of JSON Lines */
            continue;
        if (!heads && (*source || *target || !nn_row_filled(row)))
            add_or_skip(corpus, source, target, row->line);
        else
            nn_note_line(&corpus->skipped[heads ? NN_SKIP_HEADER : NN_SKIP_ONE_SIDE], row->line);
    }
    return g_steal_pointer(&corpus);
}

/* One line too many on either side would pair every later sentence with the wrong one. */
static bool check_in_step(nn_lines *const files[2], const char *name, GError **error)
{
    int counts[2] = {nn_lines_count_to_last_text(files[0]), nn_lines_count_to_last_text(files[1])};
    if (files[0]->count != files[1]->count && counts[0] != counts[1])
        return nn_fail(error, NN_ERROR_DATA,
                       "%s: the first has %d lines but the second has %d; line-parallel files need "
                       "the same number%s",
                       name, files[0]->count, files[1]->count,
                       files[0]->stray_return || files[1]->stray_return ? NN_STRAY_RETURN : "");
    if (MIN(counts[0], counts[1]) > 1 && nn_holds_pairs(files[0]) && nn_holds_pairs(files[1]))
        return nn_fail(error, NN_ERROR_DATA,
                       "%s both have tab-separated columns or JSON; give one file of pairs, or two "
                       "files with one language each",
                       name);
    nn_skipped gaps[2] = {0}; /* where only that file is blank */
    for (int i = 0; i < MAX(counts[0], counts[1]); i++)
        if (nn_is_blank(files[0]->text[i]) != nn_is_blank(files[1]->text[i]))
            nn_note_line(&gaps[nn_is_blank(files[1]->text[i])], i + 1);
    /* A gap that the other file makes up for, by as many or by ending early, may be a shift. */
    if (gaps[0].count && gaps[1].count &&
        (gaps[0].count == gaps[1].count || counts[0] != counts[1]))
        return nn_fail(error, NN_ERROR_DATA,
                       "%s seem out of step: line %d is blank only in the first, and line %d only "
                       "in the second. Remove each stray blank line, or that line of both files",
                       name, gaps[0].first_line, gaps[1].first_line);
    return true;
}

static nn_corpus *read_parallel(const char *const paths[2], nn_read_options options, GError **error)
{
    if (options.columns || options.separator) {
        nn_fail(error, NN_ERROR_USAGE, "two line-parallel files have no columns to choose");
        return NULL;
    }
    g_autofree char *name =
        g_strdup_printf("%s and %s", nn_input_name(paths[0]), nn_input_name(paths[1]));
    g_autoptr(nn_lines) first = nn_lines_read(paths[0], options.encoding, error);
    g_autoptr(nn_lines) second = first ? nn_lines_read(paths[1], options.encoding, error) : NULL;
    if (!second || !check_in_step((nn_lines *[]){first, second}, name, error))
        return NULL;
    nn_corpus *corpus = nn_corpus_new(name);
    corpus->layout.two_files = true;
    for (int i = 0; i < MIN(first->count, second->count); i++)
        if (i == 0 && options.header == NN_HEADER_PRESENT)
            nn_note_line(&corpus->skipped[NN_SKIP_HEADER], 1);
        else
            add_or_skip(corpus, first->text[i], second->text[i], i + 1);
    return corpus;
}

nn_corpus *nn_corpus_read_with(const char *const paths[], int count, nn_read_options options,
                               GError **error)
{
    g_autoptr(nn_corpus) corpus =
        count == 1 ? read_table(paths[0], options, error) : read_parallel(paths, options, error);
    if (corpus && corpus->count == 0) {
        g_autofree char *skipped = nn_corpus_describe_skipped(corpus);
        nn_fail(error, NN_ERROR_DATA, "%s: no sentence pairs; %s", corpus->name,
                skipped ? skipped : "it is empty");
        return NULL;
    }
    if (corpus)
        nn_corpus_orient(corpus, options.like);
    return g_steal_pointer(&corpus);
}

nn_corpus *nn_corpus_read(const char *path, const char *encoding, GError **error)
{
    return nn_corpus_read_with(&path, 1, (nn_read_options){.encoding = encoding}, error);
}

nn_corpus *nn_corpus_read_parallel(const char *first_path, const char *second_path,
                                   const char *encoding, GError **error)
{
    return nn_corpus_read_with((const char *[]){first_path, second_path}, 2,
                               (nn_read_options){.encoding = encoding}, error);
}
