# make assignment, make handout and make grade. See docs/assignments.md and docs/teaching.md.

ASSIGNMENTS := $(notdir $(sort $(wildcard examples/assignments/[0-9]_*)))
ASSIGNMENT := $(filter $(N)_%,$(ASSIGNMENTS))
ASSIGNMENT_CHECKS := $(call objects,$(ASSIGNMENTS:%=examples/assignments/checks/%.c))
ASSIGNMENT_SHARED := $(call objects,$(wildcard examples/assignments/checks/[a-z]*.c) examples/course/crash.c) $(REST) $(CORE)
$(ASSIGNMENT_CHECKS) $(filter %.o,$(ASSIGNMENT_SHARED)): | have-packages

# The scripts compile a student's file themselves, so that a broken one cannot stop make.
STUDENT_GOALS := assignment grade-class handout test-assignments
$(STUDENT_GOALS) exercise tally-exercises test-exercises: export COMPILE = $(CC) $(FLAGS)
$(STUDENT_GOALS): export LINK = $(CC)
$(STUDENT_GOALS): export CHECKS = $(OUT)/obj/examples/assignments/checks
$(STUDENT_GOALS): export LIBRARIES = $(ASSIGNMENT_SHARED) $(LIBS)
$(STUDENT_GOALS): export ASSIGNMENT_SEED = $(SEED)

assignment: export COMMAND = $(COMMAND_OBJECTS) $(REST) $(CORE) $(LIBS) -ldl
assignment: export ASSIGNMENT_DATA = $(value DATA)
assignment: export ASSIGNMENT_FROM = $(value FROM)
assignment: $(if $(ASSIGNMENT),$(filter %/$(ASSIGNMENT).o,$(ASSIGNMENT_CHECKS)) $(ASSIGNMENT_SHARED) $(COMMAND_OBJECTS))
	@$(if $(ASSIGNMENT),,echo "Choose an assignment, as in: make assignment N=1"; \
	  printf '  examples/assignments/%s/README.md\n' $(ASSIGNMENTS); exit 2)
	@sh examples/assignments/run.sh $(ASSIGNMENT) $(BUILD)/assignments/$(N) $(PART)

# Without any submission, it is the tally of the exercises.
grade: $(if $(value SUBMISSIONS)$(value SUBMISSION),grade-class,tally-exercises)

grade-class: export CLASS_FOLDER = $(value SUBMISSIONS)
grade-class: export STUDENT_FOLDER = $(value SUBMISSION)
grade-class: export GRADES_FOLDER = $(or $(value GRADES),$(BUILD)/grades)
grade-class: $(ASSIGNMENT_CHECKS) $(ASSIGNMENT_SHARED)
	@python3 examples/assignments/grade.py $(N)

handout: $(ASSIGNMENT_CHECKS) $(ASSIGNMENT_SHARED)
	+@MAKE="$(MAKE)" python3 examples/assignments/handout.py $(BUILD)/gradus-handout.tar.gz

test-assignments: $(ASSIGNMENT_CHECKS) $(ASSIGNMENT_SHARED) $(COMMAND_OBJECTS)
	@test -d examples/assignments/solutions || { echo "This copy has no solutions to test." >&2; exit 2; }
	+@MAKE="$(MAKE)" PYTHONPATH=examples/assignments python3 -m unittest discover -s tests/assignments $(ARGS)

.PHONY: $(STUDENT_GOALS) grade
