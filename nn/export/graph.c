#include "nn/export/graph.h"

#include <string.h>

#include "onnx.pb-c.c" // NOLINT(bugprone-suspicious-include): generated from onnx.proto

enum { IR_VERSION = 8, OPSET = 17 };

/* What a graph shares with the bodies in it. */
typedef struct {
    GPtrArray *memory;
    GHashTable *constants;   /* the names of those that are stored */
    Onnx__GraphProto *outer; /* which holds them */
    const char *layer;
    int names;
} file;

struct nn_onnx_graph {
    Onnx__GraphProto proto;
    file *file;
};

void *nn_onnx_allocate(nn_onnx_graph *graph, size_t bytes)
{
    void *memory = g_malloc0(MAX(bytes, 1));
    g_ptr_array_add(graph->file->memory, memory);
    return memory;
}

static void *copy(nn_onnx_graph *graph, const void *from, size_t bytes)
{
    return memcpy(nn_onnx_allocate(graph, bytes), from, bytes);
}

const char *nn_onnx_text(nn_onnx_graph *graph, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(graph->file->memory, text);
    return text;
}

static char *copy_text(nn_onnx_graph *graph, const char *text)
{
    return copy(graph, text, strlen(text) + 1);
}

static char *new_name(nn_onnx_graph *graph, const char *kind)
{
    file *file = graph->file;
    return (char *)nn_onnx_text(graph, "%s/%s_%d", file->layer, kind, ++file->names);
}

/* A message with its defaults. */
static void *new_message(nn_onnx_graph *graph, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = nn_onnx_allocate(graph, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

/* A list of `count` pointers, with room for one more. It doubles at each power of two. */
static void *grown(nn_onnx_graph *graph, void *list, size_t count)
{
    if (count & (count - 1))
        return list;
    void *longer = nn_onnx_allocate(graph, (2 * count + 1) * sizeof(void *));
    return count ? memcpy(longer, list, count * sizeof(void *)) : longer;
}

#define APPEND(graph, message, field, item)                                   \
    ((message)->field = grown(graph, (message)->field, (message)->n_##field), \
     (message)->field[(message)->n_##field++] = (item))

nn_onnx_graph *nn_onnx_graph_new(const char *name)
{
    nn_onnx_graph *graph = g_new(nn_onnx_graph, 1);
    *graph = (nn_onnx_graph){ONNX__GRAPH_PROTO__INIT, g_new(file, 1)};
    *graph->file = (file){g_ptr_array_new_with_free_func(g_free),
                          g_hash_table_new(g_str_hash, g_str_equal), &graph->proto, "", 0};
    graph->proto.name = copy_text(graph, name);
    return graph;
}

void nn_onnx_graph_free(nn_onnx_graph *graph)
{
    g_hash_table_unref(graph->file->constants);
    g_ptr_array_unref(graph->file->memory);
    g_free(graph->file);
    g_free(graph);
}

nn_onnx_graph *nn_onnx_body_new(nn_onnx_graph *outer)
{
    nn_onnx_graph *body = nn_onnx_allocate(outer, sizeof *body);
    *body = (nn_onnx_graph){ONNX__GRAPH_PROTO__INIT, outer->file};
    body->proto.name = new_name(outer, "step");
    return body;
}

GBytes *nn_onnx_serialize(nn_onnx_graph *graph, GError **error)
{
    Onnx__OperatorSetIdProto operators = ONNX__OPERATOR_SET_ID_PROTO__INIT;
    operators.domain = "";
    operators.has_version = true;
    operators.version = OPSET;
    Onnx__ModelProto model = ONNX__MODEL_PROTO__INIT;
    model.has_ir_version = true;
    model.ir_version = IR_VERSION;
    model.producer_name = "gradus";
    model.graph = &graph->proto;
    APPEND(graph, &model, opset_import, &operators);

    size_t size = onnx__model_proto__get_packed_size(&model);
    if (size > G_MAXINT) {
        nn_fail(error, NN_ERROR_DATA, "the %s takes %zu MB, and an ONNX file holds at most 2 GB",
                graph->proto.name, size >> 20);
        return NULL;
    }
    uint8_t *bytes = g_malloc(size);
    return g_bytes_new_take(bytes, onnx__model_proto__pack(&model, bytes));
}

/* ---- Inputs and outputs ---- */

static Onnx__ValueInfoProto *describe(nn_onnx_graph *graph, const char *name, nn_onnx_type type)
{
    Onnx__TypeProto__Tensor *tensor = new_message(graph, &onnx__type_proto__tensor__descriptor);
    tensor->has_elem_type = true;
    tensor->elem_type = type.element;
    tensor->shape = new_message(graph, &onnx__tensor_shape_proto__descriptor);
    for (int axis = 0; axis < type.shape.rank; axis++) {
        Onnx__TensorShapeProto__Dimension *size =
            new_message(graph, &onnx__tensor_shape_proto__dimension__descriptor);
        if (type.shape.size[axis]) {
            size->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
            size->dim_value = type.shape.size[axis];
        } else if (type.label[axis]) {
            size->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
            size->dim_param = copy_text(graph, type.label[axis]);
        }
        APPEND(graph, tensor->shape, dim, size);
    }
    Onnx__ValueInfoProto *info = new_message(graph, &onnx__value_info_proto__descriptor);
    info->name = copy_text(graph, name);
    info->type = new_message(graph, &onnx__type_proto__descriptor);
    info->type->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    info->type->tensor_type = tensor;
    return info;
}

const char *nn_onnx_input(nn_onnx_graph *graph, const char *name, nn_onnx_type type)
{
    Onnx__ValueInfoProto *info = describe(graph, name ? name : new_name(graph, "input"), type);
    APPEND(graph, &graph->proto, input, info);
    return info->name;
}

void nn_onnx_output(nn_onnx_graph *graph, const char *name, const char *value, nn_onnx_type type)
{
    nn_onnx_node *node = nn_onnx_node_new(graph, "Identity"); /* one value can be two outputs */
    nn_onnx_add_input(graph, node, value);
    const char *chosen = nn_onnx_add_output(graph, node);
    Onnx__ValueInfoProto *info = describe(graph, name ? name : chosen, type);
    node->output[0] = info->name;
    APPEND(graph, &graph->proto, output, info);
}

/* ---- Constants ---- */

/* An empty constant to fill, or NULL if one of that name is stored already. */
static Onnx__TensorProto *new_constant(nn_onnx_graph *graph, const char *name,
                                       nn_onnx_element element, ag_shape shape)
{
    if (!g_hash_table_add(graph->file->constants, (char *)name))
        return NULL;
    Onnx__TensorProto *tensor = new_message(graph, &onnx__tensor_proto__descriptor);
    tensor->name = (char *)name;
    tensor->has_data_type = true;
    tensor->data_type = element;
    tensor->dims = nn_onnx_allocate(graph, shape.rank * sizeof(int64_t));
    for (int axis = 0; axis < shape.rank; axis++)
        tensor->dims[tensor->n_dims++] = shape.size[axis];
    APPEND(graph, graph->file->outer, initializer, tensor);
    return tensor;
}

const char *nn_onnx_tensor(nn_onnx_graph *graph, const ag_tensor *x)
{
    const char *name = ag_is_parameter(x) ? x->name : new_name(graph, "constant");
    Onnx__TensorProto *tensor = new_constant(graph, name, NN_ONNX_FLOAT, x->shape);
    if (tensor) {
        tensor->n_float_data = ag_count(x);
        tensor->float_data = nn_onnx_allocate(graph, tensor->n_float_data * sizeof(float));
        for (size_t i = 0; i < tensor->n_float_data; i++)
            tensor->float_data[i] = x->data[i];
    }
    return name;
}

const char *nn_onnx_float(nn_onnx_graph *graph, float value)
{
    const char *name = nn_onnx_text(graph, "float %.9g", value);
    Onnx__TensorProto *tensor = new_constant(graph, name, NN_ONNX_FLOAT, AG_SCALAR);
    if (tensor) {
        tensor->n_float_data = 1;
        tensor->float_data = copy(graph, &value, sizeof value);
    }
    return name;
}

static const char *integers(nn_onnx_graph *graph, ag_shape shape, int count, const int64_t values[])
{
    const char *name = shape.rank ? "ints" : "int";
    for (int i = 0; i < count; i++)
        name = nn_onnx_text(graph, "%s %" G_GINT64_FORMAT, name, (gint64)values[i]);
    Onnx__TensorProto *tensor = new_constant(graph, name, NN_ONNX_INT, shape);
    if (tensor) {
        tensor->n_int64_data = count;
        tensor->int64_data = copy(graph, values, count * sizeof *values);
    }
    return name;
}

const char *nn_onnx_int(nn_onnx_graph *graph, int64_t value)
{
    return integers(graph, AG_SCALAR, 1, &value);
}

const char *nn_onnx_ints(nn_onnx_graph *graph, int count, const int64_t values[])
{
    return integers(graph, AG_SHAPE(count), count, values);
}

/* ---- Nodes ---- */

void nn_onnx_set_layer(nn_onnx_graph *graph, const char *path)
{
    graph->file->layer = path;
}

nn_onnx_node *nn_onnx_node_new(nn_onnx_graph *graph, const char *operator_name)
{
    nn_onnx_node *node = new_message(graph, &onnx__node_proto__descriptor);
    node->op_type = copy_text(graph, operator_name);
    node->name = new_name(graph, operator_name);
    return node;
}

void nn_onnx_add_input(nn_onnx_graph *graph, nn_onnx_node *node, const char *value)
{
    APPEND(graph, node, input, (char *)value);
}

const char *nn_onnx_add_output(nn_onnx_graph *graph, nn_onnx_node *node)
{
    if (node->n_output == 0)
        APPEND(graph, &graph->proto, node, node);
    char *name = (char *)nn_onnx_text(graph, "%s:%zu", node->name, node->n_output);
    APPEND(graph, node, output, name);
    return name;
}

static Onnx__AttributeProto *attribute(nn_onnx_graph *graph, nn_onnx_node *node, const char *name,
                                       Onnx__AttributeProto__AttributeType type)
{
    Onnx__AttributeProto *added = new_message(graph, &onnx__attribute_proto__descriptor);
    added->name = copy_text(graph, name);
    added->has_type = true;
    added->type = type;
    added->has_i = type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT;
    added->has_f = type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOAT;
    added->has_s = type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRING;
    APPEND(graph, node, attribute, added);
    return added;
}

void nn_onnx_set_int(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, int64_t value)
{
    attribute(graph, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT)->i = value;
}

void nn_onnx_set_ints(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, int count,
                      const int64_t values[])
{
    Onnx__AttributeProto *list =
        attribute(graph, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INTS);
    list->n_ints = count;
    list->ints = copy(graph, values, count * sizeof *values);
}

void nn_onnx_set_float(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, float value)
{
    attribute(graph, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOAT)->f = value;
}

void nn_onnx_set_text(nn_onnx_graph *graph, nn_onnx_node *node, const char *name, const char *text)
{
    attribute(graph, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRING)->s =
        (ProtobufCBinaryData){strlen(text), (uint8_t *)copy_text(graph, text)};
}

void nn_onnx_set_body(nn_onnx_graph *graph, nn_onnx_node *node, nn_onnx_graph *body)
{
    attribute(graph, node, "body", ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__GRAPH)->g = &body->proto;
}
