#include "nn/translator/copying.h"

#include "nn/text/normalize.h"
#include "nn/translator/placeholders.h"

/* The target id that writes `token`: the vocabulary's, or else a pointer, or else <unk>. */
static int target_id(const nn_translator *translator, const char *token,
                     char *const source_tokens[])
{
    const nn_vocab *vocab = translator->vocab[NN_TARGET];
    int id = nn_vocab_id(vocab, token);
    g_autofree char *lower = translator->prose ? nn_lowercase(token) : NULL; /* as sources are */
    for (int i = 0; id == NN_UNK && source_tokens[i] && i < NN_MAX_SENTENCE_TOKENS; i++)
        if (g_str_equal(source_tokens[i], lower ? lower : token))
            id = nn_vocab_size(vocab) + i;
    return id;
}

static nn_sentence encode(const nn_translator *translator, nn_side side, const char *text,
                          char *const source_tokens[], char ***kept_tokens)
{
    g_auto(GStrv) tokens = NULL;
    nn_sentence sentence = nn_translator_encode(translator, side, text, &tokens);
    int *ids = (int *)sentence.ids, source_words = nn_vocab_size(translator->vocab[NN_SOURCE]);
    for (int i = 0; translator->settings.copy && tokens[i]; i++)
        if (ids[i] == NN_UNK)
            ids[i] = side == NN_SOURCE ? source_words + target_id(translator, tokens[i], tokens)
                                       : target_id(translator, tokens[i], source_tokens);
    if (side == NN_TARGET && translator->placeholders) {
        nn_tokens target = {tokens, ids, sentence.length};
        nn_match_placeholders(translator, source_tokens, NULL, &target);
        sentence.length = target.length;
    }
    if (kept_tokens)
        *kept_tokens = g_steal_pointer(&tokens);
    return sentence;
}

nn_sentence nn_encode_source(const nn_translator *translator, const char *text, char ***tokens)
{
    return encode(translator, NN_SOURCE, text, NULL, tokens);
}

nn_sentence nn_encode_target(const nn_translator *translator, const char *text,
                             char *const source_tokens[], char ***tokens)
{
    return encode(translator, NN_TARGET, text, source_tokens, tokens);
}

bool nn_is_unknown(const nn_translator *translator, nn_side side, int id)
{
    return id == NN_UNK || id >= nn_vocab_size(translator->vocab[side]);
}

const char *nn_target_token(const nn_translator *translator, int id, char *const source_tokens[])
{
    const nn_vocab *vocab = translator->vocab[NN_TARGET];
    int position = id - nn_vocab_size(vocab);
    if (position < 0)
        return nn_vocab_token(vocab, id);
    /* A pointer past the words has no probability to speak of, but a wide beam can still take it.
     */
    bool real = position < (int)g_strv_length((char **)source_tokens);
    return real ? source_tokens[position] : nn_vocab_token(vocab, NN_UNK);
}

char *nn_decode_target(const nn_translator *translator, nn_sentence target,
                       char *const source_tokens[])
{
    g_autofree const char **tokens = g_new0(const char *, target.length + 1);
    for (int i = 0; i < target.length && target.ids[i] != NN_EOS; i++)
        tokens[i] = nn_target_token(translator, target.ids[i], source_tokens);
    return nn_detokenize(translator->tokenizer[NN_TARGET], tokens);
}
