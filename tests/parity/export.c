/* Gradus's side of export.py. Exports an untrained model, and prints what it makes of a few
 * batches: their greedy translations, and the logits and attention along those. */
#include <stdlib.h>

#include "autograd/fast/pointwise.h"
#include "nn/base/file.h"
#include "nn/export/export.h"
#include "nn/nn.h"
#include "nn/store/safetensors.h"
#include "nn/text/builtin/builtin.h"

/* ---- A learner's cell and score: an op of their own, and sizes used in every allowed way ---- */

static void softsign_value(ag_real *y, const ag_run *run)
{
    for (int i = 0; i < run->count; i++)
        y[i] = run->a[i] / (run->constant + (run->a[i] < 0 ? -run->a[i] : run->a[i]));
}

static nn_state own_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    static const ag_pointwise_op softsign = {
        {AG_POINTWISE("softsign"), .onnx = "Div(a, Add(constant, Abs(a)))"},
        .value = softsign_value};
    ag_tensor *sum = ag_add(x_gates, ag_matmul(ag_normalize(previous.h), cell->recurrent));
    ag_tensor *share = ag_exp(ag_log_softmax(ag_chunk(sum, 0, 2), 1));
    ag_tensor *column_major = ag_transpose(ag_dense(ag_transpose(ag_chunk(sum, 1, 2), 0, 1)), 0, 1);
    return (nn_state){.h =
                          ag_add(ag_detach(share), ag_pointwise(&softsign, column_major, NULL, 2))};
}

static ag_tensor *own_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    const int batch = ag_size(keys, 0), source = ag_size(keys, 1), width = ag_size(keys, 2);
    ag_tensor *longer = ag_concat(keys, ag_unsqueeze(query, 1), 1);
    ag_tensor *rows = ag_reshape(longer, AG_SHAPE(batch * (source + 1), width));
    ag_tensor *first = ag_gather(rows, ag_scale(ag_range(batch), source + 1));
    ag_tensor *scores =
        nn_dot_scores(attention, ag_add(query, first), ag_slice(longer, 1, 0, source));
    return ag_div(scores, ag_sqrt(ag_add(ag_range(source), ag_scalar(1))));
}

static const nn_cell_kind own_cell = {.gates = 2, .step = own_step};
static const nn_score_kind own_scores = {.score = own_score};

/* ---- The report ---- */

static json_t *id_list(nn_sentence sentence)
{
    json_t *list = json_array();
    for (int i = 0; i < sentence.length; i++)
        json_array_append_new(list, json_integer(sentence.ids[i]));
    return list;
}

/* Writes [batch, steps, width] as bare numbers, to the file "NAME BATCH". */
static void save(const char *folder, const char *name, nn_sequences x)
{
    g_autofree char *path = g_strdup_printf("%s/%s %d", folder, name, x.packing->batch);
    ag_tensor *padded = nn_unpack(x);
    if (!nn_file_write(path, padded->data, ag_count(padded) * sizeof(ag_real), NULL))
        g_error("cannot write %s", path);
}

/* With copying, some words are new to both vocabularies, and come twice. */
static nn_sentence random_sentence(const nn_translator *translator, int length)
{
    const int words = nn_vocab_size(translator->vocab[NN_SOURCE]);
    const int pointer = words + nn_vocab_size(translator->vocab[NN_TARGET]);
    ag_random random = ag_random_new();
    int *ids = ag_scratch(length * sizeof *ids);
    for (int i = 0; i < length; i++)
        ids[i] = i == length - 1 ? NN_EOS
                 : translator->settings.copy && i % 3 == 1
                     ? pointer + 1
                     : NN_UNK + (int)ag_random_below(&random, words - NN_UNK);
    return (nn_sentence){ids, length};
}

static json_t *translate(const nn_translator *translator, const int lengths[], const char *folder)
{
    enum { MOST = 8 };
    nn_sentence sources[MOST], targets[MOST];
    nn_search_result results[MOST];
    int batch = 0;
    for (; lengths[batch]; batch++)
        sources[batch] = random_sentence(translator, lengths[batch]);
    nn_search(translator->model, batch, sources, nn_search_with_beam(1), results);
    json_t *pairs = json_array();
    for (int i = 0; i < batch; i++) {
        targets[i] = (nn_sentence){results[i].hypotheses[0].ids, results[i].hypotheses[0].length};
        json_array_append_new(pairs, json_pack("[oo]", id_list(sources[i]), id_list(targets[i])));
    }
    nn_sequences target = nn_pack_sentences(batch, targets);
    nn_prediction prediction =
        nn_model_predict(translator->model, nn_pack_sentences(batch, sources), target, 1);
    save(folder, "logits", nn_with_rows(target, prediction.logits));
    if (prediction.attention)
        save(folder, "attention", nn_with_rows(target, prediction.attention));
    for (int i = 0; i < batch; i++)
        nn_search_result_free(&results[i]);
    return pairs;
}

static void print_choices(void)
{
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++)
        if (setting->type == NN_NAME || setting->type == NN_PART) {
            g_autofree char *choices = nn_setting_choices(setting);
            printf("%s %s\n", setting->name, choices);
        }
    g_autofree char *presets = g_strjoinv("|", (char **)nn_preset_names);
    printf("preset %s\n", presets);
}

static bool report(const char *folder, const char *preset, const char *changes_text, GError **error)
{
    nn_settings settings = nn_preset(preset);
    g_autoptr(json_t) chosen = nn_settings_to_json(&settings);
    g_autoptr(json_t) changes = json_loads(changes_text, 0, NULL);
    json_object_update(chosen, changes);
    if (!nn_settings_from_json(&settings, chosen, error))
        return false;
    g_autoptr(nn_corpus) corpus = nn_builtin_corpus(NN_BUILTIN_VALID);
    g_autoptr(nn_translator) translator = nn_translator_new(corpus, settings, error);
    if (!translator)
        return false;
    const nn_parameters *parameters = &translator->model->parameters;
    for (int i = 0; i < parameters->count; i++) /* gains of 1 and biases of 0 would hide mix-ups */
        if (parameters->tensors[i]->shape.rank == 1)
            ag_fill_normal(parameters->tensors[i], 0.3);
    if (!nn_export_model(translator->model, nn_vocab_size(translator->vocab[NN_SOURCE]),
                         nn_vocab_size(translator->vocab[NN_TARGET]), folder, error))
        return false;

    ag_set_mode(AG_NO_GRAD);
    const int lengths[][8] = {{2}, {1, 40, 7, 7}, {3, 9, 5, 13, 2, 9, 6}};

    g_autoptr(json_t) batches = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        json_array_append_new(batches, translate(translator, lengths[i], folder));
    json_dumpf(batches, stdout, 0);
    return true;
}

int main(int argc, char **argv)
{
    NN_ADD_PART(NN_CELLS, "own.c", own_cell);
    NN_ADD_PART(NN_SCORES, "own.c", own_scores);
    g_autoptr(GError) error = NULL;
    if (argc != 4) /* otherwise: FOLDER PRESET CHANGES_AS_JSON */
        print_choices();
    else if (!report(argv[1], argv[2], argv[3], &error))
        g_printerr("%s\n", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
