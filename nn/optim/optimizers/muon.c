/* Muon (Jordan and others 2024). A matrix's gradient is mostly a few strong directions, and the
 * many weak ones hardly move it. Muon gives them all about the same strength:
 *
 *     m = μ m + g        g + μ m = U S Vᵀ        w -= rate gain √(longer side) U Vᵀ
 *
 * Newton-Schulz steps come near U Vᵀ with products alone. Each takes every singular value s closer
 * to 1, by s ← a s + b s³ + c s⁵.
 *
 * Vectors, and tables with a row or a column for each word, are left to Adam. */
#include <string.h>
#include <tgmath.h>

#include "nn/optim/optimizer.h"

enum { MEAN, SQUARE }; /* Adam's state. For a matrix, the first is m. */
enum { MOMENTUM, GAIN, STEPS };

/* x is [shorter, longer], and no singular value of it is above 1. */
static ag_tensor *newton_schulz_step(ag_tensor *x)
{
    const ag_real a = 3.4445, b = -4.775, c = 2.0315;
    ag_tensor *square = ag_matmul(x, ag_transpose(x, 0, 1)); /* [shorter, shorter] */
    ag_tensor *factor = ag_add(ag_scale(square, b), ag_scale(ag_matmul(square, square), c));
    for (int i = 0; i < ag_size(x, 0); i++)
        factor->data[i * ag_size(x, 0) + i] += a;
    return ag_matmul(factor, x);
}

/* Advances m, and sets `direction` to g + μ m, at length 1. */
AG_VECTORIZED static void look_ahead(nn_update update, ag_real momentum, ag_real direction[])
{
    ag_real *mean = update.state[MEAN], squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < update.count; i++) {
        mean[i] = momentum * mean[i] + update.step[i];
        direction[i] = update.step[i] + momentum * mean[i];
        squares += direction[i] * direction[i];
    }
    const ag_real scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (int i = 0; i < update.count; i++)
        direction[i] *= scale;
}

static void matrix_rule(const nn_optimizer *muon, nn_update update, int rows, int columns)
{
    const nn_part_setting *settings = muon->kind->settings;
    ag_precision precision = ag_set_precision(muon->precision);
    ag_mark mark = ag_tape_mark();
    ag_tensor *x = ag_constant(update.shape, NULL);
    look_ahead(update, settings[MOMENTUM].value, x->data);

    const bool tall = rows > columns;
    x = tall ? ag_transpose(x, 0, 1) : x;
    for (int step = 0; step < settings[STEPS].value; step++)
        x = newton_schulz_step(x);
    x = ag_scale(tall ? ag_transpose(x, 0, 1) : x,
                 muon->rate * settings[GAIN].value * sqrt((double)(tall ? rows : columns)));
    memcpy(update.step, x->data, update.count * sizeof *update.step);
    ag_tape_rewind(mark, NULL, 0);
    ag_set_precision(precision);
}

static void muon_rule(const nn_optimizer *muon, nn_update update)
{
    const int rows = update.shape.size[0], columns = update.count / rows;
    const bool of_words = strstr(update.name, "table") || columns > 8 * rows;
    if (update.shape.rank == 2 && !of_words && columns > 1) {
        matrix_rule(muon, update, rows, columns);
    } else {
        nn_optimizer adam = *muon;
        adam.kind = nn_kind_named(NN_OPTIMIZERS, "adam");
        adam.kind->rule(&adam, update);
    }
}

static const nn_optimizer_kind muon = {
    .rule = muon_rule,
    .state = {[MEAN] = "mean", [SQUARE] = "square"},
    .whole_tensors = true,
    .settings = {
        [MOMENTUM] = {"muon-momentum", 0.95, .max = 0.999999,
                      .help = "How much of the past gradients stays"},
        [GAIN] = {"muon-gain", 0.08, .max = 100, .help = "A matrix's step, as a share of --lr"},
        [STEPS] = {"muon-steps", 3, 1, 20, .whole = true, .help = "Newton-Schulz steps"},
    }};
NN_REGISTER_OPTIMIZER(muon)
