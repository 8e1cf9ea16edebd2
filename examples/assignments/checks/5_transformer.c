/* The checks of assignment 5. The student's layers are given the weights of the library's. */
#include "examples/assignments/5_transformer/my_transformer.h"
#include "examples/assignments/checks/corpus.h"
#include "examples/assignments/checks/models.h"

enum { BATCH = 2, STEPS = 5, LENGTH = 7, WIDTH = 12 };
static nn_parameters parameters;

/* x [BATCH, steps, ...] as the library's layers take it. */
static nn_sequences packed(ag_tensor *x)
{
    return nn_pack(x, (int[BATCH]){ag_size(x, 1), ag_size(x, 1)});
}

/* A padding mask, [BATCH, 1, 1, length], for a first sentence of that length and a full one. */
static ag_tensor *mask_of(int first, int length)
{
    ag_tensor *places = ag_constant(AG_SHAPE(BATCH, length), NULL);
    return nn_key_mask(nn_padding_mask(nn_pack(places, (int[BATCH]){first, length}).packing));
}

static void check_positions_and_masks(void)
{
    const int steps = check_random(5, 9), width = 2 * check_random(5, 8);
    ag_tensor *yours = my_positions(steps, width), *wanted = nn_sinusoids(ag_range(steps), width);
    expect_shape("the positions", yours, wanted->shape, "There is one row for each position.");
    expect_same("the first two columns of the positions", ag_slice(yours, 1, 0, 2),
                ag_slice(wanted, 1, 0, 2),
                "Positions count from 0, and sines and cosines take turns along a row.");
    expect_same("the positions", yours, wanted,
                "The first pair of columns is right, so the exponent is wrong. Both columns of a "
                "pair share it, and a division of whole numbers rounds down.");

    const nn_sentence sentences[] = {
        check_sentence(check_random(1, 4)), check_sentence(6), {(int[]){NN_UNK, NN_EOS}, 2}};
    const nn_sequences ids = nn_pack_sentences(3, sentences);
    expect_same("the padding mask", my_padding_mask(nn_unpack(ids)),
                nn_key_mask(nn_padding_mask(ids.packing)),
                "It must be 1 at every real token, <eos> and <unk> too, and 0 only at NN_PAD.");

    yours = my_causal_mask(steps), wanted = nn_causal_mask(steps);
    expect_same("the causal mask", yours, wanted,
                check_agree(yours, ag_transpose(wanted, 0, 1))
                    ? "This mask shows the future and hides the past. A row is a query."
                    : "A token may look at itself and at the earlier ones, and at no others.");
}

static void check_scaled_attention(void)
{
    const int heads = 3, d = 2 * check_random(2, 4);
    for (int round = 0; round < 3; round++) {
        const int length = round == 2 ? STEPS : LENGTH;
        ag_tensor *masks[] = {mask_of(length, length), mask_of(3, length), nn_causal_mask(STEPS)};
        ag_tensor *queries = check_random_tensor(AG_SHAPE(BATCH, heads, STEPS, d));
        ag_tensor *keys = check_random_tensor(AG_SHAPE(BATCH, heads, length, d));
        ag_tensor *values = check_random_tensor(AG_SHAPE(BATCH, heads, length, d));
        const nn_attended yours = my_scaled_attention(queries, keys, values, masks[round]);

        ag_tensor *products = ag_matmul(queries, ag_transpose(keys, 2, 3));
        ag_tensor *wanted = nn_masked_softmax(ag_scale(products, 1 / sqrt(d)), masks[round]);
        expect_shape("the weights", yours.weights, wanted->shape,
                     "Each query needs a weight for each key.");
        const char *hint =
            round > 0
                ? "It is right while the mask hides nothing. A hidden key still takes a share "
                  "of the softmax: a score of 0 gets e^0, and masking afterwards is too late."
            : !check_agree(ag_sum_over(yours.weights, 3), ag_sum_over(wanted, 3))
                ? "A query's weights do not add up to 1, so the softmax has the wrong axis."
            : check_agree(yours.weights, ag_softmax(products, 3))
                ? "The scores are not scaled."
                : "The scores are scaled by the wrong number, or are not the queries' dot products "
                  "with the keys. A reshape is no transpose.";
        expect_same("the weights", yours.weights, wanted, hint);
        ag_tensor *context = ag_matmul(wanted, values);
        expect_same("the context", yours.context, context,
                    "The weights are right, but what they average is not the values.");
        expect_same_gradient("the context", yours.context, context, keys);
    }
}

/* The library's keys have no bias, since it would change no weight. */
static my_multihead multihead_like(const nn_multihead *library)
{
    const nn_linear key = {"key", library->key, ag_constant(AG_SHAPE(WIDTH), NULL)};
    return (my_multihead){library->name, library->heads, library->query,
                          key,           library->value, library->output};
}

static void check_multihead(void)
{
    nn_multihead library = nn_multihead_new(&parameters, "attention", WIDTH, 1);
    check_scramble(&parameters, 0.5);
    for (library.heads = 1; library.heads <= 4; library.heads += library.heads == 1 ? 2 : 1) {
        const my_multihead layer = multihead_like(&library);
        ag_tensor *x = check_random_tensor(AG_SHAPE(BATCH, STEPS, WIDTH));
        ag_tensor *memory = check_random_tensor(AG_SHAPE(BATCH, LENGTH, WIDTH));
        ag_tensor *mask = mask_of(check_random(2, 5), LENGTH);
        const nn_sequences rows = packed(x);
        const nn_attended yours = my_multihead_attend(&layer, x, memory, mask);
        const nn_attended wanted = nn_multihead_attend(
            &library, rows, nn_multihead_keys_values(&library, packed(memory)), mask);
        ag_tensor *context = nn_unpack(nn_with_rows(rows, wanted.context));
        const bool one = library.heads == 1;
        expect_same(one ? "the weights of one head" : "the weights of several heads", yours.weights,
                    wanted.weights,
                    one ? "The queries come from x and the keys from the memory, each through its "
                          "own Linear, and the mask must be passed on."
                        : "One head is right, so the split mixes the tokens up. Each head needs "
                          "its slice of every token, and a reshape alone never reorders numbers.");
        expect_same(one ? "the context of one head" : "the context of several heads", yours.context,
                    context,
                    one ? "The weights are right. The values or the result miss their own Linear."
                        : "The weights are right, so joining the heads does not undo the split.");
        expect_same_gradient("the context", yours.context, context, memory);
    }
}

/* Which of a block's three parts add anything to x. */
enum { SELF = 1, CROSS = 2, FEED = 4 };

static void expect_block(const nn_block *library, bool decoder, int parts, const char *what,
                         const char *hint)
{
    check_scramble(&parameters, 0.7);
    const nn_linear *ends[] = {&library->self.output, &library->cross.output, &library->contract};
    for (int i = 0; i < 3; i++)
        if (!(parts & 1 << i)) {
            ag_fill_uniform(ends[i]->weight, 0);
            ag_fill_uniform(ends[i]->bias, 0);
        }
    my_block block = {.name = "block",
                      .self_norm = library->self_norm,
                      .feed_norm = library->feed_norm,
                      .self = multihead_like(&library->self),
                      .expand = library->expand,
                      .contract = library->contract};
    ag_tensor *x = check_random_tensor(AG_SHAPE(BATCH, STEPS, WIDTH));
    ag_tensor *mask = decoder ? nn_causal_mask(STEPS) : mask_of(3, STEPS);
    ag_tensor *source = NULL, *source_mask = NULL, *weights = NULL;
    nn_sequences wanted = packed(x);
    wanted.rows = nn_block_self_attend(library, wanted, mask, NULL);
    if (decoder) {
        block.cross_norm = library->cross_norm;
        block.cross = multihead_like(&library->cross);
        source = check_random_tensor(AG_SHAPE(BATCH, LENGTH, WIDTH));
        source_mask = mask_of(4, LENGTH);
        wanted.rows = nn_block_cross_attend(
            library, wanted, nn_multihead_keys_values(&library->cross, packed(source)), source_mask,
            &weights);
    }
    wanted.rows = nn_block_feed_forward(library, wanted.rows);

    const my_block_output yours = my_block_forward(&block, x, mask, source, source_mask);
    expect_same(what, yours.x, nn_unpack(wanted), hint);
    expect_same_gradient(what, yours.x, nn_unpack(wanted), x);
    if (decoder)
        expect_same("the weights that a decoder's block returns", yours.weights, weights,
                    "They are not those of the cross-attention.");
}

static void check_block(void)
{
    const nn_block library =
        nn_block_new(&parameters, (nn_block_config){WIDTH, 9, 3, .decoder = true});
    const char *order = "Each part is right alone. Each must start from the x that the part before "
                        "it has left, in the handout's order.";
    expect_block(&library, false, 0, "a block whose parts all give zeros",
                 "x itself should then come out. It is replaced where it should be added to, or "
                 "the normalized copy takes its place.");
    expect_block(&library, false, SELF, "a block in which only self-attention adds anything",
                 "Queries, keys and values must all come from the copy that self_norm makes, under "
                 "self_mask.");
    expect_block(&library, false, FEED, "a block in which only the feed-forward part adds anything",
                 "That part has its own norm, and a ReLU between its two layers only.");
    expect_block(&library, false, SELF | FEED, "an encoder's block", order);
    expect_block(&library, true, CROSS, "a block in which only cross-attention adds anything",
                 "Only its queries come from x, through cross_norm. It looks at the source as that "
                 "is, under the source's mask.");
    expect_block(&library, true, SELF | CROSS | FEED, "a decoder's block", order);
}

static ag_tensor *parameter_of(const nn_model *model, const char *side, const char *name)
{
    g_autofree char *path = g_strconcat(side, "/", name, NULL);
    return nn_parameters_find(&model->parameters, path);
}

/* A model whose blocks hold only zeros, and so pass x on as it is. */
static const nn_model *without_blocks(void)
{
    const nn_model *model = check_model("my_transformer");
    for (int p = 0; p < model->parameters.count; p++) {
        ag_tensor *w = model->parameters.tensors[p];
        if (strstr(w->name, "/layer ")) {
            memset(w->data, 0, ag_count(w) * sizeof *w->data);
            ag_parameter_changed(w);
        }
    }
    return model;
}

/* What such a model's encoder or decoder must make of four tokens, [4, EMBED]. */
static ag_tensor *only_embedded(const nn_model *model, const char *side, const int tokens[4])
{
    const nn_embedding embedding = {"", parameter_of(model, side, "embedding/table"),
                                    .gain = sqrt(EMBED)};
    const nn_layer_norm norm = {"", parameter_of(model, side, "norm/gain"),
                                parameter_of(model, side, "norm/bias")};
    return nn_layer_norm_forward(&norm, ag_add(nn_embedding_forward(&embedding, ag_ids(4, tokens)),
                                               nn_sinusoids(ag_range(4), EMBED)));
}

static const char *const AROUND_THE_BLOCKS =
    "The fault lies before or after the blocks. The embedding is scaled already, the positions are "
    "added once, and the last norm is this side's own.";

static void check_encoder(void)
{
    expect_encoder(check_model("my_transformer"), EMBED,
                   (check_encoder_hints){
                       .blind = "In the encoder every token may look at every other. The blocks "
                                "get a causal mask, or their result is not used.",
                       .unordered = "Attention alone cannot tell where a token stands.",
                       .padding = "The blocks are not told where the padding is."});
    const nn_model *model = without_blocks();
    const nn_sentence source = check_sentence(4);
    expect_same("the states when the blocks add nothing",
                ag_squeeze(model->encode(model, nn_pack_sentences(1, &source)).memory.part[0], 0),
                only_embedded(model, "encoder", source.ids), AROUND_THE_BLOCKS);
}

/* One pass over these tokens. */
static nn_prediction pass_over(const nn_model *model, const int tokens[4])
{
    const nn_sequences source = nn_pack_sentences(1, &(nn_sentence){(int[]){7, 9, NN_EOS}, 3});
    const nn_sequences previous = nn_pack_sentences(1, &(nn_sentence){tokens, 4});
    return model->all_steps(model, previous, model->encode(model, source));
}

/* [steps, words] */
static ag_tensor *logits_for(const nn_model *model, const int tokens[4])
{
    return pass_over(model, tokens).logits;
}

static void check_decoder(void)
{
    const nn_model *model = check_model("my_transformer");
    expect_decoder(
        model, (check_decoder_hints){.forgetful = "Self-attention sees only the token itself.",
                                     .deaf = "The blocks are not given the encoder's states.",
                                     .padding = "Cross-attention does not get the source's mask."});
    const int *word = check_sentence(5).ids;
    ag_tensor *one = logits_for(model, (int[]){NN_SOS, word[0], word[1], word[2]});
    ag_tensor *other = logits_for(model, (int[]){NN_SOS, word[0], word[1], word[3]});
    EXPECT(!check_differ(ag_slice(one, 0, 0, 3), ag_slice(other, 0, 0, 3)),
           "The decoder can see the future. In training it would read its answers there, and in "
           "a search it would find none.",
           "The logits of the first three steps change when the fourth token does");
    ag_tensor *same = logits_for(model, (int[]){word[0], word[0], word[0], word[0]});
    EXPECT(check_differ(ag_slice(same, 0, 0, 1), ag_slice(same, 0, 3, 4)),
           "The decoder is not told where each of its tokens stands.",
           "When one token is repeated, every step has the same logits");

    ag_tensor *attention = pass_over(model, word).attention;
    ag_tensor *query = parameter_of(model, "decoder", "layer 1/cross/query/weight");
    ag_parameter_changed(ag_fill_uniform(query, 0.7));
    EXPECT(check_differ(attention, pass_over(model, word).attention),
           "The attention that is returned is not the last block's.",
           "The attention stays the same when the last block's cross-attention changes");

    model = without_blocks();
    const nn_linear output = {"", parameter_of(model, "decoder", "output/weight"),
                              parameter_of(model, "decoder", "output/bias")};
    expect_same("the logits when the blocks add nothing", logits_for(model, word),
                nn_linear_forward(&output, only_embedded(model, "decoder", word)),
                AROUND_THE_BLOCKS);
}

static void check_translator(void)
{
    nn_settings settings = check_settings();
    settings.architecture = "my_transformer";
    settings.layers = 2;
    settings.epochs = 4;
    const check_corpus corpus = check_corpus_new(settings);
    check_train(&corpus);
    expect_bleu(&corpus, 40,
                "The pieces work, but this model learns too slowly. Hold run_encoder and "
                "run_decoder against the handout: the positions are added once, to embeddings that "
                "are not scaled again, and the last norm comes after all blocks.");
}

const check_part check_parts[] = {
    {"positions and masks", 15, .check = check_positions_and_masks},
    {"scaled dot-product attention", 15, .check = check_scaled_attention},
    {"multi-head attention", 20, .check = check_multihead},
    {"a block", 15, .check = check_block},
    {"the encoder", 10, .check = check_encoder},
    {"the decoder", 10, .check = check_decoder},
    {"training your Transformer", 15, .check = check_translator, .trains = true},
    {0}};
