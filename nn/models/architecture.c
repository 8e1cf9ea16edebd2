#include "nn/models/architecture.h"

#include <string.h>

nn_model *nn_model_new(const nn_model_kind *kind, nn_model_config config, size_t most_to_fill)
{
    if (kind->size < sizeof(nn_model) || !kind->create)
        ag_fail("an architecture needs `create`, and the size of its struct as `size`");
    const char *objection = kind->objection ? kind->objection(&config) : NULL;
    if (objection)
        ag_fail("%s", objection);

    nn_model *model = ag_allocate(kind->size);
    model->parameters.most_to_fill = most_to_fill;
    nn_model_config *kept = nn_parameters_allocate(&model->parameters, sizeof *kept);
    *kept = config;
    kept->kind = kind;
    if (config.copy) {
        size_t bytes = config.source_vocabulary * sizeof *config.copy;
        kept->copy = memcpy(nn_parameters_allocate(&model->parameters, bytes), config.copy, bytes);
    }
    kind->create(model, kept);
    if (!model->encode || !model->step || !model->parameters.count || !model->parameters.kept)
        ag_fail("an architecture's `create` must set model->encode and model->step, one by one, "
                "and add its weights to model->parameters");
    model->parameters.most_to_fill = 0;
    return model;
}

bool nn_model_attends(const nn_model *model)
{
    ag_mark mark = ag_tape_mark();
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    nn_sequences empty = nn_pack_sentences(1, &(nn_sentence){(int[]){NN_EOS}, 1});
    bool attends = nn_model_predict(model, empty, empty, 1).attention;
    ag_set_mode(mode);
    ag_tape_rewind(mark, NULL, 0);
    return attends;
}
