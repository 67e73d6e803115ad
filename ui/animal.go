package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/report"
)

// anatomy is where an animal's parts are, in a picture 120 wide and 100 high, facing right.
type anatomy struct {
	traits         []string
	body, head     report.Point
	length, girth  float64 // the body's radii
	shoulder, rump report.Point
}

const ground = 94

func (n anatomy) has(trait string) bool { return slices.Contains(n.traits, trait) }

func (n anatomy) hasFins() bool { return n.has("swims") && !n.has("wings") && !n.has("hooves") }

func newAnatomy(traits []string) anatomy {
	n := anatomy{traits: traits, body: report.Point{X: 54, Y: 68}, length: 22, girth: 11}
	if n.has("large") {
		n.length, n.girth, n.body.Y = 28, 14, 64
	}
	if n.has("hooves") {
		n.body.Y -= 6
	} else if n.has("swims") {
		n.body.Y = 82 - n.girth/2
	}
	n.shoulder, n.rump = report.Point{X: n.body.X + n.length - 8, Y: n.body.Y - 2}, report.Point{X: n.body.X - n.length + 2, Y: n.body.Y - 4}
	n.head = report.Point{X: n.shoulder.X + 14, Y: n.body.Y - 20}
	switch {
	case n.has("long neck"):
		n.head.Y = n.body.Y - 40
	case n.hasFins():
		n.head.Y = n.body.Y - 2
	case !n.has("hooves") && !n.has("wings"):
		n.head.Y = n.body.Y - 13
	}
	return n
}

// limb is a path from a point, drawn with a round pen of some width.
type limb struct {
	from  report.Point
	path  string
	width float64
}

func (l limb) node(extra float64) g.Node {
	return g.El("path", g.Attr("d", "M"+report.Coordinate(l.from.X)+" "+report.Coordinate(l.from.Y)+l.path), report.Length("stroke-width", l.width+extra))
}

func shift(p report.Point, x, y float64) report.Point { return report.Point{X: p.X + x, Y: p.Y + y} }

func towards(from, to report.Point) string {
	return fmt.Sprintf("l%.1f %.1f", to.X-from.X, to.Y-from.Y)
}

// feet are where the legs meet the ground.
func (n anatomy) feet() (feet []report.Point) {
	places := []float64{-0.72, -0.42, 0.42, 0.72}
	if n.has("swims") && !n.has("hooves") {
		return nil
	} else if n.has("wings") && !n.has("hooves") {
		places = []float64{-0.15, 0.2}
	}
	for _, share := range places {
		feet = append(feet, report.Point{X: n.body.X + share*n.length, Y: ground - 2})
	}
	return feet
}

// silhouette is the parts that share one outline.
func (n anatomy) silhouette() []limb {
	neck, leg, half := 11.0, 4.5, n.length-n.girth
	if n.has("wings") {
		neck, leg = 6, 1.5
	}
	parts := []limb{{shift(n.body, -half, 0), fmt.Sprintf("h%.0f", 2*half), 2 * n.girth}, {n.shoulder, towards(n.shoulder, n.head), neck}}
	for _, foot := range n.feet() {
		parts = append(parts, limb{foot, fmt.Sprintf("V%.0f", n.body.Y), leg})
	}
	switch {
	case n.hasFins():
		parts = append(parts, limb{shift(n.head, -6, 2), "h8", 1.4 * n.girth}, limb{shift(n.rump, 4, 4), "l-14 -6m0 0l-8 -7m8 7l-10 2", 5}, limb{shift(n.body, 2, -n.girth+2), "l-6 -8", 5})
	case n.has("wings"):
		parts = append(parts, limb{n.head, "h2", 11}, limb{n.rump, "l-7 -4", 7})
	default:
		parts = append(parts, limb{n.head, "h2", 14}, limb{n.head, "l11 4", 9}, limb{shift(n.head, -2, -5), "l-2 -6", 3}, limb{n.rump, "l-6 -2", 3})
	}
	if n.has("long tail") {
		parts = append(parts, limb{n.rump, "c-14 -6 -8 16 -22 16", 3})
	}
	for tuft := 0; tuft < 14 && n.has("shaggy"); tuft++ {
		sin, cos := math.Sincos(2 * math.Pi * float64(tuft) / 14)
		parts = append(parts, limb{shift(n.body, (n.length-2)*cos, n.girth*sin), "h0", 10})
	}
	return parts
}

// markings are drawn in ink, over the coat.
func (n anatomy) markings() []limb {
	inked := []limb{{shift(n.head, 3, -1), "h0", 2.6}}
	add := func(trait string, limbs ...limb) {
		if n.has(trait) {
			inked = append(inked, limbs...)
		}
	}
	for i := range 7 {
		along := (float64(i) - 3) / 4 * n.length
		reach := math.Sqrt(n.girth*n.girth - math.Pow(max(0, math.Abs(along)-n.length+n.girth), 2))
		add("stripes", limb{shift(n.body, along, 1-reach), fmt.Sprintf("q-3 %.1f 0 %.1f", 0.7*reach, 1.4*reach), 2.6})
		add("spots", limb{shift(n.body, along, reach*[]float64{-0.4, 0.1, -0.55, 0.15}[i%4]), "h0", 4.4}, limb{shift(n.body, 0.85*along+2, reach*0.6), "h0", 2.6})
	}
	for _, foot := range n.feet() {
		add("hooves", limb{shift(foot, -1, 1), "h2.5", 5.5})
	}
	tufts := int(math.Hypot(n.head.X-n.shoulder.X, n.head.Y-n.shoulder.Y) / 4)
	for i := range tufts {
		share := (float64(i) + 1.5) / float64(tufts+1)
		add("mane", limb{shift(n.shoulder, share*(n.head.X-n.shoulder.X)-6, share*(n.head.Y-n.shoulder.Y)-3), "l-4 -4", 2.8})
	}
	add("horns", limb{shift(n.head, 1, -7), "q0 -8 -7 -11m11 12q2 -8 -3 -13", 2.2})
	add("hunts", limb{shift(n.head, 0, -5), "l6 2.5", 1.6})
	add("wings", limb{shift(n.head, 8, -1.5), "l6 2.5l-6 1.5z", 2.2})
	return inked
}

// animal draws a creature from its attributes alone.
func animal(name string, traits []string) g.Node {
	n := newAnatomy(traits)
	layer := func(class string, limbs []limb, extra float64) g.Node {
		return g.El("g", h.Class(class), g.Map(limbs, func(l limb) g.Node { return l.node(extra) }))
	}
	return g.El("svg", h.Class("animal"), g.Attr("viewBox", "0 0 120 100"), h.Role("img"), h.Aria("label", strings.TrimSuffix(name+": "+strings.Join(traits, ", "), ": ")),
		layer("ink", n.silhouette(), 3), layer("coat", n.silhouette(), 0), layer("ink", n.markings(), 0),
		g.If(n.has("wings"), layer("pale", []limb{{shift(n.body, 10, -2), "q-2 -20 -30 -24q0 7 6 10q-3 3 3 7q-1 4 7 9z", 1.5}}, 0)),
		g.If(n.has("hunts"), layer("pale", []limb{{shift(n.head, 5, 5), "l2 7l2 -6.5zm4.5 0.5l2 6l2 -6z", 1}}, 0)),
		g.If(n.has("swims"), layer("water", []limb{{report.Point{X: 10, Y: 88}, "q5 -5 10 0" + strings.Repeat("t10 0", 9), 2}}, 0)),
	)
}
