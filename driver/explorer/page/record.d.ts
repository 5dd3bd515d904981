// The types of the data in the page. ../record.h says what the fields mean. An index or an id is -1
// where there is none.

interface SourceLine { id: number; file: string; number: number; text: string }
interface BlockFacts {
  successors: number[];
  loop: number;
  outerLoop: number;
  dominator: number;
  hasCopiedJump: boolean;
}
interface Row {
  key: number;
  text: string;
  lines: number[];
  place: number;
  names?: Record<string, number>;
  block?: BlockFacts;
  isDead?: boolean;
}
interface Remark { wasDone: boolean; line: number; place: number; key: number; text: string }
interface Stage { pass: string; purpose: string; listing: number[]; remarks: Remark[] }
interface AssemblyLine { text: string; key: number }

interface Resource { name: string; units: number }
interface ResourceUse { resource: number; cycles: number; units: number }
interface Operation {
  text: string;
  line: number;
  latency: number;
  start: number;
  plainStart: number;
  uses: ResourceUse[];
}
interface Dependence {
  from: number;
  to: number;
  latency: number;
  distance: number;
  isThroughMemory: boolean;
  isCritical: boolean;
}
interface Loop {
  header: string;
  line: number;
  wasPipelined: boolean;
  verdict: string;
  machine: string;
  resources: Resource[];
  operations: Operation[];
  dependences: Dependence[];
  resourceBound: number;
  recurrenceBound: number;
  initiationInterval: number;
  whyNotShorter: string;
  isInOrder: boolean;
  cyclesAsItIs: number;
}

interface Interference {
  values: { id: number; name: string; registerClass: number }[];
  edges: number[][];
  affinities: number[][];
  isTooLarge: boolean;
}

interface Lane { name: string; isSlot: boolean; isCalleeSaved: boolean }
interface LiveRange { lane: number; value: number; name: string; from: number; to: number }
interface Point { pressure: number[]; clobberedLanes: number[]; reasons: string[] }
interface Cost { kind: string; count: number; weight: number }
interface Allocation {
  allocator: string;
  isChosen: boolean;
  failure: string;
  listing: number[];
  points: Point[];
  registerCounts: number[];
  lanes: Lane[];
  ranges: LiveRange[];
  costs: Cost[];
}

interface FunctionRecord {
  name: string;
  position: string;
  size: number;
  source: SourceLine[];
  rows: Row[];
  stages: Stage[];
  assembly: AssemblyLine[];
  whyNoAssembly: string;
  loops: Loop[];
  interference: Interference;
  allocations: Allocation[];
}
interface PageRecord { title: string; functions: FunctionRecord[] }

/** The part of the layout library that the page uses. */
declare namespace dagre {
  interface Point { x: number; y: number }
  interface Box extends Point { width: number; height: number }
  function layout(graph: graphlib.Graph): void;
  namespace graphlib {
    class Graph {
      constructor(options: { compound: boolean; multigraph: boolean });
      setGraph(options: object): void;
      setNode(id: string, size: object): void;
      setParent(id: string, parent: string): void;
      setEdge(from: string, to: string, label: object, name: string): void;
      node(id: string): Box;
      edge(from: string, to: string, name: string): Point & { points: Point[] };
      graph(): { width: number; height: number };
    }
  }
}
