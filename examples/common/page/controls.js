// The controls around the picture.
const find = selector => document.querySelector(selector);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Each of these gives its inputs, and a function that shows a number in them.
function makeSwitch(name, set) {
  const box = make("input", {type: "checkbox", name, oninput: () => set(Number(box.checked))});
  return {inputs: [box], show: value => { box.checked = value !== 0; }};
}

function makeSlider(name, set, {kind, low, high}) {
  const isWhole = kind === "whole";
  // A range that spans many powers of ten, such as a zoom, moves by ratios.
  const byRatio = !isWhole && low > 0 && high >= 100 * low;
  const [toSlider, fromSlider] = byRatio ? [Math.log, Math.exp] : [Number, Number];
  const step = isWhole ? 1 : "any";
  const slider = make("input", {type: "range", name, min: toSlider(low), max: toSlider(high), step});
  const field = make("input", {type: "number", step, ariaLabel: `${name}, as a number`});
  const write = value => {
    slider.ariaValueText = field.value = isWhole ? value : Number(value.toPrecision(4));
  };
  slider.oninput = () => {
    write(fromSlider(slider.valueAsNumber));
    set(fromSlider(slider.valueAsNumber));
  };
  // A typed number may be outside the range.
  field.oninput = () => {
    if (field.value === "" || !field.validity.valid) return;
    slider.value = toSlider(Math.max(low, field.valueAsNumber));
    slider.ariaValueText = field.value;
    set(field.valueAsNumber);
  };
  const show = value => {
    slider.value = toSlider(Math.max(low, value));
    write(value);
  };
  return {inputs: [slider, field], show};
}

// Adds a row for each component of each uniform. The rows change its `value`, and call `changed`.
function addSliders(uniforms, changed) {
  const resets = uniforms.flatMap((uniform, index) => uniform.value.map((initial, lane) => {
    const name = uniform.name + (uniform.value.length > 1 ? `.${"xyzw"[lane]}` : "");
    const set = value => {
      uniform.value[lane] = value;
      changed();
    };
    const {inputs, show} = (uniform.kind === "switch" ? makeSwitch : makeSlider)(name, set, uniform);
    inputs[0].id = `uniform-${index}-${lane}`;
    const row = find("form").appendChild(make("div"));
    row.append(make("label", {htmlFor: inputs[0].id, textContent: name}), ...inputs);
    show(initial);
    return () => {
      show(initial);
      set(initial);
    };
  }));
  find("form").onsubmit = event => event.preventDefault();
  Object.assign(find("#reset"), {hidden: resets.length === 0, onclick: () => resets.forEach(reset => reset())});
}

function addListing(shaders, api) {
  const named = shaders.filter(shader => shader.name !== "");
  const choice = find("select");
  choice.append(...named.map(({name}) => new Option(name)));
  choice.hidden = named.length < 2;
  choice.onchange = () => { find("pre").textContent = api.codeOf(named[choice.selectedIndex]); };
  choice.onchange();
  find("summary").textContent = `The generated ${api.language}`;
  find("details").hidden = false;
}

function offerApi(name, parameter) {
  const query = new URLSearchParams(location.search);
  query.set("api", parameter);
  Object.assign(find("#other-api"), {hidden: false, href: `?${query}`, textContent: `Try ${name}`});
}
