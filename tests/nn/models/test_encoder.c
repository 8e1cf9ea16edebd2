#include "tests/support/models.h"

TEST(the_encoder_embeds_drops_and_reads)
{
    for (int variant = 3; variant <= 4; variant++) { /* untied, and tied */
        nn_parameters parameters = {0};
        nn_model_config config = test_config(variant);
        config.dropout = 0.5;
        nn_encoder encoder = nn_encoder_new(&parameters, &config);
        const nn_recurrent_config *own = &((const nn_recurrent *)encoder.own)->config;
        ck_assert_msg(
            own->layers == 2 && own->bidirectional == config.bidirectional &&
                own->dropout == config.dropout,
            "the recurrent encoder must take its layers, directions and dropout from the config");
        assert_near(encoder.embedding.gain, config.tie ? sqrt(config.embed) : 1,
                    "the source's embedding is the scaled one just if the model is tied");
        assert_near(ag_size(encoder.embedding.table, 0), config.source_vocabulary,
                    "the encoder's table needs a row for each word of the source");

        nn_sequences source = nn_pack_sentences(TEST_BATCH, test_sources);
        ag_mark mark = ag_tape_mark();
        ag_set_mode(AG_TRAIN);
        ag_tensor *states = nn_encoder_forward(&encoder, source).outputs.rows;
        const ag_tensor *unused = ag_find_unused(mark.last->next, states);
        ck_assert_msg(!unused, "a result is computed and never used: the %s in %s",
                      unused ? unused->op->name : "", unused ? unused->scope->path : "");

        ag_tensor *vectors = nn_embedding_forward(&encoder.embedding, source.rows);
        assert_equation(nn_encoder_forward(&encoder, source).inputs.rows, nn_dropout(vectors, 0.5),
                        "the encoder's inputs must be the embedded tokens",
                        "the encoder's dropout must fall on the embedded tokens");
        assert_equation(
            nn_encoder_forward(&encoder, source).outputs.rows,
            nn_recurrent_forward(encoder.own, nn_with_rows(source, nn_dropout(vectors, 0.5)))
                .outputs.rows,
            "the encoder's kind must read the embedded tokens",
            "the encoder's kind must read the embedded tokens after dropout");
        ag_tape_reset();
        nn_parameters_free(&parameters);
    }
}

TEST(word_dropout_reaches_the_embedding)
{
    nn_parameters parameters = {0};
    nn_model_config config = test_config(0);
    config.word_dropout = 0.25;
    assert_near(nn_encoder_new(&parameters, &config).embedding.word_dropout, 0.25,
                "the encoder's embedding does not get the word dropout");
    nn_parameters_free(&parameters);
}
