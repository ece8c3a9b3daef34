# Writes out the files of a tutorial: each is a line "`NAME`:" and the fenced block after it.
/^`[^`]+`:$/ { name = substr($0, 2, length($0) - 3); next }
/^```/ { if (copying) name = ""; copying = !copying && name != ""; next }
copying { print > name }
