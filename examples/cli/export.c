/* gradus export */
#include "examples/cli/models.h"

#include "nn/export/export.h"

static const char *out;
static bool force;

static bool check_nothing_is_lost(const cli_call *call, const nn_translator *translator,
                                  GError **error)
{
    const char *const names[] = {"encoder.onnx", "decoder.onnx", "translator.json",
                                 translator->subwords[NN_SOURCE] ? "source.tokenizer.json" : NULL,
                                 translator->subwords[NN_TARGET] ? "target.tokenizer.json" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = names[i] ? g_build_filename(out, names[i], NULL) : NULL;
        if (path && g_file_test(path, G_FILE_TEST_EXISTS) &&
            !cli_check_output(path, (const char *const *)call->arguments, force, error))
            return false;
    }
    return true;
}

static bool run(const cli_call *call, GError **error)
{
    g_autoptr(nn_translator) translator = cli_load_model(call->arguments[0], error);
    if (!translator || !check_nothing_is_lost(call, translator, error) ||
        !nn_translator_export(translator, out, error))
        return false;
    cli_message("exported to %s", out);
    return true;
}

static const cli_option OPTIONS[] = {
    {"out", "DIR", "The folder for the files", .text = &out, .required = true},
    {"force", NULL, "Replace an earlier export in that folder", .flag = &force},
    CLI_THREADS_OPTION,
    {0},
};

const cli_command cli_export_command = {
    .name = "export",
    .arguments = "MODEL --out DIR",
    .summary = "Write a model as ONNX, for other runtimes",
    .details = "Writes encoder.onnx, decoder.onnx (one step) and, beside them, the vocabularies\n"
               "and tokenizers. The graphs take any batch size and length.",
    .example = "gradus export model.safetensors --out onnx",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = OPTIONS,
    .run = run,
};
