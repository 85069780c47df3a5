// A picture to walk: the subsystems, or what surrounds one definition. D3 lays it out, and each node is a link.

import { address } from "../core/address.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { card, choice, empty, note, paged } from "../parts/layout.js";
import { counted, lastPart, place } from "../parts/text.js";
import { caveat, symbolOf, useWorkspace } from "./workspace.js";

const { a, circle, code, div, g, h2, path, rect, section, svg, text, title } = tags;
const BOX = { width: 196, height: 40, column: 232, row: 48, letters: 25 };
const RING = { radius: 170, label: 290, row: 42, letters: 38 };
const MARGIN = 12;
const SMALLEST = 0.82;
const MOST_MEMBERS = 200;
const DEPTHS = [
  ["", "1 step"],
  ["2", "2 steps"],
  ["3", "3 steps"],
];

/** D3 is no module, so it needs a script element. The page's policy allows that only through a named rule. */
function loadD3() {
  const rule = { createScriptURL: () => new URL("../libraries/d3.js", import.meta.url).href };
  const src = (window.trustedTypes?.createPolicy("library", rule) ?? rule).createScriptURL("");
  return new Promise((onload, fail) => {
    const onerror = () => fail(new Error("The graph's library could not be fetched. Reload the page."));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

const d3Loaded = loadD3();
const endOf = (words, letters) => (words.length > letters ? `…${words.slice(1 - letters)}` : words);
const startOf = (words, letters) => (words.length > letters ? `${words.slice(0, letters - 1)}…` : words);

function picture(name, [left, top, right, bottom], content) {
  const [width, height] = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const viewBox = `${left - MARGIN} ${top - MARGIN} ${width} ${height}`;
  // It shrinks a little to fit. Past that it scrolls, and starts with its centre in view.
  const style = { maxWidth: `${width}px`, minWidth: `${width * SMALLEST}px` };
  const onVnodeMounted = ({ el }) => (el.scrollLeft = (el.scrollWidth * (MARGIN - left)) / width - el.clientWidth / 2);
  const drawing = svg({ viewBox, style, role: "group", "aria-label": name }, content);
  return div({ class: "picture", key: name, onVnodeMounted }, drawing);
}

/** Two trees with one root: to its left what uses it, and to its right what it uses. */
function surroundings({ title: name, nodes, links }, hrefOf) {
  const points = new Map();
  for (const [side, parent, child] of [
    [-1, "target", "source"],
    [1, "source", "target"],
  ]) {
    const branch = (index) => ({
      index,
      children: links
        .filter((link) => link[parent] === index && Math.sign(nodes[link[child]].depth) === side)
        .map((link) => branch(link[child])),
    });
    const layout = d3.layout
      .tree()
      .nodeSize([BOX.row, BOX.column])
      .separation(() => 1);
    for (const { index, x, y } of layout.nodes(branch(0))) points.set(index, { x: side * y, y: x });
  }
  const sideways = d3.svg.diagonal().projection(({ x, y }) => [y, x]);
  const edge = (index, side) => ({ x: points.get(index).y, y: points.get(index).x + (side * BOX.width) / 2 });
  const line = ({ source, target }) =>
    path({ class: "link", d: sideways({ source: edge(source, 1), target: edge(target, -1) }) });
  const box = ([index, { x, y }]) => {
    const node = nodes[index];
    // A member's class goes on the second line, which would otherwise have its file.
    const [, owner, own = node.name] = /^([^(]*)\.([^.(]+.*)$/.exec(node.kind === "file" ? "" : node.name) ?? [];
    return a(
      { class: ["node", { centre: !index }], href: hrefOf(node, !index) },
      title(`${node.name}\n${place(node)}`),
      g(
        { transform: `translate(${x - BOX.width / 2} ${y - BOX.height / 2})` },
        rect({ width: BOX.width, height: BOX.height, rx: 7 }),
        text({ x: 10, y: 17 }, startOf(own, BOX.letters)),
        text({ x: 10, y: 32, class: "where" }, endOf(owner ?? lastPart(place(node)), BOX.letters + 5)),
      ),
    );
  };
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) =>
    d3.extent([...points.values()], (point) => point[axis]),
  );
  const bounds = [left - BOX.width / 2, top - BOX.height / 2, right + BOX.width / 2, bottom + BOX.height / 2];
  return picture(name, bounds, [links.map(line), [...points].map(box)]);
}

/** A ring with the labels outside, so that none can cover another. */
function subsystems({ nodes, links }, hrefOf, lit) {
  const rows = Math.ceil(nodes.length / 2);
  const half = Math.max((rows * RING.row) / 2, RING.radius);
  const size = d3.scale
    .sqrt()
    .domain([0, d3.max(nodes, (node) => node.files)])
    .range([3, 15]);
  const weight = d3.scale
    .sqrt()
    .domain([0, d3.max(links, (link) => link.weight) ?? 1])
    .range([0.4, 7]);
  const points = nodes.map((_, index) => {
    const y = half * ((2 * Math.floor(index / 2) + 1) / rows - 1);
    return { x: (index % 2 ? 1 : -1) * RING.radius * Math.sqrt(1 - 0.8 * (y / half) ** 2), y };
  });
  const line = (link) => {
    const [from, to] = [points[link.source], points[link.target]];
    const d = `M${from.x} ${from.y}Q0 ${(from.y + to.y) / 4} ${to.x} ${to.y}`;
    const isLit = [link.source, link.target].includes(lit.value);
    return path({ class: ["link", isLit ? "lit" : "faint"], d, "stroke-width": weight(link.weight) });
  };
  const dot = (node, index) => {
    const [, folder, leaders] = /^(.*) \((.*)\)$/.exec(node.name) ?? ["", "", node.name];
    const label = index % 2 ? { x: 22 } : { x: -22, "text-anchor": "end" };
    const [light, dim] = [() => (lit.value = index), () => (lit.value = null)];
    return a(
      { class: "node", href: hrefOf(node), onPointerenter: light, onFocus: light, onPointerleave: dim, onBlur: dim },
      title(node.name),
      g(
        { transform: `translate(${points[index].x} ${points[index].y})` },
        circle({ r: size(node.files) }),
        text({ ...label, y: -2 }, startOf(leaders, RING.letters)),
        text(
          { ...label, y: 13, class: "where" },
          startOf(`${counted(node.files, "file")} ${folder && `in ${folder}`}`, RING.letters + 6),
        ),
      ),
    );
  };
  const reach = RING.radius + RING.label;
  return picture("Subsystems", [-reach, -half, reach, half], [links.map(line), nodes.map(dot)]);
}

export const Graph = {
  setup() {
    const workspace = useWorkspace();
    const library = load(() => d3Loaded);
    const lit = Vue.ref(null);
    const diagram = workspace.load(() => {
      const { name: symbol, depth = 1, id } = address.query;
      return !id && ["graphify_picture", { symbol, depth }];
    });
    const members = workspace.load(() => {
      const community_id = address.query.id;
      return community_id && ["graphify_community", { community_id, limit: MOST_MEMBERS }];
    });

    const walkTo = (node, isCentre) =>
      workspace.href(isCentre ? "code/symbol" : "code/graph", {
        name: symbolOf(node),
        depth: !isCentre && address.query.depth,
      });
    const allSubsystems = () => a({ class: "button", href: workspace.href("code/graph") }, "All subsystems");

    function drawn(reply) {
      const [first] = reply.nodes;
      if (!first)
        return empty("The graph is empty", "This workspace has no source file in a language that the graph reads.");
      if (first.depth === undefined) {
        const hrefOf = (node) => workspace.href("code/graph", { id: String(node.community_id) });
        const legend = "Files that use each other, grouped. Choose one to see what is in it.";
        return card("Subsystems", note(`${legend} ${reply.note ?? ""}`), subsystems(reply, hrefOf, lit));
      }
      return section(
        { class: "card" },
        div(
          { class: "row apart" },
          h2(code(first.name)),
          div(
            { class: "row" },
            choice("Depth", "depth", DEPTHS),
            a({ class: "button", href: walkTo(first, true) }, "Read it"),
            allSubsystems(),
          ),
        ),
        note(
          `What uses it is on the left, and what it uses on the right. Choose a box to walk on. ${reply.note ?? ""}`,
        ),
        surroundings(reply, walkTo),
      );
    }

    const subsystem = ({ results, note: about }) =>
      section(
        { class: "card" },
        div({ class: "row apart" }, h2("Subsystem"), allSubsystems()),
        caveat(about),
        paged(results, 25, (shown) => workspace.rows(shown, symbolOf, "code/graph")),
      );

    return () =>
      workspace.render(() =>
        address.query.id ? loaded(members, subsystem) : loaded(library, () => loaded(diagram, drawn)),
      );
  },
};
