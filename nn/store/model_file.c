#include "nn/store/model_file.h"

#include <string.h>

#include "nn/store/safetensors.h"
#include "nn/translator/architecture.h"

static const char *const vocab_keys[] = {"source_vocabulary", "target_vocabulary"};
static const char *const subwords_keys[] = {"source_tokenizer", "target_tokenizer"};

/* The format allows only strings as metadata, so anything else is stored as its JSON text. */
static void put(json_t *metadata, const char *key, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_object_set_new(metadata, key, json_string(text));
    free(text);
    json_decref(value);
}

static json_t *get(const json_t *metadata, const char *key)
{
    const char *text = json_string_value(json_object_get(metadata, key));
    return text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
}

bool nn_translator_save(const nn_translator *translator, const char *path, GError **error)
{
    g_autoptr(json_t) metadata = json_pack("{ss}", "format", "gradus");
    put(metadata, "version", json_integer(NN_MODEL_FORMAT_VERSION));
    put(metadata, "settings", nn_settings_to_json(&translator->settings));
    put(metadata, "training",
        json_pack("{si sf sf sf}", "epoch", translator->epoch, "valid_bleu", translator->valid_bleu,
                  "valid_chrf", translator->valid_chrf, "valid_exact", translator->valid_exact));
    put(metadata, "habits", nn_habits_to_json(translator->habits));
    if (translator->record)
        put(metadata, "record", json_incref(translator->record));
    if (!translator->model->made_from_settings)
        put(metadata, "own_model", json_true());
    if (translator->origin)
        put(metadata, "corpus", nn_origin_to_json(translator->origin));
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        json_t *tokens = json_array();
        for (int id = 0; id < nn_vocab_size(translator->vocab[side]); id++)
            json_array_append_new(tokens, json_string(nn_vocab_token(translator->vocab[side], id)));
        put(metadata, vocab_keys[side], tokens);
        if (translator->subwords[side]) {
            g_autofree char *text = nn_subwords_json(translator->subwords[side]);
            json_object_set_new(metadata, subwords_keys[side], json_string(text));
        }
    }
    return nn_safetensors_write(path, metadata, &translator->model->parameters, error);
}

static bool check_format(const nn_safetensors *file, GError **error)
{
    g_autoptr(json_t) version = get(file->metadata, "version");
    if (g_strcmp0(json_string_value(json_object_get(file->metadata, "format")), "gradus") != 0)
        return nn_fail(error, NN_ERROR_DATA, "a safetensors file, but not a Gradus model");
    if (json_integer_value(version) < 1)
        return nn_fail(error, NN_ERROR_DATA, "the file is damaged: it has no format version");
    if (json_integer_value(version) > NN_MODEL_FORMAT_VERSION)
        return nn_fail(error, NN_ERROR_DATA,
                       "the model has format version %" JSON_INTEGER_FORMAT
                       ", and this Gradus reads up to %d: use a newer Gradus",
                       json_integer_value(version), NN_MODEL_FORMAT_VERSION);
    return nn_safetensors_verify(file, error);
}

static nn_vocab *read_vocab(const json_t *metadata, const char *key, GError **error)
{
    g_autoptr(json_t) list = get(metadata, key);
    g_autofree const char **tokens = g_new(const char *, json_array_size(list) + 1);
    int count = 0;
    while ((tokens[count] = json_string_value(json_array_get(list, count))))
        count++;
    return nn_vocab_from_list(tokens, count, error);
}

static bool read_weights(nn_translator *translator, const nn_safetensors *file, GError **error)
{
    g_autoptr(json_t) training = get(file->metadata, "training");
    translator->epoch = json_integer_value(json_object_get(training, "epoch"));
    translator->valid_bleu = json_number_value(json_object_get(training, "valid_bleu"));
    translator->valid_chrf = json_number_value(json_object_get(training, "valid_chrf"));
    translator->valid_exact = json_number_value(json_object_get(training, "valid_exact"));
    return nn_safetensors_read(file, &translator->model->parameters, error);
}

static bool read_side(nn_translator *translator, const json_t *metadata, nn_side side,
                      GError **error)
{
    const char *subwords = json_string_value(json_object_get(metadata, subwords_keys[side]));
    if (subwords && !(translator->subwords[side] = nn_subwords_from_json(subwords, error))) {
        g_prefix_error(error, "%s: ", subwords_keys[side]);
        return false;
    }
    translator->vocab[side] = read_vocab(metadata, vocab_keys[side], error);
    return translator->vocab[side];
}

static bool read_all(nn_translator *translator, const nn_safetensors *file, GError **error)
{
    g_autoptr(json_t) settings = get(file->metadata, "settings");
    if (!json_is_object(settings))
        return nn_fail(error, NN_ERROR_DATA, "its settings are missing");
    if (json_object_get(file->metadata, "own_model"))
        return nn_fail(error, NN_ERROR_DATA,
                       "its model was built by the code of a program, such as a lesson, and this "
                       "build has no such architecture. To use a model with the commands, make it "
                       "a part: see examples/templates/model.c");
    g_autoptr(json_t) version = get(file->metadata, "version");
    translator->format_version = json_integer_value(version);
    g_autoptr(json_t) origin = get(file->metadata, "corpus");
    if (origin && !(translator->origin = nn_origin_from_json(origin)))
        return nn_fail(error, NN_ERROR_DATA, "its record of the training corpus is damaged");
    g_autoptr(json_t) record = get(file->metadata, "record");
    translator->record = json_is_object(record) ? g_steal_pointer(&record) : NULL;
    g_autoptr(json_t) habits = get(file->metadata, "habits");
    translator->habits = nn_habits_from_json(habits);
    if (!nn_settings_from_json(&translator->settings, settings, error))
        return false;
    /* In version 0.1, latin-words is what set the other presets apart from classic. */
    translator->settings.prose |=
        translator->settings.text_rules == 1 && translator->settings.latin_words;
    return nn_architecture_check(&translator->settings, error) &&
           read_side(translator, file->metadata, NN_SOURCE, error) &&
           read_side(translator, file->metadata, NN_TARGET, error) &&
           nn_translator_complete(translator, true, error) && read_weights(translator, file, error);
}

static bool read_file(nn_translator *translator, const char *path,
                      bool (*read)(nn_translator *, const nn_safetensors *, GError **),
                      GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(nn_safetensors) file = nn_safetensors_open(path, &problem);
    if (file && check_format(file, &problem) && read(translator, file, &problem))
        return true;
    return nn_fail(error, NN_ERROR_DATA, "%s: %s", path, problem->message);
}

nn_translator *nn_translator_load(const char *path, GError **error)
{
    g_autoptr(nn_translator) translator = g_memdup2(&(nn_translator){0}, sizeof *translator);
    if (!read_file(translator, path, read_all, error))
        return NULL;
    nn_parameters_set_read_only(&translator->model->parameters, true);
    return g_steal_pointer(&translator);
}

bool nn_translator_restore(nn_translator *translator, const char *path, GError **error)
{
    return read_file(translator, path, read_weights, error);
}

char *nn_path_beside_model(const char *model_path, const char *suffix)
{
    const char *extension = ".safetensors";
    size_t stem =
        strlen(model_path) - (g_str_has_suffix(model_path, extension) ? strlen(extension) : 0);
    return g_strdup_printf("%.*s.%s", (int)stem, model_path, suffix);
}
