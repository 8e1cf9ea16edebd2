# The Makefile's targets for the course: see docs/course.md.

# A program of the course is one file, with what the lessons share. Those that include nn/nn.h get
# the whole library; the others need no package.
course_program = $(patsubst %.c,$(OUT)/course/%,$(1))
CRASH_REPORT := $(call objects,examples/course/crash.c)
COURSE_CORE := $(call objects,examples/course/lesson.c) $(CRASH_REPORT) $(CORE)
COURSE_FULL := $(call objects,examples/course/translation.c examples/course/lesson.c) $(CRASH_REPORT) $(REST) $(CORE)
course_libraries = $(if $(call needs_rest,$(1) /dev/null),$(COURSE_FULL),$(COURSE_CORE))
link_course = mkdir -p $(@D) && $(CC) $^ $(if $(filter $(REST),$^),$(LIBS),$(CORE_LIBS)) -o $@

$(OUT)/course/%: $(OUT)/obj/%.o $$(call course_libraries,$$*.c)
	@$(link_course)

# ---- Lessons ----

LESSONS := $(sort $(wildcard examples/[0-9][0-9]_*.c))
LESSON := $(filter examples/$(N)_% examples/0$(N)_%,$(LESSONS))
LESSON_FOLDER = $(BUILD)/lessons/$(basename $(notdir $(LESSON)))

$(call objects,examples/course/translation.c $(filter-out examples/01% examples/02%,$(LESSONS))): \
    | have-packages

# A crash names the lines of the calls in progress, so the optimizer must not turn a call into a jump.
$(call objects,$(LESSONS)): FLAGS += -fno-optimize-sibling-calls
$(OUT)/obj/examples/exercises/%.o: FLAGS += -O0

lesson cell: export LESSON_DATA = $(value DATA)
lesson cell: export LESSON_SEED = $(SEED)
lesson: $(call course_program,$(LESSON))
	@$(if $(LESSON),,echo "Choose a lesson, as in: make lesson N=1"; printf '  %s\n' $(LESSONS); exit 2)
	@mkdir -p $(LESSON_FOLDER)
	@$(if $(PART)$(LESSON_DATA)$(filter examples/01% examples/02% examples/04%,$(LESSON)),, \
	  echo "The built-in corpus is synthetic, and far easier than real text. DATA=FILE takes another.")
	@LESSON_FOLDER=$(LESSON_FOLDER) exec $< $(PART)

# ---- Exercises ----

EXERCISES := $(basename $(notdir $(sort $(wildcard examples/exercises/[0-9]*.c))))
# N=4 is both of lesson 4's, and N=4a is the first.
EXERCISE := $(if $(N),$(filter $(foreach n,$(N) 0$(N),$(n)_% $(foreach letter,a b c d,$(n)$(letter)_%)),$(EXERCISES)))
CHECKER := $(call objects,examples/exercises/checks/check.c) $(CRASH_REPORT) $(CORE)
run_exercises = +@MAKE="$(MAKE)" sh examples/exercises/run.sh $(1) $(OUT)

$(OUT)/exercises/%: $(OUT)/obj/examples/exercises/%.o $(OUT)/obj/examples/exercises/checks/%.o $(CHECKER)
	@$(link_course)
$(OUT)/solutions/%: $(OUT)/obj/examples/exercises/solutions/%.o $(OUT)/obj/examples/exercises/checks/%.o $(CHECKER)
	@$(link_course)

exercise: $(CHECKER)
	@$(if $(EXERCISE),,echo "Choose a lesson's exercises or one of them, as in: make exercise N=4, or N=4a"; exit 2)
	$(call run_exercises,hints) $(EXERCISE)

tally-exercises: $(CHECKER)
	$(call run_exercises,grade) $(EXERCISES)

test-exercises: $(CHECKER)
	@test -d examples/exercises/solutions || { echo "This copy has no solutions to test." >&2; exit 2; }
	$(call run_exercises,test) $(EXERCISES)

# ---- Notebooks ----

EXECUTED := $(patsubst notebooks/%,$(BUILD)/notebooks/%,$(sort $(wildcard notebooks/[0-9]*.ipynb)))

# Spares each kernel's start a warning about Python's debugger.
jupyter $(EXECUTED): export PYDEVD_DISABLE_FILE_VALIDATION = 1

jupyter: $(if $(LAB),,have-jupyter) $(call course_program,$(LESSONS))
	@exec sh examples/course/jupyter.sh $(if $(LAB),lab,notebook) \
	  notebooks/$(basename $(notdir $(or $(LESSON),$(firstword $(LESSONS))))).ipynb $(ARGS)

have-jupyter:
	@sh examples/course/install_jupyter.sh

# Runs them all, and so every lesson and its claims. SAVE=1 stores the outputs in notebooks/.
notebooks: $(EXECUTED)
	@$(if $(SAVE),$(PYTHON) notebooks/refresh.py $(BUILD)/notebooks)
	@echo "All $(words $^) notebooks ran."

# They run side by side, so each gets one thread.
$(BUILD)/notebooks/%.ipynb: notebooks/%.ipynb $(call course_program,$(LESSONS)) $(CHECKER) have-jupyter
	@echo "  RUN $<"
	@OMP_NUM_THREADS=1 jupyter nbconvert --to notebook --execute --log-level=WARN --output-dir=$(@D) $<

# Crashing cells and the like, without a browser. The second uses Jupyter in Chromium; it takes LAB=1.
cell-test: $(COURSE_CORE) $(CHECKER)
	@python3 tests/notebooks/test_cells.py

jupyter-test: $(call course_program,$(LESSONS)) $(CHECKER)
	@python3 tests/browser/notebooks.py $(BUILD)/jupyter-test $(if $(LAB),lab)

# A notebook's C cell, from standard input.
cell: $(call course_libraries,$(LESSON))
	@mkdir -p $(LESSON_FOLDER) && cat > $(LESSON_FOLDER)/cell.c
	@$(CC) $(FLAGS) -O0 -g1 -DLESSON_SOURCE='"$(LESSON)"' -include examples/course/cell.h \
	  $(LESSON_FOLDER)/cell.c $^ $(if $(filter $(REST),$^),$(LIBS),$(CORE_LIBS)) -o $(LESSON_FOLDER)/cell
	@LESSON_FOLDER=$(LESSON_FOLDER) exec $(LESSON_FOLDER)/cell

# The API reference and the notebooks' listings, from the source as it is now.
docs:
	$(PYTHON) examples/course/reference.py > $(BUILD)/api.md && mv $(BUILD)/api.md docs/api.md
	$(PYTHON) notebooks/refresh.py

.PHONY: lesson exercise tally-exercises test-exercises jupyter have-jupyter notebooks cell-test jupyter-test cell docs
