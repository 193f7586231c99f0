// The page's side of webgpu_runner.cpp. Bytes come and go as hexadecimal text.
"use strict";

// A device has only the features that its shaders' layouts name. They are kept by those names.
const devices = new Map();
let device = null;
// The buffers and textures of the job in hand.
const owned = [];
// A draw is often repeated with other values.
let latest = {};

async function requestAdapter() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw Error("this browser has no WebGPU");
  return adapter;
}

let offeredFeatures = null;
const offered = async () => offeredFeatures ??= [...(await requestAdapter()).features];

async function lacked({features, extensions}) {
  const present = await offered();
  return [...features.filter(name => !present.includes(name)),
          ...extensions.filter(name => !navigator.gpu.wgslLanguageFeatures.has(name))];
}

async function deviceWith(features) {
  const requiredFeatures = [...new Set(["float32-filterable", ...features])].sort();
  const key = requiredFeatures.join();
  if (!devices.has(key)) {
    const adapter = await requestAdapter();
    const requiredLimits = {};
    for (const name in adapter.limits) requiredLimits[name] = adapter.limits[name];
    const made = await adapter.requestDevice({label: crypto.randomUUID(), requiredFeatures, requiredLimits});
    made.lost.then(() => devices.delete(key));
    devices.set(key, made);
  }
  return devices.get(key);
}

const numbered = code => code.split("\n").map((line, i) => `${i + 1}\t${line}`).join("\n");

async function complaints(code) {
  const judge = await deviceWith(await offered());
  judge.pushErrorScope("validation");
  const module = judge.createShaderModule({code});
  const [{messages}, error] = await Promise.all([module.getCompilationInfo(), judge.popErrorScope()]);
  const lines = messages.map(it => `${it.lineNum}:${it.linePos} ${it.type}: ${it.message}`);
  if (error && lines.length === 0) lines.push(error.message);
  return lines.length === 0 ? "" : `Tint: ${lines.join("\n")}\n${numbered(code)}`;
}

function own(object) {
  owned.push(object);
  return object;
}

function makeBuffer(hex, usage) {
  const bytes = Uint8Array.fromHex(hex);
  const buffer = own(device.createBuffer({size: bytes.length, usage: usage | GPUBufferUsage.COPY_DST}));
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

function makeTexture({format, texelSize, view, levels}, usage) {
  const texture = own(device.createTexture({
    format, size: levels[0].size, mipLevelCount: levels.length, dimension: view === "3d" ? "3d" : "2d",
    usage: usage | GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC}));
  levels.forEach(({size, bytes}, mipLevel) => device.queue.writeTexture(
      {texture, mipLevel}, Uint8Array.fromHex(bytes),
      {bytesPerRow: size[0] * texelSize, rowsPerImage: size[1]}, size));
  return texture;
}

function makePainter(state) {
  const module = device.createShaderModule({code: `
    @group(0) @binding(0) var source: texture_2d<f32>;
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(vec2f(vec2u(i % 2, i / 2)) * 4 - 1, 0, 1);
    }
    @fragment fn colour(@builtin(position) at: vec4f) -> @location(0) vec4f {
      return textureLoad(source, vec2u(at.xy), 0);
    }
    @fragment fn depth(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
      return textureLoad(source, vec2u(at.xy), 0).r;
    }`});
  return device.createRenderPipeline(
      {...state, layout: "auto", vertex: {module}, fragment: {module, ...state.fragment}});
}

// By device and state.
const painters = {};

// Nothing can be copied into depths or samples, so one layer of `source` is drawn there.
function paint(source, part, state, attachments) {
  const pipeline = painters[JSON.stringify([device.label, state])] ??= makePainter(state);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass(attachments);
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({layout: pipeline.getBindGroupLayout(0),
                                               entries: [{binding: 0, resource: source.createView(part)}]}));
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

const partOf = (baseMipLevel, baseArrayLayer) =>
    ({dimension: "2d", baseMipLevel, baseArrayLayer, mipLevelCount: 1, arrayLayerCount: 1});
const paintable = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;

function makeDepths(description) {
  const source = makeTexture(description, GPUTextureUsage.TEXTURE_BINDING);
  const {levels} = description;
  const format = "depth32float";
  const texture = own(device.createTexture(
      {format, size: levels[0].size, mipLevelCount: levels.length, usage: paintable}));
  for (let level = 0; level < levels.length; ++level) {
    for (let layer = 0; layer < texture.depthOrArrayLayers; ++layer) {
      const part = partOf(level, layer);
      paint(source, part,
            {fragment: {entryPoint: "depth", targets: []},
             depthStencil: {format, depthWriteEnabled: true, depthCompare: "always"}},
            {colorAttachments: [],
             depthStencilAttachment: {view: texture.createView(part), depthLoadOp: "load", depthStoreOp: "store"}});
    }
  }
  return texture;
}

// Half floats are the widest that WebGPU can multisample in four channels.
function makeSamples(description) {
  const source = makeTexture(description, GPUTextureUsage.TEXTURE_BINDING);
  const format = "rgba16float";
  const texture = own(device.createTexture(
      {format, size: [source.width, source.height], sampleCount: 4, usage: paintable}));
  for (let sample = 0; sample < source.depthOrArrayLayers; ++sample) {
    paint(source, partOf(0, sample),
          {fragment: {entryPoint: "colour", targets: [{format}]}, multisample: {count: 4, mask: 15 << sample}},
          {colorAttachments: [{view: texture.createView(), loadOp: "load", storeOp: "store"}]});
  }
  return texture;
}

const makers = {
  buffer: ({bytes}) => makeBuffer(bytes, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC),
  sampler: ({state}) => device.createSampler(state),
  texture: description => makeTexture(description, GPUTextureUsage.TEXTURE_BINDING),
  image: description => makeTexture(description, GPUTextureUsage.STORAGE_BINDING),
  depths: makeDepths,
  samples: makeSamples,
};

// Records a copy, and gives a function that fetches it once that has been submitted.
function download(encoder, source, texelSize) {
  const isTexture = source instanceof GPUTexture;
  const rowSize = isTexture ? source.width * texelSize : source.size;
  const rows = isTexture ? source.height * source.depthOrArrayLayers : 1;
  const bytesPerRow = Math.ceil(rowSize / 256) * 256;
  const buffer = own(device.createBuffer(
      {size: rows * bytesPerRow, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ}));
  if (isTexture) {
    encoder.copyTextureToBuffer({texture: source}, {buffer, bytesPerRow, rowsPerImage: source.height},
                                [source.width, source.height, source.depthOrArrayLayers]);
  } else {
    encoder.copyBufferToBuffer(source, 0, buffer, 0, rowSize);
  }
  return async () => {
    await buffer.mapAsync(GPUMapMode.READ);
    const all = buffer.getMappedRange();
    const hex = Array.from({length: rows}, (_, row) => new Uint8Array(all, row * bytesPerRow, rowSize).toHex());
    // The host reads whole words.
    return hex.join("").padEnd(Math.ceil(rows * rowSize / 4) * 8, "0");
  };
}

// Gives the layout of each group, and the pipeline. `make` takes `state`, the layout and the stages.
function pipelineFor(job, state, make) {
  const groups = [];
  for (const {group, layout} of job.entries) (groups[group] ??= []).push(layout);
  const key = JSON.stringify([groups, job.stages, state]);
  if (latest.key !== key || latest.device !== device) {
    const bindGroupLayouts = Array.from(groups, (entries = []) => device.createBindGroupLayout({entries}));
    const stages = job.stages.map(
        ({code, constants}) => ({module: device.createShaderModule({code}), entryPoint: "main", constants}));
    const pipeline = make(state, device.createPipelineLayout({bindGroupLayouts}), stages);
    latest = {key, device, bindGroupLayouts, pipeline};
  }
  return latest;
}

function bind(pass, job, resources, {bindGroupLayouts, pipeline}) {
  const bindable = index => {
    const resource = resources[index];
    if (resource instanceof GPUTexture) return resource.createView({dimension: job.resources[index].view});
    return resource instanceof GPUBuffer ? {buffer: resource} : resource;
  };
  pass.setPipeline(pipeline);
  bindGroupLayouts.forEach((layout, group) => {
    const entries = job.entries.filter(it => it.group === group)
        .map(it => ({binding: it.layout.binding, resource: bindable(it.resource)}));
    pass.setBindGroup(group, device.createBindGroup({layout, entries}));
  });
}

const fetchAll = downloads => Promise.all(downloads.map(fetch => fetch?.() ?? null));

// `record` takes an encoder and the resources, and gives its downloads.
async function submit(job, record) {
  const resources = job.resources.map(description => makers[description.kind](description));
  const encoder = device.createCommandEncoder();
  const {colours = [], depths = null} = record(encoder, resources);
  const written = job.resources.map((it, i) => it.written ? download(encoder, resources[i], it.texelSize) : null);
  device.queue.submit([encoder.finish()]);
  const results = await Promise.all([written, colours, [depths]].map(fetchAll));
  return {resources: results[0], colours: results[1], depths: results[2][0]};
}

// Throws the first error that WebGPU finds, with the shaders.
async function perform(job, record) {
  device = await deviceWith(job.stages.flatMap(stage => stage.features));
  const filters = ["validation", "internal", "out-of-memory"];
  for (const filter of filters) device.pushErrorScope(filter);
  const submitted = submit(job, record).catch(error => error);
  const [outcome, ...errors] = await Promise.all([submitted, ...filters.map(() => device.popErrorScope())]);
  while (owned.length > 0) owned.pop().destroy();
  const error = errors.find(Boolean) ?? (outcome instanceof Error ? outcome : null);
  if (!error) return outcome;
  latest = {};
  throw Error(`WebGPU refuses: ${error.message}\n${job.stages.map(stage => numbered(stage.code)).join("\n")}`);
}

const dispatch = job => perform(job, (encoder, resources) => {
  const pass = encoder.beginComputePass();
  bind(pass, job, resources,
       pipelineFor(job, null, (_, layout, [compute]) => device.createComputePipeline({layout, compute})));
  pass.dispatchWorkgroups(...job.groups);
  pass.end();
  return {};
});

const makeRenderPipeline = ({buffers, targets, topology, hasDepth}, layout, [vertex, fragment]) =>
  device.createRenderPipeline({
    layout,
    vertex: {...vertex, buffers},
    fragment: {...fragment, targets},
    primitive: {topology, frontFace: "cw"},
    depthStencil: hasDepth ? {format: "depth32float", depthWriteEnabled: true, depthCompare: "less"} : undefined,
  });

const draw = job => perform(job, (encoder, resources) => {
  const attachment = format => own(device.createTexture(
      {format, size: job.size, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC}));
  // A pass needs an attachment, even if the shader writes to none.
  const targets = job.targets.length > 0 ? job.targets : [{format: "r32float", texelSize: 4, writeMask: 0}];
  const colours = targets.map(target => target && attachment(target.format));
  const depths = job.depth === null ? undefined : attachment("depth32float");
  const streams = job.streams.filter(stream => stream.layout.attributes.length > 0);

  const pass = encoder.beginRenderPass({
    colorAttachments: colours.map(it => it && {view: it.createView(), loadOp: "clear", storeOp: "store"}),
    depthStencilAttachment:
        depths && {view: depths.createView(), depthClearValue: job.depth, depthLoadOp: "clear", depthStoreOp: "store"},
  });
  const state = {buffers: streams.map(it => it.layout), targets, topology: job.topology, hasDepth: Boolean(depths)};
  bind(pass, job, resources, pipelineFor(job, state, makeRenderPipeline));
  streams.forEach(({bytes}, slot) => pass.setVertexBuffer(slot, makeBuffer(bytes, GPUBufferUsage.VERTEX)));
  const indices = makeBuffer(job.indices, GPUBufferUsage.INDEX);
  pass.setIndexBuffer(indices, "uint32");
  pass.drawIndexed(indices.size / 4, job.instances);
  pass.end();
  return {colours: colours.map((it, i) => it && download(encoder, it, targets[i].texelSize)),
          depths: depths && download(encoder, depths, 4)};
});
