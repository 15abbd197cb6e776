# Turns the player page's files into a C++ source, so that the program is one file and the build needs
# no tool for the web. Run as a script, with FOLDER and OUTPUT set.

function(define name hex)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," characters "${hex}")
    string(APPEND source "constexpr char ${name}_bytes[] = {\n${characters}};\n"
                         "const std::string_view ${name}(${name}_bytes, sizeof ${name}_bytes);\n")
    set(source "${source}" PARENT_SCOPE)
endfunction()

file(GLOB parts RELATIVE ${FOLDER}/script ${FOLDER}/script/*.js)
list(REMOVE_ITEM parts main.js)
set(script "")
foreach(part IN LISTS parts ITEMS main.js)
    file(READ ${FOLDER}/script/${part} text)
    string(APPEND script "${text}")
endforeach()
string(HEX "${script}" script_hex)
string(SHA256 script_sha256 "${script}")
file(READ ${FOLDER}/player.css style_hex HEX)
file(READ ${FOLDER}/player.html markup_hex HEX)

set(source "#include \"view/player/player_assets.hpp\"\nnamespace ticktape::player_assets {\n")
define(style ${style_hex})
define(markup ${markup_hex})
define(script ${script_hex})
define(script_sha256 ${script_sha256})
file(WRITE ${OUTPUT} "${source}}\n")
