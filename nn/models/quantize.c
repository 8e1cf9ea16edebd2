#include "nn/models/quantize.h"

void nn_model_quantize(const nn_model *model)
{
    const nn_parameters *parameters = &model->parameters;
    const nn_sentence sample = {(const int[]){NN_UNK, NN_EOS}, 2};
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    ag_mark mark = ag_tape_mark();
    nn_sequences packed = nn_pack_sentences(1, &sample);
    nn_model_predict(model, packed, packed, 1);

    nn_parameters_set_read_only(parameters, true);
    for (int i = 0; i < parameters->count; i++) {
        int axis = ag_int8_axis(parameters->tensors[i]);
        if (axis >= 0)
            ag_quantize(parameters->tensors[i], axis);
    }
    ag_tape_rewind(mark, NULL, 0);
    ag_set_mode(mode);
}

bool nn_model_is_quantized(const nn_model *model)
{
    for (int i = 0; i < model->parameters.count; i++)
        if (ag_int8_scales(model->parameters.tensors[i], NULL))
            return true;
    return false;
}
