// A loop's first iterations against time, as it was and with its modulo schedule.

const FEWEST_ITERATIONS_DRAWN = 4;
// In the units of drawing.js.
const TIME_WIDTH = 520;
const TIME_MARGIN = 100;
const LETTER_HEIGHT = 14;
const WIDEST_CYCLE = 26;

/**
 * @param {Loop} loop @param {number[]} starts Within an iteration. @param {number} period
 * @param {{count: number, cycleWidth: number, top: number}} layout
 */
function drawRun(loop, starts, period, { count, cycleWidth, top }) {
  const byCycle = groupBy(upTo(starts.length), index => starts[index]);
  const hasLetters = cycleWidth >= CHARACTER_WIDTH + 2;
  const cellHeight = hasLetters ? LETTER_HEIGHT : LETTER_HEIGHT / 2;
  const height = cellHeight * Math.max(2, ...[...byCycle.values()].map(group => group.length));
  const length = Math.max(...starts) + 1;
  const lanes = upTo(count).map(iteration => {
    const [left, y] = [iteration * period * cycleWidth, top + iteration * (height + 4)];
    return svg("g", { class: "iteration" },
      svg("text", { x: -TIME_MARGIN, y: y + height / 2, class: "name" }, `iteration ${iteration}`),
      svg("rect", { x: left, y, width: length * cycleWidth, height, class: "span" }),
      [...byCycle].flatMap(([cycle, group]) => group.map((index, place) => {
        const cell = { x: left + cycle * cycleWidth, y: y + place * cellHeight };
        return svg("g", {}, svg("title", {}, loop.operations[index].text),
          svg("rect", { ...cell, width: cycleWidth, height: cellHeight, class: "start" }),
          hasLetters && svg("text", { x: cell.x + cycleWidth / 2, y: cell.y + cellHeight / 2 },
            letterOf(index)));
      })));
  });
  return { lanes, bottom: top + count * (height + 4) };
}

/** @param {Loop} loop */
function drawIterations(loop) {
  const { operations, initiationInterval, cyclesAsItIs, isInOrder } = loop;
  const runs = [{ title: loop.wasPipelined ? "Before" : "As it is", period: cyclesAsItIs,
                  starts: operations.map(each => each.plainStart) }];
  if (loop.wasPipelined) {
    runs.push({ title: "After", period: initiationInterval,
                starts: operations.map(each => each.start) });
  }
  const count = Math.max(FEWEST_ITERATIONS_DRAWN,
    ...loop.wasPipelined ? operations.map((_, index) => stageOf(loop, index) + 1) : []);
  const cycles = Math.max(
    ...runs.map(({ period, starts }) => (count - 1) * period + Math.max(...starts) + 1));
  const cycleWidth = Math.min(WIDEST_CYCLE, TIME_WIDTH / cycles);
  let top = 0;
  const groups = runs.map(({ title, period, starts }) => {
    const heading = svg("text", { x: -TIME_MARGIN, y: top + ROW_HEIGHT / 2, class: "name title" },
      `${title}: an iteration starts every ${counted(Number(period.toFixed(1)), "cycle")}`);
    const run = drawRun(loop, starts, period, { count, cycleWidth, top: top + ROW_HEIGHT });
    top = run.bottom + ROW_HEIGHT / 2;
    return svg("g", { class: "run-in-time" }, heading, run.lanes);
  });
  const step = 5 * Math.ceil(cycles / 50);
  const ticks = upTo(Math.ceil(cycles / step)).map(tick =>
    svg("text", { x: (tick * step + 0.5) * cycleWidth, y: top }, tick * step));
  const frame = { x: -TIME_MARGIN, y: 0, height: top + ROW_HEIGHT / 2,
                  width: TIME_MARGIN + Math.max(cycles * cycleWidth, TIME_WIDTH / 2) };
  return figure("iterations", "Iterations in time",
    "A mark is the cycle in which an instruction starts." + (isInOrder ? ""
      : " This processor runs out of order, so the plain loop's times are an estimate, and it " +
        "may run the kernel faster than its schedule."),
    diagram([frame], 0, groups, svg("text", { x: -TIME_MARGIN, y: top, class: "name" }, "cycle"),
      ticks));
}
