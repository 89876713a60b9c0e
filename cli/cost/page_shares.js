// Shares out the cost among the scripts. The data, from cost_html.cpp:
//
//   scripts     rules, iterators and loops: { name, label, file, line }
//   bodies      one run of a script: { members, statements, own, frames }. `own` is the members of an iterator itself
//   a frame     a script inside a body: { kind, script, members, statements, about, body }, for one run of the former
//   views       the frames of the entry points, by when they run
//   uncounted   the scripts of the iterators that are in no frame
//
// A box is a frame as one path reaches it. A script's cost is the sum of its boxes', in the list, in a search
// and in its details alike.

const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

function prepareBody(body) {
  body.frames.sort((a, b) => b.weight - a.weight);
  // Branches that exclude one another cost only as much as the dearest, so they share that out.
  body.room = Math.max(body.cost, body.own + sum(body.frames, frame => frame.weight));
  return body;
}

/** A View for each name, with costs as `weigh` makes them from members and statements. */
function weighViews(data, names, weigh) {
  const weighed = frame => ({ ...frame, weight: weigh(frame) });
  const bodies = data.bodies.map(body =>
    prepareBody({ cost: weigh(body), own: body.own, frames: body.frames.map(weighed).filter(frame => frame.weight > 0) }));
  return Object.fromEntries(names.map(name => [name, new View((data.views[name] ?? []).map(weighed), bodies)]));
}

const shareOf = (frame, body) => body.room > 0 ? frame.weight / body.room : 0;

/** The entry points that run in one way, and all that they lead to. */
class View {
  /** For each script's index: { cost, kinds, boxes, and where its widest box is }. */
  totals = new Map();
  #bodies;
  /** Each body before those that it leads to. */
  #order = [];
  /** The frames that close a cycle of fires. */
  #cut = new Set();
  /** For each body, the widest way into it. */
  #ways = new Map();

  constructor(entries, bodies) {
    this.#bodies = bodies;
    this.cost = sum(entries, frame => frame.weight);
    this.body = prepareBody({ cost: this.cost, own: 0, frames: entries });
    this.root = { frame: { kind: "all" }, body: this.body, cost: this.cost, path: [] };
    this.#sortBodies();
    this.#shareOut();
  }

  #bodyOf(frame) {
    return this.#cut.has(frame) ? undefined : this.#bodies[frame.body];
  }

  // Without recursion, since a chain of calls may be longer than the stack.
  #sortBodies() {
    const isOpen = new Map([[this.body, true]]);
    const stack = [{ body: this.body, next: 0 }];
    while (stack.length > 0) {
      const top = stack.at(-1);
      const frame = top.body.frames[top.next++];
      const inner = frame && this.#bodies[frame.body];
      if (!frame) {
        isOpen.set(top.body, false);
        this.#order.push(stack.pop().body);
      } else if (isOpen.get(inner)) {
        this.#cut.add(frame);
      } else if (inner && !isOpen.has(inner)) {
        isOpen.set(inner, true);
        stack.push({ body: inner, next: 0 });
      }
    }
    this.#order.reverse();
  }

  #shareOut() {
    const arrive = (map, key, from, index, share) => {
      if (!map.has(key)) map.set(key, { cost: 0, boxes: 0, widest: -1, kinds: new Set() });
      const to = map.get(key);
      to.cost = Math.min(this.cost, to.cost + from.cost * share);
      to.boxes += from.boxes;
      if (from.widest * share > to.widest) Object.assign(to, { widest: from.widest * share, from, index });
      return to;
    };
    this.#ways.set(this.body, { cost: this.cost, boxes: 1, widest: this.cost });
    for (const body of this.#order) {
      const way = this.#ways.get(body);
      body.frames.forEach((frame, index) => {
        if (this.#cut.has(frame)) return;
        arrive(this.totals, frame.script, way, index, shareOf(frame, body)).kinds.add(frame.kind);
        if (this.#bodyOf(frame)) arrive(this.#ways, this.#bodyOf(frame), way, index, shareOf(frame, body));
      });
    }
  }

  /** The scripts that stand in a frame of one of these kinds and cost something, dearest first. */
  ranking(kinds) {
    return [...this.totals]
      .filter(([, total]) => total.cost > 0 && kinds.some(kind => total.kinds.has(kind)))
      .sort(([, a], [, b]) => b.cost - a.cost)
      .map(([script]) => script);
  }

  boxesInside(box) {
    return box.inside ??= (box.body?.frames ?? []).map((frame, index) => ({
      frame, parent: box, body: this.#bodyOf(frame), path: [...box.path, index],
      cost: box.cost * shareOf(frame, box.body),
    }));
  }

  boxAt(path) {
    return path.reduce((box, index) => this.boxesInside(box)[index] ?? box, this.root);
  }

  widestBoxOf(script) {
    const path = [];
    for (let way = this.totals.get(script); way?.from; way = way.from) path.push(way.index);
    return this.boxAt(path.reverse());
  }

  /** A function that gives the share of a frame's cost that lies in or beneath one of these scripts. */
  sharesWithin(scripts) {
    const shares = new Map();
    const within = frame => scripts.has(frame.script) && !this.#cut.has(frame) ? 1
      : shares.get(frame === this.root.frame ? this.body : this.#bodyOf(frame)) ?? 0;
    for (const body of this.#order.toReversed())
      shares.set(body, sum(body.frames, frame => shareOf(frame, body) * within(frame)));
    return within;
  }
}
