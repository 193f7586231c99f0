// The pane of the finished shader.
const rowsOfShaderLine = index => (report.shader.origins?.[index] ?? []).map(identity => statements.get(identity).row);

const shaderListing = add(scrollerOf("shader"), "div");
const shaderLines = report.shader.lines.map((_, index) => {
  const onclick = () => isSelectingText() || selection.chooseRows("shader", rowsOfShaderLine(index));
  const line = add(shaderListing, "div", { className: "line", onclick });
  add(line, "span", { className: "number", textContent: index + 1 });
  return line;
});
if (report.shader.hasAnInstructionPerLine) {
  shaderLines.forEach((line, index) => line.append(report.shader.lines[index]));
} else {
  addCode(shaderLines, tokensOf(report.shader.lines.join("\n")));
}

byId("language").textContent = report.shader.language || "Shader";
if (shaderLines.length === 0) {
  byId("shader-note").textContent = "This dump has no finished shader, or that file has been changed since.";
} else if (report.shader.origins === null && finishedInstructions.length > 0) {
  byId("shader-note").textContent = "The dump does not say where these lines came from, so they are not linked.";
}

selection.listeners.push(() => {
  shaderLines.forEach((line, index) => selection.mark(line, rowsOfShaderLine(index)));
  if (selection.pane !== "shader") bringIntoView(shaderListing.querySelector(".chosen") ?? shaderListing.querySelector(".related"));
});
