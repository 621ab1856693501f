// The call tree of each task, as a flame graph that grows downwards.

function buildCallTree(run) {
  const node = (name, task, parent) => ({ name, task, parent, children: new Map(), calls: 0, cycles: 0, ticks: 0 });
  const child = (parent, key, name, task) => {
    if (!parent.children.has(key)) parent.children.set(key, node(name, task, parent));
    return parent.children.get(key);
  };
  const root = node('whole run', null, null), nodes = [];
  for (const [parent, routine, task, calls, cycles, ticks] of run.calls) {
    const above = nodes[parent]?.task === task ? nodes[parent] : child(root, task, run.taskName(task), task);
    const here = child(above, routine, run.figures.functions[routine].name, task);
    nodes.push(here);
    here.calls += calls;
    for (let holder = here; holder; holder = holder.parent) {
      holder.cycles += cycles;
      holder.ticks += ticks;
    }
  }
  return root;
}

function showFlame(run) {
  const ROW = 20, THINNEST = 0.0015;
  const root = buildCallTree(run), graph = byId('flame'), measure = byId('measure');
  let focus = root;

  function draw() {
    const size = (node) => node[measure.value], boxes = [];
    let rows = 0;
    const box = (node, row, left, width) => {
      const colour = run.colours[node.task] ?? '#a3abb8';
      const background = node.parent?.parent ? `color-mix(in srgb, ${colour} ${row % 2 ? 72 : 58}%, white)` : colour;
      const style = { top: `${row * ROW}px`, left: `${100 * left}%`, width: `${100 * width}%`, background };
      rows = Math.max(rows, row + 1);
      boxes.push(addTip(make('div', { style, onclick: () => { focus = node; draw(); } }, node.name), () => [
        node.name, `${percent(size(node) / size(root))} of the run`, `${count(node.cycles)} cycles`,
        run.isLynx && run.time(node.ticks), node.calls > 0 && many(node.calls, 'call', 'calls')]));
    };
    const descend = (node, row, left) => {
      const width = size(node) / size(focus);
      if (!(width >= THINNEST)) return;
      box(node, row, left, width);
      for (const child of [...node.children.values()].sort((a, b) => size(b) - size(a))) {
        descend(child, row + 1, left);
        left += size(child) / size(focus);
      }
    };
    const ancestors = [];
    for (let node = focus.parent; node; node = node.parent) ancestors.unshift(node);
    ancestors.forEach((node, row) => box(node, row, 0, 1));
    descend(focus, ancestors.length, 0);
    graph.replaceChildren(...boxes);
    graph.style.height = `${rows * ROW}px`;
  }

  measure.hidden = !run.isLynx;
  measure.onchange = draw;
  draw();
}
