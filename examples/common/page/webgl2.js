// Runs a page's steps on WebGL 2, binding each shader by its layout. Gives null if there is none.
function startWebGl2(page, canvas, fail) {
  const gl = canvas.getContext("webgl2", {alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true});
  if (!gl) return null;
  canvas.addEventListener("webglcontextlost", () => fail(Error("The browser has lost its GPU. Reload the page.")));
  const needsWholeFloats = page.surfaces.some(({precise, table}) => precise && !table);
  if (!gl.getExtension("EXT_color_buffer_float") &&
      (needsWholeFloats || !gl.getExtension("EXT_color_buffer_half_float")))
    throw Error("This browser's WebGL 2 cannot draw to the float textures that this page needs.");

  const surfaces = page.surfaces.map(({size, layers, precise, table}) => {
    if (layers === 0) return null;
    const kind = layers === 6 ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D, texture = gl.createTexture();
    gl.bindTexture(kind, texture);
    gl.texStorage2D(kind, 1, precise ? gl.RGBA32F : gl.RGBA16F, ...size);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(kind, name, precise ? gl.NEAREST : gl.LINEAR);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(kind, name, table ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    if (table)
      gl.texSubImage2D(kind, 0, 0, 0, ...size, gl.RGBA, gl.FLOAT, new Float32Array(Uint32Array.from(table).buffer));
    return {kind, texture, size};
  });

  const programs = page.shaders.map(({glsl: {vertex, code, layout}}) => {
    const program = gl.createProgram();
    const shaders = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, code]].map(([stage, source]) => {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS))
      throw Error([gl.getProgramInfoLog(program), ...shaders.map(it => gl.getShaderInfoLog(it))].join("\n"));
    gl.useProgram(program);
    layout.textures.forEach(({identifier}, unit) => gl.uniform1i(gl.getUniformLocation(program, identifier), unit));
    return program;
  });

  const framebuffers = new Map(page.steps.map(step => {
    if (step.target === null) return [step, null];
    const {kind, texture} = surfaces[step.target], framebuffer = gl.createFramebuffer();
    const face = kind === gl.TEXTURE_2D ? kind : gl.TEXTURE_CUBE_MAP_POSITIVE_X + step.layer;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, face, texture, 0);
    return [step, framebuffer];
  }));
  // A program's one block reads binding 0 unless it is told otherwise.
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());

  async function finished() {
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED)
      await new Promise(resolve => setTimeout(resolve, 2));
    gl.deleteSync(fence);
  }

  return {
    name: "WebGL 2",
    language: "GLSL ES 3.00",
    codeOf: shader => shader.glsl.code,
    perform(work) {
      for (const {step, block} of work) {
        gl.useProgram(programs[step.shader]);
        gl.bufferData(gl.UNIFORM_BUFFER, block, gl.DYNAMIC_DRAW);
        step.textures.forEach((surface, unit) => {
          gl.activeTexture(gl.TEXTURE0 + unit);
          gl.bindTexture(surfaces[surface].kind, surfaces[surface].texture);
        });
        gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffers.get(step));
        gl.viewport(...step.viewport ?? [0, 0, ...surfaces[step.target].size]);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      }
      return finished();
    },
  };
}
