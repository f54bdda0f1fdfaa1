add_executable(bow-bench-measures measures.cpp)
target_link_libraries(bow-bench-measures PRIVATE bow bow_dependencies)
