/* gradus quantize */
#include "examples/cli/models.h"

#include <glib/gstdio.h>

#include "nn/models/quantize.h"
#include "nn/train/checkpoints.h"

static const char *out;
static bool force;

static json_int_t size_of(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? status.st_size : 0;
}

static bool run(const cli_call *call, GError **error)
{
    const char *path = call->arguments[0];
    if (!cli_check_not_input(out, (const char *const *)call->arguments, error))
        return false;
    g_autoptr(nn_checkpoints) claim = nn_checkpoints_open(out, false, force, error);
    g_autoptr(nn_translator) translator = claim ? cli_load_model(path, error) : NULL;
    if (!translator)
        return false;
    if (nn_model_is_quantized(translator->model))
        return nn_fail(error, NN_ERROR_DATA, "%s is in int8 already", path);
    nn_model_quantize(translator->model);
    if (!nn_translator_save(translator, out, error))
        return false;

    json_int_t before = size_of(path), after = size_of(out);
    g_autofree char *shown = cli_printable(out);
    if (call->json)
        cli_print_json(json_pack("{sI sI}", "bytes_before", before, "bytes", after));
    else
        printf("%s: %.2f MB, %.2f times smaller\n", shown, after * 1e-6, (double)before / after);
    return true;
}

static const cli_option OPTIONS[] = {
    {"out", "MODEL", "Where to save the int8 model", .text = &out, .required = true},
    {"force", NULL, "Replace that file if it exists", .flag = &force},
    {0},
};

const cli_command cli_quantize_command = {
    .name = "quantize",
    .arguments = "MODEL --out MODEL",
    .summary = "Round a model's weights to 8 bits, for a smaller and faster model",
    .example = "gradus quantize model.safetensors --out model-int8.safetensors",
    .min_arguments = 1,
    .max_arguments = 1,
    .takes_json = true,
    .options = OPTIONS,
    .run = run,
};
