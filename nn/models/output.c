#include "nn/models/output.h"

#include "nn/layers/dropout.h"

nn_output nn_output_new(nn_parameters *parameters, const nn_model_config *config, int features,
                        ag_tensor *table)
{
    const int words = config->target_vocabulary;
    nn_output output = {.config = config, .table = table};
    output.linear =
        nn_linear_new(parameters, "output", features, config->tie ? config->embed : words);
    if (config->tie) {
        ag_enter("tied");
        output.tied_bias = nn_parameter_zeros(parameters, "bias", AG_SHAPE(words));
        ag_leave();
    }
    return output;
}

ag_tensor *nn_output_forward(const nn_output *output, ag_tensor *features,
                             const nn_shortlist *shortlist)
{
    const nn_model_config *config = output->config;
    nn_linear scores = output->linear;
    if (config->tie) {
        ag_tensor *wanted = nn_linear_forward(&output->linear, features); /* [rows, embed] */
        features = config->normalize ? ag_normalize(wanted) : ag_tanh(wanted);
        scores = (nn_linear){"tied", ag_transpose(output->table, 0, 1), output->tied_bias};
    }
    scores = nn_shortlist_layer(shortlist, scores);
    return nn_linear_forward(&scores, nn_dropout(features, config->dropout));
}
