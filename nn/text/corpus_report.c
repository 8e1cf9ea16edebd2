/* What to tell a user about a corpus that was read, so that a wrong reading cannot go unseen. */
#include "nn/text/corpus.h"

#include <string.h>

#include "nn/text/table.h"

static void append_place(GString *text, nn_skipped lines)
{
    g_string_append_printf(text, lines.count == 1 ? " (line %d)" : " (first at line %d)",
                           lines.first_line);
}

char *nn_corpus_describe_skipped(const nn_corpus *corpus)
{
    static const char *const reasons[NN_SKIP_REASONS] = {
        [NN_SKIP_BLANK] = "blank",
        [NN_SKIP_HEADER] = "taken for a header",
        [NN_SKIP_ONE_SIDE] = "without a translation",
    };
    int total = 0;
    for (int reason = 0; reason < NN_SKIP_REASONS; reason++)
        total += corpus->skipped[reason].count;
    GString *text = g_string_new(NULL);
    for (int reason = 0; reason < NN_SKIP_REASONS; reason++) {
        if (corpus->skipped[reason].count == 0)
            continue;
        if (text->len == 0)
            g_string_append_printf(text, "skipped %d line%s: ", total, total == 1 ? "" : "s");
        else
            g_string_append(text, ", ");
        g_string_append_printf(text, "%d %s", corpus->skipped[reason].count, reasons[reason]);
        append_place(text, corpus->skipped[reason]);
    }
    if (corpus->wider.count > 0) {
        g_string_append_printf(text,
                               "%smore columns than the first row has, as if from a tab inside a "
                               "sentence, on %d line%s",
                               text->len ? "; " : "", corpus->wider.count,
                               corpus->wider.count == 1 ? "" : "s");
        append_place(text, corpus->wider);
    }
    return g_string_free(text, text->len == 0);
}

char *nn_corpus_describe_direction(const nn_corpus *corpus)
{
    static const char *const causes[] = {
        [NN_BY_ORDER] = "",
        [NN_BY_FLAG] = ", as asked",
        [NN_BY_HEADER] = ", as the header says",
        [NN_BY_CHINESE] = ", Chinese first",
        [NN_BY_TRAINING] = ", in training's order",
        [NN_BY_NAMES] = ", by training's names",
        [NN_BY_SCRIPTS] = ", by training's scripts",
        [NN_BY_WORDS] = ", by the words that the model knows",
    };
    const nn_layout *layout = &corpus->layout;
    GString *text = g_string_new(NULL);
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++)
        g_string_append_printf(text, *layout->name[side] ? "%s %s %d (%s)" : "%s %s %d%s",
                               side == NN_SOURCE ? "from" : " to",
                               layout->two_files ? "file" : "column", layout->column[side],
                               layout->name[side]);
    g_string_append_printf(text, "%s. Line %d is read as a pair, ", causes[layout->cause],
                           corpus->pairs[0].line);
    nn_append_excerpt(text, corpus->pairs[0].source);
    g_string_append(text, " to ");
    nn_append_excerpt(text, corpus->pairs[0].target);
    if (!*layout->name[NN_SOURCE] && corpus->skipped[NN_SKIP_HEADER].count == 0)
        g_string_append(text, "; if it is a header, --header skips it");
    return g_string_free(text, FALSE);
}

char *nn_corpus_describe_markup(const nn_corpus *corpus)
{
    static const char *const kinds[][3] = {
        /* a character that it always has, its pattern, and its name */
        {"<", "</?[a-z][a-z0-9]*( [a-z-]+=[^<>]*| ?/)?>", "HTML markup"},
        {"[", "\\[sound:[^]]*]|\\{\\{c[0-9]+::", "Anki markup"},
        {"&", "&([a-z]+|#[0-9]+|#x[0-9a-fA-F]+);", "escapes"},
        {"@", "@@(?= |$)|@-@", "the marks of words that are already split"},
        {"\033", "\033\\[[0-9;]*m", "a terminal's colour codes"},
        {"▁", "▁", "the marks of SentencePiece"},
    };
    GString *text = g_string_new(NULL);
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(GRegex) pattern = g_regex_new(kinds[kind][1], 0, 0, NULL);
        nn_skipped lines = {0};
        for (int i = 0; i < corpus->count; i++) {
            const nn_pair *pair = &corpus->pairs[i];
            if (!strstr(pair->source, kinds[kind][0]) && !strstr(pair->target, kinds[kind][0]))
                continue;
            g_autofree char *both = g_strjoin(" ", pair->source, pair->target, NULL);
            g_autoptr(GMatchInfo) match = NULL;
            if (!g_regex_match(pattern, both, 0, &match))
                continue;
            if (lines.count == 0) {
                g_autofree char *example = g_match_info_fetch(match, 0);
                g_string_append_printf(text, "%s%s, such as ", text->len ? "; " : "it holds ",
                                       kinds[kind][2]);
                nn_append_excerpt(text, example);
            }
            nn_note_line(&lines, pair->line);
        }
        if (lines.count) {
            g_string_append_printf(text, ", on %d line%s", lines.count, lines.count > 1 ? "s" : "");
            append_place(text, lines);
        }
    }
    if (text->len)
        g_string_append(text, ". A model would take that for text, so remove it first");
    return g_string_free(text, text->len == 0);
}
