shale_test(runners shale-test-runners)
target_compile_definitions(test-runners PRIVATE SHALE_LAVAPIPE_MANIFEST="${SHALE_LAVAPIPE_MANIFEST}")
