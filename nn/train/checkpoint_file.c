#include "nn/train/checkpoint_file.h"

#include <string.h>
#include <xxhash.h>

#include "nn/store/safetensors.h"
#include "nn/train/record.h"

static const char FORMAT[] = "gradus checkpoint";

/* ---- What must not change ---- */

static guint64 hash_text(const char *text, guint64 hash)
{
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static guint64 hash_corpus(const nn_corpus *corpus)
{
    guint64 hash = 0;
    for (int i = 0; i < corpus->count; i++)
        hash = hash_text(corpus->pairs[i].target, hash_text(corpus->pairs[i].source, hash));
    return hash;
}

static guint64 hash_sentence(nn_sentence sentence, guint64 hash)
{
    return XXH3_64bits_withSeed(sentence.ids, sentence.length * sizeof(int), hash);
}

static guint64 hash_ids(const nn_dataset *dataset)
{
    guint64 hash = 0;
    for (const nn_example *e = dataset->examples; e < dataset->examples + dataset->count; e++)
        hash = hash_sentence(e->target, hash_sentence(e->source, hash));
    return hash;
}

guint64 nn_trainer_fingerprint(const nn_trainer *trainer)
{
    g_autoptr(json_t) settings = nn_settings_to_json(trainer->settings);
    char *text = json_dumps(settings, JSON_COMPACT);
    guint64 hash = hash_text(text, hash_ids(trainer->dataset));
    free(text);
    const nn_parameters *parameters = trainer->optimizer.parameters;
    for (int i = 0; i < parameters->count; i++)
        if (parameters->tensors[i]->frozen)
            hash = hash_text(parameters->tensors[i]->name, hash);
    return hash;
}

static json_t *describe_data(const nn_trainer *t)
{
    return json_pack("{sI sI sI}", "training corpus", (json_int_t)hash_corpus(t->train),
                     "validation corpus", (json_int_t)hash_corpus(t->valid), "tokenizer",
                     (json_int_t)hash_ids(t->dataset));
}

static void append_value(GString *text, const json_t *value)
{
    char *spelled = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    g_string_append(text, spelled ? spelled : "unknown");
    free(spelled);
}

static bool check_unchanged(const nn_trainer *t, const json_t *state, GError **error)
{
    g_autoptr(json_t) settings = nn_settings_to_json(t->settings);
    nn_settings stored; /* read back, so that a setting newer than the file has its old value */
    if (!nn_settings_from_json(&stored, json_object_get(state, "settings"), error))
        return false;
    g_autoptr(json_t) earlier = nn_settings_to_json(&stored);
    g_autoptr(GString) changes = g_string_new(NULL);
    const char *name;
    json_t *now;
    json_object_foreach(settings, name, now)
    {
        const json_t *then = json_object_get(earlier, name);
        if (json_equal(then, now))
            continue;
        g_string_append_printf(changes, "%s--%s was ", changes->len ? "; " : "", name);
        append_value(changes, then);
        g_string_append(changes, " and is now ");
        append_value(changes, now);
    }
    if (changes->len)
        return nn_fail(error, NN_ERROR_DATA, "the settings have changed: %s", changes->str);

    g_autoptr(json_t) data = describe_data(t);
    json_object_foreach(data, name, now)
    {
        if (!json_equal(json_object_get(json_object_get(state, "data"), name), now))
            return nn_fail(error, NN_ERROR_DATA, "the %s has changed, or its direction", name);
    }
    json_t *record = json_object_get(state, "record"); /* version 0.1 kept none */
    g_autofree char *differences =
        record ? nn_record_differences(record, t->progress.translator->record) : NULL;
    return !differences || nn_fail(error, NN_ERROR_DATA, "%s", differences);
}

/* ---- What is saved ---- */

/* Each counter, for both saving and loading. A double holds any of them exactly. */
#define COUNTERS(DO)                    \
    DO(progress.step)                   \
    DO(progress.tokens)                 \
    DO(progress.seconds)                \
    DO(progress.translator->epoch)      \
    DO(progress.translator->valid_bleu) \
    DO(optimizer.rate)                  \
    DO(optimizer.steps)                 \
    DO(average.step)                    \
    DO(best.epochs)                     \
    DO(best.best_epoch)                 \
    DO(best.best)                       \
    DO(loss_sum)                        \
    DO(token_sum)
#define SAVE(field) json_object_set_new(state, #field, json_real(trainer->field));
#define LOAD(field)                                                                \
    if (!json_is_number(json_object_get(state, #field)))                           \
        return nn_fail(error, NN_ERROR_DATA, "its counter " #field " is missing"); \
    trainer->field = json_number_value(json_object_get(state, #field));

static void free_alias(void *alias)
{
    g_free((char *)((ag_tensor *)alias)->name);
    g_free(alias);
}

/* An alias shares a tensor's numbers and nothing else, under a longer name. */
static void add_aliases(GPtrArray *aliases, const nn_parameters *tensors, const char *prefix)
{
    for (int i = 0; i < tensors->count; i++) {
        const ag_tensor *tensor = tensors->tensors[i];
        ag_tensor *alias = g_new(ag_tensor, 1);
        *alias = (ag_tensor){.data = tensor->data,
                             .base = alias,
                             .needs_grad = true,
                             .name = g_strconcat(prefix, tensor->name, NULL),
                             .alive = true};
        ag_set_dense_shape(alias, tensor->shape);
        g_ptr_array_add(aliases, alias);
    }
}

/* The trainer's tensors, under names that tell them apart, such as "adam mean/decoder/output/bias".
 * Before the first step there are none to keep, for the command gives the same weights again. */
static GPtrArray *list_tensors(const nn_trainer *t)
{
    GPtrArray *aliases = g_ptr_array_new_with_free_func(free_alias);
    if (t->progress.step == 0)
        return aliases;
    add_aliases(aliases, t->optimizer.parameters, "");
    for (int s = 0; s < NN_MOST_STATES; s++)
        if (t->optimizer.kind->state[s]) {
            g_autofree char *prefix =
                g_strdup_printf("%s %s/", t->settings->optimizer, t->optimizer.kind->state[s]);
            add_aliases(aliases, &t->optimizer.state[s], prefix);
        }
    add_aliases(aliases, &t->average.means, "average/");
    return aliases;
}

static nn_parameters as_parameters(const GPtrArray *tensors)
{
    return (nn_parameters){.tensors = (ag_tensor **)tensors->pdata, .count = tensors->len};
}

bool nn_checkpoint_save(const nn_trainer *trainer, const char *path, GError **error)
{
    g_autoptr(json_t) state =
        json_pack("{so so sO}", "settings", nn_settings_to_json(trainer->settings), "data",
                  describe_data(trainer), "record", trainer->progress.translator->record);
    COUNTERS(SAVE)
    char *text = json_dumps(state, JSON_COMPACT); /* with 17 digits, which lose nothing */
    g_autoptr(json_t) metadata =
        json_pack("{ss so ss}", "format", FORMAT, "version",
                  json_sprintf("%d", NN_CHECKPOINT_VERSION), "state", text);
    free(text);
    g_autoptr(GPtrArray) tensors = list_tensors(trainer);
    nn_parameters all = as_parameters(tensors);
    return nn_safetensors_write(path, metadata, &all, error);
}

static const char *metadata_text(const nn_safetensors *file, const char *key)
{
    const char *text = json_string_value(json_object_get(file->metadata, key));
    return text ? text : "";
}

static bool read_checkpoint(nn_trainer *trainer, const nn_safetensors *file, GError **error)
{
    if (!g_str_equal(metadata_text(file, "format"), FORMAT))
        return nn_fail(error, NN_ERROR_DATA, "it is not a Gradus checkpoint");
    const char *version = metadata_text(file, "version");
    if (!g_ascii_string_to_unsigned(version, 10, 1, NN_CHECKPOINT_VERSION, NULL, NULL))
        return nn_fail(error, NN_ERROR_DATA,
                       "it has format version %s, and this Gradus reads up to %d", version,
                       NN_CHECKPOINT_VERSION);
    g_autoptr(json_t) state = json_loads(metadata_text(file, "state"), 0, NULL);
    if (!nn_safetensors_verify(file, error) || !check_unchanged(trainer, state, error))
        return false;
    COUNTERS(LOAD)
    if (trainer->progress.step < 0 || trainer->progress.step >= trainer->progress.steps)
        return nn_fail(error, NN_ERROR_DATA, "its step is not one of this training's");
    trainer->progress.epochs_before = trainer->best.epochs;
    g_autoptr(GPtrArray) tensors = list_tensors(trainer);
    nn_parameters all = as_parameters(tensors);
    for (int i = 0; i < trainer->optimizer.parameters->count; i++)
        ag_parameter_changed(trainer->optimizer.parameters->tensors[i]);
    return nn_safetensors_read(file, &all, error);
}

bool nn_checkpoint_load(nn_trainer *trainer, const char *path, GError **error)
{
    g_autoptr(nn_safetensors) file = nn_safetensors_open(path, error);
    if (file && read_checkpoint(trainer, file, error))
        return true;
    g_prefix_error(error, "cannot resume from %s: ", path);
    return false;
}

json_t *nn_checkpoint_settings(const char *path)
{
    g_autoptr(nn_safetensors) file = nn_safetensors_open(path, NULL);
    g_autoptr(json_t) state = file ? json_loads(metadata_text(file, "state"), 0, NULL) : NULL;
    return json_incref(json_object_get(state, "settings"));
}
