package report

import (
	"fmt"
	"math"
	"slices"

	g "maragu.dev/gomponents"

	"gzsl/core/result"
)

const (
	mapHeight    = 292
	mostLabelled = 28 // beyond that, only classes whose names find room are marked
)

// ToneInk is the ink of a tone.
func ToneInk(tone result.Tone) Ink {
	switch tone {
	case result.SeenTone:
		return InkSeen
	case result.UnseenTone:
		return InkUnseen
	case result.HTone:
		return InkH
	}
	return InkMuted
}

// MapPoint is where a place is drawn.
func MapPoint(m *result.Map, at result.Place) Point {
	p := Plot{Left: 1, Top: 1, Width: ChartWidth - 2, Height: mapHeight - 2}
	if m.Square {
		p.Left, p.Width = (ChartWidth-p.Height)/2, p.Height
	}
	return p.At(float64(at[0])/result.MapSize, float64(at[1])/result.MapSize)
}

// MapChart draws samples as small marks, or as crosses where they are wrong, and classes as large marks with names.
func MapChart(title string, m *result.Map, focus result.Focus) g.Node {
	return SVG(ChartWidth, mapHeight, title+". "+mapText(m),
		g.If(!m.Square, Rect(0.5, 0.5, ChartWidth-1, mapHeight-1, InkRule.Stroke(1), Length("rx", 4))),
		regions(m), links(m), spots(m, focus), landmarks(m, focus.Class))
}

func mapText(m *result.Map) string {
	wrong := 0
	for _, s := range m.Spots {
		if s.Wrong {
			wrong++
		}
	}
	if wrong == 0 {
		return fmt.Sprintf("%d samples of %d classes.", len(m.Spots), len(m.Landmarks))
	}
	return fmt.Sprintf("%d samples of %d classes, of which %d are mistaken.", len(m.Spots), len(m.Landmarks), wrong)
}

func regions(m *result.Map) g.Node {
	const side = result.MapSize / result.MapCells
	var cells path
	for _, cell := range m.Regions {
		x, y := side*(cell%result.MapCells), side*(cell/result.MapCells)
		from, to := MapPoint(m, result.Place{x, y + side}), MapPoint(m, result.Place{x + side, y})
		cells.box(from.X, from.Y, to.X-from.X+0.2, to.Y-from.Y+0.2) // overlapping, so that rounding leaves no seams
	}
	return cells.node(InkUnseen.Fill(), Opacity("0.13"))
}

func links(m *result.Map) (nodes g.Group) {
	for _, tone := range []result.Tone{result.SeenTone, result.UnseenTone} {
		var lines path
		for _, l := range m.Links {
			if l.Tone == tone {
				lines.through(MapPoint(m, l.From), MapPoint(m, l.To))
			}
		}
		nodes = append(nodes, lines.node(ToneInk(tone).Stroke(0.8), Opacity("0.4")))
	}
	return nodes
}

func spots(m *result.Map, focus result.Focus) (nodes g.Group) {
	for _, faded := range []bool{true, false} {
		for _, seen := range []bool{true, false} {
			var solid, outlined path
			for _, s := range m.Spots {
				if s.Seen != seen || faded != (focus.Class != result.None && s.Class != focus.Class) {
					continue
				}
				switch at := MapPoint(m, s.At); {
				case s.Wrong:
					outlined.cross(at, 2.6)
				case s.Hollow:
					outlined.mark(at, 2.4, seen)
				default:
					solid.mark(at, 2.6, seen)
				}
			}
			strength := Opacity(map[bool]string{true: "0.25", false: "0.8"}[faded])
			nodes = append(nodes, solid.node(SideInk(seen).Fill(), strength), outlined.node(SideInk(seen).Stroke(1.1), strength))
		}
	}
	if i := slices.IndexFunc(m.Spots, func(s result.Spot) bool { return s.Row == focus.Row }); i >= 0 {
		nodes = append(nodes, Circle(MapPoint(m, m.Spots[i].At), 7, InkText.Stroke(1.5)))
	}
	return nodes
}

// room is a rectangle by its centre and its half sizes.
type room struct {
	Point
	halfWidth, halfHeight float64
}

func (r room) meets(other room) bool {
	return math.Abs(r.X-other.X) < r.halfWidth+other.halfWidth && math.Abs(r.Y-other.Y) < r.halfHeight+other.halfHeight
}

// roomFor finds a free place for a name beside its mark.
func roomFor(name string, at Point, taken []room) (room, bool) {
	half := 2 + 3.2*float64(len([]rune(name)))
	for _, offset := range []Point{{0, -15}, {0, 15}, {half + 8, 0}, {-half - 8, 0}, {half, -15}, {-half, -15}, {half, 15}, {-half, 15}} {
		r := room{Point{max(half+2, min(ChartWidth-half-2, at.X+offset.X)), at.Y + offset.Y}, half, 7}
		if r.Y > 8 && r.Y < mapHeight-8 && !slices.ContainsFunc(taken, r.meets) {
			return r, true
		}
	}
	return room{}, false
}

func landmarks(m *result.Map, selected int) g.Node {
	order, few := slices.Clone(m.Landmarks), len(m.Landmarks) <= mostLabelled
	if i := slices.IndexFunc(order, func(l result.Landmark) bool { return l.Class == selected || l.Hollow }); i > 0 {
		order[0], order[i] = order[i], order[0]
	}
	var taken []room
	for _, l := range order {
		if few {
			taken = append(taken, room{MapPoint(m, l.At), 6, 6})
		}
	}
	var marks, names g.Group
	for _, l := range order {
		at, name := MapPoint(m, l.At), Shorten(l.Name, 18)
		r, found := roomFor(name, at, taken)
		if !few && (!found || len(names) >= mostLabelled/2) {
			continue
		}
		var outline path
		outline.mark(at, 5, l.Seen)
		if l.Hollow {
			marks = append(marks, outline.node(InkPage.Fill()), outline.node(SideInk(l.Seen).Stroke(2)))
		} else {
			marks = append(marks, outline.node(InkPage.Stroke(2.5)), outline.node(SideInk(l.Seen).Fill()))
		}
		if found {
			weight := g.Attr("font-weight", map[bool]string{true: "700", false: "500"}[l.Class == selected || l.Hollow])
			taken, names = append(taken, r, room{at, 6, 6}), append(names, Label(r.X, r.Y, Middle, InkText, name, weight))
		}
	}
	return g.Group{marks, g.El("g", g.Attr("class", "haloed"), names)}
}

// MapTable says where each class lies, and how its samples fare.
func MapTable(m *result.Map) Table {
	t, samples, wrong := Table{Caption: "Classes on the map, which is 1,000 units across", Header: []string{"Class", "Kind", "Across", "Up", "Marks", "Crosses"}}, map[int]int{}, map[int]int{}
	for _, s := range m.Spots {
		if samples[s.Class]++; s.Wrong {
			wrong[s.Class]++
		}
	}
	for _, l := range m.Landmarks {
		t.Rows = append(t.Rows, append(texts(l.Name, Side(l.Seen)), count(l.At[0]), count(l.At[1]), count(samples[l.Class]), count(wrong[l.Class])))
	}
	return t
}
