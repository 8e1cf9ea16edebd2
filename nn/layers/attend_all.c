/* Attention for all steps at once, when no query depends on an earlier step's context. */
#include "nn/layers/attention.h"
#include "nn/layers/scan.h"

/* queries [batch, steps, width] and keys [batch, source, width] give [batch, steps, source]. */
static ag_tensor *dot_products(ag_tensor *queries, ag_tensor *keys)
{
    return ag_matmul(queries, ag_transpose(keys, 1, 2));
}

ag_tensor *nn_dot_scores(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    (void)attention;
    return ag_squeeze(dot_products(ag_unsqueeze(query, 1), keys), 1); /* [batch, source] */
}

static void score_step(const void *attention, nn_step *step)
{
    step->output.part[0] = nn_attention_scores(attention, step->input, step->fixed.part[0]);
}

/* [batch, steps, source]. A score is written for one query a sentence, so in general it is asked
 * once for each step. Dot products need no such loop. */
static ag_tensor *all_scores(const nn_attention *attention, nn_sequences queries, ag_tensor *keys)
{
    if (attention->kind->score == nn_dot_scores)
        return dot_products(nn_unpack(queries), keys);
    nn_scanned scanned =
        nn_scan(score_step, attention, queries, (nn_bundle){{keys}}, (nn_bundle){0}, NN_FORWARD);
    return nn_unpack(nn_with_rows(queries, scanned.output.part[0]));
}

/* Gives each step's part of x [batch, steps, width] the path that it has when nn_attend runs at
 * that step, such as "decoder/step 3/attention/weights". These are views, and compute nothing. */
static void name_each_step(const nn_attention *attention, ag_tensor *x, const char *name)
{
    for (int time = 0; time < ag_size(x, 1); time++) {
        ag_enter_step(time);
        ag_enter(attention->name);
        ag_name(ag_squeeze(ag_slice(x, 1, time, time + 1), 1), name);
        ag_leave();
        ag_leave();
    }
}

nn_attended nn_attend_all(const nn_attention *attention, nn_sequences queries, nn_memory memory)
{
    ag_enter(attention->name);
    ag_tensor *scores = ag_name(all_scores(attention, queries, memory.keys), "scores");
    ag_tensor *weights =
        nn_normalize_scores(attention->normalizer, scores, ag_unsqueeze(memory.mask, 1));
    ag_tensor *contexts = ag_matmul(weights, memory.states); /* [batch, steps, width] */
    nn_attended attended;
    attended.context = ag_name(nn_pack_like(queries, contexts), "context");
    attended.weights = ag_name(nn_pack_like(queries, weights), "weights");
    ag_leave();
    name_each_step(attention, scores, "scores");
    name_each_step(attention, weights, "weights");
    name_each_step(attention, contexts, "context");
    return attended;
}
