find_package(glm CONFIG REQUIRED)
shale_test(language glm::glm)
# These files test the headers beside Xlib's macros and `using namespace std`, which must not spread.
set_target_properties(test-language PROPERTIES UNITY_BUILD OFF)
