# Training under mpirun. It is built if MPI is installed; MPI= leaves it out.

MPI ?= $(firstword $(shell for name in mpi-c ompi-c mpich; do \
                             pkg-config --exists $$name 2>/dev/null && echo $$name && break; done))
MPI_LIBRARY := $(if $(MPI),$(OUT)/gradus-mpi.so)
all: $(MPI_LIBRARY)

$(OUT)/obj/examples/mpi/%.o $(OUT)/tidy/examples/mpi/%.ok: FLAGS += -fPIC $(call module_flags,$(MPI))

$(OUT)/gradus-mpi.so: $(OUT)/obj/examples/mpi/ranks.o
	@$(CC) -shared $< $(LDFLAGS) $(shell pkg-config --libs $(MPI)) -o $@
