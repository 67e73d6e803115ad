package main

import (
	"testing"

	"github.com/chromedp/chromedp"

	"gzsl/core/testkit"
)

// The fixture is the database as release 0.1.0 left it in Chromium: a run, a copy with an added class,
// and an embedding. Every later release must open it, so it is never regenerated.
func TestVersion1StorageOpens(t *testing.T) {
	b := newTab(t, nil)
	b.do(chromedp.Navigate(b.base + "icon.svg")) // the site's origin, without its program
	b.inDatabase(`const saved = ` + readFile("testdata/storage-v1.json") + `;
		for (const store of [entries, models])
			for (const [key, value] of Object.entries(saved[store.name])) store.put(Uint8Array.from(atob(value), (c) => c.charCodeAt(0)), key);`)
	b.open("#/models")
	b.waitForText("#model", "Added from descriptions: okapi")
	b.upload("#predict", fixture("predict/unlabelled.csv")...)
	samePredictions(t, readFile(b.download("#download-predictions")), readFile("testdata/storage-v1-predictions.csv"))

	b.click("#models li:nth-child(3) button")
	testkit.Mentions(t, b.text("#model"), "embedding 4 of animals", "image to text")
	testkit.Mentions(t, cli(t, "inspect", b.download("#download")), "An embedding of 32 features")

	b.click("#models li:nth-child(2) button")
	b.click(`#model [data-on="show"]`)
	b.waitFor("#plot-curve")
	if classes := b.count("#result [data-class]"); classes != 12 {
		t.Errorf("the stored run shows %d classes, want 12", classes)
	}
	b.goTo("compare")
	b.waitFor("#compared-data")
	b.set("#compared-data", evaluate[string](b, element("#compared-data")+".options[1].value"))
	b.waitFor(`[data-method="prototypes"]`)
}
