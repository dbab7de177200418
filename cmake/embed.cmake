# Writes a source file that defines a function which returns the bytes of a file.
# usage: cmake -DINPUT=FILE -DOUTPUT=FILE.cc -DHEADER=PATH.h -DFUNCTION=NAME -P embed.cmake

file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
file(SIZE ${INPUT} size)
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
std::string_view ${FUNCTION}() { return {\"${bytes}\", ${size}}; }
")
