#include "nn/text/tokenizer.h"

#include "nn/text/normalize.h"

const nn_tokenizer *nn_tokenizer_named(const char *name, GError **error)
{
    if (g_str_equal(name, nn_chars_tokenizer.name))
        return &nn_chars_tokenizer;
    if (g_str_equal(name, nn_words_tokenizer.name))
        return &nn_words_tokenizer;
    if (g_str_equal(name, nn_treebank_tokenizer.name))
        return &nn_treebank_tokenizer;
    nn_fail(error, NN_ERROR_USAGE, "unknown tokenizer \"%s\"; choose chars, words or treebank",
            name);
    return NULL;
}

char **nn_tokenize(const nn_tokenizer *tokenizer, const char *text)
{
    return tokenizer->split(tokenizer, text);
}

char **nn_tokenize_for_model(const nn_tokenizer *tokenizer, const char *text)
{
    g_autofree char *normalized = nn_normalize(text);
    g_autofree char *prepared = tokenizer->prepare(normalized);
    return nn_tokenize(tokenizer, prepared);
}

char *nn_detokenize(const nn_tokenizer *tokenizer, const char *const *tokens)
{
    return tokenizer->join(tokenizer, tokens);
}
