shale_test(glsl BY_RUNNER RUNNERS glsl120 glsl330 glsl430 glsl_es300 webgl)
