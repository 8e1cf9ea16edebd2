/* gradus info */
#include "examples/cli/models.h"

#include "nn/models/quantize.h"

static void print_fields(json_t *object, const char *indent)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        if (json_is_object(value)) {
            printf("\n%s\n", key);
            print_fields(value, "  ");
            continue;
        }
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
        printf("%s%-*s %s\n", indent, *indent ? 38 : 40, key,
               json_is_string(value) ? json_string_value(value) : text);
        free(text);
    }
}

static bool run(const cli_call *call, GError **error)
{
    g_autoptr(nn_translator) translator = cli_load_model(call->arguments[0], error);
    if (!translator)
        return false;
    const nn_parameters *parameters = &translator->model->parameters;
    json_t *tensors = json_object();
    for (int i = 0; i < parameters->count; i++) {
        const ag_tensor *tensor = parameters->tensors[i];
        json_object_set_new(tensors, tensor->name,
                            json_loads(ag_shape_text(tensor->shape).text, 0, NULL));
    }
    json_t *report =
        json_pack("{si ss sI si si si sf sO* so so}", "format_version", translator->format_version,
                  "weights", nn_model_is_quantized(translator->model) ? "int8" : "f32",
                  "parameters", (json_int_t)nn_parameters_size(parameters), "source_vocabulary",
                  nn_vocab_size(translator->vocab[NN_SOURCE]), "target_vocabulary",
                  nn_vocab_size(translator->vocab[NN_TARGET]), "epoch", translator->epoch,
                  "valid_bleu", translator->valid_bleu, "record", translator->record, "settings",
                  nn_settings_to_json(&translator->settings), "tensors", tensors);
    if (call->json) { /* with every digit that the file has, for train --config */
        json_dumpf(report, stdout, JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        print_fields(report, "");
    }
    json_decref(report);
    return true;
}

const cli_command cli_info_command = {
    .name = "info",
    .arguments = "MODEL",
    .summary = "Show what a model file holds",
    .example = "gradus info model.safetensors",
    .min_arguments = 1,
    .max_arguments = 1,
    .takes_json = true,
    .run = run,
};
