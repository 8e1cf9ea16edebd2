#include "nn/translator/pieces.h"

#include <string.h>

#include "nn/text/prose.h"
#include "nn/translator/copying.h"
#include "nn/translator/placeholders.h"

/* With its comma. A shorter clause, such as a name, means little alone. */
enum { SHORTEST_CLAUSE = 4 };

static void clear_piece(void *data)
{
    nn_piece *piece = data;
    g_free(piece->text);
    g_strfreev(piece->tokens);
    nn_sentence_free(piece->sentence);
}

/* A model of format 1 never saw a sentence without its stop, so it is given one. */
static const char *missing_stop(const nn_translator *translator, const char *text)
{
    if (!translator->prose || translator->settings.text_rules > 1)
        return "";
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    static const char *const STOPS[2][2] = {{".", "?"}, {"。", "？"}};
    const char *stop = STOPS[translator->unspaced[NN_SOURCE]][nn_looks_like_question(trimmed)];
    return *trimmed && nn_is_word(g_utf8_prev_char(trimmed + strlen(trimmed))) &&
                   nn_vocab_id(translator->vocab[NN_SOURCE], stop) != NN_UNK
               ? stop
               : "";
}

/* A model that has seen few numerals like 二十三 guesses at them, but it can carry a 23 through. */
static char *with_digits(const nn_translator *translator, const char *text)
{
    return translator->placeholders && !translator->habits.long_numerals
               ? nn_long_numerals_to_digits(text)
               : g_strdup(text);
}

static nn_piece piece_of(const nn_translator *translator, const char *typed, bool opens,
                         bool closes)
{
    g_autofree char *text = with_digits(translator, typed);
    nn_piece piece = {g_strconcat(text, missing_stop(translator, text), NULL), .opens = opens,
                      .closes = closes};
    piece.sentence = nn_encode_source(translator, piece.text, &piece.tokens);
    return piece;
}

static void add(GArray *pieces, nn_piece piece)
{
    if (piece.tokens[0])
        g_array_append_val(pieces, piece);
    else
        clear_piece(&piece);
}

static bool is_short(const nn_translator *translator, const char *clause)
{
    g_auto(GStrv) tokens = nn_translator_tokenize(translator, NN_SOURCE, clause);
    return g_strv_length(tokens) < SHORTEST_CLAUSE;
}

static void add_clauses(GArray *pieces, const nn_translator *translator, const char *sentence)
{
    g_auto(GStrv) clauses = nn_split_clauses(sentence);
    g_autoptr(GString) text = g_string_new(NULL);
    bool opens = true;
    for (char **clause = clauses; *clause; clause++) {
        bool closes = !clause[1];
        g_string_append(text, *clause);
        if (!closes &&
            (is_short(translator, text->str) || (!clause[2] && is_short(translator, clause[1]))))
            continue;
        if (!closes) /* without its comma, it reads as a sentence */
            *g_utf8_prev_char(text->str + text->len) = '\0';
        add(pieces, piece_of(translator, text->str, opens, closes));
        g_string_truncate(text, 0);
        opens = false;
    }
}

static void add_sentences(GArray *pieces, const nn_translator *translator, const char *line)
{
    g_auto(GStrv) sentences = nn_split_sentences(line);
    for (char **sentence = sentences; *sentence; sentence++) {
        nn_piece whole = piece_of(translator, *sentence, true, true);
        if (whole.sentence.length - 1 <= translator->habits.long_sentence) {
            add(pieces, whole);
        } else {
            clear_piece(&whole);
            add_clauses(pieces, translator, *sentence);
        }
    }
}

GArray *nn_pieces_new(const nn_translator *translator, const char *line, bool cut, GError **error)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(nn_piece));
    g_array_set_clear_func(pieces, clear_piece);
    if (!g_utf8_validate(line, -1, NULL))
        nn_fail(error, NN_ERROR_DATA, "the sentence is not UTF-8");
    else if (cut && translator->prose)
        add_sentences(pieces, translator, line);
    else
        add(pieces, piece_of(translator, line, true, true));
    for (guint i = 0; i < pieces->len; i++)
        if (!nn_sentence_check(g_array_index(pieces, nn_piece, i).sentence, error))
            g_array_set_size(pieces, 0);
    return pieces;
}

char **nn_unknown_tokens(const nn_translator *translator, const GArray *pieces)
{
    GPtrArray *unknown = g_ptr_array_new();
    for (guint i = 0; i < pieces->len; i++)
        for (char **token = g_array_index(pieces, nn_piece, i).tokens; *token; token++)
            if (nn_vocab_id(translator->vocab[NN_SOURCE], *token) == NN_UNK &&
                !(translator->placeholders && nn_is_literal(translator, *token)) &&
                unknown->len < NN_MAX_SENTENCE_TOKENS &&
                !g_ptr_array_find_with_equal_func(unknown, *token, g_str_equal, NULL))
                g_ptr_array_add(unknown, g_strdup(*token));
    g_ptr_array_add(unknown, NULL);
    return (char **)g_ptr_array_free(unknown, FALSE);
}
