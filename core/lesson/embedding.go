package lesson

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/embed"
	"gzsl/core/example"
	"gzsl/core/internal/linalg"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/result"
	"gzsl/core/setting"
)

// The radii of the dial's rings, as shares of the map.
const (
	pictureRing = 0.44
	captionRing = 0.27
)

func onDial(direction []float32, ring float64) result.Place {
	return result.Place{int(result.MapSize * (0.5 + ring*float64(direction[0]))), int(result.MapSize * (0.5 + ring*float64(direction[1])))}
}

// embedding trains only as far as the reader has asked, and keeps each frame.
func embedding(_ context.Context, world example.World) (experimentRun, error) {
	const stepsInFrame = 3
	world.Quirk, world.Noise = 0.4, 1.2
	z, err := newZoo(world)
	if err != nil {
		return nil, err
	}
	pairs, err := world.Pairs()
	if err != nil {
		return nil, err
	}
	settings := embed.NewSettings(setting.Values{"size": setting.Number(2), "hidden": setting.Number(32), "batch": setting.Number(48), "rate": setting.Number(0.004), "margin": setting.Number(0.5), "hardest": setting.Number(48)}, world.Features)
	session, err := embed.NewSession(pairs, settings, world.Seed)
	if err != nil {
		return nil, err
	}
	e := z.exhibit(5, "horse", "sheep", "wolf", "whale", "duck", "zebra", "goat", "leopard", "orca", "swan")
	var frames []*result.Map
	var angles [2][]float64 // unseen, and seen
	return func(v syllabus.Values) (result.Scene, error) {
		now := v["time"]
		for len(frames) <= now {
			for step := max(0, len(frames)-1) * stepsInFrame; step < len(frames)*stepsInFrame; step++ {
				session.Step(step)
			}
			m, unseen, seen := e.dial(session)
			frames, angles[0], angles[1] = append(frames, m), append(angles[0], unseen), append(angles[1], seen)
		}
		return result.Scene{
			Says:    fmt.Sprintf("After %d steps, seen pictures are %.0f° from their captions, and unseen ones %.0f°.", now*stepsInFrame, angles[1][now], angles[0][now]),
			Reached: now == syllabus.Frames,
			Panels: []result.Panel{
				{Title: "The shared dial", Map: frames[now], Caption: "Solid marks are test pictures, and hollow ones their captions."},
				{Title: "Mean angle between picture and caption, °", Lines: &result.Lines{Left: "start", Right: "end", High: 120, Length: syllabus.Frames + 1, Traces: []result.Trace{
					{Label: "unseen", Tone: result.UnseenTone, Values: angles[0][:now+1], Dashed: true}, {Label: "seen", Tone: result.SeenTone, Values: angles[1][:now+1]},
				}}},
			},
		}, nil
	}, nil
}

// dial draws each shown picture with its first caption, and measures the mean angle to all its captions.
func (e exhibit) dial(session *embed.Session) (m *result.Map, unseen, seen float64) {
	var rows []int
	for _, i := range e.shown {
		rows = append(rows, e.test[i])
	}
	pictures, captions := session.Embed(rows)
	each, sums, counts := captions.Rows/len(rows), map[bool]float64{}, map[bool]float64{}
	m = &result.Map{Square: true}
	for i, class := range e.labels(rows) {
		picture := result.Spot{At: onDial(pictures.Row(i), pictureRing), Class: class, Seen: e.Seen[class]}
		caption := result.Spot{At: onDial(captions.Row(i*each), captionRing), Class: class, Seen: picture.Seen, Hollow: true}
		m.Spots, m.Links = append(m.Spots, picture, caption), append(m.Links, result.Link{From: picture.At, To: caption.At, Tone: result.SideTone(picture.Seen)})
		if !slices.ContainsFunc(m.Landmarks, func(l result.Landmark) bool { return l.Class == class }) {
			m.Landmarks = append(m.Landmarks, result.Landmark{Spot: picture, Name: e.Classes.Names[class]})
		}
		for k := range each {
			sums[picture.Seen] += math.Acos(max(-1, min(1, float64(linalg.Dot(pictures.Row(i), captions.Row(i*each+k)))))) * 180 / math.Pi
			counts[picture.Seen]++
		}
	}
	return m, sums[false] / counts[false], sums[true] / counts[true]
}
