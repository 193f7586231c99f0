// Runs a page's steps on WebGPU, binding each shader by its layout. Gives null if there is none.
async function startWebGpu(page, canvas, fail) {
  const adapter = await navigator.gpu?.requestAdapter();
  const device = await adapter?.requestDevice().catch(() => null);
  if (!device) return null;
  device.onuncapturederror = event => fail(event.error);
  device.lost.then(({message}) => fail(Error(`The browser has lost its GPU. Reload the page.\n${message}`)));

  // The picture is read back, because Chromium on a software adapter can draw with WebGPU and yet
  // lose the device when it makes a WebGPU canvas.
  const screen = device.createTexture(
      {size: page.size, format: "rgba8unorm", usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC});
  const bytesPerRow = Math.ceil(4 * screen.width / 256) * 256;
  const pixels = device.createBuffer(
      {size: bytesPerRow * screen.height, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ});
  async function present(encoder) {
    encoder.copyTextureToBuffer({texture: screen}, {buffer: pixels, bytesPerRow}, page.size);
    device.queue.submit([encoder.finish()]);
    await pixels.mapAsync(GPUMapMode.READ);
    const image = new ImageData(new Uint8ClampedArray(pixels.getMappedRange()), bytesPerRow / 4);
    canvas.getContext("2d").putImageData(image, 0, 0);
    pixels.unmap();
  }

  const surfaces = page.surfaces.map(({size, layers, precise}) => layers > 0 && device.createTexture({
    size: [...size, layers], format: precise ? "rgba32float" : "rgba16float",
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST}));
  page.surfaces.forEach(({size, table}, i) => {
    if (table) device.queue.writeTexture({texture: surfaces[i]}, Uint32Array.from(table), {bytesPerRow: 16 * size[0]}, size);
  });
  const buffers = page.buffers.map(
      ({size}) => device.createBuffer({size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST}));

  // For each binding: its number, its kind, and what is bound there.
  function bindingsOf(step, layout, uniforms) {
    const bindings = [];
    if (uniforms) bindings.push([layout.block.binding, {buffer: {type: "uniform"}}, {buffer: uniforms}]);
    [...layout.buffers, ...layout.storage_buffers ?? []].forEach(({binding, written}, i) => bindings.push(
        [binding, {buffer: {type: written ? "storage" : "read-only-storage"}}, {buffer: buffers[step.buffers[i]]}]));
    layout.textures.forEach(({binding, sampler_binding = -1}, i) => {
      const {layers, precise, table} = page.surfaces[step.textures[i]];
      const dimension = layers === 6 ? "cube" : "2d", filter = precise ? "nearest" : "linear";
      bindings.push([binding,
                     {texture: {viewDimension: dimension, sampleType: precise ? "unfilterable-float" : "float"}},
                     surfaces[step.textures[i]].createView({dimension})]);
      if (sampler_binding < 0) return;
      const wrap = table ? "repeat" : "clamp-to-edge";
      bindings.push([sampler_binding, {sampler: {type: precise ? "non-filtering" : "filtering"}},
                     device.createSampler({minFilter: filter, magFilter: filter, addressModeU: wrap, addressModeV: wrap})]);
    });
    return bindings;
  }

  async function makePipeline({code, vertex}, entries, format) {
    const layout = device.createPipelineLayout({bindGroupLayouts: [device.createBindGroupLayout({entries})]});
    const module = device.createShaderModule({code});
    if (!vertex) return device.createComputePipelineAsync({layout, compute: {module}});
    return device.createRenderPipelineAsync({
      layout, vertex: {module: device.createShaderModule({code: vertex})}, fragment: {module, targets: [{format}]}});
  }

  const pipelines = {};
  const prepared = new Map(await Promise.all(page.steps.map(async step => {
    const shader = page.shaders[step.shader].wgsl;
    const {block} = shader.layout;
    const uniforms = block.declared &&
        device.createBuffer({size: block.size, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST});
    const bindings = bindingsOf(step, shader.layout, uniforms);
    const visibility = step.groups ? GPUShaderStage.COMPUTE : GPUShaderStage.FRAGMENT;
    const entries = bindings.map(([binding, kind]) => ({binding, visibility, ...kind}));
    const {format} = surfaces[step.target] ?? screen;
    const pipeline = await (pipelines[JSON.stringify([step.shader, entries, format])] ??=
                                makePipeline(shader, entries, format));
    const group = device.createBindGroup({layout: device.createBindGroupLayout({entries}),
                                          entries: bindings.map(([binding, , resource]) => ({binding, resource}))});
    return [step, {pipeline, group, uniforms}];
  })));

  function beginDraw(encoder, {target, layer, viewport}) {
    const view = (surfaces[target] ?? screen).createView({dimension: "2d", baseArrayLayer: layer, arrayLayerCount: 1});
    const pass = encoder.beginRenderPass({colorAttachments: [{view, loadOp: "load", storeOp: "store"}]});
    if (viewport) {
      const [left, bottom, width, height] = viewport;
      pass.setViewport(left, screen.height - bottom - height, width, height, 0, 1);
    }
    return pass;
  }

  return {
    name: "WebGPU",
    language: "WGSL",
    codeOf: shader => shader.wgsl.code,
    fillBuffers() {
      page.buffers.forEach(({size, words}, i) => {
        const contents = new Uint32Array(size / 4);
        contents.set(words);
        device.queue.writeBuffer(buffers[i], 0, contents);
      });
    },
    perform(work) {
      const encoder = device.createCommandEncoder();
      for (const {step, block} of work) {
        const {pipeline, group, uniforms} = prepared.get(step);
        if (uniforms) device.queue.writeBuffer(uniforms, 0, block);
        const pass = step.groups ? encoder.beginComputePass() : beginDraw(encoder, step);
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        if (step.groups) pass.dispatchWorkgroups(...step.groups);
        else pass.draw(3);
        pass.end();
      }
      return present(encoder);
    },
  };
}
