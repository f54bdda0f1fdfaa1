# What is particular to ELF and GNU's linker.

add_link_options(LINKER:--as-needed)
set(BOW_EXPORT_OPTIONS LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
# In a search path for libraries, this stands for the folder of the file that has the path.
set(BOW_ORIGIN $ORIGIN)
# The commands are linked with these.
set(BOW_COMMAND_SOURCES ${CMAKE_CURRENT_LIST_DIR}/highway_timer.cpp)
set(BOW_COMMAND_OPTIONS LINKER:--undefined=_ZN3hwy8platform15TimerResolutionEv
                        LINKER:--export-dynamic-symbol=_ZN3hwy8platform15TimerResolutionEv)
