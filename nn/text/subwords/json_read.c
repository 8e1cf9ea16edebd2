/* A tokenizer from Hugging Face's tokenizer.json. Every tokenizer is made here. Whatever would
 * change the ids and is not implemented is refused by name. */
#include <string.h>

#include "nn/text/subwords/parts.h"

enum { MAX_ADDED_TOKENS = 2000, MAX_WORD_CHARACTERS = 1000 };

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool is_type(const json_t *part, const char *type)
{
    return g_str_equal(text_of(part, "type"), type);
}

/* Whether the key holds anything but null, false, 0 or "". */
static bool is_set(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_true(value) || json_is_object(value) || json_is_array(value) ||
           json_number_value(value) != 0 || json_string_length(value) > 0;
}

static bool is_not_false(const json_t *object, const char *key)
{
    return !json_is_false(json_object_get(object, key));
}

static bool refuse(GError **error, const char *part, const char *feature)
{
    return nn_fail(error, NN_ERROR_DATA, "%s \"%.100s\" is not supported", part, feature);
}

static bool check_unset(const json_t *object, const char *part, const char *const *keys,
                        GError **error)
{
    for (; *keys; keys++)
        if (is_set(object, *keys))
            return refuse(error, part, *keys);
    return true;
}

static bool read_normalizer(word_rules *rules, const json_t *part, GError **error)
{
    if (is_type(part, "BertNormalizer")) {
        rules->clean = is_not_false(part, "clean_text");
        rules->space_chinese = is_not_false(part, "handle_chinese_chars");
        rules->lowercase = is_not_false(part, "lowercase");
        const json_t *strip = json_object_get(part, "strip_accents");
        rules->strip_accents = json_is_boolean(strip) ? json_is_true(strip) : rules->lowercase;
    } else if (is_type(part, "Lowercase")) {
        rules->lowercase = true;
    } else if (part && !json_is_null(part)) {
        return refuse(error, "the normalizer", text_of(part, "type"));
    }
    return true;
}

/* A post-processor only adds tokens around the text, which nn_subwords_encode never does. */
static bool read_rules(nn_subwords *subwords, const json_t *model, GError **error)
{
    const json_t *document = subwords->document;
    /* Old files name no type. */
    bool untyped = !is_set(model, "type");
    bool bpe = is_type(model, "BPE") || (untyped && is_set(model, "merges"));
    if (!bpe && !is_type(model, "WordPiece") &&
        !(untyped && is_set(model, "max_input_chars_per_word")))
        return refuse(error, "the model", text_of(model, "type"));
    subwords->rules.kind = bpe ? NN_BPE : NN_WORDPIECE;

    const json_t *splitter = json_object_get(document, "pre_tokenizer");
    const char *needed = bpe ? "ByteLevel" : "BertPreTokenizer";
    if (!is_type(splitter, needed))
        return nn_fail(error, NN_ERROR_DATA,
                       "the pre_tokenizer \"%.100s\" is not supported: only %s is",
                       is_set(splitter, "type") ? text_of(splitter, "type") : "null", needed);
    if (!is_not_false(splitter, "use_regex"))
        return refuse(error, "the pre_tokenizer's option", "use_regex: false");
    subwords->rules.prefix_space = bpe && is_set(splitter, "add_prefix_space");

    const json_t *decoder = json_object_get(document, "decoder");
    if (is_set(document, "decoder") && !is_type(decoder, bpe ? "ByteLevel" : "WordPiece"))
        return refuse(error, "the decoder", text_of(decoder, "type"));
    return check_unset(document, "the option", (const char *[]){"truncation", "padding", NULL},
                       error) &&
           read_normalizer(&subwords->rules, json_object_get(document, "normalizer"), error);
}

static bool set_token(nn_subwords *subwords, const char *token, const json_t *number,
                      GError **error)
{
    json_int_t id = json_is_integer(number) ? json_integer_value(number) : -1;
    if (id < 0 || id >= NN_MAX_SUBWORDS)
        return nn_fail(error, NN_ERROR_DATA, "the token \"%.100s\" has no id from 0 to %d", token,
                       NN_MAX_SUBWORDS - 1);
    const char *holder = nn_subwords_token(subwords, (int)id);
    if (holder && !g_str_equal(holder, token))
        return nn_fail(error, NN_ERROR_DATA, "the tokens \"%.100s\" and \"%.100s\" share an id",
                       holder, token);
    if (id >= subwords->tokens->len)
        g_ptr_array_set_size(subwords->tokens, (int)id + 1);
    subwords->tokens->pdata[id] = (char *)token;
    return true;
}

static bool read_vocab(nn_subwords *subwords, json_t *vocab, GError **error)
{
    const char *token;
    json_t *id;
    json_object_foreach(vocab, token, id)
    {
        if (!set_token(subwords, token, id, error))
            return false;
        g_hash_table_insert(subwords->ids, (char *)token, GINT_TO_POINTER(json_integer_value(id)));
    }
    return true;
}

static bool read_added_tokens(nn_subwords *subwords, const json_t *list, GError **error)
{
    if (json_array_size(list) > MAX_ADDED_TOKENS)
        return nn_fail(error, NN_ERROR_DATA, "it has more added_tokens than the limit of %d",
                       MAX_ADDED_TOKENS);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const char *part = "the added token's option";
        if (is_set(entry, "normalized") && is_set(subwords->document, "normalizer"))
            return refuse(error, part, "normalized");
        if (!*text_of(entry, "content"))
            return nn_fail(error, NN_ERROR_DATA, "added token %zu is empty", i + 1);
        if (!check_unset(entry, part, (const char *[]){"single_word", "lstrip", "rstrip", NULL},
                         error) ||
            !set_token(subwords, text_of(entry, "content"), json_object_get(entry, "id"), error))
            return false;
        int id = (int)json_integer_value(json_object_get(entry, "id"));
        if (is_set(entry, "normalized"))
            g_array_append_val(subwords->added, id);
        else
            g_array_insert_val(subwords->added, subwords->added_first++, id);
    }
    return true;
}

/* A merge is "left right" or, in newer files, ["left", "right"]. */
static bool read_merge(const nn_subwords *subwords, const json_t *entry, merge *rule)
{
    const char *text = json_string_value(entry), *space = text ? strchr(text, ' ') : NULL;
    g_autofree char *before = space ? g_strndup(text, space - text) : NULL;
    const char *left = space ? before : json_string_value(json_array_get(entry, 0));
    const char *right = space ? space + 1 : json_string_value(json_array_get(entry, 1));
    if (!left || !right)
        return false;
    g_autofree char *joined = g_strconcat(left, right, NULL);
    *rule = (merge){subwords_id(subwords, left), subwords_id(subwords, right),
                    subwords_id(subwords, joined)};
    return rule->left >= 0 && rule->right >= 0 && rule->joined >= 0;
}

static bool read_bpe(nn_subwords *subwords, const json_t *model, GError **error)
{
    const char *const unsupported[] = {"dropout", "continuing_subword_prefix", "end_of_word_suffix",
                                       "ignore_merges", NULL};
    if (!check_unset(model, "the model's option", unsupported, error))
        return false;
    for (int byte = 0; byte < 256; byte++) {
        char token[8] = {0};
        g_unichar_to_utf8(bpe_character_of(byte), token);
        if ((subwords->byte_ids[byte] = subwords_id(subwords, token)) < 0)
            return nn_fail(error, NN_ERROR_DATA,
                           "the vocabulary lacks the byte 0x%02X (\"%s\"), so it would lose text: "
                           "byte-level BPE needs all 256",
                           byte, token);
    }
    const json_t *merges = json_object_get(model, "merges");
    if (!json_is_array(merges))
        return nn_fail(error, NN_ERROR_DATA, "the model has no list of merges");
    subwords->merges = g_new(merge, json_array_size(merges));
    for (size_t i = 0; i < json_array_size(merges); i++) {
        if (!read_merge(subwords, json_array_get(merges, i), &subwords->merges[i]))
            return nn_fail(error, NN_ERROR_DATA,
                           "merge %zu does not join two tokens of the vocabulary into a third",
                           i + 1);
        g_hash_table_add(subwords->merge_set, &subwords->merges[i]);
    }
    return true;
}

static bool read_wordpiece(nn_subwords *subwords, const json_t *model, GError **error)
{
    subwords->inner_prefix = text_of(model, "continuing_subword_prefix");
    subwords->unknown = subwords_id(subwords, text_of(model, "unk_token"));
    if (subwords->unknown < 0 || !*text_of(model, "unk_token"))
        return nn_fail(error, NN_ERROR_DATA, "the vocabulary lacks the unknown token \"%.100s\"",
                       text_of(model, "unk_token"));
    if (!*subwords->inner_prefix)
        return refuse(error, "an empty", "continuing_subword_prefix");
    json_int_t longest = json_integer_value(json_object_get(model, "max_input_chars_per_word"));
    if (longest < 1 || longest > MAX_WORD_CHARACTERS)
        return nn_fail(error, NN_ERROR_DATA, "max_input_chars_per_word must be from 1 to %d",
                       MAX_WORD_CHARACTERS);
    subwords->longest_word = (int)longest;
    return true;
}

nn_subwords *subwords_from_document(json_t *document, GError **error)
{
    nn_subwords empty = {.document = document,
                         .tokens = g_ptr_array_new(),
                         .ids = g_hash_table_new(g_str_hash, g_str_equal),
                         .added = g_array_new(FALSE, FALSE, sizeof(int)),
                         .merge_set = bpe_pair_set_new(NULL),
                         .inner_prefix = ""};
    g_autoptr(nn_subwords) subwords = g_memdup2(&empty, sizeof empty);
    const json_t *model = json_object_get(document, "model");
    if (!read_rules(subwords, model, error) ||
        !read_vocab(subwords, json_object_get(model, "vocab"), error) ||
        !read_added_tokens(subwords, json_object_get(document, "added_tokens"), error) ||
        !(subwords->rules.kind == NN_BPE ? read_bpe : read_wordpiece)(subwords, model, error))
        return NULL;
    subwords->tokenizer = subwords_model_tokenizer(subwords->rules.kind);
    return g_steal_pointer(&subwords);
}

json_t *subwords_parse(const char *text, size_t length, GError **error)
{
    json_error_t problem;
    json_t *document = json_loadb(text, length, 0, &problem);
    if (!document)
        nn_fail(error, NN_ERROR_DATA, "line %d is not valid JSON: %s", problem.line, problem.text);
    return document;
}

nn_subwords *nn_subwords_from_json(const char *text, GError **error)
{
    json_t *document = subwords_parse(text, strlen(text), error);
    return document ? subwords_from_document(document, error) : NULL;
}

void nn_subwords_free(nn_subwords *subwords)
{
    if (!subwords)
        return;
    json_decref(subwords->document);
    g_ptr_array_unref(subwords->tokens);
    g_hash_table_unref(subwords->ids);
    g_array_unref(subwords->added);
    g_hash_table_unref(subwords->merge_set);
    g_free(subwords->merges);
    g_free(subwords);
}
