/* What all searches share. At each step the model predicts the next token of every live
 * translation, and the search's kind chooses how they go on. One that ends is set aside and the
 * beam narrows by one, until none is left. */
#include "nn/models/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/fast/weights.h"
#include "nn/layers/coverage.h"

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

/* What stays the same through a search. */
typedef struct {
    nn_search_settings settings;
    nn_search_result *results; /* [batch] */
    int *max_length;           /* [batch] */
    ag_random *random;         /* [batch] */
} search;

/* Grows one sentence's tree by what is chosen from its beam, which begins at that row. Those that
 * go on are added to `next`. */
static void grow(const search *s, nn_beam beam, int first_row, const live_rows *live,
                 live_rows *next)
{
    const int sentence = live->sentence[first_row];
    nn_search_result *result = &s->results[sentence];
    nn_choice *chosen = ag_scratch(beam.room * sizeof *chosen);
    const int count = s->settings.kind->choose(s->settings.kind, beam, chosen);
    if (count < 1 || count > beam.room)
        ag_fail("search: choose returned %d, but must return from 1 to %d", count, beam.room);
    for (int i = 0; i < count; i++) {
        const int row = chosen[i].row, token = chosen[i].token;
        if (row < 0 || row >= beam.rows || token < NN_EOS || token >= beam.words)
            ag_fail(
                "search: choose took token %d of row %d, but the rows are 0 to %d and the tokens "
                "%d to %d",
                token, row, beam.rows - 1, NN_EOS, beam.words - 1);
        double log_probability = beam.so_far[row] + beam.next[(size_t)row * beam.words + token];
        int parent = live->node[first_row + row], length = result->nodes[parent].length + 1;
        bool ends = token == NN_EOS || length == s->max_length[sentence];
        nn_node_fate fate = i >= beam.wanted ? NN_NODE_PRUNED
                            : ends           ? NN_NODE_FINISHED
                                             : NN_NODE_KEPT;
        int node = add_node(result, (nn_search_node){parent, token, length, log_probability, fate});
        if (fate == NN_NODE_FINISHED)
            finish(result, node, s->settings.length_penalty,
                   live->penalty ? ag_value(live->penalty, first_row + row) : 0);
        else if (fate == NN_NODE_KEPT)
            add_row(next, sentence, node, token, first_row + row);
    }
}

/* From log probabilities [rows, words], chooses the rows of the next step. */
static void choose(const search *s, ag_tensor *log_probabilities, const live_rows *live,
                   live_rows *next)
{
    const size_t words = ag_size(log_probabilities, 1);
    double *so_far = ag_scratch(live->count * sizeof *so_far);
    next->count = 0;
    for (int first = 0, row = 0; first < live->count; first = row) {
        const int sentence = live->sentence[first];
        const nn_search_result *result = &s->results[sentence];
        for (; row < live->count && live->sentence[row] == sentence; row++) {
            so_far[row] = result->nodes[live->node[row]].log_probability;
            ag_real *tokens = log_probabilities->data + row * words;
            tokens[NN_PAD] = tokens[NN_SOS] = -INFINITY;
        }
        const int wanted = s->settings.beam - result->count;
        nn_beam beam = {.rows = row - first,
                        .words = words,
                        .next = log_probabilities->data + first * words,
                        .so_far = so_far + first,
                        .wanted = wanted,
                        .room = s->settings.keep_pruned ? 2 * wanted : wanted,
                        .random = &s->random[sentence]};
        grow(s, beam, first, live, next);
    }
}

static search search_new(const nn_model *model, int batch, const nn_sentence sources[],
                         nn_search_settings settings, nn_search_result results[])
{
    settings.beam = fmax(settings.beam, 1);
    settings.kind = settings.kind ? settings.kind : nn_kind_named(NN_SEARCHES, "beam");
    search s = {settings, results, ag_scratch(batch * sizeof(int)),
                ag_scratch(batch * sizeof(ag_random))};
    const int ratio = model->length_ratio ? model->length_ratio : 2;
    for (int i = 0; i < batch; i++) {
        results[i] =
            (nn_search_result){.hypotheses = ag_allocate(settings.beam * sizeof(nn_hypothesis))};
        add_node(&results[i], (nn_search_node){.parent = -1, .token = NN_SOS});
        s.max_length[i] =
            settings.max_length > 0 ? settings.max_length : ratio * sources[i].length + 10;
        uint32_t number = (uint32_t)settings.first_number +
                          (settings.numbers ? settings.numbers[i] : (unsigned)i);
        s.random[i].state = ag_random_bits(&(ag_random){(uint64_t)settings.seed << 32 | number});
    }
    return s;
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
    const search s = search_new(model, batch, sources, settings, results);
    live_rows live = live_rows_new(batch * s.settings.beam),
              next = live_rows_new(batch * s.settings.beam);
    for (int sentence = 0; sentence < batch; sentence++)
        add_row(&live, sentence, 0, NN_SOS, sentence);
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
        choose(&s, ag_log_softmax(prediction.logits, 1), &live, &next);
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
