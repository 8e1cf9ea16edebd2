/* The files that tokenizers come in. The older kinds become a tokenizer.json in memory. */
#include <glib/gstdio.h>
#include <string.h>

#include "nn/text/lines.h"
#include "nn/text/subwords/parts.h"

static bool check_file(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return nn_fail(error, NN_ERROR_FILE, "%s: no such tokenizer file", path);
    if (status.st_size > NN_MAX_TOKENIZER_BYTES)
        return nn_fail(error, NN_ERROR_DATA, "%s: a tokenizer file has at most %d MB", path,
                       NN_MAX_TOKENIZER_BYTES >> 20);
    return true;
}

static nn_lines *read_lines(const char *path, GError **error)
{
    return check_file(path, error) ? nn_lines_read(path, NULL, error) : NULL;
}

/* "gpt2-vocab.json" gives "gpt2-merges.txt", and "encoder.json" the "merges.txt" in its folder. */
static char *path_beside(const char *path, const char *own_name, const char *name)
{
    if (g_str_has_suffix(path, own_name))
        return g_strdup_printf("%.*s%s", (int)(strlen(path) - strlen(own_name)), path, name);
    g_autofree char *folder = g_path_get_dirname(path);
    return g_build_filename(folder, name, NULL);
}

/* GPT-2's merges.txt: a merge on each line, below a comment. */
static json_t *with_merges(json_t *vocab, const char *vocab_path, GError **error)
{
    g_autofree char *path = path_beside(vocab_path, "vocab.json", "merges.txt");
    g_autoptr(nn_lines) lines = read_lines(path, error);
    if (!lines) {
        g_prefix_error(error, "%s has no \"model\", so it needs its merges: ", vocab_path);
        json_decref(vocab);
        return NULL;
    }
    json_t *merges = json_array();
    for (char **line = lines->text; *line; line++)
        if (**line && !g_str_has_prefix(*line, "#version"))
            json_array_append_new(merges, json_string(*line));
    return subwords_document((word_rules){.kind = NN_BPE}, vocab, merges, json_array());
}

static json_t *read_json(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!check_file(path, error) || !g_file_get_contents(path, &text, &length, error))
        return NULL;
    size_t mark = g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0;
    json_t *document = subwords_parse(text + mark, length - mark, error);
    if (!document)
        g_prefix_error(error, "%s: ", path);
    else if (!json_is_object(json_object_get(document, "model")))
        return with_merges(document, path, error);
    return document;
}

static bool has_capital(const char *token)
{
    return !g_str_has_prefix(token, "[") && !g_str_has_prefix(token, "<") &&
           strpbrk(token, G_CSET_A_2_Z);
}

/* BERT's vocab.txt: a token on each line. It does not say whether text is lowercased and loses its
 * accents first, but a vocabulary without capital letters can mean nothing else. */
static json_t *read_vocab_txt(const char *path, GError **error)
{
    g_autoptr(nn_lines) lines = read_lines(path, error);
    if (!lines)
        return NULL;
    json_t *vocab = json_object(), *added = json_array();
    bool cased = false;
    for (int id = 0; id < lines->count; id++) {
        json_object_set_new(vocab, g_strchomp(lines->text[id]), json_integer(id));
        cased = cased || has_capital(lines->text[id]);
    }
    static const char *const special[] = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"};
    for (size_t i = 0; i < G_N_ELEMENTS(special); i++) {
        const json_t *id = json_object_get(vocab, special[i]);
        if (id)
            json_array_append_new(added, subwords_added_token(special[i], json_integer_value(id)));
    }
    word_rules rules = {NN_WORDPIECE, .clean = true, .space_chinese = true, .strip_accents = !cased,
                        .lowercase = !cased};
    return subwords_document(rules, vocab, NULL, added);
}

static char *main_file(const char *path)
{
    static const char *const names[] = {"tokenizer.json", "vocab.json", "vocab.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *inside = g_build_filename(path, names[i], NULL);
        if (g_file_test(inside, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&inside);
    }
    return g_str_has_suffix(path, "merges.txt") ? path_beside(path, "merges.txt", "vocab.json")
                                                : g_strdup(path);
}

char **nn_subwords_files(const char *path)
{
    char **files = g_new0(char *, 3);
    files[0] = main_file(path);
    if (g_file_test(files[0], G_FILE_TEST_EXISTS))
        files[1] = path_beside(files[0], "vocab.json", "merges.txt");
    return files;
}

nn_subwords *nn_subwords_read(const char *path, GError **error)
{
    g_autofree char *file = main_file(path);
    json_t *document = (g_str_has_suffix(file, ".txt") ? read_vocab_txt : read_json)(file, error);
    if (!document)
        return NULL;
    nn_subwords *subwords = subwords_from_document(document, error);
    if (!subwords)
        g_prefix_error(error, "%s: ", file);
    return subwords;
}
