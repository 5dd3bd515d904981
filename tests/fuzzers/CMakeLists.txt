# Entry points for libFuzzer. `./dev crash` builds them, with clang.
foreach(name preprocessor parser mir)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE minicc-driver minicc-frontend)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  minicc_warnings(fuzz-${name})
endforeach()
