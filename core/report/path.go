package report

import (
	"math"
	"strconv"

	g "maragu.dev/gomponents"
)

// path is many shapes in one element, so that a chart of thousands of marks redraws within a frame.
type path []byte

func appendCoordinate(text []byte, v float64) []byte {
	tenths := int64(math.Round(10 * v))
	if tenths < 0 {
		text, tenths = append(text, '-'), -tenths
	}
	if text = strconv.AppendInt(text, tenths/10, 10); tenths%10 != 0 {
		text = append(text, '.', byte('0'+tenths%10))
	}
	return text
}

func (p *path) command(letter byte, numbers ...float64) {
	*p = append(*p, letter)
	for i, v := range numbers {
		if i > 0 {
			*p = append(*p, ' ')
		}
		*p = appendCoordinate(*p, v)
	}
}

func (p *path) through(points ...Point) {
	letter := byte('M')
	for _, point := range points {
		p.command(letter, point.X, point.Y)
		letter = 'L'
	}
}

func (p *path) box(x, y, width, height float64) {
	p.command('M', x, y)
	p.command('h', width)
	p.command('v', height)
	p.command('h', -width)
	p.command('z')
}

// mark adds a seen class's circle or an unseen class's triangle.
func (p *path) mark(at Point, radius float64, seen bool) {
	if r := 1.25 * radius; seen {
		p.command('M', at.X-radius, at.Y)
		p.command('a', radius, radius, 0, 1, 0, 2*radius, 0, radius, radius, 0, 1, 0, -2*radius, 0)
	} else {
		p.through(Point{at.X, at.Y - r}, Point{at.X + 0.95*r, at.Y + 0.7*r}, Point{at.X - 0.95*r, at.Y + 0.7*r})
	}
	p.command('z')
}

func (p *path) cross(at Point, r float64) {
	p.through(Point{at.X - r, at.Y - r}, Point{at.X + r, at.Y + r})
	p.through(Point{at.X - r, at.Y + r}, Point{at.X + r, at.Y - r})
}

func (p *path) node(style ...g.Node) g.Node {
	return g.El("path", g.Attr("d", string(*p)), g.Group(style))
}
