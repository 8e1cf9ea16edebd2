#include "nn/translator/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include "nn/optim/optimizer.h"

/* In bytes: the least of the machine's memory, `ulimit -v` and a container's limit. */
static double memory_limit(void)
{
    double limit = (double)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        limit = MIN(limit, address_space.rlim_cur);
    g_autofree char *container = NULL; /* a number, or "max" */
    if (g_file_get_contents("/sys/fs/cgroup/memory.max", &container, NULL, NULL) &&
        g_ascii_isdigit(container[0]))
        limit = MIN(limit, g_ascii_strtod(container, NULL));
    return limit;
}

static double bytes_per_weight(const nn_settings *settings)
{
    const nn_optimizer_kind *optimizer = nn_settings_kind(settings, NN_OPTIMIZERS);
    int copies = 2 + (settings->average > 0);
    for (int s = 0; s < NN_MOST_STATES; s++)
        copies += optimizer->state[s] != NULL;
    return copies * sizeof(ag_real);
}

size_t nn_most_weights(const nn_settings *settings)
{
    return memory_limit() / bytes_per_weight(settings);
}

double nn_room_for_tape(const nn_settings *settings, const nn_parameters *parameters)
{
    return memory_limit() - nn_parameters_size(parameters) * bytes_per_weight(settings);
}

bool nn_check_weights_fit(const nn_settings *settings, const nn_parameters *parameters,
                          GError **error)
{
    const size_t weights = nn_parameters_size(parameters);
    return weights < nn_most_weights(settings) ||
           nn_fail(
               error, NN_ERROR_DATA,
               "training %.0f million parameters needs at least %.3g GB of memory, and there is "
               "%.3g GB: lower --hidden, --embed or --layers, or raise --min-count",
               weights / 1e6, weights * bytes_per_weight(settings) / 1e9, memory_limit() / 1e9);
}
