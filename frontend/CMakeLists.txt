minicc_library(minicc-frontend USES minicc-mir)
