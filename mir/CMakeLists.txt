minicc_library(minicc-mir)
