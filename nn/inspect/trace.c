#include "nn/inspect/trace.h"

#include <math.h>
#include <string.h>

#include "autograd/inspect/paths.h"
#include "nn/inspect/inspection.h"

/* A trace while the tape is read. The pieces of a line fill their own tokens. */
typedef struct {
    nn_trace trace;
    bool stepped;         /* its tensors were made one for each step, and not one for all */
    const ag_tensor **at; /* [tokens]: what the piece in hand has at each */
    GArray **numbers;     /* [tokens] of float */
} draft;

typedef struct {
    const nn_reading *reading;
    const char *name;
    GPtrArray *drafts;
    GHashTable *by_path[2]; /* of layers, and of labels */
} collector;

static bool ends_in(const char *path, const char *name)
{
    g_autofree char *ending = g_strconcat("/", name, NULL);
    return !name || g_str_equal(path, name) || g_str_has_suffix(path, ending);
}

/* In a tensor of all tokens: [tokens, width], or [1, heads, tokens, ...]. Otherwise -1. */
static int token_axis(const ag_tensor *x, int tokens)
{
    const int likeliest[] = {0, x->shape.rank - 2, 1, x->shape.rank - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(likeliest); i++)
        if (likeliest[i] >= 0 && likeliest[i] < x->shape.rank && ag_size(x, likeliest[i]) == tokens)
            return likeliest[i];
    return -1;
}

static draft *draft_for(collector *c, const char *path, bool labelled, nn_side side, bool stepped)
{
    const int tokens = side == NN_SOURCE ? c->reading->source.length : c->reading->target.length;
    draft *d = g_hash_table_lookup(c->by_path[labelled], path);
    if (!d) {
        d = g_new0(draft, 1);
        d->trace = (nn_trace){c->reading, g_strdup(path), labelled, side, tokens, 0, NULL};
        const int most = MAX(c->reading->source.length, c->reading->target.length);
        d->at = g_new0(const ag_tensor *, most);
        d->numbers = g_new0(GArray *, most);
        g_ptr_array_add(c->drafts, d);
        g_hash_table_insert(c->by_path[labelled], d->trace.path, d);
    }
    /* A layer may prepare something before its loop, as attention does its keys. The loop counts.
     */
    if (stepped && !d->stepped) {
        memset(d->at, 0, d->trace.tokens * sizeof *d->at);
        d->stepped = true;
        d->trace.side = side;
        d->trace.tokens = tokens;
    }
    return d->stepped == stepped && d->trace.side == side ? d : NULL;
}

static int length_of(const nn_reading_piece *piece, nn_side side)
{
    return side == NN_SOURCE ? piece->source.length : piece->target.length;
}

/* Notes that x is the latest tensor at that path. */
static void note(collector *c, const nn_reading_piece *piece, nn_side side, const ag_tensor *x,
                 const char *path, bool labelled, int step)
{
    const int length = length_of(piece, side);
    if (!ends_in(path, c->name) || step >= length || (step < 0 && token_axis(x, length) < 0))
        return;
    draft *d = draft_for(c, path, labelled, side, step >= 0);
    for (int t = MAX(step, 0); d && t < (step < 0 ? length : step + 1); t++)
        d->at[t] = x;
}

/* Copies the piece's numbers off the tape. */
static void keep_numbers(draft *d, const nn_reading_piece *piece)
{
    const int length = length_of(piece, d->trace.side);
    const int first = d->trace.side == NN_SOURCE ? piece->first_source : piece->first_target;
    for (int t = 0; t < length; t++) {
        ag_tensor *x = (ag_tensor *)g_steal_pointer(&d->at[t]);
        if (!x)
            continue;
        x = d->stepped ? x : ag_slice(x, token_axis(x, length), t, t + 1);
        d->numbers[first + t] = g_array_new(FALSE, FALSE, sizeof(float));
        for (size_t i = 0; i < ag_count(x); i++)
            g_array_append_vals(d->numbers[first + t], &(float){ag_value(x, i)}, 1);
        d->trace.units = MAX(d->trace.units, (int)ag_count(x));
    }
}

/* The decoder goes step by step, as in a search, so each of its tensors belongs to one token. */
static void read_piece(collector *c, const nn_model *model, const nn_reading_piece *piece)
{
    ag_mark mark = ag_tape_mark();
    nn_decoding decoding = model->encode(model, nn_pack_sentences(1, &piece->source));
    const ag_tensor *last_of_source = ag_tape_last();
    for (int t = 0; t < piece->target.length; t++)
        nn_take_step(model, &decoding, piece->target, t);

    nn_side side = NN_SOURCE;
    for (const ag_tensor *x = mark.last ? mark.last->next : ag_tape_first(); x; x = x->next) {
        g_autofree char *path = x->name ? g_build_path("/", x->scope->layer, x->name, NULL) : NULL;
        if (path)
            note(c, piece, side, x, path, true, x->scope->step);
        for (const ag_scope *s = x->scope; s->parent && s->step == x->scope->step; s = s->parent)
            note(c, piece, side, x, s->layer, false, s->step);
        side = x == last_of_source ? NN_TARGET : side;
    }
    for (guint i = 0; i < c->drafts->len; i++)
        keep_numbers(c->drafts->pdata[i], piece);
    ag_tape_rewind(mark, NULL, 0);
}

/* Frees the draft. */
static nn_trace *finish(draft *d)
{
    nn_trace *trace = g_memdup2(&d->trace, sizeof *trace);
    trace->values = g_new(float, (size_t)trace->tokens * trace->units);
    for (int t = 0; t < trace->tokens; t++) {
        g_autoptr(GArray) numbers = d->numbers[t];
        for (int u = 0; u < trace->units; u++)
            trace->values[(size_t)t * trace->units + u] =
                numbers && u < (int)numbers->len ? g_array_index(numbers, float, u) : NAN;
    }
    g_free(d->at);
    g_free(d->numbers);
    g_free(d);
    return trace;
}

static void free_trace(void *data)
{
    nn_trace *trace = data;
    g_free(trace->path);
    g_free(trace->values);
    g_free(trace);
}

GPtrArray *nn_traces_new(const nn_model *model, const nn_reading *reading, const char *name)
{
    g_autoptr(GPtrArray) drafts = g_ptr_array_new();
    g_autoptr(GHashTable) layers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    collector c = {reading, name, drafts, {layers, labels}};
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    for (int piece = 0; piece < reading->piece_count; piece++)
        read_piece(&c, model, &reading->pieces[piece]);
    ag_set_mode(mode);

    GPtrArray *traces = g_ptr_array_new_with_free_func(free_trace);
    for (guint i = 0; i < drafts->len; i++) {
        nn_trace *trace = finish(drafts->pdata[i]);
        if (trace->labelled || !name || g_hash_table_size(labels) == 0)
            g_ptr_array_add(traces, trace);
        else
            free_trace(trace);
    }
    return traces;
}

nn_trace_summary nn_trace_summarize(const nn_trace *trace, int token)
{
    nn_trace_summary summary = {0, NAN, NAN}; /* fminf skips NaN */
    double sum = 0, count = 0;
    for (int u = 0; u < trace->units; u++) {
        float value = trace->values[(size_t)token * trace->units + u];
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
        summary.least = fminf(summary.least, value);
        summary.greatest = fmaxf(summary.greatest, value);
    }
    summary.mean = sum / count;
    return summary;
}
