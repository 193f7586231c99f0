// Chooses an API, and decides which steps each frame needs.
const page = JSON.parse(find("#page").textContent);
const query = new URLSearchParams(location.search);
const canvas = find("canvas");
const needsWebGpu = page.shaders.some(shader => !shader.glsl);
// A simulation goes on when a slider moves. A sum of frames has to start again.
const isSimulation = page.frames === null;

let api = null;
let hasFailed = false;
// How many frames have been drawn, and how many to stop after.
let frame = 0;
let lastFrame = Math.min(page.frames ?? Infinity, Math.max(0, parseInt(query.get("frames"))) || Infinity);
let isPaused = isSimulation && !query.has("frames") && matchMedia("(prefers-reduced-motion: reduce)").matches;
let slidersHaveMoved = false;
let isPlaying = false;
// The uniforms that each step last ran with.
const lastBlocks = new Map();

function fail(error) {
  if (hasFailed) return;
  hasFailed = true;
  find("#problem").textContent = error.message;
  if (!find("#other-api").hidden) find("#problem").append("\n", find("#other-api"));
  canvas.hidden = find("aside").hidden = true;
  find("main").ariaBusy = false;
}

function blockOf(step, number) {
  const block = Uint32Array.from(step.blocks[Math.min(number, step.blocks.length - 1)]);
  for (const {slider, offset} of step.sliders) {
    const {kind, value} = page.sliders[slider];
    new (kind === "real" ? Float32Array : Int32Array)(block.buffer, offset).set(value);
  }
  return block;
}

// Leaves out the passes that would draw what they drew before. Kernels run only in a new frame.
function workFor(number, isNew) {
  const redrawn = new Set();
  return page.steps.flatMap(step => {
    const block = blockOf(step, number);
    const isNeeded = step.groups ? isNew :
        step.target === null || step.buffers.length > 0 || lastBlocks.get(step) !== block.join() ||
        step.textures.some(surface => redrawn.has(surface));
    if (!isNeeded) return [];
    lastBlocks.set(step, block.join());
    redrawn.add(step.target);
    return [{step, block}];
  });
}

const advances = () => frame === 0 || (!isPaused && frame < lastFrame);

function showProgress() {
  if (page.frames === 1) return;
  find("#progress").textContent = `Frame ${frame}` + (isSimulation ? "" : ` of ${page.frames}`);
  find("#pause").textContent = advances() || frame === page.frames ? "Pause" : "Play";
  find("#pause").ariaDisabled = frame === page.frames;
}

// Draws until there is nothing new to draw, with one frame at a time on the GPU.
async function play() {
  if (isPlaying) return;
  isPlaying = find("main").ariaBusy = true;
  while (!hasFailed && (advances() || slidersHaveMoved)) {
    const isNew = advances();
    if (frame === 0) api.fillBuffers?.();
    if (isNew) ++frame;
    slidersHaveMoved = false;
    try {
      await Promise.all([api.perform(workFor(frame - 1, isNew)), new Promise(requestAnimationFrame)]);
    } catch (error) {
      fail(error);
    }
    showProgress();
  }
  isPlaying = find("main").ariaBusy = false;
}

function restart() {
  frame = 0;
  play();
}

function sliderMoved() {
  slidersHaveMoved = true;
  if (!isSimulation) frame = 0;
  play();
}

function togglePause() {
  if (frame === page.frames) return;
  isPaused = advances();
  if (frame >= lastFrame) lastFrame = page.frames ?? Infinity;
  showProgress();
  play();
}

async function startApi() {
  const prefersWebGl = query.get("api") === "webgl2" && !needsWebGpu;
  const webGpu = prefersWebGl ? null : await startWebGpu(page, canvas, fail);
  if (needsWebGpu && !webGpu)
    throw Error("This page runs a kernel, which needs WebGPU, and this browser has no WebGPU.");
  api = webGpu ?? startWebGl2(page, canvas, fail);
  if (!api) throw Error(`This browser has ${prefersWebGl ? "no" : "neither WebGPU nor"} WebGL 2.`);
  find("#api").textContent = `Running on ${api.name}` + (webGpu || prefersWebGl ? "" : ", as there is no WebGPU here");
  if (prefersWebGl) offerApi("WebGPU", "webgpu");
  if (webGpu && !needsWebGpu) offerApi("WebGL 2", "webgl2");
}

document.title = find("h1").textContent = page.title;
find("#description").textContent = page.description;
find("#gallery").hidden = !query.has("gallery");
document.body.classList.toggle("preview", query.has("preview"));
[canvas.width, canvas.height] = page.size;
canvas.ariaLabel = page.description;
startApi().then(() => {
  addSliders(page.sliders, sliderMoved);
  addListing(page.shaders, api);
  Object.assign(find("#pause"), {hidden: page.frames === 1, onclick: togglePause});
  Object.assign(find("#restart"), {hidden: page.frames === 1, onclick: restart});
  find("aside").hidden = hasFailed;
  return play();
}).catch(fail);
