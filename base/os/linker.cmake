# What is particular to ELF and GNU's linker.

add_link_options(LINKER:--as-needed)
set(BOW_EXPORT_OPTIONS LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
# In a search path for libraries, this stands for the folder of the file that has the path.
set(BOW_ORIGIN $ORIGIN)
