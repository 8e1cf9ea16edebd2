#include "nn/models/additions/additions.h"

const char *nn_decoder_objection(const nn_model_config *config)
{
    if (!config->score && (config->input_feeding || config->lexical || config->local ||
                           config->coverage || config->copy))
        return "input feeding, lexical, local, coverage and copy all need attention: choose a "
               "score";
    if (config->input_feeding && config->query != NN_QUERY_CURRENT)
        return "--input-feeding needs --query current: with the previous query, the cell gets a "
               "context already";
    return NULL;
}

void nn_make_additions(nn_model *model, nn_decoder *decoder)
{
    const nn_model_config *config = decoder->config;
    if (config->lexical)
        nn_add_lexical(model, decoder);
    if (config->local)
        nn_add_local(model, decoder);
    if (config->coverage) /* after local attention, so that it goes around it */
        nn_add_coverage(model, decoder);
    if (config->copy)
        nn_add_copying(model, decoder);
}

void *nn_addition_new(nn_model *model, nn_decoder *decoder, size_t size, nn_addition functions)
{
    nn_addition *addition = nn_parameters_allocate(&model->parameters, size);
    *addition = functions;
    addition->next = decoder->additions;
    decoder->additions = addition;
    if (addition->attend)
        decoder->attending = addition;
    return addition;
}
