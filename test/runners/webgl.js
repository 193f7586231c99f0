// The page's side of webgl_runner.cpp. It binds everything by the layouts' JSON, as a web
// application would. Data comes and goes as 32-bit words.
"use strict";

let gl = null;
// What load() made, and how to delete it.
let loaded = null;
const deleters = [];

function start() {
  gl = new OffscreenCanvas(1, 1).getContext("webgl2", {antialias: false});
  if (!gl) throw Error("this browser has no WebGL 2");
  for (const name of ["EXT_color_buffer_float", "OES_texture_float_linear"])
    if (!gl.getExtension(name)) throw Error(`WebGL has no ${name}`);
}

// Makes a Buffer, a Texture or the like, which lasts until the next load().
function make(kind, ...parameters) {
  const object = gl[`create${kind}`](...parameters);
  deleters.push(() => gl[`delete${kind}`](object));
  return object;
}

const floatsOf = words => new Float32Array(Uint32Array.from(words).buffer);

// Reads a GLSL type, such as "uint", "ivec3" or "mat2x4".
function parseType(name) {
  const [, columns, rows = columns] = name.match(/^mat(\d)(?:x(\d))?$/) ?? [];
  if (columns) return {suffix: "f", columns: Number(columns), rows: Number(rows)};
  const suffix = {f: "f", v: "f", i: "i", b: "i", u: "ui"}[name[0]];
  return {suffix, columns: 1, rows: Number(name.match(/\d$/) ?? 1)};
}

function link(vertex, fragment) {
  const program = make("Program");
  const shaders = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]].map(([stage, source]) => {
    const shader = make("Shader", stage);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  const logs = [gl.getProgramInfoLog(program), ...shaders.map(shader => gl.getShaderInfoLog(shader))];
  throw Error(`WebGL refuses the shaders: ${logs.join("\n")}`);
}

function setAttribute({type, location}, {words, divisor}) {
  const {suffix, columns, rows} = parseType(type);
  gl.bindBuffer(gl.ARRAY_BUFFER, make("Buffer"));
  gl.bufferData(gl.ARRAY_BUFFER, Uint32Array.from(words), gl.STATIC_DRAW);
  for (let column = 0; column < columns; ++column) {
    const place = [4 * rows * columns, 4 * rows * column];
    if (suffix === "f")
      gl.vertexAttribPointer(location + column, rows, gl.FLOAT, false, ...place);
    else
      gl.vertexAttribIPointer(location + column, rows, suffix === "i" ? gl.INT : gl.UNSIGNED_INT, ...place);
    gl.vertexAttribDivisor(location + column, divisor);
    gl.enableVertexAttribArray(location + column);
  }
}

function attach(point, format, {width, height}) {
  const texture = make("Texture");
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
  gl.bindTexture(gl.TEXTURE_2D, null);
  return texture;
}

function load(job) {
  if (!gl || gl.isContextLost()) {
    deleters.length = 0;
    start();
  }
  while (deleters.length > 0) deleters.pop()();
  loaded = {...job, program: link(job.vertex.source, job.fragment.source)};

  gl.bindVertexArray(make("VertexArray"));
  for (const input of JSON.parse(job.vertex.layout).inputs)
    setAttribute(input, job.attributes[input.identifier]);

  loaded.framebuffer = make("Framebuffer");
  gl.bindFramebuffer(gl.FRAMEBUFFER, loaded.framebuffer);
  loaded.points = Array.from({length: job.colours}, (_, i) => gl.COLOR_ATTACHMENT0 + i);
  for (const point of loaded.points) attach(point, gl.RGBA32F, job);
  if (job.depth !== null) loaded.depths = attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F, job);
  const {outputs} = JSON.parse(job.fragment.layout);
  gl.drawBuffers(loaded.points.map(
      (point, i) => outputs.some(output => output.location === i) ? point : gl.NONE));
  gl.viewport(0, 0, job.width, job.height);
}

function setUniform({identifier, type}, numbers) {
  const {suffix, columns, rows} = parseType(type);
  const location = gl.getUniformLocation(loaded.program, identifier);
  if (columns === 1)
    gl[`uniform${rows}${suffix}v`](location, numbers);
  else
    gl[`uniformMatrix${columns === rows ? rows : `${columns}x${rows}`}fv`](location, false, numbers);
}

function setBlock(name, binding, words) {
  const index = gl.getUniformBlockIndex(loaded.program, name);
  if (index === gl.INVALID_INDEX) return;
  gl.uniformBlockBinding(loaded.program, index, binding);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, make("Buffer"));
  gl.bufferData(gl.UNIFORM_BUFFER, Uint32Array.from(words), gl.STATIC_DRAW);
}

function setTexture(type, unit, {filter, wraps, levels}) {
  const [, scalar, shape, isShadow] = type.match(/^([iu]?)sampler(2DArray|2D|3D|Cube)(Shadow)?$/);
  const target = {"2D": gl.TEXTURE_2D, "2DArray": gl.TEXTURE_2D_ARRAY, "3D": gl.TEXTURE_3D,
                  "Cube": gl.TEXTURE_CUBE_MAP}[shape];
  const [storage, format, component, Texels] = {
    "": [gl.RGBA32F, gl.RGBA, gl.FLOAT, Float32Array],
    "i": [gl.RGBA32I, gl.RGBA_INTEGER, gl.INT, Int32Array],
    "u": [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, Uint32Array],
    "Shadow": [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT, Float32Array],
  }[isShadow ?? scalar];
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(target, make("Texture"));
  levels.forEach(({width, height, layers, words}, level) => {
    const texels = new Texels(Uint32Array.from(words).buffer);
    if (shape === "3D" || shape === "2DArray")
      return gl.texImage3D(target, level, storage, width, height, layers, 0, format, component, texels);
    for (let layer = 0; layer < layers; ++layer) {
      gl.texImage2D(shape === "Cube" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : target, level, storage,
                    width, height, 0, format, component, texels, layer * texels.length / layers);
    }
  });
  gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl[filter.plain]);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER,
                   gl[filter.mipmaps ? `${filter.plain}_MIPMAP_${filter.plain}` : filter.plain]);
  wraps.forEach((wrap, axis) => gl.texParameteri(target, gl[`TEXTURE_WRAP_${"STR"[axis]}`], gl[wrap]));
  if (isShadow) gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
}

// A table has several textures, in consecutive units.
function setTextures({identifier, type, binding}, textures) {
  gl.uniform1iv(gl.getUniformLocation(loaded.program, identifier), textures.map((_, i) => binding + i));
  textures.forEach((texture, i) => setTexture(type, binding + i, texture));
}

function bindStage({layout, textures, block, blocks, notFinite}) {
  const entries = JSON.parse(layout);
  for (const texture of entries.textures) setTextures(texture, textures[texture.identifier]);
  for (const entry of entries.blocks ?? []) setBlock(entry.block, entry.binding, blocks[entry.identifier]);
  if (entries.block.declared) return setBlock(entries.block.identifier, entries.block.binding, block);
  for (const uniform of entries.uniforms) {
    const words = notFinite?.[uniform.identifier];
    setUniform(uniform, words ? floatsOf(words) : uniform.value);
  }
}

function readWords(point) {
  const pixels = new Float32Array(4 * loaded.width * loaded.height);
  gl.readBuffer(point);
  gl.readPixels(0, 0, loaded.width, loaded.height, gl.RGBA, gl.FLOAT, pixels);
  return Array.from(new Uint32Array(pixels.buffer));
}

// WebGL cannot read depths, so they are drawn as a colour first.
function readDepths() {
  gl.useProgram(link(`#version 300 es
    void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }`,
    `#version 300 es
    uniform highp sampler2D depths;
    out highp vec4 colour;
    void main() { colour = texelFetch(depths, ivec2(gl_FragCoord), 0); }`));
  gl.activeTexture(gl.TEXTURE0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, make("Framebuffer"));
  attach(gl.COLOR_ATTACHMENT0, gl.RGBA32F, loaded);
  gl.bindTexture(gl.TEXTURE_2D, loaded.depths);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.bindTexture(gl.TEXTURE_2D, null);
  return readWords(gl.COLOR_ATTACHMENT0).filter((_, i) => i % 4 === 0);
}

function draw(stages) {
  gl.useProgram(loaded.program);
  stages.forEach(bindStage);
  gl.bindFramebuffer(gl.FRAMEBUFFER, loaded.framebuffer);
  // It has no effect on a framebuffer without a depth.
  gl.enable(gl.DEPTH_TEST);
  gl.clearDepth(loaded.depth ?? 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.drawArraysInstanced(gl[loaded.primitive], 0, loaded.vertices, loaded.instances);
  const frame = {colours: loaded.points.map(readWords), depths: loaded.depths ? readDepths() : []};
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw Error(`WebGL gives error 0x${error.toString(16)}`);
  return frame;
}
