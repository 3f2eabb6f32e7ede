// What the Rust beside this folder writes for the page, and the page's own shared types.

/** An index into the summary's columns. */
type Test = number;
type Child = Node | string | false | null | undefined | Child[];
type Filter = Partial<Record<"q" | "status" | "compiler" | "device" | "case" | "finding" | "disagreement", string>>;
type Standing = "unjudged" | "fine" | "warning" | "known" | "unexpected";

interface Summary {
  answer: "causes" | "charts" | "inspections" | "screenshot";
  statuses: string[];
  per_file: Record<"tests" | "builds", number>;
  devices: Device[];
  builds: Build[];
  tails: string[];
  texts: [description: string, advice: string[]][];
  standings: Standing[];
  outcomes: Outcome[];
  columns: Record<"build" | "tail" | "device" | "outcome", number[]>;
}

interface Device {
  name: string;
  label: string;
  driver: string | null;
}

interface Build {
  prefix: string;
  compiler: string;
  texts: number;
  record: number | null;
}

interface Outcome {
  cause: number;
  status: string;
  headline: string;
  picture: string;
  words: string;
  baseline_outcome: string;
  behaviour: string | null;
}

interface TestResult {
  name: string;
  compiler: string;
  device: string;
  stage?: string;
  drawn?: false;
  ending?: string;
  remark?: string;
  flake?: string;
  fault?: string;
  second_fault?: string;
  particulars?: string;
  also?: string[];
  unseen?: string[];
  colour?: string;
  place?: string;
  alpha?: string;
  account?: string[];
  blame?: string;
  evidence?: string;
  finding?: { id: string; summary: string; workaround: string };
  rules?: string[];
  message?: string;
  warnings?: string[];
  validation?: { id: string; text: string }[];
  max_error?: number;
  chart?: Record<string, string>;
  follows?: string;
  log?: string;
  images?: Images;
}

interface Images {
  expected: string;
  actual: string;
  diff: string;
  values?: string;
  explained?: string;
  located?: string;
  taken?: string;
}

interface Values {
  width: number;
  height: number;
  /** The worst of the stored pixels. */
  start: number;
  scale: number;
  nan: number;
  planes: Record<"pixel" | "actual" | "exact" | "below" | "above" | "codes" | "outside", number[][]>;
}

interface BuildRecord {
  description?: string;
  file: string;
  source: string;
  includes?: Record<string, string>;
  commands: string[];
  log?: string;
  spirv?: string;
  disassembly: string | null;
  findings?: Finding[];
  advice?: string[];
  sound?: { label: string; spirv: string };
  sound_disassembly: string | null;
}

interface Finding {
  rule: string;
  explanation: string;
  index: number;
  location: { file: string; line: number } | null;
}
