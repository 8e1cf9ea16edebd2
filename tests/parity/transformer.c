/* Gradus's side of transformer.py. Writes a Transformer's weights, and its logits and gradients on
 * one batch, to a file, and prints the batch. */
#include <stdlib.h>

#include "nn/models/transformer.h"
#include "nn/nn.h"
#include "nn/store/safetensors.h"

enum { BATCH = 5, LONGEST = 19, SOURCE_WORDS = 301, TARGET_WORDS = 403 };

static nn_sequences print_random_batch(int words)
{
    static int ids[BATCH][LONGEST];
    nn_sentence sentences[BATCH];
    ag_random random = ag_random_new();
    for (int i = 0; i < BATCH; i++) {
        sentences[i] = (nn_sentence){ids[i], 1 + ag_random_below(&random, LONGEST)};
        for (int time = 0; time < sentences[i].length; time++) {
            ids[i][time] = NN_UNK + ag_random_below(&random, words - NN_UNK);
            printf("%d ", ids[i][time]);
        }
        putchar(i < BATCH - 1 ? ',' : '\n');
    }
    return nn_pack_sentences(BATCH, sentences);
}

static void keep(nn_parameters *kept, const char *prefix, const char *name, ag_shape shape,
                 const ag_real *numbers)
{
    ag_enter(prefix);
    memcpy(nn_parameter_zeros(kept, name, shape)->data, numbers,
           ag_shape_count(shape) * sizeof *numbers);
    ag_leave();
}

int main(int argc, char **argv)
{
    if (argc != 5)
        g_error("usage: transformer FILE LAYERS HEADS tied|untied");
    nn_model *model = nn_transformer_new((nn_transformer_config){
        SOURCE_WORDS, TARGET_WORDS, .width = 96, .hidden = 160, .layers = argv[2][0] - '0',
        .heads = argv[3][0] - '0', .tie = g_str_equal(argv[4], "tied")});
    const nn_parameters *parameters = &model->parameters;
    for (int i = 0; i < parameters->count; i++) /* gains of 1 and biases of 0 would hide mix-ups */
        if (parameters->tensors[i]->shape.rank == 1)
            ag_fill_normal(parameters->tensors[i], 0.7);

    nn_sequences source = print_random_batch(SOURCE_WORDS);
    nn_sequences target = print_random_batch(TARGET_WORDS);
    ag_backward(nn_model_loss(model, source, target));
    nn_parameters kept = {0};
    for (int i = 0; i < parameters->count; i++) {
        const ag_tensor *p = parameters->tensors[i];
        keep(&kept, "weight", p->name, p->shape, p->data);
        keep(&kept, "gradient", p->name, p->shape, p->grad);
    }
    for (int cached = 0; cached < 2; cached++) { /* any ratio below 1 takes single steps */
        ag_tensor *logits = nn_model_predict(model, source, target, 1 - cached * 1e-7).logits;
        logits = nn_unpack(nn_with_rows(target, logits));
        keep(&kept, "logits", cached ? "cached" : "forced", logits->shape, logits->data);
    }
    g_autoptr(json_t) metadata = json_object();
    bool written = nn_safetensors_write(argv[1], metadata, &kept, NULL);
    nn_parameters_free(&kept);
    nn_model_free(model);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
