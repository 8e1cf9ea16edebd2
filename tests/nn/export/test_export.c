/* The files' structure, and what is refused. tests/parity/export.py runs them in ONNX Runtime. */
#include "nn/export/export.h"

#include "autograd/fast/int8.h"
#include "nn/export/form.h"
#include "nn/models/transformer.h"
#include "nn/store/safetensors.h"
#include "nn/text/builtin/builtin.h"
#include "onnx.pb-c.h"
#include "tests/support/models.h"

typedef Onnx__GraphProto graph;

static void free_model(Onnx__ModelProto *model)
{
    onnx__model_proto__free_unpacked(model, NULL);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Onnx__ModelProto, free_model)

static Onnx__ModelProto *read_file(const char *name)
{
    g_autofree char *path = g_build_filename(test_folder(), name, NULL), *bytes = NULL;
    size_t size = 0;
    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
    Onnx__ModelProto *model = onnx__model_proto__unpack(NULL, size, (uint8_t *)bytes);
    ck_assert_ptr_nonnull(model);
    return model;
}

/* NULL if the model exports, and otherwise the message. Frees the model. */
static const char *export(nn_model *model)
{
    g_autoptr(GError) error = NULL;
    const ag_tensor *last = ag_tape_last();
    bool written = nn_export_model(model, 8, TEST_WORDS, test_folder(), &error);
    ck_assert(written == !error && ag_tape_last() == last && ag_get_mode() == AG_TRAIN);
    nn_model_free(model);
    return error ? g_intern_string(error->message) : NULL;
}

/* ONNX's rule: each value is defined once, before it is used, and a body's stay inside it. */
static void assert_defined_in_order(const graph *g, GHashTable *defined)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (size_t i = 0; i < g->n_input + g->n_initializer; i++)
        g_ptr_array_add(own,
                        i < g->n_input ? g->input[i]->name : g->initializer[i - g->n_input]->name);
    for (guint n = 0, added = 0; n <= g->n_node; n++) {
        for (; added < own->len; added++)
            if (!g_hash_table_add(defined, own->pdata[added]))
                ck_abort_msg("%s is defined twice", (char *)own->pdata[added]);
        if (n == g->n_node)
            break;
        const Onnx__NodeProto *node = g->node[n];
        for (size_t i = 0; i < node->n_input; i++)
            if (!g_hash_table_contains(defined, node->input[i]))
                ck_abort_msg("%s reads %s too early", node->name, node->input[i]);
        for (size_t i = 0; i < node->n_attribute; i++)
            if (node->attribute[i]->g)
                assert_defined_in_order(node->attribute[i]->g, defined);
        for (size_t i = 0; i < node->n_output; i++)
            g_ptr_array_add(own, node->output[i]);
    }
    for (size_t i = 0; i < g->n_output; i++)
        ck_assert(g_hash_table_contains(defined, g->output[i]->name));
    for (guint i = 0; i < own->len; i++)
        g_hash_table_remove(defined, own->pdata[i]);
}

static void assert_exports(nn_model *model)
{
    ck_assert_pstr_eq(export(model), NULL);
    for (int i = 0; i < 2; i++) {
        g_autoptr(Onnx__ModelProto) file = read_file(i ? "decoder.onnx" : "encoder.onnx");
        g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
        assert_defined_in_order(file->graph, defined);
    }
}

TEST(every_kind_of_model_exports_a_well_formed_graph)
{
    for (int variant = 0; variant < TEST_VARIANTS; variant++)
        assert_exports(nn_seq2seq_new(test_config(variant)));
    assert_exports(
        nn_transformer_new((nn_transformer_config){8, TEST_WORDS, 4, 3, 1, 1, true, 0.1}));
}

/* Such as "source[batch,source] lengths[batch] ". */
static const char *signature(size_t count, Onnx__ValueInfoProto *const values[])
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        const Onnx__TensorShapeProto *shape = values[i]->type->tensor_type->shape;
        g_string_append(text, values[i]->name);
        for (size_t axis = 0; axis < shape->n_dim; axis++) {
            g_string_append_c(text, axis ? ',' : '[');
            if (shape->dim[axis]->value_case ==
                ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
                g_string_append(text, shape->dim[axis]->dim_param);
            else
                g_string_append_printf(text, "%d", (int)shape->dim[axis]->dim_value);
        }
        g_string_append(text, "] ");
    }
    return g_intern_string(text->str);
}

TEST(batch_and_length_are_dynamic_and_each_direction_is_one_scan)
{
    assert_exports(nn_seq2seq_new(test_config(2)));
    g_autoptr(Onnx__ModelProto) encoder = read_file("encoder.onnx");
    g_autoptr(Onnx__ModelProto) decoder = read_file("decoder.onnx");
    const graph *e = encoder->graph, *d = decoder->graph;
    ck_assert_str_eq(signature(e->n_input, e->input), "source[batch,source] lengths[batch] ");
    ck_assert_str_eq(signature(e->n_output, e->output),
                     "memory_0[batch,source,5] memory_1[batch,source,5] memory_2[batch,source] "
                     "state_0[batch,5] ");
    ck_assert_str_eq(signature(d->n_input - 1, d->input + 1), signature(e->n_output, e->output));
    ck_assert_str_eq(signature(d->n_output, d->output),
                     "logits[batch,7] attention[batch,source] next_state_0[batch,5] ");
    int scans = 0;
    for (size_t i = 0; i < e->n_node; i++)
        scans += g_str_equal(e->node[i]->op_type, "Scan");
    ck_assert_int_eq(scans, 2);
}

TEST(an_int8_model_is_refused)
{
    nn_model *model = nn_seq2seq_new(test_config(1));
    ag_quantize(nn_parameters_find(&model->parameters, "decoder/output/weight"), 1);
    assert_contains(export(model), "the model is int8");
}

TEST(the_vocabularies_and_the_folding_lie_beside_the_graphs)
{
    nn_settings settings = nn_preset("quick");
    settings.embed = settings.hidden = 2;
    g_autoptr(nn_corpus) corpus = nn_builtin_corpus(NN_BUILTIN_VALID);
    g_autoptr(nn_translator) translator = nn_translator_new(corpus, settings, NULL);
    g_autofree char *folder = g_build_filename(test_folder(), "new", "folder", NULL);
    g_autofree char *path = g_build_filename(folder, "translator.json", NULL);
    ck_assert(nn_translator_export(translator, folder, NULL));

    g_autoptr(json_t) about = json_load_file(path, 0, NULL);
    const json_t *words = json_object_get(about, "target_vocabulary");
    const json_t *folding = json_object_get(about, "source_folding");
    ck_assert_int_eq(json_array_size(words), nn_vocab_size(translator->vocab[NN_TARGET]));
    ck_assert_pstr_eq(json_string_value(json_array_get(words, 5)),
                      nn_vocab_token(translator->vocab[NN_TARGET], 5));
    ck_assert_pstr_eq(json_string_value(json_object_get(folding, "們")), "们");
    ck_assert_pstr_eq(json_string_value(json_object_get(folding, "?")), "？");

    g_autoptr(GError) error = NULL;
    ck_assert(!nn_translator_export(translator, path, &error)); /* a file, not a folder */
    assert_contains(error->message, path);
}

/* ---- A learner's changes ---- */

static ag_tensor *(*change)(ag_tensor *x);

static nn_state changed_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    return (nn_state){.h = change(ag_add(x_gates, ag_matmul(previous.h, cell->recurrent)))};
}

static ag_tensor *changed_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    return change(nn_dot_scores(attention, query, keys));
}

static nn_model *changed_model(ag_tensor *(*how)(ag_tensor *x), bool in_cell)
{
    static const nn_cell_kind cell = {.gates = 1, .step = changed_step};
    static const nn_score_kind score = {.score = changed_score};
    nn_seq2seq_config config = test_config(1);
    config.cell = in_cell ? &cell : config.cell;
    config.score = in_cell ? config.score : &score;
    change = how;
    return nn_seq2seq_new(config);
}

static void copy_forward(ag_tensor *y)
{
    memcpy(y->data, y->inputs[0]->data, ag_count(y) * sizeof(ag_real));
}

static ag_op own_op = {.name = "wiggle", .forward = copy_forward};

static ag_tensor *wiggle(ag_tensor *x)
{
    return ag_apply(&own_op, x->shape, 1, &x, (ag_attributes){.constant = ag_size(x, 1)});
}

TEST(an_op_of_ones_own_needs_a_form)
{
    assert_contains(export(changed_model(wiggle, true)),
                    "encoder/forward/layer 0: the op `wiggle` has no ONNX form");
    g_autoptr(GDir) folder = g_dir_open(test_folder(), 0, NULL);
    ck_assert_msg(!g_dir_read_name(folder), "a refused export must write nothing");

    own_op.onnx = "LeakyRelu(a, alpha=constant)"; /* in the score, that is the source's length */
    assert_exports(changed_model(wiggle, true));
    assert_contains(export(changed_model(wiggle, false)), "`constant` may change with the sizes");
    own_op.onnx = "Mul(a, constant)";
    assert_exports(changed_model(wiggle, false));
}

static ag_tensor *positions_by_hand(ag_tensor *scores)
{
    ag_tensor *positions = ag_constant(AG_SHAPE(ag_size(scores, 1)), NULL);
    for (int i = 0; i < ag_size(scores, 1); i++)
        positions->data[i] = i;
    return ag_add(scores, positions);
}

static ag_tensor *reads_a_value(ag_tensor *x)
{
    return ag_sub(x, ag_scalar(ag_value(x, 0)));
}

static ag_tensor *divides_by_the_length(ag_tensor *scores)
{
    return ag_scale(scores, 1.0 / ag_size(scores, 1));
}

static ag_tensor *caps_the_length(ag_tensor *scores)
{
    return ag_scale(scores, MIN(ag_size(scores, 1), 100));
}

static ag_tensor *spares_one_sentence(ag_tensor *x)
{
    return ag_size(x, 0) == 1 ? x : ag_tanh(x);
}

TEST(what_depends_on_the_input_is_never_baked_in)
{
    assert_contains(export(changed_model(positions_by_hand, false)),
                    "decoder/attention: a constant [7] was filled");
    assert_contains(export(changed_model(reads_a_value, true)),
                    "encoder/forward/layer 0: a number");
    assert_contains(export(changed_model(divides_by_the_length, false)),
                    "decoder/attention: a number in `scale`");
    assert_contains(export(changed_model(caps_the_length, false)),
                    "decoder/attention: a number in `scale`");
    assert_contains(export(changed_model(spares_one_sentence, true)),
                    "encoder/forward/layer 0: it runs other ops");
}

/* ---- Forms ---- */

TEST(a_form_becomes_nodes_with_their_constants_and_attributes)
{
    g_autoptr(nn_onnx_graph) built = nn_onnx_graph_new("form");
    NN_ONNX(built, "Outer(int(b), [4, -5], 2.5, inputs, whole=-1, real=1e-3, text='add')", "x",
            "y");
    g_autoptr(GBytes) bytes = nn_onnx_serialize(built, NULL);
    g_autoptr(Onnx__ModelProto) file =
        onnx__model_proto__unpack(NULL, g_bytes_get_size(bytes), g_bytes_get_data(bytes, NULL));
    const graph *g = file->graph;
    ck_assert(g->n_node == 2 && g->n_initializer == 2);
    const Onnx__NodeProto *cast = g->node[0], *outer = g->node[1];
    ck_assert(g_str_equal(cast->op_type, "Cast") && g_str_equal(cast->input[0], "y"));
    ck_assert_int_eq(cast->attribute[0]->i, 7); /* ONNX's number for int64 */
    ck_assert_str_eq(outer->input[0], cast->output[0]);
    ck_assert(outer->n_input == 5 && g_str_equal(outer->input[4], "y"));
    ck_assert(g->initializer[0]->int64_data[1] == -5 && g->initializer[1]->float_data[0] == 2.5);
    ck_assert(outer->attribute[0]->i == -1 && outer->attribute[1]->f == 1e-3f);
    ck_assert_mem_eq(outer->attribute[2]->s.data, "add", 3);
}

TEST(a_mistake_in_a_form_is_pointed_out)
{
    const char *const cases[][2] = {{"", "a value is missing"},
                                    {"Tanh(a", ") is missing"},
                                    {"Tanh(a) + a", "the end is missing before \"+ a\""},
                                    {"tanh(a)", "`tanh` is no operator"},
                                    {"Add(a, b)", "`b` stands for nothing"},
                                    {"Pad(a, [1.5])", "only whole numbers"},
                                    {"Pad(a, [1, 2, 3, 4, 5, 6, 7, 8, 9])", "] is missing"},
                                    {"Pad(a, mode='edge)", "' is missing"}};
    g_autoptr(nn_onnx_graph) built = nn_onnx_graph_new("form");
    const nn_onnx_words words = {.inputs = (const char *[]){"x", NULL}};
    for (int i = 0; i < COUNT(cases); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(nn_onnx_apply(built, cases[i][0], &words, &error));
        assert_contains(error->message, cases[i][1]);
    }
}
