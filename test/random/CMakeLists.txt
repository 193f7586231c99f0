shale_test(random BY_RUNNER HLSL)
shale_internals(test-random)
# Here the test's own code runs for every program, so it is worth optimizing.
set_source_files_properties(script.cpp generate.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
