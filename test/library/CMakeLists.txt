find_package(glm CONFIG REQUIRED)
shale_test(library glm::glm)
