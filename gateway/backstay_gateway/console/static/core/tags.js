// A function for each element: `p({ class: "note" }, "Some ", b("text"))`. A string is always text, never markup.
// Vue's templates are not used, as compiling them needs `eval`.

const areAttributes = (value) => value?.constructor === Object && !Vue.isVNode(value);

function element(name, given) {
  const attributes = areAttributes(given[0]) ? given.shift() : null;
  return Vue.h(name, attributes, given);
}

export const tags = new Proxy(
  {},
  {
    get:
      (_, name) =>
      (...given) =>
        element(name, given),
  },
);
