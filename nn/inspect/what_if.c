#include "nn/inspect/what_if.h"

#include <string.h>

#include "nn/text/prose.h"
#include "nn/translator/copying.h"

/* ---- Hiding ---- */

/* How many tokens the text takes up if it stands at `tokens`, or 0. A subword can be named as a
 * heatmap shows it, though it would be split differently alone. */
static int match(char *const tokens[], const char *text, char *const words[])
{
    int count = 0;
    while (words[count] && tokens[count] && g_str_equal(words[count], tokens[count]))
        count++;
    return words[count] ? g_str_equal(tokens[0], text) : count;
}

/* Cuts "#2" off the text, and returns 2. Without such an ending, 0. */
static int take_place(char *text)
{
    char *mark = strrchr(text, '#');
    guint64 place = 0;
    if (mark && mark > text && g_ascii_string_to_unsigned(mark + 1, 10, 1, G_MAXINT, &place, NULL))
        *mark = '\0';
    return place;
}

bool nn_flag_hidden(const nn_translator *translator, const GArray *pieces, const char *text,
                    bool hidden[], GError **error)
{
    g_autofree char *plain = g_strdup(text);
    const int wanted = take_place(plain);
    g_auto(GStrv) words = nn_translator_tokenize(translator, NN_SOURCE, plain);
    g_autoptr(GString) all = g_string_new("");
    int found = 0;
    for (guint p = 0; p < pieces->len; p++) {
        const nn_piece *piece = &g_array_index(pieces, nn_piece, p);
        for (int i = 0, end = 0; piece->tokens[i]; i++) {
            g_string_append_printf(all, " %s", piece->tokens[i]);
            int count = i < end ? 0 : match(piece->tokens + i, plain, words);
            end = MAX(end, i + count);
            found += count > 0;
            hidden[i] |= i < end && (!wanted || found == wanted);
        }
        hidden += piece->sentence.length;
    }
    return found >= MAX(wanted, 1) ||
           nn_fail(error, NN_ERROR_DATA, "there is no \"%s\" to hide among the source's tokens:%s",
                   text, all->str);
}

void nn_blank_hidden(nn_piece *piece, const bool hidden[])
{
    for (int i = 0; piece->tokens[i]; i++) {
        if (hidden[i]) {
            ((int *)piece->sentence.ids)[i] = NN_UNK;
            /* An unknown word would be carried over into the translation, so this is no word. */
            g_free(piece->tokens[i]);
            piece->tokens[i] = g_strdup("_");
        }
    }
}

/* ---- Forcing the start ---- */

static bool encode(const nn_translator *translator, const nn_piece *piece, const char *text,
                   nn_sentence *start, GError **error)
{
    g_auto(GStrv) tokens = NULL;
    *start = nn_encode_target(translator, text, piece->tokens, &tokens);
    for (int i = 0; tokens[i]; i++)
        if (start->ids[i] == NN_UNK)
            return nn_fail(error, NN_ERROR_DATA,
                           "the model cannot write \"%s\", which is not in its vocabulary",
                           tokens[i]);
    return tokens[0] || nn_fail(error, NN_ERROR_DATA, "the start is empty");
}

bool nn_encode_start(const nn_translator *translator, const GArray *pieces, const char *text,
                     nn_sentence starts[], GError **error)
{
    g_auto(GStrv) sentences = nn_split_sentences(text);
    const guint count = pieces->len > 1 ? MAX(g_strv_length(sentences), 1) : 1;
    for (guint i = 0; i < count; i++) {
        const nn_piece *piece = &g_array_index(pieces, nn_piece, i);
        if (i + 1 < count && (i + 1 == pieces->len || !piece->closes))
            return nn_fail(error, NN_ERROR_DATA,
                           "the start must end within its sentence %u, since the source %s", i + 1,
                           piece->closes ? "has no more" : "is cut into clauses there");
        if (!encode(translator, piece, count > 1 ? sentences[i] : text, &starts[i], error))
            return false;
    }
    starts[count - 1].length--; /* without its <eos>, the translation goes on */
    return true;
}

/* A search that has no choice at first, and then leaves it to another kind. */
typedef struct {
    nn_search_kind kind; /* this comes first */
    const nn_search_kind *then;
    nn_sentence *start; /* what is left of it */
} forcing;

static int choose(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[])
{
    const forcing *self = (const forcing *)kind;
    if (self->start->length == 0)
        return self->then->choose(self->then, beam, chosen);
    chosen[0] = (nn_choice){.row = 0, .token = *self->start->ids++};
    self->start->length--;
    return 1;
}

void nn_search_from(const nn_model *model, nn_sentence source, nn_sentence start,
                    nn_search_settings settings, nn_search_result *result)
{
    const forcing forced = {.kind.choose = choose,
                            .then =
                                settings.kind ? settings.kind : nn_kind_named(NN_SEARCHES, "beam"),
                            .start = &start};
    settings.kind = &forced.kind;
    nn_search(model, 1, &source, settings, result);
}
