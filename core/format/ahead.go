package format

import "io"

// ahead reads a source one buffer ahead on another goroutine, so that inflating
// overlaps with whatever is done to its output. Abandoning it leaks nothing:
// a goroutine lives for only one buffer.
type ahead struct {
	source io.Reader
	next   chan filled
	held   filled
	rest   []byte
}

type filled struct {
	bytes []byte
	err   error
}

// Ahead returns a reader that keeps ahead of its user.
func Ahead(source io.Reader) io.Reader {
	// Filling one lasts as long as the user's worst wait, which is for the system to zero a large page.
	const buffer = 4 << 20
	a := &ahead{source: source, next: make(chan filled, 1), held: filled{bytes: make([]byte, buffer)}}
	go a.fill(make([]byte, buffer))
	return a
}

func (a *ahead) fill(buffer []byte) {
	n, err := Filling{a.source}.Read(buffer)
	a.next <- filled{buffer[:n], err}
}

func (a *ahead) Read(p []byte) (int, error) {
	for len(a.rest) == 0 {
		if a.held.err != nil {
			return 0, a.held.err
		}
		spare := a.held.bytes
		if a.held = <-a.next; a.held.err == nil {
			go a.fill(spare)
		}
		a.rest = a.held.bytes
	}
	n := copy(p, a.rest)
	a.rest = a.rest[n:]
	return n, nil
}

// Filling reads until the buffer is full, and passes on the source's error as it is.
type Filling struct{ io.Reader }

func (f Filling) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = f.Reader.Read(p[n:])
		n += more
	}
	return n, err
}
