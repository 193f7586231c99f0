find_package(glm CONFIG REQUIRED)
shale_test(language glm::glm)
