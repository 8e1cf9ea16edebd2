#include "examples/cli/outputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "nn/base/file.h"
#include "nn/plot/seal.h"
#include "nn/store/model_file.h"
#include "nn/store/safetensors.h"

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool cli_check_not_input(const char *path, const char *const inputs[], GError **error)
{
    struct stat output, input;
    if (stat(path, &output) != 0)
        return errno == ENOENT ||
               nn_fail(error, NN_ERROR_FILE, "cannot write %s: %s", path, g_strerror(errno));
    if (!S_ISREG(output.st_mode))
        return nn_fail(error, NN_ERROR_FILE, "cannot write %s: it is %s", path,
                       S_ISDIR(output.st_mode) ? "a folder" : "not an ordinary file");
    bool same = fstat(STDIN_FILENO, &input) == 0 && is_same_file(&input, &output);
    for (int i = 0; inputs[i]; i++)
        same |= stat(inputs[i], &input) == 0 && is_same_file(&input, &output);
    return !same || nn_fail(error, NN_ERROR_FILE,
                            "writing %s would overwrite an input: choose another name", path);
}

bool cli_check_output(const char *path, const char *const inputs[], bool force, GError **error)
{
    if (!cli_check_not_input(path, inputs, error))
        return false;
    if (!force && g_file_test(path, G_FILE_TEST_EXISTS) && !nn_plot_is_sealed(path))
        return nn_fail(error, NN_ERROR_FILE, "%s exists: choose another name, or add --force",
                       path);
    return nn_file_check_writable(path, error);
}

/* What a Gradus safetensors file says that it is, or NULL. Free it with g_free. */
static char *format_of(const char *path)
{
    g_autoptr(nn_safetensors) file = nn_safetensors_open(path, NULL);
    return file ? g_strdup(json_string_value(json_object_get(file->metadata, "format"))) : NULL;
}

static bool begins_with(const char *path, const char *beginning)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file && g_mapped_file_get_length(file) >= strlen(beginning) &&
           memcmp(g_mapped_file_get_contents(file), beginning, strlen(beginning)) == 0;
}

#define METRICS "epoch\tsteps\tloss\tvalid_loss\tvalid_bleu\trate\tseconds\ttokens_per_second"

static bool is_from_training(const char *path, const char *model)
{
    g_autofree char *metrics = nn_path_beside_model(model, "metrics.tsv");
    if (g_str_has_suffix(path, ".tsv"))
        return begins_with(path, g_str_equal(path, metrics) ? METRICS : "epoch\tmean_norm\t");
    /* Version 0.1 sealed no picture. Its table of metrics, which ends here, stands for them. */
    if (!g_str_has_suffix(path, ".safetensors"))
        return nn_plot_is_sealed(path) || begins_with(metrics, METRICS "\n");
    g_autofree char *format = format_of(path);
    return g_strcmp0(format, "gradus checkpoint") == 0;
}

bool cli_check_beside_model(const char *model, const char *const suffixes[],
                            const char *const inputs[], GError **error)
{
    /* The models "m" and "m.safetensors" would both have "m.metrics.tsv". */
    g_autofree char *twin = g_str_has_suffix(model, ".safetensors")
                                ? g_strndup(model, strrchr(model, '.') - model)
                                : g_strconcat(model, ".safetensors", NULL);
    g_autofree char *twin_format = format_of(twin);
    if (twin_format)
        return nn_fail(
            error, NN_ERROR_FILE,
            "%s would share its log and checkpoint with the model %s: choose another --out", model,
            twin);
    for (; *suffixes; suffixes++) {
        g_autofree char *path = nn_path_beside_model(model, *suffixes);
        if (!cli_check_not_input(path, inputs, error))
            return false;
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !is_from_training(path, model))
            return nn_fail(error, NN_ERROR_FILE,
                           "%s is not as Gradus wrote it, and training %s would replace it: move "
                           "it, or choose another --out",
                           path, model);
    }
    return true;
}
