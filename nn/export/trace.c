#include "nn/export/trace.h"

#include "nn/layers/scan_replacement.h"

/* Unrelated numbers, so that a wrong formula does not fit them all. The smallest and the long one
 * bring out code that takes another path beyond some size. */
static const struct {
    int batch, longest, time;
} SIZES[NN_TRACES] = {{3, 7, 2}, {1, 1, 0}, {2, 4, 5}, {5, 11, 1}, {1, 300, 37}};

static thread_local int traced_time;

static void same_view(ag_tensor *view)
{
    (void)view;
}

static const ag_op stand_in_op = {.name = "stand-in", .forward = same_view, .reads_strides = true};
static const ag_op result_op = {.name = "scan", .forward = same_view, .reads_strides = true};

/* A tensor of its own with x's values, by which the exporter knows where to stop. */
static ag_tensor *mark(const ag_op *op, ag_tensor *x, void *saved)
{
    ag_tensor *marked = ag_apply_view(op, x, x->shape, (ag_attributes){0});
    marked->saved = saved;
    return marked;
}

static nn_bundle mark_all(const ag_op *op, nn_bundle bundle, void *saved)
{
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (bundle.part[p])
            bundle.part[p] = mark(op, bundle.part[p], saved);
    return bundle;
}

const nn_traced_scan *nn_scan_that_made(const ag_tensor *x)
{
    return x->op == &result_op ? x->saved : NULL;
}

bool nn_is_stand_in(const ag_tensor *x)
{
    return x->op == &stand_in_op;
}

static nn_scanned trace_scan(nn_step_function function, const void *layer, nn_sequences inputs,
                             nn_bundle fixed, nn_bundle initial, nn_direction direction)
{
    nn_set_scan_function(NULL);
    nn_scanned real = nn_scan(function, layer, inputs, fixed, initial, direction);
    nn_traced_scan *scan = ag_scratch(sizeof *scan);
    *scan = (nn_traced_scan){
        .inputs = inputs, .fixed = fixed, .initial = initial, .direction = direction};

    ag_tensor *first_tokens = ag_slice(inputs.rows, 0, 0, inputs.packing->batch);
    scan->before = (nn_step){.time = traced_time, .fixed = fixed};
    scan->first = scan->before.input = mark(&stand_in_op, first_tokens, NULL);
    scan->before.state = mark_all(&stand_in_op, initial, NULL);
    scan->after = scan->before;
    function(layer, &scan->after);
    scan->last = ag_tape_last();

    scan->result.output = mark_all(&result_op, real.output, scan);
    scan->result.state = mark_all(&result_op, real.state, scan);
    nn_set_scan_function(trace_scan);
    return scan->result;
}

static int *random_ids(int count, int vocabulary)
{
    ag_random random = ag_random_new();
    int *ids = ag_scratch(count * sizeof *ids);
    for (int i = 0; i < count; i++) /* an <unk> now and then, however large the vocabulary */
        ids[i] = i % 4 == 2 ? NN_UNK : NN_EOS + ag_random_below(&random, vocabulary - NN_EOS);
    return ids;
}

static nn_sequences random_source(int batch, int longest, int vocabulary)
{
    nn_sentence *sentences = ag_scratch(batch * sizeof *sentences);
    for (int i = 0; i < batch; i++) { /* the longest is not the first */
        int length = i == batch / 2 ? longest : 1 + (3 * i + 1) % longest;
        sentences[i] = (nn_sentence){random_ids(length, vocabulary), length};
    }
    return nn_pack_sentences(batch, sentences);
}

void nn_trace_model(const nn_model *model, int source_vocabulary, int target_vocabulary,
                    nn_trace traces[NN_TRACES])
{
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    for (int k = 0; k < NN_TRACES; k++) {
        nn_trace *trace = &traces[k];
        const int batch = SIZES[k].batch;
        trace->source = random_source(batch, SIZES[k].longest, source_vocabulary);
        trace->padded_source = nn_unpack(trace->source);
        traced_time = SIZES[k].time;
        nn_set_scan_function(trace_scan);
        trace->after = trace->start = model->encode(model, trace->source);

        ag_enter("decoder");
        for (int time = 0; time <= SIZES[k].time; time++) { /* the last is the one that counts */
            trace->previous = ag_ids(batch, random_ids(batch, target_vocabulary));
            trace->before =
                (nn_decoding){.memory = mark_all(&stand_in_op, trace->start.memory, NULL)};
            trace->before.state = mark_all(&stand_in_op, trace->after.state, NULL);
            trace->after = trace->before;
            trace->prediction = model->step(model, trace->previous, &trace->after);
        }
        ag_leave();
        nn_set_scan_function(NULL);
    }
    ag_set_mode(mode);
}
