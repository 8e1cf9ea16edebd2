/* What any encoder and decoder must do, however they are written. For assignments 3 and 5. */
#ifndef EXAMPLES_ASSIGNMENTS_CHECKS_MODELS_H
#define EXAMPLES_ASSIGNMENTS_CHECKS_MODELS_H

#include "examples/assignments/checks/check.h"

enum { SOURCE_WORDS = 23, TARGET_WORDS = 19, EMBED = 8, HIDDEN = 12 };

/* A tiny model of that architecture, with weights large enough for any mistake to show. */
nn_model *check_model(const char *architecture);

/* Different random ids, and then <eos>. They last as long as the tape's tensors. */
nn_sentence check_sentence(int length);

/* Each is the hint for one way to fail. */
typedef struct {
    const char *blind;     /* a state does not depend on one of its sentence's tokens */
    const char *unordered; /* the order of the tokens does not matter */
    const char *padding;   /* a sentence's states depend on how much padding it has */
} check_encoder_hints;

/* The encoder's states are memory.part[0], [batch, source, width]. */
void expect_encoder(const nn_model *model, int width, check_encoder_hints hints);

typedef struct {
    const char *forgetful; /* a prediction depends only on the very last token */
    const char *deaf;      /* the predictions do not depend on the encoder's states */
    const char *padding;   /* attention falls on padding */
} check_decoder_hints;

void expect_decoder(const nn_model *model, check_decoder_hints hints);

#endif
