/* gradus neighbours */
#include "examples/cli/models.h"

#include "nn/inspect/neighbours.h"
#include "nn/text/word_table.h"

enum { EITHER = -1 };
static const char *const SIDES[] = {[NN_SOURCE] = "source", [NN_TARGET] = "target", NULL};
static int chosen_side = EITHER, count = 10;

/* What the word table says that a source token means, or NULL. */
static const char *gloss_of(const nn_translator *translator, nn_side side, const char *token)
{
    return side == NN_SOURCE ? nn_word_table_get(translator->habits.table, (char **)&token, 1)
                             : NULL;
}

static void print_token(const nn_translator *translator, nn_side side, const char *token)
{
    const char *gloss = gloss_of(translator, side, token);
    g_autofree char *both = gloss ? g_strdup_printf("%s (%s)", token, gloss) : g_strdup(token);
    g_autofree char *printable = cli_printable(both);
    fputs(printable, stdout);
}

static void print_neighbours(const nn_translator *translator, nn_side side, int id, bool json)
{
    const nn_vocab *vocab = translator->vocab[side];
    g_autoptr(GArray) found = nn_neighbours(translator, side, id, count);
    const nn_neighbour *first = (nn_neighbour *)found->data;
    if (json) {
        json_t *list = json_array();
        for (guint i = 0; i < found->len; i++) {
            const char *token = nn_vocab_token(vocab, first[i].id);
            json_array_append_new(list, json_pack("{ss sf ss?}", "token", token, "similarity",
                                                  first[i].similarity, "gloss",
                                                  gloss_of(translator, side, token)));
        }
        cli_print_json(json_pack("{ss ss so}", "token", nn_vocab_token(vocab, id), "side",
                                 SIDES[side], "neighbours", list));
        return;
    }
    print_token(translator, side, nn_vocab_token(vocab, id));
    printf(", in the %s embedding:\n", SIDES[side]);
    for (guint i = 0; i < found->len; i++) {
        printf("  %5.2f  ", first[i].similarity);
        print_token(translator, side, nn_vocab_token(vocab, first[i].id));
        putchar('\n');
    }
}

/* The ids of the word: its own if it is a token, or else those of the tokens that it is split into.
 * None unless the vocabulary has them all. */
static GArray *ids_of(const nn_translator *translator, nn_side side, const char *word, bool split)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) tokens = split ? nn_translator_tokenize(translator, side, word)
                                 : g_strdupv((char *[]){(char *)word, NULL});
    for (char **token = tokens; *token; token++) {
        int id = nn_vocab_id(translator->vocab[side], *token);
        if (id == NN_UNK)
            return g_array_set_size(ids, 0);
        g_array_append_val(ids, id);
    }
    return ids;
}

static bool show(const nn_translator *translator, const char *word, bool json, GError **error)
{
    bool shown = false;
    for (int split = false; split <= true && !shown; split++) {
        for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
            if (chosen_side != EITHER && chosen_side != (int)side)
                continue;
            g_autoptr(GArray) ids = ids_of(translator, side, word, split);
            if (ids->len > 1)
                cli_message("\"%s\" is %u tokens to this model, each with a vector of its own",
                            word, ids->len);
            for (guint i = 0; i < ids->len; i++)
                print_neighbours(translator, side, g_array_index(ids, int, i), json);
            shown |= ids->len > 0;
        }
    }
    return shown || nn_fail(error, NN_ERROR_DATA, "\"%s\" is not in the model's %s vocabulary",
                            word, chosen_side == EITHER ? "source or target" : SIDES[chosen_side]);
}

static bool run(const cli_call *call, GError **error)
{
    g_autoptr(nn_translator) translator = cli_load_model(call->arguments[0], error);
    bool well = translator != NULL;
    for (int i = 1; well && i < call->count; i++)
        well = cli_check_text(call->arguments[i], error) &&
               show(translator, call->arguments[i], call->json, error);
    return well;
}

static const cli_option OPTIONS[] = {
    {"side", NULL, "The embedding to look in (default whichever has the word)",
     .choice = &chosen_side, .choices = SIDES},
    {"count", "N", "How many neighbours (default 10)", .integer = &count, .min = 1,
     .max = NN_MAX_VOCABULARY},
    {0},
};

const cli_command cli_neighbours_command = {
    .name = "neighbours",
    .arguments = "MODEL WORD...",
    .summary = "List the words whose embeddings are nearest to a word's",
    .details = "The number is the cosine of the angle between the two vectors: 1 is the same "
               "direction.",
    .example = "gradus neighbours model.safetensors tea 茶",
    .min_arguments = 2,
    .max_arguments = CLI_ANY_NUMBER,
    .takes_json = true,
    .options = OPTIONS,
    .run = run,
};
