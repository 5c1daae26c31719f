# Writes OUTPUT, a C file that holds the text of each of SOURCES, deflated, under its path from
# ROOT/runtime.
set(table "#include \"emit/runtime_text.h\"\n\nconst th_runtime_file th_runtime_files[] = {\n")
list(SORT SOURCES)
foreach(source ${SOURCES})
  file(RELATIVE_PATH path ${ROOT}/runtime ${source})
  file(READ ${source} text)
  set(is_repeatable false)
  if(path MATCHES "_rows\\.h$")
    # Generated C gets the rows that it needs, and never the lists.
    set(text "\n")
  elseif(path MATCHES "\\.h$" AND NOT text MATCHES "#ifndef TINYHLO_")
    set(is_repeatable true)
  endif()
  string(LENGTH "${text}" size)
  file(WRITE ${OUTPUT}.text "${text}")
  file(ARCHIVE_CREATE OUTPUT ${OUTPUT}.gz PATHS ${OUTPUT}.text FORMAT raw COMPRESSION GZip)
  file(READ ${OUTPUT}.gz bytes HEX OFFSET 10) # gzip's header holds the time
  string(LENGTH "${bytes}" digits)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND table "{\"${path}\", {\"${bytes}\", ${digits} / 2}, ${size}, ${is_repeatable}},\n")
endforeach()
list(LENGTH SOURCES count)
file(WRITE ${OUTPUT} "${table}};\nconst size_t th_runtime_file_count = ${count};\n")
