/* Gradient norms, update sizes and clipping, by epoch. */
#include <string.h>

#include "autograd/inspect/norms.h"
#include "nn/train/monitors/epoch_log.h"
#include "nn/train/monitors/monitors.h"

/* Measuring the layers costs several passes over the weights, so it is done this often an epoch. */
enum { SAMPLES = 16 };
enum { MOST_LINES = 16 };

typedef struct {
    nn_listener listener;
    nn_epoch_log *log;
    nn_parameters change; /* the weights before a sampled step, and then its update */
    const char **layers;
    int layer_count;
    float *gradients, *ratios; /* for each layer, summed over this epoch's samples */
    bool sampling;
    int steps, samples, clipped;
    double norm_sum, norm_most;
} gradient_log;

static void begin(nn_listener *listener, const nn_progress *progress)
{
    gradient_log *self = (gradient_log *)listener;
    const nn_parameters *parameters = &progress->translator->model->parameters;
    nn_epoch_log_begin(self->log, progress);
    for (int i = 0; i < parameters->count; i++) {
        const ag_tensor *parameter = parameters->tensors[i];
        nn_parameter_zeros(&self->change, parameter->name, parameter->shape)->scope =
            parameter->scope;
    }
    self->layers = g_new(const char *, parameters->count);
    self->gradients = g_new0(float, parameters->count);
    self->ratios = g_new0(float, parameters->count);
}

static float *norms_of(gradient_log *self, const nn_parameters *parameters, ag_numbers which)
{
    float *norms = g_new(float, parameters->count);
    self->layer_count = ag_norm_by_few_layers(parameters->tensors, parameters->count, which,
                                              MOST_LINES, self->layers, norms);
    return norms;
}

static void before_update(nn_listener *listener, const nn_progress *progress)
{
    gradient_log *self = (gradient_log *)listener;
    const nn_parameters *parameters = &progress->translator->model->parameters;
    self->sampling = self->steps++ % (progress->epoch_steps / SAMPLES + 1) == 0;
    if (!self->sampling)
        return;
    g_autofree float *gradients = norms_of(self, parameters, AG_GRADIENTS);
    for (int i = 0; i < self->layer_count; i++)
        self->gradients[i] += gradients[i];
    for (int i = 0; i < parameters->count; i++)
        memcpy(self->change.tensors[i]->data, parameters->tensors[i]->data,
               ag_count(parameters->tensors[i]) * sizeof(ag_real));
}

static void after_update(nn_listener *listener, const nn_progress *progress)
{
    gradient_log *self = (gradient_log *)listener;
    const nn_parameters *parameters = &progress->translator->model->parameters;
    double clip = progress->translator->settings.clip;
    self->clipped += clip > 0 && progress->gradient_norm > clip;
    self->norm_sum += progress->gradient_norm;
    self->norm_most = MAX(self->norm_most, progress->gradient_norm);
    if (!self->sampling)
        return;
    for (int i = 0; i < parameters->count; i++)
        for (size_t j = 0, count = ag_count(parameters->tensors[i]); j < count; j++)
            self->change.tensors[i]->data[j] -= parameters->tensors[i]->data[j];
    g_autofree float *updates = norms_of(self, &self->change, AG_VALUES);
    g_autofree float *weights = norms_of(self, parameters, AG_VALUES);
    for (int i = 0; i < self->layer_count; i++)
        self->ratios[i] += weights[i] > 0 ? updates[i] / weights[i] : 0;
    self->samples++;
}

/* Logs each layer's mean as the column "what:layer", and starts its sum again. */
static nn_chart_series *log_layers(gradient_log *self, const char *what, float *sums)
{
    nn_chart_series *series = g_new(nn_chart_series, self->layer_count);
    for (int i = 0; i < self->layer_count; i++) {
        g_autofree char *column = g_strconcat(what, ":", self->layers[i], NULL);
        series[i] = nn_epoch_log_add(self->log, column, sums[i] / self->samples);
        series[i].name = self->layers[i];
        sums[i] = 0;
    }
    return series;
}

static bool after_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    gradient_log *self = (gradient_log *)listener;
    nn_chart_series norms[2];
    norms[0] = nn_epoch_log_add(self->log, "mean_norm", self->norm_sum / self->steps);
    norms[1] = nn_epoch_log_add(self->log, "largest_norm", self->norm_most);
    norms[0].name = "mean";
    norms[1].name = "largest";
    nn_chart_series clipped =
        nn_epoch_log_add(self->log, "clipped", (double)self->clipped / self->steps);
    clipped.name = NULL;
    g_autofree nn_chart_series *gradients = log_layers(self, "gradient", self->gradients);
    g_autofree nn_chart_series *ratios = log_layers(self, "update_ratio", self->ratios);
    self->steps = self->samples = self->clipped = 0;
    self->norm_sum = self->norm_most = 0;

    const nn_chart charts[] = {
        {"The whole gradient, before clipping", "epoch", "norm", norms, 2, true, NULL},
        {"Clipping", "epoch", "share of steps clipped", &clipped, 1, false, NULL},
        {"Gradient by layer", "epoch", "norm", gradients, self->layer_count, true, NULL},
        {"Update beside weights", "epoch", "ratio of their norms", ratios, self->layer_count, true,
         NULL}};
    return nn_epoch_log_write(self->log, progress, charts, G_N_ELEMENTS(charts), error);
}

static void free_log(nn_listener *listener)
{
    gradient_log *self = (gradient_log *)listener;
    nn_epoch_log_free(self->log);
    nn_parameters_free(&self->change);
    g_free(self->layers);
    g_free(self->gradients);
    g_free(self->ratios);
}

nn_listener *nn_gradient_log_new(const char *model_path)
{
    gradient_log *self = g_new0(gradient_log, 1);
    self->listener = (nn_listener){.begin = begin,
                                   .before_update = before_update,
                                   .after_update = after_update,
                                   .after_epoch = after_epoch,
                                   .free = free_log};
    self->log = nn_epoch_log_new(model_path, "gradients.tsv", "gradients.png");
    return &self->listener;
}
