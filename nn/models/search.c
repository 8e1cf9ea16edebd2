/* Beam search. Each step extends every live translation of a sentence by every word, and keeps the
 * most probable. One that ends is set aside and the beam narrows by one, until none is left.
 * With a beam of 1 this is greedy search: take the most probable word, and never look back. */
#include "nn/models/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/fast/weights.h"
#include "nn/layers/coverage.h"

typedef struct {
    int row, token; /* extends that live translation by that token */
    double log_probability;
} candidate;

/* The live translations of all sentences, one a row, with each sentence's together. */
typedef struct {
    int count;
    int *sentence, *node, *token;
    int *parent_row;          /* the row that it grew from, in the step before */
    const ag_tensor *penalty; /* [count, 1]: for what it would leave out by ending now; or NULL */
} live_rows;

static live_rows live_rows_new(int most)
{
    int *numbers = ag_scratch(4 * (size_t)most * sizeof *numbers);
    return (live_rows){0, numbers, numbers + most, numbers + 2 * most, numbers + 3 * most, NULL};
}

static void add_row(live_rows *rows, int sentence, int node, int token, int parent_row)
{
    rows->sentence[rows->count] = sentence;
    rows->node[rows->count] = node;
    rows->token[rows->count] = token;
    rows->parent_row[rows->count++] = parent_row;
}

static int add_node(nn_search_result *result, nn_search_node node)
{
    if (result->node_count == result->node_capacity) {
        result->node_capacity = 2 * result->node_capacity + 32;
        nn_search_node *longer = ag_allocate(result->node_capacity * sizeof *longer);
        for (int i = 0; i < result->node_count; i++)
            longer[i] = result->nodes[i];
        free(result->nodes);
        result->nodes = longer;
    }
    result->nodes[result->node_count] = node;
    return result->node_count++;
}

/* Reads the translation that ends at `node` off the tree, and files it by its score. */
static void finish(nn_search_result *result, int node, double length_penalty, double penalty)
{
    const nn_search_node *last = &result->nodes[node];
    /* Each token lowers the log probability, so unadjusted, a short translation always wins. */
    double score = last->log_probability / pow(last->length, length_penalty) + penalty;
    nn_hypothesis found = {ag_allocate(last->length * sizeof(int)), last->length,
                           last->log_probability, score, node};
    for (; node > 0; node = result->nodes[node].parent)
        found.ids[result->nodes[node].length - 1] = result->nodes[node].token;

    int place = result->count++;
    for (; place > 0 && result->hypotheses[place - 1].score < score; place--)
        result->hypotheses[place] = result->hypotheses[place - 1];
    result->hypotheses[place] = found;
}

/* The best `wanted` candidates seen so far, best first. */
typedef struct {
    candidate *best;
    int count, wanted;
} shortlist;

static void offer(shortlist *list, candidate c)
{
    if (list->count == list->wanted &&
        !(c.log_probability > list->best[list->count - 1].log_probability))
        return;
    int place = list->count < list->wanted ? list->count++ : list->count - 1;
    for (; place > 0 && list->best[place - 1].log_probability < c.log_probability; place--)
        list->best[place] = list->best[place - 1];
    list->best[place] = c;
}

/* Offers every extension of one row. Nearly all are hopeless, which a block's worth of vector
 * comparisons shows at once. */
AG_VECTORIZED static void offer_row(shortlist *list, int row, double so_far, const ag_real *next,
                                    int words)
{
    enum { BLOCK = 32 };
    for (int start = NN_EOS; start < words; start += BLOCK) {
        if (list->count == list->wanted && start + BLOCK <= words) {
            ag_real needed = list->best[list->count - 1].log_probability - so_far;
            int hopeful = 0;
            for (int i = 0; i < BLOCK; i++)
                hopeful |= next[start + i] >= needed;
            if (!hopeful)
                continue;
        }
        for (int token = start; token < start + BLOCK && token < words; token++)
            offer(list, (candidate){row, token, so_far + next[token]});
    }
}

/* Grows one sentence's tree by its shortlist. Those that go on are added to `next`. */
static void grow(nn_search_result *result, const shortlist *list, const live_rows *live,
                 live_rows *next, nn_search_settings settings)
{
    int width = settings.beam - result->count;
    for (int i = 0; i < list->count; i++) {
        candidate c = list->best[i];
        int parent = live->node[c.row], length = result->nodes[parent].length + 1;
        bool ends = c.token == NN_EOS || length == settings.max_length;
        nn_node_fate fate = i >= width ? NN_NODE_PRUNED : ends ? NN_NODE_FINISHED : NN_NODE_KEPT;
        int node =
            add_node(result, (nn_search_node){parent, c.token, length, c.log_probability, fate});
        if (fate == NN_NODE_FINISHED)
            finish(result, node, settings.length_penalty,
                   live->penalty ? ag_value(live->penalty, c.row) : 0);
        else if (fate == NN_NODE_KEPT)
            add_row(next, live->sentence[c.row], node, c.token, c.row);
    }
}

/* From log probabilities [rows, words], chooses the rows of the next step. */
static void choose(const ag_tensor *log_probabilities, const live_rows *live, live_rows *next,
                   const nn_sentence sources[], int length_ratio, nn_search_settings settings,
                   nn_search_result results[])
{
    const int words = ag_size(log_probabilities, 1), max_length = settings.max_length;
    candidate *best = ag_scratch(2 * (size_t)settings.beam * sizeof *best);
    next->count = 0;
    for (int row = 0; row < live->count;) {
        int sentence = live->sentence[row];
        nn_search_result *result = &results[sentence];
        shortlist list = {best, 0,
                          (settings.beam - result->count) * (settings.keep_pruned ? 2 : 1)};
        for (; row < live->count && live->sentence[row] == sentence; row++)
            offer_row(&list, row, result->nodes[live->node[row]].log_probability,
                      log_probabilities->data + (size_t)row * words, words);
        settings.max_length =
            max_length > 0 ? max_length : length_ratio * sources[sentence].length + 10;
        grow(result, &list, live, next, settings);
    }
}

/* Adds this step's attention to each row's coverage, which is returned, and sets its penalty. */
static ag_tensor *cover(live_rows *live, ag_tensor *covered, ag_tensor *attention, ag_tensor *mask,
                        double weight)
{
    covered = covered ? ag_add(ag_gather(covered, ag_ids(live->count, live->parent_row)), attention)
                      : attention;
    mask = ag_gather(mask, ag_ids(live->count, live->sentence));
    live->penalty = ag_scale(nn_coverage_penalty(covered, mask), weight);
    return covered;
}

static void rewind_keeping(ag_mark mark, nn_bundle *state, ag_tensor **covered)
{
    ag_tensor *kept[NN_BUNDLE_SIZE + 1] = {*covered};
    memcpy(kept + 1, state->part, sizeof state->part);
    ag_tape_rewind(mark, kept, NN_BUNDLE_SIZE + 1);
    memcpy(state->part, kept + 1, sizeof state->part);
    *covered = kept[0];
}

void nn_search(const nn_model *model, int batch, const nn_sentence sources[],
               nn_search_settings settings, nn_search_result results[])
{
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    ag_mark before_search = ag_tape_mark();
    settings.beam = settings.beam > 1 ? settings.beam : 1;
    live_rows live = live_rows_new(batch * settings.beam),
              next = live_rows_new(batch * settings.beam);
    for (int sentence = 0; sentence < batch; sentence++) {
        nn_search_result *result = &results[sentence];
        *result =
            (nn_search_result){.hypotheses = ag_allocate(settings.beam * sizeof(nn_hypothesis))};
        int root = add_node(result, (nn_search_node){.parent = -1, .token = NN_SOS});
        add_row(&live, sentence, root, NN_SOS, sentence);
    }
    const nn_sequences source = nn_pack_sentences(batch, sources);
    const nn_decoding start = model->encode(model, source);
    ag_tensor *mask = nn_padding_mask(source.packing), *covered = NULL; /* [rows, source] */

    /* Each step drops its tensors, but the rows' memory stays until they change sentence. */
    ag_mark before_memory = ag_tape_mark(), before_step = before_memory;
    nn_decoding decoding = start;
    bool regrouped = true;
    ag_enter("decoder");
    ag_loop_begin();
    for (int time = 0; live.count > 0; time++) {
        ag_enter_step(time);
        if (regrouped) {
            decoding.memory = (model->select_memory ? model->select_memory : nn_bundle_select)(
                start.memory, live.count, live.sentence);
            before_step = ag_tape_mark();
        }
        decoding.state = nn_bundle_select(decoding.state, live.count, live.parent_row);
        nn_prediction prediction = model->step(model, ag_ids(live.count, live.token), &decoding);
        if (settings.coverage_penalty > 0 && prediction.attention)
            covered = cover(&live, covered, prediction.attention, mask, settings.coverage_penalty);
        choose(ag_log_softmax(prediction.logits, 1), &live, &next, sources,
               model->length_ratio ? model->length_ratio : 2, settings, results);
        ag_leave();

        regrouped = next.count != live.count ||
                    memcmp(next.sentence, live.sentence, live.count * sizeof(int)) != 0;
        live_rows spent = live;
        live = next;
        next = spent;
        rewind_keeping(regrouped ? before_memory : before_step, &decoding.state, &covered);
    }
    ag_loop_end();
    ag_leave();
    ag_tape_rewind(before_search, NULL, 0);
    ag_set_mode(mode);
}

void nn_search_result_free(nn_search_result *result)
{
    for (int i = 0; i < result->count; i++)
        free(result->hypotheses[i].ids);
    free(result->hypotheses);
    free(result->nodes);
    *result = (nn_search_result){0};
}
