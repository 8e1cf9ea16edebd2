#include "nn/export/convert.h"

#include <string.h>

static guint hash_traced(gconstpointer x)
{
    return g_direct_hash(((const nn_traced *)x)->in[0]);
}

static gboolean equal_traced(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(nn_traced)) == 0;
}

nn_converter nn_converter_new(const char *name, nn_traced_number batch, nn_traced_number source)
{
    nn_onnx_graph *graph = nn_onnx_graph_new(name);
    return (nn_converter){.graph = graph,
                          .sizes = nn_sizes_new(graph),
                          .values = g_hash_table_new_full(hash_traced, equal_traced, g_free, NULL),
                          .in_body = g_hash_table_new(NULL, NULL),
                          .batch = batch,
                          .source = source};
}

GBytes *nn_converter_finish(nn_converter *c, GError **error)
{
    g_autoptr(nn_onnx_graph) graph = c->graph;
    g_hash_table_unref(c->values);
    g_hash_table_unref(c->in_body);
    if (!c->error)
        return nn_onnx_serialize(graph, error);
    g_propagate_error(error, c->error);
    return NULL;
}

static const char *layer_of(const ag_tensor *x)
{
    return ag_is_parameter(x) ? x->name : *x->scope->layer ? x->scope->layer : "the model";
}

const char *nn_refuse(nn_converter *c, const ag_tensor *x, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!c->error)
        nn_fail(&c->error, NN_ERROR_DATA, "cannot export %s: %s (see docs/onnx.md)", layer_of(x),
                reason);
    return "";
}

bool nn_is_present(nn_converter *c, nn_traced x)
{
    int count = 0;
    const ag_tensor *one = NULL;
    for (int k = 0; k < NN_TRACES; k++) {
        count += x.in[k] != NULL;
        one = x.in[k] ? x.in[k] : one;
    }
    if (one && count < NN_TRACES)
        nn_refuse(c, one, "a tensor is there at some sizes or steps, and NULL at others");
    return count == NN_TRACES;
}

nn_onnx_type nn_type_of(const nn_converter *c, nn_traced x)
{
    nn_onnx_type type = {.element = NN_ONNX_FLOAT, .shape = x.in[0]->shape};
    for (int axis = 0; axis < type.shape.rank; axis++) {
        nn_traced_number size = nn_traced_size(x, axis);
        type.shape.size[axis] *= nn_is_fixed(size);
        type.label[axis] = nn_same_number(size, c->batch)    ? "batch"
                           : nn_same_number(size, c->source) ? "source"
                                                             : NULL;
    }
    return type;
}

void nn_bind(nn_converter *c, nn_traced x, const char *value)
{
    g_hash_table_insert(c->values, g_memdup2(&x, sizeof x), (char *)value);
    if (!g_hash_table_contains(c->in_body, x.in[0]))
        nn_sizes_learn(c->sizes, x, value);
}

/* ---- The words of a form ---- */

typedef struct {
    nn_onnx_words words;
    nn_converter *c;
    nn_onnx_graph *graph; /* that y belongs to */
    nn_traced y;
} op_words;

static const char *integers(const op_words *op, int count, const nn_traced_number numbers[])
{
    const char *list = nn_sizes_list(op->c->sizes, count, numbers);
    return list ? list
                : nn_refuse(op->c, op->y.in[0],
                            "a number in `%s` changes with the input, and no formula in the "
                            "batch size and the lengths gives it",
                            op->y.in[0]->op->name);
}

static const char *real(const op_words *op, nn_traced_number number)
{
    return nn_is_fixed(number) ? nn_onnx_float(op->graph, number.in[0])
                               : NN_ONNX(op->graph, "float(Squeeze(a))", integers(op, 1, &number));
}

static nn_traced input_of(nn_traced y, int input)
{
    for (int k = 0; k < NN_TRACES; k++)
        y.in[k] = y.in[k]->inputs[input];
    return y;
}

/* Reshape can work out sizes for itself: 0 keeps the input's, and one -1 takes what is left. Its
 * shape is then a constant, which lets a runtime plan ahead. */
static void leave_to_reshape(nn_traced y, nn_traced_number sizes[])
{
    nn_traced x = input_of(y, 0);
    bool rest_is_taken = false;
    for (int axis = 0; axis < y.in[0]->shape.rank; axis++) {
        if (nn_is_fixed(sizes[axis]))
            continue;
        if (axis < x.in[0]->shape.rank && nn_same_number(sizes[axis], nn_traced_size(x, axis))) {
            sizes[axis] = nn_fixed_number(0);
        } else if (!rest_is_taken) {
            sizes[axis] = nn_fixed_number(-1);
            rest_is_taken = true;
        }
    }
}

static const char *shape_of(const op_words *op)
{
    const ag_tensor *y = op->y.in[0];
    nn_traced_number sizes[AG_MAX_RANK];
    for (int axis = 0; axis < y->shape.rank; axis++)
        sizes[axis] = nn_traced_size(op->y, axis);
    if (g_strcmp0(y->op->onnx, "Reshape(a, shape)") == 0)
        leave_to_reshape(op->y, sizes);
    return integers(op, y->shape.rank, sizes);
}

static const char *word_value(const nn_onnx_words *words, const char *word)
{
    const op_words *op = (const op_words *)words;
    if (g_str_equal(word, "shape"))
        return shape_of(op);

    enum { AXIS, START, SIZE, END, CONSTANT, WORDS };
    const char *const names[WORDS] = {"axis", "start", "size", "end", "constant"};
    nn_traced_number numbers[WORDS];
    for (int k = 0; k < NN_TRACES; k++) {
        const ag_tensor *y = op->y.in[k];
        const int axis = y->attributes.axis, along = axis < 0 ? axis + y->shape.rank : axis;
        numbers[AXIS].in[k] = axis;
        numbers[START].in[k] = y->attributes.start;
        numbers[SIZE].in[k] = along >= 0 && along < y->shape.rank ? y->shape.size[along] : 1;
        numbers[END].in[k] = numbers[START].in[k] + numbers[SIZE].in[k];
        numbers[CONSTANT].in[k] = y->attributes.constant;
    }
    for (int i = 0; i < WORDS; i++)
        if (g_str_equal(word, names[i]))
            return i == CONSTANT ? real(op, numbers[i]) : integers(op, 1, &numbers[i]);
    return NULL;
}

/* ---- Tensors ---- */

static bool same_attributes(nn_traced y)
{
    bool same = true;
    for (int k = 1; k < NN_TRACES; k++) {
        const ag_attributes a = y.in[0]->attributes, b = y.in[k]->attributes;
        same &= a.axis == b.axis && a.start == b.start && a.constant == b.constant;
    }
    return same;
}

static const char *convert_op(op_words op)
{
    nn_converter *c = op.c;
    const ag_tensor *y = op.y.in[0];
    if (!y->op->onnx)
        return nn_refuse(c, y, "the op `%s` has no ONNX form: give its ag_op one in .onnx",
                         y->op->name);
    const char **inputs = nn_onnx_allocate(c->graph, (y->input_count + 1) * sizeof *inputs);
    for (int i = 0; i < y->input_count; i++)
        inputs[i] = nn_convert(c, input_of(op.y, i));
    op.words = (nn_onnx_words){inputs, word_value, same_attributes(op.y) ? y : NULL};

    g_autoptr(GError) error = NULL;
    nn_onnx_set_layer(c->graph, y->scope->layer);
    const char *value = nn_onnx_apply(op.graph, y->op->onnx, &op.words, &error);
    return value ? value : nn_refuse(c, y, "for the op `%s`, %s", y->op->name, error->message);
}

/* A constant is the same in every trace, or else holds one number throughout, as zeros do. */
static const char *convert_constant(const op_words *op)
{
    const ag_tensor *first = op->y.in[0];
    nn_traced_number filling;
    bool same = true, uniform = true;
    for (int k = 0; k < NN_TRACES; k++) {
        const ag_tensor *x = op->y.in[k];
        same &= ag_shape_equal(x->shape, first->shape);
        filling.in[k] = x->data[0];
        for (size_t i = 0, count = ag_count(x); i < count; i++) {
            same = same && x->data[i] == first->data[i];
            uniform &= x->data[i] == x->data[0];
        }
    }
    nn_onnx_set_layer(op->graph, first->scope->layer);
    if (same)
        return nn_onnx_tensor(op->graph, first);
    if (uniform)
        return NN_ONNX(op->graph, "Expand(a, b)", real(op, filling), shape_of(op));
    return nn_refuse(op->c, first,
                     "a constant %s was filled with numbers that change with the input; compute "
                     "them with ops, such as ag_range",
                     ag_shape_text(first->shape).text);
}

/* Whether a view needs a copy depends on its sizes, so copies do not count as a difference. */
static nn_traced without_copies(nn_traced x)
{
    for (int k = 0; k < NN_TRACES; k++)
        while (x.in[k]->op && g_strcmp0(x.in[k]->op->onnx, "a") == 0)
            x.in[k] = x.in[k]->inputs[0];
    return x;
}

static bool made_alike(const ag_tensor *a, const ag_tensor *b)
{
    return a->op == b->op && a->input_count == b->input_count && a->shape.rank == b->shape.rank &&
           (a == b || !ag_is_parameter(a));
}

const char *nn_convert(nn_converter *c, nn_traced x)
{
    x = without_copies(x);
    const char *value = c->error ? "" : g_hash_table_lookup(c->values, &x);
    if (value)
        return value;
    const ag_tensor *first = x.in[0];
    for (int k = 1; k < NN_TRACES; k++)
        if (!made_alike(first, x.in[k]))
            return nn_refuse(c, first,
                             "it runs other ops at other sizes or steps, and a graph cannot follow "
                             "an `if` or a loop in C; loop with nn_scan");

    if (nn_scan_that_made(first))
        nn_convert_scan(c, x);
    if (nn_scan_that_made(first) || nn_is_stand_in(first)) {
        value = g_hash_table_lookup(c->values, &x);
        return value ? value : nn_refuse(c, first, "it picks other tensors at other sizes");
    }
    op_words op = {.c = c, .y = x};
    op.graph = g_hash_table_contains(c->in_body, first) ? c->body : c->graph;
    value = ag_is_parameter(first) ? nn_onnx_tensor(c->graph, first)
            : first->op->forward   ? convert_op(op)
                                   : convert_constant(&op);
    nn_bind(c, x, value);
    return value;
}
