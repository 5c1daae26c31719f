// The inside of a tool, shared among the files of this folder.
#ifndef TINYHLO_DRIVER_TOOL_H
#define TINYHLO_DRIVER_TOOL_H

#include "ir/context.h"
#include "tinyhlo/tool.h"

enum { TH_EXIT_SUCCESS, TH_EXIT_FAILURE, TH_EXIT_USAGE };

typedef struct {
  th_flag flag;
  bool is_pass; // takes the pass's options as a value, or none
} th_known_flag;

typedef struct {
  th_known_flag known;
  const char *value; // NULL for a switch that is turned off
} th_given_flag;

// The input, or a part of it.
typedef struct {
  th_text text;
  int first_line;
} th_source;

typedef struct th_expectations th_expectations;

struct th_tool {
  const th_tool_def *def;
  th_context *context;
  int argc;
  char **argv;
  int status;
  bool is_finished; // a flag such as --help has done all there is to do

  TH_VECTOR(th_known_flag) known;
  TH_VECTOR(th_given_flag) given;

  const char *input_path; // NULL or "-" for standard input
  const char *input_name; // as diagnostics show it
  th_source input, part;
  TH_VECTOR(const char *) line_starts; // filled when first needed
  th_expectations *expectations;       // of the current part, under --verify-diagnostics

  TH_VECTOR(th_output *) outputs;
  th_output *main_output, *open_output;
};

// th_tool_main, with a hook that may add flags before they are read.
int th_tool_run(int argc, char **argv, const th_tool_def *def, bool (*add_flags)(th_tool *tool));

// ---- flags.c

void th_tool_add_flag(th_tool *tool, th_flag flag, bool is_pass);
// Fills `given` and `input_path`. If lenient, skips what it cannot read.
bool th_tool_read_flags(th_tool *tool, bool is_lenient);
void th_tool_print_help(th_tool *tool);

// ---- output.c

void th_tool_print(th_tool *tool, const char *format, ...) TH_PRINTF(2);
// Puts every output in its place if `keep`, else removes them. Returns whether all were written.
bool th_tool_close_outputs(th_tool *tool, bool keep);

// ---- diagnostics.c

// A th_diagnostic_handler whose data is the tool.
void th_tool_show_diagnostic(void *data, th_severity severity, th_attr *location,
                             const char *message);
// The line of the input that the location is on, or 0.
int th_tool_input_line(th_tool *tool, th_attr *location);
// For a failure that has no place in the input. Returns false.
bool th_tool_error(th_tool *tool, const char *format, ...) TH_PRINTF(2);

// ---- expectations.c

// Reads the expected-* comments of the current part, and holds diagnostics against them.
void th_expectations_start(th_tool *tool);
// Returns whether all that was expected came, and nothing else. A part that has not
// `succeeded` must also have said why.
bool th_expectations_finish(th_tool *tool, bool succeeded);

#endif
