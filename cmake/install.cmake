# What `cmake --install` and CPack deliver. A wheel has its own layout, in python/CMakeLists.txt.

include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/bow)

# The commands find the library from where they lie, so the installed tree can be moved.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${BOW_COMMANDS} PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
install(TARGETS ${BOW_COMMANDS})
install(PROGRAMS tools/fetch_embedding.py TYPE BIN RENAME bow-fetch-embedding)
install(TARGETS bow EXPORT bow)
bow_install_modules(${CMAKE_INSTALL_LIBDIR})
set(public_base api error geometry message monitor option parallel rows text)
set(public_extract codecs decode encode features image media transform)
set(public_vocab kmeans train)
set(public_invindex info models staging training update uploads)
set(public_search classify collection colmap distance duplicates evaluate export html index json metric options pairs result)
set(public_search/measures matrix pair)
foreach(folder ${BOW_FOLDERS} search/measures)
  foreach(header ${public_${folder}})
    install(FILES ${folder}/${header}.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/bow/${folder})
  endforeach()
endforeach()
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# The library's dependencies are all private, so the exported target is all the configuration there is.
install(EXPORT bow NAMESPACE bow:: FILE bowConfig.cmake DESTINATION ${config_dir})
write_basic_package_version_file(bowConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/bowConfigVersion.cmake DESTINATION ${config_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The bow developers")
set(CPACK_PACKAGE_DESCRIPTION "Finds the photos that show the same object, place or picture.\nIt holds the commands, the shared library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
