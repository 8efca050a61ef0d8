"""A new required field breaks the literals and generated constructors' calls that lack it.

In each case `NEW` stands for what is added, and the lines that break end in `// breaks`.
"""

import pytest

CASES = {}

CASES["Rust"] = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": """mod user;
pub struct Point { pub x: i32, NEW }
pub struct Other { pub x: i32 }
pub enum Shape { Dot { x: i32, NEW }, Line { x: i32 } }
pub struct Rare { pub x: i32, #[cfg(windows)] NEW }
impl Point {
    fn new(x: i32) -> Self { Self { x } } // breaks
}
""",
    "src/user.rs": """use crate::{Other, Point, Rare, Shape};
type Place = Point;
fn go(p: Point, x: i32, y: i32) {
    Point { x: 1 }; // breaks
    crate::Point { x }; // breaks
    Place { x }; // breaks
    vec![Point { x }]; // breaks
    Point { x, y };
    Point { x: 1, r#y: 1 };
    Point { x: 1, ..p };
    Other { x: 1 };
    Rare { x: 1 };
    Shape::Dot { x }; // breaks
    Shape::Dot { x, y };
    Shape::Line { x };
    let Point { x } = p; // breaks
    let Point { ref x, y: z } = p;
    let Point { x, .. } = p;
    matches!(p, Point { x: 1, .. });
}
""",
    "NEW": "y: i32",
}

CASES["Go"] = {
    "go.mod": "module shop\n",
    "point.go": """package shop
type Point struct { X, Z int; NEW }
type Points []Point
type Pin struct { Point; Name string }
""",
    "user.go": """package shop
func f(p Point) {
    _ = Point{1, 2} // breaks
    _ = &Point{1, 2} // breaks
    _ = []Point{{1, 2}} // breaks
    _ = map[string]*Point{"a": {1, 2}} // breaks
    _ = Points{{1, 2}} // breaks
    _ = Point{1, 2, /* new */ 3}
    _ = Point{X: 1}
    _ = Point{}
    _ = []Point{p}
    _ = [1]Point{p}
    _ = Points{p, p}
    _ = Pin{p, "a"}
}
""",
    "NEW": "Y int",
}

CASES["TypeScript"] = {
    "point.ts": """export interface Point { x?: number; NEW }
export type Size = { x: number; NEW }
export interface Pin extends Point { name: string }
export interface Loose extends Partial<Point> { name: string }
export type Patch = Partial<Point>
export type Place = Point
export interface Line { from: Point; rest?: Patch; all?: Point[] }
export function draw(p: Point, patch?: Patch) {}
export function any<T extends Partial<Point>>(p: T) {}
export function both(p: Point): void
export function both(p: { x: number }): void
export function both(p: unknown) {}
export class Pen { constructor(p: Point) {} move(p: Point) {} }
""",
    "user.ts": """
import { Point, Size, Pin, Loose, Patch, Place, Line, any, both, Pen } from "./point"
const a: Point = { x: 1 } // breaks
const b: Size = { x: 1 } // breaks
const c: Pin = { name: "" } // breaks
const d: Place | null = {} // breaks
const e: Readonly<Point>[] = [{ x: 1 }] // breaks
const f = { x: 1 } satisfies Point // breaks
const g: Line = { from: { x: 1 } } // breaks
const h: Line = { from: a, all: [{ x: 1 }] } // breaks
function i(): Point { return { x: 1 } } // breaks
async function j(): Promise<Point> { return { x: 1 } } // breaks
new Pen({ x: 1 }) // breaks
new Pen(a).move({ x: 1 }) // breaks
const k: Point = { x: 1, "y": 2 }
const l: Point = { ...a, x: 1 }
const m: Partial<Point> = { x: 1 }
const n: Omit<Point, "y"> = { x: 1 }
const o: Patch = { x: 1 }
const p: Loose = { name: "" }
const q = { x: 1 } as Point
const r = [{ x: 1 }] as Point[]
const s = <Point>{ x: 1 }
const t: Point | { x: number } = { x: 1 }
const u: Line = { from: a, rest: { x: 1 } }
const key = "y"
const v: Point = { [key]: 1 }
// @ts-expect-error
const w: Point = { x: 1 }
const { from = {} } = h
any({ x: 1 })
both({ x: 1 })
""",
    "far.ts": """import { draw } from "./point"
draw({}) // breaks
draw({ y: 1 }, {})
""",
    "plain.js": 'import { draw } from "./point"\ndraw({ x: 1 })\n',
    "NEW": "y: number",
}

CASES["TypeScript, optional"] = {
    "point.ts": "export interface Point { x: number; NEW }\nconst a: Point = { x: 1 }\n",
    "NEW": "y?: number; go?(): void; back?: () => void; toString(): string",
}

CASES["TypeScript, a function"] = {
    "point.ts": """export interface Point { x: number; NEW }
const a: Point = { x: 1 } // breaks
const b: Point = { x: 1, go() {} }
""",
    "NEW": "go: () => void",
}

CASES["C#"] = {
    "Point.cs": """class Point {
    public Point() {}
    [SetsRequiredMembers] public Point(int x) {}
    public int X { get; set; }
    NEW
}
class Pin : Point {}
""",
    "User.cs": """class User { void Go(Point p) {
    var a = new Point { X = 1 }; // breaks
    var b = new Point(); // breaks
    Point c = new() { X = 1 }; // breaks
    var d = new Pin { X = 1 }; // breaks
    var e = new Point { X = 1, Y = 2 };
    var f = new Point(1);
    var g = p with { X = 1 };
    var h = new Point[] { p };
    var i = new List<Point> { p };
} }
""",
    "NEW": "public required int Y { get; init; }",
}

CASES["C#, not required"] = {
    "Point.cs": "class Point { NEW\nPoint Go() => new Point { };\n}",
    "NEW": "public int Y { get; init; }",
}

LOMBOK = """import lombok.*;
@AllArgsConstructor @NoArgsConstructor class All { int a; static int s; NEW }
@RequiredArgsConstructor class Needed { final int a; int b; @NonNull String c; NEW }
@Data class Plain { int a; NEW }
@Value class Fixed { int a; int b = 1; NEW }
@Data class Own { int a; Own(int a) {} NEW }
@AllArgsConstructor class Both { int a; Both(String a) {} NEW }
class User { void go() {
    new All(1); {all}
    new All();
    new Needed(1, ""); {needed}
    new Plain(); {needed}
    new Fixed(1); {all}
    new Own(1);
    new Both("");
} }
"""
for field, broken in {
    "int y;": ["{all}"],
    "private final int y;": ["{all}", "{needed}"],
    "@NonNull String y;": ["{all}", "{needed}"],
    "final int y = 1; static int z;": [],
}.items():
    text = LOMBOK
    for mark in ("{all}", "{needed}"):
        text = text.replace(mark, "// breaks" if mark in broken else "")
    CASES[f"Lombok: {field}"] = {"All.java": text, "NEW": field}


@pytest.mark.parametrize("name", CASES)
def test_what_a_new_field_breaks(diff, name):
    files = dict(CASES[name])
    added = files.pop("NEW")
    before = {
        path: text.replace("#[cfg(windows)] NEW", "").replace("NEW", "")
        for path, text in files.items()
    }
    after = {path: text.replace("NEW", added) for path, text in files.items() if "NEW" in text}
    answer = diff(before, after, limit=50)
    assert {(row["file"], row["line"]) for row in answer.get("broken", ())} == {
        (path, number)
        for path, text in files.items()
        for number, line in enumerate(text.lstrip().split("\n"), 1)
        if line.endswith("// breaks")
    }


def test_a_literal_with_a_renamed_field_is_reported_once(diff):
    point = "pub struct Point {{ {}: i32 }}\nfn a() {{ Point {{ x: 1 }}; }}\n"
    answer = diff({"lib.rs": point.format("x")}, {"lib.rs": point.format("z")})
    assert [row["problem"] for row in answer["broken"]] == [
        "`Point.x` is gone: it is now `Point.z`"
    ]


def test_a_renamed_field_spares_a_literal_without_keys(diff):
    point = "package a\ntype Point struct {{ {} int }}\nvar p = Point{{1}}\n"
    assert not diff({"a.go": point.format("X")}, {"a.go": point.format("Z")}).get("broken")


def test_the_row_names_the_field(diff):
    point = "interface Point {{ x: 1; {} }}\nconst p: Point = {{ x: 1 }}\n"
    (row,) = diff({"a.ts": point.format("")}, {"a.ts": point.format("y: 1")})["broken"]
    assert row["problem"] == "This `Point` lacks the required field `y`"


def test_a_literal_that_names_its_type_is_surely_broken(diff):
    point = "pub struct Point {{ x: i32, {} }}\nfn a() {{ Point {{ x: 1 }}; }}\n"
    assert diff({"lib.rs": point.format("")}, {"lib.rs": point.format("y: i32")})["risk"] == "high"
