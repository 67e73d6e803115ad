package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"gzsl/core/lesson/syllabus"
)

// answerTime is the milliseconds from a script's action until a part of the page has changed.
func (b *tab) answerTime(action, watched string) float64 {
	b.Helper()
	return evaluate[float64](b, `new Promise((done) => {
		const state = () => `+element(watched)+`?.innerHTML, before = state(), start = performance.now();
		const watcher = new MutationObserver(() => { if (state() && state() !== before) { watcher.disconnect(); done(performance.now() - start) } });
		watcher.observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true});
		`+action+`;
	})`)
}

// slide moves a slider between a quarter and three quarters, and reports the median time to an answer.
func (b *tab) slide(bench *testing.B, slider, watched string) {
	var times []float64
	for bench.Loop() {
		times = append(times, b.answerTime("const e = "+element(slider)+`; e.value = e.max * (e.value < e.max / 2 ? 0.75 : 0.25);
			e.dispatchEvent(new Event("input", {bubbles: true}))`, watched))
	}
	slices.Sort(times)
	bench.ReportMetric(times[len(times)/2], "ms/answer")
}

func BenchmarkLessons(bench *testing.B) {
	b := newTab(bench, nil)
	b.open("#/learn/bias")
	b.waitFor(".bench figure")
	for _, l := range syllabus.Lessons() {
		bench.Run(l.Name, func(bench *testing.B) {
			trained := b.answerTime("location.hash = "+quote("#/learn/"+l.Name), "#lesson-"+l.Name+" figure")
			if l.Controls[0].Kind == syllabus.Traits {
				for bench.Loop() {
					bench.ReportMetric(b.answerTime(element("#control-traits input")+".click()", ".bench figure"), "ms/answer")
				}
			} else {
				b.slide(bench, "#control-"+l.Controls[0].Key, "#says")
			}
			bench.ReportMetric(trained, "ms/training")
		})
	}
}

func BenchmarkSliders(bench *testing.B) {
	b := newTab(bench, nil)
	b.open("")
	bench.Run("first screen", func(bench *testing.B) { b.slide(bench, "#chance", ".score") })
	b.open("#/lab?data=fashion&method=eszsl")
	b.run()
	b.waitFor("#plot-map")
	bench.Run("curve", func(bench *testing.B) { b.slide(bench, "#penalty", "#plot-curve") })
	bench.Run("linked views", func(bench *testing.B) { b.slide(bench, "#penalty", "#plot-confusion") })
}

func BenchmarkCancel(bench *testing.B) {
	b := newTab(bench, nil)
	b.open(endless)
	for bench.Loop() {
		b.startEndless()
		bench.ReportMetric(b.answerTime(element("#run")+".click()", "#cancelled"), "ms/answer")
	}
}

func BenchmarkNetworks(bench *testing.B) {
	for _, link := range networkLinks {
		bench.Run(strings.TrimPrefix(link, "method="), func(bench *testing.B) {
			for bench.Loop() {
				b := newTab(bench, nil)
				b.open("#/lab?" + link)
				b.waitFor("#method optgroup")
				start := time.Now()
				b.run()
				bench.ReportMetric(time.Since(start).Seconds(), "s/run")
			}
		})
	}
}
