package main

import (
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"gzsl/core/lesson/syllabus"
	"gzsl/core/testkit"
)

// audit checks the screen as it stands, in both themes on a phone, and wide.
func (b *tab) audit(axe, screen string) {
	b.Helper()
	evaluate[bool](b, "globalThis.axe ? true : ((() => {"+axe+"\n})(), true)")
	for _, look := range []struct {
		theme string
		width int64
	}{{"dark", 360}, {"light", 360}, {"light", 1280}} {
		call(b, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: look.width, Height: 800, DeviceScaleFactor: 1})
		evaluate[string](b, "document.documentElement.dataset.theme = "+quote(look.theme))
		b.settle()
		faults := evaluate[[]string](b, `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
			.filter(({impact}) => impact === "serious" || impact === "critical").map(({id, nodes}) => id + ": " + nodes[0].html))`)
		if excess := evaluate[int](b, "document.documentElement.scrollWidth - document.documentElement.clientWidth"); excess > 0 || len(faults) > 0 {
			b.Errorf("%s, %v: overflows by %d px; %q", screen, look, excess, faults)
		}
	}
}

func (b *tab) openFolds() {
	b.Helper()
	b.until(`document.querySelectorAll("details:not([open]) > summary").forEach((s) => s.click()) ?? !document.querySelector("details:not([open])")`)
}

func TestEveryScreenIsAccessible(t *testing.T) {
	if os.Getenv("GZSL_AXE") == "" {
		testkit.Missing(t, "set GZSL_AXE to the path of axe-core's axe.min.js")
	}
	b, axe := newTab(t, nil), readFile(os.Getenv("GZSL_AXE"))
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}})
	b.open("")
	b.audit(axe, "the first screen")
	for _, l := range syllabus.Lessons() {
		evaluate[string](b, "location.hash = "+quote("#/learn/"+l.Name))
		b.waitFor("#lesson-" + l.Name + " figure")
		b.click(`[data-on="answer"]`)
		b.click("#fold-formula summary")
		b.audit(axe, l.Name)
	}
	b.goTo("data")
	b.chooseData(fixture("bad/empty-cell/*")...)
	b.audit(axe, "a refusal")
	b.chooseData(fixture("csv-plain/*")...)
	b.openFolds()
	b.audit(axe, "data")
	b.run()
	b.waitFor("#plot-map")
	b.audit(axe, "the lab")
	b.click("#plot-map")
	b.waitFor("#verdict")
	b.openFolds()
	b.audit(axe, "a sample")
	b.goTo("compare")
	b.click("#run")
	b.waitFor("#differences")
	b.openFolds()
	b.audit(axe, "compare")
	b.goTo("models")
	b.upload("#predict", fixture("predict/unlabelled.csv")...)
	b.waitFor("#predictions")
	b.openFolds()
	b.audit(axe, "models")
}
