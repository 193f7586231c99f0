if(SHALE_BUILD_EXAMPLES)
  shale_test(examples)
  add_dependencies(test-examples gallery)
endif()
