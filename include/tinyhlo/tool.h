// Command-line tools. Unlike the rest of the library, these functions print, and are meant to be
// all of a program's main.
//
// Every tool reads a file or `-`, takes `-flag` and `--flag` alike, shows diagnostics with their
// source line, and has -o, --split-input-file, --verify-diagnostics, --allow-unregistered-dialect,
// --explain, --trace-patterns, --help and --version. The exit status is 0, 1 for bad input, or 2
// for bad usage.
#ifndef TINYHLO_TOOL_H
#define TINYHLO_TOOL_H

#include "base.h"

TH_BEGIN_API

// Adds dialects and passes to a context, as th_register_all does.
typedef bool th_registration(th_context *context);

// The main of a tool like tinyhlo-opt, which has the cleanup passes and what `registration`, if it
// is not NULL, adds.
int th_opt_main(int argc, char **argv, th_registration *registration);

// A plugin for --load-dialect-plugin or --load-pass-plugin defines this.
bool th_plugin_register(th_context *context);

// ---- Other tools

typedef struct th_tool th_tool;

typedef struct {
  const char *name;    // without dashes
  const char *value;   // what --help calls its value, such as "FILE"; NULL for a switch
  const char *summary; // NULL keeps the flag out of --help
} th_flag;

typedef struct {
  const char *name;
  const char *summary;
  const th_flag *flags;          // NULL, or a list that ends in {0}
  th_registration *registration; // may be NULL

  // If given, runs once, when the flags are known and before the input is read.
  bool (*start)(th_tool *tool);
  // Runs on the input, or on each of its parts under --split-input-file. It usually begins with
  // th_tool_parse. Both hooks are guarded against running out of memory, and report why they fail.
  bool (*process)(th_tool *tool);
  void *data; // for the hooks' own use
} th_tool_def;

// Returns the exit status.
int th_tool_main(int argc, char **argv, const th_tool_def *def);

th_context *th_tool_context(th_tool *tool);
void *th_tool_data(th_tool *tool);

// The last value given for a flag, or NULL. A switch that is on has the value "".
const char *th_tool_flag(th_tool *tool, const char *name);
// For a flag that may be repeated: the value at `index`, or NULL if there are not so many.
const char *th_tool_flag_at(th_tool *tool, const char *name, int index);
// Stores the flag's value, if it was given. Anything but an integer in the range is a usage error.
bool th_tool_flag_int(th_tool *tool, const char *name, int64_t least, int64_t most, int64_t *value);
// Prints the message, makes the exit status 2, and returns false.
bool th_tool_usage_error(th_tool *tool, const char *format, ...) TH_PRINTF(2);

// Parses and verifies the part of the input that is being processed. NULL if it is not valid.
th_op *th_tool_parse(th_tool *tool);
// For a tool that reads a language of its own: a copy of that part, with a zero byte after it, and
// the location of the byte at `offset` in it, or of its end.
th_text th_tool_text(th_tool *tool);
th_attr *th_tool_loc(th_tool *tool, size_t offset);

// A file that takes the place of any other of its name only if the whole run succeeds.
typedef struct th_output th_output;

// The file that -o names, or else standard output.
th_output *th_tool_output(th_tool *tool);
// One more file. NULL, after an error, if it cannot be made.
th_output *th_tool_create_output(th_tool *tool, const char *path);
// A th_writer, whose data is a th_output. If writing fails, the run fails when it ends.
void th_output_write(void *output, const char *text, size_t size);

TH_END_API

#endif
