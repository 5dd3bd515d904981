minicc_library(minicc-passes IN_PARTS USES minicc-mir)
minicc_part(minicc-passes analysis)
minicc_part(minicc-passes edit SEES analysis)

# Every other folder holds passes, and sees no other pass.
foreach(folder IN ITEMS fold inline layout loops pipeliner regalloc scalar ssa tail_dup vector)
  minicc_part(minicc-passes ${folder} SEES analysis edit)
endforeach()
