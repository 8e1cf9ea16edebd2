/* What a reading's source means, for readers who cannot read it. */
#ifndef NN_INSPECT_GLOSSES_H
#define NN_INSPECT_GLOSSES_H

#include "nn/inspect/reading.h"

/* A sentence of the built-in corpus gets its lexicon's glosses, and its true links. Any other gets
 * glosses from the translator's word table. nn_read calls this. */
void nn_reading_add_glosses(nn_reading *reading, const nn_translator *translator);

#endif
