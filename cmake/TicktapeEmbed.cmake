# Turns the player page's files and the kits into a C++ source, so that the program is one file and the
# build needs no tool for the web. Run as a script, with PLAYER, KITS, KIT_FILES and OUTPUT set.

function(define name hex)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," characters "${hex}")
    string(APPEND source "constexpr char ${name}_bytes[] = {\n${characters}};\n"
                         "const std::string_view ${name}(${name}_bytes, sizeof ${name}_bytes);\n")
    set(source "${source}" PARENT_SCOPE)
endfunction()

file(GLOB parts RELATIVE ${PLAYER}/script ${PLAYER}/script/*.js)
list(REMOVE_ITEM parts main.js)
set(script "")
foreach(part IN LISTS parts ITEMS main.js)
    file(READ ${PLAYER}/script/${part} text)
    string(APPEND script "${text}")
endforeach()
string(HEX "${script}" script_hex)
string(SHA256 script_sha256 "${script}")
file(READ ${PLAYER}/player.css style_hex HEX)
file(READ ${PLAYER}/player.html markup_hex HEX)

set(source "#include \"tools/init/kit_files.hpp\"\n#include \"view/player/player_assets.hpp\"\n")
string(APPEND source "namespace ticktape::player_assets {\n")
define(style ${style_hex})
define(markup ${markup_hex})
define(script ${script_hex})
define(script_sha256 ${script_sha256})
string(APPEND source "}\nnamespace ticktape {\n")

set(entries "")
foreach(path IN LISTS KIT_FILES)
    file(READ ${path} hex HEX)
    file(RELATIVE_PATH path ${KITS} ${path})
    string(MAKE_C_IDENTIFIER kit_${path} name)
    define(${name} ${hex})
    string(APPEND entries "{\"${path}\", ${name}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}std::span<const KitFile> kit_files() {\n"
                     "static const KitFile files[] = {\n${entries}};\nreturn files;\n}\n}\n")
