minicc_library(minicc-passes USES minicc-mir)
