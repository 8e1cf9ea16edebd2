/* The release. The Makefile reads it from here too. */
#ifndef NN_BASE_VERSION_H
#define NN_BASE_VERSION_H

#define NN_VERSION "0.1.0"

#endif
