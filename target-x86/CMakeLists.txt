find_package(LLVM 19.1 REQUIRED CONFIG)

# Linked statically: loading the shared libLLVM takes longer than compiling a small file.
minicc_library(minicc-target-x86 USES minicc-mir)
target_include_directories(minicc-target-x86 SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(minicc-target-x86
                      PRIVATE LLVMX86AsmParser LLVMX86Desc LLVMX86Info LLVMMCParser LLVMMC)
# LLVM names its own dependencies as shared libraries, z3 among them, which MC does not use. A
# project that fetches minicc may have found LLVM first, and may need them all.
get_directory_property(found_here IMPORTED_TARGETS)
if(LLVMSupport IN_LIST found_here)
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "LLVMDemangle;z;zstd")
endif()
