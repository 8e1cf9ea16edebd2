/* Gradus's side of model.py. For a cell and a score, writes a classic model's weights, its loss and
 * gradients on one batch, and its weights after five Adam steps, into a folder. */
#include <stdlib.h>

#include "nn/nn.h"
#include "nn/store/safetensors.h"

enum { BATCH = 6, LONGEST = 6, STEPS = 5 };

static json_t *random_sentences(nn_sentence sentences[BATCH], int ids[BATCH][LONGEST], int words)
{
    ag_random random = ag_random_new();
    json_t *all = json_array();
    for (int i = 0; i < BATCH; i++) {
        sentences[i] = (nn_sentence){ids[i], 1 + ag_random_below(&random, LONGEST)};
        json_t *one = json_array();
        for (int time = 0; time < sentences[i].length; time++) {
            bool last = time == sentences[i].length - 1;
            ids[i][time] = last ? NN_EOS : NN_UNK + ag_random_below(&random, words - NN_UNK);
            json_array_append_new(one, json_integer(ids[i][time]));
        }
        json_array_append_new(all, one);
    }
    return all;
}

static void save(const char *folder, const char *name, const nn_parameters *tensors)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(json_t) metadata = json_object();
    if (!nn_safetensors_write(path, metadata, tensors, NULL))
        g_error("cannot write %s", path);
}

static void save_gradients(const char *folder, const nn_parameters *parameters)
{
    nn_parameters gradients = {0};
    for (int i = 0; i < parameters->count; i++) {
        const ag_tensor *p = parameters->tensors[i];
        memcpy(nn_parameter_zeros(&gradients, p->name, p->shape)->data, p->grad,
               ag_count(p) * sizeof(ag_real));
    }
    save(folder, "gradients", &gradients);
    nn_parameters_free(&gradients);
}

/* At the start concat's tanh is nearly linear, so the query moves all scores alike and its gradient
 * almost cancels. What is left of it is rounding, in PyTorch's float too. Larger keys bend the
 * tanh. */
static void enlarge_concat_keys(const nn_parameters *parameters)
{
    for (int i = 0; i < parameters->count; i++) {
        ag_tensor *weights = parameters->tensors[i];
        if (g_str_equal(weights->name, "decoder/attention/key"))
            for (size_t j = 0; j < ag_count(weights); j++)
                weights->data[j] *= 30;
    }
}

int main(int argc, char **argv)
{
    if (argc != 6)
        g_error("usage: model FOLDER CELL SCORE LAYERS DIRECTIONS");
    nn_seq2seq_config config = {.source_vocabulary = 301,
                                .target_vocabulary = 403,
                                .embed = 256,
                                .hidden = 512,
                                .layers = argv[4][0] - '0',
                                .cell = nn_cell_named(argv[2]),
                                .score =
                                    g_str_equal(argv[3], "none") ? NULL : nn_score_named(argv[3]),
                                .bidirectional = argv[5][0] == '2'};
    nn_model *model = nn_seq2seq_new(config);
    if (g_str_equal(argv[3], "concat"))
        enlarge_concat_keys(&model->parameters);
    save(argv[1], "before", &model->parameters);

    static int ids[2][BATCH][LONGEST];
    nn_sentence sources[BATCH], targets[BATCH];
    json_t *report = json_object(), *losses = json_array();
    json_object_set_new(report, "sources",
                        random_sentences(sources, ids[0], config.source_vocabulary));
    json_object_set_new(report, "targets",
                        random_sentences(targets, ids[1], config.target_vocabulary));
    json_object_set_new(report, "losses", losses);

    nn_optimizer adam = nn_adam(&model->parameters, 1e-3);
    adam.max_norm = 1;
    for (int step = 0; step < STEPS; step++) {
        ag_tape_reset();
        ag_tensor *loss = nn_model_loss(model, nn_pack_sentences(BATCH, sources),
                                        nn_pack_sentences(BATCH, targets));
        ag_backward_lean(loss);
        json_array_append_new(losses, json_real(ag_value(loss, 0)));
        if (step == 0)
            save_gradients(argv[1], &model->parameters);
        nn_optimizer_step(&adam);
    }
    save(argv[1], "after", &model->parameters);
    json_dumpf(report, stdout, 0);
    json_decref(report);
    nn_optimizer_free(&adam);
    nn_model_free(model);
    return EXIT_SUCCESS;
}
