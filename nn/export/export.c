/* What goes beside the graphs: all that another program needs to turn text into ids and back. */
#include "nn/export/export.h"

#include <string.h>

#include "nn/base/file.h"
#include "nn/base/folder.h"
#include "nn/store/safetensors.h"
#include "nn/text/normalize.h"
#include "nn/text/prose.h"
#include "nn/translator/languages.h"

/* What the source's normalizing makes of each character that it changes: 們 is 们, and ? is ？.
 * That depends on the language, so the character is tried after one of the vocabulary's own. */
static json_t *folding_table(const nn_translator *translator)
{
    const nn_vocab *vocab = translator->vocab[NN_SOURCE];
    const char *before = "a";
    for (int id = MIN(nn_vocab_size(vocab), 30) - 1; id > NN_UNK; id--)
        if (nn_is_chinese(nn_vocab_token(vocab, id)))
            before = "中";

    json_t *table = json_object();
    for (gunichar character = '!'; character < 0xFFF0; character++) {
        if (!g_unichar_isgraph(character))
            continue;
        char typed[7] = {0};
        g_unichar_to_utf8(character, typed);
        g_autofree char *text = g_strconcat(before, typed, NULL);
        g_auto(GStrv) tokens = nn_translator_tokenize(translator, NN_SOURCE, text);
        if (g_strv_length(tokens) == 2 && !g_str_equal(tokens[1], typed))
            json_object_set_new(table, typed, json_string(tokens[1]));
    }
    return table;
}

static json_t *vocabulary(const nn_vocab *vocab)
{
    json_t *tokens = json_array();
    for (int id = 0; id < nn_vocab_size(vocab); id++)
        json_array_append_new(tokens, json_string(nn_vocab_token(vocab, id)));
    return tokens;
}

/* What cutting a line in pieces and filling in its translation depend on. */
static json_t *prose_rules(const nn_translator *translator)
{
    json_t *patterns = json_object();
    for (const nn_pattern *pattern = nn_prose_patterns; pattern->name; pattern++)
        json_object_set_new(patterns, pattern->name, json_string(pattern->expression));
    return json_pack("{sb sb s[bb] so so}", "prose", translator->prose, "placeholders",
                     translator->placeholders, "unspaced", translator->unspaced[NN_SOURCE],
                     translator->unspaced[NN_TARGET], "patterns", patterns, "habits",
                     nn_habits_to_json(translator->habits));
}

static bool write_subwords(const nn_subwords *subwords, const char *folder, const char *name,
                           GError **error)
{
    if (!subwords)
        return true;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = nn_subwords_json(subwords);
    return nn_file_write(path, text, strlen(text), error);
}

static bool write_all(const void *data, const char *folder, GError **error)
{
    const nn_translator *translator = data;
    const nn_vocab *source = translator->vocab[NN_SOURCE], *target = translator->vocab[NN_TARGET];
    if (!nn_export_model(translator->model, nn_vocab_size(source), nn_vocab_size(target), folder,
                         error) ||
        !write_subwords(translator->subwords[NN_SOURCE], folder, "source.tokenizer.json", error) ||
        !write_subwords(translator->subwords[NN_TARGET], folder, "target.tokenizer.json", error))
        return false;

    g_autoptr(json_t) about =
        json_pack("{so so so}", "settings", nn_settings_to_json(&translator->settings),
                  "source_vocabulary", vocabulary(source), "target_vocabulary", vocabulary(target));
    json_object_update_new(about, prose_rules(translator));
    json_object_set_new(about, "source_script",
                        nn_script_to_json(nn_script_in_training(&translator->settings,
                                                                translator->origin, NN_SOURCE)));
    if (translator->tokenizer[NN_SOURCE] == &nn_chars_tokenizer)
        json_object_set_new(about, "source_folding", folding_table(translator));
    g_autofree char *path = g_build_filename(folder, "translator.json", NULL);
    nn_draft_file *file = nn_draft_file_open(path, error);
    if (file)
        json_dumpf(about, file->stream, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    return file && nn_draft_file_finish(file, error);
}

bool nn_translator_export(const nn_translator *translator, const char *folder, GError **error)
{
    /* An earlier export's tokenizers go with it, or they would be taken for this model's. */
    static const char *const keys[] = {"source-tokenizer", "target-tokenizer"};
    static const char *const files[] = {"source.tokenizer.json", "target.tokenizer.json"};
    g_autofree char *path = g_build_filename(folder, "translator.json", NULL);
    g_autoptr(json_t) earlier = json_load_file(path, 0, NULL);
    const char *stale[3] = {0}, **next = stale;
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        const char *kind =
            json_string_value(json_object_get(json_object_get(earlier, "settings"), keys[side]));
        if (kind && g_strv_contains(nn_subword_kind_names, kind) && !translator->subwords[side])
            *next++ = files[side];
    }
    return nn_folder_write(folder, write_all, translator, stale, error);
}
